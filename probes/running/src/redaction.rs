//! Masks secrets in a trial and its sample after scoring, before either is stored or shown.

use serde_json::{Value, json};
use specprobe_types::record::{Rubric, Trial};
use specprobe_types::secrets::Secrets;
use specprobe_types::{MASK, Message, Sample, ToolCall};

/// Masks the secrets in a trial's answers. Returns the masked sample, or `None` if it had no secrets.
pub fn redact(secrets: &Secrets, trial: &mut Trial, sample: &Sample) -> Option<Sample> {
    if secrets.is_empty() {
        return None;
    }
    let leaked = secrets_in(secrets, sample);
    // Evidence may quote a probe whose body was dropped from the rubric for holding a secret.
    let mut probes = trial.rubric.criteria.iter().flat_map(|criterion| &criterion.probes);
    let quoted = if probes.any(|probe| probe.body.is_none()) { secrets } else { &leaked };
    for answer in trial.answers.iter_mut().flatten() {
        // Labels are lower-cased, so a secret in one could not be found. Drop them instead.
        answer.labels = answer.labels.take().filter(|_| leaked.is_empty());
        for text in answer.quote.iter_mut().chain([&mut answer.evidence]) {
            secrets.hide(text);
            // Evidence is an excerpt, which may hold only a part of a secret.
            quoted.hide_parts(text);
        }
    }
    masked(&leaked, sample)
}

/// Returns a copy of a sample with its secrets masked, or `None` if it has none.
pub fn redact_sample(secrets: &Secrets, sample: &Sample) -> Option<Sample> {
    if secrets.is_empty() { None } else { masked(&secrets_in(secrets, sample), sample) }
}

fn secrets_in(secrets: &Secrets, Sample { input, extras, turns, context, files, details, .. }: &Sample) -> Secrets {
    let given = if extras.is_empty() { Value::Null } else { json!(extras) };
    let said = input.iter().chain(turns).flat_map(texts).chain(details.iter().chain([&given]).flat_map(strings_in));
    let attached = files.iter().flat_map(|file| file.text.iter().chain([&file.name])).chain(context.iter().flatten());
    secrets.found_in(said.chain(attached.map(String::as_str)))
}

fn masked(leaked: &Secrets, sample: &Sample) -> Option<Sample> {
    if leaked.is_empty() {
        return None;
    }
    let (mut kept, mut given) = (sample.clone(), json!(sample.extras));
    let said = kept.input.iter_mut().chain(&mut kept.turns).flat_map(texts_mut);
    let files = kept.files.iter_mut().flat_map(|file| file.text.iter_mut().chain([&mut file.name]));
    said.chain(files).chain(kept.context.iter_mut().flatten()).for_each(|text| leaked.hide(text));
    kept.details.iter_mut().chain([&mut given]).for_each(|value| leaked.hide_within(value));
    kept.extras = serde_json::from_value(given).unwrap_or_default();
    kept.redacted |= (&kept.turns, &kept.files, &kept.context) != (&sample.turns, &sample.files, &sample.context);
    Some(kept)
}

/// Returns a copy of a rubric with its secrets masked, or `None` if it has none. Probes keep their ids, so runs remain
/// comparable. A probe that holds a secret loses its body, since it could not be rerun once masked.
pub fn redact_rubric(secrets: &Secrets, rubric: &Rubric) -> Option<Rubric> {
    let holds_secret = |text: &str| !secrets.found_in([text].into_iter()).is_empty();
    let bodies = rubric.criteria.iter().flat_map(|criterion| &criterion.probes).filter_map(|probe| probe.body.as_ref());
    let values = rubric.criteria.iter().flat_map(|criterion| criterion.vars.values().map(|value| value.as_str()));
    let texts = rubric.criteria.iter().map(|criterion| criterion.text.as_str());
    let found = secrets.found_in(bodies.map(|body| body.0.get()).chain(values).chain(texts));
    if found.is_empty() {
        return None;
    }
    let mut kept = rubric.clone();
    for criterion in &mut kept.criteria {
        found.hide(&mut criterion.text);
        criterion.vars.values_mut().filter(|value| holds_secret(value)).for_each(|value| *value = MASK.into());
        for probe in &mut criterion.probes {
            found.hide_parts(&mut probe.question);
            probe.body.take_if(|body| holds_secret(body.0.get()));
        }
    }
    Some(kept)
}

fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => {
            fields.keys().map(String::as_str).chain(fields.values().flat_map(strings_in)).collect()
        }
        other => other.as_str().into_iter().collect(),
    }
}

/// Returns all the text in a message. The patterns here and below name every field, so that a new field cannot be
/// stored unmasked.
fn texts(message: &Message) -> Vec<&str> {
    match message {
        Message::Assistant { text, tool_calls } => {
            let calls = tool_calls.iter().flat_map(|ToolCall { id, name, arguments }| [id, name, arguments]);
            calls.chain([text]).map(String::as_str).collect()
        }
        Message::ToolResult { call_id, text } => vec![call_id, text],
        Message::System(text) | Message::User(text) => vec![text],
    }
}

fn texts_mut(message: &mut Message) -> Vec<&mut String> {
    match message {
        Message::Assistant { text, tool_calls } => {
            let calls = tool_calls.iter_mut().flat_map(|ToolCall { id, name, arguments }| [id, name, arguments]);
            calls.chain([text]).collect()
        }
        Message::ToolResult { call_id, text } => vec![call_id, text],
        Message::System(text) | Message::User(text) => vec![text],
    }
}
