//! Turns a demand into checks.

use specprobe_checks::{Bounds, Check, Count, Form, Step, Test, Unit};

use crate::requirement::Demand;

/// The smallest count that is read as a text length. "At least three characters" may mean the people in a story.
const FEWEST_CHARACTERS: f64 = 15.0;

/// Returns the checks that must all pass for a demand on the output, or `None` if the demand makes no sense.
pub fn lower(demand: &Demand) -> Option<Vec<Check>> {
    lower_at(demand, None)
}

/// Lowers a demand within a scope. `place` is the scope's innermost step.
fn lower_at(demand: &Demand, place: Option<&Step>) -> Option<Vec<Check>> {
    let each = |demands: &[Demand]| demands.iter().map(|demand| whole(demand, place)).collect::<Option<Vec<_>>>();
    let test = match demand {
        Demand::Open => return Some(Vec::new()),
        Demand::All(parts) | Demand::Each(parts) => {
            return Some(parts.iter().map(|part| lower_at(part, place)).collect::<Option<Vec<_>>>()?.concat());
        }
        Demand::At(steps, inner) => {
            let checks = lower_at(inner, steps.last().or(place))?;
            return Some(checks.into_iter().map(|check| check.within(steps)).collect());
        }
        Demand::Test(test) => can_test(place, test).then(|| test.clone())?,
        Demand::Tools { check, unsure } => {
            let guard = (!unsure.is_empty()).then(|| Step::IfTools(unsure.clone()));
            let has_calls = place.is_none_or(|step| matches!(step.unit(), Some(Unit::Replies | Unit::ToolCalls)));
            return has_calls.then(|| vec![check.clone().within(guard.as_slice())]);
        }
        Demand::Mention(text) => Test::Contains(text.clone()),
        Demand::Not(inner) => Test::Not(Box::new(match &**inner {
            Demand::Mention(text) if text.has_forms() => Test::Mentions(text.clone()).into(),
            _ => whole(inner, place)?,
        })),
        Demand::Any(parts) => Test::Any(each(parts)?),
        Demand::AtLeast(count, parts) => Test::AtLeast { count: *count, of: each(parts)? },
        Demand::Count { unit, bounds, .. } if !can_count(place, unit, bounds) => return None,
        Demand::Count { unit: Unit::Letters(text), bounds, .. }
            if *bounds == Bounds::at_most(0.0) && !text.as_str().contains(char::is_alphanumeric) =>
        {
            Test::Not(Box::new(Test::Contains(text.clone()).into()))
        }
        Demand::Count { unit, bounds, filter } => {
            let filter = match filter {
                Some(filter) => Some(whole(filter, Some(&Step::Each(unit.clone())))?),
                None => None,
            };
            Test::Count(Box::new(Count { of: unit.clone(), filter, bounds: bounds.clone() }))
        }
    };
    Some(vec![test.into()])
}

/// Lowers a demand to a single check. Returns `None` if any part of it needs a judge.
pub fn whole(demand: &Demand, place: Option<&Step>) -> Option<Check> {
    let mut checks = lower_at(demand, place).filter(|_| !demand.is_open())?;
    if checks.len() > 1 { Some(Test::All(checks).into()) } else { checks.pop() }
}

/// Returns whether a test makes sense at a place. For example, a paragraph has no value and a sentence no sections.
fn can_test(place: Option<&Step>, test: &Test) -> bool {
    let place = place.map(Step::bare);
    let is_value = matches!(place, Some(Step::Column(_) | Step::Field(_) | Step::Part(_)))
        || matches!(place.and_then(Step::unit), Some(Unit::Cells | Unit::Fields | Unit::Items));
    match test {
        Test::Value(_) | Test::Sum(_) | Test::Dated(_) | Test::Is(Form::Totalled) => is_value,
        Test::Is(Form::String | Form::Number | Form::Integer | Form::Boolean | Form::Null | Form::Date) => is_value,
        Test::Sorted(_) | Test::Is(Form::Unique) => is_value || matches!(place, Some(Step::Each(_))),
        Test::Usage(_) => place.is_none(),
        Test::Has(_) | Test::HasOnly(_) => size_of_place(place) > size(&Unit::Paragraphs),
        _ => true,
    }
}

/// Returns whether counting a unit at a place is unambiguous.
fn can_count(place: Option<&Step>, unit: &Unit, bounds: &Bounds) -> bool {
    let (least, most) = bounds.range(true);
    match place.map(Step::bare) {
        place if *unit == Unit::Characters && place.is_none_or(|step| step.unit() == Some(&Unit::Replies)) => {
            let stated = if most.is_finite() { most } else { least };
            stated == 0.0 || stated >= FEWEST_CHARACTERS
        }
        Some(_) if matches!(unit, Unit::Replies | Unit::Passages) => false,
        // In the context, 条 counts passages, not the list items inside them.
        Some(Step::Context) if *unit == Unit::Items => false,
        // "Descriptions are under 20 words" may be about each description, or about their section.
        Some(Step::Part(name)) if unit.is_length() && name.as_str().ends_with(['s', 'S']) => false,
        // A table's "lines" may mean its rows, with or without the header.
        Some(Step::Each(Unit::Tables)) if *unit == Unit::Lines => false,
        // In a Chinese poem a 句 ends at a comma, but a sentence does not.
        Some(Step::Each(Unit::Sentences)) if *unit == Unit::Alphanumerics && least == most => false,
        // A column is tested one cell at a time, so its items cannot be counted.
        Some(Step::Column(_)) => size(unit) < size(&Unit::Paragraphs),
        place => size(unit) < size_of_place(place),
    }
}

fn size_of_place(place: Option<&Step>) -> u8 {
    place.and_then(Step::unit).map_or(u8::MAX, size)
}

/// Ranks units by size. A unit can contain only units of a lower rank.
fn size(unit: &Unit) -> u8 {
    match unit {
        Unit::Replies | Unit::Passages => 10,
        Unit::Sections | Unit::SplitBy(_) => 9,
        Unit::Subsections => 8,
        Unit::Tables | Unit::MarkdownTables | Unit::CodeBlocks => 7,
        Unit::Items | Unit::Rows | Unit::Columns => 6,
        Unit::Paragraphs | Unit::Bullets | Unit::NumberedItems => 5,
        Unit::Lines | Unit::Headings | Unit::HeadingLevel(_) | Unit::Cells | Unit::Fields => 4,
        Unit::Sentences => 3,
        Unit::Words | Unit::Keys => 2,
        _ => 1,
    }
}
