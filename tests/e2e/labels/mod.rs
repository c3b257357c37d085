//! People's labels: what they override, how they are exported and imported, and the random sample.

mod keeping;
mod overriding;
mod sample;

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Finished, Project, Response};

use crate::project;

/// A judge that passes every output which starts with `good`.
fn judge() -> FakeServer {
    FakeServer::start(|request| {
        let is_good = request.judged_output().starts_with("good");
        Response::judging(request, |_| if is_good { ("yes", Some("good")) } else { ("no", None) })
    })
}

/// A project whose `suite.yaml` has the cases `c0`, `c1` and so on, with a check `word` and a question `wit`.
fn suite(cases: usize) -> Project {
    let project = project().env("USER", "ann");
    write_suite(&project, cases, "It is witty");
    project
}

fn write_suite(project: &Project, cases: usize, question: &str) {
    let case = |n| json!({"id": format!("c{n}"), "prompt": format!("Joke {n}"), "reference": format!("Pun {n}")});
    let acceptance = json!([{"id": "word", "text": "Does not contain \"bad\""}, {"id": "wit", "text": question}]);
    let spec =
        json!({"id": "suite", "goal": "Joke", "acceptance": acceptance, "cases": Vec::from_iter((0..cases).map(case))});
    project.write("suite.yaml", spec.to_string());
}

/// Runs the suite on saved outputs, given for each case in turn.
fn run_on(project: &Project, options: &str, outputs: impl IntoIterator<Item = impl ToString>) -> Finished {
    let row = |(case, output): (usize, _)| json!({"case": format!("c{case}"), "output": ToString::to_string(&output)});
    project.write_rows("outputs.jsonl", outputs.into_iter().enumerate().map(row));
    project.run(&format!("run suite.yaml --outputs outputs.jsonl --label {options}"))
}

/// Returns one result of a run, as `report` gives it.
fn result(project: &Project, run: &str, case: &str, criterion: &str) -> Value {
    let report = project.run(&format!("report {run} --json")).json();
    let is_it = |result: &&Value| result["case"] == case && result["criterion"] == criterion;
    report["results"].as_array().unwrap().iter().find(is_it).unwrap().clone()
}

/// Returns a run's totals, having checked that its stored summary and tallies say the same as its results.
#[track_caller]
fn totals(project: &Project, run: &str) -> Value {
    let totals = project.run(&format!("report {run} --json")).json()["totals"].clone();
    assert_eq!(project.run(&format!("runs {run} --json")).json_lines().last().unwrap()["totals"], totals);
    let history = project.run(&format!("history {run} --json")).json();
    assert_eq!(history["runs"].as_array().unwrap().last().unwrap()["totals"], totals);
    totals
}
