//! A model's reply in each wire format, whole or as a stream. Every reply reports 10 tokens in and 5 out.

use serde_json::{Value, json};

use crate::received::Received;

pub(crate) struct Chat<'a> {
    pub request: &'a Received,
    pub text: &'a str,
    pub tool_calls: &'a [(String, Value)],
    /// The finish reason, by its Chat Completions name.
    pub finish: Option<&'a str>,
    pub model: Option<&'a str>,
}

impl Chat<'_> {
    pub fn whole(&self) -> Value {
        let mut reply = match self.format() {
            "messages" => self.message(),
            "responses" => self.response(),
            _ => self.completion(),
        };
        reply["id"] = format!("reply-{}", self.request.index).into();
        reply["model"] = self.model.unwrap_or(self.request.model()).into();
        reply
    }

    /// Returns each event as it is sent. Text and arguments are split in two.
    pub fn events(&self) -> Vec<String> {
        let named = |event: Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap());
        match self.format() {
            "messages" => message_events(self.whole()).into_iter().map(named).collect(),
            "responses" => response_events(self.whole(), self.text).into_iter().map(named).collect(),
            _ => {
                let chunks =
                    completion_chunks(self.whole(), self.request.body["stream_options"]["include_usage"] == true);
                chunks.iter().map(|chunk| format!("data: {chunk}\n\n")).chain(["data: [DONE]\n\n".into()]).collect()
            }
        }
    }

    fn format(&self) -> &str {
        self.request.path.split('?').next().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
    }

    fn finish(&self) -> &str {
        self.finish.unwrap_or(if self.tool_calls.is_empty() { "stop" } else { "tool_calls" })
    }

    fn calls(&self) -> impl Iterator<Item = (String, &String, &Value)> {
        let calls = self.tool_calls.iter().enumerate();
        calls.map(|(n, (name, input))| (format!("call-{}-{n}", self.request.index), name, input))
    }

    fn completion(&self) -> Value {
        let calls = self.calls().map(|(id, name, input)| {
            json!({"id": id, "type": "function", "function": {"name": name, "arguments": input.to_string()}})
        });
        let message = json!({"role": "assistant", "content": self.text, "tool_calls": calls.collect::<Value>()});
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 5});
        json!({"choices": [{"message": message, "finish_reason": self.finish()}], "usage": usage})
    }

    fn message(&self) -> Value {
        let stop_reason = match self.finish() {
            "stop" => "end_turn",
            "length" => "max_tokens",
            "tool_calls" => "tool_use",
            "content_filter" => "refusal",
            other => other,
        };
        let uses =
            self.calls().map(|(id, name, input)| json!({"type": "tool_use", "id": id, "name": name, "input": input}));
        let said = (!self.text.is_empty()).then(|| json!({"type": "text", "text": self.text}));
        let content: Value = said.into_iter().chain(uses).collect();
        json!({"content": content, "stop_reason": stop_reason, "usage": {"input_tokens": 10, "output_tokens": 5}})
    }

    fn response(&self) -> Value {
        let (status, reason) = match self.finish() {
            "stop" | "tool_calls" => ("completed", None),
            "length" => ("incomplete", Some("max_output_tokens")),
            other => ("incomplete", Some(other)),
        };
        let calls = self.calls().map(|(id, name, input)| {
            json!({"type": "function_call", "id": "item", "call_id": id, "name": name, "arguments": input.to_string()})
        });
        let said = json!({"type": "message", "content": [{"type": "output_text", "text": self.text}]});
        let output: Value = [json!({"type": "reasoning", "summary": []}), said].into_iter().chain(calls).collect();
        let usage = json!({"input_tokens": 10, "output_tokens": 5});
        json!({"status": status, "error": null, "incomplete_details": {"reason": reason}, "output": output, "usage": usage})
    }
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

fn completion_chunks(whole: Value, has_usage: bool) -> Vec<Value> {
    let choice = &whole["choices"][0];
    let mut deltas = vec![json!({"role": "assistant", "content": null, "reasoning_content": "Hm"})];
    deltas.extend(halves(choice["message"]["content"].as_str().unwrap()).map(|half| json!({"content": half})));
    for (index, call) in choice["message"]["tool_calls"].as_array().unwrap().iter().enumerate() {
        let [first, second] = halves(call["function"]["arguments"].as_str().unwrap());
        let opening = json!({"index": index, "id": call["id"], "function": {"name": call["function"]["name"], "arguments": first}});
        let rest = json!({"index": index, "function": {"arguments": second}});
        deltas.extend([opening, rest].map(|piece| json!({"tool_calls": [piece]})));
    }
    let chunk = |choices: Value, usage: &Value| json!({"id": whole["id"], "model": whole["model"], "choices": choices, "usage": usage});
    let going = deltas.into_iter().map(|delta| json!([{"index": 0, "delta": delta, "finish_reason": null}]));
    let ending = json!([{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]);
    let chunks = going.chain([ending]).map(|choices| chunk(choices, &Value::Null));
    chunks.chain(has_usage.then(|| chunk(json!([]), &whole["usage"]))).collect()
}

fn message_events(whole: Value) -> Vec<Value> {
    let usage = json!({"input_tokens": 10, "output_tokens": 1});
    let opening =
        json!({"id": whole["id"], "model": whole["model"], "content": [], "stop_reason": null, "usage": usage});
    let mut events = vec![json!({"type": "message_start", "message": opening}), json!({"type": "ping"})];
    for (index, mut block) in whole["content"].as_array().unwrap().iter().cloned().enumerate() {
        let deltas = if block["type"] == "text" {
            let text = std::mem::replace(&mut block["text"], json!(""));
            halves(text.as_str().unwrap()).map(|half| json!({"type": "text_delta", "text": half}))
        } else {
            let input = std::mem::replace(&mut block["input"], json!({})).to_string();
            halves(&input).map(|half| json!({"type": "input_json_delta", "partial_json": half}))
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(deltas.map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let ending =
        json!({"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": {"output_tokens": 5}});
    events.extend([ending, json!({"type": "message_stop"})]);
    events
}

fn response_events(whole: Value, text: &str) -> Vec<Value> {
    let mut events = vec![json!({"type": "response.created", "response": {"status": "in_progress", "output": []}})];
    events.extend(halves(text).map(|half| json!({"type": "response.output_text.delta", "delta": half})));
    let items = whole["output"].as_array().unwrap().iter();
    events.extend(items.map(|item| json!({"type": "response.output_item.done", "item": item})));
    events.push(json!({"type": format!("response.{}", whole["status"].as_str().unwrap()), "response": whole}));
    events
}
