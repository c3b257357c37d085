//! Evaluates a check on a truncated output, in the cases where the missing text could not change the result.

use specprobe_types::record::Answer;
use specprobe_types::text::Language;

use super::answer::Context;
use super::document::Piece;
use super::finding::Truth;
use super::{Bounds, Calls, Check, Document, Form, Step, Test, scope};

impl Check {
    /// Returns the check's failure if no further text could make it pass.
    pub fn lasting_failure(&self, document: &Document, language: Language) -> Option<Answer> {
        let context = Context { prompt: document.sample.prompt(), language, is_negated: false };
        let (root, context) = (document.root(), &context);
        let finding = (self.settled(root, context) == Some(false)).then(|| self.find(&[root], context))?;
        (finding.truth >= Truth::Fails).then(|| self.answer_from(finding, document))
    }

    /// Returns whether the check holds, or `None` if further text could change that.
    fn settled(&self, piece: Piece, context: &Context) -> Option<bool> {
        if self.scope.is_empty() {
            return self.test.settled(piece, context);
        }
        if self.scope.iter().any(may_move) {
            return None;
        }
        // Further text may add pieces, so only a failure is certain.
        let pieces = scope::select(&self.scope, &[piece], context).ok()?;
        pieces.into_iter().any(|piece| self.test.settled(piece, context) == Some(false)).then_some(false)
    }
}

/// Returns whether further text could make a step select a different piece.
fn may_move(step: &Step) -> bool {
    match step {
        Step::IfPresent(step) => may_move(step),
        step => matches!(step, Step::Last(_) | Step::Part(_) | Step::PartOrWhole(_)),
    }
}

impl Test {
    fn settled(&self, piece: Piece, context: &Context) -> Option<bool> {
        let finding = || Check::from(self.clone()).find(&[piece], context);
        let enough = |needed: usize, parts: &[Check]| {
            let settled: Vec<_> = parts.iter().map(|part| part.settled(piece, context)).collect();
            let count = |holds| settled.iter().filter(|&&part| part == Some(holds)).count();
            (count(true) >= needed).then_some(true).or((parts.len() - count(false) < needed).then_some(false))
        };
        match self {
            Self::All(parts) => enough(parts.len(), parts),
            Self::Any(parts) => enough(1, parts),
            Self::AtLeast { count, of } => enough(*count, of),
            Self::Not(check) => check.settled(piece, context).map(|holds| !holds),
            Self::Matches(pattern) if pattern.as_str().replace(r"\$", "").contains('$') => None,
            Self::Matches(pattern) if pattern.as_str().contains(r"\z") => None,
            Self::Contains(_)
            | Self::Mentions(_)
            | Self::StartsWith(_)
            | Self::Matches(_)
            | Self::Has(_)
            | Self::Is(Form::Markdown) => (finding().truth == Truth::Holds).then_some(true),
            Self::OnlyPunctuation(_) | Self::Is(Form::Plain | Form::Lowercase | Form::Uppercase) => {
                let finding = finding();
                (finding.truth == Truth::Fails && finding.quote.is_some()).then_some(false)
            }
            Self::CallsInOrder(_) => (finding().truth == Truth::Holds).then_some(true),
            // The last call may be truncated, so compare only the tool names.
            Self::CallsOnly(calls) | Self::CallsExactly(calls) => {
                let names = calls.iter().map(|call| Calls { tool: call.tool.clone(), ..Calls::default() });
                let only = Check::from(Self::CallsOnly(names.collect()));
                (only.find(&[piece], context).truth == Truth::Fails).then_some(false)
            }
            // Once the last tool has been called, no other can come before it.
            Self::InOrder(places) if places.iter().all(|place| matches!(place.bare(), Step::Call(_))) => {
                places.last()?.select(piece, context).ok().map(|_| finding().truth == Truth::Holds)
            }
            Self::Calls(calls) => growing(calls.tally(piece, context).ok()?.0.len() as f64, &calls.allowed(), true),
            Self::Usage(limit) => {
                growing(limit.spent(piece, context.language).ok()?, &limit.bounds, limit.of.is_whole())
            }
            Self::Count(count) => {
                let found = match &count.filter {
                    None => count.tally(piece, context).ok()?.0,
                    Some(filter) => {
                        let pieces = count.of.pieces(piece, context.language).ok()?;
                        pieces.into_iter().filter(|&piece| filter.settled(piece, context) == Some(true)).count()
                    }
                } as f64;
                growing(found, &count.bounds, true)
            }
            _ => None,
        }
    }
}

/// Returns whether an amount is within bounds, or `None` if a larger amount could change that.
fn growing(amount: f64, bounds: &Bounds, whole: bool) -> Option<bool> {
    let (least, most) = bounds.range(whole);
    (amount > most).then_some(false).or((amount >= least && most.is_infinite()).then_some(true))
}
