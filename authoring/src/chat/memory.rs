//! What a model is shown of earlier turns: the last few as they were, and a short summary of the rest.

use schemars::JsonSchema;
use serde::Deserialize;
use specprobe_messages::tr;
use specprobe_models::{AskError, Model, Request, estimate_tokens};
use specprobe_running::conversation::as_sent;
use specprobe_types::Message;
use specprobe_types::text::Language;

use super::transcript::{Entry, Transcript, Turn};
use crate::asking::ask;
use crate::prompts;

/// The most earlier turns, and tokens of them, that are sent as they were. Past either, the summary takes in turns
/// until half is left, so that it is rewritten only every few turns.
const RECENT_TURNS: usize = 8;
const RECENT_TOKENS: u64 = 8000;
/// The length that the summary is asked to keep to. Up to twice as much is accepted.
const SUMMARY_TOKENS: u64 = 500;
/// The most characters of one turn that the summary is written from.
const SUMMARISED_CHARACTERS: usize = 12_000;

#[derive(Deserialize, JsonSchema)]
struct Summary {
    summary: String,
}

/// Has the model fold the oldest turns into the summary, if those before the last one have outgrown their room.
pub fn summarise(model: &dyn Model, transcript: &Transcript, language: Language) -> Result<Option<Entry>, AskError> {
    let earlier = &transcript.turns[transcript.summarised..transcript.turns.len() - 1];
    let fits = |turns: &[Turn], share: u8| {
        let tokens: u64 = turns.iter().flat_map(sent).map(|message| tokens_of(&message)).sum();
        turns.len() <= RECENT_TURNS / usize::from(share) && tokens <= RECENT_TOKENS / u64::from(share)
    };
    if fits(earlier, 1) {
        return Ok(None);
    }
    let folded = (1..earlier.len()).find(|&count| fits(&earlier[count..], 2)).unwrap_or(earlier.len());
    let numbered = earlier[..folded].iter().zip(transcript.summarised + 1..).filter(|(turn, _)| !turn.is_abandoned);
    let turns: Vec<_> = numbered.map(|(turn, number)| shortened(&written(turn, number))).collect();
    let values = [("summary", transcript.summary.as_str()), ("turns", &turns.join("\n\n"))];
    let fault = |Summary { summary }: &Summary| match estimate_tokens(summary.trim()) {
        0 => Some(tr!(reply_field_empty, field = "summary")),
        tokens => (tokens > 2 * SUMMARY_TOKENS).then(|| tr!(chat_summary_too_long)),
    };
    let Summary { summary } = ask(model, Request::user(prompts::CHAT_SUMMARISE.fill(language, &values)), fault)?;
    Ok(Some(Entry::Summary { text: summary.trim().into(), turns: transcript.summarised + folded }))
}

/// Returns the turns that the summary does not cover, and the last turn's opening message.
pub(super) fn recent(transcript: &Transcript) -> Vec<Message> {
    let Some((last, earlier)) = transcript.turns[transcript.summarised..].split_last() else { return Vec::new() };
    earlier.iter().flat_map(sent).chain([last.messages[0].clone()]).collect()
}

/// Returns one turn in full, for a model that needs what the summary left out.
pub fn recall(transcript: &Transcript, number: usize) -> Option<String> {
    let turn = transcript.turns.get(number.checked_sub(1)?).filter(|turn| !turn.is_abandoned)?;
    Some(written(turn, number))
}

/// Returns a turn's messages in the form that every server accepts: none empty, and each tool call with its result.
fn sent(turn: &Turn) -> Vec<Message> {
    let is_answered = |id: &str| {
        turn.messages.iter().any(|message| matches!(message, Message::ToolResult { call_id, .. } if call_id == id))
    };
    let sendable = |message: &Message| match as_sent(message) {
        Message::Assistant { text, mut tool_calls } => {
            tool_calls.retain(|call| is_answered(&call.id));
            (!text.trim().is_empty() || !tool_calls.is_empty()).then_some(Message::Assistant { text, tool_calls })
        }
        other => Some(other),
    };
    turn.messages.iter().filter(|_| !turn.is_abandoned).filter_map(sendable).collect()
}

fn tokens_of(message: &Message) -> u64 {
    let arguments = message.tool_calls().iter().map(|call| estimate_tokens(&call.arguments));
    estimate_tokens(message.text()) + arguments.sum::<u64>()
}

/// Writes what was said in a turn, and its final deliverable. What other tools did is in the spec.
fn written(turn: &Turn, number: usize) -> String {
    let said =
        turn.messages.iter().filter(|message| !message.text().trim().is_empty()).filter_map(|message| match message {
            Message::User(text) => Some(format!("[turn {number}, user]\n{text}")),
            Message::Assistant { text, .. } => Some(format!("[turn {number}, assistant]\n{text}")),
            Message::System(_) | Message::ToolResult { .. } => None,
        });
    let deliverable = turn.deliverables.last().map(|it| format!("[turn {number}, deliverable]\n{}", it.text));
    said.chain(deliverable).collect::<Vec<_>>().join("\n")
}

/// Keeps the two ends of a long turn.
fn shortened(text: &str) -> String {
    let half = SUMMARISED_CHARACTERS / 2;
    match text.char_indices().nth(half).zip(text.char_indices().nth_back(half)) {
        Some(((head, _), (tail, _))) if head < tail => format!("{}\n[…]\n{}", &text[..head], &text[tail..]),
        _ => text.into(),
    }
}
