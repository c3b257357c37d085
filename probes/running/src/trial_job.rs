//! A trial in progress.

use specprobe_checks::Probe;
use specprobe_formats::file::compactor;
use specprobe_types::record::{Answer, ProbeKind, Purpose, Trial, Unscored};
use specprobe_types::{Message, Sample};

use crate::case::PlannedCase;
use crate::judge::is_for_judge;

/// A trial with its case. The sample is kept elsewhere, so a run's memory does not grow with the size of its outputs.
pub struct TrialJob<'a> {
    pub case: PlannedCase<'a>,
    pub trial: Trial,
}

impl<'a> TrialJob<'a> {
    /// Creates a trial for each repeat of each case that has criteria. It is pending if the model is to be called.
    pub fn unsampled(cases: impl IntoIterator<Item = PlannedCase<'a>>, repeats: u32) -> Vec<Self> {
        let (not_called, mut compactor) = (Answer::unscored(Unscored::NotCalled), compactor());
        let of_case = |case: PlannedCase<'a>| {
            let not_sent = case.why_not_sent().map(Answer::unscored);
            let mut trial = case.unanswered(0, not_sent.as_ref().unwrap_or(&not_called));
            trial.activity.pending = not_sent.is_none();
            compactor.compact(&mut trial);
            let trials = std::iter::repeat_n(trial, repeats as usize).zip(0..);
            trials.map(move |(trial, repeat)| Self { case, trial: Trial { repeat, ..trial } })
        };
        cases.into_iter().filter(PlannedCase::has_criteria).flat_map(of_case).collect()
    }

    /// Scores a stored trial's sample with this case's probes. The record of the model's calls and steps is kept.
    pub fn rescored(case: PlannedCase<'a>, stored: Trial, sample: Option<&Sample>) -> Self {
        let was_called = stored.activity.calls.iter().any(|call| call.purpose == Purpose::Subject);
        let mut trial = match sample.filter(|_| was_called && stored.activity.missing.is_none()) {
            Some(sample) if asks_about_other_values(case, sample) => {
                case.unanswered(stored.repeat, &Answer::unscored(Unscored::VariablesChanged))
            }
            _ => case.score_stored(&stored, sample),
        };
        trial.activity.calls =
            stored.activity.calls.iter().filter(|call| call.purpose == Purpose::Subject).cloned().collect();
        trial.activity.steps.clone_from(&stored.activity.steps);
        trial.sample = stored.sample;
        sample.inspect(|sample| sample.note_in(&mut trial.activity));
        Self { case, trial }
    }

    pub fn is_pending(&self) -> bool {
        self.trial.activity.pending
    }

    /// Marks the trial as pending if it has an output and open probes for the user's graders or a judge.
    pub fn await_graders(&mut self, has_judge: bool) {
        if has_judge {
            self.await_judge();
        }
        self.owe(|probe| probe.kind() == ProbeKind::Grader, Unscored::NotGraded);
    }

    /// Marks the trial as pending if it has an output and open probes for a judge.
    pub fn await_judge(&mut self) {
        if self.is_pending() && self.trial.activity.missing.is_none() {
            self.trial.activity.pending = false;
        }
        self.owe(is_for_judge, Unscored::NotJudged);
    }

    /// Leaves the trial pending if it has an output and open probes that `takes` accepts, and gives them this reason.
    fn owe(&mut self, takes: impl Fn(&Probe) -> bool, reason: Unscored) {
        if self.trial.activity.missing.is_none() && self.case.has_open(&self.trial, &takes) {
            let owed = self.case.open(&mut self.trial).filter(|(open, _)| takes(open.probe));
            owed.for_each(|(_, answer)| *answer = Answer::unscored(reason));
            self.trial.activity.pending = true;
        }
    }
}

/// Returns whether the case's current input has a value that the model never saw. Other changes are fair to score.
fn asks_about_other_values(case: PlannedCase, sample: &Sample) -> bool {
    let script = case.script();
    let (then, today) = (sample.parts(), script.parts());
    if then.fits(&today) {
        return false;
    }
    let (vars, dialogue) = (&case.case.vars, case.case.dialogue());
    let was_called = |name: &str| sample.turns.iter().flat_map(Message::tool_calls).any(|call| call.name == name);
    let results =
        script.extras.tools.iter().filter(|tool| was_called(&tool.name)).filter_map(|tool| tool.result.clone());
    let mut values = vars.values().map(ToString::to_string).chain(dialogue.texts(vars)).chain(results);
    sample.extras.later_turns.len() != script.extras.later_turns.len()
        || values.any(|value| today.contains(&value) && !then.contains(&value))
}
