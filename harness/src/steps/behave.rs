//! Running behave on one feature in the sandbox, and reading its report.

use serde::Deserialize;

use super::StepsError;
use crate::Edits;
use crate::testing::{Bench, log};

#[derive(Deserialize)]
struct Feature {
    #[serde(default)]
    elements: Vec<Scenario>,
}

#[derive(Deserialize)]
pub struct Scenario {
    #[serde(rename = "type")]
    kind: String,
    pub name: String,
    status: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
pub struct Step {
    /// `given`, `when` or `then`, whatever keyword and language it was written in.
    pub step_type: String,
    pub name: String,
    #[serde(rename = "match")]
    pub definition: Option<Definition>,
}

#[derive(Deserialize)]
pub struct Definition {
    location: String,
}

impl Scenario {
    pub fn passed(&self) -> bool {
        self.status.as_deref() == Some("passed")
    }

    pub fn was_skipped(&self) -> bool {
        self.status.as_deref() == Some("skipped")
    }
}

impl Step {
    /// The line of its definition, if that is in `file`.
    pub fn defined_in(&self, file: &str) -> Option<u32> {
        self.definition.as_ref()?.location.strip_prefix(file)?.strip_prefix(':')?.parse().ok()
    }
}

/// `line` starts behave on one feature. Backgrounds are left out, since each scenario lists their steps too.
pub fn scenarios(bench: &Bench, line: &str, edits: &Edits) -> Result<Vec<Scenario>, StepsError> {
    let run = bench.run(&format!("{line} --no-junit --no-summary --no-snippets --format json"), edits)?;
    let report = run.log.rfind("\n{\"keyword\"").map(|start| &run.log[start..]);
    match report.and_then(|report| serde_json::Deserializer::from_str(report).into_iter::<Feature>().next()) {
        Some(Ok(feature)) => Ok(feature.elements.into_iter().filter(|element| element.kind == "scenario").collect()),
        _ => Err(StepsError::Behave(log::gist(&run.log).into())),
    }
}

pub fn quoted(word: &str) -> String {
    format!("'./{}'", word.replace('\'', r"'\''"))
}
