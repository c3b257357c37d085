//! Limits on the rise in cost and latency.

use specprobe_tests::{FakeServer, Response};

use super::*;

/// Runs the suite on saved outputs that took these times.
fn timed(project: &Project, options: &str, seconds: impl Iterator<Item = Option<f64>>) -> Finished {
    let row = |(case, seconds)| json!({"case": format!("c{case}"), "output": BOTH, "seconds": seconds});
    project.write_rows("outputs.jsonl", seconds.enumerate().map(row));
    project.run(&format!("run suite.yaml --outputs outputs.jsonl --label {options}"))
}

/// Times that differ much from case to case, and a little from run to run.
fn times(cases: u32, run: u32, factor: f64) -> impl Iterator<Item = Option<f64>> {
    (0..cases).map(move |case| Some(factor * f64::from(1 + case * case) * (1.0 + f64::from((case + run) % 3) / 10.0)))
}

#[test]
fn latency_gates_only_beyond_its_limit_and_its_noise() {
    let project = suite(20);
    timed(&project, "a", times(20, 0, 1.0)).exits(0);
    timed(&project, "same --against a --max-latency-rise 0", times(20, 1, 1.0)).exits(0);
    timed(&project, "slow --against a", times(20, 1, 1.5)).exits(0);
    project.run("compare a slow --max-latency-rise 100%").exits(0).prints("within the limit of 100%");
    let compared = project.run("compare a slow --max-latency-rise 20% --junit r.xml").exits(1);
    compared.prints("REGRESSED  The typical time").prints("over the limit of 20%");
    assert!(project.read("r.xml").contains("the latency rises by at most 20%"));
    project.run("rescore slow --against a --max-latency-rise 20%").exits(1);
    project.run("compare a slow --max-latency-rise 20").exits(2);
    timed(&project, "alone --max-latency-rise 20%", times(20, 0, 1.0)).exits(2).complains("--against");
}

#[test]
fn a_rise_on_too_few_cases_is_told_and_is_never_equivalence() {
    let project = suite(3);
    timed(&project, "a", times(3, 0, 1.0)).exits(0);
    let compared = timed(&project, "b --against a --max-latency-rise 20%", times(3, 0, 9.0)).exits(0);
    assert!(!compared.prints("it could be chance").stdout.contains("more cases"));
    project.run("compare a b --margin 0.9 --require-equivalent").exits(0);
    project.run("compare a b --margin 0.9 --require-equivalent --max-latency-rise 20%").exits(1);
}

#[test]
fn what_was_not_recorded_is_never_no_change() {
    let project = suite(20);
    timed(&project, "a", times(20, 0, 1.0)).exits(0);
    timed(&project, "b", times(19, 0, 1.0).chain([None])).exits(0);
    project.run("compare a b --max-cost-rise 10%").exits(3).prints("no cost is recorded for 20");
    project.run("compare a b --max-latency-rise 10%").exits(3).prints("0 of the base's outputs and 1 of the new");
    project.run("compare a b --max-latency-rise 10% --max-unscored 5%").exits(0);
}

#[test]
fn a_dearer_model_breaks_the_projects_limit_on_cost() {
    let server = FakeServer::start(|_| Response::text(BOTH));
    let project = suite(10).served_by(&server);
    let model =
        |name, price| format!("[models.{name}]\nmodel = 'openai:m'\nprice = {{input = {price}, output = {price}}}\n");
    project.write(
        "specprobe.toml",
        model("old", 100) + &model("near", 105) + &model("dear", 200) + "[compare]\nmax_cost_rise = 0.1",
    );
    let lines = project.run("run suite.yaml --model old --model near --model dear --trust --label a --json").exits(1);
    let rises: Vec<_> =
        lines.json_lines()[1..].iter().map(|line| line["comparison"]["rises"][0]["significant"].clone()).collect();
    assert_eq!(rises, [false, true]);
}
