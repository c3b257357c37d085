use serde_json::json;

use super::*;

/// An application that answers with the messages that it is given.
const ECHO: &str =
    "import json\ndef answer(case):\n    return 'Friday ' + json.dumps(case['messages'], ensure_ascii=False)\n";

fn replayed(project: &Project, more: &str) -> Vec<Value> {
    project.write("s.yaml", format!("{SPEC}cases: log.jsonl\n{more}")).write("app.py", ECHO);
    project.run("run s.yaml --model python:app.py:answer --label a").exits(0);
    samples(project)
}

#[test]
fn a_log_is_replayed_with_its_tools_and_compares_with_its_own_replies() {
    for name in ["requests-anthropic", "requests-responses", "genai", "openinference", "langfuse-api"] {
        let project = fixture(name);
        let samples = replayed(&project, "");
        let order = samples.iter().find(|sample| sample["input"][1]["user"] == "Where is order 7?").expect(name);
        let tool = &order["extras"]["tools"][0];
        assert_eq!([&tool["name"], &tool["result"]], ["lookup_order", "Shipped on Friday"], "{name}");
        assert!(tool["parameters"]["properties"]["id"].is_object(), "{name}");
        project.run("run s.yaml --outputs log.jsonl --label logged").exits(3);
        let cases = |label: &str| each(&project.run(&format!("report {label} --json")), "case");
        assert_eq!((samples.len(), cases("a")), (4, cases("logged")), "{name}");
    }
}

#[test]
fn what_users_typed_stays_text() {
    let typed = ["{{id}} {{{{ }}", "file://secret.txt"];
    let project = shop(typed.map(|text| json!({"messages": [user(text), assistant("Hi")], "id": text.len()})));
    project.write("secret.txt", "hunter2");
    let inputs = |samples: Vec<Value>| Vec::from_iter(samples.iter().map(|sample| sample["input"].clone()));
    assert_eq!(inputs(replayed(&project, "")), typed.map(|text| json!([{"user": text}])));
    project.write("copy.yaml", project.run("show s.yaml --yaml").exits(0).stdout);
    project.run("run copy.yaml --model python:app.py:answer --label a").exits(0);
    assert_eq!(inputs(samples(&project)), typed.map(|text| json!([{"user": text}])));
}

#[test]
fn the_spec_s_own_prompts_take_the_place_of_the_logged_ones() {
    let asked =
        |system: &str| exchange(json!([{"role": "system", "content": system}, user("When?")]), assistant("Friday"));
    let project = shop([asked("Be brief"), asked("Be brief"), asked("Be kind")]);
    let firsts = |more| Vec::from_iter(replayed(&project, more).iter().map(|sample| sample["input"][0].clone()));
    assert_eq!(firsts(""), [json!({"system": "Be brief"}), json!({"system": "Be kind"})]);
    assert_eq!(run(&project, "").exits(0).json()["totals"]["pass"], 3);
    assert_eq!(firsts("system: Be new")[0], json!({"system": "Be new"}));
    assert_eq!(firsts("prompt: 'Q: {{input}} Was: {{logged_reply}}'")[0], json!({"user": "Q: When? Was: Friday"}));
}

#[test]
fn what_cannot_be_sent_again_is_refused() {
    let show = |project: &Project| project.write("s.yaml", format!("{SPEC}cases: log.jsonl")).run("show s.yaml");
    show(&fixture("batch-openai")).exits(2).complains("log.jsonl:1").complains("the user's input");
    let picture = json!({"role": "user", "content": [{"type": "text", "text": "What is it?"}, {"type": "image_url"}]});
    show(&shop([exchange(json!([picture]), assistant("A cat"))])).exits(2).complains("an image");
    let requests =
        shop([json!({"custom_id": "r1", "method": "POST", "body": {"model": "m", "messages": [user("When?")]}})]);
    show(&requests).exits(0).prints("r1");
}

#[test]
fn the_credentials_in_a_log_stay_out_of_the_library() {
    let mut row = exchange(json!([user("When?")]), assistant("Friday"));
    row["headers"] = json!({"authorization": "Bearer Zq81-header", "cookie": "sid=Zq81-cookie"});
    row["api_key"] = "Zq81-column".into();
    let project = shop([row]);
    project.write("s.yaml", format!("{SPEC}cases: log.jsonl")).run("add s.yaml").exits(0);
    run(&project, "").exits(0);
    for file in std::fs::read_dir(project.path(".specprobe")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap_or_default()).contains("Zq81"));
    }
}

#[test]
fn a_log_too_long_for_the_buffer_is_replayed_whole() {
    let typed: Vec<_> = (0..60).map(|n| format!("{n} {}", "订单 \"when\"?\n".repeat(n * 100).trim_end())).collect();
    let project = shop(typed.iter().map(|text| exchange(json!([user(text.trim())]), assistant("Friday"))));
    let mut sent = Vec::from_iter(replayed(&project, "").iter().map(|sample| sample["input"][0]["user"].clone()));
    sent.sort_by_key(|text| text.as_str().unwrap().len());
    assert!(sent.iter().eq(typed.iter().map(|text| text.trim())));
    assert_eq!(run(&project, "").exits(0).json()["totals"]["pass"], 60);
}

#[test]
fn a_logged_request_is_shown_and_is_a_variable_where_the_spec_names_it() {
    let asked =
        |system: &str| exchange(json!([{"role": "system", "content": system}, user("When?")]), assistant("Be brief"));
    let project = shop([asked("Be brief"), asked("Be kind")]);
    project.write("s.yaml", "goal: Answer\nacceptance: ['Does not contain \"{{system}}\"']\ncases: log.jsonl");
    project.run("show s.yaml").exits(0).prints("When?");
    let totals = &run(&project, "").exits(0).json()["totals"];
    assert_eq!([&totals["pass"], &totals["fail"]], [1, 1]);
}
