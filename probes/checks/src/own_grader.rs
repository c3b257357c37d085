//! Probes that the user's own grader answers.

use serde::{Deserialize, Serialize};
use specprobe_types::text::Language;

/// A probe for the user's grader. It holds everything besides the sample that affects the verdict, so two runs share a
/// probe only if they graded the same way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnGrader {
    /// `python:FILE:FUNCTION` or `exec:COMMAND`, with any token masked.
    pub name: String,
    /// A fingerprint of the unmasked name and of the files that hold the grader's code.
    pub code: String,
    /// A fingerprint of the case's answer keys, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keys: Option<String>,
}

impl OwnGrader {
    pub fn describe(&self, language: Language) -> String {
        let name = &self.name;
        say!(language, "Does `{name}` pass the output?", "`{name}` 是否判定输出通过？")
    }

    /// Returns whether two graders differ only in their code, so that one can regrade the other's outputs.
    pub fn is_other_version_of(&self, other: &Self) -> bool {
        self.code != other.code && self.keys == other.keys
    }
}
