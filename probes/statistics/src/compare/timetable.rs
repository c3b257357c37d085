//! The tests of a series of nights, and each one's share of alpha. The shares of any 30 consecutive nights sum to at
//! most 1.

use specprobe_types::record::Night;

/// The maximum number of nights that are pooled, including tonight.
pub const POOLED_NIGHTS: usize = 28;
/// The share for each of two tests of tonight alone: against the base, and against the base plus earlier nights.
pub const NIGHT_SHARE: f64 = 0.005;
/// The lengths of the streaks of latest nights that are tested against the base plus the nights before them.
pub(super) const STREAKS: [usize; 2] = [2, 3];
const STREAK_SHARE: f64 = 0.0008;
/// The first 30 nights have two fewer pooled tests than a later 30 can have. The first three nights get that unused
/// share, since they have the least history to be compared with.
const FIRST_NIGHT_SHARE: f64 = 0.16;
const SECOND_NIGHT_SHARE: f64 = 0.0125;
const FIRST_THREE_NIGHTS_SHARE: f64 = 0.004;
/// The pooled tests. Any 30 nights have at most five of the first kind and three of the second.
pub(super) const LOOKS: [Look; 2] =
    [Look { every: 7, nights: 7, share: 0.07 }, Look { every: 14, nights: POOLED_NIGHTS, share: 0.1 }];

/// A test of the last `nights` together against the base, which is due when the night's number is a multiple of
/// `every`.
pub(super) struct Look {
    pub every: u32,
    pub nights: usize,
    pub share: f64,
}

/// Returns the share for comparing the night after `last` with the base.
pub fn night_share(last: &Night) -> f64 {
    if last.number == 0 { FIRST_NIGHT_SHARE } else { NIGHT_SHARE }
}

/// Returns the share for comparing the last `nights` nights with the base and all the nights before them.
pub(super) fn history_share(tonight: &Night, nights: usize) -> f64 {
    match (tonight.number, nights) {
        (2, _) => SECOND_NIGHT_SHARE,
        (3, 3) => FIRST_THREE_NIGHTS_SHARE,
        (_, 1) => NIGHT_SHARE,
        _ => STREAK_SHARE,
    }
}

pub(super) fn looks_due(tonight: &Night) -> Vec<&'static Look> {
    LOOKS.iter().filter(|look| tonight.number.is_multiple_of(look.every)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_month_spends_more_than_alpha() {
        let spent = |number: u32| {
            let [last, tonight] = [number - 1, number].map(|number| Night { number, ..Night::default() });
            // The first night has no earlier nights, and a streak is never longer than the series.
            let lengths = [1].into_iter().chain(STREAKS).filter(|&nights| number > 1 && nights <= number as usize);
            night_share(&last)
                + lengths.map(|nights| history_share(&tonight, nights)).sum::<f64>()
                + looks_due(&tonight).iter().map(|look| look.share).sum::<f64>()
        };
        let nights: Vec<_> = (1..100).map(spent).collect();
        assert!(nights.windows(30).all(|month| month.iter().sum::<f64>() <= 1.0));
    }
}
