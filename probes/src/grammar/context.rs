//! Words that belong to the grammar only in certain company.

use super::token::{Tag, Token, skip, tag_at};
use crate::check::{Form, Number, Unit};

/// These mean "has" where fields or sections are spoken of, and otherwise take understanding.
const HOLDING: [&str; 5] = ["define", "defines", "expose", "exposes", "涵盖"];
const CURRENCIES: [&str; 9] = ["$", "€", "£", "¥", "元", "美元", "dollars", "euros", "usd"];

pub(super) fn choose(tokens: &mut Vec<Token>) {
    let speaks_of =
        |units: &[Unit]| tokens.iter().any(|token| matches!(&token.tag, Tag::Unit(unit) if units.contains(unit)));
    let is_of_columns = speaks_of(&[Unit::Columns]);
    let is_of_parts = speaks_of(&[Unit::Fields]) || speaks_of(&[Unit::Sections]) && tokens[0].is_han();
    let is_of_data = speaks_of(&[Unit::Columns, Unit::Fields, Unit::Rows, Unit::Tables, Unit::Lines])
        || tokens.iter().any(|token| matches!(token.tag, Tag::Header | Tag::Record | Tag::Form(_)));
    for index in 0..tokens.len() {
        let text = tokens[index].text.to_lowercase();
        let (before, next) = (tag_at(tokens, index.wrapping_sub(1)), tag_at(tokens, index + 1));
        tokens[index].tag = match (text.as_str(), before, next) {
            (text, ..) if is_of_parts && HOLDING.contains(&text) => Tag::Have,
            (text, ..) if is_of_columns && CURRENCIES.contains(&text) && is_beside_digits(tokens, index) => Tag::Used,
            _ if !is_of_data && is_percentage(tokens, index) => Tag::Unit(Unit::Percentages),
            ("zero", Tag::Bound(_), Tag::Stop | Tag::Comma) => Tag::Number(Number::Fixed(0.0)),
            ("give or take", _, Tag::Number(_)) => Tag::Tolerance,
            ("level", Tag::Bound(_), Tag::Number(_)) if tokens[index - 1].text.contains("deeper") => Tag::Depth,
            ("固定为", Tag::Value | Tag::Unit(Unit::Fields | Unit::Columns), _) => Tag::Be,
            (text, _, Tag::In) if names_cells(tokens, index, text) => Tag::Value,
            ("cover" | "covers", _, Tag::The) if tokens.get(index + 2).is_some_and(|noun| noun.text == "sections") => {
                Tag::Have
            }
            ("list" | "lists" | "specify" | "specifies", _, Tag::A) if is_of_each_row(&tokens[..index]) => Tag::Have,
            ("nothing", Tag::Stop, Tag::In) if is_of_columns => Tag::Not,
            // "Invoice No" is a number, and denies nothing.
            ("no", Tag::Unknown | Tag::Key, _)
                if tokens[index].text == "No"
                    && tokens[index - 1].is_capitalised()
                    && (next.is_verb() || matches!(next, Tag::Unit(Unit::Columns) | Tag::Form(Form::Unique))) =>
            {
                Tag::Key
            }
            ("on", Tag::Sorted, _) => Tag::By,
            ("设", Tag::Modal, Tag::Quote(_)) => Tag::Have,
            ("提", Tag::Modal | Tag::Bound(_), Tag::Number(_)) => Tag::Contain,
            ("形如", _, Tag::DateLayout(_)) => Tag::Be,
            ("最后", Tag::Have | Tag::Be | Tag::In, Tag::Stop | Tag::Comma) => Tag::Last,
            _ => continue,
        };
    }
    tokens.retain(|token| token.tag != Tag::Used);
    read_allowed_as_only(tokens);
}

/// A column that is asked to total 10万元 may well be written in 万元, so a scaled number keeps its currency.
fn is_beside_digits(tokens: &[Token], index: usize) -> bool {
    let mut neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|at| tokens.get(at));
    neighbours.any(|token| matches!(token.tag, Tag::Number(_)) && token.text.ends_with(|c: char| c.is_ascii_digit()))
}

fn is_of_each_row(subject: &[Token]) -> bool {
    matches!(subject, [each, row, rest @ ..] if each.tag == Tag::Each && row.tag == Tag::Unit(Unit::Rows) && rest.iter().all(|token| token.tag == Tag::Modal))
}

/// The "scores" of "scores in the Score column" are its values.
fn names_cells(tokens: &[Token], index: usize, text: &str) -> bool {
    let column = skip(tokens, index + 2, |tag| *tag == Tag::The);
    let is_its_plural = |name: &Token| text.strip_suffix('s').is_some_and(|stem| stem.eq_ignore_ascii_case(name.text));
    *tag_at(tokens, column + 1) == Tag::Unit(Unit::Columns) && tokens.get(column).is_some_and(is_its_plural)
}

/// "Includes a percentage", as against "the percentage of" and a column of that name.
fn is_percentage(tokens: &[Token], index: usize) -> bool {
    let is_counting =
        |tag: &Tag| matches!(tag, Tag::A | Tag::Number(_) | Tag::Classifier | Tag::Bound(_) | Tag::Filler);
    let verb = tokens[..index].iter().rfind(|token| !is_counting(&token.tag));
    tokens[index].tag == Tag::Key
        && ["percentage", "百分"].iter().any(|word| tokens[index].text.starts_with(word))
        && verb.is_some_and(|verb| matches!(verb.tag, Tag::Contain | Tag::Have | Tag::Make | Tag::Not))
        && matches!(tag_at(tokens, index + 1), Tag::Stop | Tag::Comma | Tag::And | Tag::In)
}

/// "Allowed values for Tier are a and b" is "Tier is only a and b".
fn read_allowed_as_only(tokens: &mut Vec<Token>) {
    let at = skip(tokens, 0, |tag| *tag == Tag::The);
    let is_announced = matches!(
        [at, at + 1, at + 2].map(|at| tag_at(tokens, at)),
        [Tag::May, Tag::Value, Tag::Preposition | Tag::Of | Tag::In]
    );
    let verb = tokens.iter().position(|token| matches!(token.tag, Tag::Be | Tag::Colon));
    if let Some(verb) = verb.filter(|_| is_announced) {
        tokens.insert(verb + 1, Token { tag: Tag::Only, ..tokens[verb].clone() });
        tokens[..at + 3].iter_mut().for_each(|token| token.tag = Tag::Filler);
    }
}
