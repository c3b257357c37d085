//! A sample as blocks of text: messages, tool calls, context and files, with the evidence marked in them.

use std::cell::Cell;
use std::ops::Range;

use specprobe_checks::{Document, Probe};
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Answer, RubricProbe, Trial, Verdict};
use specprobe_types::{Message, Sample, ToolCall};

use crate::text::{line, plain};

/// The most messages, passages or files that are shown of one sample.
const MOST_BLOCKS: usize = 200;

/// An input or a context of at most this many bytes and lines is shown unfolded.
const SHORT: usize = 700;
const FEW_LINES: usize = 5;

#[derive(PartialEq)]
pub struct Block {
    /// The block's CSS class.
    pub kind: &'static str,
    pub title: UiText,
    /// Its text, in pieces that are marked or not.
    pub parts: Vec<(String, Option<Mark>)>,
    /// Whether it is JSON, code or a table, which need a monospace font.
    pub is_code: bool,
    pub is_cut: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    /// The position in the rubric of the criterion whose evidence it is.
    pub criterion: usize,
}

/// Words that an answer rests on.
pub struct Quote<'a> {
    text: &'a str,
    /// Where in the final answer to begin looking for them.
    from: usize,
    mark: Mark,
}

#[derive(Default)]
pub struct Transcript {
    pub input: Vec<Block>,
    /// `None` if it was not recorded.
    pub context: Option<Vec<Block>>,
    /// What followed the input, and then the files.
    pub turns: Vec<Block>,
    /// How many blocks are not shown.
    pub left_out: usize,
}

impl Transcript {
    /// Shows at most `longest` bytes of the answer, and three times as much of all the rest. The quotes of `trial`
    /// are marked.
    pub fn of(sample: &Sample, trial: &Trial, longest: usize) -> Self {
        let (quotes, room, left_out) = (Quote::all(sample, trial), Cell::new(longest * 3), Cell::new(0));
        let block = |kind, title, text: &str, quotes: &[Quote]| {
            let allowed = longest.min(room.get());
            room.set(room.get().saturating_sub(text.len().min(allowed)));
            Block::new(kind, title, text, quotes, allowed)
        };
        let few = |count: usize| {
            left_out.set(left_out.get() + count.saturating_sub(MOST_BLOCKS));
            count.min(MOST_BLOCKS)
        };
        let tool_of = |id: &str| {
            let calls = sample.input.iter().chain(&sample.turns).flat_map(calls_in);
            calls.filter(|call| call.id == id).map(|call| call.name.as_str()).next().unwrap_or(id).to_owned()
        };
        let blocks = |message: &Message| -> Vec<_> {
            let said = match message {
                Message::System(text) => Some(block("system", tr!(transcript_system), text, &[])),
                Message::User(text) => Some(block("user", tr!(transcript_user), text, &[])),
                Message::ToolResult { call_id, text } => {
                    Some(block("tool", tr!(transcript_result, tool = tool_of(call_id)), text, &[]))
                }
                Message::Assistant { text, tool_calls } if text.is_empty() && !tool_calls.is_empty() => None,
                Message::Assistant { text, .. } if std::ptr::eq(text.as_str(), sample.answer()) => {
                    let is_only_files = text.is_empty() && !sample.files.is_empty();
                    (!is_only_files).then(|| Block::new("answer", tr!(page_role_answer), text, &quotes, longest))
                }
                Message::Assistant { text, .. } => Some(block("assistant", tr!(transcript_assistant), text, &[])),
            };
            let call = |call: &ToolCall| block("tool", tr!(transcript_call, tool = &call.name), &call.arguments, &[]);
            said.into_iter().chain(calls_in(message).iter().take(few(calls_in(message).len())).map(call)).collect()
        };
        // The last messages matter most, so the earliest are left out.
        let last = |messages: &[Message]| {
            Vec::from_iter(messages[messages.len() - few(messages.len())..].iter().flat_map(blocks))
        };
        let mut turns = last(&sample.turns);
        let elsewhere: Vec<_> =
            Quote::all(sample, trial).into_iter().filter(|it| !sample.answer().contains(it.text)).collect();
        turns.extend(sample.files[..few(sample.files.len())].iter().map(|file| {
            block(
                "answer",
                tr!(page_role_file, name = &file.name),
                file.text.as_deref().unwrap_or_default(),
                &elsewhere,
            )
        }));
        let passage = |(text, number): (&String, u32)| block("passage", tr!(transcript_passage, number), text, &[]);
        let input = last(&sample.input);
        let context = sample.context.as_ref().map(|all| all[..few(all.len())].iter().zip(1..).map(passage).collect());
        Self { input, context, turns, left_out: left_out.get() }
    }

    pub fn left_out_note(&self) -> UiText {
        tr!(page_blocks_left_out, count = self.left_out)
    }
}

pub fn is_short(blocks: &[Block]) -> bool {
    let lines = blocks.iter().flat_map(|block| &block.parts).map(|(text, _)| text.lines().count());
    lines.sum::<usize>() <= FEW_LINES && blocks.iter().map(Block::size).sum::<usize>() <= SHORT
}

/// Returns the first words of the last block, which stand for all of them while they are folded.
pub fn opening(blocks: &[Block]) -> String {
    blocks.last().map(|block| line(&block.parts[0].0, 200)).unwrap_or_default()
}

pub fn context_title(passages: &[Block]) -> UiText {
    tr!(page_context, count = passages.len())
}

fn calls_in(message: &Message) -> &[ToolCall] {
    match message {
        Message::Assistant { tool_calls, .. } => tool_calls,
        _ => &[],
    }
}

impl Block {
    fn new(kind: &'static str, title: UiText, whole: &str, quotes: &[Quote], longest: usize) -> Self {
        let text = &whole[..whole.floor_char_boundary(longest)];
        let mut spans = Vec::<(Range<usize>, Mark)>::new();
        for (span, mark) in quotes.iter().filter_map(|quote| Some((quote.place_in(text)?, quote.mark))) {
            if spans.iter().all(|(other, _)| span.end <= other.start || span.start >= other.end) {
                spans.push((span, mark));
            }
        }
        spans.sort_by_key(|(span, _)| span.start);
        let (mut parts, mut done) = (Vec::new(), 0);
        for (span, mark) in spans {
            parts.extend([(plain(&text[done..span.start]), None), (plain(&text[span.clone()]), Some(mark))]);
            done = span.end;
        }
        parts.push((plain(&text[done..]), None));
        let is_code = kind == "tool"
            || text.trim_start().starts_with(['{', '['])
            || text.contains("```")
            || text.contains("|\n|");
        Self { kind, title, parts, is_code, is_cut: text.len() < whole.len() }
    }

    pub fn size(&self) -> usize {
        self.parts.iter().map(|(text, _)| text.len()).sum()
    }
}

impl<'a> Quote<'a> {
    /// Failures come first, so that they win where two quotes overlap.
    fn all(sample: &Sample, trial: &'a Trial) -> Vec<Self> {
        let (output, document) = (sample.answer(), Document::new(sample));
        // If a quote occurs more than once, ask its check which occurrence it meant.
        let from = |probe: &RubricProbe, text: &str| match Probe::from_record(probe) {
            Some(Probe::Check(check)) if output.find(text) != output.rfind(text) => {
                check.quote_offset(&document, trial.rubric.language)
            }
            _ => None,
        };
        let mut quotes = Vec::new();
        for (criterion, outcome) in trial.outcomes().enumerate() {
            for (probe, answer) in outcome.probes() {
                let Answer { quote: Some(text), verdict, .. } = answer.graded() else { continue };
                let mark = Mark { verdict: *verdict, criterion };
                quotes.push(Self { text, from: from(probe, text).unwrap_or(0), mark });
            }
        }
        quotes.sort_by_key(|quote| quote.mark.verdict != Verdict::Fail);
        quotes
    }

    fn place_in(&self, text: &str) -> Option<Range<usize>> {
        let start = self.from + text.get(self.from..)?.find(self.text)?;
        Some(start..start + self.text.len()).filter(|span| !span.is_empty())
    }
}
