//! Tests the grammar against a table of sentences, and for properties that must hold for any sentence.

use specprobe_checks::{Check, Document, Probe};
use specprobe_formats::yaml;
use specprobe_types::record::Verdict;
use specprobe_types::text::Language;
use specprobe_types::{Sample, Vars};

use crate::{Explanation, Sense, derive, explain};

const READINGS: &str = include_str!("../rules/readings.txt");

fn checks(sentence: &str) -> Vec<Check> {
    let check = |probe| if let Probe::Check(check) = probe { Some(check) } else { None };
    derive(sentence).into_iter().filter_map(check).collect()
}

/// Returns each sentence of the table with its reading.
fn readings() -> impl Iterator<Item = (&'static str, &'static str)> {
    READINGS.lines().filter_map(|line| line.split_once("  ==>  "))
}

fn read(sentence: &str) -> String {
    let describe = |probe: Probe| match probe {
        Probe::Question(question) => {
            let against = question.against.map(|basis| format!(" against {}", basis.name(Language::English)));
            let when = question.when.map(|when| format!(" when {when}"));
            ["?".into()].into_iter().chain(against).chain(when).collect()
        }
        _ => probe.describe(Language::English),
    };
    derive(sentence).into_iter().map(describe).collect::<Vec<_>>().join(" ;; ")
}

#[test]
fn criteria_are_read_as_the_table_says() {
    let wrong = readings().filter(|(sentence, wanted)| read(sentence) != *wanted);
    let wrong: Vec<_> = wrong.map(|(sentence, _)| format!("{sentence}  ==>  {}", read(sentence))).collect();
    assert!(readings().count() > 200 && wrong.is_empty(), "now read as:\n{}", wrong.join("\n"));
}

#[test]
fn words_that_narrow_a_sentence_take_away_its_checks() {
    let english = [
        "If the user asks, _",
        "For beginners, _",
        "Ideally _",
        "Recommends this: _",
        "Explains that _",
        "_, unless the user asks",
        "_, except in quotations",
        "_ where possible",
        "_ or says why not",
        "_. Quotations do not count",
    ];
    let chinese =
        ["如果用户要求，_", "面向新手时，_", "最好_", "建议用户_", "_，引用除外", "_，或者说明原因", "_的情况下"];
    let mut kept = Vec::new();
    for (sentence, _) in readings().filter(|(_, reading)| !reading.contains('?')) {
        let is_chinese = sentence.chars().any(specprobe_types::text::is_han);
        let frames = if is_chinese { &chinese[..] } else { &english[..] };
        let narrowed = frames.iter().map(|frame| frame.replace('_', sentence.trim_end_matches(['.', '。'])));
        kept.extend(narrowed.filter(|narrowed| !checks(narrowed).is_empty()).map(|it| format!("{it}: {}", read(&it))));
    }
    assert!(kept.is_empty(), "{kept:#?}");
}

#[test]
fn a_parse_is_explained_by_its_phrases() {
    let parts = |sentence| match explain(sentence) {
        Explanation::Read { parts } => parts.into_iter().map(|part| (part.sense, part.words)).collect::<Vec<_>>(),
        other => panic!("{other:?}"),
    };
    let wanted = [(Sense::Place, "The Risks section"), (Sense::Amount, "at most 40"), (Sense::Unit, "words")];
    assert_eq!(parts("The Risks section has at most 40 words"), wanted.map(|(sense, words)| (sense, words.into())));
    let wanted = [(Sense::Judged, "语气友好"), (Sense::Text, "“您好”")];
    assert_eq!(parts("语气友好，以“您好”开头"), wanted.map(|(sense, words)| (sense, words.into())));
    assert!(matches!(explain("3到5千字"), Explanation::Ambiguous { readings } if readings.len() == 2));
}

#[test]
fn a_stopped_parse_names_the_words_and_suggests_a_wording_that_works() {
    for (sentence, words, suggestion) in [
        ("Ideally under 100 words", "Ideally", Some("under 100 words")),
        ("Each slogan is under 8 words", "Each slogan", Some("Each line is under 8 words")),
        ("Mentions the refund", "Mentions the refund", Some("Mentions “refund”")),
        ("每个口号不超过10个字", "每个口号", Some("每行不超过10个字")),
        ("Would convince a sceptic", "Would convince a sceptic", None),
    ] {
        let wanted = Explanation::Stopped { words: vec![words.into()], suggestion: suggestion.map(Into::into) };
        assert_eq!(explain(sentence), wanted);
    }
}

/// Builds a random string from fragments of the table's sentences and awkward characters.
fn jumble(random: &mut fastrand::Rng, length: usize) -> String {
    let odd = "\" “ ” ' ’ ` {{ }} {{limit}} 3 １５ - ( ) : ， \n *** / ^ $ a.md é 🙂 | # ``` [ \\u \r\n";
    let odd: Vec<_> = odd.split(' ').collect();
    let piece = |_| {
        let start = READINGS.floor_char_boundary(random.usize(..READINGS.len()));
        let scrap = &READINGS[start..READINGS.floor_char_boundary(start + random.usize(..60))];
        [scrap.split("  ==>").next().unwrap_or_default(), odd.get(random.usize(..odd.len() * 2)).unwrap_or(&" ")]
            .concat()
    };
    (0..length).map(piece).collect()
}

#[test]
fn any_sentence_gives_probes_that_survive_writing_and_never_pass_by_negation() {
    let mut random = fastrand::Rng::with_seed(7);
    for (round, known) in readings().flat_map(|(sentence, _)| checks(sentence)).enumerate() {
        let sentence = jumble(&mut random, 1 + round % 4);
        assert!(!derive(&sentence).is_empty());
        let output = Sample::of_answer(jumble(&mut random, round % 30));
        let document = Document::new(&output);
        for check in checks(&sentence).iter().chain([&known]) {
            let written = yaml::to_string(check);
            assert_eq!(&yaml::from_str::<Check>("check".as_ref(), &written).unwrap(), check, "{sentence:?}");
            let check = check.bind(&Vars::from([("region".into(), sentence.clone().into())]));
            let [plain, negated] = [&check, &check.negated()].map(|check| check.answer(&document, Language::Chinese));
            assert_eq!(plain.verdict == Verdict::Unscored, negated.verdict == Verdict::Unscored, "{written}");
            assert!(plain.verdict != Verdict::Pass || negated.verdict == Verdict::Fail, "{written}");
            assert!(plain.quote.is_none_or(|quote| output.answer().contains(&quote)), "{written}");
        }
    }
}

/// At these sizes anything quadratic would take hours, and anything recursive would overflow the stack.
#[test]
fn long_and_deep_texts_are_read_and_answered() {
    let criteria = [
        "Each sentence is under 9 words",
        "Each bullet contains \"a\"",
        "No section is empty",
        "No duplicate ids",
        "Valid JSON",
        "No links or emoji",
    ];
    let checks = criteria.map(checks);
    assert!(checks.iter().all(|checks| !checks.is_empty()));
    for unit in ["[", "> ", "- ", ".", "a. ", "# a\n", "{\"a\":", "](", "a,b\n", "*a", "1. a\n"] {
        let output = Sample::of_answer(unit.repeat(60_000 / unit.len()));
        let document = Document::new(&output);
        assert!(checks.iter().flatten().all(|check| !check.answer(&document, Language::English).evidence.is_empty()));
        assert_eq!(derive(&unit.repeat(100_000)).len(), 1);
    }
    for clause in ["be brief and ", "write a poem and ", "no emoji, ", "包含“甲”和", "语气友好且"] {
        assert!(matches!(derive(&clause.repeat(1000))[..], [Probe::Question(_)]));
    }
}
