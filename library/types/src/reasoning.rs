//! Separates the reasoning at the start of a model's reply from its answer.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::is_han;

/// The pairs of markers that open and close reasoning.
const MARKERS: [(&str, &str); 12] = [
    // DeepSeek, Qwen, GLM and many others
    ("<think>", "</think>"),
    // Mistral, Seed, MiniMax and Kimi
    ("[THINK]", "[/THINK]"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("◁think▷", "◁/think▷"),
    // Gemma, gpt-oss, Command and OpenThinker
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    // Prompts may ask for these too. No chat template opens them.
    ("<thought>", "</thought>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
];
/// The number of leading `MARKERS` that a chat template may open itself, leaving only the closing marker in the reply.
const OPENED_BY_TEMPLATES: usize = 9;

/// The markers that some models put around the answer after their reasoning.
const ANSWER_MARKERS: [(&str, &str); 3] =
    [("<|START_RESPONSE|>", "<|END_RESPONSE|>"), ("<|begin_of_solution|>", "<|end_of_solution|>"), ("", "<|return|>")];

/// Returns the part of a reply that follows its leading reasoning. It is empty if the reasoning never ends.
pub fn without_reasoning(reply: &str) -> &str {
    answer(reply).unwrap_or(&reply[reply.len()..])
}

/// Returns whether a reply ends inside its leading reasoning, and so has no answer.
pub fn ends_in_reasoning(reply: &str) -> bool {
    opening(reply).is_some() && answer(reply).is_none()
}

fn answer(reply: &str) -> Option<&str> {
    let mut rest = reply;
    while let Some(close) = opening(rest) {
        let ends = || rest.match_indices(close).map(|(at, _)| (&rest[..at], &rest[at + close.len()..]));
        let (_, after) = ends().find(|(before, after)| !is_quoted(before, after)).or_else(|| ends().next())?;
        rest = after.trim_start();
    }
    let after_reasoning = if rest.len() < reply.len() { Some(rest) } else { after_lone_closing(reply) };
    Some(after_reasoning.map_or(reply, unwrapped))
}

/// Returns the matching closing marker if `text` starts with an opening marker.
fn opening(text: &str) -> Option<&'static str> {
    let text = text.trim_start();
    MARKERS.iter().find(|(open, _)| text.starts_with(open)).map(|(_, close)| *close)
}

/// Returns the text after a closing marker that has no opening marker, unless the reply is only mentioning the marker.
fn after_lone_closing(reply: &str) -> Option<&str> {
    static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
        let closings = MARKERS[..OPENED_BY_TEMPLATES].iter().map(|(_, close)| regex::escape(close));
        Regex::new(&Vec::from_iter(closings).join("|")).expect("it is valid")
    });
    // Most replies have none, which one pass can tell.
    CLOSING.find(reply)?;
    let mut markers = MARKERS[..OPENED_BY_TEMPLATES].iter().filter(|(_, close)| reply.contains(close));
    markers.find_map(|(open, close)| {
        let (before, after) = reply.split_once(close)?;
        let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(reply).is_ok();
        let is_in_code = before.matches("```").count() % 2 == 1;
        let is_text = is_in_code || is_quoted(before, after) || is_in_sentence(before, after) || is_json();
        (!is_text && !before.contains(open)).then(|| after.trim_start())
    })
}

fn is_quoted(before: &str, after: &str) -> bool {
    let marks = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」')];
    marks.iter().any(|&(open, close)| before.ends_with(open) && after.starts_with(close))
}

/// Returns whether a marker is in the middle of a sentence. Real reasoning stops at the end of a sentence or line.
fn is_in_sentence(before: &str, after: &str) -> bool {
    let follows_word = before.ends_with(' ') && before.trim_end_matches(' ').ends_with(char::is_alphanumeric);
    let is_between_han = before.ends_with(is_han) && after.starts_with(is_han);
    follows_word || is_between_han || after.starts_with(['.', ',', ';', ')', '。', '，', '；', '）'])
}

fn unwrapped(answer: &str) -> &str {
    ANSWER_MARKERS.iter().fold(answer, |answer, (open, close)| match answer.strip_prefix(open) {
        Some(inside) => inside.trim_end().strip_suffix(close).unwrap_or(inside).trim_start(),
        None => answer,
    })
}
