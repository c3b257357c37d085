//! Parses dates, and tests their format and range.

use jiff::civil::Date;
use jiff::fmt::strtime::BrokenDownTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::text::Language;

use super::document::{Piece, Shape};
use super::finding::{Finding, Found, excerpt};
use super::unit::pattern;
use super::{Text, Unit};

/// Unambiguous date formats.
const PLAIN_LAYOUTS: [&str; 11] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y 年 %m 月 %d 日",
    "%d %B %Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%d %b %Y",
    "%b %d, %Y",
    "%b %d %Y",
    "%d.%m.%Y",
];

/// The competing interpretations of dates such as 03/04/2026 and 03/04/26.
const RIVAL_LAYOUTS: [&str; 7] = ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d"];

/// A date, and the text after it, which may be a time.
pub(super) type Moment<'t> = (Date, &'t str);

fn day_as<'t>(layout: &str, text: &'t str) -> Option<Moment<'t>> {
    let (parsed, length) = BrokenDownTime::parse_prefix(layout, text).ok()?;
    let rest = text.get(length..).filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))?;
    Some((parsed.to_date().ok().filter(|date| date.year() > 999)?, rest))
}

/// Parses an unambiguous date at the start of `text`, and returns it with the rest of the text.
pub fn leading_day(text: &str) -> Option<(Date, &str)> {
    PLAIN_LAYOUTS.iter().find_map(|layout| day_as(layout, text))
}

/// Returns each interpretation under which all the values are valid dates. A single 25/04/2026 shows that the other
/// values are also day first.
pub(super) fn readings<'t>(values: &[&'t str]) -> Vec<Vec<Moment<'t>>> {
    let is_whole = |(_, time): &Moment| time.is_empty() || time.starts_with([' ', 'T', 't']);
    let read = |rival: Option<&str>| -> Option<Vec<_>> {
        let moment = |value: &&'t str| leading_day(value).or_else(|| day_as(rival?, value)).filter(is_whole);
        values.iter().map(moment).collect()
    };
    match read(None) {
        Some(plain) => vec![plain],
        None => RIVAL_LAYOUTS.into_iter().filter_map(|rival| read(Some(rival))).collect(),
    }
}

/// Both days are included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Period {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub from: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub to: Option<Date>,
}

impl Period {
    pub(super) fn describe(&self, language: Language) -> String {
        match (self.from, self.to) {
            (Some(from), Some(to)) => say!(language, "from {from} to {to}", "在 {from} 至 {to} 之间"),
            (Some(from), None) => say!(language, "on or after {from}", "不早于 {from}"),
            (None, Some(to)) => say!(language, "on or before {to}", "不晚于 {to}"),
            (None, None) => say!(language, "at any time", "不限"),
        }
    }

    pub(super) fn test(&self, pieces: &[Piece], language: Language) -> Found {
        let texts: Vec<_> = pieces.iter().map(Piece::readable).collect();
        let mut dates = Vec::new();
        for (piece, text) in pieces.iter().zip(&texts) {
            match Unit::Dates.spans(text, language)?.unwrap_or_default() {
                found if found.is_empty() => return Err(no_date(language).quoting(piece.passage())),
                found => dates.extend(found),
            }
        }
        let is_outside =
            |(day, _): &Moment| self.from.is_some_and(|from| *day < from) || self.to.is_some_and(|to| *day > to);
        let strays: Vec<_> = readings(&dates).iter().map(|days| days.iter().position(is_outside)).collect();
        let period = self.describe(language);
        match agreed(&strays) {
            Some(None) => Ok(Finding::new(true, say!(language, "every date is {period}", "日期均{period}"))),
            Some(Some(index)) => {
                let shown = excerpt(dates[index]);
                Ok(Finding::new(
                    false,
                    say!(language, "{shown} is not {period}", "{shown}不在要求的范围内（{period}）"),
                )
                .quoting(dates[index]))
            }
            None => Err(Finding::unknown(say!(
                language,
                "code cannot tell which days these are; a judge can",
                "代码无法判断这些日期是哪一天，需要评审模型"
            ))),
        }
    }
}

/// Returns the first interpretation's result if all of them agree on whether there is a fault, or else `None`.
pub(super) fn agreed(faults: &[Option<usize>]) -> Option<Option<usize>> {
    faults.first().copied().filter(|first| faults.iter().all(|other| other.is_some() == first.is_some()))
}

fn no_date(language: Language) -> Finding {
    Finding::missing(say!(language, "no date found", "没有找到日期"))
}

/// Converts a format such as `YYYY-MM-DD HH:mm` to `strftime` notation.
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

pub(super) fn test_layout(piece: Piece, layout: &Text, language: Language) -> Found {
    let written = &layout.filled(language)?.text;
    let is_iso = written.to_lowercase().starts_with("iso");
    let format = strftime(if is_iso { "YYYY-MM-DD" } else { written });
    let fits = |text: &str| {
        let text = text.split_once('T').filter(|(_, time)| is_iso && time.contains(':')).map_or(text, |(day, _)| day);
        // Parsing accepts a missing leading zero, so reformat the date and compare. 年月日 needs no zeros.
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
        (None, None) => Err(no_date(language)),
    }
}
