//! What the words of a criterion mean to the grammar, whatever their language.

use std::ops::Range;

use serde::Deserialize;
use specprobe_checks::{Bounds, Form, Number, Order, OutputLanguage, Period, Text, Unit};
use specprobe_types::Template;

use super::groups::Group;

#[derive(Clone, Debug)]
pub(super) struct Token<'s> {
    pub tag: Tag,
    /// As it is written.
    pub text: &'s str,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relation {
    AtLeast,
    AtMost,
    More,
    Less,
    Exactly,
    About,
    Between,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tag {
    /// Not in the vocabulary, so only a judge can weigh it.
    Unknown,
    /// The same, and never a name: "clear", 简洁.
    Quality,
    /// Adds nothing to what is required.
    Filler,
    /// A filler in "valid JSON", but a quality in "the answer is valid".
    Praise,
    /// A filler that makes a count one of several things at once: "in total".
    Together,
    /// Accounted for by a rule.
    Used,

    // The frame of a clause.
    Imperative,
    The,
    Your,
    A,
    Modal,
    May,
    /// Makes a requirement a wish.
    Hedge,
    /// Shows that a sentence describes a bad output: "fails", 扣分.
    Penalty,
    Be,
    Have,
    Contain,
    Make,
    /// A verb whose object is the whole output.
    Compose,
    /// A verb whose object takes understanding.
    Tell,
    Limit,
    Not,
    Lack,
    Only,
    /// Allows these and no others, but requires none of them.
    NoneBut,
    Each,
    In,
    Of,
    To,
    By,
    Preposition,
    Called,

    // What joins and qualifies clauses.
    And,
    Or,
    With,
    Without,
    Which,
    Comma,
    /// 、 or a slash.
    ListComma,
    Arrow,
    Colon,
    Open,
    Close,
    Stop,
    Except,
    If,
    Unless,
    Else,
    Example,
    Etc,

    // Amounts.
    Bound(Relation),
    AfterBound(Relation),
    /// A comparison with zero.
    Sign(Relation),
    Numeral(u32),
    Repeats(u32),
    Times,
    Percent,
    Currency,
    /// "±"
    Tolerance,
    Nth,
    Ordinal(u32),
    Last,
    Classifier,
    /// A measure word that can stand for a list item.
    Tally,

    // Things.
    Unit(Unit),
    /// A list of such items.
    Listing(Unit),
    Level(u8),
    /// How far headings are nested.
    Depth,
    /// "word count"
    Size(Unit),
    /// "word limit"
    Cap(Unit),
    NumberOf,
    /// Says how characters are counted.
    Recount(Unit),
    Header,
    Record,
    /// Countable only once a divider is named.
    Piece,
    Mark(String),
    Enclosure(String),
    /// Text that is literal without quotation marks, such as TODO.
    Marker,
    Postscript,
    Output,
    /// A kind of writing, which with "the" is the output.
    Genre,
    /// Either a part of the output or all of it.
    Either,
    Part,
    Title,
    /// A usual name for a column or field.
    Key,
    Value,
    Data,
    /// A program or a part of one, which is not the output even if it has tables and sections.
    Program,
    /// A side of the output that a requirement is about, such as its tone.
    Aspect,
    Request,
    /// Announces literal text.
    Cue,
    /// Announces text that must not appear.
    Ban,
    Letter,

    // What is said of things.
    Start,
    End,
    Wrap,
    Separate,
    Divider,
    BlankLine,
    Marked,
    Repeat,
    Before,
    After,
    /// "immediately"
    Adjoining,
    Order,
    Sorted,
    Direction(Order),
    Sum,
    OneOf,
    Matches,
    Regex,
    Empty,
    Duplicate,
    Form(Form),
    Plain,
    /// Text beside the JSON that was asked for.
    Surroundings,
    DateLayout(String),
    OutputLanguage(OutputLanguage),

    // Made by the lexer.
    #[serde(skip)]
    Number(Number),
    #[serde(skip)]
    Quote(Text),
    #[serde(skip)]
    Days(Period),
    /// Spelt like an identifier: `ticket_id`, `P0`.
    Code,
    File,
    /// A run such as `***`.
    Symbols,

    // Made of several tokens.
    #[serde(skip)]
    Amount(Box<Amount>),
    #[serde(skip)]
    Texts(Texts),
    #[serde(skip)]
    Named(Named),
    /// `<answer>` tags, by their name.
    #[serde(skip)]
    Element(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Amount {
    pub bounds: Bounds,
    /// A number alone, whose bounds depend on what it counts.
    pub is_bare: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Texts {
    pub items: Vec<Text>,
    /// Joined by "or".
    pub is_choice: bool,
    pub kind: Literal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Literal {
    /// Perhaps a name or a topic instead.
    Quoted,
    /// Surely text to look for.
    Cued,
    Letters,
    Marks,
    /// Unquoted values of a column or field.
    Values,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Named {
    /// Sections, columns, fields, tables or files.
    pub kind: Unit,
    pub names: Vec<Text>,
    pub is_choice: bool,
}

impl Amount {
    pub fn is_one(&self) -> bool {
        self.is_bare && self.bounds == Bounds::exactly(1.0)
    }
}

impl Tag {
    /// Can be left over without any of the requirement being lost.
    pub fn is_glue(&self) -> bool {
        use Tag::*;
        matches!(
            self,
            Used | Filler
                | Imperative
                | The
                | Your
                | A
                | Modal
                | Be
                | Have
                | Contain
                | Make
                | Compose
                | In
                | Of
                | To
                | By
                | With
                | Which
                | And
                | Comma
                | Colon
                | Open
                | Close
                | Stop
                | Classifier
                | Output
                | Data
                | Aspect
                | Value
        )
    }

    /// Can be part of a name that is not in quotation marks.
    pub fn is_nominal(&self) -> bool {
        use Tag::*;
        matches!(
            self,
            Program
                | Penalty
                | Unknown
                | Code
                | Key
                | Genre
                | Either
                | Part
                | Title
                | Output
                | Aspect
                | Request
                | Piece
                | Value
                | NumberOf
                | Level(_)
        ) || matches!(
            self,
            Unit(
                self::Unit::Dates
                    | self::Unit::Emails
                    | self::Unit::Urls
                    | self::Unit::PhoneNumbers
                    | self::Unit::Numbers
            )
        )
    }

    pub fn is_verb(&self) -> bool {
        use Tag::*;
        matches!(
            self,
            Modal
                | May
                | Be
                | Have
                | Contain
                | Make
                | Compose
                | Tell
                | Limit
                | Start
                | End
                | Wrap
                | Lack
                | Matches
                | Sorted
                | Separate
                | Marked
                | Repeat
        )
    }
}

impl Token<'_> {
    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn is(&self, group: Group) -> bool {
        group.has(self.text)
    }

    /// Belongs to talk of software.
    pub fn is_technical(&self) -> bool {
        matches!(self.tag, Tag::Program | Tag::File) || self.text.starts_with('`')
    }

    pub fn is_plural(&self) -> bool {
        self.text.ends_with(['s', 'S'])
    }

    pub fn is_han(&self) -> bool {
        self.text.starts_with(specprobe_types::text::is_han)
    }
}

/// A criterion as it is written, with the variables that its spec defines.
#[derive(Clone, Copy)]
pub(super) struct Wording<'s> {
    pub text: &'s str,
    pub variables: &'s [&'s str],
    pub is_chinese: bool,
}

impl<'s> Wording<'s> {
    /// What a run of tokens covers.
    pub fn of(&self, tokens: &[Token]) -> &'s str {
        tokens.first().zip(tokens.last()).map_or("", |(first, last)| &self.text[first.range.start..last.range.end])
    }

    /// Only the spec's own variables stay variables.
    pub fn literal(&self, text: &str) -> Text {
        if Template(text).placeholders().any(|placeholder| self.variables.contains(&placeholder.name)) {
            Text::template(text)
        } else {
            Text::literal(text)
        }
    }

    /// Replaces a run of tokens with one.
    pub fn merge(&self, tokens: &mut Vec<Token<'s>>, run: Range<usize>, tag: Tag) {
        let range = tokens[run.start].range.start..tokens[run.end - 1].range.end;
        tokens.splice(run, [Token { tag, text: &self.text[range.clone()], range }]);
    }
}

/// The tag at `index`; past either end, that of a full stop.
pub(super) fn tag_at<'t>(tokens: &'t [Token], index: usize) -> &'t Tag {
    tokens.get(index).map_or(&Tag::Stop, |token| &token.tag)
}

/// The first index from `from` on whose tag is not passed over.
pub(super) fn skip(tokens: &[Token], from: usize, passes: impl Fn(&Tag) -> bool) -> usize {
    from + tokens.iter().skip(from).take_while(|token| passes(&token.tag)).count()
}
