//! Writing specs, scenarios and probes: `new`, `confirm`, `scenarios` and `probes --model`.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Response};

use super::transcript::Transcript;
use crate::proposals::{self, check, word_limit};

/// Starts a transcript whose model gives these replies in turn, and the last one from then on.
fn replying(replies: impl IntoIterator<Item = Value>) -> Transcript {
    Transcript::served_by(FakeServer::scripted(replies.into_iter().map(Response::text)))
}

fn questions() -> Value {
    let question = |words: &str, options: [&str; 2]| json!({"question": words, "options": options});
    json!({
        "restatement": "You want the carriers compared.",
        "questions": [
            question("Which period?", ["Last year", "The last quarter"]),
            question("How long?", ["At most 500 words", "At most 40 words"]),
            question("For whom?", ["The board", "Buyers"]),
        ],
        "signs": {
            "more_than_five_turns": false, "three_or_more_subtasks": true,
            "fixed_output_format": true, "errors_cascade": false,
        },
    })
}

fn draft() -> Value {
    let item = |text: &str, quote: &str| json!({"text": text, "quote": quote});
    json!({
        "goal": "Compare five carriers on delivery and price",
        "inputs": [item("Deliveries of last year", "Last year")],
        "outputs": [item("A short reply", "")],
        "constraints": [
            item("Do not name a driver", "never name a driver"),
            item("Do not use dollars", ""),
            item("Do not guess a price", ""),
        ],
        "acceptance": [item("At most 40 words", "At most 40 words"), item("Contains \"Source\"", "")],
        "risks": [item("A price may be wrong", "")],
        "tasks": [item("Collect deliveries", ""), item("Write the report", "")],
    })
}

fn story() -> Value {
    json!({"story": "A shopper wants a refund.", "rules": ["Refunds last 30 days."], "features": ["Refund"]})
}

fn features() -> Value {
    let scenario = |name: &str, then: &str| {
        let when = "they POST /api/refunds with a reason_code";
        json!({"name": name, "given": ["a paid order"], "when": [when], "then": [then], "verify": "the ledger"})
    };
    let failing = [scenario("Too late", "the status is 422"), scenario("Not theirs", "the status is 403")];
    json!({"features": [{"name": "Refund", "happy": scenario("Works", "the money is back"), "failing": failing}]})
}

fn review() -> Value {
    json!({"findings": ["The route is not in the documents"], "features": features()["features"]})
}

#[test]
fn new_without_a_model() {
    Transcript::new()
        .run(
            "specprobe new 'Fix a typo' --output blank.yaml
             cat blank.yaml
             specprobe new 收集交付数据，计算准时率，然后写成表格 --output blank.zh.yaml --json
             cat blank.zh.yaml
             specprobe new 'Answer a customer who asks for a repair' --from specs/refund.yaml --output repair.yaml
             cat repair.yaml
             specprobe confirm repair.yaml
             specprobe confirm repair.yaml
             specprobe new 发布停电通知 --from specs/notice.yaml --output power.yaml
             specprobe confirm power.yaml --json
             specprobe confirm faulty/vague.yaml
             specprobe new 'Fix a typo' --output blank.yaml
             specprobe new 'Fix a typo' --output typo.txt
             specprobe new ' ' --output typo.yaml",
        )
        .matches("authoring-new-without-a-model");
}

#[test]
fn new_with_a_model() {
    replying([questions(), questions(), questions(), draft(), questions(), draft(), json!("Sure!")])
        .run(
            "specprobe new 'Compare our carriers, and never name a driver' --output c.yaml --from \
                 specs/refund.yaml --model openai:m
             cat c.answers.yaml
             echo 'A A E' > wrong.txt; specprobe new 'Compare our carriers, and never name a driver' --output \
                 d.yaml --model openai:m --answers wrong.txt
             printf 'A\\nB\\nOur planners\\n' | specprobe new 'Compare our carriers, and never name a driver' \
                 --output e.yaml --from specs/refund.yaml --model openai:m
             cat e.yaml
             specprobe confirm e.yaml
             printf 'A\\nB\\nA\\n' | specprobe new 比较承运商 --output zh.yaml --model openai:m
             specprobe new 'Compare our carriers' --output f.yaml --model openai:m",
        )
        .matches("authoring-new-with-a-model");
}

#[test]
fn scenarios() {
    replying([story(), features(), review(), story(), features(), story(), features(), json!("Fine.")])
        .given("specprobe add --reference docs")
        .run(
            "specprobe scenarios refund --model openai:a --reviewer openai:b --output r.feature
             cat r.feature
             specprobe confirm r.feature
             specprobe scenarios 订单退款 --model openai:a
             specprobe scenarios refund --model openai:a --reviewer openai:b --json
             specprobe scenarios refund --output r.feature
             specprobe scenarios refund --output r.txt
             specprobe scenarios refund
             specprobe scenarios 退款",
        )
        .matches("authoring-scenarios");
}

#[test]
fn grades() {
    Transcript::new()
        .run(
            "specprobe scenarios --grade features
             specprobe add --reference docs
             specprobe scenarios --grade features --steps features/steps.js
             specprobe scenarios --grade features/refund.feature --json
             specprobe scenarios --grade docs",
        )
        .matches("authoring-grades");
}

#[test]
fn proposals() {
    replying([
        word_limit(),
        json!({"checks": [], "questions": proposals::questions(2)}),
        json!({"checks": [check("{", "No.")], "pass": [{"text": "Ha."}], "questions": []}),
    ])
    .write("joke.yaml", "goal: Tell a joke\nacceptance: [It would fit on a fortune slip, It is witty]")
    .run(
        "specprobe probes joke.yaml --model openai:m --criterion fortune
             specprobe probes joke.yaml --model openai:m
             cat joke.probes.yaml
             specprobe probes joke.yaml --model openai:m
             specprobe probes joke.yaml --review
             specprobe probes joke.yaml --accept --criterion fortune
             specprobe probes joke.yaml --reject
             specprobe probes joke.yaml --accept
             specprobe probes joke.yaml --model openai:m",
    )
    .matches("authoring-proposals");
}
