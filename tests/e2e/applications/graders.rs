//! Graders, in each command that scores.

use serde_json::json;
use specprobe_tests::{FAKE_KEY, FakeServer, Response};

use super::{assert_answers, graded_by, suite};

const RUN: &str = "run s.yaml --model exec:cat --label a --trust --json";
const SHORT: &str =
    "def short(output): return {'pass': len(output) < 5, 'reason': f'{len(output)} letters', 'score': 0.25}";

#[test]
fn only_a_boolean_is_a_verdict_in_python_and_from_a_program() {
    let results = [
        ("True", "pass", "passed it"),
        ("False", "fail", "no reason"),
        ("{'pass': False, 'reason': '太长', 'score': 1}", "fail", "太长"),
        ("1", "unscored", "returned 1"),
        ("'yes'", "unscored", "returned \"yes\""),
        ("None", "unscored", "returned null"),
        ("{'pass': 'false'}", "unscored", "`pass`"),
        ("{'score': 0.9}", "unscored", "`pass`"),
        ("{'pass': True, 'score': 'high'}", "unscored", "numeric"),
        ("{'pass': True, 'score': float('nan')}", "unscored", ""),
        ("1 / 0", "unscored", "ZeroDivisionError: division by zero"),
    ];
    let grade = "import json, sys\ndef grade(output, case): return eval(output)
if __name__ == '__main__': print(json.dumps(eval(sys.stdin.read())))";
    for grader in ["python:grade.py:grade", "exec:python3 grade.py"] {
        let project = suite(&results.map(|(code, ..)| code), graded_by(grader));
        let run = project.write("grade.py", grade).run(RUN).exits(3);
        assert_answers(&run, &results.map(|(_, verdict, evidence)| (verdict, evidence)));
    }
}

#[test]
fn a_program_gets_the_answer_keys_in_the_specs_folder() {
    let project = suite(&[], json!([]));
    let grader = "exec:sh same.sh";
    project.write(
        "evals/s.yaml",
        json!({"goal": "G", "prompt": "<think>no</think>yes", "acceptance": graded_by(grader),
        "cases": [{"id": "a", "gold": "yes"}, {"id": "b", "gold": "no"}]})
        .to_string(),
    );
    project
        .write("evals/same.sh", r#"grep -q "\"reference\":\"$(cat)\"" "$SPECPROBE_CASE" && echo true || echo False"#);
    assert_answers(&project.run(&RUN.replace("s.yaml", "evals")), &[("pass", ""), ("fail", "")]);
}

#[test]
fn every_command_that_runs_a_grader_asks_first_and_no_other_runs_one() {
    let project = suite(&["a"], graded_by("python:grade.py:short"));
    project.write("grade.py", format!("open('ran', 'w')\n{SHORT}")).write("out.txt", "Hi there");
    project.write_rows("out.jsonl", [json!({"output": "Hi"})]);
    project.run("run s.yaml --outputs out.jsonl --label a --trust").exits(0);
    std::fs::remove_file(project.path("ran")).unwrap();
    for line in [
        RUN,
        "run s.yaml --outputs out.jsonl --label b --checks-only",
        "rescore a",
        "check s.yaml out.txt",
        "mutate s.yaml out.txt",
    ] {
        project.run(&line.replace("--trust", "")).exits(2).complains("run the Python file \"grade.py\"");
    }
    project.run("probes s.yaml --write").exits(0).prints("grader    Does `python:grade.py:short` pass");
    project.run("run s.yaml --model exec:cat --dry-run").exits(0).prints("1 output would go to your graders");
    project.run("compare a a");
    project.run("lint s.yaml").prints("Code can check 1 of 1");
    assert!(!project.path("ran").exists());
}

#[test]
fn a_grader_that_cannot_be_loaded_is_found_before_a_call_is_made() {
    let server = FakeServer::scripted([Response::text("Hi")]);
    for (grader, complaint) in [
        ("python:grade.py:long", "no attribute 'long'"),
        ("python:none.py:short", "no Python file"),
        ("exec:python3 none.py", "no such file"),
        ("grade.py", "does not name a grader"),
    ] {
        let project = suite(&["a"], graded_by(grader)).served_by(&server);
        project
            .write("grade.py", SHORT)
            .run("run s.yaml --model openai:m --label a --trust")
            .exits(2)
            .complains(complaint);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_grader_counts_as_code_and_its_score_is_exported() {
    let project =
        suite(&["a", "lengthy"], json!([{"text": "Is short", "grader": "python:grade.py:short"}, "It is funny"]));
    project.write("grade.py", SHORT).write("long.txt", "Hi there");
    project.run(&format!("{RUN} --checks-only --min-pass 0.5")).exits(0);
    project.run(&format!("{RUN} --checks-only --min-pass 0.6")).exits(1);
    project.run("export a --no-text --output a.runs").exits(0);
    assert!(project.read("a.runs").contains(r#""score":0.25"#));
    project.run("check s.yaml long.txt --checks-only --trust").exits(2).complains("--case");
    project.run("check s.yaml long.txt --checks-only --trust --case a").exits(1).prints("8 letters");
}

#[test]
fn mutate_tries_the_graders_too() {
    let project = suite(&["a"], graded_by("python:grade.py:total"));
    project.write("out.md", "# Bill\n\nThe total is 42 euros.\n");
    let mutate = |code: &str| {
        project.write("grade.py", code).run("mutate s.yaml out.md --trust --json --min-caught 0").exits(0).json()
    };
    assert_eq!(mutate("def total(output): return '42' in output")["never_failed"], json!([]));
    assert_eq!(mutate("def total(output): return True")["never_failed"], json!(["Is right"]));
}

#[test]
fn resuming_grades_again_only_what_has_no_verdict_and_calls_no_model() {
    let server = FakeServer::scripted([Response::text("Hi")]);
    let project = suite(&["a", "b"], graded_by("python:grade.py:grade")).served_by(&server);
    let grade = "import os\ndef grade(output, case):\n    os.mkdir(case['id'])\n    return True";
    project.write("grade.py", grade).write("b", "in the way");
    let run = "run s.yaml --model openai:m --label a --trust --json";
    assert_answers(&project.run(run).exits(3), &[("pass", ""), ("unscored", "FileExistsError")]);
    std::fs::remove_file(project.path("b")).unwrap();
    assert_answers(&project.run(&format!("{run} --resume")).exits(0), &[("pass", ""); 2]);
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_grader_sees_a_leaked_secret_and_does_not_repeat_it() {
    let project = suite(&["a"], graded_by("exec:TOKEN=abc123def456 sh grade.sh")).env("OPENAI_API_KEY", FAKE_KEY);
    project.write("grade.sh", r#"echo "{\"pass\": false, \"reason\": \"$TOKEN $(cut -c1-15)\"}""#);
    project.write_rows("out.jsonl", [json!({"output": FAKE_KEY})]);
    let run = project.run("run s.yaml --outputs out.jsonl --label a --trust --json");
    assert_answers(&run, &[("fail", "[key] [key]")]);
    assert!(!run.stdout.contains("abc123def456"));
}

#[test]
fn a_failure_shows_the_graders_reason_and_no_reading() {
    let project = suite(&["a"], graded_by("python:grade.py:grade"));
    project.write("grade.py", "def grade(output): return {'pass': False, 'reason': 'too curt'}");
    let run = project
        .write_rows("out.jsonl", [json!({"output": "No"})])
        .run("run s.yaml --outputs out.jsonl --label a --trust");
    assert!(run.stdout.contains("too curt") && !run.stdout.contains("read as"), "{run:?}");
}
