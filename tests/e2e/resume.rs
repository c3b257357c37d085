//! Interrupted runs lose nothing, and end like uninterrupted ones once they are resumed.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use specprobe_tests::{FakeServer, Received, Response};

use crate::models::{greeting, totals, write_greeting};
use crate::project;

const RUN: &str = "run greet.yaml --model openai:m --label a --json";
const FOR_EVER: Duration = Duration::from_secs(600);

/// Only the first case fails.
fn greet(request: &Received) -> Response {
    Response::text(if request.prompt() == "Greet 0" { "bye" } else { "hello" })
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn after_a_kill_only_the_calls_in_flight_are_repeated() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..4 {
        let (answered, concurrency) = (random.usize(..15), random.usize(1..5));
        let stuck = answered..answered + concurrency;
        let server =
            FakeServer::start(move |request| greet(request).delay(FOR_EVER * stuck.contains(&request.index).into()));
        let project = greeting(10).served_by(&server);
        let run = format!("{RUN} --repeats 2 --concurrency {concurrency}");
        let mut child = project.command(&words(&run)).stdout(Stdio::null()).spawn().unwrap();
        server.wait_for(answered + concurrency);
        child.kill().unwrap();
        child.wait().unwrap();

        let resumed = project.run(&format!("{run} --resume")).exits(0).json();
        assert_eq!(server.requests().len(), 20 + concurrency);
        assert_eq!(resumed["totals"], totals(18, 2, 0));
        assert_eq!(project.run("runs --json").json()["totals"], resumed["totals"]);
        assert_eq!(project.run(&run).exits(0).json()["results"], resumed["results"]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_judging_keeps_the_outputs_and_the_judgments() {
    let server = FakeServer::start(|request| match request.is_for_judge() {
        true => Response::judging(request, |_| ("yes", Some("Joke"))).delay(FOR_EVER * (request.index == 3).into()),
        false => Response::text(format!("Joke {}", request.index)),
    });
    let project = project().served_by(&server);
    project.write("joke.yaml", "goal: Tell one\nacceptance: [It is funny]");
    let run = "run joke.yaml --model openai:m --judge openai:j --repeats 3 --concurrency 1 --label a --json";
    let child = project.command(&words(run)).stderr(Stdio::piped()).spawn().unwrap();
    server.wait_for(4);
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    specprobe_tests::Finished::from(child.wait_with_output().unwrap()).exits(3).complains("--resume");

    assert_eq!(project.run(&format!("{run} --resume --rejudge")).exits(0).json()["totals"], totals(3, 0, 0));
    let models: String = server.requests().iter().map(Received::model).collect();
    assert_eq!(models, "mjmjjmj");
}

#[test]
fn a_lasting_outage_ends_in_a_stop_that_can_be_resumed() {
    for status in [429, 500] {
        let is_down = Arc::new(AtomicBool::new(true));
        let seen = is_down.clone();
        let server = FakeServer::start(move |request| match request.index >= 5 && seen.load(Ordering::SeqCst) {
            true => Response::error(status, "Down"),
            false => greet(request),
        });
        let project = greeting(30).served_by(&server);
        let stopped = project.run(&format!("{RUN} --concurrency 1 --max-unscored 100%")).exits(3).complains("--resume");
        // Three cases and one trivial request each use up their retries.
        assert_eq!((stopped.json()["totals"].clone(), server.requests().len()), (totals(4, 1, 25), 5 + 4 * 6));
        is_down.store(false, Ordering::SeqCst);
        assert_eq!(project.run(&format!("{RUN} --resume")).exits(0).json()["totals"], totals(29, 1, 0));
        assert_eq!(server.requests().len(), 5 + 4 * 6 + 25);
    }
}

#[test]
fn one_case_that_always_fails_does_not_hold_up_the_rest() {
    let server = FakeServer::start(|request| match request.prompt().as_str() {
        "Greet 1" => Response::error(500, "Oops"),
        _ => greet(request),
    });
    let project = greeting(10).served_by(&server);
    let run = format!("{RUN} --retries 0 --max-unscored 10% --repeats 4 --concurrency 1");
    project.run(&run).exits(0).complains("4 failed calls");
    assert_eq!(project.run("runs --json").json()["totals"], totals(32, 4, 4));
    project.run(&format!("{run} --resume")).exits(0);
    assert_eq!(server.requests().iter().filter(|request| request.prompt().starts_with("Greet")).count(), 44);
    assert_eq!(project.run("runs --json").json()["totals"], totals(32, 4, 4));
}

#[cfg(unix)]
#[test]
fn a_program_that_fails_is_left_for_resuming_and_does_not_stop_the_run() {
    let project = greeting(6);
    project.write("app", "read -r _ n; echo $n >> calls; [ $n = 5 ] || [ -e mended ] || exit 1; echo hello");
    let run = |more: &str| {
        let line = format!("run greet.yaml --label a --json --concurrency 1{more} --model");
        project.run_args(&[words(&line), vec!["exec:sh app"]].concat())
    };
    assert_eq!(run("").exits(3).complains("5 failed calls").json()["totals"], totals(1, 0, 5));
    project.write("mended", "");
    assert_eq!(run(" --resume").exits(0).json()["totals"], totals(6, 0, 0));
    assert_eq!(project.read("calls").replace('\n', ""), "01234501234");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_program_outside_a_run_too() {
    let project = project();
    project.write("joke.yaml", "goal: Tell one\nacceptance: [It is funny]").write("joke.md", "Ha");
    // `cat` ends only once the program, which holds the pipe open, is gone.
    let script = r#"mkfifo pipe; set -m
        "$0" check joke.yaml joke.md --judge 'exec:exec 9>pipe; sleep 600' &
        exec 8<pipe; kill -INT $!; timeout 100 cat <&8 && wait $!"#;
    project.shell(&[], script).exits(3).complains("interrupted");
}

#[test]
fn budgets_stop_a_run_and_a_rate_paces_it() {
    let server = FakeServer::start(greet);
    let project = greeting(10).served_by(&server);
    project.run(&format!("{RUN} --cost-budget 1")).exits(2).complains("has no price");
    project.write("specprobe.toml", "[models.m]\nmodel = 'openai:m'\nprice = { input = 50000, output = 100000 }");
    let run = "run greet.yaml --model m --label a --json --concurrency 1 --resume";
    assert_eq!(project.run(&format!("{run} --token-budget 40")).exits(3).json()["totals"], totals(2, 1, 7));
    assert_eq!(project.run(&format!("{run} --cost-budget 4")).exits(3).json()["totals"], totals(6, 1, 3));
    let started = Instant::now();
    project.run(&format!("{run} --rate 300 --token-budget 45")).exits(0);
    assert!(started.elapsed() >= Duration::from_millis(400));
    project.run(run).exits(0).complains("already complete");
    assert_eq!(server.requests().len(), 10);
}

#[test]
fn a_changed_model_or_prompt_is_refused_and_a_changed_criterion_is_applied() {
    let server = FakeServer::start(greet);
    let project = greeting(4).served_by(&server);
    project.run(&format!("{RUN} --concurrency 1 --token-budget 30")).exits(3);
    let resume = format!("{RUN} --resume");
    project.run(&format!("{resume} --temperature 1")).exits(2).complains("settings have changed");
    project.run(&resume.replace("openai:m", "openai:other")).exits(2).complains("the model");
    project
        .write("greet.yaml", project.read("greet.yaml").replace("Greet {{", "Welcome {{"))
        .run(&resume)
        .exits(2)
        .complains("prompt");
    write_greeting(&project, 3, "hello");
    project.run(&resume).exits(2).complains("c3");

    write_greeting(&project, 4, "bye");
    assert_eq!(project.run(&resume).exits(0).json()["totals"], totals(1, 3, 0));
    write_greeting(&project, 4, "hello");
    project.run(&resume).exits(2).complains("rescore");
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn rescoring_makes_a_new_run_without_calling_the_model() {
    let server = FakeServer::start(|request| match request.prompt().as_str() {
        _ if request.is_for_judge() => Response::judging(request, |_| ("no", None)),
        "Greet 3" => Response::text("bye").finish("length"),
        _ => greet(request),
    });
    let project = greeting(4).served_by(&server);
    project.run(RUN).exits(3);
    write_greeting(&project, 4, "bye");
    let rescored = project.run("rescore a --json").exits(3).json();
    assert_eq!((&rescored["label"], &rescored["totals"]), (&"a-rescored".into(), &totals(1, 2, 1)));
    assert_eq!(server.requests().len(), 4);

    project.write("greet.yaml", project.read("greet.yaml").replace("Contains \\\"bye\\\"", "It sounds warm"));
    assert_eq!(
        project.run("rescore a greet.yaml --judge openai:j --label b --json").exits(3).json()["totals"],
        totals(0, 3, 1)
    );
    assert!(server.requests()[4..].iter().all(Received::is_for_judge));
    let runs = project.run("runs --json").json_lines();
    assert_eq!((&runs[0]["totals"], &runs[2]["setup"]["model"]), (&totals(2, 1, 1), &"openai:m".into()));
}

#[test]
fn rescoring_does_not_hold_an_output_to_values_that_the_model_never_saw() {
    let server = FakeServer::start(|request| Response::text(request.prompt()));
    for prompt in ["prompt: Greet {{name}}", ""] {
        let spec = |name: &str| {
            let cases = format!("[{{id: a, name: Ann}}, {{id: b, name: {name}}}]");
            format!("goal: Greet\n{prompt}\nacceptance: ['Contains \"{{{{name}}}}\"']\ncases: {cases}")
        };
        let project = project().served_by(&server);
        project.write("s.yaml", spec("Bo")).run("run s.yaml --model openai:fake --label a").exits(0);
        let rescored = project.write("s.yaml", spec("Cyril")).run("rescore a --json").exits(3).json();
        assert_eq!(rescored["totals"], serde_json::json!({"pass": 1, "fail": 0, "unscored": 1, "skipped": 0}));
    }
}
