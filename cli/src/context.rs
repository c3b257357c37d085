//! What every command starts from: the project, its settings and its library.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context as _, Result};
use clap::Args;
use specprobe_formats::file::Encoding;
use specprobe_formats::source::{Loader, resolved};
use specprobe_store::{BASELINE, Library};
use specprobe_types::record::Run;
use specprobe_types::{Problem, Spec, text};

use crate::consent::Consent;
use crate::exit::{Exit, Stop};
use crate::settings::{self, Settings};
use crate::specs::shelf;
use crate::terminal;

const LIBRARY: &str = ".specprobe";
const PROBLEMS_WITH_HELP: usize = 5;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// The library's folder [default: the nearest .specprobe upward, else a new one here]
    #[arg(long, global = true, value_name = "DIR", env = "SPECPROBE_LIBRARY", hide_env_values = true)]
    library: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// The encoding of .csv, .tsv and .txt files and standard input, such as gbk [default: utf-8]
    #[arg(long, global = true, value_name = "NAME", env = "SPECPROBE_ENCODING", hide_env_values = true)]
    encoding: Option<Encoding>,
    /// Let the project's files run programs and choose where text and keys are sent, without asking
    #[arg(long, global = true)]
    trust: bool,
}

pub struct Context {
    pub json: bool,
    pub settings: Settings,
    pub consent: Consent,
    /// Also holds the project's root, the library's folder and the encoding.
    pub loader: Loader,
    here: PathBuf,
    problems: AtomicUsize,
}

impl Context {
    pub fn new(args: GlobalArgs) -> Result<Self> {
        let here = Path::new(".").canonicalize().context("cannot find the current folder")?;
        let nearest = |mark: &str| here.ancestors().find(|folder| folder.join(mark).exists());
        let root = [nearest(settings::FILE), nearest(LIBRARY)].into_iter().flatten().max().unwrap_or(&here).to_owned();
        let library = match args.library {
            Some(named) => named.canonicalize().unwrap_or_else(|_| here.join(named)),
            None => nearest(LIBRARY).unwrap_or(&root).join(LIBRARY),
        };
        let encoding = args.encoding.unwrap_or_default();
        let settings = Settings::read(nearest(settings::FILE).unwrap_or(&root), encoding)?;
        Ok(Self {
            json: args.json,
            settings,
            consent: Consent::new(args.trust, &root),
            loader: Loader { root, library, encoding },
            here,
            problems: AtomicUsize::new(0),
        })
    }

    /// For commands that store something: creates the library if there is none.
    pub fn library(&self) -> Result<Library> {
        Ok(Library::open(&self.loader.library)?)
    }

    /// For commands that only read: creates nothing.
    pub fn library_to_read(&self) -> Result<Library> {
        let folder = &self.loader.library;
        Ok(if Library::exists(folder) { Library::open(folder)? } else { Library::empty(folder)? })
    }

    /// A path as the user would type it from here.
    pub fn display(&self, path: &Path) -> String {
        text::slashed(path.strip_prefix(&self.here).unwrap_or(path))
    }

    /// Whether a path lies in the project's folder once every link is followed.
    pub fn is_inside(&self, path: &Path) -> bool {
        let real = resolved(path);
        // Below a folder that does not exist, `..` cannot be resolved.
        real.starts_with(&self.loader.root) && !real.components().any(|part| part == Component::ParentDir)
    }

    /// Names a bad part of the input. The command goes on with the rest, and exits 2 in the end.
    pub fn report(&self, problem: &Problem) {
        let earlier = self.problems.fetch_add(1, Ordering::Relaxed);
        terminal::error(
            &problem.to_string(),
            problem.help.as_ref().map(ToString::to_string).as_deref().filter(|_| earlier < PROBLEMS_WITH_HELP),
        );
    }

    /// The good ones, with the others reported.
    pub fn keep_good<T>(&self, parts: impl IntoIterator<Item = Result<T, Problem>>) -> Vec<T> {
        parts.into_iter().filter_map(|part| part.inspect_err(|problem| self.report(problem)).ok()).collect()
    }

    pub fn exit_for_problems(&self) -> Exit {
        if self.problems.load(Ordering::Relaxed) > 0 { Exit::BadInput } else { Exit::Done }
    }

    /// The specs that files, folders and library ids name. Never empty.
    pub fn specs(&self, names: &[String]) -> Result<Vec<Spec>> {
        let specs = shelf::named_specs(self, names)?;
        let specs = self.keep_good(distinct(specs));
        if specs.is_empty() {
            return Err(Stop::nothing_to_do(
                format!("no specs in {}", names.join(", ")),
                "a spec has a `goal` and `acceptance` criteria",
            ));
        }
        Ok(specs)
    }

    pub fn spec(&self, name: &str) -> Result<Spec> {
        only(name, self.specs(&[name.into()])?)
    }

    /// The baseline of this name, or the newest run with this label, or the run with this id.
    pub fn run(&self, library: &Library, name: &str) -> Result<Run> {
        library.find_run(name)?.ok_or_else(|| no_run(format!("no run has the label or id `{name}`"), name))
    }
}

pub fn no_run(message: String, name: &str) -> anyhow::Error {
    let pin = "pin a run with `specprobe baseline RUN`, or import one";
    Stop::bad_input(message, if name == BASELINE { pin } else { "see `specprobe runs`" })
}

pub fn only<T>(name: &str, found: Vec<T>) -> Result<T> {
    match <[T; 1]>::try_from(found) {
        Ok([one]) => Ok(one),
        Err(many) => Err(Stop::bad_input(
            format!("`{name}` holds {} specs, and this command takes one", many.len()),
            "add them to the library and name one by its id",
        )),
    }
}

/// A spec named twice counts once; two specs with one id are a problem.
fn distinct(specs: Vec<Spec>) -> Vec<Result<Spec, Problem>> {
    let mut places = HashMap::<String, (PathBuf, u32)>::new();
    let check = |spec: Spec| {
        let (path, line) = (&spec.source.path, spec.source.line);
        let Some((first_path, first_line)) = places.get(&spec.id) else {
            places.insert(spec.id.clone(), (path.clone(), line));
            return Some(Ok(spec));
        };
        let is_same = *first_line == line && first_path.canonicalize().ok() == path.canonicalize().ok();
        let message = format!("the id `{}` is taken by {}:{first_line}", spec.id, text::slashed(first_path));
        (!is_same).then(|| Err(Problem::new(path, message).on_line(line).help("give each spec an `id` of its own")))
    };
    specs.into_iter().filter_map(check).collect()
}
