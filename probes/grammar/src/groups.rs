//! Words that a rule tells apart from others of their tag. groups.txt lists them.

use std::sync::LazyLock;

use serde::Deserialize;

use super::vocabulary::{entries, tag};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Group {
    /// May follow some working in the output.
    Answer,
    Array,
    As,
    /// Names no thing in particular, since anything has one.
    Anonymous,
    /// "can" is an ability as often as a permission.
    Able,
    Alphabet,
    Between,
    /// Stands for something to fill in.
    Blank,
    Brief,
    ColumnEnding,
    Comparing,
    /// A measure word that has no tag.
    Counter,
    Dated,
    Denial,
    EachOne,
    Ends,
    From,
    /// Bounds a number, and otherwise says where.
    Inside,
    It,
    /// Follows the name of a field or column.
    Keyed,
    Layout,
    Letter,
    Levels,
    /// A plural that counts no things.
    Measure,
    /// Ends a name after an unknown word: 支付方式.
    NameEnding,
    /// Joins the words of a name: "Cost per Unit".
    NameJoint,
    /// A word of the grammar anywhere but in a name.
    NameNoun,
    /// A column whose values are names.
    NamingColumn,
    Nesting,
    OrdinalEnding,
    /// Sets a condition and nothing else.
    PlainIf,
    /// May be a section, or any part.
    Portion,
    Possessive,
    /// A sum that prose may simply state.
    ProseTotal,
    /// Ends a path that code would compute, and that no field has.
    Property,
    /// Follows a word that is meant literally: 退款二字.
    Quoting,
    Row,
    Sequel,
    Terminal,
    Then,
    Title,
    /// Before "if", leaves it no plain condition.
    Unconditional,
    Under,
    Whole,
    /// Says that what follows are words.
    Wordy,
}

/// By the number of the group.
static WORDS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let mut groups = Vec::new();
    for (name, word) in entries(include_str!("groups.txt")) {
        let number = tag::<Group>(name) as usize;
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(word);
    }
    groups
});

impl Group {
    pub fn has(self, text: &str) -> bool {
        WORDS[self as usize].iter().any(|word| word.eq_ignore_ascii_case(text))
    }

    pub fn starts(self, text: &str) -> bool {
        self.any(text, |text, word| text.starts_with(word))
    }

    pub fn ends(self, text: &str) -> bool {
        self.any(text, |text, word| text.ends_with(word))
    }

    pub fn is_in(self, text: &str) -> bool {
        self.any(text, |text, word| text.contains(word))
    }

    fn any(self, text: &str, holds: fn(&str, &str) -> bool) -> bool {
        let text = text.to_ascii_lowercase();
        WORDS[self as usize].iter().any(|word| holds(&text, word))
    }
}
