//! One turn of a chat: the model answers, and its tool calls are carried out.

use specprobe_authoring::chat::{Action, Deliverable, Entry, feedback, recall, summarise};
use specprobe_authoring::task::{self, TaskChange};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Finish, Reply};
use specprobe_running::conversation::{as_sent, give_ids};
use specprobe_types::{Message, Schedule, Spec, ToolCall, without_reasoning};

use super::deliverable::verdict_of;
use super::session::Chat;
use super::step::{ChatStep, TurnOutcome};
use crate::error::{Error, Result, Status};
use crate::models::status_of_failure;
use crate::runs::check::CheckOutcome;

/// The most times in one turn that the model is called, that it is asked for a deliverable, and that it may read an
/// earlier turn. Together they bound the prompt of a turn.
const ROUNDS: usize = 12;
const SUBMISSIONS: usize = 3;
const RECALLS: usize = 6;

/// A turn under way.
struct Exchange<'c, 'a> {
    chat: &'c mut Chat<'a>,
    hear: &'c mut dyn FnMut(&ChatStep),
    /// The spec as it was read when the turn began, with its tasks as the model has moved them since.
    spec: Spec,
    outcome: TurnOutcome,
    /// The deliverables of the reply that is being taken in.
    delivered: Vec<Deliverable>,
    submissions: usize,
    recalls: usize,
}

impl Chat<'_> {
    /// Sends the user's message, and calls `hear` with each thing that the model says or does.
    pub fn say(&mut self, message: &str, hear: &mut dyn FnMut(&ChatStep)) -> Result<TurnOutcome> {
        let spec = self.spec()?;
        self.begin_turn(&spec, message)?;
        self.answer(spec, hear)
    }

    /// Has the model answer the last message that was saved, from the start of that turn.
    pub fn finish_turn(&mut self, hear: &mut dyn FnMut(&ChatStep)) -> Result<TurnOutcome> {
        self.answer(self.spec()?, hear)
    }

    fn answer(&mut self, spec: Spec, hear: &mut dyn FnMut(&ChatStep)) -> Result<TurnOutcome> {
        let outcome = TurnOutcome { number: self.turns(), steps: Vec::new(), calls: Vec::new(), is_incomplete: false };
        let mut exchange =
            Exchange { chat: self, hear, spec, outcome, delivered: Vec::new(), submissions: 0, recalls: 0 };
        if let Some(fault) = exchange.run()? {
            exchange.outcome.is_incomplete = true;
            exchange.chat.job.report_error(Error { status: Status::Incomplete, message: fault, help: None });
        }
        Ok(exchange.outcome)
    }
}

impl Exchange<'_, '_> {
    /// Returns why the turn ended without a whole answer, if it did. An error leaves the turn to be resumed.
    fn run(&mut self) -> Result<Option<UiText>> {
        self.update_summary()?;
        let mut request = self.chat.steering(&self.spec)?.request(&self.chat.transcript)?;
        for _ in 0..ROUNDS {
            let reply = self.wait(|chat| chat.model.chat(&request))?;
            let Reply { text, mut tool_calls, finish, call, echo, .. } = match reply {
                Ok(reply) => reply,
                Err(error) if error.failure.is_resumable() => return Err(self.interruption(&error.into())),
                Err(error) => return self.abandon(tr!(chat_turn_rejected, cause = error.message())),
            };
            self.outcome.calls.push(call);
            let text = without_reasoning(&text).trim().to_owned();
            match finish {
                Finish::Complete => give_ids(&mut tool_calls, &request.messages),
                // The arguments of its last call may be cut short too.
                Finish::CutOff => tool_calls.clear(),
                Finish::Refused => return self.abandon(tr!(chat_turn_refused)),
                Finish::Aborted => return Err(self.interruption(&AskError::Aborted)),
            }
            let messages = self.take_in(text, tool_calls)?;
            if messages.len() == 1 {
                let is_silent = self.outcome.steps.is_empty().then(|| tr!(chat_reply_blank));
                return Ok((finish == Finish::CutOff).then(|| tr!(chat_reply_cut_off)).or(is_silent));
            }
            // The context stays as it is within a turn, so that a provider can cache it. The results tell what changed.
            request.echoes.extend(echo.map(|echo| (request.messages.len(), echo)));
            request.messages.extend(messages.iter().map(as_sent));
        }
        self.chat.transcript.append([Entry::Said(Message::assistant(""))])?;
        Ok(Some(tr!(chat_endless_tools, rounds = ROUNDS)))
    }

    fn update_summary(&mut self) -> Result<()> {
        let language = self.spec.language();
        let summary = self.wait(|chat| summarise(&*chat.model, &chat.transcript, language))?;
        if let Some(summary) = summary.map_err(|error| self.interruption(&error))? {
            self.chat.transcript.append([summary])?;
        }
        Ok(())
    }

    /// Carries out a reply's tool calls, and saves it with their results. Returns those messages.
    fn take_in(&mut self, text: String, tool_calls: Vec<ToolCall>) -> Result<Vec<Message>> {
        if !text.is_empty() {
            self.tell(ChatStep::Said(text.clone()));
        }
        let (mut results, mut failure) = (Vec::new(), None);
        for call in &tool_calls {
            // The reply is saved even so, since a deliverable in it has been paid for.
            let result = if failure.is_some() { Ok(Err("not carried out".into())) } else { self.carry_out(call) };
            let result = result.unwrap_or_else(|error| Err(failure.insert(error).message.in_english()));
            let mut text = result.unwrap_or_else(|fault| format!("Error: {fault}"));
            self.chat.secrets.hide(&mut text);
            results.push(Message::ToolResult { call_id: call.id.clone(), text });
        }
        let messages: Vec<_> = [Message::Assistant { text, tool_calls }].into_iter().chain(results).collect();
        let has_delivered = !self.delivered.is_empty();
        let delivered = self.delivered.drain(..).map(Entry::Delivered);
        self.chat.transcript.append(messages.iter().cloned().map(Entry::Said).chain(delivered))?;
        if let Some(output) = self.chat.output.as_ref().filter(|_| has_delivered)
            && let Err(error) = output.update(&self.chat.transcript)
        {
            self.chat.job.report_error(error);
        }
        failure.map_or(Ok(messages), Err)
    }

    /// Returns a call's result, or its fault, for the model.
    fn carry_out(&mut self, call: &ToolCall) -> Result<Result<String, String>> {
        match Action::of(call) {
            Ok(Action::ChangeTask { id, change }) => self.change_task(id, change),
            Ok(Action::Deliver(text)) => self.deliver(text).map(Ok),
            Ok(Action::Recall(_)) if self.recalls >= RECALLS => {
                Ok(Err("no more turns can be read in this turn".into()))
            }
            Ok(Action::Recall(number)) => {
                self.recalls += 1;
                Ok(recall(&self.chat.transcript, number).ok_or_else(|| format!("there is no turn {number}")))
            }
            Err(fault) => Ok(Err(fault)),
        }
    }

    fn change_task(&mut self, id: String, change: TaskChange) -> Result<Result<String, String>> {
        let awaited = match task::find(&self.spec, &id) {
            Ok(index) => Schedule::of(&self.spec.tasks).awaited(&self.spec.tasks[index]).join(", "),
            Err(problem) => {
                let parts = [Some(problem.message), problem.help].into_iter().flatten();
                return Ok(Err(parts.map(|part| part.in_english()).collect::<Vec<_>>().join("; ")));
            }
        };
        if change.advances() && !awaited.is_empty() {
            return Ok(Err(format!("{id} depends on tasks that are not done: {awaited}. Tell the user.")));
        }
        let lesson = change.only_lesson();
        let changed = self.chat.job.change_task(&mut self.spec, &id, &change)?;
        let next = match changed.next.as_ref().zip(changed.next_name.as_ref()) {
            Some((id, name)) => format!("Current task: {id} {name}"),
            None if changed.done == changed.tasks => "All tasks are done.".into(),
            None => "No task is free to start.".into(),
        };
        let result = format!("Saved. {} is {}. {next}", changed.id, changed.status.name());
        self.tell(ChatStep::ChangedTask { task: Box::new(changed), lesson });
        Ok(Ok(result))
    }

    /// Checks every deliverable, since the last one is what the user gets, but asks for only a few.
    fn deliver(&mut self, text: String) -> Result<String> {
        self.submissions += 1;
        let plan = self.chat.plan(self.spec.clone())?;
        let CheckOutcome { results, status, .. } = self.chat.check_text(&plan, &text)?;
        let may_retry = self.submissions < SUBMISSIONS;
        let result = feedback(&self.spec, self.chat.case(&self.spec)?, &results.trials[0], may_retry);
        let rubric = self.chat.rubric_of(&plan)?;
        self.delivered.push(Deliverable { text: text.clone(), verdict: verdict_of(status), rubric });
        self.tell(ChatStep::Delivered { text, results: Box::new(results), status });
        Ok(result)
    }

    fn tell(&mut self, step: ChatStep) {
        (self.hear)(&step);
        self.outcome.steps.push(step);
    }

    fn wait<T>(&self, work: impl FnOnce(&Chat) -> T) -> Result<T> {
        let done = self.chat.job.wait(tr!(chat_stage_answering), || work(self.chat));
        done.map_err(|cancelled| Error { help: Some(self.chat.resume_help()), ..cancelled.into() })
    }

    /// Closes a turn that would fail again, so that later turns are sent without it.
    fn abandon(&mut self, reason: UiText) -> Result<Option<UiText>> {
        self.chat.transcript.append([Entry::Abandoned(reason.in_english())])?;
        Ok(Some(reason))
    }

    fn interruption(&self, error: &AskError) -> Error {
        let message = tr!(chat_model_failed, model = self.chat.model.name(), cause = error.message());
        Error::new(status_of_failure(error), message, self.chat.resume_help())
    }
}
