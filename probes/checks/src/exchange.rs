//! What a sample records besides its final answer: each reply, the tool calls and the retrieved context.

use specprobe_types::text::Language;
use specprobe_types::{Message, Sample, ToolCall, without_reasoning};

use super::document::{Piece, Source};
use super::finding::{Finding, Found};
use super::{Check, Step, Test, Unit};

/// The separator between passages. It contains no words, and no phrase can match across it.
const BETWEEN_PASSAGES: &str = "\n\n---\n\n";

/// A part of a sample, other than its final answer, that a check can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    Replies,
    Calls,
    Context,
    Usage,
}

/// Which part of a sample a text comes from. The numbers are 1-based.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Output,
    Reply(usize),
    /// A turn for which the sample did not record the model's reply.
    LostReply(usize),
    Context,
    Passage(usize),
    /// A tool call. The source's text is the arguments, and its name is the tool's name.
    Call(usize),
    /// A call of which only the tool's name was recorded.
    BareCall(usize),
}

/// A sample's replies, calls and context as separate sources. It is built when a check first needs one.
#[derive(Default)]
pub(super) struct Exchange {
    /// Empty if the final answer is the only reply.
    replies: Vec<Source<'static>>,
    calls: Option<Vec<Source<'static>>>,
    context: Option<Source<'static>>,
    passages: Vec<Source<'static>>,
}

impl Exchange {
    pub fn of(sample: &Sample) -> Self {
        let calls_in = |messages: &[Message]| {
            let call = |(call, number): (&ToolCall, _)| {
                let arguments = Some(call.arguments.trim()).filter(|text| !text.is_empty());
                // If specprobe offered the tools, calls were recorded verbatim, so empty arguments really were empty.
                let is_whole = arguments.is_some() || !sample.extras.tools.is_empty();
                let origin = if is_whole { Origin::Call(number) } else { Origin::BareCall(number) };
                Source::aside(origin, &call.name, arguments.unwrap_or("{}"))
            };
            sample.recorded_calls().map(|_| messages.iter().flat_map(Message::tool_calls).zip(1..).map(call).collect())
        };
        let reply = |(turn, number): (&[Message], _)| {
            let source = match turn.iter().rfind(|message| matches!(message, Message::Assistant { .. })) {
                Some(last) => Source::aside(Origin::Reply(number), "", without_reasoning(last.text())),
                None => Source::aside(Origin::LostReply(number), "", ""),
            };
            source.exchange.get_or_init(|| Box::new(Self { calls: calls_in(turn), ..Self::default() }));
            source
        };
        let is_conversation = sample.model_turns().nth(1).is_some();
        let passages = sample.context.iter().flatten().zip(1..);
        Self {
            replies: sample.model_turns().filter(|_| is_conversation).zip(1..).map(reply).collect(),
            calls: calls_in(&sample.turns),
            context: sample.context.as_ref().map(|all| Source::aside(Origin::Context, "", &all.join(BETWEEN_PASSAGES))),
            passages: passages.map(|(text, number)| Source::aside(Origin::Passage(number), "", text)).collect(),
        }
    }
}

impl<'d> Piece<'d> {
    fn exchange(&self) -> &'d Exchange {
        self.source.exchange.get_or_init(|| Box::new(self.source.sample.map(Exchange::of).unwrap_or_default()))
    }

    /// Returns the model's final message in each turn.
    pub fn replies(&self) -> Vec<Self> {
        match self.source.sample.and_then(|sample| sample.model_turns().nth(1)) {
            Some(_) => self.exchange().replies.iter().map(Source::piece).collect(),
            None => vec![self.source.piece()],
        }
    }

    /// Returns the tool calls of the whole sample, or of one reply's turn. A piece that is a call returns itself.
    pub fn calls(&self, language: Language) -> Found<Vec<Self>> {
        if matches!(self.source.origin, Origin::Call(_) | Origin::BareCall(_)) {
            return Ok(vec![self.source.piece()]);
        }
        let lack = || Finding::unrecorded(say!(language, "tool calls were not recorded", "没有记录工具调用"));
        let calls = self.exchange().calls.as_ref().ok_or_else(lack)?;
        Ok(calls.iter().zip(0..).map(|(call, position)| Self { position, ..call.piece() }).collect())
    }

    pub fn context(&self, language: Language) -> Found<Self> {
        self.exchange().context.as_ref().map(Source::piece).ok_or_else(|| Finding::no_context(language))
    }

    pub fn passages(&self, language: Language) -> Found<Vec<Self>> {
        if self.source.origin == Origin::Context || matches!(self.source.origin, Origin::Passage(_)) {
            let passages = self.text.split(BETWEEN_PASSAGES).filter(|_| !self.text.is_empty());
            return Ok(passages.map(|passage| self.slice(passage)).collect());
        }
        self.context(language)?;
        Ok(self.exchange().passages.iter().map(Source::piece).collect())
    }

    /// Fails early if the piece is a reply that was not recorded.
    pub fn ensure_recorded(&self, language: Language) -> Found<()> {
        match self.source.origin {
            Origin::LostReply(_) => Err(Finding::unrecorded(say!(language, "not recorded", "没有记录"))),
            _ => Ok(()),
        }
    }

    /// Fails early if the piece is a call whose arguments were not recorded.
    pub fn ensure_has_arguments(&self, language: Language) -> Found<()> {
        let lack = || Finding::unrecorded(say!(language, "its arguments were not recorded", "没有记录调用的参数"));
        if matches!(self.source.origin, Origin::BareCall(_)) { Err(lack()) } else { Ok(()) }
    }

    /// Returns the name used in evidence, such as "reply 2", if the piece is a whole reply, call, passage or context.
    pub fn name_as_part(&self, language: Language) -> Option<String> {
        let tool = self.label;
        Some(match self.source.origin {
            _ if !self.is_whole() => return None,
            Origin::Output => return None,
            Origin::Reply(number) | Origin::LostReply(number) => say!(language, "reply {number}", "第 {number} 轮回复"),
            Origin::Context => say!(language, "the context", "检索到的资料"),
            Origin::Passage(number) => say!(language, "passage {number}", "第 {number} 条资料"),
            Origin::Call(number) | Origin::BareCall(number) => {
                say!(language, "call {number}, of {tool}", "第 {number} 次调用（{tool}）")
            }
        })
    }
}

impl Unit {
    fn recorded(&self) -> Option<Recorded> {
        match self {
            Self::Replies => Some(Recorded::Replies),
            Self::ToolCalls => Some(Recorded::Calls),
            Self::Passages => Some(Recorded::Context),
            _ => None,
        }
    }
}

impl Step {
    /// Returns the part of a sample that the step selects from, or `None` for the final answer.
    pub fn recorded(&self) -> Option<Recorded> {
        match self.bare() {
            Self::Context => Some(Recorded::Context),
            Self::Call(_) => Some(Recorded::Calls),
            step => step.unit()?.recorded(),
        }
    }
}

impl Check {
    /// Returns whether the check, or any check nested in it, reads this part of a sample.
    pub fn reads(&self, part: Recorded) -> bool {
        self.has_part(&|check| {
            let own = match &check.test {
                Test::Calls(_) | Test::CallsOnly(_) | Test::CallsInOrder(_) | Test::CallsExactly(_) => {
                    Some(Recorded::Calls)
                }
                Test::Usage(_) => Some(Recorded::Usage),
                Test::Count(count) => count.of.recorded(),
                _ => None,
            };
            own == Some(part) || check.steps().any(|step| step.recorded() == Some(part))
        })
    }

    /// Returns whether the check can be applied to a single reply without the rest of the conversation.
    pub fn applies_to_any_reply(&self) -> bool {
        let is_of_each = self.scope.first() == Some(&Step::Each(Unit::Replies));
        self.reads_only_words() && (is_of_each || !self.reads(Recorded::Replies))
    }

    /// Returns whether the check reads any of the model's text, as opposed to its calls, the context or the usage.
    pub fn reads_words(&self) -> bool {
        let is_words = |part: Option<Recorded>| matches!(part, None | Some(Recorded::Replies));
        if let Some(first) = self.scope.iter().find(|step| !matches!(step, Step::IfTools(_))) {
            return is_words(first.recorded());
        }
        match &self.test {
            Test::All(parts) | Test::Any(parts) | Test::AtLeast { of: parts, .. } => {
                parts.iter().any(Self::reads_words)
            }
            Test::Not(part) => part.reads_words(),
            Test::Count(count) => is_words(count.of.recorded()),
            Test::Has(places) | Test::InOrder(places) | Test::Consecutive(places) => {
                places.iter().any(|place| is_words(place.recorded()))
            }
            Test::Calls(_) | Test::CallsOnly(_) | Test::CallsInOrder(_) | Test::CallsExactly(_) | Test::Usage(_) => {
                false
            }
            _ => true,
        }
    }

    /// Returns whether the check needs only the model's text.
    pub fn reads_only_words(&self) -> bool {
        ![Recorded::Calls, Recorded::Context, Recorded::Usage].into_iter().any(|part| self.reads(part))
    }
}
