//! A run's metadata: when it was made, its options, and the specprobe version that scored it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::night::Night;
use super::subset::Subset;
use super::trial::Trial;

pub type RunId = i64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// 0 until the run is stored.
    pub id: RunId,
    pub label: String,
    pub started: Timestamp,
    /// `None` while the run is in progress, or if it was interrupted.
    pub finished: Option<Timestamp>,
    pub setup: Setup,
    /// Stored and exported separately from the run, and omitted from its `--json` output.
    #[serde(skip)]
    pub provenance: Provenance,
    /// The state of the series after this run, if it was a watched run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub night: Option<Night>,
}

/// A run with its trials.
#[derive(Clone, Debug)]
pub struct RunResults {
    pub run: Run,
    pub trials: Vec<Trial>,
}

/// The versions that scored a run. The default describes format 1, which did not record them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    pub specprobe: String,
    /// The version of the rules for evaluating checks.
    pub checks: u32,
    /// The version of the judge's prompt and of the verification of its reply.
    pub judge_prompt: u32,
    /// The start time of the run whose outputs this one rescores. Unlike an id, it is the same in every library.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rescores: Option<Timestamp>,
    /// A fingerprint of the code of the program or Python function that produced the outputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub application: Option<String>,
    /// Maps each requested judge model to the models that the server reported using.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub judged_by: BTreeMap<String, BTreeSet<String>>,
}

impl Default for Provenance {
    fn default() -> Self {
        let (rescores, application, judged_by) = Default::default();
        Self { specprobe: "0.1.0".into(), checks: 1, judge_prompt: 1, rescores, application, judged_by }
    }
}

impl Provenance {
    /// Returns the versions that affect verdicts. Runs that differ in them cannot be compared without rescoring.
    pub fn graders(&self) -> [u32; 2] {
        [self.checks, self.judge_prompt]
    }

    /// Returns whether two runs called different versions of an application, and so cannot be parts of one run.
    pub fn has_other_application(&self, other: &Self) -> bool {
        self.application.as_ref().zip(other.application.as_ref()).is_some_and(|(own, other)| own != other)
    }

    pub fn add_judge(&mut self, requested: &str, served: &str) {
        self.judged_by.entry(requested.into()).or_default().insert(served.into());
    }
}

/// The options that a run was started with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The spec files, folders and ids, as the user gave them.
    pub specs: Vec<String>,
    /// Whether the constraints were probed too.
    pub constraints: bool,
    /// The model under test, as the user named it.
    pub model: Option<String>,
    /// The path of the saved outputs, if they were used instead of a model.
    pub outputs: Option<String>,
    /// The name of the prompt that replaced the specs' own prompts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    pub judges: Vec<String>,
    /// A fingerprint of the code of each judge that is a program. Format 1 did not record it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub judge_code: BTreeSet<String>,
    /// The resolved settings of the model and each judge, by name: address, system prompt and sampling.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub definitions: serde_json::Map<String, serde_json::Value>,
    pub checks_only: bool,
    /// The case filter, if the run covers only some of its specs' cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Subset>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether this run resamples the cases that looked worse in another run, to confirm the change.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub confirms: bool,
}

impl Setup {
    /// Returns a string that identifies a model by its settings, ignoring the address that served it.
    pub fn identity(&self, name: &str) -> String {
        let mut definition =
            self.definitions.get(name).and_then(|known| known.as_object()).cloned().unwrap_or_default();
        definition.shift_remove("address");
        digest_system_prompt(&mut definition);
        if definition.is_empty() { name.into() } else { serde_json::Value::from(definition).to_string() }
    }

    /// Returns a copy with each system prompt replaced by its digest, which still reveals a change.
    pub fn without_text(&self) -> Self {
        let mut setup = self.clone();
        setup.definitions.values_mut().filter_map(serde_json::Value::as_object_mut).for_each(digest_system_prompt);
        setup
    }

    /// Returns the identities of the judges. Two runs with the same judges have equal sets.
    pub fn panel(&self) -> BTreeSet<String> {
        let identity = |name: &String| {
            let apart = Self::judge_apart(name);
            self.identity(if self.definitions.contains_key(&apart) { &apart } else { name })
        };
        self.judges.iter().map(identity).collect()
    }

    /// Tells whether the two runs were judged by different versions of a program.
    pub fn has_other_judge_code(&self, other: &Self) -> bool {
        !self.judge_code.is_empty() && !other.judge_code.is_empty() && self.judge_code != other.judge_code
    }

    /// Returns the key in `definitions` for a judge that shares its name with the model under test.
    pub fn judge_apart(name: &str) -> String {
        format!("{name} (judge)")
    }
}

fn digest_system_prompt(definition: &mut serde_json::Map<String, serde_json::Value>) {
    if let Some(system) = definition.shift_remove("system") {
        definition.insert("system_digest".into(), crate::text::digest(system.to_string()).into());
    }
}

/// One machine's part of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// The 1-based shard number.
    pub number: u32,
    pub count: u32,
    /// Identifies the cases and probes of the whole run.
    pub suite: String,
}

impl Shard {
    pub fn is_possible(&self) -> bool {
        (1..=self.count).contains(&self.number)
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl Run {
    pub fn starting(label: &str, setup: Setup, provenance: Provenance) -> Self {
        Self { label: label.into(), started: Timestamp::now(), setup, provenance, ..Self::default() }
    }

    /// Returns whether two runs had the same judges, and no judge's name was served by a different model.
    pub fn has_judges_of(&self, other: &Self) -> bool {
        let is_replaced = |(name, served): (&String, &BTreeSet<String>)| {
            other.provenance.judged_by.get(name).is_some_and(|others| others.is_disjoint(served))
        };
        self.setup.panel() == other.setup.panel()
            && !self.setup.has_other_judge_code(&other.setup)
            && !self.provenance.judged_by.iter().any(is_replaced)
    }

    /// Returns whether the run finished and covers every case of its specs.
    pub fn is_whole(&self) -> bool {
        self.covers(None)
    }

    /// Returns whether the run finished and covers every case that `only` selects.
    pub fn covers(&self, only: Option<&Subset>) -> bool {
        let has_cases = self.setup.only.as_ref().is_none_or(|own| only.is_some_and(|only| own.covers(only)));
        has_cases && self.finished.is_some() && self.setup.shard.is_none() && !self.setup.confirms
    }
}
