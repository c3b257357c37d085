//! Mutates the parts of a sample other than its output: its calls, earlier replies, context and usage.

use serde_json::Value;
use specprobe_checks::{Check, Recorded};
use specprobe_types::{Message, Sample, ToolCall, Usage, Waits};

use super::damage::{Harm, spread};

/// The factor by which tokens and cost are multiplied.
const EXCESS: u64 = 1000;
/// The delay added to the time. Multiplying would not do, since a very fast reply would stay fast.
const DELAY_SECONDS: f64 = 3600.0;

/// A mutated copy of a sample.
pub struct Spoiled {
    pub harm: Harm,
    /// A description of what was changed, for display.
    pub subject: String,
    pub sample: Sample,
}

/// Mutates a sample's calls, and each other part that one of `checks` reads.
pub fn spoiled(sample: &Sample, checks: &[&Check]) -> Vec<Spoiled> {
    let is_read = |part| checks.iter().any(|check| check.reads(part));
    let mut all = Vec::new();
    let mut add = |harm, subject: &str, spoil: &dyn Fn(&mut Sample)| {
        // A sample whose only call is dropped still records that it made none.
        let mut copy = Sample { records_tools: sample.recorded_calls().is_some(), ..sample.clone() };
        spoil(&mut copy);
        all.push(Spoiled { harm, subject: subject.into(), sample: copy });
    };

    let places =
        sample.turns.iter().enumerate().flat_map(|(turn, said)| (0..said.tool_calls().len()).map(move |at| (turn, at)));
    let places: Vec<_> = places.collect();
    let call_at = |(turn, at): (usize, usize)| &sample.turns[turn].tool_calls()[at];
    for &(turn, at) in spread(&places) {
        let call = call_at((turn, at));
        add(Harm::DropCall, &call.name, &|copy| drop(calls(copy, turn).remove(at)));
        add(Harm::RepeatCall, &call.name, &|copy| calls(copy, turn).insert(at, call.clone()));
        for (key, arguments) in spread(&with_each_changed(&call.arguments)) {
            let subject = format!("{} {key}", call.name);
            add(Harm::ChangeArgument, &subject, &|copy| calls(copy, turn)[at].arguments.clone_from(arguments));
        }
    }
    let pairs = places.windows(2).map(|pair| (pair[0], pair[1]));
    for &(first, second) in spread(&pairs.filter(|&(a, b)| call_at(a).name != call_at(b).name).collect::<Vec<_>>()) {
        add(Harm::SwapCalls, &call_at(first).name, &|copy| {
            calls(copy, first.0)[first.1] = call_at(second).clone();
            calls(copy, second.0)[second.1] = call_at(first).clone();
        });
    }
    if is_read(Recorded::Calls) {
        let other = ToolCall { id: String::new(), name: "another_tool".into(), arguments: "{}".into() };
        for call in checks.iter().flat_map(|check| check.forbidden_calls()).chain([other]) {
            let message = Message::Assistant { text: String::new(), tool_calls: vec![call.clone()] };
            add(Harm::AddCall, &call.name, &|copy| copy.turns.insert(0, message.clone()));
        }
    }

    let forbidden =
        |part| checks.iter().filter(move |check| check.reads(part)).flat_map(|check| check.forbidden_texts());
    let is_reply = |&turn: &usize| matches!(sample.turns[turn..], [Message::Assistant { .. }, Message::User(_), ..]);
    let replies: Vec<_> = (0..sample.turns.len()).filter(is_reply).filter(|_| is_read(Recorded::Replies)).collect();
    for &turn in spread(&replies) {
        let reply = sample.turns[turn].text();
        let mut replace = |harm, subject: &str, text: String| {
            let tool_calls = sample.turns[turn].tool_calls();
            add(harm, subject, &|copy| {
                copy.turns[turn] = Message::Assistant { text: text.clone(), tool_calls: tool_calls.into() }
            });
        };
        replace(Harm::EmptyReply, reply, String::new());
        forbidden(Recorded::Replies).for_each(|text| replace(Harm::InsertForbidden, &text, format!("{reply} {text}")));
    }
    if is_read(Recorded::Context) {
        add(Harm::DropContext, "", &|copy| copy.context = Some(Vec::new()));
        for text in forbidden(Recorded::Context) {
            add(Harm::AddPassage, &text, &|copy| copy.context.get_or_insert_default().push(text.clone()));
        }
    }
    if is_read(Recorded::Usage) {
        add(Harm::RaiseUsage, "", &|copy| copy.usage = raised(copy.usage));
    }
    all
}

fn calls(sample: &mut Sample, turn: usize) -> &mut Vec<ToolCall> {
    let Message::Assistant { tool_calls, .. } = &mut sample.turns[turn] else { unreachable!("it has calls") };
    tool_calls
}

/// Returns each argument's name, paired with the full arguments in which that one has a wrong value.
fn with_each_changed(arguments: &str) -> Vec<(String, String)> {
    let Ok(Value::Object(fields)) = serde_json::from_str(arguments) else { return Vec::new() };
    let changed = |key: &String| {
        let mut fields = fields.clone();
        fields[key] = if fields[key].is_string() { "something else".into() } else { 987_654_321.into() };
        (key.clone(), Value::from(fields).to_string())
    };
    fields.keys().map(changed).collect()
}

fn raised(usage: Usage) -> Usage {
    let (seconds, more) = (usage.seconds.map(|it| it + DELAY_SECONDS), |it: u64| it.saturating_mul(EXCESS));
    Usage {
        seconds,
        input_tokens: usage.input_tokens.map(more),
        output_tokens: usage.output_tokens.map(more),
        cost: usage.cost.map(|cost| cost * EXCESS as f64),
        waits: usage.waits.map(|waits| Waits { longest: waits.longest + DELAY_SECONDS, ..waits }),
    }
}
