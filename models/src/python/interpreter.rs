//! Where the user's code runs, and which Python runs it.

use std::path::{Path, PathBuf};

use crate::environment::{Environment, variable};

/// The environment variable that overrides the project's `python` setting.
const VARIABLE: &str = "SPECPROBE_PYTHON";
const OWN_ENVIRONMENTS: [&str; 2] = [".venv", "venv"];
const WITHIN_ENVIRONMENT: [&str; 3] = ["bin/python", "Scripts/python.exe", "python.exe"];

/// Where a program runs.
#[derive(Clone, Debug)]
pub struct Site {
    /// The working folder, which the program's file name is relative to.
    pub folder: PathBuf,
    /// The project's folder, from which Python code may import.
    pub root: PathBuf,
    /// The project's `python` setting.
    pub python: Option<String>,
}

impl Site {
    /// Creates the site for a project that has no settings.
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.into(), root: folder.into(), python: None }
    }

    /// Returns the project's `python` setting, unless `SPECPROBE_PYTHON` overrides it.
    pub fn chosen_python(&self, environment: &Environment) -> Option<&str> {
        self.python.as_deref().filter(|_| variable(environment, VARIABLE).is_none())
    }

    /// Finds the Python for a file. A project's own virtual environment comes before conda's base environment, which is
    /// often active by default.
    pub(super) fn interpreter(&self, file: &Path, environment: &Environment) -> PathBuf {
        let of_user = variable(environment, VARIABLE).map(|name| named(Path::new("."), name));
        if let Some(named) = of_user.or(self.python.as_ref().map(|name| named(&self.root, name))) {
            return named;
        }
        let active = |name| variable(environment, name).map(PathBuf::from);
        let conda = active("CONDA_PREFIX");
        let chosen_conda = conda.clone().filter(|_| variable(environment, "CONDA_DEFAULT_ENV") != Some("base"));
        let folders = file.ancestors().skip(1).enumerate();
        let own = folders.take_while(|(height, folder)| *height == 0 || folder.starts_with(&self.root));
        let own = own.flat_map(|(_, folder)| OWN_ENVIRONMENTS.map(|name| folder.join(name)));
        let mut environments = active("VIRTUAL_ENV").into_iter().chain(chosen_conda).chain(own).chain(conda);
        environments.find_map(|folder| within(&folder)).unwrap_or_else(|| on_path(environment).into())
    }
}

/// Resolves the name of a Python, which may be an environment's folder, a program's path, or a program on `PATH`.
fn named(folder: &Path, name: &str) -> PathBuf {
    let path = std::path::absolute(folder.join(name)).unwrap_or_default();
    within(&path).unwrap_or_else(|| if name.contains(std::path::is_separator) { path } else { name.into() })
}

fn within(environment: &Path) -> Option<PathBuf> {
    WITHIN_ENVIRONMENT.iter().map(|program| environment.join(program)).find(|program| program.is_file())
}

fn on_path(environment: &Environment) -> &'static str {
    let mut folders = variable(environment, "PATH").into_iter().flat_map(std::env::split_paths);
    if folders.any(|folder| folder.join("python3").is_file()) { "python3" } else { "python" }
}
