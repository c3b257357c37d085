//! What the clauses of a sentence do to each other's checks.

use specprobe_checks::{Bounds, Check, Form, Step, Test, Unit};

use super::caution::weakened;
use super::claims::{all, any};
use super::clause::Joint;
use super::reading::Reading;
use super::token::Tag;

/// Once all of a sentence is read.
pub(super) fn reconcile(readings: &mut [Reading]) {
    // "Over 500 words fails" asks for the opposite of what it describes.
    if readings.iter().any(|reading| !reading.is_understood && !reading.is_task && reading.clause.has(&Tag::Penalty)) {
        readings.iter_mut().for_each(Reading::give_up);
    }
    // A guess or a fragment does not outlive an aside that is not understood.
    for index in 1..readings.len() {
        let is_closed_list = |check: &Check| matches!(check.test, Test::HasOnly(_) | Test::OneOf(_));
        // Nor does a list that may go on in it.
        let may_go_on =
            readings[index - 1].checks.iter().any(is_closed_list) && readings[index].clause.tokens.len() <= 2;
        if (readings[index - 1].is_guess || may_go_on)
            && !readings[index].is_understood
            && readings[index].clause.joint == Joint::Comma
        {
            readings[index - 1].give_up();
        }
    }
    // In 提问和回答均不超过30字, the subject has begun before the 和.
    if let [first, second, ..] = readings
        && !first.is_understood
        && first.clause.tokens.iter().all(|token| token.tag.is_nominal())
        && second.clause.joint == Joint::And
        && second.clause.tokens[0].is_han()
        && second.clause.tokens[0].tag.is_nominal()
    {
        second.give_up();
    }
    join_alternatives(readings);
    if readings.iter().any(|reading| reading.qualifies) {
        let is_of_each = |check: &Check| check.scope.iter().any(|step| matches!(step, Step::Each(_) | Step::Column(_)));
        for reading in readings {
            reading.checks = reading.checks.iter().filter(|check| !is_of_each(check)).filter_map(weakened).collect();
        }
    }
}

/// Beside code, paths or a program's parts, words that are not understood are likely about the program, and so is
/// whatever follows them or has no verb of its own. Only a length of writing is sure.
pub(super) fn doubt_technical(readings: &mut [Reading]) {
    let doubt = readings.iter().position(|reading| !reading.is_understood);
    let Some(doubt) = doubt.filter(|_| !readings.iter().any(|reading| reading.is_task)) else { return };
    for (index, reading) in readings.iter_mut().enumerate() {
        let names_output = reading.clause.tokens.iter().any(|token| token.tag == Tag::Your);
        let is_sure =
            index < doubt && reading.clause.find(Tag::is_verb).is_some() && reading.clause.tokens[0].tag != Tag::A
                || names_output;
        if !is_sure && reading.checks.iter().any(|check| check.family() != "length") {
            reading.give_up();
        }
    }
}

/// "3 bullets that start with X", "no table with more than 5 columns". Returns whether the scope is settled.
pub(super) fn attach(previous: &mut Reading, reading: &mut Reading, says_each: bool) -> bool {
    let counted = previous.checks.last().and_then(|check| {
        if let Test::Count(count) = &check.test { Some((check.scope.clone(), count.clone())) } else { None }
    });
    if !reading.is_understood {
        // What is not understood may single out some of the things that the first clause forbids or limits.
        if !previous.is_task && (previous.is_negated || counted.is_some()) {
            previous.checks = previous.checks.iter().filter_map(weakened).collect();
        }
        if says_each || previous.is_negated || counted.is_some_and(|(_, count)| !count.of.is_length()) {
            reading.checks.clear();
        }
        return false;
    }
    // "It is worthless without a table" forbids no table.
    let is_judgement =
        !previous.is_understood && previous.checks.is_empty() && !previous.is_task && previous.clause.has(&Tag::Be);
    if is_judgement && reading.is_negated && reading.checks.iter().all(|check| check.family() == "structure") {
        reading.give_up();
        return false;
    }
    let says_again = |check: &Check| {
        counted
            .as_ref()
            .is_some_and(|(_, outer)| check.test == Check::count(outer.of.clone(), Bounds::at_least(1.0)).test)
    };
    reading.checks.retain(|check| check.test != Test::Is(Form::Markdown) && !says_again(check));
    if counted.as_ref().is_some_and(|(_, count)| !count.of.is_container() && !count.of.is_length())
        && !reading.checks.is_empty()
        && !previous.is_task
    {
        reading.give_up();
        previous.checks = previous.checks.iter().filter_map(weakened).collect();
    }
    let Some((scope, mut count)) = counted.filter(|(_, count)| count.of.is_container() && !reading.checks.is_empty())
    else {
        if says_each {
            reading.give_up();
        } else if previous.is_negated
            && !reading.checks.is_empty()
            && previous.checks.iter().all(|check| check.family() != "length")
        {
            previous.give_up();
            reading.give_up();
        }
        return false;
    };
    let (least, most) = count.bounds.range(true);
    // "3 paragraphs with the words X and Y" need not have them in each.
    if !says_each && least > 1.0 && reading.checks.iter().all(|check| matches!(check.test, Test::Contains(_))) {
        return false;
    }
    if says_each || least > 0.0 && most.is_finite() {
        let each = [scope, vec![Step::Each(count.of.clone())]].concat();
        reading.checks = reading.checks.drain(..).map(|check| check.within(&each)).collect();
    } else if let [only] = reading.checks.as_slice()
        && only.as_count().is_some_and(|inner| inner.filter.is_some() && inner.of == Unit::Tables)
        && least == 1.0
    {
        reading.checks = reading.checks.drain(..).map(|check| check.within(&scope)).collect();
        previous.checks.pop_if(|_| count.of == Unit::Tables);
    } else {
        count.filter = Some(all(count.filter.take().into_iter().chain(reading.checks.drain(..)).collect()));
        previous.checks.pop();
        reading.checks.push(Check { scope, test: Test::Count(count) });
    }
    true
}

/// "A or B" is one check if both are understood, and otherwise none.
fn join_alternatives(readings: &mut [Reading]) {
    for index in 1..readings.len() {
        if readings[index].clause.joint != Joint::Or || readings[index].is_negated && readings[index - 1].is_negated {
            continue;
        }
        let is_listed = |at: &usize| {
            matches!(readings[*at].clause.joint, Joint::Comma | Joint::Or)
                && readings[*at].clause.find(Tag::is_verb).is_none()
                || readings[*at].clause.joint == Joint::Relative
        };
        let start = (1..index).rev().find(|at| !is_listed(at)).unwrap_or(0);
        let alternatives = &mut readings[start..=index];
        if alternatives.iter().all(|reading| reading.is_understood) {
            let checks: Vec<_> = alternatives
                .iter_mut()
                .filter(|reading| !reading.checks.is_empty())
                .map(|reading| all(std::mem::take(&mut reading.checks)))
                .collect();
            readings[index].checks.extend((!checks.is_empty()).then(|| any_for_each(checks)));
        } else if !alternatives.iter().all(|reading| reading.is_task) || !readings[index].checks.is_empty() {
            readings[start..=index].iter_mut().for_each(Reading::give_up);
        }
    }
}

/// In "every row has an Owner or a Team", each row makes its own choice.
fn any_for_each(mut checks: Vec<Check>) -> Check {
    let is_shared = |depth: &usize| checks.iter().all(|check| check.scope.get(*depth) == checks[0].scope.get(*depth));
    let depth = (0..checks[0].scope.len()).take_while(is_shared).count();
    let scope = checks[0].scope[..depth].to_vec();
    checks.iter_mut().for_each(|check| drop(check.scope.drain(..depth)));
    any(checks).within(&scope)
}
