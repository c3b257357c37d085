//! Loads a language's lexicon and phrase rules. `rules/README.md` describes how they are written.
//!
//! The rule files are compiled in, so a mistake in one panics, and any test will catch it.

use std::borrow::Cow;
use std::iter::Peekable;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use specprobe_types::text::Language;

use crate::actions::Action;
use crate::token::{self, KIND_NAMES, Kind};

/// Lists the rule files of a language.
macro_rules! files {
    ($language:literal) => {
        [
            include_str!("../rules/common.txt"),
            include_str!(concat!("../rules/", $language, "/words.txt")),
            include_str!(concat!("../rules/", $language, "/things.txt")),
            include_str!(concat!("../rules/", $language, "/statements.txt")),
            include_str!(concat!("../rules/", $language, "/data.txt")),
            include_str!(concat!("../rules/", $language, "/application.txt")),
            include_str!(concat!("../rules/", $language, "/sentences.txt")),
        ]
    };
}

/// The id of a word in the lexicon or of a token kind. The kinds are numbered first, then [`ANY`].
pub type Symbol = u16;
/// Matches any token except the end. It is also the symbol of a word that is not in the lexicon.
pub const ANY: Symbol = Kind::End as Symbol + 1;
const MOST_SYMBOLS: usize = 2048;

pub struct Grammar {
    pub categories: Vec<Category>,
    pub symbols: FxHashMap<Cow<'static, str>, Symbol>,
    names: FxHashMap<&'static str, usize>,
}

/// A kind of phrase, with all the rules that produce it.
#[derive(Default)]
pub struct Category {
    pub rules: Vec<Rule>,
    /// The symbols that such a phrase can start with.
    pub first: Symbols,
    /// Whether every phrase is a single token with no meaning, so that `first` alone decides a match.
    pub is_word_class: bool,
}

pub struct Rule {
    pub first: Symbols,
    pub pattern: Pattern,
    /// If `None`, the phrase's meaning is the combined meaning of its parts.
    pub action: Option<Action>,
}

pub enum Pattern {
    Symbol(Symbol),
    /// A phrase of a category, with the name that the rule's action uses for it.
    Phrase(usize, &'static str),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Optional(Box<Pattern>),
    Repeated(Box<Pattern>),
    /// A lookahead. It consumes no tokens, and requires the pattern to match next (`true`) or not to (`false`).
    Ahead(Box<Pattern>, bool),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Symbols([u64; MOST_SYMBOLS / 64]);

impl Symbols {
    fn insert(&mut self, symbol: Symbol) {
        self.0[usize::from(symbol / 64)] |= 1 << (symbol % 64);
    }

    fn extend(&mut self, more: &Self) {
        self.0.iter_mut().zip(more.0).for_each(|(bits, more)| *bits |= more);
    }

    pub fn contains(&self, symbol: Symbol) -> bool {
        self.0[usize::from(symbol / 64)] >> (symbol % 64) & 1 == 1
    }
}

impl Grammar {
    /// Returns a language's grammar, loading it on first use.
    pub fn of(language: Language) -> &'static Self {
        static GRAMMARS: [LazyLock<Grammar>; 2] =
            [LazyLock::new(|| Grammar::load(files!("english"))), LazyLock::new(|| Grammar::load(files!("chinese")))];
        &GRAMMARS[language.pick(0, 1)]
    }

    pub fn category(&self, name: &str) -> usize {
        self.names[name]
    }

    fn load(files: [&'static str; 7]) -> Self {
        let kinds = KIND_NAMES.iter().chain(&["any"]).map(|name| format!("<{name}>").into());
        let mut grammar = Self { categories: Vec::new(), symbols: kinds.zip(0..).collect(), names: <_>::default() };
        let mut category = 0;
        let is_rule = |line: &&str| !line.is_empty() && !line.trim_start().starts_with('#');
        for mut line in files.into_iter().flat_map(str::lines).filter(is_rule) {
            if let Some(action) = line.trim_start().strip_prefix("-> ") {
                let rule = grammar.categories[category].rules.last_mut().expect("a rule before its action");
                rule.action = Some(Action::read(action));
                continue;
            }
            if !line.starts_with(' ') {
                let (name, rest) = line.split_once(" = ").unwrap_or_else(|| panic!("no `=` in the rule {line}"));
                (category, line) = (grammar.declare(name), rest);
            }
            let (pattern, action) = line.split_once(" -> ").map_or((line, None), |(left, right)| (left, Some(right)));
            let rule = Rule {
                first: Symbols::default(),
                pattern: grammar.choice(&mut pieces(pattern).peekable()),
                action: action.map(Action::read),
            };
            grammar.categories[category].rules.push(rule);
        }
        for (name, &category) in &grammar.names {
            assert!(!grammar.categories[category].rules.is_empty(), "no rule makes {name}");
        }
        (0..grammar.categories.len()).for_each(|category| grammar.work_out_first(category));
        grammar
    }

    fn declare(&mut self, name: &'static str) -> usize {
        *self.names.entry(name).or_insert_with(|| {
            self.categories.push(Category::default());
            self.categories.len() - 1
        })
    }

    /// Parses alternatives up to a closing bracket or the end of the line.
    fn choice(&mut self, pieces: &mut Peekable<impl Iterator<Item = &'static str>>) -> Pattern {
        let mut alternatives = Vec::new();
        loop {
            let mut sequence = Vec::new();
            while let Some(piece) = pieces.next_if(|piece| !matches!(*piece, "|" | ")" | "]" | "}")) {
                sequence.push(self.item(piece, pieces));
            }
            alternatives.push(joined(sequence, Pattern::Sequence));
            if pieces.next() != Some("|") {
                return joined(alternatives, Pattern::Choice);
            }
        }
    }

    fn item(&mut self, piece: &'static str, pieces: &mut Peekable<impl Iterator<Item = &'static str>>) -> Pattern {
        match piece {
            "(" => self.choice(pieces),
            "[" => Pattern::Optional(Box::new(self.choice(pieces))),
            "{" => Pattern::Repeated(Box::new(self.choice(pieces))),
            "!" | "&" => {
                let next = pieces.next().expect("a pattern to look ahead for");
                Pattern::Ahead(Box::new(self.item(next, pieces)), piece == "&")
            }
            _ if piece.starts_with('"') => self.words(piece.trim_matches('"')),
            _ => {
                let mut alternatives = Vec::new();
                piece.split('/').for_each(|word| self.word(word, &mut alternatives));
                joined(alternatives, Pattern::Choice)
            }
        }
    }

    /// Adds the alternatives for one word of a rule: a category, a token kind, or a word with each of its endings.
    fn word(&mut self, word: &'static str, alternatives: &mut Vec<Pattern>) {
        if word.starts_with(|c: char| c.is_ascii_uppercase()) {
            alternatives.push(Pattern::Phrase(self.declare(word.trim_end_matches(char::is_numeric)), word));
        } else if word.starts_with('<') {
            alternatives.push(Pattern::Symbol(self.symbols[word]));
        } else {
            let mut endings = word.split('+');
            let stem = endings.next().unwrap_or_default();
            alternatives.push(self.words(stem));
            alternatives.extend(endings.map(|ending| Pattern::Symbol(self.symbol([stem, ending].concat().into()))));
        }
    }

    fn words(&mut self, text: &'static str) -> Pattern {
        assert!(!text.is_empty(), "a rule has an empty word");
        if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Pattern::Symbol(self.symbol(text.into()));
        }
        let symbols = token::scan(text).map(|token| Pattern::Symbol(self.symbol(text[token.span].into())));
        joined(symbols.collect(), Pattern::Sequence)
    }

    fn symbol(&mut self, spelling: Cow<'static, str>) -> Symbol {
        let next = self.symbols.len();
        assert!(next < MOST_SYMBOLS, "too many words");
        *self.symbols.entry(spelling).or_insert(next as Symbol)
    }

    /// Computes the symbols that a category and each of its rules can start with. Left recursion is not allowed.
    fn work_out_first(&mut self, id: usize) {
        if self.categories[id].first != Symbols::default() {
            return;
        }
        let (mut rules, mut first) = (std::mem::take(&mut self.categories[id].rules), Symbols::default());
        assert!(!rules.is_empty(), "a rule starts with its own category");
        for rule in &mut rules {
            assert!(!self.add_first(&rule.pattern, &mut rule.first), "a rule matches no words at all");
            first.extend(&rule.first);
        }
        let is_word_class = rules.iter().all(|rule| rule.action.is_none() && self.is_one_word(&rule.pattern));
        self.categories[id] = Category { rules, first, is_word_class };
    }

    /// Adds the symbols that `pattern` can start with to `first`, and returns whether it can match zero tokens.
    fn add_first(&mut self, pattern: &Pattern, first: &mut Symbols) -> bool {
        match pattern {
            Pattern::Symbol(symbol) => first.insert(*symbol),
            Pattern::Phrase(category, _) => {
                self.work_out_first(*category);
                first.extend(&self.categories[*category].first);
            }
            Pattern::Sequence(parts) => return parts.iter().all(|part| self.add_first(part, first)),
            Pattern::Choice(parts) => return parts.iter().filter(|part| self.add_first(part, first)).count() > 0,
            Pattern::Optional(part) => return self.add_first(part, first) | true,
            Pattern::Repeated(part) => return self.add_first(part, first),
            Pattern::Ahead(..) => return true,
        }
        false
    }

    fn is_one_word(&self, pattern: &Pattern) -> bool {
        match pattern {
            Pattern::Symbol(_) => true,
            Pattern::Phrase(category, _) => self.categories[*category].is_word_class,
            Pattern::Choice(parts) => parts.iter().all(|part| self.is_one_word(part)),
            _ => false,
        }
    }
}

fn joined(mut parts: Vec<Pattern>, join: fn(Vec<Pattern>) -> Pattern) -> Pattern {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

/// Splits a pattern into operators, quoted marks and words.
fn pieces(mut rest: &'static str) -> impl Iterator<Item = &'static str> {
    let is_operator = |byte: u8| matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'|' | b'!' | b'&');
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let length = match *rest.as_bytes().first()? {
            b'"' => rest[1..].find('"').expect("a closing quotation mark") + 2,
            byte if is_operator(byte) => 1,
            _ => rest.bytes().position(|byte| byte == b' ' || is_operator(byte)).unwrap_or(rest.len()),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        Some(piece)
    })
}
