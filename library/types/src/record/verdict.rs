//! Verdicts, the answers that carry them, and their counts.

use std::sync::Arc;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use specprobe_messages::{UiText, tr};

use super::label::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    /// No verdict could be reached. The answer gives the reason.
    Unscored,
    /// The probe's condition does not apply, so it is excluded from pass rates.
    Skipped,
}

impl Verdict {
    /// Combines the verdicts of a criterion's probes by taking the worst. An empty list is unscored, never a pass.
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

/// Why an answer has no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unscored {
    NotCalled,
    /// The case's prompt is blank, so it was not sent.
    BlankPrompt,
    CallFailed,
    /// There is no saved output for the case.
    NoOutput,
    CutOff,
    Filtered,
    Aborted,
    /// The reply stops inside its leading reasoning.
    UnfinishedReasoning,
    /// The model was still calling tools when it reached the limit on tool calls.
    EndlessTools,
    /// The model called a tool that has no result, so it gave no final answer.
    ToolUnanswered,
    /// Coding work stopped for a reason that was not the model's fault.
    WorkStopped,
    VariablesChanged,
    /// A check could not decide, for example because of an unknown variable or an ambiguous date.
    Undecided,
    /// The sample did not record what the probe needs, such as tool calls, or the case has no reference.
    NotRecorded,
    /// The probe comes from a part of a promptfoo configuration that specprobe does not support.
    NotCarriedOver,
    NoJudge,
    NotJudged,
    JudgeFailed,
    /// The judge answered, but its answer failed verification.
    Unverified,
    JudgeUnsure,
    JudgesDisagree,
    /// The user's grader has not been called yet.
    NotGraded,
    /// The user's grader crashed, hung, or returned something other than a verdict.
    GraderFailed,
    NoRepository,
    NoTest,
    NeedsOutput,
    TestsNotRun,
    /// Another version of specprobe scored the probe, and this version could not rescore it.
    Outdated,
    /// A secret was masked in the stored output, so it differs from what the model wrote.
    Redacted,
}

impl Unscored {
    pub fn message(self) -> UiText {
        match self {
            Self::NotCalled => tr!(unscored_not_called),
            Self::BlankPrompt => tr!(unscored_blank_prompt),
            Self::CallFailed => tr!(unscored_call_failed),
            Self::NoOutput => tr!(unscored_no_output),
            Self::CutOff => tr!(unscored_cut_off),
            Self::Filtered => tr!(unscored_filtered),
            Self::Aborted => tr!(unscored_aborted),
            Self::UnfinishedReasoning => tr!(unscored_unfinished_reasoning),
            Self::EndlessTools => tr!(unscored_endless_tools),
            Self::ToolUnanswered => tr!(unscored_tool_unanswered),
            Self::WorkStopped => tr!(unscored_work_stopped),
            Self::VariablesChanged => tr!(unscored_variables_changed),
            Self::Undecided => tr!(unscored_undecided),
            Self::NotRecorded => tr!(unscored_not_recorded),
            Self::NotCarriedOver => tr!(unscored_not_carried_over),
            Self::NoJudge => tr!(unscored_no_judge),
            Self::NotJudged => tr!(unscored_not_judged),
            Self::JudgeFailed => tr!(unscored_judge_failed),
            Self::Unverified => tr!(unscored_unverified),
            Self::JudgeUnsure => tr!(unscored_judge_unsure),
            Self::JudgesDisagree => tr!(unscored_judges_disagree),
            Self::NotGraded => tr!(unscored_not_graded),
            Self::GraderFailed => tr!(unscored_grader_failed),
            Self::NoRepository => tr!(unscored_no_repository),
            Self::NoTest => tr!(unscored_no_test),
            Self::NeedsOutput => tr!(unscored_needs_output),
            Self::TestsNotRun => tr!(unscored_tests_not_run),
            Self::Outdated => tr!(unscored_outdated),
            Self::Redacted => tr!(unscored_redacted),
        }
    }

    /// Returns whether the model itself failed to answer. Every other reason is due to a judge, a server or the input.
    pub fn is_models_doing(self) -> bool {
        matches!(self, Self::CutOff | Self::EndlessTools | Self::Filtered)
    }
}

/// One probe's verdict on one sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub verdict: Verdict,
    pub evidence: String,
    /// The exact passage of the output that supports the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// Set exactly when the verdict is [`Verdict::Unscored`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Unscored>,
    /// Set when a check reached a verdict by comparing the output, or one of its fields, with a short case value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels: Option<Box<Labels>>,
    /// A finite score from the user's grader. It is shown but does not affect the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// A person's label on the result that this answer belongs to. The other fields already reflect it.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub label: Option<Box<Labelled>>,
}

/// A label as attached to each answer of its result.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    pub label: Arc<Label>,
    /// The verdict that the graders gave the result.
    pub was: Verdict,
    /// The grader's original answer, which is the one that is stored.
    pub graded: Answer,
}

/// Serializes the form that reports show. The library stores the [`Label`] separately from the answer.
impl Serialize for Labelled {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Labelled", 6)?;
        fields.serialize_field("verdict", &self.label.verdict)?;
        fields.serialize_field("was", &self.was)?;
        fields.serialize_field("by", &self.label.by)?;
        fields.serialize_field("at", &self.label.at)?;
        fields.serialize_field("note", &self.label.note)?;
        fields.serialize_field("random", &self.label.seed.is_some())?;
        fields.end()
    }
}

/// The class label that a case expects and the one that the output gave. Both are normalized as the check compares
/// them, so they are equal exactly when the check passes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Labels {
    pub expected: String,
    /// `None` if the output is empty or lacks the field. Text too long for a label is truncated with an ellipsis.
    pub given: Option<String>,
}

impl Answer {
    /// Creates a passing, failing or skipped answer.
    pub fn new(verdict: Verdict, evidence: impl Into<String>) -> Self {
        debug_assert_ne!(verdict, Verdict::Unscored, "an unscored answer needs a reason");
        Self { verdict, evidence: evidence.into(), quote: None, reason: None, labels: None, score: None, label: None }
    }

    pub fn unscored(reason: Unscored) -> Self {
        Self::unscored_with(reason, reason.message().in_english())
    }

    /// Returns the evidence for display. Evidence that is only a reason is stored in English and translated here.
    pub fn shown(&self) -> UiText {
        let bare = self.reason.map(Unscored::message).filter(|reason| reason.in_english() == self.evidence);
        bare.unwrap_or_else(|| UiText::verbatim(&self.evidence))
    }

    /// Creates an unscored answer with detailed evidence, which should be in the spec's language.
    pub fn unscored_with(reason: Unscored, evidence: String) -> Self {
        Self {
            verdict: Verdict::Unscored,
            evidence,
            quote: None,
            reason: Some(reason),
            labels: None,
            score: None,
            label: None,
        }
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
    pub fn count(&mut self, verdict: Verdict) {
        *self.of_verdict(verdict) += 1;
    }

    /// Moves one result from one verdict to another.
    pub fn recount(&mut self, from: Verdict, to: Verdict) {
        self.count(to);
        *self.of_verdict(from) = self.of_verdict(from).saturating_sub(1);
    }

    fn of_verdict(&mut self, verdict: Verdict) -> &mut u64 {
        match verdict {
            Verdict::Pass => &mut self.pass,
            Verdict::Fail => &mut self.fail,
            Verdict::Unscored => &mut self.unscored,
            Verdict::Skipped => &mut self.skipped,
        }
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
