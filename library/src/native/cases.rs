//! A spec's cases, written in place or kept in a table beside it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::keys::{self, Key};
use super::read::{Reader, list};
use crate::table::{self, Row};
use crate::yaml::{Node, Value};
use crate::{Case, Criterion, Problem, Vars, text};

const ID: Key = &["id", "case", "case id", "编号", "用例"];
const FIELDS: &[Key] = &[ID, keys::VARS, keys::PROMPT, keys::ACCEPTANCE];

impl Reader<'_> {
    pub(super) fn cases(&self, node: &Node) -> Result<Vec<Case>, Problem> {
        let mut ids = HashSet::new();
        let mut identified = |mut case: Case, place: Problem| {
            // Made from the content, so that inserting a case never renames another.
            if case.id.is_empty() {
                let content = serde_json::json!([case.vars, case.prompt]).to_string();
                case.id = format!("case-{}", &text::fingerprint(content)[..8]);
            }
            match ids.insert(case.id.clone()) {
                true => Ok(case),
                false => Err(Problem { message: format!("there is already a case `{}`", case.id), ..place }
                    .help("give each case an `id` of its own")),
            }
        };
        let Some(file) = node.as_str() else {
            return list(Some(node)).iter().map(|case| identified(self.case(case)?, self.problem(case, ""))).collect();
        };
        let path = self.table_path(node, file)?;
        let rows = table::read(&path, self.encoding, &[ID, keys::PROMPT])?;
        if rows.is_empty() {
            return Err(Problem::new(&path, "holds no cases"));
        }
        let used: BTreeSet<_> = placeholders(self.text).collect();
        let case = |row: Result<Row, Problem>| {
            let row = row?;
            let place = Problem::new(&path, "").on_line(row.line);
            identified(spelled_as_used(case_from(row), &used), place)
        };
        rows.into_iter().map(case).collect()
    }

    /// A spec may come from a stranger, and its cases are sent to a model: it can name only tables, by a relative path.
    fn table_path(&self, node: &Node, file: &str) -> Result<std::path::PathBuf, Problem> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let path = folder.join(file);
        let Ok(real) = path.canonicalize() else {
            return Err(self.problem(node, format!("there is no file of cases at {}", text::slashed(&path))));
        };
        let home = folder.join(".").canonicalize().unwrap_or_default();
        let is_project =
            |folder: &&Path| [".git", "specprobe.toml", ".specprobe"].iter().any(|mark| folder.join(mark).exists());
        let project = home.ancestors().find(is_project).or(home.parent()).unwrap_or(&home);
        if real.starts_with(project) {
            Ok(path)
        } else {
            Err(self.problem(node, format!("`{file}` is outside this project")).help("keep the cases beside the spec"))
        }
    }

    fn case(&self, node: &Node) -> Result<Case, Problem> {
        if node.as_str().is_some() {
            return Ok(Case { prompt: Some(self.text(node)?), ..Case::default() });
        }
        let fields = self.fields(node, FIELDS, "a case")?;
        let listed = match fields.get(keys::VARS) {
            Some(Node { value: Value::Map(pairs), .. }) => pairs.as_slice(),
            Some(other) => return Err(self.problem(other, "`vars` is written as `name: value` pairs")),
            None => &[],
        };
        let var = |(name, value): &(Node, Node)| {
            let text = if value.as_str().is_some() { self.text(value)? } else { value.to_text() };
            Ok((self.text(name)?, text))
        };
        Ok(Case {
            id: self.optional_text(fields.get(ID))?.unwrap_or_default(),
            vars: fields.others.iter().copied().chain(listed).map(var).collect::<Result<_, Problem>>()?,
            prompt: self.optional_text(fields.get(keys::PROMPT))?,
            acceptance: self.each(fields.get(keys::ACCEPTANCE), Self::criterion)?,
        })
    }
}

fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0.trim()))
}

/// A column `Name` fills `{{name}}`: headers are capitalised without a thought for the spec.
fn spelled_as_used(mut case: Case, in_spec: &BTreeSet<&str>) -> Case {
    let own = case.prompt.iter().chain(case.acceptance.iter().map(|criterion| &criterion.text));
    let used: BTreeSet<_> = own.flat_map(|text| placeholders(text)).chain(in_spec.iter().copied()).collect();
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

fn case_from(row: Row) -> Case {
    use serde_json::Value::{Array, Object};
    let mut case = Case::default();
    let var = |(name, value): (String, serde_json::Value)| (name, table::cell_text(value).trim().to_owned());
    for (name, value) in row.cells {
        match (keys::recognise(&name, FIELDS).map(|key| key[0]), value) {
            (Some("id"), value) => case.id = table::cell_text(value).trim().into(),
            (Some("prompt"), value) => {
                case.prompt = Some(table::cell_text(value)).filter(|text| !text.trim().is_empty())
            }
            (Some("vars"), Object(vars)) => case.vars.extend(vars.into_iter().map(var).collect::<Vars>()),
            (Some("acceptance"), value) => {
                let texts = match value {
                    Array(items) => items.into_iter().map(table::cell_text).collect(),
                    cell => table::cell_text(cell).lines().map(String::from).collect::<Vec<_>>(),
                };
                let texts = texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty());
                case.acceptance = texts.map(|text| Criterion::new(text, 0)).collect();
            }
            (_, value) => case.vars.extend([var((name, value))]),
        }
    }
    case
}
