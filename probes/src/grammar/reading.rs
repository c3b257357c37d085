//! Reading a sentence clause by clause, and keeping only the checks whose failure truly fails it.

use super::claims::{Claims, all, any};
use super::clause::{Clause, Joint};
use super::subject::Places;
use super::token::{Relation, Tag, Token, Wording};
use crate::check::{Bounds, Check, Form, Step, Test, Unit};

/// What the clauses so far are about, for one that does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Topic {
    #[default]
    Output,
    /// "Write a poem about ...": unknown words are its theme and narrow nothing.
    Task,
    /// Words were not understood, but no other subject was named.
    Doubtful,
    /// An unknown thing that the output must have.
    Object,
    /// Something other than the output.
    Foreign,
}

#[derive(Default)]
pub(super) struct Reader {
    /// What the criterion says that its parts are divided or marked by.
    pub division: Option<Unit>,
    topic: Topic,
    places: Places,
    /// The places were named by a clause of their own, as in "In the summary, ...".
    are_places_pending: bool,
    object: Option<Vec<Step>>,
    verb: Option<Tag>,
    is_negated: bool,
}

/// One clause, read.
pub(super) struct Reading<'s> {
    /// As it was before any rule took from it.
    pub clause: Clause<'s>,
    pub checks: Vec<Check>,
    /// The checks say all that the clause does.
    pub is_understood: bool,
    /// It may narrow what the other clauses say: "except ...", "per section".
    qualifies: bool,
    is_negated: bool,
    is_task: bool,
}

impl Reader {
    pub fn sentence<'s>(
        &mut self,
        clauses: Vec<Clause<'s>>,
        wording: Wording<'s>,
        is_question: bool,
    ) -> Vec<Reading<'s>> {
        let is_tabular = |tag: &Tag| match tag {
            Tag::Unit(unit) => {
                matches!(unit, Unit::Tables | Unit::MarkdownTables | Unit::Rows | Unit::Columns | Unit::Fields)
            }
            Tag::Named(named) => named.kind != Unit::Sections,
            _ => matches!(
                tag,
                Tag::Header | Tag::Record | Tag::Form(Form::Json | Form::Csv | Form::Array | Form::Object)
            ),
        };
        let in_table = clauses.iter().any(|clause| clause.find(is_tabular).is_some());
        let repeats_request = clauses.iter().any(|clause| clause.has(&Tag::Repeat));
        let mut readings = Vec::<Reading>::new();
        for (index, mut clause) in clauses.into_iter().enumerate() {
            if repeats_request && !clause.has(&Tag::Repeat) {
                clause.take_all(|tag| matches!(tag, Tag::Request | Tag::Before | Tag::Ordinal(1) | Tag::Preposition));
            }
            let reading = self.clause(clause, wording, in_table, is_question && index == 0, readings.last_mut());
            readings.push(reading);
        }
        if let Some(last) = readings.last_mut().filter(|_| std::mem::take(&mut self.are_places_pending)) {
            (last.is_understood, last.qualifies) = (false, true);
        }
        join_alternatives(&mut readings);
        if readings.iter().any(|reading| reading.qualifies) {
            for reading in &mut readings {
                let is_of_each =
                    |check: &Check| check.scope.iter().any(|step| matches!(step, Step::Each(_) | Step::Column(_)));
                reading.checks =
                    reading.checks.iter().filter(|check| !is_of_each(check)).filter_map(weakened).collect();
            }
        }
        readings
    }

    fn clause<'s>(
        &mut self,
        mut clause: Clause<'s>,
        wording: Wording<'s>,
        in_table: bool,
        is_question: bool,
        previous: Option<&mut Reading<'s>>,
    ) -> Reading<'s> {
        let original = clause.clone();
        clause.take_output_names();
        let head = clause.head(is_question);
        let verb = clause
            .tokens
            .iter()
            .map(|token| &token.tag)
            .filter(|tag| tag.is_verb())
            .min_by_key(|tag| matches!(tag, Tag::Modal | Tag::May | Tag::Be))
            .cloned();
        let denials = clause.take_all(|tag| *tag == Tag::Not) + usize::from(clause.has(&Tag::Lack));
        let is_negated =
            denials % 2 == 1 || denials == 0 && self.is_negated && continues_denial(&clause, verb.is_some());
        let inherited_verb = self.verb.clone().filter(|_| verb.is_none() && clause.joint != Joint::None);

        let mut places = Places::default();
        clause.take_quantified(&mut places, in_table);
        let says_it = clause.tokens[..head].iter().any(|token| token.text.eq_ignore_ascii_case("it"));
        let names_output = !says_it
            && clause.tokens[..head].iter().any(|token| {
                matches!(token.tag, Tag::Output | Tag::Aspect)
                    && token.text != "内容"
                    && token.text != "长度"
                    && !token.text.eq_ignore_ascii_case("length")
            });
        let goes_on = clause.joint == Joint::Relative
            || says_it
            || clause.joint == Joint::Comma
                && (verb.is_none() || wording.is_chinese)
                && !is_negated | wording.is_chinese;
        let object = self.object.take().filter(|_| goes_on && !names_output && places.is_empty());
        places.add(object.clone().unwrap_or_default());
        let inherits = clause.joint != Joint::None && !names_output && (places.is_empty() || object.is_some())
            || says_it
            || self.are_places_pending && clause.joint == Joint::Comma;
        let was_dropped = self.are_places_pending && !(inherits && clause.joint == Joint::Comma);
        let own_subject = clause.tokens[..head].iter().any(|token| !token.tag.is_glue()) && head < clause.tokens.len();
        if inherits && (self.are_places_pending && !was_dropped || !own_subject || clause.joint == Joint::Relative) {
            places.extend(&self.places);
        }

        let division = self.division.clone();
        let mut claims = Claims {
            clause: &mut clause,
            wording,
            head,
            is_negated,
            inherited_verb,
            in_table,
            division,
            places: places.clone(),
            checks: Vec::new(),
            object: None,
        };
        claims.read();
        let Claims { places: found, mut checks, object: new_object, .. } = claims;
        if !checks.is_empty() {
            let is_permitted = is_negated
                || original.has(&Tag::Only)
                || checks.iter().all(|check| {
                    weakened(check).is_none() && matches!(check.test, Test::Count(_) | Test::Value(_) | Test::OneOf(_))
                });
            clause.take_all(|tag| *tag == Tag::Lack || *tag == Tag::May && is_permitted);
        }

        let is_named = found != places || !places.is_empty() && !inherits;
        let topic = self.topic_of(
            &clause,
            head,
            verb.as_ref(),
            names_output || is_named && !self.are_places_pending,
            is_negated,
        );
        let leftovers: Vec<_> = clause.tokens.iter().filter(|token| !token.tag.is_glue()).collect();
        let says_nothing = checks.is_empty() && (denials > 0 || verb.is_some() && !found.is_empty() && !inherits);
        let is_understood = leftovers.is_empty() && !says_nothing && !was_dropped && denials <= 2;
        let count = checks.len();
        let is_narrowed = is_negated && !leftovers.is_empty()
            || denials > 2
            || leftovers.iter().any(|token| matches!(token.tag, Tag::Hedge | Tag::May));
        checks = match topic {
            _ if is_narrowed => Vec::new(),
            Topic::Foreign | Topic::Object => Vec::new(),
            Topic::Task if !leftovers.iter().any(|token| is_operator(token)) => checks,
            _ if !leftovers.is_empty() => {
                checks.iter().filter(|check| is_plain_in_any_context(check)).filter_map(weakened).collect()
            }
            Topic::Doubtful => checks.into_iter().filter(is_about_writing).collect(),
            Topic::Output | Topic::Task => checks,
        };
        let is_understood = is_understood && checks.len() == count;
        let is_aside = checks.is_empty()
            && !is_understood
            && original.find(|tag| matches!(tag, Tag::Except | Tag::May | Tag::Hedge | Tag::Each)).is_some();
        let qualifies = is_aside
            && (topic != Topic::Task || original.has(&Tag::Except))
            && (verb.is_none() || original.has(&Tag::May) || original.has(&Tag::Except));

        let is_relative = clause.joint == Joint::Relative && object.is_none();
        let mut reading =
            Reading { clause: original, checks, is_understood, qualifies, is_negated, is_task: topic == Topic::Task };
        if !previous.filter(|_| is_relative).is_some_and(|previous| attach(previous, &mut reading, &clause)) {
            reading.checks = found
                .scopes()
                .iter()
                .flat_map(|scope| reading.checks.iter().map(|check| check.clone().within(scope)))
                .collect();
        }

        self.are_places_pending = count == 0 && verb.is_none() && leftovers.is_empty() && is_named;
        let has_unknown_object = !leftovers.is_empty()
            && count == 0
            && matches!(verb, Some(Tag::Have | Tag::Contain | Tag::Make | Tag::Tell | Tag::Compose))
            && !clause.has(&Tag::Aspect);
        self.topic = if topic == Topic::Output && has_unknown_object { Topic::Object } else { topic };
        self.object = new_object.or(object.filter(|_| wording.is_chinese));
        (self.places, self.is_negated) =
            (found, is_negated && reading.checks.iter().all(|check| check.family() != "length"));
        self.verb = verb.or(self.verb.take().filter(|_| clause.joint != Joint::None));
        reading
    }

    fn topic_of(&self, clause: &Clause, head: usize, verb: Option<&Tag>, has_subject: bool, is_negated: bool) -> Topic {
        let is_unexplained =
            |token: &&Token| !token.tag.is_glue() && !matches!(token.tag, Tag::Quality | Tag::Ordinal(1));
        let strangers: Vec<_> = clause.tokens[..head].iter().filter(is_unexplained).collect();
        let is_joined = clause.joint != Joint::None;
        let opening = clause.skip(0, |tag| matches!(tag, Tag::Imperative | Tag::Modal | Tag::Ordinal(1)));
        // "Answer the question" is an order, though "answer" is also the output.
        let answers = *clause.tag(opening) == Tag::Output
            && matches!(clause.tag(opening + 1), Tag::The | Tag::Quality)
            && verb.is_none();
        let is_finite = matches!(verb, Some(Tag::Modal | Tag::May | Tag::Be | Tag::Have | Tag::Contain | Tag::Make));
        if answers {
            return Topic::Task;
        }
        if !strangers.is_empty() {
            let sets_scene =
                matches!(clause.tag(opening), Tag::In | Tag::Preposition | Tag::Each | Tag::Ordinal(_) | Tag::Last)
                    || clause.has(&Tag::Each)
                    || clause.tokens.last().is_some_and(|token| token.tag == Tag::In);
            return match self.topic {
                Topic::Task if is_joined && !is_finite && !clause.has(&Tag::Each) => Topic::Task,
                Topic::Foreign | Topic::Object if is_joined && !is_finite => self.topic,
                _ if head < clause.tokens.len() || sets_scene => Topic::Foreign,
                _ => Topic::Doubtful,
            };
        }
        let action = clause.find(|tag| matches!(tag, Tag::Compose | Tag::Tell | Tag::Make));
        if let Some(action) = action.filter(|_| !is_negated && (!is_joined || self.topic != Topic::Foreign)) {
            let object = clause.skip(action + 1, |tag| matches!(tag, Tag::Used | Tag::Quality));
            let is_single = matches!(
                clause.tag(object),
                Tag::A
                    | Tag::The
                    | Tag::Stop
                    | Tag::In
                    | Tag::Preposition
                    | Tag::Bound(Relation::About)
                    | Tag::Genre
                    | Tag::Output
            ) || object > action + 1;
            let is_whole = match clause.tag(action) {
                Tag::Compose => is_single,
                Tag::Tell => {
                    !clause.tokens[action].is_plural()
                        && !clause.tokens[action].is_han()
                        && clause.find(|tag| matches!(tag, Tag::Amount(_))).is_none()
                }
                _ => is_single && clause.has(&Tag::Genre) && !clause.tokens[action].is_plural(),
            };
            if is_whole && clause.tokens.iter().any(|token| !token.tag.is_glue()) {
                return Topic::Task;
            }
        }
        let is_fresh = has_subject || clause.has(&Tag::Imperative) && self.topic != Topic::Foreign;
        match self.topic {
            Topic::Foreign if !has_subject && (is_joined || clause.tokens[0].text.eq_ignore_ascii_case("it")) => {
                Topic::Foreign
            }
            Topic::Object
                if clause.joint == Joint::Relative
                    || !is_fresh
                        && (clause.joint == Joint::Comma && (verb.is_none() || clause.tokens[0].is_han())
                            || clause.tokens[0].text.eq_ignore_ascii_case("it"))
                        && !clause.tokens[0].text.contains("字数") =>
            {
                Topic::Object
            }
            Topic::Task if is_joined && !is_fresh && (verb.is_none() || clause.joint == Joint::Relative) => Topic::Task,
            Topic::Doubtful if is_joined && !is_fresh => Topic::Doubtful,
            _ => Topic::Output,
        }
    }
}

/// In "no tables, links or emoji" the denial covers every item.
fn continues_denial(clause: &Clause, has_verb: bool) -> bool {
    let is_item = |tag: &Tag| {
        matches!(
            tag,
            Tag::Unit(_)
                | Tag::Listing(_)
                | Tag::Level(_)
                | Tag::Texts(_)
                | Tag::Named(_)
                | Tag::Enclosure(_)
                | Tag::Form(Form::Markdown)
                | Tag::Unknown
                | Tag::Quality
        )
    };
    clause.joint == Joint::Or
        || matches!(clause.joint, Joint::And | Joint::Comma)
            && !has_verb
            && clause.tokens.iter().all(|token| is_item(&token.tag))
}

/// Left over in a theme, these may still tie a check to a part of the output.
fn is_operator(token: &Token) -> bool {
    matches!(token.tag, Tag::Each | Tag::Except | Tag::Title | Tag::Last) && token.text != "all"
}

/// "3 bullets that start with X", "no table with more than 5 columns". Returns whether the scope is settled.
fn attach(previous: &mut Reading, reading: &mut Reading, rest: &Clause) -> bool {
    let is_container = |unit: &Unit| {
        use Unit::*;
        matches!(
            unit,
            Sentences
                | Lines
                | Paragraphs
                | Sections
                | Subsections
                | Headings
                | HeadingLevel(_)
                | Items
                | Bullets
                | NumberedItems
                | Tables
                | MarkdownTables
                | Rows
                | CodeBlocks
                | SplitBy(_)
        )
    };
    let says_each =
        reading.clause.has(&Tag::Each) && rest.tokens.iter().all(|token| token.tag.is_glue() || token.tag == Tag::Each);
    let counted = previous.checks.last().and_then(|check| {
        if let Test::Count(count) = &check.test { Some((check.scope.clone(), count.clone())) } else { None }
    });
    if !reading.is_understood && !says_each {
        // What is not understood may single out some of the things that the first clause forbids or limits.
        if !previous.is_task && (previous.is_negated || counted.is_some()) {
            previous.checks = previous.checks.iter().filter_map(weakened).collect();
        }
        if previous.is_negated || counted.is_some_and(|(_, count)| !count.of.is_length()) {
            reading.checks.clear();
        }
        return false;
    }
    reading.checks.retain(|check| check.test != Test::Is(Form::Markdown));
    let Some((scope, mut count)) = counted.filter(|(_, count)| is_container(&count.of) && !reading.checks.is_empty())
    else {
        if previous.is_negated
            && !reading.checks.is_empty()
            && previous.checks.iter().all(|check| check.family() != "length")
        {
            (previous.checks, reading.checks, reading.is_understood) = (Vec::new(), Vec::new(), false);
        }
        return false;
    };
    let (least, most) = count.bounds.range(true);
    if least > 0.0 && most.is_finite() {
        let each = [scope, vec![Step::Each(count.of.clone())]].concat();
        reading.checks = reading.checks.drain(..).map(|check| check.within(&each)).collect();
    } else if matches!(reading.checks.as_slice(), [Check { test: Test::Count(inner), .. }] if inner.filter.is_some() && inner.of == Unit::Tables)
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
            readings[index].checks.extend((!checks.is_empty()).then(|| any(checks)));
        } else if !alternatives.iter().all(|reading| reading.is_task) || !readings[index].checks.is_empty() {
            readings[start..=index]
                .iter_mut()
                .for_each(|reading| (reading.checks, reading.is_understood) = (Vec::new(), false));
        }
    }
}

/// What still has to hold if unknown words narrow the claim: three bullets about cats are three bullets.
fn weakened(check: &Check) -> Option<Check> {
    let test = match &check.test {
        Test::Count(count) => {
            let bounds = Bounds {
                min: count.bounds.min.clone().or(count.bounds.exactly.clone()),
                above: count.bounds.above.clone(),
                ..Bounds::default()
            };
            let mut count = count.clone();
            count.bounds = Some(bounds).filter(|bounds| !bounds.is_open())?;
            Test::Count(count)
        }
        Test::Any(parts) if parts.iter().all(|part| weakened(part).as_ref() == Some(part)) => check.test.clone(),
        Test::Contains(_) | Test::Has(_) | Test::Matches(_) | Test::AtLeast { .. } | Test::Is(Form::RequestFirst) => {
            check.test.clone()
        }
        _ => return None,
    };
    Some(Check { scope: check.scope.clone(), test })
}

/// "Items", "fields" and the like have other senses, which unknown words nearby may select.
fn is_plain_in_any_context(check: &Check) -> bool {
    use Unit::*;
    !matches!(&check.test, Test::Count(count) if count.filter.is_none() && matches!(count.of, Items | Numbers | Dates | Fields | Files | Images | Sections | Placeholders | Highlights | BoldSpans | Characters | Lines | Columns | Rows | Cells | Urls | Emails | PhoneNumbers | Tables | Headings | Pattern(_)) && (!matches!(count.of, Tables | Urls) || count.bounds.is_open()))
}

/// Said of a piece of writing far more often than of a program.
fn is_about_writing(check: &Check) -> bool {
    use Unit::*;
    match &check.test {
        Test::Not(inner) => is_about_writing(inner),
        Test::Count(count) => matches!(
            count.of,
            Words
                | VisibleCharacters
                | HanCharacters
                | Sentences
                | Paragraphs
                | Bullets
                | Emoji
                | Hashtags
                | Text(_)
                | Letters(_)
                | CapitalWords
                | SplitBy(_)
        ),
        test => matches!(
            test,
            Test::Contains(_)
                | Test::Any(_)
                | Test::StartsWith(_)
                | Test::EndsWith(_)
                | Test::Language(_)
                | Test::Matches(_)
                | Test::OnlyPunctuation(_)
                | Test::Is(Form::Lowercase | Form::Uppercase | Form::Quoted)
        ),
    }
}
