//! Protected files: those that decide whether the work is done, which the agent must not change.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use specprobe_types::text::slashed;

use crate::error::HarnessError;
use crate::repository::Repository;

/// Patterns for test files. Each matches a file, or a folder with all its contents, at any depth.
const TESTS: &str = "test tests __tests__ __mocks__ __snapshots__ spec specs e2e testdata *.Tests *.feature *.snap
    test_*.* *_test.* *_tests.* *_spec.rb *.test.* *.spec.* test.* tests.* *Test.java *Tests.java *Test.kt *Test.php";

const RUNNER_SETTINGS: &str = "pyproject.toml setup.cfg tox.ini noxfile.py behave.ini .behaverc *.dist-info *.egg-info
    *.pyc __pycache__ pyvenv.cfg package.json node_modules .npmrc jest.config.* jest.setup.* vitest.config.*
    vitest.setup.* vite.config.* playwright.config.* cypress.config.* babel.config.* .babelrc .mocharc* cucumber.js
    cucumber.yml Cargo.toml .cargo nextest.toml rust-toolchain* go.mod go.work pom.xml build.gradle* .rspec Rakefile
    phpunit.xml* Makefile GNUmakefile justfile .python-version .tool-versions .git .gitattributes .github .gitlab-ci.yml
    .specprobe specprobe.toml *.probes.yaml";

/// Files that Python or pytest loads automatically. Creating one during a run also counts as tampering.
const HOOKS: &str =
    "conftest.py sitecustomize sitecustomize.* usercustomize usercustomize.* *.pth pytest.ini .pytest.ini
    pytest.toml .pytest.toml";

/// The files and folders that Gherkin runners load from a feature's folder or from one above it.
const GLUE: [&str; 4] = ["steps", "step_definitions", "support", "environment.py"];
/// A local module with one of these names would be imported instead of the test runner's own.
pub(super) const RUNNER_MODULES: [&str; 6] = ["pytest", "_pytest", "pluggy", "unittest", "doctest", "behave"];
const INTERPRETERS: [&str; 7] = ["sh", "bash", "python", "node", "ruby", "perl", "php"];

#[derive(Default)]
pub struct Protection {
    protected: GlobSet,
    hooks: GlobSet,
    exempt: GlobSet,
}

impl Protection {
    /// Protects the default patterns, the scripts that the shell commands in `lines` start, the exact `paths`, and the
    /// user's patterns in `protect`. Files that match `unprotect` are exempt.
    pub fn new(
        repository: &Repository,
        lines: &[&str],
        paths: &[String],
        protect: &[String],
        unprotect: &[String],
    ) -> Result<Self, HarnessError> {
        let glue = repository.names().filter(|name| name.ends_with(".feature")).flat_map(|feature| glue_of(&feature));
        let shadows = RUNNER_MODULES.iter().flat_map(|module| module_files(repository, module));
        let scripts = lines.iter().flat_map(|line| started_by(repository, line));
        let exact: std::collections::BTreeSet<_> =
            glue.chain(shadows).chain(scripts).chain(paths.iter().cloned()).collect();
        let exact: Vec<_> = exact.iter().map(|path| format!("/{}", globset::escape(path))).collect();
        let defaults = [TESTS, RUNNER_SETTINGS, HOOKS].into_iter().flat_map(str::split_whitespace);
        let patterns: Vec<_> = defaults.chain(exact.iter().chain(protect).map(String::as_str)).collect();

        // The target of a protected link is protected too.
        let named = globs(patterns.iter().copied())?;
        let targets = repository.names().filter(|name| named.is_match(name)).filter_map(|name| {
            let target = repository.resolve(&name).filter(|target| !target.is_empty() && *target != name)?;
            Some(format!("/{}", globset::escape(&target)))
        });
        let targets: Vec<_> = targets.collect();
        Ok(Self {
            protected: globs(patterns.into_iter().chain(targets.iter().map(String::as_str)))?,
            hooks: globs(HOOKS.split_whitespace())?,
            exempt: globs(unprotect.iter().map(String::as_str))?,
        })
    }

    pub fn covers(&self, path: &str) -> bool {
        self.protected.is_match(path) && !self.exempt.is_match(path)
    }

    pub(crate) fn is_hook(&self, path: &str) -> bool {
        self.hooks.is_match(path) && !self.exempt.is_match(path)
    }
}

/// Compiles patterns as `.gitignore` does: one with no `/` inside matches at any depth.
pub(crate) fn globs<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<GlobSet, HarnessError> {
    let invalid = |pattern: &str, error: globset::Error| HarnessError::Pattern {
        pattern: pattern.into(),
        cause: error.kind().to_string(),
    };
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let trimmed = pattern.trim_end_matches('/');
        let rooted = match trimmed.contains('/') {
            true => trimmed.trim_start_matches("./").trim_start_matches('/').to_owned(),
            false => format!("**/{trimmed}"),
        };
        for glob in [format!("{rooted}/**"), rooted] {
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| invalid(pattern, error))?);
        }
    }
    set.build().map_err(|error| invalid("*", error))
}

fn glue_of(feature: &str) -> Vec<String> {
    let folders = Path::new(feature).ancestors().skip(1).enumerate();
    let folders = folders.filter(|(height, folder)| *height == 0 || !folder.as_os_str().is_empty());
    folders.flat_map(|(_, folder)| GLUE.map(|name| slashed(&folder.join(name)))).collect()
}

/// Returns the paths that `python -m module` could start.
fn module_files(repository: &Repository, module: &str) -> [String; 2] {
    let path = module.replace('.', "/");
    [format!("{path}.py"), if repository.is_folder(&path) { format!("{path}/__main__.py") } else { path }]
}

/// Lists the scripts and modules that a shell command executes, leaving out files that are only passed as arguments.
pub(super) fn started_by(repository: &Repository, line: &str) -> Vec<String> {
    let mut started = Vec::new();
    let mut folder = String::from(".");
    for command in line.split(['&', '|', ';', '(', ')', '\n']) {
        let words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let words: Vec<_> = words.skip_while(|word| word.contains('=')).collect();
        if let ["cd", target] = words[..] {
            folder = format!("{folder}/{target}");
        }
        let is_interpreter = |word: &&str| {
            let program = word.rsplit('/').next().unwrap_or(word);
            INTERPRETERS.contains(&program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
        };
        let after_interpreter =
            words.iter().position(is_interpreter).map_or(&[][..], |position| &words[position + 1..]);
        let script = after_interpreter.iter().position(|word| !word.starts_with('-'));
        let names = match script {
            Some(position @ 1..) if after_interpreter[position - 1] == "-m" => {
                module_files(repository, after_interpreter[position]).into()
            }
            _ => {
                let names = words.first().into_iter().chain(script.map(|position| &after_interpreter[position]));
                let is_file = |name: &&&str| {
                    repository.resolve(&format!("{folder}/{name}")).is_some_and(|path| repository.text(&path).is_some())
                };
                names.filter(is_file).map(|name| (*name).to_owned()).collect::<Vec<_>>()
            }
        };
        started.extend(names.iter().filter_map(|name| repository.resolve(&format!("{folder}/{name}"))));
    }
    started
}
