//! Calling models: wire formats, presets, retries, keys and programs.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use specprobe_tests::{FAKE_KEY, FakeServer, Project, Response};

use crate::project;

/// Makes a project with one criterion that code checks, and this many cases.
pub fn greeting(cases: usize) -> Project {
    let project = project();
    write_greeting(&project, cases, "hello");
    project
}

pub fn write_greeting(project: &Project, cases: usize, word: &str) {
    let cases: Vec<_> = (0..cases).map(|n| json!({"id": format!("c{n}"), "vars": {"n": n}})).collect();
    let acceptance = [format!("Contains \"{word}\"")];
    let spec = json!({"goal": "Greet", "prompt": "Greet {{n}}", "acceptance": acceptance, "cases": cases});
    project.write("greet.yaml", spec.to_string());
}

pub fn totals(pass: u32, fail: u32, unscored: u32) -> Value {
    json!({"pass": pass, "fail": fail, "unscored": unscored, "skipped": 0})
}

const RUN: &str = "run greet.yaml --label a --json --model";

pub fn error(status: u16, fields: Value) -> Response {
    Response::raw(status, json!({"error": fields}).to_string()).header("retry-after-ms", "1")
}

pub fn stored_bytes(project: &Project) -> String {
    let files = std::fs::read_dir(project.path(".specprobe")).unwrap().flatten();
    files
        .filter_map(|file| std::fs::read(file.path()).ok())
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .collect()
}

#[test]
fn each_format_sends_only_what_is_set() {
    let server = FakeServer::scripted([Response::text("hello")]);
    let project = greeting(1).served_by(&server);
    for model in ["openai:small", "anthropic:small"] {
        assert_eq!(project.run(&format!("{RUN} {model}")).exits(0).json()["totals"], totals(1, 0, 0));
    }
    let (requests, messages) = (server.requests(), json!([{"role": "user", "content": "Greet 0"}]));
    assert_eq!(requests[0].path, "/v1/chat/completions");
    assert_eq!(
        requests[0].body,
        json!({"model": "small", "messages": messages, "stream": true, "stream_options": {"include_usage": true}})
    );
    assert_eq!(requests[0].header("authorization"), Some(&*format!("Bearer {FAKE_KEY}")));
    assert_eq!(requests[1].path, "/v1/messages");
    assert_eq!(requests[1].body, json!({"model": "small", "max_tokens": 8192, "messages": messages, "stream": true}));
    assert_eq!(
        (requests[1].header("x-api-key"), requests[1].header("anthropic-version")),
        (Some(FAKE_KEY), Some("2023-06-01"))
    );
}

#[test]
fn a_named_model_carries_its_settings_and_the_run_records_them() {
    let server = FakeServer::scripted([Response::text("hello").answered_by("small-0301")]);
    let project = greeting(1).served_by(&server);
    project.write(
        "specprobe.toml",
        "[models.prod]\nmodel = 'openai:small'\nsystem = '请简短'\ntemperature = 0.5\nseed = 7\nprice = { input = 1000, output = 4000 }",
    );
    let shown = "Model: 1 call, 10 tokens in and 5 out, cost 0.0300, answered by small-0301";
    project.run("run greet.yaml --model prod --label a --max-tokens 50").exits(0).prints(shown);
    let sent = &server.requests()[0];
    assert_eq!(
        (sent.system().as_str(), &sent.body["temperature"], &sent.body["max_tokens"]),
        ("请简短", &json!(0.5), &json!(50))
    );
    let recorded = json!({"model": "small", "address": server.url(), "system": "请简短", "temperature": 0.5, "seed": 7, "max_tokens": 50});
    assert_eq!(project.run("runs --json").json()["setup"]["definitions"]["prod"], recorded);
}

#[test]
fn presets_know_their_addresses() {
    let project = greeting(2).env("AZURE_OPENAI_ENDPOINT", "https://team.example/");
    for (provider, address) in [
        ("openai", "https://api.openai.com/v1"),
        ("anthropic", "https://api.anthropic.com/v1"),
        ("azure", "https://team.example/openai/v1"),
        ("gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
        ("deepseek", "https://api.deepseek.com/v1"),
        ("qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
        ("openrouter", "https://openrouter.ai/api/v1"),
        ("ollama", "http://127.0.0.1:11434/v1"),
        ("vllm", "http://127.0.0.1:8000/v1"),
        ("llamacpp", "http://127.0.0.1:8080/v1"),
    ] {
        let plan = project
            .run(&format!("run greet.yaml --dry-run --json --repeats 2 --model {provider}:m:7b"))
            .exits(0)
            .json();
        assert_eq!(plan["models"][format!("{provider}:m:7b")], json!({"model": "m:7b", "address": address}));
        assert_eq!(plan["calls"][3], json!({"spec": "greet", "case": "c1", "repeat": 1, "prompt": "Greet 1"}));
    }
    assert!(!project.path(".specprobe").exists());
    project.run("run greet.yaml --dry-run --model opnai:m").exits(2).complains("openai, anthropic");
    project.run("run greet.yaml --dry-run --model gpt-5").exits(2).complains("openai:gpt-5");
}

#[test]
fn azure_keeps_its_query_and_has_its_own_header() {
    let server = FakeServer::scripted([Response::text("hello")]);
    let endpoint = format!("{}/openai/deployments/d?api-version=2024-10-21", server.origin());
    greeting(1)
        .env("AZURE_OPENAI_ENDPOINT", &endpoint)
        .env("AZURE_OPENAI_API_KEY", FAKE_KEY)
        .run(&format!("{RUN} azure:d"))
        .exits(0);
    let sent = &server.requests()[0];
    assert_eq!(sent.path, "/openai/deployments/d/chat/completions?api-version=2024-10-21");
    assert_eq!(sent.header("api-key"), Some(FAKE_KEY));
}

#[test]
fn the_model_under_test_is_always_called_afresh() {
    let server = FakeServer::scripted(["hello", "bye", "bye", "bye"].map(Response::text));
    let project = greeting(1).served_by(&server);
    let run = || project.run(&format!("{RUN} openai:m --repeats 2")).exits(0).json()["totals"].clone();
    assert_eq!([run(), run()], [totals(1, 1, 0), totals(0, 2, 0)]);
}

#[test]
fn only_a_whole_reply_is_scored() {
    let server = FakeServer::start(|request| match request.prompt().as_str() {
        "Greet 0" => Response::text("hello").finish("length"),
        "Greet 1" => Response::text("hello").finish("content_filter"),
        "Greet 2" => Response::text("hello").finish("repetition"),
        "Greet 3" => error(400, json!({"code": "content_filter", "message": "Filtered"})),
        "Greet 4" => Response::error(400, "This model's maximum context length is 8 tokens"),
        "Greet 5" => Response::raw(200, "<html>hello</html>").header("retry-after-ms", "1"),
        "Greet 6" => Response::text(""),
        "Greet 7" => Response::text("<think>I should say hello</think>Bye"),
        _ => Response::text("hello"),
    });
    let project = greeting(9).served_by(&server);
    for model in ["openai:m", "anthropic:m"] {
        let run = project.run(&format!("{RUN} {model}")).exits(3).json();
        let verdicts: Vec<_> = run["results"].as_array().unwrap().iter().map(|result| &result["verdict"]).collect();
        assert_eq!(verdicts, [["unscored"; 6].as_slice(), &["fail", "fail", "pass"]].concat(), "{model}");
    }
}

#[test]
fn a_negated_check_does_not_pass_on_an_error() {
    let server = FakeServer::scripted([Response::error(400, "No")]);
    let project = project().served_by(&server);
    project.write("greet.yaml", "goal: Greet\nacceptance: ['Does not contain \"sorry\"']");
    assert_eq!(project.run(&format!("{RUN} openai:m")).exits(3).json()["totals"], totals(0, 0, 1));
}

#[test]
fn a_passing_fault_is_retried() {
    let throttle = error(429, json!({"code": "rate_limit_exceeded", "message": "Slow down"}));
    for fault in [Response::error(500, "Oops"), Response::error(529, "Overloaded"), throttle, Response::hang_up()] {
        let server = FakeServer::scripted([fault, Response::text("hello")]);
        assert_eq!(
            greeting(1).served_by(&server).run(&format!("{RUN} openai:m")).exits(0).json()["totals"],
            totals(1, 0, 0)
        );
    }
}

#[test]
fn a_reply_that_the_server_gave_up_on_is_retried_and_then_left_for_resuming() {
    for reason in ["error", "abort", "insufficient_system_resource"] {
        let broken = Response::text("hello").finish(reason).header("retry-after-ms", "1");
        let server = FakeServer::scripted([broken.clone(), broken, Response::text("bye")]);
        let (project, run) = (greeting(1).served_by(&server), format!("{RUN} openai:m --retries 1"));
        assert_eq!(project.run(&run).exits(3).prints(reason).json()["totals"], totals(0, 0, 1));
        assert_eq!(project.run(&format!("{run} --resume")).exits(0).json()["totals"], totals(0, 1, 0));
    }
}

#[test]
fn retry_after_is_respected_within_reason() {
    let server = FakeServer::scripted([Response::raw(429, "").header("retry-after", "1.2"), Response::text("hello")]);
    let started = Instant::now();
    greeting(1).served_by(&server).run(&format!("{RUN} openai:m")).exits(0);
    assert!(started.elapsed() >= Duration::from_millis(1200));

    let server = FakeServer::scripted([Response::raw(429, "").header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")]);
    greeting(1).served_by(&server).run(&format!("{RUN} openai:m")).exits(3).prints("asks for a wait");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_spent_quota_is_not_retried_unless_it_means_a_throttle() {
    let replies = [error(429, json!({"code": "insufficient_quota", "message": "Over quota"})), Response::text("hello")];
    let server = FakeServer::scripted(replies.clone());
    greeting(1).served_by(&server).run(&format!("{RUN} openai:m")).exits(3);
    let server = FakeServer::scripted(replies);
    greeting(1).env("DASHSCOPE_BASE_URL", &server.url()).run(&format!("{RUN} qwen:m")).exits(0);
}

#[test]
fn a_slow_or_huge_reply_is_unscored() {
    let server = FakeServer::scripted([Response::text("hello").delay(Duration::from_secs(60))]);
    greeting(1)
        .served_by(&server)
        .run(&format!("{RUN} openai:m --timeout 1 --retries 0"))
        .exits(3)
        .prints("timed out waiting for a reply");
    let server = FakeServer::scripted([Response::raw(200, vec![b' '; 33 << 20])]);
    greeting(1).served_by(&server).run(&format!("{RUN} openai:m")).exits(3).prints("limit of 32 MiB");
}

#[test]
fn the_limit_goes_by_the_name_that_the_server_takes() {
    let server = FakeServer::start(|request| match (request.body.get("max_tokens"), request.body.get("temperature")) {
        (Some(_), _) => error(400, json!({"param": "max_tokens", "code": "unsupported_parameter", "message": "No"})),
        (_, Some(_)) => error(400, json!({"param": "temperature", "code": "unsupported_value", "message": "Only 1"})),
        _ => Response::text("hello"),
    });
    let project = greeting(3).served_by(&server);
    project.run(&format!("{RUN} openai:m --max-tokens 9 --concurrency 1")).exits(0);
    let limits: Vec<_> =
        server.requests().iter().map(|request| request.body["max_completion_tokens"].as_u64()).collect();
    assert_eq!(limits, [None, Some(9), Some(9), Some(9)]);
    // What the user set is never dropped behind their back.
    project.run(&format!("{RUN} openai:m --temperature 0")).exits(2).complains("Only 1");
}

#[test]
fn a_wrong_key_stops_the_run_at_once_and_is_never_shown_or_stored() {
    let server = FakeServer::start(|request| match request.model() {
        "echo" => Response::text(format!("hello {FAKE_KEY}")).answered_by(FAKE_KEY),
        _ => Response::error(401, &format!("{} Bad key {FAKE_KEY}", "x".repeat(380))),
    });
    let project = greeting(20).served_by(&server);
    let refused = project.run(&format!("{RUN} openai:m --concurrency 1")).exits(2).complains("HTTP 401");
    assert_eq!(server.requests().len(), 1);
    let echoed = project.run(&format!("{RUN} openai:echo")).exits(0);
    let program = format!("exec:echo hello $OPENAI_API_KEY # {FAKE_KEY}");
    let typed = project.run_args(&["run", "greet.yaml", "--label", "a", "--model", &program]).exits(0);
    let everything = format!("{refused:?} {echoed:?} {typed:?} {}", stored_bytes(&project));
    assert!(everything.contains("hello [key]") && !everything.contains(&FAKE_KEY[..10]));
}

#[test]
fn a_redirect_is_not_followed() {
    let other = FakeServer::scripted([Response::text("hello")]);
    for status in [301, 302, 307, 308] {
        let server = FakeServer::scripted([Response::raw(status, "").header("location", &other.url())]);
        greeting(1)
            .served_by(&server)
            .run(&format!("{RUN} anthropic:m"))
            .exits(2)
            .complains("redirects are not followed");
    }
    assert!(other.requests().is_empty());
}

#[cfg(unix)]
#[test]
fn a_program_is_a_model() {
    let project = greeting(2);
    let run = |program: &str| {
        project.run_args(&[
            "run",
            "greet.yaml",
            "--label",
            "a",
            "--json",
            "--timeout",
            "2",
            "--model",
            &format!("exec:{program}"),
        ])
    };
    assert_eq!(run("sed 's/Greet 1/hello/'").exits(0).json()["totals"], totals(1, 1, 0));
    run("echo hello; echo It broke >&2; exit 1").exits(3).prints("It broke");
    run("no-such-program").exits(2).complains("not found");
    run("echo hello; sleep 60 & wait").exits(3).prints("no reply in 2 s");
    run("yes hello").exits(3).prints("unscored");
}

#[test]
fn a_key_in_the_address_or_in_an_extra_field_is_never_shown_or_stored() {
    let key = "zq-5b1e77aa90c2d4f3";
    let server = FakeServer::start(|request| match request.model() {
        "lost" => Response::error(404, &format!("Cannot POST {}", request.path)),
        _ => Response::text("hello"),
    });
    let project = greeting(1).served_by(&server);
    let in_address = format!("[models.a]\nmodel = 'openai:lost'\nendpoint = '{}?v=1&api-key={key}'", server.url());
    let in_field = format!("[models.b]\nmodel = 'openai:m'\nextra = {{ upstream = {{ api_key = '{key}' }} }}");
    project.write("specprobe.toml", format!("{in_address}\n{in_field}"));
    let lost = project.run(&format!("{RUN} a --trust")).exits(2).complains("api-key=[key]");
    let sent = project.run(&format!("{RUN} b --trust")).exits(0);
    assert_eq!(server.requests()[1].body["upstream"]["api_key"], key);
    assert!(!format!("{lost:?} {sent:?} {}", stored_bytes(&project)).contains(key));
}

#[test]
fn thinking_is_turned_off_for_a_server_that_demands_it_unless_the_user_turned_it_on() {
    let switches = [
        ("parameter.enable_thinking must be set to false", "enable_thinking", json!(false), "true"),
        (
            "The `reasoning_content` in the thinking mode must be passed back",
            "thinking",
            json!({"type": "disabled"}),
            "{ type = 'enabled' }",
        ),
    ];
    for (objection, field, off, on) in switches {
        let server = FakeServer::start(move |request| match request.body[field] == off {
            true => Response::text("hello"),
            false => Response::error(400, objection),
        });
        let project = greeting(1).served_by(&server);
        project.run(&format!("{RUN} openai:m")).exits(0);
        project.write("specprobe.toml", format!("[models.own]\nmodel = 'openai:m'\nextra = {{ {field} = {on} }}"));
        project.run(&format!("{RUN} own --trust")).exits(2).complains(objection);
    }
}
