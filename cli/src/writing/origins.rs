//! Showing a draft's items apart by who put them there, so that an invented requirement stands out.

use console::style;
use serde_json::{Value, json};
use specprobe_formats::native::keys::{self, Key};
use specprobe_types::{Item, Origin, Spec};

use crate::terminal::{self, line, say};

/// Of what was inherited, which can be a hundred criteria. The user's and the model's are all shown.
const INHERITED_SHOWN: usize = 30;

struct Marked<'a> {
    field: Key,
    text: String,
    origin: &'a Origin,
}

fn marked(spec: &Spec) -> Vec<Marked<'_>> {
    fn items(field: Key, items: &[Item]) -> Vec<(Key, String, &Option<Origin>)> {
        items.iter().map(|item| (field, item.to_string(), &item.origin)).collect()
    }
    let all = [
        items(keys::INPUTS, &spec.inputs),
        items(keys::OUTPUTS, &spec.outputs),
        items(keys::CONSTRAINTS, &spec.constraints),
        spec.acceptance.iter().map(|criterion| (keys::ACCEPTANCE, criterion.text.clone(), &criterion.origin)).collect(),
        items(keys::RISKS, &spec.risks),
        spec.tasks.iter().map(|task| (keys::TASKS, task.name.clone(), &task.origin)).collect(),
    ];
    let marked = |(field, text, origin): (_, _, _)| Some(Marked { field, text, origin: Option::as_ref(origin)? });
    all.into_iter().flatten().filter_map(marked).collect()
}

fn name(origin: &Origin) -> &'static str {
    match origin {
        Origin::User { .. } => "user",
        Origin::Template => "template",
        Origin::Model => "model",
    }
}

fn quote(origin: &Origin) -> Option<&str> {
    if let Origin::User { quote } = origin { Some(quote) } else { None }
}

pub fn to_json(spec: &Spec) -> Value {
    let item = |Marked { field, text, origin }: Marked| json!({"field": field[0], "text": text, "origin": name(origin), "quote": quote(origin)});
    marked(spec).into_iter().map(item).collect()
}

pub fn print(spec: &Spec) {
    let (marked, language) = (marked(spec), spec.language());
    let heading = |english, chinese| style(language.pick(english, chinese));
    let groups = [
        ("user", heading("From your words", "来自你的原话").green(), usize::MAX),
        (
            "template",
            heading("From the template, which was written for another task", "来自模板：原为另一项任务而写").cyan(),
            INHERITED_SHOWN,
        ),
        (
            "model",
            heading("Added by the model: you did not ask for these", "模型添加：你并未提出这些内容").yellow(),
            usize::MAX,
        ),
    ];
    for (origin, heading, most) in groups {
        let items: Vec<_> = marked.iter().filter(|item| name(item.origin) == origin).collect();
        if items.is_empty() {
            continue;
        }
        say(format_args!("\n{}", heading.bold()));
        let row = |item: &&Marked| {
            let quote = quote(item.origin).map(|quote| style(format!("  ← “{}”", line(quote, 80))).dim().to_string());
            vec![
                format!("  {}", keys::spelling(item.field, language)),
                line(&item.text, 300) + &quote.unwrap_or_default(),
            ]
        };
        terminal::table(&["", ""], items.iter().take(most).map(row));
        if items.len() > most {
            say(style(format!("  … and {} more in the file", items.len() - most)).dim());
        }
    }
}
