//! One row → a saved output. It may be a table's, a batch's, a logged request with its response, or a whole chat.

use std::borrow::Cow;
use std::path::Path;

use serde_json::Value;
use specprobe_messages::{UiText, line, tr};
use specprobe_types::reply::{Finish, tool_call};
use specprobe_types::{JsonPath, Message, Problem, Sample, Usage, without_reasoning};

use super::envelope;
use super::json::{amount, embedded, is_empty, keys_of, listed};
use super::reply::Reply;
use super::request::{self, Request};
use crate::ending::{Ending, FINISH, STATUS};
use crate::native::keys::{self, Key};
use crate::output::SavedOutput;
use crate::table::{Row, cell_text};
use crate::transcript::text_of;

const SPEC: Key = &["spec", "spec id", "规格"];
const CASE: Key = &["case", "case id", "用例", "用例编号"];
const BATCH_ID: Key = &["custom_id"];
const OUTPUT: Key = &["output", "response", "输出", "模型输出", "response body"];
const RESULT: Key = &["result"];
const REQUEST: Key = &["request", "request body", "body", "params", "input"];
const MESSAGES: Key = &["messages", "对话", "conversations"];
const SYSTEM: Key = &["system", "system prompt", "instructions"];
const QUESTION: Key = &["prompt", "input", "question", "query", "request", "提示词", "输入", "问题"];
const TOOL_CALLS: Key = &["tool calls", "工具调用"];
const CONTEXT: Key = &["context", "contexts", "retrieved contexts", "retrieval context", "上下文"];
const SECONDS: Key = &["seconds", "秒数"];
const MILLISECONDS: Key = &["latency ms", "duration ms", "elapsed ms"];
/// The columns by which a header is found.
pub(super) const NAMING: &[Key] = &[OUTPUT, CASE, SPEC];
pub(super) const SINGLE: &[Key] = &[OUTPUT, CASE, SPEC, FINISH, STATUS];

/// Where the user says that things are in each row.
#[derive(Clone, Debug, Default)]
pub struct Places {
    pub reply: Option<JsonPath>,
    pub input: Option<JsonPath>,
}

/// Why a row gives no output.
pub(super) enum Fault {
    /// Nothing in it looks like a reply. These are its keys.
    NoReply(String),
    Other(UiText, Option<UiText>),
}

impl From<UiText> for Fault {
    fn from(message: UiText) -> Self {
        Self::Other(message, None)
    }
}

impl Fault {
    pub fn unknown_reply(value: &Value) -> Self {
        Self::Other(tr!(log_reply_unknown, keys = keys_of(value)), Some(tr!(log_reply_unknown_help)))
    }

    fn doubtful_reply(column: &str, value: &Value) -> Self {
        Self::Other(tr!(log_reply_unknown, keys = keys_of(value)), Some(tr!(log_reply_doubtful_help, column)))
    }

    pub fn printed_reply(text: &str) -> Self {
        Self::Other(tr!(log_reply_printed, start = line(text, 40)), Some(tr!(log_reply_printed_help)))
    }

    pub fn at(self, path: &Path, line: u32) -> Problem {
        let (message, help) = match self {
            Self::NoReply(columns) => (tr!(row_has_no_output), Some(tr!(row_has_no_output_help, columns))),
            Self::Other(message, help) => (message, help),
        };
        Problem { help, ..Problem::new(path, message).on_line(line) }
    }
}

/// What could be found only by looking at a row as a whole.
#[derive(Default)]
pub(super) struct Found {
    pub reply: Option<Reply>,
    pub input: Option<Value>,
    /// The user said where the reply is, and this row has none there.
    pub lack: Option<UiText>,
}

impl Places {
    pub(super) fn find(&self, whole: &Value) -> Result<Found, UiText> {
        let at = |path: &JsonPath| match path.select(whole)[..] {
            [] | [Value::Null] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => Err(tr!(log_path_selects_several, path = path.to_string(), count = several.len())),
        };
        let input = self.input.as_ref().map(at).transpose()?.flatten().cloned();
        let Some(path) = &self.reply else { return Ok(Found { reply: None, input, lack: None }) };
        let reply =
            at(path)?.map(|value| Reply::of_api(value).unwrap_or_else(|| Reply::of_text(cell_text(value.clone()))));
        let lack =
            reply.is_none().then(|| tr!(log_path_selects_nothing, path = path.to_string(), keys = keys_of(whole)));
        Ok(Found { reply, input, lack })
    }
}

/// Reads a row. Without `needs_reply`, a request alone will do.
pub(super) fn read(row: &mut Row, found: Found, needs_reply: bool) -> Result<SavedOutput, Fault> {
    let Found { reply, input, lack } = found;
    if row.position(&["parent observation id"]).is_some() {
        return Err(tr!(trace_columns_changed).into());
    }
    let columns = listed(row.cells.iter().map(|(name, _)| name));
    let (spec, batch_id) = (row.take_label(SPEC), row.take_label(BATCH_ID));
    let case = row.take_label(CASE).or(batch_id.clone());
    let id = row.take_label(keys::ID).filter(|_| reply.as_ref().is_none_or(|reply| !reply.records_tools));
    let body = match &input {
        Some(input) => Request::read(&embedded(input))?,
        None => take_body(row)?,
    };
    let is_call = batch_id.is_some() || body.is_some();
    let reply = match reply {
        None if lack.is_none() => take_reply(row, is_call)?,
        found => found,
    };
    let request = if body.is_some() { body } else { take_messages(row)? };
    let question = input.as_ref().or(row.get(QUESTION)).filter(|_| request.is_none()).and_then(request::question);
    let is_partial = request.as_ref().is_some_and(|request| request.is_partial);
    let mut sample = request.unwrap_or_default().into_sample();

    // A chat that has no reply beside it ends with one.
    let is_chat = reply.is_none() && lack.is_none() && matches!(sample.turns.last(), Some(Message::Assistant { .. }));
    let is_logged = is_call || is_chat || input.is_some();
    let said = reply.as_ref().map_or_else(|| sample.answer(), Reply::text);
    let mut ending = Ending::take_from(row, said);
    match reply {
        Some(reply) => add_reply(&mut sample, &mut ending, reply),
        None if is_chat || ending.error.is_some() || !needs_reply => {}
        None => return Err(lack.map_or(Fault::NoReply(columns), Fault::from)),
    }
    add_records(&mut sample, row)?;
    Ok(SavedOutput { spec, case, id, question, sample, ending, is_logged, is_partial, ..SavedOutput::default() })
}

/// Makes the sample of an answer from the other cells that its row would have in a table.
pub fn with_steps(answer: String, cells: Vec<(String, Value)>) -> Result<Sample, UiText> {
    let row = &mut Row::new(0, cells);
    let mut sample = take_messages(row)?.unwrap_or_default().into_sample();
    add_reply(&mut sample, &mut Ending::default(), Reply::of_text(answer));
    add_records(&mut sample, row).map(|()| sample)
}

/// What a row of a spec's table of cases looks like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    /// A case that someone wrote.
    Case,
    /// Messages that wait for a reply, which may be either.
    Request,
    /// Messages that end with the model's.
    Chat,
    /// The record of a call.
    Call,
}

pub(super) fn likeness(row: &Row) -> Likeness {
    const OWN_WORDS: [Key; 3] = [QUESTION, &["turns", "轮次"], &["files", "attachments", "附件"]];
    let mut row = row.clone();
    let is_batch = row.get(BATCH_ID).is_some() && [OUTPUT, RESULT].iter().any(|key| row.position(key).is_some());
    let is_listed = row.get(REQUEST).is_some_and(|cell| embedded(cell).is_array());
    if is_batch || take_body(&mut row).is_ok_and(|body| body.is_some() && (!is_listed || row.get(OUTPUT).is_some())) {
        return Likeness::Call;
    }
    match take_messages(&mut row).ok().flatten() {
        None => Likeness::Case,
        Some(_) if OWN_WORDS.iter().any(|key| row.get(key).is_some()) => Likeness::Case,
        Some(_)
            if row.get(OUTPUT).is_some()
                || row.get(&["choices"]).is_some_and(|choices| choices[0]["message"].is_object()) =>
        {
            Likeness::Call
        }
        Some(request) if matches!(request.messages.last(), Some(Message::Assistant { .. })) => Likeness::Chat,
        Some(_) => Likeness::Request,
    }
}

/// Takes the cell that holds the body of a request.
fn take_body(row: &mut Row) -> Result<Option<Request>, UiText> {
    let Some(cell) = row.get(REQUEST) else { return Ok(None) };
    let request = match &*embedded(cell) {
        list @ Value::Array(_) => Request::of_parts(&record(row, SYSTEM), list, &record(row, keys::TOOLS))?,
        body => Request::read(body)?,
    };
    Ok(request.inspect(|_| drop([REQUEST, SYSTEM, keys::TOOLS].map(|key| row.take(key)))))
}

fn take_messages(row: &mut Row) -> Result<Option<Request>, UiText> {
    let messages = list(record(row, MESSAGES).into_owned());
    // A column such as `message` or `conversation` may well hold the user's words, or an id.
    let is_named_so = row.position(MESSAGES).is_some_and(|at| row.cells[at].0.trim().eq_ignore_ascii_case(MESSAGES[0]));
    if messages.is_empty() || !(is_named_so || messages.iter().any(Value::is_object)) {
        return Ok(None);
    }
    let request = Request::of_parts(&record(row, SYSTEM), &messages.into(), &record(row, keys::TOOLS))?;
    drop([MESSAGES, SYSTEM, keys::TOOLS].map(|key| row.take(key)));
    request.ok_or_else(|| tr!(row_messages_malformed)).map(Some)
}

/// Takes the reply. An object under `output` may be the model's own JSON, but one under `response` may as well be a
/// server's envelope, so it must be in a known form.
fn take_reply(row: &mut Row, is_call: bool) -> Result<Option<Reply>, Fault> {
    let key = if is_call && row.position(OUTPUT).is_none() { RESULT } else { OUTPUT };
    let Some((name, cell)) = row.position(key).map(|at| &row.cells[at]) else { return Ok(None) };
    let is_response = key == RESULT || name.to_lowercase().starts_with("response");
    if let Some(text) = cell.as_str().filter(|text| envelope::is_printed(text)) {
        return Err(Fault::printed_reply(text));
    }
    let within = embedded(cell);
    let is_certain = envelope::is_certain(&within);
    let value = if is_call || is_certain { within } else { Cow::Borrowed(cell) };
    let reply = match is_call || is_certain || value["role"] == "assistant" {
        true => Reply::of_any(&value)?,
        false => Reply::of_api(&value),
    };
    let is_doubtful = is_response && (cell.is_object() || cell[0].is_object() || envelope::is_likely(&value));
    let reply = match reply {
        None if is_certain => Some(Reply::of_failure(&value).ok_or_else(|| Fault::unknown_reply(&value))?),
        None if is_doubtful => Some(Reply::of_failure(&value).ok_or_else(|| Fault::doubtful_reply(name, &value))?),
        known => known,
    };
    let text = row.take_text(key);
    Ok(reply.or(text.map(Reply::of_text)))
}

fn add_reply(sample: &mut Sample, ending: &mut Ending, reply: Reply) {
    // The messages may end with the reply itself.
    let answer = without_reasoning(reply.text()).trim();
    sample.turns.pop_if(|last| {
        matches!(last, Message::Assistant { text, tool_calls } if tool_calls.is_empty() && without_reasoning(text).trim() == answer)
    });
    // After earlier rounds of tool calls, one call's tokens are not all that the answer took.
    sample.usage = if sample.turns.is_empty() { reply.usage } else { Usage::default() };
    sample.records_tools = reply.records_tools;
    sample.turns.extend(reply.messages);
    ending.error = reply.error.or(ending.error.take());
    if reply.finish != Finish::Complete {
        ending.finish = reply.finish;
    }
}

/// Adds the columns that record how the reply came about.
fn add_records(sample: &mut Sample, row: &Row) -> Result<(), UiText> {
    let recorded = |key| Some(record(row, key).into_owned()).filter(|cell| !cell.is_null()).map(list);
    let calls = recorded(TOOL_CALLS);
    sample.records_tools |= calls.is_some() || !sample.extras.tools.is_empty();
    let tool_calls: Vec<_> = calls.iter().flatten().map(tool_call).collect();
    if tool_calls.iter().any(|call| call.name.is_empty()) {
        return Err(tr!(row_tool_calls_malformed));
    }
    if !tool_calls.is_empty() && sample.turns.iter().all(|turn| turn.tool_calls().is_empty()) {
        sample.turns.insert(0, Message::Assistant { text: String::new(), tool_calls });
    }
    sample.context = recorded(CONTEXT).map(|passages| passages.iter().map(text_of).collect());
    let time = |key| row.get(key).and_then(amount);
    sample.usage.seconds = time(SECONDS).or(time(MILLISECONDS).map(|milliseconds| milliseconds / 1000.0));
    Ok(())
}

/// Returns a cell that records something, or null. In CSV and workbooks, a list or an object is written as JSON.
fn record(row: &Row, key: Key) -> Cow<'_, Value> {
    let is_blank = |cell: &Value| is_empty(cell) || cell.as_str().is_some_and(|text| text.trim().is_empty());
    row.get(key).filter(|cell| !is_blank(cell)).map_or(Cow::Owned(Value::Null), embedded)
}

fn list(cell: Value) -> Vec<Value> {
    match cell {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        one => vec![one],
    }
}
