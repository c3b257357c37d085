//! What an earlier version stored opens in this one. The files in `tests/fixtures/format-1` never change.

use serde_json::json;
use specprobe_tests::Project;

use crate::project;

fn format_1() -> Project {
    let project = project();
    project
        .copy_in("tests/fixtures/format-1/project", ".")
        .copy_in("tests/fixtures/format-1/library.sqlite", ".specprobe/library.sqlite");
    project
}

#[track_caller]
fn assert_has_the_runs(project: &Project) {
    let runs = project.run("runs --json").exits(0).json_lines();
    let totals: Vec<_> =
        runs.iter().map(|run| json!([run["label"], run["totals"]["pass"], run["totals"]["fail"]])).collect();
    assert_eq!(totals, [json!(["before", 6, 0]), json!(["after", 4, 2])]);
    project.run("compare baseline after --html page.html").exits(1).prints("REGRESSED");
    assert!(project.read("page.html").contains("欢迎光临"));
}

#[test]
fn a_library() {
    let project = format_1();
    assert_has_the_runs(&project);
    assert_eq!(project.run("log welcome --json").exits(0).json_lines().len(), 2);
    project.run("search guest").exits(0).prints("welcome");
    project.run("rescore after --label again --json").exits(1).prints("\"fail\":2");
}

#[test]
fn an_export() {
    let project = project();
    project.copy_in("tests/fixtures/format-1/runs.jsonl", "runs.jsonl").run("import runs.jsonl --pin").exits(0);
    assert_has_the_runs(&project);
}

#[test]
fn a_probes_file() {
    let project = format_1();
    let criteria = project.run("probes everything.yaml --json").exits(0);
    assert_eq!(criteria.stderr, "");
    assert!(criteria.json_lines().iter().all(|criterion| criterion["saved"] == true));
    let checked = project.run("check everything.yaml report.md --checks-only --json").exits(0).json();
    assert_eq!(checked["totals"], json!({"pass": 9, "fail": 0, "unscored": 2, "skipped": 0}));
}

#[test]
fn a_newer_library_is_refused_and_left_untouched() {
    let project = format_1();
    let file = project.path(".specprobe/library.sqlite");
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = std::fs::read(&file).unwrap();
    for command in ["list", "add welcome.yaml", "search guest", "runs", "prune --keep 1"] {
        project.run(command).exits(2).complains("upgrade specprobe");
    }
    assert_eq!(std::fs::read(&file).unwrap(), before);
}
