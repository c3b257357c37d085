use specprobe_tests::{FakeServer, Response};

use super::*;

#[test]
fn a_baseline_stays_put_and_so_catches_a_slow_decline() {
    let project = suite(30);
    run_on(&project, "nightly", without_alpha(0, 30)).exits(0);
    project.run("baseline nightly").exits(0).prints("nightly (#1)");
    for lacking in [3, 6, 9] {
        run_on(&project, "nightly --against nightly", without_alpha(lacking, 30)).exits(0);
    }
    run_on(&project, "baseline", without_alpha(9, 30)).exits(0);
    let night = run_on(&project, "nightly --against baseline --json", without_alpha(9, 30)).exits(1).json();
    assert_eq!([&night["comparison"]["base"]["id"], &night["totals"]["fail"]], [1, 9]);

    project.run("baseline 4 --name recent").exits(0);
    project.run("compare recent nightly").exits(0);
    project.run("baseline --name recent --clear").exits(0);
    assert_eq!(project.run("baseline --json").json()["run"]["id"], 1);
    copy_run(&project, "nightly", "broken", unfinish);
    project.run("baseline broken").exits(2).complains("unfinished");
}

#[test]
fn a_label_to_compare_with_skips_a_run_that_was_cut_short() {
    let project = suite(2);
    run_on(&project, "nightly", [BOTH; 2]).exits(0);
    run_on(&project, "later", [BOTH; 2]).exits(0);
    copy_run(&project, "later", "nightly", unfinish);
    let night = run_on(&project, "nightly --against nightly --json", [BOTH; 2]).exits(0).json();
    assert_eq!(night["comparison"]["base"]["id"], 1);
}

#[test]
fn a_gate_that_cannot_work_stops_the_run_before_any_call() {
    let server = FakeServer::start(|_| Response::text(BOTH));
    let project = suite(2).served_by(&server);
    for gate in ["--against baseline", "--require-equivalent", "--confirm", "--min-pass 90", "--margin 0"] {
        project.run(&format!("run suite.yaml --model openai:m --label a {gate}")).exits(2);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn the_floor_is_not_failed_by_what_is_unscored() {
    let project = suite(10);
    run_on(&project, "a --min-pass 90%", without_alpha(2, 10)).exits(0);
    run_on(&project, "a --min-pass 0.9 --junit a.xml", without_alpha(3, 10))
        .exits(1)
        .complains("85.0% is below the minimum of 90%");
    assert!(project.read("a.xml").contains("below the minimum"));
    run_on(&project, "a --min-pass 0.9", without_alpha(1, 1)).exits(3);
    run_on(&project, "a --min-pass 0.9", without_alpha(5, 5)).exits(1);
}

/// The model is good for the base, bad for the run, and then answers with `afterwards`.
fn confirmed(afterwards: fn() -> Response) -> (Project, Finished) {
    let server = FakeServer::start(move |request| match request.index {
        _ if request.prompt() == "steady" => Response::text(BOTH),
        ..13 => Response::text(BOTH),
        13..26 => Response::text("bravo"),
        _ => afterwards(),
    });
    let project = suite(12).served_by(&server);
    project
        .write("steady.yaml", json!({"goal": "Steady", "prompt": "steady", "acceptance": [CRITERIA[1]]}).to_string());
    let run = "run suite.yaml steady.yaml --model openai:m --retries 0 --json";
    project.run(&format!("{run} --label a")).exits(0);
    let night = project.run(&format!("{run} --label b --against a --confirm"));
    (project, night)
}

#[test]
fn an_alarm_is_confirmed_on_fresh_outputs() {
    let outcome = |night: &Finished| {
        let comparison = &night.json()["comparison"];
        json!([night.code, comparison["verdict"], comparison["confirmation"]])
    };
    assert_eq!(outcome(&confirmed(|| Response::text("bravo")).1), json!([1, "regressed", "confirmed"]));
    assert_eq!(outcome(&confirmed(|| Response::error(500, "down")).1), json!([1, "regressed", "incomplete"]));
    let (project, night) = confirmed(|| Response::text(BOTH));
    assert_eq!(outcome(&night), json!([0, "inconclusive", "not_repeated"]));
    project.run("runs").prints("second sample");
    assert_eq!(project.run("history --json").json()["runs"].as_array().unwrap().len(), 2);
}

#[test]
fn a_night_that_scored_nothing_is_no_base() {
    let server = FakeServer::start(|request| match request.index {
        2..4 => Response::error(503, "down"),
        _ => Response::text(BOTH),
    });
    let project = suite(2).served_by(&server);
    let run = "run suite.yaml --model openai:m --retries 0 --label nightly --json";
    project.run(run).exits(0);
    project.run(&format!("{run} --against nightly")).exits(3);
    project.run("baseline nightly").exits(2).complains("scored nothing");
    project.run(&format!("{run} --against 2")).exits(2).complains("scored results");
    assert_eq!(project.run(&format!("{run} --against nightly")).exits(0).json()["comparison"]["base"]["id"], 1);
}

#[test]
fn every_report_tells_why_a_run_that_matches_its_base_is_incomplete() {
    let project = suite(2);
    run_on(&project, "a", [BOTH; 2]).exits(0);
    write_suite(&project, 2, json!([CRITERIA[0], CRITERIA[1], "It is funny"]));
    let why = "left 2 results unscored: needs a judge";
    run_on(&project, "b --against a --html b.html --markdown b.md --junit b.xml", [BOTH; 2]).exits(3).complains(why);
    assert!(["b.html", "b.md", "b.xml"].iter().all(|name| project.read(name).contains(why)));
    assert!(project.read("b.xml").contains("<error"));
}

#[test]
fn a_floor_is_not_reached_by_skipping_everything() {
    let server = FakeServer::start(|request| Response::judging(request, |_| ("no", None)));
    let project = suite(2).served_by(&server);
    write_suite(&project, 2, json!(["If the customer is angry, the reply apologises"]));
    run_on(&project, "a --judge openai:j", [BOTH; 2]).exits(0).prints("2 skipped");
    run_on(&project, "a --judge openai:j --min-pass 90%", [BOTH; 2]).exits(4).complains("no pass rate");
}
