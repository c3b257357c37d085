//! What a run leaves behind. Reports, comparisons, spans and metrics are all derived from these.
//!
//! The serde forms are what the library stores, so a new field needs a default.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    /// Nobody could say; the evidence gives the reason.
    Unscored,
    /// Its condition does not apply, so it is left out of rates.
    Skipped,
}

impl Verdict {
    /// A criterion's verdict from its probes'. No probes at all is never a pass.
    pub fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let weight = |verdict: &Self| match verdict {
            Self::Skipped => 0,
            Self::Pass => 1,
            Self::Unscored => 2,
            Self::Fail => 3,
        };
        parts.into_iter().max_by_key(weight).unwrap_or(Self::Unscored)
    }

    pub fn is_scored(self) -> bool {
        matches!(self, Self::Pass | Self::Fail)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unscored => "unscored",
            Self::Skipped => "skipped",
        }
    }
}

/// Who answers a probe: code, a judge model, or a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Check,
    Question,
    Command,
}

/// One probe's verdict on one output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub evidence: String,
    /// The words of the output that the verdict rests on, exactly as they stand there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
}

impl Answer {
    pub fn new(verdict: Verdict, evidence: impl Into<String>) -> Self {
        Self { verdict, evidence: evidence.into(), quote: None }
    }

    pub fn unscored(reason: impl Into<String>) -> Self {
        Self::new(Verdict::Unscored, reason)
    }
}

/// What one case is asked, as a run saw it. Cases that are asked the same share one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rubric {
    pub criteria: Vec<RubricCriterion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RubricCriterion {
    pub id: String,
    /// As the spec has it, with no variables filled in.
    pub text: String,
    pub must: bool,
    pub probes: Vec<RubricProbe>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RubricProbe {
    /// Equal in two runs exactly when they asked the same thing.
    pub id: String,
    pub kind: Kind,
    /// In plain words.
    pub question: String,
    /// The sort of thing asked, such as `length`, for grouping in reports.
    pub family: String,
}

/// One output of one case, and how it fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub spec: String,
    pub case: String,
    /// Counted from 0.
    pub repeat: u32,
    pub rubric: Arc<Rubric>,
    /// In the shape of the rubric: a list a criterion, an answer a probe.
    pub answers: Vec<Vec<Answer>>,
    pub activity: Activity,
}

/// The work that went into a trial.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    /// Why there is no complete output to score; every answer is then unscored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// A call to the model or to a judge is still owed, and resuming the run will make it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    /// A coding agent's tool calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

/// One request to a model, retries included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub purpose: Purpose,
    /// As OpenTelemetry names it, where it does.
    pub provider: String,
    pub requested_model: String,
    /// Such as `temperature`, as they were really sent.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub parameters: serde_json::Map<String, serde_json::Value>,
    /// The model that the server says answered.
    pub served_model: Option<String>,
    pub system_fingerprint: Option<String>,
    pub response_id: Option<String>,
    pub started: Timestamp,
    pub seconds: f64,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// In the currency of the prices that the user set.
    pub cost: Option<f64>,
    pub finish_reason: Option<String>,
    pub retries: u32,
    /// The class of failure, if the call failed.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// The model under test.
    #[default]
    Subject,
    Judge,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub tool: String,
    /// What it was used on, such as a path.
    pub target: Option<String>,
    pub started: Timestamp,
    pub seconds: f64,
    pub observation_tokens: u64,
    /// Why a gate refused it, if one did.
    pub refusal: Option<String>,
}

/// A criterion's outcome in one trial.
#[derive(Clone, Copy, Debug)]
pub struct Outcome<'a> {
    pub criterion: &'a RubricCriterion,
    pub answers: &'a [Answer],
}

impl<'a> Outcome<'a> {
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(self.answers.iter().map(|answer| answer.verdict))
    }

    pub fn probes(&self) -> impl Iterator<Item = (&'a RubricProbe, &'a Answer)> + use<'a> {
        self.criterion.probes.iter().zip(self.answers)
    }

    /// The verdict on what a run asked for: with `checks_only`, on the checks alone, if there are any.
    pub fn as_asked(&self, checks_only: bool) -> Option<Verdict> {
        let asked = self.probes().filter(|(probe, _)| !checks_only || probe.kind == Kind::Check);
        let mut verdicts = asked.map(|(_, answer)| answer.verdict).peekable();
        verdicts.peek().is_some().then(|| Verdict::of_all(verdicts))
    }

    /// The first answer that gave the criterion its verdict.
    pub fn deciding(&self) -> Option<&'a Answer> {
        let verdict = self.verdict();
        self.answers.iter().find(|answer| answer.verdict == verdict)
    }
}

impl Trial {
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<'_>> {
        self.rubric.criteria.iter().zip(&self.answers).map(|(criterion, answers)| Outcome { criterion, answers })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub pass: u64,
    pub fail: u64,
    pub unscored: u64,
    pub skipped: u64,
}

impl Tally {
    /// Counts criteria, not probes.
    pub fn of(trials: &[Trial]) -> Self {
        trials.iter().flat_map(Trial::outcomes).map(|outcome| outcome.verdict()).collect()
    }

    pub fn count(&mut self, verdict: Verdict) {
        *match verdict {
            Verdict::Pass => &mut self.pass,
            Verdict::Fail => &mut self.fail,
            Verdict::Unscored => &mut self.unscored,
            Verdict::Skipped => &mut self.skipped,
        } += 1;
    }

    pub fn scored(&self) -> u64 {
        self.pass + self.fail
    }

    pub fn pass_rate(&self) -> Option<f64> {
        (self.scored() > 0).then(|| self.pass as f64 / self.scored() as f64)
    }
}

impl FromIterator<Verdict> for Tally {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        let mut tally = Self::default();
        verdicts.into_iter().for_each(|verdict| tally.count(verdict));
        tally
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self {
            pass: sum.pass + tally.pass,
            fail: sum.fail + tally.fail,
            unscored: sum.unscored + tally.unscored,
            skipped: sum.skipped + tally.skipped,
        })
    }
}

/// Cases by spec id and case id.
pub type CaseNames<'a> = std::collections::HashSet<(&'a str, &'a str)>;

pub type RunId = i64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// 0 until the run is stored.
    pub id: RunId,
    pub label: String,
    pub started: Timestamp,
    /// Not set while it is going on, or if it was interrupted.
    pub finished: Option<Timestamp>,
    pub setup: Setup,
}

/// How a run was asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// Files, folders and ids, as the user named them.
    pub specs: Vec<String>,
    /// Whether the constraints were probed too.
    pub constraints: bool,
    /// The model under test, as the user named it.
    pub model: Option<String>,
    /// Or else the path of the saved outputs.
    pub outputs: Option<String>,
    pub judges: Vec<String>,
    /// What the name of the model, and of each judge, stood for: address, system prompt and sampling.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub definitions: serde_json::Map<String, serde_json::Value>,
    pub checks_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// It is a second sample of the cases that another run made suspect.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub confirms: bool,
}

impl Setup {
    /// What a model's name stood for, wherever it was served.
    pub fn identity(&self, name: &str) -> String {
        let mut definition =
            self.definitions.get(name).and_then(|known| known.as_object()).cloned().unwrap_or_default();
        definition.shift_remove("address");
        if definition.is_empty() { name.into() } else { serde_json::Value::from(definition).to_string() }
    }

    /// Equal in two runs whose questions had the same judges.
    pub fn panel(&self) -> std::collections::BTreeSet<String> {
        let identity = |name: &String| {
            let apart = Self::judge_apart(name);
            self.identity(if self.definitions.contains_key(&apart) { &apart } else { name })
        };
        self.judges.iter().map(identity).collect()
    }

    /// What a judge is defined under where the model under test has its name and other settings.
    pub fn judge_apart(name: &str) -> String {
        format!("{name} (judge)")
    }
}

/// One machine's part of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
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
    pub fn starting(label: &str, setup: Setup) -> Self {
        Self { id: 0, label: label.into(), started: Timestamp::now(), finished: None, setup }
    }

    /// Finished, and of all the cases that were selected.
    pub fn is_whole(&self) -> bool {
        self.finished.is_some() && self.setup.shard.is_none() && !self.setup.confirms
    }
}
