//! YAML documents → specs.

use std::path::Path;

use specprobe_types::text::is_han;
use specprobe_types::{Criterion, Format, Item, Origin, Problem, Source, Spec, Task};

use super::keys::{self, Key};
use crate::file::Encoding;
use crate::typed;
use crate::yaml::{self, Node, Value};

const TITLE_LENGTH: usize = 100;
const LONG_FORM: &str = "write the criterion as `- {text: ..., must: true}`";

/// The specs of a file, each good or not on its own. An id is left empty where the file gives none.
pub fn parse(path: &Path, text: &str, encoding: Encoding) -> Vec<Result<Spec, Problem>> {
    let reader = Reader { path, text, encoding };
    yaml::documents(path, text).into_iter().map(|document| reader.spec(&document?)).collect()
}

/// Whether a YAML file met in a folder is meant as a spec. Judged by its lines, since it may not parse.
pub fn is_spec(text: &str) -> bool {
    let is_margin = |c: char| c == ' ' || c == '\t';
    let first_key = text.lines().find(|line| line.contains([':', '：']) && !line.trim_start().starts_with('#'));
    let margin = first_key.map_or("", |line| &line[..line.len() - line.trim_start_matches(is_margin).len()]);
    let outermost =
        text.lines().filter_map(|line| line.strip_prefix(margin)).filter(|line| !line.starts_with(is_margin));
    let line_keys = outermost.flat_map(|line| {
        let flow_keys = if line.starts_with('{') { usize::MAX } else { 1 };
        line.split(['{', ',']).filter_map(|part| part.split_once([':', '：'])).take(flow_keys)
    });
    line_keys
        .map(|(key, _)| key.trim_matches([' ', '"', '\'']))
        .any(|key| keys::recognise(key, &[keys::GOAL, keys::ACCEPTANCE]).is_some())
}

pub(super) struct Reader<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub encoding: Encoding,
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
    pub fn problem(&self, node: &Node, message: impl std::fmt::Display) -> Problem {
        Problem::new(self.path, message).at(node.line, node.column)
    }

    fn spec(&self, document: &Node) -> Result<Spec, Problem> {
        let fields = self.fields(document, keys::SPEC, "a spec")?;
        if let Some((key, _)) = fields.others.iter().find(|(key, _)| key.as_str() == Some(keys::MUST[0])) {
            return Err(self.problem(key, "`must` belongs to a criterion, not to a spec").help(LONG_FORM));
        }
        let goal = match fields.get(keys::GOAL) {
            Some(text) if text.as_str().is_some() => self.text(text)?,
            other => self.each(other, Self::item)?.iter().map(Item::to_string).collect::<Vec<_>>().join("\n"),
        };
        let title = self.optional_text(fields.get(keys::TITLE))?;
        if goal.is_empty()
            && title.is_none()
            && fields.get(keys::ACCEPTANCE).is_none()
            && fields.get(keys::CASES).is_none()
        {
            return Err(self
                .problem(document, "this is not a spec")
                .help("give it a `goal` and `acceptance` criteria"));
        }
        let tasks = list(fields.get(keys::TASKS)).iter().enumerate();
        let table = fields.get(keys::CASES).and_then(|node| Some(self.table_path(node, node.as_str()?))).transpose()?;
        Ok(Spec {
            id: self.optional_text(fields.get(keys::ID))?.unwrap_or_default(),
            title: title.unwrap_or_else(|| title_from(&goal)),
            goal,
            inputs: self.each(fields.get(keys::INPUTS), Self::item)?,
            outputs: self.each(fields.get(keys::OUTPUTS), Self::item)?,
            constraints: self.each(fields.get(keys::CONSTRAINTS), Self::item)?,
            acceptance: self.each(fields.get(keys::ACCEPTANCE), Self::criterion)?,
            risks: self.each(fields.get(keys::RISKS), Self::item)?,
            tasks: tasks.map(|(index, task)| self.task(task, index + 1)).collect::<Result<_, _>>()?,
            cases: fields.get(keys::CASES).map_or(Ok(Vec::new()), |cases| self.cases(cases, table.as_deref()))?,
            prompt: self.optional_text(fields.get(keys::PROMPT))?,
            draft: self.flag(fields.get(keys::DRAFT))?,
            extra: fields.others.iter().map(|(key, value)| (key.to_text(), value.to_json())).collect(),
            source: Source { path: self.path.into(), format: Format::Native, line: document.line, table },
        })
    }

    pub fn fields<'n>(&self, node: &'n Node, known: &[Key], what: &str) -> Result<Fields<'n>, Problem> {
        let Value::Map(pairs) = &node.value else { return Err(self.not_a_map(node, what)) };
        let mut fields = Fields { known: Vec::new(), others: Vec::new() };
        for pair @ (key, value) in pairs {
            let written = key.as_str().unwrap_or_default();
            if let Some(found) = keys::recognise(written, known) {
                if fields.known.iter().any(|(earlier, _)| *earlier == found) {
                    return Err(self.problem(key, format!("`{written}` gives `{}` a second time", found[0])));
                }
                fields.known.push((found, value));
            } else if let Some(meant) = keys::near_miss(written, known) {
                return Err(self
                    .problem(key, format!("unknown key `{written}`"))
                    .help(format!("did you mean `{}`?", meant[0])));
            } else {
                fields.others.push(pair);
            }
        }
        Ok(fields)
    }

    pub fn not_a_map(&self, node: &Node, what: &str) -> Problem {
        let problem = self.problem(node, format!("{what} is written as `key: value` lines"));
        match &node.value {
            Value::Text(text) if text.contains('：') => problem.help(yaml::WIDE_COLON),
            Value::List(_) if what == "a spec" => problem.help("part several specs with `---` lines"),
            _ => problem,
        }
    }

    /// As [`Self::fields`], where a key of the user's own has nowhere to be kept.
    fn only_fields<'n>(&self, node: &'n Node, known: &[Key], what: &str) -> Result<Fields<'n>, Problem> {
        let fields = self.fields(node, known, what)?;
        let Some((key, _)) = fields.others.first() else { return Ok(fields) };
        let names: Vec<_> = known.iter().map(|key| key[0]).collect();
        Err(self.problem(key, format!("unknown key `{}` in {what}", key.to_text())).help(format!(
            "its keys are {}; inside {{ }}, put quotes around text that holds a comma",
            names.join(", ")
        )))
    }

    /// Reads a list, a lone item, a map of `name: text` pairs, or text that was typed as a list.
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

    /// YAML joins the lines of unquoted text, whatever they were meant to be.
    fn one_item(&self, node: &Node) -> Result<(), Problem> {
        let is_key = |key: &str| [keys::ID, keys::TEXT, keys::MUST].iter().any(|known| known[0] == key);
        let is_block = node.as_str().is_some_and(|text| text.contains('\n'));
        for line in self.unquoted(node).filter(|_| !is_block).unwrap_or_default().lines().skip(1).map(str::trim_start) {
            if line.starts_with("- ") {
                return Err(self
                    .problem(node, "YAML would join the `- ` line below to this item")
                    .help("indent every item of the list alike, or put quotes around the text"));
            } else if line.split_once('：').is_some_and(|(key, _)| is_key(key)) {
                return Err(self.not_a_map(node, "an item with keys"));
            }
        }
        Ok(())
    }

    /// Text that has no quotes, with the line breaks that it has in the file.
    fn unquoted(&self, node: &Node) -> Option<&str> {
        let (written, value) = (self.text.get(node.span.clone())?, node.as_str()?);
        written.split_whitespace().eq(value.split_whitespace()).then_some(written)
    }

    fn whole(&self, node: &Node) -> Result<(), Problem> {
        node.ensure_whole(self.path, self.text)
    }

    /// To YAML, lines that start with `1.`, `•` or a dash without its space are one text.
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
            return Err(self
                .problem(node, "expected text")
                .help("put quotes around text that holds `: ` or starts with [ or {"));
        };
        self.whole(node)?;
        Ok(text.trim().into())
    }

    /// Text, or anything nested as JSON.
    pub fn value(&self, node: &Node) -> Result<String, Problem> {
        self.whole(node).map(|()| node.to_text().trim().into())
    }

    pub fn optional_text(&self, node: Option<&Node>) -> Result<Option<String>, Problem> {
        Ok(node.map(|node| self.text(node)).transpose()?.filter(|text| !text.is_empty()))
    }

    fn flag(&self, node: Option<&Node>) -> Result<bool, Problem> {
        let Some(node) = node else { return Ok(false) };
        match node.to_text().to_lowercase().as_str() {
            "true" | "yes" | "是" => Ok(true),
            "false" | "no" | "否" => Ok(false),
            _ => Err(self.problem(node, "expected true or false")),
        }
    }

    fn origin(&self, fields: &Fields) -> Result<Option<Origin>, Problem> {
        let Some(node) = fields.get(keys::ORIGIN) else { return Ok(None) };
        Ok(Some(match self.text(node)?.as_str() {
            "user" => Origin::User { quote: self.optional_text(fields.get(keys::QUOTE))?.unwrap_or_default() },
            "template" => Origin::Template,
            "model" => Origin::Model,
            _ => return Err(self.problem(node, "an origin is user, template or model")),
        }))
    }

    fn required_text(&self, node: &Node, fields: &Fields) -> Result<String, Problem> {
        self.optional_text(fields.get(keys::TEXT))?.ok_or_else(|| self.problem(node, "`text` is missing or empty"))
    }

    fn item(&self, node: &Node) -> Result<Item, Problem> {
        match &node.value {
            Value::Map(pairs) if is_long_form(pairs) => {
                let fields = self.only_fields(node, &[keys::NAME, keys::TEXT, keys::ORIGIN, keys::QUOTE], "an item")?;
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
                let known = [keys::ID, keys::TEXT, keys::MUST, keys::ORIGIN, keys::QUOTE];
                let fields = self.only_fields(node, &known, "a criterion")?;
                let plain = Criterion::new(self.required_text(node, &fields)?, node.line);
                Criterion {
                    id: self.optional_text(fields.get(keys::ID))?.unwrap_or(plain.id),
                    must: self.flag(fields.get(keys::MUST))?,
                    origin: self.origin(&fields)?,
                    ..plain
                }
            }
            Value::Map(pairs) if pairs.len() == 1 => self.named_criterion(&pairs[0].0, &pairs[0].1)?,
            _ => Criterion::new(self.text(node)?, node.line),
        };
        if criterion.text.is_empty() { Err(self.problem(node, "this criterion is empty")) } else { Ok(criterion) }
    }

    /// `length: At most 100 words` names a criterion; `Ends with: "Thanks"` is one sentence that YAML cut in two.
    fn named_criterion(&self, name: &Node, value: &Node) -> Result<Criterion, Problem> {
        let label = self.text(name)?;
        if value.as_str().is_none() {
            return Err(self
                .problem(name, format!("the colon after `{label}` makes YAML read this criterion as a key"))
                .help("write the criterion as one sentence, with quotes around it"));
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

    fn task(&self, node: &Node, position: usize) -> Result<Task, Problem> {
        let known =
            [keys::ID, keys::NAME, keys::TEXT, keys::STATUS, keys::REASON, keys::LESSONS, keys::ORIGIN, keys::QUOTE];
        let numbered = format!("t{position}");
        if !matches!(&node.value, Value::Map(pairs) if has_key(pairs, &known)) {
            let Item { name, text, line, .. } = self.item(node)?;
            return Ok(Task { id: name.unwrap_or(numbered), name: text, line, ..Task::default() });
        }
        let fields = self.fields(node, &known, "a task")?;
        let status =
            fields.get(keys::STATUS).map(|status| self.text(status)?.parse().map_err(|why| self.problem(status, why)));
        let name = self.optional_text(fields.get(keys::NAME).or(fields.get(keys::TEXT)))?;
        Ok(Task {
            id: self.optional_text(fields.get(keys::ID))?.unwrap_or(numbered),
            name: name.ok_or_else(|| self.problem(node, "this task has no `name`"))?,
            status: status.transpose()?.unwrap_or_default(),
            reason: self.optional_text(fields.get(keys::REASON))?,
            lessons: self.each(fields.get(keys::LESSONS), Self::text)?,
            origin: self.origin(&fields)?,
            line: node.line,
        })
    }
}

pub(super) fn list(node: Option<&Node>) -> &[Node] {
    match node {
        Some(Node { value: Value::List(items), .. }) => items,
        Some(lone) => std::slice::from_ref(lone),
        None => &[],
    }
}

fn has_key(pairs: &[(Node, Node)], known: &[Key]) -> bool {
    pairs.iter().any(|(key, _)| key.as_str().is_some_and(|key| keys::recognise(key, known).is_some()))
}

/// A lone `内容: 包含表格` or `Must: be short` is a sentence with a colon in it.
fn has_field(pairs: &[(Node, Node)], known: &[Key]) -> bool {
    match pairs {
        [(only, _)] => known.iter().any(|key| only.as_str() == Some(key[0])),
        _ => has_key(pairs, known),
    }
}

fn is_long_form(pairs: &[(Node, Node)]) -> bool {
    has_field(pairs, &[keys::TEXT]) || (pairs.len() > 1 && has_key(pairs, &[keys::MUST]))
}

pub(super) fn title_from(goal: &str) -> String {
    let line = goal.lines().next().unwrap_or_default();
    match line.char_indices().nth(TITLE_LENGTH) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line.into(),
    }
}
