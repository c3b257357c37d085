//! Making two runs comparable when the code of one of the user's graders changed between them.
//!
//! That is no change in the model, so one run takes the verdicts that the other's grader gives to its stored outputs:
//! from a `rescore` of it if there is one, or else by calling the grader now. Until then the two share no such probe,
//! and the comparison is incomplete.

use std::collections::HashMap;
use std::sync::Arc;

use specprobe_checks::Probe;
use specprobe_running::plan::{CaseIndex, Plan};
use specprobe_running::trial_job::TrialJob;
use specprobe_store::Library;
use specprobe_types::record::{Answer, ProbeKind, Rubric, RubricCriterion, Run, RunResults, Trial, Unscored, Verdict};

use super::lookup::with_trials;
use super::model_set::ModelSet;
use crate::error::Result;

/// A trial of one run, with its criteria whose graders had other code in the other run.
pub(super) struct Stale<'a> {
    /// Its position in its run.
    at: usize,
    /// The position of each in its rubric, and the criterion as the other run has it.
    criteria: Vec<(usize, &'a RubricCriterion)>,
}

/// Finds the trials of `own` that `other` would have graded with other code.
pub(super) fn stale_trials<'a>(own: &RunResults, other: &'a RunResults) -> Vec<Stale<'a>> {
    let has_grader = |trial: &&Trial| trial.rubric.criteria.iter().any(|it| is_graded(it));
    let rubrics: HashMap<_, _> =
        other.trials.iter().filter(has_grader).map(|it| (it.case_name(), &it.rubric)).collect();
    let stale = |(at, trial): (usize, &Trial)| {
        let others = &rubrics.get(&trial.case_name())?.criteria;
        let changed = |(position, own)| Some((position, &**others.iter().find(|other| is_other_version(own, other))?));
        let criteria: Vec<_> = trial.outcomes().map(|it| it.criterion).enumerate().filter_map(changed).collect();
        (!criteria.is_empty()).then_some(Stale { at, criteria })
    };
    own.trials.iter().enumerate().filter_map(stale).collect()
}

fn is_graded(criterion: &RubricCriterion) -> bool {
    matches!(&criterion.probes[..], [only] if only.kind == ProbeKind::Grader)
}

fn is_other_version(own: &RubricCriterion, other: &RubricCriterion) -> bool {
    let differ_in_code = || match [own, other].map(|criterion| Probe::from_record(&criterion.probes[0])) {
        [Some(Probe::Grader(own)), Some(Probe::Grader(other))] => own.is_other_version_of(&other),
        [Some(Probe::Assertion(own)), Some(Probe::Assertion(other))] => own.is_other_version_of(&other),
        _ => false,
    };
    own.id == other.id
        && is_graded(own)
        && is_graded(other)
        && own.probes[0].id != other.probes[0].id
        && differ_in_code()
}

/// Returns the trials of `own` as the graders of `other` grade them, and how many changed, if that can be known.
/// `at_hand` are the graders of the command that compares, with the plans that give them each case.
pub(super) fn regrade(
    library: &Library,
    [own, other]: [&RunResults; 2],
    at_hand: Option<(&ModelSet, &[Plan])>,
) -> Result<Option<(Vec<Trial>, usize)>> {
    let stale = stale_trials(own, other);
    if stale.is_empty() {
        return Ok(None);
    }
    let is_rescoring = |run: &Run| run.provenance.rescores == Some(own.run.started) && run.finished.is_some();
    for run in library.runs()?.into_iter().rev().filter(is_rescoring) {
        let mut graded = with_trials(library, run)?.trials;
        graded.iter_mut().for_each(Trial::lift_labels);
        if let Some(trials) = taking_verdicts(own, &stale, &graded) {
            return Ok(Some((trials, stale.len())));
        }
    }
    let Some((models, plans)) = at_hand.filter(|_| own.trials.iter().any(|trial| trial.sample.is_some())) else {
        return Ok(None);
    };
    let mut jobs = owed(own, &stale, plans);
    models.ask_again(&mut jobs, false)?;
    let graded: Vec<_> = jobs.into_iter().map(|job| job.trial).collect();
    Ok(taking_verdicts(own, &stale, &graded).map(|trials| (trials, stale.len())))
}

/// Makes trials of today's cases in which only the changed graders have anything to answer.
fn owed<'a>(own: &RunResults, stale: &[Stale], plans: &'a [Plan]) -> Vec<TrialJob<'a>> {
    let cases = CaseIndex::of(plans);
    let job = |Stale { at, criteria }: &Stale| {
        let stored = &own.trials[*at];
        let case = cases.find(stored)?;
        let unasked = case.trial(stored.repeat, |_| Answer::new(Verdict::Skipped, ""));
        let mut trial = Trial { case: stored.case.clone(), sample: stored.sample, ..unasked };
        let lack = stored.why_missing().or(stored.sample.is_none().then(|| Answer::unscored(Unscored::NoOutput)));
        trial.activity.pending = lack.is_none();
        for (_, criterion) in criteria {
            let position = position_in(&trial.rubric, criterion)?;
            trial.answers[position].fill(lack.clone().unwrap_or_else(|| Answer::unscored(Unscored::NotGraded)));
        }
        Some(TrialJob { case, trial })
    };
    stale.iter().filter_map(job).collect()
}

/// Gives the stale trials the verdicts of `graded`, if that has every one of them.
fn taking_verdicts(own: &RunResults, stale: &[Stale], graded: &[Trial]) -> Option<Vec<Trial>> {
    let graded: HashMap<_, _> = graded.iter().map(|trial| (trial.name(), trial)).collect();
    let mut trials = own.trials.clone();
    trials.iter_mut().for_each(Trial::lift_labels);
    for Stale { at, criteria } in stale {
        let (source, trial) = (graded.get(&own.trials[*at].name())?, &mut trials[*at]);
        for &(position, criterion) in criteria {
            trial.answers[position].clone_from(&source.answers.whole()[position_in(&source.rubric, criterion)?]);
            Arc::make_mut(&mut trial.rubric).criteria[position].probes.clone_from(&criterion.probes);
        }
    }
    Some(trials)
}

fn position_in(rubric: &Rubric, criterion: &RubricCriterion) -> Option<usize> {
    rubric.criteria.iter().position(|own| own.id == criterion.id && own.has_same_probes(criterion))
}
