//! The shapes in which people write criteria in Markdown.

use crate::project;

/// Asserts that each document, placed below a title, gives exactly these criteria.
#[track_caller]
fn expect(documents: &[(String, &[&str])]) {
    let project = project();
    for (number, (document, _)) in documents.iter().enumerate() {
        project.write(&format!("in/{number:02}.md"), format!("# Report\n\n{document}"));
    }
    let specs = project.run("show in --json").exits(0).json_lines();
    assert_eq!(specs.len(), documents.len(), "{specs:?}");
    for (spec, (document, expected)) in specs.iter().zip(documents) {
        let texts: Vec<_> = spec["acceptance"].as_array().unwrap().iter().map(|it| &it["text"]).collect();
        assert_eq!(&texts, expected, "{document}");
    }
}

fn section(body: &str) -> String {
    format!("## Acceptance criteria\n\n{body}")
}

#[test]
fn lists_as_people_type_them() {
    let marks = [["1、", "2、"], ["①", "② "], ["一、", "二、"], ["✅ ", "☐ "], ["[ ] ", "[x] "], ["- [] ", "-[ ] "]];
    let marks = marks.into_iter().chain([["(1) ", "(2) "], ["    - ", "    - "]]);
    let lists = marks
        .map(|[first, second]| (section(&format!("{first}300字以内\n{second}Is kind")), &["300字以内", "Is kind"][..]));
    expect(&lists.collect::<Vec<_>>());
    expect(&[
        (section("-Is short\n-Is kind"), &["Is short", "Is kind"]),
        (section("不超过500字\n包含表格"), &["不超过500字", "包含表格"]),
        (
            section("Given a\nThen b\nGiven c\nAnd d\nWhen e\nThen f"),
            &["Given a Then b", "Given c And d When e Then f"],
        ),
        (section("Answers with\n(403) Forbidden"), &["Answers with (403) Forbidden"]),
        (section("Takes the flag\n-v as well"), &["Takes the flag -v as well"]),
    ]);
}

#[test]
fn headings_as_people_type_them() {
    let headings = [
        ["一、验收标准", "二、附录"],
        ["【验收标准】", "【附录】"],
        ["Acceptance Criteria", "Notes"],
        ["##Acceptance criteria", "##Risks"],
        ["<h2>Acceptance criteria</h2>", "<h2>Appendix</h2>"],
        ["<details><summary>Acceptance criteria</summary>", "</details>\n\nTasks"],
    ];
    expect(&headings.map(|[first, next]| (format!("{first}\n\n- Is kind\n\n{next}\n\n- Other"), &["Is kind"][..])));
    expect(&[("验收标准\n一、简短\n二、礼貌".into(), &["简短", "礼貌"])]);
    expect(&[("目标：写周报\n验收标准：不超过500字\n风险：数据晚到".into(), &["不超过500字"])]);
}

#[test]
fn no_criterion_is_lost() {
    let kiro = "### Requirement 1\n#### Acceptance Criteria\n1. WHEN a THEN b\n### Requirement 2\n1. WHEN c THEN d";
    expect(&[
        (
            section("### Summary\n- Is short\n### Risks\n- Names three\n### Notes\n- Other"),
            &["Is short", "Names three"],
        ),
        (section("### Logs in\n### Export\n- Is CSV\n### Logs out"), &["Logs in", "Is CSV", "Logs out"]),
        (
            section("All must hold.\n\n- Is short\n\nIt must also be in French."),
            &["Is short", "It must also be in French."],
        ),
        (kiro.into(), &["WHEN a THEN b", "WHEN c THEN d"]),
        ("### Requirement: A\n#### Scenario - Late\n- WHEN a\n- THEN b".into(), &["Late\nWHEN a\nTHEN b"]),
    ]);
}

#[test]
fn no_criterion_changes_its_meaning() {
    let scenario = "```\nBackground:\n Given a\nScenario: S\n When b\n Then c\n When d\n Then e\n```";
    expect(&[
        (section("The report must not:\n- name people"), &["The report must not: name people"]),
        (section("报告不得包含：\n- 人名\n\n以下均须满足：\n- 简短"), &["报告不得包含：人名", "简短"]),
        (section("### Must not\n- Guess"), &["Must not: Guess"]),
        (section("- 1.5 seconds at most\n- 2.5 MB at most"), &["1.5 seconds at most", "2.5 MB at most"]),
        (section("- 2.1 Is short\n- 2.2 Is kind"), &["Is short", "Is kind"]),
        (section("- US 50 states are listed\n- P95: under 2 s"), &["US 50 states are listed", "P95: under 2 s"]),
        (section("- At most ~~5~~ 10 words"), &["At most 10 words"]),
        (section("| Input | Status |\n|-|-|\n| bad | 400 |"), &["Input: bad; Status: 400"]),
        (section(scenario), &["S\nGiven a\nWhen b\nThen c\nWhen d\nThen e"]),
    ]);
}

#[test]
fn a_withdrawn_requirement_gives_none() {
    let requirement = |heading: &str, text: &str| format!("### {heading}\n#### Acceptance Criteria\n1. {text}\n");
    let beside = |heading| (requirement(heading, "Old") + &requirement("Requirement 2", "New"), &["New"][..]);
    expect(&["~~Requirement 1~~", "Requirement 1 (REMOVED)", "需求 1：导出（已废弃）"].map(beside));
}

#[test]
fn lists_of_files_and_pointers_are_not_criteria() {
    let story = |label: &str| {
        format!(
            "**Acceptance Criteria:**\n\nAC 1:\n**When** I pay\n**Then** I am thanked\n\n{label}\n- `a.py`: new\n- b/c.py"
        )
    };
    let labels = ["**Files to create:**", "**Affected files**", "**涉及文件：**", "### Files changed (draft)"];
    expect(&labels.map(|label| (story(label), &["When I pay Then I am thanked"][..])));
    let pointers =
        ["(See the section above)", "- Same as FR-2", "- 详见第三节", "Covered by these scenarios:\n- Paying"];
    expect(
        &pointers
            .map(|pointer| (section(&format!("- See my orders\n\n### Speed\n\n{pointer}")), &["See my orders"][..])),
    );
}

#[test]
fn the_goal_is_the_documents_and_not_one_features() {
    let feature = "## 功能需求\n\n### 登录\n\n**描述：** 用手机号登录。\n\n**验收标准：**\n- 有验证码";
    for heading in ["产品愿景", "Vision", "背景"] {
        let project = project();
        project.write("prd.md", format!("# 拼车\n\n## {heading}\n\n让邻居一起上班。\n\n{feature}"));
        assert_eq!(project.run("show prd.md --json").exits(0).json()["goal"], "让邻居一起上班。");
    }
}

#[test]
fn a_task_is_kept_and_can_be_moved_whatever_its_mark() {
    for (mark, status) in [("?", "pending"), (">", "pending"), ("P", "pending"), ("✔\u{fe0f}", "done"), (" x", "done")]
    {
        let project = project();
        project.write("spec.md", section("- Is kind")).write("tasks.md", format!("- [ ] T1 Go\n- [{mark}] T2 Ask"));
        assert_eq!(project.run("show spec.md --json").exits(0).json()["tasks"][1]["status"], status, "{mark}");
        project.run("task spec.md T2 in_progress").exits(0);
        assert_eq!(project.read("tasks.md"), "- [ ] T1 Go\n- [-] T2 Ask");
    }
}

#[test]
fn a_folder_search_takes_a_task_with_requirements_and_no_installation_guide() {
    let project = project();
    let document =
        |heading: &str, item: &str| format!("# Sync\n\n## Overview\n\nSync notes.\n\n## {heading}\n\n- {item}");
    project.write("in/a.md", document("Functional requirements", "Retries twice"));
    project.write("in/b.md", document("Requirements", "It must retry"));
    project.write("in/c.md", document("Requirements", "Python 3.11"));
    project.write("in/README.md", document("Technical requirements", "Python 3.11"));
    let specs = project.run("show in --json").exits(0).json_lines();
    assert_eq!(
        Vec::from_iter(specs.iter().map(|spec| &spec["acceptance"][0]["text"])),
        ["Retries twice", "It must retry"]
    );
}

#[test]
fn a_line_of_metadata_is_never_the_goal() {
    for line in [
        "**Canonical components (UI)**: DataTable, Badge",
        "**Components that this feature shares with others:** DataTable, Badge",
        "Canonical components (UI): DataTable, Badge",
        "**本功能与其他功能共用的组件**：数据表格、徽标",
    ] {
        let story = "## User Scenarios\n\n### User Story 1 - History\n\nA shopper sees their past orders.";
        let project = project();
        project.write("specs/001-a/spec.md", format!("# History\n\n**Status**: Draft\n\n{line}\n\n{story}\n"));
        project.run("show specs/001-a/spec.md --yaml").exits(0).prints("goal: A shopper sees their past orders.");
    }
}
