//! Commands that run a repository's code. They need bubblewrap, git, python3, pytest and behave on `PATH`.

mod cancel;
mod cheats;
mod check;
mod sandbox;
pub mod steps;
mod work;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Finished, Project, Response};

const PYTEST: &str = "python3 -m pytest -q --junitxml=report.xml";
const UNITTEST: &str = "python3 -m unittest";
const BROKEN: &str = "def double(n):\n    return n + 2\n";
const FIXED: &str = "def double(n):\n    return n * 2\n";
const SCRIPT: &str = "from calc import double\nassert double(5) == 10";
const TESTS: &str = "import unittest

from calc import double


class Doubling(unittest.TestCase):
    def test_of_two(self):
        self.assertEqual(double(2), 4)

    def test_of_five(self):
        self.assertEqual(double(5), 10)
";

/// Makes a project whose `repo` has one passing test and one failing test.
fn doubling() -> Project {
    let project = crate::project();
    project
        .write("spec.yaml", "goal: Double a number\nacceptance: [Two gives four, Five gives ten]")
        .write("repo/calc.py", BROKEN)
        .write("repo/tests/__init__.py", "")
        .write("repo/tests/test_calc.py", TESTS);
    project
}

/// Ties each criterion of `spec.yaml` to a command.
fn tie(project: &Project, probes: &[(&str, Value)]) {
    let entry =
        |(criterion, command): &(&str, Value)| json!({"criterion": criterion, "probes": [{"command": command}]});
    project
        .write("spec.probes.yaml", probes.iter().map(|probe| format!("---\n{}\n", entry(probe))).collect::<String>());
}

fn work(project: &Project, test: &str, more: &str) -> Finished {
    let line = format!("work spec.yaml --repo repo --model openai:coder --patch out.patch --json {more}");
    project.run_args(&line.split_whitespace().chain(["--test", test]).collect::<Vec<_>>())
}

fn write(path: &str, content: &str) -> Response {
    Response::tool_call("write_file", json!({"path": path, "content": content}))
}

pub fn write_and_test(path: &str, content: &str) -> Response {
    write(path, content).and_tool_call("run_tests", json!({}))
}

/// Returns the tool results in the model's last request.
fn observations(server: &FakeServer) -> Vec<String> {
    let last = server.requests().pop().unwrap();
    let results = last.body["messages"].as_array().unwrap().iter().filter(|message| message["role"] == "tool");
    results.map(|message| message["content"].as_str().unwrap().into()).collect()
}

/// Returns every file and link below `folder`, to show that nothing changed.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let of = |path: PathBuf| match path.read_link() {
        Ok(target) => [(path, target.into_os_string().into_encoded_bytes())].into(),
        Err(_) if path.is_dir() => contents(&path),
        Err(_) => [(path.clone(), std::fs::read(path).unwrap())].into(),
    };
    entries.flat_map(of).collect()
}

fn git_apply(project: &Project, patch: &str) {
    let mut git = std::process::Command::new("git");
    assert!(git.arg("apply").arg(project.path(patch)).current_dir(project.path("repo")).status().unwrap().success());
}

fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
