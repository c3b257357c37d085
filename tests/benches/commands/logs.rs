//! Seeded logs of a given size, written a row at a time.

use std::fs::File;
use std::io::{BufWriter, Write};

use serde_json::{Value, json};
use specprobe_tests::Project;

use crate::inputs::Writer;

/// How many distinct texts the rows draw from. Each question is still unique, since it starts with the row's number.
const TEXTS: usize = 997;

/// Builds a row from its number, the user's question and the model's reply.
pub type Format = fn(usize, &str, &str) -> Value;

pub fn spec() -> Value {
    json!({"goal": "Answer", "acceptance": ["Contains \"order\"", "At most 150 words", "不得出现“建议买入”"]})
}

/// Writes about `bytes` of rows, each with about `words` words of text.
pub fn write(project: &Project, name: &str, bytes: usize, words: usize, format: Format) {
    let mut writer = Writer::new(9);
    let texts: Vec<_> = (0..TEXTS).map(|n| [words / 3, words * 2 / 3].map(|count| writer.sentence(n, count))).collect();
    let (mut file, mut written) = (BufWriter::new(File::create(project.path(name)).unwrap()), 0);
    for (n, [question, reply]) in texts.iter().cycle().enumerate() {
        let row = format!("{}\n", format(n, &format!("Order {n}: {question}"), reply));
        written += row.len();
        if written > bytes {
            break;
        }
        file.write_all(row.as_bytes()).unwrap();
    }
    file.flush().unwrap();
}

/// A Chat Completions request with its response.
pub fn request(_: usize, question: &str, reply: &str) -> Value {
    let messages =
        json!([{"role": "system", "content": "You answer for a shop."}, {"role": "user", "content": question}]);
    let choice = json!({"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"});
    json!({"request": {"model": "shop", "messages": messages}, "response": {"choices": [choice]}})
}

/// An OpenTelemetry GenAI trace of one call, in OTLP JSON.
pub fn trace(n: usize, question: &str, reply: &str) -> Value {
    let messages = |role, text| json!([{"role": role, "parts": [{"type": "text", "content": text}]}]).to_string();
    let attributes = [
        ("gen_ai.operation.name", "chat".into()),
        ("gen_ai.input.messages", messages("user", question)),
        ("gen_ai.output.messages", messages("assistant", reply)),
    ];
    let attributes = attributes.map(|(key, text)| json!({"key": key, "value": {"stringValue": text}}));
    let (trace, span) = (format!("{:032x}", n + 1), format!("{:016x}", n + 1));
    let span = json!({"traceId": trace, "spanId": span, "name": "chat", "attributes": attributes, "startTimeUnixNano": "1000000000", "endTimeUnixNano": "2000000000"});
    json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]})
}
