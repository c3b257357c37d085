//! Talking to model servers.

mod chat;
pub mod http;

pub use chat::{
    CallError, Failure, Finish, Message, Model, Reply, ReplySchema, Request, Tool, ToolCall, without_reasoning,
};
