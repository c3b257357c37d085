//! Checks that nobody would ask for, and that therefore show a misreading.

use specprobe_checks::{Check, Form, Step, Test, Unit};

use super::clause::Clause;
use super::groups::Group;
use super::subject::Places;
use super::token::Tag;

/// A check is of one place at a time, so it can neither add several up nor tie one column to another.
pub(super) fn is_beyond_checks(clause: &Clause, places: &Places, checks: &[Check]) -> bool {
    let scopes = places.scopes();
    let is_several = scopes.len() > 1;
    let is_total = clause.is_total || clause.has(&Tag::Sum);
    let spans_places = |check: &Check| match check.test {
        Test::Count(_) => is_total && (is_several || places.any(|step| matches!(step, Step::Each(_)))),
        Test::Sum(_) => is_several,
        Test::Is(Form::Unique) => is_several && (is_total || scopes[0].len() > 1),
        _ => false,
    };
    // "Five items end with a full stop" is not said of the whole, and a string has no items.
    let counts_containers =
        checks.iter().filter_map(Check::as_count).any(|count| count.of.is_container() && !count.of.is_length());
    let is_of_one = |check: &Check| {
        matches!(check.test, Test::StartsWith(_) | Test::EndsWith(_) | Test::Is(Form::String | Form::Number))
    };
    counts_containers && checks.iter().any(is_of_one)
        || checks.iter().any(spans_places)
        || scopes.iter().any(|scope| !nests(scope) || checks.iter().any(|check| !suits(check, scope)))
}

fn unit_of(step: &Step) -> Option<&Unit> {
    match step {
        Step::Each(unit) | Step::First(unit) | Step::Last(unit) | Step::Nth { of: unit, .. } => Some(unit),
        _ => None,
    }
}

fn is_title(step: &Step) -> bool {
    matches!(step, Step::Part(name) if Group::Title.has(name.as_str()))
}

/// Whether each place can be inside the one before.
fn nests(scope: &[Step]) -> bool {
    let is_column = |step: &&Step| matches!(step, Step::Column(_) | Step::Each(Unit::Columns));
    let is_value = |step: &&Step| matches!(step, Step::Part(_) | Step::Field(_) | Step::Column(_));
    let fits = |pair: &[Step]| match (&pair[0], unit_of(&pair[1])) {
        (outer, Some(inner)) if is_title(outer) => inner.is_length(),
        (Step::Part(_) | Step::Field(_), Some(inner)) => !matches!(inner, Unit::Columns | Unit::Cells | Unit::Fields),
        _ => true,
    };
    scope.iter().filter(is_column).count() < 2
        && scope.iter().filter(is_value).count() < 3
        && scope.windows(2).all(fits)
}

/// Whether the innermost place can hold what the check looks for.
fn suits(check: &Check, scope: &[Step]) -> bool {
    use Unit::*;
    let place = check.scope.last().or(scope.last());
    let is_small = place.is_some_and(|place| {
        matches!(place, Step::Column(_))
            || is_title(place)
            || matches!(
                unit_of(place),
                Some(Headings | HeadingLevel(_) | Sentences | Words | Cells | Dates | Urls | Emails)
            )
    });
    match &check.test {
        Test::Not(inner) => inner.test != Test::Is(Form::WithJson) && suits(inner, scope),
        Test::Count(count) => match count.of {
            Sections | Headings => !is_small && !matches!(place, Some(Step::Part(_) | Step::Field(_))),
            Tables | MarkdownTables | Rows | Columns | Fields | Subsections | CodeBlocks | Files => !is_small,
            _ => true,
        },
        Test::Has(_) | Test::HasOnly(_) | Test::InOrder(_) | Test::Consecutive(_) => !is_small,
        _ if check.family() == "values" => place != Some(&Step::Each(Columns)),
        _ => true,
    }
}
