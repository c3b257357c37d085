//! Mutates the text of an output.

use std::ops::Range;

use serde::Serialize;
use serde_json::Value;
use specprobe_checks::Layout;
use specprobe_messages::{UiText, tr};

/// The maximum number of mutations of each kind, spread evenly over the text. It keeps the work linear in its length.
const MOST_OF_A_KIND: usize = 12;
const EXCERPT_LENGTH: usize = 50;
/// The size of padded text, which is enough to exceed any usual length limit.
const PADDED_SIZE: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Harm {
    DropSection,
    DropRow,
    RepeatRow,
    SwapRows,
    BlankCell,
    DropItem,
    DropField,
    BlankField,
    ChangeNumber,
    InsertForbidden,
    CutShort,
    Pad,
    Empty,
    DropCall,
    RepeatCall,
    SwapCalls,
    ChangeArgument,
    AddCall,
    EmptyReply,
    DropContext,
    AddPassage,
    RaiseUsage,
}

/// A mutation that replaces one range of a text.
#[derive(Clone, Debug)]
pub struct Damage {
    pub harm: Harm,
    /// An excerpt of the changed text, for display.
    pub subject: String,
    pub range: Range<usize>,
    pub replacement: String,
}

impl Harm {
    pub fn message(self) -> UiText {
        match self {
            Self::DropSection => tr!(harm_drop_section),
            Self::DropRow => tr!(harm_drop_row),
            Self::RepeatRow => tr!(harm_repeat_row),
            Self::SwapRows => tr!(harm_swap_rows),
            Self::BlankCell => tr!(harm_blank_cell),
            Self::DropItem => tr!(harm_drop_item),
            Self::DropField => tr!(harm_drop_field),
            Self::BlankField => tr!(harm_blank_field),
            Self::ChangeNumber => tr!(harm_change_number),
            Self::InsertForbidden => tr!(harm_insert_forbidden),
            Self::CutShort => tr!(harm_cut_short),
            Self::Pad => tr!(harm_pad),
            Self::Empty => tr!(harm_empty),
            Self::DropCall => tr!(harm_drop_call),
            Self::RepeatCall => tr!(harm_repeat_call),
            Self::SwapCalls => tr!(harm_swap_calls),
            Self::ChangeArgument => tr!(harm_change_argument),
            Self::AddCall => tr!(harm_add_call),
            Self::EmptyReply => tr!(harm_empty_reply),
            Self::DropContext => tr!(harm_drop_context),
            Self::AddPassage => tr!(harm_add_passage),
            Self::RaiseUsage => tr!(harm_raise_usage),
        }
    }
}

impl Damage {
    fn new(harm: Harm, subject: &str, range: Range<usize>, replacement: impl Into<String>) -> Self {
        let subject =
            subject.trim_start().lines().next().unwrap_or_default().trim_end().chars().take(EXCERPT_LENGTH).collect();
        Self { harm, subject, range, replacement: replacement.into() }
    }

    pub fn apply(&self, text: &str) -> String {
        [&text[..self.range.start], &self.replacement, &text[self.range.end..]].concat()
    }
}

pub fn damages(text: &str, layout: &Layout) -> Vec<Damage> {
    let mut damages = Vec::new();
    for (harm, places) in [
        (Harm::DropSection, &layout.sections),
        (Harm::DropRow, &layout.rows),
        (Harm::BlankCell, &layout.cells),
        (Harm::DropItem, &layout.items),
    ] {
        damages.extend(spread(places).map(|place| Damage::new(harm, &text[place.clone()], place.clone(), "")));
    }
    damages.extend(row_damages(text, &layout.rows));
    damages.extend(field_damages(text));
    damages.extend(spread(&numbers(text)).map(|number| {
        let changed = format!("9{}", &text[number.clone()]);
        Damage::new(Harm::ChangeNumber, &format!("{} → {changed}", &text[number.clone()]), number.clone(), changed)
    }));
    let (middle, end) = (text.floor_char_boundary(text.len() / 2), text.len());
    damages.push(Damage::new(Harm::CutShort, &text[middle..], middle..end, ""));
    damages.push(Damage::new(Harm::Pad, "", end..end, format!("\n\n{text}").repeat((PADDED_SIZE / (end + 2)).max(1))));
    damages.push(Damage::new(Harm::Empty, "", 0..end, ""));
    damages.retain(|damage| text[damage.range.clone()] != damage.replacement && !text.is_empty());
    damages
}

fn row_damages(text: &str, rows: &[Range<usize>]) -> Vec<Damage> {
    let trimmed = |row: &Range<usize>| {
        let start = row.end - text[row.clone()].trim_start().len();
        start..start + text[row.clone()].trim().len()
    };
    let Some(first) = rows.first().map(trimmed) else { return Vec::new() };
    let upper = &text[first.clone()];
    let repeated = Damage::new(Harm::RepeatRow, upper, first.end..first.end, format!("\n{upper}"));
    let swapped = rows.get(1).map(trimmed).filter(|second| first.end <= second.start).map(|second| {
        let rows = [&text[second.clone()], &text[first.end..second.start], upper].concat();
        Damage::new(Harm::SwapRows, upper, first.start..second.end, rows)
    });
    [repeated].into_iter().chain(swapped).collect()
}

/// Returns mutations that insert `forbidden` in each kind of place that a check might look, starting with the end.
pub fn insertions(text: &str, layout: &Layout, forbidden: &str) -> Vec<Damage> {
    let ends =
        |places: &[Range<usize>]| spread(places).map(|place| text[..place.end].trim_end().len()).collect::<Vec<_>>();
    let strings: Vec<_> = text
        .match_indices("\": \"")
        .chain(text.match_indices("\":\""))
        .map(|(at, opening)| at + opening.len())
        .collect();
    let places = [
        vec![text.trim_end().len()],
        ends(&layout.sections),
        ends(&layout.cells),
        ends(&layout.items),
        spread(&strings).copied().collect(),
        vec![0],
    ];
    places
        .concat()
        .into_iter()
        .map(|at| Damage::new(Harm::InsertForbidden, forbidden, at..at, format!(" {forbidden} ")))
        .collect()
}

pub fn spread<T>(all: &[T]) -> impl Iterator<Item = &T> {
    all.iter().step_by(all.len().div_ceil(MOST_OF_A_KIND).max(1))
}

fn numbers(text: &str) -> Vec<Range<usize>> {
    let number = regex::Regex::new(r"[0-9]+(?:[.,][0-9]+)*").expect("the pattern is valid");
    let is_list_marker = |range: &Range<usize>| {
        (range.start == 0 || text[..range.start].ends_with('\n')) && text[range.end..].starts_with(['.', ')', '、'])
    };
    number.find_iter(text).map(|found| found.range()).filter(|range| !is_list_marker(range)).collect()
}

/// Finds the JSON between the outermost brackets of the text, or else of its first fenced block.
fn find_json(text: &str) -> Option<(Range<usize>, Value)> {
    let within = |from: usize, to: usize| {
        let range = from + text[from..to].find(['{', '['])?..from + text[from..to].rfind(['}', ']'])? + 1;
        Some((range.clone(), serde_json::from_str(text.get(range)?).ok()?))
    };
    let mut fences = text.match_indices("```").map(|(at, _)| at);
    within(0, text.len()).or_else(|| within(fences.next()?, fences.next()?))
}

fn field_damages(text: &str) -> Vec<Damage> {
    let Some((range, json)) = find_json(text) else { return Vec::new() };
    // Keep the layout. Reformatted JSON could fail a limit on lines or length, and so seem to be caught.
    let is_laid_out = text[range.clone()].contains('\n');
    let mut fields = Vec::new();
    collect_fields(&json, "", &mut fields);
    let damaged = |(parent, key): &(String, &str), harm: Harm| {
        let mut json = json.clone();
        let object = json.pointer_mut(parent)?.as_object_mut()?;
        let before =
            if harm == Harm::DropField { object.shift_remove(*key) } else { object.insert(key.to_string(), "".into()) };
        let subject = format!("{parent}/{key}");
        let written = if is_laid_out { format!("{json:#}") } else { json.to_string() };
        (harm == Harm::DropField || before? != "").then(|| Damage::new(harm, &subject[1..], range.clone(), written))
    };
    [Harm::DropField, Harm::BlankField]
        .iter()
        .flat_map(|&harm| spread(&fields).filter_map(move |field| damaged(field, harm)))
        .collect()
}

/// Collects each field as its object's JSON Pointer and its key. Only the first element of an array is visited.
fn collect_fields<'a>(value: &'a Value, pointer: &str, fields: &mut Vec<(String, &'a str)>) {
    match value {
        Value::Object(object) => {
            for (key, value) in object {
                fields.push((pointer.into(), key));
                collect_fields(value, &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), fields);
            }
        }
        Value::Array(items) => {
            items.iter().take(1).for_each(|first| collect_fields(first, &format!("{pointer}/0"), fields))
        }
        _ => {}
    }
}
