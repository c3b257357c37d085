//! What a span's attributes mean in OpenTelemetry's GenAI conventions, in OpenInference's and in Langfuse's.

use serde_json::{Value, json};
use specprobe_types::Usage;
use specprobe_types::reply::{items, string};

use super::attributes::{into_items, take_list};
use super::langfuse;
use super::span::{Kind, Span};
use crate::log::json::{amount, count, embedded, first, take_first};
use crate::log::reply::Reply;
use crate::transcript::{self, text_of};

/// What OpenInference writes in place of a value that it was told to hide.
const HIDDEN: &str = "__REDACTED__";

const KIND: &[&str] = &[
    "langfuse.observation.type",
    "openinference.span.kind",
    "gen_ai.operation.name",
    "llm.request.type",
    "traceloop.span.kind",
];
const INPUT: &[&str] = &[
    "gen_ai.input.messages",
    "gen_ai.tool.call.arguments",
    "langfuse.observation.input",
    "langfuse.trace.input",
    "input.value",
    "traceloop.entity.input",
];
const OUTPUT: &[&str] = &[
    "gen_ai.output.messages",
    "gen_ai.tool.call.result",
    "gen_ai.retrieval.documents",
    "langfuse.observation.output",
    "langfuse.trace.output",
    "output.value",
    "traceloop.entity.output",
];
/// The lists that are flattened into numbered keys.
const LISTED_INPUT: &[&str] = &["llm.input_messages", "gen_ai.prompt"];
const LISTED_OUTPUT: &[&str] =
    &["llm.output_messages", "gen_ai.completion", "reranker.output_documents", "retrieval.documents"];

/// Reads all of a span that its attributes tell.
pub(super) fn read(mut attributes: Value) -> Span {
    let mut list =
        |prefixes: &[&str]| prefixes.iter().map(|prefix| take_list(&mut attributes, prefix)).find(Value::is_array);
    let (listed_input, listed_output, tools) = (list(LISTED_INPUT), list(LISTED_OUTPUT), list(&["llm.tools"]));
    let tools = tools.map(|tools| into_items(tools).map(|mut tool| take_first(&mut tool, &["json_schema"])).collect());
    let has_messages = [&listed_input, &listed_output].iter().any(|it| it.as_ref().is_some_and(is_chat))
        || !first(&attributes, &[INPUT[0], OUTPUT[0]]).is_null();
    let mut take = |keys: &[&str]| Some(take_first(&mut attributes, keys)).filter(|value| !value.is_null());
    let (input, output) = (take(INPUT), take(OUTPUT));
    let (system, tools) = (take(&["gen_ai.system_instructions"]), tools.or(take(&["gen_ai.tool.definitions"])));
    // The API's own reply says more than the messages that were copied from it, such as why it ended.
    let is_whole =
        output.as_ref().is_some_and(|output| listed_output.is_some() && Reply::of_api(&embedded(output)).is_some());
    let output = if is_whole && listed_output.as_ref().is_some_and(|listed| !is_hidden(listed)) {
        output
    } else {
        listed_output.or(output)
    };
    let shown = |value: Option<Value>| value.filter(|value| !is_hidden(value)).unwrap_or_default();

    let get = |keys: &[&str]| first(&attributes, keys);
    let reasons = get(&["gen_ai.response.finish_reasons", "llm.finish_reason"]);
    // Conventions keep gaining operations, so a span whose operation is unknown is judged by what it holds.
    let is_call = has_messages || (get(KIND).is_null() && attributes["gen_ai.system"].is_string());
    let by_content = match output {
        _ if is_call => Kind::Model,
        Some(_) => Kind::Step,
        None => Kind::Other,
    };
    let mut span = Span {
        kind: get(KIND).as_str().and_then(kind).unwrap_or(by_content),
        is_root: attributes["langfuse.internal.is_app_root"] == true,
        name: string(get(&["gen_ai.tool.name", "tool.name"])).unwrap_or_default(),
        call_id: string(get(&["gen_ai.tool.call.id", "tool.id"])),
        input: shown(listed_input.or(input)),
        output: shown(output),
        system: shown(system),
        tools: shown(tools),
        finish_reason: string(reasons.get(0).unwrap_or(reasons)),
        error: string(get(&["error.type"])),
        usage: Usage {
            input_tokens: count(get(&[
                "gen_ai.usage.input_tokens",
                "gen_ai.usage.prompt_tokens",
                "llm.token_count.prompt",
            ])),
            output_tokens: count(get(&[
                "gen_ai.usage.output_tokens",
                "gen_ai.usage.completion_tokens",
                "llm.token_count.completion",
            ])),
            cost: amount(get(&["llm.cost.total", "gen_ai.usage.cost"])),
            ..Usage::default()
        },
        spec: string(get(&["specprobe.spec"])),
        case: Some(text_of(get(&["specprobe.case"]))).filter(|case| !case.is_empty()),
        ..Span::default()
    };
    let details = ["usage_details", "cost_details", "model.parameters"];
    langfuse::add_details(&mut span, details.map(|name| &attributes[format!("langfuse.observation.{name}")]));
    span
}

/// Reads what an event adds to its span: all of a call's details, or in older versions one message.
pub(super) fn event(name: &str, body: Value, attributes: Value) -> Span {
    let mut body = embedded(if body.is_null() { &attributes["gen_ai.event.content"] } else { &body }).into_owned();
    let role = name.strip_prefix("gen_ai.").and_then(|name| name.strip_suffix(".message"));
    let of_model = Span { kind: Kind::Model, ..Span::default() };
    match role {
        Some(role) if body.is_object() => {
            body["role"] = role.into();
            body["tool_call_id"] = body["id"].clone();
            Span { events: vec![body], ..of_model }
        }
        // With content switched off, the event is still sent, and its message has only a role.
        _ if name == "gen_ai.choice"
            && (body["message"].get("content").is_some()
                || body["message"]["tool_calls"][0]["function"].get("arguments").is_some()) =>
        {
            body["message"]["role"] = "assistant".into();
            Span { output: json!([body]), ..of_model }
        }
        _ if name.starts_with("gen_ai.client.inference") => Span { kind: Kind::Model, ..read(attributes) },
        _ => Span::default(),
    }
}

fn kind(name: &str) -> Option<Kind> {
    Some(match name.to_lowercase().as_str() {
        "chat" | "text_completion" | "generate_content" | "completion" | "llm" => Kind::Model,
        "execute_tool" => Kind::Tool,
        "retrieval" => Kind::Retriever,
        "reranker" => Kind::Reranker,
        "invoke_agent" | "invoke_workflow" | "workflow" | "task" => Kind::Step,
        "create_agent" | "embeddings" | "prompt" | "rerank" => Kind::Other,
        other => return langfuse::kind(other),
    })
}

fn is_chat(listed: &Value) -> bool {
    items(listed).any(transcript::is_message)
}

fn is_hidden(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_hidden),
        Value::Object(fields) => fields.values().any(is_hidden),
        other => other == HIDDEN,
    }
}
