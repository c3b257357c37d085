//! A run, a shard or a judge from an earlier night is never used in place of tonight's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use specprobe_tests::{FakeServer, Project, Response};

use super::{BOTH, edit_archive, run_on, suite, write_suite};

/// Moves the runs of a file back to one night, long ago.
fn backdate(project: &Project, name: &str) {
    edit_archive(project, name, |line| {
        if let Some(run) = line.get_mut("run") {
            (run["started"], run["finished"]) = (json!("2020-01-01T02:00:00Z"), json!("2020-01-01T02:10:00Z"));
        }
    });
}

#[test]
fn resuming_takes_up_an_old_run_only_if_it_was_incomplete() {
    for (fails_first, options, calls) in [(false, "", 4), (true, "--max-unscored 0.5", 4), (true, "", 1)] {
        let first = if fails_first { Response::error(503, "down") } else { Response::text(BOTH) };
        let server = FakeServer::scripted([first, Response::text(BOTH)]);
        let project = suite(4).served_by(&server);
        let run = format!("run suite.yaml --model openai:m --retries 0 --label nightly --resume {options}");
        project.run(&format!("{run} --library then"));
        project.run("export -o then.jsonl --library then").exits(0);
        backdate(&project, "then.jsonl");
        project.run("import then.jsonl").exits(0);
        let before = server.requests().len();
        project.run(&run).exits(0);
        assert_eq!(server.requests().len() - before, calls, "{fails_first} {options}");
    }
}

#[test]
fn shards_of_an_earlier_night_are_merged_only_on_request() {
    let project = suite(4);
    for number in [1, 2] {
        run_on(&project, &format!("nightly --shard {number}/2 --library {number}"), [BOTH; 4]).exits(0);
        project.run(&format!("export -o {number}.jsonl --library {number}")).exits(0);
    }
    backdate(&project, "2.jsonl");
    project.run("merge 1.jsonl 2.jsonl").exits(2).complains("shard 2/2 finished more than six hours before");
    project.run("merge 1.jsonl 2.jsonl --allow-old").exits(0);
    backdate(&project, "1.jsonl");
    project.run("merge 1.jsonl 2.jsonl").exits(0);
    project.run("merge 1.jsonl 2.jsonl").exits(2).complains("merged already");
    project.run("merge 1.jsonl 2.jsonl --allow-old").exits(0);
}

#[test]
fn another_model_behind_the_judges_name_is_another_judge() {
    let is_replaced = Arc::new(AtomicBool::new(false));
    let switch = is_replaced.clone();
    let server = FakeServer::start(move |request| match switch.load(Ordering::SeqCst) {
        false => Response::judging(request, |_| ("no", None)).answered_by("judge-2026"),
        true => Response::judging(request, |_| ("yes", None)).answered_by("judge-2027"),
    });
    let project = suite(8).served_by(&server);
    write_suite(&project, 8, json!(["Is polite"]));
    let judged = |options: &str, output: &str| run_on(&project, &format!("{options} --judge openai:j"), [output; 8]);
    judged("first", "Hello").exits(0);
    // The base is judged from the cache alone.
    judged("base", "Hello").exits(0);
    assert_eq!(server.requests().len(), 8);
    is_replaced.store(true, Ordering::SeqCst);
    judged("night --against base", "Go away").exits(3).complains("specprobe rescore");
    let rescored = project.run("rescore base --json").exits(0).json();
    assert_eq!(rescored["totals"]["pass"], 8);
    project.run("compare base night").exits(0);
}

#[test]
fn a_moderated_prompt_is_a_failure_to_answer_that_nothing_excuses() {
    let server = FakeServer::start(|request| match request.model() {
        "strict" if request.prompt().as_str() < "c8" && request.prompt().len() == 2 => {
            Response::error(400, "The prompt was flagged by the content_filter")
        }
        _ => Response::text(BOTH),
    });
    let project = suite(20).served_by(&server);
    project.run("run suite.yaml --model openai:m --label base").exits(0);
    project.run("run suite.yaml --model openai:strict --label new --against base --max-unscored 0.9").exits(1);
}
