//! Finds how a project lists its Python dependencies, and how a CI job installs them.

/// A file that lists dependencies.
pub(super) struct Manifest {
    pub file: &'static str,
    /// Text that the file must contain. A `pyproject.toml` may hold nothing but the settings of tools.
    marker: &'static str,
    /// The shell commands that install the dependencies in the active virtual environment.
    pub commands: &'static str,
}

/// Unlike `pip install .`, this also works for an application that is not a package.
const UV: &str = "pip install --quiet uv\nuv sync";
/// Poetry and Pipenv run in environments of their own, so that their dependencies cannot clash with the project's.
const POETRY: &str = "pip install --quiet uv\nuvx poetry install --no-root";
const PIPENV: &str = "pip install --quiet uv\nuvx pipenv install";
pub(super) const PIP: &str = "pip install -r requirements.txt";

/// The first of these that a project has is used. Files that pin versions come first.
const MANIFESTS: [Manifest; 7] = [
    Manifest { file: "uv.lock", marker: "", commands: UV },
    Manifest { file: "poetry.lock", marker: "", commands: POETRY },
    Manifest { file: "Pipfile", marker: "", commands: PIPENV },
    Manifest { file: "requirements.txt", marker: "", commands: PIP },
    Manifest { file: "pyproject.toml", marker: "[tool.poetry", commands: POETRY },
    Manifest { file: "pyproject.toml", marker: "[project]", commands: UV },
    Manifest { file: "setup.py", marker: "", commands: "pip install --editable ." },
];

impl Manifest {
    /// Looks for a manifest in the current folder. It need not be UTF-8, since PowerShell writes UTF-16.
    pub fn find() -> Option<Self> {
        MANIFESTS.into_iter().find(|Self { file, marker, .. }| {
            std::fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(marker))
        })
    }
}
