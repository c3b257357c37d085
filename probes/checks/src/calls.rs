//! Tests of tool calls: which were made, how often, in what order and with what arguments.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specprobe_types::text::Language;

use super::answer::Context;
use super::document::Piece;
use super::finding::{Finding, Found, Truth, shortened};
use super::fold::{Needle, fold};
use super::json_value::{Json, Leniency, difference};
use super::literal::Filled;
use super::{Bounds, Check, Text, written};

/// The maximum number of tools named in evidence.
const MOST_NAMED: usize = 6;
/// The maximum number of characters of a call's arguments shown in evidence.
const LONGEST_ARGUMENTS: usize = 120;

/// The calls that fit all that is given. A tool's name alone stands for `{tool: NAME}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
#[schemars(rename = "Calls", transform = written::or_a_name)]
pub struct Calls {
    /// Without it, a call of any tool fits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<Text>,
    /// Arguments that a call has, perhaps beside others. A lone value is one that any argument holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<Json>,
    /// All of a call's arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Json>,
    /// A check that a call's arguments pass.
    #[serde(rename = "where", default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<Check>,
    /// How many such calls there are. With no bound, at least one.
    #[serde(flatten)]
    pub bounds: Bounds,
}

impl From<Text> for Calls {
    fn from(tool: Text) -> Self {
        Self { tool: Some(tool), ..Self::default() }
    }
}

impl Calls {
    pub fn none() -> Self {
        Self { bounds: Bounds::at_most(0.0), ..Self::default() }
    }

    /// Returns the bounds on the number of matching calls. The default is at least one.
    pub(super) fn allowed(&self) -> Bounds {
        if self.bounds.is_open() { Bounds::at_least(1.0) } else { self.bounds.clone() }
    }

    /// Returns whether the arguments are unconstrained, so that any call to the tool matches.
    pub(super) fn takes_any_arguments(&self) -> bool {
        self.with.is_none() && self.arguments.is_none() && self.filter.is_none()
    }

    fn names(&self, call: Piece, language: Language) -> Found<bool> {
        self.tool.as_ref().map_or(Ok(true), |tool| Ok(is_call_of(call, &*tool.filled(language)?)))
    }

    fn fits(&self, call: Piece, context: &Context) -> Found<bool> {
        let language = context.language;
        if !self.names(call, language)? {
            return Ok(false);
        }
        if !self.takes_any_arguments() {
            call.ensure_has_arguments(language)?;
        }
        // Arguments that are not JSON have no values.
        let given = || call.json(language).ok();
        if let Some(with) = &self.with {
            let wanted = with.filled(language)?;
            if !given().is_some_and(|given| has(given, wanted)) {
                return Ok(false);
            }
        }
        if let Some(arguments) = &self.arguments {
            let wanted = arguments.filled(language)?;
            if given().is_none_or(|given| difference(wanted, given, Leniency::Spelling).is_some()) {
                return Ok(false);
            }
        }
        match self.filter.as_ref().map(|filter| filter.find(&[call], context)) {
            Some(finding) if finding.truth != Truth::Holds && finding.truth < Truth::Fails => Err(finding),
            finding => Ok(finding.is_none_or(|finding| finding.truth == Truth::Holds)),
        }
    }

    /// Fails early if a variable has no value, whether or not any call was made.
    fn ensure_filled(&self, language: Language) -> Found<()> {
        self.tool.iter().try_for_each(|tool| tool.filled(language).map(drop))?;
        self.with.iter().chain(&self.arguments).try_for_each(|json| json.filled(language).map(drop))
    }

    /// Returns the matching calls, and a finding for each call whose match could not be decided.
    pub(super) fn tally<'d>(&self, piece: Piece<'d>, context: &Context) -> Found<(Vec<Piece<'d>>, Vec<Finding>)> {
        self.ensure_filled(context.language)?;
        let (mut fitting, mut doubts) = (Vec::new(), Vec::new());
        for call in piece.calls(context.language)? {
            match self.fits(call, context) {
                Ok(fits) => fitting.extend(fits.then_some(call)),
                Err(doubt) => doubts.push(context.placed(doubt, &[call], 0)),
            }
        }
        Ok((fitting, doubts))
    }

    pub(super) fn test(&self, piece: Piece, context: &Context) -> Found {
        let (language, calls) = (context.language, piece.calls(context.language)?);
        let (fitting, mut doubts) = self.tally(piece, context)?;
        let (count, allowed) = (fitting.len(), self.allowed());
        let holds = allowed.allow(count as f64, true, language)?;
        let changes_verdict = |more| allowed.allow((count + more) as f64, true, language).is_ok_and(|it| it != holds);
        if (1..=doubts.len()).any(changes_verdict) {
            return Err(doubts.remove(0));
        }
        let fact = match (fitting.first(), &self.tool) {
            (None, _) => self.absence(&calls, language),
            (Some(_), None) if self.takes_any_arguments() => {
                let (names, s) = (names(&fitting, language), if count == 1 { "" } else { "s" });
                say!(language, "made {count} tool call{s} ({names})", "共调用工具 {count} 次（{names}）")
            }
            (Some(&first), _) => {
                let call = if self.takes_any_arguments() { first.label.into() } else { shown(first) };
                let times = if count == 1 { "once".into() } else { format!("{count} times") };
                say!(language, "called {call} {times}", "调用了 {call} {count} 次")
            }
        };
        let states_a_number = !self.bounds.is_open() && allowed.range(true).1 > 0.0;
        Ok(Finding::new(holds, if states_a_number { context.measured(fact, &allowed, true) } else { fact }))
    }

    /// Describes what was called instead of the expected call.
    fn absence(&self, calls: &[Piece], language: Language) -> String {
        let (wanted, others) = (self.describe_one(language), called(calls, language));
        match calls.iter().find(|call| self.names(**call, language).is_ok_and(|is_named| is_named)) {
            _ if calls.is_empty() => others,
            Some(&nearest) => {
                let nearest = shown(nearest);
                say!(language, "no call of {wanted}; called {nearest}", "没有调用{wanted}；实际调用了 {nearest}")
            }
            None => say!(language, "no call of {wanted}; {others}", "没有调用{wanted}；实际{others}"),
        }
    }

    /// Describes a single matching call.
    pub(super) fn describe_one(&self, language: Language) -> String {
        let tool = self.tool.as_ref().map_or_else(|| language.pick("a tool", "工具").into(), Text::to_string);
        let with = self.with.iter().map(Json::shown).map(|it| say!(language, " with {it}", "（参数含 {it}）"));
        let all =
            self.arguments.iter().map(Json::shown).map(|it| say!(language, " with exactly {it}", "（参数为 {it}）"));
        let filter = self.filter.iter().map(|filter| filter.phrase(false, language));
        let filter = filter.map(|it| say!(language, " (arguments › {it})", "（参数 › {it}）"));
        [tool].into_iter().chain(with).chain(all).chain(filter).collect()
    }

    pub(super) fn describe(&self, is_negated: bool, language: Language) -> String {
        let (call, allowed) = (self.describe_one(language), self.allowed());
        let (times, range) = (allowed.describe(true, language), allowed.range(true));
        let s = if range.1 == 1.0 { "" } else { "s" };
        match (allowed == Bounds::at_least(1.0), range.1 == 0.0) {
            (is_some, is_none) if (is_some || is_none) && is_none == is_negated => {
                say!(language, "calls {call}", "调用{call}")
            }
            (true, _) | (_, true) if *self == Self::none() => say!(language, "calls no tool", "不调用任何工具"),
            (true, _) | (_, true) => say!(language, "does not call {call}", "不调用{call}"),
            _ if is_negated => say!(language, "not (calls {call} {times} time{s})", "并非（调用{call}{times} 次）"),
            _ => say!(language, "calls {call} {times} time{s}", "调用{call}{times} 次"),
        }
    }
}

/// Tests that every call matches one of `allowed`.
pub(super) fn only(allowed: &[Calls], piece: Piece, context: &Context) -> Found {
    let (language, calls) = (context.language, piece.calls(context.language)?);
    let fitting = fitting(allowed, &calls, context)?;
    Ok(match (0..calls.len()).find(|call| !fitting.iter().any(|fit| fit.contains(call))) {
        Some(other) => unexpected(calls[other], language),
        None => Finding::new(true, called(&calls, language)),
    })
}

/// Tests that the expected calls were made in order. Other calls may come between them.
pub(super) fn in_order(expected: &[Calls], piece: Piece, context: &Context) -> Found {
    let (language, calls) = (context.language, piece.calls(context.language)?);
    let mut next = 0;
    for (wanted, fit) in expected.iter().zip(fitting(expected, &calls, context)?) {
        match fit.iter().find(|&&call| call >= next) {
            Some(call) => next = call + 1,
            None if fit.is_empty() => return Ok(Finding::new(false, wanted.absence(&calls, language))),
            None => {
                let (wanted, last, all) =
                    (wanted.describe_one(language), calls[next - 1].label, called(&calls, language));
                let evidence =
                    say!(language, "no call of {wanted} after {last}; {all}", "{last} 之后没有调用{wanted}；实际{all}");
                return Ok(Finding::new(false, evidence));
            }
        }
    }
    Ok(Finding::new(true, called(&calls, language)))
}

/// Tests that the calls match `expected` one-to-one, in any order.
pub(super) fn exactly(expected: &[Calls], piece: Piece, context: &Context) -> Found {
    let (language, calls) = (context.language, piece.calls(context.language)?);
    let fitting = fitting(expected, &calls, context)?;
    let mut partners = vec![None; calls.len()];
    for (index, wanted) in expected.iter().enumerate() {
        if fitting[index].is_empty() {
            return Ok(Finding::new(false, wanted.absence(&calls, language)));
        }
        if !pair(index, &fitting, &mut partners, &mut vec![false; calls.len()]) {
            let (wanted, all) = (wanted.describe_one(language), called(&calls, language));
            let evidence = say!(language, "too few calls of {wanted}; {all}", "调用{wanted}的次数不足；实际{all}");
            return Ok(Finding::new(false, evidence));
        }
    }
    Ok(match partners.iter().position(Option::is_none) {
        Some(other) => unexpected(calls[other], language),
        None => Finding::new(true, called(&calls, language)),
    })
}

/// Assigns a call to the expected call `wanted`, reassigning earlier matches if needed (an augmenting path search).
fn pair(wanted: usize, fitting: &[Vec<usize>], partners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    let free = fitting[wanted].iter().find(|&&call| partners[call].is_none());
    let found = free.or_else(|| {
        fitting[wanted].iter().find(|&&call| {
            !std::mem::replace(&mut tried[call], true)
                && partners[call].is_some_and(|other| pair(other, fitting, partners, tried))
        })
    });
    found.map(|&call| partners[call] = Some(wanted)).is_some()
}

/// Returns, for each of `wanted`, the indexes of the calls that match it.
fn fitting(wanted: &[Calls], calls: &[Piece], context: &Context) -> Found<Vec<Vec<usize>>> {
    let positions = |wanted: &Calls| {
        wanted.ensure_filled(context.language)?;
        let fits = calls.iter().zip(0..).map(|(call, at)| Ok(wanted.fits(*call, context)?.then_some(at)));
        fits.filter_map(Result::transpose).collect()
    };
    wanted.iter().map(positions).collect()
}

pub(super) fn is_call_of(call: Piece, tool: &Filled) -> bool {
    call.label.eq_ignore_ascii_case(tool.text.trim())
}

/// Refers the check to a judge if `name` matches no known tool and may not be a literal tool name.
pub(super) fn ensure_tool(name: &Text, piece: Piece, language: Language) -> Found<()> {
    let (calls, written) = (piece.calls(language), name.filled(language)?.text.to_lowercase());
    let bare = written.strip_suffix(" tool").unwrap_or(&written);
    let called: Vec<_> = calls.iter().flatten().map(|call| call.label).collect();
    let offered: Vec<_> =
        piece.source.sample.iter().flat_map(|sample| &sample.extras.tools).map(|it| &*it.name).collect();
    if called.iter().chain(&offered).any(|tool| tool.eq_ignore_ascii_case(bare)) {
        return Ok(());
    }
    // If the offered tools are known and none has this name, the name must be a description of one.
    let may_mean_any = !offered.is_empty() && !written.contains('_') || !is_spelt_as_name(&name.filled(language)?.text);
    let may_be_meant = |tool: &&str| may_mean_any || resembles(&written, &tool.to_lowercase());
    let doubt = match called.into_iter().find(may_be_meant) {
        _ if is_in_code(name.as_str().trim_end_matches(" tool"), piece)
            || calls.is_err() && !piece.code().is_empty() =>
        {
            say!(language, "{name} may be about the code in the output", "{name}可能指输出中的代码")
        }
        Some(tool) => say!(language, "{name} may mean {tool}", "{name}可能指 {tool}"),
        None => return Ok(()),
    };
    Err(Finding::new(false, doubt).referred(language))
}

fn is_in_code(name: &str, piece: Piece) -> bool {
    let stands_as_code = |(at, _)| piece.text[at + name.len()..].starts_with(['(', '`']);
    piece.text.match_indices(name).any(stands_as_code)
        || piece.code().iter().any(|code| piece.at(&code.content).text.contains(name))
}

/// Returns whether text looks like a tool identifier, such as `get_forecast` or `WebSearch`. Words such as "weather
/// tool", "天气" and "Google" could describe any tool.
fn is_spelt_as_name(text: &str) -> bool {
    let is_proper_noun = match text.as_bytes() {
        [first, rest @ ..] if first.is_ascii_uppercase() => {
            rest.iter().all(u8::is_ascii_lowercase) || rest.iter().all(u8::is_ascii_uppercase)
        }
        _ => false,
    };
    text.is_ascii() && !text.contains(' ') && !is_proper_noun
}

/// Returns whether `words` could be short for a tool's name, as `search` is for `web_search`.
fn resembles(words: &str, tool: &str) -> bool {
    let is_alike = |part: &str| part.len() > 3 && (words.starts_with(part) || part.starts_with(words));
    match words.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        true => tool.replace(['_', '-'], "").contains(words) || tool.split(['_', '-', '.']).any(is_alike),
        // A server may prefix a tool's name with its own.
        false => tool.ends_with(words),
    }
}

/// Returns whether a call's arguments contain the wanted values.
fn has(given: &Value, wanted: &Value) -> bool {
    let is_same = |wanted, given| difference(wanted, given, Leniency::Spelling).is_none();
    match (wanted, given) {
        (Value::Object(wanted), _) => {
            let named = |key: &str| given.get(key).or_else(|| key.split('.').try_fold(given, |at, step| at.get(step)));
            wanted.iter().all(|(key, wanted)| named(key).is_some_and(|given| is_same(wanted, given)))
        }
        _ if is_same(wanted, given) => true,
        (_, Value::Object(fields)) => fields.values().any(|given| has(given, wanted)),
        (_, Value::Array(items)) => items.iter().any(|given| has(given, wanted)),
        (Value::String(_) | Value::Number(_), Value::String(given)) => {
            let needle = Needle::new(&wanted.as_str().map_or_else(|| wanted.to_string(), Into::into));
            needle.find_in(&fold(given), true).next().is_some()
        }
        _ => false,
    }
}

fn shown(call: Piece) -> String {
    format!("{} {}", call.label, shortened(call.text, LONGEST_ARGUMENTS))
}

fn unexpected(call: Piece, language: Language) -> Finding {
    let call = shown(call);
    Finding::new(false, say!(language, "also called {call}", "额外调用了 {call}"))
}

/// Lists the tool names of the calls, in order.
fn names(calls: &[Piece], language: Language) -> String {
    let names: Vec<_> = calls.iter().take(MOST_NAMED).map(|call| call.label).collect();
    names.join(language.pick(", ", "、")) + if calls.len() > MOST_NAMED { "…" } else { "" }
}

fn called(calls: &[Piece], language: Language) -> String {
    match names(calls, language) {
        _ if calls.is_empty() => say!(language, "no tool was called", "没有调用任何工具"),
        names => say!(language, "called {names}", "调用了 {names}"),
    }
}
