//! Against a real model server that speaks all three wire formats, such as llama.cpp's. See `docs/models.md`.
//!
//! The model may be tiny, so nothing here expects it to be right: only that its nonsense never becomes a verdict unseen.

use serde_json::{Value, json};
use specprobe_tests::{Finished, Project};

use crate::project;

const OUTPUT: &str = "We are sorry about the delay. Your parcel ships on Friday.";

/// Names the models `openai`, `responses` and `anthropic`, for the server in each format, and `upgrade`.
fn served() -> Project {
    let variable = |name| std::env::var(name).ok();
    let server = variable("SPECPROBE_TEST_SERVER").expect("set SPECPROBE_TEST_SERVER to a server's address");
    let upgrade = variable("SPECPROBE_TEST_UPGRADE").unwrap_or_else(|| server.clone());
    let name = variable("SPECPROBE_TEST_MODEL").unwrap_or("default".into());
    let models = [
        ("openai", "chat_completions", &server),
        ("responses", "responses", &server),
        ("anthropic", "messages", &server),
        ("upgrade", "chat_completions", &upgrade),
    ];
    let table = |(label, api, address)| {
        format!(
            "[models.{label}]\nmodel = 'openai:{name}'\napi = '{api}'\nendpoint = '{address}'\ntemperature = 0\nmax_tokens = 120\n"
        )
    };
    let project = project();
    project.write("specprobe.toml", models.map(table).concat());
    project
}

#[track_caller]
fn ended(finished: Finished) -> Value {
    assert!([0, 1, 3].contains(&finished.code), "{finished:?}");
    assert!(!finished.stdout.contains("HTTP "), "{finished:?}");
    finished.json()
}

#[test]
#[ignore = "needs a model server"]
fn runs_in_each_format_and_compares() {
    let project = served();
    let cases = ["France", "Italy", "Japan"].map(|land| json!({"id": land, "vars": {"land": land}}));
    let prompt = "What is the capital of {{land}}? Answer in one short sentence.";
    let acceptance = ["Contains \"{{land}}\"", "At most 30 words"];
    project.write(
        "capital.yaml",
        json!({"goal": "Name a capital", "prompt": prompt, "acceptance": acceptance, "cases": cases}).to_string(),
    );
    for model in ["openai", "responses", "anthropic", "upgrade"] {
        let run = ended(project.run(&format!("run capital.yaml --model {model} --label {model} --trust --json")));
        assert!(run["totals"]["pass"].as_u64() > Some(0), "{run}");
        let cut =
            ended(project.run(&format!("run capital.yaml --model {model} --label cut --max-tokens 1 --trust --json")));
        assert_eq!(cut["totals"]["unscored"], 6, "{cut}");
    }
    assert!(ended(project.run("compare openai upgrade --json"))["verdict"].is_string());
}

#[test]
#[ignore = "needs a model server"]
fn a_judge_gives_verified_verdicts_or_none() {
    let project = served();
    project
        .write("reply.yaml", "goal: Calm a customer\nacceptance: [It gives a recipe for soup]")
        .write("reply.md", OUTPUT);
    for judge in ["openai", "responses", "anthropic"] {
        let check = ended(project.run(&format!("check reply.yaml reply.md --judge {judge} --trust --json")));
        assert_eq!(check["totals"]["pass"], 0, "{check}");
    }
    let row = |criterion, label| json!({"criterion": criterion, "output": OUTPUT, "label": label});
    project.write_rows("labels.jsonl", [row("It sounds apologetic", true), row("It gives a recipe for soup", false)]);
    let calibration = ended(project.run("calibrate labels.jsonl --judge openai --trust --json"));
    assert!(calibration["unscored_share"].is_number() && calibration["labelled_fail"]["pass"] == 0, "{calibration}");
}
