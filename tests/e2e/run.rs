//! `check`, `run --outputs` and `runs`.

use serde_json::{Value, json};
use specprobe_tests::Project;

use crate::project;

const GREETING: &str = r#"
id: greeting
goal: Greet the guest
acceptance:
  - At most 5 words
  - Contains "{{name}}"
cases:
  - {id: ann, vars: {name: Ann}}
  - {id: bo, vars: {name: 小波}}
"#;

fn greeting(rows: impl IntoIterator<Item = Value>) -> Project {
    let project = project();
    project.write("greeting.yaml", GREETING).write_rows("out.jsonl", rows);
    project
}

fn verdicts(run: &Value) -> Vec<&str> {
    run["results"].as_array().unwrap().iter().map(|result| result["verdict"].as_str().unwrap()).collect()
}

const RUN: &str = "run greeting.yaml --outputs out.jsonl --label night --json";

#[test]
fn a_run_scores_each_case_and_repeat_and_is_stored() {
    let project = greeting([
        json!({"case": "ann", "output": "Welcome, Ann"}),
        json!({"case": "bo", "output": "欢迎小波"}),
        json!({"case": "ann", "output": "A very warm welcome to you, stranger"}),
    ]);
    let run = project.run(RUN).exits(0).json();
    assert_eq!(verdicts(&run), ["pass", "pass", "fail", "fail", "pass", "pass"]);
    let stored = project.run("runs --json").exits(0).json();
    assert_eq!((&stored["label"], &stored["totals"]), (&json!("night"), &run["totals"]));
}

#[test]
fn check_shows_evidence_gates_and_stores_nothing() {
    let project = greeting([]);
    project.write("long.md", "A very warm welcome to you, Ann").write("short.md", "Hello Ann");
    project.run("check greeting.yaml long.md --case ann").exits(1).prints("7 words");
    project.run("check greeting.yaml short.md --case ann").exits(0);
    project.run("check greeting.yaml short.md").exits(2).complains("--case: ann, bo");
    assert!(!project.path(".specprobe").exists());
}

#[test]
fn bad_rows_are_named_and_good_ones_kept() {
    let project = greeting([]);
    let rows = [
        r#"{"case": "ann", "output": "Hi Ann"}"#,
        r#"{"case": "bo", "output": "#,
        r#"{"case": "cy", "output": "Hi"}"#,
        r#"{"spec": "other", "case": "bo", "output": "Hi"}"#,
        r#"{"case": "bo", "output": null}"#,
        r#"{"output": "Hi"}"#,
    ];
    project.write("out.jsonl", rows.join("\n"));
    let mut run = project.run(RUN).exits(2).complains("no output for 1 case: greeting / bo");
    for line in 2..=6 {
        run = run.complains(&format!("out.jsonl:{line}:"));
    }
    assert_eq!(verdicts(&run.json()), ["pass", "pass", "unscored", "unscored"]);
    assert_eq!(project.run("runs --json").json()["totals"]["pass"], 2);
}

#[test]
fn a_missing_or_cut_off_output_is_incomplete_and_an_empty_one_is_scored() {
    let ann = json!({"case": "ann", "output": "Hi Ann"});
    let missing = greeting([ann.clone()]);
    missing.run(RUN).exits(3);
    missing.run(&format!("{RUN} --checks-only")).exits(3);
    missing.run(&format!("{RUN} --max-unscored 50%")).exits(0);
    missing.run(&format!("{RUN} --max-unscored 0.4")).exits(3);

    let ended = |why: &str| greeting([ann.clone(), json!({"case": "bo", "output": "小波", "finish_reason": why})]);
    for why in ["length", "MAX_TOKENS", "content_filter", "SAFETY", "error"] {
        assert_eq!(verdicts(&ended(why).run(RUN).exits(3).json())[2..], ["unscored", "unscored"], "{why}");
    }
    for why in ["stop", "completed"] {
        ended(why).run(RUN).exits(0);
    }

    let empty = greeting([ann, json!({"case": "bo", "output": ""})]);
    assert_eq!(verdicts(&empty.run(RUN).exits(0).json())[3], "fail");
}

#[test]
fn questions_are_incomplete_unless_only_checks_are_asked_for() {
    let project = project();
    project.write("ad.yaml", "goal: Write an ad\nacceptance: [It is funny, At most 5 words]");
    project.write_rows("out.jsonl", [json!({"output": "Ha."})]);
    project.run("run ad.yaml --outputs out.jsonl --label a").exits(3).prints("needs a judge");
    let run = project.run("run ad.yaml --outputs out.jsonl --label a --checks-only --json").exits(0).json();
    assert_eq!(verdicts(&run), ["unscored", "pass"]);
}

#[test]
fn with_nothing_for_code_to_answer_a_run_is_stored_but_no_gate_passes() {
    let project = project();
    project
        .write("ad.yaml", "goal: Write an ad\nacceptance: [It is funny]")
        .write_rows("out.jsonl", [json!({"output": "Ha."})]);
    let run = "run ad.yaml --outputs out.jsonl --label a --checks-only";
    project.run(run).exits(0).complains("code alone");
    project.run(&format!("{run} --min-pass 0.5")).exits(4);
    project.write("ad.md", "Ha.").run("check ad.yaml ad.md --checks-only").exits(4);
    assert!(project.run(&format!("{run} --shard 2/2")).exits(0).stderr.is_empty());
    for shard in ["", "--shard 1/2"] {
        project.run(&format!("run ad.yaml --model exec:false --label b --checks-only {shard}")).exits(3);
    }
    project.write("ad.yaml", "goal: Write an ad\nacceptance: [{text: It is funny, must: true}]").run(run).exits(4);
}

#[test]
fn a_failed_must_wins_over_incomplete() {
    let project = project();
    project.write("ad.yaml", "goal: Write an ad\nacceptance: [It is funny, {text: At most 2 words, must: true}]");
    project.write_rows("out.jsonl", [json!({"output": "One two three"})]);
    project.run("run ad.yaml --outputs out.jsonl --label a").exits(1);
}

#[test]
fn an_empty_selection_exits_4() {
    let project = greeting([]);
    project.write("none/readme.txt", "").write("bare.yaml", "goal: Greet\nchecks: [Short]");
    project.run(RUN).exits(4);
    project.run("probes none").exits(4);
    project.run("probes bare.yaml").exits(4).complains("`checks`");
    assert!(project.run("runs --json").exits(0).stdout.is_empty());
}

#[test]
fn outputs_may_be_a_folder() {
    for folder in ["out", "out/greeting"] {
        let project = greeting([]);
        project.write(&format!("{folder}/ann.md"), "Hi Ann").write(&format!("{folder}/ann.2.md"), "Hi");
        project.write(&format!("{folder}/bo/card.txt"), "你好").write(&format!("{folder}/bo/to.txt"), "小波");
        project.write(&format!("{folder}/.DS_Store"), [0xff, 0]);
        let run = project.run("run greeting.yaml --outputs out --label a --json").exits(0).json();
        assert_eq!(run["totals"], json!({"pass": 5, "fail": 1, "unscored": 0, "skipped": 0}));
    }
}

#[test]
fn text_cannot_drive_the_terminal() {
    let project = project();
    project.write("s.yaml", "id: \"a\\e[2J\"\ngoal: \"Greet\\e]0;x\\a\"\nacceptance: [\"Starts with 'Hi\\e[31m'\"]");
    project.write_rows("out.jsonl", [json!({"output": "\u{1b}[2JBye"}), json!({"case": "\u{1b}[1m", "output": ""})]);
    for command in ["probes s.yaml", "run s.yaml --outputs out.jsonl --label \u{1b}[5m", "runs"] {
        let done = project.run(command);
        assert!(!done.stdout.is_empty() && !format!("{}{}", done.stdout, done.stderr).contains('\u{1b}'), "{done:?}");
    }
}

#[test]
fn repeats_that_fail_alike_are_listed_once() {
    let project = project();
    project.write("s.yaml", "goal: Greet\nacceptance: [At most 1 word]");
    project.write("out.csv", "output\nHi there\nHi there\nHi there again\nHi you\n");
    let listed = project.run("run s.yaml --outputs out.csv --label a").exits(0).prints("(3 times)").stdout;
    assert_eq!(listed.matches("limit 1").count(), 2, "{listed}");
}
