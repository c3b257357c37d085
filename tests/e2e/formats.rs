//! Specs written for other tools.

use serde_json::{Value, json};
use specprobe_tests::Project;

use crate::project;

const SPEC_KIT: &str = r#"# Feature Specification: Loan reminders

**Feature Branch**: `004-loan-reminders`
**Input**: User description: "Remind borrowers before a book is due"

## Clarifications

- Q: By post too? → A: No.

## User Scenarios & Testing *(mandatory)*

### User Story 1 - Get a reminder (Priority: P1)

A borrower hears from us in time.

**Acceptance Scenarios**:

1. **Given** a loan due on Friday, **When** Wednesday comes,
   **Then** the borrower gets one e-mail.

### Edge Cases

- The address bounces.

## Requirements *(mandatory)*

### Functional Requirements

- **FR-001**: The system MUST NOT remind twice.

## Success Criteria *(mandatory)*

- **SC-001**: Late returns fall by a fifth.

## Review & Acceptance Checklist

- [ ] No implementation details
"#;

const KIRO: &str = "# 需求文档

## 简介

读者可以在线续借图书。

## 术语表

- **续借**: 延长借期

## 需求

### 需求 1：续借

**用户故事：** 作为读者，我想续借，以便读完。

#### 验收标准

1. WHEN 读者点击续借 THEN 系统 SHALL 延长14天
2. IF 图书已被预约 THEN 系统 SHALL 拒绝

## 三、风险与缓解

- 热门图书长期不还
";

const OPEN_SPEC: &str = "## ADDED Requirements

### Requirement: Fines are capped
The system SHALL cap a fine at the price of the book.

#### Scenario: A year late
- **WHEN** a book is a year late
- **THEN** the fine is its price

## REMOVED Requirements

### Requirement: Daily fines
#### Scenario: A day late
- **WHEN** a book is late
- **THEN** the fine grows
";

const STORY: &str = "---
title: Export the catalogue
---
## Description
Librarians need the catalogue as a spreadsheet.

## Non-goals
- Importing

## 3. Acceptance Criteria
All of these hold:

- [x] #1 `export **/*.csv` writes one row a book
  - titles stay whole
- ~~Runs nightly~~
- Given an empty catalogue
- When it is exported
- Then only the header is written

| ID | Action | Result | Status |
|---|---|---|---|
| AC-04 | Cancel | No file is left | ✅ |

## Tasks
- [x] Write the header

## Implementation Notes
### Acceptance criteria
- All were checked
";

const FEATURE: &str = r#"@draft
Feature: Holds
  Scenarios for readers who wait.

  Background:
    Given a book on loan

  Scenario Outline: <count> waiting
    When <count> readers place a hold
    Then the page says:
      """
      Feature: "<place>" """ in line
      """

    Examples:
      | count | place |
      | 1     | first |
      | 2     | a \| b |
"#;

const FILES: [(&str, &str); 5] = [
    ("specs/004-loan-reminders/spec.md", SPEC_KIT),
    (".kiro/specs/book-renewal/requirements.md", KIRO),
    ("openspec/changes/archive/2026-03-01-cap-fines/specs/billing/spec.md", OPEN_SPEC),
    ("docs/export story.md", STORY),
    ("features/holds.feature", FEATURE),
];

fn show(project: &Project, name: &str) -> Value {
    project.run_args(&["show", name, "--json"]).exits(0).json()
}

fn shown((path, text): (&str, &str)) -> Value {
    show(project().write(path, text), path)
}

fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// Returns a spec without the fields that say where it came from.
fn content(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|name, _| !["source", "line"].contains(&name.as_str()));
            fields.values_mut().for_each(|field| *field = content(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = content(item.take())),
        _ => {}
    }
    value
}

#[test]
fn spec_kit_takes_tasks_and_constraints_from_the_files_beside_it() {
    let project = project();
    let tasks = "# Tasks\n- [x] T001 [P] Add the job\n- [-] T002 Send mail\n- [!] T003 Go live\n  - Blocked: no server\n  - Lesson: ask early\n- [ ]* T004 Tidy";
    project.write(FILES[0].0, SPEC_KIT).write("specs/004-loan-reminders/tasks.md", tasks);
    project.write(
        "specs/004-loan-reminders/plan.md",
        "**Language**: Rust\n**Constraints**: No new services\n**Scale**: Small",
    );
    let spec = show(&project, FILES[0].0);
    assert_eq!([&spec["title"], &spec["goal"]], ["Loan reminders", "Remind borrowers before a book is due"]);
    assert_eq!(
        each(&spec["acceptance"], "text"),
        [
            "Given a loan due on Friday, When Wednesday comes, Then the borrower gets one e-mail.",
            "Late returns fall by a fifth."
        ]
    );
    assert_eq!(each(&spec["acceptance"], "line"), [18, 33]);
    assert_eq!(each(&spec["constraints"], "text"), ["The system MUST NOT remind twice.", "No new services"]);
    assert_eq!(each(&spec["risks"], "text"), ["The address bounces."]);
    assert_eq!(each(&spec["tasks"], "status"), ["done", "in_progress", "blocked", "pending"]);
    assert_eq!(
        spec["tasks"][2],
        json!({"id": "T003", "name": "Go live", "status": "blocked", "reason": "no server", "lessons": ["ask early"], "line": 4})
    );
}

#[test]
fn kiro_is_titled_after_its_folder() {
    let spec = shown(FILES[1]);
    assert_eq!([&spec["title"], &spec["goal"], &spec["language"]], ["Book renewal", "读者可以在线续借图书。", "zh"]);
    assert_eq!(each(&spec["acceptance"], "line"), [19, 20]);
    assert_eq!(each(&spec["risks"], "text"), ["热门图书长期不还"]);
}

#[test]
fn an_openspec_change_drops_removed_requirements_and_follows_its_proposal() {
    let project = project();
    project.write(FILES[2].0, OPEN_SPEC).run("add .").exits(0);
    project.write("openspec/changes/archive/2026-03-01-cap-fines/proposal.md", "## Why\nFines drive readers away.");
    assert_eq!(project.run("add --json").exits(0).json()["updated"], 1);
    let spec = show(&project, "billing");
    assert_eq!([&spec["title"], &spec["goal"]], ["Cap fines: Billing", "Fines drive readers away."]);
    assert_eq!(
        each(&spec["acceptance"], "text"),
        ["A year late\nWHEN a book is a year late\nTHEN the fine is its price"]
    );
    assert_eq!(each(&spec["constraints"], "name"), ["Fines are capped"]);
}

#[test]
fn markdown_criteria_come_as_items_steps_and_rows() {
    let spec = shown(FILES[3]);
    assert_eq!(spec["title"], "Export the catalogue");
    assert_eq!(
        each(&spec["acceptance"], "text"),
        [
            "`export **/*.csv` writes one row a book\n- titles stay whole",
            "Given an empty catalogue\nWhen it is exported\nThen only the header is written",
            "Action: Cancel; Result: No file is left"
        ]
    );
    assert_eq!(each(&spec["acceptance"], "line"), [13, 16, 22]);
    assert_eq!(spec["constraints"], json!([{"name": "Out of scope", "text": "Importing", "line": 8}]));
    assert_eq!(each(&spec["tasks"], "status"), ["done"]);
}

#[test]
fn each_row_of_an_outline_is_a_criterion() {
    let spec = shown(FILES[4]);
    assert_eq!([&spec["goal"], &spec["draft"]], [&json!("Holds\nScenarios for readers who wait."), &json!(true)]);
    assert_eq!(each(&spec["acceptance"], "line"), [17, 18]);
    assert_eq!(
        spec["acceptance"][1]["text"],
        "2 waiting\nGiven a book on loan\nWhen 2 readers place a hold\nThen the page says:\n\"\"\"\nFeature: \"a | b\" \"\"\" in line\n\"\"\""
    );
}

#[test]
fn loosely_written_chinese_gherkin_is_read() {
    for opening in ["功能：预约\n规则：先到先得\n", "# language: zh\n功能: 预约\n", ""] {
        let spec = shown(("hold.feature", &format!("{opening}场景：排队\n  假如书已借出\n  那么提示：排队中\n")));
        assert_eq!(each(&spec["acceptance"], "text"), ["排队\n假如 书已借出\n那么 提示：排队中"]);
    }
}

#[test]
fn a_bad_feature_is_located_and_the_others_are_kept() {
    let scenario = "Feature: F\n  Scenario: S\n    Given a\n";
    for (rest, place) in [
        ("    stray words\n", "4:5"),
        ("  | a |\n  | b | c |\n", "5:3"),
        ("  \"\"\"\n  open\n", "4:3"),
        ("@alone\n", "4:"),
    ] {
        let project = project();
        project.write("bad.feature", format!("{scenario}{rest}")).write("good.feature", scenario);
        project.run("add .").exits(2).complains(&format!("bad.feature:{place}"));
        assert_eq!(project.run("list --json").json()["id"], "good");
    }
}

#[test]
fn an_outline_cannot_expand_without_bound() {
    let steps = "Given a long step about <a>\n".repeat(2000);
    let feature = format!("Feature: F\nScenario Outline: S\n{steps}Examples:\n| a |\n{}", "| b |\n".repeat(2000));
    project().write("big.feature", feature).run("show big.feature").exits(2).complains("limit of 32 MiB");
}

#[test]
fn formats_are_told_by_content_wherever_the_file_is() {
    let project = project();
    for (name, (_, text)) in ["a.md", "b.md", "c.md", "d.md", "e.feature"].iter().zip(FILES) {
        project.write(name, text);
    }
    project.write("README.md", "# Library\n## Overview\nLends books.\n## Requirements\n- Linux");
    project
        .write("x/spec.md", "# X")
        .write("x/plan.md", STORY)
        .write("x/tasks.md", STORY)
        .write(".specify/templates/s.md", SPEC_KIT);
    assert_eq!(project.run("add . --json").exits(0).json()["skipped"], 4);
    let listed = Value::from(project.run("list --json").json_lines());
    assert_eq!(each(&listed, "format"), ["speckit", "kiro", "openspec", "markdown", "gherkin", "markdown"]);
    project.write("notes.md", "# Notes\nWe met.").run("add notes.md").exits(2).complains("--reference");
}

#[test]
fn criterion_ids_survive_renumbering_and_are_unique() {
    let ids = |items: &[&str]| {
        let list: String = items.iter().zip(1..).map(|(text, number)| format!("- **AC-{number}**: {text}\n")).collect();
        each(&shown(("a.md", &format!("## Acceptance\n{list}")))["acceptance"], "id")
    };
    let (before, after) = (ids(&["Saves", "Loads"]), ids(&["Opens", "Loads", "Saves", "Saves"]));
    assert_eq!([&before[0], &before[1]], [&after[2], &after[1]]);
    assert_ne!(after[2], after[3]);
}

#[test]
fn every_format_converts_to_yaml_that_reads_back_the_same() {
    for (path, text) in FILES {
        let project = project();
        let yaml = project.write(path, text).run_args(&["show", path, "--yaml"]).exits(0).stdout;
        assert_eq!(content(show(project.write("native.yaml", yaml), "native.yaml")), content(show(&project, path)));
    }
}

#[test]
fn files_saved_on_windows_give_the_same_spec() {
    for (path, text) in FILES {
        let project = project();
        let clean = show(project.write(path, text), path);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [windows.into_bytes(), wide] {
            assert_eq!(show(project.write(path, bytes), path), clean);
        }
    }
}

#[test]
fn list_marks_as_people_type_them_give_the_same_criteria() {
    for [heading, first, second] in [
        ["## ", "1、", "2、"],
        ["##", "1.", "2."],
        ["##\u{3000}", "（1）", "（2）"],
        ["##\u{a0}", "1.\u{a0}", "2.\u{a0}"],
        ["## ", "• ", "-"],
    ] {
        let spec = shown(("a.md", &format!("# 周报\n{heading}验收标准\n{first}不超过500字\n{second}包含表格\n")));
        assert_eq!(each(&spec["acceptance"], "text"), ["不超过500字", "包含表格"]);
        assert_eq!(each(&spec["acceptance"], "line"), [3, 4]);
    }
}

#[test]
fn criteria_are_found_wherever_a_document_labels_them() {
    let documents = [
        "# Acceptance Criteria\n- Saves the file",
        "# T\n## Story 1.2 Acceptance Criteria\n- Saves the file",
        "# T\n## Acceptance criteria for the second half of the migration project\nSaves the file",
        "# T\n## Saving\nSome words\nAcceptance criteria:\n- Saves the file",
        "# T\n## Saving\n- Today: lost\n- **Acceptance**: Saves the file\n- Owner: Kim",
        "# T\n- Saving\n  - Acceptance criteria:\n    - Saves the file\n  - Notes",
        "# T\n| ID | Acceptance criteria |\n|-|-|\n| US-1 | Saves the file |\n\n- A remark",
    ];
    for document in documents {
        let project = project();
        project.write("docs/a.md", document);
        assert_eq!(each(&show(&project, "docs")["acceptance"], "text"), ["Saves the file"], "{document}");
    }
}

#[test]
fn step_keywords_may_be_in_any_case() {
    let spec = shown(("a.feature", "Feature: F\nScenario outline: S\nGIVEN a\nand b\nTHEN c"));
    assert_eq!(spec["acceptance"][0]["text"], "S\nGiven a\nAnd b\nThen c");
}

#[test]
fn a_loosely_headed_scenario_is_not_taken_for_the_description() {
    for (feature, criterion) in [
        ("Feature: F\nscenario 1: S\nGiven a", "S\nGiven a"),
        ("功能：F\n场景一：S\n假如：甲", "S\n假如 甲"),
        ("功能：F\n场景大纲：S\n假如<名>\n例子：\n｜名｜\n｜甲｜", "S\n假如 甲"),
    ] {
        assert_eq!(each(&shown(("a.feature", feature))["acceptance"], "text"), [criterion]);
    }
}

#[test]
fn damaged_files_never_crash_and_always_convert() {
    let mut random = fastrand::Rng::with_seed(3);
    let marks = [
        "**", "`", "：", "#", "|", "\n", "\n- ", "    ", "[x]", "\"\"\"", "(", "@", "<", "当", "\r", "1.2 ", "---\n",
        "\u{3000}",
    ];
    let project = project();
    for number in 0..400 {
        let (path, text) = FILES[number % FILES.len()];
        let mut text = text.to_owned();
        for _ in 0..random.usize(1..12) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..8));
            text.replace_range(start..end, marks[random.usize(..marks.len())]);
        }
        project.write(&format!("in/{number}/spec.{}", path.rsplit('.').next().unwrap()), text);
    }
    let (specs, yaml) = (project.run("show in --json").exits(2).json_lines(), project.run("show in --yaml").stdout);
    assert!(specs.len() > 320);
    let converted = project.write("all.yaml", yaml).run("show all.yaml --json").exits(0).json_lines();
    for (spec, converted) in specs.into_iter().zip(converted) {
        assert_eq!(content(spec), content(converted));
    }
    assert!(!project.run("lint in").stderr.contains("panicked"));
}

#[test]
fn a_fault_elsewhere_in_the_front_matter_does_not_lose_the_title() {
    for fault in ["owner: @ann", "labels: [open", "note: a: b"] {
        let story = format!("---\ntitle: 'Cart: keep items'\n{fault}\n---\n\n## Acceptance Criteria\n\n- Items stay\n");
        assert_eq!(project().write("story.md", story).run("show story.md --json").json()["title"], "Cart: keep items");
    }
}
