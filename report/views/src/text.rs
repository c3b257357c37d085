//! Text made safe and short enough to show, in any format.

pub use specprobe_messages::{line, plain};

/// Names a case of a spec. The ids are truncated separately, so that a long spec id cannot hide the case.
pub fn place(spec: &str, case: &str) -> String {
    format!("{} / {}", line(spec, 40), line(case, 40))
}

/// Writes a rate as a percentage, or a dash if there is none.
pub fn percent(rate: Option<f64>) -> String {
    match rate {
        // Rounding must not show a rate with failures as perfect.
        Some(rate) if rate < 1.0 => format!("{:.1}%", (rate * 100.0).min(99.9)),
        Some(_) => "100%".into(),
        None => "–".into(),
    }
}

/// Marks a table's heading as that of a column of numbers, which is aligned to the right.
pub fn numeric(heading: impl std::fmt::Display) -> String {
    format!(">{heading}")
}
