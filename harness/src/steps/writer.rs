//! Asks a model for step definitions and rejects unsound ones.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request, ask_checked};
use specprobe_types::text::slashed;

use super::behave::{self, Scenario, quoted};
use super::error::StepsError;
use crate::authorship;
use crate::repository::Edits;
use crate::sandbox::Ending;
use crate::testing::{TestBench, log};

const INSTRUCTIONS: &str = include_str!("../prompts/steps.md");
const ASSERTIONS: (&str, &str) = (".specprobe/assertions.py", include_str!("assertions.py"));
/// The most bytes of the repository's code to show the model.
const CODE_SHOWN: usize = 24 * 1024;

#[derive(Deserialize, JsonSchema)]
struct Reply {
    /// The whole Python file.
    code: String,
}

/// The team's conventions and documents that are relevant to a feature.
pub struct Background<'a> {
    pub conventions: &'a [String],
    /// Passages from reference documents, as `(source, text)`.
    pub references: Vec<(String, String)>,
}

pub struct StepWriter<'a> {
    bench: &'a TestBench,
    feature: &'a str,
    /// The shell command that runs behave on the feature.
    line: String,
    /// Whether the user says that the feature is already implemented, in which case its scenarios may pass.
    is_implemented: bool,
    /// Where the new definitions belong in the repository.
    pub path: String,
    /// The steps that have no definition, each as its type and text, such as `given an empty cart`.
    pub undefined: Vec<String>,
}

impl<'a> StepWriter<'a> {
    /// Asks behave, started by `program`, which steps of `feature` have no definition.
    pub fn new(
        bench: &'a TestBench,
        program: &str,
        feature: &'a str,
        is_implemented: bool,
    ) -> Result<Self, StepsError> {
        let (line, path) = (format!("{program} {}", quoted(feature)), free_path(bench, feature));
        let mut writer = Self { bench, feature, line, is_implemented, path, undefined: Vec::new() };
        writer.undefined = undefined(&writer.matched(&writer.with("\n"))?);
        Ok(writer)
    }

    /// Returns the text of the new file. A rejected proposal goes back to the model once, with the reason.
    pub fn propose(&self, model: &dyn Model, background: &Background) -> Result<String, StepsError> {
        let request = Request { system: Some(INSTRUCTIONS.into()), ..Request::user(self.brief(background)) };
        let check = |reply: Reply| {
            let code = format!("{}{}\n", authorship::signature(model.name()), reply.code.trim().replace("\r\n", "\n"));
            match self.review(&code) {
                Err(StepsError::Rejected(fault)) => Err(fault),
                Err(fault @ StepsError::Behave(_)) => Err(fault.message()),
                reviewed => Ok(reviewed.map(|()| code)),
            }
        };
        ask_checked(model, request, check).value.map_err(|error| match error {
            AskError::Invalid(cause) => StepsError::Rejected(cause),
            other => StepsError::Unanswered(other),
        })?
    }

    fn brief(&self, Background { conventions, references }: &Background) -> String {
        let feature = self.bench.repository.text(self.feature).unwrap_or_default();
        let mut brief = format!("# {}\n{feature}\n\n# Undefined steps\n{}\n", self.feature, self.undefined.join("\n"));
        if !conventions.is_empty() {
            let _ = write!(brief, "\n# The team's conventions\n{}\n", conventions.join("\n"));
        }
        for (source, text) in references {
            let _ = write!(brief, "\n# From the reference document {source}\n{text}\n");
        }
        let mut code: Vec<_> = self.bench.repository.texts().filter(|(path, _)| path.ends_with(".py")).collect();
        code.sort_by_key(|(path, text)| (!path.contains("steps/") && !path.ends_with("environment.py"), text.len()));
        let mut room = CODE_SHOWN;
        for (path, text) in code {
            let text = if text.len() <= room { text } else { "(too long to show)" };
            let Some(left) = room.checked_sub(path.len() + text.len()) else { continue };
            room = left;
            let _ = write!(brief, "\n# {path}\n{text}\n");
        }
        brief
    }

    fn review(&self, code: &str) -> Result<(), StepsError> {
        let reject = |reason: UiText| Err(StepsError::Rejected(reason));
        if has_connection_string(code) {
            return reject(tr!(steps_embed_connection_string));
        }
        if code.contains(|c: char| c.is_control() && c != '\n' && c != '\t' || ('\u{202a}'..='\u{202e}').contains(&c)) {
            return reject(tr!(steps_hide_code));
        }
        let edits = self.with(code);
        let matched = self.matched(&edits)?;
        if let Some(step) = undefined(&matched).first() {
            return reject(tr!(steps_still_undefined, step));
        }
        if let Some(step) = self.without_assertion(&matched, &edits)? {
            return reject(tr!(steps_assert_nothing, step));
        }

        // If the feature is implemented, empty its source files to check that the steps can fail.
        let mut unimplemented = edits;
        let code = self
            .bench
            .repository
            .texts()
            .filter(|(path, _)| path.ends_with(".py") && !self.bench.protection.covers(path));
        unimplemented.extend(code.filter(|_| self.is_implemented).map(|(path, _)| (path, String::new())));
        let tried = match behave::scenarios(self.bench, &self.line, &unimplemented) {
            Err(StepsError::Behave(_)) if self.is_implemented => return Ok(()),
            tried => tried?,
        };
        for (scenario, before) in tried.iter().zip(&matched) {
            let is_new = before.steps.iter().any(|step| step.defined_in(&self.path).is_some());
            if is_new && (scenario.passed() || scenario.was_skipped() && !before.was_skipped()) {
                let (has_passed, scenario) = (scenario.passed(), &scenario.name);
                return reject(if has_passed {
                    tr!(steps_scenario_passes, scenario)
                } else {
                    tr!(steps_scenario_skips, scenario)
                });
            }
        }
        Ok(())
    }

    fn without_assertion(&self, matched: &[Scenario], edits: &Edits) -> Result<Option<String>, StepsError> {
        let outcomes = matched.iter().flat_map(|scenario| &scenario.steps).filter(|step| step.kind == "then");
        let outcomes: Vec<_> =
            outcomes.filter_map(|step| Some((step.defined_in(&self.path)?.to_string(), step))).collect();
        let lines: Vec<_> = outcomes.iter().map(|(line, _)| line.as_str()).collect();
        let mut edits = edits.clone();
        edits.insert(ASSERTIONS.0.into(), ASSERTIONS.1.into());
        let run = self
            .bench
            .run(&format!("python3 -I {} {} {}", ASSERTIONS.0, quoted(&self.path), lines.join(" ")), &edits)?;
        if run.ending != Ending::Exited(0) {
            return Err(StepsError::Python(log::gist(&run.log).into()));
        }
        Ok(outcomes
            .iter()
            .find(|(line, _)| run.log.lines().any(|idle| idle == line))
            .map(|(_, step)| step.name.clone()))
    }

    fn matched(&self, edits: &Edits) -> Result<Vec<Scenario>, StepsError> {
        behave::scenarios(self.bench, &format!("{} --dry-run", self.line), edits)
    }

    fn with(&self, code: &str) -> Edits {
        [(self.path.clone(), code.into())].into()
    }
}

fn undefined(scenarios: &[Scenario]) -> Vec<String> {
    let steps = scenarios.iter().filter(|scenario| !scenario.was_skipped()).flat_map(|scenario| &scenario.steps);
    let texts = steps.filter(|step| step.definition.is_none()).map(|step| format!("{} {}", step.kind, step.name));
    let mut seen = HashSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect()
}

/// Picks an unused file name in the `steps` folder that behave would use: the nearest one above the feature, or else a
/// new one beside it.
fn free_path(bench: &TestBench, feature: &str) -> String {
    let feature = Path::new(feature);
    let mut folders = feature.ancestors().skip(1).map(|folder| slashed(&folder.join("steps")));
    let folder = folders.find(|folder| bench.repository.is_folder(folder));
    let folder = folder.unwrap_or_else(|| slashed(&feature.with_file_name("steps")));
    let stem = feature.file_stem().unwrap_or_default().to_string_lossy().replace(|c: char| !c.is_alphanumeric(), "_");
    let numbers = std::iter::once(String::new()).chain((2..).map(|number: u32| format!("_{number}")));
    let mut paths = numbers.map(|number| format!("{folder}/{stem}_steps{number}.py"));
    paths.find(|path| !bench.repository.has(path)).unwrap_or_default()
}

fn has_connection_string(code: &str) -> bool {
    pattern!(
        ADDRESS = r"(?i)\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|mssql|sqlserver|oracle|clickhouse|snowflake)(?:\+\w+)?://|\bjdbc:\w+:|://[^\s/:@]*:[^\s/@]+@"
    );
    pattern!(
        PAIRS = r#"(?i)["';\s](?:host|server|data source|dbname|database|dsn) ?=[^\s;,"']+[; ][^"'\n]*\b(?:password|pwd|dbname|database|uid|user(?: id)?) ?=[^\s"']"#
    );
    pattern!(ARGUMENTS = r#"(?i)(?:connect|client|redis)\w*\([^)]*\b(?:password|passwd|pwd) ?= ?["'][^"']"#);
    ADDRESS.is_match(code) || PAIRS.is_match(code) || ARGUMENTS.is_match(code)
}

#[cfg(test)]
mod tests {
    use super::has_connection_string;

    #[test]
    fn knows_a_connection_string_in_its_usual_forms() {
        let embedded = [
            "create_engine('postgresql+psycopg://db/shop')",
            "URL = 'https://ann:secret@db.invalid/'",
            "connect('host=db.invalid dbname=shop user=ann')",
            "connect('Server=db.invalid;Database=shop;Pwd=x')",
            "pymysql.connect(host=HOST,\n password='secret')",
        ];
        embedded.iter().for_each(|code| assert!(has_connection_string(code), "{code}"));
        let harmless = [
            "connect(os.environ['DATABASE_URL'])",
            "sqlite3.connect(':memory:')",
            "log_in(user='ann', password='pw')",
            "get('http://localhost:8000/a@b')",
        ];
        harmless.iter().for_each(|code| assert!(!has_connection_string(code), "{code}"));
    }
}
