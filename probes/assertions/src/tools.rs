//! `is-valid-openai-tools-call`: whether an output consists of valid calls to the tools that its provider offered.

use serde_json::{Value, json};
use specprobe_checks::{excerpt, say};
use specprobe_formats::promptfoo::js;
use specprobe_types::Sample;
use specprobe_types::text::Language;

use crate::details::Details;
use crate::fact::{Fact, Found};
use crate::json;

pub(crate) fn are_valid(output: &str, sample: &Sample, language: Language) -> Found {
    let Value::Array(tools) = Details::of(sample).tools else {
        return Err(say!(language, "no provider offered tools for this output", "没有提供方为此输出提供工具"));
    };
    let output = js::parse(output).unwrap_or_default();
    let calls = output.get("tool_calls").unwrap_or(&output).as_array().map_or(&[][..], Vec::as_slice);
    let mut fact =
        Fact { holds: false, evidence: say!(language, "the output is no tool call", "输出不是工具调用") };
    for call in calls.iter().map(|call| &call["function"]) {
        let name = excerpt(&js::text(&call["name"]));
        let Some(tool) = tools.iter().map(|tool| &tool["function"]).find(|tool| tool["name"] == call["name"]) else {
            let evidence = say!(language, "no tool is called {name}", "没有名为 {name} 的工具");
            return Ok(Fact { holds: false, evidence });
        };
        let none = json!({"type": "object", "additionalProperties": false});
        let schema = tool.get("parameters").unwrap_or(&none);
        let Fact { holds, evidence } = json::is_json(schema, &js::text(&call["arguments"]), language)?;
        fact = Fact { holds, evidence: format!("{name}: {evidence}") };
        if !holds {
            break;
        }
    }
    Ok(fact)
}
