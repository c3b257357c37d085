//! The loop in which a policy works on a copy of a repository until its tests pass.

mod assignment;
mod gate;
mod ledger;
mod observe;
mod policy;
mod self_test;
mod tools;

use std::time::Instant;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use specprobe_models::{CallError, estimate_tokens};
use specprobe_types::record::AgentStep;
use specprobe_types::{Message, ToolCall, text};

pub use self::assignment::Assignment;
use self::gate::Gates;
pub use self::ledger::{Budget, Ledger};
pub use self::policy::{ModelPolicy, Policy, Turn};
pub use self::self_test::SelfTest;
use self::tools::Action;
use crate::testing::{Baseline, Finding};
use crate::{Edits, HarnessError};

pub const ATTEMPTS: usize = 3;
const CHECKPOINT_AFTER: usize = 2;
/// Replies in a row that may call no tool.
const IDLE_LIMIT: usize = 3;
const REMINDER: &str = include_str!("../prompts/work-reminder.md");

/// All that one try at the task has done so far. Saved, it can be taken up again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub ledger: Ledger,
    pub edits: Edits,
    /// What went wrong in each failed attempt.
    pub attempts: Vec<String>,
    /// Of the last test run, in the order of the commands.
    pub findings: Vec<Finding>,
    /// A person has seen the checkpoint and said to go on.
    pub past_checkpoint: bool,
    transcript: Vec<Message>,
    /// Calls of the last reply that have not had their turn.
    waiting: Vec<ToolCall>,
    /// A fingerprint of the edits that the last test run had, and what it returned.
    tested: Option<(String, String)>,
    idle: usize,
}

/// Why the loop stopped.
#[derive(Debug)]
pub enum Halt {
    Solved,
    Checkpoint,
    OutOfAttempts,
    GaveUp(String),
    OutOfBudget(String),
    Incomplete(&'static str),
    Outage(CallError),
}

pub struct Work<'a> {
    pub baseline: &'a Baseline<'a>,
    pub policy: &'a dyn Policy,
    pub budget: Budget,
}

impl Progress {
    pub fn is_solved(&self) -> bool {
        self.tested.is_some() && self.findings.iter().all(Finding::is_pass)
    }

    pub fn is_at_checkpoint(&self) -> bool {
        self.attempts.len() == CHECKPOINT_AFTER && !self.past_checkpoint && !self.is_solved()
    }

    /// What the tests last failed on: `code` or `environment`.
    pub fn failure_class(&self) -> Option<&'static str> {
        let is_code = self.findings.iter().any(|finding| matches!(finding, Finding::Code(_)));
        (!self.is_solved()).then_some(if is_code { "code" } else { "environment" })
    }

    /// The last thing that the policy said in words.
    pub fn remark(&self) -> Option<&str> {
        self.transcript.iter().rev().find_map(|message| match message {
            Message::Assistant { text, .. } => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        })
    }

    fn fingerprint(&self) -> String {
        text::digest(serde_json::json!(self.edits).to_string())
    }

    fn earlier_result(&self) -> Option<&String> {
        self.tested.as_ref().filter(|(tested, _)| *tested == self.fingerprint()).map(|(_, result)| result)
    }
}

impl Work<'_> {
    pub fn begin(&self, task: &str) -> Progress {
        let transcript = vec![Message::User(task.into())];
        Progress { transcript, findings: self.baseline.before.findings.clone(), ..Progress::default() }
    }

    /// Holds saved progress to the gates again and tests it afresh, since anyone could have written its file.
    pub fn take_up(&self, mut progress: Progress) -> Result<Result<Progress, String>, HarnessError> {
        for (path, content) in std::mem::take(&mut progress.edits) {
            match (Gates { baseline: self.baseline, edits: &progress.edits }).writable(&path, &content) {
                Ok(path) => progress.edits.insert(path, content),
                Err(refusal) => return Ok(Err(format!("{path}: {refusal}"))),
            };
        }
        if progress.is_solved() || progress.findings.len() != self.baseline.commands.len() {
            progress.findings = self.baseline.verify(&progress.edits)?.findings;
        }
        Ok(Ok(progress))
    }

    /// Takes one step, or asks the policy for more. Call it until it halts.
    pub fn advance(&self, progress: &mut Progress) -> Result<Option<Halt>, HarnessError> {
        if progress.is_solved() {
            return Ok(Some(Halt::Solved));
        } else if progress.attempts.len() >= ATTEMPTS {
            return Ok(Some(Halt::OutOfAttempts));
        } else if !progress.ledger.has_step_left(self.budget) {
            return Ok(Some(Halt::OutOfBudget(format!("all {} steps are spent", self.budget.steps))));
        } else if progress.is_at_checkpoint() {
            return Ok(Some(Halt::Checkpoint));
        } else if !progress.waiting.is_empty() {
            let call = progress.waiting.remove(0);
            return self.step(call, progress);
        }
        Ok(match self.policy.next(&progress.transcript, &mut progress.ledger) {
            Ok(Turn::Reply { text, tool_calls }) => self.hear(text, tool_calls, progress),
            Ok(Turn::GiveUp(reason)) => Some(Halt::GaveUp(reason)),
            Ok(Turn::Incomplete(reason)) => Some(Halt::Incomplete(reason)),
            Err(error) => Some(Halt::Outage(error)),
        })
    }

    fn hear(&self, text: String, mut tool_calls: Vec<ToolCall>, progress: &mut Progress) -> Option<Halt> {
        // To say that it is done is to ask for the tests.
        if tool_calls.is_empty() && !progress.edits.is_empty() && progress.earlier_result().is_none() {
            tool_calls.push(Action::RunTests {}.to_call(format!("verify_{}", progress.ledger.steps.len())));
        }
        tool_calls.truncate(self.budget.steps);
        progress.idle = if tool_calls.is_empty() { progress.idle + 1 } else { 0 };
        progress.waiting.clone_from(&tool_calls);
        // Some servers reject an empty message.
        if !text.trim().is_empty() || !tool_calls.is_empty() {
            progress.transcript.push(Message::Assistant { text, tool_calls });
        }
        if progress.idle > 0 {
            progress.transcript.push(Message::User(REMINDER.into()));
        }
        (progress.idle >= IDLE_LIMIT).then(|| Halt::GaveUp(format!("the model called no tool in {IDLE_LIMIT} replies")))
    }

    fn step(&self, call: ToolCall, progress: &mut Progress) -> Result<Option<Halt>, HarnessError> {
        let (started, clock) = (Timestamp::now(), Instant::now());
        let mut result = match (Gates { baseline: self.baseline, edits: &progress.edits }).admit(&call) {
            Ok(action) => self.perform(action, progress)?,
            Err(refusal) => Err(refusal),
        };
        let told =
            |result: &Result<String, String>| result.clone().unwrap_or_else(|refusal| format!("Refused: {refusal}."));
        let mut tokens = estimate_tokens(&told(&result));
        let mut halt = None;
        // Nobody is told of a success, so it costs nothing.
        if progress.is_solved() {
            tokens = 0;
        } else if !progress.ledger.has_room_for(tokens, self.budget) {
            let spent = format!("the budget of {} observation tokens is spent", self.budget.tokens);
            (result, tokens, halt) = (Err(spent.clone()), 0, Some(Halt::OutOfBudget(spent)));
        }
        // Names end up in metrics, whose labels must be few.
        let is_known = tools::NAMES.contains(&call.name.as_str());
        let target = if is_known {
            Action::from_call(&call).ok().and_then(|action| action.path().map(String::from))
        } else {
            Some(call.name.clone())
        };
        progress.transcript.push(Message::ToolResult { call_id: call.id, text: told(&result) });
        progress.ledger.steps.push(AgentStep {
            tool: if is_known { call.name } else { "unknown".into() },
            target: target.map(|target| format!("{target:.200}")),
            started,
            seconds: clock.elapsed().as_secs_f64(),
            observation_tokens: tokens,
            refusal: result.err(),
        });
        Ok(halt)
    }

    fn perform(&self, action: Action, progress: &mut Progress) -> Result<Result<String, String>, HarnessError> {
        let bench = self.baseline.bench;
        Ok(match action {
            Action::ListFiles { path } => Ok(observe::listing(bench, &progress.edits, &path.unwrap_or_default())),
            Action::ReadFile { path } => observe::file(bench, &progress.edits, &path),
            Action::WriteFile { path, content } => {
                let original = bench.repository.text(&path);
                let (content, done) = (in_form_of(original, content), format!("Wrote {path}."));
                if original == Some(&content) {
                    progress.edits.remove(&path);
                } else {
                    progress.edits.insert(path, content);
                }
                Ok(done)
            }
            Action::RunTests {} => Ok(self.run_tests(progress)?),
        })
    }

    fn run_tests(&self, progress: &mut Progress) -> Result<String, HarnessError> {
        if let Some(result) = progress.earlier_result() {
            return Ok(result.clone());
        }
        let verification = self.baseline.verify(&progress.edits)?;
        let mut result = observe::failures(self.baseline.commands, &verification);
        let is_after_edit = !progress.edits.is_empty() || !progress.attempts.is_empty();
        if let Some(failure) = verification.findings.iter().find(|finding| !finding.is_pass()).filter(|_| is_after_edit)
        {
            progress.attempts.push(failure.evidence().into());
            result = format!("Attempt {} of {ATTEMPTS} failed.\n{result}", progress.attempts.len());
        }
        progress.findings = verification.findings;
        progress.tested = Some((progress.fingerprint(), result.clone()));
        Ok(result)
    }
}

/// Keeps a file's line ends and byte order mark, which models drop. A patch cannot create a file with nothing in it.
fn in_form_of(original: Option<&str>, mut content: String) -> String {
    let Some(original) = original else { return if content.is_empty() { "\n".into() } else { content } };
    let line_ends = original.matches("\r\n").count();
    if line_ends > 0 && line_ends == original.matches('\n').count() {
        content = content.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if original.starts_with('\u{feff}') && !content.starts_with('\u{feff}') {
        content.insert(0, '\u{feff}');
    }
    content
}
