//! A table of plain text.

use specprobe_messages::UiText;
use specprobe_statistics::compare::Direction;

pub struct Table {
    pub title: UiText,
    pub headings: Vec<Heading>,
    /// The rows, each starting with its name. Tables that can be long put the worst rows first.
    pub rows: Vec<Vec<Entry>>,
    pub note: Option<UiText>,
    /// Whether each row's name is a tag.
    pub is_by_tag: bool,
}

pub enum Heading {
    Text(UiText),
    Number(UiText),
    /// A numeric column whose heading is the user's text, such as a run's label.
    Named(String),
}

pub struct Entry {
    pub text: String,
    pub significant: Option<Direction>,
}

impl Heading {
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Self::Text(_))
    }
}

impl std::fmt::Display for Heading {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Text(text) | Self::Number(text) => text.fmt(f),
            Self::Named(name) => name.fmt(f),
        }
    }
}

pub(super) fn entry(text: impl ToString) -> Entry {
    Entry { text: text.to_string(), significant: None }
}
