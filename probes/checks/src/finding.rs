//! The result of evaluating a check.

use specprobe_types::record::{Answer, Unscored, Verdict};
use specprobe_types::text::Language;

/// Whether a check holds. When all of several findings must hold, the greatest variant decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    Holds,
    /// Code could not decide, so a judge must. For example, a place that the criterion only implies was not found.
    Referred,
    /// The sample did not record what the check needs.
    Unrecorded,
    Unknown,
    Fails,
    /// The thing to be checked is missing, so the check fails even when negated.
    Missing,
}

/// A check's result with its evidence. The evidence states a fact, not a verdict, so it stays true under negation.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub truth: Truth,
    pub evidence: String,
    pub quote: Option<String>,
    /// The memory address of the quote in the output or, failing that, the address from which to search for it.
    pub near: usize,
}

/// A result whose error is a finding that ends the test early.
pub(super) type Found<T = Finding> = Result<T, Finding>;

const QUOTE_LIMIT: usize = 200;
const EXCERPT_LIMIT: usize = 40;

impl Finding {
    pub fn new(holds: bool, evidence: String) -> Self {
        Self { truth: if holds { Truth::Holds } else { Truth::Fails }, evidence, quote: None, near: 0 }
    }

    pub fn missing(evidence: String) -> Self {
        Self { truth: Truth::Missing, evidence, quote: None, near: 0 }
    }

    pub fn unknown(evidence: String) -> Self {
        Self { truth: Truth::Unknown, evidence, quote: None, near: 0 }
    }

    pub fn unrecorded(evidence: String) -> Self {
        Self { truth: Truth::Unrecorded, evidence, quote: None, near: 0 }
    }

    pub fn no_context(language: Language) -> Self {
        Self::unrecorded(say!(language, "the context was not recorded", "没有记录检索到的资料"))
    }

    pub fn no_answer_key(name: &str, language: Language) -> Self {
        Self::unrecorded(say!(language, "this case has no {name} to compare with", "此用例没有可供比对的{name}"))
    }

    pub fn unbound(placeholder: &str, language: Language) -> Self {
        if let Some(key) = placeholder.strip_prefix("{{@").and_then(|rest| rest.strip_suffix("}}")) {
            return Self::no_answer_key(key, language);
        }
        Self::unknown(say!(
            language,
            "this case has no single value for {placeholder}",
            "此用例没有给出 {placeholder} 的单个值"
        ))
    }

    pub fn quoting(self, passage: &str) -> Self {
        Self {
            quote: Some(beginning(passage.trim(), QUOTE_LIMIT).into()).filter(|quote: &String| !quote.is_empty()),
            near: passage.as_ptr().addr(),
            ..self
        }
    }

    /// Points `near` at the start of `part` if the quote came from a copy, and so has no address in `output`.
    pub fn or_near(self, part: &str, output: &str) -> Self {
        let is_placed = self.near.wrapping_sub(output.as_ptr().addr()) < output.len();
        if is_placed { self } else { Self { near: part.as_ptr().addr(), ..self } }
    }

    /// Refers a failing finding to a judge. Other findings are returned unchanged.
    pub fn referred(self, language: Language) -> Self {
        if self.truth < Truth::Fails {
            return self;
        }
        let fact = &self.evidence;
        let evidence = say!(language, "{fact}, so it needs a judge", "{fact}，需要评审模型判定");
        Self { truth: Truth::Referred, evidence, ..self }
    }

    pub fn negated(self) -> Self {
        let truth = match self.truth {
            Truth::Holds => Truth::Fails,
            Truth::Fails => Truth::Holds,
            unchanged => unchanged,
        };
        Self { truth, ..self }
    }
}

impl From<Finding> for Answer {
    fn from(Finding { truth, evidence, quote, .. }: Finding) -> Self {
        let verdict = match truth {
            Truth::Holds => Verdict::Pass,
            Truth::Referred | Truth::Unrecorded | Truth::Unknown => Verdict::Unscored,
            Truth::Fails | Truth::Missing => Verdict::Fail,
        };
        let reason = match truth {
            Truth::Referred => Unscored::NoJudge,
            Truth::Unrecorded => Unscored::NotRecorded,
            _ => Unscored::Undecided,
        };
        Self {
            verdict,
            evidence,
            quote,
            reason: (verdict == Verdict::Unscored).then_some(reason),
            labels: None,
            label: None,
            score: None,
        }
    }
}

pub(super) fn beginning(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

/// Returns a short, single-line excerpt in quotation marks.
pub fn excerpt(text: &str) -> String {
    format!("“{}”", shortened(text, EXCERPT_LIMIT))
}

/// Returns the text on one line, truncated with an ellipsis if it is longer than `characters`.
pub(super) fn shortened(text: &str, characters: usize) -> String {
    let text = text.trim();
    let shown = beginning(text, characters);
    shown.replace(['\n', '\r', '\t'], " ") + if shown.len() < text.len() { "…" } else { "" }
}
