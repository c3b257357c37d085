use std::collections::BTreeSet;

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project};

use super::{judge, run_on, suite};
use crate::project;

/// A run of 40 outputs, of which the judge passes 30. Ten of those only look good.
fn judged() -> (FakeServer, Project) {
    let server = judge();
    let project = suite(40).served_by(&server);
    let outputs = (0..40).map(|n| format!("{} {n}", ["good", "good", "good-looking", "poor"][n % 4]));
    run_on(&project, "night --judge openai:j", outputs).exits(0);
    (server, project)
}

fn next(project: &Project) -> Value {
    project.run("label night --next --json").exits(0).json()
}

/// Labels the next result as a careful person would, and returns its case.
fn label_next(project: &Project) -> String {
    let drawn = next(project);
    let verdict = if drawn["output"].as_str().unwrap().starts_with("good ") { "pass" } else { "fail" };
    let label = project.run(&format!("label night --next --{verdict} --json")).exits(0).json();
    assert_eq!([&label["case"], &label["criterion"], &label["random"]], [&drawn["case"], &json!("wit"), &json!(true)]);
    drawn["case"].as_str().unwrap().into()
}

#[test]
fn the_sample_corrects_the_pass_rate_and_calibrates_the_judge() {
    let (server, project) = judged();
    project.run("calibrate").exits(4).complains("--sample");
    let order: Vec<_> = (0..40).map(|_| label_next(&project)).collect();
    assert_eq!(BTreeSet::from_iter(&order).len(), 40);
    assert_ne!(order, Vec::from_iter((0..40).map(|n| format!("c{n}"))));
    project.run("label night --next").exits(4);

    let sample = &project.run("label night --json").json()["sample"];
    assert_eq!(sample["agreement"], json!({"estimate": 0.75, "interval": [0.75, 0.75]}));
    assert_eq!([&sample["graded_rate"], &sample["corrected_rate"]["estimate"]], [0.875, 0.75]);
    project.run("label night").prints("The corrected pass rate is 75.0%").prints("10 passes should have failed");

    let calls = server.requests().len();
    project.run("rescore night").exits(0);
    let stored = project.run("calibrate --json").exits(0).json();
    assert_eq!(stored["labelled_fail"], json!({"pass": 10, "fail": 10, "unscored": 0}));
    assert_eq!(server.requests().len(), calls);
    assert_eq!(project.run("label night-rescored --json").json()["sample"], *sample);
    let afresh = project.run("calibrate --run night --judge openai:other --json").exits(0).json();
    assert_eq!((&afresh["kappa"], server.requests().len()), (&stored["kappa"], calls + 40));
}

#[test]
fn nobody_can_choose_what_is_in_the_sample() {
    let (_server, project) = judged();
    let first = next(&project);
    assert!(first.get("verdict").is_none() && first["vars"]["reference"].as_str().unwrap().starts_with("Pun"));
    let case = first["case"].as_str().unwrap();
    let other = if case == "c0" { "c1" } else { "c0" };
    project
        .run(&format!("label night --next --case {other} --criterion wit --pass"))
        .exits(2)
        .complains("not in the random sample");
    project.run(&format!("label night --case {other} --criterion wit --fail")).exits(0);
    assert!(project.run("label night --json").json()["sample"].is_null());
    assert_eq!(next(&project), first);

    // A result stays in the sample when it is skipped or its label is withdrawn.
    label_next(&project);
    project.run("label night --next --unsure").exits(0);
    project.run(&format!("label night --case {case} --criterion wit --withdraw")).exits(0);
    let sample = &project.run("label night --json").json()["sample"];
    let undecided = |verdict: &str| sample[verdict]["undecided"].as_u64().unwrap();
    assert_eq!((&sample["drawn"], undecided("passed") + undecided("failed")), (&json!(2), 2));
    assert_eq!(next(&project)["case"], case);
}

#[test]
fn a_sample_is_typed_in_and_goes_on_in_another_library() {
    let (_server, here) = judged();
    let typed = here.shell(&[], r"printf 'p\nwhat?\nf 不好笑\nq\n' | specprobe label night --sample 5").exits(0);
    assert!(!typed.stderr.contains("So it reads"), "the judge's evidence would sway the person");
    typed.complains("3/5").prints("Random sample: 2 of the 40 results that a judge decided");
    here.run("label night").prints("不好笑");

    here.run("export -o runs.jsonl").exits(0);
    let there = project();
    there.write("runs.jsonl", here.read("runs.jsonl")).run("import runs.jsonl").exits(0);
    assert_eq!(next(&there)["case"], next(&here)["case"]);
    there.shell(&[], "yes p | specprobe label night --sample 5").exits(0).prints("Random sample: 5 of");
}
