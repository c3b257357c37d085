//! The functions that build demands on tool calls and usage, and comparisons with a case's answer key.

use serde_json::{Map, Value};
use specprobe_checks::{Allowance, Bounds, Calls, Check, Near, Number, Step, Test, Text, Unit};
use specprobe_types::Template;
use specprobe_types::answer_key::lists_calls;

use super::texts::template;
use super::{Call, Function, named};
use crate::lower::whole;
use crate::meaning::{Joint, Meaning, Relation, Tool};
use crate::requirement::Demand;

/// Adjective endings. A word with one describes a tool rather than naming it, as in "the cheapest tool".
const ADJECTIVE_ENDINGS: [&str; 12] =
    ["est", "ous", "ive", "ble", "al", "ant", "ent", "ful", "ary", "ic", "less", "ing"];

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        // Text that is not a valid tool name may be a description of a tool, even in quotation marks.
        "tool" => |call| {
            call.at(0).map(|name| {
                let is_sure = is_name(name.text()?) || Template(name.text()?).placeholders().next().is_some();
                tool(name, template(name).filter(|_| !is_sure))
            })
        },
        "maybe_tool" => |call| call.at(0).map(|name| tool(name, template(name))),
        "described_tool" => {
            |call| call.at(0).map(|words| tool(words, Some(Text::template(format!("{} tool", words.text()?)))))
        }
        "any_tool" => |_| Some(Meaning::Tool(Box::new(Tool { calls: Calls::default(), unsure: None }))),
        // Only the variable's name shows that it lists tools, rather than a person to call.
        "listed_tools" => |call| {
            let variable = Template(call.at(0).text()?).leading_placeholder()?;
            lists_calls(variable.name).then(|| tool(call.at(0), None))?
        },
        "description" => |call| {
            let is_adjective = |word: &str| ADJECTIVE_ENDINGS.iter().any(|ending| word.ends_with(ending));
            (!call.words.split(' ').any(is_adjective)).then(|| Meaning::Text(call.words.into()))
        },
        // A name such as `heap.Init` or `sort()` refers to code, since tool names cannot contain those characters.
        "code_name" => |call| is_name(call.at(0).text()?).then(|| call.at(0).clone()),
        "either" => |call| Some(Meaning::List(call.items().cloned().collect(), Some(Joint::Or))),
        "argument" => |call| {
            let argument = (call.at(0).text()?.to_owned(), call.at(1).text()?.into());
            Some(Meaning::Json(Value::Object(Map::from_iter([argument]))))
        },
        "json" => |call| Some(Meaning::Json(call.at(0).text()?.into())),
        "with" => with,
        "call_of" => |call| {
            let Tool { calls, unsure } = call.at(0).tool()?;
            let name = calls.tool.clone()?;
            let guard = unsure.clone().map(|words| Step::IfTools(vec![words]));
            Some(Meaning::Place(guard.into_iter().chain([Step::Call(name)]).collect()))
        },

        "calls" => |call| call.at(0).map(|tool| counted(tool, call.at(1))),
        "calls_only" => |call| of_tools(call, |all| Some(Test::CallsOnly(all))),
        // "Calls only X" may or may not require a call, so a sample with no calls goes to the judge.
        "calls_just" => |call| {
            let each = [Step::Each(Unit::ToolCalls).if_present()];
            of_tools(call, |all| Some(Check::from(Test::CallsOnly(all)).within(&each)))
        },
        "calls_exactly" => |call| of_tools(call, |all| (!call.at(0).is_choice()).then_some(Test::CallsExactly(all))),
        "calls_in_order" => |call| of_tools(call, |all| (!call.at(0).is_choice()).then_some(Test::CallsInOrder(all))),
        "after" => |call| of_tools(call, |all| Some(Test::InOrder(places(&all)?.into()))),
        // "Calls A before B" may or may not require B.
        "before" => |call| {
            of_tools(call, |all| places(&all).map(|[first, second]| Test::InOrder(vec![first, second.if_present()])))
        },
        // The arguments are the later tool, then the tool that must be called before it.
        "only_after" => |call| {
            of_tools(call, |all| {
                let [later, earlier] = places(&all)?;
                let never = Test::Not(Box::new(Test::Calls(Box::new(all[0].clone())).into()));
                Some(Test::Any(vec![never.into(), Test::InOrder(vec![earlier, later]).into()]))
            })
        },

        "context" => |_| Some(Meaning::Place(vec![Step::Context])),
        "usage" => |call| {
            let bounds = Bounds { in_full: false, ..call.at(1).amount().filter(|it| !it.is_bare)?.bounds.clone() };
            test(Test::Usage(Box::new(Allowance { of: named(call.at(0).text()?), bounds })))
        },
        // These two accept an amount only if its size makes clear what it measures.
        "if_at_most" => |call| (stated(call.at(0))? <= call.at(1).fixed()?).then(|| call.at(0).clone()),
        "if_above" => |call| {
            let is_large = stated(call.at(0)).is_none_or(|number| Some(number) > call.at(1).fixed());
            is_large.then(|| call.at(0).clone())
        },

        "answer_key" => |call| {
            let name = call.words.to_lowercase().replace('的', "");
            Some(Meaning::Text(format!("{{{{@{name}}}}}")))
        },
        "is_label" => |call| test(Test::Label(template(call.at(0))?)),
        "equals_json" => |call| test(Test::EqualsJson(Value::from(call.at(0).text()?).into())),
        "percent" => |call| Some(Meaning::Percent(call.at(0).quantity()?.number.clone())),
        "near" => near,
        _ => return None,
    })
}

fn test(test: Test) -> Option<Meaning> {
    Some(Meaning::Demand(Demand::Test(test)))
}

fn is_name(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn tool(name: &Meaning, unsure: Option<Text>) -> Option<Meaning> {
    Some(Meaning::Tool(Box::new(Tool { calls: template(name)?.into(), unsure })))
}

/// Adds argument constraints to a tool. Takes the tool, then a list of argument values and demands on the arguments.
fn with(call: &Call) -> Option<Meaning> {
    let (mut tool, mut values, mut demands) = (call.at(0).tool()?.clone(), None::<Value>, Vec::new());
    for argument in call.at(1).items() {
        match (argument, &mut values) {
            (Meaning::Json(value), None) => values = Some(value.clone()),
            (Meaning::Json(more), Some(known)) => known.as_object_mut()?.extend(more.as_object()?.clone()),
            _ => demands.push(argument.demand()?),
        }
    }
    tool.calls.with = values.map(Into::into);
    if !demands.is_empty() {
        tool.calls.filter = Some(whole(&Demand::All(demands), None)?);
    }
    (!call.at(1).is_choice()).then(|| Meaning::Tool(Box::new(tool)))
}

fn counted(tool: &Meaning, times: &Meaning) -> Option<Meaning> {
    let tool = tool.tool()?;
    let bounds = times.amount().map(|amount| amount.bounds.clone()).unwrap_or_default();
    let test = Test::Calls(Box::new(Calls { bounds, ..tool.calls.clone() }));
    Some(Meaning::Demand(Demand::Tools { check: test.into(), unsure: tool.unsure.clone().into_iter().collect() }))
}

/// Builds a single demand from all the tools in the call's arguments.
fn of_tools<T: Into<Check>>(call: &Call, make: impl Fn(Vec<Calls>) -> Option<T>) -> Option<Meaning> {
    let tools = call.items().map(Meaning::tool).collect::<Option<Vec<_>>>()?;
    let check = make(tools.iter().map(|tool| tool.calls.clone()).collect())?.into();
    Some(Meaning::Demand(Demand::Tools {
        check,
        unsure: tools.iter().filter_map(|tool| tool.unsure.clone()).collect(),
    }))
}

/// Returns the steps that select the calls of two tools, or `None` unless there are two, each given only by name.
fn places(all: &[Calls]) -> Option<[Step; 2]> {
    let place = |calls: &Calls| calls.tool.clone().filter(|name| *calls == name.clone().into()).map(Step::Call);
    all.iter().map(place).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Returns the number in an amount, or `None` if it is a variable.
fn stated(amount: &Meaning) -> Option<f64> {
    let Bounds { min, above, max, below, exactly, about, .. } = &amount.amount()?.bounds;
    [max, below, min, above, exactly, about].into_iter().flatten().next()?.fixed()
}

/// Builds a `near` test. Takes the target, an optional tolerance, and an optional relation such as "less than".
fn near(call: &Call) -> Option<Meaning> {
    let to = match call.at(0) {
        Meaning::Number(quantity) => quantity.number.clone(),
        variable => Number::Variable(Text::template(variable.text()?)),
    };
    let within = call.at(1).quantity().map(|quantity| quantity.number.clone());
    let percent = if let Meaning::Percent(percent) = call.at(1) { Some(percent.clone()) } else { None };
    let strictly = match call.at(2) {
        Meaning::Nothing | Meaning::Relation(Relation::Max) => false,
        Meaning::Relation(Relation::Below) => true,
        _ => return None,
    };
    test(Test::Near(Box::new(Near { to, within, percent, strictly, unit: String::new() })))
}
