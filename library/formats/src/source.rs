//! Finding spec files and reading them, whatever their format.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use specprobe_messages::UiText;
use specprobe_types::secrets::Secrets;
use specprobe_types::{Criterion, Format, Problem, Source, Spec, text};

use crate::file::{self, Boundary, DOCUMENT_LIMIT, Encoding, resolved};
use crate::import::{self, is_feature, is_markdown};
use crate::native;
use crate::promptfoo::{self, Suite};

/// Reads specs, and names those that give no id after their path below `root`.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// The project's folder; absolute.
    pub root: PathBuf,
    /// The library's folder, which is never searched; absolute.
    pub library: PathBuf,
    pub encoding: Encoding,
    /// No spec, and no file that one names, is read from outside it.
    pub boundary: Boundary,
    /// Finds faults that are not of a file's format, such as an invalid check. The library keeps such a spec, and reports them.
    pub validate: Option<Validate>,
}

pub type Validate = fn(&Spec) -> Result<(), Problem>;

/// `report.yaml` keeps its probes in `report.probes.yaml`, unless someone has made a `report.probes.yml`.
pub fn probes_path(spec: &Path) -> PathBuf {
    let [usual, short] = ["probes.yaml", "probes.yml"].map(|extension| spec.with_extension(extension));
    if short.exists() && !usual.exists() { short } else { usual }
}

/// Why a file is read. One that was only met in a folder may turn out to be something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Spec,
    Reference,
    /// A spec if it looks like one, and otherwise a reference document.
    Either,
    MaybeSpec,
    MaybeReference,
}

impl Role {
    /// The library stores a role as its place here.
    pub const ALL: [Self; 5] = [Self::Spec, Self::Reference, Self::Either, Self::MaybeSpec, Self::MaybeReference];

    /// For a file that was added in both ways. Naming it wins over meeting it.
    pub fn with(self, other: Self) -> Self {
        if self != other && self.min(other) == Self::MaybeSpec { Self::Either } else { self.min(other) }
    }
}

type NativeParser = fn(&Path, &str, Encoding, &Path) -> Vec<Result<Spec, Problem>>;

/// What the library keeps of a file.
#[derive(Default)]
pub struct Contents {
    pub pieces: Vec<Piece>,
    pub problems: Vec<Problem>,
    /// The other files that were read, or would have been had they existed.
    pub companions: BTreeSet<PathBuf>,
}

/// A spec or a reference document, with its own part of the file's text.
pub struct Piece {
    pub spec: Spec,
    pub text: String,
    pub fingerprint: String,
    pub reference: bool,
}

impl Loader {
    /// The specs in a file or below a folder, each good or not on its own.
    pub fn load(&self, path: &Path) -> Vec<Result<Spec, Problem>> {
        let load = |file: Result<PathBuf, Problem>, met: bool| {
            let read = file.and_then(|file| Ok((self.text(&file)?, file)));
            read.map_or_else(|problem| vec![Err(problem)], |(text, file)| self.specs(&file, &text, met, native::parse))
        };
        if !path.is_dir() {
            return load(Ok(path.into()), false);
        }
        let mut files = self.files_below(path);
        files.sort_by(|a, b| a.as_ref().ok().cmp(&b.as_ref().ok()));
        files.into_par_iter().flat_map(|file| load(file, true)).collect()
    }

    fn text(&self, path: &Path) -> Result<String, Problem> {
        self.boundary.enforce(|| file::read(path, self.encoding, DOCUMENT_LIMIT))
    }

    /// The specs that the file at `path` would hold if this were its text.
    pub fn parse(&self, path: &Path, text: &str) -> Vec<Result<Spec, Problem>> {
        self.specs(path, text, false, native::parse)
    }

    /// Returns the promptfoo configuration of a spec, with the prompts in these files instead of its own if there are any.
    pub fn suite(&self, spec: &Spec, prompts: &[PathBuf]) -> Result<Arc<Suite>, Problem> {
        let path = &spec.source.path;
        self.boundary.enforce(|| {
            // The spec of a single run does not keep its configuration.
            let read = || Suite::read(path, &self.text(path)?, self.encoding, &self.root).map(Arc::new);
            let suite = Suite::of(spec).map_or_else(read, Ok)?;
            if prompts.is_empty() { Ok(suite) } else { suite.with_prompts(prompts, self.encoding).map(Arc::new) }
        })
    }

    /// A file that was only `met` in a folder may be something other than a spec.
    fn specs(&self, path: &Path, text: &str, met: bool, parse_native: NativeParser) -> Vec<Result<Spec, Problem>> {
        let mut specs = self.boundary.enforce(|| {
            if is_markdown(path) || is_feature(path) {
                import::parse(path, text, self.encoding, met).transpose().into_iter().collect()
            } else if promptfoo::is_config(path, text) {
                vec![Suite::read(path, text, self.encoding, &self.root).and_then(Suite::into_spec)]
            } else if met && !native::is_spec(text) {
                Vec::new()
            } else {
                parse_native(path, text, self.encoding, &self.root)
            }
        });
        self.name(path, &mut specs);
        specs
    }

    pub fn contents(&self, path: &Path, role: Role) -> Contents {
        let mut contents = Contents::default();
        let is_reference =
            role == Role::Reference || (role != Role::Spec && role != Role::MaybeSpec && is_markdown(path));
        let may_be_spec = !matches!(role, Role::Reference | Role::MaybeReference);
        if !is_reference && !may_be_spec {
            return contents;
        }
        let text = match self.text(path) {
            Ok(text) => text,
            Err(problem) => return Contents { problems: vec![problem], ..contents },
        };
        // Data is often left out of a repository, and a spec is a good template without it.
        let met = role != Role::Spec;
        let parse_native = if met { native::parse_for_search } else { native::parse };
        let specs = if may_be_spec { self.specs(path, &text, met, parse_native) } else { Vec::new() };
        if specs.is_empty() && is_reference {
            return Contents { pieces: vec![self.reference(path, text)], ..contents };
        }
        let lines: Vec<_> = if specs.len() > 1 { text.split_inclusive('\n').collect() } else { Vec::new() };
        for spec in specs {
            match spec {
                Ok(mut spec) => {
                    let mut text = if lines.is_empty() { text.clone() } else { own_document(&lines, spec.source.line) };
                    contents.problems.extend(self.validate.and_then(|validate| validate(&spec).err()));
                    contents.companions.extend(companions(&spec));
                    // Unlike any other spec, a configuration is a place where people write their keys.
                    if spec.source.format == Format::Promptfoo {
                        Secrets::in_template(&text).and(&spec.source.secrets).hide(&mut text);
                        spec = spec.masked();
                    }
                    let fingerprint = fingerprint(&spec, &text);
                    contents.pieces.push(Piece { fingerprint, spec, text, reference: false });
                }
                Err(problem) => {
                    contents.companions.extend(problem.path.canonicalize().ok().filter(|other| other != path));
                    contents.problems.push(problem);
                }
            }
        }
        contents
    }

    fn reference(&self, path: &Path, text: String) -> Piece {
        let spec = Spec {
            // With the extension, so that `plan.md` can stand beside `plan.yaml`.
            id: format!("{}.{}", self.id_for(path), text::extension(path)).trim_end_matches('.').into(),
            title: import::document_title(path, &text),
            source: Source { path: path.into(), format: Format::Markdown, line: 1, ..Source::default() },
            ..Spec::default()
        };
        Piece { spec, fingerprint: text::fingerprint(format!("reference {text}")), text, reference: true }
    }

    fn name(&self, path: &Path, specs: &mut [Result<Spec, Problem>]) {
        let (base, several) = (self.id_for(path), specs.len() > 1);
        let mut taken = HashSet::new();
        for spec in specs.iter_mut().flatten().filter(|spec| spec.id.is_empty()) {
            // By goal rather than position, so that inserting a spec never renames another.
            let stem = if several { format!("{base}/{}", &text::fingerprint(&spec.goal)[..6]) } else { base.clone() };
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            spec.id =
                std::iter::once(stem.clone()).chain(numbered).find(|id| taken.insert(id.clone())).unwrap_or_default();
        }
    }

    fn id_for(&self, path: &Path) -> String {
        let absolute = resolved(path).with_extension("");
        let relative = absolute.strip_prefix(&self.root).unwrap_or(&absolute);
        text::slashed(&relative.components().filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>())
    }

    /// The files that may hold a spec, in no order.
    pub fn files_below(&self, folder: &Path) -> Vec<Result<PathBuf, Problem>> {
        if let Err(outside) = self.boundary.admit(folder) {
            return vec![Err(outside)];
        }
        let library = self.library.clone();
        let enters = move |entry: &ignore::DirEntry| {
            let name = entry.file_name();
            let is_library =
                || library.file_name() == Some(name) && entry.path().canonicalize().is_ok_and(|real| real == library);
            ![".git", ".specprobe", "node_modules"].iter().any(|skipped| name == *skipped) && !is_library()
        };
        // Within a repository, a `.gitignore` above it has no say.
        let in_repository = resolved(folder).ancestors().any(|up| up.join(".git").exists());
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.hidden(false)
            .ignore(false)
            .require_git(in_repository)
            .git_global(false)
            .git_exclude(false)
            .filter_entry(enters);
        let candidate = |entry: Result<ignore::DirEntry, ignore::Error>| match entry {
            Ok(entry) => (entry.file_type()?.is_file() && is_candidate(entry.path())).then(|| Ok(entry.into_path())),
            Err(error) => Some(Err(Problem::new(folder, UiText::verbatim(error)))),
        };
        let found = Mutex::new(Vec::new());
        walk.threads(rayon::current_num_threads()).build_parallel().run(|| {
            Box::new(|entry| {
                let file = candidate(entry);
                found.lock().unwrap_or_else(PoisonError::into_inner).extend(file);
                ignore::WalkState::Continue
            })
        });
        found.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_candidate(path: &Path) -> bool {
    let is_probes = path.file_stem().is_some_and(|stem| text::extension(Path::new(stem)) == "probes");
    let is_yaml = ["yaml", "yml"].contains(&text::extension(path).as_str());
    // What macOS, Word and WPS leave beside a file.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_litter = name.starts_with("._") || name.starts_with("~$");
    (is_markdown(path) || is_feature(path) || (is_yaml || promptfoo::is_usual_name(path)) && !is_probes) && !is_litter
}

/// The YAML document that starts on this line.
fn own_document(lines: &[&str], line: u32) -> String {
    let mut rest = lines.iter().skip((line as usize).saturating_sub(1)).copied();
    rest.next().into_iter().chain(rest.take_while(|line| !line.starts_with("---"))).collect()
}

/// Of the text, and of what the spec takes from other files.
fn fingerprint(spec: &Spec, text: &str) -> String {
    let mut content = format!("{text}\0{}", spec.goal);
    content.extend(spec.constraints.iter().map(|item| format!("\0{item}")));
    content.extend(spec.tasks.iter().map(|task| format!("\0{} {} {:?}", task.id, task.name, task.status)));
    for case in &spec.cases {
        content += &format!("\0{} {:?} {:?}", case.id, case.texts(), case.prompt);
        content.extend(case.acceptance.iter().map(|criterion| criterion.id.as_str()));
        content.extend(case.acceptance.iter().filter_map(Criterion::written_check).map(ToString::to_string));
        content.extend(case.acceptance.iter().filter_map(|criterion| criterion.grader.as_deref()));
    }
    let names_files = spec.source.format == Format::Promptfoo || text.contains(native::FILE_SCHEME);
    if names_files || spec.cases.iter().any(|case| case.dialogue.is_some()) {
        let dialogues: Vec<_> = spec.cases.iter().map(|case| &case.dialogue).collect();
        content.extend([native::to_yaml(spec), serde_json::json!(dialogues).to_string()]);
    }
    text::fingerprint(content)
}

/// The other files that a spec is read from. Some may not exist yet.
pub fn companions(spec: &Spec) -> Vec<PathBuf> {
    spec.source.files.iter().map(|file| resolved(file)).chain(import::companions(spec)).collect()
}
