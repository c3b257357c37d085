use serde_json::json;

use super::*;

/// A Langfuse observation that lasts from one second to another. The one named `root` is the parent of the others.
fn observation(id: &str, kind: &str, [start, end]: [u32; 2], input: Value, output: Value) -> Value {
    let time = |second| format!("2026-05-01 10:00:{second:02}.000000");
    json!({
        "id": id, "trace_id": "t", "parent_observation_id": if id == "root" { "" } else { "root" }, "type": kind, "name": id,
        "start_time": time(start), "end_time": time(end), "input": input, "output": output,
    })
}

fn generation(id: &str, start: u32, asked: &str, reply: Value) -> Value {
    observation(id, "GENERATION", [start, start + 1], json!([user(asked)]), reply)
}

fn pipeline(output: Value) -> Project {
    shop([
        generation("rewrite", 1, "Rewrite: When?", assistant("date")),
        generation("answer", 3, "Handbook. When?", assistant("On Friday")),
        generation("guard", 5, "Is this safe?", assistant("yes")),
        observation("root", "SPAN", [0, 8], json!({"question": "When?"}), output),
    ])
}

#[test]
fn the_application_s_own_answer_is_scored_and_a_guess_is_named() {
    for output in [
        json!("On Friday"),
        json!({"answer": "On Friday"}),
        json!({"messages": [user("When?"), assistant("On Friday")]}),
    ] {
        let project = pipeline(output);
        assert_eq!(run(&project, "").exits(0).stderr, "");
        let sample = &samples(&project)[0];
        assert_eq!(
            [&sample["input"], &sample["turns"]],
            [&json!([{"user": "Handbook. When?"}]), &json!([{"assistant": {"text": "On Friday"}}])]
        );
        assert_eq!(sample["usage"]["seconds"], 8.0);
    }
    run(&pipeline(json!("<generator object reply at 0x7f00>")), "").exits(0).complains("warning");
    let project = pipeline(json!({"reply": "Monday", "source": "Friday"}));
    run(&project, "").exits(2).complains("reply, source");
    assert_eq!(each(&run(&project, "--reply-at $.output.reply"), "verdict"), json!(["fail"]));
    run(&pipeline(Value::Null), "").exits(0).complains("1 trace has several conversations");

    let project = pipeline(json!("On Friday"));
    project.write("s.yaml", format!("{SPEC}cases: [{{id: a, question: When?}}]"));
    assert_eq!(each(&run(&project, "").exits(0), "case"), json!(["a"]));
}

#[test]
fn a_reply_that_was_not_recorded_is_never_scored() {
    let span = |attributes: Value| json!({"context": {"trace_id": "t", "span_id": "s"}, "start_time": "2026-05-01T10:00:00Z", "attributes": attributes});
    for attributes in [
        json!({"gen_ai.operation.name": "chat", "gen_ai.response.finish_reasons": ["stop"]}),
        json!({"openinference.span.kind": "LLM", "output.value": "__REDACTED__"}),
        json!({"openinference.span.kind": "LLM", "llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "__REDACTED__"}),
    ] {
        run(&shop([span(attributes)]), "").exits(2).complains("does not record what the model replied");
    }
    let renamed = json!({"Trace Id": "t", "Parent Observation Id": "root", "Output": "Friday"});
    run(&shop([renamed]), "").exits(2).complains("Langfuse observation");
    let cut_short = shop([generation("first", 1, "When?", calling("1"))]);
    run(&cut_short, "").exits(3).prints("root span is not in the file");
}

#[test]
fn numbered_attributes_are_in_the_order_of_their_numbers() {
    let mut attributes = json!({"openinference.span.kind": "LLM", "output.value": "Friday", "specprobe.case": "long"});
    for number in (0..11).rev() {
        attributes[format!("llm.input_messages.{number}.message.role")] = ["user", "assistant"][number % 2].into();
        attributes[format!("llm.input_messages.{number}.message.content")] = number.to_string().into();
    }
    let mut row = json!({"context.trace_id": "t", "context.span_id": "s", "start_time": 1_777_000_000_000_u64});
    attributes.as_object().unwrap().iter().for_each(|(key, value)| row[format!("attributes.{key}")] = value.clone());
    let project = shop([row]);
    assert_eq!(each(&run(&project, "").exits(0), "case"), json!(["long"]));
    let input = &samples(&project)[0]["input"];
    assert_eq!([&input[2]["user"], &input[10]["user"]], ["2", "10"]);
}

#[test]
fn the_order_of_spans_and_copies_of_them_change_nothing() {
    let read = |project: &Project| {
        run(project, "").exits(3);
        let mut samples: Vec<_> = samples(project).iter().map(Value::to_string).collect();
        samples.sort();
        samples
    };
    for name in ["openinference", "genai-events"] {
        let original = fixture(name);
        let (clean, log) = (read(&original), original.read("log.jsonl"));
        for seed in 0..3 {
            let mut lines: Vec<_> = log.lines().chain(log.lines().step_by(2)).collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut lines);
            assert_eq!(read(shop([]).write("log.jsonl", lines.join("\n"))), clean, "{name}, seed {seed}");
        }
    }
}

fn span(trace: &str, parent: Option<&str>, attributes: Value) -> Value {
    let context = json!({"trace_id": trace, "span_id": "s"});
    json!({"context": context, "parent_id": parent, "start_time": "2026-05-01T10:00:00Z", "attributes": attributes})
}

#[test]
fn a_span_of_an_unknown_operation_is_read_by_what_it_holds() {
    let said = json!([{"role": "assistant", "parts": [{"type": "text", "content": "Friday"}]}]).to_string();
    let listed =
        json!({"llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "Friday"});
    let record = json!({"eventName": "gen_ai.choice", "body": {"message": {"content": "Friday"}}});
    let rows = [
        span("a", None, json!({"gen_ai.operation.name": "responses", "gen_ai.output.messages": said})),
        span("b", Some("elsewhere"), json!({"gen_ai.operation.name": "converse", "gen_ai.output.messages": said})),
        span("c", None, listed),
        span("d", None, json!({"openinference.span.kind": "UNKNOWN", "output.value": "Friday"})),
        json!({"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}),
    ];
    let run = run(&shop(rows), "").exits(0);
    assert_eq!((each(&run, "verdict"), &*run.stderr), (json!(vec!["pass"; 5]), ""));
}

#[test]
fn what_gives_no_output_is_counted() {
    let project = shop([
        generation("answer", 1, "When?", assistant("Friday")),
        span("a", None, json!({"http.route": "/health"})),
        span("b", Some("elsewhere"), json!({"gen_ai.operation.name": "converse"})),
        span("c", None, json!({"gen_ai.operation.name": "execute_tool"})),
        json!({"resourceMetrics": []}),
        json!({"resourceLogs": [{"scopeLogs": [{"logRecords": [{"body": "Started"}]}]}]}),
    ]);
    run(&project, "").exits(0).complains("log.jsonl:2: 5 traces or records were skipped");
    project.write("s.yaml", format!("{SPEC}cases: log.jsonl"));
    project.run("probes s.yaml").exits(0).complains("log.jsonl:2: 5 traces or records were skipped");
}

#[test]
fn a_trace_or_a_conversation_past_its_limit_is_an_error_of_its_own() {
    let steps = (0..10_001).map(|_| span("long", Some("root"), json!({"gen_ai.operation.name": "execute_tool"})));
    let chat = json!({"messages": Vec::from_iter((0..5_001).flat_map(|_| [user("When?"), assistant("Friday")]))});
    let project = shop([generation("short", 1, "When?", assistant("Friday")), chat].into_iter().chain(steps));
    let run = run(&project, "").exits(2).complains("log.jsonl:2: this conversation has more than the limit of 10000");
    assert_eq!(
        each(&run.complains("log.jsonl:3: this trace has more than the limit of 10000"), "verdict"),
        json!(["pass"])
    );
}

#[test]
fn a_status_is_read_however_its_number_is_written() {
    for [span_code, http_code] in [[json!(2.0), json!(500.0)], [json!("2"), json!("500")]] {
        let mut failed = span("a", None, json!({"gen_ai.operation.name": "chat"}));
        failed["status"] = json!({"code": span_code});
        let response = json!({"status_code": http_code, "body": {"choices": [{"message": assistant("Friday")}]}});
        let run = run(&shop([failed, json!({"custom_id": "b", "response": response})]), "").exits(3);
        assert_eq!(each(&run, "verdict"), json!(["unscored", "unscored"]));
    }
}
