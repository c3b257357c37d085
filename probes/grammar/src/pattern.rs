//! Patterns over a criterion's tokens, as the paraphrase files write them.

use std::ops::Range;
use std::str::Chars;

use super::token::{Tag, Token, Wording, tag_at};
use super::vocabulary;

/// No gap or repetition is longer, which keeps matching linear.
const LONGEST_RUN: usize = 24;
const SLOTS: usize = 4096;

pub(super) struct Pattern(Vec<Item>);

enum Item {
    /// In lower case, without spaces.
    Text(String),
    Tag(Tag),
    Class(fn(&Token) -> bool),
    Choice(Vec<Vec<Item>>),
    /// As many as possible, or none.
    Run(Box<Item>),
    /// As few tokens of the sentence as possible.
    Gap,
    /// Either end of a capture.
    Bracket,
    ClauseStart,
    ClauseEnd,
    /// The end of a clause, other than at "and".
    ListEnd,
}

fn class(name: &str) -> Option<fn(&Token) -> bool> {
    Some(match name {
        "word" => |token| token.text.starts_with(char::is_alphanumeric) && !matches!(token.tag, Tag::And | Tag::Or),
        "nominal" => |token| token.tag.is_nominal() && token.text.starts_with(char::is_alphanumeric),
        "proper" => |token| token.tag.is_nominal() && token.is_capitalised(),
        "plural" => |token| token.tag.is_nominal() && token.is_plural(),
        "path" => |token| {
            token.text.starts_with('`')
                && token.text.contains(['_', '.'])
                && token.text[1..].starts_with(char::is_lowercase)
                && !token.text.contains(['/', ' ', '('])
        },
        "lower" => |token| {
            let is_noun = token.tag.is_nominal() && token.tag != Tag::Output
                || matches!(token.tag, Tag::Unit(_) | Tag::Sum | Tag::Cue);
            is_noun && token.text.bytes().all(|byte| byte.is_ascii_lowercase())
        },
        "latin" => |token| token.text.starts_with(|c: char| c.is_ascii_alphabetic()),
        "serial" => |token| token.tag == Tag::Code && token.is_capitalised() && token.text.ends_with(char::is_numeric),
        "verb" => |token| token.tag.is_verb(),
        "number" => |token| matches!(token.tag, Tag::Number(_)),
        "quote" => |token| matches!(token.tag, Tag::Quote(_)),
        "layout" => |token| matches!(token.tag, Tag::DateLayout(_)),
        "days" => |token| matches!(token.tag, Tag::Days(_)),
        "bound" => |token| matches!(token.tag, Tag::Bound(_)),
        "after_bound" => |token| matches!(token.tag, Tag::AfterBound(_)),
        "ordinal" => |token| matches!(token.tag, Tag::Ordinal(_) | Tag::Last),
        "unit" => |token| matches!(token.tag, Tag::Unit(_) | Tag::Level(_)),
        "length" => |token| matches!(&token.tag, Tag::Unit(unit) if unit.is_length()),
        "container" => |token| matches!(&token.tag, Tag::Unit(unit) if unit.is_container()),
        "listing" => |token| matches!(token.tag, Tag::Listing(_)),
        "recount" => |token| matches!(token.tag, Tag::Recount(_)),
        "direction" => |token| matches!(token.tag, Tag::Direction(_)),
        "mark" => |token| matches!(token.tag, Tag::Mark(_)),
        "form" => |token| matches!(token.tag, Tag::Form(_)),
        "output_language" => |token| matches!(token.tag, Tag::OutputLanguage(_)),
        _ => return None,
    })
}

impl Pattern {
    pub fn new(written: &str) -> Self {
        Self(vec![Item::Choice(Self::choices(&mut written.chars()))])
    }

    /// Reads up to the bracket that closes a group.
    fn choices(written: &mut Chars) -> Vec<Vec<Item>> {
        let (mut choices, mut items) = (Vec::new(), Vec::new());
        while let Some(c) = written.next().filter(|c| !")]".contains(*c)) {
            match c {
                ' ' => {}
                '/' => choices.push(std::mem::take(&mut items)),
                '(' => items.push(Item::Choice(Self::choices(written))),
                '[' => items.extend([Item::Bracket, Item::Choice(Self::choices(written)), Item::Bracket]),
                '…' => items.push(Item::Gap),
                '^' => items.push(Item::ClauseStart),
                '$' => items.push(Item::ClauseEnd),
                '¶' => items.push(Item::ListEnd),
                '*' => {
                    let run = items.pop().map(|item| Item::Run(Box::new(item)));
                    items.extend(run);
                }
                '<' => {
                    let name: String = written.take_while(|c| *c != '>').collect();
                    items.push(class(&name).map_or_else(|| Item::Tag(vocabulary::tag(&name)), Item::Class));
                }
                _ => {
                    let c = if c == '\\' { written.next().unwrap_or(c) } else { c };
                    match items.last_mut() {
                        Some(Item::Text(text)) => text.push(c),
                        _ => items.push(Item::Text(c.into())),
                    }
                }
            }
        }
        choices.push(items);
        choices
    }

    /// The first match that starts at the token `from` or later.
    pub fn find<'s>(&self, words: &Words<'_, 's>, from: usize) -> Option<Match<'s>> {
        if !words.may_hold(&self.0) {
            return None;
        }
        (from..words.tokens.len()).find_map(|start| {
            let mut search = Search { words, brackets: Vec::new(), end: start };
            let is_found = search.walk(&self.0, words.starts[start], &|search, at| {
                words.token_at(at).filter(|end| *end > start).inspect(|end| search.end = *end).is_some()
            });
            let capture = |pair: &[usize]| words.wording.of(&words.tokens[pair[0]..pair[1]]);
            is_found
                .then(|| Match { run: start..search.end, captures: search.brackets.chunks(2).map(capture).collect() })
        })
    }
}

pub(super) struct Match<'s> {
    pub run: Range<usize>,
    pub captures: Vec<&'s str>,
}

/// Tokens, and their text as patterns spell it.
pub(super) struct Words<'t, 's> {
    wording: Wording<'s>,
    tokens: &'t [Token<'s>],
    text: String,
    /// Where each token starts in `text`, and where the last ends.
    starts: Vec<usize>,
    /// Set for every three bytes in a row in `text`.
    triples: [bool; SLOTS],
}

impl<'t, 's> Words<'t, 's> {
    pub fn new(wording: Wording<'s>, tokens: &'t [Token<'s>]) -> Self {
        let (mut text, mut starts) = (String::new(), vec![0]);
        for token in tokens {
            match token.tag {
                Tag::Quote(_) => text.push('"'),
                _ if token.text.len() == 1 => text += token.text,
                _ => text.extend(token.text.split([' ', '-'])),
            }
            starts.push(text.len());
        }
        text.make_ascii_lowercase();
        let mut triples = [false; SLOTS];
        text.as_bytes().windows(3).for_each(|triple| triples[slot(triple)] = true);
        Self { wording, tokens, text, starts, triples }
    }

    fn token_at(&self, offset: usize) -> Option<usize> {
        self.starts.binary_search(&offset).ok()
    }

    /// A quick test that rules most patterns out, by their words and then by their tags.
    fn may_hold(&self, items: &[Item]) -> bool {
        let has_words = |item: &Item| match item {
            Item::Text(text) => text.as_bytes().chunks_exact(3).all(|triple| self.triples[slot(triple)]),
            _ => true,
        };
        let has_tags = |item: &Item| match item {
            Item::Tag(tag) => self.tokens.iter().any(|token| token.tag == *tag),
            Item::Class(test) => self.tokens.iter().any(test),
            item => has_words(item),
        };
        each_needed(items, &has_words) && each_needed(items, &has_tags)
    }
}

/// Whether there is a way through the choices on which every item passes.
fn each_needed(items: &[Item], passes: &impl Fn(&Item) -> bool) -> bool {
    items.iter().all(|item| match item {
        // An empty choice comes last.
        Item::Choice(choices) => choices.iter().rev().any(|items| each_needed(items, passes)),
        item => passes(item),
    })
}

fn slot(triple: &[u8]) -> usize {
    (usize::from(triple[0]) * 961 + usize::from(triple[1]) * 67 + usize::from(triple[2])) % SLOTS
}

struct Search<'w, 't, 's> {
    words: &'w Words<'t, 's>,
    /// The token at each bracket passed.
    brackets: Vec<usize>,
    end: usize,
}

/// What has to match after an item, from the offset where that ends.
type Rest<'r, S> = &'r dyn Fn(&mut S, usize) -> bool;

impl Search<'_, '_, '_> {
    fn walk(&mut self, items: &[Item], at: usize, rest: Rest<Self>) -> bool {
        match items.split_first() {
            Some((item, later)) => self.step(item, at, &|search, at| search.walk(later, at, rest)),
            None => rest(self, at),
        }
    }

    fn run(&mut self, item: &Item, at: usize, most: usize, rest: Rest<Self>) -> bool {
        most > 0 && self.step(item, at, &|search, at| search.run(item, at, most - 1, rest)) || rest(self, at)
    }

    fn step(&mut self, item: &Item, at: usize, rest: Rest<Self>) -> bool {
        let Words { tokens, text, starts, .. } = self.words;
        let is_joint = |index: usize| {
            tokens.get(index).is_none_or(|token| matches!(token.tag, Tag::Stop | Tag::Comma | Tag::And | Tag::Close))
        };
        match (item, self.words.token_at(at)) {
            (Item::Text(wanted), _) => text[at..].starts_with(wanted) && rest(self, at + wanted.len()),
            (Item::Choice(choices), _) => choices.iter().any(|items| self.walk(items, at, rest)),
            (Item::Run(item), _) => self.run(item, at, LONGEST_RUN, rest),
            (_, None) => false,
            (Item::Tag(tag), Some(index)) => {
                tokens.get(index).is_some_and(|token| token.tag == *tag) && rest(self, starts[index + 1])
            }
            (Item::Class(test), Some(index)) => tokens.get(index).is_some_and(test) && rest(self, starts[index + 1]),
            (Item::Gap, Some(index)) => {
                let passed = tokens[index..].iter().take(LONGEST_RUN).take_while(|token| token.tag != Tag::Stop);
                (index..=index + passed.count()).any(|end| rest(self, starts[end]))
            }
            (Item::Bracket, Some(index)) => {
                self.brackets.push(index);
                rest(self, at) || self.brackets.pop().is_none()
            }
            (Item::ClauseStart, Some(index)) => {
                let before = index.wrapping_sub(1);
                (is_joint(before) || matches!(tokens[before].tag, Tag::Imperative | Tag::Colon)) && rest(self, at)
            }
            (Item::ListEnd, Some(index)) => is_joint(index) && *tag_at(tokens, index) != Tag::And && rest(self, at),
            (Item::ClauseEnd, Some(index)) => is_joint(index) && rest(self, at),
        }
    }
}
