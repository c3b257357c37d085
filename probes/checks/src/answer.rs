//! Evaluates a check against an output.

use std::borrow::Cow;

use serde_json::Value;
use specprobe_types::record::Answer;
use specprobe_types::text::Language;

use super::document::{Piece, Shape};
use super::finding::{Finding, Found, Truth, excerpt};
use super::fold::{Needle, fold, is_edge};
use super::name::Name;
use super::prose::{self, LineKind};
use super::{
    Bounds, Check, Count, Document, Form, Recorded, Step, Test, Text, Unit, arrangement, calls, dates, label, scope,
    values,
};

#[derive(Clone, Copy, Default)]
pub(super) struct Context<'p> {
    pub prompt: &'p str,
    pub language: Language,
    /// Whether the check is inside a `not`, so that what it tests for is forbidden rather than required.
    pub is_negated: bool,
}

impl Context<'_> {
    /// Prefixes a finding's evidence with the piece that it is about, such as "2 of 5".
    pub fn placed(&self, finding: Finding, pieces: &[Piece], index: usize) -> Finding {
        let (piece, number, count) = (pieces[index], index + 1, pieces.len());
        let place = match (piece.name_as_part(self.language), piece.label, count) {
            (Some(part), ..) => part,
            (_, _, 1) => return finding,
            (_, "", _) => say!(self.language, "{number} of {count}", "第 {number} 个（共 {count} 个）"),
            (_, label, _) => excerpt(label),
        };
        let evidence = format!("{place}{}{}", self.language.pick(": ", "："), finding.evidence);
        if finding.quote.is_some() {
            Finding { evidence, ..finding }
        } else {
            Finding { evidence, ..finding }.quoting(piece.passage())
        }
    }

    /// Appends the required bounds to a measurement, unless the check is negated.
    pub fn measured(&self, fact: String, bounds: &Bounds, whole: bool) -> String {
        if self.is_negated {
            return fact;
        }
        let demand = bounds.demand(whole, self.language);
        say!(self.language, "{fact}, {demand}", "{fact}，{demand}")
    }

    /// Combines findings into one that holds if at least `needed` of them hold.
    fn enough(&self, needed: usize, mut findings: Vec<Finding>) -> Finding {
        findings.sort_by_key(|finding| finding.truth);
        let Some(&Finding { truth, .. }) = findings.get(needed.saturating_sub(1)) else {
            return Finding::unknown(say!(self.language, "too few checks to choose from", "可选的检查不足"));
        };
        let is_lacking = truth == Truth::Fails && findings.iter().any(|finding| finding.truth == Truth::Missing);
        let truth = if is_lacking { Truth::Missing } else { truth };
        findings.retain(|finding| finding.truth.min(Truth::Fails) == truth.min(Truth::Fails));
        let shown: Vec<_> = findings.iter().take(4).map(|finding| finding.evidence.as_str()).collect();
        let evidence =
            shown.join(self.language.pick("; ", "；")) + if findings.len() > shown.len() { "…" } else { "" };
        let quoted = findings.into_iter().find(|finding| finding.quote.is_some());
        let (quote, near) = quoted.map(|finding| (finding.quote, finding.near)).unwrap_or_default();
        Finding { truth, evidence, quote, near }
    }
}

impl Check {
    /// Answers the check, with evidence in `language`.
    pub fn answer(&self, document: &Document, language: Language) -> Answer {
        let context = Context { prompt: document.sample.prompt(), language, is_negated: false };
        let answer = self.answer_from(self.find(&[document.root()], &context), document);
        Answer { labels: self.labels(document.root(), answer.verdict, &context).map(Box::new), ..answer }
    }

    /// Returns the offset in the sample's answer from which to search for the check's quote, since the same words may
    /// also appear earlier.
    pub fn quote_offset(&self, document: &Document, language: Language) -> Option<usize> {
        let context = Context { prompt: document.sample.prompt(), language, is_negated: false };
        let answer = document.sample.answer();
        let offset = self.find(&[document.root()], &context).near.checked_sub(answer.as_ptr().addr())?;
        answer.is_char_boundary(offset).then_some(offset)
    }

    /// Converts a finding to an answer. The quote is dropped unless it comes from the output itself.
    pub(super) fn answer_from(&self, finding: Finding, document: &Document) -> Answer {
        let is_output = |quote: &String| {
            self.reads_only_words() && (!self.reads(Recorded::Replies) || document.root().text.contains(quote))
        };
        Finding { quote: finding.quote.filter(is_output), ..finding }.into()
    }

    pub(super) fn find(&self, from: &[Piece], context: &Context) -> Finding {
        let pieces = match self.scope.as_slice() {
            [] => Cow::Borrowed(from),
            steps => match scope::select(steps, from, context) {
                Ok(pieces) => Cow::Owned(pieces),
                Err(lack) => return lack,
            },
        };
        let find = |pieces: &[Piece]| match self.test.find(pieces, context).unwrap_or_else(|early| early) {
            found if found.truth > Truth::Unknown && self.mistakes_prose_for_a_value(pieces[0]) => {
                found.referred(context.language)
            }
            found => found.or_near(pieces[0].text, &pieces[0].source.text),
        };
        if pieces.len() == 1 && !std::ptr::eq(pieces[0].source, from[0].source) {
            return context.placed(find(&pieces), &pieces, 0);
        }
        if pieces.len() == 1 || self.test.is_of_all() {
            return find(&pieces);
        }
        let findings = pieces.chunks(1).map(find).enumerate();
        let count = pieces.len();
        match findings.reduce(|worst, next| if next.1.truth > worst.1.truth { next } else { worst }) {
            Some((index, finding)) if finding.truth != Truth::Holds || context.is_negated => {
                context.placed(finding, &pieces, index)
            }
            _ => Finding::new(true, say!(context.language, "true of all {count}", "全部 {count} 个均符合")),
        }
    }

    /// Returns whether an implied name selected prose, as in "Status: open since May", when the test needs one value.
    fn mistakes_prose_for_a_value(&self, piece: Piece) -> bool {
        matches!(self.scope.last(), Some(step @ Step::IfPresent(_)) if step.unit().is_none())
            && self.test.is_of_a_value()
            && matches!(piece.shape, Shape::Text)
            && piece.text.trim().trim_end_matches(['.', '。']).contains([' ', '\n', '(', '（', '，'])
    }
}

impl Test {
    /// Returns whether the test applies to all the selected values together, rather than to each one.
    pub(super) fn is_of_all(&self) -> bool {
        let is_of_all = |check: &Check| check.scope.is_empty() && check.test.is_of_all();
        match self {
            Self::All(parts) | Self::Any(parts) | Self::AtLeast { of: parts, .. } => parts.iter().any(is_of_all),
            Self::Not(check) => is_of_all(check),
            _ => matches!(
                self,
                Self::Sum(_) | Self::Sorted(_) | Self::Dated(_) | Self::Is(Form::Unique | Form::Totalled)
            ),
        }
    }

    /// Returns whether the test treats a whole piece as a single value.
    fn is_of_a_value(&self) -> bool {
        use Form::*;
        matches!(
            self,
            Self::OneOf(_) | Self::Equals(_) | Self::Value(_) | Self::Sum(_) | Self::Sorted(_) | Self::Dated(_)
        ) || matches!(self, Self::Is(Number | Integer | Boolean | Array | Object | Null | Date | Url | Email | Unique))
    }

    /// Evaluates the test. `pieces` has exactly one element unless [`Self::is_of_all`] is true.
    fn find(&self, pieces: &[Piece], context: &Context) -> Found {
        let (piece, language) = (pieces[0], context.language);
        pieces.iter().try_for_each(|piece| piece.ensure_recorded(language))?;
        let findings = |checks: &[Check]| checks.iter().map(|check| check.find(pieces, context)).collect();
        Ok(match self {
            Self::All(parts) => context.enough(parts.len(), findings(parts)),
            Self::Any(parts) => context.enough(1, findings(parts)),
            Self::AtLeast { count, of } => context.enough(*count, findings(of)),
            Self::Not(check) => check.find(pieces, &Context { is_negated: !context.is_negated, ..*context }).negated(),
            Self::Count(count) => count.find(piece, context)?,
            Self::Contains(text) => contains(piece, text, false, language)?,
            Self::Mentions(text) => contains(piece, text, text.has_forms(), language)?,
            Self::Equals(text) => {
                let (value, wanted) = (piece.readable(), &text.filled(language)?.text);
                let shown = excerpt(&value);
                Finding::new(value.trim() == wanted.trim(), say!(language, "is {shown}", "值为{shown}"))
                    .quoting(piece.passage())
            }
            Self::EqualsJson(json) => json.test(piece, language)?,
            Self::Label(label) => match one_of(piece, std::slice::from_ref(label), language)? {
                found if label::may_stand_in(label, piece, language)? => found.referred(language),
                found => found,
            },
            Self::Near(near) => near.test(piece, language)?,
            Self::StartsWith(text) => edge(piece, text, true, language)?,
            Self::EndsWith(text) => edge(piece, text, false, language)?,
            Self::Matches(pattern) => match pattern.regex(language)?.find(unemphasised(piece, &piece.marked_up())) {
                Some(found) => {
                    let shown = excerpt(found.as_str());
                    Finding::new(true, say!(language, "found {shown}", "出现了{shown}")).quoting(found.as_str())
                }
                None => {
                    let (shown, pattern) = (excerpt(&piece.readable()), pattern.as_str());
                    Finding::new(
                        false,
                        say!(language, "no match for /{pattern}/ in {shown}", "{shown}不匹配 /{pattern}/"),
                    )
                }
            },
            Self::OneOf(options) => one_of(piece, options, language)?,
            Self::Has(places) => context
                .enough(places.len(), places.iter().map(|place| arrangement::has(piece, place, context)).collect()),
            Self::HasOnly(places) => arrangement::has_only(piece, places, context)?,
            Self::InOrder(places) => arrangement::in_order(piece, places, false, context)?,
            Self::Consecutive(places) => arrangement::in_order(piece, places, true, context)?,
            Self::Value(bounds) => {
                let value = values::number_in(piece, bounds.in_full, language)?;
                let evidence = context.measured(say!(language, "is {value}", "值为 {value}"), bounds, false);
                Finding::new(bounds.allow(value, false, language)?, evidence).quoting(piece.passage())
            }
            Self::Sum(bounds) => {
                let sum = values::sum(&members(pieces, language)?, bounds.in_full, language)?;
                let evidence = context.measured(say!(language, "adds up to {sum}", "总和为 {sum}"), bounds, false);
                Finding::new(bounds.allow(sum, false, language)?, evidence)
            }
            Self::Sorted(order) => order.test(&members(pieces, language)?, language)?,
            Self::Dated(period) => period.test(pieces, language)?,
            Self::Is(Form::Unique) => values::unique(&members(pieces, language)?, language),
            Self::Is(Form::Totalled) => values::totalled(pieces, language)?,
            Self::Is(form) => form.test(piece, context)?,
            Self::DateFormat(layout) => dates::test_layout(piece, layout, language)?,
            Self::OnlyPunctuation(allowed) => only_punctuation(piece, allowed, language)?,
            Self::Language(output_language) => output_language.test(&piece.readable(), language),
            Self::Schema(schema) => match schema.violation(piece.json(language)?) {
                Some(violation) => Finding::new(false, violation),
                None => Finding::new(true, say!(language, "fits the schema", "符合 JSON Schema")),
            },
            Self::Calls(calls) => calls.test(piece, context)?,
            Self::CallsOnly(allowed) => calls::only(allowed, piece, context)?,
            Self::CallsInOrder(expected) => calls::in_order(expected, piece, context)?,
            Self::CallsExactly(expected) => calls::exactly(expected, piece, context)?,
            Self::Usage(allowance) => allowance.test(piece, context)?,
        })
    }
}

/// Returns the values in a selection. A single array or list is expanded into its items.
pub(super) fn members<'d>(pieces: &[Piece<'d>], language: Language) -> Found<Vec<Piece<'d>>> {
    match pieces {
        [only] if matches!(only.shape, Shape::Text | Shape::Table(_) | Shape::Json(Value::Array(_))) => {
            let items = Unit::Items.pieces(*only, language)?;
            let is_lone_value = matches!(only.shape, Shape::Text) && !only.is_whole() && only.label.is_empty();
            match items.is_empty() {
                true if is_lone_value => Ok(pieces.to_vec()),
                true => Err(Finding::missing(say!(language, "no items", "没有条目"))),
                false => Ok(items),
            }
        }
        _ => Ok(pieces.to_vec()),
    }
}

impl Count {
    /// Returns the number of matching units, a passage to quote, and the finding for the first unit that did not match.
    pub(super) fn tally(&self, piece: Piece, context: &Context) -> Found<(usize, Option<String>, Option<Finding>)> {
        let Some(filter) = &self.filter else {
            return self.of.count(piece, context.language).map(|(count, first)| (count, first, None));
        };
        let (mut count, mut first, mut miss) = (0, None, None);
        for piece in self.of.pieces(piece, context.language)? {
            let finding = filter.find(&[piece], context);
            match finding.truth {
                Truth::Referred | Truth::Unrecorded | Truth::Unknown => return Err(finding),
                Truth::Holds => {
                    count += 1;
                    first.get_or_insert_with(|| piece.passage().to_owned());
                }
                // A row that lacks the filtered part is an error. A table or section that lacks it just does not match.
                Truth::Missing if matches!(self.of, Unit::Rows) => return Err(finding),
                Truth::Fails | Truth::Missing => miss = miss.or(Some(finding)),
            }
        }
        Ok((count, first, miss))
    }

    fn find(&self, piece: Piece, context: &Context) -> Found {
        let language = context.language;
        let (count, first, miss) = self.tally(piece, context)?;
        let holds = self.bounds.allow(count as f64, true, language)?;
        if count == 0
            && matches!(self.of, Unit::Rows | Unit::Columns | Unit::Cells)
            && piece.tables().is_empty()
            && matches!(piece.shape, Shape::Text)
            && piece.json(language).is_err()
        {
            return Err(Finding::missing(say!(language, "no table", "没有表格")));
        }
        let unit = self.of.name(count != 1, language);
        let fact = match (&self.filter, miss.filter(|_| count == 0)) {
            (_, Some(miss)) if !holds && self.of != Unit::Passages && self.of != Unit::Replies => {
                return Ok(Finding { truth: Truth::Fails, ..miss });
            }
            (Some(_), _) => say!(language, "{count} such {unit}", "符合条件的有 {count} {unit}"),
            (None, _) => format!("{count} {unit}"),
        };
        Ok(Finding::new(holds, context.measured(fact, &self.bounds, true)).quoting(&first.unwrap_or_default()))
    }
}

fn contains(piece: Piece, text: &Text, in_any_form: bool, language: Language) -> Found {
    let needle = &text.filled(language)?.needle;
    let find = |needle: &Needle| piece.search(needle, true, 1).1;
    let inflected = || needle.inflections().iter().find_map(|form| find(&Needle::new(form)));
    Ok(match find(needle).or_else(|| in_any_form.then(inflected)?) {
        Some((at, passage)) => Finding::new(true, say!(language, "found {text}", "出现了{text}"))
            .quoting(piece.text.get(at..at + passage.len()).filter(|own| *own == passage).unwrap_or(&passage)),
        None => Finding::new(false, say!(language, "{text} not found", "没有出现{text}")),
    })
}

/// Tests whether a piece starts or ends with `text`, ignoring emphasis, quotation marks and a final full stop.
fn edge(piece: Piece, text: &Text, at_start: bool, language: Language) -> Found {
    let (needle, readable) = (&text.filled(language)?.needle, piece.readable());
    let mut lines = prose::lines(&readable).filter(|line| {
        line.kind != LineKind::Gap || line.whole.starts_with("```") || needle.is_markup && !line.whole.is_empty()
    });
    let line = if at_start { lines.next() } else { lines.last() };
    let Some((line, range)) = line.and_then(|line| Some((line, prose::range_in(&readable, line.whole)?))) else {
        return Ok(Finding::new(false, say!(language, "is empty", "为空")));
    };
    let reach = 4 * needle.text.len() + 200;
    let near = |from: usize| match at_start {
        true => &readable[from..readable.floor_char_boundary(from + reach)],
        false => &readable[readable.ceil_char_boundary(range.end.saturating_sub(reach))..range.end],
    };
    let is_at_edge = |near: &str| {
        let folded = if needle.is_markup { near.into() } else { fold(near) };
        let is_trim = |c: char| {
            " \"'_「」『』《》".contains(c)
                || !at_start && needle.text.ends_with(char::is_alphanumeric) && ".。!?".contains(c)
        };
        let ends = if at_start {
            [folded.as_str(), folded.trim_start_matches(is_trim)]
        } else {
            [folded.as_str(), folded.trim_end_matches(is_trim)]
        };
        // A code such as T12 is matched by its characters, whereas prose is matched by whole words.
        let is_code = matches!(piece.shape, Shape::Cell(..) | Shape::Json(_)) && !folded.contains(' ');
        let by_value = needle.has_numbers() && !is_code;
        ends.iter().any(|end| match at_start {
            true if by_value => needle.find_in(end, true).any(|found| found.start == 0),
            false if by_value => needle.find_in(end, true).any(|found| found.end == end.len()),
            true => end.starts_with(&needle.text) && (is_code || is_edge(end, needle.text.len())),
            false => end.ends_with(&needle.text) && (is_code || is_edge(end, end.len() - needle.text.len())),
        })
    };
    let holds = is_at_edge(near(range.start)) || at_start && is_at_edge(near(range.end - line.content.len()));
    let tail = line.whole.char_indices().rev().nth(39).map_or(line.whole, |(at, _)| &line.whole[at..]);
    let passage = if at_start { line.whole } else { tail };
    let shown = excerpt(passage);
    let evidence = if at_start {
        say!(language, "starts with {shown}", "开头是{shown}")
    } else {
        say!(language, "ends with {shown}", "结尾是{shown}")
    };
    Ok(Finding::new(holds, evidence).quoting(passage))
}

/// Strips bold or backticks from a table cell, since they do not change its value.
fn unemphasised<'t>(piece: Piece, text: &'t str) -> &'t str {
    let bare = text.trim_matches(['*', '`']);
    if matches!(piece.shape, Shape::Cell(..)) && bare == piece.text { bare } else { text.trim() }
}

fn one_of(piece: Piece, options: &[Text], language: Language) -> Found {
    let value = label::plain(&fold(&piece.readable()));
    let is_section = matches!(piece.shape, Shape::Text) && !piece.is_whole() && !piece.label.is_empty();
    let mut holds = false;
    for option in options {
        // A section is matched by its heading.
        holds |= is_section && option.filled(language)?.name.likeness(&Name::new(piece.label)).is_some();
        holds |= label::plain(&option.filled(language)?.needle.text) == value;
    }
    let shown = if is_section { excerpt(piece.label) } else { excerpt(&piece.readable()) };
    Ok(Finding::new(holds, say!(language, "is {shown}", "值为{shown}")).quoting(piece.passage()))
}

fn only_punctuation(piece: Piece, allowed: &str, language: Language) -> Found {
    let alike = |marks: &str| fold(marks).replace('。', ".");
    let (allowed, text) = (alike(allowed), piece.readable());
    let marks = Unit::PunctuationMarks.spans(&text, language)?.unwrap_or_default();
    Ok(match marks.into_iter().find(|mark| !allowed.contains(&alike(mark))) {
        Some(mark) => Finding::new(false, say!(language, "found “{mark}”", "出现了“{mark}”")).quoting(mark),
        None => Finding::new(true, say!(language, "no other punctuation", "没有其他标点")),
    })
}
