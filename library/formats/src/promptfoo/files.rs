//! The files that a configuration names, and its `$ref`s. Reading them runs no code.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use specprobe_messages::tr;
use specprobe_types::text::{self, MIB};
use specprobe_types::{Attachment, Problem};

use super::located::{Data, Located, Place};
use super::nunjucks::Nunjucks;
use crate::file::{self, DOCUMENT_LIMIT, Encoding};
use crate::{native, yaml};

/// The most bytes that references, files and lists may make of one configuration.
const GROWTH_LIMIT: u64 = 512 * MIB;
/// The most references within each other.
const DEPTH_LIMIT: usize = 32;
const JAVASCRIPT: [&str; 6] = ["js", "cjs", "mjs", "ts", "cts", "mts"];

/// A function in a file, as `file://checks.py:is_polite` names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Code<'a> {
    pub language: Runtime,
    pub file: &'a str,
    pub function: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runtime {
    JavaScript,
    Python,
}

impl Runtime {
    pub fn name(self) -> &'static str {
        match self {
            Self::JavaScript => "javascript",
            Self::Python => "python",
        }
    }
}

impl<'a> Code<'a> {
    /// Reads a path, with or without `file://`, if it is that of a JavaScript or a Python file.
    pub fn at(path: &'a str) -> Option<Self> {
        let path = path.strip_prefix("file://").unwrap_or(path);
        let of = |file: &'a str, function| match text::extension(Path::new(file)).as_str() {
            "py" => Some(Self { language: Runtime::Python, file, function }),
            other => JAVASCRIPT.contains(&other).then_some(Self { language: Runtime::JavaScript, file, function }),
        };
        path.rsplit_once(':').and_then(|(file, function)| of(file, Some(function))).or_else(|| of(path, None))
    }

    /// Reads a value that names such a file with `file://`.
    pub fn named_by(value: &'a str) -> Option<Self> {
        Self::at(value.strip_prefix("file://")?)
    }
}

/// What is left of the bytes that a configuration may grow to.
pub(super) struct Allowance(u64);

impl Default for Allowance {
    fn default() -> Self {
        Self(GROWTH_LIMIT)
    }
}

impl Allowance {
    pub fn spend(&mut self, bytes: usize, place: &Place) -> Result<(), Problem> {
        let left = self.0.checked_sub(bytes as u64);
        self.0 = left.ok_or_else(|| place.problem(tr!(promptfoo_too_large, mib = GROWTH_LIMIT / MIB)))?;
        Ok(())
    }
}

pub(super) struct Files<'a> {
    /// The configuration's file.
    config: &'a Path,
    /// The project's folder.
    root: &'a Path,
    pub encoding: Encoding,
    pub nunjucks: &'a Nunjucks,
    pub allowance: Allowance,
    /// Every file that has been named, by its name.
    pub named: BTreeMap<String, PathBuf>,
    /// The fields of a test that each script's file names.
    pub named_in_scripts: HashMap<String, Vec<&'static str>>,
    texts: HashMap<PathBuf, Arc<str>>,
    documents: HashMap<PathBuf, Located>,
    pictures: HashMap<String, Attachment>,
}

impl<'a> Files<'a> {
    pub fn new(config: &'a Path, root: &'a Path, encoding: Encoding, nunjucks: &'a Nunjucks) -> Self {
        let (allowance, named, named_in_scripts, texts, documents, pictures) = Default::default();
        Self { config, root, encoding, nunjucks, allowance, named, named_in_scripts, texts, documents, pictures }
    }

    /// Returns the file that a path names, counted from the configuration's folder.
    pub fn path(&mut self, written: &str, place: &Place) -> Result<PathBuf, Problem> {
        let written = self.nunjucks.fill_env(written.strip_prefix("file://").unwrap_or(written));
        if let Some(known) = self.named.get(&written) {
            return Ok(known.clone());
        }
        let path = native::locate(self.config, self.root, &written)
            .map_err(|problem| Problem { help: problem.help, ..place.problem(problem.message) })?;
        Ok(self.named.entry(written).or_insert(path).clone())
    }

    /// Returns the files that a path or a pattern names, in the order of their names. A pattern may match none.
    fn matching(&self, written: &str) -> Vec<String> {
        let pattern = self.nunjucks.fill_env(written.strip_prefix("file://").unwrap_or(written));
        let folder = self.config.parent().unwrap_or(Path::new(""));
        let Some(magic) = pattern.find(['*', '?', '[', '{']).filter(|_| !folder.join(&pattern).exists()) else {
            return vec![pattern];
        };
        let (fixed, rest) = pattern.split_at(pattern[..magic].rfind('/').map_or(0, |slash| slash + 1));
        let glob = globset::GlobBuilder::new(rest).literal_separator(true).build();
        let (Ok(glob), true) = (glob, native::is_in_project(self.config, self.root, fixed)) else {
            return vec![pattern];
        };
        let (glob, start) = (glob.compile_matcher(), folder.join(fixed).join("."));
        let depth = (!rest.contains("**")).then(|| rest.split('/').count());
        let walk = ignore::WalkBuilder::new(&start).standard_filters(false).hidden(true).max_depth(depth).build();
        let files = walk.flatten().filter(|entry| entry.path().is_file() && entry.depth() > 0);
        let within = files.filter_map(|entry| Some(text::slashed(entry.path().strip_prefix(&start).ok()?)));
        let found: BTreeSet<_> = within.filter(|name| glob.is_match(name)).collect();
        found.into_iter().map(|name| format!("{fixed}{name}")).collect()
    }

    /// As [`Self::matching`], where there must be a file.
    pub fn at_least_one(&mut self, written: &str, place: &Place) -> Result<Vec<String>, Problem> {
        let found = self.matching(written);
        if found.is_empty() { Err(place.problem(tr!(promptfoo_no_file_matches, pattern = written))) } else { Ok(found) }
    }

    pub fn text(&mut self, written: &str, place: &Place) -> Result<Arc<str>, Problem> {
        let path = self.path(written, place)?;
        let text = match self.texts.get(&path) {
            Some(known) => known.clone(),
            None => file::read(&path, self.encoding, DOCUMENT_LIMIT)?.into(),
        };
        self.allowance.spend(text.len(), place)?;
        Ok(self.texts.entry(path).or_insert(text).clone())
    }

    /// Reads a picture, which keeps the name that it is written by.
    pub fn picture(&mut self, written: &str, place: &Place) -> Result<Attachment, Problem> {
        if !self.pictures.contains_key(written) {
            let path = self.path(written, place)?;
            let bytes = file::read_bytes(&path, DOCUMENT_LIMIT)?;
            self.allowance.spend(bytes.len(), place)?;
            let picture = native::attachment_of(written, &path, bytes);
            self.pictures
                .insert(written.into(), picture.ok_or_else(|| Problem::new(&path, tr!(included_not_as_named)))?);
        }
        Ok(self.pictures[written].clone())
    }

    /// Reads a file of YAML or JSON.
    pub fn document(&mut self, written: &str, place: &Place) -> Result<Located, Problem> {
        let (text, path) = (self.text(written, place)?, self.path(written, place)?);
        if !self.documents.contains_key(&path) {
            self.documents.insert(path.clone(), document(&path, &text)?);
        }
        Ok(self.documents[&path].clone())
    }

    /// Replaces each `file://` within a value by what the file holds. Code, and the variables of tests, stay as they are.
    pub fn inlined(&mut self, value: &Located) -> Result<Located, Problem> {
        match value.as_str().filter(|text| text.starts_with("file://") && Code::named_by(text).is_none()) {
            Some(file) if is_document(file) => self.document(file, &value.place),
            Some(file) => Ok(Located::from_json(self.text(file, &value.place)?.as_ref().into(), &value.place)),
            None => value.map_parts(|key, part| if key == "vars" { Ok(part.clone()) } else { self.inlined(part) }),
        }
    }

    /// Replaces each `$ref` in a document by what it points to.
    pub fn dereferenced(&mut self, document: &Located) -> Result<Located, Problem> {
        self.follow(document, document, 0)
    }

    fn follow(&mut self, value: &Located, root: &Located, depth: usize) -> Result<Located, Problem> {
        let place = &value.place;
        self.allowance.spend(size_of::<Located>() + value.as_str().map_or(0, str::len), place)?;
        let mut parts = value.map_parts(|_, part| self.follow(part, root, depth))?;
        let Some(reference) = value.text("$ref").filter(|reference| !reference.contains("://")) else {
            return Ok(parts);
        };
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let root = if file.is_empty() { root.clone() } else { self.document(file, place)? };
        let step = |at: &'_ Located, step: &str| match &at.data {
            Data::List(items) => items.get(step.parse::<usize>().ok()?).cloned(),
            _ => at.get(&step.replace("~1", "/").replace("~0", "~")).cloned(),
        };
        // A JSON Schema has references of its own, which point into the schema.
        let target = pointer.split('/').skip(1).try_fold(root.clone(), |at, name| step(&at, name));
        let Some(target) = target.filter(|_| reference != "#") else { return Ok(parts) };
        if depth == DEPTH_LIMIT {
            return Err(place.problem(tr!(promptfoo_reference_circular, reference)));
        }
        let target = self.follow(&target, &root, depth + 1)?;
        if !target.is_map() {
            return Ok(target);
        }
        parts.data = Data::Map(parts.fields().iter().filter(|(name, _)| name != "$ref").cloned().collect());
        Ok(Located::merged([&target, &parts], &target.place))
    }
}

pub(super) fn is_document(file: &str) -> bool {
    ["yaml", "yml", "json"].contains(&text::extension(Path::new(file)).as_str())
}

/// Reads the one document of a file.
pub(super) fn document(path: &Path, text: &str) -> Result<Located, Problem> {
    let (mut documents, path) = (yaml::documents(path, text).into_iter(), Arc::from(path));
    let first = documents.next().transpose()?;
    if let Some(second) = documents.next().transpose()? {
        return Err(Place { path, line: second.line }.problem(tr!(promptfoo_several_documents)));
    }
    let empty = || Located { data: Data::List(Arc::default()), place: Place { path: path.clone(), line: 1 } };
    Ok(first.map_or_else(empty, |node| Located::from_yaml(node, &path)))
}
