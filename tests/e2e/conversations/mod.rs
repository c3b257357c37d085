//! What a spec sends to a model beyond one prompt: system prompts, messages, turns, tools, files and schemas.

mod inputs;
mod leaks;
mod reading;
mod runs;
mod tools;

use serde_json::Value;
use specprobe_tests::{FakeServer, Project, Received};

use crate::project;

/// A model for each wire format, streamed and not.
const MODELS: [&str; 6] = ["openai:m", "responses", "anthropic:m", "chat-whole", "responses-whole", "messages-whole"];
const SETTINGS: &str = "[models]
responses = {model = 'openai:m', api = 'responses'}
chat-whole = {model = 'openai:m', stream = false}
responses-whole = {model = 'openai:m', api = 'responses', stream = false}
messages-whole = {model = 'anthropic:m', stream = false}
instructed = {model = 'openai:m', system = 'Be brief.'}
";
const RUN: &str = "run s.yaml --label a --json --trust --concurrency 1 --model";
const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\nxyz";

fn with_spec(spec: &str, server: &FakeServer) -> Project {
    let project = project().served_by(server);
    project.write("specprobe.toml", SETTINGS).write("s.yaml", spec);
    project
}

/// Returns the messages of a Chat Completions request, each as `role: text`.
fn said(request: &Received) -> Vec<String> {
    let line =
        |message: &Value| format!("{}: {}", message["role"].as_str().unwrap(), message["content"].as_str().unwrap());
    request.body["messages"].as_array().unwrap().iter().map(line).collect()
}

/// Returns the library's samples, in the order of their trials.
fn samples(project: &Project) -> Vec<Value> {
    project.run("export -o runs.jsonl").exits(0);
    let rows = project.read("runs.jsonl");
    let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
    rows.filter_map(|row| find(&row, "sample").cloned()).filter(Value::is_object).collect()
}

fn find<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    value.get(key).or_else(|| value.as_object()?.values().find_map(|inner| inner.get(key)))
}
