//! A spec's cases, written in place or kept in a table beside it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use specprobe_messages::{UiText, tr};
use specprobe_types::{Case, Criterion, InlineCheck, Problem, Spec, Template, Variable, Vars, text};

use super::dialogue::{self, DialogueReader};
use super::included::{FILE_SCHEME, Included};
use super::keys::{self, Key};
use super::reader::{Part, Reader, decided_once, list};
use super::replay::Replay;
use crate::file::resolved;
use crate::log;
use crate::table::{self, Expected, Row};
use crate::typed;
use crate::yaml::{self, Node, Value};

const ID: Key = &["id", "case", "case id", "编号", "用例", "用例编号"];
const FIELDS: &[Key] = &[ID, keys::VARS, keys::PROMPT, keys::ACCEPTANCE];

impl Reader<'_> {
    /// `spec` has every other field already.
    pub(super) fn cases(
        &self,
        node: &Node,
        table: Option<&Path>,
        spec: &Spec,
        included: &mut Included,
    ) -> Result<Vec<Case>, Problem> {
        let mut ids = HashSet::new();
        let from_files = included.texts();
        let used: BTreeSet<_> =
            from_files.iter().map(|text| &**text).chain([self.text]).flat_map(placeholders).collect();
        let dialogues = DialogueReader::new(spec);
        let mut lookalikes = HashMap::new();
        let names_prompt = |name: &&str| keys::recognise(name, &[keys::PROMPT]).is_some();
        let prompt_names: Vec<_> = used.iter().copied().filter(names_prompt).collect();
        let wraps_prompt = spec.request_templates().flat_map(placeholders).any(|name| names_prompt(&name));
        let mut copies = HashMap::<String, usize>::new();
        let mut identified = |mut case: Case, place: &dyn Fn(UiText) -> Problem| {
            // Where the spec names `{{prompt}}`, the case's prompt is its value.
            if let Some(prompt) = &case.prompt
                && prompt_names.iter().any(|name| !case.defines(name))
            {
                case.vars.extend(prompt_names.iter().map(|&name| (name.into(), prompt.trim().into())));
                case.prompt.take_if(|_| wraps_prompt);
            }
            for name in case.vars.keys() {
                let is_lookalike = match lookalikes.get(name) {
                    Some(&known) => known,
                    None => *lookalikes.entry(name.clone()).or_insert(keys::looks_like_criteria(name)),
                };
                if is_lookalike && !used.contains(name.as_str()) && !own_placeholders(&case).any(|own| own == name) {
                    let placeholder = format!("{{{{{name}}}}}");
                    let help = tr!(cases_criteria_as_variable_help, placeholder);
                    return Err(place(tr!(cases_criteria_as_variable, name)).help(help));
                }
            }
            // Made from the content, so that inserting a case never renames another.
            if case.id.is_empty() {
                let content = serde_json::json!([case.texts(), case.prompt]).to_string();
                case.id = format!("case-{}", &text::fingerprint(content)[..8]);
                let count = copies.entry(case.id.clone()).and_modify(|count| *count += 1).or_insert(1);
                if *count > 1 {
                    case.id += &format!("-{count}");
                }
            }
            match ids.insert(case.id.clone()) {
                true => Ok(case),
                false => Err(place(tr!(cases_id_twice, id = case.id)).help(tr!(cases_id_twice_help))),
            }
        };
        if let Value::Map(pairs) = &node.value
            && pairs.len() > 1
            && pairs.iter().all(|(_, case)| matches!(case.value, Value::Map(_)))
        {
            return Err(self.problem(node, tr!(cases_is_a_list)).help(tr!(cases_is_a_list_help)));
        }
        let Some(path) = table else {
            let case = |node| {
                let (case, plain) = self.case(node)?;
                let place = |message| self.problem(node, message);
                dialogues.complete(identified(case, &place)?, &plain, included, node, &place)
            };
            return list(Some(node)).iter().map(case).collect();
        };
        let folded: HashSet<_> = used.iter().map(|name| text::fold(name)).collect();
        let is_known = |name: &str| {
            keys::recognise(name, FIELDS).is_some()
                || dialogue::is_key(name)
                || folded.contains(&text::fold(name.trim()))
        };
        let expected = Expected { known: &is_known, single: &[ID, keys::PROMPT, keys::SYSTEM] };
        let mut batches = table::batches(path, self.encoding, expected)?
            .skip_while(|rows| rows.as_ref().is_ok_and(Vec::is_empty))
            .peekable();
        let has_prompt =
            spec.prompt.is_some() || !spec.messages.is_empty() || placeholders(&spec.goal).next().is_some();
        if matches!(batches.peek(), Some(Ok(rows)) if log::holds_requests(rows, has_prompt)) {
            let case_from = &|row| Ok(spelled_as_used(case_from(row, path, node.line)?, &used));
            return Replay { spec, used: &used, case_from }.cases(path, Box::new(batches), &mut included.warnings);
        }
        if batches.peek().is_none() {
            return Err(Problem::new(path, tr!(cases_table_empty)));
        }
        let case = |row: Result<Row, Problem>| {
            let mut row = row?;
            let line = row.line;
            let place = |message| Problem::new(path, message).on_line(line);
            rename_issue_labels(&mut row, &folded, spec);
            let mut plain = Vec::new();
            for (name, cell) in &mut row.cells {
                match cell.as_object() {
                    Some(vars) if keys::recognise(name, &[keys::VARS]).is_some() => plain.extend(vars.keys().cloned()),
                    _ if names_file(cell) && keys::recognise(name, &[keys::ACCEPTANCE]).is_some() => {
                        let written = cell.as_str().map_or_else(|| cell.clone(), |text| criteria_in_cell(text).into());
                        *cell = included.expanded(written, node)?;
                    }
                    _ => {}
                }
            }
            let case = case_from(row, path, node.line).map_err(place)?;
            dialogues.complete(identified(spelled_as_used(case, &used), &place)?, &plain, included, node, &place)
        };
        batches.flat_map(|rows| rows.unwrap_or_else(|problem| vec![Err(problem)])).map(case).collect()
    }

    /// A spec may come from a stranger, and its cases are sent to a model: it can name only tables, by a relative path.
    pub(super) fn table_path(&self, node: &Node, file: &str) -> Result<PathBuf, Problem> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let path = folder.join(file.strip_prefix(FILE_SCHEME).unwrap_or(file));
        let home = folder.join(".").canonicalize().unwrap_or_default();
        let is_project =
            |folder: &&Path| [".git", "specprobe.toml", ".specprobe"].iter().any(|mark| folder.join(mark).exists());
        let project = home.ancestors().find(is_project).or(home.parent()).unwrap_or(&home);
        if resolved(&path).starts_with(project) {
            Ok(path)
        } else {
            Err(self.problem(node, tr!(cases_table_outside, file)).help(tr!(cases_table_outside_help)))
        }
    }

    /// Returns a case, and the names of the variables that it has under `vars`.
    fn case(&self, node: &Node) -> Result<(Case, Vec<String>), Problem> {
        if let Some(prompt) = node.as_str() {
            let is_table = table::EXTENSIONS.contains(&text::extension(Path::new(prompt)).as_str());
            let is_text_file = prompt.starts_with(FILE_SCHEME) && prompt.ends_with(".txt");
            if !prompt.contains(' ') && is_table && !is_text_file {
                return Err(self
                    .problem(node, tr!(cases_table_in_list))
                    .help(tr!(cases_table_in_list_help, file = prompt)));
            }
            if prompt.starts_with("id：") {
                return Err(self.not_a_map(node, Part::CaseWithId));
            }
            return Ok((Case { prompt: Some(self.text(node)?), ..Case::default() }, Vec::new()));
        }
        let fields = self.fields(node, FIELDS, Part::Case)?;
        let listed = match fields.get(keys::VARS) {
            Some(Node { value: Value::Map(pairs), .. }) => pairs.as_slice(),
            Some(other) => return Err(self.not_a_map(other, Part::Vars)),
            None => &[],
        };
        let var = |(name, value): &(Node, Node)| Ok((self.text(name)?, self.variable(value)?));
        // A prompt that is a list of messages is kept as JSON, as a table's cell has it.
        let prompt = match fields.get(keys::PROMPT) {
            Some(list) if dialogue::is_chat(&list.to_json()) => Some(list.to_text()),
            other => self.optional_text(other)?,
        };
        let case = Case {
            id: self.optional_text(fields.get(ID))?.unwrap_or_default(),
            vars: fields.others.iter().copied().chain(listed).map(var).collect::<Result<_, Problem>>()?,
            prompt,
            acceptance: self.each(fields.get(keys::ACCEPTANCE), Self::criterion)?,
            dialogue: None,
        };
        Ok((case, listed.iter().map(|(name, _)| name.to_text()).collect()))
    }

    fn variable(&self, node: &Node) -> Result<Variable, Problem> {
        let variable = match node.value {
            Value::List(_) | Value::Map(_) => Variable::from(node.to_json()),
            _ => self.value(node)?.into(),
        };
        Ok(variable.typed_as(node.to_data()))
    }
}

/// An issue tracker's `Labels` describe the issue. Under that name they would be hidden as an answer key.
fn rename_issue_labels(row: &mut Row, used: &HashSet<String>, spec: &Spec) {
    let is_named = |name: &str| used.contains(&text::fold(name)) || spec.hidden.iter().any(|hidden| hidden == name);
    if row.position(&["issue key", "issue id"]).is_some()
        && let Some((name, _)) = row.cells.iter_mut().find(|(name, _)| name == "Labels" && !is_named(name))
    {
        *name = "Issue labels".into();
    }
}

fn names_file(cell: &serde_json::Value) -> bool {
    cell.as_str().map_or_else(|| cell.to_string().contains(FILE_SCHEME), |text| text.contains(FILE_SCHEME))
}

fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    let names = Template(text).placeholders().map(|placeholder| placeholder.name);
    // `{{user.name}}` may be a column of that name, or a part of the column `user`.
    names.flat_map(|name| [name, name.split(['.', '[']).next().unwrap_or(name)])
}

fn own_placeholders(case: &Case) -> impl Iterator<Item = &str> {
    let texts = case.prompt.iter().chain(case.acceptance.iter().map(|criterion| &criterion.text));
    texts.flat_map(|text| placeholders(text))
}

/// A column `Name` fills `{{name}}`: headers are capitalised without a thought for the spec.
fn spelled_as_used(mut case: Case, in_spec: &BTreeSet<&str>) -> Case {
    let own: Vec<String> = own_placeholders(&case).map(Into::into).collect();
    let used: BTreeSet<_> = own.iter().map(String::as_str).chain(in_spec.iter().copied()).collect();
    for &name in &used {
        if !case.vars.contains_key(name)
            && let Some((column, value)) = case.vars.iter().find(|(column, _)| text::fold(column) == text::fold(name))
        {
            let (column, value) = (column.clone(), value.clone());
            if !used.contains(column.as_str()) {
                case.vars.remove(&column);
            }
            case.vars.insert(name.into(), value);
        }
    }
    case
}

/// Its criteria are placed on the spec's `line` that names the table.
fn case_from(mut row: Row, table: &Path, line: u32) -> Result<Case, UiText> {
    use serde_json::Value::{Array, Object};
    if row.position(ID).is_some_and(|at| matches!(row.cells[at].1, Array(_) | Object(_))) {
        return Err(tr!(cases_id_nested));
    }
    let id = row.take_label(ID).unwrap_or_default();
    let prompt = row.take_text(keys::PROMPT).filter(|text| !text.trim().is_empty());
    let mut acceptance = Vec::new();
    while row.position(keys::ACCEPTANCE).is_some() {
        match row.take(keys::ACCEPTANCE).unwrap_or_default() {
            Array(items) => acceptance.extend(items),
            long_form @ Object(_) => acceptance.push(long_form),
            cell => acceptance.extend(criteria_in_cell(&table::cell_text(cell))),
        }
    }
    let placed = |written| Box::new(InlineCheck { written, path: table.into(), line: row.line });
    let mut acceptance =
        acceptance.into_iter().map(|item| criterion_from(item, line, placed)).collect::<Result<Vec<_>, _>>()?;
    acceptance.retain(|criterion| !criterion.text.is_empty());
    let mut vars = Vars::new();
    for (name, cell) in std::mem::take(&mut row.cells) {
        let holds_vars = cell.is_object() && keys::recognise(&name, &[keys::VARS]).is_some();
        let value = row.variable(&name, cell);
        vars.extend(holds_vars.then(|| value.fields()).flatten().unwrap_or_else(|| [(name, value)].into()));
    }
    for value in vars.values_mut().filter(|value| !value.is_nested() && value.data().is_string()) {
        *value = Variable::from_cell(value.trim());
    }
    Ok(Case { id, vars, prompt, acceptance, dialogue: None })
}

/// Reads a cell that holds a JSON list, or a criterion a line. A line may be a criterion's long form, in braces.
fn criteria_in_cell(cell: &str) -> Vec<serde_json::Value> {
    let long_form = |text: &str| {
        let node = yaml::documents(Path::new(""), text.starts_with('{').then_some(text)?).pop()?.ok()?;
        Some(node.to_data()).filter(|fields| fields.get(keys::TEXT[0]).is_some())
    };
    let lines = cell.lines().map(|text| typed::list_item(text).unwrap_or(text).trim());
    serde_json::from_str(cell)
        .unwrap_or_else(|_| lines.map(|text| long_form(text).unwrap_or_else(|| text.into())).collect())
}

fn criterion_from(
    item: serde_json::Value,
    line: u32,
    placed: impl Fn(serde_json::Value) -> Box<InlineCheck>,
) -> Result<Criterion, UiText> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct LongForm {
        id: Option<String>,
        text: String,
        #[serde(default)]
        must: bool,
        check: Option<serde_json::Value>,
        grader: Option<String>,
    }
    if !item.is_object() {
        return Ok(Criterion::new(table::cell_text(item).trim(), line));
    }
    let LongForm { id, text, must, check, grader } =
        serde_json::from_value(item).map_err(|error| tr!(cases_criterion_invalid, cause = error.to_string()))?;
    let plain = Criterion::new(text.trim(), line);
    decided_once(Criterion { id: id.unwrap_or(plain.id), must, check: check.map(placed), grader, ..plain })
}
