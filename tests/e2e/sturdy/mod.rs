//! Nothing is lost to a crash, a full disk or an upgrade, and input over a limit is rejected.

mod crashes;
#[cfg(target_os = "linux")]
mod disk;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod memory;
mod upgrades;

use serde_json::{Value, json};
use specprobe_tests::Project;

use crate::project;

const CASES: usize = 40;

/// Makes a project with `suite.yaml`, and `outputs.jsonl` with a passing output of `size` bytes per case.
fn suite(size: usize) -> Project {
    let project = project();
    let cases: Vec<_> = (0..CASES).map(|n| json!({"id": format!("c{n}"), "prompt": format!("Case {n}")})).collect();
    project.write(
        "suite.yaml",
        json!({"goal": "Greet", "acceptance": ["Contains \"hello\""], "cases": cases}).to_string(),
    );
    let output = format!("hello {}", "x ".repeat(size / 2));
    project.write_rows("outputs.jsonl", cases.iter().map(|case| json!({"case": case["id"], "output": output})));
    project
}

#[track_caller]
fn assert_intact(project: &Project, library: &str) {
    let db = rusqlite::Connection::open(project.path(&format!("{library}/library.sqlite"))).unwrap();
    assert_eq!(db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    assert!(!db.prepare("PRAGMA foreign_key_check").unwrap().exists([]).unwrap());
}

/// Returns the labels of the library's runs, and asserts that each run is complete.
#[track_caller]
fn whole_runs(project: &Project, library: &str) -> Vec<String> {
    let runs = project.run(&format!("runs --json --library {library}")).exits(0).json_lines();
    if project.path(&format!("{library}/library.sqlite")).exists() {
        assert_intact(project, library);
    }
    let label = |run: &Value| {
        assert_eq!(run["totals"]["pass"], CASES, "{run}");
        run["label"].as_str().unwrap().to_owned()
    };
    runs.iter().map(label).collect()
}
