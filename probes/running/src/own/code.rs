//! Telling when the code of a grader or an application has changed, without running it.
//!
//! Its code is the scripts that it names, and the project's files that those import. Following an import that is never
//! used costs only some grading, so the search errs on that side.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use regex::Regex;
use specprobe_formats::file::DOCUMENT_LIMIT;
use specprobe_models::Approval;
use specprobe_types::text;

const SCRIPTS: [&str; 16] =
    ["awk", "bash", "cjs", "go", "jar", "jq", "js", "lua", "mjs", "php", "pl", "py", "r", "rb", "sh", "ts"];
/// The extensions of files that programs read their settings or prompts from, and seldom write.
const SETTINGS: [&str; 8] = ["cfg", "ini", "j2", "jinja", "prompt", "toml", "yaml", "yml"];
const INTERPRETERS: [&str; 8] = ["bash", "node", "perl", "php", "python", "python3", "ruby", "sh"];

/// A text or JSON file is taken for an input if its name, or the option before it, says that it is one.
static NAMES_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i)(?:^|[^a-z])(?:prompt|system|config|rubric|template|instructions?)[^a-z](?:.*\.)?(?:json|md|txt)$";
    Regex::new(pattern).expect("it is valid")
});
static WRITTEN_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:>+|\btee(?:\s+-a)?\s|\s(?:-o|--(?:out|log|save)[\w-]*)[\s=])\s*[^\s;&|]+").expect("it is valid")
});
/// A folder that the shell works out, such as `$PWD/` or `$(dirname "$0")/`. It is taken for the current one.
static COMPUTED_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\$\w+|\$\{\w+\}|\$\([^)]*\)|`[^`]*`)("?)/"#).expect("it is valid"));
static PYTHON_IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?:\bfrom[ \t]+([\w.]+)[ \t]+)?\bimport\b[ \t]*(\([^)]*\)|(?:\\\n|[^\n;#])*)";
    Regex::new(pattern).expect("it is valid")
});

/// Remembers them, since many specs and cases may name one grader.
#[derive(Default)]
pub struct CodeFingerprints {
    /// The project's folder, from which Python code may import.
    root: PathBuf,
    known: Mutex<HashMap<(PathBuf, String), String>>,
}

impl CodeFingerprints {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), known: Mutex::default() }
    }

    /// Fingerprints the code that a model runs in `folder`, given all that it needs consent to. A hosted model has none.
    pub fn of_model(&self, folder: &Path, approvals: &[Approval]) -> Option<String> {
        let files = |approval: &Approval| match approval {
            Approval::Program { command } => files_in(folder, command),
            Approval::Python { file } => vec![file.clone()],
            Approval::Scripts { scripts, .. } => scripts.clone(),
            Approval::ReadVariables(_) | Approval::SetVariables(_) | Approval::Server { .. } => Vec::new(),
        };
        let files: Vec<_> = approvals.iter().flat_map(files).filter(|file| folder.join(file).is_file()).collect();
        (!files.is_empty()).then(|| self.of(folder, &files.join("\n"), &files))
    }

    pub(super) fn of_command(&self, folder: &Path, command: &str) -> String {
        self.of(folder, command, &files_in(folder, command))
    }

    /// It leaves out where the files are, so it is the same on every machine.
    pub(super) fn of(&self, folder: &Path, written: &str, files: &[impl AsRef<Path>]) -> String {
        let fingerprint = || {
            let mut pending: Vec<_> = files.iter().map(|file| folder.join(file)).collect();
            let beside = pending.iter().filter_map(|file| file.parent());
            let roots: Vec<_> = beside.flat_map(with_packages).chain([folder, &self.root]).map(PathBuf::from).collect();
            let roots = [roots, vec![self.root.join("src")]].concat();
            let (mut seen, mut parts) = (HashSet::new(), vec![written.trim().to_owned()]);
            while let Some(file) = pending.pop() {
                let Some(code) =
                    file.canonicalize().ok().filter(|real| seen.insert(real.clone())).and_then(|_| read(&file))
                else {
                    continue;
                };
                pending.extend(imports(&file, &code, &roots));
                parts.push(text::digest(code));
            }
            text::fingerprint(parts.join("\n"))
        };
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry((folder.into(), written.into())).or_insert_with(fingerprint).clone()
    }
}

/// Lists the files that a command names and that decide what it does: its scripts, settings and prompts.
///
/// Any other file is left out, since the command may write it, and it would then never be the same twice.
fn files_in(folder: &Path, command: &str) -> Vec<String> {
    let command = WRITTEN_FILE.replace_all(command, " ");
    let command = COMPUTED_FOLDER.replace_all(&command, "$1./");
    // A quoted name may have spaces, but a quoted text may also be a command of its own.
    let quoted = shell_words::split(&command).unwrap_or_default();
    let spaced = quoted.iter().map(String::as_str).filter(|word| word.contains(' '));
    let words: Vec<_> = [""].into_iter().chain(words(&command)).chain(spaced).collect();
    // The command may change to any folder that it names.
    let named_folders = words[1..].iter().copied().filter(|word| folder.join(word).is_dir());
    let within = |inner: &str| {
        let files = files_among(&folder.join(inner), &words).into_iter();
        Vec::from_iter(files.map(|file| text::slashed(&Path::new(inner).join(file))))
    };
    [""].into_iter().chain(named_folders).flat_map(within).collect()
}

fn files_among(folder: &Path, words: &[&str]) -> Vec<String> {
    let mut files = Vec::new();
    for &[before, word] in words.array_windows() {
        let (path, is_relative) = (folder.join(word), Path::new(word).is_relative());
        let is_own_program = before.is_empty() && word.contains('/') || has_shebang(&path);
        let is_named = is_script(word)
            || is_relative && !path.is_symlink() && is_own_program
            || INTERPRETERS.iter().any(|name| Path::new(before).ends_with(name))
            || SETTINGS.contains(&text::extension(&path).as_str())
            || NAMES_INPUT.is_match(&format!("{} {word}", if before.starts_with('-') { before } else { "" }));
        if before == "-m" {
            files.extend([".py", "/__main__.py"].map(|ending| word.replace('.', "/") + ending));
        }
        files.extend(if path.is_dir() { Some(format!("{word}/__main__.py")) } else { is_named.then(|| word.into()) });
    }
    files
}

fn has_shebang(file: &Path) -> bool {
    let mut start = [0; 2];
    file.is_file() && fs::File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}

/// Returns the script that a command begins by running, if there is no such file.
pub(super) fn missing_script<'a>(folder: &Path, command: &'a str) -> Option<&'a str> {
    let mut words = command.split_whitespace();
    let first = words.next()?;
    let script = if INTERPRETERS.contains(&first) { words.next().filter(|word| is_script(word))? } else { first };
    let is_plain = script.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    (is_plain && (script != first || script.contains('/')) && !folder.join(script).exists()).then_some(script)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'`;&|<>()=".contains(c)).filter(|word| !word.is_empty())
}

fn is_script(word: &str) -> bool {
    SCRIPTS.contains(&text::extension(Path::new(word)).as_str())
}

/// Returns a folder, and those above it as far as the one that holds its Python package.
fn with_packages(folder: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(folder), |folder| folder.parent().filter(|_| folder.join("__init__.py").is_file()))
}

/// Git may change the line ends of a file from one machine to the next.
fn read(file: &Path) -> Option<String> {
    fs::metadata(file).ok().filter(|found| found.is_file() && found.len() <= DOCUMENT_LIMIT)?;
    let code = String::from_utf8(fs::read(file).ok()?).unwrap_or_else(|binary| text::digest(binary.as_bytes()));
    Some(code.replace("\r\n", "\n"))
}

/// Lists the files that a script may load. Most of them do not exist.
fn imports(file: &Path, code: &str, roots: &[PathBuf]) -> Vec<PathBuf> {
    let folder = file.parent().unwrap_or(file);
    if text::extension(file) != "py" {
        let named = words(code).filter(|word| is_script(word) || word.starts_with("./") || word.starts_with("../"));
        let endings = |word: &str| match is_script(word) {
            true => vec![word.to_owned()],
            false => [".js", ".ts", "/index.js"].map(|ending| format!("{word}{ending}")).into(),
        };
        return named.flat_map(endings).map(|name| folder.join(name)).collect();
    }
    let mut files = vec![folder.join("__init__.py")];
    for import in PYTHON_IMPORT.captures_iter(code) {
        let package = import.get(1).map_or("", |package| package.as_str());
        let dots = package.len() - package.trim_start_matches('.').len();
        let above = dots.checked_sub(1).map(|steps| [folder.join("../".repeat(steps))]);
        let names = import[2].split(|c: char| !c.is_alphanumeric() && !"._".contains(c));
        for module in names.map(|name| format!("{package}.{name}")) {
            for root in above.as_ref().map_or(roots, |above| above) {
                let mut path = root.clone();
                for part in module.split('.').filter(|part| !part.is_empty()) {
                    path.push(part);
                    files.extend([path.with_extension("py"), path.join("__init__.py")]);
                }
            }
        }
    }
    files
}
