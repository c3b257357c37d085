//! The project's settings file, `specprobe.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use specprobe_formats::file::{self, DOCUMENT_LIMIT, Encoding};
use specprobe_messages::{UiText, tr};
use specprobe_models::ModelSettings;
use specprobe_types::Problem;

pub const FILE: &str = "specprobe.toml";

/// A project's settings. Flags and environment variables override them.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The share of results, from 0 to 1, that may be unscored before a run counts as incomplete.
    pub max_unscored: Option<f64>,
    /// The rules of `compare` and `run --against`.
    pub compare: CompareSettings,
    /// The models that judge outputs, unless `--judge` is given.
    pub judges: Vec<String>,
    /// The embedding model for search: `builtin`, `none`, `fastembed:MODEL`, or a model with an embeddings endpoint.
    pub embedder: Option<String>,
    /// The Python that runs your functions: a program, or the folder of an environment. By default it is the active
    /// environment's, or that of the project's `.venv`.
    pub python: Option<String>,
    /// Models by name, each a `[models.NAME]` table.
    pub models: BTreeMap<String, ModelSettings>,
    /// How a repository's commands are confined.
    pub sandbox: SandboxSettings,
    /// The conventions and step definitions that `scenarios` uses.
    pub scenarios: ScenarioSettings,
    /// The folder that holds the settings file, or would hold it.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "RuleArgs")]
pub struct CompareSettings {
    /// How often chance alone may raise an alarm, over all the tests together [default: 0.05]
    pub alpha: Option<f64>,
    /// The difference in pass rate that still counts as equivalent, such as 0.05 or 5% [default: 0.05]
    pub margin: Option<f64>,
    /// Exit 1 on `inconclusive` too, so that only `equivalent` and `improved` pass
    pub require_equivalent: bool,
    /// Exit 1 if the cost of an output rose by more than this share, such as 0.1, beyond what chance explains
    pub max_cost_rise: Option<f64>,
    /// Exit 1 if the time that an output takes rose by more than this share, such as 0.25, beyond what chance explains
    pub max_latency_rise: Option<f64>,
}

/// The `[sandbox]` table. Each setting also has a flag.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "SandboxArgs")]
pub struct SandboxSettings {
    /// A shell command that starts services in the sandbox before each command
    pub setup: Option<String>,
    /// A shell command that runs in the sandbox after each command
    pub teardown: Option<String>,
    /// Files and folders that commands may read, in addition to the toolchains
    pub readable: Vec<PathBuf>,
    /// Variables to set for commands
    pub env: BTreeMap<String, String>,
    /// The time limit per command, in seconds [default: 300]
    pub time_limit: Option<NonZeroU64>,
    /// The memory limit per command, in MiB [default: 4096]
    pub memory_limit: Option<NonZeroU64>,
    /// The output limit per command, in MiB [default: 16]
    pub output_limit: Option<NonZeroU64>,
    /// A shell command that confines commands instead of bubblewrap; each command is appended to it as arguments
    pub wrapper: Option<String>,
    /// Run commands unconfined, with access to your files and the network
    pub no_sandbox: bool,
}

/// For `specprobe scenarios`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScenarioSettings {
    /// Conventions that every scenario follows, such as how to authenticate.
    pub conventions: Vec<String>,
    /// Files and folders of step definitions, relative to this file.
    pub steps: Vec<PathBuf>,
}

impl Settings {
    pub fn read(root: &Path, encoding: Encoding) -> Result<Self, Problem> {
        let path = root.join(FILE);
        if !path.exists() {
            return Ok(Self { folder: root.into(), ..Self::default() });
        }
        let text = file::read(&path, encoding, DOCUMENT_LIMIT)?;
        let settings: Self = toml::from_str(&text).map_err(|error| {
            let problem = Problem::new(&path, UiText::verbatim(error.message()));
            let Some(before) = error.span().and_then(|span| text.get(..span.start)) else { return problem };
            let column = before.chars().rev().take_while(|&c| c != '\n').count();
            let problem = problem.at(before.matches('\n').count() as u32 + 1, column as u32 + 1);
            let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
            match line.matches(['“', '”', '‘', '’', '，', '＝', '：', '【', '】', '\u{a0}', '\u{3000}']).next()
            {
                Some(mark) => problem.help(tr!(settings_wide_mark_help, mark)),
                None => problem,
            }
        })?;
        if let Some(name) = settings.models.keys().find(|name| name.contains(':')) {
            let problem = Problem::new(&path, tr!(settings_model_name_colon, name));
            return Err(problem.help(tr!(settings_model_name_colon_help)));
        }
        Ok(Self { folder: root.into(), ..settings })
    }
}
