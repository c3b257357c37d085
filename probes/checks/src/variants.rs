//! Mutated checks, used to test that a check is able to fail.

use specprobe_types::ToolCall;

use super::answer::{Context, members};
use super::contradiction::{Claim, claims};
use super::finding::Truth;
use super::{Allowance, Bounds, Calls, Check, Count, Document, Number, Order, Test, Text, Unit, scope, values};

impl Check {
    /// Returns a check with pass and fail swapped. An unscored result or a missing place is unaffected.
    pub fn negated(&self) -> Self {
        match &self.test {
            Test::Not(check) if self.scope.is_empty() => (**check).clone(),
            _ => Test::Not(Box::new(self.clone())).into(),
        }
    }

    /// Returns variants that are just strict enough to fail `document`, which passes this check.
    pub fn tightened(&self, document: &Document) -> Vec<Self> {
        let context = Context::default();
        let Ok(pieces) = scope::select(&self.scope, &[document.root()], &context) else { return Vec::new() };
        let language = context.language;
        let tests = match &self.test {
            Test::Count(count) => {
                let counts =
                    pieces.iter().filter_map(|piece| count.tally(*piece, &context).ok()).map(|tally| tally.0 as f64);
                let recount = |bounds| Test::Count(Box::new(Count { bounds, ..(**count).clone() }));
                narrowed(&count.bounds, counts.collect(), true).into_iter().map(recount).collect()
            }
            Test::Value(bounds) => {
                let values = pieces
                    .iter()
                    .filter_map(|piece| values::number_in(*piece, bounds.in_full, language).ok())
                    .collect();
                narrowed(bounds, values, false).into_iter().map(Box::new).map(Test::Value).collect()
            }
            Test::Sum(bounds) => {
                let sum =
                    members(&pieces, language).and_then(|members| values::sum(&members, bounds.in_full, language));
                narrowed(bounds, sum.into_iter().collect(), false).into_iter().map(Box::new).map(Test::Sum).collect()
            }
            Test::Calls(calls) => {
                let counts = pieces.iter().filter_map(|piece| calls.tally(*piece, &context).ok());
                let recount = |bounds| Test::Calls(Box::new(Calls { bounds, ..(**calls).clone() }));
                let counts = counts.map(|(fitting, _)| fitting.len() as f64).collect();
                narrowed(&calls.allowed(), counts, true).into_iter().map(recount).collect()
            }
            Test::Usage(limit) => {
                let spent = limit.spent(pieces[0], language).into_iter().collect();
                let narrower = narrowed(&limit.bounds, spent, limit.of.is_whole());
                narrower.into_iter().map(|bounds| Test::Usage(Box::new(Allowance { of: limit.of, bounds }))).collect()
            }
            Test::Contains(text) => {
                let count = Self::count(Unit::Text(text.clone()), Bounds::at_least(1.0));
                return count.within(&self.scope).tightened(document);
            }
            Test::OneOf(options) if options.len() > 1 => {
                let is_unused = |option: &&Text| {
                    Self::from(Test::OneOf(vec![(*option).clone()])).find(&pieces[..1], &context).truth != Truth::Holds
                };
                let others: Vec<_> = options.iter().filter(is_unused).cloned().collect();
                (!others.is_empty()).then_some(Test::OneOf(others)).into_iter().collect()
            }
            Test::InOrder(places) | Test::Consecutive(places) if places.len() > 1 => {
                vec![Test::InOrder(places.iter().rev().cloned().collect())]
            }
            Test::Sorted(order @ (Order::Ascending | Order::Descending))
                if pieces.len() > 1 && pieces[0].readable() != pieces[pieces.len() - 1].readable() =>
            {
                vec![Test::Sorted(if *order == Order::Ascending { Order::Descending } else { Order::Ascending })]
            }
            Test::All(parts) => {
                return parts.iter().flat_map(|part| part.clone().within(&self.scope).tightened(document)).collect();
            }
            _ => Vec::new(),
        };
        tests.into_iter().map(|test| Self { scope: self.scope.clone(), test }).collect()
    }

    /// Returns texts that would fail this check if inserted into its scope.
    pub fn forbidden_texts(&self) -> Vec<String> {
        self.texts(false)
    }

    /// Returns tool calls that would fail this check if added to a sample.
    pub fn forbidden_calls(&self) -> Vec<ToolCall> {
        let call = |claim: Claim| {
            let (calls, _) = claim.counted_calls().filter(|(_, bounds)| bounds.range(true).1 == 0.0)?;
            let arguments = calls.arguments.as_ref().or(calls.with.as_ref()).map(|json| json.as_value().to_string());
            let name = calls.tool.as_ref()?.as_str().into();
            Some(ToolCall { id: String::new(), name, arguments: arguments.unwrap_or_else(|| "{}".into()) })
        };
        claims(self, Vec::new(), true).into_iter().filter_map(call).collect()
    }

    fn texts(&self, is_negated: bool) -> Vec<String> {
        match (&self.test, is_negated) {
            (Test::Not(check), _) => check.texts(!is_negated),
            (Test::All(parts), false) | (Test::Any(parts), true) => {
                parts.iter().flat_map(|part| part.texts(is_negated)).collect()
            }
            (Test::Contains(text) | Test::Mentions(text), true) => vec![text.as_str().into()],
            (Test::Count(count), false) if count.filter.is_some() && count.bounds.range(true).1 == 0.0 => {
                count.filter.iter().flat_map(|filter| filter.texts(true)).collect()
            }
            (Test::Count(count), false) if count.filter.is_none() && count.bounds.range(true).1 == 0.0 => {
                sample(&count.of).into_iter().map(Into::into).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn sample(unit: &Unit) -> Option<&str> {
    Some(match unit {
        Unit::Text(text) | Unit::Letters(text) => text.as_str(),
        Unit::Urls => "https://example.com/page",
        Unit::Emails => "someone@example.com",
        Unit::Percentages => "12%",
        Unit::PhoneNumbers => "+1 202 555 0100",
        Unit::Numbers => "42",
        Unit::Emoji => "🙂",
        Unit::Hashtags => "#topic",
        Unit::Placeholders => "[name]",
        Unit::Highlights | Unit::BoldSpans => "**this**",
        Unit::HanCharacters => "字",
        Unit::PunctuationMarks => ";",
        _ => return None,
    })
}

/// Returns, for each bounded side of `bounds`, a tighter bound that just excludes the nearest value in `found`.
fn narrowed(bounds: &Bounds, found: Vec<f64>, whole: bool) -> Vec<Bounds> {
    let (low, high) = bounds.range(whole);
    let least = found.iter().copied().reduce(f64::min).filter(|_| low > if whole { 0.0 } else { f64::NEG_INFINITY });
    let greatest =
        found.iter().copied().reduce(f64::max).filter(|&greatest| high.is_finite() && (!whole || greatest > 0.0));
    let open = Bounds { in_full: bounds.in_full, ..Bounds::default() };
    let above = least.map(|least| Bounds { above: Some(Number::Fixed(least)), ..open.clone() });
    let below = greatest.map(|greatest| Bounds { below: Some(Number::Fixed(greatest)), ..open });
    above.into_iter().chain(below).collect()
}
