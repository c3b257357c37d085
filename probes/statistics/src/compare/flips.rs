//! Finds the individual cases whose pass rate on a criterion changed.

use std::collections::HashMap;
use std::sync::Arc;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use specprobe_types::record::{Answer, RubricCriterion, Trial};

use super::change::{Change, Direction};
use super::pairing::Pair;

/// A criterion that a case passes more or less often than before. Flips can be numerous, so evidence is read on demand.
#[derive(Clone, Debug)]
pub struct Flip {
    pub direction: Direction,
    /// An output of the base and one of the new run that show it. Other flips of the case may share them.
    outputs: Arc<[Trial; 2]>,
    /// For each output, the positions of the criterion and the probe that decided it. A flip in answering has none.
    places: [Option<[u32; 2]>; 2],
    /// For each run, how many of the case's outputs passed, and how many were scored.
    counts: [[u32; 2]; 2],
}

/// One run's side of a flip, with an example output.
#[derive(Clone, Debug, Serialize)]
pub struct Witness {
    pub passed: u32,
    pub outputs: u32,
    pub repeat: u32,
    #[serde(flatten)]
    pub answer: Answer,
    /// How the criterion was interpreted, if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
}

impl Flip {
    /// Returns the name of the new run's output that shows the flip.
    pub fn name(&self) -> (&str, &str, u32) {
        self.outputs[1].name()
    }

    /// Returns the criterion as it is in the new run.
    pub fn criterion(&self) -> &RubricCriterion {
        self.places[1].map_or(RubricCriterion::answering(), |[at, _]| self.outputs[1].outcome(at as usize).criterion)
    }

    /// Reads the base's side and the new run's, with their evidence.
    pub fn witnesses(&self) -> [Witness; 2] {
        [0, 1].map(|side| {
            let (trial, [passed, outputs]) = (self.outputs[side].with_evidence(), self.counts[side]);
            let answer = match self.places[side] {
                Some([criterion, probe]) => trial.answers[criterion as usize][probe as usize].clone(),
                None => trial.answering(),
            };
            let outcome = trial.outcomes().find(|outcome| outcome.criterion.id == self.criterion().id);
            let reading = outcome.and_then(|outcome| outcome.reading_for(&answer)).map(Into::into);
            Witness { passed, outputs, repeat: trial.repeat, answer, reading }
        })
    }

    /// Returns how far the case's pass rate moved.
    fn size(&self) -> f64 {
        let [before, after] = self.counts.map(|[passed, outputs]| f64::from(passed) / f64::from(outputs));
        (after - before).abs()
    }
}

impl Serialize for Flip {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ((spec, case, _), [base, new]) = (self.name(), self.witnesses());
        let mut fields = serializer.serialize_struct("Flip", 7)?;
        fields.serialize_field("spec", spec)?;
        fields.serialize_field("case", case)?;
        fields.serialize_field("criterion", &self.criterion().id)?;
        fields.serialize_field("text", &self.criterion().text)?;
        fields.serialize_field("direction", &self.direction)?;
        fields.serialize_field("base", &base)?;
        fields.serialize_field("new", &new)?;
        fields.end()
    }
}

/// Lists the flips, drops first, in the order of `criteria`.
pub(super) fn flips(pairs: &[Pair], criteria: &[Change]) -> Vec<Flip> {
    let mut flips = Vec::new();
    for pair in pairs {
        let mut copies = HashMap::new();
        for cell in pair.cells.iter() {
            let [before, after] = cell.marks.rates();
            let witnesses = (before != after).then(|| pair.witnesses(cell, after < before));
            let Some(witnesses) = witnesses.flatten() else { continue };
            let trials = witnesses.map(|(trial, _)| trial);
            let outputs =
                copies.entry(trials.map(std::ptr::from_ref)).or_insert_with(|| trials.map(Trial::clone).into());
            let count = |marks: &Vec<Option<bool>>| {
                marks.iter().flatten().fold([0; 2], |[passed, all], &mark| [passed + u32::from(mark), all + 1])
            };
            flips.push(Flip {
                direction: if after < before { Direction::Drop } else { Direction::Gain },
                outputs: Arc::clone(outputs),
                places: witnesses.map(|(_, place)| place),
                counts: [&cell.marks.base, &cell.marks.new].map(count),
            });
        }
    }
    let ranks: HashMap<_, _> = criteria.iter().map(|change| change.subject.ids()).zip(0u32..).collect();
    flips.sort_by_cached_key(|flip| {
        let rank = ranks[&(Some(flip.name().0), Some(flip.criterion().id.as_str()), None)];
        (flip.direction == Direction::Gain, rank, std::cmp::Reverse(flip.size().to_bits()))
    });
    flips
}
