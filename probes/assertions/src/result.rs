//! Converts a script's return value to a verdict, as promptfoo does.

use serde_json::Value;
use specprobe_checks::{Assertion, excerpt, say};
use specprobe_formats::promptfoo::js;
use specprobe_messages::line;
use specprobe_types::record::{Answer, Verdict};
use specprobe_types::text::Language;

use crate::fact::{self, Fact};

const REASON_WIDTH: usize = 400;

/// Converts a script's outcome to an answer. A script that throws or returns no valid result fails, even with `not-`.
pub(crate) fn answer(assertion: &Assertion, outcome: Result<Value, String>, language: Language) -> Answer {
    let returned = match outcome {
        Ok(returned) if assertion.base() == "python" => from_python(returned),
        Ok(returned) => returned,
        Err(error) => {
            let error = line(&error, REASON_WIDTH);
            return Answer::new(Verdict::Fail, say!(language, "the script threw {error}", "脚本抛出异常：{error}"));
        }
    };
    let shown = if returned.is_boolean() || returned.is_number() {
        returned.to_string()
    } else {
        excerpt(&returned.to_string())
    };
    let evidence = say!(language, "the script returned {shown}", "脚本返回 {shown}");
    let reaches = |score: f64| assertion.threshold.map(|threshold| score >= threshold);
    let (holds, score, evidence) =
        match (&returned, &returned["pass"], returned["score"].as_f64(), returned["reason"].as_str()) {
            (Value::Bool(holds), ..) => (*holds, None, evidence),
            (Value::Number(score), ..) => {
                let score = score.as_f64().unwrap_or_default();
                (reaches(score).unwrap_or(score > 0.0), Some(score), evidence)
            }
            (_, Value::Bool(holds), Some(score), Some(reason)) => {
                // The threshold applies to an explicit verdict only if the script is Python.
                let is_low = assertion.base() == "python" && reaches(score) == Some(false);
                let reason = if reason.trim().is_empty() || is_low { evidence } else { line(reason, REASON_WIDTH) };
                (*holds && !is_low, Some(score), reason)
            }
            _ => {
                let evidence = say!(
                    language,
                    "{evidence}, which is no boolean, no number, and no object with `pass`, `score` and `reason`",
                    "{evidence}，它不是布尔值、数字，也不是含有 `pass`、`score` 和 `reason` 的对象"
                );
                return Answer::new(Verdict::Fail, evidence);
            }
        };
    Answer { score, ..fact::answer(assertion, Ok(Fact { holds, evidence })) }
}

/// Normalizes a Python result, which may be text, and may use `pass_` because `pass` is a keyword.
fn from_python(returned: Value) -> Value {
    let mut result = match returned.as_str() {
        Some(word) if word.eq_ignore_ascii_case("true") => true.into(),
        Some(word) if word.eq_ignore_ascii_case("false") => false.into(),
        Some(json) if json.starts_with('{') => js::parse(json).unwrap_or(returned),
        Some(text) => js::leading_number(text).map_or(returned, Value::from),
        None => returned,
    };
    if let Some(pass) = result.get("pass_").filter(|_| result.get("pass").is_none()).cloned() {
        result["pass"] = pass;
    }
    result
}
