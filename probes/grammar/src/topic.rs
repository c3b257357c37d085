//! Whether a clause is about the output at all.

use super::clause::{Clause, Joint};
use super::groups::Group;
use super::reading::Frame;
use super::token::{Relation, Tag, Token};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Topic {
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

impl Topic {
    /// The topic of `clause`, after the rules have taken from it what they understand, when this one came before.
    pub fn then(self, clause: &Clause, frame: &Frame, has_subject: bool) -> Self {
        let (subject, verb) = (&clause.tokens[..frame.head], frame.verb.as_ref());
        let is_joined = clause.joint != Joint::None;
        let opening = clause.skip(0, |tag| matches!(tag, Tag::Imperative | Tag::Modal | Tag::Ordinal(1)));
        let is_finite = matches!(verb, Some(Tag::Modal | Tag::May | Tag::Be | Tag::Have | Tag::Contain | Tag::Make));

        // Once a criterion speaks of something else, only naming the output outright leads back to it.
        let is_plain = |token: &Token| token.tag.is_glue() && token.tag != Tag::Used && token.text != "响应";
        let is_outright = subject.iter().any(|token| token.tag == Tag::Your)
            || has_subject && is_finite && subject.iter().all(is_plain);
        // "THE Parser SHALL ..." is how a requirement on a program is written.
        if self == Self::Foreign && !is_outright || clause.tokens[0].text == "THE" {
            return Self::Foreign;
        }
        // "Answer the question" is an order, though "answer" is also the output.
        if *clause.tag(opening) == Tag::Output
            && matches!(clause.tag(opening + 1), Tag::The | Tag::Quality)
            && verb.is_none()
        {
            return Self::Task;
        }
        // "A funny ad of 150 words" says what the output is.
        let is_kind = |token: &Token| matches!(token.tag, Tag::Genre | Tag::Either | Tag::Output);
        if *clause.tag(0) == Tag::A && !is_joined && verb.is_none() && subject.iter().take(4).any(is_kind) {
            return Self::Task;
        }
        if subject.iter().any(|token| !token.tag.is_glue() && !matches!(token.tag, Tag::Quality | Tag::Ordinal(1))) {
            let sets_scene = matches!(clause.tag(opening), Tag::In | Tag::Preposition | Tag::Ordinal(_) | Tag::Last)
                || clause.has(&Tag::Each)
                || clause.tokens.last().is_some_and(|token| token.tag == Tag::In);
            return match self {
                Self::Task if is_joined && !is_finite && !clause.has(&Tag::Each) => self,
                Self::Object if is_joined && !is_finite => self,
                // "Is the opening concise?" has its verb first.
                _ if frame.head < clause.tokens.len()
                    || sets_scene
                    || subject.len() > 2
                        && subject[0].tag == Tag::Be
                        && subject[1].tag == Tag::The
                        && !subject[2].tag.is_glue() =>
                {
                    Self::Foreign
                }
                _ => Self::Doubtful,
            };
        }
        if !frame.is_negated && sets_task(clause, verb) {
            return Self::Task;
        }
        let is_fresh = has_subject || clause.has(&Tag::Imperative);
        let first = &clause.tokens[0];
        let describes_object =
            clause.joint == Joint::Comma && (verb.is_none() || first.is_han()) || first.is(Group::It);
        match self {
            Self::Object
                if clause.joint == Joint::Relative || describes_object && !is_fresh && !first.text.contains("字数") =>
            {
                self
            }
            Self::Task if is_joined && !is_fresh && (verb.is_none() || clause.joint == Joint::Relative) => self,
            Self::Doubtful if is_joined && !is_fresh => self,
            _ => Self::Output,
        }
    }
}

/// Whether the clause says what the whole output is to be: "write a poem about ...", "it is a poem about ...".
fn sets_task(clause: &Clause, verb: Option<&Tag>) -> bool {
    let Some(action) = clause.find(|tag| matches!(tag, Tag::Compose | Tag::Tell | Tag::Make)) else {
        let has_article = |at: usize| clause.tokens[at.saturating_sub(4)..at].iter().any(|token| token.tag == Tag::A);
        let names_genre = clause.find(|tag| *tag == Tag::Genre).is_some_and(has_article);
        return names_genre && clause.joint == Joint::None && matches!(verb, None | Some(Tag::Be | Tag::Modal));
    };
    let object = clause.skip(action + 1, |tag| matches!(tag, Tag::Used | Tag::Quality));
    let is_single = object > action + 1
        || matches!(
            clause.tag(object),
            Tag::A
                | Tag::The
                | Tag::Stop
                | Tag::In
                | Tag::Preposition
                | Tag::Bound(Relation::About)
                | Tag::Genre
                | Tag::Output
        );
    // "Explains the cause" may be one of many things that an output does; "Explain the cause" is its task.
    let is_order = !clause.tokens[action].is_plural();
    let is_whole = match clause.tag(action) {
        Tag::Compose => is_single,
        Tag::Tell => {
            is_order && !clause.tokens[action].is_han() && clause.find(|tag| matches!(tag, Tag::Amount(_))).is_none()
        }
        _ => is_order && is_single && clause.has(&Tag::Genre),
    };
    is_whole && clause.leftovers().next().is_some()
}
