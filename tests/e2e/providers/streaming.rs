//! Complete streamed replies are scored, and partial ones never are.

use serde_json::{Value, json};
use specprobe_tests::{FAKE_KEY, FakeServer, Response};

use super::{FORMATS, RUN, served};
use crate::models::{error, stored_bytes, totals};

fn chunk(delta: Value, finish_reason: Option<&str>) -> String {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}).to_string()
}

#[test]
fn a_stream_and_a_plain_reply_give_the_same_record_over_one_connection() {
    for model in FORMATS {
        for reply in [Response::text("hello 你好"), Response::text("hello 你好").unstreamed()] {
            let server = FakeServer::scripted([reply.answered_by("m-1")]);
            let project = served(3, &server);
            let shown = "3 calls, 30 tokens in and 15 out, answered by m-1";
            project.run(&format!("run greet.yaml --label a --concurrency 1 --model {model}")).exits(0).prints(shown);
            assert_eq!(project.run("runs --json").json()["totals"], totals(3, 0, 0));
            assert!(server.requests().iter().all(|request| request.wants_stream()));
            assert_eq!(server.connections(), 1, "{model}");
        }
    }
}

#[test]
fn a_stream_that_ends_early_is_not_a_reply() {
    // How many events come before the one that says that the reply is finished.
    for (model, unfinished) in FORMATS.into_iter().zip([3, 5, 6]) {
        let server = FakeServer::start(move |request| {
            let case: usize = request.prompt().trim_start_matches("Greet ").parse().unwrap_or(0);
            let partial = Response::text("hello, hello").first_events(case / 2);
            if case.is_multiple_of(2) { partial } else { partial.unterminated(true) }
        });
        let cases = 2 * (unfinished + 1);
        let run = served(cases, &server).run(&format!("{RUN} {model} --retries 0 --concurrency 20")).exits(3);
        assert_eq!(run.json()["totals"], totals(0, 0, cases as u32), "{model}");

        let partial = Response::text("hello, hello").first_events(unfinished).header("retry-after-ms", "1");
        let server = FakeServer::scripted([partial, Response::text("bye")]);
        assert_eq!(served(1, &server).run(&format!("{RUN} {model}")).exits(0).json()["totals"], totals(0, 1, 0));
    }
}

#[test]
fn an_error_a_garbled_event_or_a_bare_end_spoils_a_stream() {
    let (hello, stop) = (chunk(json!({"content": "hello"}), None), chunk(json!({}), Some("stop")));
    let overloaded =
        json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}).to_string();
    let failed =
        json!({"type": "response.failed", "response": {"status": "failed", "error": {"message": "Lost"}}}).to_string();
    for (model, stream, reason) in [
        ("openai:m", Response::events([&hello, r#"{"error": {"message": "Lost"}}"#, &stop]), "Lost"),
        ("openai:m", Response::raw(200, format!("data: {hello}\n\nerror: {{\"message\": \"Lost\"}}\n\n")), "Lost"),
        ("openai:m", Response::events([&hello, r#"{"choices": [{"del"#, &stop]), "not JSON"),
        ("openai:m", Response::events([&hello, "[DONE]"]), "before the reply was complete"),
        ("anthropic:m", Response::events([overloaded]), "Overloaded"),
        ("responses", Response::events([failed]), "Lost"),
        ("responses", Response::events([json!({"type": "error", "message": "Lost"})]), "Lost"),
    ] {
        let server = FakeServer::scripted([stream, Response::text("bye")]);
        let (project, run) = (served(1, &server), format!("{RUN} {model} --retries 0"));
        assert_eq!(project.run(&run).exits(3).prints(reason).json()["totals"], totals(0, 0, 1));
        assert_eq!(project.run(&format!("{run} --resume")).exits(0).json()["totals"], totals(0, 1, 0));
    }
}

#[test]
fn every_spelling_of_a_stream_is_read() {
    let (first, last) = (chunk(json!({"content": "hel"}), None), chunk(json!({"content": "lo"}), Some("stop")));
    let other_choice = json!({"choices": [{"index": 1, "delta": {"content": "p"}}]});
    for stream in [
        format!("\n\n: waiting\n\ndata: {first}\n\n: waiting\n\ndata:\n\ndata: {last}\n\ndata: [DONE]\n\n"),
        format!("\u{feff}data:{first}\r\n\r\nid: 2\r\ndata:{last}\r\n\r\n"),
        format!("data: {first}\ndata: {other_choice}\ndata: {last}"),
        format!("data: {first}\n\ndata: {}\n\n", last.replace('[', "\ndata: [")),
    ] {
        let server = FakeServer::scripted([Response::raw(200, stream.clone())]);
        assert_eq!(
            served(1, &server).run(&format!("{RUN} openai:m")).exits(0).json()["totals"],
            totals(1, 0, 0),
            "{stream}"
        );
    }
}

#[test]
fn a_finished_stream_that_is_held_open_is_not_waited_for() {
    let server = FakeServer::scripted([Response::text("hello").unterminated(false)]);
    for model in FORMATS {
        assert_eq!(served(2, &server).run(&format!("{RUN} {model}")).exits(0).json()["totals"], totals(2, 0, 0));
    }
}

#[test]
fn a_key_that_is_split_between_events_is_hidden() {
    let server = FakeServer::scripted([Response::text(format!("hello {FAKE_KEY} hello"))]);
    let project = served(1, &server);
    FORMATS.iter().for_each(|model| _ = project.run(&format!("{RUN} {model}")).exits(0));
    let stored = stored_bytes(&project);
    assert!(stored.contains("hello [key] hello") && !stored.contains(&FAKE_KEY[..10]));
}

#[test]
fn each_server_is_asked_in_the_way_that_it_can_answer() {
    let only_streams =
        || Response::error(400, "This model only support stream mode, please enable the stream parameter");
    let unverified =
        || error(400, json!({"message": "You must be verified", "param": "stream", "code": "unsupported_value"}));
    let no_options = || Response::error(422, "Unrecognized request argument supplied: stream_options");
    let never_finished =
        || Response::events([&chunk(json!({"content": "bye"}), None), "[DONE]"]).header("retry-after-ms", "1");
    let hello = || Response::text("hello");
    // The answers to a stream with usage, to no stream and to a bare stream, and the requests that three cases take.
    for (answers, requests) in [
        ([hello(), only_streams(), hello()], 3),
        ([unverified(), hello(), unverified()], 4),
        ([no_options(), hello(), hello()], 4),
        ([no_options(), only_streams(), hello()], 5),
        ([never_finished(), hello(), never_finished()], 5),
    ] {
        let server =
            FakeServer::start(move |request| match (request.wants_stream(), request.body.get("stream_options")) {
                (true, Some(_)) => answers[0].clone(),
                (false, _) => answers[1].clone(),
                (true, None) => answers[2].clone(),
            });
        let run = served(3, &server).run(&format!("{RUN} qwen:m --concurrency 1")).exits(0);
        assert_eq!((&run.json()["totals"], server.requests().len()), (&totals(3, 0, 0), requests));
    }
}

#[test]
fn streaming_can_be_turned_off_without_making_another_model() {
    let server = FakeServer::scripted([Response::text("hello")]);
    let project = served(2, &server);
    let run = format!("{RUN} own --concurrency 1 --resume");
    project
        .write("specprobe.toml", "[models.own]\nmodel = 'openai:m'")
        .run(&format!("{run} --token-budget 1"))
        .exits(3);
    project.write("specprobe.toml", "[models.own]\nmodel = 'openai:m'\nstream = false").run(&run).exits(0);
    assert_eq!(server.requests().iter().map(|request| request.wants_stream()).collect::<Vec<_>>(), [true, false]);
}
