//! `--stop-early`.

use specprobe_tests::{FakeServer, Response};

use super::*;

const CASES: usize = 120;

/// The model `worse` fails the last half of the cases, so that an unshuffled run would meet them late.
fn served() -> (FakeServer, Project) {
    let server = FakeServer::start(|request| {
        let is_late = request.prompt()[1..].parse::<usize>().unwrap() >= CASES / 2;
        Response::text(if request.model() == "worse" && is_late { "bravo" } else { BOTH })
    });
    let project = suite(CASES).served_by(&server);
    project.run("run suite.yaml --model openai:good --label base").exits(0);
    (server, project)
}

#[test]
fn a_certain_regression_stops_the_run_which_can_be_resumed_and_not_pinned() {
    for (repeats, flags) in [(1, "--concurrency 4"), (3, "--concurrency 1 --watch")] {
        let (server, project) = served();
        let run = format!(
            "run suite.yaml --model openai:worse --label new --against base --stop-early --repeats {repeats} {flags}"
        );
        project.run(&format!("{run} --markdown a.md")).exits(1).prints("stopped early").complains("--resume");
        let calls = server.requests().len() - CASES;
        assert!(calls < CASES * repeats / 2, "{calls}");
        assert!(project.read("a.md").contains(&format!("after {calls} of {} outputs", CASES * repeats)));
        project.run("baseline new").exits(2).complains("unfinished");

        let resumed = project.run(&format!("{run} --resume --json")).exits(1).json();
        assert_eq!(
            [&resumed["comparison"]["complete"], &resumed["comparison"]["stopped"]],
            [&json!(true), &Value::Null]
        );
        assert_eq!(server.requests().len(), CASES + CASES * repeats);
        project.run("baseline new").exits(0);
    }
}

#[test]
fn a_run_that_does_not_stop_gets_the_usual_verdict() {
    let (_server, project) = served();
    let run = project.run("run suite.yaml --model openai:same --label new --against base --stop-early --json").exits(0);
    let usual = project.run("compare base new --json").json();
    assert_eq!([&run.json()["comparison"]["verdict"], &usual["verdict"]], ["equivalent"; 2]);
    project.run("run suite.yaml --model openai:same --label new --stop-early").exits(2);
}

#[test]
fn a_failed_must_stops_the_run_at_once() {
    let server = FakeServer::start(|request| Response::text(if request.index < 20 { BOTH } else { "bravo" }));
    let project = project().served_by(&server);
    write_suite(&project, 20, json!([{"text": CRITERIA[0], "must": true}]));
    project.run("run suite.yaml --model openai:m --label a").exits(0);
    project.run("run suite.yaml --model openai:m --label b --against a --stop-early --concurrency 1").exits(1);
    assert_eq!(server.requests().len(), 21);
}

#[test]
fn replies_that_are_cut_off_stop_the_run_too() {
    let server =
        FakeServer::start(|request| Response::text(BOTH).finish(if request.index < 60 { "stop" } else { "length" }));
    let project = suite(60).served_by(&server);
    project.run("run suite.yaml --model openai:m --label a").exits(0);
    project.run("run suite.yaml --model openai:m --label b --against a --stop-early --concurrency 1").exits(1);
    assert!(server.requests().len() < 80);
}
