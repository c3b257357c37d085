//! Talking to model servers.

mod approval;
mod ask;
mod background;
mod budget;
mod chat;
mod complaint;
mod embed;
mod endpoint;
pub mod http;
mod program;
mod provider;
mod secrets;
mod server;
mod settings;
mod socket;
mod target;
mod tokens;
mod wire;

pub use approval::Approval;
pub use ask::{AskError, Asked, ask_checked, ask_json};
pub use budget::{Budget, Limits};
pub use chat::{CallError, Failure, Finish, Model, Reply, ReplySchema, Request, Tool};
pub use embed::Embedder;
pub use provider::key_variable;
pub use settings::{ModelSettings, Price};
pub use target::{Environment, SetupError, Target};
pub use tokens::estimate_tokens;
