//! A request to a page, as plain values.

use axum::body::Bytes;
use axum::http::Uri;
use serde::de::DeserializeOwned;
use specprobe_app::{Error, Result};
use specprobe_messages::tr;

pub struct Request {
    pub uri: Uri,
    /// Empty unless a form was sent.
    pub body: Bytes,
}

impl Request {
    pub fn query<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_str(self.uri.query().unwrap_or_default()).map_err(malformed)
    }

    pub fn form<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_bytes(&self.body).map_err(malformed)
    }
}

pub fn malformed(cause: impl ToString) -> Error {
    Error::bad_input(tr!(site_malformed, cause = cause.to_string()), tr!(site_use_menu))
}
