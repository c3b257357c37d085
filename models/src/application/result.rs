//! Reads what an application returns: either text, or an object with `output` and optional details.

use serde_json::{Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::Message;
use specprobe_types::record::Call;
use specprobe_types::reply::{is_error, tool_call};
use specprobe_types::secrets::Secrets;

use crate::{Price, Reply};

/// The keys under which common libraries keep a retrieved passage's text.
const PASSAGE_KEYS: [&str; 3] = ["text", "page_content", "content"];

/// Converts an application's result into the reply to `call`, or returns what is wrong with it.
pub(super) fn read(mut result: Value, call: &Call, price: Option<Price>, secrets: &Secrets) -> Result<Reply, UiText> {
    let quoted = |value: &Value| secrets.quote(value.to_string());
    if let Value::String(text) = result {
        return Ok(Reply::of_text(text, call.clone()));
    } else if result["output"] == "" && reports_error(&result) {
        return Err(UiText::verbatim(secrets.quote(text(result["error"].take()))));
    } else if result["output"].is_null() {
        return Err(tr!(application_without_output, result = quoted(&result)));
    }
    let (input_tokens, output_tokens) = (result["input_tokens"].as_u64(), result["output_tokens"].as_u64());
    let mut call = Call { input_tokens, output_tokens, ..call.clone() };
    call.cost = result["cost"].as_f64().filter(|&cost| cost >= 0.0).or_else(|| price?.of_call(&call));
    let steps =
        |calls| steps(listed(calls)).ok_or_else(|| tr!(application_tool_calls_malformed, calls = quoted(calls)));
    let steps = result.get("tool_calls").filter(|calls| !calls.is_null()).map(steps).transpose()?;
    let context = result.get("context").filter(|context| !context.is_null());
    let context = context.map(|passages| listed(passages).iter().filter_map(passage).collect());
    Ok(Reply { steps, context, ..Reply::of_text(text(result["output"].take()), call) })
}

/// Returns whether a reply holds a real error. Many services always send an `error` field, and leave it empty or false
/// on success.
pub(super) fn reports_error(reply: &Value) -> bool {
    let none = [json!(false), json!(0), json!(""), json!([]), json!({})];
    is_error(reply) && !none.contains(&reply["error"])
}

/// Converts tool calls into messages: one per call, then one for its `result` if it has one. Returns `None` if a call
/// has no name.
fn steps(calls: &[Value]) -> Option<Vec<Message>> {
    let mut steps = Vec::new();
    for (number, written) in (1..).zip(calls) {
        let mut call = Some(tool_call(written)).filter(|call| !call.name.is_empty())?;
        if call.id.is_empty() {
            call.id = format!("call_{number}");
        }
        let result = |result: &Value| Message::ToolResult { call_id: call.id.clone(), text: text(result.clone()) };
        let result = written.get("result").map(result);
        steps.push(Message::Assistant { text: String::new(), tool_calls: vec![call] });
        steps.extend(result);
    }
    Some(steps)
}

fn passage(written: &Value) -> Option<String> {
    let words = PASSAGE_KEYS.iter().map(|key| &written[key]).find(|words| words.is_string());
    (!written.is_null()).then(|| text(words.unwrap_or(written).clone()))
}

pub(super) fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

fn text(value: Value) -> String {
    if let Value::String(text) = value { text } else { value.to_string() }
}
