//! Each language's words, read from its data file on first use.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::lexer::atoms;
use super::token::Tag;

pub(super) static ENGLISH: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::read(include_str!("english.txt")));
pub(super) static CHINESE: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::read(include_str!("chinese.txt")));

pub(super) struct Vocabulary {
    tags: Vec<Tag>,
    /// Every phrase, and every start of one, as its atoms with a space after each.
    phrases: HashMap<String, Option<usize>>,
}

impl Vocabulary {
    fn read(file: &str) -> Self {
        let mut vocabulary = Self { tags: Vec::new(), phrases: HashMap::with_capacity(4096) };
        let mut last_name = "";
        for (name, phrase) in entries(file) {
            if std::mem::replace(&mut last_name, name) != name {
                vocabulary.tags.push(tag(name));
            }
            let mut key = String::new();
            for atom in atoms(&phrase) {
                if !vocabulary.phrases.contains_key(&key) {
                    vocabulary.phrases.insert(key.clone(), None);
                }
                key.extend([&atom.folded, " "]);
            }
            vocabulary.phrases.insert(key, Some(vocabulary.tags.len() - 1));
        }
        vocabulary
    }

    /// The longest phrase that `atoms` start with, and how many of them it takes.
    pub fn longest<'a>(&self, atoms: impl Iterator<Item = &'a str>) -> Option<(usize, &Tag)> {
        let mut key = String::new();
        let entries = atoms.map_while(|atom| {
            key.extend([atom, " "]);
            self.phrases.get(&key)
        });
        entries.zip(1..).filter_map(|(entry, length)| Some((length, &self.tags[(*entry)?]))).last()
    }
}

/// Each phrase of a file, after its tag as written.
pub(super) fn entries(file: &str) -> impl Iterator<Item = (&str, String)> {
    let lines = file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "));
    lines.flat_map(|(name, phrases)| phrases.split(" | ").flat_map(choices).map(move |phrase| (name, phrase)))
}

pub(super) fn tag<T: DeserializeOwned>(name: &str) -> T {
    let written = match name.split_once(' ') {
        Some((name, argument)) => {
            json!({name: argument.parse::<u32>().map_or_else(|_| Value::from(argument), Value::from)})
        }
        None => name.into(),
    };
    serde_json::from_value(written).expect("the vocabulary uses known tags")
}

/// `run(s/)` is "runs" and "run".
fn choices(phrase: &str) -> Vec<String> {
    let Some((before, (group, after))) =
        phrase.split_once('(').and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
    else {
        return vec![phrase.into()];
    };
    choices(after)
        .iter()
        .flat_map(|ending| group.split('/').map(move |choice| [before, choice, ending].concat()))
        .collect()
}
