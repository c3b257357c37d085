//! What the model did in each of its turns.

use crate::message::{Message, ToolCall};
use crate::sample::Sample;

impl Sample {
    /// Returns the messages that followed each user turn. Assistant messages in the input are excluded.
    pub fn model_turns(&self) -> impl Iterator<Item = &[Message]> {
        self.turns.split(|message| matches!(message, Message::User(_)))
    }

    /// Returns the calls that the model made, in order, or `None` if they were not recorded.
    pub fn recorded_calls(&self) -> Option<impl Iterator<Item = &ToolCall>> {
        let calls = || self.turns.iter().flat_map(Message::tool_calls);
        (self.records_tools || calls().next().is_some()).then(calls)
    }
}
