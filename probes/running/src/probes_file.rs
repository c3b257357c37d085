//! `<spec>.probes.yaml`: probes saved to be reviewed, edited and committed.
//!
//! Each entry is a separate YAML document whose text is preserved, so changing one entry never affects another.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_checks::Probe;
use specprobe_formats::file::{self, DOCUMENT_LIMIT, Encoding};
use specprobe_formats::{source, yaml};
use specprobe_messages::tr;
use specprobe_types::{Criterion, Problem, Spec, text};

use crate::examples::Examples;

const FORMAT: u32 = 1;
const INTRODUCTION: &str = "\
# These probes win over those derived from the spec. Edit them freely:
# once this file is edited, `specprobe probes --write` leaves it alone.
";

/// The probes of one criterion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The spec's id, if its file holds several specs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    /// The criterion's wording. When the spec no longer has it, this entry is stale.
    pub criterion: String,
    /// The model that wrote these probes and examples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// A proposal, not used until it is accepted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
    /// If there are no probes, the entry only records an audit, and the probes are derived from the criterion's text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub probes: Vec<Probe>,
    /// Outputs that should pass and fail, which `specprobe probes` runs through the checks.
    #[serde(default, skip_serializing_if = "Examples::is_empty")]
    pub examples: Examples,
}

/// The purpose of an entry. A criterion has at most one entry per role.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    InUse,
    Proposal,
    Audit,
}

/// The first document of a probes file.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Header {
    format: u32,
    /// A checksum of the rest of the file as it was generated, used to detect edits.
    #[serde(default)]
    checksum: String,
}

struct Block {
    /// `None` for the header or a block of comments. The key is cached because computing it needs a hash.
    entry: Option<(Key, Entry)>,
    text: String,
    line: u32,
}

pub struct ProbesFile {
    path: PathBuf,
    blocks: Vec<Block>,
    edited: bool,
}

type Key = (Option<String>, String);

impl Entry {
    fn key(&self) -> Key {
        (self.spec.clone(), Criterion::id_for(&self.criterion))
    }

    fn role(&self) -> Role {
        match (self.pending, self.probes.is_empty()) {
            (true, _) => Role::Proposal,
            (false, true) => Role::Audit,
            (false, false) => Role::InUse,
        }
    }

    /// Returns whether the entry wrongly has no probes. Only the record of an audit may have none.
    fn lacks_probes(&self) -> bool {
        self.probes.is_empty() && (self.pending || self.origin.is_none() && self.examples.is_empty())
    }
}

impl From<Entry> for Block {
    fn from(entry: Entry) -> Self {
        Self { text: format!("---\n{}", yaml::to_string(&entry)), entry: Some((entry.key(), entry)), line: 0 }
    }
}

impl ProbesFile {
    /// Opens the probes file next to a spec file, or returns an empty one if it does not exist.
    pub fn open(spec_path: &Path, encoding: Encoding) -> Result<Self, Problem> {
        let mut file = Self::empty(spec_path);
        if !file.path.exists() {
            return Ok(file);
        }
        let (path, text) = (&file.path, file::read(&file.path, encoding, DOCUMENT_LIMIT)?);
        let mut checksum = None;
        let mut keys = HashSet::new();
        for (index, document) in yaml::split(&text).into_iter().enumerate() {
            let line = document.lines_before + 1;
            let is_header = index == 0 && document.text.lines().any(|line| line.starts_with("format:"));
            let entry = if is_header {
                checksum = Some(read_header(path, &document)?.checksum);
                None
            } else {
                document.parse_whole::<Option<Entry>>(path, &text)?.map(|entry| (entry.key(), entry))
            };
            match &entry {
                Some((_, entry)) if entry.lacks_probes() => {
                    return Err(Problem::new(path, tr!(probes_entry_empty))
                        .on_line(line)
                        .help(tr!(probes_entry_empty_help)));
                }
                Some((_, entry))
                    if entry.probes.iter().any(|probe| matches!(probe, Probe::Grader(_) | Probe::Assertion(_))) =>
                {
                    return Err(Problem::new(path, tr!(probes_entry_has_grader))
                        .on_line(line)
                        .help(tr!(probes_entry_has_grader_help)));
                }
                Some((key, entry)) if entry.role() == Role::InUse && !keys.insert(key.clone()) => {
                    return Err(Problem::new(path, tr!(probes_entry_twice))
                        .on_line(line)
                        .help(tr!(probes_entry_twice_help)));
                }
                _ => file.blocks.push(Block { entry, text: document.text.into(), line }),
            }
        }
        file.edited = checksum.is_none_or(|checksum| checksum != checksum_of(&text));
        if !file.edited {
            file.blocks.remove(0);
        }
        Ok(file)
    }

    pub fn empty(spec_path: &Path) -> Self {
        Self { path: source::probes_path(spec_path), blocks: Vec::new(), edited: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_edited(&self) -> bool {
        self.edited
    }

    fn entries(&self, role: Role) -> impl Iterator<Item = &(Key, Entry)> {
        self.blocks.iter().filter_map(|block| block.entry.as_ref()).filter(move |(_, entry)| entry.role() == role)
    }

    pub fn saved(&self) -> SavedProbes<'_> {
        SavedProbes(self.entries(Role::InUse).map(|(key, entry)| (key.clone(), entry.probes.as_slice())).collect())
    }

    pub fn proposals(&self) -> Entries {
        Entries(self.entries(Role::Proposal).cloned().collect())
    }

    /// Returns the entries that have examples or record an audit. An entry whose probes are in use takes precedence.
    pub fn audits(&self) -> Entries {
        let in_use = self.entries(Role::InUse).filter(|(_, entry)| !entry.examples.is_empty());
        Entries(self.entries(Role::Audit).chain(in_use).cloned().collect())
    }

    /// Reports the entries whose criterion is no longer in `specs`, which must be all the specs of the file.
    pub fn stale(&self, specs: &[Spec]) -> Vec<Problem> {
        let current = if self.blocks.is_empty() { HashSet::new() } else { current_keys(specs) };
        let stale = |block: &Block| {
            let (_, entry) = block.entry.as_ref().filter(|(key, _)| !current.contains(key))?;
            let message = match specs
                .iter()
                .flat_map(Spec::criteria)
                .any(|own| !own.is_read_from_text() && own.text == entry.criterion)
            {
                true => tr!(probes_entry_superseded, criterion = &entry.criterion),
                false => tr!(probes_entry_stale, criterion = &entry.criterion),
            };
            let help = match self.edited {
                true => tr!(probes_entry_stale_edit_help),
                false => tr!(probes_entry_stale_renew_help),
            };
            Some(Problem::new(&self.path, message).on_line(block.line).help(help))
        };
        self.blocks.iter().filter_map(stale).collect()
    }

    /// Ensures that each criterion has an entry, and drops stale entries. Each item of `criteria` is a spec id, a
    /// criterion's text and its probes. If `has_several_specs` is set, entries name their spec.
    pub fn renew<'a>(
        &mut self,
        criteria: impl Iterator<Item = (&'a str, &'a str, &'a [Probe])>,
        has_several_specs: bool,
    ) {
        let mut earlier = HashMap::<Key, Vec<Entry>>::new();
        for (key, entry) in self.blocks.drain(..).filter_map(|block| block.entry) {
            earlier.entry(key).or_default().push(entry);
        }
        let mut written = HashSet::new();
        for (spec_id, wording, probes) in criteria {
            let spec = has_several_specs.then(|| spec_id.to_owned());
            let fresh = Entry {
                spec: spec.clone(),
                criterion: wording.into(),
                origin: None,
                pending: false,
                probes: probes.into(),
                examples: Examples::default(),
            };
            if written.insert(fresh.key()) {
                let kept = look_up(&earlier, spec_id, &fresh.criterion).cloned().unwrap_or_default();
                let fresh = kept.iter().all(|kept| kept.role() != Role::InUse).then_some(fresh);
                let entries = fresh.into_iter().chain(kept).map(|entry| Entry { spec: spec.clone(), ..entry });
                self.blocks.extend(entries.map(Block::from));
            }
        }
    }

    /// Adds a proposal or the record of an audit, replacing any earlier one for the same criterion.
    pub fn add(&mut self, entry: Entry) {
        self.retire(&entry, entry.role());
        self.blocks.push(entry.into());
    }

    pub fn reject(&mut self, proposal: &Entry) {
        self.retire(proposal, Role::Proposal);
    }

    /// Makes a proposal the entry in use for its criterion.
    pub fn accept(&mut self, proposal: &Entry) {
        self.retire(proposal, Role::Proposal);
        let position = self.retire(proposal, Role::InUse).unwrap_or(self.blocks.len());
        self.blocks.insert(position, Entry { pending: false, ..proposal.clone() }.into());
    }

    /// Removes an entry and returns its position. An entry that a person may have edited is commented out instead.
    fn retire(&mut self, like: &Entry, role: Role) -> Option<usize> {
        let wanted = like.key();
        let matches = |(key, entry): &(Key, Entry)| *key == wanted && entry.role() == role;
        let position = self.blocks.iter().position(|block| block.entry.as_ref().is_some_and(matches))?;
        let block = self.blocks.remove(position);
        let is_as_written =
            role != Role::InUse && block.entry.clone().is_some_and(|(_, entry)| Block::from(entry).text == block.text);
        if !self.edited || is_as_written {
            return Some(position);
        }
        let comments: String =
            block.text.lines().filter(|line| *line != "---").map(|line| format!("# {line}\n")).collect();
        self.blocks.insert(position, Block { entry: None, text: format!("---\n{comments}"), line: block.line });
        Some(position + 1)
    }

    pub fn to_yaml(&self) -> String {
        let ended = |block: &Block| format!("{}{}", block.text, if block.text.ends_with('\n') { "" } else { "\n" });
        let body: String = self.blocks.iter().map(ended).collect();
        if self.edited {
            return body;
        }
        let header = format!("{INTRODUCTION}format: {FORMAT}\n");
        format!("{header}checksum: \"{}\"\n{body}", checksum_of(&format!("{header}{body}")))
    }

    pub fn save(&self) -> Result<(), Problem> {
        file::write_atomically(&self.path, self.to_yaml().as_bytes())
    }
}

/// The accepted probes, indexed for lookup.
#[derive(Default)]
pub struct SavedProbes<'a>(HashMap<Key, &'a [Probe]>);

impl SavedProbes<'_> {
    pub fn get(&self, spec: &Spec, wording: &str) -> Option<&[Probe]> {
        look_up(&self.0, &spec.id, wording).copied()
    }
}

/// Entries of one kind, indexed for lookup.
#[derive(Default)]
pub struct Entries(HashMap<Key, Entry>);

impl Entries {
    pub fn get(&self, spec_id: &str, wording: &str) -> Option<&Entry> {
        look_up(&self.0, spec_id, wording)
    }
}

/// Looks up a criterion's entry. An entry that names no spec applies to every spec in its file.
fn look_up<'a, T>(entries: &'a HashMap<Key, T>, spec_id: &str, wording: &str) -> Option<&'a T> {
    if entries.is_empty() {
        return None;
    }
    let id = Criterion::id_for(wording);
    entries.get(&(Some(spec_id.into()), id.clone())).or_else(|| entries.get(&(None, id)))
}

/// Returns the JSON Schema of a single document in a probes file.
pub fn schema() -> schemars::Schema {
    let mut generator = schemars::SchemaGenerator::default();
    let forms = [generator.subschema_for::<Header>(), generator.subschema_for::<Entry>()];
    schemars::json_schema!({
        "$schema": generator.settings().meta_schema,
        "title": "specprobe probes",
        "anyOf": forms,
        "$defs": generator.take_definitions(true),
    })
}

fn current_keys(specs: &[Spec]) -> HashSet<Key> {
    let mut keys = HashSet::new();
    for spec in specs {
        let wordings = spec
            .criteria()
            .filter(|criterion| criterion.is_read_from_text())
            .map(|criterion| criterion.text.clone())
            .chain(spec.constraints.iter().map(ToString::to_string));
        for id in wordings.map(|wording| Criterion::id_for(&wording)) {
            keys.extend([(Some(spec.id.clone()), id.clone()), (None, id)]);
        }
    }
    keys
}

fn read_header(path: &Path, document: &yaml::Document) -> Result<Header, Problem> {
    let header: Header = document.parse(path)?;
    if header.format > FORMAT {
        let message = tr!(file_format_too_new, found = header.format, known = FORMAT);
        return Err(Problem::new(path, message).help(tr!(file_format_too_new_help)));
    }
    Ok(header)
}

/// Computes a file's checksum, ignoring line endings since Git may change them.
fn checksum_of(text: &str) -> String {
    text::fingerprint(text.lines().filter(|line| !line.starts_with("checksum:")).collect::<Vec<_>>().join("\n"))
}
