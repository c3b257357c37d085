//! The fake models that answer the manual's examples.

use std::collections::HashSet;

use serde_json::{Value, json};
use specprobe_tests::{Received, Response};

use crate::coding::{steps, write_and_test};
use crate::{new, proposals, scenarios};

/// The model that the manual uses as a worse candidate.
const WEAK_MODEL: &str = "gpt-5-nano";
const POOR_ANSWER: &str = "Please send the parcel back.";

/// Plays whichever part the request calls for: the model under test, the judge, an author or a coding agent.
pub(super) fn reply(request: &Received) -> Response {
    let schema = ["/response_format/json_schema/schema", "/output_config/format/schema"]
        .iter()
        .find_map(|place| request.body.pointer(place));
    let wants = |field: &str| schema.is_some_and(|schema| schema["properties"].get(field).is_some());
    let features = scenarios::features(2, "they POST /api/refunds");
    match request.body.get("tools") {
        Some(tools) if tools.to_string().contains("submit_deliverable") => chat(request),
        Some(_) if request.body.to_string().contains("carpark") => write_and_test("carpark/fees.py", steps::FEES),
        Some(_) => {
            let pages = include_str!("../../../examples/coding/paging/catalogue/pages.py");
            write_and_test("catalogue/pages.py", &pages.replace("start + size - 1]", "start + size]"))
        }
        None if request.is_for_judge() => judge(request),
        None if wants("restatement") => new::questions(),
        None if wants("edits") => {
            Response::text(json!({"edits": [{"action": "add", "field": "constraints", "text": "Leave prices out"}]}))
        }
        None if wants("goal") => new::draft(&[]),
        None if wants("story") => scenarios::story(),
        None if wants("findings") => Response::text(json!({"findings": [], "features": features})),
        None if wants("features") => Response::text(json!({"features": features})),
        None if wants("checks") => {
            let material: Value = serde_json::from_str(&request.prompt()).unwrap();
            let audits = vec![json!({"fail": [{"text": ""}]}); material["checks_in_use"].as_array().unwrap().len()];
            let values =
                material["variables"].as_object().unwrap().keys().map(|name| json!({"name": name, "value": "1"}));
            let values: Vec<_> = values.collect();
            Response::text(
                json!({"values": values, "pass": [{"text": "Hi"}], "audits": audits, "checks": [], "questions": proposals::questions(2)}),
            )
        }
        None if wants("code") => steps::proposing(steps::DEFINITIONS),
        None => Response::text(answer(request)),
    }
}

/// Gives the good example output that shares the most names, such as `A-1041` or `Birchwood`, with the prompt.
fn answer(request: &Received) -> String {
    let prompt = request.prompt();
    let shared_names = |output: &String| {
        let words = output.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let names = words.filter(|word| word.len() >= 4 && word.starts_with(char::is_uppercase));
        names.filter(|name| prompt.contains(name)).collect::<HashSet<_>>().len()
    };
    let rows = include_str!("../../../examples/outputs/current.jsonl").lines();
    let outputs = rows.map(|row| serde_json::from_str::<Value>(row).unwrap()["output"].as_str().unwrap().to_owned());
    let best = outputs.max_by_key(shared_names).filter(|output| shared_names(output) > 0);
    best.filter(|_| request.model() != WEAK_MODEL).unwrap_or_else(|| POOR_ANSWER.into())
}

/// Finds every criterion met, and no offending passage.
fn judge(request: &Received) -> Response {
    let questions = request.questions();
    let wants_passage =
        |text: &str| questions.iter().any(|asked| asked["question"] == text && asked["type"] == "passage");
    Response::judging(request, |text| (if wants_passage(text) { "none" } else { "yes" }, None))
}

/// Submits a good review in every turn.
fn chat(request: &Received) -> Response {
    if request.body["messages"].as_array().unwrap().last().unwrap()["role"] == "tool" {
        return Response::text("Here is the review.");
    }
    Response::tool_call("submit_deliverable", json!({"text": include_str!("../../../examples/outputs/emea-review.md")}))
}
