//! Measures the effect of people's labels on a comparison.
//!
//! People rarely label both runs equally, so labels can create a change that is not in the outputs, or hide one. Runs
//! with overridden results are therefore compared a second time, using only the graders' verdicts.

use specprobe_types::record::Trial;

use super::results::Results;
use super::{Comparison, LabelEffect};

impl Comparison {
    /// Records the effect of labels on this comparison of `sides`, if any. See [`LabelEffect`] for `levelled`.
    pub fn weigh_labels(&mut self, sides: [Results; 2], levelled: u64) {
        let [base, new] = sides.map(|side| Trial::overridden(side.trials));
        if base + new + levelled == 0 {
            return;
        }
        let graded = sides.map(|side| {
            let mut trials = side.trials.to_vec();
            trials.iter_mut().for_each(Trial::lift_labels);
            trials
        });
        let [before, after] = [0, 1].map(|side| Results { run: sides[side].run, trials: &graded[side] });
        let Self { verdict: verdict_without, complete, .. } = Self::of(before, after, self.rules);
        let decisive = (verdict_without, complete) != (self.verdict, self.complete);
        self.labels = Some(LabelEffect { base, new, levelled, earlier_nights: 0, verdict_without, decisive });
    }

    /// Records how many results are overridden by labels in the earlier nights that will be pooled with the new run.
    pub fn note_earlier_labels(&mut self, earlier_nights: u64) {
        if earlier_nights > 0 {
            let (verdict_without, decisive) = (self.verdict, false);
            let none = LabelEffect { base: 0, new: 0, levelled: 0, earlier_nights, verdict_without, decisive };
            self.labels = Some(LabelEffect { earlier_nights, ..self.labels.unwrap_or(none) });
        }
    }
}
