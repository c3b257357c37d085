//! Writes a project's first files: its settings and, on request, a nightly CI job.

use std::num::NonZeroU16;
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;
use serde_json::json;
use specprobe_formats::file::write_atomically;
use specprobe_messages::{Arg, UiText, tr};

use super::dependencies::{Manifest, PIP};
use super::source::{InstallSource, VERSION_TAG};
use super::stages::{ALWAYS_THERE, stage_in};
use crate::error::Result;
use crate::host::Notice;
use crate::job::Job;
use crate::settings::{self, Settings};

const SETTINGS: &str = include_str!("../../templates/init/specprobe.toml");
const SCRIPT: &str = include_str!("../../templates/init/nightly.sh");
const GITHUB: &str = include_str!("../../templates/init/github.yml");
const GITLAB: &str = include_str!("../../templates/init/gitlab.yml");
const GITHUB_BUILD: &str = include_str!("../../templates/init/github-build.yml");
const GITLAB_BUILD: &str = include_str!("../../templates/init/gitlab-build.yml");
const GITHUB_PACKAGE: &str = include_str!("../../templates/init/github-package.yml");
const GITLAB_PACKAGE: &str = include_str!("../../templates/init/gitlab-package.yml");
const GITHUB_PYTHON: &str = include_str!("../../templates/init/github-python.yml");
const GITLAB_PYTHON: &str = include_str!("../../templates/init/gitlab-python.yml");
const GITHUB_FILE: &str = ".github/workflows/specprobe-nightly.yml";
const GITLAB_FILE: &str = ".gitlab-ci.yml";
const OPTIONAL_STEP: &str = "# If your application or graders need Python packages, uncomment this.\n# @STEP@";
/// The job's file if the project already has a GitLab pipeline.
const GITLAB_INCLUDE: &str = ".gitlab/specprobe-nightly.yml";

#[derive(Clone, Debug, Default)]
pub struct InitRequest {
    pub nightly: Option<NightlyJob>,
}

#[derive(Clone, Debug)]
pub struct NightlyJob {
    pub service: CiService,
    /// The model under test.
    pub model: CiValue,
    /// The judge. It defaults to the judges in the settings.
    pub judge: Option<CiValue>,
    pub repeats: NonZeroU16,
    pub source: InstallSource,
    /// The spec file or folder.
    pub specs: CiValue,
}

#[derive(Clone, Copy, Debug)]
pub enum CiService {
    Github,
    Gitlab,
}

/// A value that a CI service takes literally: it is not empty, and has no `$` or control characters.
#[derive(Clone, Debug)]
pub struct CiValue(String);

#[derive(Debug, Default, Serialize)]
pub struct InitOutcome {
    pub written: Vec<&'static str>,
    /// The files that already existed, and were left unchanged.
    pub kept: Vec<&'static str>,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl CiValue {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for CiValue {
    type Err = UiText;

    fn from_str(text: &str) -> Result<Self, UiText> {
        let is_literal = !text.is_empty() && !text.contains(|c: char| c == '$' || c.is_control());
        if is_literal { Ok(Self(text.into())) } else { Err(tr!(init_value_not_literal)) }
    }
}

impl Job {
    /// Writes the files in the current folder. A file that exists is never changed.
    pub fn init(&self, InitRequest { nightly }: InitRequest) -> Result<InitOutcome> {
        let mut outcome = InitOutcome::default();
        let job_file = nightly.as_ref().map(|nightly| nightly.file(&self.settings));
        for (name, contents) in [(settings::FILE, SETTINGS.to_owned())].into_iter().chain(job_file) {
            let path = self.path(name.as_ref())?;
            if path.symlink_metadata().is_ok() {
                outcome.kept.push(name);
            } else {
                write_atomically(&path, contents.as_bytes())?;
                outcome.written.push(name);
            }
        }
        if outcome.written.contains(&GITLAB_INCLUDE) {
            outcome.notices.push(Notice::note(tr!(init_include_job, job = GITLAB_INCLUDE, pipeline = GITLAB_FILE)));
            let is_last = other_pipeline().is_some_and(|pipeline| stage_in(&pipeline) == ALWAYS_THERE);
            outcome.notices.extend(is_last.then(|| Notice::note(tr!(init_choose_stage, stage = ALWAYS_THERE))));
        }
        outcome.notices.extend(nightly.iter().flat_map(|nightly| nightly.next_steps(&self.settings)));
        Ok(outcome)
    }
}

/// Reads the project's GitLab pipeline, unless there is none or it already holds our job.
fn other_pipeline() -> Option<String> {
    std::fs::read_to_string(GITLAB_FILE).ok().filter(|text| !text.contains("specprobe-nightly:"))
}

impl NightlyJob {
    /// Returns the name and the text of the job's file.
    fn file(&self, settings: &Settings) -> (&'static str, String) {
        let (name, template) = match self.service {
            CiService::Github => (GITHUB_FILE, GITHUB),
            CiService::Gitlab if other_pipeline().is_some() => (GITLAB_INCLUDE, GITLAB),
            CiService::Gitlab => (GITLAB_FILE, GITLAB),
        };
        (name, self.fill(template, &self.key_variables(settings)))
    }

    /// Lists what the user must still do before the job can run.
    fn next_steps(&self, settings: &Settings) -> Vec<Notice> {
        let keys = self.key_variables(settings).into_iter().map(Arg::from);
        let keys = keys.reduce(|first, second| tr!(init_key_and_key, first, second).into());
        let specs = &self.specs.0;
        let model = settings.models.get(&self.model.0).map_or(&self.model.0, |named| &named.model);
        let runs_own_code = ["python:", "exec:"].iter().any(|prefix| model.starts_with(prefix));
        let steps = [
            keys.map(|keys| Notice::note(tr!(init_give_keys, keys))),
            matches!(self.source, InstallSource::Git { revision: None, .. })
                .then(|| Notice::note(tr!(init_builds_tag, tag = VERSION_TAG))),
            match Manifest::find() {
                Some(Manifest { file, .. }) => Some(Notice::note(tr!(init_installs_dependencies, file))),
                None => runs_own_code.then(|| Notice::note(tr!(init_no_dependencies))),
            },
            runs_own_code.then(|| Notice::note(tr!(init_give_own_keys))),
            self.judges(settings).is_empty().then(|| Notice::note(tr!(init_no_judge))),
            (!Path::new(specs).exists()).then(|| Notice::warning(tr!(init_specs_missing, specs))),
        ];
        steps.into_iter().flatten().collect()
    }

    fn judges<'a>(&'a self, settings: &'a Settings) -> &'a [String] {
        self.judge.as_ref().map_or(&settings.judges, |judge| std::slice::from_ref(&judge.0))
    }

    /// Lists the environment variables that the job's models need: their keys, and any addresses that have no default.
    fn key_variables(&self, settings: &Settings) -> Vec<String> {
        let needed = |name: &String| {
            let named = settings.models.get(name);
            let model = named.map_or(name, |named| &named.model);
            let key = named.and_then(|named| named.key_env.as_deref()).or(specprobe_models::key_variable(model));
            let address =
                specprobe_models::address_variable(model).filter(|_| named.is_none_or(|it| it.endpoint.is_none()));
            [key, address].map(|variable| variable.map(String::from))
        };
        let is_name = |name: &String| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let models = [&self.model.0].into_iter().chain(self.judges(settings));
        let mut variables: Vec<_> = models.flat_map(needed).flatten().filter(is_name).collect();
        variables.sort();
        variables.dedup();
        variables
    }

    /// Returns the part of the job that installs specprobe.
    fn installation(&self) -> String {
        let (build, package) = match self.service {
            CiService::Github => (GITHUB_BUILD, GITHUB_PACKAGE),
            CiService::Gitlab => (GITLAB_BUILD, GITLAB_PACKAGE),
        };
        match self.source {
            InstallSource::Git { .. } => build.into(),
            InstallSource::Package { install, .. } => substitute(package, &[("@UNPACK@", install.into())]),
        }
    }

    /// Returns the part of the job that installs the project's Python dependencies. It is commented out if the project
    /// lists none.
    fn python_installation(&self) -> String {
        let template = match self.service {
            CiService::Github => GITHUB_PYTHON,
            CiService::Gitlab => GITLAB_PYTHON,
        };
        let step = |commands: &str| substitute(template, &[("@COMMANDS@", commands.into())]);
        match Manifest::find() {
            Some(manifest) => step(manifest.commands),
            None => substitute(OPTIONAL_STEP, &[("@STEP@", step(PIP))]),
        }
    }

    fn fill(&self, template: &str, keys: &[String]) -> String {
        let mut secrets: Vec<_> = keys.iter().map(|key| format!("{key}: ${{{{ secrets.{key} }}}}")).collect();
        secrets.push("NO_COLOR: \"1\"".into());
        let quoted = |text: &str| json!(text).to_string();
        let values = [
            ("@SCRIPT@", SCRIPT.into()),
            ("@SECRETS@", secrets.join("\n")),
            ("@INSTALL@", self.installation()),
            ("@PYTHON@", self.python_installation()),
            ("@STAGE@", quoted(&stage_in(&other_pipeline().unwrap_or_default()))),
            ("@SPECS@", quoted(&self.specs.0)),
            ("@MODEL@", quoted(&self.model.0)),
            ("@JUDGE@", quoted(self.judge.as_ref().map_or("", |judge| &judge.0))),
            ("@REPEATS@", quoted(&self.repeats.to_string())),
            ("@SOURCE@", self.source.variables()),
        ];
        substitute(template, &values)
    }
}

/// Fills in a template. If a value has several lines, the line with its placeholder is repeated for each.
fn substitute(template: &str, values: &[(&str, String)]) -> String {
    let fill = |line: &str| match values.iter().find(|(placeholder, _)| line.contains(placeholder)) {
        Some((placeholder, value)) => value.lines().map(|part| line.replace(placeholder, part) + "\n").collect(),
        None => format!("{line}\n"),
    };
    template.lines().map(fill).collect()
}
