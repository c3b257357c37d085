//! Batch results, logged requests and traces, as outputs and as cases.

mod replay;
mod rows;
mod traces;

use serde_json::{Value, json};
use specprobe_tests::{Finished, Project};

use crate::project;

const SPEC: &str = "goal: Support\nacceptance: ['Contains \"Friday\"']\n";

fn shop(log: impl IntoIterator<Item = Value>) -> Project {
    let project = project();
    project.write("s.yaml", SPEC).write_rows("log.jsonl", log);
    project
}

fn fixture(name: &str) -> Project {
    let project = shop([]);
    project.copy_in(&format!("tests/fixtures/logs/{name}.jsonl"), "log.jsonl");
    project
}

fn run(project: &Project, flags: &str) -> Finished {
    project.run(&format!("run s.yaml --outputs log.jsonl --label a --json {flags}"))
}

/// Returns one field of each result.
fn each(run: &Finished, field: &str) -> Value {
    run.json()["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}

/// Returns the samples that the run `a` stored.
fn samples(project: &Project) -> Vec<Value> {
    project.run("export a --output a.jsonl --force").exits(0);
    let lines = project.read("a.jsonl");
    let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter_map(|line| line.pointer("/trial/sample").cloned()).collect()
}

fn user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

fn assistant(text: &str) -> Value {
    json!({"role": "assistant", "content": text})
}

fn calling(id: &str) -> Value {
    json!({"role": "assistant", "tool_calls": [{"id": id, "function": {"name": "lookup_order", "arguments": "{}"}}]})
}

fn exchange(messages: Value, reply: Value) -> Value {
    let response = json!({"choices": [{"message": reply, "finish_reason": "stop"}]});
    json!({"request": {"model": "m", "messages": messages}, "response": response})
}

#[test]
fn every_format_tells_the_same_story() {
    let with_context = ["openinference", "openinference-console", "langfuse-api", "langfuse-otlp"];
    let others =
        ["requests-chat", "requests-responses", "requests-anthropic", "genai", "genai-events", "genai-old-console"];
    let mut ids = Vec::new();
    for name in with_context.into_iter().chain(others) {
        let project = fixture(name);
        let run = run(&project, "").exits(3);
        let (samples, results) = (samples(&project), run.json()["results"].take());
        let about =
            |words: &str| samples.iter().position(|sample| sample["input"].to_string().contains(words)).expect(name);
        let (result, order) = (|words| &results[about(words)], &samples[about("order 7")]);
        assert_eq!(samples.len(), 4, "{name}");
        assert_eq!([&result("退货")["verdict"], &result("order 7")["verdict"]], ["fail", "pass"], "{name}");
        assert!(result("Crash").to_string().contains("boom"), "{name}");
        // Langfuse records no finish reason.
        assert_eq!(result("essay")["verdict"] == "unscored", name != "langfuse-otlp", "{name}");
        assert_eq!(
            order["input"],
            json!([{"system": "You work for a shop."}, {"user": "Where is order 7?"}]),
            "{name}"
        );
        let [call, found, answer] = &order["turns"].as_array().unwrap()[..] else { panic!("{name}: {order}") };
        assert_eq!(call["assistant"]["tool_calls"][0]["name"], "lookup_order", "{name}");
        assert_eq!(
            [&found["tool_result"]["text"], &answer["assistant"]["text"]],
            ["Shipped on Friday", "It shipped on Friday."]
        );
        assert_eq!(order["context"] == json!(["Returns take 30 days"]), with_context.contains(&name), "{name}");
        assert_eq!(samples[about("退货")]["usage"]["input_tokens"], 20, "{name}");
        ids.push(result("order 7")["case"].clone());
    }
    ids.dedup();
    assert_eq!(ids.len(), 1, "the same question is the same case in every log");
}
