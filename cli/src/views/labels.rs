//! Labels on the terminal: asking for them, listing them, and what a random sample shows.

use std::io;

use console::style;
use serde::Serialize;
use specprobe_app::labels::giving::Opinion;
use specprobe_app::labels::listing::ListedLabel;
use specprobe_app::labels::sampling::{DrawOutcome, Drawn, SampleFindings};
use specprobe_messages::{UiText, tr};
use specprobe_report::labelling::{findings, label_word};
use specprobe_report::wording::{local_time, quoted, verdict_word};
use specprobe_types::record::{LabelVerdict, ResultId};
use specprobe_types::text::fold;
use specprobe_types::{Message, Sample, Vars};

use crate::terminal::{self, Column, line, place, plain, say, say_wrapped, tell};

/// The next result of a sample. Its verdict is left out so that it cannot bias the label.
#[derive(Serialize)]
pub struct DrawJson<'a> {
    labelled: usize,
    results: u64,
    #[serde(flatten)]
    result: &'a ResultId,
    text: &'a str,
    vars: &'a Vars,
    prompt: &'a str,
    output: std::borrow::Cow<'a, str>,
    sample: &'a Sample,
}

impl<'a> DrawJson<'a> {
    pub fn new(draw: &DrawOutcome, drawn @ Drawn { result, sample, vars, .. }: &'a Drawn) -> Self {
        let (text, prompt, output) = (&drawn.outcome().criterion.text, sample.prompt(), sample.whole());
        Self { labelled: draw.labelled, results: draw.results, result, text, vars, prompt, output, sample }
    }
}

pub enum Reply {
    Label(Opinion, String),
    Stop,
}

/// Describes everything that a person needs to label a result, without revealing its verdict.
pub fn describe(drawn @ Drawn { result, sample, vars, .. }: &Drawn) -> String {
    let part =
        |heading: UiText, text: &str| format!("{}\n    {}", style(heading).dim(), plain(text).replace('\n', "\n    "));
    let mut parts = vec![style(place(&result.spec, &result.case)).bold().to_string()];
    for message in sample.input.iter().chain(&sample.turns) {
        let (role, calls) = match message {
            Message::System(_) => ("system", &[][..]),
            Message::User(_) => ("user", &[][..]),
            Message::Assistant { tool_calls, .. } => ("assistant", &tool_calls[..]),
            Message::ToolResult { .. } => ("tool", &[][..]),
        };
        if calls.is_empty() || !message.text().is_empty() {
            parts.push(part(tr!(drawn_message, role), message.text()));
        }
        parts.extend(calls.iter().map(|call| part(tr!(drawn_tool_call, name = line(&call.name, 80)), &call.arguments)));
    }
    let file = |name: &str, text: Option<&str>| part(tr!(drawn_file, name = line(name, 80)), text.unwrap_or_default());
    parts.extend(sample.files.iter().map(|each| file(&each.name, each.text.as_deref())));
    parts.extend(sample.context.iter().flatten().map(|passage| part(tr!(drawn_context), passage)));
    parts.extend(vars.iter().map(|(name, value)| part(UiText::verbatim(line(name, 80)), value.as_str())));
    parts.push(style(tr!(drawn_criterion, text = plain(&drawn.outcome().criterion.text))).bold().to_string());
    parts.join("\n")
}

/// Shows a result and reads the person's verdict from standard input. The end of the input stops the work.
pub fn ask(drawn: &Drawn, number: usize, size: usize) -> io::Result<Reply> {
    tell(format_args!("\n{} {}", style(format!("{number}/{size}")).cyan().for_stderr(), describe(drawn)));
    loop {
        tell(style(tr!(drawn_keys)).dim().for_stderr());
        let Some(typed) = terminal::read_line()? else { return Ok(Reply::Stop) };
        let (key, note) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed.trim(), ""));
        let opinion = match fold(key).as_str() {
            "p" | "pass" | "通过" => Opinion::Pass,
            "f" | "fail" | "不通过" | "未通过" => Opinion::Fail,
            "u" | "unsure" | "不确定" => Opinion::Unsure,
            "q" | "quit" | "退出" => return Ok(Reply::Stop),
            _ => continue,
        };
        return Ok(Reply::Label(opinion, note.into()));
    }
}

pub fn print_given(label @ ListedLabel { result, verdict, overrides, .. }: &ListedLabel) {
    let (place, criterion) = (name(result), quoted(label.text.as_deref().unwrap_or_default(), 80));
    let (given, was) = (label_word(*verdict), label.was.map_or_else(|| UiText::verbatim("–"), verdict_word));
    say_wrapped(match verdict {
        LabelVerdict::Withdrawn => tr!(label_withdrawn, place, criterion, was),
        _ if *overrides => tr!(label_given_overriding, place, criterion, given, was),
        _ => tr!(label_given, place, criterion, given, was),
    });
}

pub fn print_list(labels: &[ListedLabel]) {
    let row = |label: &ListedLabel| {
        let word = label_word(label.verdict).to_string();
        let marks = [
            label.random.then(|| tr!(label_mark_random)),
            (!label.latest).then(|| tr!(label_mark_replaced)),
            label.text.is_none().then(|| tr!(label_mark_outdated)),
        ];
        let marks = marks.into_iter().flatten().map(|mark| style(mark).dim().to_string());
        vec![
            name(&label.result),
            line(label.text.as_ref().unwrap_or(&label.result.criterion), 50),
            label.was.map(verdict_word).map(String::from).unwrap_or_default(),
            if label.overrides { style(word).yellow().bold().to_string() } else { word },
            line(&label.by, 20),
            local_time(label.at),
            Vec::from_iter(marks.chain([line(&label.note, 80)])).join(" "),
        ]
    };
    let headings = [
        tr!(labels_column_case),
        tr!(labels_column_criterion),
        tr!(labels_column_graded),
        tr!(labels_column_label),
        tr!(labels_column_by),
        tr!(labels_column_when),
        tr!(labels_column_note),
    ];
    terminal::table(&headings.map(Column::Text), labels.iter().map(row));
}

pub fn print_findings(sample: &SampleFindings) {
    say("");
    findings(sample).into_iter().for_each(say_wrapped);
}

/// Names a result's output, with its repeat as `--repeat` counts it.
fn name(ResultId { spec, case, repeat, .. }: &ResultId) -> String {
    match repeat {
        0 => place(spec, case),
        repeat => format!("{} [{repeat}]", place(spec, case)),
    }
}
