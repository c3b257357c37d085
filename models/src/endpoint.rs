//! One model server: its address, its key, and how its replies are interpreted.

use jiff::Timestamp;
use serde_json::Value;
use specprobe_messages::tr;
use specprobe_types::Cancel;
use specprobe_types::record::Call;
use specprobe_types::reply::{SERVER_FAULTS, is_error};
use specprobe_types::secrets::Secrets;

use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::connection::Connection;
use crate::http::{HttpRequest, Method};
use crate::provider::Provider;
use crate::wire::Format;
use crate::{CallError, ModelSettings};

/// Where a model is served.
#[derive(Clone)]
pub(crate) struct Place {
    pub provider: &'static Provider,
    /// The format that the user chose, if any.
    pub api: Option<Format>,
    pub model: String,
    pub base: String,
    /// The URL's query including the `?`, or an empty string.
    pub query: String,
    /// `base` without any password, so that it is safe to show.
    pub public_address: String,
    /// The environment variable that holds the key. It is empty if no key is sent.
    pub key_variable: String,
}

impl Place {
    pub fn format(&self) -> Format {
        self.api.unwrap_or(self.provider.format)
    }

    pub fn is_at(&self, origin: &str) -> bool {
        self.public_address.strip_prefix(origin).is_some_and(|path| path.starts_with('/'))
    }
}

/// The API that a request is for.
#[derive(Clone, Copy)]
pub(crate) enum Service {
    Chat(Format),
    Embeddings,
}

pub(crate) struct Endpoint {
    pub place: Place,
    connection: Connection,
    headers: Vec<(String, String)>,
}

impl Endpoint {
    pub fn new(place: Place, key: Option<&str>, settings: &ModelSettings, secrets: Secrets, cancel: &Cancel) -> Self {
        let is_messages = place.format() == Format::Messages;
        let key = key.map(|key| match place.provider.name {
            _ if is_messages => ("x-api-key", key.into()),
            "azure" => ("api-key", key.into()),
            _ => ("authorization", format!("Bearer {key}")),
        });
        let version = is_messages.then(|| ("anthropic-version", "2023-06-01".into()));
        Self {
            connection: Connection::new(&place.base, settings, secrets, cancel),
            place,
            headers: key.into_iter().chain(version).map(|(name, value)| (name.into(), value)).collect(),
        }
    }

    /// Creates the record of a call that starts now.
    pub fn call(&self) -> Call {
        let (provider, requested_model) = (self.place.provider.telemetry_name.into(), self.place.model.as_str().into());
        Call { provider, requested_model, started: Timestamp::now(), ..Call::default() }
    }

    pub fn secrets(&self) -> &Secrets {
        &self.connection.secrets
    }

    pub fn error(&self, complaint: Complaint, call: Call) -> CallError {
        complaint.at(&self.place.public_address, call)
    }

    /// Posts `body` until `read` can parse the reply or the retries run out.
    pub fn post<T>(
        &self,
        service: Service,
        body: &Value,
        call: &mut Call,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<T, Complaint> {
        let (path, format) = match service {
            Service::Chat(format) => (format.path(), Some(format)),
            Service::Embeddings => ("/embeddings", None),
        };
        let url = format!("{}{path}{}", self.place.base, self.place.query);
        let request =
            HttpRequest { method: Method::Post, url, headers: self.headers.clone(), json: Some(body.to_string()) };
        let understand = |status, reply| self.understand(status, reply, &read);
        self.connection.send(&request, || format.map(Format::assembler), call, understand)
    }

    fn understand<T>(&self, status: u16, mut reply: Value, read: impl Fn(&Value) -> Option<T>) -> Result<T, Complaint> {
        let is_success = (200..300).contains(&status);
        // Read the model's text before masking, so that it is unchanged. Only errors are built from the masked reply.
        let understood = read(&reply);
        self.secrets().hide_within(&mut reply);
        if !is_success || is_error(&reply) {
            return Err(Complaint::of_error(status, &reply, self.place.provider.name, self.secrets()));
        }
        if let Some(reason) = SERVER_FAULTS.into_iter().find(|fault| reply["choices"][0]["finish_reason"] == *fault) {
            let cause = tr!(server_gave_up_with_reason, reason);
            return Err(Complaint::new(Cause::Fault, tr!(server_error_status, status, cause)));
        }
        understood.ok_or_else(|| {
            let reply = self.secrets().quote(reply.to_string());
            Complaint::new(Cause::Garbled, tr!(server_reply_in_wrong_format, reply))
        })
    }
}
