//! Decides which clauses are clearly about the output, given the clauses before them.
//!
//! In "Has a title, under ten words", the second clause may be about the title. Such a clause is left to the judge.

use specprobe_checks::{Step, Test, Unit};

use crate::requirement::{Clause, Demand, Requirement, Role};

/// The implied subject of a clause that states none, from most to least certain.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Focus {
    Output,
    /// The output, although other things have been mentioned too.
    Crowded,
    /// The output or a part of it.
    Piece,
    Unknown,
}

/// Leaves each clause with an ambiguous subject to the judge, by making its demand `Open`.
pub fn resolve(mut requirement: Requirement) -> Requirement {
    let (mut focus, mut has_named_a_part) = (Focus::Output, false);
    let last_afterthought = requirement.iter().rposition(|clause| clause.role == Role::Afterthought);
    for (index, clause) in requirement.iter_mut().enumerate() {
        let is_plain = match subject(&clause.demand) {
            _ if Some(index) < last_afterthought && clause.demand.has_part(&admits_exceptions) => false,
            _ if clause.role == Role::Task && !clause.demand.carries_to_the_whole() => false,
            Subject::Output | Subject::Named => true,
            // After "Has a Risks section", "each bullet" may mean only the bullets there.
            Subject::Unnamed => !has_named_a_part,
            Subject::Unstated => match focus {
                Focus::Output => true,
                Focus::Crowded => clause.role != Role::Fragment || !has_named_a_part && !clause.demand.sets_a_number(),
                Focus::Piece => clause.demand.carries_to_the_whole(),
                Focus::Unknown => false,
            },
        };
        focus = focus_after(clause, focus);
        has_named_a_part |= clause.demand.has_part(&names_a_part);
        if !is_plain {
            clause.demand = Demand::Open;
        }
    }
    requirement
}

enum Subject {
    Output,
    Named,
    /// Parts selected by kind rather than by name, such as "each bullet".
    Unnamed,
    Unstated,
}

fn subject(demand: &Demand) -> Subject {
    match demand {
        Demand::At(steps, inner) => match (steps.first().map(Step::bare), &**inner) {
            (None, Demand::At(..)) => subject(inner),
            (None, _) => Subject::Output,
            (Some(step), _) if step.unit().is_some() => Subject::Unnamed,
            (Some(_), _) => Subject::Named,
        },
        Demand::Count { filter: Some(_), .. } => Subject::Unnamed,
        Demand::All(parts) | Demand::Each(parts) | Demand::Any(parts) => subject(&parts[0]),
        _ => Subject::Unstated,
    }
}

fn focus_after(clause: &Clause, before: Focus) -> Focus {
    let start = match subject(&clause.demand) {
        Subject::Output => Focus::Output,
        Subject::Named | Subject::Unnamed => Focus::Unknown,
        Subject::Unstated => before,
    };
    let own = match clause.role {
        Role::Digression | Role::Afterthought => Focus::Unknown,
        Role::Task => Focus::Piece,
        Role::Remark => Focus::Crowded,
        _ if clause.demand.has_part(&|part| names_a_part(part) || asks_for_parts(part)) => Focus::Crowded,
        _ => Focus::Output,
    };
    if own > start { own } else { start }
}

/// Returns whether a later clause could make an exception to this demand. That is so for a limit, a ban or a form, but
/// not for requiring a named part.
fn admits_exceptions(demand: &Demand) -> bool {
    !matches!(demand, Demand::Open | Demand::Test(Test::Has(_)))
}

fn names_a_part(demand: &Demand) -> bool {
    match demand {
        Demand::At(steps, _) => steps.iter().any(|step| step.bare().unit().is_none()),
        _ => matches!(demand, Demand::Test(Test::Has(_) | Test::InOrder(_))),
    }
}

/// Returns whether a demand asks for things that could have their own length.
fn asks_for_parts(demand: &Demand) -> bool {
    matches!(demand, Demand::Test(Test::Matches(_)) | Demand::Tools { .. })
        || matches!(demand, Demand::Count { unit, bounds, .. }
        if (unit.is_container() || matches!(unit, Unit::Columns | Unit::Pattern(_))) && bounds.range(true).0 > 0.0)
}
