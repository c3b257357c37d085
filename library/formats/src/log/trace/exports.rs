//! Finding the spans in a row, as OTLP files, the Python SDK's console, Phoenix and Langfuse write them.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;
use specprobe_types::reply::{items, string};

use super::attributes::{self, any_value, flattened, into_items, take};
use super::gathering::Packed;
use super::span::{Span, period};
use super::{conventions, langfuse};
use crate::log::json::{count, embedded, first, take_first};

const OTLP: [[&[&str]; 3]; 3] = [
    [&["resourceSpans", "resource_spans", "batches"], &["scopeSpans", "scope_spans"], &["spans"]],
    [&["resourceLogs", "resource_logs"], &["scopeLogs", "scope_logs"], &["logRecords", "log_records"]],
    // A collector's file may have metrics among the rest.
    [&["resourceMetrics"], &[], &[]],
];
const TRACE_ID: &[&str] = &["traceId", "trace_id", "context.trace_id"];
const SPAN_ID: &[&str] = &["spanId", "span_id", "context.span_id"];

/// Tells whether a row holds spans or events. An output that only names its trace does not.
pub(in crate::log) fn is_trace(row: &Value) -> bool {
    let is_otlp = |[resources, ..]: &[&[&str]; 3]| {
        items(first(row, resources)).any(|it| it.get("resource").is_some())
            || resources.first().is_some_and(|key| row[key].is_array())
    };
    let has_attributes = || row.as_object().into_iter().flatten().any(|(key, _)| key.starts_with("attributes"));
    OTLP.iter().any(is_otlp)
        || (id(row, TRACE_ID).is_some() && id(row, SPAN_ID).is_some() && has_attributes())
        || langfuse::is_observation(row)
        || langfuse::is_trace(row)
        || (row["data"][0].is_object() && is_trace(&row["data"][0]))
}

/// Returns a row's spans. There is at least one, so that even a row of metrics is accounted for.
pub(in crate::log) fn spans(row: Value, line: u32) -> Vec<Packed> {
    let mut spans = Vec::new();
    add(row, &mut spans);
    if spans.is_empty() {
        spans.push(Span { trace: new_id(), ..Span::default() });
    }
    spans.into_iter().map(|span| Span { line, ..span }.into()).collect()
}

/// Makes an id for a record that names no trace, and so is a trace of its own.
fn new_id() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    format!("\0{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

fn add(mut row: Value, spans: &mut Vec<Span>) {
    if langfuse::is_observation(&row) {
        return spans.push(langfuse::observation(row));
    } else if langfuse::is_trace(&row) {
        return spans.extend(langfuse::trace(row));
    } else if id(&row, TRACE_ID).is_some() {
        return add_record(row, spans);
    }
    // An API gives a page of them.
    for item in into_items(take(&mut row, "data")) {
        if is_trace(&item) { add(item, spans) } else { spans.push(Span { trace: new_id(), ..Span::default() }) }
    }
    for [resources, scopes, records] in OTLP {
        let below = |keys: &'static [&str]| move |mut holder: Value| into_items(take_first(&mut holder, keys));
        let records = into_items(take_first(&mut row, resources)).flat_map(below(scopes)).flat_map(below(records));
        records.for_each(|record| add_record(record, spans));
    }
}

/// Adds a span with its events, or a log record, which is an event that stands alone.
fn add_record(mut record: Value, spans: &mut Vec<Span>) {
    let [trace, span_id] = [TRACE_ID, SPAN_ID].map(|keys| id(&record, keys).unwrap_or_else(new_id));
    let named = |span: Span| Span { trace: trace.clone(), id: span_id.clone(), ..span };
    let start = first(&record, &["startTimeUnixNano", "start_time_unix_nano", "start_time"]);
    if start.is_null() {
        return spans.push(named(event(record)));
    }
    let period = period(start, first(&record, &["endTimeUnixNano", "end_time_unix_nano", "end_time"]));
    let parent = string(first(&record, &["parentSpanId", "parent_span_id", "parent_id"]));
    let status = record.get("status").filter(|status| status.is_object()).unwrap_or(&record);
    let code = first(status, &["code", "status_code"]);
    let has_failed = count(code) == Some(2) || code.as_str().is_some_and(|code| code.ends_with("ERROR"));
    let error = has_failed
        .then(|| string(first(status, &["message", "description", "status_message"])).unwrap_or("error".into()));
    let mut attributes = take_attributes(&mut record);
    if let Some(kind) = string(&record["span_kind"]) {
        attributes["openinference.span.kind"] = kind.into();
    }
    let meant = conventions::read(attributes);
    let name = if meant.name.is_empty() { string(&record["name"]).unwrap_or_default() } else { meant.name.clone() };
    let is_root = meant.is_root || parent.is_none();
    spans.push(named(Span { name, is_root, parent, period, error: error.or(meant.error.clone()), ..meant }));
    spans.extend(into_items(take(&mut record, "events")).map(event).map(named));
}

fn event(mut record: Value) -> Span {
    let attributes = take_attributes(&mut record);
    let name = string(first(&record, &["eventName", "event_name", "name"])).or(string(&attributes["event.name"]));
    let is_typed = record.get("traceId").is_some() || record["body"].get("kvlist_value").is_some();
    let body = take(&mut record, "body");
    conventions::event(&name.unwrap_or_default(), if is_typed { any_value(body) } else { body }, attributes)
}

fn take_attributes(record: &mut Value) -> Value {
    match take(record, "attributes") {
        typed @ Value::Array(_) => attributes::of_otlp(typed),
        // A data frame has a column for each.
        Value::Null => {
            let columns =
                record.as_object_mut().into_iter().flatten().filter(|(_, value)| **value != "" && !value.is_null());
            flattened(
                columns.filter_map(|(key, value)| Some((key.strip_prefix("attributes.")?, value.take()))).collect(),
            )
        }
        text @ Value::String(_) => flattened(embedded(&text).into_owned()),
        nested => flattened(nested),
    }
}

fn id(record: &Value, keys: &[&str]) -> Option<String> {
    string(first(record, keys)).or_else(|| string(first(&record["context"], keys)))
}
