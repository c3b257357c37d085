//! The MCP server's replies, as they are on the wire.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::transcript::Transcript;

/// Opens a session, sends each request in turn, and records the replies.
fn session(mut transcript: Transcript, requests: impl IntoIterator<Item = (&'static str, Value)>) -> Transcript {
    let mut command = transcript.project().command(&["mcp"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut input, mut replies) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    for (id, (method, params)) in [("initialize", hello)].into_iter().chain(requests).enumerate() {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).unwrap();
        let reply = without_repeated_text(serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap());
        transcript = transcript.record(&format!("> {method} {params}"), &reply.to_string());
        if id == 0 {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
        }
    }
    drop(input);
    assert!(server.wait().unwrap().success());
    transcript
}

/// Shortens a result's text where it only repeats the structured content.
fn without_repeated_text(mut reply: Value) -> Value {
    let text = reply["result"]["content"][0]["text"].as_str().unwrap_or_default();
    if serde_json::from_str::<Value>(text).is_ok_and(|said| said == reply["result"]["structuredContent"]) {
        reply["result"]["content"][0]["text"] = "[the structured content]".into();
    }
    reply
}

#[test]
fn tool_list() {
    session(Transcript::new(), [("tools/list", json!({}))]).matches("mcp-tool-list");
}

#[test]
fn tool_results() {
    let calls = [
        ("search", json!({"query": "refund", "top": 1})),
        ("show", json!({"spec": "notice"})),
        ("lint", json!({"spec": "notice"})),
        ("context", json!({"spec": "refund", "task": "write"})),
        ("task", json!({"spec": "refund", "id": "write", "state": "done"})),
        ("check", json!({"spec": "refund", "case": "kettle", "path": "outputs/poor.md"})),
        ("check", json!({"spec": "notice", "case": "东区", "output": "1号楼停水。"})),
        ("search", json!({"query": ""})),
        ("show", json!({"spec": "nothing"})),
        ("show", json!({"spec": "../outside.yaml"})),
        ("show", json!({"spec": "faulty/typo.yaml"})),
        ("task", json!({"spec": "refund", "id": "send", "state": "blocked"})),
        ("check", json!({"spec": "refund", "case": "kettle"})),
        ("check", json!({"spec": "refund", "output": "Sorry."})),
    ];
    let requests = calls.map(|(name, arguments)| ("tools/call", json!({"name": name, "arguments": arguments})));
    session(Transcript::new().given("specprobe add specs"), requests).matches("mcp-tool-results");
}
