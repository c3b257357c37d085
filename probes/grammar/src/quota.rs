//! Subjects that say how many must meet a claim: "at least two sections have a table", 有一行的状态为“完成”.

use specprobe_checks::{Bounds, Check, Count, Step, Test, Unit};

use super::claims::all;
use super::clause::{Clause, Joint};
use super::token::Tag;

pub(super) struct Quota {
    of: Unit,
    bounds: Bounds,
}

impl Quota {
    /// Turns such a subject into "each", so that the clause is read as a claim about one of them.
    pub fn take(clause: &mut Clause, in_table: bool) -> Option<Self> {
        let at = clause.skip(0, |tag| matches!(tag, Tag::Imperative | Tag::Modal | Tag::Have));
        let noun = clause.skip(at + 1, |tag| matches!(tag, Tag::Of | Tag::The | Tag::Your | Tag::Classifier));
        let is_chinese = clause.tokens.get(noun)?.is_han();
        let is_led = clause.tokens[..at].iter().any(|token| token.tag == Tag::Have);
        let has_table = in_table || is_chinese && *clause.tag(noun + 1) == Tag::Of;
        let of = clause.unit_at(noun, has_table).filter(Unit::is_container)?;
        let bounds = match clause.tag(at) {
            _ if clause.joint == Joint::Relative || is_led && !is_chinese => return None,
            Tag::OneOf => Bounds::at_least(1.0),
            Tag::Amount(amount) if !amount.is_bare => amount.bounds.clone(),
            // Without 有, 一句话不超过20字 is said of any sentence.
            Tag::Amount(amount) if is_led || !is_chinese => {
                Bounds { min: amount.bounds.exactly.clone(), ..Bounds::default() }
            }
            _ => return None,
        };
        let said = clause.skip(noun + 1, |tag| matches!(tag, Tag::Modal | Tag::Not));
        let is_predicate = match clause.tag(said) {
            Tag::Have | Tag::Contain | Tag::Be | Tag::Start | Tag::End => !clause.tokens[said].text.ends_with("ing"),
            Tag::Amount(amount) => !amount.is_bare,
            Tag::Of => is_chinese && clause.tokens[said..].iter().any(|token| token.tag.is_verb()),
            _ => false,
        };
        let is_claim = |tag: &Tag| match tag {
            Tag::Unit(unit) => !matches!(unit, Unit::Highlights | Unit::BoldSpans | Unit::ItalicSpans),
            _ => {
                matches!(tag, Tag::Amount(_) | Tag::Texts(_) | Tag::Empty | Tag::Key | Tag::Named(_) | Tag::Listing(_))
            }
        };
        // "Two tables are in the Data section" only says where they are.
        let claims = clause.tokens[said.min(clause.tokens.len())..].iter().take_while(|token| token.tag != Tag::In);
        if !is_predicate
            || !claims.into_iter().any(|token| is_claim(&token.tag))
            || clause.has(&Tag::Separate)
            || clause.has(&Tag::Each)
        {
            return None;
        }
        (0..noun).for_each(|index| drop(clause.take_at(index)));
        clause.tokens[noun - 1].tag = Tag::Each;
        clause.tokens[noun].tag = Tag::Unit(of.clone());
        Some(Self { of, bounds })
    }

    /// The count of those that pass `checks`, which were read for each of them.
    pub fn check(self, mut checks: Vec<Check>) -> Option<Check> {
        // A column has taken the place of "each row".
        let is_own = |step: &Step| *step == Step::Each(self.of.clone()) || matches!(step, Step::Column(_));
        let depth = checks.first()?.scope.iter().position(is_own)?;
        let scope = checks[0].scope[..depth].to_vec();
        for check in &mut checks {
            let own = check.scope.get(depth).filter(|step| is_own(step) && check.scope.starts_with(&scope))?;
            let outer = depth + usize::from(matches!(own, Step::Each(_)));
            check.scope.drain(..outer);
        }
        let count = Count { of: self.of, filter: Some(all(checks)), bounds: self.bounds };
        Some(Check { scope, test: Test::Count(Box::new(count)) })
    }
}
