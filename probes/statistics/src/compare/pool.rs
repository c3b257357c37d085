//! Pools the latest nights of a series, so that any range of them can be compared as if it were one run.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use jiff::Timestamp;
use specprobe_types::record::{Answer, Run, RunResults, SubjectIds, Trial, Unscored};

use super::change::{OwnedIds, owned};
use super::pairing::Pairing;
use super::{Change, Changes, Results, Rules};

/// A range of runs in a pool. The base is at 0, and tonight is last.
pub(super) type Stretch = Range<usize>;

pub(super) const BASE: Stretch = 0..1;

/// The cache key of a comparison: two stretches, and their share of alpha as `f64` bits.
type Question = ([Stretch; 2], Option<u64>);

pub(super) struct Pool<'a> {
    /// The base and tonight's run. The earlier nights have the same judges as tonight.
    runs: [&'a Run; 2],
    rules: Rules,
    trials: Vec<Trial>,
    /// Each run's start time, and the index where its trials end.
    ends: Vec<(Timestamp, usize)>,
    compared: RefCell<HashMap<Question, Rc<Compared>>>,
}

/// The changes between two stretches, by subject.
pub(super) struct Compared {
    pub changes: Changes,
    positions: HashMap<OwnedIds, usize>,
}

impl<'a> Pool<'a> {
    /// Creates a pool. `earlier` holds the nights before tonight, oldest first.
    pub fn new(base: Results<'a>, earlier: Vec<RunResults>, tonight: Results<'a>, rules: Rules) -> Self {
        let mut trials = base.trials.to_vec();
        let mut ends = vec![(base.run.started, trials.len())];
        for mut night in earlier {
            // Treat outdated answers as merely unscored, so that one such night does not exclude the others.
            let is_outdated = |answer: &Answer| answer.reason == Some(Unscored::Outdated);
            let outdated = night.trials.iter_mut().filter(|trial| trial.answers.iter().flatten().any(is_outdated));
            let answers = outdated.flat_map(|trial| trial.answers.iter_mut().flatten());
            answers.filter(|it| is_outdated(it)).for_each(|it| it.reason = Some(Unscored::NotJudged));
            trials.append(&mut night.trials);
            ends.push((night.run.started, trials.len()));
        }
        trials.extend_from_slice(tonight.trials);
        ends.push((tonight.run.started, trials.len()));
        Self { runs: [base.run, tonight.run], rules, trials, ends, compared: RefCell::default() }
    }

    /// Returns the last `nights` nights, or all of them if there are fewer.
    pub fn last(&self, nights: usize) -> Stretch {
        self.ends.len().saturating_sub(nights).max(BASE.end)..self.ends.len()
    }

    /// Returns the nights that started at this time or later. Tonight is always among them.
    pub fn since(&self, time: Timestamp) -> Stretch {
        self.last(self.ends[BASE.end..].iter().filter(|&&(started, _)| started >= time).count().max(1))
    }

    pub fn started(&self, nights: &Stretch) -> Timestamp {
        self.ends[nights.start].0
    }

    /// Compares two stretches. See [`Rules`] for `drop_share`.
    pub fn compare(&self, before: Stretch, after: Stretch, drop_share: Option<f64>) -> Rc<Compared> {
        let key = ([before.clone(), after.clone()], drop_share.map(f64::to_bits));
        let compare = || {
            let rules = Rules { drop_share, ..self.rules };
            let pairing = Pairing::of(self.results(before), self.results(after), rules.checks_only);
            let changes = Changes::of(&pairing.pairs, rules);
            let ids = |change: &Change| owned(change.subject.ids());
            Rc::new(Compared { positions: changes.all().map(ids).zip(0..).collect(), changes })
        };
        self.compared.borrow_mut().entry(key).or_insert_with(compare).clone()
    }

    /// Compares the last `nights` nights with the base and all the nights before them.
    pub fn compare_with_history(&self, nights: usize, drop_share: f64) -> Rc<Compared> {
        let latest = self.last(nights);
        self.compare(0..latest.start, latest, Some(drop_share))
    }

    fn results(&self, Range { start, end }: Stretch) -> Results<'_> {
        let first = start.checked_sub(1).map_or(0, |before| self.ends[before].1);
        Results { run: self.runs[usize::from(end > BASE.end)], trials: &self.trials[first..self.ends[end - 1].1] }
    }
}

impl Compared {
    pub fn of(&self, ids: SubjectIds) -> Option<&Change> {
        self.changes.all().nth(*self.positions.get(&owned(ids))?)
    }
}
