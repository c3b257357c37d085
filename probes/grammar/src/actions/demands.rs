//! The functions that build demands and clauses.

use specprobe_checks::{Bounds, Number, Order, OutputLanguage, Step, Test, Text, Unit};

use super::texts::{pattern, template};
use super::{Call, Function};
use crate::meaning::Meaning;
use crate::requirement::{Clause, Demand, Role};

/// A bare length above this is an approximate target rather than an exact count, as in "a 100-word ad".
const LONGEST_EXACT_LENGTH: f64 = 20.0;

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "open" => |_| Some(Meaning::Demand(Demand::Open)),
        "count" => |call| call.at(1).map(|unit| count(call.at(0), unit, call.at(2))),
        "some" => {
            |call| call.at(0).map(|unit| Some(Meaning::Demand(Demand::count(unit.unit()?, Bounds::at_least(1.0)))))
        }
        "mention" => |call| call.at(0).map(|text| Some(Meaning::Demand(Demand::Mention(template(text)?)))),
        "contains" => |call| of_text(call, Test::Contains),
        "starts" => |call| of_text(call, Test::StartsWith),
        "ends" => |call| of_text(call, Test::EndsWith),
        "equals" => |call| of_text(call, Test::Equals),
        "date_format" => |call| of_text(call, Test::DateFormat),
        "one_of" => |call| test(Test::OneOf(call.items().map(template).collect::<Option<_>>()?)),
        "matches" => |call| match call.at(0) {
            Meaning::Unit(Unit::Pattern(written)) => test(Test::Matches(written.clone())),
            _ => test(Test::Matches(pattern(call)?)),
        },
        "punctuation" => |call| test(Test::OnlyPunctuation(call.items().map(Meaning::text).collect::<Option<_>>()?)),
        "language" => |call| test(Test::Language(OutputLanguage::named(call.at(0).text()?)?)),
        "value" => |call| test(Test::Value(Box::new(call.at(0).amount()?.bounds.clone()))),
        "sum" => |call| test(Test::Sum(Box::new(call.at(0).amount()?.bounds.clone()))),
        "dated" => |call| test(Test::Dated(call.at(0).period()?)),
        "ascending" => |_| test(Test::Sorted(Order::Ascending)),
        "descending" => |_| test(Test::Sorted(Order::Descending)),
        "sorted" => |_| test(Test::Sorted(Order::Either)),
        "has" => |call| match call.at(0).is_choice() {
            true => call.at(0).map(|place| test(Test::Has(place.place()?.into()))),
            false => test(Test::Has(steps(call)?)),
        },
        "has_only" => |call| test(Test::HasOnly(steps(call)?.iter().map(|step| step.bare().clone()).collect())),
        "in_order" => |call| test(Test::InOrder(steps(call).filter(|steps| steps.len() > 1)?)),
        "consecutive" => |call| test(Test::Consecutive(steps(call)?)),

        "not" => |call| call.at(0).demand()?.negated().map(Meaning::Demand),
        "all" => |call| joined(call.arguments.iter(), Demand::All),
        "any" => |call| match joined(call.items(), Demand::Any)? {
            // A single variable may hold a list, in which case any one item is enough.
            Meaning::Demand(Demand::Test(Test::Contains(text))) if text.as_str().contains("{{") => {
                Some(Meaning::Demand(Demand::Any(vec![Demand::Test(Test::Contains(text))])))
            }
            choice => Some(choice),
        },
        "at_least" => |call| {
            let (needed, demands) = (call.at(0).fixed()? as usize, call.at(1).items());
            let join = |demands| if needed == 1 { Demand::Any(demands) } else { Demand::AtLeast(needed, demands) };
            let demands = demands.iter().map(Meaning::demand).collect::<Option<Vec<_>>>()?;
            (1..=demands.len()).contains(&needed).then(|| Meaning::Demand(join(demands)))
        },
        "at" => at,
        "some_row" => |call| {
            call.at(1).map(|demand| {
                let filter = Some(Box::new(Demand::At(call.at(0).place()?.into(), Box::new(demand.demand()?))));
                Some(Meaning::Demand(Demand::Count { unit: Unit::Rows, bounds: Bounds::at_least(1.0), filter }))
            })
        },
        "in_table" => |call| Some(Meaning::Demand(in_table(call.at(0).demand()?))),

        "statement" => |call| clause(call, Role::Statement),
        "fragment" => |call| clause(call, Role::Fragment),
        "remark" => |call| clause(call, Role::Remark),
        "task" => |call| clause(call, Role::Task),
        "afterthought" => |call| clause(call, Role::Afterthought),
        "digression" => |call| clause(call, Role::Digression),
        _ => return None,
    })
}

fn test(test: Test) -> Option<Meaning> {
    Some(Meaning::Demand(Demand::Test(test)))
}

fn of_text(call: &Call, make: fn(Text) -> Test) -> Option<Meaning> {
    call.at(0).map(|text| test(make(template(text)?)))
}

fn steps(call: &Call) -> Option<Vec<Step>> {
    call.items().map(|place| if let [step] = place.place()? { Some(step.clone()) } else { None }).collect()
}

fn joined<'m>(meanings: impl Iterator<Item = &'m Meaning>, join: fn(Vec<Demand>) -> Demand) -> Option<Meaning> {
    let mut demands = meanings.map(Meaning::demand).collect::<Option<Vec<_>>>()?;
    Some(Meaning::Demand(if demands.len() == 1 { demands.remove(0) } else { join(demands) }))
}

fn count(amount: &Meaning, unit: &Meaning, filter: &Meaning) -> Option<Meaning> {
    let (amount, mut unit) = (amount.amount()?, unit.unit()?);
    let mut bounds = Bounds { in_full: false, ..amount.bounds.clone() };
    let Bounds { min, above, max, below, exactly, about, .. } = &bounds;
    let is_countable = |number: f64| number >= 0.0 && number.fract() == 0.0;
    if ![min, above, max, below, exactly, about].into_iter().flatten().filter_map(Number::fixed).all(is_countable) {
        return None;
    }
    let is_small = bounds.range(true).1 <= LONGEST_EXACT_LENGTH;
    match unit {
        _ if !amount.is_bare => {}
        Unit::VisibleCharacters if is_small => unit = Unit::Alphanumerics,
        Unit::Words | Unit::Characters | Unit::VisibleCharacters | Unit::HanCharacters if !is_small => {
            bounds.about = bounds.exactly.take();
        }
        Unit::Highlights | Unit::BoldSpans | Unit::ItalicSpans => bounds.min = bounds.exactly.take(),
        _ => {}
    }
    Some(Meaning::Demand(Demand::Count { unit, bounds, filter: filter.demand().map(Box::new) }))
}

/// Scopes a demand. Takes places from outermost to innermost, then the demand. A list of places means each of them.
fn at(call: &Call) -> Option<Meaning> {
    let (demand, places) = call.arguments.split_last()?;
    let placed = |demand: Demand, places: &Meaning| {
        let one = |place: &Meaning| Some(Meaning::Demand(Demand::At(place.place()?.into(), Box::new(demand.clone()))));
        places.map(one).filter(|_| !places.is_choice())?.demand()
    };
    places.iter().rev().try_fold(demand.demand()?, placed).map(Meaning::Demand)
}

/// Applies a demand to "the table". If there are several, one must meet a requirement, but all must obey a ban.
fn in_table(demand: Demand) -> Demand {
    match demand {
        Demand::All(parts) | Demand::Each(parts) => Demand::All(parts.into_iter().map(in_table).collect()),
        Demand::Open | Demand::At(..) => demand,
        _ if demand.is_ban() => Demand::At(vec![Step::Each(Unit::Tables)], Box::new(demand)),
        _ => Demand::Count { unit: Unit::Tables, bounds: Bounds::at_least(1.0), filter: Some(Box::new(demand)) },
    }
}

/// Builds a clause from the call's demand. With no demand, the clause is left to the judge.
fn clause(call: &Call, role: Role) -> Option<Meaning> {
    let demand = if call.arguments.is_empty() { Demand::Open } else { call.at(0).demand()? };
    Some(Meaning::Clause(Clause { span: call.span.clone(), role, demand }))
}
