//! promptfoo's configurations, taken as they are.

mod assertions;
mod consent;
#[cfg(unix)]
mod difference;
mod generated;
#[cfg(unix)]
mod providers;
mod reading;
mod runs;

use serde_json::Value;
use specprobe_tests::{FakeServer, Project, Response};

use crate::project;

const FILE: &str = "promptfooconfig.yaml";
const RUN: &str = "run promptfooconfig.yaml --label a --trust --json";

fn configured(config: impl AsRef<[u8]>) -> Project {
    let project = project();
    project.write(FILE, config);
    project
}

/// Starts a server that answers with the model's name and the last message.
fn parrot() -> FakeServer {
    FakeServer::start(|request| Response::text(format!("{}: {}", request.model(), request.prompt())))
}

fn results(run: &Value) -> &[Value] {
    run["results"].as_array().unwrap()
}

/// Returns a letter for each result: `p`ass, `f`ail, `u`nscored or `s`kipped.
fn verdicts(run: &Value) -> String {
    results(run).iter().map(|result| &result["verdict"].as_str().unwrap()[..1]).collect()
}

fn evidence(run: &Value) -> Vec<&str> {
    results(run).iter().map(|result| result["probes"][0]["evidence"].as_str().unwrap()).collect()
}

/// Tells whether the tests of JavaScript can run, and says so if they cannot.
fn has_node() -> bool {
    let is_there = std::process::Command::new("node").arg("--version").output().is_ok();
    if !is_there {
        eprintln!("skipped, since there is no Node");
    }
    is_there
}
