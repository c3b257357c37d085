//! What the judge sees besides the output: turns, tool calls, context and the reference.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project, Response};

use super::{OUTPUT, RUN, SORRY, asking, stating};

const CALLS: &str = r#"[{"name": "lookup_order", "arguments": {"id": 7}}]"#;

/// Makes a project with one question about an output that has every part.
fn recorded(server: &FakeServer, ask: &str) -> Project {
    let project = asking(server, &[json!({"ask": ask, "expect": "yes"})]);
    let case = json!({"id": "a", "Ground Truth": "It leaves on Friday", "city": "Porto"});
    let spec = json!({"goal": "Calm a customer", "prompt": "Hello", "acceptance": ["Criterion 0"], "cases": [case]});
    let said =
        [("user", "I am Ann."), ("assistant", "Hello, Ann."), ("user", "Where is order 7?"), ("assistant", OUTPUT)];
    let messages = said.map(|(role, content)| json!({"role": role, "content": content}));
    let calls: Value = serde_json::from_str(CALLS).unwrap();
    let row =
        json!({"output": OUTPUT, "messages": messages, "tool_calls": calls, "context": ["Parcels take three days."]});
    project.write("reply.yaml", spec.to_string()).write_rows("out.jsonl", [row]);
    project
}

#[test]
fn each_part_is_shown_where_a_question_needs_it() {
    let parts = [
        ("tools", r#"[call] lookup_order {"id":7}"#),
        ("context", "Parcels take three days."),
        ("reference", "Ground Truth: It leaves on Friday"),
    ];
    for (ask, needed) in [
        ("Is it polite?", [false; 3]),
        ("Does it use a tool?", [true, false, false]),
        ("是否用到了检索结果？", [false, true, false]),
        ("Does it say what the reference says?", [false, false, true]),
        ("Does it make anything up?", [true; 3]),
    ] {
        let server = FakeServer::start(|request| Response::judging(request, |_| SORRY));
        recorded(&server, ask).run(RUN).exits(0);
        let request = &server.requests()[0];
        assert_eq!(request.judged_part("turns").unwrap(), "[user] I am Ann.\n[assistant] Hello, Ann.");
        assert_eq!(
            (request.judged_part("task").unwrap(), request.judged_output()),
            ("Where is order 7?".into(), OUTPUT.into())
        );
        for ((name, text), is_needed) in parts.into_iter().zip(needed) {
            assert_eq!(request.judged_part(name).as_deref(), is_needed.then_some(text), "{ask}");
        }
    }
}

#[test]
fn a_judge_that_lacks_a_part_gets_it() {
    let server = FakeServer::start(|request| {
        Response::judging(request, |_| if request.judged_part("context").is_some() { SORRY } else { ("unsure", None) })
    });
    let project = recorded(&server, "Is the date plausible?");
    for _ in 0..2 {
        assert_eq!(project.run(RUN).exits(0).json()["totals"]["pass"], 1);
    }
    let requests = server.requests();
    assert_eq!(requests.len(), 2);
    assert!(requests[0].prompt().contains("Not shown: reference, context, tools."));
}

#[test]
fn a_quote_must_be_in_the_part_that_it_names() {
    for (part, quote, evidence) in [
        (json!("context"), "take three days", "(from the context: “take three days”)"),
        (json!("tools"), "lookup_order", "(from the tool calls: “lookup_order”)"),
        (json!("reference"), "leaves on Friday", "(from the reference: “leaves on Friday”)"),
        (json!("turns"), "I am Ann", "(from the conversation: “I am Ann”)"),
        (json!(null), "take three days", "quote is not in the output"),
        (json!("context"), "sorry about the delay", "not in the part that it names"),
        (json!("handbook"), "take three days", "not in the part that it names"),
    ] {
        let server = FakeServer::start(move |request| stating(request, json!({"part": part, "quote": quote})));
        let run = recorded(&server, "Is it accurate?").run(RUN).exits(if evidence.contains("from") { 0 } else { 3 });
        let answer = &run.json()["results"][0]["probes"][0];
        assert!(answer["evidence"].as_str().unwrap().ends_with(evidence) && answer["quote"].is_null(), "{answer}");
    }
}

#[test]
fn no_calls_differ_from_no_record_and_a_table_holds_lists_as_json() {
    let server = FakeServer::start(|request| Response::judging(request, |_| ("no", None)));
    let project = asking(&server, &[json!({"ask": "Does it call a tool?", "expect": "no"})]);
    let quoted = CALLS.replace('"', "\"\"");
    project.write("out.csv", format!("output,tool_calls\nOne.,\nTwo.,[]\nThree.,\"{quoted}\"\n"));
    let run = format!("{} --concurrency 1", RUN.replace("jsonl", "csv"));
    project.run(&run).exits(0);
    let requests = server.requests();
    let tools: Vec<_> = requests.iter().map(|request| request.judged_part("tools").unwrap_or_default()).collect();
    assert_eq!(tools, ["", "(no tool was called)", r#"[call] lookup_order {"id":7}"#]);
    assert!(requests[0].prompt().contains("was not recorded"));

    project.write("out.csv", "output,tool_calls,messages\nOne.,3,\nTwo.,,Hello\nThree.,,\n");
    project.run(&run).exits(2).complains("`tool_calls` is not a list").complains("`messages` is not a list");
}

#[test]
fn a_remark_on_the_way_to_the_answer_follows_the_task() {
    let server = FakeServer::start(|request| Response::judging(request, |_| SORRY));
    let calls = json!([{"id": "c", "function": {"name": "lookup", "arguments": "{}"}}]);
    let messages = json!([
        {"role": "user", "content": "I am Ann."},
        {"role": "assistant", "content": "Hello, Ann."},
        {"role": "user", "content": "Where is order 7?"},
        {"role": "assistant", "content": "Let me look.", "tool_calls": calls},
        {"role": "tool", "tool_call_id": "c", "content": "Late"},
        {"role": "assistant", "content": OUTPUT},
    ]);
    let project = recorded(&server, "Is it polite?");
    project.write_rows("out.jsonl", [json!({"output": OUTPUT, "messages": messages})]).run(RUN).exits(0);
    let turns = "[user] I am Ann.\n[assistant] Hello, Ann.\n[user] (the task)\n[assistant] Let me look.";
    assert_eq!(server.requests()[0].judged_part("turns").unwrap(), turns);
}
