//! Distinguishes the envelope that a server or an SDK puts around a reply from what the model wrote.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// Fields that a server puts around a reply, and that a model does not write.
const ENVELOPE_KEYS: [&str; 8] = [
    "status_code",
    "finish_reason",
    "stop_reason",
    "usageMetadata",
    "usage_metadata",
    "response_metadata",
    "token_usage",
    "system_fingerprint",
];

/// The start of an SDK's object as Python prints it, or of an API's stream of events.
static PRINTED: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?:ChatCompletion\w*|Completion|Message|ModelResponse|Response)\((?:id|content)=",
        r"(?:AIMessage\w*\()?content=(?s:.*) (?:additional_kwargs|response_metadata)=\{",
        r"\{'id': '(?:chatcmpl-|msg_|resp_)",
        r"<[A-Za-z_][0-9A-Za-z_.<> ]* at 0x[0-9A-Fa-f]+>$",
        r#"(?:event: [a-z_.]+\r?\n)?data: \{.*(?:"choices"|"message_start"|"response\.created")"#,
    ];
    Regex::new(&format!("^(?:{})", forms.join("|").replace(r"\w", "[A-Za-z]"))).expect("the pattern is valid")
});

/// Returns whether a text is a printed SDK object or an event stream, from which no reply can be read.
pub(super) fn is_printed(text: &str) -> bool {
    PRINTED.is_match(text)
}

/// Returns whether a value is clearly an API's or a framework's reply, whatever its column is called.
pub(super) fn is_certain(value: &Value) -> bool {
    let value = value.get(0).unwrap_or(value);
    let has = |key: &str| value.get(key).is_some();
    (has("choices") && value["object"].as_str().is_some_and(|kind| kind.contains("completion")))
        || (value["object"] == "response" && value["output"].is_array())
        || (value["type"] == "message" && has("stop_reason"))
        || (has("content") && has("response_metadata"))
        || value["candidates"][0]["content"]["parts"].is_array()
        || value["generations"][0][0]["text"].is_string()
        || value["message"]["role"] == "assistant"
        || (value["error"]["type"].is_string() && (value["type"] == "error" || value["error"].get("param").is_some()))
}

/// Returns whether an object that a log calls a response is probably a server's, rather than the model's own JSON.
pub(super) fn is_likely(value: &Value) -> bool {
    ENVELOPE_KEYS.iter().any(|key| value.get(key).is_some())
        || value["usage"]
            .as_object()
            .is_some_and(|counts| counts.keys().any(|key| key.to_lowercase().contains("token")))
        || (value.get("body").is_some() && (value["status"].is_u64() || value["statusCode"].is_u64()))
        || (value["error"]["message"].is_string()
            && value.as_object().is_some_and(|fields| fields.len() == 1 || value["error"]["type"].is_string()))
}
