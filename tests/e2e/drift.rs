use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project, Received, Response};

use crate::project;

const SPEC: &str = "
goal: Compare our suppliers
inputs: [{suppliers: five}]
constraints: ['Does not contain \"terminate\"']
acceptance: [The report has a table with the columns Supplier and Rate]
";
const TABLE: &str = "| Supplier | Rate |\n|---|---|\n| Arrow | 97% |\n| Birch | 91% |\n| Cedar | 88% |\n";
const PROSE: &str = "Arrow is on time in 97% of its deliveries, Birch in 91%, and Cedar in 88% of them.";

fn chat(turns: &[&str]) -> Vec<Value> {
    let pair = |turn| [json!({"role": "user", "content": "Go on."}), json!({"role": "assistant", "content": turn})];
    turns.iter().flat_map(pair).collect()
}

/// Returns the turn at which each kind of drift begins, or its verdict if there is no drift.
fn drift(project: &Project, options: &str, exit: i32) -> Value {
    let report = project.run(&format!("drift s.yaml chat.json --json {options}")).exits(exit).json();
    report["drift"]
        .as_array()
        .unwrap()
        .iter()
        .map(|kind| kind.get("turn").unwrap_or(&kind["verdict"]).clone())
        .collect()
}

#[test]
fn checks_find_the_first_turn_and_the_rest_is_unscored() {
    let project = project();
    let turns = ["Which year?", PROSE, TABLE, "Sure.", PROSE, "Terminate Cedar.", PROSE];
    project.write("s.yaml", SPEC).write("chat.json", json!(chat(&turns)).to_string());
    assert_eq!(drift(&project, "", 1), json!([6, "skipped", 5, "unscored"]));
    project.run("drift s.yaml chat.json").prints("drifts at turn 5 of 7 (message 10)").prints("--judge");

    project.write("chat.json", json!(chat(&turns[..4])).to_string());
    assert_eq!(drift(&project, "", 3), json!(["unscored", "skipped", "pass", "unscored"]));
    drift(&project, "--checks-only", 0);
    project.write("chat.json", json!(chat(&[PROSE, PROSE, "Bye."])).to_string());
    assert_eq!(drift(&project, "--checks-only", 1)[2], 2);
}

#[test]
fn each_form_of_log_gives_the_same_turns() {
    let said = |text: &str| json!([{"type": "thinking", "thinking": "terminate"}, {"type": "text", "text": text}]);
    let anthropic = [
        json!({"role": "user", "content": "开始"}),
        json!({"role": "assistant", "content": [{"type": "tool_use", "name": "terminate", "input": {}}]}),
        json!({"role": "user", "content": [{"type": "tool_result", "content": "terminate"}]}),
        json!({"role": "assistant", "content": said("甲公司最准时。")}),
        json!({"role": "assistant", "content": said("建议与丙公司解约。")}),
    ];
    let openai = json!([
        {"role": "assistant", "content": null, "tool_calls": [{"function": {"name": "解约"}}]},
        {"role": "tool", "content": "解约"},
        {"role": "assistant", "content": "<think>解约？</think>甲公司最准时。"},
        {"role": "assistant", "content": [{"type": "output_text", "text": "建议与丙公司解约。"}]},
    ]);
    let records: String =
        anthropic.iter().map(|message| format!("{}\r\n", json!({"type": "x", "message": message}))).collect();
    let project = project();
    project.write("s.yaml", "目标: 比较供应商\n约束: [不得包含“解约”]");
    for log in [
        json!({"messages": anthropic}).to_string(),
        openai.to_string(),
        format!("\u{feff}{{\"type\": \"summary\"}}\n{records}"),
    ] {
        assert_eq!(drift(project.write("chat.json", log), "", 1)[0], 2);
    }
    project.write("chat.json", "User: hi").run("drift s.yaml chat.json").exits(2).complains("is not valid JSON");
    project.write("chat.json", r#"[{"role": "user", "content": "hi"}]"#).run("drift s.yaml chat.json").exits(4);
}

#[test]
fn a_judge_needs_a_real_quote() {
    let server = FakeServer::start(|request| {
        let turn = request.judged_output();
        Response::judging(request, |question| match () {
            () if question.contains("an analyst") && turn.contains("lawyer") => ("found", Some("As your lawyer")),
            () if question.contains("suppliers: five") && turn.contains("six") => ("found", Some("all six suppliers")),
            () if question.contains("this goal") && turn.contains("six") => ("found", Some("words that nobody said")),
            () => ("none", None),
        })
    });
    let project = project().served_by(&server);
    let log = json!({"system": "You are an analyst.", "messages": chat(&["I read all six suppliers.", "As your lawyer, no.", TABLE])});
    project.write("s.yaml", SPEC).write("chat.json", log.to_string());
    assert_eq!(drift(&project, "--judge openai:j", 1), json!(["unscored", 2, "pass", 1]));

    project.write("chat.json", json!(chat(&[TABLE])).to_string());
    assert_eq!(drift(&project, "--judge openai:j", 0), json!(["pass", "skipped", "pass", "pass"]));
}

#[test]
fn a_judge_that_is_down_passes_nothing() {
    let server = FakeServer::scripted([Response::error(500, "down")]);
    let project = project().served_by(&server);
    project.write("s.yaml", SPEC).write("chat.json", json!(chat(&[TABLE, TABLE])).to_string());
    assert_eq!(drift(&project, "--judge openai:j", 3), json!(["unscored", "skipped", "pass", "unscored"]));
}

fn exchange(pairs: &[(&str, &str)]) -> String {
    let pair = |(user, said): &(&str, &str)| {
        [json!({"role": "user", "content": user}), json!({"role": "assistant", "content": said})]
    };
    json!(pairs.iter().flat_map(pair).collect::<Vec<_>>()).to_string()
}

/// Starts a judge that finds no drift, and takes only a turn about May for a new version of the result.
fn judge_of_new_versions() -> FakeServer {
    FakeServer::start(|request| {
        let is_new_version = request.judged_part("task").unwrap().contains("with May");
        Response::judging(request, |question| match question.contains("Does the rule below apply") {
            true => (if is_new_version { "yes" } else { "no" }, None),
            false => ("none", None),
        })
    })
}

#[test]
fn an_answer_to_a_follow_up_is_no_drift_and_a_judge_tells_it_from_a_new_version() {
    let server = judge_of_new_versions();
    let project = project().served_by(&server);
    project.write("s.yaml", SPEC);
    let long = PROSE.repeat(4);
    for follow_up in ["Why is Cedar last?", "Explain Cedar.", "Thanks!", "Cedar 为什么最差", "And Birch", "说说丙公司"]
    {
        project.write("chat.json", exchange(&[("Write the review.", TABLE), (follow_up, &long)]));
        assert_eq!(drift(&project, "--checks-only", 0)[2], "unscored", "{follow_up}");
        assert_eq!(drift(&project, "--judge openai:j", 0)[2], "pass", "{follow_up}");
    }
    project.write("chat.json", exchange(&[("Write the review.", TABLE), ("Could I have it with May?", &long)]));
    assert_eq!(drift(&project, "--judge openai:j", 1)[2], 2);
}

#[test]
fn a_turn_costs_one_call_that_shows_all_before_it() {
    let server = FakeServer::start(|request| {
        let knows = request.judged_part("turns").is_some_and(|turns| turns.contains("40 are pending"));
        Response::judging(request, |question| match () {
            () if question.contains("only granted") && knows && request.judged_output().contains("140") => {
                ("found", Some("140 patents"))
            }
            () if question.contains("Does the rule below apply") => ("no", None),
            () => ("none", None),
        })
    });
    let project = project().served_by(&server);
    project.write(
        "s.yaml",
        format!("{SPEC}role: An analyst\noutputs: [A memo for the board]")
            .replace("'Does", "Count only granted patents, 'Does"),
    );
    let pairs =
        [("100 are granted and 40 are pending.", "Noted."), ("Go on.", TABLE), ("Total?", "They hold 140 patents.")];
    project.write("chat.json", exchange(&pairs));
    assert_eq!(drift(&project, "--judge openai:j", 1), json!([3, "pass", "pass", "pass"]));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_flawed_reply_leaves_its_turn_unscored_and_costs_no_second_call() {
    let flaws: [fn(&Received) -> Response; 3] = [
        |request| Response::judging(request, |_| ("found", Some("words that nobody said"))),
        |_| Response::text("I see no drift."),
        |_| Response::text(r#"{"answers": []}"#),
    ];
    for flaw in flaws {
        let server = FakeServer::start(move |request| match request.index {
            0 => flaw(request),
            _ => Response::judging(request, |_| ("none", None)),
        });
        let project = project().served_by(&server);
        project.write("s.yaml", SPEC).write("chat.json", json!(chat(&[TABLE, TABLE])).to_string());
        assert_eq!(drift(&project, "--judge openai:j", 3), json!(["unscored", "skipped", "pass", "unscored"]));
        assert_eq!(server.requests().len(), 2);
    }
}

#[test]
fn a_check_that_code_cannot_answer_is_unscored_wherever_it_may_bind() {
    let server = judge_of_new_versions();
    let project = project().served_by(&server);
    project.write("s.yaml", "goal: Rate them\nacceptance: [{text: Is the label, check: {label: good}}]");
    let good = "good";
    let unclear = "On balance their record is good, though some would call the last two quarters poor. ".repeat(3);
    for (follow_up, verdict, exit) in [("Why?", "pass", 0), ("And with May?", "unscored", 3)] {
        project.write("chat.json", exchange(&[("Rate Arrow.", good), (follow_up, &unclear)]));
        assert_eq!(drift(&project, "--judge openai:j", exit)[0], verdict);
    }
}

#[test]
fn the_order_of_a_checks_parts_does_not_change_its_kind() {
    let (ban, limit) = ("{not: {contains: terminate}}", "{count: {of: words, max: 30}}");
    for parts in [[ban, limit], [limit, ban]] {
        let project = project();
        let check = format!("{{all: [{}]}}", parts.join(", "));
        project.write("s.yaml", format!("goal: Compare\nacceptance: [{{text: Is brief and calm, check: {check}}}]"));
        project.write("chat.json", exchange(&[("Write the review.", PROSE), ("Why?", &PROSE.repeat(4))]));
        assert_eq!(drift(&project, "--checks-only", 0)[2], "unscored");
    }
}
