//! Results by tag, and by the label that a case expects.

use super::*;

/// Outputs for ten bugs and 90 other cases. A quarter of the others fail, and `offset` chooses which.
fn noisy(offset: usize, misses_bugs: bool) -> impl Iterator<Item = &'static str> {
    let fails = move |case: usize| if case < 10 { misses_bugs } else { case % 4 == offset };
    (0..100).map(move |case| if fails(case) { "bravo" } else { BOTH })
}

#[test]
fn a_tag_that_falls_is_caught_and_named_though_the_total_hides_it() {
    let project = tagged_suite(10, 100);
    run_on(&project, "a", noisy(0, false)).exits(0);
    let files = "--junit r.xml --markdown r.md --html r.html";
    let compared = run_on(&project, &format!("b --against a {files}"), noisy(1, true)).exits(1);
    compared.prints("The cases tagged “bug” fell from 100% to 50.0%").prints("failed in 10 of 10 replies");
    assert!(["r.xml", "r.md", "r.html"].iter().all(|name| project.read(name).contains("tagged “bug” fell")));

    let comparison = project.run("compare a b --json --csv r.csv").exits(1).json();
    assert_eq!([&comparison["tags"][0]["tag"], &comparison["tags"][0]["significant"]], ["bug", "drop"]);
    assert!(comparison["overall"]["significant"].is_null() && comparison["criteria"][0]["significant"].is_null());
    assert!(project.read("r.csv").lines().any(|row| row.contains(",drop,,bug,")));
}

#[test]
fn tags_survive_export_import_merge_and_rescore() {
    let project = tagged_suite(10, 100);
    for shard in ["1/2", "2/2"] {
        run_on(&project, &format!("a --shard {shard}"), noisy(0, true)).exits(0);
    }
    let tags = project.run("merge a --json").exits(0).json()["tags"].take();
    assert_eq!(tags[0], json!({"tag": "bug", "cases": 10, "pass": 10, "fail": 10, "unscored": 0, "skipped": 0}));
    assert_eq!(project.run("rescore a --json").exits(0).json()["tags"], tags);
    project.run("export a -o a.jsonl --no-text").exits(0);
    project.run("import a.jsonl --library elsewhere").exits(0);
    assert_eq!(project.run("report a --json --library elsewhere").json()["tags"], tags);
}

#[test]
fn a_watched_tag_stays_red_until_it_is_mended() {
    let project = tagged_suite(10, 100);
    run_on(&project, "release", noisy(0, false)).exits(0);
    project.run("baseline release").exits(0);
    let night =
        |offset, misses_bugs| run_on(&project, "nightly --against baseline --watch --json", noisy(offset, misses_bugs));
    for offset in [1, 2] {
        assert_eq!(night(offset, true).exits(1).json()["comparison"]["watch"]["alarms"][0]["tag"], "bug");
    }
    assert_eq!(night(3, false).exits(0).json()["comparison"]["watch"]["mended"], true);
}

#[test]
fn the_floor_holds_each_tag_but_forgives_what_chance_explains() {
    let project = tagged_suite(13, 100);
    let outputs = |failing: usize| (0..100).map(move |case| if case < failing { "" } else { BOTH });
    let failed = run_on(&project, "a --min-pass 85% --junit r.xml", outputs(13)).exits(1).prints("87.0%");
    failed.complains("tagged “bug” have a pass rate of 0.0% (0 of 26)");
    assert!(project.read("r.xml").contains("every tag reaches the floor"));
    run_on(&project, "a --min-pass 85%", outputs(3)).exits(0).prints("76.9% (20/26)");
}

/// Runs a suite in which `labels` gives each case the label that it expects, and its output.
fn classify(project: &Project, label: &str, cases: usize, labels: impl Fn(usize) -> [String; 2]) -> Finished {
    let rows: Vec<_> = (0..cases).map(|case| json!({"id": format!("c{case}"), "label": labels(case)[0]})).collect();
    let spec = json!({"id": "suite", "goal": "Sort it", "acceptance": [r#"Equals "{{label}}""#], "cases": rows});
    project.write("suite.yaml", spec.to_string());
    run_on(project, label, (0..cases).map(|case| labels(case)[1].clone()))
}

#[test]
fn labels_have_precision_recall_and_a_confusion_table() {
    let project = project();
    let expected = |case: usize| if case < 10 { "bug" } else { "billing" };
    let given = |case: usize| *["bug", "", "I cannot tell", "I cannot tell"].get(case).unwrap_or(&"billing");
    classify(&project, "a", 30, |case| [expected(case); 2].map(String::from)).exits(0);
    let run =
        classify(&project, "b --json", 30, |case| [expected(case), given(case)].map(String::from)).exits(0).json();
    let bug = json!({
        "label": "bug", "expected": 10, "given": 1, "precision": 1.0, "recall": 0.1,
        "taken_for": {"billing": 6, "bug": 1}, "other": 3,
    });
    assert_eq!(run["confusion"][0]["labels"][1], bug);
    assert_eq!(run["confusion"][0]["labels"][0]["precision"], 20.0 / 26.0);
    assert_eq!(
        run["confusion"][0]["others"],
        json!([{"output": "i cannot tell", "count": 2}, {"output": null, "count": 1}])
    );

    let compared =
        project.run("compare a b --markdown r.md --html r.html").exits(1).prints("The label “bug” fell the most");
    let row = compared.stdout.lines().find(|line| line.starts_with("bug")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["bug", "6", "1", "3", "100%", "→", "10.0%", "100%"]);
    assert!(["r.md", "r.html"].iter().all(|name| project.read(name).contains("100% → 76.9%")));
}

#[test]
fn many_labels_are_a_short_list_and_answers_are_no_labels() {
    let project = project();
    let labels =
        |case: usize| [case % 200, if case % 200 == 77 { 5 } else { case % 200 }].map(|it| format!("topic{it}"));
    let shown = classify(&project, "a", 600, labels).exits(0).prints("and 190 more").stdout;
    let first = shown.lines().find(|line| line.starts_with("topic")).unwrap();
    assert!(first.starts_with("topic77") && first.ends_with("topic5 (3)") && shown.lines().count() < 40, "{shown}");
    let answers = classify(&project, "b --json", 20, |case| [case, case / 2 * 2].map(|it| it.to_string())).json();
    assert!(answers.get("confusion").is_none());
}
