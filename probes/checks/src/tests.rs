use std::path::Path;

use specprobe_formats::yaml;
use specprobe_types::record::Answer;
use specprobe_types::record::Verdict::{self, Fail, Pass, Unscored};
use specprobe_types::text::Language;
use specprobe_types::{OutputFile, Sample, Vars};

use super::*;

const REPORT: &str = "# Depot review

## 1. Executive summary
Two depots ran late. Dr. Osei expects a fix by 2026-03-01.

## Costs
| Depot | Cost (EUR) | Checked | Source |
| --- | --- | --- | --- |
| North | 1,200 | 2026-01-05 | [ledger](https://example.com/n) |
| South | 800.50 | 2026-1-9 | |
| **Total** | 2,000.50 | | |

## Actions
### North
- Hire a driver
  - by May
- Mend the gate

### South
1. Wait
";
const ORDER: &str = "Here it is:\n```json\n{\"id\": 7, \"paid\": \"yes\", \"tags\": [], \"lines\": [{\"sku\": \"A\", \"qty\": 2}, {\"sku\": \"a\"}]}\n```";

fn read(written: &str) -> Check {
    yaml::from_str(Path::new("check"), written).unwrap_or_else(|problem| panic!("{written}: {problem}"))
}

fn answer(check: &Check, output: &str) -> Answer {
    check.answer(&Document::new(&Sample::of_answer(output)), Language::English)
}

const EXAMPLES: &[(&str, &str, Verdict)] = &[
    ("count: {of: words, exactly: 7}", "1. It's a well-known fact — 很好 ok", Pass),
    ("count: {of: visible_characters, exactly: 6}", "## 你好，\n- **世界**！", Pass),
    ("count: {of: characters, exactly: 8}", "See [this](https://example.com)", Pass),
    ("count: {of: words, about: 10}", "a b c d e f g h", Fail),
    ("count: {of: sentences, exactly: 3}", "Dr. Li paid 3.50 today. Really?! 好的。", Pass),
    ("count: {of: paragraphs, exactly: 2}", "# T\n\nOne\nline\n\n***\n\nTwo", Pass),
    ("count: {of: {split_by: '***'}, exactly: 2}", "a\n***\nb", Pass),
    ("count: {of: {text: war}, exactly: 2}", "War, toward **war**", Pass),
    ("count: {of: dates, exactly: 3}", "On 2026-01-05, May 6, 2026 and 2026年1月2日", Pass),
    ("count: {of: emoji, exactly: 2}", "1 👍🏽 # 🇫🇷", Pass),
    ("count: {of: phone_numbers, exactly: 2}", "13812345678 or (202) 555-0100 in 2026-01-05", Pass),
    ("count: {of: percentages, exactly: 3}", "Up 4.5%, then ten percent, 即百分之十五, in 2026", Pass),
    (
        "{in: {section: Findings}, has: [{column: B}]}",
        "1. Scope\nAll.\n2. Findings\n| A | B |\n|---|---|\n| 1 | 2 |",
        Pass,
    ),
    ("count: {of: markdown_tables, exactly: 2}", "Costs\nA | B\n--|--\n1 | 2\n\n- More\n| C |\n|---|\n| 3 |", Pass),
    ("count: {of: tables, exactly: 0}", "```text\nCosts\n| A |\n|---|\n```", Pass),
    ("contains: top10", "ＴＯＰ１０", Pass),
    ("contains: total cost", "**Total**\n  cost", Pass),
    ("contains: 来源", r#"{"a": "\u6765\u6e90"}"#, Pass),
    ("contains: secret", "<think>secret</think>Hello", Fail),
    ("starts_with: dear", "# **Dear** Ana", Pass),
    ("ends_with: 谢谢", "好的，**谢谢**。\n", Pass),
    ("ends_with: thanks", "Thanks. Bye", Fail),
    (
        "{in: [{part: subject line}], count: {of: words, exactly: 2}}",
        "Subject: Hello you\n\nDear Ana, all is well.",
        Pass,
    ),
    (
        "{in: [{part: title}], count: {of: words, exactly: 2}}",
        "```markdown\n# Depot review\n\n## Costs\nLow.\n```",
        Pass,
    ),
    ("sorted: ascending", "- Jan\n- Feb\n- April", Pass),
    ("sorted: ascending", "- March 2026\n- May 2025", Fail),
    ("is: json", "```json\n[1]\n```", Pass),
    ("is: json", ORDER, Fail),
    ("is: with_json", ORDER, Pass),
    ("is: csv", "a,b\n1,\"x,y\"\n", Pass),
    ("is: csv", "a,b\n1,2\n1,2\n1,2,3\n", Fail),
    ("language: chinese", "请用 Rust 和 SQLite 实现这个功能。", Pass),
    ("language: english", "Ceci est une phrase assez longue pour que la langue soit reconnue sans aucun doute.", Fail),
    ("only_punctuation: ，。", "好，行。真的！", Fail),
    ("has: [section: Summary, section: costs, column: Cost]", REPORT, Pass),
    ("has: [section: Depot]", REPORT, Fail),
    ("has: [section: 风险]", "一、概述\n好\n二、风险提示\n无", Pass),
    ("in_order: [section: Actions, section: Costs]", REPORT, Fail),
    ("count: {of: sections, exactly: 3}", REPORT, Pass),
    ("{in: {section: Summary}, count: {of: sentences, exactly: 2}}", REPORT, Pass),
    ("{in: {section: North}, count: {of: items, exactly: 2}}", REPORT, Pass),
    ("{in: [section: Actions, each: subsections], count: {of: items, min: 2}}", REPORT, Fail),
    ("{in: {column: Source}, is: filled}", REPORT, Fail),
    ("{in: [first: rows, column: Source], is: url}", REPORT, Pass),
    ("{in: {column: Cost}, sum: {exactly: 2000.5}}", REPORT, Pass),
    ("{in: {column: Cost}, is: totalled}", REPORT, Pass),
    ("{in: {column: Cost}, sorted: descending}", REPORT, Pass),
    ("{in: {column: Checked}, date_format: YYYY-MM-DD}", REPORT, Fail),
    ("{in: {section: Summary}, date_format: YYYY-MM-DD}", REPORT, Pass),
    ("count: {of: rows, where: {in: {column: Cost}, value: {above: 1000}}, exactly: 1}", REPORT, Pass),
    ("{in: {part: title}, contains: review}", REPORT, Pass),
    ("{in: {part_or_whole: abstract}, count: {of: words, min: 1}}", REPORT, Fail),
    ("{in: {part_or_whole: abstract}, count: {of: words, min: 1}}", "Short.", Pass),
    ("{in: {field: id}, is: integer}", ORDER, Pass),
    ("{in: {field: paid}, is: boolean}", ORDER, Fail),
    ("{in: {field: tags}, is: filled}", ORDER, Fail),
    ("{in: {field: sku}, is: unique}", ORDER, Fail),
    ("{in: {field: '$.lines[0].qty'}, one_of: [1, 2]}", ORDER, Pass),
    ("{in: {field: qty}, value: {min: 0}}", ORDER, Fail),
    ("schema: {type: object, required: [id], properties: {id: {type: string}}}", ORDER, Fail),
    ("at_least: {count: 2, of: [contains: a, contains: b, contains: c]}", "a c", Pass),
    ("consecutive: [section: Costs, section: Actions]", REPORT, Pass),
    ("consecutive: [section: Summary, section: Actions]", REPORT, Fail),
    ("consecutive: [column: Depot, column: Checked]", REPORT, Fail),
    ("consecutive: [field: paid, field: tags]", ORDER, Pass),
    ("has_only: [field: a, field: b, field: c]", r#"[{"a": 1}, {"a": 1, "b": 2}]"#, Pass),
    ("has_only: [field: a]", r#"[{"a": 1}, {"a": 1, "b": 2}]"#, Fail),
    ("has_only: [section: Summary, section: Costs]", REPORT, Fail),
    ("{in: {each: keys}, is: lowercase}", r#"{"a": [{"B": 1}]}"#, Fail),
    ("count: {of: nested_items, exactly: 1}", REPORT, Pass),
    ("{in: {column: 金额}, sum: {exactly: 100000, in_full: true}}", "项目,金额（万元）\n甲,2.5\n乙,7.5", Pass),
    ("{in: {column: 金额}, sum: {exactly: 10}}", "项目,金额（万元）\n甲,2.5\n乙,7.5", Pass),
    ("{in: {column: Cost}, sum: {exactly: 1200000, in_full: true}}", "Item,Cost ($M)\na,0.7\nb,500K", Pass),
    ("sum: {exactly: 23000000}", "- 2千万\n- 3百万", Pass),
    ("{in: {column: Checked}, dated: {from: 2026-01-05, to: 2026-01-09}}", REPORT, Pass),
    ("{in: {column: Checked}, dated: {from: 2026-01-06}}", REPORT, Fail),
    ("dated: {to: 2026-03-31}", "于 2026 年 3 月 4 日和2026年4月1日", Fail),
    // If values are ambiguous, a verdict must hold for every interpretation.
    ("dated: {to: 2026-03-31}", "On 03/04/2026.", Unscored),
    ("dated: {to: 2026-03-31}", "On 03/04/2026 and 03/25/2026.", Pass),
    ("dated: {to: 2026-12-31}", "On 03/04/2026.", Pass),
    ("sorted: ascending", "- 03/04/2026\n- 04/03/2026", Unscored),
    ("sorted: ascending", "- 03/04/2026\n- 04/03/2026\n- 25/04/2026", Fail),
    ("sorted: ascending", "- 03/04/2026\n- 03/05/2026", Pass),
    ("sorted: ascending", "- 华东\n- 华南", Unscored),
    ("sorted: ascending", "- 华东\n- 华南\n- 华东", Fail),
    ("sorted: either", "- 华东\n- 华东\n- 华南", Pass),
    ("sorted: ascending", "- 第二组\n- 第十组\n- 第十一组", Pass),
    ("sorted: ascending", "- 周三\n- 周一", Fail),
    ("sorted: ascending", "- Wednesday\n- Thursday", Pass),
    ("sorted: ascending", "- 9:30 AM\n- 11am\n- 1 PM", Pass),
    ("sorted: descending", "- 1.2M\n- 600K", Pass),
    ("count: {of: sections, exactly: 2}", "**Review**\n\n**Aims**\nFew.\n\n**Plan**\nNone.", Pass),
    ("count: {of: sections, exactly: 2}", "Aims:\nFew.\n\nPlan:\nNone.", Pass),
    ("count: {of: headings, exactly: 0}", "Dear Sir:\nAll is well.", Pass),
    ("{in: {section: 风险}, contains: 汇率}", "第一部分：概述\n尚可。\n第二部分：风险\n汇率波动。", Pass),
    ("{in: {each: headings}, is: unique}", "## 1. Aims\nFew.\n## 2. Aims\nMore.", Fail),
    ("{in: {last: headings}, one_of: [Actions]}", "## 1. Aims\nFew.\n## Part 2: Actions\nMore.", Pass),
    ("{in: [{first: columns}, {each: cells}], sorted: descending}", REPORT, Fail),
    ("{in: {column: ID}, all: [starts_with: T, matches: '^T[0-9]$']}", "| ID |\n|---|\n| **T1** |", Pass),
    ("{in: [{part: Depot}, {each: items}], count: {of: words, exactly: 1}}", "| Depot |\n|---|\n| North |", Pass),
    // A missing place fails, even under negation.
    ("not: {has: [section: Risks]}", REPORT, Pass),
    ("not: {in: {section: Risks}, contains: x}", REPORT, Fail),
    ("{in: {column: Owner}, not: {contains: x}}", REPORT, Fail),
    ("not: {has: [field: qty]}", ORDER, Fail),
    ("not: {has: [field: id]}", "{oops}", Fail),
    ("{in: {each: bullets}, count: {of: words, max: 9}}", "No list.", Fail),
    ("count: {of: rows, max: 9}", "No table.", Fail),
    ("not: {contains: '{{name}}'}", "Hello", Unscored),
    ("count: {of: words, max: '{{limit}}'}", "Hello", Unscored),
    ("contains: '{{{{name}}'", "Hello {{name}}", Pass),
];

#[test]
fn checks_give_their_verdicts_and_survive_writing() {
    for &(written, output, verdict) in EXAMPLES {
        let check = read(written);
        let answer = answer(&check, output);
        assert_eq!(answer.verdict, verdict, "{written}: {}", answer.evidence);
        assert!(answer.quote.is_none_or(|quote| output.contains(&quote)), "{written}");
        assert_eq!(read(&yaml::to_string(&check)), check);
        assert!(!yaml::to_string(&check).contains('!'));
    }
}

#[test]
fn a_passing_check_fails_when_negated_or_tightened() {
    for &(written, output, _) in EXAMPLES.iter().filter(|example| example.2 == Pass) {
        let check = read(written);
        for variant in check.tightened(&Document::new(&Sample::of_answer(output))).into_iter().chain([check.negated()])
        {
            assert_eq!(answer(&variant, output).verdict, Fail, "{}", variant.describe(Language::English));
        }
    }
}

#[test]
fn mistakes_in_a_check_are_errors() {
    let mistakes = [
        ("contain: x", "contain"),
        ("{contains: x, ends_with: y}", "one test"),
        ("in: {section: A}", "no test"),
        ("count: {of: words, maximum: 3}", "maximum"),
        ("count: {of: words}", "always pass"),
        ("count: {of: words, max: many}", "a number"),
        ("dated: {}", "always pass"),
        ("all: []", "at least one"),
        ("contains: ''", "empty"),
        ("matches: '('", "regular expression"),
        ("schema: {type: 5}", "JSON Schema"),
        ("language: elvish", "elvish"),
    ];
    for (written, complaint) in mistakes {
        let problem = yaml::from_str::<Check>(Path::new("check"), written).unwrap_err().to_string();
        assert!(problem.contains(complaint), "{written}: {problem}");
    }
}

#[test]
fn a_variable_is_only_ever_a_literal() {
    let bound = |written, value: &str| read(written).bind(&Vars::from([("v".into(), value.into())]));
    assert_eq!(answer(&bound("matches: '^{{v}}$'", "a.*"), "abc").verdict, Fail);
    assert_eq!(answer(&bound("matches: '^{{v}}$'", "a.*"), "a.*").verdict, Pass);
    assert_eq!(answer(&bound("contains: '{{v}}'", "{{w}}"), "a {{w}}").verdict, Pass);
    assert_eq!(answer(&bound("contains: '{{v}}'", " "), "a b").verdict, Unscored);
    assert_eq!(answer(&bound("count: {of: words, max: '{{v}}'}", "1"), "a b").evidence, "2 words, limit 1");
    assert_eq!(answer(&bound("count: {of: words, max: '{{v}}'}", "inf"), "a b").verdict, Unscored);
}

#[test]
fn named_files_are_read_each_in_its_own_format() {
    let file = |name: &str, text: &str| OutputFile { name: name.into(), text: Some(text.into()) };
    let output =
        Sample { files: vec![file("a/data.csv", "id,n\n1,2\n"), file("report.md", REPORT)], ..Sample::default() };
    let verdict = |written| read(written).answer(&Document::new(&output), Language::Chinese).verdict;
    assert_eq!(verdict("{in: {file: data.csv}, count: {of: rows, exactly: 1}}"), Pass);
    assert_eq!(verdict("has: [column: id, column: Depot, file: '*.md']"), Pass);
    assert_eq!(verdict("{in: {file: other.csv}, not: {contains: x}}"), Fail);
}

#[test]
fn only_certain_contradictions_are_reported() {
    let pairs = [
        ("count: {of: words, min: 300}", "count: {of: words, below: 300}", true),
        ("count: {of: words, min: 300}", "count: {of: words, max: 300}", false),
        ("{in: {section: A}, count: {of: words, min: 300}}", "count: {of: words, max: 100}", true),
        ("count: {of: words, min: 300}", "{in: {section: A}, count: {of: words, max: 100}}", false),
        ("starts_with: Dear Ana", "not: {contains: dear}", true),
        ("contains: dear", "not: {contains: dear Ana}", false),
        ("contains: a", "{in: {section: A}, not: {contains: a}}", false),
        ("has: [section: A, section: B]", "not: {has: [section: B]}", true),
        ("is: lowercase", "is: uppercase", true),
        ("any: [contains: a, contains: b]", "not: {contains: a}", false),
    ];
    for (first, second, expected) in pairs {
        assert_eq!(contradiction(&read(first), &read(second)), expected, "{first} and {second}");
    }
}
