//! Which of a clause's checks may be kept: only those whose failure truly fails the criterion.

use specprobe_checks::{Bounds, Check, Form, Test, Unit};

use super::clause::{Clause, Joint};
use super::groups::Group;
use super::reading::Frame;
use super::token::{Literal, Tag, Token};
use super::topic::Topic;

pub(super) struct SoundnessFilter<'c, 's> {
    /// As it was written.
    pub original: &'c Clause<'s>,
    /// After the rules have taken what they understand.
    pub rest: &'c Clause<'s>,
    pub frame: &'c Frame,
    pub topic: Topic,
    pub has_places: bool,
    /// An earlier clause was not understood.
    pub has_doubts: bool,
}

impl SoundnessFilter<'_, '_> {
    pub fn keep(&self, checks: Vec<Check>) -> Vec<Check> {
        let is_clean = self.rest.leftovers().next().is_none();
        // After words that were not understood, a bare phrase is as likely an item in their list.
        let is_fragment = self.has_doubts
            && self.frame.verb.is_none()
            && self.rest.joint != Joint::None
            && self.original.find(|tag| matches!(tag, Tag::Amount(_) | Tag::Not)).is_none();
        match self.topic {
            _ if self.is_narrowed() => Vec::new(),
            Topic::Foreign | Topic::Object => Vec::new(),
            Topic::Task if !self.rest.leftovers().any(is_operator) => {
                checks.into_iter().filter(|check| is_clean || check.family() != "values").collect()
            }
            Topic::Doubtful
                if !is_clean
                    || self.is_loosely_said() && (self.frame.denials == 0 || self.rest.joint == Joint::Relative) =>
            {
                Vec::new()
            }
            _ if is_clean && (self.topic == Topic::Doubtful || is_fragment) => {
                checks.into_iter().filter(is_about_writing).collect()
            }
            _ if is_clean => checks,
            _ if self.is_preceded() || self.is_loosely_said() || is_fragment => Vec::new(),
            _ => checks.iter().filter(|check| is_plain_in_any_context(check)).filter_map(weakened).collect(),
        }
    }

    /// A wish, or a denial that unknown words may limit, or "use a dash to mark each item".
    fn is_narrowed(&self) -> bool {
        let Some(first) = self.rest.leftovers().next() else { return self.frame.denials > 2 };
        let is_later_each = |token: &Token| token.tag == Tag::Each && token.range.start > first.range.start;
        self.frame.is_negated
            || self.has_places && self.original.tokens.iter().any(is_later_each)
            || self.rest.leftovers().any(|token| matches!(token.tag, Tag::Hedge | Tag::May))
    }

    /// Unknown words ahead of the claim may be its real verb or subject.
    fn is_preceded(&self) -> bool {
        let mut said = self.rest.tokens.iter().zip(&self.original.tokens).skip(self.frame.head);
        let claim = said
            .find(|(now, was)| now.tag == Tag::Used && was.tag != Tag::Not)
            .map_or(usize::MAX, |(token, _)| token.range.start);
        let is_harmless =
            |tag: &Tag| matches!(tag, Tag::Quality | Tag::Genre | Tag::Tell | Tag::Start | Tag::End | Tag::Ordinal(1));
        self.rest.leftovers().any(|token| token.range.start < claim && !is_harmless(&token.tag))
    }

    /// With unknown words about, "add `x`" or "uses an API key" is no longer plainly said of the output.
    fn is_loosely_said(&self) -> bool {
        let verb = self.frame.verb.as_ref();
        self.original.tokens.iter().any(|token| match &token.tag {
            Tag::Texts(texts) => {
                texts.kind == Literal::Quoted && (verb != Some(&Tag::Contain) || token.text.starts_with('`'))
                    || texts.kind == Literal::Marks && self.frame.denials == 0
            }
            Tag::Named(named) => {
                matches!(named.kind, Unit::Fields | Unit::Files)
                    || !matches!(verb, Some(Tag::Have | Tag::Contain)) && !self.has_places
            }
            _ => false,
        })
    }

    /// Whether a clause that gave no check may narrow the others: "except ...", "per section", "numbers are fine".
    pub fn qualifies(&self) -> bool {
        let is_qualifier = |token: &Token| {
            matches!(token.tag, Tag::Except | Tag::May | Tag::Hedge | Tag::Each | Tag::Tolerance)
                && !token.is(Group::Able)
        };
        self.original.has(&Tag::Except)
            || self.topic != Topic::Task
                && self.original.tokens.iter().any(is_qualifier)
                && (self.frame.verb.is_none() || self.original.has(&Tag::May))
    }
}

/// Left over in a theme, these may still tie a check to a part of the output.
fn is_operator(token: &Token) -> bool {
    matches!(token.tag, Tag::Each | Tag::Except | Tag::Title | Tag::Last) && token.text != "all"
}

/// What still has to hold if unknown words narrow the claim: three bullets about cats are three bullets.
pub(super) fn weakened(check: &Check) -> Option<Check> {
    let test = match &check.test {
        Test::Count(count) => {
            let bounds = Bounds {
                min: count.bounds.min.clone().or(count.bounds.exactly.clone()),
                above: count.bounds.above.clone(),
                ..Bounds::default()
            };
            let mut count = count.clone();
            count.filter = count.filter.as_ref().and_then(weakened);
            count.bounds = Some(bounds).filter(|bounds| !bounds.is_open())?;
            Test::Count(count)
        }
        Test::Any(parts) | Test::All(parts) if parts.iter().all(|part| weakened(part).as_ref() == Some(part)) => {
            check.test.clone()
        }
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
    let Test::Count(count) = &check.test else { return true };
    let is_structure =
        matches!(count.of, Bullets | NumberedItems | Tables | MarkdownTables | CodeBlocks | HeadingLevel(_) | Urls);
    count.filter.is_some() || is_structure || is_about_writing(check)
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
