//! Counts words, sentences and so on for the judge, so that it does not have to.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_checks::{Document, Unit};
use specprobe_types::Sample;
use specprobe_types::text::Language;

use super::material::cue;

/// The maximum number of parts whose counts are listed individually.
const MOST_LISTED: usize = 60;

static NAMES_UNIT: LazyLock<Regex> = LazyLock::new(|| {
    cue(
        r"(?:word|char|character|sentence|paragraph|item|bullet|point|step|line)s?\b|length|long(?:er)?\b|short(?:er)?\b",
        "[0-9一二两三四五六七八九十百千几] ?个?[字词句段条项点行步]|[字词句段条行]数|篇幅|长度|句子|段落|条目|要点",
    )
});
static NAMES_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    cue(
        r"[0-9]|(?:one|single|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|fifty|hundred|many|each|every|longer|shorter|longest|shortest)\b",
        "[0-9一二两三四五六七八九十百千几每]|多少",
    )
});

/// Returns lines that state the output's counts, if a question may need them. A question with a number may be about one
/// part of the output, so the length of each part is then included.
pub(super) fn counts<'q>(sample: &Sample, questions: impl Iterator<Item = &'q str>) -> Vec<String> {
    let questions: Vec<_> = questions.filter(|question| NAMES_UNIT.is_match(question)).collect();
    if questions.is_empty() {
        return Vec::new();
    }
    let document = Document::new(sample);
    let is_chinese = Language::of(&sample.whole()) == Language::Chinese;
    let [words, characters, sentences] = [
        (Unit::Words, "words"),
        if is_chinese { (Unit::VisibleCharacters, "characters (字)") } else { (Unit::Characters, "characters") },
        (Unit::Sentences, "sentences"),
    ];
    let units = [&words, &characters, &sentences, &(Unit::Paragraphs, "paragraphs"), &(Unit::Items, "list items")];
    let totals: Vec<_> =
        units.iter().filter_map(|(unit, name)| Some(format!("{name} {}", document.count(unit)?))).collect();
    let mut lines = vec![format!("Code counted in the output: {}.", totals.join(", "))];
    if !questions.iter().any(|question| NAMES_NUMBER.is_match(question)) {
        return lines;
    }
    let length = if is_chinese { &characters } else { &words };
    let listed = |(unit, name): &(Unit, &str), part: &Unit| {
        let counts = document.count_in_each(unit, part).filter(|counts| (2..=MOST_LISTED).contains(&counts.len()))?;
        Some(format!("{name} {}", counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")))
    };
    for (part, name) in [(Unit::Sections, "section"), (Unit::Paragraphs, "paragraph"), (Unit::Items, "item")] {
        let both = listed(length, &part).zip(listed(&sentences, &part));
        lines.extend(both.map(|(lengths, sentences)| format!("In each {name}: {lengths}; {sentences}.")));
    }
    lines.extend(listed(length, &Unit::Sentences).map(|lengths| format!("In each sentence: {lengths}.")));
    lines
}
