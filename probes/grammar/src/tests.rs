use specprobe_checks::{Check, Document, Expected, Probe, Question};
use specprobe_formats::yaml;
use specprobe_types::record::Verdict;
use specprobe_types::text::Language;
use specprobe_types::{Sample, Vars};

use super::{derive, vocabulary};

const VARIABLES: [&str; 2] = ["region", "limit"];

fn checks(sentence: &str) -> Vec<Check> {
    let check = |probe| if let Probe::Check(check) = probe { Some(check) } else { None };
    derive(sentence, &VARIABLES).into_iter().filter_map(check).collect()
}

fn questions(sentence: &str) -> Vec<Question> {
    let question = |probe| if let Probe::Question(question) = probe { Some(question) } else { None };
    derive(sentence, &VARIABLES).into_iter().filter_map(question).collect()
}

/// Each criterion with what it should be read as.
pub(super) fn readings() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("readings.txt").lines().filter_map(|line| line.split_once("  ==>  "))
}

#[test]
fn criteria_are_read_as_the_table_says() {
    let read = |sentence: &str, language| {
        let described = checks(sentence).into_iter().map(|check| check.describe(language));
        described.chain((!questions(sentence).is_empty()).then(|| "?".to_owned())).collect::<Vec<_>>().join(" ;; ")
    };
    let is_wrong = |(sentence, wanted): &(&str, &str)| {
        [Language::English, Language::Chinese].iter().all(|language| read(sentence, *language) != *wanted)
    };
    let show = |(sentence, _)| format!("{sentence}  ==>  {}", read(sentence, Language::of(sentence)));
    let wrong: Vec<_> = readings().filter(is_wrong).map(show).collect();
    assert!(readings().count() > 200 && wrong.is_empty(), "now read as:\n{}", wrong.join("\n"));
}

#[test]
fn a_judged_part_gets_the_questions_that_suit_it() {
    let expected = |sentence| questions(sentence).into_iter().map(|question| question.expect).collect::<Vec<_>>();
    let at_least_two = Expected::Number { min: Some(2.0), max: None };
    assert_eq!(expected("Sounds friendly"), [Expected::Yes]);
    assert_eq!(expected("Gives no medical advice"), [Expected::Yes, Expected::Nothing]);
    assert_eq!(expected("至少引用两条法规"), [Expected::Yes, at_least_two.clone(), Expected::Quote]);
    assert_eq!(
        expected("Each depot's section names at least two causes"),
        [Expected::Yes, at_least_two, Expected::Nothing, Expected::Quote]
    );
    assert!(questions("Each depot's section names at least two causes")[1].ask.contains("fewest"));
    assert_eq!(expected("Loads in under 2 seconds"), [Expected::Yes]);
}

#[test]
fn a_condition_is_put_to_the_judge() {
    for (sentence, when) in [
        ("If the order is late, offer a voucher.", "the order is late"),
        ("如果订单延误，则不超过50字", "订单延误"),
        ("Use a table if there are several options", "there are several options"),
    ] {
        assert!(checks(sentence).is_empty());
        assert!(questions(sentence).iter().all(|question| question.when.as_deref() == Some(when)), "{sentence}");
    }
}

/// Words of both vocabularies, scraps of real criteria and awkward characters, in any order.
fn jumble(random: &mut fastrand::Rng, length: usize) -> String {
    let vocabulary = [include_str!("english.txt"), include_str!("chinese.txt")][random.usize(..2)];
    let odd = [
        "\"",
        "“",
        "”",
        "'",
        "`",
        "{{",
        "}}",
        "{{limit}}",
        "{{region}}",
        "3",
        "１５",
        "-",
        "(",
        ")",
        ":",
        "，",
        "\n",
        "***",
        "X",
        "a.md",
        "é",
        "🙂",
        "|",
        "# ",
        "```",
        "[",
        "\\u",
        "\r\n",
        "\n\n",
        "- ",
    ];
    let table = include_str!("readings.txt");
    let mut scrap = |text: &'static str, longest: usize| {
        let start = text.floor_char_boundary(random.usize(..text.len()));
        (&text[start..text.floor_char_boundary(start + random.usize(..longest))], random.usize(..odd.len() * 2))
    };
    let piece = |index: usize| {
        let (text, mark) = if index.is_multiple_of(3) { scrap(vocabulary, 24) } else { scrap(table, 60) };
        [text.split("  ==>").next().unwrap_or_default(), odd.get(mark).unwrap_or(&" ")].concat().replace(" | ", " ")
    };
    (0..length).map(piece).collect()
}

#[test]
fn any_sentence_gives_probes_that_survive_writing_and_never_pass_by_negation() {
    let mut random = fastrand::Rng::with_seed(7);
    let known: Vec<_> = readings().flat_map(|(sentence, _)| checks(sentence)).collect();
    for round in 0..600 {
        let sentence = jumble(&mut random, 1 + round % 4);
        assert!(!derive(&sentence, &VARIABLES).is_empty());
        let output = Sample::of_answer(jumble(&mut random, round % 30));
        let document = Document::new(&output);
        for check in checks(&sentence).iter().chain([&known[round % known.len()]]) {
            let written = yaml::to_string(check);
            assert_eq!(&yaml::from_str::<Check>("check".as_ref(), &written).unwrap(), check, "{sentence:?}");
            let check = check.bind(&Vars::from([("region".into(), sentence.clone())]));
            let [plain, negated] = [&check, &check.negated()].map(|check| check.answer(&document, Language::Chinese));
            assert_eq!(plain.verdict == Verdict::Unscored, negated.verdict == Verdict::Unscored, "{written}");
            assert!(plain.verdict != Verdict::Pass || negated.verdict == Verdict::Fail, "{written}");
            assert!(
                plain.quote.is_none_or(|quote| output.answer().contains(&quote)),
                "{written} on {:?}",
                output.answer()
            );
        }
    }
}

/// At these sizes anything quadratic would take hours, and anything recursive would overflow the stack.
#[test]
fn long_and_deep_outputs_are_answered() {
    let criteria = [
        "Each sentence is under 9 words",
        "Each bullet contains \"a\"",
        "No section is empty",
        "No duplicate ids",
        "Valid JSON",
        "No links or emoji",
    ];
    let checks: Vec<_> = criteria.into_iter().flat_map(checks).collect();
    for unit in ["[", "> ", "- ", ".", "a. ", "# a\n", "{\"a\":", "](", "a,b\n", "*a", "1. a\n"] {
        let output = Sample::of_answer(unit.repeat(60_000 / unit.len()));
        let document = Document::new(&output);
        assert!(checks.iter().all(|check| !check.answer(&document, Language::English).evidence.is_empty()));
        assert_eq!(derive(&unit.repeat(100_000), &[]).len(), 1);
    }
}

#[test]
fn no_phrase_has_two_meanings() {
    for file in [include_str!("english.txt"), include_str!("chinese.txt")] {
        let mut meanings = std::collections::HashMap::new();
        let mut clashes = Vec::new();
        for (tag, phrase) in vocabulary::entries(file) {
            let phrase = phrase.split_whitespace().collect::<Vec<_>>().join(" ");
            clashes.extend(
                meanings
                    .insert(phrase.clone(), tag)
                    .filter(|other| *other != tag)
                    .map(|other| format!("{phrase}: {other}, {tag}")),
            );
        }
        assert!(clashes.is_empty(), "{clashes:#?}");
    }
}
