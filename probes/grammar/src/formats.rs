//! Claims about format: JSON, CSV, Markdown, letter case, language, a regular expression.

use specprobe_checks::{Bounds, Check, Form, OutputLanguage, Step, Test, Unit};

use super::claims::{Claims, matches, some};
use super::token::{Tag, Texts};

impl Claims<'_, '_> {
    /// JSON, CSV, Markdown, letter case.
    pub fn formats(&mut self) -> Option<()> {
        if self.clause.take(&Tag::Plain) {
            self.claim(Test::Is(Form::Plain));
            self.clause.take(&Tag::Only);
        }
        for index in 0..self.clause.tokens.len() {
            let Tag::Form(form) = *self.clause.tag(index) else { continue };
            let is_subject = index < self.head
                && (self.wording.is_chinese
                    || *self.clause.tag(index.wrapping_sub(1)) == Tag::The
                    || self.head < self.clause.tokens.len());
            let says_more = !self.checks.is_empty()
                || self.clause.find(|tag| matches!(tag, Tag::Named(_) | Tag::Header)).is_some()
                || !self.bare_fields().is_empty();
            let written = self.clause.tokens[index].text.to_lowercase();
            match form {
                _ if !self.stands_free(index) => continue,
                Form::Json | Form::Csv | Form::Array | Form::Object
                    if says_more && (is_subject || *self.clause.tag(index.wrapping_sub(1)) == Tag::The) => {}
                Form::Markdown if says_more => {}
                Form::Json if self.clause.take(&Tag::Unit(Unit::CodeBlocks)) => {
                    self.claim(some(Unit::CodeBlocks, Test::Is(Form::Json).into()))
                }
                Form::Json
                    if self.places.is_empty()
                        && !self.clause.has(&Tag::Only)
                        && (self.has_verb(|tag| *tag == Tag::Contain)
                            || *self.clause.tag(index.wrapping_sub(1)) == Tag::The) =>
                {
                    self.claim(Test::Is(Form::WithJson))
                }
                Form::Array | Form::Object if !self.places.is_value() => {
                    if written.contains("json") && !self.is_negated && !self.has_verb(|tag| *tag == Tag::Contain) {
                        self.claim(Test::Is(Form::Json));
                    } else if !self.in_table || is_subject {
                        continue;
                    }
                    self.claim(Test::Is(form));
                }
                Form::Json | Form::Csv | Form::Markdown | Form::Array | Form::Object => self.claim(Test::Is(form)),
                Form::Uppercase if self.clause.has(&Tag::Start) && self.checks.is_empty() => {
                    self.clause.take(&Tag::Start);
                    self.claim(matches(r"^\P{L}*\p{Lu}")?);
                }
                // The case of keys is not that of their values.
                Form::Lowercase | Form::Uppercase
                    if self.clause.has(&Tag::Unit(Unit::Fields))
                        || self.places.any(|step| *step == Step::Each(Unit::Fields)) =>
                {
                    continue;
                }
                Form::Lowercase | Form::Uppercase if self.clause.has(&Tag::Start) || self.clause.has(&Tag::End) => {
                    continue;
                }
                Form::Lowercase | Form::Uppercase => {
                    let is_total =
                        written.contains("all ") || self.clause.has(&Tag::Each) || self.clause.has(&Tag::Only);
                    let other = if form == Form::Lowercase { r"\p{Ll}" } else { r"\p{Lu}" };
                    match (self.is_negated, is_total) {
                        // A capitalised heading is not in capitals.
                        _ if written.ends_with("ed")
                            && written.starts_with("cap")
                            && !self.wording.text.contains("letter") =>
                        {
                            continue;
                        }
                        (true, false) => self.claim(matches(other)?),
                        (false, false) if self.has_verb(|tag| *tag == Tag::Contain) || written.contains("ation") => {
                            continue;
                        }
                        _ => self.claim(Test::Is(form)),
                    }
                    self.clause.take_all(|tag| matches!(tag, Tag::Each | Tag::Unit(Unit::Words | Unit::Characters)));
                    if let Some(words) =
                        self.clause.tokens.iter().position(|token| token.text.eq_ignore_ascii_case("the words"))
                    {
                        self.clause.take_at(words);
                    }
                }
                _ => continue,
            }
            self.clause.take_at(index);
            // In "the JSON has only the keys a and b", "only" is said of the keys.
            let limits_names = is_subject && self.clause.find(|tag| matches!(tag, Tag::Named(_))).is_some();
            self.clause.take_all(|tag| matches!(tag, Tag::Wrap | Tag::Each) || *tag == Tag::Only && !limits_names);
        }
        None
    }

    pub fn language(&mut self) -> Option<()> {
        let index = self.clause.find(|tag| matches!(tag, Tag::OutputLanguage(_))).filter(|&index| {
            self.stands_free(index)
                || *self.clause.tag(index.wrapping_sub(1)) == Tag::In
                    && !self.wording.is_chinese
                    && self.clause.has(&Tag::Tell)
        })?;
        let Tag::OutputLanguage(tongue) = *self.clause.tag(index) else { return None };
        let is_mention = self.has_verb(|tag| *tag == Tag::Contain);
        match (self.is_negated, tongue) {
            (true, OutputLanguage::CHINESE) => {
                self.checks.push(Check::count(Unit::HanCharacters, Bounds::at_most(0.0)))
            }
            (true, OutputLanguage::ENGLISH) if self.wording.is_chinese => self.claim(matches("[A-Za-z]+")?),
            (true, _) => return None,
            (false, _) if is_mention && !self.clause.has(&Tag::Only) => return None,
            (false, _) => self.claim(Test::Language(tongue)),
        }
        self.clause.take_at(index);
        let is_exclusive = self.clause.take_all(|tag| matches!(tag, Tag::Only | Tag::Each)) > 0;
        if is_exclusive && tongue == OutputLanguage::ENGLISH && !self.is_negated {
            self.checks.push(Check::count(Unit::HanCharacters, Bounds::at_most(0.0)));
        }
        None
    }

    pub fn regex(&mut self) -> Option<()> {
        let announced = self.clause.find(|tag| matches!(tag, Tag::Regex | Tag::Matches))?;
        let index = self.clause.skip(announced, |tag| tag.is_glue() || matches!(tag, Tag::Regex | Tag::Matches));
        let Tag::Texts(Texts { items, .. }) = self.clause.tag(index) else { return None };
        let source = items.first()?.as_str();
        let is_named_regex = self.clause.tokens.iter().any(|token| token.tag == Tag::Regex && token.text != "pattern");
        if is_named_regex || source.contains(['^', '\\']) || source.contains("]{") || source.contains("]+") {
            let is_open = !self.places.is_value() || source.starts_with('^') || source.ends_with('$');
            self.claim(matches(&if is_open { source.into() } else { format!("^(?:{source})$") })?);
            self.clause.take_at(index);
            self.clause.take_all(|tag| matches!(tag, Tag::Regex | Tag::Matches));
        }
        None
    }
}
