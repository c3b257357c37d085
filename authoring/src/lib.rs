//! Turns a request into a spec, and uses a spec to steer a model.

mod asking;
pub mod chat;
pub mod confirm;
pub mod context;
pub mod draft;
pub mod drift;
mod edit;
mod prompts;
pub mod revision;
pub mod scenarios;
pub mod task;
pub mod versions;
mod words;
