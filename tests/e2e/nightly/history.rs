use specprobe_tests::{FakeServer, Response};

use super::*;

#[test]
fn history_finds_the_first_bad_run_the_flaky_probe_and_the_model_change() {
    let server = FakeServer::start(|request| {
        let (night, case) = (request.index / 10, request.prompt());
        let alpha = if night >= 4 && case.as_str() < "c7" { "" } else { "alpha" };
        let bravo = if night % 2 == 1 && case == "c9" { "" } else { "bravo" };
        Response::text(format!("Well: {alpha} {bravo}")).answered_by(if night < 4 { "m-spring" } else { "m-summer" })
    });
    let project = suite(10).served_by(&server);
    for _ in 0..7 {
        project.run("run suite.yaml --model openai:m --label nightly").exits(0);
    }
    run_on(&project, "other", [BOTH; 10]).exits(0);

    let history = project.run("history night* --json --csv history.csv --junit history.xml").exits(0).json();
    assert_eq!(history["runs"].as_array().unwrap().len(), 7);
    assert_eq!(
        history["criteria"][0]["decline"],
        json!({"first_bad_run": 5, "before": 1.0, "since": 0.3, "significant": true})
    );
    assert_eq!(history["criteria"][1]["decline"], Value::Null);
    assert_eq!(
        history["model_changes"],
        json!([{"run": 5, "fingerprint_only": false, "from": ["m-spring"], "to": ["m-summer"]}])
    );
    let [flaky] = history["flaky"].as_array().unwrap().as_slice() else { panic!("{history}") };
    assert_eq!([&flaky["case"], &flaky["text"]], ["c9", CRITERIA[1]]);
    assert_eq!(project.read("history.csv").lines().count(), 1 + 7 * 2);
    assert_eq!(project.read("history.xml").matches("<failure").count(), 1);

    project.run("history nightly").exits(0).prints("starting with nightly (#5)").prints("✓✗✓✗✓✗✓");
    project.run("history nightly --last 3").exits(0).prints("No criterion has fallen");
    project.run("history nightly --criterion BRAVO").exits(0).prints("No criterion has fallen");
    project.run("history weekly").exits(4);
}

#[test]
fn neither_a_drop_that_is_over_nor_harder_cases_are_a_decline() {
    let project = suite(10);
    let decline = || project.run("history --json").exits(0).json()["criteria"][0]["decline"].clone();
    for lacking in [0, 0, 0, 9, 9, 0, 0, 0] {
        run_on(&project, "nightly", without_alpha(lacking, 10)).exits(0);
    }
    assert_eq!(decline(), Value::Null);
    write_suite(&project, 40, json!(CRITERIA));
    for _ in 0..2 {
        run_on(&project, "nightly", (0..40).map(|case| if case < 10 { BOTH } else { "bravo" })).exits(0);
    }
    assert_eq!(decline(), Value::Null);
}

#[test]
fn pruning_keeps_baselines_and_runs_that_may_be_going_on() {
    let project = suite(2);
    let ids =
        || project.run("runs --json").json_lines().iter().map(|run| run["id"].as_i64().unwrap()).collect::<Vec<_>>();
    for _ in 0..5 {
        run_on(&project, "nightly", [BOTH; 2]).exits(0);
    }
    copy_run(&project, "1", "running", unfinish);
    copy_run(&project, "1", "ancient", |line| {
        if let Some(run) = line.get_mut("run") {
            run["started"] = "2020-01-01T00:00:00Z".into();
        }
    });
    project.run("baseline 2").exits(0);
    project.run("prune").exits(2);
    project.run("prune --keep 0 --dry-run").exits(0).prints("Would delete 5 runs");
    project.run("prune --older-than 30").exits(0).prints("Deleted 1 run ");
    project.run("prune --keep 2").exits(0);
    assert_eq!(ids(), [6, 2, 4, 5]);
    project.run("prune nightly --keep 0").exits(0);
    assert_eq!(ids(), [6, 2]);
    project.run("report baseline").exits(0).prints("4 passed");
    project.run("report running").exits(3).complains("did not finish");
}
