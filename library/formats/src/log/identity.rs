//! Generates ids for cases that a log does not name. They are hashes of the input, so two logs of the same questions
//! can be compared.

use specprobe_types::{Case, Message, Script, text};

use super::request::QUESTION_KEYS;
use crate::output::SavedOutput;

impl SavedOutput {
    /// Returns an id based on the user's messages, if there are any.
    pub fn words_id(&self) -> Option<String> {
        self.question
            .as_deref()
            .map_or_else(|| of_words(user_words(&self.sample.input)), |question| of_words([question]))
    }

    /// Returns an id based on the whole input, if there is any.
    pub fn input_id(&self) -> Option<String> {
        of_input(&self.sample.input)
    }
}

/// Returns the ids that a log could give a spec's case: from its whole input, its user messages and its question.
pub fn of_case(case: &Case, script: &Script) -> Vec<String> {
    let words = user_words(&script.opening).chain(script.extras.later_turns.iter().map(String::as_str));
    let questions = case.vars.iter().filter(|(name, _)| QUESTION_KEYS.contains(&name.to_lowercase().as_str()));
    let ids = [of_input(&script.opening), of_words(words)].into_iter();
    ids.chain(questions.map(|(_, question)| of_words([question.as_str()]))).flatten().collect()
}

/// Builds an id from the user's messages. It is unaffected by the system prompt or the model's earlier replies.
fn of_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let words: Vec<_> = words.into_iter().map(str::trim).collect();
    (!words.is_empty()).then(|| format!("case-{}", &text::fingerprint(words.join("\0"))[..12]))
}

/// Builds an id from a whole input, to distinguish cases with the same user messages.
fn of_input(messages: &[Message]) -> Option<String> {
    // The extra empty string keeps this id distinct from `of_words`, even if the input has only user messages.
    messages.first().and_then(|_| of_words(messages.iter().map(Message::text).chain([""])))
}

pub(super) fn user_words(messages: &[Message]) -> impl Iterator<Item = &str> {
    messages.iter().filter(|message| matches!(message, Message::User(_))).map(Message::text)
}
