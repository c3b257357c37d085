use serde_json::{Value, json};

use crate::project;

/// Returns the verdict of each criterion on one output, with no judge.
fn verdicts(criteria: &[&str], output: &str) -> Vec<String> {
    let project = project();
    project.write("spec.yaml", json!({"goal": "Write a report", "acceptance": criteria}).to_string());
    project.write_rows("out.jsonl", [json!({"output": output})]);
    results(&project.run("run spec.yaml --outputs out.jsonl --label a --checks-only --json").json())
}

fn results(run: &Value) -> Vec<String> {
    run["results"].as_array().unwrap().iter().map(|result| result["verdict"].as_str().unwrap().into()).collect()
}

#[test]
fn chinese_text_is_not_one_word() {
    assert_eq!(
        verdicts(&["At most 200 words", "不超过200字", "不少于1200字"], &"好".repeat(1200)),
        ["fail", "fail", "pass"]
    );
}

#[test]
fn width_and_case_do_not_hide_text() {
    assert_eq!(
        verdicts(&["contains \"top10\"", "不得出现“Top10”", "No commas"], "ＴＯＰ１０，好"),
        ["pass", "fail", "fail"]
    );
}

#[test]
fn reasoning_is_not_part_of_the_output() {
    for output in ["<think>a refund</think>Sorry.", "a refund</think>Sorry."] {
        assert_eq!(
            verdicts(&["Mentions \"refund\"", "Never says \"refund\"", "Exactly one word"], output),
            ["fail", "pass", "pass"]
        );
    }
}

#[test]
fn nothing_about_a_missing_place_passes() {
    let criteria = [
        "The Risks section must not contain a table",
        "The Owner column is never empty",
        "Each bullet is under 15 words",
        "The table has at most 5 rows",
        "JSON里不得包含 password 字段",
        "Must be parseable JSON",
    ];
    for output in ["", "Just a line of prose."] {
        assert_eq!(verdicts(&criteria, output), ["fail"; 6]);
    }
}

#[test]
fn an_implied_place_is_checked_where_it_is_found_and_otherwise_left_to_a_judge() {
    let criteria = ["Priority must be High or Low", "标题不超过4个字", "No bullet is longer than 2 words"];
    assert_eq!(verdicts(&criteria, "# 周报\n\nPriority: High\n\n- Ship it"), ["pass"; 3]);
    assert_eq!(verdicts(&criteria, "# 本周工作汇报\n\nPriority: Urgent\n\n- Ship it now"), ["fail"; 3]);
    assert_eq!(verdicts(&criteria, "It is of high priority."), ["unscored"; 3]);
    assert_eq!(verdicts(&criteria[..1], "Priority: High, since it blocks the release"), ["unscored"]);

    // A run that asks only for checks is complete without the judge's part.
    let project = project();
    project.write("spec.yaml", json!({"goal": "Reply", "acceptance": [criteria[0], "No emoji"]}).to_string());
    project.write_rows("out.jsonl", [json!({"output": "It is urgent."})]);
    project.run("run spec.yaml --outputs out.jsonl --label a --checks-only").exits(0);
    project.run("run spec.yaml --outputs out.jsonl --label b --checks-only --against a").exits(0);
    project.run("run spec.yaml --outputs out.jsonl --label c").exits(3);
}

#[test]
fn a_ban_covers_other_forms_unless_it_names_the_word() {
    let criteria = ["Does not contain \"policy\"", "Does not use the word \"policy\"", "Never mentions \"car\""];
    assert_eq!(verdicts(&criteria, "Our policies cover cars."), ["fail", "pass", "fail"]);
    assert_eq!(verdicts(&criteria, "The policyholder cared for a scar."), ["pass"; 3]);
}

#[test]
fn exactly_keeps_letter_case_and_slashes_make_a_pattern() {
    let criteria =
        ["Is exactly \"OK-7\"", "Equals \"OK-7\"", "Matches /^OK-\\d$/", "Matches /^OK/i", "不得匹配 /\\d{2}/"];
    assert_eq!(verdicts(&criteria, "OK-7\n"), ["pass"; 5]);
    assert_eq!(verdicts(&criteria, "ok-7"), ["fail", "pass", "fail", "pass", "pass"]);
    assert_eq!(verdicts(&criteria, "OK-77"), ["fail", "fail", "fail", "pass", "fail"]);
}

#[test]
fn a_parse_is_shown_or_what_stopped_it() {
    let project = project();
    let criteria = ["The Risks section has at most 40 words", "Each slogan is under 8 words"];
    project.write("spec.yaml", json!({"goal": "Reply", "acceptance": criteria}).to_string());
    let shown = project.run("probes spec.yaml --explain").exits(0);
    shown.prints("place: The Risks section").prints("not understood: Each slogan").prints("Each line is under 8 words");
    project.run("probes spec.yaml --explain --json").exits(0).prints(r#""outcome":"stopped","words":["Each slogan"]"#);
}

#[test]
fn half_a_sentence_can_fail_it_but_not_pass_it() {
    let criteria = ["Write a funny ad of at least 3 words", "语气友好，不少于5字"];
    assert_eq!(verdicts(&criteria, "Buy"), ["fail", "fail"]);
    assert_eq!(verdicts(&criteria, "Buy our fine hats"), ["unscored", "unscored"]);
}

#[test]
fn a_case_without_the_variable_is_unscored_even_when_negated() {
    let project = project();
    let cases = json!([{"id": "a", "vars": {"rival": "a.c", "limit": 2}}, {"id": "b", "vars": {"limit": "few"}}]);
    let braces = json!({"text": "No braces", "check": {"not": {"contains": "{{{{other}}"}}});
    let criteria = json!(["Does not mention \"{{rival}}\"", "At most {{limit}} words", braces]);
    project.write("spec.yaml", json!({"goal": "Reply", "acceptance": criteria, "cases": cases}).to_string());
    project.write_rows("out.jsonl", ["a", "b"].map(|case| json!({"case": case, "output": "abc and {{other}}"})));
    let run = project.run("run spec.yaml --outputs out.jsonl --label a --json").exits(3).json();
    assert_eq!(results(&run), ["pass", "fail", "fail", "unscored", "unscored", "fail"]);
}

#[test]
fn a_failure_shows_its_evidence_in_the_specs_language() {
    let project = project();
    project.write("out.md", "| 项目 | 负责人 |\n|---|---|\n| 验收 | 王 |\n| 上线 | |\n");
    project.write("zh.yaml", "goal: 列出待办事项\nacceptance: [负责人列不能留空]");
    project.write("en.yaml", "goal: List the work\nacceptance: [At most 5 words]");
    project.run("check zh.yaml out.md").exits(1).prints("“上线”：为空");
    project.run("check en.yaml out.md").exits(1).prints("10 words, limit 5");
}

#[test]
fn the_manuals_examples_are_understood_as_it_says() {
    let manual = include_str!("../../docs/criteria.md");
    let cells = |heading: &str, column: usize| -> Vec<&str> {
        let rows = manual.split("\n## ").find(|section| section.starts_with(heading)).unwrap().lines();
        rows.filter(|line| line.starts_with('|'))
            .skip(2)
            .map(|row| row.split('|').nth(column).unwrap().trim())
            .collect()
    };
    let by_code = [cells("What code", 2), cells("What code", 3), cells("What goes", 3)].concat();
    let by_code = by_code.into_iter().filter(|cell| *cell != "A command probe");
    let expected: Vec<_> =
        by_code.map(|text| (text, true)).chain(cells("What goes", 1).into_iter().map(|text| (text, false))).collect();
    let criteria: Vec<_> = expected.iter().map(|(text, _)| text).collect();
    let project = project();
    project.write(
        "spec.yaml",
        json!({"goal": "Write", "acceptance": criteria, "cases": [{"vars": {"limit": 9, "region": "EU"}}]}).to_string(),
    );
    let probed = project.run("probes spec.yaml --json").exits(0).json_lines();
    assert_eq!(probed.len(), expected.len());
    for (criterion, (text, is_check)) in probed.iter().zip(expected) {
        assert!(
            criterion["probes"].as_array().unwrap().iter().all(|probe| (probe["kind"] == "check") == is_check),
            "{text}: {criterion}"
        );
    }
}
