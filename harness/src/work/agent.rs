//! The agent's loop: it asks the policy, passes each tool call through the gates, and counts attempts.

use std::time::Instant;

use jiff::Timestamp;
use specprobe_messages::{UiText, tr};
use specprobe_models::{CallError, Failure, estimate_tokens};
use specprobe_types::record::AgentStep;
use specprobe_types::record::Unscored;
use specprobe_types::{Message, ToolCall};

use super::gate::{Admitted, Gates, with_crlf};
use super::ledger::AgentBudget;
use super::observe;
use super::policy::{Policy, Turn};
use super::state::WorkState;
use super::tools::{self, Action};
use crate::error::HarnessError;
use crate::testing::Baseline;

pub const ATTEMPTS: usize = 3;
/// The number of consecutive replies without a tool call after which the agent gives up.
const IDLE_LIMIT: usize = 3;
const REMINDER: &str = include_str!("../prompts/work-reminder.md");

/// Why the loop stopped.
#[derive(Debug)]
pub enum WorkStop {
    Solved,
    Checkpoint,
    OutOfAttempts,
    GaveUp(UiText),
    OutOfBudget(UiText),
    Incomplete(Unscored, UiText),
    Outage(CallError),
}

pub struct Agent<'a> {
    pub baseline: &'a Baseline<'a>,
    pub policy: &'a dyn Policy,
    pub budget: AgentBudget,
}

impl Agent<'_> {
    pub fn begin(&self, task: &str) -> WorkState {
        let transcript = vec![Message::User(task.into())];
        WorkState { transcript, outcomes: self.baseline.before.outcomes.clone(), ..WorkState::default() }
    }

    /// Validates saved state before resuming, since anyone could have written its file. The edits go through the gates
    /// again, and a claimed success is tested again.
    pub fn take_up(&self, mut state: WorkState) -> Result<Result<WorkState, UiText>, HarnessError> {
        for (path, content) in std::mem::take(&mut state.edits) {
            match (Gates { baseline: self.baseline, edits: &state.edits }).writable(&path, &content) {
                Ok(path) => state.edits.insert(path, content),
                Err(refusal) => return Ok(Err(tr!(refusal_of_path, path, refusal))),
            };
        }
        if state.is_solved() || state.outcomes.len() != self.baseline.commands.len() {
            state.outcomes = self.baseline.verify(&state.edits)?.outcomes;
        }
        Ok(Ok(state))
    }

    /// Runs one tool call, or asks the policy for more. Call it until it returns a `WorkStop`. After an error, `state`
    /// must not be saved.
    pub fn advance(&self, state: &mut WorkState) -> Result<Option<WorkStop>, HarnessError> {
        if state.is_solved() {
            return Ok(Some(WorkStop::Solved));
        } else if state.attempts.len() >= ATTEMPTS {
            return Ok(Some(WorkStop::OutOfAttempts));
        } else if !state.ledger.has_step_left(self.budget) {
            return Ok(Some(WorkStop::OutOfBudget(tr!(try_out_of_steps, count = self.budget.steps))));
        } else if state.is_at_checkpoint() {
            return Ok(Some(WorkStop::Checkpoint));
        } else if !state.waiting.is_empty() {
            let call = state.waiting.remove(0);
            return self.step(call, state);
        }
        Ok(match self.policy.next(&state.transcript, &mut state.ledger) {
            Ok(Turn::Reply { text, tool_calls }) => self.hear(text, tool_calls, state),
            Ok(Turn::GiveUp(reason)) => Some(WorkStop::GaveUp(reason)),
            Ok(Turn::Incomplete(why, reason)) => Some(WorkStop::Incomplete(why, reason)),
            Err(error) if error.failure == Failure::Cancelled => return Err(HarnessError::Cancelled),
            Err(error) => Some(WorkStop::Outage(error)),
        })
    }

    fn hear(&self, text: String, mut tool_calls: Vec<ToolCall>, state: &mut WorkState) -> Option<WorkStop> {
        // A reply with no tool call claims that the work is done, so run the tests.
        if tool_calls.is_empty() && !state.edits.is_empty() && state.earlier_result().is_none() {
            tool_calls.push(Action::RunTests {}.to_call(format!("verify_{}", state.ledger.steps.len())));
        }
        tool_calls.truncate(self.budget.steps);
        state.idle = if tool_calls.is_empty() { state.idle + 1 } else { 0 };
        state.waiting.clone_from(&tool_calls);
        // Some servers reject an empty message.
        if !text.trim().is_empty() || !tool_calls.is_empty() {
            state.transcript.push(Message::Assistant { text, tool_calls });
        }
        if state.idle > 0 {
            state.transcript.push(Message::User(REMINDER.into()));
        }
        (state.idle >= IDLE_LIMIT).then(|| WorkStop::GaveUp(tr!(try_model_idle, count = IDLE_LIMIT)))
    }

    fn step(&self, call: ToolCall, state: &mut WorkState) -> Result<Option<WorkStop>, HarnessError> {
        let (started, clock) = (Timestamp::now(), Instant::now());
        let mut result = match (Gates { baseline: self.baseline, edits: &state.edits }).admit(&call) {
            Ok(action) => self.perform(action, state)?,
            Err(refusal) => Err(refusal),
        };
        let told = |result: &Result<String, UiText>| {
            result.clone().unwrap_or_else(|refusal| format!("Refused: {}.", refusal.in_english()))
        };
        let mut tokens = estimate_tokens(&told(&result));
        let mut stop = None;
        // The model never sees the result of a successful test run, so it costs no tokens.
        if state.is_solved() {
            tokens = 0;
        } else if !state.ledger.has_room_for(tokens, self.budget) {
            let spent = tr!(try_out_of_tokens, count = self.budget.tokens);
            (result, tokens, stop) = (Err(spent.clone()), 0, Some(WorkStop::OutOfBudget(spent)));
        }
        // Tool names become metric labels, which must have few distinct values.
        let is_known = tools::NAMES.contains(&call.name.as_str());
        let target = if is_known {
            Action::from_call(&call).ok().and_then(|action| action.path().map(String::from))
        } else {
            Some(call.name.clone())
        };
        state.transcript.push(Message::ToolResult { call_id: call.id, text: told(&result) });
        state.ledger.steps.push(AgentStep {
            tool: if is_known { call.name } else { "unknown".into() },
            target: target.map(|target| format!("{target:.200}")),
            started,
            seconds: clock.elapsed().as_secs_f64(),
            observation_tokens: tokens,
            refusal: result.err().map(String::from),
        });
        Ok(stop)
    }

    fn perform(&self, action: Admitted, state: &mut WorkState) -> Result<Result<String, UiText>, HarnessError> {
        let bench = self.baseline.bench;
        Ok(match action {
            Admitted::List { folder } => Ok(observe::listing(bench, &state.edits, &folder)),
            Admitted::Read { path } => observe::file(bench, &state.edits, &path),
            Admitted::Search { pattern, below } => Ok(observe::matches(bench, &state.edits, &pattern, &below)),
            Admitted::Write { path, content } => {
                let original = bench.repository.text(&path);
                let (content, done) = (in_form_of(original, content), format!("Wrote {path}."));
                if original == Some(&content) {
                    state.edits.remove(&path);
                } else {
                    state.edits.insert(path, content);
                }
                Ok(done)
            }
            Admitted::RunTests => Ok(self.run_tests(state)?),
        })
    }

    fn run_tests(&self, state: &mut WorkState) -> Result<String, HarnessError> {
        if let Some(result) = state.earlier_result() {
            return Ok(result.clone());
        }
        let verification = self.baseline.verify(&state.edits)?;
        let mut result = observe::failures(self.baseline.commands, &verification);
        let is_after_edit = !state.edits.is_empty() || !state.attempts.is_empty();
        if let Some(failure) = verification.outcomes.iter().find(|outcome| !outcome.is_pass()).filter(|_| is_after_edit)
        {
            state.attempts.push(failure.evidence().into());
            result = format!("Attempt {} of {ATTEMPTS} failed.\n{result}", state.attempts.len());
        }
        state.outcomes = verification.outcomes;
        state.tested = Some((state.fingerprint(), result.clone()));
        Ok(result)
    }
}

/// Restores the original file's CRLF line endings and byte order mark, which models drop. An empty new file gets a
/// newline, since a patch cannot create an empty file.
fn in_form_of(original: Option<&str>, mut content: String) -> String {
    let Some(original) = original else { return if content.is_empty() { "\n".into() } else { content } };
    let line_ends = original.matches("\r\n").count();
    if line_ends > 0 && line_ends == original.matches('\n').count() {
        content = with_crlf(&content);
    }
    if original.starts_with('\u{feff}') && !content.starts_with('\u{feff}') {
        content.insert(0, '\u{feff}');
    }
    content
}
