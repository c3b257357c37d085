//! Matching as a person would: numbers, variables and reasoning, and how a failure is shown.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Response};

use crate::project;

/// Returns the result of each row: a criterion, its case's variables and an output.
fn results(rows: &[(Value, Value, &str)]) -> Vec<Value> {
    let project = project();
    let case = |((criterion, vars, _), id): (&(Value, Value, &str), usize)| json!({"id": id, "vars": vars, "acceptance": [criterion]});
    project.write(
        "spec.yaml",
        json!({"goal": "Reply", "cases": Value::from_iter(rows.iter().zip(0..).map(case))}).to_string(),
    );
    project.write_rows("out.jsonl", rows.iter().enumerate().map(|(id, row)| json!({"case": id, "output": row.2})));
    let mut run = project.run("run spec.yaml --outputs out.jsonl --label a --checks-only --json").json();
    serde_json::from_value(run["results"].take()).unwrap()
}

/// Each row is a check, the value of `x`, an output and the right verdict.
#[track_caller]
fn assert_verdicts(rows: &[(&Value, Value, &str, &str)]) {
    let asked: Vec<_> = rows
        .iter()
        .map(|(check, x, output, _)| (json!({"text": "It", "check": check}), json!({"x": x}), *output))
        .collect();
    let results = results(&asked);
    assert_eq!(results.len(), rows.len());
    let wrong: Vec<_> =
        rows.iter().zip(results).filter(|(row, result)| result["verdict"] != row.3).map(|(row, _)| row).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_number_is_matched_by_its_value() {
    let [contains, starts, ends] = ["contains", "starts_with", "ends_with"].map(|test| json!({test: "{{x}}"}));
    let (is, twice) = (json!({"one_of": ["{{x}}"]}), json!({"count": {"of": {"text": "{{x}}"}, "exactly": 2}}));
    let rows = [
        (&contains, "7", "It fell to -7", "fail"),
        (&contains, "7", "气温是−7度", "fail"),
        (&contains, "7", "About 0.7, or .7, or 7.25", "fail"),
        (&contains, "7", "It is 7.00.", "pass"),
        (&contains, "7", "Allow 3-7 days", "pass"),
        (&contains, "7", "需要3天-7天", "pass"),
        (&contains, "7", "Room B-7", "pass"),
        (&contains, "7", "Agent 007", "fail"),
        (&contains, "-7", "It is −7.0", "pass"),
        (&contains, "-7", "Allow 3-7 days", "fail"),
        (&contains, "250", "It costs 4,250.", "fail"),
        (&contains, "250", "[100,250,300]", "pass"),
        (&contains, "250", "Ann,4,250", "pass"),
        (&contains, "250", "编号4，250人到场", "pass"),
        (&contains, "4250", "共计，4,250元", "pass"),
        (&contains, "$4,250", "Pay $4250.00 now", "pass"),
        (&contains, "$4", "Pay $4.50 now", "fail"),
        (&contains, "30 days", "In 1.30 days", "fail"),
        (&contains, "2026-01-05", "Due 2026-01-05.", "pass"),
        (&contains, "192.168", "At 192.168.0.1", "pass"),
        (&contains, "GPT-4", "We use GPT-4.1", "pass"),
        (&starts, "1", "1.5 is the answer", "fail"),
        (&starts, "1000", "**1,000** is the answer", "pass"),
        (&ends, "5", "结果为2.5。", "fail"),
        (&ends, "2.5", "结果为2.50。", "pass"),
        (&is, "1200", "1,200.", "pass"),
        (&is, "5", ".5", "fail"),
        (&is, "110101199003070011", "110101199003070012", "fail"),
        (&twice, "1000", "1,000 then 1000 then 21,000", "pass"),
    ];
    assert_verdicts(&rows.map(|(check, x, output, verdict)| (check, json!(x), output, verdict)));
}

#[test]
fn a_list_stands_for_its_items_and_a_path_for_a_part() {
    let contains = json!({"contains": "{{x}}"});
    let (none, any) = (json!({"not": contains}), json!({"any": [contains]}));
    let list = || json!(["tea", "green coffee"]);
    assert_verdicts(&[
        (&contains, list(), "Green coffee or tea", "pass"),
        (&contains, list(), "Tea", "fail"),
        (&none, list(), "Tea", "fail"),
        (&none, list(), "Water", "pass"),
        (&any, list(), "Tea", "pass"),
        (&any, list(), "Water", "fail"),
        (&json!({"one_of": ["{{x}}"]}), list(), "Tea.", "pass"),
        (&json!({"not": {"starts_with": "{{x}}"}}), list(), "Tea is ready", "fail"),
        (&json!({"has": [{"section": "{{x}}"}]}), list(), "# Tea\nA\n# Milk\nB", "fail"),
        (&json!({"not": {"contains": "iced {{x}}"}}), list(), "Iced tea", "unscored"),
        (&none, json!([]), "Water", "unscored"),
        (&contains, json!([12, 1500]), "1,500 and 12", "pass"),
        (&contains, json!("[1, 2]"), "[2, 1]", "fail"),
        (&json!({"contains": "{{x.pets[1].name}}"}), json!({"pets": [{}, {"name": "Rex"}]}), "Hi Rex", "pass"),
        (&json!({"count": {"of": "words", "max": "{{x.limit}}"}}), json!({"limit": 1}), "Hi Rex", "fail"),
    ]);
}

#[test]
fn a_sentence_says_how_many_of_a_lists_items_it_wants() {
    let rows = [
        ("Contains {{x}}", "Tea", "fail"),
        ("Contains all of {{x}}", "Tea or milk", "pass"),
        ("Contains one of {{x}}", "Tea", "pass"),
        ("Contains one of {{x}}", "Water", "fail"),
        ("Contains none of {{x}}", "Two teas", "fail"),
        ("Does not contain {{x}}", "Water", "pass"),
        ("包含{{x}}之一", "Milk", "pass"),
        ("包含{{x}}中的任意一个", "Milk", "pass"),
        ("不得包含{{x}}", "Milk", "fail"),
    ];
    let asked = rows.map(|(criterion, output, _)| (json!(criterion), json!({"x": ["tea", "milk"]}), output));
    let verdicts: Vec<_> = results(&asked).iter().map(|result| result["verdict"].clone()).collect();
    assert_eq!(verdicts, rows.map(|(_, _, verdict)| verdict));
}

#[test]
fn nested_variables_reach_the_prompt_and_keep_their_cases_id() {
    let project = project();
    project
        .write("a.yaml", "goal: Greet\nprompt: 'Greet {{user.name}} with {{words}}'\nacceptance: ['Contains {{words}}']\ncases:\n- {user: {name: Ann}, words: [hi, dear]}")
        .write("b.yaml", "goal: Greet\nacceptance: ['Contains {{words}}']\ncases:\n- {user: '{\"name\":\"Ann\"}', words: '[\"hi\",\"dear\"]'}")
        .write("c.yaml", "goal: Greet\nacceptance: ['Contains {{words}}', 'Contains {{user.name}}']\ncases: c.csv")
        .write("c.csv", "id,User,words\na,\"{\"\"name\"\": \"\"Ann\"\"}\",\"[\"\"hi\"\", \"\"dear\"\"]\"\n")
        .write("out.md", "Dear Ann, hi");
    project.run("run a.yaml --model exec:cat --dry-run").exits(0).prints(r#"Greet Ann with ["hi","dear"]"#);
    let id = |spec| project.run(&format!("check {spec} out.md --json")).json()["results"][0]["case"].clone();
    assert_eq!(id("a.yaml"), id("b.yaml"));
    project.run("check c.yaml out.md").exits(0).prints("2 passed");
    project.write("again.yaml", project.run("show a.yaml --yaml").exits(0).stdout.clone());
    project.run("check again.yaml out.md").exits(0);
}

#[test]
fn no_judge_is_asked_about_a_variable_that_has_no_value() {
    let server = FakeServer::start(|request| Response::judging(request, |_| ("yes", Some("Hello"))));
    let project = project().served_by(&server);
    project.write("out.md", "Hello");
    let check = "check spec.yaml out.md --judge openai:judge --case b";
    for cases in ["[{id: b, prompt: Hi}]", "[{id: a, name: Ann}, {id: b, city: Rome}]"] {
        project.write("spec.yaml", format!("goal: Reply\nacceptance: ['Is fair to {{{{name}}}}']\ncases: {cases}"));
        project.run(check).exits(3).prints("no single value for {{name}}");
    }
    assert!(server.requests().is_empty());
    project.write("spec.yaml", "goal: Reply\nacceptance: ['Is fair about {{{{name}}']\ncases: [{id: b, prompt: Hi}]");
    project.run(check).exits(0);
}

#[test]
fn a_placeholder_that_no_case_defines_never_passes() {
    let project = project();
    project.write("out.md", "Try Acme and {{name}}.");
    let cases = "cases: [{rival: Acme, user: {name: Ann}}]";
    for (line, fields) in [
        (2, "acceptance: ['Does not contain \"{{rivl}}\"']"),
        (2, "acceptance: ['Is fair to {{user.nme}}']"),
        (2, "acceptance: [{text: No rival, check: {not: {contains: '{{rivl}}'}}}]"),
        (1, "acceptance: [At most 9 words]\nprompt: Beat {{rivl}}"),
    ] {
        project.write("spec.yaml", format!("goal: Reply\n{fields}\n{cases}"));
        project
            .run("check spec.yaml out.md")
            .exits(2)
            .complains("no case defines")
            .complains(&format!("spec.yaml:{line}"));
    }
    project.write(
        "spec.yaml",
        format!("goal: Reply\nacceptance: [{{text: Has braces, check: {{contains: '{{{{{{{{name}}}}'}}}}]\n{cases}"),
    );
    project.run("check spec.yaml out.md").exits(0);
    project.write("spec.yaml", "goal: Reply\nacceptance: ['Does not contain \"{{rivl}}\"']\ncases: [Say hi]");
    project.run("check spec.yaml out.md").exits(3);

    project.write("mail.feature", "Feature: Mail\n  Scenario: Greeting\n    Given the template \"Hi {{name}}\"\n    When it is sent\n    Then {{name}} is replaced\n");
    for command in ["add mail.feature", "lint mail.feature", "list", "probes mail.feature"] {
        project.run(command).exits(0);
    }
}

#[test]
fn only_leading_reasoning_is_removed() {
    let (is_answer, bans) = (json!({"matches": "^Sorry\\.$"}), json!({"not": {"contains": "refund"}}));
    let reasoned = [
        "<think>A refund? I end at `</think>`.</think>\n\nSorry.",
        "A refund?\n</think>\n\nSorry.",
        "[THINK]A refund?[/THINK]Sorry.",
        "<seed:think>A refund?</seed:think>Sorry.",
        "A refund?</mm:think>Sorry.",
        "◁think▷A refund?◁/think▷Sorry.",
        "<|channel>thought\nA refund?<channel|>Sorry.",
        "<|channel|>analysis<|message|>A refund?<|end|><|start|>assistant<|channel|>final<|message|>Sorry.<|return|>",
        "<|START_THINKING|>A refund?<|END_THINKING|><|START_RESPONSE|>Sorry.<|END_RESPONSE|>",
    ];
    let spoken_of = [
        "A refund. Cut at `</think>` first.",
        "A refund. Cut at </think> first.",
        "refund 请在</think>处分割",
        "A refund.\n```\nx\n</think>\n```",
        r#"{"a": "refund</think>b"}"#,
        "A refund. <think>Hm</think> Sorry.",
    ];
    let unfinished = ["<think>They want a", "[THINK]Hm", "<think>Hm</think><think>They want"];
    let row = |check, verdict| move |output| (check, Value::Null, output, verdict);
    assert_verdicts(
        &[
            &reasoned.map(row(&is_answer, "pass"))[..],
            &spoken_of.map(row(&bans, "fail")),
            &unfinished.map(row(&bans, "unscored")),
        ]
        .concat(),
    );
}

#[test]
fn no_judge_is_asked_about_unfinished_reasoning() {
    let server = FakeServer::start(|_| Response::text("<think>They want a"));
    let project = project().served_by(&server);
    project
        .write("spec.yaml", "goal: Reply\nacceptance: [It is polite, At most 9 words]")
        .write("out.md", "<think>They want a");
    project.run("check spec.yaml out.md --judge openai:j").exits(3).prints("before its reasoning ends");
    project.run("run spec.yaml --model openai:m --judge openai:j --label a").exits(3);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_negated_check_does_not_state_the_demand_that_it_turns_round() {
    let counted = json!({"count": {"of": {"letters": "c"}, "min": 1}});
    let valued = json!({"in": {"field": "n"}, "value": {"max": 3}});
    let rows = [json!({"not": counted}), json!({"not": valued}), json!({"not": {"not": counted}})];
    let results = results(&rows.map(|check| (json!({"text": "It", "check": check}), json!({}), r#"{"n": 5}"#)));
    let demands = |result: &Value| {
        ["needs", "limit"].iter().any(|word| result["probes"][0]["evidence"].to_string().contains(word))
    };
    let said: Vec<_> = results.iter().map(|result| (result["verdict"].as_str().unwrap(), demands(result))).collect();
    assert_eq!(said, [("pass", false), ("pass", false), ("fail", true)]);
}

#[test]
fn every_view_of_a_failure_shows_its_reading_with_the_values() {
    let project = project();
    project
        .write("spec.yaml", "goal: Count\nacceptance: ['Ends with \"{{gold}}\"', {text: 'Starts with \"{{lead}}\"', must: true}]\ncases: [{id: a, gold: Lisbon, lead: Capital}]")
        .write("bad.md", "Porto")
        .write_rows("good.jsonl", [json!({"output": "Capital: Lisbon"})])
        .write_rows("bad.jsonl", [json!({"output": "Porto"})]);
    project.run("run spec.yaml --outputs good.jsonl --label good").exits(0);
    let readings = ["Ends with “Lisbon”", "Starts with “Capital”"];
    for command in
        ["check spec.yaml bad.md", "run spec.yaml --outputs bad.jsonl --label bad", "report bad", "compare good bad"]
    {
        for flag in ["", "--json"] {
            let shown = project.run(&format!("{command} {flag}")).stdout.clone();
            assert!(readings.iter().all(|reading| shown.contains(reading)), "{command} {flag}: {shown}");
        }
    }
    // A comparison's JUnit tests are about criteria, and name only the cases that fail a `must`.
    for (command, in_junit) in [("report bad", &readings[..]), ("compare good bad", &readings[1..])] {
        project.run(&format!("{command} --html r.html --markdown r.md --junit r.xml"));
        for (file, readings) in [("r.html", &readings[..]), ("r.md", &readings), ("r.xml", in_junit)] {
            assert!(readings.iter().all(|reading| project.read(file).contains(reading)), "{command}: {file}");
        }
    }
}
