//! Substitutes a case's variables into tool call tests. A variable may list the expected calls.

use serde_json::Value;
use specprobe_types::{Variable, Vars};

use super::{Calls, Json, Test, Text};

const NAME_KEYS: [&str; 5] = ["name", "tool", "tool_name", "function", "工具"];
const ARGUMENT_KEYS: [&str; 7] = ["arguments", "args", "input", "parameters", "params", "input_parameters", "参数"];
/// The cell values that mean that no call is expected.
const NO_TOOL: [&str; 3] = ["none", "无", "無"];

impl Calls {
    /// Binds the variables. If the tool is a variable that lists several calls, returns one `Calls` for each.
    pub(super) fn bind_each(&self, vars: &Vars) -> Vec<Self> {
        let bind = |json: &Option<Json>| json.as_ref().map(|json| json.bind(vars));
        let bound = Self {
            tool: self.tool.clone(),
            with: bind(&self.with),
            arguments: bind(&self.arguments),
            filter: self.filter.as_ref().map(|filter| filter.bind(vars)),
            bounds: self.bounds.bind(vars),
        };
        let Some(variable) = self.tool.as_ref().and_then(|tool| tool.variable(vars)) else {
            return vec![Self { tool: self.tool.as_ref().map(|tool| tool.bind(vars)), ..bound }];
        };
        let call = |(tool, arguments): (Text, Option<Json>)| Self {
            tool: Some(tool),
            arguments: arguments.or_else(|| bound.arguments.clone()),
            ..bound.clone()
        };
        listed(&variable).map_or_else(|| vec![bound.clone()], |calls| calls.into_iter().map(call).collect())
    }
}

/// Binds a test of several calls. If the case expects no calls, the test forbids all calls.
pub(super) fn bind_all(calls: &[Calls], vars: &Vars, test: impl Fn(Vec<Calls>) -> Test) -> Test {
    let calls: Vec<_> = calls.iter().flat_map(|calls| calls.bind_each(vars)).collect();
    if calls.is_empty() { Test::Calls(Box::new(Calls::none())) } else { test(calls) }
}

/// Parses comma-separated tool names, or JSON with one or more calls. Returns `None` if the value is blank or invalid.
fn listed(variable: &Variable) -> Option<Vec<(Text, Option<Json>)>> {
    let text = variable.trim();
    if NO_TOOL.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return Some(Vec::new());
    }
    if !text.starts_with(['[', '{']) {
        let names = text.split([',', '，', '、', ';', '\n']).filter(|name| !name.trim().is_empty());
        return names.map(|name| call(&name.into())).collect::<Option<_>>().filter(|calls: &Vec<_>| !calls.is_empty());
    }
    match serde_json::from_str(text).ok()? {
        Value::Array(calls) => calls.iter().map(call).collect(),
        one => Some(vec![call(&one)?]),
    }
}

/// Parses a tool name, or a call in the format of saved outputs or the common APIs.
fn call(written: &Value) -> Option<(Text, Option<Json>)> {
    let written = written.get("function").filter(|inner| inner.is_object()).unwrap_or(written);
    let name = written.as_str().or_else(|| NAME_KEYS.iter().find_map(|key| written.get(key)?.as_str()))?.trim();
    let arguments = match ARGUMENT_KEYS.iter().find_map(|key| written.get(key)) {
        None | Some(Value::Null) => None,
        Some(Value::String(json)) => Some(Json::literal(&serde_json::from_str(json).ok()?)),
        Some(arguments) => Some(Json::literal(arguments)),
    };
    (!name.is_empty()).then(|| (Text::literal(name), arguments))
}
