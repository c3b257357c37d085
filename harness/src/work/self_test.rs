//! A policy that needs no model, for testing the harness offline. It lists the files, runs the tests, applies a fix
//! from a rules file, and runs the tests again.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use specprobe_formats::file::{self, DOCUMENT_LIMIT, Encoding};
use specprobe_formats::yaml;
use specprobe_messages::tr;
use specprobe_models::CallError;
use specprobe_types::{Message, Problem};

use super::ledger::Ledger;
use super::policy::{Policy, Turn};
use super::tools::Action;
use crate::repository::Repository;
use crate::testing::protection::globs;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulesFile {
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// Text that the failure log must contain for the rule to apply.
    #[serde(default)]
    when: String,
    /// A path, or a pattern for the files to inspect.
    files: String,
    find: String,
    replace: String,
}

pub struct SelfTest {
    /// Each rule with the files that it names.
    rules: Vec<(Rule, Vec<String>)>,
}

/// What the tools have returned so far.
#[derive(Default)]
struct Seen {
    has_listed: bool,
    /// The output of the last test run, or `None` if a file has been written since.
    failure: Option<String>,
    files: HashMap<String, String>,
}

impl SelfTest {
    /// Reads a rules file. File patterns are expanded here, since the listing tool leaves files out in a large
    /// repository.
    pub fn read(path: &Path, encoding: Encoding, repository: &Repository) -> Result<Self, Problem> {
        let file: RulesFile = yaml::from_str(path, &file::read(path, encoding, DOCUMENT_LIMIT)?)?;
        let with_files = |rule: Rule| {
            let pattern =
                globs([rule.files.as_str()].into_iter()).map_err(|error| Problem::new(path, error.message()))?;
            let files = match rule.files.contains(['*', '?', '[', '{']) {
                true => repository.names().filter(|name| pattern.is_match(name)).collect(),
                false => vec![rule.files.clone()],
            };
            Ok((rule, files))
        };
        Ok(Self { rules: file.rules.into_iter().map(with_files).collect::<Result<_, _>>()? })
    }

    fn decide(&self, seen: &Seen) -> Option<Action> {
        if !seen.has_listed {
            return Some(Action::ListFiles { path: None });
        }
        let Some(failure) = &seen.failure else { return Some(Action::RunTests {}) };
        for (rule, files) in self.rules.iter().filter(|(rule, _)| failure.contains(&rule.when)) {
            for path in files.iter().cloned() {
                match seen.files.get(&path) {
                    None => return Some(Action::ReadFile { path }),
                    Some(text) if text.contains(&rule.find) => {
                        return Some(Action::WriteFile { content: text.replacen(&rule.find, &rule.replace, 1), path });
                    }
                    Some(_) => {}
                }
            }
        }
        None
    }
}

impl Seen {
    fn in_transcript(transcript: &[Message]) -> Self {
        let mut seen = Self::default();
        for pair in transcript.windows(2) {
            let [Message::Assistant { tool_calls, .. }, Message::ToolResult { text, .. }] = pair else { continue };
            match tool_calls.first().and_then(|call| Action::from_call(call).ok()) {
                Some(Action::ListFiles { .. }) => seen.has_listed = true,
                Some(Action::RunTests {}) => seen.failure = Some(text.clone()),
                Some(Action::ReadFile { path }) => seen.files.extend([(path, text.clone())]),
                Some(Action::WriteFile { path, content }) => {
                    seen.files.insert(path, content);
                    seen.failure = None;
                }
                Some(Action::SearchFiles { .. } | Action::ReplaceText { .. }) | None => {}
            }
        }
        seen
    }
}

impl Policy for SelfTest {
    fn next(&self, transcript: &[Message], ledger: &mut Ledger) -> Result<Turn, CallError> {
        if let Some(refusal) = ledger.steps.last().and_then(|step| step.refusal.as_ref()) {
            return Ok(Turn::GiveUp(tr!(try_self_test_refused, refusal)));
        }
        Ok(match self.decide(&Seen::in_transcript(transcript)) {
            Some(action) => Turn::Reply {
                text: String::new(),
                tool_calls: vec![action.to_call(format!("call_{}", ledger.steps.len()))],
            },
            None => Turn::GiveUp(tr!(try_self_test_has_no_rule)),
        })
    }
}
