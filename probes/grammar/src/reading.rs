//! Reading a sentence clause by clause, each in the light of those before it.

use specprobe_checks::{Check, Form, Step, Test, Unit};

use super::caution::{SoundnessFilter, weakened};
use super::claims::Claims;
use super::clause::{Clause, Joint, is_floating_each};
use super::groups::Group;
use super::plausible::is_beyond_checks;
use super::quota::Quota;
use super::relations;
use super::subject::Places;
use super::token::{Tag, Token, Wording};
use super::topic::Topic;

/// Holds what a clause passes on to the next.
#[derive(Default)]
pub(super) struct Reader {
    /// What the criterion says that its parts are divided or marked by.
    division: Option<Unit>,
    topic: Topic,
    places: Places,
    /// The places were named by a clause of their own, as in "In the summary, ...".
    are_places_pending: bool,
    /// The places come from a bare name.
    are_places_guessed: bool,
    object: Option<Vec<Step>>,
    verb: Option<Tag>,
    is_negated: bool,
    /// Some clause so far was not understood.
    has_doubts: bool,
}

/// The skeleton of a clause.
pub(super) struct Frame {
    /// Where the subject ends.
    pub head: usize,
    pub verb: Option<Tag>,
    pub denials: usize,
    pub is_negated: bool,
}

/// The places that a clause is about before its own names are read.
struct Setting {
    places: Places,
    /// The subject is the whole output, by name.
    names_output: bool,
    inherits: bool,
    /// It goes on about what the clause before required to exist.
    object: Option<Vec<Step>>,
}

/// One clause, read.
pub(super) struct Reading<'s> {
    /// As it was before any rule took from it.
    pub clause: Clause<'s>,
    pub checks: Vec<Check>,
    /// The checks say all that the clause does.
    pub is_understood: bool,
    /// It may narrow what the other clauses say.
    pub qualifies: bool,
    pub is_negated: bool,
    pub is_task: bool,
    /// Its checks rest on a bare name, or on no verb and no number.
    pub is_guess: bool,
}

impl Reading<'_> {
    /// Asks its checks of only so many.
    fn count(&mut self, quota: Quota) {
        match quota.check(std::mem::take(&mut self.checks)).filter(|_| self.is_understood) {
            Some(check) => self.checks.push(check),
            None => self.give_up(),
        }
    }

    /// Leaves the clause to a judge.
    pub fn give_up(&mut self) {
        (self.checks, self.is_understood) = (Vec::new(), false);
    }
}

impl Reader {
    pub fn new(division: Option<Unit>) -> Self {
        Self { division, ..Self::default() }
    }

    pub fn sentence<'s>(
        &mut self,
        mut clauses: Vec<Clause<'s>>,
        wording: Wording<'s>,
        is_question: bool,
    ) -> Vec<Reading<'s>> {
        let in_table = clauses.iter().any(|clause| clause.find(is_tabular).is_some());
        take_lead_ins(&mut clauses);
        let mut readings = Vec::<Reading>::new();
        for (index, clause) in clauses.into_iter().enumerate() {
            if !restates(&clause, &readings) {
                let reading = self.clause(clause, wording, in_table, is_question && index == 0, readings.last_mut());
                readings.push(reading);
            }
        }
        if let Some(last) = readings.last_mut().filter(|_| std::mem::take(&mut self.are_places_pending)) {
            (last.is_understood, last.qualifies) = (false, true);
        }
        relations::reconcile(&mut readings);
        readings
    }

    fn clause<'s>(
        &mut self,
        written: Clause<'s>,
        wording: Wording<'s>,
        in_table: bool,
        is_question: bool,
        previous: Option<&mut Reading<'s>>,
    ) -> Reading<'s> {
        let mut original = written.clone();
        let quota = Quota::take(&mut original, in_table);
        let mut rest = original.clone();
        let frame = self.frame(&mut rest, is_question);
        let floating_each = (0..rest.tokens.len()).find(|&index| is_floating_each(&rest.tokens, index));
        let says_each =
            floating_each.filter(|_| rest.joint == Joint::Relative).map(|index| rest.take_at(index)).is_some();
        let setting = self.setting(&mut rest, &frame, wording, in_table);
        let mut claims = Claims {
            inherited_verb: self.verb.clone().filter(|_| frame.verb.is_none() && rest.joint != Joint::None),
            clause: &mut rest,
            wording,
            head: frame.head,
            is_negated: frame.is_negated,
            in_table,
            says_each: original.has(&Tag::Each),
            division: self.division.clone(),
            places: setting.places.clone(),
            checks: Vec::new(),
            object: None,
            has_guessed: false,
        };
        claims.read();
        let Claims { mut places, checks, object, has_guessed, .. } = claims;
        if !checks.is_empty() {
            // "May omit" forbids nothing.
            let is_binding = frame.is_negated && (original.has(&Tag::Not) || !original.has(&Tag::Lack))
                || original.has(&Tag::Only)
                || checks.iter().all(is_ceiling);
            rest.take_all(|tag| *tag == Tag::Lack || *tag == Tag::May && is_binding);
        }

        let (claimed, is_clean) = (checks.len(), rest.leftovers().next().is_none());
        let is_named = places != setting.places || !places.is_empty() && !setting.inherits;
        let is_guess = has_guessed || self.are_places_guessed && setting.inherits;
        let topic = match is_beyond_checks(&original, &places, &checks)
            || is_guess && !is_clean
            || has_guessed && self.has_doubts
        {
            true => Topic::Foreign,
            false => self.topic.then(&rest, &frame, setting.names_output || is_named && !self.are_places_pending),
        };
        let caution = SoundnessFilter {
            original: &original,
            rest: &rest,
            frame: &frame,
            topic,
            has_places: !places.is_empty(),
            has_doubts: self.has_doubts,
        };
        let checks = caution.keep(checks);
        let asks_for_content =
            frame.verb == Some(Tag::Contain) && rest.tokens[frame.head..].iter().any(|token| token.tag == Tag::Output);
        let asks_for_list = rest.tokens.windows(2).any(|pair| pair[0].tag == Tag::A && pair[1].tag == Tag::Data);
        let says_nothing = claimed == 0
            && (asks_for_content || asks_for_list || frame.denials > 0 || frame.verb.is_some() && is_named);
        let drops_places = self.are_places_pending && rest.joint != Joint::Comma;
        let is_understood = is_clean && !says_nothing && !drops_places && checks.len() == claimed;
        let qualifies = checks.is_empty() && !is_understood && caution.qualifies();
        let is_bare = frame.verb.is_none()
            && frame.denials == 0
            && topic != Topic::Task
            && checks.iter().all(|check| check.family() != "length");

        let is_relative = rest.joint == Joint::Relative && setting.object.is_none();
        let (is_negated, is_task) = (frame.is_negated, topic == Topic::Task);
        let mut reading = Reading {
            clause: written,
            checks,
            is_understood,
            qualifies,
            is_negated,
            is_task,
            is_guess: has_guessed || is_bare && rest.joint == Joint::None,
        };
        if !previous
            .filter(|_| is_relative)
            .is_some_and(|previous| relations::attach(previous, &mut reading, says_each))
        {
            let scopes = places.scopes();
            reading.checks = scopes
                .iter()
                .flat_map(|scope| reading.checks.iter().map(|check| check.clone().within(scope)))
                .collect();
        }

        // "The Summary section is there and has ..." goes on about that section.
        if original.find(|tag| matches!(tag, Tag::Named(_))).is_some_and(|at| at < frame.head) && frame.verb.is_some() {
            places.add(object.clone().unwrap_or_default());
        }
        // What follows a quota may be about the same few, or about all.
        let topic = if quota.is_some() { Topic::Foreign } else { topic };
        if let Some(quota) = quota {
            reading.count(quota);
        }

        let takes_object = matches!(frame.verb, Some(Tag::Have | Tag::Contain | Tag::Make | Tag::Tell | Tag::Compose));
        let has_unknown_object = takes_object && !is_clean && claimed == 0 && !rest.has(&Tag::Aspect);
        *self = Self {
            division: self.division.take(),
            topic: if topic == Topic::Output && has_unknown_object { Topic::Object } else { topic },
            places,
            are_places_pending: claimed == 0 && frame.verb.is_none() && is_clean && is_named,
            are_places_guessed: is_guess,
            object: object.or(setting.object.filter(|_| wording.is_chinese)),
            verb: frame.verb.or(self.verb.take().filter(|_| rest.joint != Joint::None)),
            is_negated: is_negated && reading.checks.iter().all(|check| check.family() != "length"),
            has_doubts: self.has_doubts || !is_understood,
        };
        reading
    }

    fn frame(&self, clause: &mut Clause, is_question: bool) -> Frame {
        clause.take_output_names();
        let head = clause.head(is_question);
        let verbs = clause.tokens.iter().map(|token| &token.tag).filter(|tag| tag.is_verb());
        let verb = verbs.min_by_key(|tag| matches!(tag, Tag::Modal | Tag::May | Tag::Be)).cloned();
        let denials = clause.take_all(|tag| *tag == Tag::Not) + usize::from(clause.has(&Tag::Lack));
        let is_negated =
            denials % 2 == 1 || denials == 0 && self.is_negated && continues_denial(clause, verb.is_some());
        Frame { head, verb, denials, is_negated }
    }

    fn setting(&mut self, clause: &mut Clause, frame: &Frame, wording: Wording, in_table: bool) -> Setting {
        let mut places = Places::default();
        clause.take_quantified(&mut places, in_table);
        let (subject, joint) = (&clause.tokens[..frame.head], clause.joint);
        let says_it = subject.iter().any(|token| token.is(Group::It));
        // Anything has a length and a content, so those words name nothing.
        let is_whole = |token: &Token| matches!(token.tag, Tag::Output | Tag::Aspect) && !token.is(Group::Anonymous);
        let names_output = !says_it && subject.iter().any(is_whole);
        let has_no_subject = !names_output && places.is_empty();

        let is_next_name =
            clause.tokens.iter().all(|token| token.tag.is_nominal() || matches!(token.tag, Tag::Named(_)));
        let is_apposition =
            joint == Joint::Comma && !is_next_name && (wording.is_chinese || frame.verb.is_none() && !frame.is_negated);
        // A length after a list of sections is that of the whole.
        let is_of_whole = |object: &Vec<Step>| {
            object.len() > 1
                && joint == Joint::Comma
                && clause.find(|tag| matches!(tag, Tag::Unit(unit) if unit.is_length())).is_some()
        };
        let object = self
            .object
            .take()
            .filter(|object| !is_of_whole(object))
            .filter(|_| has_no_subject && (joint == Joint::Relative || says_it || is_apposition));
        places.add(object.clone().unwrap_or_default());
        let is_introduced = self.are_places_pending && joint == Joint::Comma;
        let inherits = joint != Joint::None && has_no_subject || says_it || is_introduced;
        let names_other = subject.iter().any(|token| !token.tag.is_glue()) && frame.head < clause.tokens.len();
        let starts_anew = names_other || clause.tokens[0].text == "there";
        if inherits && (is_introduced || !starts_anew || joint == Joint::Relative) {
            let mut inherited = self.places.clone();
            // In "each bullet is short, with at most 5 bullets", the count is of them all.
            let has_amount = clause.find(|tag| matches!(tag, Tag::Amount(_))).is_some();
            let is_counted = |unit: &Unit| clause.is_total || has_amount && clause.has(&Tag::Unit(unit.clone()));
            inherited.remove(|step| matches!(step, Step::Each(unit) if is_counted(unit)));
            places.extend(&inherited);
        }
        Setting { places, names_output, inherits, object }
    }
}

fn is_tabular(tag: &Tag) -> bool {
    match tag {
        Tag::Unit(unit) => {
            matches!(unit, Unit::Tables | Unit::MarkdownTables | Unit::Rows | Unit::Columns | Unit::Fields)
        }
        Tag::Named(named) => named.kind != Unit::Sections,
        _ => matches!(tag, Tag::Header | Tag::Record | Tag::Form(Form::Json | Form::Csv | Form::Array | Form::Object)),
    }
}

/// "May have at most 3" binds, though "may have 3" does not.
fn is_ceiling(check: &Check) -> bool {
    weakened(check).is_none() && matches!(check.test, Test::Count(_) | Test::Value(_) | Test::OneOf(_))
}

/// "Before you answer, repeat the request" and "at the end, add a postscript": where these go is understood already.
fn take_lead_ins(clauses: &mut [Clause]) {
    let repeats = clauses.iter().any(|clause| clause.has(&Tag::Repeat));
    let is_postscript = |token: &Token| token.tag == Tag::Postscript || token.text.contains("P.S");
    let has_postscript = clauses.iter().any(|clause| clause.tokens.iter().any(is_postscript));
    for clause in clauses {
        if repeats && !clause.has(&Tag::Repeat) {
            clause.take_all(|tag| {
                matches!(
                    tag,
                    Tag::Start
                        | Tag::Request
                        | Tag::Before
                        | Tag::Ordinal(1)
                        | Tag::Preposition
                        | Tag::Unit(Unit::Words)
                )
            });
        }
        if has_postscript && !clause.has(&Tag::Postscript) {
            clause.take_all(|tag| matches!(tag, Tag::End | Tag::After));
        }
    }
}

/// "(excluding 5)" only restates a strict bound, and valid JSON has no text around it.
fn restates(clause: &Clause, earlier: &[Reading]) -> bool {
    let mut checks = earlier.iter().flat_map(|reading| &reading.checks);
    match clause.leftovers().map(|token| &token.tag).collect::<Vec<_>>()[..] {
        [Tag::Except | Tag::Not, Tag::Amount(amount)] => {
            amount.is_bare
                && checks
                    .filter_map(Check::as_count)
                    .any(|count| [&count.bounds.below, &count.bounds.above].contains(&&amount.bounds.exactly))
        }
        [Tag::Not, Tag::Surroundings] => checks.any(|check| *check == Test::Is(Form::Json).into()),
        _ => false,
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
