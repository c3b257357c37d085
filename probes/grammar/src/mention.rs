//! Whether a bare name is a place in the output, judged by how it is written and by what is said of it.

use specprobe_checks::{Form, Step, Unit};

use super::bare::BareName;
use super::claims::Claims;
use super::clause::Clause;
use super::data::{is_typing, is_valuing};
use super::groups::Group;
use super::token::{Tag, Token};

pub(super) struct Mention<'m, 's> {
    claims: &'m Claims<'m, 's>,
    clause: &'m Clause<'s>,
    name: &'m BareName,
    /// Before its article.
    before: Option<&'m Token<'s>>,
    after: &'m Tag,
    said: &'m [Token<'s>],
}

impl<'m, 's> Mention<'m, 's> {
    pub fn new(claims: &'m Claims<'m, 's>, name: &'m BareName) -> Self {
        let clause = &*claims.clause;
        let before = clause.tokens[..name.run.start].iter().rfind(|token| !matches!(token.tag, Tag::The | Tag::A));
        let said = &clause.tokens[claims.head.max(name.run.end).min(clause.tokens.len())..];
        Self { claims, clause, name, before, after: clause.tag(name.run.end), said }
    }

    pub fn place(&self) -> Option<Step> {
        let (before, text) = (self.before(), || self.name.text.clone());
        if self.is_ruled_out() {
            None
        } else if self.is_sorting() && matches!(before, Tag::By | Tag::Of | Tag::Direction(_)) {
            self.is_sort_key().then(|| Step::Column(text()))
        } else if self.is_chinese() && self.is_located() {
            Some(Step::Part(text()))
        } else if self.is_valued() {
            self.is_likely_value().then(|| self.step())
        } else if self.is_of_rows()
            && *before == Tag::Have
            && matches!(self.after, Tag::Texts(_))
            && self.name.is_proper
        {
            Some(Step::Column(text()))
        } else if self.is_located() {
            Some(Step::Part(text()))
        } else if !self.is_described() {
            None
        } else if self.is_value() || self.has_counted_parts() {
            Some(self.step())
        } else {
            self.holds_structure().then(|| Step::PartOrWhole(text()))
        }
    }

    fn step(&self) -> Step {
        let is_column = self.is_of_rows() || self.is_of_items() || self.clause.has(&Tag::Unit(Unit::Rows));
        // In "each element of `items`", the name is that of the list.
        let is_list =
            self.before.is_some_and(|token| token.tag == Tag::Of && !token.is_han() && !token.is(Group::Possessive))
                && *self.clause.tag(self.name.run.start.wrapping_sub(2)) == Tag::Used
                && !self.is_of_rows();
        // So it is in “对策”每条, where the items come after it.
        let is_list = is_list
            || self.is_chinese()
                && *self.after == Tag::Used
                && self.is_of_items()
                && self.name.run.end < self.claims.head;
        let step = if is_column && !is_list { Step::Column } else { Step::Part };
        step(self.name.text.clone())
    }

    fn before(&self) -> &Tag {
        self.before.map_or(&Tag::Stop, |token| &token.tag)
    }

    fn first(&self) -> &Token<'s> {
        &self.clause.tokens[self.name.run.start]
    }

    fn says(&self, test: impl Fn(&Tag) -> bool) -> bool {
        self.said.iter().any(|token| test(&token.tag))
    }

    fn is_chinese(&self) -> bool {
        self.claims.wording.is_chinese
    }

    fn is_of_items(&self) -> bool {
        self.claims.places.any(|step| *step == Step::Each(Unit::Items))
    }

    fn is_of_rows(&self) -> bool {
        self.claims.places.any(|step| {
            matches!(
                step,
                Step::Each(Unit::Rows)
                    | Step::First(Unit::Rows)
                    | Step::Last(Unit::Rows)
                    | Step::Nth { of: Unit::Rows, .. }
                    | Step::Table(_)
            )
        })
    }

    fn is_in_rows(&self) -> bool {
        self.claims.in_table || self.is_of_rows()
    }

    fn is_sorting(&self) -> bool {
        self.clause.find(|tag| matches!(tag, Tag::Sorted | Tag::Direction(_))).is_some()
    }

    /// "dates", "URL"
    fn is_a_unit(&self) -> bool {
        self.name.run.len() == 1 && matches!(self.first().tag, Tag::Unit(_))
    }

    /// Capitalised, and not merely for opening the sentence.
    fn is_titled(&self) -> bool {
        let run = &self.name.run;
        self.name.is_proper
            && (run.start > 0 || run.len() > 1 && self.clause.tokens[1].is_capitalised() || *self.after == Tag::Value)
    }

    fn is_sure(&self) -> bool {
        self.name.is_marked || self.is_titled()
    }

    fn is_subject(&self) -> bool {
        self.name.run.end <= self.claims.head
            && (self.before().is_glue() || matches!(self.before(), Tag::Each | Tag::Unit(Unit::Tables) | Tag::Form(_)))
    }

    /// A capital at the start may be that of a verb: "Pick three sentences".
    fn is_order(&self) -> bool {
        let takes_object = matches!(
            self.after,
            Tag::To | Tag::In | Tag::With | Tag::A | Tag::The | Tag::Your | Tag::Amount(_) | Tag::Used
        );
        let says_how = self.clause.tokens.get(self.name.run.end).is_some_and(|next| next.is(Group::As));
        self.name.run.start == 0 && !self.is_chinese() && (takes_object || says_how)
    }

    fn is_ruled_out(&self) -> bool {
        let is_stored = matches!(self.after, Tag::Unit(Unit::Tables | Unit::Files))
            || self.name.text.as_str().contains('/')
            || Group::Property.ends(self.name.text.as_str());
        let is_beside_column = !self.name.is_marked && self.claims.places.any(|step| matches!(step, Step::Column(_)));
        let is_of_program = self.clause.tokens[self.name.run.clone()].iter().any(|word| word.tag == Tag::Program);
        // Prose has its prices and its delivery dates too.
        let is_priced = self.clause.has(&Tag::Currency) && !(self.is_chinese() && self.clause.has(&Tag::Sum));
        let is_one_date = *self.clause.tag(self.name.run.start.wrapping_sub(1)) == Tag::The
            && self.says(|tag| matches!(tag, Tag::Days(_)));
        let is_any_number = self.is_a_unit() && self.first().tag == Tag::Unit(Unit::Numbers);
        let may_be_prose = (is_priced || is_one_date || is_any_number) && !self.is_in_rows() && !self.name.is_proper;
        is_stored
            || is_beside_column
            || !self.is_sure() && may_be_prose
            || is_of_program && !self.name.is_marked && (self.name.run.start == 0 || !self.is_titled())
    }

    fn is_sort_key(&self) -> bool {
        let sorts_items =
            self.clause.find(|tag| matches!(tag, Tag::Unit(Unit::Items) | Tag::Record | Tag::Data)).is_some();
        self.is_sure()
            || self.is_in_rows()
            || self.name.is_usual && self.claims.places.is_empty() && (sorts_items || self.claims.head == 0)
    }

    /// As in "no duplicate ids" or "the sum of Hours".
    fn is_attached(&self) -> bool {
        let sorts_next =
            *self.after == Tag::Sorted || self.is_sorting() && self.clause.tag(self.name.run.end + 1).is_nominal();
        is_valuing(self.before())
            || is_valuing(self.after) && !sorts_next
            || *self.before() == Tag::Of && self.clause.has(&Tag::Sum)
    }

    /// It is said to be empty, unique, sorted or summed.
    fn is_valued(&self) -> bool {
        self.clause.find(is_valuing).is_some()
            && (self.is_subject() || self.is_attached())
            && !(self.is_a_unit() && self.first().is_plural() && !self.is_in_rows())
    }

    fn is_likely_value(&self) -> bool {
        let is_prose_total = !self.clause.has(&Tag::Percent)
            && self.clause.tokens.iter().any(|token| token.tag == Tag::Sum && token.is(Group::ProseTotal));
        let runs_one_way = self.is_subject() && self.clause.find(|tag| matches!(tag, Tag::Direction(_))).is_some();
        self.is_sure()
            || self.is_in_rows()
            || !self.claims.places.is_empty() && !self.claims.has_guessed && self.is_attached()
            || self.name.is_usual && !is_prose_total && (!self.is_sorting() || runs_one_way)
    }

    /// "in `items`", "under Risks", “风险”下
    fn is_located(&self) -> bool {
        let is_inside = if self.is_chinese() {
            *self.after == Tag::In
        } else {
            *self.before() == Tag::In && !self.clause.has(&Tag::Wrap)
        };
        let is_under =
            !self.is_chinese() && self.name.is_proper && self.before.is_some_and(|token| token.is(Group::Under));
        let says_more = |(at, token): (usize, &Token)| !self.name.run.contains(&at) && !token.tag.is_glue();
        (is_inside && self.name.is_marked || is_under) && self.clause.tokens.iter().enumerate().any(says_more)
    }

    /// It is the subject, and neither acts nor is counted.
    fn is_described(&self) -> bool {
        let text = self.name.text.as_str();
        let is_acronym = text.len() > 2
            && text.bytes().all(|byte| byte.is_ascii_uppercase())
            && !matches!(self.first().tag, Tag::Texts(_) | Tag::Key);
        let acts = self.says(|tag| matches!(tag, Tag::Make | Tag::Compose | Tag::Times))
            && !self.says(|tag| matches!(tag, Tag::Tally | Tag::Unit(Unit::Items | Unit::Bullets)))
            && !(self.is_chinese()
                && self.name.is_marked
                && self.says(|tag| matches!(tag, Tag::Unit(unit) if unit.is_length())));
        let is_counted = *self.after == Tag::NumberOf && !self.name.is_marked;
        self.is_subject() && !is_counted && !is_acronym && (!acts || self.is_chinese() && *self.after == Tag::In)
    }

    /// It is given a type, a range or a text to be. The less it looks like a name, the plainer that has to be.
    fn is_value(&self) -> bool {
        let (name, says_text) = (self.name, self.says(|tag| matches!(tag, Tag::Texts(_))));
        let says_value = says_text || self.says(|tag| matches!(tag, Tag::Amount(_)));
        if self.is_a_unit() && self.says(|tag| matches!(tag, Tag::DateLayout(_) | Tag::Days(_))) {
            return self.is_in_rows() && !self.first().is_plural();
        }
        if name.is_marked {
            let is_placing =
                |tag: &Tag| matches!(tag, Tag::May | Tag::Lack | Tag::Start | Tag::End | Tag::Wrap | Tag::Enclosure(_));
            return self.says(|tag| !tag.is_glue() && !is_placing(tag)) && *self.before() != Tag::Used
                || says_value
                || self.says(is_typing);
        }
        let range = self.claims.plain_amount().and_then(|at| {
            if let Tag::Amount(amount) = self.clause.tag(at) { Some(amount.bounds.range(false)) } else { None }
        });
        let is_ranged = range.is_some_and(|(low, high)| low.is_finite() && high.is_finite() && low < high);
        let says_texts = self.says(|tag| matches!(tag, Tag::Texts(texts) if texts.items.len() > 1));
        let is_enumerated = says_texts && self.says(|tag| matches!(tag, Tag::Only | Tag::OneOf));
        let is_listed = is_enumerated || says_texts && self.says(|tag| matches!(tag, Tag::Be | Tag::Colon));
        let is_formed = self
            .says(|tag| matches!(tag, Tag::Unit(Unit::Urls | Unit::Emails | Unit::Dates | Unit::Numbers)))
            && self.says(|tag| *tag == Tag::Be);
        let meant = self
            .said
            .iter()
            .map(|token| &token.tag)
            .filter(|tag| !matches!(tag, Tag::Modal | Tag::May | Tag::Only | Tag::Used));
        let is_one_text = matches!(meant.collect::<Vec<_>>()[..], [Tag::Be, Tag::Texts(_)]);
        let is_prefixed = says_text && self.says(|tag| matches!(tag, Tag::Start | Tag::End | Tag::Matches));

        let is_typed = self.says(is_typing) || is_ranged || is_listed || is_formed;
        let is_usual = name.is_usual && !self.is_a_unit();
        let is_plain_key = name.run.len() == 1
            || self.is_chinese() && name.run.len() <= 3 && *self.clause.tag(name.run.end - 1) == Tag::Key;
        // "The name is X" and 姓名是X give the right answer, which prose may state.
        let is_fact = *self.clause.tag(name.run.start.wrapping_sub(1)) == Tag::The
            || self.is_chinese() && !self.is_in_rows() && !self.claims.is_negated;
        let is_word = name.run.len() == 1 && !name.is_proper && !self.is_chinese();
        is_enumerated
            || self.says(|tag| matches!(tag, Tag::Form(Form::Integer | Form::Boolean)))
            || is_typed && (name.is_usual || self.is_in_rows() || is_word)
            || self.is_titled() && (is_typed || range.is_some() || is_one_text || is_prefixed)
            || is_usual && (is_one_text && !is_fact || is_prefixed && (self.claims.says_each || self.is_chinese()))
            || range.is_some()
                && (self.is_in_rows()
                    || *self.after == Tag::Value
                    || name.is_usual
                        && is_plain_key
                        && range.is_some_and(|(low, high)| low < high)
                        && !self.clause.has(&Tag::Percent))
            || self.is_of_rows() && *self.before() == Tag::Of && says_value
    }

    /// "Background is under 100 words", 建议不少于三条.
    fn has_counted_parts(&self) -> bool {
        if self.is_chinese() && !self.name.is_proper {
            let is_section =
                *self.clause.tag(self.name.run.end - 1) == Tag::Part && self.name.text.as_str().chars().count() <= 5;
            return is_section && self.says(|tag| *tag == Tag::Tally);
        }
        let is_writing = |tag: &Tag| {
            matches!(
                tag,
                Tag::Unit(
                    Unit::Bullets
                        | Unit::NumberedItems
                        | Unit::Items
                        | Unit::Words
                        | Unit::Sentences
                        | Unit::Paragraphs
                )
            )
        };
        self.name.is_proper
            && !self.name.is_marked
            && !self.is_order()
            && self.says(is_writing)
            && !self.says(|tag| *tag == Tag::Colon)
            && self.clause.find(|tag| matches!(tag, Tag::Amount(_))).is_some()
    }

    /// What holds bullets or a table is a section, or else the output by another name.
    fn holds_structure(&self) -> bool {
        let says_structure = self.says(|tag| {
            matches!(
                tag,
                Tag::Listing(_)
                    | Tag::Unit(
                        Unit::Bullets | Unit::NumberedItems | Unit::Tables | Unit::MarkdownTables | Unit::CodeBlocks
                    )
            )
        });
        let holds = if self.is_chinese() {
            *self.after == Tag::In && (says_structure || self.is_of_items() || self.says(|tag| *tag == Tag::Tally))
        } else {
            self.name.is_proper
                && !self.is_order()
                && says_structure
                && self.says(|tag| matches!(tag, Tag::Have | Tag::Contain | Tag::Be))
        };
        holds && !self.is_a_unit()
    }
}
