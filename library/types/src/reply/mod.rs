//! Parses the JSON replies of model APIs. Live calls and logs both use this code, so they always agree.

mod body;
mod chat_completions;
mod error;
mod finish;
mod messages;
mod parts;
mod responses;

pub use body::ReplyBody;
pub use error::{error_within, is_error, words_of};
pub use finish::{Finish, SERVER_FAULTS};
pub use parts::{items, positive, string, text_of_blocks, tool_call};
use serde_json::Value;

/// Each parser returns `None` if the reply is not in its format.
impl ReplyBody {
    pub fn of_chat_completions(reply: &Value) -> Option<Self> {
        Some(chat_completions::read(reply)?.identified(reply))
    }

    /// Parses a reply from the Responses API. `sent` is the request, or null if it is unknown.
    pub fn of_responses(reply: &Value, sent: &Value) -> Option<Self> {
        Some(responses::read(reply, sent)?.identified(reply))
    }

    pub fn of_messages(reply: &Value) -> Option<Self> {
        Some(messages::read(reply)?.identified(reply))
    }

    fn identified(mut self, reply: &Value) -> Self {
        self.reported.served_model = string(&reply["model"]).map(Into::into);
        self.reported.response_id = string(&reply["id"]);
        self.reported.system_fingerprint = string(&reply["system_fingerprint"]).map(Into::into);
        self
    }
}
