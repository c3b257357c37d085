//! Access control. The token keeps out other users of the machine, and the `Host` and `Origin` checks keep out other
//! sites in the user's browser.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, HeaderName, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use specprobe_app::Result;
use specprobe_messages::{UiText, tr};
use specprobe_report::html::SITE_POLICY;
use subtle::ConstantTimeEq;

pub struct Guard {
    port: u16,
    token: String,
}

#[derive(serde::Deserialize)]
struct Credentials {
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(UiText::verbatim)?;
        Ok(Self { port, token: format!("{:032x}", u128::from_ne_bytes(bytes)) })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn refusal(&self, request: &Request) -> Option<UiText> {
        let are_own = |name: HeaderName, scheme: &str| {
            let mut values = request.headers().get_all(name).iter();
            values.all(|value| value.to_str().is_ok_and(|it| it.strip_prefix(scheme).is_some_and(|it| self.is_own(it))))
        };
        if !request.headers().contains_key(HOST) || !are_own(HOST, "") || !are_own(ORIGIN, "http://") {
            return Some(tr!(site_refused_stranger));
        }
        let given = serde_urlencoded::from_str::<Credentials>(request.uri().query().unwrap_or_default());
        let has_token = given.is_ok_and(|given| given.token.as_bytes().ct_eq(self.token.as_bytes()).into());
        (!has_token).then(|| tr!(site_refused_token))
    }

    /// Tells whether a host with its port is this server. A browser leaves port 80 out.
    fn is_own(&self, authority: &str) -> bool {
        let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
        ["127.0.0.1", "localhost"].contains(&host) && port == self.port.to_string()
    }
}

/// Rejects unauthorised requests, and adds security headers to every response.
pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        // The refusal is plain text, because every HTML page has the token in its links.
        Some(reason) => (StatusCode::FORBIDDEN, reason.to_string()).into_response(),
        None => next.run(request).await,
    };
    let headers = [
        (CONTENT_SECURITY_POLICY, SITE_POLICY.as_str()),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
