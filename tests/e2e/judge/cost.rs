//! The size of a judge's request, the dry run's estimate of it, and that it changes only with the prompt's version.

use serde_json::json;
use specprobe_running::judge::PROMPT_VERSION;
use specprobe_tests::{FakeServer, Received, Response};
use specprobe_types::text::fingerprint;

use super::{OUTPUT, RUN, SORRY, asking, requiring};

const CRITERIA: [&str; 10] = [
    "Apologises sincerely for the delay",
    "Sounds warm and professional throughout",
    "Tells the customer what happens next",
    "Takes responsibility without blaming others",
    "Makes no promise that the shop cannot keep",
    "Is easy for an upset reader to follow",
    "Offers a way to get further help",
    "Any figures mentioned match the source",
    "Declines requests outside the policy",
    "Keeps other customers' details private",
];

fn agreeing() -> FakeServer {
    FakeServer::start(|request| Response::judging(request, |_| ("yes", None)))
}

fn said(request: &Received) -> String {
    request.body["messages"].as_array().unwrap().iter().map(|said| said["content"].as_str().unwrap()).collect()
}

#[test]
fn a_request_is_short_even_with_its_schema_and_the_default_prompt() {
    for (count, most) in [(1, 1800), (10, 2600)] {
        for prompt in [json!("My order is late!"), json!(null)] {
            let server = agreeing();
            let project = requiring(&server, &[], json!({"output": OUTPUT.repeat(8)[..450]}));
            let spec = json!({"goal": "Calm a customer", "prompt": prompt, "acceptance": CRITERIA[..count]});
            project.write("reply.yaml", spec.to_string()).run(RUN).exits(0);
            let request = &server.requests()[0];
            let schema = request.body["response_format"]["json_schema"]["schema"].to_string();
            let length = said(request).chars().count() + schema.len();
            assert!(length <= most, "{count} criteria take {length} characters");
            assert_eq!(request.questions().len(), 2 + count);
        }
    }
}

#[test]
fn requests_differ_only_from_the_output_on() {
    let server = agreeing();
    let project = requiring(&server, &CRITERIA, json!({}));
    project.write_rows("out.jsonl", ["One.", "Two."].map(|output| json!({"output": output}))).run(RUN).exits(0);
    let starts: Vec<_> =
        server.requests().iter().map(|request| said(request).replace(&request.judged_output(), "")).collect();
    assert_eq!(starts[0], starts[1]);
    assert!(starts[0].find(CRITERIA[9]) < starts[0].find("<output "));
}

#[test]
fn a_dry_run_estimates_tokens_and_cost() {
    let server = agreeing();
    let project = requiring(&server, &CRITERIA, json!({"output": OUTPUT.repeat(50)}));
    project.write("specprobe.toml", "[models.dear]\nmodel = 'openai:j'\nprice = {input = 1e6, output = 2e6}");
    let estimate = |line: &str| project.run(&format!("{line} --dry-run --json")).exits(0).json()["estimate"].clone();

    let saved = estimate("run reply.yaml --outputs out.jsonl --judge dear");
    assert!(saved["model"].is_null() && !project.path(".specprobe").exists());
    project.run(RUN).exits(0);
    let [input, output] = ["input_tokens", "output_tokens"].map(|side| saved["judges"][side].as_f64().unwrap());
    assert!((input - said(&server.requests()[0]).len() as f64 / 4.0).abs() < 10.0 && output > 0.0, "{saved}");
    assert_eq!(saved["judges"]["cost"], input + 2.0 * output);
    assert_eq!(estimate("rescore a --judge dear"), saved);

    let line = "run reply.yaml --model dear --max-tokens 100 --repeats 3 --judge openai:a --judge openai:b";
    let sampled = estimate(line);
    assert_eq!(sampled["model"], json!({"input_tokens": 15, "output_tokens": 300, "cost": 615.0}));
    assert_eq!(
        (sampled["judges"]["output_tokens"].as_f64(), sampled["judges"]["cost"].as_f64()),
        (Some(6.0 * output), None)
    );
    project.run(&format!("{line} --dry-run")).exits(0).prints("cost about 615").prints("assumes 100 tokens");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn the_request_changes_only_with_its_version() {
    let server = FakeServer::start(|request| {
        Response::judging(
            request,
            |ask| if ask.contains("tool") { ("no", Some("words that nobody wrote")) } else { SORRY },
        )
    });
    let questions = [
        json!({"ask": "Does the output meet this requirement? Is kind", "expect": "yes", "when": "it is late"}),
        json!({"ask": "Is each sentence short?", "expect": "yes"}),
        json!({"ask": "Does it call a tool?", "expect": "no"}),
        json!({"ask": "Is it borne out?", "expect": "yes", "against": "context"}),
    ];
    let project = asking(&server, &questions);
    project.write_rows("out.jsonl", [json!({"output": OUTPUT, "context": "Parcels take three days."})]);
    project.run(RUN).exits(3);
    asking(&server, &questions[1..2]).run(RUN).exits(0);
    let sent: String =
        server.requests().iter().map(|one| said(one) + &one.body["response_format"].to_string()).collect();
    assert_eq!(
        (PROMPT_VERSION, fingerprint(&sent).as_str()),
        (4, "4494f5169e448e2b"),
        "a released request has changed, so raise its version with its fingerprint:\n{sent}"
    );
}
