//! Describes how the grammar parsed a sentence.

use specprobe_app::probes::{Explanation, Sense};
use specprobe_checks::Basis;
use specprobe_messages::{UiText, tr};
use specprobe_types::text::Language;

/// Formats an explanation as lines of text.
pub fn explained(explanation: &Explanation, language: Language) -> Vec<UiText> {
    match explanation {
        Explanation::Read { parts } => parts.iter().map(|part| sense(part.sense, &part.words)).collect(),
        Explanation::Ambiguous { readings } => {
            let checks = readings.iter().map(|checks| checks.iter().map(|check| check.describe(language)));
            checks.map(|checks| tr!(explain_rival, checks = UiText::statements(checks))).collect()
        }
        Explanation::Conditional { condition } => vec![tr!(explain_condition, words = condition.as_str())],
        Explanation::Compared { against: Basis::Context } => vec![tr!(explain_against_context)],
        Explanation::Compared { against: Basis::Reference } => vec![tr!(explain_against_reference)],
        Explanation::Stopped { words, suggestion } => {
            let stopped = words.iter().map(|words| tr!(explain_stopped, words = words.as_str()));
            stopped.chain(suggestion.as_deref().map(|wording| tr!(explain_suggestion, wording))).collect()
        }
    }
}

fn sense(sense: Sense, words: &str) -> UiText {
    match sense {
        Sense::Place => tr!(explain_place, words),
        Sense::Amount => tr!(explain_amount, words),
        Sense::Unit => tr!(explain_unit, words),
        Sense::Text => tr!(explain_text, words),
        Sense::Period => tr!(explain_period, words),
        Sense::Tool => tr!(explain_tool, words),
        Sense::Form => tr!(explain_form, words),
        Sense::Judged => tr!(explain_judged, words),
    }
}
