//! Asks a model for a typed reply and validates it.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use specprobe_messages::UiText;
use specprobe_models::{AskError, Model, Request, ask_checked};

/// Asks for a JSON reply. If `fault` finds a problem, the model is told and gets one more try.
pub fn ask<T: DeserializeOwned + JsonSchema>(
    model: &dyn Model,
    request: Request,
    fault: impl Fn(&T) -> Option<UiText>,
) -> Result<T, AskError> {
    ask_checked(model, request, |reply: T| fault(&reply).map_or(Ok(reply), Err)).value
}
