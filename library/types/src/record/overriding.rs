//! Applies labels to results while keeping the graders' original answers.

use std::collections::HashMap;
use std::sync::Arc;

use specprobe_messages::tr;

use super::answers::TrialAnswers;
use super::compacting::UNREAD;
use super::label::{Label, LabelVerdict, ResultId};
use super::rubric::{ProbeKind, RubricCriterion};
use super::trial::{Outcome, Trial};
use super::verdict::{Answer, Labelled, Verdict};
use crate::text::Language;

impl ResultId {
    pub fn of(trial: &Trial, criterion: &RubricCriterion) -> Self {
        let (spec, case) = (trial.spec.to_string(), trial.case.to_string());
        Self { spec, case, repeat: trial.repeat, criterion: criterion.id.clone() }
    }

    /// Finds this result's outcome in `trial`.
    pub fn outcome_in<'a>(&self, trial: &'a Trial) -> Option<Outcome<'a>> {
        trial.outcomes().find(|outcome| outcome.criterion.id == self.criterion)
    }
}

impl LabelVerdict {
    /// Returns the verdict that the label assigns, or `None` if it is unsure or withdrawn.
    pub fn given(self) -> Option<Verdict> {
        match self {
            Self::Pass => Some(Verdict::Pass),
            Self::Fail => Some(Verdict::Fail),
            Self::Unsure | Self::Withdrawn => None,
        }
    }
}

impl Label {
    /// Applies a run's labels to its trials, replacing any applied earlier. `labels` must be sorted by time.
    pub fn lay_all(labels: &[Self], trials: &mut [Trial]) {
        let mut by_trial = HashMap::<_, Vec<_>>::new();
        for label in Self::latest(labels).into_values().filter(|label| label.verdict != LabelVerdict::Withdrawn) {
            by_trial.entry(label.result.trial()).or_default().push(label);
        }
        for trial in trials {
            trial.lift_labels();
            let found = by_trial.get(&trial.name()).into_iter().flatten();
            let placed: Vec<_> = found.filter_map(|&label| Some((label.position_in(trial)?, label))).collect();
            placed.into_iter().for_each(|(at, label)| trial.set_label(at, Some(Arc::new(label.clone()))));
        }
    }

    /// Returns the index of the labelled criterion in `trial`, or `None` if it is missing or has been reworded.
    pub fn position_in(&self, trial: &Trial) -> Option<usize> {
        let is_it = |criterion: &RubricCriterion| criterion.id == self.result.criterion;
        trial.rubric.criteria.iter().position(|criterion| is_it(criterion) && criterion.wording() == self.wording)
    }

    /// Builds evidence that says who overrode an answer, why, and what the answer was before.
    fn evidence(&self, verdict: Verdict, graded: &Answer, language: Language) -> String {
        let (verdict, was, by, evidence) = (verdict.name(), graded.verdict.name(), &self.by, graded.shown());
        let said = match self.note.as_str() {
            "" => tr!(evidence_labelled, verdict, by),
            note => tr!(evidence_labelled_with_note, verdict, by, note),
        };
        tr!(evidence_overridden, said, was, evidence).in_language(language)
    }
}

impl Labelled {
    /// Returns whether the label changes the result's verdict.
    pub fn overrides(&self) -> bool {
        self.label.verdict.given().is_some_and(|given| given != self.was)
    }
}

impl Answer {
    /// Returns the grader's original answer, ignoring any label.
    pub fn graded(&self) -> &Self {
        self.label.as_ref().map_or(self, |labelled| &labelled.graded)
    }
}

impl<'a> Outcome<'a> {
    pub fn label(&self) -> Option<&'a Labelled> {
        self.answers.first()?.label.as_deref()
    }

    /// Returns the graders' original verdict, ignoring any label.
    pub fn graded(&self) -> Verdict {
        self.label().map_or_else(|| self.verdict(), |labelled| labelled.was)
    }

    /// Returns whether the graders' verdict depends on a judge: there is a question, and every other probe passed.
    pub fn is_judged(&self) -> bool {
        let is_question = |kind| kind == ProbeKind::Question;
        self.probes().any(|(probe, _)| is_question(probe.kind))
            && self.probes().all(|(probe, answer)| is_question(probe.kind) || answer.graded().verdict == Verdict::Pass)
    }

    pub fn is_overridden(&self) -> bool {
        self.label().is_some_and(Labelled::overrides)
    }
}

impl Trial {
    /// Returns `(spec id, case id, repeat)`, which identifies the trial within its run.
    pub fn name(&self) -> (&str, &str, u32) {
        (&self.spec, &self.case, self.repeat)
    }

    /// Returns whether there is an output for a person to label.
    pub fn has_output(&self) -> bool {
        self.activity.missing.is_none() || self.is_stopped_short()
    }

    pub fn has_labels(&self) -> bool {
        self.outcomes().any(|outcome| outcome.label().is_some())
    }

    /// Counts the results whose verdict a label has changed.
    pub fn overridden(trials: &[Self]) -> u64 {
        trials.iter().flat_map(Self::outcomes).filter(Outcome::is_overridden).count() as u64
    }

    /// Returns the graders' original answers as JSON, without labels. Only these are stored or exported.
    pub fn graded_json(&self) -> String {
        let written = || serde_json::to_string(&*self.graded_answers()).expect("answers have only text for keys");
        let json = self.answers.spilled().unwrap_or_else(written);
        debug_assert!(!json.contains(UNREAD), "an answer was copied from a compact trial");
        json
    }

    fn graded_answers(&self) -> TrialAnswers {
        if self.answers.iter().flatten().all(|answer| answer.label.is_none()) {
            return self.answers.clone();
        }
        self.answers.iter().map(|answers| answers.iter().map(Answer::graded).cloned().collect()).collect()
    }

    pub fn lift_labels(&mut self) {
        self.answers = self.graded_answers();
    }

    /// Sets or clears the label of the criterion at `position`. This is the only place where a label changes a verdict.
    /// It rewrites the probes' answers, so all code that reads them sees the override.
    pub fn set_label(&mut self, position: usize, label: Option<Arc<Label>>) {
        let (label, language) = (label.filter(|_| self.has_output()), self.rubric.language);
        let answers = &mut self.answers[position];
        let was = Verdict::of_all(answers.iter().map(|answer| answer.graded().verdict));
        for answer in answers {
            let graded = answer.graded().clone();
            let Some(label) = &label else {
                *answer = graded;
                continue;
            };
            // A label that agrees with the overall verdict changes only the unscored probes.
            let changes =
                |given: &Verdict| graded.verdict == Verdict::Unscored || (*given != was && *given != graded.verdict);
            *answer = match label.verdict.given().filter(changes) {
                Some(given) => {
                    Answer { score: graded.score, ..Answer::new(given, label.evidence(given, &graded, language)) }
                }
                None => graded.clone(),
            };
            answer.label = Some(Box::new(Labelled { label: label.clone(), was, graded }));
        }
    }
}
