//! Matches headings, columns and fields against the name that a check gives.

use super::fold::{fold, is_edge};
use super::unit::pattern;

/// How closely two names match, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Same,
    /// "Risks" matches one segment of "Risks and remedies" or "Risks (2026)".
    Segment,
    /// "Summary" matches the end of "Executive summary".
    Ending,
    Inside,
}

/// A name normalized by removing case, numbering, punctuation and plural endings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Name {
    whole: String,
    segments: Vec<String>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let folded = fold(&text[..text.floor_char_boundary(400)]);
        let unnumbered = without_numbering(&folded);
        let divided = [" and ", " - "].iter().fold(unnumbered.to_owned(), |text, joint| text.replace(joint, "/"));
        // "Part 2: Risks" still matches "Part 2".
        let label = folded.split_once(':').map(|(label, _)| label);
        let segments =
            divided.split([':', '(', ')', '/', '&', '—', '–', '|', '、', '与', '和', '及']).chain(label).map(words);
        let whole = Some(words(unnumbered)).filter(|words| !words.is_empty()).unwrap_or(folded.clone());
        Self { whole, segments: segments.filter(|segment| !segment.is_empty()).collect() }
    }

    pub fn into_words(self) -> String {
        self.whole
    }

    pub fn is(&self, spellings: &[&str]) -> bool {
        spellings.contains(&self.whole.as_str())
    }

    pub fn likeness(&self, found: &Self) -> Option<Likeness> {
        let (name, whole) = (&self.whole, &found.whole);
        let ends = |text: &String| text.ends_with(name) && is_edge(text, text.len() - name.len());
        if name.is_empty() {
            None
        } else if whole == name {
            Some(Likeness::Same)
        } else if found.segments.contains(name) {
            Some(Likeness::Segment)
        } else if found.segments.iter().any(ends) {
            Some(Likeness::Ending)
        } else {
            let is_inside = |(at, _)| is_edge(whole, at) && is_edge(whole, at + name.len());
            whole.match_indices(name.as_str()).any(is_inside).then_some(Likeness::Inside)
        }
    }

    /// Returns the first candidate with the best match to this name, ignoring matches worse than `worst`.
    pub fn best<'n, T>(&self, candidates: impl Iterator<Item = (&'n Self, T)>, worst: Likeness) -> Option<T> {
        let rated = candidates.filter_map(|(name, item)| Some((self.likeness(name).filter(|it| *it <= worst)?, item)));
        rated.min_by_key(|(likeness, _)| *likeness).map(|(_, item)| item)
    }
}

fn words(text: &str) -> String {
    let singular = |word: &str| match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 1 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 1 && !stem.ends_with('s') => stem.into(),
        _ => word.into(),
    };
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && *word != "and");
    words.map(singular).fold(String::new(), |joined, word| {
        let needs_space = joined.ends_with(|c: char| c.is_ascii()) && word.starts_with(|c: char| c.is_ascii());
        joined + if needs_space { " " } else { "" } + &word
    })
}

/// Strips leading numbering such as "2.1 ", "三、", "Part 2: " or "(4)".
fn without_numbering(text: &str) -> &str {
    if let Some(label) =
        pattern!(r"^(?:(?:section|part|chapter) [0-9]+[:.]|第[一二三四五六七八九十0-9]+(?:部分|章|节)[:、 ]) ?[^ ]")
            .find(text)
    {
        return &text[text.floor_char_boundary(label.end() - 1)..];
    }
    let start = text.trim_start_matches(['(', ' ']);
    let rest = start.trim_start_matches(|c: char| c.is_ascii_digit() || ".一二三四五六七八九十".contains(c));
    let number = &start[..start.len() - rest.len()];
    let is_numbering = (1..=8).contains(&number.len()) && (number.ends_with('.') || rest.starts_with([' ', '、', ')']));
    let is_year = number.len() == 4 && number.bytes().all(|byte| byte.is_ascii_digit());
    if is_numbering && !is_year && rest.contains(char::is_alphanumeric) { rest } else { text }
}
