//! `run` with several prompts and models.

use specprobe_tests::{FakeServer, Response};

use super::*;

const RUN: &str = "run s.yaml --prompt v1.md --prompt v2.md --label a";

/// Ten cases, whose replies are good unless the prompt is curt.
fn contest() -> (Project, FakeServer) {
    let server =
        FakeServer::start(|request| Response::text(if request.prompt().starts_with("Curt") { "no" } else { BOTH }));
    let project = project().served_by(&server);
    let cases: Vec<_> =
        (0..10).map(|n| json!({"id": format!("c{n}"), "q": format!("q{n}"), "note": "unused"})).collect();
    project.write("s.yaml", json!({"goal": "Reply", "acceptance": CRITERIA, "cases": cases}).to_string());
    project.write("v1.md", "Kindly: {{q}}\n").write("v2.md", "Curtly: {{q}}\n");
    (project, server)
}

fn field(lines: &[Value], pointer: &str) -> Value {
    lines.iter().map(|line| line.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn each_pair_is_a_run_that_is_compared_with_the_first() {
    let (project, server) = contest();
    let files = "--csv r.csv --junit r.xml --html r.html --markdown r.md --metrics r.prom";
    let lines = project.run(&format!("{RUN} --model openai:m --model openai:n --json {files}")).exits(1).json_lines();
    assert_eq!(field(&lines, "/label"), json!(["a/v1/m", "a/v1/n", "a/v2/m", "a/v2/n"]));
    assert_eq!(field(&lines, "/comparison/verdict"), json!([null, "inconclusive", "regressed", "regressed"]));
    assert_eq!(field(&lines, "/comparison/base/id"), json!([null, 1, 1, 1]));
    assert_eq!([&lines[3]["prompt"], &lines[3]["model"]], ["v2.md", "openai:n"]);
    assert_eq!(server.requests().iter().filter(|sent| sent.prompt() == "Curtly: q3").count(), 2);
    for name in ["r.csv", "r.xml", "r.html", "r.md", "r.prom"] {
        assert!(["a/v1/m", "a/v2/n"].iter().all(|label| project.read(name).contains(label)), "{name}");
    }
    project.run("baseline a").exits(2).complains("a/v1/m, a/v1/n");
}

#[test]
fn labels_are_distinct_and_hold_no_secret() {
    let (project, _server) = contest();
    project.write("old/v1.md", "{{q}}");
    let labels = |flags: &[&str]| {
        let lines = project.run_args(&[&["run", "s.yaml", "--label", "a", "--dry-run", "--json"], flags].concat());
        field(&lines.exits(0).json_lines(), "/label")
    };
    let same_stem = ["--model", "openai:m", "--prompt", "v1.md", "--prompt", "old/v1.md"];
    assert_eq!(labels(&same_stem), json!(["a/v1.md", "a/old-v1.md"]));
    assert_eq!(labels(&["--model", "openai:m", "--model", "ollama:m"]), json!(["a/openai-m", "a/ollama-m"]));
    assert_eq!(labels(&["--model", "openai:m", "--model", "openai:m"]), json!(["a/m-1", "a/m-2"]));
    let with_token = labels(&["--model", "openai:m", "--model", "exec:ask --token sk-4f9a81c2d7e35b60"]).to_string();
    assert!(with_token.contains("a/ask") && !with_token.contains("4f9a"), "{with_token}");
    assert_eq!(
        project.run("run s.yaml --prompt v1.md --model openai:m --label a --json").exits(0).json()["label"],
        "a"
    );
}

#[test]
fn a_fault_in_any_pair_stops_the_command_before_the_first_call() {
    let (project, server) = contest();
    project.write("typo.md", "{{qq}}").write("empty.md", "\n").write("object.json", "{\"q\": 1}");
    for (flags, complaint) in [
        ("--prompt typo.md", "typo.md"),
        ("--prompt empty.md", "is empty"),
        ("--prompt object.json", "not a list of messages"),
        ("--prompt absent.md", "absent.md"),
        ("--model nowhere", "nowhere"),
        ("--html v2.md --force", "an input"),
    ] {
        project.run(&format!("{RUN} --model openai:m {flags}")).exits(2).complains(complaint);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn the_runs_share_one_budget_and_resume_together() {
    let (project, server) = contest();
    let run = format!("{RUN} --model openai:m --concurrency 1");
    project.run(&run).exits(1);
    project.run(&format!("{run} --token-budget 1")).exits(3).complains("a/v2: stopped");
    assert_eq!(server.requests().len(), 21);
    let lines = project.run(&format!("{run} --resume --json")).exits(1).json_lines();
    assert_eq!((field(&lines, "/id"), server.requests().len()), (json!([3, 4]), 40));
}

#[test]
fn with_a_base_every_pair_is_compared_with_that_one_run() {
    let (project, _server) = contest();
    project.run(&format!("{RUN} --model openai:m")).exits(1);
    let lines = project.run(&format!("{RUN} --model openai:m --against a/v1 --json")).exits(1).json_lines();
    assert_eq!(field(&lines, "/comparison/base/id"), json!([1, 1]));
}

#[test]
fn what_the_first_run_fails_is_told_and_gates() {
    let (project, _server) = contest();
    let spec = json!({"goal": "Reply", "acceptance": [{"text": CRITERIA[0], "must": true}], "cases": [{"q": "x"}]});
    project.write("s.yaml", spec.to_string());
    let run = "run s.yaml --prompt v2.md --prompt v1.md --model openai:m --label a --junit r.xml";
    project.run(run).exits(1).complains("a/v2: The must criterion");
    assert!(project.read("r.xml").contains("<failure"));
}

#[test]
fn shards_are_compared_only_once_they_are_merged() {
    let (project, _server) = contest();
    for shard in ["1/2", "2/2"] {
        project.run(&format!("{RUN} --model openai:m --shard {shard} --html r.html")).exits(0).prints("Run a/v2");
    }
    project.run("merge a/v1").exits(0);
    project.run("merge a/v2 --against a/v1").exits(1).prints("10 cases in common");
}

#[test]
fn a_run_is_rescored_as_the_replies_to_its_own_prompt() {
    let (project, _server) = contest();
    project.run("run s.yaml --prompt v1.md --model openai:m --label a").exits(0);
    assert_eq!(project.run("rescore a --json").exits(0).json()["totals"]["pass"], 20);
}

#[test]
fn a_list_of_messages_may_replace_the_prompt_or_only_the_system_prompt() {
    let (project, server) = contest();
    project.write(
        "s.yaml",
        json!({"goal": "Reply", "prompt": "Own", "system": "Old", "acceptance": CRITERIA}).to_string(),
    );
    project.write("chat.json", json!([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}, {"role": "user", "content": "Bye"}]).to_string());
    project.write("system.yaml", "- {role: system, content: New}");
    project
        .run("run s.yaml --prompt chat.json --prompt system.yaml --model openai:m --label a")
        .exits(0)
        .prints("system prompt changed");
    let said = |sent: &specprobe_tests::Received| field(sent.body["messages"].as_array().unwrap(), "/content");
    assert_eq!(
        Value::from_iter(server.requests().iter().map(said)),
        json!([["Old", "Hi", "Yes?", "Bye"], ["New", "Own"]])
    );
}

#[test]
fn a_prompt_that_cases_would_not_get_is_never_passed_off_as_tried() {
    let (project, _server) = contest();
    let spec = |cases| json!({"goal": "Reply", "acceptance": CRITERIA, "cases": cases}).to_string();
    project.write("s.yaml", spec(json!([{"q": "x", "prompt": "Own"}])));
    project.run(&format!("{RUN} --model openai:m")).exits(2).complains("no case would use the prompt");
    project.write("s.yaml", spec(json!([{"q": "x", "prompt": "Own"}, {"q": "y"}])));
    project.run(&format!("{RUN} --model openai:m")).exits(0).complains("1 case has its own input");
}
