//! Finds every parse of a sentence under a grammar's rules.
//!
//! The parser works top-down and memoizes the phrases at each position, so each is found only once.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use specprobe_types::text::Language;

use crate::meaning::Meaning;
use crate::rules::{ANY, Grammar, Pattern, Rule, Symbol};
use crate::token::{self, Kind, Token};

/// The maximum number of tokens in a criterion. A longer one is too complex to parse with confidence.
const MOST_TOKENS: usize = 150;
/// The maximum number of phrases per sentence. A sentence that needs more is too ambiguous to parse with confidence.
const MOST_PHRASES: usize = 5000;

/// A span of the sentence and its meaning.
pub struct Phrase {
    /// The byte range in the sentence.
    pub span: Range<usize>,
    pub meaning: Meaning,
    pub parts: Parts,
    /// The index of the token after the phrase.
    end: usize,
}

/// The phrases inside a phrase, each with the name that its rule gives it.
pub type Parts = Vec<(&'static str, Rc<Phrase>)>;
type Phrases = Rc<[Rc<Phrase>]>;

pub struct Parser<'t> {
    pub text: &'t str,
    grammar: &'static Grammar,
    /// The tokens scanned so far. Scanning is lazy because most sentences fail to parse within a few tokens.
    tokens: RefCell<Vec<(Token, Symbol)>>,
    unscanned: RefCell<Box<dyn Iterator<Item = (Token, Symbol)> + 't>>,
    chart: RefCell<FxHashMap<(usize, usize), Phrases>>,
    phrases_made: Cell<usize>,
}

impl<'t> Parser<'t> {
    /// Creates a parser. The sentence is parsed as Chinese if it has a Chinese character outside quotations.
    pub fn new(text: &'t str) -> Self {
        let is_chinese = !text.is_ascii() && token::scan(text).take(MOST_TOKENS).any(|token| token.kind == Kind::Han);
        let grammar = Grammar::of(if is_chinese { Language::Chinese } else { Language::English });
        let mut spelling = String::new();
        let with_symbol = move |token: Token| {
            token.spell(text, &mut spelling);
            let symbol = grammar.symbols.get(spelling.as_str()).copied().unwrap_or(token.kind as Symbol);
            (token, symbol)
        };
        let end = Token { kind: Kind::End, span: text.len()..text.len() };
        let unscanned = Box::new(token::scan(text).chain([end]).take(MOST_TOKENS).map(with_symbol));
        let (tokens, chart, phrases_made) = Default::default();
        Self { text, grammar, tokens, unscanned: RefCell::new(unscanned), chart, phrases_made }
    }

    /// Returns each distinct parse of the whole sentence as the named category.
    pub fn parse(&self, category: &str) -> Vec<Rc<Phrase>> {
        let phrases = self.phrases(self.grammar.category(category), 0).unwrap_or_default();
        let is_complete = |phrase: &&Rc<Phrase>| self.token_is(phrase.end, |symbol| symbol == Kind::End as Symbol);
        let has_all = self.phrases_made.get() <= MOST_PHRASES;
        phrases.iter().filter(is_complete).filter(|_| has_all).cloned().collect()
    }

    /// Parses the sentence as the named category, and returns the resulting text if there is exactly one parse.
    pub fn only_text(&self, category: &str) -> Option<String> {
        if let [only] = &self.parse(category)[..] { only.meaning.text().map(Into::into) } else { None }
    }

    /// Returns whether the token at `at` matches a symbol that `is_wanted` accepts.
    fn token_is(&self, at: usize, is_wanted: impl Fn(Symbol) -> bool) -> bool {
        let mut tokens = self.tokens.borrow_mut();
        if at == tokens.len() {
            tokens.extend(self.unscanned.borrow_mut().next());
        }
        tokens.get(at).is_some_and(|(token, symbol)| {
            is_wanted(*symbol) || is_wanted(token.kind as Symbol) || token.kind != Kind::End && is_wanted(ANY)
        })
    }

    /// Finds the phrases of a category that start at `start`. Returns `None` early if the first token cannot start one.
    fn phrases(&self, id: usize, start: usize) -> Option<Phrases> {
        let category = &self.grammar.categories[id];
        if !self.token_is(start, |symbol| category.first.contains(symbol)) {
            return None;
        }
        if let Some(known) = self.chart.borrow().get(&(id, start)) {
            return Some(known.clone());
        }
        let mut found = Vec::<Rc<Phrase>>::new();
        for rule in category.rules.iter().filter(|rule| self.token_is(start, |symbol| rule.first.contains(symbol))) {
            self.walk(&rule.pattern, start, &mut Vec::new(), &mut |end, parts| {
                let is_new = |new: &Phrase| !found.iter().any(|old| old.end == end && old.meaning == new.meaning);
                let phrase = self.phrase(rule, start..end, parts).filter(is_new);
                found.extend(phrase.map(Rc::new));
            });
        }
        let found = if found.is_empty() { Phrases::default() } else { found.into() };
        self.chart.borrow_mut().insert((id, start), found.clone());
        Some(found)
    }

    /// Builds the phrase that a rule matched, or returns `None` if its parts make no sense together.
    fn phrase(&self, rule: &Rule, tokens: Range<usize>, parts: &Parts) -> Option<Phrase> {
        self.phrases_made.update(|count| count + 1);
        let span_of = |at: usize| self.tokens.borrow()[at].0.span.clone();
        let span = span_of(tokens.start).start..span_of(tokens.end - 1).end;
        let meaning = match &rule.action {
            Some(action) => {
                let named = |name: &str| {
                    let parts = parts.iter().filter(|part| part.0 == name);
                    Meaning::gather(parts.map(|(_, part)| part.meaning.clone()))
                };
                action.apply(&named, self.text, &span)?
            }
            None => Meaning::gather(parts.iter().map(|(_, part)| part.meaning.clone()))?,
        };
        Some(Phrase { span, meaning, parts: parts.clone(), end: tokens.end })
    }

    /// Calls `then` with the end position and the parts of each match of `pattern` starting at `at`.
    fn walk(&self, pattern: &Pattern, at: usize, parts: &mut Parts, then: &mut dyn FnMut(usize, &mut Parts)) {
        match pattern {
            Pattern::Symbol(wanted) => {
                if self.token_is(at, |symbol| symbol == *wanted) {
                    then(at + 1, parts);
                }
            }
            Pattern::Phrase(category, _) if self.grammar.categories[*category].is_word_class => {
                if self.token_is(at, |symbol| self.grammar.categories[*category].first.contains(symbol)) {
                    then(at + 1, parts);
                }
            }
            Pattern::Phrase(category, name) => {
                let Some(phrases) = self.phrases(*category, at) else { return };
                for phrase in phrases.iter().take_while(|_| self.phrases_made.get() <= MOST_PHRASES) {
                    parts.push((name, phrase.clone()));
                    then(phrase.end, parts);
                    parts.pop();
                }
            }
            Pattern::Sequence(sequence) => self.walk_all(sequence, at, parts, then),
            Pattern::Choice(choices) => choices.iter().for_each(|choice| self.walk(choice, at, parts, then)),
            Pattern::Optional(inner) => {
                then(at, parts);
                self.walk(inner, at, parts, then);
            }
            Pattern::Repeated(inner) => self.walk(inner, at, parts, &mut |end, parts| {
                then(end, parts);
                self.walk(pattern, end, parts, then);
            }),
            Pattern::Ahead(inner, is_wanted) => {
                let mut is_found = false;
                self.walk(inner, at, parts, &mut |_, _| is_found = true);
                if is_found == *is_wanted {
                    then(at, parts);
                }
            }
        }
    }

    fn walk_all(&self, sequence: &[Pattern], at: usize, parts: &mut Parts, then: &mut dyn FnMut(usize, &mut Parts)) {
        match sequence {
            [] => then(at, parts),
            [first, rest @ ..] => self.walk(first, at, parts, &mut |end, parts| self.walk_all(rest, end, parts, then)),
        }
    }
}
