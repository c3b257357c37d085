//! Claims about markup: tags around the answer, the depth of headings, a table's total row.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_checks::{Bounds, Check, Test, Unit};
use specprobe_types::without_reasoning;

use super::amounts::opposite;
use super::claims::{Claims, all, matches, some};
use super::groups::Group;
use super::token::{Relation, Tag, Token, Wording};

const DEEPEST_HEADING: u8 = 6;

static ELEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let closing = r#"[`"”]? ?(?:\.\.\.|…|and|和)? ?[`"“]?</[a-z0-9_]+>[`"”]?"#;
    let noun = r#"[`"”]? ?(?:xml )?(?:tags?|标签)"#;
    Regex::new(&format!(r#"^[`"“]?<([A-Za-z0-9_]+)>(?:{closing}(?:{noun})?|{noun})"#)).expect("a constant pattern")
});

/// "`<answer>` tags" and `<answer></answer>`, where something is said to be inside them.
pub(super) fn join_elements<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) {
    let encloses = tokens.iter().any(|token| matches!(token.tag, Tag::Wrap | Tag::In) || token.is(Group::Inside));
    if !encloses || !wording.text.contains('<') || tokens.iter().any(|token| token.tag == Tag::Not) {
        return;
    }
    let found = tokens
        .iter()
        .enumerate()
        .find_map(|(index, token)| Some((index, ELEMENT.captures(&wording.text[token.range.start..])?)));
    let Some((index, found)) = found else { return };
    let end = tokens[index].range.start + found[0].len();
    let run = index..tokens.partition_point(|token| token.range.start < end);
    // Whatever else is said may be said of the inside alone.
    if tokens[run.end..]
        .iter()
        .any(|token| !matches!(token.tag, Tag::Stop | Tag::In | Tag::Wrap) && !token.text.ends_with('内'))
    {
        return;
    }
    if let Some(inside) = tokens.get_mut(run.end).filter(|token| token.text.ends_with('内')) {
        inside.tag = Tag::In;
    }
    wording.merge(tokens, run, Tag::Element(found[1].into()));
}

impl Claims<'_, '_> {
    /// "Put the answer in `<answer>` tags."
    pub fn element(&mut self) -> Option<()> {
        let index = self.clause.find(|tag| matches!(tag, Tag::Element(_)))?;
        if !self.places.is_empty()
            || self.clause.leftovers().any(|token| !matches!(token.tag, Tag::Element(_) | Tag::Wrap))
        {
            return None;
        }
        let Tag::Element(name) = self.clause.tag(index) else { return None };
        // Checks never see a model's reasoning.
        if !without_reasoning(&format!("<{name}>a</{name}>b")).starts_with('<') {
            return None;
        }
        // An answer may follow some working, which a response includes.
        let is_answer = |token: &Token| token.is(Group::Answer);
        let is_whole = Group::Whole.is_in(self.wording.text)
            || self.clause.tokens.iter().any(|token| token.tag == Tag::Output && !is_answer(token));
        let element = format!(r"<{name}>.*\S.*</{name}>");
        self.claim(matches(&if is_whole { format!(r"(?s)^\s*{element}\s*$") } else { format!("(?s){element}") })?);
        self.clause.take_at(index);
        self.clause.take(&Tag::Wrap);
        None
    }

    /// "no deeper than H3", 标题层级不超过三级, "at most two levels of headings".
    pub fn depth(&mut self) -> Option<()> {
        let is_headings = |tag: &Tag| matches!(tag, Tag::Depth | Tag::Title | Tag::Unit(Unit::Headings));
        self.clause.find(is_headings)?;
        let index = self.clause.find(|tag| matches!(tag, Tag::Amount(_) | Tag::Bound(_)))?;
        let next = self.clause.tokens.get(index + 1);
        let says_levels = next.is_some_and(|next| next.is(Group::Levels));
        let deepest = match (self.clause.tag(index), self.clause.tag(index + 1)) {
            (Tag::Bound(relation), Tag::Level(level))
                if *relation == if self.is_negated { Relation::More } else { Relation::AtMost } =>
            {
                *level
            }
            (Tag::Amount(amount), _) if says_levels || next.is_none() && self.clause.has(&Tag::Depth) => {
                let bounds = if self.is_negated { opposite(&amount.bounds)? } else { amount.bounds.clone() };
                (1..DEEPEST_HEADING).find(|level| bounds == Bounds::at_most(f64::from(*level)))?
            }
            _ => return None,
        };
        let count = |level, bounds| Check::count(Unit::HeadingLevel(level), bounds);
        // So many levels need not start at the first.
        let check = if says_levels && self.clause.find(is_headings) > Some(index) {
            let of = (1..=DEEPEST_HEADING).map(|level| count(level, Bounds::at_least(1.0))).collect();
            Check::from(Test::AtLeast { count: usize::from(deepest) + 1, of }).negated()
        } else {
            all((deepest + 1..=DEEPEST_HEADING).map(|level| count(level, Bounds::at_most(0.0))).collect())
        };
        self.checks.push(check);
        self.clause.take_at(index);
        self.clause.take_at(index + 1);
        self.clause.take_all(is_headings);
        let is_nesting = |token: &&mut Token| token.is(Group::Nesting);
        self.clause.tokens.iter_mut().filter(is_nesting).for_each(|token| token.tag = Tag::Used);
        None
    }

    /// "The table has a total row", 表格末尾要有合计行.
    pub fn total_row(&mut self) -> Option<()> {
        let said = self.clause.leftovers().map(|token| &token.tag);
        let said: Vec<_> = said.filter(|tag| !matches!(tag, Tag::End | Tag::Unit(Unit::Tables))).collect();
        let noun = self.clause.tokens.get(self.clause.find(|tag| *tag == Tag::Sum)? + 1)?;
        if !matches!(said[..], [Tag::Sum, Tag::Unit(Unit::Rows | Unit::Lines)])
            || !noun.is(Group::Row)
            || !self.has_verb(|tag| matches!(tag, Tag::Have | Tag::Contain | Tag::End))
            || !self.places.is_empty()
        {
            return None;
        }
        let last = if self.clause.has(&Tag::End) { r".*\s*\z" } else { "" };
        let label = r#"(?im)^[ |*,"-]*(?:(?:grand )?total|sum\b|合计|总计|总额|共计)"#;
        self.claim(some(Unit::Tables, matches(&[label, last].concat())?));
        self.clause.take_all(|tag| !tag.is_glue());
        None
    }
}
