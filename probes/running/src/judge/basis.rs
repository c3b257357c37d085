//! Questions that compare an output with the context or the reference.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use specprobe_checks::{Basis, Expected};
use specprobe_types::answer_key::variable_of;
use specprobe_types::{Case, Message, Sample, Variable};

use super::material::{Material, Part};

/// The names of the case variables that can supply the context directly.
const CONTEXT_NAMES: [&str; 7] =
    ["context", "contexts", "retrievalcontext", "retrievedcontext", "retrievedcontexts", "上下文", "检索结果"];
/// The number of characters above which an unlabelled paragraph of the input may be a source.
const SHORTEST_BARE_SOURCE: usize = 200;

static LABELS_CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    label("context|document|passage|source|article|text|information|file|上下文|资料|文档|原文|材料|文章")
});
static LABELS_REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| label("reference|expected|ground truth|参考答案|标准答案|预期|期望"));

/// Builds a pattern that matches one of the words as a heading, as a tag, or shortly before a colon.
fn label(words: &str) -> Regex {
    Regex::new(&format!(r"(?im)(?:^#+ *|[<\[【]|^=+ *)(?:{words})|(?:{words})[^\n.。]{{0,12}}[:：]"))
        .expect("the pattern is valid")
}

/// Fills in a sample's context from the case's variables if none was recorded.
pub(super) fn with_given_context<'s>(sample: &'s Sample, case: &Case) -> Cow<'s, Sample> {
    let is_context = |(name, value): &(&String, &Variable)| {
        CONTEXT_NAMES.contains(&variable_of(name).as_str()) && !value.trim().is_empty()
    };
    let Some((_, given)) = case.vars.iter().filter(|_| sample.context.is_none()).find(is_context) else {
        return Cow::Borrowed(sample);
    };
    let passages = given.items().unwrap_or_else(|| vec![given.clone()]);
    Cow::Owned(Sample { context: Some(passages.iter().map(Variable::to_string).collect()), ..sample.clone() })
}

impl Material<'_> {
    fn records(&self, basis: Basis) -> bool {
        match basis {
            Basis::Context => self.sample.context.is_some(),
            Basis::Reference => !self.reference.trim().is_empty(),
        }
    }

    /// Returns whether the context or reference was recorded, or may be somewhere in the model's input.
    pub(super) fn may_hold(&self, basis: Basis) -> bool {
        let is_long = |line: &str| line.chars().nth(SHORTEST_BARE_SOURCE).is_some();
        let may_give = |message: &Message| match (basis, message, message.text()) {
            (_, Message::Assistant { .. }, _) => false,
            (Basis::Context, Message::ToolResult { .. }, _) => true,
            (Basis::Context, _, text) => LABELS_CONTEXT.is_match(text) || text.lines().any(is_long),
            (Basis::Reference, _, text) => LABELS_REFERENCE.is_match(text),
        };
        self.records(basis) || self.sample.input.iter().chain(&self.sample.turns).any(may_give)
    }
}

/// Builds the instruction that tells a judge what to compare the output with, and what to quote.
pub(super) fn instruction(basis: Basis, expect: &Expected, material: &Material) -> String {
    let part = Part::from(basis).name();
    let compare = match material.records(basis) {
        true => format!("go by the {part} part, not by what you know."),
        false => format!("no {part} was recorded apart; go by one that another part holds, or else answer \"unsure\"."),
    };
    let quote = format!(
        r#" A "no" needs a quote: the output's claim that the {part} does not bear out, or else the words of the {part} that the output lacks."#
    );
    if *expect == Expected::Yes { compare + &quote } else { compare }
}
