//! Resuming, rescoring, comparing, sharding and exporting runs of conversations.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;
use specprobe_tests::{FakeServer, Received, Response};

use super::{MODELS, PICTURE, RUN, samples, with_spec};
use crate::models::totals;

pub(super) const SPEC: &str = "goal: Support
system: Be kind.
tools: [{name: lookup, description: Finds it, result: Friday}]
acceptance: ['Contains \"Friday\"']
cases: [{id: a, turns: [Where?, Sure?], files: [p.png]}]
";

/// Calls the tool in each turn and repeats its result, so that a case takes four calls. It does no thinking.
pub(super) fn assistant(request: &Received) -> Response {
    let prompt = request.prompt();
    if prompt.ends_with('?') { Response::tool_call("lookup", json!({})) } else { Response::text(prompt) }.unstreamed()
}

pub(super) fn project(server: &FakeServer) -> specprobe_tests::Project {
    let project = with_spec(SPEC, server);
    project.write("p.png", PICTURE);
    project
}

#[test]
fn a_conversation_goes_on_from_where_a_kill_an_outage_or_the_budget_stopped_it() {
    let run = format!("{RUN} openai:m --retries 0");
    for (answered, cause) in (1..4).flat_map(|answered| ["kill", "outage", "budget"].map(|cause| (answered, cause))) {
        let server = FakeServer::start(move |request| match cause {
            "kill" if request.index == answered => assistant(request).delay(Duration::from_secs(600)),
            "outage" if request.index == answered => Response::error(503, "Busy"),
            _ => assistant(request),
        });
        let project = project(&server);
        if cause == "kill" {
            let mut child = project.command(&Vec::from_iter(run.split(' '))).stdout(Stdio::null()).spawn().unwrap();
            server.wait_for(answered + 1);
            child.kill().and_then(|()| child.wait()).unwrap();
        } else {
            let budget = if cause == "budget" { 15 * answered } else { 1000 };
            project.run(&format!("{run} --token-budget {budget}")).exits(3);
        }
        project.run("export -o bare.jsonl --no-text").exits(0);
        assert!(["Where?", "Be kind", "Finds it"].iter().all(|text| !project.read("bare.jsonl").contains(text)));

        let before = server.requests().len();
        assert_eq!(project.run(&format!("{run} --resume")).exits(0).json()["totals"], totals(1, 0, 0));
        assert_eq!(server.requests().len() - before, 4 - answered, "{cause}");
        let sample = &samples(&project)[0];
        assert_eq!((sample["turns"].as_array().unwrap().len(), &sample["usage"]["input_tokens"]), (7, &json!(40)));
    }
}

#[test]
fn a_conversation_whose_input_has_changed_starts_again() {
    let server = FakeServer::start(assistant);
    let project = project(&server);
    project.run(&format!("{RUN} openai:m --token-budget 30")).exits(3);
    project.write("s.yaml", SPEC.replace("kind", "curt")).run(&format!("{RUN} openai:m --resume")).exits(0);
    assert_eq!(server.requests().len(), 2 + 4);
}

#[test]
fn every_part_of_the_input_is_known_to_resume_rescore_compare_and_merge() {
    let changes = [
        ("Be kind.", "Be curt.", "system", true),
        ("Finds it", "Seeks it", "tools", true),
        ("goal:", "reply_schema: {type: object}\ngoal:", "reply_schema", true),
        ("result: Friday", "result: By Friday", "tools", false),
        ("Sure?", "Really?", "prompt", false),
        (", Sure?", "", "prompt", false),
        ("p.png", "q.png", "files", false),
    ];
    let server = FakeServer::start(assistant);
    let project = project(&server);
    project.write("q.png", "GIF89a").run(&format!("{RUN} openai:m")).exits(0);
    project.write("t.yaml", "goal: T\nacceptance: [At most 900 words]");
    let shard = |number: u32| {
        project.run(&format!("run s.yaml t.yaml --model openai:m --label part --shard {number}/2")).exits(0)
    };
    shard(1);
    for (old, new, what, is_fair) in changes {
        project.write("s.yaml", SPEC.replace(old, new));
        project.run(&format!("{RUN} openai:m --resume")).exits(2);
        let expected = if is_fair { totals(1, 0, 0) } else { totals(0, 0, 1) };
        assert_eq!(project.run("rescore a --json").json()["totals"], expected, "{new}");
        project.run("run s.yaml --model openai:m --label b").exits(0);
        let compared = project.run("compare a b --json").json();
        let differences = super::find(&compared, "differences").unwrap().as_array().unwrap();
        assert_eq!(Vec::from_iter(differences.iter().map(|difference| &difference["what"])), [what]);
        shard(2);
        project.run("merge part").exits(2);
    }
    project.run("compare a b").prints("The attached files changed");
}

#[test]
fn a_moderated_request_is_filtered_and_final_wherever_it_comes() {
    for (model, answered) in MODELS.iter().flat_map(|model| (0..4).map(move |answered| (model, answered))) {
        let server = FakeServer::start(move |request| match request.index == answered {
            true => Response::error(400, "The prompt was flagged by the content_filter"),
            false => assistant(request),
        });
        let project = project(&server);
        for line in [format!("{RUN} {model}"), format!("{RUN} {model} --resume"), "rescore a --json".into()] {
            assert_eq!(project.run(&line).exits(3).json()["totals"], totals(0, 0, 1));
        }
        project.run("export -o runs.jsonl").exits(0);
        let stored = project.read("runs.jsonl");
        assert!(stored.contains(r#""missing":"filtered""#) && !stored.contains("call_failed"), "{stored}");
        assert_eq!(server.requests().len(), answered + 1);
    }
}

#[test]
fn a_dry_run_shows_the_whole_input_and_counts_each_turn() {
    let server = FakeServer::start(assistant);
    let project = project(&server);
    let shown = project.run("run s.yaml --model openai:m --dry-run").exits(0).prints("Would make 2 calls");
    shown.prints("[system] Be kind.").prints("[user] Sure?").prints("Attached: p.png").prints("Tool lookup: Finds it");
    let estimate = project.run(&format!("{RUN} openai:m --dry-run")).json()["estimate"].take();
    assert_eq!((&estimate["assumed_calls"], &estimate["model"]["output_tokens"]), (&json!(4), &json!(1100)));
    assert!(server.requests().is_empty());
}

#[test]
fn a_regression_in_conversations_is_confirmed_or_stops_the_run_early() {
    let server = FakeServer::start(|request| match request.system().as_str() {
        "Be curt." if !request.prompt().ends_with('?') => Response::text("No"),
        _ => assistant(request),
    });
    let cases: Vec<_> = (0..40).map(|id| json!({"id": id, "turns": ["Where?", "Sure?"]})).collect();
    let spec = format!("{}cases: {}", SPEC.split_once("cases").unwrap().0, json!(cases));
    let project = with_spec(&spec, &server);
    project.run(&format!("{RUN} openai:m")).exits(0);
    let worse = "run s.yaml --model openai:m --label b --against a --concurrency 2";
    project.write("s.yaml", spec.replace("kind", "curt")).run(&format!("{worse} --stop-early")).exits(1);
    assert!(server.requests().len() < 2 * 160);
    project.run(&format!("{worse} --confirm")).exits(1).prints("The system prompt changed");
}
