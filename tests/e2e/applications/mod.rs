//! The user's own applications and graders.

mod functions;
mod graders;
mod processes;
mod regrading;
mod services;
mod stored;

use serde_json::{Value, json};
use specprobe_tests::{Finished, Project};

use crate::project;

/// A grader that fails every output, and returns its arguments as the reason.
const TELLING: &str =
    "import json\ndef tell(output, case): return {'pass': False, 'reason': json.dumps([output, case])}";

/// Makes a project with the spec `s.yaml`, which has a case for each word. The word is its id and its prompt.
fn suite(words: &[&str], acceptance: Value) -> Project {
    let cases: Vec<_> = words.iter().map(|word| json!({"id": word, "q": word})).collect();
    let project = project();
    project.write(
        "s.yaml",
        json!({"goal": "Reply", "prompt": "{{q}}", "acceptance": acceptance, "cases": cases}).to_string(),
    );
    project.write("tell.py", TELLING);
    project
}

fn graded_by(grader: &str) -> Value {
    json!([{"text": "Is right", "grader": grader}])
}

/// Returns the verdict and the evidence of each result's first probe.
fn answers(run: &Finished) -> Vec<(String, String)> {
    let text = |result: &Value, field| result["probes"][0][field].as_str().unwrap().to_owned();
    run.json()["results"].as_array().unwrap().iter().map(|it| (text(it, "verdict"), text(it, "evidence"))).collect()
}

#[track_caller]
fn assert_answers(run: &Finished, expected: &[(&str, &str)]) {
    let answers = answers(run);
    let fits = |((verdict, evidence), (wanted, words)): (&(String, String), &(&str, &str))| {
        verdict == wanted && evidence.contains(words)
    };
    assert!(answers.len() == expected.len() && answers.iter().zip(expected).all(fits), "{answers:#?}");
}

/// Returns the output and the case that [`TELLING`] was given for each result.
fn told(run: &Finished) -> Vec<[Value; 2]> {
    answers(run).iter().map(|(_, reason)| serde_json::from_str(reason).expect(reason)).collect()
}

#[test]
fn the_example_finds_that_its_second_prompt_spoils_only_the_search() {
    let run = "run assistant.yaml --model python:assistant.py:answer --trust --label a --prompt prompts/plain.md";
    let project = project();
    project.copy_in("examples/assistant", ".").run(&format!("{run} --min-pass 1")).exits(0);
    let compared = project.run(&format!("{run} --prompt prompts/sales.md")).exits(1);
    let verdict = compared.stdout.lines().find(|line| line.starts_with("REGRESSED")).expect(&compared.stdout);
    assert!(verdict.contains("handbook") && !verdict.contains("orders"), "{verdict}");
}
