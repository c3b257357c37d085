//! What an earlier version stored opens in this one. The files in `tests/fixtures/format-*` never change once released.

use std::collections::BTreeSet;

use serde_json::{Value, json};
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

/// Returns a project for each form in which `tests/fixtures/FORMAT/judged` stores the same six runs.
fn judged(format: &str) -> [Project; 2] {
    let folder = format!("tests/fixtures/{format}/judged");
    let [opened, imported] = [project(), project()];
    for project in [&opened, &imported] {
        project.copy_in("tests/fixtures/format-1/judged/project", ".");
    }
    opened.copy_in(&format!("{folder}/library.sqlite"), ".specprobe/library.sqlite");
    imported.copy_in(&format!("{folder}/runs.jsonl"), "runs.jsonl").run("import runs.jsonl --pin").exits(0);
    imported.run("add support.yaml").exits(0);
    [opened, imported]
}

fn trials(export: &str) -> Vec<Value> {
    let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter_map(|mut line| line.get_mut("trial").map(Value::take)).collect()
}

fn exported(project: &Project) -> Vec<Value> {
    project.run("export --output now.jsonl").exits(0);
    trials(&project.read("now.jsonl"))
}

#[test]
fn every_output_verdict_and_call_of_format_1_survives() {
    let before = trials(include_str!("../../fixtures/format-1/judged/runs.jsonl"));
    for project in judged("format-1") {
        let after = exported(&project);
        assert_eq!(after.len(), before.len());
        let mut reasons = BTreeSet::new();
        for (before, mut after) in before.iter().zip(after) {
            for answer in after["answers"].as_array_mut().unwrap().iter_mut().flat_map(|of| of.as_array_mut().unwrap())
            {
                let reason = answer.as_object_mut().unwrap().shift_remove("reason");
                assert_eq!(reason.is_some(), answer["verdict"] == "unscored");
                reasons.extend(reason.map(|reason| reason.as_str().unwrap().to_owned()));
            }
            assert_eq!(after["answers"], before["answers"]);
            assert_eq!(after["activity"]["calls"], before["activity"]["calls"]);
            let (exchange, sample) = (&before["exchange"], &after["sample"]);
            assert_eq!(sample["input"][0]["user"], exchange["prompt"]);
            assert_eq!(sample["files"], exchange["output"]["files"]);
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            assert_eq!(text(&sample["turns"][0]["assistant"]["text"]), text(&exchange["output"]["text"]));
        }
        let known =
            ["aborted", "call_failed", "cut_off", "filtered", "no_judge", "no_output", "not_called", "not_judged"];
        assert_eq!(Vec::from_iter(reasons), known);
    }
}

#[test]
fn old_baselines_compare_and_unfinished_runs_resume() {
    for project in ["format-1", "format-2"].into_iter().flat_map(judged) {
        let flips = |comparison: &Value| comparison["flips"].as_array().unwrap().len();
        assert_eq!(flips(&project.run("compare baseline after --json").exits(0).json()), 3);
        let run = |model: &str, rest: &str| {
            let model = format!("exec:sh model.sh {model}");
            let fixed = ["run", "support", "--model", &model, "--judge", "exec:python3 judge.py", "--json"];
            project.run_args(&[&fixed[..], &rest.split(' ').collect::<Vec<_>>()].concat()).exits(0).json()
        };
        let same = run("old", "--label tonight --repeats 2 --against baseline");
        assert_eq!((&same["comparison"]["complete"], flips(&same["comparison"])), (&json!(true), 0));
        assert_eq!(run("old", "--label unfinished --resume")["totals"]["unscored"], 0);
    }
}

#[test]
fn a_baseline_from_an_older_judge_prompt_is_judged_again_before_it_is_compared() {
    let [project, _] = judged("format-1");
    let judge = ["--judge", "exec:python3 judge.py"];
    let run = ["run", "support", "--model", "exec:sh model.sh old", "--label", "tonight", "--repeats", "2"];
    project.run_args(&[&run[..], &judge].concat()).exits(0);
    project.run("compare baseline tonight").exits(3).complains("specprobe rescore");
    project.run_args(&[&["rescore", "baseline"][..], &judge].concat()).exits(0);
    assert_eq!(project.run("compare baseline tonight --json").exits(0).json()["flips"], json!([]));
}

#[test]
fn format_2_opens_unchanged() {
    for project in judged("format-2") {
        assert_eq!(exported(&project), trials(include_str!("../../fixtures/format-2/judged/runs.jsonl")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_library_of_format_1_is_read_and_refuses_writes() {
    let project = format_1();
    let library = project.path(".specprobe").display().to_string();
    let read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", &library, &library];
    project.shell(&read_only, "specprobe compare baseline after --html page.html").exits(1).prints("REGRESSED");
    assert!(project.read("page.html").contains("欢迎光临"));
    project.shell(&read_only, "specprobe baseline after").exits(2).complains("library");
}
