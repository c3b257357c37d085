//! Keeping labels with their outputs when those are scored again or compared.

use std::borrow::Cow;
use std::collections::HashMap;

use specprobe_messages::tr;
use specprobe_store::Library;
use specprobe_types::Sample;
use specprobe_types::record::{Label, LabelVerdict, RubricCriterion, Run, RunResults, Trial};

use crate::error::Result;
use crate::job::Job;

impl Job {
    /// Returns the labels of `source` that hold for `rescored`, which are trials of the same outputs, and warns of those
    /// whose criterion or case the user has changed. Withdrawals come too, so that a random sample keeps its size.
    pub(crate) fn inherit_labels<'a>(
        &self,
        library: &Library,
        source: &Run,
        rescored: impl Iterator<Item = &'a Trial>,
    ) -> Result<Vec<Label>> {
        let labels = library.labels(source.id)?;
        let rescored = if labels.is_empty() { HashMap::new() } else { by_name(rescored) };
        let (mut inherited, mut left) = (Vec::new(), 0u32);
        for label in Label::latest(&labels).into_values() {
            let trials = library.trial(source.id, &label.result)?.zip(rescored.get(&label.result.trial()));
            let wording = trials.filter(|(_, new)| new.has_output()).and_then(|(old, new)| {
                counterpart(&old.rubric.criteria[label.position_in(&old)?], new).map(|(_, same)| same.wording())
            });
            match wording {
                Some(wording) => inherited.push(Label { wording, ..label.clone() }),
                None => left += u32::from(label.verdict != LabelVerdict::Withdrawn),
            }
        }
        if left > 0 {
            self.warn(tr!(labels_not_inherited, count = left));
        }
        Ok(inherited)
    }
}

/// Gives trials that were scored again for one comparison the labels of the stored ones, and no others.
pub fn keep_labels(stored: &[Trial], revised: &mut [Trial]) {
    let labelled = by_name(stored.iter().filter(|trial| trial.has_labels()));
    for trial in revised {
        trial.lift_labels();
        for outcome in labelled.get(&trial.name()).copied().into_iter().flat_map(Trial::outcomes) {
            if let Some((labelled, (position, _))) = outcome.label().zip(counterpart(outcome.criterion, trial)) {
                trial.set_label(position, Some(labelled.label.clone()));
            }
        }
    }
}

/// Where both runs gave the very same output, has the base take the new run's label or lack of one, since one output
/// cannot be worse than itself. Returns how many of the base's results that changed.
pub fn level(library: &Library, base: &mut Cow<RunResults>, new: &RunResults) -> Result<u64> {
    if !base.trials.iter().chain(&new.trials).any(Trial::has_labels) {
        return Ok(0);
    }
    let (later, mut changes) = (by_name(new.trials.iter()), Vec::new());
    for (at, before) in base.trials.iter().enumerate() {
        let Some(after) = later.get(&before.name()).filter(|after| before.has_labels() || after.has_labels()) else {
            continue;
        };
        let outputs = library.sample(before)?.zip(library.sample(after)?);
        if outputs.is_none_or(|(before, after)| product(before) != product(after)) {
            continue;
        }
        for outcome in after.outcomes() {
            let Some((position, _)) = counterpart(outcome.criterion, before) else { continue };
            let own = before.outcomes().nth(position);
            if own.is_some_and(|own| {
                own.verdict() != outcome.verdict() && (own.is_overridden() || outcome.label().is_some())
            }) {
                changes.push((at, position, outcome.label().map(|labelled| labelled.label.clone())));
            }
        }
    }
    let count = changes.len() as u64;
    for (at, position, label) in changes {
        base.to_mut().trials[at].set_label(position, label);
    }
    Ok(count)
}

/// Leaves out of a sample what it was asked and what it cost.
fn product(sample: Sample) -> Sample {
    Sample { input: Vec::new(), usage: Default::default(), ..sample }
}

fn by_name<'a>(trials: impl Iterator<Item = &'a Trial>) -> HashMap<(&'a str, &'a str, u32), &'a Trial> {
    trials.map(|trial| (trial.name(), trial)).collect()
}

/// Finds the criterion of `trial` that a person would read the same, and its position. Format 1 recorded no values.
pub fn counterpart<'a>(criterion: &RubricCriterion, trial: &'a Trial) -> Option<(usize, &'a RubricCriterion)> {
    trial.outcomes().map(|outcome| outcome.criterion).enumerate().find(|(_, other)| {
        let has_same_values = criterion.vars == other.vars || criterion.vars.is_empty() || other.vars.is_empty();
        (&criterion.id, &criterion.text) == (&other.id, &other.text) && has_same_values
    })
}
