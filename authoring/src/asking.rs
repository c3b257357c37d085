//! Asking a model for a reply that has no fault.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use specprobe_messages::UiText;
use specprobe_models::{AskError, Model, Request, ask_checked};

/// Asks for a reply, and sends back what `fault` finds in it, a bounded number of times.
pub fn ask<T: DeserializeOwned + JsonSchema>(
    model: &dyn Model,
    request: Request,
    fault: impl Fn(&T) -> Option<UiText>,
) -> Result<T, AskError> {
    ask_checked(model, request, |reply: T| fault(&reply).map_or(Ok(reply), Err)).value
}
