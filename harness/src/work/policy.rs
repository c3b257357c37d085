//! The policy, which decides the agent's next step. It keeps no state, so work can stop and resume at any point.

use specprobe_messages::{UiText, tr};
use specprobe_models::{CallError, Finish, Model, Request};
use specprobe_types::record::{Call, Unscored};
use specprobe_types::{Message, ToolCall, without_reasoning};

use super::ledger::Ledger;
use super::tools;

const INSTRUCTIONS: &str = include_str!("../prompts/work.md");

pub trait Policy {
    /// Decides the next turn from the transcript, and records any model call in the ledger.
    fn next(&self, transcript: &[Message], ledger: &mut Ledger) -> Result<Turn, CallError>;
}

pub enum Turn {
    /// A reply. If it has no tool calls, it claims that the work is done.
    Reply {
        text: String,
        tool_calls: Vec<ToolCall>,
    },
    GiveUp(UiText),
    /// The reply was cut short, for the given reason.
    Incomplete(Unscored, UiText),
}

pub struct ModelPolicy(pub Box<dyn Model>);

impl Policy for ModelPolicy {
    fn next(&self, transcript: &[Message], ledger: &mut Ledger) -> Result<Turn, CallError> {
        let request = Request {
            system: Some(INSTRUCTIONS.into()),
            messages: transcript.to_vec(),
            tools: tools::definitions(),
            ..Request::default()
        };
        let reply = self.0.chat(&request).inspect_err(|error| ledger.calls.push(Call::clone(&error.call)))?;
        ledger.calls.push(reply.call);
        Ok(match reply.finish {
            Finish::Complete => {
                Turn::Reply { text: without_reasoning(&reply.text).into(), tool_calls: reply.tool_calls }
            }
            Finish::Refused => Turn::GiveUp(tr!(try_model_declined)),
            Finish::CutOff => Turn::Incomplete(Unscored::CutOff, tr!(try_reply_cut_off)),
            Finish::Aborted => Turn::Incomplete(Unscored::WorkStopped, tr!(try_reply_aborted)),
        })
    }
}
