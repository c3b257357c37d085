//! An HTTP service as the model under test.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project, Response};

use super::{assert_answers, graded_by, suite, told};

const RUN: &str = "run s.yaml --model app --label a --trust --json";
const TOKEN: &str = "plainly-named-value";

fn serving(reply: Value) -> FakeServer {
    FakeServer::scripted([Response::raw(200, reply.to_string())])
}

fn define(project: &Project, server: &FakeServer, route: &str, settings: &str) {
    project.write("specprobe.toml", format!("[models.app]\nmodel = '{}{route}'\n{settings}", server.origin()));
}

#[test]
fn any_value_arrives_as_it_is_and_never_as_syntax() {
    let pieces = [
        "\"",
        "\\",
        "/",
        "?",
        "&",
        "=",
        "#",
        "%41",
        "+",
        " ",
        "{{id}}",
        "${HOME}",
        "{{env.HOME}}",
        "\n",
        "好",
        "a",
        "'}",
    ];
    let mut random = fastrand::Rng::with_seed(17);
    let mut value = || format!("x{}x", (0..6).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>());
    let cases: Vec<_> =
        (0..40).map(|n| json!({"id": format!("c{n}"), "q": value(), "list": [value(), {"n": n}]})).collect();
    let (server, project) = (serving(json!({"output": "ok"})), suite(&[], json!([])));
    project.write(
        "s.yaml",
        json!({"goal": "Reply", "prompt": "{{q}}", "acceptance": ["Equals \"ok\""], "cases": cases}).to_string(),
    );
    let body =
        "body = { id = '{{id}}', q = '<{{q}}>', deep = [{ list = '{{list}}' }], said = '{{messages}}', top = 3 }";
    define(&project, &server, "/问/{{q}}?q={{q}}&n=1", body);
    project.run(&format!("{RUN} --concurrency 1")).exits(0);
    assert_eq!(server.requests().len(), cases.len());
    for (request, case) in server.requests().iter().zip(&cases) {
        let q = case["q"].as_str().unwrap();
        let byte = |byte: u8| {
            if byte.is_ascii_alphanumeric() || byte == b'.' { char::from(byte).into() } else { format!("%{byte:02X}") }
        };
        assert_eq!(request.path, format!("/%E9%97%AE/{0}?q={0}&n=1", q.bytes().map(byte).collect::<String>()));
        let said = json!([{"role": "user", "content": q}]);
        assert_eq!(
            request.body,
            json!({"id": case["id"], "q": format!("<{q}>"), "deep": [{"list": case["list"]}], "said": said, "top": 3})
        );
    }
}

#[test]
fn a_request_that_cannot_be_filled_in_safely_is_not_sent() {
    let (server, project) = (serving(json!({"output": "ok"})), suite(&[], json!([])));
    project
        .write("s.yaml", r#"{goal: G, acceptance: ['Equals "ok"'], cases: [{up: '..', two: "a\nb", reference: r}]}"#);
    for (route, settings, evidence) in [
        ("/docs/{{up}}", "", "change the path"),
        ("/", "headers = { X-User = '{{two}}' }", "line break"),
        ("/", "body = { a = '{{reference}}' }", "answer key"),
        ("/", "body = { a = 'x {{typo}}' }", "`typo`"),
    ] {
        define(&project, &server, route, settings);
        assert_answers(&project.run(RUN).exits(3), &[("unscored", evidence)]);
    }
    for (route, settings, complaint) in [
        ("{{up}}/", "", "bad address"),
        ("/", "output = 'answer'", "bad `output`"),
        ("/", "method = 'GET'\nbody = {}", "GET"),
        ("/", "headers = { A = '${UNSET}' }", "set UNSET"),
        ("/", "temperature = 1", "does not accept `temperature`"),
    ] {
        define(&project, &server, route, settings);
        project.run(RUN).exits(2).complains(complaint);
    }
    project
        .write("specprobe.toml", "[models.app]\nmodel = 'exec:true'\nbody = {}")
        .run(RUN)
        .exits(2)
        .complains("`body`");
    assert!(server.requests().is_empty());
}

#[test]
fn a_path_that_finds_nothing_is_not_taken_for_an_empty_list() {
    let call = json!({"id": "1", "function": {"name": "find", "arguments": "{}"}});
    let found = json!([{"name": "find", "arguments": {}, "result": null}]);
    let project = suite(&["a"], graded_by("python:tell.py:tell"));
    for (reply, paths, context, calls) in [
        (json!({"s": [{"t": "one"}, {"t": "two"}], "c": [call]}), ["$.s[*].t", "$.c"], json!(["one", "two"]), found),
        (json!({"s": [], "c": null}), ["$.s[*].t", "$.c"], json!([]), json!([])),
        (json!({"s": [{"t": "one"}], "c": []}), ["$.s[*].typo", "$.typo[*]"], json!(null), json!(null)),
        (
            json!({"s": [{"k": 1}], "r": {"message": {}}}),
            ["$.s[?@.k == 2]", "$.r.message.tool_calls"],
            json!([]),
            json!([]),
        ),
    ] {
        let mut reply = reply;
        reply["answer"] = "ok".into();
        let server = serving(reply);
        define(
            &project,
            &server,
            "/",
            &format!("output = '$.answer'\ncontext = '{}'\ntool_calls = '{}'", paths[0], paths[1]),
        );
        let [output, case] = told(&project.run(RUN)).remove(0);
        assert_eq!(
            [&output, &case["sample"]["context"], &case["sample"]["tool_calls"]],
            [&json!("ok"), &context, &calls]
        );
    }
}

#[test]
fn what_is_no_answer_is_unscored_and_what_is_passing_is_tried_again() {
    let server = FakeServer::start(|request| match (&request.path[1..], request.index) {
        (_, 0) => Response::error(429, "busy"),
        ("gone", _) => Response::raw(404, r#"{"detail": "no such order"}"#),
        ("failed", _) => Response::raw(200, r#"{"answer": "", "error": {"code": 400, "message": "bad order"}}"#),
        ("page", _) => Response::raw(200, "<html>Sign in</html>"),
        _ => Response::raw(200, r#"{"answer": "ok", "error": false}"#),
    });
    let project = suite(&["fine", "gone", "failed", "page"], json!(["Does not contain \"sorry\""]));
    define(&project, &server, "/{{q}}", "method = 'GET'\noutput = '$.answer'");
    let expected =
        [("pass", ""), ("unscored", "no such order"), ("unscored", "bad order"), ("unscored", "nothing at $.answer")];
    assert_answers(&project.run(&format!("{RUN} --concurrency 1")).exits(3), &expected);
}

#[test]
fn a_stream_is_the_list_of_its_events() {
    let events = [json!({"sources": ["one"]}), json!({"delta": "o"}), json!({"delta": "k"})];
    let (server, project) =
        (FakeServer::scripted([Response::events(events)]), suite(&["a"], graded_by("python:tell.py:tell")));
    define(&project, &server, "/", "output = '$[*].delta'\ncontext = '$[*].sources'");
    let [output, case] = told(&project.run(RUN)).remove(0);
    assert_eq!([&output, &case["sample"]["context"]], [&json!("ok"), &json!(["one"])]);
}

#[test]
fn each_conversation_has_a_session_of_its_own() {
    let (server, project) = (serving(json!({"output": "ok"})), suite(&[], json!([])));
    project.write("s.yaml", "goal: G\nacceptance: ['Equals \"ok\"']\ncases: [{id: a, turns: [Hi, Bye]}]");
    define(&project, &server, "/", "body = { text = '{{prompt}}', chat = '{{session}}' }");
    project.run(&format!("{RUN} --repeats 2 --concurrency 1")).exits(0);
    let [texts, chats] =
        ["text", "chat"].map(|name| Vec::from_iter(server.requests().iter().map(|it| it.body[name].clone())));
    assert_eq!(texts, ["Hi", "Bye", "Hi", "Bye"]);
    assert!(chats[0] == chats[1] && chats[1] != chats[2] && chats[2] == chats[3]);
}

#[test]
fn a_secret_needs_consent_goes_to_one_place_and_is_never_kept() {
    let elsewhere = serving(json!({"output": "ok"}));
    let place = elsewhere.origin();
    let server = FakeServer::start(move |request| match request.body["id"].as_str().unwrap() {
        "echo" => Response::raw(
            200,
            json!({"output": request.header("authorization"), "context": request.header("x-key")}).to_string(),
        ),
        "error" => Response::raw(400, format!("bad {}", request.header("authorization").unwrap())),
        _ => Response::raw(307, "").header("location", &place),
    });
    let project = suite(&["echo", "error", "moved"], json!(["Contains \"value\""])).env("TENANT", TOKEN);
    let typed = "typed-5b1e77aa90c2d4f3";
    define(&project, &server, "/", &format!("headers = {{ Authorization = 'Bearer ${{TENANT}}', X-Key = '{typed}' }}"));
    let asked = project.run(&RUN.replace("--trust", "")).exits(2).complains("the key in \"TENANT\"");
    let planned = project.run("run s.yaml --model app --dry-run").exits(0);
    assert!(server.requests().is_empty());

    let run = project.run(&format!("{RUN} --concurrency 1")).exits(2).complains("redirects are not followed");
    assert_eq!(server.requests()[0].header("authorization"), Some(&*format!("Bearer {TOKEN}")));
    assert!(elsewhere.requests().is_empty());
    let stored = project.shell(&[], "cat .specprobe/*.* | tr -cd '[:print:]'").prints("Bearer [key]");
    for shown in [asked, planned, run, stored].map(|finished| finished.stdout + &finished.stderr) {
        assert!(!shown.contains(TOKEN) && !shown.contains(typed), "{shown}");
    }
}

#[test]
fn an_address_that_the_user_types_gets_the_case_and_needs_no_consent() {
    let (server, project) = (serving(json!({"output": "ok"})), suite(&["a"], json!(["Equals \"ok\""])));
    project.run(&format!("run s.yaml --model {}/ask --label a --min-pass 1", server.origin())).exits(0);
    assert_eq!(
        server.requests()[0].body,
        json!({"id": "a", "vars": {"q": "a"}, "messages": [{"role": "user", "content": "a"}]})
    );
}
