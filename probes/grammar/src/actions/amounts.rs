//! The functions that build numbers, amounts and periods.

use jiff::civil::Date;
use specprobe_checks::{Bounds, Number, Period, Text};

use super::{Call, Function};
use crate::meaning::{Amount, Joint, Meaning, Quantity, Relation};
use crate::requirement::outside;
use crate::token::narrow;

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "digits" => |call| digits(call.words).map(Meaning::from),
        "variable" => |call| {
            Some(Meaning::Number(Quantity { number: Number::Variable(Text::template(call.words)), in_full: false }))
        },
        "plus" => |call| call.items().map(Meaning::fixed).sum::<Option<f64>>().map(Meaning::from),
        "times" => |call| call.items().map(Meaning::fixed).product::<Option<f64>>().map(tidy).map(Meaning::from),
        "in_full" => |call| Some(Meaning::Number(Quantity { in_full: true, ..call.at(0).quantity()?.clone() })),

        "min" => |call| bound(Relation::Min, call.at(0)),
        "above" => |call| bound(Relation::Above, call.at(0)),
        "max" => |call| bound(Relation::Max, call.at(0)),
        "below" => |call| bound(Relation::Below, call.at(0)),
        "exactly" => |call| bound(Relation::Exactly, call.at(0)),
        "about" => |call| bound(Relation::About, call.at(0)),
        "bound" => {
            |call| if let Meaning::Relation(relation) = call.at(0) { bound(*relation, call.at(1)) } else { None }
        }
        "bare" => |call| {
            let bounds = bound(Relation::Exactly, call.at(0))?.amount()?.bounds.clone();
            Some(Meaning::Amount(Amount { bounds, is_bare: true }))
        },
        "range" => |call| range(call.at(0), call.at(1)),
        // "5 or 6" is a range, and "3 or 5" is not.
        "neighbours" => {
            |call| (call.at(0).fixed()? + 1.0 == call.at(1).fixed()?).then(|| range(call.at(0), call.at(1)))?
        }
        "both" => |call| both(call.at(0), call.at(1)),
        "give_or_take" => |call| around(call.at(0), call.at(1).fixed()?),
        "give_or_take_percent" => |call| around(call.at(0), call.at(0).fixed()? * call.at(1).fixed()? / 100.0),
        // Returns a list unchanged if its length matches any count that the sentence states.
        "tallied" => |call| {
            let is_right = call.at(1).fixed().is_none_or(|stated| stated == call.at(0).items().len() as f64);
            is_right.then(|| call.at(0).clone())
        },
        // Returns the first argument that is present.
        "else" => |call| call.arguments.first().cloned(),
        "nothing" => |_| Some(Meaning::Nothing),
        "same" => |call| call.arguments.iter().all(|other| other == call.at(0)).then(|| call.at(0).clone()),
        "and" => |_| Some(Meaning::List(Vec::new(), Some(Joint::And))),
        "or" => |_| Some(Meaning::List(Vec::new(), Some(Joint::Or))),

        "day" => |call| {
            let day = date(call.at(0), call.at(1).fixed()?, call.at(2).fixed()?)?;
            period(Some(day), Some(day))
        },
        "months" => |call| months(call, call.at(1).fixed()?, call.at(2).fixed()?),
        "quarter" => |call| months(call, call.at(1).fixed()? * 3.0 - 2.0, call.at(1).fixed()? * 3.0),
        "since" => |call| period(call.at(0).period()?.from, None),
        "until" => |call| period(None, call.at(0).period()?.to),
        "during" => |call| period(call.at(0).period()?.from, call.at(1).period()?.to),
        "outside" => |call| outside(call.at(0).period()?).map(Meaning::Period),
        _ => return None,
    })
}

/// Parses a number. Any commas must be thousands separators.
fn digits(written: &str) -> Option<f64> {
    let written: String = written.chars().map(narrow).collect();
    let is_grouped = written.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    written.replace(',', "").parse().ok().filter(|number: &f64| is_grouped && number.is_finite())
}

/// Rounds away the floating-point error in a product such as 1.1 × 100.
fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

/// Builds an amount from a relation and a number. If there is no number, returns just the relation.
fn bound(relation: Relation, number: &Meaning) -> Option<Meaning> {
    if *number == Meaning::Nothing {
        return Some(Meaning::Relation(relation));
    }
    let Quantity { number, in_full } = number.quantity()?.clone();
    let mut bounds = Bounds { in_full, ..Bounds::default() };
    *match relation {
        Relation::Min => &mut bounds.min,
        Relation::Above => &mut bounds.above,
        Relation::Max => &mut bounds.max,
        Relation::Below => &mut bounds.below,
        Relation::Exactly => &mut bounds.exactly,
        Relation::About => &mut bounds.about,
    } = Some(number);
    Some(Meaning::Amount(Amount { bounds, is_bare: false }))
}

fn range(low: &Meaning, high: &Meaning) -> Option<Meaning> {
    both(&bound(Relation::Min, low)?, &bound(Relation::Max, high)?)
}

fn around(target: &Meaning, slack: f64) -> Option<Meaning> {
    let (middle, in_full) = (target.fixed()?, target.quantity()?.in_full);
    let end = |number| Meaning::Number(Quantity { number: Number::Fixed(tidy(number)), in_full });
    range(&end(middle - slack), &end(middle + slack))
}

/// Combines a lower and an upper limit, given in either order.
fn both(first: &Meaning, second: &Meaning) -> Option<Meaning> {
    let (first, second) = (first.amount()?.bounds.clone(), second.amount()?.bounds.clone());
    let bounds = Bounds {
        min: first.min.or(second.min),
        above: first.above.or(second.above),
        max: first.max.or(second.max),
        below: first.below.or(second.below),
        in_full: first.in_full || second.in_full,
        ..Bounds::default()
    };
    let has_ends = bounds.min.is_some() != bounds.above.is_some() && bounds.max.is_some() != bounds.below.is_some();
    let (low, high) = bounds.range(false);
    (has_ends && low <= high).then_some(Meaning::Amount(Amount { bounds, is_bare: false }))
}

fn date(year: &Meaning, month: f64, day: f64) -> Option<Date> {
    let year = year.fixed().filter(|year| (1900.0..2200.0).contains(year))?;
    Date::new(year as i16, month as i8, day as i8).ok()
}

/// Builds the period from month `first` to month `last` of the year in the call's first argument.
fn months(call: &Call, first: f64, last: f64) -> Option<Meaning> {
    period(Some(date(call.at(0), first, 1.0)?), Some(date(call.at(0), last, 1.0)?.last_of_month()))
}

fn period(from: Option<Date>, to: Option<Date>) -> Option<Meaning> {
    Some(Meaning::Period(Period { from, to }))
}
