//! What each server's errors mean for a run.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Response};

use super::{RUN, served};
use crate::models::{error, totals};

/// Runs two cases, of which the first gets `fault` once. Returns the exit code, the number of passes and the output.
fn meet(model: &str, fault: Response) -> (i32, u64, String) {
    let server = FakeServer::scripted([fault, Response::text("hello")]);
    let project = served(2, &server);
    let run = project.run(&format!("{RUN} {model} --concurrency 1"));
    let passes = project.run("runs --json").json()["totals"]["pass"].as_u64().unwrap();
    (run.code, passes, run.stdout + &run.stderr)
}

fn google(details: Value) -> Response {
    let error = json!({"code": 429, "message": "You exceeded your current quota", "details": [details]});
    Response::raw(429, json!([{"error": error}]).to_string())
}

#[test]
fn what_may_pass_is_tried_again() {
    let in_flight =
        json!({"code": 402, "message": "Insufficient credits", "metadata": {"limit_source": "in_flight_budget"}});
    for (model, fault) in [
        ("llamacpp:m", Response::error(500, "Context size has been exceeded.")),
        ("openrouter:m", error(200, json!({"code": 502, "message": "Provider returned error"}))),
        ("openrouter:m", error(402, in_flight)),
        ("gemini:m", google(json!({"violations": [{"quotaId": "RequestsPerMinute"}], "retryDelay": "0.01s"}))),
        ("anthropic:m", error(200, json!({"type": "rate_limit_error", "message": "Slow down"}))),
    ] {
        let (code, passes, shown) = meet(model, fault);
        assert_eq!((code, passes), (0, 2), "{shown}");
    }
}

#[test]
fn what_concerns_one_request_leaves_the_others_to_run() {
    let upstream = |raw: &str| json!({"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}});
    for (model, fault, reason) in [
        ("openrouter:m", error(403, json!({"code": 403, "message": "Your input was flagged"})), "flagged"),
        (
            "openrouter:m",
            error(200, upstream(r#"{"error": {"message": "A bad image"}}"#)),
            "HTTP 400: Provider returned error: A bad image",
        ),
        ("openrouter:m", error(400, upstream("upstream said no")), "upstream said no"),
        ("openai:m", Response::raw(403, "Blocked by the firewall"), "firewall"),
        ("openai:m", Response::error(429, "Request too large for m on tokens per min"), "too large"),
        ("qwen:m", error(200, json!({"code": "data_inspection_failed", "message": "Unsuitable"})), "Unsuitable"),
        ("gemini:m", Response::text("hello").finish("content_filter: PROHIBITED_CONTENT"), "filter"),
    ] {
        let (code, passes, shown) = meet(model, fault);
        assert!((code, passes) == (3, 1) && shown.contains(reason) && !shown.contains("--resume"), "{shown}");
    }
}

#[test]
fn an_empty_account_stops_the_run_at_once_and_it_can_be_resumed() {
    for (model, fault) in [
        ("anthropic:m", Response::error(400, "You have reached your specified workspace API usage limits.")),
        ("anthropic:m", Response::error(400, "Your credit balance is too low")),
        ("openai:m", error(429, json!({"code": "insufficient_quota", "message": "Over quota"}))),
        ("deepseek:m", Response::error(402, "Pay")),
        ("qwen:m", error(400, json!({"code": "Arrearage", "message": "Access denied"}))),
        ("openrouter:m", error(200, json!({"code": 402, "message": "Pay"}))),
        ("openrouter:m", Response::error(403, "Key limit exceeded")),
        ("gemini:m", google(json!({"violations": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}))),
        ("gemini:m", google(json!({"retryDelay": "5000s"}))),
    ] {
        let server = FakeServer::scripted([fault, Response::text("hello")]);
        let (project, run) = (served(5, &server), format!("{RUN} {model} --concurrency 1"));
        project.run(&run).exits(3).complains("credit or quota is used up").complains("--resume");
        assert_eq!(server.requests().len(), 1);
        assert_eq!(project.run(&format!("{run} --resume")).exits(0).json()["totals"], totals(5, 0, 0));
    }
}

#[test]
fn a_wrong_set_up_stops_the_run() {
    for fault in [
        Response::error(403, "This account may not use the model"),
        error(200, json!({"code": 401, "message": "No such user"})),
        Response::error(400, "m is not a valid model ID"),
    ] {
        let server = FakeServer::scripted([fault]);
        served(20, &server).run(&format!("{RUN} openrouter:m --concurrency 1")).exits(2);
        assert!(server.requests().len() <= 2);
    }
}

#[test]
fn cases_that_always_fail_never_keep_the_others_from_running() {
    for (fault, concurrency) in
        [(Response::error(500, "Oops"), 1), (Response::error(429, "No"), 1), (Response::hang_up(), 8)]
    {
        let server = FakeServer::start(move |request| match request.prompt().trim_start_matches("Greet ").parse() {
            Ok(0..20 | 25..38) => fault.clone(),
            _ => Response::text("hello"),
        });
        let run = format!("{RUN} openai:m --retries 0 --concurrency {concurrency} --max-unscored 90%");
        assert_eq!(served(40, &server).run(&run).exits(0).json()["totals"], totals(7, 0, 33));
    }
}
