//! Limits on the time, the tokens and the money that a sample took.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::Usage;
use specprobe_types::text::Language;

use super::answer::Context;
use super::document::Piece;
use super::finding::{Finding, Found};
use super::{Bounds, values};

/// The significant digits of a time or cost shown in evidence.
const SHOWN_DIGITS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    pub of: Measure,
    #[serde(flatten)]
    pub bounds: Bounds,
}

/// Each is summed over all the calls that one case took, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Seconds,
    /// The longest that the user waited for one reply.
    ReplySeconds,
    /// Input and output together.
    Tokens,
    InputTokens,
    /// With those spent on thinking and on tool calls.
    OutputTokens,
    /// In the currency of the model's prices.
    Cost,
}

impl Measure {
    /// Returns this measure's value, or `None` if it was not recorded.
    pub fn of(self, usage: &Usage) -> Option<f64> {
        match self {
            Self::Seconds => usage.seconds,
            Self::ReplySeconds => usage.waits.map(|waits| waits.longest).or(usage.seconds),
            Self::Tokens => Some(usage.input_tokens? as f64 + usage.output_tokens? as f64),
            Self::InputTokens => usage.input_tokens.map(|tokens| tokens as f64),
            Self::OutputTokens => usage.output_tokens.map(|tokens| tokens as f64),
            Self::Cost => usage.cost.map(values::tidy),
        }
    }

    pub(super) fn is_whole(self) -> bool {
        matches!(self, Self::Tokens | Self::InputTokens | Self::OutputTokens)
    }

    /// Returns a phrase such as "takes 3 s in all", in the present or past tense.
    fn spending(self, amount: &str, is_past: bool, language: Language) -> String {
        let tense = |present, past| if is_past { past } else { present };
        let (takes, uses, replies) = (tense("takes", "took"), tense("uses", "used"), tense("replies in", "replied in"));
        let costs = tense("costs", "cost");
        match self {
            Self::Seconds => say!(language, "{takes} {amount} s in all", "总耗时{amount} 秒"),
            Self::ReplySeconds => say!(language, "{replies} {amount} s", "响应时间{amount} 秒"),
            Self::Tokens => say!(language, "{uses} {amount} tokens, in and out", "输入和输出共{amount} 个 token"),
            Self::InputTokens => say!(language, "{uses} {amount} input tokens", "输入{amount} 个 token"),
            Self::OutputTokens => say!(language, "{uses} {amount} output tokens", "输出{amount} 个 token"),
            Self::Cost => say!(language, "{costs} {amount}", "费用{amount}"),
        }
    }

    fn lack(self, language: Language) -> Finding {
        Finding::unrecorded(match self {
            Self::Seconds | Self::ReplySeconds => say!(language, "the time was not recorded", "没有记录耗时"),
            Self::Cost => say!(
                language,
                "the cost was not recorded; it takes the model's prices and its tokens",
                "没有记录费用；需要模型的价格和 token 用量"
            ),
            _ => say!(language, "the tokens were not recorded", "没有记录 token 用量"),
        })
    }
}

impl Allowance {
    /// Returns the amount used. Usage is recorded only for a whole sample.
    pub(super) fn spent(&self, piece: Piece, language: Language) -> Found<f64> {
        piece.source.sample.and_then(|sample| self.of.of(&sample.usage)).ok_or_else(|| self.of.lack(language))
    }

    pub(super) fn test(&self, piece: Piece, context: &Context) -> Found {
        let (language, is_whole) = (context.language, self.of.is_whole());
        let spent = self.spent(piece, language)?;
        let holds = self.bounds.allow(spent, is_whole, language)?;
        // Show the exact value if rounding would put it on the other side of a limit.
        let rounded = values::rounded(spent, SHOWN_DIGITS);
        let shown = if !is_whole && self.bounds.allow(rounded, false, language)? == holds { rounded } else { spent };
        let fact = self.of.spending(&format!("{}{shown}", language.pick("", " ")), true, language);
        Ok(Finding::new(holds, context.measured(fact, &self.bounds, is_whole)))
    }

    pub(super) fn describe(&self, language: Language) -> String {
        let amount = self.bounds.describe(self.of.is_whole(), language);
        let gap = if amount.starts_with(|c: char| c.is_ascii()) { language.pick("", " ") } else { "" };
        self.of.spending(&format!("{gap}{amount}"), false, language)
    }
}
