//! The limits on cost and latency, in words.

use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::{Measure, Rise};

use crate::wording::{figure, hundredths, seconds};

/// Says how a measure compares with its limit.
pub fn standing(rise: &Rise) -> UiText {
    let Some(amounts) = rise.amounts else { return unrecorded(rise) };
    let [base, new] = amounts.map(if rise.measure == Measure::Cost { figure } else { seconds });
    let measure = rise.measure.name();
    let change = match rise.change().map(|change| (change * 1000.0).round() / 10.0) {
        None => tr!(rise_from_nothing, measure, new),
        Some(percent) if percent < 0.0 => tr!(rise_down, measure, base, new, percent = -percent),
        Some(percent) => tr!(rise_up, measure, base, new, percent),
    };
    let limit = hundredths(rise.allowed);
    match (rise.significant, rise.is_over()) {
        (true, _) => tr!(rise_exceeds, change, limit),
        (_, true) => tr!(rise_unsure, change, limit, cases = rise.cases),
        _ => tr!(rise_within, change, limit),
    }
}

/// Says which outputs do not record a measure.
pub fn unrecorded(Rise { measure, unrecorded: [base, new], .. }: &Rise) -> UiText {
    tr!(rise_unrecorded, measure = measure.name(), base = *base, new = *new)
}

/// Says what should hold, as the name of a test.
pub fn demand(rise: &Rise) -> UiText {
    tr!(rise_demand, measure = rise.measure.name(), limit = hundredths(rise.allowed))
}
