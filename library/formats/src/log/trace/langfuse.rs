//! Reads Langfuse observations and traces, as given by its API, its web page and its scheduled exports.

use serde_json::Value;
use specprobe_types::reply::string;

use super::attributes::{into_items, take};
use super::span::{Kind, Span, period};
use crate::log::json::{amount, count, embedded, first};
use crate::log::reply;

const TRACE_ID: &[&str] = &["traceId", "trace_id"];
const START: &[&str] = &["startTime", "start_time"];

pub(super) fn is_observation(row: &Value) -> bool {
    row["type"].as_str().is_some_and(|name| kind(&name.to_lowercase()).is_some())
        && !first(row, TRACE_ID).is_null()
        && !first(row, START).is_null()
}

/// Returns whether a row is a Langfuse trace. One without its observations is recognized by Langfuse-specific fields.
pub(super) fn is_trace(row: &Value) -> bool {
    let has = |key: &str| row.get(key).is_some();
    row["id"].is_string()
        && (is_observation(&row["observations"][0]) || (has("timestamp") && (has("htmlPath") || has("bookmarked"))))
}

pub(super) fn kind(name: &str) -> Option<Kind> {
    Some(match name {
        "generation" => Kind::Model,
        "tool" => Kind::Tool,
        "retriever" => Kind::Retriever,
        "span" | "agent" | "chain" => Kind::Step,
        "event" | "embedding" | "evaluator" | "guardrail" => Kind::Other,
        _ => return None,
    })
}

pub(super) fn observation(mut row: Value) -> Span {
    let (input, output) = (content(&mut row, "input"), content(&mut row, "output"));
    let get = |keys: &[&str]| first(&row, keys);
    let parent = string(get(&["parentObservationId", "parent_observation_id"]));
    let is_marked_root = get(&["isRootObservation", "is_root_observation"]);
    let failure = || string(get(&["statusMessage", "status_message"])).unwrap_or("error".into());
    let mut span = Span {
        trace: string(get(TRACE_ID)).unwrap_or_default(),
        id: string(&row["id"]).unwrap_or_default(),
        is_root: parent.is_none() || is_marked_root == true || is_marked_root == "true",
        parent,
        period: period(get(START), get(&["endTime", "end_time"])),
        kind: row["type"].as_str().and_then(|name| kind(&name.to_lowercase())).unwrap_or_default(),
        name: string(&row["name"]).unwrap_or_default(),
        input,
        output,
        error: (row["level"] == "ERROR").then(failure),
        ..Span::default()
    };
    let details = [
        &["usageDetails", "usage_details", "usage"][..],
        &["costDetails", "cost_details"],
        &["modelParameters", "model_parameters"],
    ];
    add_details(&mut span, details.map(get));
    span
}

/// Returns a span for the trace itself, followed by its observations.
pub(super) fn trace(mut row: Value) -> impl Iterator<Item = Span> {
    let (input, output) = (content(&mut row, "input"), content(&mut row, "output"));
    let trace = string(&row["id"]).unwrap_or_default();
    let mut whole =
        Span { id: format!("trace {trace}"), trace, is_root: true, kind: Kind::Step, input, output, ..Span::default() };
    whole.usage.seconds = amount(&row["latency"]).filter(|_| row.get("htmlPath").is_some());
    let observations = into_items(take(&mut row, "observations")).filter(is_observation);
    std::iter::once(whole).chain(observations.map(observation))
}

/// Adds a call's tokens and cost. Langfuse stores no finish reason, so a reply that used its whole token limit is
/// treated as cut off.
pub(super) fn add_details(span: &mut Span, [tokens, cost, parameters]: [&Value; 3]) {
    let (counts, parameters) = (embedded(tokens), embedded(parameters));
    let counted = reply::usage(&counts);
    // Langfuse subtracts separately priced tokens from the plain counts and lists them apart, so add them back.
    let with_details = |plain: u64, side: &str| {
        let details = counts
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| key.starts_with(side) && counts.get(&side[..side.len() - 1]).is_some());
        details.filter_map(|(_, tokens)| tokens.as_u64()).fold(plain, u64::saturating_add)
    };
    let usage = &mut span.usage;
    usage.input_tokens = usage.input_tokens.or(counted.input_tokens.map(|plain| with_details(plain, "input_")));
    usage.output_tokens = usage.output_tokens.or(counted.output_tokens.map(|plain| with_details(plain, "output_")));
    usage.cost = usage.cost.or(amount(&embedded(cost)["total"]));
    let limit = count(first(&parameters, &["max_completion_tokens", "max_output_tokens", "max_tokens"]));
    if limit.zip(usage.output_tokens).is_some_and(|(limit, used)| limit > 0 && used >= limit) {
        span.finish_reason.get_or_insert_with(|| "length".into());
    }
}

/// Takes an input or an output. Some exports write even plain text as JSON, and a missing value as an empty string.
fn content(row: &mut Value, key: &str) -> Value {
    match take(row, key) {
        Value::String(text) if text.is_empty() || text == "null" => Value::Null,
        Value::String(text) if text.starts_with('"') => serde_json::from_str::<String>(&text).unwrap_or(text).into(),
        other => other,
    }
}
