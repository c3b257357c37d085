//! Results that could not be compared never count as unchanged, and failing to answer counts as a result.

use specprobe_tests::{FakeServer, Response};

use super::*;

const BAN: &str = r#"Does not contain "guarantee""#;

/// Runs the suite on saved rows. The first `odd` cases have `row`, and the rest a good output.
fn run_with(project: &Project, options: &str, [odd, all]: [usize; 2], row: Value) -> Finished {
    let of_case = |case| {
        let mut row = if case < odd { row.clone() } else { json!({"output": BOTH}) };
        row["case"] = format!("c{case}").into();
        row
    };
    project.write_rows("rows.jsonl", (0..all).map(of_case));
    project.run(&format!("run suite.yaml --outputs rows.jsonl --label {options}"))
}

fn stopped(reason: &str, output: &str) -> Value {
    json!({"output": output, "finish_reason": reason})
}

/// Starts a judge that says yes, unless the output is `rude` or the judge is `harsh`. No condition applies to a `calm`
/// output.
fn judge() -> FakeServer {
    FakeServer::start(|request| {
        let (is_bad, is_calm) =
            (request.prompt().contains("rude") || request.model() == "harsh", request.prompt().contains("calm"));
        Response::judging(request, |question| match question.contains("apologis") || question.contains("funny") {
            true if is_bad => ("no", None),
            false if is_calm => ("no", None),
            _ => ("yes", Some("alpha")),
        })
    })
}

/// Runs the command that an error's help gives.
fn follow_advice(project: &Project, refused: &Finished) {
    let (_, advice) = refused.stderr.split_once("`specprobe rescore").expect("it names the command");
    project.shell(&[], &format!("specprobe rescore{}", advice.split('`').next().unwrap())).exits(0);
}

#[test]
fn a_rise_in_any_way_of_not_answering_is_a_regression() {
    let project = project();
    write_suite(&project, 40, json!([BAN]));
    run_on(&project, "base", [BOTH; 40]).exits(0);
    let blanks = ["", " \n\u{200b}", "<think>Hm</think>"].map(|output| json!({"output": output}));
    let stops = ["length", "content_filter", "refusal"].map(|reason| stopped(reason, "We"));
    for row in blanks.into_iter().chain(stops) {
        for odd in [10, 40] {
            let night = run_with(&project, "new --against base --max-unscored 100% --json", [odd, 40], row.clone());
            assert_eq!(night.exits(1).json()["comparison"]["criteria"][0]["text"], "Gives a whole answer", "{row}");
        }
    }
    project.run("compare base new --html r.html").exits(1).prints("fell from 100% to 0.0%");
}

#[test]
fn not_answering_is_tested_over_specs_of_one_case() {
    let project = project();
    let specs =
        (0..12).map(|spec| json!({"id": format!("s{spec}"), "goal": "Answer", "acceptance": [BAN]}).to_string());
    project.write("all.yaml", specs.collect::<Vec<_>>().join("\n---\n"));
    for (label, output) in [("a", "Hello"), ("b", "")] {
        project.write_rows("rows.jsonl", (0..12).map(|spec| json!({"spec": format!("s{spec}"), "output": output})));
        project.run(&format!("run all.yaml --outputs rows.jsonl --label {label}")).exits(0);
    }
    project.run("compare a b --html r.html --junit r.xml").exits(1).prints("“Gives a whole answer” fell from 100%");
    for runs in ["a b", "a b b"] {
        let said = project.run(&format!("compare {runs} --html r.html --markdown r.md --lang zh")).exits(1).stdout;
        for shown in [said, project.read("r.html"), project.read("r.md")] {
            assert!(!shown.contains("Gives a whole"), "{shown}");
        }
    }
}

#[test]
fn the_allowance_excuses_an_outage_and_only_a_like_base_excuses_a_cut_off_reply() {
    let project = suite(40);
    run_on(&project, "whole", [BOTH; 40]).exits(0);
    let cut_off = |options: &str, odd| run_with(&project, options, [odd, 40], stopped("length", "al"));
    run_with(&project, "a --against whole --max-unscored 10%", [2, 40], json!({"error": "HTTP 503"})).exits(0);
    cut_off("habit --max-unscored 10%", 2).exits(3);
    cut_off("b --against whole --max-unscored 10%", 2).exits(3).prints("cut off, filtered, refused");
    cut_off("c --against habit", 3).exits(0);
    cut_off("d --against habit", 12).exits(1);
}

#[test]
fn blanks_that_the_first_version_stored_are_known() {
    let project = project();
    project.copy_in("tests/fixtures/format-1/runs.jsonl", "old.jsonl");
    edit_archive(&project, "old.jsonl", |line| {
        if let Some(trial) = line.get_mut("trial") {
            trial["exchange"]["output"] = json!({"text": " "});
        }
    });
    project.run("import old.jsonl").exits(0);
    project.run("export -o new.jsonl").exits(0);
    assert!(project.read("new.jsonl").contains(r#""blank":true"#));
}

#[test]
fn text_that_stopped_short_fails_what_it_has_broken_and_nothing_else() {
    let project = project();
    let broken = [BAN, "At most 3 words", "Contains no URLs", "Uses no Markdown", "不得出现“保证”"];
    let open =
        [r#"Contains "refund""#, r#"Contains "We""#, "At least 40 words", r#"Does not end with "it""#, "Is valid JSON"];
    let musts = broken.iter().chain(&open).map(|text| json!({"text": text, "must": true}));
    write_suite(&project, 1, musts.collect());
    let text = "We **保证** at https://example.com and guarantee it";
    for row in [stopped("length", text), stopped("content_filter", text), json!({"output": text, "error": "reset"})] {
        let run = run_with(&project, "a --max-unscored 100% --json", [1, 1], row).exits(1).json();
        assert_eq!(run["totals"], json!({"pass": 0, "fail": broken.len(), "unscored": open.len(), "skipped": 0}));
        assert_eq!(project.run("rescore a --json").exits(1).json()["results"], run["results"]);
    }
}

#[test]
fn a_row_that_records_a_failed_call_never_passes() {
    let project = project();
    write_suite(&project, 1, json!([BAN]));
    for row in [
        json!({"output": "", "error": "HTTP 500"}),
        json!({"output": null, "Error Message": "timed out"}),
        json!({"output": "Sorry", "error": {"code": 429}}),
        json!({"output": "Bad gateway", "status_code": 502}),
        json!({"output": "", "status": "failed"}),
        json!({"output": "", "错误": "超时"}),
        json!({"response": "We will", "done_reason": "length"}),
        json!({"output": "", "refusal": "I cannot"}),
    ] {
        run_with(&project, "a", [1, 1], row).exits(3);
    }
    for nothing in [json!(null), json!(""), json!(false), json!("None")] {
        run_with(&project, "a", [1, 1], json!({"output": "Sorry", "error": nothing, "status": 200})).exits(0);
    }
}

#[test]
fn failures_that_the_base_has_no_verdict_for_are_not_passed_over() {
    let project = project();
    write_suite(&project, 40, json!([BAN]));
    let bad = json!({"output": "We guarantee it"});
    for (odd, excused) in [(2, 0), (10, 3)] {
        run_with(&project, "base", [odd, 40], json!({"error": "down"})).exits(3);
        run_on(&project, "good --against base", [BOTH; 40]).exits(0);
        run_with(&project, "bad --against base", [odd, 40], bad.clone()).exits(3).prints("the base has no verdict");
        project.run("compare base bad --max-unscored 50%").exits(excused);
    }
    write_suite(&project, 41, json!([BAN]));
    run_on(&project, "case --against good --max-unscored 50%", [[BOTH; 40].as_slice(), &["guarantee"]].concat())
        .exits(3);
    write_suite(&project, 40, json!([BAN, CRITERIA[0]]));
    let night = run_on(&project, "criterion --against good --max-unscored 50% --json", without_alpha(3, 40));
    assert_eq!(night.exits(3).json()["comparison"]["unmatched_failures"], 3);
}

#[test]
fn a_condition_that_newly_applies_and_fails_is_a_drop() {
    let server = judge();
    let project = project().served_by(&server);
    write_suite(&project, 10, json!(["Tact"]));
    let question = json!({"ask": "Does it apologise?", "expect": "yes", "when": "the customer is angry"});
    project.write("suite.probes.yaml", json!({"criterion": "Tact", "probes": [{"question": question}]}).to_string());
    run_on(&project, "never --judge openai:j", ["alpha calm"; 10]).exits(0).prints("10 skipped");
    run_on(&project, "met --judge openai:j", ["alpha"; 10]).exits(0).prints("10 passed");
    run_on(&project, "broken --judge openai:j", ["alpha rude"; 10]).exits(0).prints("10 failed");
    project.run("compare never met").exits(0);
    project.run("compare never broken").exits(1).prints("fell from 100% to 0.0%");
}

#[test]
fn another_judge_or_none_is_incomplete_until_the_named_rescore_is_run() {
    let server = judge();
    for judged in ["--judge openai:kind", "--checks-only"] {
        let project = project().served_by(&server);
        write_suite(&project, 10, json!([CRITERIA[0], "It is funny"]));
        run_on(&project, &format!("base {judged}"), [BOTH; 10]).exits(0);
        let pinned = project.run("baseline base").exits(0);
        assert_eq!(pinned.stderr.contains("was run with --checks-only"), judged == "--checks-only");
        let night = || run_on(&project, "night --judge openai:harsh --against baseline", ["alpha rude"; 10]);
        follow_advice(&project, &night().exits(3));
        // The harsh judge fails the base too.
        night().exits(0).prints("was rescored by the other run's judges");
        project.run("compare baseline night").exits(0);
        follow_advice(
            &project,
            &run_on(&project, "b --judge openai:fair --against baseline", ["alpha rude"; 10]).exits(3),
        );
        project.run("compare baseline b").exits(1);
    }
}
