//! Lets another crate define a kind of model from this crate's parts.

use std::sync::Arc;

use serde_json::Value;
use specprobe_types::record::Call;

use crate::complaint::Complaint;
use crate::connection::Connection;
use crate::environment::{Environment, SetupError};
use crate::http::HttpRequest;
use crate::process::Supervision;
use crate::{CallError, Model, ModelSettings};

pub trait Custom: Send + Sync {
    fn open(self: Arc<Self>, opening: Opening) -> Result<Box<dyn Model>, SetupError>;
}

/// Everything that is needed to open a custom model.
pub struct Opening<'a> {
    pub name: String,
    pub identity: String,
    pub settings: &'a ModelSettings,
    pub environment: &'a Environment,
    pub supervision: Supervision,
}

/// Sends arbitrary HTTP requests to one server, with the usual retries.
pub struct Caller {
    connection: Connection,
    public_address: String,
}

impl Caller {
    pub fn new(origin: &str, public_address: String, Opening { settings, supervision, .. }: &Opening) -> Self {
        let connection = Connection::new(origin, settings, supervision.secrets.clone(), &supervision.cancel);
        Self { connection, public_address }
    }

    /// Sends a request, and returns the status and body (JSON, or else text) if `accepts` allows the status.
    pub fn send(
        &self,
        request: &HttpRequest,
        call: &mut Call,
        accepts: impl Fn(u16) -> bool,
    ) -> Result<(u16, Value), CallError> {
        let understand = |status, mut reply| {
            if accepts(status) {
                return Ok((status, reply));
            }
            self.connection.secrets.hide_within(&mut reply);
            Err(Complaint::of_error(status, &reply, "http", &self.connection.secrets))
        };
        let reply = self.connection.send(request, || None, call, understand);
        reply.map_err(|complaint| complaint.at(&self.public_address, call.clone()))
    }
}
