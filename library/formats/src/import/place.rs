//! What a file's name and folders say about it.

use std::path::{Path, PathBuf};

use specprobe_types::Format;

pub const TASKS: &str = "tasks.md";
pub const PLAN: &str = "plan.md";
pub const PROPOSAL: &str = "proposal.md";

/// The file names of a spec that has a folder to itself.
const MAIN: [&str; 5] = ["spec", "requirements", "requirement", "bugfix", "prd"];
/// The names of notes that are kept next to such a spec, and often quote its criteria.
const NOTES: [&str; 10] = [
    "plan",
    "design",
    "proposal",
    "research",
    "quickstart",
    "data-model",
    "checklist",
    "validation",
    "history",
    "implementation",
];
/// Documents for a project's users and contributors, or their agents.
const GUIDES: [&str; 8] = ["readme", "contributing", "install", "installation", "setup", "agents", "claude", "skill"];
/// Folders of blank templates and of instructions for agents.
const TOOLING: [&str; 6] = [".specify", ".bmad-core", "_bmad", "issue_template", "pull_request_template", "steering"];

pub struct Place {
    /// The absolute path.
    pub path: PathBuf,
    /// The file stem, in lower case.
    stem: String,
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns whether a path is a regular file. Links are not followed, since one could bring a file from outside the
/// project into a spec.
pub fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file())
}

impl Place {
    pub fn of(path: &Path) -> Self {
        let path = crate::file::resolved(path);
        Self { stem: name(&path.with_extension("")), path }
    }

    fn folders(&self) -> impl Iterator<Item = &Path> {
        self.path.ancestors().skip(1)
    }

    fn folder_name(&self, up: usize) -> String {
        self.folders().nth(up).map(name).unwrap_or_default()
    }

    /// Returns the folder of the OpenSpec change that the file belongs to, if any.
    pub fn change(&self) -> Option<&Path> {
        let change = self.folders().take(4).find(|folder| name(folder) == "specs")?.parent()?;
        ["changes", "archive"].contains(&name(change.parent()?).as_str()).then_some(change)
    }

    /// Returns the path that the spec's companion file with this name would have.
    pub fn companion(&self, name: &str) -> Option<PathBuf> {
        let folder = self.change().or(self.path.parent())?;
        MAIN.contains(&self.stem.as_str()).then(|| folder.join(name))
    }

    /// Returns whether the file name alone makes this a spec, even if it has no criteria.
    pub fn is_spec(&self) -> bool {
        let among_specs = self.folders().take(3).any(|folder| name(folder) == "specs");
        self.stem == "spec" || (among_specs && MAIN.contains(&self.stem.as_str()))
    }

    /// Returns whether the file is a guide to using or working on a project, in any language.
    pub fn is_guide(&self) -> bool {
        self.stem.split(['.', '_', '-']).next().is_some_and(|name| GUIDES.contains(&name))
    }

    /// Returns whether the file only supports a spec or the writing of specs, whatever it contains.
    pub fn is_accessory(&self) -> bool {
        let has_spec = |up: usize| {
            let has =
                |folder: &Path| ["spec.md", "SPEC.md", "requirements.md"].iter().any(|main| folder.join(main).exists());
            self.folders()
                .nth(up)
                .is_some_and(|folder| has(folder) || (folder.join(PROPOSAL).exists() && folder.join("specs").exists()))
        };
        let is_form = self.stem.trim_start_matches('_') == "template"
            || (self.stem.ends_with("template") && self.folder_name(0) == "templates");
        self.stem == "tasks"
            || is_form
            || (NOTES.contains(&self.stem.as_str()) && has_spec(0))
            || (["checklists", "contracts"].contains(&self.folder_name(0).as_str())
                && self.stem != "spec"
                && has_spec(1))
            || (self.stem != "spec" && self.folders().take(4).any(|folder| TOOLING.contains(&name(folder).as_str())))
    }

    /// Returns the format of the tool that uses this folder layout, if any.
    pub fn format(&self) -> Option<Format> {
        let is_numbered = self.folder_name(0).starts_with(|c: char| c.is_ascii_digit());
        match self.stem.as_str() {
            "spec" if self.change().is_some() || self.folder_name(2) == "openspec" => Some(Format::OpenSpec),
            "spec" if is_numbered && self.folder_name(1) == "specs" => Some(Format::SpecKit),
            "requirements" | "bugfix" if self.is_spec() => Some(Format::Kiro),
            _ => None,
        }
    }
}
