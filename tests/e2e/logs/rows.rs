use serde_json::json;

use super::*;

#[test]
fn a_batch_result_answers_the_case_of_its_custom_id() {
    for name in ["batch-openai", "batch-anthropic"] {
        for cases in ["", "cases: [id: returns, id: order, id: essay, id: crash]"] {
            let project = fixture(name);
            project.write("s.yaml", format!("goal: Support\nacceptance: [Equals \"退货期限是30天。\"]\n{cases}"));
            let run = run(&project, "").exits(3);
            assert_eq!(each(&run, "case"), json!(["returns", "order", "essay", "crash"]));
            assert_eq!(each(&run, "verdict"), json!(["pass", "unscored", "unscored", "unscored"]));
        }
        run(fixture(name).write("s.yaml", format!("{SPEC}cases: [id: order]")), "")
            .exits(2)
            .complains("no case `essay`");
    }
    assert_eq!(
        each(&run(&fixture("requests-dashscope"), ""), "verdict"),
        json!(["fail", "unscored", "unscored", "unscored"])
    );
}

#[test]
fn a_model_s_own_json_is_the_output() {
    for output in [
        json!({"day": "Friday"}),
        json!({"choices": ["Friday", "Monday"], "status": "completed", "output": []}),
        json!({"role": "admin", "content": "Friday", "type": "message"}),
        json!({"error": "Friday", "usage": "twice a day"}),
        json!([user("Friday"), assistant("Monday")]),
    ] {
        let rows = [
            ("output", &output, ""),
            ("response", &output, "--reply-at $.response"),
            ("response", &output.to_string().into(), ""),
        ];
        for (column, cell, flags) in rows {
            let project = shop([json!({column: cell, "trace_id": "t", "span_id": "s"})]);
            run(&project, flags).exits(0);
            assert_eq!(samples(&project)[0]["turns"][0]["assistant"]["text"], output.to_string());
        }
    }
}

#[test]
fn an_unknown_object_is_named_by_its_keys_until_a_path_finds_the_reply() {
    let reply = json!({"generation": {"text": "Friday"}, "usage": {"tokens": 3}});
    for (row, path) in [
        (
            json!({"request": {"messages": [user("When?")]}, "response": {"generation": {"text": "Friday"}}}),
            "$.response.generation.text",
        ),
        (json!({"response": reply}), "$..text"),
        (json!({"response": {"generation": "Friday", "code": 0}}), "$.response.generation"),
        (json!({"Response": [{"generation": "Friday"}]}), "$.Response[0].generation"),
        (reply, "$.generation.text"),
    ] {
        let project = shop([row]);
        run(&project, "").exits(2).complains("generation").complains("--reply-at");
        assert_eq!(each(&run(&project, &format!("--reply-at {path}")).exits(0), "verdict"), json!(["pass"]));
        run(&project, "--reply-at $.absent").exits(2).complains("nothing at `$.absent`");
        run(&project, "--reply-at $..*").exits(2).complains("must select one");
    }
    let project =
        shop([json!({"in": {"ask": "When?"}, "out": "Friday"}), json!({"in": {"ask": "Why?"}, "error": "busy"})]);
    assert_eq!(
        each(&run(&project, "--reply-at $.out --input-at $.in.ask").exits(3), "verdict"),
        json!(["pass", "unscored"])
    );
    assert_eq!(samples(&project)[0]["input"], json!([{"user": "When?"}]));
}

#[test]
fn a_log_brings_its_cases_and_the_same_words_are_repeats() {
    let project = shop([
        json!({"messages": [user("When?"), assistant("Friday")]}),
        json!({"conversations": [{"from": "human", "value": "When?"}, {"from": "gpt", "value": "Monday"}]}),
        json!({"prompt": "When?", "output": "Friday"}),
        json!({"id": "why", "messages": [user("Why?"), assistant("<think>Friday</think>Because")]}),
        json!({"messages": [user("Who?")]}),
    ]);
    let first = run(&project, "").exits(2).complains("log.jsonl:5");
    assert_eq!(each(&first, "verdict"), json!(["pass", "fail", "pass", "fail"]));
    let cases = each(&first, "case");
    assert_eq!([&cases[1], &cases[2], &cases[3]], [&cases[0], &cases[0], &json!("why")]);
    assert_eq!(each(&run(&project, "--resume"), "case"), cases);

    let grader = "{text: Knows its case, grader: \"python:grade.py:named\"}";
    project.write("grade.py", "def named(output, case):\n    return case['id'] == 'why'\n");
    project.write("s.yaml", format!("goal: Support\nacceptance: [{grader}]"));
    let again = project.run("rescore a --trust --json").exits(0);
    assert_eq!([each(&again, "case"), each(&again, "verdict")], [cases, json!(["fail", "fail", "fail", "pass"])]);
}

#[test]
fn a_logged_request_answers_only_the_case_whose_input_it_has() {
    let project = shop([
        exchange(json!([user("Where is order 8?")]), assistant("8 left")),
        exchange(json!([user("Where is order 7?")]), assistant("7 left")),
        exchange(json!([user("Where is order 9?")]), assistant("7 and 8 left")),
    ]);
    for (cases, found) in [("[{id: a, n: 7}, {id: b, n: 8}]", json!(["a", "b"])), ("[{id: a, n: 7}]", json!(["a"]))] {
        project.write("s.yaml", format!("goal: Support\nprompt: Where is order {{{{n}}}}?\nacceptance: ['Contains \"{{{{n}}}}\"']\ncases: {cases}"));
        let run = run(&project, "").exits(2).complains("log.jsonl:3");
        assert_eq!((each(&run, "case"), &run.json()["totals"]["fail"]), (found, &json!(0)));
    }
}

#[test]
fn the_rounds_of_an_agent_are_one_output_in_any_order() {
    let result = json!({"role": "tool", "tool_call_id": "1", "content": "Left"});
    let mut log = vec![
        exchange(json!([user("When?")]), calling("1")),
        exchange(json!([user("Where?")]), calling("1")),
        exchange(json!([user("When?"), calling("1"), result]), assistant("Friday")),
    ];
    for _ in 0..2 {
        assert_eq!(each(&run(&shop(log.clone()), "").exits(3), "verdict"), json!(["pass", "unscored"]));
        log.reverse();
    }
}

#[test]
fn a_log_of_broken_rows_names_only_the_first_hundred() {
    let rows = std::iter::repeat_n(json!({"text": "Friday"}), 150).chain([json!({"output": "Friday"})]);
    let run = run(&shop(rows), "").exits(2).complains("50 more rows");
    assert_eq!(run.stderr.matches("log.jsonl:").count(), 100);
}

#[test]
fn an_envelope_is_never_the_reply_whatever_its_column_and_form() {
    let completion = json!({"object": "chat.completion", "choices": [{"message": assistant("Friday")}]});
    let read = [
        completion.clone(),
        json!({"type": "ai", "content": "Friday", "response_metadata": {}}),
        json!({"message": {"role": "assistant", "content": [{"text": "Friday"}]}}),
    ];
    let chunk = json!({"object": "chat.completion.chunk", "choices": [{"delta": {"content": "Friday"}}]});
    let refused = [
        json!({"candidates": [{"content": {"parts": [{"text": "Friday"}]}}]}),
        json!({"generations": [[{"text": "Friday"}]]}),
        json!([chunk]),
        json!(format!("data: {chunk}\n\ndata: [DONE]")),
        json!("ChatCompletion(id='c', choices=[Choice(message=ChatCompletionMessage(content='Friday'))])"),
        json!("{'id': 'chatcmpl-1', 'choices': [{'message': {'content': 'Friday'}}]}"),
        json!("content='Friday' additional_kwargs={} response_metadata={}"),
        json!("<generator object Friday at 0x7f00>"),
    ];
    let failed = json!({"error": {"message": "Not before Friday", "type": "insufficient_quota", "param": null}});
    let rows = |envelope: &Value| {
        let text = envelope.as_str().map_or_else(|| envelope.to_string(), Into::into);
        let span = json!({"id": "o", "traceId": "t", "type": "GENERATION", "startTime": "2026-05-01T10:00:00Z", "output": envelope});
        [json!({"output": envelope}), json!({"response": text}), span]
    };
    for row in read.iter().flat_map(rows) {
        let project = shop([row]);
        run(&project, "").exits(0);
        assert_eq!(samples(&project)[0]["turns"][0]["assistant"]["text"], "Friday");
    }
    for row in refused.iter().flat_map(rows) {
        run(&shop([row]), "").exits(2).complains("--reply-at");
    }
    run(&shop([json!({"output": failed})]), "").exits(3);
    run(&shop([json!({"output": refused[4]})]), "--reply-at $.output").exits(0);
}

#[test]
fn a_column_that_only_sounds_like_a_chat_is_left_alone() {
    for column in ["message", "Conversation", "对话"] {
        run(&shop([json!({column: "When?", "output": "Friday"})]), "").exits(0);
    }
}
