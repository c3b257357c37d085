//! Explains how a sentence was parsed, or which words stopped the parse and what wording would work.

use std::ops::Range;

use serde::Serialize;
use specprobe_checks::{Basis, Check};
use specprobe_types::Format;

use crate::meaning::Meaning;
use crate::parser::{Parser, Phrase};
use crate::reading::{Reading, basis, readings};
use crate::requirement::Demand;
use crate::token::{self, Kind};

/// The number of leading tokens that are searched for a span that parses.
const LONGEST_SEARCH: usize = 30;

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Explanation {
    /// The sentence has one reading, made of these parts.
    Read { parts: Vec<Part> },
    /// The sentence has several readings, each with its own checks.
    Ambiguous { readings: Vec<Vec<Check>> },
    /// The sentence applies only under a condition, which a judge has to decide.
    Conditional { condition: String },
    /// A judge compares the output with a part of the sample, and quotes anything that the part does not support.
    Compared { against: Basis },
    /// No rule covers these words. `suggestion` is a similar wording that code could check.
    Stopped { words: Vec<String>, suggestion: Option<String> },
}

/// Some words of a sentence, and how they were interpreted.
#[derive(Debug, PartialEq, Serialize)]
pub struct Part {
    pub words: String,
    pub sense: Sense,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    Place,
    Amount,
    Unit,
    Text,
    Period,
    Tool,
    /// A self-contained property, such as "valid JSON".
    Form,
    /// A clause that is left to the judge.
    Judged,
}

/// Explains the probes that [`crate::derive`] gives for a sentence.
pub fn explain(sentence: &str) -> Explanation {
    explain_in(sentence, Format::Native)
}

/// Explains the probes that [`crate::derive_in`] gives for a sentence.
pub fn explain_in(sentence: &str, format: Format) -> Explanation {
    let parser = Parser::new(sentence.trim());
    match (&readings(&parser)[..], parser.only_text("Conditional")) {
        ([only], _) => Explanation::Read { parts: parts(&only.clone().in_spec_of(format), parser.text) },
        (_, Some(condition)) => Explanation::Conditional { condition },
        ([], None) => basis(&parser).map_or_else(|| stopped(&parser), |against| Explanation::Compared { against }),
        (several, None) => Explanation::Ambiguous { readings: several.iter().map(|it| it.checks.clone()).collect() },
    }
}

fn parts(reading: &Reading, text: &str) -> Vec<Part> {
    let judged = reading.requirement.iter().filter(|clause| clause.demand == Demand::Open);
    let judged: Vec<_> = judged.map(|clause| clause.span.clone()).collect();
    let mut found = Vec::new();
    add_senses(&reading.parse, &judged, &mut found);
    found.into_iter().map(|(span, sense)| Part { words: text[span].into(), sense }).collect()
}

/// Collects the largest phrases within `phrase` that have a single sense.
fn add_senses(phrase: &Phrase, judged: &[Range<usize>], found: &mut Vec<(Range<usize>, Sense)>) {
    let sense = match phrase.meaning.items() {
        _ if judged.contains(&phrase.span) => Sense::Judged,
        [] => return,
        [Meaning::Demand(Demand::Open)] => Sense::Judged,
        [Meaning::Place(_), ..] => Sense::Place,
        [Meaning::Number(_) | Meaning::Percent(_) | Meaning::Relation(_) | Meaning::Amount(_)] => Sense::Amount,
        [Meaning::Unit(_), ..] => Sense::Unit,
        [Meaning::Text(_) | Meaning::Constant(_), ..] => Sense::Text,
        [Meaning::Tool(_), ..] => Sense::Tool,
        [Meaning::Period(_)] => Sense::Period,
        _ if phrase.parts.iter().all(|(_, part)| part.meaning.items().is_empty()) => Sense::Form,
        _ => return phrase.parts.iter().for_each(|(_, part)| add_senses(part, judged, found)),
    };
    found.push((phrase.span.clone(), sense));
}

fn is_settled(sentence: &str) -> bool {
    matches!(&readings(&Parser::new(sentence))[..], [only] if !only.is_open())
}

/// Finds the longest span of the sentence that parses. The words outside it are the ones that stopped the parse.
fn stopped(parser: &Parser) -> Explanation {
    let text = parser.text;
    let tokens: Vec<_> = token::scan(text).take(LONGEST_SEARCH).collect();
    let stretches = (2..=tokens.len()).rev().flat_map(|length| tokens.windows(length));
    // Skip spans that end in a number, which may have been separated from its unit.
    let stretches = stretches.filter(|it| it[0].kind != Kind::Mark && it[it.len() - 1].kind != Kind::Digits);
    let mut spans = stretches.map(|stretch| stretch[0].span.start..stretch[stretch.len() - 1].span.end);
    let understood = spans.find(|span| is_settled(&text[span.clone()]));
    let around = understood.clone().map_or([text, ""], |span| [&text[..span.start], &text[span.end..]]);
    let words = around.map(|words| words.trim_matches(|c: char| c.is_whitespace() || ",.;:，。；：".contains(c)));
    let rewordings = parser.parse("Rewording").into_iter().filter_map(|it| it.meaning.text().map(String::from));
    let mut suggestions = rewordings.filter(|it| is_settled(it)).chain(understood.map(|span| text[span].into()));
    let words = words.into_iter().filter(|words| !words.is_empty()).map(Into::into).collect();
    Explanation::Stopped { words, suggestion: suggestions.next() }
}
