//! Cells and fields as numbers and dates, and tests of several together.

use std::cmp::Ordering;
use std::collections::HashSet;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_library::text::Language;

use super::document::{Piece, Shape};
use super::finding::{Finding, Found, excerpt};
use super::fold::fold;
use super::unit::pattern;
use super::{Text, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Ascending,
    Descending,
    /// In one direction or the other.
    Either,
}

/// The one number in a text such as `1,200`, `¥3.5万` or `92%`.
pub(super) fn number(text: &str) -> Option<f64> {
    if let Ok(number) = text.trim().parse::<f64>() {
        return number.is_finite().then_some(number);
    }
    let folded = fold(text).replace('−', "-");
    let amount = pattern!(
        r"^(?:约|~|usd|eur|rmb|cny|us)? ?([-+]?) ?[$€£¥]? ?(-?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?) ?(万|亿|千|(?:k|m|bn|million|billion)(?-u:\b))?(?:[^0-9]*|/[0-9]+)$"
    );
    let found = amount.captures(&folded)?;
    let scale = match found.get(3).map(|scale| scale.as_str()) {
        Some("k" | "千") => 1e3,
        Some("万") => 1e4,
        Some("million") => 1e6,
        // Otherwise metres or minutes.
        Some("m") if folded.contains(['$', '€', '£']) => 1e6,
        Some("亿") => 1e8,
        Some("bn" | "billion") => 1e9,
        _ => 1.0,
    };
    let sign = if &found[1] == "-" { -1.0 } else { 1.0 };
    Some(sign * scale * found[2].replace(',', "").parse::<f64>().ok()?).filter(|number| number.is_finite())
}

/// Without the error that binary fractions add, so that 0.1 + 0.2 is 0.3.
pub(super) fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

pub(super) fn number_in(piece: Piece, language: Language) -> Found<f64> {
    let text = piece.readable();
    number(&text).ok_or_else(|| {
        let shown = excerpt(&text);
        Finding::missing(say!(language, "{shown} is not a number", "{shown}不是数字")).quoting(piece.passage())
    })
}

pub(super) fn sum(pieces: &[Piece], language: Language) -> Found<f64> {
    pieces.iter().map(|piece| number_in(*piece, language)).sum::<Found<f64>>().map(tidy)
}

const DATE_LAYOUTS: [&str; 9] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%d %B %Y", "%B %d, %Y", "%d %b %Y", "%b %d, %Y", "%d.%m.%Y"];

/// A day that exists, perhaps followed by a time, in a layout that can be read only one way.
pub(super) fn date(text: &str) -> Option<(Date, &str)> {
    DATE_LAYOUTS.iter().find_map(|layout| {
        let (parsed, length) = jiff::fmt::strtime::BrokenDownTime::parse_prefix(layout, text).ok()?;
        let rest = text.get(length..).filter(|rest| rest.is_empty() || rest.starts_with([' ', 'T', 't']))?;
        Some((parsed.to_date().ok().filter(|date| date.year() > 999)?, rest))
    })
}

/// `YYYY-MM-DD HH:mm` in the notation of `strftime`.
fn strftime(layout: &str) -> String {
    let (mut converted, mut after_hour) = (String::new(), false);
    let letters: Vec<_> = layout.to_lowercase().chars().collect();
    for run in letters.chunk_by(|first, second| first == second) {
        after_hour |= run[0] == 'h';
        match (run[0], run.len()) {
            ('y', 2) => converted += "%y",
            ('y', _) => converted += "%Y",
            ('m', _) if after_hour => converted += "%M",
            ('m', 1) => converted += "%-m",
            ('m', 2) => converted += "%m",
            ('m', 3) => converted += "%b",
            ('m', _) => converted += "%B",
            ('d', 1) => converted += "%-d",
            ('d', _) => converted += "%d",
            ('h', _) => converted += "%H",
            ('s', _) => converted += "%S",
            ('%', _) => converted += "%%",
            _ => converted.extend(run.iter().map(char::to_ascii_uppercase)),
        }
    }
    converted
}

pub(super) fn date_format(piece: Piece, layout: &Text, language: Language) -> Found {
    let written = &layout.filled(language)?.text;
    let is_iso = written.to_lowercase().starts_with("iso");
    let format = strftime(if is_iso { "YYYY-MM-DD" } else { written });
    let fits = |text: &str| {
        let text = text.split_once('T').filter(|(_, time)| is_iso && time.contains(':')).map_or(text, |(day, _)| day);
        // Parsing forgives a missing zero, so the date is written out again. 年月日 needs none.
        let Ok(parsed) = jiff::fmt::strtime::parse(&format, text) else { return false };
        let exists = parsed.year().is_none() || parsed.day().is_none() || parsed.to_date().is_ok();
        exists && (format.contains('月') || parsed.to_string(&format).is_ok_and(|written| written == text))
    };
    let text = piece.readable();
    let is_running_text = match piece.shape {
        Shape::Json(value) => value.is_object() || value.is_array(),
        Shape::Cell(..) => false,
        _ => !fits(text.trim()),
    };
    let dates = match (is_running_text, format.contains("%H")) {
        (false, _) => vec![text.trim()],
        (true, false) => Unit::Dates.spans(&text, language)?.unwrap_or_default(),
        (true, true) if format.starts_with("%H") => pattern!(r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: ?[AaPp][Mm])?")
            .find_iter(&text)
            .map(|time| time.as_str())
            .collect(),
        (true, true) => pattern!(r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}(?:[ T][0-9:]+[0-9]Z?)?")
            .find_iter(&text)
            .map(|time| time.as_str())
            .collect(),
    };
    let layout = layout.as_str();
    match (dates.iter().find(|date| !fits(date)), dates.first()) {
        (Some(date), _) => {
            let shown = excerpt(date);
            Ok(Finding::new(
                false,
                say!(language, "{shown} is not a date as {layout}", "{shown}不是 {layout} 格式的日期"),
            )
            .quoting(date))
        }
        (None, Some(first)) => {
            Ok(Finding::new(true, say!(language, "dates are written as {layout}", "日期均为 {layout} 格式"))
                .quoting(first))
        }
        (None, None) => Err(Finding::missing(say!(language, "no date found", "没有找到日期"))),
    }
}

pub(super) fn unique(pieces: &[Piece], language: Language) -> Finding {
    let (mut seen, count) = (HashSet::new(), pieces.len());
    match pieces.iter().find(|piece| !seen.insert(fold(&piece.readable()))) {
        Some(repeated) => {
            let shown = excerpt(&repeated.readable());
            Finding::new(false, say!(language, "{shown} occurs more than once", "{shown}重复出现"))
                .quoting(repeated.passage())
        }
        None => Finding::new(true, say!(language, "{count} values, all different", "{count} 个值各不相同")),
    }
}

/// Whether a column's total row holds the sum of its cells.
pub(super) fn totalled(cells: &[Piece], language: Language) -> Found {
    let total = cells.first().and_then(|cell| match cell.shape {
        Shape::Cell(table, _, column) => Some(cell.cell(table, table.total.as_ref()?, column)),
        _ => None,
    });
    let total = total.ok_or_else(|| Finding::missing(say!(language, "no total row", "没有合计行")))?;
    let (stated, sum) = (number_in(total, language)?, sum(cells, language)?);
    let evidence =
        say!(language, "the rows add up to {sum}, the total says {stated}", "各行之和为 {sum}，合计为 {stated}");
    Ok(Finding::new(sum == tidy(stated), evidence).quoting(total.passage()))
}

const RANKS: [&[&str]; 4] =
    [&["low", "minor", "低"], &["medium", "moderate", "中"], &["high", "major", "高"], &["critical", "urgent", "紧急"]];

/// What values are compared by: all as dates, or all as numbers or ranks, or else as text with its numbers padded.
fn sort_keys(values: &[String]) -> Option<Vec<(f64, String)>> {
    let all =
        |key: &dyn Fn(&str) -> Option<(f64, String)>| values.iter().map(|value| key(value)).collect::<Option<Vec<_>>>();
    let by_date = |value: &str| date(value).map(|(day, time)| (0.0, format!("{day}{time}")));
    // "March 2026", "Mar 5" or "March", within one year where none is given.
    let by_month = |value: &str| {
        [format!("1 {value}"), format!("{value}, 2000"), format!("1 {value} 2000")].iter().find_map(|day| by_date(day))
    };
    let by_number = |value: &str| Some((number(value)?, String::new()));
    let by_rank = |value: &str| Some((RANKS.iter().position(|words| words.contains(&value))? as f64, String::new()));
    // P0 is the highest priority.
    let by_priority = |value: &str| {
        Some((-f64::from(value.strip_prefix('p')?.parse::<u8>().ok().filter(|level| *level < 6)?), String::new()))
    };
    let by_text = |value: &str| {
        // Code cannot know the order of Chinese words, nor which way 03/04/2026 runs.
        let is_unclear = !value.starts_with(|c: char| c.is_ascii())
            || pattern!(r"^[0-9]{1,2}[-/][0-9]{1,2}[-/]|^[0-9:]+ ?[ap]m").is_match(value);
        let padded = pattern!("[0-9]+").replace_all(value, |digits: &regex::Captures| format!("{:0>12}", &digits[0]));
        (!is_unclear).then(|| (0.0, padded.into_owned()))
    };
    all(&by_date)
        .or_else(|| all(&by_number))
        .or_else(|| all(&by_month))
        .or_else(|| all(&by_rank))
        .or_else(|| all(&by_priority))
        .or_else(|| all(&by_text))
}

pub(super) fn sorted(pieces: &[Piece], order: Order, language: Language) -> Found {
    let values: Vec<_> = pieces.iter().map(|piece| fold(&piece.readable())).collect();
    if let Some(index) = values.iter().position(String::is_empty) {
        let evidence = say!(language, "a value to sort by is empty", "用于排序的值为空");
        return Err(Finding::missing(evidence).quoting(pieces[index].passage()));
    }
    let keys = sort_keys(&values).ok_or_else(|| {
        Finding::unknown(say!(language, "code cannot tell the order of these values", "无法由程序判断这些值的顺序"))
    })?;
    let step = |wrong| keys.windows(2).position(|pair| pair[0].partial_cmp(&pair[1]) == Some(wrong));
    let (fall, rise, count) = (step(Ordering::Greater), step(Ordering::Less), pieces.len());
    let breach = match order {
        Order::Ascending => fall,
        Order::Descending => rise,
        Order::Either => fall.zip(rise).map(|(fall, rise)| fall.max(rise)),
    };
    let Some(index) = breach else {
        return Ok(Finding::new(true, say!(language, "{count} values in order", "{count} 个值顺序正确")));
    };
    let [first, second] = [index, index + 1].map(|index| excerpt(&pieces[index].readable()));
    Ok(Finding::new(false, say!(language, "{first} comes before {second}", "{first}排在{second}之前"))
        .quoting(pieces[index + 1].passage()))
}
