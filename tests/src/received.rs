//! A request that the fake server received.

use std::io::{self, BufRead, Read};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Received {
    /// How many requests came before it.
    pub index: usize,
    pub path: String,
    /// The body, or null if it was not JSON.
    pub body: Value,
    headers: Vec<(String, String)>,
}

impl Received {
    pub(crate) fn read(reader: &mut impl BufRead) -> io::Result<Option<Self>> {
        let head: Vec<_> = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(None) };
        let fields = head[1..].iter().filter_map(|line| line.split_once(':'));
        let headers = fields.map(|(name, value)| (name.to_lowercase(), value.trim().into())).collect();
        let mut request = Self { index: 0, path: path.into(), body: Value::Null, headers };
        let length = request.header("content-length").map_or(0, |length| length.parse().unwrap());
        let mut body = Vec::new();
        if reader.take(length).read_to_end(&mut body)? < length as usize {
            return Ok(None);
        }
        request.body = serde_json::from_slice(&body).unwrap_or_default();
        Ok(Some(request))
    }

    /// Returns a header's value. `name` must be in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found == name).map(|(_, value)| value.as_str())
    }

    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    pub fn system(&self) -> String {
        text_of(
            self.messages().find(|message| message["role"] == "system").map_or(&self.body["system"], |m| &m["content"]),
        )
    }

    /// Returns the text of the last message, which is the user's or a tool's result.
    pub fn prompt(&self) -> String {
        self.messages()
            .last()
            .map(|message| text_of(message.get("output").unwrap_or(&message["content"])))
            .unwrap_or_default()
    }

    /// Returns the texts to embed.
    pub fn inputs(&self) -> Vec<&str> {
        self.body["input"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub fn wants_stream(&self) -> bool {
        self.body["stream"] == true
    }

    pub(crate) fn messages(&self) -> impl Iterator<Item = &Value> {
        self.body.get("messages").unwrap_or(&self.body["input"]).as_array().into_iter().flatten()
    }
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            blocks.iter().map(|block| text_of(block.get("text").unwrap_or(&block["content"]))).collect()
        }
        _ => String::new(),
    }
}
