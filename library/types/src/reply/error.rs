//! Extracts the error from a server's response.

use serde_json::Value;

/// Returns whether a response body reports an error, regardless of the HTTP status.
pub fn is_error(body: &Value) -> bool {
    !error_field(body).is_null() || body["type"] == "error" || body["object"] == "error"
}

/// Returns the body's error field, or null. Gemini wraps it in a list, and OpenRouter may put it inside the choice.
fn error_field(body: &Value) -> &Value {
    let places = [&body["error"], &body[0]["error"], &body["choices"][0]["error"]];
    places.into_iter().find(|error| !error.is_null()).unwrap_or(&Value::Null)
}

/// Returns the error in a body, or the body itself if that is the error.
pub fn error_within(body: &Value) -> &Value {
    Some(error_field(body)).filter(|error| !error.is_null()).unwrap_or(body)
}

/// Returns the error's message, followed by the upstream provider's message if a gateway included one.
pub fn words_of(error: &Value) -> String {
    let own =
        |error: &Value| error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), Into::into);
    match &error["metadata"]["raw"] {
        Value::Null => own(error),
        raw => {
            let parsed = raw.as_str().and_then(|json| serde_json::from_str(json).ok());
            format!("{}: {}", own(error), own(error_within(parsed.as_ref().unwrap_or(raw))))
        }
    }
}
