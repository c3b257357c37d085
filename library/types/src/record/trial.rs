//! A trial: the answers for one sample, and the calls made to produce them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use compact_str::CompactString;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use specprobe_messages::tr;

use super::answers::TrialAnswers;
use super::rubric::{ProbeKind, Rubric, RubricCriterion, RubricProbe};
use super::verdict::{Answer, Tally, Unscored, Verdict};
use crate::message::Message;
use crate::sample::{Sample, Usage};
use crate::shared::Shared;

/// The id of a sample in the library.
pub type SampleId = i64;

/// A set of `(spec id, case id)` pairs.
pub type CaseNames<'a> = HashSet<(&'a str, &'a str)>;

/// The results for one sample of one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trial {
    pub spec: Arc<String>,
    pub case: CompactString,
    /// The 0-based repeat number.
    pub repeat: u32,
    pub rubric: Arc<Rubric>,
    /// `answers[criterion][probe]`, in the order of the rubric.
    pub answers: TrialAnswers,
    pub activity: Shared<Activity>,
    /// `None` until the sample is stored, or if the library does not have it.
    pub sample: Option<SampleId>,
}

/// The work that went into a trial.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    /// Why there is no complete output to score. If set, every answer is unscored, except for prohibitions that the
    /// partial output already violates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Unscored>,
    /// Whether the output is complete but blank.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blank: bool,
    /// Whether a model or judge call is still outstanding. Resuming the run makes that call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
    /// The partial conversation while a call is outstanding. Resuming continues from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub underway: Option<Box<Sample>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Call>,
    /// A coding agent's tool calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<AgentStep>,
    /// Whether the sample holds more than a prompt and an answer, in which case reports load it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub detailed: bool,
    /// The time and cost recorded in a saved output. They are used when there are no calls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

/// One request to a model, retries included. The values that repeat from call to call are shared in a compact trial.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub purpose: Purpose,
    /// The provider's name, following OpenTelemetry's conventions where they define one.
    pub provider: Arc<str>,
    pub requested_model: Arc<str>,
    /// The request parameters that were actually sent, such as `temperature`.
    #[serde(skip_serializing_if = "has_none")]
    pub parameters: Shared<Parameters>,
    /// The model that the server says answered.
    pub served_model: Option<Arc<str>>,
    pub system_fingerprint: Option<Arc<str>>,
    pub response_id: Option<String>,
    pub started: Timestamp,
    pub seconds: f64,
    /// Includes cached tokens.
    pub input_tokens: Option<u64>,
    /// Includes thinking tokens.
    pub output_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinking_tokens: Option<u64>,
    /// In the currency of the prices that the user set.
    pub cost: Option<f64>,
    pub finish_reason: Option<Arc<str>>,
    pub retries: u32,
    /// The class of failure, if the call failed.
    pub error: Option<String>,
}

pub(super) type Parameters = serde_json::Map<String, serde_json::Value>;

fn has_none(parameters: &Shared<Parameters>) -> bool {
    parameters.is_empty()
}

impl Sample {
    /// Copies into `activity` the facts that comparisons and reports need, so that they can avoid loading the sample.
    pub fn note_in(&self, activity: &mut Activity) {
        let messages = || self.input.iter().chain(&self.turns);
        activity.detailed = self.context.is_some()
            || messages().any(|message| !message.tool_calls().is_empty())
            || messages().filter(|message| !matches!(message, Message::System(_))).count() > 2;
        if activity.calls.iter().all(|call| call.purpose != Purpose::Subject) {
            (activity.seconds, activity.cost) = (self.usage.seconds, self.usage.cost);
        }
    }
}

impl From<&Call> for Usage {
    fn from(&Call { seconds, input_tokens, output_tokens, cost, .. }: &Call) -> Self {
        Self { seconds: Some(seconds), input_tokens, output_tokens, cost, waits: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// The model under test.
    #[default]
    Subject,
    Judge,
}

/// One tool call of a coding agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentStep {
    pub tool: String,
    /// What the tool was used on, such as a path.
    pub target: Option<String>,
    pub started: Timestamp,
    pub seconds: f64,
    pub observation_tokens: u64,
    /// Why a gate refused the call, if one did.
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

    /// Returns the answers that the run asked for. With `checks_only`, these are the ones that need no judge.
    pub fn asked(&self, checks_only: bool) -> impl Iterator<Item = &'a Answer> {
        let is_asked = move |(probe, answer): &(&RubricProbe, &Answer)| {
            !checks_only || probe.kind.is_code() && answer.reason != Some(Unscored::NoJudge)
        };
        self.probes().filter(is_asked).map(|(_, answer)| answer)
    }

    /// Returns the combined verdict of the answers that the run asked for, or `None` if there are none.
    pub fn as_asked(&self, checks_only: bool) -> Option<Verdict> {
        let mut verdicts = self.asked(checks_only).map(|answer| answer.verdict).peekable();
        verdicts.peek().is_some().then(|| Verdict::of_all(verdicts))
    }

    /// Returns the first answer that determined the criterion's verdict.
    pub fn deciding(&self) -> Option<&'a Answer> {
        let verdict = self.verdict();
        self.answers.iter().find(|answer| answer.verdict == verdict)
    }

    /// Returns the score that the user's own grader gave, if it gave one.
    pub fn score(&self) -> Option<f64> {
        self.answers.iter().find_map(|answer| answer.graded().score)
    }

    /// Returns how a failed criterion was interpreted: what its first failing probe required, with variables filled in.
    pub fn reading(&self) -> Option<&'a str> {
        self.reading_for(self.deciding()?)
    }

    /// Returns what the probe behind a failing answer required. Returns `None` for a question that only repeats the
    /// criterion, and for a user's grader, which is not derived from the criterion's text.
    pub fn reading_for(&self, answer: &Answer) -> Option<&'a str> {
        let (probe, _) = self.probes().find(|(_, own)| *own == answer)?;
        let repeats = || probe.kind == ProbeKind::Question && probe.question.contains(self.criterion.text.trim());
        (answer.verdict == Verdict::Fail && probe.kind != ProbeKind::Grader && !repeats()).then_some(&probe.question)
    }
}

impl Trial {
    /// Returns the trial with the evidence and quotes of all its answers.
    ///
    /// The trials of a whole run are compact: only their unscored answers keep evidence in memory. Code that shows or
    /// copies evidence must call this first.
    pub fn with_evidence(&self) -> Cow<'_, Self> {
        match self.answers.whole() {
            Cow::Borrowed(_) => Cow::Borrowed(self),
            Cow::Owned(whole) => Cow::Owned(Self { answers: whole.into(), ..self.clone() }),
        }
    }

    /// Returns `(spec id, case id)`.
    pub fn case_name(&self) -> (&str, &str) {
        (&self.spec, &self.case)
    }

    /// Returns how long the model took to produce the output, if known.
    pub fn seconds(&self) -> Option<f64> {
        self.replies().map(|call| call.seconds).reduce(|a, b| a + b).or(self.activity.seconds)
    }

    /// Returns the cost of the output, or `None` if any part of it is unknown.
    pub fn cost(&self) -> Option<f64> {
        self.replies().map(|call| call.cost).reduce(|a, b| Some(a? + b?)).unwrap_or(self.activity.cost)
    }

    /// Returns the successful calls to the model under test.
    fn replies(&self) -> impl Iterator<Item = &Call> {
        self.activity.calls.iter().filter(|call| call.purpose == Purpose::Subject && call.error.is_none())
    }

    /// Returns an unscored answer that explains why the output is missing or incomplete, or `None` if it is complete.
    pub fn why_missing(&self) -> Option<Answer> {
        let reason = self.activity.missing?;
        let stated = self.answers.iter().flatten().find(|answer| answer.reason == Some(reason));
        Some(stated.cloned().unwrap_or_else(|| Answer::unscored(reason)))
    }

    /// Returns whether the reply was cut off, filtered, refused or stuck calling tools.
    pub fn is_stopped_short(&self) -> bool {
        self.activity.missing.is_some_and(Unscored::is_models_doing)
    }

    /// Returns whether the model gave a complete, non-blank answer, or `None` if the failure was not the model's fault.
    pub fn is_answered(&self) -> Option<bool> {
        match self.activity.missing {
            None => Some(!self.activity.blank),
            Some(reason) => reason.is_models_doing().then_some(false),
        }
    }

    /// Returns the trial's result for [`RubricCriterion::answering`].
    pub fn answering(&self) -> Answer {
        match (self.is_answered(), self.why_missing()) {
            (None, Some(why)) => why,
            (_, Some(why)) => Answer::new(Verdict::Fail, why.evidence),
            (Some(false), None) => Answer::new(Verdict::Fail, tr!(answer_is_blank).in_language(self.rubric.language)),
            (_, None) => Answer::new(Verdict::Pass, tr!(answer_is_whole).in_language(self.rubric.language)),
        }
    }

    /// Returns the outcome of the criterion at this position in its rubric.
    pub fn outcome(&self, position: usize) -> Outcome<'_> {
        Outcome { criterion: &self.rubric.criteria[position], answers: &self.answers[position] }
    }

    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<'_>> {
        self.rubric.criteria.iter().zip(&self.answers).map(|(criterion, answers)| Outcome { criterion, answers })
    }
}

impl Tally {
    /// Tallies the verdicts of the trials, with one count per criterion rather than per probe.
    pub fn of(trials: &[Trial]) -> Self {
        trials.iter().flat_map(Trial::outcomes).map(|outcome| outcome.verdict()).collect()
    }
}
