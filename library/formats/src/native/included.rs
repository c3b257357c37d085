//! The files that a spec names with `file://`, and those that its cases attach.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;
use specprobe_messages::{UiText, tr};
use specprobe_types::text::{self, MIB};
use specprobe_types::{Attachment, Problem};

use super::keys::{self, Key};
use crate::file::{self, DOCUMENT_LIMIT, Encoding, TABLE_LIMIT, resolved};
use crate::output::{file_text, is_opaque};
use crate::yaml::{self, Node, Value};

/// What a text starts with when it names the file that holds it.
pub const FILE_SCHEME: &str = "file://";

/// The fields of a spec that are one text, whatever kind of file holds it.
const TEXTS: &[Key] = &[keys::GOAL, keys::SYSTEM];
/// Those that a YAML or JSON file may hold whole, and whose texts may be files too.
const LISTS: &[Key] =
    &[keys::INPUTS, keys::OUTPUTS, keys::CONSTRAINTS, keys::ACCEPTANCE, keys::RISKS, keys::PROMPT, keys::TOOLS];
/// The keys that hold a JSON Schema, in which nothing is a file.
const SCHEMAS: [&str; 3] = ["schema", "parameters", "input_schema"];
const PROJECT_MARKS: [&str; 3] = [".git", "specprobe.toml", ".specprobe"];

/// Reads the files of one spec, each once.
pub(super) struct Included<'a> {
    spec: &'a Path,
    root: &'a Path,
    encoding: Encoding,
    /// By the path as it is written.
    texts: BTreeMap<String, (PathBuf, Arc<str>)>,
    attachments: BTreeMap<String, Attachment>,
    /// How many bytes the files have added to the spec. A text counts each time that it is named.
    size: u64,
    /// What was passed over in the files.
    pub warnings: Vec<Problem>,
}

impl<'a> Included<'a> {
    pub fn new(spec: &'a Path, root: &'a Path, encoding: Encoding) -> Self {
        Self {
            spec,
            root,
            encoding,
            texts: BTreeMap::new(),
            attachments: BTreeMap::new(),
            size: 0,
            warnings: Vec::new(),
        }
    }

    /// Returns the texts that have been read so far.
    pub fn texts(&self) -> Vec<Arc<str>> {
        self.texts.values().map(|(_, text)| text.clone()).collect()
    }

    pub fn into_paths(self) -> impl Iterator<Item = PathBuf> + use<> {
        self.texts.into_values().map(|(path, _)| path).chain(self.attachments.into_values().map(|file| file.path))
    }

    /// Puts the files' contents in the place of their names. A case's prompt and variables wait until it has its id.
    pub fn expand_spec(&mut self, document: &mut Node) -> Result<(), Problem> {
        for (key, value) in entries(document) {
            match keys::recognise(key, keys::SPEC) {
                Some(key) if TEXTS.contains(&key) => self.expand(value)?,
                Some(key) if LISTS.contains(&key) => self.expand_whole(value)?,
                Some(keys::REPLY_SCHEMA) => _ = self.replace_by_data(value)?,
                Some(keys::CASES) => {
                    let cases = match value {
                        Node { value: Value::List(cases), .. } => cases.as_mut_slice(),
                        lone => std::slice::from_mut(lone),
                    };
                    for (key, value) in cases.iter_mut().flat_map(entries) {
                        if mentions_file(value) && keys::recognise(key, &[keys::ACCEPTANCE]).is_some() {
                            self.expand_whole(value)?;
                        }
                    }
                }
                _ => {}
            }
        }
        // An empty variable may be a test, but an empty prompt would pass for none at all.
        match self.texts.values().find(|(_, text)| text.trim().is_empty()) {
            Some((path, _)) => Err(Problem::new(path, tr!(included_empty, spec = text::slashed(self.spec)))),
            None => Ok(()),
        }
    }

    /// Expands the texts within a value. Errors are placed `at` a node of the spec.
    pub fn expanded(&mut self, value: Json, at: &Node) -> Result<Json, Problem> {
        let mut node = at.replaced_by(value);
        self.expand(&mut node).map(|()| node.to_json())
    }

    /// Expands a value that a YAML or JSON file may hold whole.
    pub fn expanded_whole(&mut self, value: Json, at: &Node) -> Result<Json, Problem> {
        let mut node = at.replaced_by(value);
        self.expand_whole(&mut node).map(|()| node.to_json())
    }

    fn expand_whole(&mut self, node: &mut Node) -> Result<(), Problem> {
        if self.replace_by_data(node)? && node.as_str().is_some() { Ok(()) } else { self.expand(node) }
    }

    fn expand(&mut self, node: &mut Node) -> Result<(), Problem> {
        if let Some(written) = node.as_str().filter(|text| needs_escape(text)) {
            let text = match named_file(written) {
                Some(name) => self.text(name, node)?.trim().into(),
                None => written[1..].into(),
            };
            *node = node.replaced_by(text);
            return Ok(());
        }
        match &mut node.value {
            Value::List(items) => items.iter_mut().try_for_each(|item| self.expand(item))?,
            _ => {
                for (key, value) in entries(node) {
                    let is_schema =
                        SCHEMAS.contains(&key) && (self.replace_by_data(value)? || value.as_str().is_none());
                    if !is_schema && !is_program(key) {
                        self.expand(value)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Replaces the name of a YAML or JSON file by its value, and tells whether it was one.
    fn replace_by_data(&mut self, node: &mut Node) -> Result<bool, Problem> {
        let is_data = |name: &&str| ["json", "yaml", "yml"].contains(&text::extension(Path::new(name)).as_str());
        let Some(name) = node.as_str().and_then(named_file).filter(is_data).map(str::to_owned) else {
            return Ok(false);
        };
        let text = self.text(&name, node)?;
        let path = &self.texts[&name].0;
        let documents = yaml::documents(path, &text).into_iter().collect::<Result<Vec<_>, _>>()?;
        let [document] = &documents[..] else { return Err(Problem::new(path, tr!(included_not_one_document))) };
        yaml::ensure_all_whole(document, path, &text)?;
        *node = node.replaced_by(document.to_records());
        Ok(true)
    }

    /// Reads a text file, or a workbook as Markdown.
    pub fn text(&mut self, name: &str, at: &Node) -> Result<Arc<str>, Problem> {
        if !self.texts.contains_key(name) {
            let path = self.locate(name, at)?;
            if is_opaque(&path) {
                return Err(self.problem(at, tr!(included_not_text, file = name)).help(tr!(included_not_text_help)));
            }
            // Git may give a file either line end, and the prompt must be the same on every machine.
            let text = file_text(&path, self.encoding)?.replace("\r\n", "\n");
            self.texts.insert(name.into(), (path, text.into()));
        }
        let text = self.texts[name].1.clone();
        self.count(text.len(), at).map(|()| text)
    }

    /// Reads a picture or a PDF. Returns `None` if the name is that of another kind of file.
    pub fn attachment(&mut self, name: &str, at: &Node) -> Result<Option<Attachment>, Problem> {
        if !["png", "jpg", "jpeg", "gif", "webp", "pdf"].contains(&text::extension(Path::new(name)).as_str()) {
            return Ok(None);
        }
        if !self.attachments.contains_key(name) {
            let path = self.locate(name, at)?;
            let bytes = file::read_bytes(&path, DOCUMENT_LIMIT)?;
            self.count(bytes.len(), at)?;
            let file = attachment_of(name, &resolved(&path), bytes);
            self.attachments.insert(name.into(), file.ok_or_else(|| Problem::new(&path, tr!(included_not_as_named)))?);
        }
        Ok(self.attachments.get(name).cloned())
    }

    fn locate(&self, name: &str, at: &Node) -> Result<PathBuf, Problem> {
        locate(self.spec, self.root, name).map_err(|problem| problem.at(at.line, at.column))
    }

    fn count(&mut self, bytes: usize, at: &Node) -> Result<(), Problem> {
        self.size += bytes as u64;
        if self.size > TABLE_LIMIT {
            Err(self.problem(at, tr!(included_too_large, mib = TABLE_LIMIT / MIB)))
        } else {
            Ok(())
        }
    }

    fn problem(&self, at: &Node, message: UiText) -> Problem {
        Problem::new(self.spec, message).at(at.line, at.column)
    }
}

/// Finds a file that a spec names.
///
/// A spec may come from a stranger, and what it names is sent to a model. So the file must be in the project once
/// links are followed, and not among the hidden ones, where keys are kept. A file outside is refused in the same
/// words whether or not it exists.
pub(crate) fn locate(spec: &Path, root: &Path, name: &str) -> Result<PathBuf, Problem> {
    if !is_in_project(spec, root, name) {
        return Err(Problem::new(spec, tr!(included_outside, file = name)).help(tr!(included_outside_help)));
    }
    let [path, home] = [name, "."].map(|name| spec.parent().unwrap_or(Path::new("")).join(name));
    let real = resolved(&path);
    let shared = real.components().zip(resolved(&home).components()).take_while(|(a, b)| a == b).count();
    let is_hidden = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
    if real.components().skip(shared).any(is_hidden) && text::extension(&real) != "md" {
        return Err(Problem::new(spec, tr!(included_hidden, file = name)).help(tr!(included_hidden_help)));
    }
    if !real.is_file() {
        let missing = tr!(included_missing, path = text::slashed(&path));
        return Err(Problem::new(spec, missing).help(tr!(included_missing_help)));
    }
    // To the reader of files, a bare `-` is standard input.
    Ok(if path == Path::new("-") { real } else { path })
}

pub(crate) fn is_in_project(spec: &Path, root: &Path, name: &str) -> bool {
    let [real, home] = [name, "."].map(|name| resolved(&spec.parent().unwrap_or(Path::new("")).join(name)));
    let is_project = |up: &&Path| *up == root || PROJECT_MARKS.iter().any(|mark| up.join(mark).exists());
    let project = home.ancestors().find(is_project).unwrap_or(&home);
    !Path::new(name).has_root() && real.starts_with(project) && real.iter().all(|part| part != "..")
}

/// Returns the path in a text that is `file://PATH`. A sentence about such addresses is none.
pub(super) fn named_file(text: &str) -> Option<&str> {
    let name = text.trim_end().strip_prefix(FILE_SCHEME)?;
    (!name.is_empty() && !name.starts_with(char::is_whitespace) && !name.contains('\n')).then_some(name)
}

/// Tells whether a text would be read as the name of a file, or as one with a backslash before it.
fn needs_escape(text: &str) -> bool {
    named_file(text.trim_start_matches('\\')).is_some()
}

/// Puts a backslash before each text in a value that would otherwise not be read back as it is.
pub(super) fn escape(value: &mut Json) {
    match value {
        Json::String(text) if needs_escape(text) => text.insert(0, '\\'),
        Json::Array(items) => items.iter_mut().for_each(escape),
        Json::Object(fields) => {
            let is_expanded =
                |key: &str, value: &Json| (value.is_string() || !SCHEMAS.contains(&key)) && !is_program(key);
            fields.iter_mut().filter(|(key, value)| is_expanded(key, value)).for_each(|(_, value)| escape(value));
        }
        _ => {}
    }
}

/// Tells whether the texts of a spec's field may name files.
pub(super) fn is_escaped_field(key: &str) -> bool {
    TEXTS.iter().chain(LISTS).any(|known| known[0] == key)
}

fn is_program(key: &str) -> bool {
    keys::GRADER.contains(&key)
}

fn entries(node: &mut Node) -> impl Iterator<Item = (&str, &mut Node)> {
    let pairs = if let Value::Map(pairs) = &mut node.value { pairs.as_mut_slice() } else { &mut [] };
    pairs.iter_mut().map(|(key, value)| (key.as_str().unwrap_or_default(), value))
}

fn mentions_file(node: &Node) -> bool {
    match &node.value {
        Value::List(items) => items.iter().any(mentions_file),
        Value::Map(pairs) => pairs.iter().any(|(_, value)| mentions_file(value)),
        _ => node.as_str().is_some_and(needs_escape),
    }
}

/// Returns `None` if the bytes are those of no picture and no PDF.
pub(crate) fn attachment_of(name: &str, path: &Path, bytes: Vec<u8>) -> Option<Attachment> {
    let (media_type, fingerprint) = (media_type(&bytes)?.into(), text::fingerprint(&bytes));
    Some(Attachment { name: name.into(), media_type, fingerprint, path: path.into(), bytes: bytes.into() })
}

/// Tells a file's kind by its first bytes, since servers refuse one whose stated kind is wrong.
fn media_type(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        [b'G', b'I', b'F', b'8', ..] => "image/gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        _ if bytes.windows(5).take(1024).any(|start| start == b"%PDF-") => "application/pdf",
        _ => return None,
    })
}
