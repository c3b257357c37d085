//! Builds a grader's input and parses its result.

use serde_json::{Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_models::{messages_as_json, vars_as_json};
use specprobe_types::record::{Answer, Verdict};
use specprobe_types::secrets::Secrets;
use specprobe_types::text::Language;
use specprobe_types::{Message, Sample, ToolCall, Usage, without_reasoning};

use crate::grader::Submission;

/// The maximum number of bytes of a reason that are kept as evidence.
const LONGEST_REASON: usize = 2000;

/// Returns the final answer and the files as one text, without the model's reasoning.
pub(super) fn output(sample: &Sample) -> String {
    let files = sample.files.iter().filter_map(|file| file.text.as_deref());
    let texts = [sample.answer()].into_iter().chain(files).map(without_reasoning).filter(|text| !text.is_empty());
    texts.collect::<Vec<_>>().join("\n\n")
}

/// Returns the case as an application receives it, plus its answer keys and its sample. Anything not recorded is null.
/// A numeric reference is given as text, because it is compared with the output, which is text.
pub(super) fn case(Submission { case, sample, .. }: Submission) -> Value {
    let Usage { seconds, input_tokens, output_tokens, cost, .. } = sample.usage;
    let calls: Vec<_> = sample.turns.iter().flat_map(Message::tool_calls).map(|call| tool_call(call, sample)).collect();
    json!({
        "id": case.id,
        "vars": vars_as_json(&case.vars),
        "messages": messages_as_json(&sample.input),
        "reference": case.reference().map(|(_, value)| value),
        "sample": {
            "turns": messages_as_json(&sample.turns),
            "tool_calls": (sample.records_tools || !calls.is_empty()).then_some(calls),
            "context": sample.context,
            "files": sample.files,
            "seconds": seconds,
            "input_tokens": input_tokens,
            "output_tokens": output_tokens,
            "cost": cost,
        },
    })
}

fn tool_call(call: &ToolCall, sample: &Sample) -> Value {
    // Ids need not be unique within a conversation, so take the first matching result after the call.
    let mut later = sample.turns.iter().skip_while(|turn| !turn.tool_calls().iter().any(|it| std::ptr::eq(it, call)));
    let result = later.find(|turn| matches!(turn, Message::ToolResult { call_id, .. } if *call_id == call.id));
    let written = if call.arguments.trim().is_empty() { "{}" } else { &call.arguments };
    let arguments = serde_json::from_str(written).unwrap_or_else(|_| Value::from(written));
    json!({"name": call.name, "arguments": arguments, "result": result.map(Message::text)})
}

/// Parses a program's output as JSON, also accepting Python's `True` and `False`.
pub(super) fn printed(text: String) -> Value {
    match text.trim() {
        "True" => true.into(),
        "False" => false.into(),
        json => serde_json::from_str(json).unwrap_or(Value::String(text)),
    }
}

/// Converts a boolean or `{pass, reason, score}` to an answer. Anything else is an error, even if it is truthy.
pub(super) fn answer(result: &Value, language: Language, secrets: &Secrets) -> Result<Answer, UiText> {
    let unusable = || tr!(grader_result_unusable, result = secrets.quote(result.to_string()));
    let has_passed = result.as_bool().or(result["pass"].as_bool()).ok_or_else(unusable)?;
    let score = Some(&result["score"]).filter(|score| !score.is_null());
    let score = score.map(|score| score.as_f64().ok_or_else(unusable)).transpose()?;
    let mut reason = match &result["reason"] {
        Value::Null => String::new(),
        Value::String(reason) => reason.trim().into(),
        other => other.to_string(),
    };
    secrets.hide(&mut reason);
    let evidence = match (reason.len(), has_passed) {
        (0, true) => language.pick("the grader passed it", "评分程序判定通过").into(),
        (0, false) => {
            language.pick("the grader failed it, and gave no reason", "评分程序判定不通过，未说明原因").into()
        }
        (1..=LONGEST_REASON, _) => reason,
        _ => format!("{}…", &reason[..reason.floor_char_boundary(LONGEST_REASON)]),
    };
    Ok(Answer { score, ..Answer::new(if has_passed { Verdict::Pass } else { Verdict::Fail }, evidence) })
}
