//! Tests what no command shows directly: the assembly of streamed tool calls, and the bytes of a download.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use specprobe_models::http::Download;
use specprobe_models::python::Site;
use specprobe_models::{Environment, Format, ModelSettings, Request, Target};
use specprobe_tests::{FakeServer, Response};
use specprobe_types::Cancel;

/// Returns the name and arguments of each tool call in the reply.
fn tool_calls(api: Format, reply: Response) -> Value {
    let server = FakeServer::scripted([reply]);
    let settings =
        ModelSettings { model: "openai:m".into(), endpoint: Some(server.url()), api: Some(api), ..Default::default() };
    let target = Target::new("m", settings, Site::at(Path::new(".")), &Environment::new()).unwrap();
    let reply = target.connect(&Environment::new(), &Cancel::default()).unwrap().chat(&Request::user("Go")).unwrap();
    assert!(reply.tool_calls.windows(2).all(|pair| pair[0].id != pair[1].id));
    reply
        .tool_calls
        .iter()
        .map(|call| json!([call.name, serde_json::from_str::<Value>(&call.arguments).unwrap()]))
        .collect()
}

#[test]
fn tool_calls_are_put_together_in_each_format() {
    let reply =
        Response::text("Looking").and_tool_call("read", json!({"path": "文件"})).and_tool_call("list", json!({}));
    for api in [Format::ChatCompletions, Format::Responses, Format::Messages] {
        for reply in [reply.clone(), reply.clone().unstreamed()] {
            assert_eq!(tool_calls(api, reply), json!([["read", {"path": "文件"}], ["list", {}]]), "{api:?}");
        }
    }
}

#[test]
fn pieces_of_tool_calls_are_told_apart_however_a_server_marks_them() {
    let piece = |index: Option<u8>, id: &str, name: &str, arguments: &str| {
        let call = json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
        json!({"choices": [{"delta": {"tool_calls": [call]}}]})
    };
    let (zero, one) = (Some(0), Some(1));
    for pieces in [
        vec![
            piece(zero, "a", "f", "["),
            piece(one, "b", "g", "["),
            piece(zero, "", "", "1]"),
            piece(one, "b", "g", "2]"),
        ],
        vec![piece(zero, "a", "f", "[1]"), piece(zero, "b", "g", "[2]")],
        vec![piece(None, "", "f", "[1]"), piece(None, "", "g", "[2]")],
    ] {
        let stream =
            Response::events(pieces.into_iter().chain([json!({"choices": [{"finish_reason": "tool_calls"}]})]));
        assert_eq!(tool_calls(Format::ChatCompletions, stream), json!([["f", [1]], ["g", [2]]]));
    }
}

#[test]
fn a_download_never_joins_the_parts_of_two_files() {
    let start = || Response::raw(200, "abc").unterminated(true);
    let rest = |range| Response::raw(206, "def").header("content-range", range);
    let (old, new) = ("\"old\"", "\"new\"");
    for (first, second, range, whole) in [
        (start().header("etag", old), rest("bytes 3-5/6").header("etag", old), Some("bytes=3-"), "abcdef"),
        (start().header("etag", old), rest("bytes 3-5/6").header("etag", new), Some("bytes=3-"), "afresh"),
        (start().header("etag", old), rest("bytes 2-4/5"), Some("bytes=3-"), "afresh"),
        (start().header("etag", old), Response::raw(416, ""), Some("bytes=3-"), "afresh"),
        (start().header("etag", old), Response::raw(200, "other"), Some("bytes=3-"), "other"),
        (start(), Response::raw(200, "other"), None, "other"),
    ] {
        let (server, folder) =
            (FakeServer::scripted([first, second, Response::raw(200, "afresh")]), tempfile::tempdir().unwrap());
        let path = folder.path().join("file");
        Download { url: &server.url(), token: None, limit: 100, is_pinned: false }
            .save(&path, &Cancel::default(), |_, _| ())
            .unwrap();
        assert_eq!((fs::read_to_string(&path).unwrap().as_str(), server.requests()[1].header("range")), (whole, range));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
