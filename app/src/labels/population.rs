//! The population that a run's random sample is drawn from.

use std::collections::HashMap;
use std::sync::OnceLock;

use rayon::prelude::*;
use specprobe_statistics::audit::Audit;
use specprobe_types::record::{Outcome, ResultId, Run, Trial, Verdict};
use specprobe_types::{Vars, text};

/// The maximum size of a sample.
const LARGEST_SAMPLE: usize = 10_000;

/// The results that a run's sample is drawn from.
pub struct Population {
    pub run: Run,
    pub seed: u32,
    pub of_judge: bool,
    /// Up to `LARGEST_SAMPLE` results in the order of drawing, each with its graders' verdict.
    pub order: Vec<(ResultId, Verdict)>,
    /// The counts of verdicts, before any labels are added.
    pub audit: Audit,
    /// The answer keys, by spec id and case id. They are read when the first result is shown.
    pub answer_keys: OnceLock<HashMap<(String, String), Vars>>,
}

impl Population {
    pub fn of(run: &Run, seed: u32, trials: &[Trial]) -> Self {
        let outcomes = trials.iter().flat_map(|trial| trial.outcomes().map(move |outcome| (trial, outcome)));
        let scored: Vec<_> = outcomes.filter(|(_, outcome)| outcome.graded().is_scored()).collect();
        let of_judge = scored.iter().any(|(_, outcome)| outcome.is_judged());
        let (members, others): (Vec<_>, Vec<_>) =
            scored.into_iter().partition(|(trial, outcome)| trial.has_output() && (!of_judge || outcome.is_judged()));
        let mut audit =
            Audit { others: others.iter().map(|(_, outcome)| outcome.graded()).collect(), ..Audit::default() };
        audit.passed.results = members.iter().filter(|(_, outcome)| outcome.graded() == Verdict::Pass).count() as u64;
        audit.failed.results = members.len() as u64 - audit.passed.results;

        // A result's position depends only on the seed and its name, not on how the trials are stored.
        let placed = |(trial, outcome): (&Trial, Outcome)| {
            text::fingerprint(format!(
                "{seed}\0{}\0{}\0{}\0{}",
                trial.spec, trial.case, trial.repeat, outcome.criterion.id
            ))
        };
        let mut order: Vec<_> = members.into_par_iter().map(|member| (placed(member), member)).collect();
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let order = order.iter().take(LARGEST_SAMPLE);
        let order = order.map(|(_, (trial, outcome))| (ResultId::of(trial, outcome.criterion), outcome.graded()));
        Self { run: run.clone(), seed, of_judge, order: order.collect(), audit, answer_keys: OnceLock::new() }
    }
}
