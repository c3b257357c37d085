//! Taking up a stored run again: to finish it, or to score its outputs anew.

use std::collections::HashMap;

use rayon::prelude::*;
use specprobe_formats::archive::PackedRun;
use specprobe_formats::output::Exchange;
use specprobe_store::{Library, StoreError};
use specprobe_types::record::{Kind, Purpose, Run, Setup, Trial};

use crate::plan::{Plan, PlannedCase};
use crate::saved::{NO_OUTPUT, Scored};

#[derive(Debug, thiserror::Error)]
pub enum ResumeError {
    /// Going on would mix results that do not belong together.
    #[error("{0}")]
    Changed(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Puts what `run` has stored in the place of the same trials of `work`, which was made under `setup`.
/// If the run is unfinished, outputs whose probes or judges have changed are scored again.
pub fn resume(library: &Library, run: &Run, setup: &Setup, work: &mut [Scored]) -> Result<(), ResumeError> {
    let changed = |what: &str| Err(ResumeError::Changed(what.into()));
    let defined = |setup: &Setup, name: &String| (name.clone(), setup.definitions.get(name).cloned());
    let subject = |setup: &Setup| setup.model.as_ref().map(|name| defined(setup, name));
    let judges = |setup: &Setup| setup.judges.iter().map(|name| defined(setup, name)).collect::<Vec<_>>();
    if subject(&run.setup) != subject(setup) {
        return changed("the model, its address or its settings have changed");
    }
    let has_same_judges = judges(&run.setup) == judges(setup);

    let key = |trial: &Trial| (trial.spec.clone(), trial.case.clone(), trial.repeat);
    let mut places: HashMap<_, _> = work.iter_mut().map(|scored| (key(&scored.trial), scored)).collect();
    for stored in library.trials(run.id)? {
        let name = format!("{} / {}", stored.spec, stored.case);
        let Some(scored) = places.remove(&key(&stored)) else {
            return changed(&format!("it has a trial of {name} that is no longer asked for"));
        };
        let exchange = library.exchange(run.id, &stored)?;
        match (&exchange, &scored.exchange) {
            (Some(then), Some(now)) if then == now => {}
            (Some(then), None) if scored.trial.activity.pending && then.prompt == scored.case.prompt() => {}
            (None, None) => {}
            _ => return changed(&format!("the prompt or the saved output of {name} has changed")),
        }
        if has_same_judges && stored.rubric == scored.trial.rubric {
            *scored =
                Scored { case: scored.case, trial: Trial { rubric: scored.trial.rubric.clone(), ..stored }, exchange };
        } else if run.finished.is_some() {
            return changed("it is finished, and its probes or judges have changed");
        } else if exchange.is_some() || !stored.activity.pending {
            *scored = score_again(scored.case, stored, exchange);
            if !setup.judges.is_empty() {
                scored.await_judge();
            }
        }
    }
    if run.finished.is_some() && !places.is_empty() { changed("it is finished, and has fewer trials") } else { Ok(()) }
}

/// A run's outputs under the plans' probes, with their checks answered.
pub struct Rescored<'a> {
    pub work: Vec<Scored<'a>>,
    /// How many of the run's trials are for cases that the plans do not have.
    pub left_out: usize,
}

pub fn rescore<'a>(library: &Library, run: &Run, plans: &'a [Plan]) -> Result<Rescored<'a>, StoreError> {
    let cases = plans.iter().flat_map(Plan::cases).filter(|case| !case.sheet.probes.is_empty());
    let cases: HashMap<_, _> = cases.map(|case| ((case.spec.id.as_str(), case.case.id.as_str()), case)).collect();
    let (mut found, mut left_out) = (Vec::new(), 0);
    let PackedRun { trials, exchanges, .. } = library.pack(run.id, true)?;
    for (stored, exchange) in trials.into_iter().zip(exchanges) {
        match cases.get(&(stored.spec.as_str(), stored.case.as_str())).copied() {
            Some(case) => found.push((case, exchange, stored)),
            None => left_out += 1,
        }
    }
    let work = found.into_par_iter().map(|(case, exchange, stored)| score_again(case, stored, exchange)).collect();
    Ok(Rescored { work, left_out })
}

/// Keeps what it took to make the output, and what commands said of it, since they cannot be run again.
fn score_again<'a>(case: PlannedCase<'a>, stored: Trial, exchange: Option<Exchange>) -> Scored<'a> {
    let was_called = stored.activity.calls.iter().any(|call| call.purpose == Purpose::Subject);
    let mut trial = match (&stored.activity.missing, &exchange) {
        (None, Some(exchange)) if was_called && asks_about_other_values(case, exchange) => {
            case.unanswered(stored.repeat, "the case's variables have changed since the model answered it")
        }
        (None, Some(exchange)) => case.score(stored.repeat, exchange),
        (reason, _) => case.unanswered(stored.repeat, reason.as_deref().unwrap_or(NO_OUTPUT)),
    };
    let probes = case.sheet.rubric.criteria.iter().flat_map(|criterion| &criterion.probes);
    for (probe, answer) in
        probes.zip(trial.answers.iter_mut().flatten()).filter(|(probe, _)| probe.kind == Kind::Command)
    {
        if let Some((_, earlier)) =
            stored.outcomes().flat_map(|outcome| outcome.probes()).find(|(same, _)| same.id == probe.id)
        {
            answer.clone_from(earlier);
        }
    }
    trial.activity.calls = stored.activity.calls.into_iter().filter(|call| call.purpose == Purpose::Subject).collect();
    trial.activity.steps = stored.activity.steps;
    Scored { case, trial, exchange }
}

/// Whether today's prompt holds a value that the model never saw. Other changes, such as to criteria, are fair to score.
fn asks_about_other_values(case: PlannedCase, exchange: &Exchange) -> bool {
    let prompt = case.prompt();
    case.case.vars.values().any(|value| prompt.contains(value) && !exchange.prompt.contains(value))
}
