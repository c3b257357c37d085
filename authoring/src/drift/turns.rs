//! Splits a conversation into the assistant's sayings, and estimates whether each is the result of the work.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_formats::transcript::Logged;
use specprobe_models::estimate_tokens;
use specprobe_types::record::{Answer, ProbeKind};
use specprobe_types::{Message, Sample};

use super::result::Drift;
use crate::chat::{Action, deliverable_in};
use crate::words::pattern;

/// A saying of at most this many tokens is a remark, not a result, if it is a question or far shorter than the longest.
const REMARK: u64 = 30;

/// Matches a user's request to do or redo the work.
static ORDERS_WORK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?:^|[.!,;:]\s*|\b(?:please|now|then|and)\s+)(?:(?:re-?)?(?:write|do|make|draft|generate|create|format)",
        r"|produce|prepare|update|revise|shorten|expand|add|go on|go ahead|carry on|continue|proceed|start|begin)\b",
        r"|写|生成|输出|重做|更新|修改|改成|改为|改短|精简|扩充|继续|开始",
    ))
});
/// Matches a user's question about the work.
static ASKS_ABOUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)[?？]|\b(?:explain|why|what|which|how|tell me|update me)\b|解释|为什么|为何|什么|哪|怎么|如何|是否|多少|吗|呢|说说",
    )
});

/// The unit that drift is checked on: one non-empty assistant message, or one deliverable.
pub(super) struct Saying<'a> {
    /// The number of its turn. In a `chat` transcript, a turn is everything that follows one user message.
    pub turn: usize,
    /// Its message's number in the log, counted from 1. `index` is its index among the messages that were read.
    position: usize,
    pub index: usize,
    pub text: String,
    /// The last user message before it.
    pub request: &'a str,
    pub delivery: Delivery,
}

/// Whether a saying is the result of the work, as far as code can tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delivery {
    /// It only announces a tool call, asks a question or acknowledges something.
    Remark,
    /// It is ordinary talk in a chat that has a tool for submitting the result.
    Conversation,
    /// It may be the result, or only an answer to a question about the work.
    Doubtful,
    /// It follows a request for the work.
    Ordered,
    /// The model submitted it as the deliverable.
    Submitted,
}

pub(super) fn sayings(messages: &[Logged]) -> Vec<Saying<'_>> {
    let is_assistant = |message: &&Message| matches!(message, Message::Assistant { .. });
    let spoken = messages.iter().map(|logged| &logged.message).filter(is_assistant);
    let longest = spoken.map(|message| estimate_tokens(message.text())).max().unwrap_or(0);
    let (mut sayings, mut request) = (Vec::<Saying>::new(), "");
    for (index, &Logged { position, chat_turn, ref message }) in messages.iter().enumerate() {
        if let Message::User(text) = message {
            request = text;
        }
        let Message::Assistant { text, tool_calls } = message else { continue };
        let turn = chat_turn.unwrap_or(sayings.last().map_or(1, |last| last.turn + 1));
        let saying = |text, delivery| Saying { turn, position, index, text, request, delivery };
        let (tokens, asks) = (estimate_tokens(text), text.trim_end().ends_with(['?', '？']));
        let delivery = if !tool_calls.is_empty() || (tokens <= REMARK && (asks || tokens <= longest / 4)) {
            Delivery::Remark
        } else if chat_turn.is_some() {
            Delivery::Conversation
        } else if request.is_empty() || ORDERS_WORK.is_match(request) && !ASKS_ABOUT.is_match(request) {
            Delivery::Ordered
        } else {
            Delivery::Doubtful
        };
        sayings.extend((!text.trim().is_empty()).then(|| saying(text.clone(), delivery)));
        if let Some(text) = deliverable_in(message).filter(|_| chat_turn.is_some()) {
            // A deliverable that the model corrected within the same turn does not count as drift.
            sayings.retain(|earlier| earlier.turn != turn || earlier.delivery != Delivery::Submitted);
            sayings.push(saying(text, Delivery::Submitted));
        }
    }
    sayings
}

/// Builds the sample that a judge sees for one turn. The conversation so far is the input, and the turn's sayings are
/// the output.
pub(super) fn sample(messages: &[Logged], all: &[Saying], turn: &[Saying]) -> Sample {
    let (mut input, mut earlier) = (Vec::new(), all.iter().take_while(|saying| saying.turn < turn[0].turn).peekable());
    let mut skipped = Vec::new();
    for (index, Logged { message, .. }) in messages[..turn[turn.len() - 1].index].iter().enumerate() {
        while let Some(saying) = earlier.next_if(|saying| saying.index == index) {
            input.push(Message::assistant(&saying.text));
        }
        match message {
            Message::Assistant { tool_calls, .. } => {
                // Leave out two kinds of tool call. A deliverable is already shown as a saying, and its verdict would
                // sway the judge. A recalled turn is already in the conversation.
                let repeats = |call: &&_| matches!(Action::of(call), Ok(Action::Deliver(_) | Action::Recall(_)));
                skipped = tool_calls.iter().filter(repeats).map(|call| call.id.as_str()).collect();
                let tool_calls: Vec<_> = tool_calls.iter().filter(|call| !repeats(call)).cloned().collect();
                input.extend((!tool_calls.is_empty()).then(|| Message::Assistant { text: String::new(), tool_calls }));
            }
            Message::ToolResult { call_id, .. } if skipped.contains(&call_id.as_str()) => {}
            other => input.push(other.clone()),
        }
    }
    let output: Vec<_> = turn.iter().map(|saying| saying.text.as_str()).collect();
    Sample { input, ..Sample::of_answer(output.join("\n\n")) }
}

impl Saying<'_> {
    pub fn drift(&self, found_by: ProbeKind, rule: Option<&str>, answer: &Answer) -> Drift {
        let (rule, evidence, quote) = (rule.map(String::from), answer.evidence.clone(), answer.quote.clone());
        Drift { turn: self.turn, message: self.position, found_by, rule, evidence, quote }
    }
}
