//! Collects a trace's tool calls. One call may appear in a model's reply, in a tool's span and in each later request.

use specprobe_types::{Message, ToolCall};

use super::span::Span;
use crate::log::json::embedded;
use crate::table::cell_text;

/// The distinct calls, in the order that they were made.
#[derive(Default)]
pub(super) struct Calls(Vec<Call>);

struct Call {
    /// The text that the model sent with the call.
    words: String,
    call: ToolCall,
    result: Option<String>,
    has_span: bool,
}

impl Calls {
    /// Adds the calls in a reply, which are new.
    pub fn add_reply(&mut self, messages: &[Message]) {
        self.add(messages, usize::MAX);
    }

    /// Adds the calls and results that a request repeats to the model.
    pub fn add_history(&mut self, messages: &[Message]) {
        self.add(messages, 0);
    }

    /// Adds a tool span's result to the model's matching call, or as a new call if there is none.
    pub fn add_span(&mut self, span: &Span) {
        let result = span
            .error
            .as_ref()
            .map(|error| format!("Error: {error}"))
            .unwrap_or_else(|| cell_text(span.output.clone()));
        let input = embedded(&span.input);
        // A decorator records a function's arguments as `args` and `kwargs`.
        let arguments =
            input.get("kwargs").filter(|_| input["args"].as_array().is_some_and(Vec::is_empty)).unwrap_or(&input);
        let fit = |known: &Call| match span.call_id.as_ref().filter(|_| !known.call.id.is_empty()) {
            _ if known.has_span => None,
            Some(id) => (*id == known.call.id).then_some(true),
            None => {
                (known.call.name == span.name).then(|| *embedded(&known.call.arguments.as_str().into()) == *arguments)
            }
        };
        match self
            .0
            .iter_mut()
            .rev()
            .filter_map(|known| Some((fit(known)?, known)))
            .max_by_key(|(is_exact, _)| *is_exact)
        {
            Some((_, known)) => (known.result, known.has_span) = (known.result.take().or(Some(result)), true),
            None => {
                let id = span.call_id.clone().unwrap_or_default();
                let call = ToolCall { id, name: span.name.clone(), arguments: cell_text(arguments.clone()) };
                self.0.push(Call { words: String::new(), call, result: Some(result), has_span: true });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_turns(self) -> Vec<Message> {
        let turns = |(Call { words, mut call, result, .. }, number): (Call, usize)| {
            if call.id.is_empty() {
                call.id = ToolCall::numbered_id(number);
            }
            let result = result.map(|text| Message::ToolResult { call_id: call.id.clone(), text });
            [Message::Assistant { text: words, tool_calls: vec![call] }].into_iter().chain(result)
        };
        self.0.into_iter().zip(1..).flat_map(turns).collect()
    }

    /// Adds the calls and results in `messages`. A call that matches a known one at index `from` or later is not added
    /// again.
    fn add(&mut self, messages: &[Message], mut from: usize) {
        let mut open = Vec::new();
        for message in messages {
            for (position, call) in message.tool_calls().iter().enumerate() {
                let is_same = |known: &Call| {
                    known.call.name == call.name && (known.call.id == call.id || known.call.id.is_empty())
                };
                let known = self.0.iter().enumerate().skip(from).find(|(_, known)| is_same(known)).map(|(at, _)| at);
                let at = known.unwrap_or_else(|| {
                    let words = if position == 0 { message.text().into() } else { String::new() };
                    self.0.push(Call { words, call: call.clone(), result: None, has_span: false });
                    self.0.len() - 1
                });
                from = from.max(at + 1);
                open.push((&call.id, at));
            }
            if let Message::ToolResult { call_id, text } = message
                && let Some(place) = open.iter().position(|(id, _)| call_id.is_empty() || *id == call_id)
            {
                // The result that the model was sent takes precedence over the one in the tool's span.
                self.0[open.remove(place).1].result = Some(text.clone());
            }
        }
    }
}
