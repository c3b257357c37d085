//! Tests that cancelling ends each kind of wait. If it did not, these calls would wait for an hour or fail differently.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::num::NonZeroU32;
use std::path::Path;
use std::thread;
use std::time::Duration;

use specprobe_models::python::Site;
use specprobe_models::{Budget, CallError, Environment, Failure, Limits, Model, ModelSettings, Request, Target};
use specprobe_types::Cancel;

const HOUR: u32 = 3600;

fn target(model: &str, listener: Option<&TcpListener>, folder: &Path) -> Target {
    let settings = ModelSettings {
        model: model.into(),
        endpoint: listener.map(|listener| format!("http://{}", listener.local_addr().unwrap())),
        timeout: NonZeroU32::new(HOUR),
        retries: Some(u8::MAX),
        ..ModelSettings::default()
    };
    Target::new("model", settings, Site::at(folder), &Environment::new()).unwrap()
}

/// Makes a call to a server that runs `serve` and then keeps the connection open. Cancels the call once `serve`
/// returns.
fn cancel_after<T: Send>(
    serve: impl FnOnce(&mut TcpStream),
    call: impl FnOnce(&Target, &Cancel) -> Result<T, CallError> + Send,
) -> CallError {
    let (listener, cancel) = (TcpListener::bind("127.0.0.1:0").unwrap(), Cancel::default());
    let target = target("openai:m", Some(&listener), Path::new("."));
    thread::scope(|scope| {
        let calling = scope.spawn(|| call(&target, &cancel));
        let mut stream = listener.accept().unwrap().0;
        serve(&mut stream);
        cancel.cancel();
        let error = calling.join().unwrap().err().expect("the call fails");
        assert_eq!(error.failure, Failure::Cancelled, "{error}");
        error
    })
}

fn chat(target: &Target, cancel: &Cancel, prompt: &str) -> Result<String, CallError> {
    Ok(target.connect(&Environment::new(), cancel).unwrap().chat(&Request::user(prompt))?.text)
}

/// Reads up to the end of the first JSON object, which comes after the headers.
fn read_request(stream: &mut TcpStream) {
    let mut byte = [0];
    while byte != *b"}" {
        stream.read_exact(&mut byte).unwrap();
    }
}

#[test]
fn a_wait_for_a_reply_ends_and_is_not_retried() {
    let error = cancel_after(read_request, |target, cancel| chat(target, cancel, "Hi"));
    assert_eq!((error.call.retries, error.call.error.as_deref()), (0, Some("cancelled")));
    assert!(error.failure.is_resumable());
    cancel_after(read_request, |target, cancel| target.embedder(&Environment::new(), cancel).unwrap().embed(&["Hi"]));
}

#[test]
fn a_wait_for_the_rest_of_a_reply_ends() {
    let begin = |stream: &mut TcpStream| {
        read_request(stream);
        stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{").unwrap();
    };
    cancel_after(begin, |target, cancel| chat(target, cancel, "Hi"));
}

#[test]
fn a_wait_for_the_server_to_read_ends() {
    let read_one_byte = |stream: &mut TcpStream| stream.read_exact(&mut [0]).unwrap();
    cancel_after(read_one_byte, |target, cancel| chat(target, cancel, &"a".repeat(16 << 20)));
}

#[test]
fn a_wait_before_a_retry_ends() {
    for advice in ["retry-after: 119\r\n", ""] {
        let refuse = |stream: &mut TcpStream| {
            read_request(stream);
            write!(stream, "HTTP/1.1 503 Busy\r\nconnection: close\r\n{advice}content-length: 0\r\n\r\n").unwrap();
            // The client closes the connection once it has the reply.
            let _ = stream.read_to_end(&mut Vec::new());
        };
        cancel_after(refuse, |target, cancel| chat(target, cancel, "Hi"));
    }
}

#[test]
fn a_wait_for_the_budgets_pace_ends() {
    let (cancel, interval) = (Cancel::default(), Some(Duration::from_secs(HOUR.into())));
    let model = target("exec:echo Hi", None, Path::new(".")).connect(&Environment::new(), &Cancel::default()).unwrap();
    let model: Box<dyn Model> =
        Budget::new(Limits { interval, ..Limits::default() }).meter(model.into(), None, &cancel);
    assert_eq!(model.chat(&Request::user("")).unwrap().text, "Hi");
    thread::scope(|scope| {
        scope.spawn(|| cancel.cancel());
        assert_eq!(model.chat(&Request::user("")).unwrap_err().failure, Failure::Cancelled);
    });
}

#[cfg(unix)]
#[test]
fn a_program_is_killed_with_its_children() {
    let (folder, cancel) = (tempfile::tempdir().unwrap(), Cancel::default());
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let target = target(&format!("exec:sleep {HOUR} > pipe & wait"), None, folder.path());
    thread::scope(|scope| {
        let calling = scope.spawn(|| chat(&target, &cancel, "Hi"));
        // The pipe opens when the child starts, and ends when the child does.
        let mut pipe = std::fs::File::open(&pipe).unwrap();
        cancel.cancel();
        assert_eq!(calling.join().unwrap().unwrap_err().failure, Failure::Cancelled);
        assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
    });
    assert_eq!(chat(&target, &cancel, "Hi").unwrap_err().failure, Failure::Cancelled);
}
