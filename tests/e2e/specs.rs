//! Native specs, as people write them.

use serde_json::{Value, json};

use crate::project;

fn shown(yaml: &str) -> Value {
    project().write("s.yaml", yaml).run("show s.yaml --json").exits(0).json()
}

fn criteria(yaml: &str) -> Vec<(String, String)> {
    let lines = project().write("s.yaml", yaml).run("probes s.yaml --json").exits(0).json_lines();
    lines
        .iter()
        .map(|line| (line["criterion"].as_str().unwrap().into(), line["text"].as_str().unwrap().into()))
        .collect()
}

#[test]
fn keys_work_in_any_case_number_and_language() {
    let plain = criteria("goal: Greet\nacceptance: [Short]");
    for yaml in [
        "Goal: Greet\nAcceptance Criteria: [Short]",
        "GOALS: Greet\nacceptance_criteria: Short",
        "目标: Greet\n验收标准: [Short]",
    ] {
        assert_eq!(criteria(yaml), plain);
    }
}

#[test]
fn values_stay_as_typed() {
    let spec = shown(
        "id: 007\ngoal: Greet\nowner: ops\ncases:\n- {id: 01, vars: {a: 1.10, b: no, c: 0x1F}}\n- {id: 1, cash: TRUE, e: 12345678901234567890123}",
    );
    assert_eq!(spec["id"], "007");
    assert_eq!(spec["extra"]["owner"], "ops");
    let cases = json!([{"id": "01", "vars": {"a": "1.10", "b": "no", "c": "0x1F"}}, {"id": "1", "vars": {"cash": "TRUE", "e": "12345678901234567890123"}}]);
    assert_eq!(spec["cases"], cases);
}

#[test]
fn inserting_or_reordering_keeps_each_criterions_id() {
    let before = criteria("goal: Greet\nacceptance: [One, Two]");
    let after = criteria("goal: Greet\nacceptance: [New, Two, One]");
    assert_eq!((&before[0], &before[1]), (&after[2], &after[1]));
}

#[test]
fn a_colon_names_a_criterion_or_belongs_to_its_sentence() {
    let found = criteria("goal: Greet\nacceptance:\n- length: At most 9 words\n- Ends with: \"Bye\"\n- 不得包含: 价格");
    assert_eq!(found[0], ("length".into(), "At most 9 words".into()));
    assert_eq!([&found[1].1, &found[2].1], ["Ends with: \"Bye\"", "不得包含: 价格"]);
    for sentence in ["format: JSON", "max_words: 100", "内容: 包含表格", "Must: be short", "ID: is a number"] {
        assert_eq!(criteria(&format!("goal: Greet\nacceptance:\n- {sentence}"))[0].1, sentence);
    }
}

#[test]
fn text_that_was_typed_as_a_list_is_one() {
    let expected = criteria("goal: Greet\nacceptance: [One more, 不超过10字]");
    for [first, second] in [
        ["- ", "- "],
        ["-", "-"],
        ["-\u{a0}", "-\u{a0}"],
        ["1. ", "2. "],
        ["1、", "2、"],
        ["（1）", "（2）"],
        ["• ", "• "],
        ["－ ", "– "],
        ["①", "② "],
        ["一、", "二、"],
    ] {
        for (style, end) in [("", "\n"), ("", "\r\n"), (" |", "\n"), (" >", "\n")] {
            let yaml = format!("goal: Greet\nacceptance:{style}\n  {first}One\n    more\n\n  {second}不超过10字\n");
            assert_eq!(criteria(&yaml.replace('\n', end)), expected, "{yaml}");
        }
    }
    assert_eq!(criteria("goal: Greet\nacceptance:\n  1.5 is the most and\n  -2 the least").len(), 1);
    assert_eq!(criteria("goal: Greet\nacceptance:\n  - |\n    1. Open it\n    2. It is empty").len(), 1);
}

#[test]
fn mistakes_are_located_and_explained() {
    for (yaml, place, cause) in [
        ("goal: Greet\nacceptence: [Short]", "s.yaml:2:1", "did you mean `acceptance`"),
        ("goal: Greet\nasserts: [Short]", "s.yaml:2:1", "`asserts`"),
        ("goal: Greet\nacceptance:\n  - {text: Short, mustt: true}", "s.yaml:3:19", "did you mean `must`"),
        ("goal: Greet\nacceptance:\n  - Contains the tag #launch", "s.yaml:3:5", "comment"),
        ("goal: Greet\nacceptance:\n  - #1 comes first\n  - Short", "s.yaml:3", "comment"),
        ("goal: Greet\ncases:\n  - colour: #fff", "s.yaml:3", "comment"),
        ("goal: Greet\nacceptance: [At most 1,000 words]", "s.yaml:2:14", "comma"),
        ("goal: Greet\nacceptance: [Contains \"Hi, Ann\"]", "s.yaml:2:14", "comma"),
        ("goal: Greet\nacceptance:\n  - Short\n   - Kind", "s.yaml:3:5", "the same indentation"),
        ("goal: Greet\nacceptance:\n  - text：简短\n    must：true", "s.yaml:3:5", "full-width"),
        ("goal: Greet\nacceptance:\n  - {text: 简短，must: true}", "s.yaml:3", "full-width"),
        ("goal: Greet\nacceptance:\n- Short\nmust: true", "s.yaml:4:1", "belongs to a criterion"),
        ("goal: Greet\ncases:\n- id：ann", "s.yaml:3:3", "full-width"),
        ("goal: Greet\ncases:\n  ann: {name: Ann}\n  bo: {name: Bo}", "s.yaml:3:3", "must be a list"),
        ("goal: Greet\ncases: [guests.csv]", "s.yaml:2:9", "`cases: guests.csv`"),
        ("目标:问候\n验收标准:\n  - 简短", "s.yaml:2", "a space after the colon"),
        ("goal: Greet\nacceptance:\n\t- Short", "s.yaml:3", "indent with spaces"),
        ("goal: Greet\ngoal: Wave", "s.yaml:2", "`---`"),
        ("- goal: Greet\n- goal: Wave", "s.yaml:1", "`---`"),
        ("goal: Say this: hello\nacceptance: [Short]", "s.yaml:1:", "quotes"),
        ("目标：问候\n验收标准：简短", "s.yaml:1:1", "full-width"),
        ("目标：问候\n验收标准:\n  - 简短", "s.yaml:", "full-width"),
        ("goal: Greet\nacceptance: [Short]\n约束：不要说谎", "s.yaml:3", "full-width"),
        ("goal: Greet\nacceptance:\n  - \"Hi\" comes first", "s.yaml:3", "quotes"),
        ("goal: Greet\nacceptance: [Short]\n验收标准: [Long]", "s.yaml:3:1", "already set"),
        ("goal: Greet\nacceptance: [Short]\ncases: [{id: a}, {id: a}]", "s.yaml:3:18", "already a case"),
        ("goal: Greet\nacceptance:\n- {id: a, text: One}\n- {id: a, text: Two}", "s.yaml:4", "two criteria"),
        ("goal:\u{a0}Greet\nacceptance: [Short]", "s.yaml:2", "no-break"),
        ("目标: 问候\n验收标准:\n\u{3000}- 简短\n\u{3000}- 礼貌", "s.yaml:3", "full-width space"),
        ("```yaml\ngoal: Greet\n```", "s.yaml:1", "remove the ```"),
        ("goal: Greet\nacceptance: [Short]\ncases: absent.csv", "s.yaml:3:8", "absent.csv"),
    ] {
        project().write("s.yaml", yaml).run("probes s.yaml").exits(2).complains(place).complains(cause);
    }
}

#[test]
fn a_broken_document_does_not_take_the_others_with_it() {
    let yaml = "id: a\ngoal: A\nacceptance: [One]\n---\nid: b\ngoal: [B\n---\nid: c\ngoal: C\nacceptance: [Two]\n";
    let done = project().write("s.yaml", yaml).run("probes s.yaml --json").exits(2).complains("s.yaml:6");
    assert_eq!(done.json_lines().iter().map(|line| line["spec"].clone()).collect::<Vec<_>>(), ["a", "c"]);
}

#[test]
fn a_value_is_only_ever_a_literal() {
    let project = project();
    let spec = json!({
        "goal": "Quote it",
        "acceptance": ["Contains \"{{a}}\""],
        "cases": [{"id": "x", "vars": {"a": "{{b}}\" or \".*", "b": "wrong"}}],
    });
    project
        .write("s.yaml", spec.to_string())
        .write("right.txt", "so {{b}}\" or \".* then")
        .write("wrong.txt", "wrong .*");
    project.run("check s.yaml right.txt").exits(0);
    project.run("check s.yaml wrong.txt").exits(1);
}

#[test]
fn cases_cannot_be_read_from_outside_the_project() {
    let project = project();
    project.write("../private.csv", "id,secret\na,1").write("specprobe.toml", "");
    project.write("s.yaml", "goal: Greet\nacceptance: [Short]\ncases: ../private.csv");
    project.run("probes s.yaml").exits(2).complains("outside this project");
}

#[test]
fn a_control_character_is_read_or_named() {
    for control in ['\u{1}', '\u{1b}', '\u{7f}', '\u{88}', '\u{9d}'] {
        for value in ["a@b", "\"a@b\"", "'a@b'", "|\n  a@b", "[a@b]"] {
            let project = project();
            project.write("s.yaml", format!("goal: Answer\nrisks: {}", value.replace('@', &control.to_string())));
            let shown = project.run("show s.yaml");
            assert!(shown.code == 0 || shown.stderr.contains(&format!("U+{:04X}", u32::from(control))), "{shown:?}");
        }
    }
}
