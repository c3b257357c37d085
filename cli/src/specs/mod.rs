//! The arguments that name specs, their cases and their versions.

pub mod plans;

use specprobe_messages::{UiText, tr};

/// Reads `3` or `v3`.
pub fn version_number(text: &str) -> Result<u32, UiText> {
    text.trim_start_matches(['v', 'V']).parse().map_err(|_| tr!(bad_version_number))
}
