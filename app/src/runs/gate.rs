//! What a run is held to. These are pure functions from results to a status.

use specprobe_statistics::compare::{Comparison, Conclusion, Rules, must_failures};
use specprobe_statistics::tags::below_floor;
use specprobe_types::record::{Answer, Tally, Trial, Verdict};

use crate::error::Status;

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub rules: Rules,
    /// The floor of the pass rate.
    pub min_pass: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GateOutcome {
    pub status: Status,
    pub coverage: Coverage,
    pub shortfalls: Vec<Shortfall>,
}

/// A gate other than a comparison that a run did not get through.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    BelowFloor {
        rate: f64,
        floor: f64,
    },
    /// Tags whose cases are below the floor by more than chance explains, worst first.
    TagsBelowFloor {
        tags: Vec<(String, Tally)>,
        floor: f64,
    },
    /// Nothing was scored, so there is no rate to hold to the floor.
    NoPassRate,
    Unscored {
        results: u64,
    },
    MustFailed,
}

/// How much of a run must be scored.
#[derive(Clone, Copy, Debug)]
pub struct Completeness {
    pub checks_only: bool,
    pub max_unscored: f64,
}

/// Whether enough of what was asked for is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Complete,
    Incomplete,
    /// Going only by checks left no criterion to answer.
    NothingAsked,
}

impl Gate {
    /// `halt` is what stopping early earned, if the run did.
    pub fn evaluate(&self, trials: &[Trial], halt: Option<Status>, comparison: Option<&Comparison>) -> GateOutcome {
        let completeness = self.completeness();
        // A complete comparison has tested the replies that stopped short, so they are results and not gaps.
        let is_tested = comparison.is_some_and(|comparison| comparison.complete);
        let (tally, coverage) = (completeness.tally(trials), completeness.coverage_given(trials, is_tested));
        let is_incomplete = coverage == Coverage::Incomplete;
        // A comparison that is complete does not show that the run itself is not. Nor do totals in which every
        // unscored probe stands beside a failed one.
        let is_untold = is_incomplete && (is_tested || (comparison.is_none() && tally.unscored == 0 && tally.fail > 0));
        let unscored = is_untold.then(|| Shortfall::Unscored { results: completeness.open(trials) });
        let floors = [self.floor(tally, !is_incomplete && halt.is_none()), self.floor_of_tags(trials)];
        let shortfalls: Vec<_> = floors.into_iter().flatten().chain(unscored).collect();

        // Outputs that are stored to be judged later are work done, unless a `must` would seem to have held.
        let has_must = trials.iter().flat_map(Trial::outcomes).any(|outcome| outcome.criterion.must);
        let of_coverage = coverage.status(if has_must { Status::NothingToDo } else { Status::Done });
        let of_musts = must_failures(trials).next().map(|_| Status::GateFailed);
        let others = [halt, of_musts, comparison.map(comparison_status)].into_iter().flatten();
        let status = others.chain(shortfalls.iter().map(Shortfall::status)).fold(of_coverage, Status::max);
        GateOutcome { status, coverage, shortfalls }
    }

    pub(super) fn completeness(&self) -> Completeness {
        Completeness { checks_only: self.rules.checks_only, max_unscored: self.rules.max_unscored }
    }

    /// Adds the shortfalls that a run's own results would show, for a run that is shown only as the base of others.
    pub(super) fn spell_out(&self, trials: &[Trial], shortfalls: &mut Vec<Shortfall>) {
        let completeness = self.completeness();
        let unscored = Shortfall::Unscored { results: completeness.open(trials) };
        if completeness.coverage(trials) == Coverage::Incomplete && !shortfalls.contains(&unscored) {
            shortfalls.push(unscored);
        }
        shortfalls.extend(must_failures(trials).next().map(|_| Shortfall::MustFailed));
    }

    /// A tag has few cases, and a suite may have many tags, so a low rate alone does not fail one.
    fn floor_of_tags(&self, trials: &[Trial]) -> Option<Shortfall> {
        let (floor, tally) = (self.min_pass?, |trial: &Trial| self.completeness().tally(std::slice::from_ref(trial)));
        let low = below_floor(trials, tally, floor, self.rules.alpha);
        let tags: Vec<_> = low.into_iter().map(|low| (low.tag.into(), low.tally)).collect();
        (!tags.is_empty()).then_some(Shortfall::TagsBelowFloor { tags, floor })
    }

    /// An incomplete run falls short only if it would even with every unscored result passing.
    fn floor(&self, tally: Tally, is_complete: bool) -> Option<Shortfall> {
        let floor = self.min_pass?;
        let Some(rate) = tally.pass_rate() else { return is_complete.then_some(Shortfall::NoPassRate) };
        let at_best = if is_complete { tally } else { Tally { pass: tally.pass + tally.unscored, ..tally } };
        (at_best.pass_rate()? < floor - 1e-12).then_some(Shortfall::BelowFloor { rate, floor })
    }
}

pub fn comparison_status(comparison: &Comparison) -> Status {
    match comparison.verdict {
        _ if comparison.shared_cases == 0 => Status::NothingToDo,
        Conclusion::Regressed => Status::GateFailed,
        _ if !comparison.complete => Status::Incomplete,
        _ if comparison.changes.overall.is_none() => Status::NothingToDo,
        Conclusion::Inconclusive if comparison.rules.require_equivalent => Status::GateFailed,
        _ => Status::Done,
    }
}

impl Shortfall {
    pub fn status(&self) -> Status {
        match self {
            Self::BelowFloor { .. } | Self::TagsBelowFloor { .. } | Self::MustFailed => Status::GateFailed,
            Self::NoPassRate => Status::NothingToDo,
            Self::Unscored { .. } => Status::Incomplete,
        }
    }
}

impl Completeness {
    /// A run in which nothing is scored is never complete, nor one that lacks an output where nothing else is asked.
    pub fn coverage(&self, trials: &[Trial]) -> Coverage {
        self.coverage_given(trials, false)
    }

    /// `max_unscored` never excuses a reply that stopped short. Only a test against a base does.
    pub(super) fn coverage_given(&self, trials: &[Trial], is_tested: bool) -> Coverage {
        let tally = self.tally(trials);
        let stopped_short = self.open(trials.iter().filter(|trial| trial.is_stopped_short()));
        let allowed = self.max_unscored * (tally.scored() + tally.unscored) as f64;
        if (self.open(trials) - stopped_short) as f64 > allowed + 1e-9
            || (stopped_short > 0 && !is_tested)
            || (tally.scored() == 0 && tally.unscored > 0)
        {
            Coverage::Incomplete
        } else if tally != Tally::default() || trials.is_empty() {
            Coverage::Complete
        } else if trials.iter().any(|trial| trial.activity.missing.is_some()) {
            Coverage::Incomplete
        } else {
            Coverage::NothingAsked
        }
    }

    /// Counts the results with an unscored probe that was asked for, also where another probe has failed. Otherwise
    /// one more failure could make a run complete.
    fn open<'a>(&self, trials: impl IntoIterator<Item = &'a Trial>) -> u64 {
        let outcomes = trials.into_iter().flat_map(Trial::outcomes);
        let is_open = |answer: &Answer| answer.verdict == Verdict::Unscored;
        outcomes.filter(|outcome| outcome.asked(self.checks_only).any(is_open)).count() as u64
    }

    /// Counts what was asked for. With `checks_only`, that is each criterion as far as code answers it.
    fn tally(&self, trials: &[Trial]) -> Tally {
        trials.iter().flat_map(Trial::outcomes).filter_map(|outcome| outcome.as_asked(self.checks_only)).collect()
    }
}

impl Coverage {
    pub fn status(self, if_nothing_asked: Status) -> Status {
        match self {
            Self::Complete => Status::Done,
            Self::Incomplete => Status::Incomplete,
            Self::NothingAsked => if_nothing_asked,
        }
    }
}
