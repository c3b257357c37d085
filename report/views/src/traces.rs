//! OpenTelemetry spans with the GenAI conventions, in the OTLP file format. Each output is a trace, on a line.

use std::path::Path;

use jiff::Timestamp;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::common::v1::{AnyValue, ArrayValue, InstrumentationScope, KeyValue};
use opentelemetry_proto::tonic::resource::v1::Resource;
use opentelemetry_proto::tonic::trace::v1::span::{Event, SpanKind};
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, ScopeSpans, Span, Status, TracesData};
use serde_json::json;
use specprobe_app::Result;
use specprobe_formats::file;
use specprobe_statistics::compare::Results;
use specprobe_types::effort::calls_for;
use specprobe_types::record::{AgentStep, Call, Outcome, Purpose, Run, Trial, Verdict};
use specprobe_types::{Sample, text};

use crate::report::Report;
use crate::transcript::{Role, Transcript, Turn};

const NAME: &str = "specprobe";
const CONVENTIONS: &str = "https://opentelemetry.io/schemas/1.41.1";

/// Writes the spans. Without `with_text`, the only user or model text that is included is ids, tags and tool names.
pub fn write(report: Report, with_text: bool, path: &Path) -> Result<()> {
    file::write_atomically_with(path, |out| {
        for &Results { run, trials } in report.subjects() {
            for trial in trials {
                let sample = if with_text || trial.activity.detailed { report.library.sample(trial)? } else { None };
                let spans = envelope(Trace { run, trial, with_text }.spans(sample));
                let written = serde_json::to_writer(&mut *out, &spans).map_err(Into::into).and_then(|()| writeln!(out));
                written.map_err(|error| file::unwritable(path, &error))?;
            }
        }
        Ok(())
    })
}

fn envelope(spans: Vec<Span>) -> TracesData {
    let version = env!("CARGO_PKG_VERSION");
    let service = attributes([("service.name", string(NAME)), ("service.version", string(version))]);
    let scope = InstrumentationScope { name: NAME.into(), version: version.into(), ..Default::default() };
    let resource_spans = ResourceSpans {
        resource: Some(Resource { attributes: service, ..Default::default() }),
        scope_spans: vec![ScopeSpans { scope: Some(scope), spans, schema_url: CONVENTIONS.into() }],
        ..Default::default()
    };
    TracesData { resource_spans: vec![resource_spans] }
}

struct Trace<'a> {
    run: &'a Run,
    trial: &'a Trial,
    with_text: bool,
}

impl Trace<'_> {
    fn spans(&self, sample: Option<Sample>) -> Vec<Span> {
        let Self { run, trial, .. } = self;
        let (calls, steps) = (&trial.activity.calls, &trial.activity.steps);
        let answer = sample.as_ref().filter(|_| self.with_text).map(|sample| sample.whole().into_owned());
        let transcript = sample.map(|sample| Transcript::from(sample).without_answer());
        let mut spans: Vec<_> = calls.iter().map(chat).chain(steps.iter().map(|step| self.tool(step))).collect();
        spans.extend(transcript.iter().filter(|_| steps.is_empty()).flat_map(|it| self.tool_calls(it)));
        spans.sort_by_key(|span| span.start_time_unix_nano);
        spans.insert(0, self.root(&spans, transcript, answer));

        // Ids come from the output's identity, so writing a run again gives the same spans.
        let digest =
            text::digest(json!([run.label, run.started, trial.spec, trial.case.as_str(), trial.repeat]).to_string());
        let hex = |digits: &str| u64::from_str_radix(digits, 16).unwrap_or_default();
        let trace_id = [hex(&digest[..16]).to_be_bytes(), hex(&digest[16..32]).to_be_bytes()].concat();
        let span_id = |position: u64| hex(&digest[32..48]).wrapping_add(position).to_be_bytes().to_vec();
        for (position, span) in (0..).zip(&mut spans) {
            (span.trace_id, span.span_id) = (trace_id.clone(), span_id(position));
            span.parent_span_id = if position > 0 { span_id(0) } else { Vec::new() };
        }
        spans
    }

    fn root(&self, children: &[Span], transcript: Option<Transcript>, answer: Option<String>) -> Span {
        let Self { run, trial, .. } = self;
        let (operation, name_key, name) = match trial.activity.steps.is_empty() {
            true => ("invoke_workflow", "gen_ai.workflow.name", trial.spec.as_str()),
            false => ("invoke_agent", "gen_ai.agent.name", NAME),
        };
        let subject = trial.activity.calls.iter().rfind(|call| call.purpose == Purpose::Subject);
        let input = transcript.as_ref().filter(|_| self.with_text).map(messages);
        let context = transcript.and_then(|transcript| transcript.context);
        let output = answer.map(|answer| {
            let mut reply = json!({"role": "assistant", "parts": [{"type": "text", "content": answer}]});
            reply["finish_reason"] = subject.and_then(|call| call.finish_reason.as_deref()).unwrap_or("stop").into();
            json!([reply])
        });
        let details = [
            (name_key, string(name)),
            ("gen_ai.provider.name", subject.and_then(|call| string(&call.provider))),
            ("gen_ai.input.messages", input.and_then(|messages| string(&messages.to_string()))),
            ("gen_ai.output.messages", output.and_then(|messages| string(&messages.to_string()))),
            ("specprobe.run", string(&run.label)),
            ("specprobe.spec", string(&trial.spec)),
            ("specprobe.case", string(&trial.case)),
            ("specprobe.repeat", number(trial.repeat.into())),
            ("specprobe.tags", strings(&trial.rubric.tags)),
            ("specprobe.passages", context.as_ref().and_then(|passages| number(passages.len() as u64))),
            ("specprobe.context", context.filter(|_| self.with_text).and_then(|passages| strings(&passages))),
        ];
        let error = trial.activity.missing.as_ref().map(|_| "no_output");
        let start = children.first().map_or(nanoseconds(run.started), |first| first.start_time_unix_nano);
        let end = children.iter().map(|child| child.end_time_unix_nano).max().unwrap_or(start);
        let events = trial.with_evidence().outcomes().map(|outcome| self.evaluation(outcome, end)).collect();
        Span { events, ..span(operation, name, [start, end], details, error) }
    }

    fn evaluation(&self, outcome: Outcome, time_unix_nano: u64) -> Event {
        let verdict = outcome.verdict();
        let attributes = attributes([
            ("gen_ai.evaluation.name", string(&outcome.criterion.id)),
            ("gen_ai.evaluation.score.label", string(verdict.name())),
            (
                "gen_ai.evaluation.score.value",
                verdict.is_scored().then(|| Value::DoubleValue((verdict == Verdict::Pass).into())),
            ),
            ("gen_ai.evaluation.explanation", self.text(outcome.deciding().map(|answer| &answer.evidence))),
            ("specprobe.score", outcome.score().map(Value::DoubleValue)),
            ("specprobe.graded_verdict", string(outcome.graded().name()).filter(|_| outcome.is_overridden())),
            ("specprobe.criterion.text", self.text(Some(&outcome.criterion.text))),
        ]);
        Event { name: "gen_ai.evaluation.result".into(), time_unix_nano, attributes, ..Default::default() }
    }

    /// Makes a span per tool call. A tool's duration is not known, so its span is the moment when the calling reply
    /// ended.
    fn tool_calls(&self, transcript: &Transcript) -> Vec<Span> {
        let replies = transcript.messages[transcript.given..].iter().filter(|turn| turn.role == Role::Assistant);
        let mut calls = calls_for(self.trial, Purpose::Subject).filter(|call| call.error.is_none());
        let (mut time, mut spans) = (nanoseconds(self.run.started), Vec::new());
        for reply in replies {
            time = calls.next().map_or(time, |call| period(call.started, call.seconds)[1]);
            spans.extend(reply.tool_calls.iter().map(|call| {
                let details = [
                    ("gen_ai.tool.name", string(&call.name)),
                    ("gen_ai.tool.call.id", string(&call.id)),
                    ("gen_ai.tool.call.arguments", self.text(Some(&call.arguments_text()))),
                    ("gen_ai.tool.call.result", self.text(call.result.as_ref())),
                ];
                span("execute_tool", &call.name, [time; 2], details, None)
            }));
        }
        spans
    }

    fn tool(&self, step: &AgentStep) -> Span {
        let details = [
            ("gen_ai.tool.name", string(&step.tool)),
            ("specprobe.observation_tokens", number(step.observation_tokens)),
            ("specprobe.target", self.text(step.target.as_ref())),
            ("specprobe.refusal", self.text(step.refusal.as_ref())),
        ];
        span(
            "execute_tool",
            &step.tool,
            period(step.started, step.seconds),
            details,
            step.refusal.as_ref().map(|_| "refused"),
        )
    }

    fn text(&self, text: Option<&String>) -> Option<Value> {
        string(text.filter(|_| self.with_text)?)
    }
}

/// Converts a conversation to the message format of the GenAI conventions.
fn messages(transcript: &Transcript) -> serde_json::Value {
    let mut messages = Vec::new();
    for Turn { role, content, tool_calls } in &transcript.messages {
        let text = (!content.is_empty()).then(|| json!({"type": "text", "content": content}));
        let calls = (tool_calls.iter())
            .map(|call| json!({"type": "tool_call", "id": call.id, "name": call.name, "arguments": call.arguments}));
        let results = (tool_calls.iter()).filter_map(|call| {
            Some(json!({"type": "tool_call_response", "id": call.id, "response": call.result.as_ref()?}))
        });
        let both = [(*role, Vec::from_iter(text.into_iter().chain(calls))), (Role::Tool, results.collect())];
        let said = both.into_iter().filter(|(_, parts)| !parts.is_empty());
        messages.extend(said.map(|(role, parts)| json!({"role": role, "parts": parts})));
    }
    messages.into()
}

fn chat(call: &Call) -> Span {
    let parameter = |name: &str| call.parameters.get(name);
    let details = [
        ("gen_ai.provider.name", string(&call.provider)),
        ("gen_ai.request.model", string(&call.requested_model)),
        (
            "gen_ai.request.temperature",
            parameter("temperature").and_then(|value| value.as_f64()).map(Value::DoubleValue),
        ),
        ("gen_ai.request.top_p", parameter("top_p").and_then(|value| value.as_f64()).map(Value::DoubleValue)),
        ("gen_ai.request.seed", parameter("seed").and_then(|value| number(value.as_u64()?))),
        (
            "gen_ai.request.max_tokens",
            ["max_tokens", "max_completion_tokens", "max_output_tokens"]
                .into_iter()
                .find_map(parameter)
                .and_then(|value| number(value.as_u64()?)),
        ),
        ("gen_ai.response.model", call.served_model.as_deref().and_then(string)),
        ("gen_ai.response.id", call.response_id.as_deref().and_then(string)),
        ("gen_ai.response.finish_reasons", strings(call.finish_reason.as_slice())),
        ("gen_ai.usage.input_tokens", call.input_tokens.and_then(number)),
        ("gen_ai.usage.output_tokens", call.output_tokens.and_then(number)),
        ("specprobe.purpose", string(if call.purpose == Purpose::Judge { "judge" } else { "subject" })),
        ("specprobe.retries", number(call.retries.into())),
        ("specprobe.cost", call.cost.map(Value::DoubleValue)),
    ];
    let span = span("chat", &call.requested_model, period(call.started, call.seconds), details, call.error.as_deref());
    Span { kind: SpanKind::Client.into(), ..span }
}

type Attribute = (&'static str, Option<Value>);

fn span(
    operation: &str,
    of: &str,
    [start, end]: [u64; 2],
    details: impl IntoIterator<Item = Attribute>,
    error: Option<&str>,
) -> Span {
    let common = [("gen_ai.operation.name", string(operation)), ("error.type", error.and_then(string))];
    let code = if error.is_some() { StatusCode::Error } else { StatusCode::Unset };
    Span {
        name: format!("{operation} {of}"),
        kind: SpanKind::Internal.into(),
        start_time_unix_nano: start,
        end_time_unix_nano: end,
        attributes: attributes(common.into_iter().chain(details)),
        status: Some(Status { code: code.into(), ..Default::default() }),
        ..Default::default()
    }
}

/// Converts pairs to attributes, leaving out those without a value.
fn attributes(pairs: impl IntoIterator<Item = Attribute>) -> Vec<KeyValue> {
    let known = pairs.into_iter().filter(|(_, value)| value.is_some());
    known
        .map(|(key, value)| KeyValue { key: key.into(), value: Some(AnyValue { value }), ..Default::default() })
        .collect()
}

fn string(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| Value::StringValue(text.into()))
}

fn strings(texts: &[impl ToString]) -> Option<Value> {
    let values = texts.iter().map(|text| AnyValue { value: Some(Value::StringValue(text.to_string())) }).collect();
    (!texts.is_empty()).then_some(Value::ArrayValue(ArrayValue { values }))
}

fn number(number: u64) -> Option<Value> {
    number.try_into().ok().map(Value::IntValue)
}

fn nanoseconds(time: Timestamp) -> u64 {
    time.as_nanosecond().try_into().unwrap_or_default()
}

fn period(start: Timestamp, seconds: f64) -> [u64; 2] {
    [nanoseconds(start), nanoseconds(start).saturating_add((seconds * 1e9) as u64)]
}
