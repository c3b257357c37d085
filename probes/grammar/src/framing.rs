//! Claims about what frames or divides the output: a repeated request, a postscript, dividers, brackets.

use specprobe_checks::{Bounds, Check, Form, Pattern, Step, Test, Text, Unit};

use super::claims::{Claims, any, matches};
use super::groups::Group;
use super::token::{Tag, Token, Wording, tag_at};

/// What a criterion says that parts are divided by (`***`) or headed with ("Part X"). Its token becomes `Symbols`.
pub(super) fn find_division<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) -> Option<Unit> {
    let symbols = |token: &Token| match &token.tag {
        Tag::Symbols => Some(token.text.to_owned()),
        Tag::Quote(text)
            if text.as_str().len() >= 3 && !text.as_str().contains(|c: char| c.is_alphanumeric() || c == '\\') =>
        {
            Some(text.as_str().into())
        }
        _ => None,
    };
    if let Some(verb) = tokens.iter().position(|token| token.tag == Tag::Separate)
        && let Some((index, divider)) = tokens
            .iter()
            .enumerate()
            .skip(if wording.is_chinese { 0 } else { verb })
            .find_map(|(index, token)| Some((index, symbols(token)?)))
    {
        tokens[index].tag = Tag::Symbols;
        // "6 asterisks (******)" is one phrase.
        if *tag_at(tokens, index.wrapping_sub(1)) == Tag::Open {
            tokens[index - 1].tag = Tag::Filler;
        }
        return Some(Unit::SplitBy(Text::literal(&divider)));
    }
    let verb = tokens.iter().position(|token| token.tag == Tag::Marked)?;
    let (run, label) = (verb + 1..tokens.len()).find_map(|index| match &tokens[index].tag {
        Tag::Quote(text) => Some((index..index + 1, text.as_str().strip_suffix(" X")?.to_owned())),
        _ => (tokens[index].text == "X").then(|| (index - 1..index + 1, tokens[index - 1].text.to_owned())),
    })?;
    wording.merge(tokens, run, Tag::Symbols);
    Pattern::try_from(format!(r"{}\s?[0-9]+", regex::escape(&label))).ok().map(Unit::Pattern)
}

impl Claims<'_, '_> {
    /// "First repeat the request word for word."
    pub fn request(&mut self) -> Option<()> {
        let is_about_request =
            self.clause.has(&Tag::Request) || self.clause.tokens.iter().any(|token| token.is(Group::It));
        if self.clause.has(&Tag::Repeat) && is_about_request && !self.is_negated {
            self.clause.take_all(|tag| matches!(tag, Tag::Repeat | Tag::Request | Tag::Start | Tag::Ordinal(1)));
            self.claim(Test::Is(Form::RequestFirst));
        }
        None
    }

    pub fn postscript(&mut self) -> Option<()> {
        let names = self
            .clause
            .tokens
            .iter()
            .filter(|token| token.tag == Tag::Postscript || token.text.to_lowercase().contains("p.s"));
        let is_second =
            names.map(|token| token.text.to_lowercase().contains("p.p.s")).reduce(|first, second| first || second)?;
        for token in self
            .clause
            .tokens
            .iter_mut()
            .filter(|token| token.text.to_lowercase().contains("p.s") || token.text == "note")
        {
            token.tag = Tag::Used;
        }
        self.clause.take_all(|tag| matches!(tag, Tag::Postscript | Tag::Start | Tag::End | Tag::After));
        let markers: &[&str] = if is_second {
            &["P.P.S"]
        } else if self.wording.is_chinese {
            &["P.S", "PS", "附言"]
        } else {
            &["P.S", "PS:", "PS."]
        };
        self.claim(any(markers.iter().map(|marker| Test::Contains(Text::literal(marker)).into()).collect()));
        None
    }

    /// "Separate the paragraphs with ***", "mark each section with Part X".
    pub fn division(&mut self) -> Option<()> {
        let is_blank = self.clause.has(&Tag::BlankLine) && self.clause.has(&Tag::Separate);
        let is_stated = self.clause.has(&Tag::Symbols) && self.division.is_some();
        if !is_blank && !is_stated || self.is_negated {
            return None;
        }
        for index in 0..self.clause.tokens.len() {
            if matches!(self.clause.tag(index), Tag::Amount(_))
                && matches!(self.clause.tag(index + 1), Tag::Divider | Tag::Mark(_) | Tag::Texts(_))
            {
                self.clause.take_at(index);
                self.clause.take_at(index + 1);
            }
        }
        self.clause.take_all(|tag| {
            matches!(
                tag,
                Tag::Separate
                    | Tag::BlankLine
                    | Tag::Symbols
                    | Tag::Divider
                    | Tag::Marked
                    | Tag::Start
                    | Tag::Each
                    | Tag::Only
            )
        });
        self.places.remove(|step| matches!(step, Step::Each(_)));
        if self.clause.find(|tag| matches!(tag, Tag::Amount(_))).is_none() {
            self.clause
                .take_all(|tag| matches!(tag, Tag::Unit(Unit::Paragraphs | Unit::Sections | Unit::Lines) | Tag::Piece));
            let least = if matches!(self.division, Some(Unit::Pattern(_))) { 1.0 } else { 2.0 };
            self.claim(Check::count(self.division.clone().filter(|_| is_stated)?, Bounds::at_least(least)));
        }
        None
    }

    /// "wrapped in double quotes", "a title in double angular brackets".
    pub fn enclosure(&mut self) -> Option<()> {
        let index = self.clause.find(|tag| matches!(tag, Tag::Enclosure(_)))?;
        let Tag::Enclosure(marks) = self.clause.tag(index).clone() else { return None };
        let (open, close) = marks.split_at(marks.len() / 2);
        let is_title = self.clause.has(&Tag::Title)
            || self.places.any(|step| matches!(step, Step::Part(name) if Group::Title.has(name.as_str())));
        let is_wrapped = self.clause.has(&Tag::Wrap) || *self.clause.tag(index.wrapping_sub(1)) == Tag::In;
        let text = self.clause.find(|tag| matches!(tag, Tag::Texts(texts) if texts.items.len() == 1));
        if self.clause.has(&Tag::Unit(Unit::Placeholders)) {
            // A placeholder is in brackets by definition.
        } else if is_title && open != "\"" {
            self.clause.take(&Tag::Title);
            self.places.remove(|step| matches!(step, Step::Part(_)));
            self.claim(matches(&format!(r"{}.*\S.*{}", regex::escape(open), regex::escape(close)))?);
        } else if let Some(Tag::Texts(texts)) = text.filter(|_| is_wrapped).map(|at| self.clause.take_at(at)) {
            self.claim(Test::Contains(self.wording.literal(&[open, texts.items[0].as_str(), close].concat())));
        } else if is_wrapped && open == "\"" {
            self.claim(Test::Is(Form::Quoted));
        } else if self.is_negated && !is_wrapped {
            self.claim(Test::Contains(Text::literal(open)));
        } else {
            return None;
        }
        self.clause.take_at(index);
        self.clause.take(&Tag::Wrap);
        None
    }
}
