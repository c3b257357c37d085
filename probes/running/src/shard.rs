//! Dealing a suite's cases out to several machines, and putting their runs together again.

use std::collections::HashMap;

use specprobe_formats::archive::PackedRun;
use specprobe_types::record::{CaseNames, Run, Setup, Shard};
use specprobe_types::text;

use crate::plan::{Plan, PlannedCase};

#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    #[error("there are no shards to merge")]
    Nothing,
    #[error("the run {0} is not a shard")]
    NotAShard(String),
    #[error("shard {0} did not finish")]
    Unfinished(Shard),
    #[error("shard {0} is there twice")]
    Doubled(Shard),
    #[error("shard {number}/{count} is missing")]
    Missing { number: u32, count: u32 },
    #[error("shards {0} and {1} are not parts of one run: they differ in {2}")]
    Mismatched(Shard, Shard, &'static str),
}

/// Shard `number` of `count`, and its cases. They are dealt in turn, so the shards differ by one case at most.
pub fn deal(plans: &[Plan], [number, count]: [u32; 2], repeats: u32) -> (Shard, CaseNames<'_>) {
    let cases: Vec<_> = plans.iter().flat_map(Plan::cases).filter(|case| !case.sheet.probes.is_empty()).collect();
    let describe = |case: &PlannedCase| {
        let asked = (&case.spec.id, &case.case.id, case.prompt(), &case.sheet.rubric, repeats);
        text::fingerprint(serde_json::to_string(&asked).unwrap_or_default())
    };
    let suite = text::fingerprint(cases.iter().map(describe).collect::<String>());
    let dealt = cases.iter().skip(number as usize - 1).step_by(count as usize);
    (Shard { number, count, suite }, dealt.map(|case| (case.spec.id.as_str(), case.case.id.as_str())).collect())
}

/// The run that one machine would have made, with the first shard's label.
pub fn merge(mut parts: Vec<PackedRun>) -> Result<PackedRun, MergeError> {
    parts.sort_by_key(|part| part.run.setup.shard.as_ref().map(|shard| shard.number));
    let runs: Vec<_> = parts.iter().map(|part| &part.run).collect();
    check(&runs)?;
    let run = Run {
        // The latest start, so that the label goes on to mean this run and not one of its shards.
        started: runs.iter().map(|run| run.started).max().unwrap_or_default(),
        finished: runs.iter().filter_map(|run| run.finished).max(),
        setup: Setup { shard: None, ..runs[0].setup.clone() },
        ..runs[0].clone()
    };
    let mut dealt = Vec::new();
    for (shard, part) in parts.into_iter().enumerate() {
        let mut rounds = HashMap::new();
        for (trial, exchange) in part.trials.into_iter().zip(part.exchanges) {
            let next = rounds.len();
            let round = *rounds.entry((trial.spec.clone(), trial.case.clone())).or_insert(next);
            dealt.push(((round, shard, trial.repeat), (trial, exchange)));
        }
    }
    dealt.sort_by_key(|&(place, _)| place);
    let (trials, exchanges) = dealt.into_iter().map(|(_, output)| output).unzip();
    Ok(PackedRun { run, baselines: Vec::new(), trials, exchanges })
}

/// `runs` are in the order of their shards' numbers.
fn check(runs: &[&Run]) -> Result<(), MergeError> {
    let shard_of = |run: &&Run| run.setup.shard.clone().ok_or_else(|| MergeError::NotAShard(run.label.clone()));
    let shards = runs.iter().map(shard_of).collect::<Result<Vec<_>, _>>()?;
    let first = shards.first().ok_or(MergeError::Nothing)?;
    // Paths and addresses may differ from machine to machine.
    let common = |Run { setup, .. }: &Run| {
        (setup.model.as_ref().map(|name| setup.identity(name)), setup.panel(), setup.checks_only)
    };
    for (run, shard) in runs.iter().zip(&shards) {
        let differences = [
            (shard.count != first.count, "the number of shards"),
            (shard.suite != first.suite, "their specs, cases, probes or repeats"),
            (common(run) != common(runs[0]), "their model, judges or options"),
        ];
        if let Some((_, what)) = differences.into_iter().find(|&(differs, _)| differs) {
            return Err(MergeError::Mismatched(first.clone(), shard.clone(), what));
        }
        if run.finished.is_none() {
            return Err(MergeError::Unfinished(shard.clone()));
        }
    }
    if let Some(pair) = shards.windows(2).find(|pair| pair[0].number == pair[1].number) {
        return Err(MergeError::Doubled(pair[0].clone()));
    }
    let is_absent = |number: &u32| shards.get(*number as usize - 1).is_none_or(|shard| shard.number != *number);
    (1..=first.count).find(is_absent).map_or(Ok(()), |number| Err(MergeError::Missing { number, count: first.count }))
}
