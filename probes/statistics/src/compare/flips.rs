//! Finds the individual cases whose pass rate on a criterion changed.

use std::collections::HashMap;

use serde::Serialize;
use specprobe_types::record::{Answer, Trial};

use super::change::{Change, Direction};
use super::pairing::{Cell, Pair};

/// A criterion that a case passes more or less often than before.
#[derive(Clone, Debug, Serialize)]
pub struct Flip {
    pub spec: String,
    pub case: String,
    pub criterion: String,
    pub text: String,
    pub direction: Direction,
    pub base: Witness,
    pub new: Witness,
}

/// One run's side of a flip, with an example output.
#[derive(Clone, Debug, Serialize)]
pub struct Witness {
    pub passed: usize,
    pub outputs: usize,
    pub repeat: u32,
    #[serde(flatten)]
    pub answer: Answer,
    /// How the criterion was interpreted, if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
}

/// Lists the flips, drops first, in the order of `criteria`.
pub(super) fn flips<'a>(pairs: &[Pair<'a>], criteria: &[Change]) -> Vec<Flip> {
    let flip = |pair: &Pair<'a>, cell: &Cell<'a>| {
        let [before, after] = cell.marks.rates();
        let [base, new] = pair.witnesses(cell, after < before).filter(|_| before != after)?;
        let witness = |(trial, answer): (&'a Trial, Answer), marks: &[Option<bool>]| {
            let passed = marks.iter().filter(|&&mark| mark == Some(true)).count();
            let outcome = trial.outcomes().find(|outcome| outcome.criterion.id == cell.criterion.id);
            let reading = outcome.and_then(|outcome| outcome.reading_for(&answer)).map(Into::into);
            Witness { passed, outputs: marks.iter().flatten().count(), repeat: trial.repeat, answer, reading }
        };
        let flip = Flip {
            spec: new.0.spec.clone(),
            case: new.0.case.clone(),
            criterion: cell.criterion.id.clone(),
            text: cell.criterion.text.clone(),
            direction: if after < before { Direction::Drop } else { Direction::Gain },
            base: witness(base, &cell.marks.base),
            new: witness(new, &cell.marks.new),
        };
        Some(((after - before).abs(), flip))
    };
    let ranks: HashMap<_, _> = criteria.iter().map(|change| change.subject.ids()).zip(0usize..).collect();
    let mut flips: Vec<_> =
        pairs.iter().flat_map(|pair| pair.cells.iter().filter_map(|cell| flip(pair, cell))).collect();
    flips.sort_by_cached_key(|(size, flip)| {
        let rank = ranks[&(Some(flip.spec.as_str()), Some(flip.criterion.as_str()), None)];
        (flip.direction == Direction::Gain, rank, std::cmp::Reverse(size.to_bits()))
    });
    flips.into_iter().map(|(_, flip)| flip).collect()
}
