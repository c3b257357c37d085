//! Evaluates a run as one night of a series.
//!
//! An alarm is raised only by an exact test on a fixed schedule. Each test is valid by itself, so their levels can be
//! added even though they share data. The levels of any 30 consecutive nights sum to at most alpha.

use std::collections::BTreeSet;

use jiff::Timestamp;
use specprobe_types::record::{Alarm, Night, RunResults};

use super::change::owned;
use super::pool::{BASE, Pool, Stretch};
use super::standing::{Finding, Watch};
use super::{Change, Comparison, Conclusion, Confirmation, Direction, Results};

/// The maximum number of nights that are pooled, including tonight.
pub const POOLED_NIGHTS: usize = 28;
/// The share of alpha for each of a night's two tests: against the base, and against the base plus earlier nights.
pub const NIGHT_SHARE: f64 = 0.005;
/// The first 30 nights have two fewer pooled tests than a later 30 can have. The first night gets that unused share.
const FIRST_NIGHT_SHARE: f64 = 0.18;
/// The schedule of pooled tests. Any 30 nights have at most five of the first kind and three of the second.
const TIMETABLE: [Look; 2] =
    [Look { every: 7, nights: 7, share: 0.08 }, Look { every: 14, nights: POOLED_NIGHTS, share: 0.1 }];
/// The numbers of recent nights that are tested for a recovery.
const RECOVERIES: [usize; 7] = [1, 2, 3, 5, 7, 10, 14];

/// A test of the last `nights` together, which is due when the night's number is a multiple of `every`.
struct Look {
    every: u32,
    nights: usize,
    share: f64,
}

/// Returns the share of alpha for comparing the night after `last` with the base.
pub fn night_share(last: &Night) -> f64 {
    if last.number == 0 { FIRST_NIGHT_SHARE } else { NIGHT_SHARE }
}

impl Comparison {
    /// Evaluates the new run as the night after `last`, and returns the new state of the series.
    ///
    /// The comparison must have been made with [`night_share`]. `earlier` loads the latest nights before this one,
    /// oldest first, and is called only if they are needed.
    pub fn watch<E>(
        &mut self,
        [base, tonight]: [Results; 2],
        last: &Night,
        earlier: impl FnOnce() -> Result<Vec<RunResults>, E>,
    ) -> Result<Night, E> {
        let (mut night, alpha) = (Night { number: last.number + 1, ..last.clone() }, self.rules.alpha);
        let is_whole = tonight.run.is_whole();
        let looks: Vec<_> = TIMETABLE.iter().filter(|look| is_whole && night.number % look.every == 0).collect();
        let is_withdrawn = self.confirmation == Some(Confirmation::NotRepeated);
        let has_fallen = !is_withdrawn && self.changes.all().any(|change| change.is_below(alpha));
        let mut findings = Vec::new();
        if has_fallen || !looks.is_empty() || !night.alarms.is_empty() {
            let pool = Pool::new(base, earlier()?, tonight, self.rules);
            if is_whole {
                self.release(&mut night, &pool);
            }
            if has_fallen {
                self.test_with_earlier(&pool);
                raise(&mut night, self.changes.drops(), tonight.run.started);
            }
            looks.into_iter().for_each(|look| look.take(&mut night, &pool));
            findings.extend(night.alarms.iter().filter_map(|alarm| self.finding(alarm, &pool)));
        }
        findings.sort_by_key(|alarm| {
            let (spec, criterion, tag) = alarm.change.subject.ids();
            [criterion, spec, tag].map(|id| id.is_none())
        });
        if !findings.is_empty() {
            self.verdict = Conclusion::Regressed;
        }
        self.watch = Some(Watch {
            night: night.number,
            pinned: night.pinned,
            next_pooled: (night.number + u32::from(is_whole)).next_multiple_of(TIMETABLE[0].every),
            alarms: findings,
            mended: night.mended != last.mended,
        });
        Ok(night)
    }

    /// Marks the changes that are below the base tonight, and far below the base and the earlier nights combined. A
    /// base with few outputs could not show such a drop alone.
    fn test_with_earlier(&mut self, pool: &Pool) {
        let (tonight, alpha) = (pool.last(1), self.rules.alpha);
        if tonight.start > BASE.end {
            let compared = pool.compare(0..tonight.start, tonight, Some(NIGHT_SHARE));
            self.changes.mark_drops(|change| {
                let wider = compared.of(change.subject.ids()).filter(|wider| wider.is_drop())?;
                change.is_below(alpha).then_some(wider.adjusted_p.max(change.p))
            });
        }
    }

    /// Clears the alarms that have recovered, and those that later nights have not confirmed.
    fn release(&self, night: &mut Night, pool: &Pool) {
        let alpha = self.rules.alpha;
        for since in BTreeSet::from_iter(night.alarms.iter().map(|alarm| alarm.since)) {
            let nights = pool.since(since);
            for recent in RECOVERIES.into_iter().filter(|&count| count < nights.len()).map(|count| pool.last(count)) {
                // Alarms raised together are assumed to have one cause, so one clear recovery is evidence for all.
                let together = || night.alarms.iter().filter(|alarm| alarm.since == since);
                let level = (0.04 / nights.len().pow(2) as f64).max(2e-4) / together().count() as f64;
                let recovery = |alarm: &Alarm| recovery(alarm, pool, nights.start..recent.start, &recent, alpha);
                if together().filter_map(recovery).any(|p| p <= level) {
                    night.alarms.retain(|alarm| alarm.since != since || recovery(alarm).is_none());
                    night.mended = night.mended.max(Some(pool.started(&recent)));
                }
            }
        }
        night.alarms.retain(|alarm| match pool.compare(BASE, pool.since(alarm.since), None).of(alarm.ids()) {
            // An alarm cannot be cleared by far fewer results than raised it, as can happen after an upgrade.
            Some(change) => change.is_below(alpha) || 4 * change.estimate.results[1] < 3 * alarm.results,
            None => !self.complete,
        });
    }

    fn finding(&self, alarm: &Alarm, pool: &Pool) -> Option<Finding> {
        let nights = pool.since(alarm.since);
        let compared = pool.compare(BASE, nights.clone(), None);
        let mut change = compared.of(alarm.ids())?.clone();
        change.significant = change.is_below(self.rules.alpha).then_some(Direction::Drop);
        let worst = compared.changes.worst_in(&change).cloned();
        Some(Finding { change, nights: nights.len(), since: pool.started(&nights), worst })
    }
}

impl Look {
    fn take(&self, night: &mut Night, pool: &Pool) {
        let due = pool.last(self.nights);
        // Nights before a recovery must not raise its alarm again, so the drop must also show without them.
        let unmended = night.mended.map_or(due.start, |mended| pool.since(mended).start.max(due.start))..due.end;
        let [all, since_mend] = [due, unmended.clone()].map(|nights| pool.compare(BASE, nights, Some(self.share)));
        let drops = since_mend.changes.drops().filter(|drop| all.of(drop.subject.ids()).is_some_and(Change::is_drop));
        raise(night, drops, pool.started(&unmended));
    }
}

fn raise<'a>(night: &mut Night, drops: impl Iterator<Item = &'a Change>, since: Timestamp) {
    for Change { subject, estimate, .. } in drops {
        if night.alarms.iter().all(|alarm| alarm.ids() != subject.ids()) {
            let [spec, criterion, tag] = owned(subject.ids());
            night.alarms.push(Alarm { spec, criterion, tag, since, results: estimate.results[1] });
        }
    }
}

/// Returns the probability that the `recent` nights would look this good if the drop in the `fallen` ones continued.
/// Returns `None` unless they have regained half of the drop and are not significantly below the base.
fn recovery(alarm: &Alarm, pool: &Pool, fallen: Stretch, recent: &Stretch, alpha: f64) -> Option<f64> {
    let with_base = pool.compare(BASE, recent.clone(), None);
    let still_lost = match with_base.of(alarm.ids()) {
        Some(now) if now.is_below(alpha) => return None,
        now => now.map_or(0.0, |now| (-now.estimate.difference).max(0.0)),
    };
    let with_fallen = pool.compare(fallen, recent.clone(), None);
    let Change { estimate: rise, p, .. } = with_fallen.of(alarm.ids())?;
    // The test has little power with few outputs, but a night with no failures is still strong evidence.
    let by_luck = if rise.failed[1] == 0 { rise.base.powf((rise.cases * recent.len()) as f64) } else { 1.0 };
    (rise.difference > still_lost).then_some(p.min(by_luck))
}
