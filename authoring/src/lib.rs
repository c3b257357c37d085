//! From a request to a spec, and a spec that steers a model.

pub mod confirm;
pub mod context;
mod edit;
mod prompts;
pub mod task;
pub mod versions;
mod words;
