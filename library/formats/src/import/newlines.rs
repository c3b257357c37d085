//! Normalizes line endings for the Markdown and Gherkin readers.

use std::borrow::Cow;

/// Turns every kind of line ending into `\n`.
pub fn unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}
