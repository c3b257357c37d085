//! `specprobe.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use specprobe_formats::file::{self, DOCUMENT_LIMIT, Encoding};
use specprobe_models::ModelSettings;
use specprobe_types::Problem;

pub const FILE: &str = "specprobe.toml";

/// A project's settings. Flags and the environment win over them.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The share of results, from 0 to 1, that may be unscored before a run counts as incomplete.
    pub max_unscored: Option<f64>,
    /// The rules of `compare` and `run --against`.
    pub compare: crate::running::gate::RuleArgs,
    /// The models that answer questions, where `--judge` names none.
    pub judges: Vec<String>,
    /// What gives search its vectors: `builtin`, `none`, `fastembed:MODEL`, or a model with an embeddings endpoint.
    pub embedder: Option<String>,
    /// Models by name, each a `[models.NAME]` table.
    pub models: BTreeMap<String, ModelSettings>,
    /// How a repository's commands are confined.
    pub sandbox: crate::coding::sandbox::SandboxArgs,
    /// What `scenarios` writes by and grades against.
    pub scenarios: crate::commands::scenarios::ScenarioSettings,
    /// Where the file is, or would be.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Settings {
    pub fn read(root: &Path, encoding: Encoding) -> Result<Self, Problem> {
        let path = root.join(FILE);
        if !path.exists() {
            return Ok(Self { folder: root.into(), ..Self::default() });
        }
        let text = file::read(&path, encoding, DOCUMENT_LIMIT)?;
        let settings: Self = toml::from_str(&text).map_err(|error| {
            let problem = Problem::new(&path, error.message());
            let Some(before) = error.span().and_then(|span| text.get(..span.start)) else { return problem };
            let column = before.chars().rev().take_while(|&c| c != '\n').count();
            let problem = problem.at(before.matches('\n').count() as u32 + 1, column as u32 + 1);
            let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
            match line.matches(['“', '”', '‘', '’', '，', '＝', '：', '【', '】', '\u{a0}', '\u{3000}']).next()
            {
                Some(mark) => problem.help(format!("type the plain ASCII form in place of `{mark}`")),
                None => problem,
            }
        })?;
        if let Some(name) = settings.models.keys().find(|name| name.contains(':')) {
            let problem = Problem::new(&path, format!("the model name `{name}` has a colon"));
            return Err(problem.help("a colon marks a provider; choose a plain name, and put this one under `model`"));
        }
        Ok(Self { folder: root.into(), ..settings })
    }
}
