//! Acceptance sentences → probes.

use specprobe_library::text::Language;

use crate::Probe;
use crate::question::Question;

/// Never empty. `{{name}}`, for each of `variables`, is kept for [`Probe::bind`] to fill in.
pub fn derive(sentence: &str, _variables: &[&str]) -> Vec<Probe> {
    vec![Probe::Question(Question::direct(sentence, Language::of(sentence)))]
}
