//! YAML documents → specs.

use std::path::Path;

use specprobe_messages::{UiText, tr};
use specprobe_types::answer_key::is_on_path;
use specprobe_types::{Format, Item, Problem, Source, Spec, Task, text};

use super::included::Included;
use super::reader::{Part, Reader, has_key, list};
use super::{dialogue, keys, messages, tools};
use crate::file::Encoding;
use crate::promptfoo;
use crate::yaml::{self, Node, Value};

const TITLE_LENGTH: usize = 100;

/// The specs of a file, each good or not on its own. An id is left empty where the file gives none.
///
/// The files that they name with `file://` must lie in the project, whose folder is `root`.
pub fn parse(path: &Path, text: &str, encoding: Encoding, root: &Path) -> Vec<Result<Spec, Problem>> {
    Reader { path, text, encoding, root, needs_table: true }.specs()
}

/// Like [`parse`], but a spec whose table of cases is missing has no cases. It can be a template, and must not be run.
pub(crate) fn parse_for_search(path: &Path, text: &str, encoding: Encoding, root: &Path) -> Vec<Result<Spec, Problem>> {
    Reader { path, text, encoding, root, needs_table: false }.specs()
}

/// Whether a YAML file met in a folder is meant as a spec. Judged by its lines, since it may not parse.
pub fn is_spec(text: &str) -> bool {
    outermost_keys(text).any(|key| keys::recognise(key, &[keys::GOAL, keys::ACCEPTANCE]).is_some())
}

/// Returns the keys that stand at a file's left margin.
pub(crate) fn outermost_keys(text: &str) -> impl Iterator<Item = &str> {
    let is_margin = |c: char| c == ' ' || c == '\t';
    let first_key = text.lines().find(|line| line.contains([':', '：']) && !line.trim_start().starts_with('#'));
    let margin = first_key.map_or("", |line| &line[..line.len() - line.trim_start_matches(is_margin).len()]);
    let outermost =
        text.lines().filter_map(move |line| line.strip_prefix(margin)).filter(move |line| !line.starts_with(is_margin));
    let line_keys = outermost.flat_map(|line| {
        let flow_keys = if line.starts_with('{') { usize::MAX } else { 1 };
        line.split(['{', ',']).filter_map(|part| part.split_once([':', '：'])).take(flow_keys)
    });
    line_keys.map(|(key, _)| key.trim_matches([' ', '"', '\'']))
}

impl Reader<'_> {
    fn specs(&self) -> Vec<Result<Spec, Problem>> {
        yaml::documents(self.path, self.text).into_iter().map(|document| self.spec(document?)).collect()
    }

    fn spec(&self, mut document: Node) -> Result<Spec, Problem> {
        let mut included = Included::new(self.path, self.root, self.encoding);
        included.expand_spec(&mut document)?;
        let document = &document;
        let fields = self.fields(document, keys::SPEC, Part::Spec)?;
        if let Some((key, _)) = fields.others.iter().find(|(key, _)| key.as_str() == Some(keys::MUST[0])) {
            return Err(self.problem(key, tr!(spec_must_misplaced)).help(tr!(spec_must_misplaced_help)));
        }
        if let Some((key, _)) = fields.others.iter().find(|(key, value)| dialogue::is_conversation(key, value)) {
            return Err(self.problem(key, tr!(spec_key_of_case, key = key.to_text())).help(tr!(spec_key_of_case_help)));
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
            return Err(self.problem(document, tr!(spec_is_not_one)).help(tr!(spec_is_not_one_help)));
        }
        let tasks = list(fields.get(keys::TASKS)).iter().enumerate();
        let table = fields.get(keys::CASES).and_then(|node| Some(self.table_path(node, node.as_str()?))).transpose()?;
        let listed = fields.get(keys::PROMPT).filter(|prompt| matches!(prompt.value, Value::List(_)));
        let mut spec = Spec {
            id: self.optional_text(fields.get(keys::ID))?.unwrap_or_default(),
            title: title.unwrap_or_else(|| title_from(&goal)),
            goal,
            inputs: self.each(fields.get(keys::INPUTS), Self::item)?,
            outputs: self.each(fields.get(keys::OUTPUTS), Self::item)?,
            constraints: self.each(fields.get(keys::CONSTRAINTS), Self::item)?,
            acceptance: self.each(fields.get(keys::ACCEPTANCE), Self::criterion)?,
            risks: self.each(fields.get(keys::RISKS), Self::item)?,
            tasks: tasks.map(|(index, task)| self.task(task, index + 1)).collect::<Result<_, _>>()?,
            cases: Vec::new(),
            system: self.system(fields.get(keys::SYSTEM))?,
            prompt: self.optional_text(fields.get(keys::PROMPT).filter(|_| listed.is_none()))?,
            messages: self.data(listed, messages::read)?.unwrap_or_default(),
            tools: self.data(fields.get(keys::TOOLS), |listed| tools::read(listed, &[]))?.unwrap_or_default(),
            reply_schema: self.data(fields.get(keys::REPLY_SCHEMA), tools::reply_schema)?,
            hidden: self.each(fields.get(keys::HIDDEN), Self::text)?,
            draft: self.flag(fields.get(keys::DRAFT))?,
            extra: fields.others.iter().map(|(key, value)| (key.to_text(), value.to_json())).collect(),
            source: Source { path: self.path.into(), format: Format::Native, line: document.line, ..Source::default() },
        };
        let absent = table.as_deref().filter(|table| !table.exists()).map(text::slashed);
        match (fields.get(keys::CASES), &absent) {
            (None, _) => {}
            (Some(cases), None) => spec.cases = self.cases(cases, table.as_deref(), &spec, &mut included)?,
            (Some(cases), Some(path)) if self.needs_table => {
                return Err(self.problem(cases, tr!(cases_table_missing, path)));
            }
            (Some(cases), Some(path)) => included.warnings.push(self.problem(cases, tr!(cases_table_not_added, path))),
        }
        spec.source.secrets = promptfoo::secrets_in_assertions(&spec);
        spec.source.warnings = std::mem::take(&mut included.warnings);
        spec.source.files = table.into_iter().chain(included.into_paths()).collect();
        // A misspelt name would hide nothing.
        let is_defined = |name: &&String| {
            let mut keys = spec.cases.iter().flat_map(|case| spec.answer_keys(case));
            absent.is_some() || keys.any(|(path, _)| is_on_path(name, &path) || is_on_path(&path, name))
        };
        if let Some((name, node)) = spec.hidden.iter().find(|name| !is_defined(name)).zip(fields.get(keys::HIDDEN)) {
            return Err(self.problem(node, tr!(spec_hidden_unknown, name)).help(tr!(spec_hidden_unknown_help)));
        }
        Ok(spec)
    }

    fn system(&self, node: Option<&Node>) -> Result<Option<String>, Problem> {
        match node.filter(|node| node.as_str().is_none()) {
            Some(other) => Err(self.problem(other, tr!(spec_system_is_text)).help(tr!(spec_own_key_help))),
            None => self.optional_text(node),
        }
    }

    /// Reads a field whose form is that of an API's JSON.
    fn data<T>(
        &self,
        node: Option<&Node>,
        read: impl Fn(&serde_json::Value) -> Result<T, UiText>,
    ) -> Result<Option<T>, Problem> {
        let Some(node) = node else { return Ok(None) };
        yaml::ensure_all_whole(node, self.path, self.text)?;
        read(&node.to_records()).map(Some).map_err(|why| self.problem(node, why))
    }

    fn task(&self, node: &Node, position: usize) -> Result<Task, Problem> {
        // Alone, these two keys are the ids of tasks written as `id: text`.
        let known: Vec<_> =
            keys::TASK.iter().copied().filter(|key| ![keys::RESULT, keys::DEPENDS_ON].contains(key)).collect();
        let numbered = format!("t{position}");
        if !matches!(&node.value, Value::Map(pairs) if has_key(pairs, &known)) {
            let Item { name, text, line, .. } = self.item(node)?;
            return Ok(Task { id: name.unwrap_or(numbered), name: text, line, ..Task::default() });
        }
        let fields = self.fields(node, keys::TASK, Part::Task)?;
        let dependencies = self.each(fields.get(keys::DEPENDS_ON), Self::text)?;
        let dependencies = dependencies.iter().flat_map(|ids| ids.split([',', '，', '、'])).map(str::trim);
        let status =
            fields.get(keys::STATUS).map(|status| self.text(status)?.parse().map_err(|why| self.problem(status, why)));
        let name = self.optional_text(fields.get(keys::NAME).or(fields.get(keys::TEXT)))?;
        Ok(Task {
            id: self.optional_text(fields.get(keys::ID))?.unwrap_or(numbered),
            name: name.ok_or_else(|| self.problem(node, tr!(spec_task_unnamed)))?,
            status: status.transpose()?.unwrap_or_default(),
            reason: self.optional_text(fields.get(keys::REASON))?,
            result: fields
                .get(keys::RESULT)
                .map(|node| node.to_text().trim().into())
                .filter(|text: &String| !text.is_empty()),
            depends_on: dependencies.filter(|id| !id.is_empty()).map(String::from).collect(),
            lessons: self.each(fields.get(keys::LESSONS), Self::text)?,
            origin: self.origin(&fields)?,
            line: node.line,
        })
    }
}

/// Returns the title of a spec that gives none.
pub fn title_from(goal: &str) -> String {
    let line = goal.lines().next().unwrap_or_default();
    match line.char_indices().nth(TITLE_LENGTH) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line.into(),
    }
}
