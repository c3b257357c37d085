//! Decides when a call to a server may start, and whether a failed one is retried.
//!
//! After a rate limit, calls are paced slightly faster than the server has recently accepted them. The pace then rises
//! until the server refuses again, so it follows a limit that changes. The caller supplies the current time.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use specprobe_types::Cancel;

use crate::cause::Cause;
use crate::complaint::Complaint;

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A rate limit may lift at any moment, so it is retried more often than a fault.
const LONGEST_LIMITED_BACKOFF: Duration = Duration::from_secs(8);
/// The period over which the rate is measured, and over which pacing wears off. Most quotas are per minute.
const WINDOW: Duration = Duration::from_secs(60);
/// A rate limit that refuses every call for this long is not a per-minute quota, so retries start to count.
const LONGEST_RATE_LIMIT: Duration = Duration::from_secs(75);
/// Calls are sent this much faster than they were accepted, so that the quota is used in full.
const HEADROOM: f64 = 1.25;
/// One minute in this many runs `BURST_SPEED` times as fast. Otherwise refusals that are unrelated to the rate would
/// slow the pace forever.
const MINUTES_PER_BURST: u64 = 5;
const BURST_SPEED: u32 = 8;
/// A measured rate is used only if it covers this long, or at least `FEWEST_TO_MEASURE` accepted calls.
const SHORTEST_TO_MEASURE: Duration = Duration::from_secs(10);
const FEWEST_TO_MEASURE: usize = 10;
/// The slowest pace. Backoff handles any lower limit.
const LONGEST_INTERVAL: Duration = Duration::from_secs(12);
/// After this many answers, a server that was crowded is allowed one more concurrent call.
const ANSWERS_TO_WIDEN: u64 = 20;

pub(crate) struct Throttle {
    /// The user's limit on a call's retries.
    retries: u32,
    attempts: u64,
    answers: u64,
    /// The sequence numbers of the attempts in flight.
    in_flight: BTreeSet<u64>,
    most_in_flight: usize,
    /// The most attempts that may be in flight at once.
    width: usize,
    first_start: Option<Instant>,
    /// The start times of recent attempts, except those that the rate limit refused.
    accepted: VecDeque<Instant>,
    /// The time of the last rate-limit refusal, and the interval between attempts that was set then.
    pace: Option<(Instant, Duration)>,
    last_start: Option<Instant>,
    /// When the rate limit began to refuse calls, if none has been answered since.
    refused_since: Option<Instant>,
    /// The end of a wait that the server asked for. It applies to every call, not only the one that was refused.
    quiet_until: Option<Instant>,
}

/// One call's attempts so far.
#[derive(Default)]
pub(crate) struct Attempts {
    pub retries: u32,
    /// The retries that count towards the user's limit.
    counted: u32,
    number: u64,
    previous_number: u64,
    /// The throttle's count of answers when this call began or last failed.
    answers_seen: u64,
    /// The throttle's width when the attempt started.
    width: usize,
}

impl Throttle {
    pub fn new(retries: u32) -> Self {
        Self {
            retries,
            attempts: 0,
            answers: 0,
            in_flight: BTreeSet::new(),
            most_in_flight: 0,
            width: usize::MAX,
            first_start: None,
            accepted: VecDeque::new(),
            pace: None,
            last_start: None,
            refused_since: None,
            quiet_until: None,
        }
    }

    /// Starts an attempt, or returns how long to wait before asking again.
    pub fn start(&mut self, call: &mut Attempts, now: Instant) -> Result<(), Duration> {
        let turn = self.last_start.map(|last| last + self.interval(now));
        if let Some(until) = turn.max(self.quiet_until).filter(|&until| until > now) {
            return Err(until - now);
        }
        if self.in_flight.len() >= self.width {
            return Err(Cancel::POLL_INTERVAL);
        }
        if call.retries == 0 {
            call.answers_seen = self.answers;
        }
        self.last_start = Some(now);
        self.attempts += 1;
        (call.previous_number, call.number, call.width) = (call.number, self.attempts, self.width);
        self.in_flight.insert(call.number);
        self.most_in_flight = self.most_in_flight.max(self.in_flight.len());
        self.first_start.get_or_insert(now);
        self.accepted.drain(..self.accepted.partition_point(|&start| now.saturating_duration_since(start) > WINDOW));
        self.accepted.push_back(now);
        Ok(())
    }

    pub fn answered(&mut self, call: &Attempts) {
        self.in_flight.remove(&call.number);
        self.answers += 1;
        self.refused_since = None;
        if self.answers.is_multiple_of(ANSWERS_TO_WIDEN) {
            self.width = self.width.saturating_add(1);
        }
    }

    /// Records a failed attempt. Returns how long to back off before a retry, or `None` to give up.
    pub fn failed(&mut self, call: &mut Attempts, complaint: &Complaint, now: Instant) -> Option<Duration> {
        self.in_flight.remove(&call.number);
        let (is_free, longest_backoff) = match complaint.cause {
            Cause::RateLimit => (self.slow_down(call, complaint.wait, now), LONGEST_LIMITED_BACKOFF),
            Cause::Crowded => (self.narrow(call), FIRST_BACKOFF),
            _ => (false, LONGEST_BACKOFF),
        };
        let limit = complaint.retries.min(self.retries);
        if limit == 0 || (!is_free && call.counted >= limit) {
            return None;
        }
        let backoff = (FIRST_BACKOFF * (1 << call.retries.min(10))).min(longest_backoff);
        call.retries += 1;
        call.counted += u32::from(!is_free);
        self.quiet_until = self.quiet_until.max(complaint.wait.map(|wait| now + wait));
        // Jitter keeps calls that failed together from retrying together.
        Some(complaint.wait.unwrap_or_else(|| backoff.mul_f64(1.0 - fastrand::f64() / 4.0)))
    }

    /// Returns the interval between attempts, which shrinks to zero over the minute after the last refusal.
    fn interval(&self, now: Instant) -> Duration {
        let Some((since, interval)) = self.pace else { return Duration::ZERO };
        let minute = 1 + self.first_start.map_or(0, |first| (now - first).as_secs() / 60);
        let speed = if minute.is_multiple_of(MINUTES_PER_BURST) { BURST_SPEED } else { 1 };
        interval.mul_f64(WINDOW.saturating_sub(now - since).div_duration_f64(WINDOW)) / speed
    }

    /// Sets the pace after a refusal. Returns whether the limit may still lift, in which case the retry is not counted.
    fn slow_down(&mut self, call: &mut Attempts, wait: Option<Duration>, now: Instant) -> bool {
        self.accepted.pop_back();
        let span = self.first_start.map_or(WINDOW, |first| WINDOW.min(now - first));
        let interval = span.div_f64(HEADROOM).checked_div(self.accepted.len() as u32);
        let is_measured = span >= SHORTEST_TO_MEASURE || self.accepted.len() >= FEWEST_TO_MEASURE;
        self.pace = interval.filter(|_| is_measured).map(|interval| (now, interval.min(LONGEST_INTERVAL)));

        if std::mem::replace(&mut call.answers_seen, self.answers) < self.answers {
            call.counted = 0;
            return true;
        }
        let is_another_being_served = self.in_flight.first().is_some_and(|&oldest| oldest < call.previous_number);
        // If the server asks for a wait of under a second, the limit is not a per-minute quota.
        let may_be_by_the_minute = wait.is_none_or(|wait| wait >= Duration::from_secs(1));
        let refused_for = now - *self.refused_since.get_or_insert(now);
        is_another_being_served || (may_be_by_the_minute && refused_for < LONGEST_RATE_LIMIT)
    }

    /// Halves the concurrency limit, once for all the calls that failed together. Returns whether other calls may have
    /// been running beside this one.
    fn narrow(&mut self, call: &Attempts) -> bool {
        let concurrent = call.width.min(self.most_in_flight);
        self.width = self.width.min(concurrent / 2).max(1);
        concurrent > 1
    }
}

#[cfg(test)]
mod tests {
    use specprobe_messages::UiText;

    use super::*;

    /// How a simulated run went.
    #[derive(Debug, Default)]
    struct Outcome {
        answered: u32,
        refused: u32,
        given_up: u32,
        seconds: f64,
    }

    /// Makes `calls` calls, 8 at a time, on a simulated clock. `admits` is given the time in seconds.
    fn simulate(calls: u32, latency: f64, wait: Option<f64>, mut admits: impl FnMut(f64) -> bool) -> Outcome {
        fastrand::seed(1);
        let mut refusal = Complaint::new(Cause::RateLimit, UiText::verbatim("Slow down"));
        refusal.wait = wait.map(Duration::from_secs_f64);
        let (origin, mut throttle, mut outcome) = (Instant::now(), Throttle::new(5), Outcome::default());
        // Each worker has the time of its next step, its call, and the server's decision on an attempt in flight.
        let mut workers: Vec<_> = (0..8).map(|_| (origin, Attempts::default(), None)).collect();
        let mut unstarted = calls - 8;
        while let Some(next) = (0..workers.len()).min_by_key(|&worker| workers[worker].0) {
            let (time, call, decision) = &mut workers[next];
            outcome.seconds = (*time - origin).as_secs_f64();
            match decision.take() {
                None => {
                    *time += throttle.start(call, *time).err().unwrap_or_else(|| {
                        Duration::from_secs_f64(if *decision.insert(admits(outcome.seconds)) { latency } else { 0.02 })
                    });
                    continue;
                }
                Some(true) => {
                    throttle.answered(call);
                    outcome.answered += 1;
                }
                Some(false) => {
                    outcome.refused += 1;
                    if let Some(backoff) = throttle.failed(call, &refusal, *time) {
                        *time += backoff;
                        continue;
                    }
                    outcome.given_up += 1;
                }
            }
            *call = Attempts::default();
            match unstarted.checked_sub(1) {
                Some(left) => unstarted = left,
                None => _ = workers.swap_remove(next),
            }
        }
        outcome
    }

    /// Simulates a quota that resets each minute.
    fn window(quota: u32) -> impl FnMut(f64) -> bool {
        let mut used = [0; 1000];
        move |seconds| {
            let used = &mut used[seconds as usize / 60];
            *used += 1;
            *used <= quota
        }
    }

    /// Simulates a per-minute quota that refills steadily.
    fn bucket(quota: u32) -> impl FnMut(f64) -> bool {
        let (mut level, mut last) = (f64::from(quota), 0.0);
        move |seconds| {
            level = f64::from(quota)
                .min(level + (seconds - std::mem::replace(&mut last, seconds)) * f64::from(quota) / 60.0);
            let is_admitted = level >= 1.0;
            level -= f64::from(is_admitted);
            is_admitted
        }
    }

    #[test]
    fn a_quota_by_the_minute_is_used_nearly_in_full_and_no_call_is_lost() {
        for quota in [3, 15, 60, 600] {
            for (latency, wait) in [(0.05, None), (0.5, None), (0.5, Some(1.0))] {
                let calls = quota * 20;
                for outcome in
                    [simulate(calls, latency, wait, window(quota)), simulate(calls, latency, wait, bucket(quota))]
                {
                    assert!(outcome.answered == calls && outcome.seconds < 20.0 * 60.0, "{quota}: {outcome:?}");
                    assert!(outcome.refused < 300 + calls * 3 / 2, "{quota}: {outcome:?}");
                }
            }
        }
    }

    #[test]
    fn short_waits_are_heeded_for_as_long_as_slow_calls_are_being_served() {
        let outcome = simulate(60, 30.0, Some(0.2), bucket(4));
        assert_eq!(outcome.answered, 60, "{outcome:?}");
    }

    #[test]
    fn refusals_that_have_nothing_to_do_with_the_rate_do_not_choke_the_run() {
        let mut random = fastrand::Rng::with_seed(2);
        let outcome = simulate(5000, 1.0, None, |_| random.f64() > 0.3);
        assert!(outcome.answered == 5000 && outcome.seconds < 2.5 * 5000.0 / 8.0, "{outcome:?}");
    }

    #[test]
    fn a_limit_that_never_lifts_is_given_up_on() {
        let outcome = simulate(8, 1.0, None, |_| false);
        assert!(outcome.given_up == 8 && (75.0..150.0).contains(&outcome.seconds), "{outcome:?}");
    }
}
