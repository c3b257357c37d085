//! OpenAI's Responses format, and the fields that share an object with a reply's schema.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Response};

use super::{RUN, served};
use crate::models::totals;

#[test]
fn a_model_that_needs_responses_is_asked_there_with_its_settings() {
    for refusal in [
        Response::error(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
        Response::error(400, "Function tools with reasoning_effort are not supported. To use them, use /v1/responses"),
    ] {
        let server = FakeServer::start(move |request| match request.path.as_str() {
            "/v1/responses" => Response::text("hello"),
            _ => refusal.clone(),
        });
        let project = served(3, &server);
        let settings = "system = 'Be brief'\nmax_tokens = 50\nextra = { reasoning_effort = 'high' }";
        project.write("specprobe.toml", format!("[models.pro]\nmodel = 'openai:pro'\n{settings}"));
        assert_eq!(project.run(&format!("{RUN} pro --concurrency 1")).exits(0).json()["totals"], totals(3, 0, 0));
        let input = json!([{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Greet 2"}]);
        let sent = json!({
            "model": "pro", "input": input, "max_output_tokens": 50, "stream": true, "reasoning": {"effort": "high"}, "store": false,
        });
        assert_eq!((server.requests().len(), &server.requests()[3].body), (4, &sent));
    }
}

#[test]
fn an_address_can_choose_the_format() {
    let server = FakeServer::scripted([Response::text("hello")]);
    let project = served(1, &server).env("OPENAI_BASE_URL", &format!("{}/responses?api-version=1", server.url()));
    project.run(&format!("{RUN} openai:m")).exits(0);
    assert_eq!(server.requests()[0].path, "/v1/responses?api-version=1");
    let recorded = json!({"model": "m", "address": server.url(), "api": "responses"});
    assert_eq!(project.run("runs --json").json()["setup"]["definitions"]["openai:m"], recorded);
}

#[test]
fn only_a_whole_final_answer_is_scored() {
    let said = |phase: &str, text: &str| json!({"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]});
    let whole = |status: &str, output: Value, tokens: u32| {
        let reply = json!({"status": status, "output": output, "usage": {"input_tokens": 1, "output_tokens": tokens}});
        Response::raw(200, reply.to_string())
    };
    let hello = || json!([said("final_answer", "hello")]);
    let item_apart = Response::events([
        json!({"type": "response.output_item.done", "item": said("final_answer", "hello")}),
        json!({"type": "response.completed", "response": {"status": "completed", "output": []}}),
    ]);
    for (reply, verdict) in [
        (Response::text("hello").finish("length"), "unscored"),
        (Response::text("hello").finish("content_filter"), "unscored"),
        (whole("incomplete", hello(), 1), "unscored"),
        (whole("in_progress", hello(), 1), "unscored"),
        (whole("completed", hello(), 50), "unscored"),
        (
            whole("completed", json!([{"type": "message", "content": [{"type": "refusal", "refusal": "hello"}]}]), 1),
            "unscored",
        ),
        (whole("completed", json!([said("commentary", "hello"), said("final_answer", "bye")]), 1), "fail"),
        (whole("completed", hello(), 49), "pass"),
        (item_apart, "pass"),
    ] {
        let server = FakeServer::scripted([reply.clone()]);
        let run = served(1, &server).run(&format!("{RUN} responses --max-tokens 50 --retries 0")).json();
        assert_eq!(run["results"][0]["verdict"], verdict, "{reply:?}");
    }
}

#[test]
fn a_judges_effort_goes_with_the_schema() {
    for (settings, holder, field) in [
        ("model = 'anthropic:j'\nextra = { output_config = { effort = 'low' } }", "output_config", "effort"),
        ("model = 'openai:j'\napi = 'responses'\nextra = { verbosity = 'low' }", "text", "verbosity"),
    ] {
        let server = FakeServer::start(|request| Response::judging(request, |_| ("yes", Some("Knock knock"))));
        let project = served(1, &server);
        project.write("specprobe.toml", format!("[models.j]\n{settings}"));
        project.write("joke.yaml", "goal: Tell one\nacceptance: [It is funny]").write("joke.md", "Knock knock");
        project.run("check joke.yaml joke.md --judge j --trust").exits(0);
        let sent = &server.requests()[0].body[holder];
        assert_eq!((&sent[field], &sent["format"]["type"]), (&json!("low"), &json!("json_schema")));
    }
}
