//! Runs of words that may be a name, though nothing says so.

use std::ops::Range;

use specprobe_checks::Text;

use super::clause::Clause;
use super::groups::Group;
use super::token::{Literal, Tag, Texts, Wording};

/// A name with no word such as "column" to say that it is one.
pub(super) struct BareName {
    pub run: Range<usize>,
    pub text: Text,
    /// Quoted, spelt like an identifier, or Latin among Chinese.
    pub is_marked: bool,
    /// Ends in a word that often names a column.
    pub is_usual: bool,
    /// Capitalised, without an article.
    pub is_proper: bool,
}

impl Clause<'_> {
    /// The runs of tokens that could each be the name of a section, column or field.
    pub fn bare_names(&self, wording: Wording) -> Vec<BareName> {
        let (mut names, mut start) = (Vec::new(), 0);
        while start < self.tokens.len() {
            let in_name = |at: &usize| {
                self.tag(*at).is_nominal()
                    || *at > start && (self.tokens[*at].is_capitalised() && matches!(self.tag(*at), Tag::Unit(_)))
            };
            let mut end = (start..self.tokens.len()).find(|at| !in_name(at)).unwrap_or(self.tokens.len());
            let next = end.max(start + 1);
            while end > start + usize::from(*self.tag(start) == Tag::NumberOf && wording.is_chinese)
                && matches!(self.tag(end - 1), Tag::Value | Tag::Aspect | Tag::NumberOf)
            {
                end -= 1;
            }
            let (run, first) = (&self.tokens[start..end], &self.tokens[start]);
            let written = wording.of(run);
            let is_short =
                if written.is_ascii() { written.split(' ').count() <= 3 } else { written.chars().count() <= 8 };
            if let Tag::Texts(Texts { items, kind: Literal::Quoted, .. }) = &first.tag
                && let [text] = items.as_slice()
            {
                // In backticks, a command or a type is no field.
                let is_field_like = !first.text.starts_with('`')
                    || text.as_str().starts_with(|c: char| !c.is_uppercase() && c != '-')
                        && !text.as_str().contains([' ', '(', '/', '=', ':']);
                let name =
                    BareName { run: start..next, text: text.clone(), is_marked: true, is_usual: true, is_proper: true };
                names.extend(is_field_like.then_some(name));
            } else if is_short
                && written.contains(char::is_alphanumeric)
                && run.iter().any(|token| !token.tag.is_glue() && token.tag != Tag::Piece)
                && *self.tag(start.wrapping_sub(1)) != Tag::Quality
            {
                let is_marked = run.len() == 1
                    && (first.tag == Tag::Code && !first.is_capitalised()
                        || wording.is_chinese && written.is_ascii() && first.tag != Tag::Code);
                let is_usual = matches!(self.tag(end - 1), Tag::Key | Tag::Title | Tag::NumberOf | Tag::Unit(_))
                    || *self.tag(end) == Tag::Value
                    || written.chars().count() > 2 && Group::ColumnEnding.ends(written);
                let is_proper = first.is_capitalised()
                    && written.contains(char::is_lowercase)
                    && (start > 0
                        || !run.iter().any(|token| token.is_plural())
                        || run.len() > 1 && run[1].is_capitalised());
                names.push(BareName {
                    run: start..end,
                    text: wording.literal(written),
                    is_marked,
                    is_usual,
                    is_proper,
                });
            }
            start = next;
        }
        names
    }
}
