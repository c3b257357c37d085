use serde_json::{Value, json};

use crate::project;

fn sound() -> Value {
    json!({
        "goal": "Compare five suppliers on delivery",
        "constraints": ["Do not invent figures", "不得提及员工姓名", "Use only the attached data"],
        "acceptance": ["Names the slowest supplier"],
    })
}

/// Returns the lint codes for an otherwise valid spec with `field` set to each of `values`.
fn codes(field: &str, values: impl IntoIterator<Item = Value>) -> Vec<(Value, String)> {
    let (project, values) = (project(), Vec::from_iter(values));
    for (number, value) in values.iter().enumerate() {
        let mut spec = sound();
        spec[field] = value.clone();
        project.write(&format!("{number}.yaml"), spec.to_string());
    }
    let linted = project.run("lint . --json");
    assert_eq!(linted.stderr, "");
    let report = linted.json();
    let found = |number: usize| {
        let own = report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["spec"] == number.to_string().as_str());
        own.map(|found| found["code"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    values.into_iter().enumerate().map(|(number, value)| (value, found(number))).collect()
}

#[track_caller]
fn expect<T: Into<Value>>(code: &str, field: &str, values: impl IntoIterator<Item = T>) {
    let mut wrong = codes(field, values.into_iter().map(Into::into));
    wrong.retain(|(_, found)| found != code);
    assert!(wrong.is_empty(), "expected `{code}`: {wrong:?}");
}

#[test]
fn a_spec_needs_criteria() {
    expect("E001", "acceptance", [json!([])]);
}

#[test]
fn praise_alone_cannot_be_judged() {
    let vague = [
        "High quality",
        "The report is high-quality.",
        "The supplier analysis should be excellent",
        "As detailed as possible",
        "Explain the causes in as much detail as possible",
        "Keep it as short as possible",
        "Works well",
        "Write a good report",
        "尽量详细",
        "质量要高",
        "质量不错",
        "供应商分析尽量详细",
        "内容专业、全面",
        "界面美观",
        "越详细越好",
        "回答尽可能简洁",
    ];
    expect("E002", "acceptance", vague);
    let judgeable = [
        "The tone is polite",
        "It is funny",
        "Recommends the best supplier",
        "Says whether the delivery was good",
        "Each risk has a detailed remedy",
        "Lists at least three good reasons",
        "Is high quality: every figure names its source",
        "语气礼貌",
        "尽量避免使用被动语态",
        "指出表现最好的供应商",
        "详细说明退款流程",
        "包含“高质量”",
        "Says the weather is nice",
        "The grade is Excellent",
        "推荐最佳方案",
        "询问是否满意",
    ];
    expect("", "acceptance", judgeable);
}

#[test]
fn criteria_that_exclude_each_other() {
    expect(
        "E003",
        "acceptance",
        [["Mentions the price", "Does not mention the price"], ["给出退款承诺", "不得给出退款承诺"]],
    );
    expect(
        "",
        "acceptance",
        [
            ["If it is late, apologises", "If it is not late, apologises"],
            ["Mentions the price", "Does not mention the cost"],
            ["Says what is included", "Says what is not included"],
            ["Accepts orders with stock", "Accepts orders with no stock"],
            ["列出合格的供应商", "列出不合格的供应商"],
        ],
    );
    let own = |text: &str| json!({"id": text, "acceptance": [text]});
    expect("", "cases", [json!([own("Apologises"), own("Does not apologise")])]);
    expect("E003", "cases", [json!([own("Does not name the slowest supplier")])]);
}

#[test]
fn bounds_contradict_or_repeat_in_any_wording() {
    expect(
        "E003",
        "acceptance",
        [
            ["At least 500 words", "At most 300 words"],
            ["不少于500字", "不超过300字"],
            ["Write a funny ad of at least 500 words", "Under 300 words"],
        ],
    );
    expect("W003 W007", "acceptance", [["At most 300 words", "No more than 300 words"], ["不超过300字", "300字以内"]]);
    expect("", "acceptance", [["At least 300 words", "At most 500 words"]]);
}

#[test]
fn scenarios_do_not_contradict_each_other() {
    let scenario =
        |size: &str, bound: &str| format!("Scenario: {size}\nGiven a {size} order\nThen the reply has {bound} words\n");
    let feature = format!("Feature: Replies\n{}{}", scenario("small", "at most 20"), scenario("large", "at least 50"));
    project().write("a.feature", feature).run("lint a.feature").exits(0);
}

#[test]
fn duplicates() {
    expect("E004", "acceptance", [json!([{"id": "a", "text": "Is polite"}, {"id": "a", "text": "Is funny"}])]);
    expect("E004", "tasks", [json!([{"id": "t2", "name": "Read"}, "Write"])]);
    expect("W003", "acceptance", [["Is polite", "is  polite."], ["语气礼貌", "语气礼貌。"]]);
}

#[test]
fn a_goal_names_an_action_and_an_object() {
    expect(
        "W001",
        "goal",
        [
            "",
            "Improve performance",
            "Write a report",
            "Suppliers",
            "Make it better",
            "优化用户体验",
            "写一份报告",
            "帮我处理一下",
        ],
    );
    expect(
        "",
        "goal",
        [
            "Summarise tickets",
            "Cut the start-up time to 20 ms",
            "Walk a locked-out user through recovery",
            "翻译合同",
            "为新款耳机写广告语",
        ],
    );
}

#[test]
fn three_constraints_prohibit_something() {
    expect(
        "W002",
        "constraints",
        [
            json!([]),
            json!(["No jargon", "Avoid slang", "Use a table"]),
            json!(["Find out why", "不论语言", "No slang", "No jargon"]),
            json!(["不少于三段", "不要夸大", "禁止编造"]),
        ],
    );
    expect("", "constraints", [["No jargon", "Avoid slang", "Don’t guess"], ["不承诺退款", "不要夸大", "避免术语"]]);
}

#[test]
fn placeholders_are_told_from_mentions_of_them() {
    expect(
        "W005",
        "acceptance",
        [
            "Covers TBD regions",
            "TODO",
            "No more than TBD words",
            "Shows the piano TBD",
            "Covers [describe the market]",
            "Names {{region}}",
            "字数上限待定",
            "分析【请填写行业】",
        ],
    );
    expect(
        "",
        "acceptance",
        [
            "Contains \"TODO\"",
            "No cell says TBD",
            "Lists the TODO comments",
            "不得出现待补充",
            "状态为待定",
            "Has a slot such as [address]",
        ],
    );
}

#[test]
fn a_case_that_lacks_a_variable_is_named() {
    let spec = "goal: Greet {{name}} by letter\nacceptance: [Is warm]\ncases: [{id: a, name: Ann}, {id: b, nme: Bo}]";
    project().write("a.yaml", spec).run("lint a.yaml").exits(0).prints("the case `b` does not define `name`");
    let own_prompt = spec.replace("nme:", "prompt:");
    project().write("a.yaml", own_prompt).run("lint a.yaml --allow W002").exits(0).prints("No problems");
}

#[test]
fn what_a_model_added_is_flagged_until_confirmed() {
    let mut spec = sound();
    spec["risks"] = json!([{"text": "Late data", "origin": "model"}, {"text": "A merger", "origin": "template"}]);
    for (draft, warnings) in [(true, 1), (false, 0)] {
        spec["draft"] = draft.into();
        assert_eq!(
            project().write("a.yaml", spec.to_string()).run("lint a.yaml --json").exits(0).json()["warnings"],
            warnings
        );
    }
}

#[test]
fn a_finding_underlines_its_source_in_the_language_of_the_spec() {
    let project = project();
    project.write("周报.yaml", "id: weekly\n目标: 写一份报告\n验收标准: [语气礼貌, 尽量详细]\n");
    let linted = project.run("lint 周报.yaml --allow W002").exits(1);
    linted
        .prints("--> 周报.yaml:2:5")
        .prints("3 | 验收标准: [语气礼貌, 尽量详细]\n  |                      ^^^^^^^^\n")
        .prints("1 个错误、1 个警告");
    let found = &project.run("lint 周报.yaml --allow w001,few-prohibitions --json").exits(1).json()["diagnostics"][0];
    assert_eq!([&found["line"], &found["column"]], [3, 14]);
}

#[test]
fn saved_probes_count_and_make_a_criterion_judgeable() {
    let project = project();
    project.write("a.md", "# Tidy the parser\n## Acceptance\n- Works well\n- Is polite\n");
    project.run("lint a.md").exits(1).prints("Code can check 0 of 2 criteria");
    project.write("a.probes.yaml", "criterion: Works well\nprobes: [{command: {run: make test}}]\n");
    project.run("lint a.md").exits(0).prints("Code can check 1 of 2 criteria");
}

#[test]
fn checks_that_exclude_or_repeat_each_other_are_found_whatever_the_wording() {
    let project = project();
    let entry = |name: &str, bound: &str| {
        format!("---\ncriterion: {name}\nprobes: [{{check: {{count: {{of: words, {bound}}}}}}}]\n")
    };
    project.write("a.md", "# Write an ad\n## Acceptance\n- Long\n- Lengthy\n- Short\n");
    project.write(
        "a.probes.yaml",
        [entry("Long", "min: 500"), entry("Lengthy", "min: 500"), entry("Short", "max: 300")].concat(),
    );
    let found = project.run("lint a.md --json").exits(1).json()["diagnostics"].take();
    assert_eq!([&found[0]["code"], &found[1]["code"]], ["W003", "E003"]);
    assert_eq!([&found[1]["line"], &found[1]["other"]["line"]], [5, 4]);
}

#[test]
fn rules_explain_themselves_in_both_languages() {
    let project = project();
    project.run("lint --explain e002").exits(0).prints("high quality").prints("尽量详细");
    project.run("lint --explain E999").exits(2).complains("W005 placeholder");
}

#[test]
fn it_says_when_silence_would_pass() {
    expect(
        "W007",
        "acceptance",
        [["At most 100 words", "Does not contain \"sorry\""], ["不超过100字", "不得包含“抱歉”"]],
    );
    expect("", "acceptance", [["At most 100 words", "Contains \"order\""], ["At most 100 words", "Names the order"]]);
    let suite = "goal: Answer each ticket\nacceptance: [At most 9 words]\ncases:\n- {id: a, acceptance: ['Contains \"a\"']}\n- {id: b}";
    // A test suite need not prohibit anything.
    project().write("a.yaml", suite).run("lint a.yaml").exits(0).prints("of the case `b`").prints("1 warning");
}

#[test]
fn a_fresh_draft_gets_one_warning_for_all_that_a_model_added() {
    let mut spec = sound();
    spec["draft"] = true.into();
    spec["risks"] = (0..15).map(|number| json!({"text": format!("Risk {number}"), "origin": "model"})).collect();
    project().write("a.yaml", spec.to_string()).run("lint a.yaml").exits(0).prints("15 items").prints("1 warning");
}
