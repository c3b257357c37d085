//! The reasons that a comparison can be incomplete. What could not be compared is never treated as unchanged.

use super::pairing::{Pairing, Reason};
use super::{Results, Rules};

/// Why a comparison is incomplete. If several reasons apply, the first is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Unfinished,
    /// The runs were scored by different versions of specprobe.
    Outdated,
    OtherJudge,
    /// The new run is missing more of the base's scored probes than is allowed.
    Lost,
    /// Replies were cut off, filtered or refused, and there is no rate of that in the base to compare with.
    StoppedShort,
    /// The new run has failures that the base has no verdict for.
    UnmatchedFailures,
    /// A run did not record the cost or latency that the rules limit.
    Unrecorded,
}

impl Gap {
    pub(super) fn of(pairing: &Pairing, base: Results, new: Results, rules: Rules) -> Option<Self> {
        let has = |reason| pairing.left_out.iter().any(|left_out| left_out.reason == reason);
        let is_allowed = |probes: f64| probes <= (rules.max_unscored + 1e-12) * pairing.expected;
        let stopped_short = |run: Results| run.trials.iter().filter(|trial| trial.is_stopped_short()).count();
        let (stopped, unmatched) = (stopped_short(new), &pairing.unmatched);
        // If the base had passed all of these cases, they alone would be a significant regression.
        let could_hide_drop = 2.0 * 0.5f64.powf(unmatched.cases as f64) <= rules.alpha;
        let gaps = [
            (Self::Unfinished, base.run.finished.is_none() || new.run.finished.is_none()),
            (Self::Outdated, has(Reason::Outdated)),
            (Self::OtherJudge, has(Reason::OtherJudge)),
            (Self::Lost, !is_allowed(pairing.lost) || (pairing.lost > 0.0 && pairing.lost >= pairing.expected)),
            (Self::StoppedShort, stopped > 0 && (stopped_short(base) == 0 || stopped == new.trials.len())),
            (
                Self::UnmatchedFailures,
                unmatched.unasked > 0 || could_hide_drop || !is_allowed(pairing.lost + unmatched.share),
            ),
        ];
        gaps.into_iter().find(|&(_, applies)| applies).map(|(gap, _)| gap)
    }
}
