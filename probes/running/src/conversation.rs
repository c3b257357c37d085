//! One case's conversation with the model under test: its scripted turns, and the tool calls within each.

use std::collections::HashSet;

use serde_json::{Map, Value};
use specprobe_checks::Schema;
use specprobe_messages::{UiText, tr};
use specprobe_models::{CaseInput, Finish, Reply, ReplySchema, Request, Tool};
use specprobe_types::record::Unscored;
use specprobe_types::{Message, OfferedTool, Problem, Sample, Script, Spec, ToolCall, Usage, without_reasoning};

use crate::case::PlannedCase;

/// The maximum number of rounds of tool calls per turn, and of calls in those rounds.
const ROUNDS: usize = 10;
const CALLS: usize = 100;

/// The state of a conversation. The engine sends [`Self::request`] and passes each reply to [`Self::add`].
pub struct Conversation {
    request: Request,
    sample: Sample,
    /// Whether the next request can be rebuilt from the sample alone.
    is_replayable: bool,
}

/// Why a conversation is over.
pub enum Ending {
    /// The last reply finished in this way.
    Reply(Finish),
    /// The conversation cannot reach a final answer, for this reason.
    Stuck(Unscored, UiText),
}

impl Conversation {
    /// Starts a case's conversation, or resumes `earlier` if the case's input has not changed since.
    pub fn new(case: PlannedCase, earlier: Option<&Sample>) -> Self {
        let script = case.script();
        let earlier = earlier.filter(|earlier| earlier.follows(&script));
        let Script { opening, extras } = script;
        let tool = |OfferedTool { name, description, parameters, .. }: &OfferedTool| Tool {
            name: name.clone(),
            description: description.clone(),
            parameters: parameters.clone(),
        };
        let mut request = Request {
            messages: opening.clone(),
            tools: extras.tools.iter().map(tool).collect(),
            schema: extras.reply_schema.clone().map(|schema| ReplySchema { name: "reply".into(), schema }),
            is_schema_the_users: true,
            attachments: extras.attachments.clone(),
            attached_to: opening.iter().rposition(|said| matches!(said, Message::User(_))).unwrap_or_default(),
            case: Some(CaseInput::of(case.spec, case.case)),
            ..Request::default()
        };
        let sample = Sample { input: opening, extras, ..earlier.cloned().unwrap_or_default() };
        request.messages.extend(sample.turns.iter().map(as_sent));
        Self { request, sample, is_replayable: true }
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Returns the conversation so far, or `None` if it could not be resumed from that.
    pub fn so_far(&self) -> Option<&Sample> {
        self.is_replayable.then_some(&self.sample)
    }

    pub fn into_sample(self) -> Sample {
        self.sample
    }

    /// Adds a reply and the messages that respond to it. Returns `None` if there is another request to send.
    pub fn add(&mut self, reply: Reply) -> Option<Ending> {
        let Reply { text, mut tool_calls, steps, context, details, finish, call, echo, is_stateless } = reply;
        let (sample, usage) = (&mut self.sample, Usage::from(&call));
        let is_first = sample.turns.is_empty();
        let starts_turn = matches!(sample.turns.last(), Some(Message::User(_)));
        sample.usage = if is_first { usage } else { sample.usage.plus(usage, starts_turn) };
        sample.records_tools = (is_first || sample.records_tools) && (steps.is_some() || !tool_calls.is_empty());
        if let Some(passages) = context {
            let known = sample.context.get_or_insert_default();
            let new: Vec<_> = passages.into_iter().filter(|passage| !known.contains(passage)).collect();
            known.extend(new);
        }
        sample.details = details;
        self.is_replayable &= is_stateless && echo.is_none();
        sample.turns.extend(steps.into_iter().flatten());
        give_ids(&mut tool_calls, &self.request.messages);
        let start = self.sample.turns.len();
        self.sample.turns.push(Message::Assistant { text, tool_calls });

        match self.next_messages(finish) {
            Ok(next) => self.sample.turns.extend(next),
            Err(ending) => return Some(ending),
        }
        self.request.echoes.extend(echo.map(|echo| (self.request.messages.len(), echo)));
        self.request.messages.extend(self.sample.turns[start..].iter().map(as_sent));
        None
    }

    /// Returns the response to the model's last message: its tool results, or the user's next turn.
    fn next_messages(&self, finish: Finish) -> Result<Vec<Message>, Ending> {
        let Sample { turns, extras, .. } = &self.sample;
        let last = turns.last().expect("a reply has been added");
        let (calls, next_turn) = (last.tool_calls(), self.sample.turns_left().first());
        if finish != Finish::Complete {
            return Err(Ending::Reply(finish));
        } else if calls.is_empty() {
            return Ok(vec![Message::User(next_turn.ok_or(Ending::Reply(finish))?.clone())]);
        }
        let tool_of = |call: &ToolCall| extras.tools.iter().find(|tool| tool.name == call.name);
        let lacks_result =
            |call: &&ToolCall| tool_of(call).map_or(extras.tools.is_empty(), |tool| tool.result.is_none());
        if let Some(call) = calls.iter().find(lacks_result) {
            let stuck = || Ending::Stuck(Unscored::ToolUnanswered, tr!(tool_unanswered, name = &call.name));
            return Err(next_turn.map_or(Ending::Reply(finish), |_| stuck()));
        }
        let this_turn = turns.iter().rev().take_while(|said| !matches!(said, Message::User(_)));
        let rounds: Vec<_> = this_turn.map(|said| said.tool_calls().len()).filter(|&count| count > 0).collect();
        if rounds.len() > ROUNDS || rounds.iter().sum::<usize>() > CALLS {
            let evidence = tr!(endless_tools, rounds = ROUNDS, calls = CALLS);
            return Err(Ending::Stuck(Unscored::EndlessTools, evidence));
        }
        let result = |call: &ToolCall| {
            let text = result_of(call, tool_of(call)).unwrap_or_else(|fault| format!("Error: {fault}"));
            Message::ToolResult { call_id: call.id.clone(), text }
        };
        Ok(calls.iter().map(result).collect())
    }
}

/// Gives each call an id that no `earlier` call has. Results are matched by id, but some servers omit or repeat ids.
pub fn give_ids(calls: &mut [ToolCall], earlier: &[Message]) {
    let mut taken: HashSet<_> = earlier.iter().flat_map(Message::tool_calls).map(|call| call.id.clone()).collect();
    for call in calls {
        let mut unused = (taken.len() + 1..).map(ToolCall::numbered_id);
        while call.id.is_empty() || !taken.insert(call.id.clone()) {
            call.id = unused.next().unwrap_or_default();
        }
    }
}

/// Returns a tool's result, or an error for a call that a real tool would reject, so that an invalid call cannot lead
/// to the right answer. The error is sent to the model, so it is not translated.
fn result_of(call: &ToolCall, tool: Option<&OfferedTool>) -> Result<String, String> {
    let tool = tool.ok_or_else(|| format!("there is no tool named {}.", call.name))?;
    let arguments = arguments_of(call).map_err(|cause| format!("the arguments are not a JSON object: {cause}."))?;
    match Schema::try_from(tool.parameters.clone()).ok().and_then(|schema| schema.violation(&arguments.into())) {
        Some(violation) => Err(format!("the arguments do not fit the tool's parameters: {violation}.")),
        None => Ok(tool.result.clone().unwrap_or_default()),
    }
}

fn arguments_of(call: &ToolCall) -> serde_json::Result<Map<String, Value>> {
    if call.arguments.trim().is_empty() { Ok(Map::new()) } else { serde_json::from_str(&call.arguments) }
}

/// Returns a message in the form that later requests resend. Servers reject calls whose arguments are not an object.
pub fn as_sent(message: &Message) -> Message {
    let Message::Assistant { text, tool_calls } = message else { return message.clone() };
    let sendable = |call: &ToolCall| match arguments_of(call) {
        Ok(arguments) if !arguments.is_empty() => call.clone(),
        _ => ToolCall { arguments: "{}".into(), ..call.clone() },
    };
    Message::Assistant { text: without_reasoning(text).into(), tool_calls: tool_calls.iter().map(sendable).collect() }
}

/// Validates a spec's tool and reply schemas before any call is paid for.
pub(crate) fn ensure_valid_schemas(spec: &Spec) -> Result<(), Problem> {
    let problem = |message| Problem::new(&spec.source.path, message).on_line(spec.source.line);
    let mut valid = HashSet::new();
    let mut validate = |OfferedTool { name, parameters, .. }: &OfferedTool| {
        if !valid.contains(parameters) {
            Schema::try_from(parameters.clone()).map_err(|cause| problem(tr!(tool_schema_invalid, name, cause)))?;
            valid.insert(parameters.clone());
        }
        Ok::<_, Problem>(())
    };
    spec.tools.iter().try_for_each(&mut validate)?;
    spec.cases.iter().try_for_each(|case| case.dialogue().tools.iter().try_for_each(&mut validate))?;
    let reply = spec.reply_schema.clone().map(Schema::try_from).transpose();
    reply.map(drop).map_err(|cause| problem(tr!(reply_schema_invalid, cause)))
}
