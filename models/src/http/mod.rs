//! HTTP requests and downloads. No other module knows which client library is used.

mod client;
mod config;
mod download;
mod error;
mod socket;

pub(crate) use client::{Client, Response, Timeouts};
pub use client::{HttpRequest, MAX_CONCURRENCY, Method, REPLY_LIMIT};
pub use config::public_address;
pub use download::Download;
pub use error::HttpError;
