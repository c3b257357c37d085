//! Makes a large run fit in memory. Evidence moves to a spill, and trials share the parts that are then identical.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;

use super::answers::{Answers, Held, Spill, TrialAnswers};
use super::rubric::{Rubric, RubricCriterion};
use super::trial::{Activity, Call, Parameters, Trial};
use super::verdict::{Answer, Verdict};
use crate::shared::{Pool, Shared};

/// Stands for evidence that is in the spill. The tests fail if it is ever shown or stored.
pub(super) const UNREAD: &str = "[evidence not read back]";

/// Makes trials compact, so that most take less than a hundred bytes. See [`Trial::with_evidence`].
pub struct Compactor {
    spill: Arc<dyn Spill>,
    specs: HashSet<Arc<String>>,
    criteria: Pool<Vec<Answer>>,
    answers: Pool<Held>,
    activities: Pool<Activity>,
    names: HashSet<Arc<str>>,
    parameters: Pool<Parameters>,
}

/// Deduplicates rubrics, and the criteria that different rubrics have in common.
#[derive(Default)]
pub struct RubricPool {
    rubrics: HashSet<Arc<Rubric>>,
    criteria: Pool<RubricCriterion>,
}

impl Compactor {
    pub fn new(spill: impl Spill + 'static) -> Self {
        let (specs, criteria, answers, activities, names, parameters) = Default::default();
        Self { spill: Arc::new(spill), specs, criteria, answers, activities, names, parameters }
    }

    /// Compacts a trial, unless it is compact already or has labels.
    pub fn compact(&mut self, trial: &mut Trial) {
        if !trial.answers.is_compact() && !trial.has_labels() {
            let json = trial.graded_json();
            self.compact_parsed(trial, &json);
        }
    }

    /// Compacts a trial whose answers have just been parsed from `json`.
    pub fn compact_parsed(&mut self, trial: &mut Trial, json: &str) {
        let lists: Vec<_> = trial.answers.iter().map(|answers| self.abridged(answers)).collect();
        let key = Vec::from_iter(lists.iter().map(Shared::address));
        let held = self.answers.share(key, &Held { lists, spill: Some(self.spill.clone()) }.into());
        trial.answers = TrialAnswers { held, place: self.spill.add(json) };

        intern(&mut self.specs, &mut trial.spec);
        let Activity { missing, blank, pending, detailed, seconds, cost, ref calls, .. } = *trial.activity;
        if calls.is_empty() {
            let key = (missing, [blank, pending, detailed], [seconds, cost].map(bits));
            trial.activity = self.activities.share(key, &trial.activity);
        } else {
            // A new list has no spare capacity, which would be room for three more calls.
            trial.activity.calls = calls.iter().map(|call| self.shared(call.clone())).collect();
        }
    }

    /// Makes a call share its names and parameters with earlier calls.
    fn shared(&mut self, mut call: Call) -> Call {
        let reported = [&mut call.served_model, &mut call.system_fingerprint, &mut call.finish_reason];
        for name in [&mut call.provider, &mut call.requested_model].into_iter().chain(reported.into_iter().flatten()) {
            intern(&mut self.names, name);
        }
        call.parameters = self.parameters.share(&call.parameters, &call.parameters);
        call
    }

    /// Returns the answers without their evidence. An unscored answer keeps it, since summaries count the reasons.
    fn abridged(&mut self, answers: &[Answer]) -> Answers {
        let abridge = |answer: &Answer| match answer.verdict {
            Verdict::Unscored => answer.clone(),
            verdict => Answer { labels: answer.labels.clone(), score: answer.score, ..Answer::new(verdict, UNREAD) },
        };
        let answers: Answers = answers.iter().map(abridge).collect();
        let key = answers.iter().map(|it| (it.verdict, &it.evidence, &it.labels, bits(it.score)));
        self.criteria.share(Vec::from_iter(key), &answers)
    }
}

/// Replaces `value` with the equal one in `known`, or else adds it there.
fn intern<T: Eq + Hash + ?Sized>(known: &mut HashSet<Arc<T>>, value: &mut Arc<T>) {
    match known.get(value) {
        Some(same) => *value = same.clone(),
        None => drop(known.insert(value.clone())),
    }
}

fn bits(number: Option<f64>) -> Option<u64> {
    number.map(f64::to_bits)
}

impl RubricPool {
    /// Creates a pool that holds the rubrics of these trials.
    pub fn of<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> Self {
        let mut seen = HashSet::new();
        let rubrics = trials.into_iter().map(|trial| &trial.rubric).filter(|&rubric| seen.insert(Arc::as_ptr(rubric)));
        Self { rubrics: rubrics.cloned().collect(), criteria: Pool::default() }
    }

    pub fn share(&mut self, mut rubric: Rubric) -> Arc<Rubric> {
        if let Some(known) = self.rubrics.get(&rubric) {
            return known.clone();
        }
        // Cloning drops the spare capacity that parsing left.
        let fitted =
            |criterion: &Shared<RubricCriterion>| self.criteria.share(criterion, &(**criterion).clone().into());
        rubric.criteria = rubric.criteria.iter().map(fitted).collect();
        let rubric = Arc::new(rubric);
        self.rubrics.insert(rubric.clone());
        rubric
    }
}
