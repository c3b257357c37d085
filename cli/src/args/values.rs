//! Parsers for the values of flags.

use specprobe_messages::{UiText, tr};
use specprobe_types::text::Language;

/// Reads `0.05` or `5%`.
pub fn share(text: &str) -> Result<f64, UiText> {
    fraction(text).filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| tr!(expected_share))
}

/// Parses a rise such as `0.1` or `150%`. Only a percentage may exceed 1, since a bare `20` is probably a mistake.
pub fn rise(text: &str) -> Result<f64, UiText> {
    let most = if text.ends_with('%') { f64::MAX } else { 1.0 };
    fraction(text).filter(|rise| (0.0..=most).contains(rise)).ok_or_else(|| tr!(expected_rise))
}

fn fraction(text: &str) -> Option<f64> {
    match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse().ok().map(|percent: f64| percent / 100.0),
        None => text.parse().ok(),
    }
}

pub fn amount(text: &str) -> Result<f64, UiText> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).ok_or_else(|| tr!(expected_amount))
}

/// Reads `3` or `v3`.
pub fn version_number(text: &str) -> Result<u32, UiText> {
    text.trim_start_matches(['v', 'V']).parse().map_err(|_| tr!(bad_version_number))
}

/// Reads the value of `--language`.
pub fn language(name: &str) -> Result<Language, UiText> {
    Language::named(name).ok_or_else(|| tr!(expected_language))
}

/// Validates the value of `--lang`. An empty value counts as unset, as an empty environment variable usually does.
pub fn interface_language(name: &str) -> Result<Language, UiText> {
    if name.is_empty() { Ok(Language::of_interface()) } else { language(name) }
}
