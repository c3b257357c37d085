//! Dealing a suite's cases out to several machines, and putting their runs together again.

use std::collections::HashMap;

use jiff::SignedDuration;
use serde_json::json;
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Run, RunResults, Setup, Shard};
use specprobe_types::text;

use crate::case::PlannedCase;

#[derive(Debug)]
pub enum MergeError {
    /// The runs are not each shard of one run, once.
    WrongParts(UiText),
    Unfinished(UiText),
    /// The shards were not made alike.
    Mismatched(UiText),
}

/// A pause this long between shards suggests that one is left over from an earlier night.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_hours(6);

/// Keeps the cases of shard `number` of `count`. They are dealt in turn, so the shards differ by one case at most.
pub fn deal(cases: &mut Vec<PlannedCase>, [number, count]: [u32; 2], repeats: u32) -> Shard {
    let describe = |case: &PlannedCase| {
        let script = case.script();
        let given = if script.is_plain() { json!(script.prompt()) } else { json!(script.parts()) };
        let asked = (&case.spec.id, &case.case.id, given, &case.asked.rubric, repeats);
        text::fingerprint(serde_json::to_string(&asked).unwrap_or_default())
    };
    let suite = text::fingerprint(cases.iter().map(describe).collect::<String>());
    *cases = cases.iter().skip(number as usize - 1).step_by(count as usize).copied().collect();
    Shard { number, count, suite }
}

/// Finds a shard that had finished long before another began, with none running in between.
pub fn left_over<'a>(runs: impl Iterator<Item = &'a Run>) -> Option<&'a Run> {
    let mut runs: Vec<_> = runs.collect();
    runs.sort_by_key(|run| run.started);
    let mut latest = *runs.first()?;
    for run in runs {
        if latest.finished?.duration_until(run.started) > LONGEST_PAUSE {
            return Some(latest);
        }
        latest = std::cmp::max_by_key(latest, run, |run| run.finished);
    }
    None
}

/// Makes the run that one machine would have made, with the first shard's label.
pub fn merge(mut parts: Vec<RunResults>) -> Result<RunResults, MergeError> {
    parts.sort_by_key(|part| part.run.setup.shard.as_ref().map(|shard| shard.number));
    let runs: Vec<_> = parts.iter().map(|part| &part.run).collect();
    check(&runs)?;
    let mut run = Run {
        // The latest start, so that the label goes on to mean this run and not one of its shards.
        started: runs.iter().map(|run| run.started).max().unwrap_or_default(),
        finished: runs.iter().filter_map(|run| run.finished).max(),
        setup: Setup { shard: None, ..runs[0].setup.clone() },
        ..runs[0].clone()
    };
    for (requested, served) in runs.iter().flat_map(|run| &run.provenance.judged_by) {
        served.iter().for_each(|served| run.provenance.add_judge(requested, served));
    }
    let mut dealt = Vec::new();
    for (shard, part) in parts.into_iter().enumerate() {
        let mut rounds = HashMap::new();
        for trial in part.trials {
            let next = rounds.len();
            let round = *rounds.entry((trial.spec.clone(), trial.case.clone())).or_insert(next);
            dealt.push(((round, shard, trial.repeat), trial));
        }
    }
    dealt.sort_by_key(|&(place, _)| place);
    Ok(RunResults { run: Run { id: 0, ..run }, trials: dealt.into_iter().map(|(_, trial)| trial).collect() })
}

/// `runs` are in the order of their shards' numbers.
fn check(runs: &[&Run]) -> Result<(), MergeError> {
    let shard_of = |run: &&Run| {
        run.setup.shard.clone().ok_or_else(|| MergeError::WrongParts(tr!(merge_not_a_shard, label = &run.label)))
    };
    let shards = runs.iter().map(shard_of).collect::<Result<Vec<_>, _>>()?;
    let first = shards.first().ok_or_else(|| MergeError::WrongParts(tr!(merge_nothing)))?;
    // Paths and addresses may differ from machine to machine.
    let common = |Run { setup, .. }: &Run| {
        (
            setup.model.as_ref().map(|name| setup.identity(name)),
            setup.panel(),
            setup.judge_code.clone(),
            setup.checks_only,
        )
    };
    for (run, shard) in runs.iter().zip(&shards) {
        let (first_name, other) = (first.to_string(), shard.to_string());
        let mismatch = if shard.count != first.count {
            Some(tr!(merge_counts_differ, first = first_name, other))
        } else if run.provenance.graders() != runs[0].provenance.graders() {
            Some(tr!(merge_versions_differ, first = first_name, other))
        } else if run.provenance.has_other_application(&runs[0].provenance) {
            Some(tr!(merge_applications_differ, first = first_name, other))
        } else if shard.suite != first.suite {
            Some(tr!(merge_suites_differ, first = first_name, other))
        } else {
            (common(run) != common(runs[0])).then(|| tr!(merge_setups_differ, first = first_name, other))
        };
        if let Some(message) = mismatch {
            return Err(MergeError::Mismatched(message));
        }
        if run.finished.is_none() {
            return Err(MergeError::Unfinished(tr!(merge_unfinished, shard = shard.to_string())));
        }
    }
    if let Some(pair) = shards.windows(2).find(|pair| pair[0].number == pair[1].number) {
        return Err(MergeError::WrongParts(tr!(merge_doubled, shard = pair[0].to_string())));
    }
    let is_absent = |number: &u32| shards.get(*number as usize - 1).is_none_or(|shard| shard.number != *number);
    (1..=first.count).find(is_absent).map_or(Ok(()), |number| {
        Err(MergeError::WrongParts(tr!(merge_missing, shard = Shard { number, ..first.clone() }.to_string())))
    })
}
