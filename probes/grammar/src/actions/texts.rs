//! The functions that build texts, and units and places that take a text or a number.

use specprobe_checks::{Pattern, Step, Text, Unit};
use specprobe_types::text::is_han;

use super::{Call, Function};
use crate::meaning::Meaning;

/// The maximum number of words that "says" takes literally. Anything longer is a gist that may be paraphrased.
const LONGEST_SAYING: usize = 3;
/// The maximum length of a name, in Chinese characters.
const LONGEST_NAME: usize = 8;

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "text" => |call| Some(Meaning::Text(call.words.into())),
        "quoted" => |call| {
            let inside = inside(call.words);
            (!inside.trim().is_empty()).then(|| Meaning::Text(inside.into()))
        },
        "literal" => |call| call.at(0).map(|text| (!is_template(text.text()?)).then(|| text.clone())),
        "short" => {
            |call| call.at(0).map(|text| (length_in_words(text.text()?) <= LONGEST_SAYING).then(|| text.clone()))
        }
        // A past participle or an adverb describes a name and is not part of it.
        "noun" => |call| {
            let last = call.words.rsplit([' ', '-']).next()?;
            let describes = last.starts_with(char::is_lowercase)
                && (last.ends_with("ed") || last.len() > 6 && last.ends_with("ly"));
            (!describes && call.words.chars().filter(|c| !c.is_ascii()).count() <= LONGEST_NAME)
                .then(|| Meaning::Text(call.words.into()))
        },
        "join" => |call| call.items().map(Meaning::text).collect::<Option<String>>().map(Meaning::Text),
        // Extracts "Day" from "Day X".
        "label" => |call| call.at(0).text()?.strip_suffix(" X").map(|label| Meaning::Text(label.into())),

        "occurrences" => |call| call.at(0).map(|text| Some(Meaning::Unit(Unit::Text(template(text)?)))),
        "letters" => |call| Some(Meaning::Unit(Unit::Letters(template(call.at(0))?))),
        "split_by" => |call| Some(Meaning::Unit(Unit::SplitBy(template(call.at(0))?))),
        "level" => |call| {
            let level = call.at(0).fixed().filter(|level| (1.0..=6.0).contains(level))?;
            Some(Meaning::Unit(Unit::HeadingLevel(level as u8)))
        },
        "pattern" => |call| Some(Meaning::Unit(Unit::Pattern(pattern(call)?))),
        "regex" => |call| Some(Meaning::Unit(Unit::Pattern(written_pattern(call.words)?))),
        "anchored" => |call| {
            let pattern = written_pattern(call.words)
                .filter(|pattern| pattern.as_str().starts_with('^') || pattern.as_str().contains('\\'))?;
            Some(Meaning::Unit(Unit::Pattern(pattern)))
        },

        "output" => |_| Some(Meaning::Place(Vec::new())),
        "file" => |call| named(call, Step::File),
        "section" => |call| named(call, Step::Section),
        "table" => |call| named(call, Step::Table),
        "column" => |call| named(call, Step::Column),
        "field" => |call| named(call, Step::Field),
        "passage" => |call| named(call, Step::Text),
        "part_or_whole" => |call| named(call, Step::PartOrWhole),
        "implied" => |call| named(call, |name| Step::Part(name).if_present()),
        "maybe" => |call| {
            let loosened = |steps: &[Step]| steps.iter().cloned().map(Step::if_present).collect();
            call.at(0).map(|place| Some(Meaning::Place(loosened(place.place()?))))
        },
        // "No bullet is long" may be true of an output with no bullets.
        "each_if_any" => |call| {
            let unit = call.at(0).unit()?;
            Some(Meaning::Place(vec![if unit.is_length() { Step::Each(unit) } else { Step::Each(unit).if_present() }]))
        },
        "each" => |call| among(call, Step::Each),
        "first" => |call| among(call, Step::First),
        "last" => |call| among(call, Step::Last),
        "nth" => |call| match call.at(1).fixed()? {
            -1.0 => among(call, Step::Last),
            1.0 => among(call, Step::First),
            number if number < 1.0 => None,
            number => among(call, |of| Step::Nth { of, number: number as usize }),
        },
        // The arguments are places, from outermost to innermost.
        "inside" => |call| {
            let steps = call.arguments.iter().map(Meaning::place).collect::<Option<Vec<_>>>()?;
            Some(Meaning::Place(steps.concat()))
        },
        _ => return None,
    })
}

pub fn template(text: &Meaning) -> Option<Text> {
    text.text().map(Text::template)
}

/// Builds a regular expression. Constants from the rule are used as syntax, and text from the sentence is escaped.
pub fn pattern(call: &Call) -> Option<Pattern> {
    let source = |part: &Meaning| match part {
        Meaning::Text(text) => Some(escape(text)),
        Meaning::Constant(syntax) => Some((*syntax).to_owned()),
        _ => part.fixed().map(|number| number.to_string()),
    };
    call.items().map(source).collect::<Option<String>>()?.try_into().ok()
}

/// Escapes text for a regular expression, keeping placeholders. Their values are escaped when they are filled in.
fn escape(text: &str) -> String {
    regex::escape(text).replace(r"\{\{", "{{").replace(r"\}\}", "}}")
}

/// Parses a regular expression written in a sentence: bare, quoted or between slashes.
fn written_pattern(words: &str) -> Option<Pattern> {
    let source = if words.starts_with(['^', '/']) { words } else { inside(words) };
    let between = |ending| source.strip_prefix('/')?.strip_suffix(ending);
    let ignoring_case = between("/i").map(|source| format!("(?i){source}"));
    ignoring_case.unwrap_or_else(|| between("/").unwrap_or(source).to_owned()).try_into().ok()
}

/// Counts words, treating two Chinese characters as one.
fn length_in_words(text: &str) -> usize {
    text.split_whitespace().count().max(text.chars().filter(|c| is_han(*c)).count() / 2)
}

/// Removes the first and last characters.
fn inside(quotation: &str) -> &str {
    let mut characters = quotation.chars();
    characters.next();
    characters.next_back();
    characters.as_str()
}

/// Returns whether a quotation has a blank to fill in, as in "Dear [name]", "Step X" or "The answer is ...".
fn is_template(text: &str) -> bool {
    let text = text.replace("{{", "").replace("}}", "");
    let has_slot = |(open, close)| {
        text.split_once(open).is_some_and(|(before, rest)| {
            rest.split_once(close).is_some_and(|(_, after)| !before.is_empty() || !after.is_empty())
        })
    };
    let is_stand_in = |word: &str| matches!(word, "X" | "Y" | "N" | "xx" | "XX" | "xxx" | "XXX");
    ["...", "…", "___", "某某", "××"].iter().any(|gap| text.contains(gap))
        || [('[', ']'), ('<', '>'), ('{', '}')].into_iter().any(has_slot)
        || text.len() > 1 && text.split(|c: char| !c.is_ascii_alphanumeric() && c != '/').any(is_stand_in)
}

fn named(call: &Call, step: fn(Text) -> Step) -> Option<Meaning> {
    call.at(0).map(|name| Some(Meaning::Place(vec![step(template(name)?)])))
}

/// Builds a step that selects by unit. Code may fail to recognize some units, such as items or sections, so finding
/// none of those refers the check to the judge.
fn among(call: &Call, step: impl Fn(Unit) -> Step) -> Option<Meaning> {
    let unit = call.at(0).unit()?;
    let is_vague = matches!(unit, Unit::Items | Unit::Sections | Unit::Subsections | Unit::Headings | Unit::CodeBlocks);
    Some(Meaning::Place(vec![if is_vague { step(unit).if_present() } else { step(unit) }]))
}
