//! Comparing two runs: did it get worse, where, and how sure is that?

mod change;
mod changes;
mod early;
mod flips;
mod gap;
mod labels;
mod musts;
mod pairing;
mod pool;
mod results;
mod rise;
mod rules;
mod scores;
mod size;
mod standing;
#[cfg(test)]
mod tests;
mod timetable;
mod watch;

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use specprobe_types::effort::Effort;
use specprobe_types::record::{CaseNames, RubricCriterion, Run, RunId, Subset, Trial};

pub use change::{Change, Direction, Subject};
pub use changes::{Changes, Family};
pub use early::EarlyStop;
pub use flips::{Flip, Witness};
pub use gap::Gap;
pub use musts::{MustFailure, must_failures};
pub use pairing::{LeftOut, Reason, by_case};
pub use results::Results;
pub use rise::{Measure, Rise};
pub use rules::Rules;
pub use scores::ScoreChange;
pub use size::SmallSuite;
pub use standing::{Finding, Stopped, Watch};
pub use timetable::{NIGHT_SHARE, POOLED_NIGHTS, night_share};

use self::pairing::Pairing;
use crate::confusion::Confusion;

/// A comparison's verdict. The variants are ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Conclusion {
    Improved,
    Equivalent,
    Inconclusive,
    Regressed,
}

impl Conclusion {
    pub const ALL: [Self; 4] = [Self::Improved, Self::Equivalent, Self::Inconclusive, Self::Regressed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Improved => "improved",
            Self::Equivalent => "equivalent",
            Self::Inconclusive => "inconclusive",
            Self::Regressed => "regressed",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Side {
    #[serde(flatten)]
    pub run: Run,
    pub effort: Effort,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confusion: Vec<Confusion>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rescored {
    pub run: RunId,
    /// The number of the run's outputs that were rescored.
    pub outputs: usize,
    #[serde(skip)]
    pub cause: RescoreCause,
}

/// What differed in how two runs were scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RescoreCause {
    /// The version of specprobe.
    Version,
    Judges,
    /// The code of one of the user's graders.
    Grader,
}

/// The effect of people's labels on a comparison.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LabelEffect {
    /// The number of overridden results in the base. `new` is the same for the new run.
    pub base: u64,
    pub new: u64,
    /// The number of base results that take the new run's label, or lack of one, because their output is identical.
    pub levelled: u64,
    /// The number of overridden results in the earlier nights that a series pools with this one.
    pub earlier_nights: u64,
    /// The comparison's verdict using only the graders' verdicts.
    pub verdict_without: Conclusion,
    /// Whether the labels change either the verdict or the completeness of the comparison.
    pub decisive: bool,
}

/// One difference between the setups of two runs. A long text is shortened to the part where they first differ.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// `model`, `outputs`, `prompt`, `judges`, `repeats`, or the name of a model's setting.
    pub what: String,
    pub base: Option<String>,
    pub new: Option<String>,
    /// For a prompt, the spec and case where the difference first appears.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
}

/// What a second sample of the suspect cases showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confirmation {
    Confirmed,
    NotRepeated,
    /// The second sample is incomplete, so it cannot clear the alarm.
    Incomplete,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub verdict: Conclusion,
    /// Whether the comparison has no [`Gap`].
    pub complete: bool,
    #[serde(skip)]
    pub gap: Option<Gap>,
    pub base: Side,
    pub new: Side,
    pub rules: Rules,
    /// The case filter, if only some of the cases were to be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Subset>,
    pub shared_cases: usize,
    /// The share of the base's scored probes that the new run lacks or left unscored.
    pub lost: f64,
    /// The number of failures in the new run that have no base verdict to compare with.
    pub unmatched_failures: usize,
    pub must_failures: Arc<Vec<MustFailure>>,
    pub confirmation: Option<Confirmation>,
    pub left_out: Vec<LeftOut>,
    /// The runs that were rescored for this comparison. Each records the cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rescored: Vec<Rescored>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<LabelEffect>,
    /// The name under which the base is pinned.
    pub baseline: Option<String>,
    pub differences: Vec<Difference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watch: Option<Watch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// The changes in cost and latency, for those that the rules limit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rises: Vec<Rise>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<ScoreChange>,
    #[serde(flatten)]
    pub changes: Changes,
}

impl Comparison {
    pub fn of(base: Results, new: Results, rules: Rules) -> Self {
        let pairing = Pairing::of(base, new, rules.checks_only);
        let rises = Rise::all(&pairing.pairs, rules);
        let unrecorded = rises.iter().any(|rise| !rise.complete).then_some(Gap::Unrecorded);
        let gap = Gap::of(&pairing, base, new, rules).or(unrecorded);
        let Pairing { pairs, left_out, expected, lost, unmatched, .. } = pairing;
        let changes = Changes::of(&pairs, rules);
        let lost = if lost > 0.0 { lost / expected } else { 0.0 };
        let complete = gap.is_none();
        let must_failures = Arc::new(Vec::from_iter(must_failures(new.trials)));
        let verdict = match &changes.overall {
            _ if !must_failures.is_empty() || changes.drops().next().is_some() => Conclusion::Regressed,
            _ if rises.iter().any(|rise| rise.significant) => Conclusion::Regressed,
            _ if rises.iter().any(Rise::is_over) => Conclusion::Inconclusive,
            // The missing results may be exactly the ones that got worse.
            _ if !complete => Conclusion::Inconclusive,
            Some(overall) if overall.significant == Some(Direction::Gain) => Conclusion::Improved,
            Some(overall) if overall.estimate.interval_for_other_cases.iter().all(|end| end.abs() < rules.margin) => {
                Conclusion::Equivalent
            }
            _ => Conclusion::Inconclusive,
        };
        let [base, new] = [base, new].map(|Results { run, trials }| Side {
            run: run.clone(),
            effort: Effort::of(trials),
            confusion: Confusion::all(trials),
        });
        let shared_cases = pairs.len();
        Self {
            verdict,
            complete,
            gap,
            only: new.run.setup.only.clone().or_else(|| base.run.setup.only.clone()),
            base,
            new,
            rules,
            shared_cases,
            lost,
            unmatched_failures: unmatched.failures,
            must_failures,
            confirmation: None,
            rescored: Vec::new(),
            labels: None,
            baseline: None,
            differences: Vec::new(),
            watch: None,
            stopped: None,
            left_out,
            rises,
            scores: ScoreChange::all(&pairs, rules.alpha),
            changes,
        }
    }

    /// Returns whether some questions could not be compared because the runs had different judges.
    pub fn has_other_judge(&self) -> bool {
        has(&self.left_out, Reason::OtherJudge)
    }

    /// Returns whether some probes could not be compared because different versions of specprobe scored them.
    pub fn has_outdated(&self) -> bool {
        has(&self.left_out, Reason::Outdated)
    }

    /// Returns every case that contributes to a significant drop. Taking only the cases that flipped would be biased:
    /// they are where the base was lucky, so they would fall again by chance.
    pub fn suspects<'a>(&self, new: &'a [Trial]) -> CaseNames<'a> {
        let drops: HashSet<_> = self.changes.drops().map(|drop| drop.subject.ids()).collect();
        let is_suspect = |trial: &&Trial| {
            let spec = Some(trial.spec.as_str());
            drops.contains(&(None, None, None))
                || drops.contains(&(spec, None, None))
                || trial.rubric.tags.iter().any(|tag| drops.contains(&(None, None, Some(tag))))
                || [None, spec]
                    .iter()
                    .any(|&spec| drops.contains(&(spec, Some(&RubricCriterion::answering().id), None)))
                || trial.rubric.criteria.iter().any(|criterion| drops.contains(&(spec, Some(&criterion.id), None)))
        };
        new.iter().filter(is_suspect).map(Trial::case_name).collect()
    }

    /// Withdraws the alarm unless `second` shows one of the same drops again. `second` compares the base with fresh
    /// outputs for the [suspects](Self::suspects).
    pub fn confirm(&mut self, second: &Comparison) {
        let drops: HashSet<_> = self.changes.drops().map(|drop| drop.subject.ids()).collect();
        // The direction is known this time, so the test is one-sided.
        let level = 2.0 * self.rules.alpha / drops.len() as f64;
        let repeats = |again: &Change| {
            again.leaning == Direction::Drop && again.p <= level && drops.contains(&again.subject.ids())
        };
        self.confirmation = Some(if !second.must_failures.is_empty() || second.changes.all().any(repeats) {
            Confirmation::Confirmed
        } else if !second.complete {
            Confirmation::Incomplete
        } else {
            Confirmation::NotRepeated
        });
        let stands = !self.must_failures.is_empty() || self.rises.iter().any(|rise| rise.significant);
        if self.confirmation == Some(Confirmation::NotRepeated) && !stands {
            self.verdict = Conclusion::Inconclusive;
        }
    }
}

fn has(left_out: &[LeftOut], reason: Reason) -> bool {
    left_out.iter().any(|left_out| left_out.reason == reason)
}
