//! Selects a subset of a suite's cases.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Selects the named cases, plus every case that has one of the tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subset {
    /// Each entry is a case id, or `SPEC/CASE`.
    pub cases: BTreeSet<String>,
    pub tags: BTreeSet<String>,
}

impl Subset {
    pub fn has(&self, (spec, case): (&str, &str), tags: &[String]) -> bool {
        tags.iter().any(|tag| self.tags.contains(tag))
            || self.cases.contains(case)
            || (!self.cases.is_empty() && self.cases.contains(&format!("{spec}/{case}")))
    }

    /// Returns whether this subset includes every case of `other`, whatever the suite.
    pub fn covers(&self, other: &Self) -> bool {
        self.cases.is_superset(&other.cases) && self.tags.is_superset(&other.tags)
    }
}

/// Formats the subset as the command-line flags that select it.
impl std::fmt::Display for Subset {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let tags = self.tags.iter().map(|tag| format!("--tag {tag}"));
        let flags: Vec<_> = tags.chain(self.cases.iter().map(|case| format!("--case {case}"))).collect();
        f.write_str(&flags.join(" "))
    }
}
