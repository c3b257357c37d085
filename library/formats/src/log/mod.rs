//! Tables of saved outputs, batch results, logged requests and traces → saved outputs. All are read in batches.
//!
//! The formats differ in where they keep a request and a reply. What those say is read once, in `request` and `reply`.

mod envelope;
mod follow_ups;
pub mod identity;
mod json;
mod reader;
mod reply;
mod request;
mod row;
mod trace;

pub use reader::{Reader, read};
pub(crate) use reader::{holds_requests, requests};
pub use row::{Places, with_steps};
