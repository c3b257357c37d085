//! Compares specprobe with promptfoo itself, on one fake server. See `docs/performance.md`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use specprobe_tests::Received;

use super::{RUN, generated, results};
use crate::project;

const SUITES: u64 = 14;

#[test]
#[ignore = "needs promptfoo"]
fn every_verdict_and_every_request_is_promptfoos() {
    let promptfoo = std::env::var("SPECPROBE_TEST_PROMPTFOO").expect("set SPECPROBE_TEST_PROMPTFOO to its program");
    let first = std::env::var("SPECPROBE_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut compared, mut differences) = (0, BTreeSet::new());
    for seed in first..first + SUITES {
        let server = generated::server();
        let mut project = project().served_by(&server).env("PROMPTFOO_CONFIG_DIR", "state");
        for name in ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"] {
            project = project.env(&format!("PROMPTFOO_DISABLE_{name}"), "1");
        }
        generated::write(&project, &server, seed, true);
        let ours = project.run(RUN);
        let our_requests = server.requests();
        let theirs = project.shell(&[], &format!("'{promptfoo}' eval --no-cache --no-table --no-write -o theirs.json"));
        assert!([0, 100].contains(&theirs.code) && ours.code != 2, "seed {seed}: {theirs:?} {}", ours.stderr);

        let [ours_sent, theirs_sent] = [&our_requests[..], &server.requests()[our_requests.len()..]].map(sent);
        let only = ours_sent.difference(&theirs_sent).take(1).map(|it| format!("only specprobe sent {it}"));
        let only = only.chain(theirs_sent.difference(&ours_sent).take(1).map(|it| format!("only promptfoo sent {it}")));
        differences.extend(only.map(|difference| format!("seed {seed}: {difference}")));

        let theirs: Value = serde_json::from_str(&project.read("theirs.json")).unwrap();
        let runs = ours.json_lines();
        for row in theirs["results"]["results"].as_array().unwrap() {
            // promptfoo orders its columns by provider and then by prompt; specprobe orders its runs the other way
            // round.
            let [column, position] = ["promptIdx", "testIdx"].map(|key| row[key].as_u64().unwrap() as usize);
            let mut cases = results(&runs[[0, 2, 1, 3][column]]).chunk_by(|a, b| a["case"] == b["case"]);
            let (own, parts) = (cases.nth(position).unwrap(), &row["gradingResult"]["componentResults"]);
            let parts = parts.as_array().unwrap_or_else(|| panic!("seed {seed}: promptfoo gave no verdict: {row}"));
            assert_eq!(own.len(), parts.len(), "seed {seed}: {own:?} {row}");
            for (own, part) in own.iter().zip(parts) {
                compared += 1;
                if own["verdict"] != if part["pass"] == true { "pass" } else { "fail" } {
                    let (text, output, evidence) = (&own["text"], &row["response"]["output"], &own["probes"][0]);
                    differences
                        .insert(format!("seed {seed}: {text} on {output}: {evidence}, against {}", part["reason"]));
                }
            }
        }
    }
    eprintln!("{compared} verdicts compared");
    assert!(differences.is_empty(), "{}", Vec::from_iter(differences).join("\n"));
}

/// Returns what the requests say, apart from how each wire format may spell it.
fn sent(requests: &[Received]) -> BTreeSet<String> {
    let text = |content: &Value| content[0].get("text").unwrap_or(content).clone();
    let said = |Received { path, body, .. }: &Received| {
        let messages = body["messages"].as_array().into_iter().flatten();
        let messages = Value::from_iter(messages.map(|message| json!([message["role"], text(&message["content"])])));
        json!([path, body["model"], body["temperature"].as_f64(), text(&body["system"]), messages, body["question"]])
    };
    requests.iter().map(|request| said(request).to_string()).collect()
}
