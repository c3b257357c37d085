//! Evaluates a run as one night of a series.
//!
//! An alarm is raised only by an exact test on a fixed schedule. Each test is valid by itself, so their levels can be
//! added even though they share data. The levels of any 30 consecutive nights sum to at most alpha. A drop
//! that is likely, but has passed none of those tests yet, is reported as suspected.

use std::collections::BTreeSet;

use jiff::Timestamp;
use specprobe_types::record::{Alarm, Night, RunResults};

use super::change::owned;
use super::pool::{BASE, Compared, Pool, Stretch};
use super::size::SmallSuite;
use super::standing::{Finding, Watch};
use super::timetable::{LOOKS, Look, STREAKS, history_share, looks_due};
use super::{Change, Comparison, Conclusion, Confirmation, Direction, Results};

/// The numbers of recent nights that are tested for a recovery.
const RECOVERIES: [usize; 7] = [1, 2, 3, 5, 7, 10, 14];
/// A fall of this much in a pass rate deserves a closer look, even if there are too few outputs to test it.
const STEEP_FALL: f64 = 0.5;
/// A fall of this much is suspected whatever the tests say.
const COLLAPSE: f64 = 0.75;
/// In a suite that can raise an alarm, fewer failures than this are taken for the usual flakiness.
const FEWEST_FAILURES: usize = 3;

impl Comparison {
    /// Evaluates the new run as the night after `last`, and returns the new state of the series.
    ///
    /// The comparison must have been made with [`night_share`](super::night_share). `earlier` loads the latest nights
    /// before this one, oldest first, and is called only if they are needed.
    pub fn watch<E>(
        &mut self,
        [base, tonight]: [Results; 2],
        last: &Night,
        earlier: impl FnOnce() -> Result<Vec<RunResults>, E>,
    ) -> Result<Night, E> {
        let (mut night, alpha) = (Night { number: last.number + 1, ..last.clone() }, self.rules.alpha);
        let is_whole = tonight.run.is_whole();
        let looks = if is_whole { looks_due(&night) } else { Vec::new() };
        let small_suite = SmallSuite::of([base, tonight], self.shared_cases, alpha);
        let fewest_failures = if small_suite.is_some_and(|suite| !suite.can_alarm) { 1 } else { FEWEST_FAILURES };
        let may_have_fallen = |change: &Change| {
            let estimate = &change.estimate;
            change.is_below(alpha) || (estimate.difference <= -STEEP_FALL && estimate.failed[1] >= fewest_failures)
        };
        let is_withdrawn = self.confirmation == Some(Confirmation::NotRepeated);
        let has_fallen = !is_withdrawn && self.changes.all().any(may_have_fallen);
        let (mut findings, mut suspected) = (Vec::new(), Vec::new());
        if has_fallen || !looks.is_empty() || !night.alarms.is_empty() {
            let pool = Pool::new(base, earlier()?, tonight, self.rules);
            if is_whole {
                self.release(&mut night, &pool);
            }
            if has_fallen {
                let with_history = pool.compare_with_history(1, history_share(&night, 1));
                if pool.last(1).start > BASE.end {
                    self.mark_drops_in(&with_history);
                }
                raise(&mut night, self.changes.drops(), tonight.run.started);
                let fallen = self.changes.all().filter(|change| !change.is_drop() && may_have_fallen(change));
                suspected.extend(fallen.filter(|change| is_suspect(change, &with_history, alpha)).cloned());
            }
            if is_whole {
                STREAKS.into_iter().for_each(|nights| test_streak(&mut night, &pool, nights, &suspected, alpha));
            }
            looks.into_iter().for_each(|look| look.take(&mut night, &pool));
            findings.extend(night.alarms.iter().filter_map(|alarm| self.finding(alarm, &pool)));
        }
        findings.sort_by_key(|alarm| {
            let (spec, criterion, tag) = alarm.change.subject.ids();
            [criterion, spec, tag].map(|id| id.is_none())
        });
        if !findings.is_empty() || self.verdict == Conclusion::Regressed {
            self.verdict = Conclusion::Regressed;
            suspected.clear();
        } else if !suspected.is_empty() {
            self.verdict = Conclusion::Inconclusive;
        }
        self.watch = Some(Watch {
            night: night.number,
            pinned: night.pinned,
            next_pooled: (night.number + u32::from(is_whole)).next_multiple_of(LOOKS[0].every),
            alarms: findings,
            suspected,
            small_suite,
            mended: night.mended != last.mended,
        });
        Ok(night)
    }

    /// Marks the changes that are below the base tonight, and far below the base and the earlier nights combined. A
    /// base with few outputs could not show such a drop alone.
    fn mark_drops_in(&mut self, with_history: &Compared) {
        let alpha = self.rules.alpha;
        self.changes.mark_drops(|change| {
            let wider = with_history.of(change.subject.ids()).filter(|wider| wider.is_drop())?;
            change.is_below(alpha).then_some(wider.adjusted_p.max(change.p))
        });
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

/// Returns whether a fall is probably real: it is a collapse, or a single comparison with the base or
/// with the whole history would call it a regression.
fn is_suspect(change: &Change, with_history: &Compared, alpha: f64) -> bool {
    let is_collapse = change.estimate.difference <= -COLLAPSE;
    is_collapse
        || [change].into_iter().chain(with_history.of(change.subject.ids())).any(|it| it.is_unshared_drop(alpha))
}

/// Raises an alarm for each suspected drop that the last `nights` nights prove together. Without this test, a drop that
/// its first night could not prove would become part of the history, and hide the nights after it.
fn test_streak(night: &mut Night, pool: &Pool, nights: usize, suspected: &[Change], alpha: f64) {
    let streak = pool.last(nights);
    let since = pool.started(&streak);
    let is_too_early = streak.len().min(night.number as usize) < nights;
    if suspected.is_empty() || is_too_early || night.mended.is_some_and(|mended| since < mended) {
        return;
    }
    let with_history = pool.compare_with_history(nights, history_share(night, nights));
    let with_base = pool.compare(BASE, streak, None);
    let proven =
        suspected.iter().map(|it| it.subject.ids()).filter(|&ids| with_history.of(ids).is_some_and(Change::is_drop));
    raise(night, proven.filter_map(|ids| with_base.of(ids)).filter(|change| change.is_below(alpha)), since);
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
