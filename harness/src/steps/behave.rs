//! Runs behave on one feature in the sandbox and reads its results.

use serde::Deserialize;

use super::error::StepsError;
use crate::repository::Edits;
use crate::testing::{TestBench, log};

const FORMATTER: (&str, &str) = (".specprobe/specprobe_formatter.py", include_str!("formatter.py"));
const REPORT: &str = "specprobe scenarios: ";

#[derive(Deserialize)]
pub struct Scenario {
    pub name: String,
    status: String,
    /// The scenario's steps, including those of the feature's background.
    pub steps: Vec<BehaveStep>,
}

#[derive(Deserialize)]
pub struct BehaveStep {
    /// `given`, `when` or `then`, whatever keyword and language it was written in.
    pub kind: String,
    pub name: String,
    pub definition: Option<Definition>,
}

#[derive(Deserialize)]
pub struct Definition {
    file: String,
    line: u32,
}

impl Scenario {
    pub fn passed(&self) -> bool {
        self.status == "passed"
    }

    pub fn was_skipped(&self) -> bool {
        self.status == "skipped"
    }
}

impl BehaveStep {
    /// Returns the line on which the step is defined, if its definition is in `file`.
    pub fn defined_in(&self, file: &str) -> Option<u32> {
        self.definition.as_ref().filter(|definition| definition.file == file).map(|definition| definition.line)
    }
}

/// Runs `line`, which starts behave on one feature, and returns its scenarios.
pub fn scenarios(bench: &TestBench, line: &str, edits: &Edits) -> Result<Vec<Scenario>, StepsError> {
    let mut edits = edits.clone();
    edits.insert(FORMATTER.0.into(), FORMATTER.1.into());
    let path = r#"export PYTHONPATH="$PWD/.specprobe${PYTHONPATH:+:$PYTHONPATH}""#;
    let run = bench.run(&format!("{path}; {line} --no-snippets --format specprobe_formatter:Scenarios"), &edits)?;
    let report = run.log.lines().rev().find_map(|line| serde_json::from_str(line.strip_prefix(REPORT)?).ok());
    report.ok_or_else(|| StepsError::Behave(log::gist(&run.log).into()))
}

pub fn quoted(word: &str) -> String {
    format!("'./{}'", word.replace('\'', r"'\''"))
}
