//! The tools that a spec or a case offers, and the schema of a reply.

use serde_json::{Map, Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::OfferedTool;

use super::keys::{self, Key};
use crate::table::cell_text;

const DESCRIPTION: Key = &["description", "描述", "说明"];
const PARAMETERS: Key = &["parameters", "input schema", "参数"];
const RESULT: Key = &["result", "结果"];
/// Keys of an API's tool format that are accepted but not passed to the model.
const TRANSPORT: Key = &["type", "strict", "cache control"];
/// The maximum length of a tool name that the APIs accept.
const NAME_LENGTH: usize = 64;

/// Reads a list of tools, each in OpenAI's or Anthropic's format. A tool with the same name as one in `earlier`
/// inherits any fields that it omits.
pub(super) fn read(list: &Value, earlier: &[OfferedTool]) -> Result<Vec<OfferedTool>, UiText> {
    let mut tools = Vec::<OfferedTool>::new();
    for written in list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice) {
        let tool = tool(written.as_object().ok_or_else(|| tr!(tools_malformed))?, earlier)?;
        if tools.iter().any(|other| other.name == tool.name) {
            return Err(tr!(tool_twice, name = tool.name));
        }
        tools.push(tool);
    }
    Ok(tools)
}

/// Reads a case's tools: a list like the spec's, or a map from the spec's tool names to their results. Returns `None`
/// if the value is an ordinary variable.
pub(super) fn of_case(written: &Value, offered: &[OfferedTool]) -> Result<Option<Vec<OfferedTool>>, UiText> {
    let is_tool = |item: &Value| {
        let mut names = item.as_object().into_iter().flatten().map(|(key, _)| key);
        item["function"].is_object() || names.any(|key| keys::recognise(key, &[PARAMETERS, RESULT]).is_some())
    };
    let replaced = |(name, result): (&String, &Value)| {
        let tool = offered.iter().find(|tool| tool.name == *name).ok_or_else(|| tr!(tool_not_offered, name))?;
        Ok(OfferedTool { result: result_text(result), ..tool.clone() })
    };
    match written {
        Value::Array(items) if items.iter().any(is_tool) => read(written, offered).map(Some),
        _ if offered.is_empty() => Ok(None),
        Value::Array(items) if items.iter().all(Value::is_object) => read(written, offered).map(Some),
        Value::Object(_) if is_tool(written) => read(written, offered).map(Some),
        Value::Object(results) => results.iter().map(replaced).collect::<Result<_, _>>().map(Some),
        _ => Err(tr!(case_tools_malformed)),
    }
}

fn tool(written: &Map<String, Value>, earlier: &[OfferedTool]) -> Result<OfferedTool, UiText> {
    let inner = written.get("function").and_then(Value::as_object);
    let outer = written.iter().filter(|(key, _)| inner.is_none() || *key != "function");
    let known = [keys::NAME, DESCRIPTION, PARAMETERS, RESULT, TRANSPORT];
    let fields: Vec<_> = outer
        .chain(inner.into_iter().flatten())
        .map(|(key, value)| (keys::recognise(key, &known), key, value))
        .collect();
    let get = |key: Key| fields.iter().find(|(known, ..)| *known == Some(key)).map(|&(.., value)| value);
    let name = get(keys::NAME).and_then(Value::as_str).ok_or_else(|| tr!(tools_malformed))?;
    if let Some((_, key, value)) = fields.iter().find(|(known, ..)| known.is_none()) {
        return Err(if value.is_null() {
            tr!(message_cut_at_comma, rest = *key)
        } else {
            tr!(tool_unknown_key, name, key = *key)
        });
    }
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    if name.is_empty() || name.len() > NAME_LENGTH || !name.chars().all(is_allowed) {
        return Err(tr!(tool_name_invalid, name, limit = NAME_LENGTH));
    }
    let same = earlier.iter().find(|tool| tool.name == name);
    if same.is_none() && !earlier.is_empty() && get(DESCRIPTION).or(get(PARAMETERS)).is_none() {
        return Err(tr!(tool_not_offered, name));
    }
    let parameters = match get(PARAMETERS).filter(|given| !given.is_null()) {
        Some(given) if *given != json!({}) => Some(given)
            .filter(|given| given["type"] == "object")
            .ok_or_else(|| tr!(tool_parameters_invalid, name))?
            .clone(),
        _ => same.map_or_else(|| json!({"type": "object", "properties": {}}), |same| same.parameters.clone()),
    };
    let description = get(DESCRIPTION).map(|text| cell_text(text.clone()).trim().to_owned());
    Ok(OfferedTool {
        name: name.into(),
        description: description.or(same.map(|same| same.description.clone())).unwrap_or_default(),
        parameters,
        result: get(RESULT).map_or_else(|| same?.result.clone(), result_text),
    })
}

fn result_text(result: &Value) -> Option<String> {
    (!result.is_null()).then(|| cell_text(result.clone()).trim().into())
}

/// Reads a JSON Schema, which may be wrapped as in OpenAI's `response_format`.
pub(super) fn reply_schema(written: &Value) -> Result<Value, UiText> {
    let unwrapped = written.get("json_schema").unwrap_or(written);
    let schema = unwrapped.get("schema").unwrap_or(unwrapped);
    if schema["type"] == "json_object" {
        return Ok(json!({"type": "object"}));
    }
    let is_schema =
        ["type", "properties", "anyOf", "oneOf", "allOf", "$ref", "enum"].iter().any(|key| schema.get(key).is_some());
    if is_schema { Ok(schema.clone()) } else { Err(tr!(reply_schema_malformed)) }
}

pub(super) fn write(OfferedTool { name, description, parameters, result }: &OfferedTool) -> Value {
    let description = (!description.is_empty()).then(|| ("description", json!(description)));
    let fields = [("name", json!(name))].into_iter().chain(description).chain([("parameters", parameters.clone())]);
    fields.chain(result.as_ref().map(|result| ("result", json!(result)))).collect()
}
