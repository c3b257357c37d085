//! Reads the parts of a YAML spec (text, lists, items and criteria) in all the forms that people write them.

use std::path::Path;

use specprobe_messages::{UiText, tr};
use specprobe_types::text::is_han;
use specprobe_types::{Criterion, InlineCheck, Item, Origin, Problem};

use super::keys::{self, Key};
use crate::file::Encoding;
use crate::typed;
use crate::yaml::{self, Node, Value};

pub(super) struct Reader<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub encoding: Encoding,
    /// The project's folder.
    pub root: &'a Path,
    /// Whether a missing table of cases is an error. Otherwise it is a warning, and the spec has no cases.
    pub needs_table: bool,
}

/// A part of a spec that is written as a map.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Spec,
    Item,
    ItemWithKeys,
    Criterion,
    Task,
    Case,
    CaseWithId,
    Vars,
}

impl Part {
    /// Returns the message that says that this part must be a map.
    fn is_a_map(self) -> UiText {
        match self {
            Self::Spec => tr!(spec_is_a_map),
            Self::Item => tr!(spec_item_is_a_map),
            Self::ItemWithKeys => tr!(spec_item_with_keys_is_a_map),
            Self::Criterion => tr!(spec_criterion_is_a_map),
            Self::Task => tr!(spec_task_is_a_map),
            Self::Case => tr!(spec_case_is_a_map),
            Self::CaseWithId => tr!(spec_case_with_id_is_a_map),
            Self::Vars => tr!(spec_vars_is_a_map),
        }
    }
}

/// A map's entries, sorted into known keys and others.
pub(super) struct Fields<'n> {
    known: Vec<(Key, &'n Node)>,
    pub others: Vec<&'n (Node, Node)>,
}

impl<'n> Fields<'n> {
    pub fn get(&self, key: Key) -> Option<&'n Node> {
        let (_, node) = self.known.iter().find(|(known, _)| known[0] == key[0])?;
        (!matches!(node.value, Value::Null)).then_some(node)
    }
}

impl Reader<'_> {
    pub fn problem(&self, node: &Node, message: UiText) -> Problem {
        Problem::new(self.path, message).at(node.line, node.column)
    }

    pub fn fields<'n>(&self, node: &'n Node, known: &[Key], part: Part) -> Result<Fields<'n>, Problem> {
        let Value::Map(pairs) = &node.value else { return Err(self.not_a_map(node, part)) };
        let mut fields = Fields { known: Vec::new(), others: Vec::new() };
        for pair @ (key, value) in pairs {
            let written = key.as_str().unwrap_or_default();
            if let Some(found) = keys::recognise(written, known) {
                if fields.known.iter().any(|(earlier, _)| *earlier == found) {
                    return Err(self.problem(key, tr!(spec_key_twice, written, key = found[0])));
                }
                fields.known.push((found, value));
            } else if let Some(meant) = keys::near_miss(written, known) {
                return Err(self
                    .problem(key, tr!(spec_key_misspelt, written))
                    .help(tr!(spec_key_misspelt_help, key = meant[0])));
            } else {
                fields.others.push(pair);
            }
        }
        Ok(fields)
    }

    pub fn not_a_map(&self, node: &Node, part: Part) -> Problem {
        let problem = self.problem(node, part.is_a_map());
        match &node.value {
            Value::Text(text) if text.contains('：') => problem.help(tr!(yaml_wide_colon_help)),
            Value::List(_) if part == Part::Spec => problem.help(tr!(spec_is_a_list_help)),
            _ => problem,
        }
    }

    /// Reads the fields of an item or a criterion. Unknown keys are errors, since there is nowhere to keep them.
    fn only_fields<'n>(&self, node: &'n Node, known: &[Key], part: Part) -> Result<Fields<'n>, Problem> {
        let fields = self.fields(node, known, part)?;
        let Some((key, _)) = fields.others.first() else { return Ok(fields) };
        let names: Vec<_> = known.iter().map(|key| key[0]).collect();
        let message = match part {
            Part::Criterion => tr!(spec_unknown_key_in_criterion, key = key.to_text()),
            _ => tr!(spec_unknown_key_in_item, key = key.to_text()),
        };
        Err(self.problem(key, message).help(tr!(spec_unknown_key_help, keys = UiText::names(&names))))
    }

    /// Reads a list, a single item, a map of `name: text` pairs, or text that was typed as a list.
    pub fn each<T>(
        &self,
        node: Option<&Node>,
        read: fn(&Self, &Node) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let entries = |item: &Node| match &item.value {
            Value::Map(pairs) if pairs.len() > 1 && !is_long_form(pairs) => pairs
                .iter()
                .map(|pair| read(self, &Node { value: Value::Map(vec![pair.clone()]), ..pair.0.clone() }))
                .collect(),
            Value::Null => self.whole(item).err().map(Err).into_iter().collect(),
            _ => vec![self.one_item(item).and_then(|()| read(self, item))],
        };
        let typed = node.and_then(|node| self.typed_list(node));
        typed.as_deref().unwrap_or(list(node)).iter().flat_map(entries).collect()
    }

    /// Rejects an item that is really several lines joined by mistake, since YAML joins the lines of any unquoted text.
    fn one_item(&self, node: &Node) -> Result<(), Problem> {
        let is_key = |key: &str| [keys::ID, keys::TEXT, keys::MUST].iter().any(|known| known[0] == key);
        let is_block = node.as_str().is_some_and(|text| text.contains('\n'));
        for line in self.unquoted(node).filter(|_| !is_block).unwrap_or_default().lines().skip(1).map(str::trim_start) {
            if line.starts_with("- ") {
                return Err(self.problem(node, tr!(spec_items_joined)).help(tr!(spec_items_joined_help)));
            } else if line.split_once('：').is_some_and(|(key, _)| is_key(key)) {
                return Err(self.not_a_map(node, Part::ItemWithKeys));
            }
        }
        Ok(())
    }

    /// Returns unquoted text with its original line breaks, or `None` if it is quoted.
    fn unquoted(&self, node: &Node) -> Option<&str> {
        let (written, value) = (self.text.get(node.span.clone())?, node.as_str()?);
        written.split_whitespace().eq(value.split_whitespace()).then_some(written)
    }

    fn whole(&self, node: &Node) -> Result<(), Problem> {
        yaml::ensure_whole(node, self.path, self.text)
    }

    /// Splits text whose lines start with `1.`, `•` or a dash with no space. YAML reads such a list as one text.
    fn typed_list(&self, node: &Node) -> Option<Vec<Node>> {
        let written = self.unquoted(node).or(node.as_str())?;
        let mut items = Vec::<(String, u32)>::new();
        for (text, line) in written.lines().zip(node.line..) {
            match typed::list_item(text) {
                Some(item) => items.push((item.into(), line)),
                None if text.trim().is_empty() => {}
                None => items.last_mut()?.0.extend([" ", text.trim()]),
            }
        }
        let item = |(text, line)| Node { value: Value::Text(text), line, column: node.column, span: 0..0 };
        (items.len() > 1).then(|| items.into_iter().map(item).collect())
    }

    pub fn text(&self, node: &Node) -> Result<String, Problem> {
        let Some(text) = node.as_str() else {
            return Err(self.problem(node, tr!(spec_expected_text)).help(tr!(spec_expected_text_help)));
        };
        self.whole(node)?;
        Ok(text.trim().into())
    }

    /// Returns a scalar as text, and a list or a map as JSON.
    pub fn value(&self, node: &Node) -> Result<String, Problem> {
        self.whole(node).map(|()| node.to_text().trim().into())
    }

    pub fn optional_text(&self, node: Option<&Node>) -> Result<Option<String>, Problem> {
        Ok(node.map(|node| self.text(node)).transpose()?.filter(|text| !text.is_empty()))
    }

    pub fn flag(&self, node: Option<&Node>) -> Result<bool, Problem> {
        let Some(node) = node else { return Ok(false) };
        match node.to_text().to_lowercase().as_str() {
            "true" | "yes" | "是" => Ok(true),
            "false" | "no" | "否" => Ok(false),
            _ => Err(self.problem(node, tr!(spec_expected_flag))),
        }
    }

    pub fn origin(&self, fields: &Fields) -> Result<Option<Origin>, Problem> {
        let Some(node) = fields.get(keys::ORIGIN) else { return Ok(None) };
        Ok(Some(match self.text(node)?.as_str() {
            "user" => Origin::User { quote: self.optional_text(fields.get(keys::QUOTE))?.unwrap_or_default() },
            "template" => Origin::Template,
            "model" => Origin::Model,
            _ => return Err(self.problem(node, tr!(spec_unknown_origin))),
        }))
    }

    fn required_text(&self, node: &Node, fields: &Fields) -> Result<String, Problem> {
        self.optional_text(fields.get(keys::TEXT))?.ok_or_else(|| self.problem(node, tr!(spec_text_missing)))
    }

    pub fn item(&self, node: &Node) -> Result<Item, Problem> {
        match &node.value {
            Value::Map(pairs) if is_long_form(pairs) => {
                let fields =
                    self.only_fields(node, &[keys::NAME, keys::TEXT, keys::ORIGIN, keys::QUOTE], Part::Item)?;
                let (name, origin) = (self.optional_text(fields.get(keys::NAME))?, self.origin(&fields)?);
                Ok(Item { name, origin, ..Item::new(self.required_text(node, &fields)?, node.line) })
            }
            Value::Map(pairs) if pairs.len() == 1 => {
                let (name, value) = &pairs[0];
                Ok(Item { name: Some(self.text(name)?), ..Item::new(self.value(value)?, node.line) })
            }
            _ => Ok(Item::new(self.text(node)?, node.line)),
        }
    }

    pub fn criterion(&self, node: &Node) -> Result<Criterion, Problem> {
        let criterion = match &node.value {
            Value::Map(pairs) if is_long_form(pairs) || has_field(pairs, &[keys::ID, keys::MUST]) => {
                let known = [keys::ID, keys::TEXT, keys::MUST, keys::CHECK, keys::GRADER, keys::ORIGIN, keys::QUOTE];
                let fields = self.only_fields(node, &known, Part::Criterion)?;
                let plain = Criterion::new(self.required_text(node, &fields)?, node.line);
                Criterion {
                    id: self.optional_text(fields.get(keys::ID))?.unwrap_or(plain.id),
                    must: self.flag(fields.get(keys::MUST))?,
                    check: fields.get(keys::CHECK).map(|check| self.check(check)).transpose()?,
                    grader: self.optional_text(fields.get(keys::GRADER))?,
                    origin: self.origin(&fields)?,
                    ..plain
                }
            }
            Value::Map(pairs) if pairs.len() == 1 => self.named_criterion(&pairs[0].0, &pairs[0].1)?,
            _ => Criterion::new(self.text(node)?, node.line),
        };
        if criterion.text.is_empty() {
            return Err(self.problem(node, tr!(spec_criterion_empty)));
        }
        decided_once(criterion).map_err(|why| self.problem(node, why))
    }

    fn check(&self, node: &Node) -> Result<Box<InlineCheck>, Problem> {
        yaml::ensure_all_whole(node, self.path, self.text)?;
        Ok(Box::new(InlineCheck { written: node.to_data(), path: self.path.into(), line: node.line }))
    }

    /// Reads a criterion written as a single pair. `length: At most 100 words` names a criterion, but
    /// `Ends with: "Thanks"` is one sentence that YAML split in two.
    fn named_criterion(&self, name: &Node, value: &Node) -> Result<Criterion, Problem> {
        let label = self.text(name)?;
        if value.as_str().is_none() {
            return Err(self
                .problem(name, tr!(spec_criterion_is_a_key, label))
                .help(tr!(spec_criterion_is_a_key_help)));
        }
        let text = self.text(value)?;
        let is_slug = label.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b));
        let is_capitalised_word = label.starts_with(char::is_uppercase) && label.chars().all(char::is_alphabetic);
        // `format: JSON` says nothing without its label.
        let is_sentence = text.contains(|c: char| c.is_whitespace() || is_han(c));
        if is_slug && is_sentence && !is_capitalised_word {
            return Ok(Criterion { id: label, ..Criterion::new(text, name.line) });
        }
        let quoted = self.text.get(value.span.clone()).filter(|written| written.starts_with(['"', '\'']));
        Ok(Criterion::new(format!("{label}: {}", quoted.unwrap_or(&text)), name.line))
    }
}

/// Rejects a criterion that has both a check and a grader, since one of them would be ignored.
pub(super) fn decided_once(criterion: Criterion) -> Result<Criterion, UiText> {
    if criterion.check.is_some() && criterion.grader.is_some() {
        Err(tr!(spec_check_and_grader))
    } else {
        Ok(criterion)
    }
}

pub(super) fn list(node: Option<&Node>) -> &[Node] {
    match node {
        Some(Node { value: Value::List(items), .. }) => items,
        Some(lone) => std::slice::from_ref(lone),
        None => &[],
    }
}

pub(super) fn has_key(pairs: &[(Node, Node)], known: &[Key]) -> bool {
    pairs.iter().any(|(key, _)| key.as_str().is_some_and(|key| keys::recognise(key, known).is_some()))
}

/// Returns whether a map has one of the `known` fields. A single pair must use the exact name, since `内容: 包含表格`
/// or `Must: be short` is a sentence with a colon.
fn has_field(pairs: &[(Node, Node)], known: &[Key]) -> bool {
    match pairs {
        [(only, _)] => known.iter().any(|key| only.as_str() == Some(key[0])),
        _ => has_key(pairs, known),
    }
}

fn is_long_form(pairs: &[(Node, Node)]) -> bool {
    has_field(pairs, &[keys::TEXT]) || (pairs.len() > 1 && has_key(pairs, &[keys::MUST]))
}
