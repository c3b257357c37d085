//! A fake judge that follows the reply format, so that a test only says what it thinks of each question.

use serde_json::{Value, json};

use crate::{Received, Response};

/// A judge's answer to one question, and its quote.
pub type Opinion = (&'static str, Option<&'static str>);

impl Received {
    pub fn is_for_judge(&self) -> bool {
        !self.questions().is_empty()
    }

    /// Returns the output that the judge is shown.
    pub fn judged_output(&self) -> String {
        self.judged_part("output").unwrap_or_default()
    }

    /// Returns a marked part of what the judge is shown, such as `context`.
    pub fn judged_part(&self, name: &str) -> Option<String> {
        let message = self.judge_message();
        let seal = message.split_once("plum-")?.1.split('\\').next()?;
        let (_, rest) = message.split_once(&format!("<{name} {seal}>\n"))?;
        Some(rest.split_once(&format!("\n</{name} {seal}>"))?.0.into())
    }

    /// Returns the questions, each as `{id, type, question}`. The first two are the controls.
    pub fn questions(&self) -> Vec<Value> {
        let lines = self.judge_message().strip_prefix("Questions:\n").unwrap_or_default().lines();
        lines.map_while(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Returns the reply of a judge that gets the controls right and answers the rest with `opinion`.
    pub fn judgment(&self, opinion: impl Fn(&str) -> Opinion) -> Value {
        let output = self.judged_output();
        let ending = &output[output.floor_char_boundary(output.len().saturating_sub(30))..];
        let statement = |(position, question): (usize, &Value)| {
            let (answer, quote) = match position {
                0 => ("no", None),
                1 if ending.is_empty() => ("none", None),
                1 => ("found", Some(ending)),
                _ => opinion(question["question"].as_str().unwrap()),
            };
            json!({"id": question["id"], "quote": quote, "reason": "So it reads.", "answer": answer})
        };
        json!({"answers": self.questions().iter().enumerate().map(statement).collect::<Value>()})
    }

    fn judge_message(&self) -> &str {
        let first = self.messages().find(|message| message["role"] == "user");
        first.and_then(|message| message["content"].as_str()).unwrap_or_default()
    }
}

impl Response {
    /// See [`Received::judgment`].
    pub fn judging(request: &Received, opinion: impl Fn(&str) -> Opinion) -> Self {
        Self::text(request.judgment(opinion))
    }
}
