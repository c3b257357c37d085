//! The content of a reply, independent of the API that it came from.

use super::finish::Finish;
use crate::message::ToolCall;
use crate::record::Call;

#[derive(Clone, Debug, Default)]
pub struct ReplyBody {
    pub text: String,
    pub tool_calls: Vec<ToolCall>,
    pub finish: Finish,
    /// The call details that the server reported, such as token counts.
    pub reported: Call,
}
