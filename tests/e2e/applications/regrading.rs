//! A change in a grader is never taken for a change in the model.

use serde_json::json;
use specprobe_tests::Project;

use super::{graded_by, suite};

const WORDS: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
const BASE: &str = "run s.yaml --model exec:cat --label base --trust";
const NEW: &str = "run s.yaml --model exec:cat --label new --trust --against base";

/// Makes a project whose grader reads its limit from `file`. Every output passes while that limit is 5.
fn graded(grader: &str, import: &str, file: &str) -> Project {
    let project = suite(&WORDS, graded_by(grader));
    let grade = format!("import sys\ndef short(output):\n    {import}\n    return len(output) < LIMIT\n");
    project
        .write("code/grade.py", grade + "if __name__ == '__main__': print(short(sys.stdin.read()))")
        .write(file, "LIMIT = 5");
    project.run(&format!("{BASE} --min-pass 1")).exits(0);
    project
}

fn plain() -> Project {
    graded("python:code/grade.py:short", "from limit import LIMIT", "code/limit.py")
}

#[test]
fn the_base_is_graded_again_wherever_the_code_changed() {
    for (grader, import, file) in [
        ("python:code/grade.py:short", "from limit import (\n        LIMIT)", "code/limit.py"),
        ("python:code/grade.py:short", "import os, lib.limit as it; LIMIT = it.LIMIT", "lib/limit.py"),
        ("python:code/grade.py:short", "from lib import limit; LIMIT = limit.LIMIT", "lib/limit/__init__.py"),
        ("exec:python3 -B code/grade.py", "from limit import LIMIT", "code/limit.py"),
    ] {
        let project = graded(grader, import, file);
        assert!(!project.run(NEW).exits(0).stdout.contains("grader's code"));
        project.write(file, "LIMIT = 0").run(NEW).exits(0).prints("A grader's code differed");
    }
}

#[test]
fn a_regression_still_shows_through_a_changed_grader() {
    let project = plain();
    project.write("code/limit.py", "LIMIT = 4");
    project
        .run_args(&["run", "s.yaml", "--model", "exec:echo lengthy", "--label", "new", "--trust", "--against", "base"])
        .exits(1);
}

#[test]
fn stored_runs_compare_once_the_earlier_one_is_rescored() {
    let project = plain();
    project.write("code/limit.py", "LIMIT = 0").run(&BASE.replace("base", "new")).exits(0);
    for line in ["compare base new", "compare new base"] {
        project
            .run(line)
            .exits(3)
            .complains("a grader's code has changed since base")
            .complains("specprobe rescore '#1'");
    }
    project.run("rescore base --trust").exits(0);
    for line in ["compare base new", "compare new base"] {
        project.run(line).exits(0).prints("A grader's code differed");
    }
}

#[test]
fn what_cannot_be_graded_again_leaves_the_comparison_incomplete() {
    let project = plain();
    project.run("export base --no-text --output base.runs").exits(0);
    project.run("import base.runs --library other").exits(0);
    project
        .write("code/limit.py", "LIMIT = 0")
        .run(&format!("{NEW} --library other"))
        .exits(3)
        .complains("does not have its outputs");
}

#[test]
fn another_answer_key_is_another_question() {
    let project = suite(&[], json!([]));
    project.write("grade.py", "def same(output, case): return output == case['reference']");
    let with_reference = |reference: &str| {
        let cases = WORDS.map(|id| json!({"id": id, "reference": reference}));
        project.write(
            "s.yaml",
            json!({"goal": "G", "prompt": "yes", "acceptance": graded_by("python:grade.py:same"), "cases": cases})
                .to_string(),
        )
    };
    with_reference("yes").run(BASE).exits(0);
    with_reference("no").run(NEW).exits(3);
}

/// A judge that gives `ANSWER` to every question, and notes each call.
const JUDGE: &str = r#"import json, re, sys
from verdict import ANSWER
def judge(case):
    request = case['messages'][-1]['content']
    open('calls', 'a').write('x')
    output = re.findall(r'<output \w+>\n(.*)\n</output', request)[-1]
    said = [('no', None), ('found', output), (ANSWER, output)]
    return json.dumps({'answers': [{'id': f'q{n + 1}', 'quote': q, 'reason': 'So.', 'answer': a} for n, (a, q) in enumerate(said)]})
if __name__ == '__main__': print(judge({'messages': [{'content': sys.stdin.read()}]}))"#;

#[test]
fn an_edited_judge_is_another_judge() {
    for judge in ["exec:python3 -B judge.py", "python:judge.py:judge"] {
        let project = suite(&WORDS[..2], json!(["The tone is polite"]));
        project.write("judge.py", JUDGE).write("verdict.py", "ANSWER = 'yes'");
        let run = |options: &str| {
            let line = format!("run s.yaml --model exec:cat {options} --judge");
            project.run_args(&line.split(' ').chain([judge]).collect::<Vec<_>>())
        };
        run("--label base --min-pass 1").exits(0);
        run("--label cached").exits(0);
        run("--label parts --shard 1/2").exits(0);
        assert_eq!(project.read("calls").len(), 2);

        project.write("verdict.py", "ANSWER = 'no'");
        run("--label new --min-pass 1").exits(1);
        project.run("compare base new").exits(3).complains("specprobe rescore");
        run("--label cached --resume").exits(2);
        run("--label parts --shard 2/2");
        project.run("merge parts").exits(2);
    }
}
