//! Everything that reaches the terminal. Results go to standard output; progress and complaints to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use console::{StyledObject, style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use specprobe_app::{Level, Notice};
use specprobe_messages::{UiText, tr};
use specprobe_types::record::Verdict;

use crate::layout;

pub use specprobe_report::text::{line, percent, place, plain};

/// Prints a line. Text from a spec or a model goes through [`plain`] or [`line`] first.
pub fn say(text: impl Display) {
    finish_output(writeln!(io::stdout().lock(), "{text}"));
}

/// As [`say`], broken between words to fit the terminal.
pub fn say_wrapped(text: impl Display) {
    text.to_string().split('\n').flat_map(|line| layout::wrap(line, columns())).for_each(say);
}

/// What goes to a file or a pipe is never wrapped.
fn columns() -> usize {
    console::Term::stdout().size_checked().map_or(usize::MAX, |(_, columns)| columns.into())
}

/// Prints a line that is no part of the result.
pub fn tell(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub fn json(value: &impl Serialize) {
    json_lines([value]);
}

pub fn json_lines(values: impl IntoIterator<Item = impl Serialize>) {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = values.into_iter().try_for_each(|value| {
        serde_json::to_writer(&mut out, &value)?;
        writeln!(out)
    });
    finish_output(written.and_then(|()| out.flush()));
}

/// A closed pipe only means that the reader has seen enough; the exit code must still give the verdict.
fn finish_output(written: io::Result<()>) {
    if let Err(cause) = written
        && cause.kind() != io::ErrorKind::BrokenPipe
    {
        notice(&Notice::error(tr!(cannot_write_result, cause = cause.to_string()), None));
        std::process::exit(2);
    }
}

fn complain(label: StyledObject<String>, message: impl Display) {
    tell(format_args!("{} {}", label.for_stderr().bold(), plain(&message.to_string())));
}

pub fn notice(Notice { level, message, help }: &Notice) {
    let label = match level {
        Level::Note => style(tr!(label_note).to_string()).cyan(),
        Level::Warning => style(tr!(label_warning).to_string()).yellow(),
        Level::Error => style(tr!(label_error).to_string()).red(),
    };
    complain(label, message);
    if let Some(help) = help {
        complain(style(format!("  {}", tr!(label_help))).cyan(), help);
    }
}

pub fn error(message: &str, help: Option<&str>) {
    notice(&Notice::error(message.into(), help.map(Into::into)));
}

pub fn warn(message: impl Display) {
    notice(&Notice::warning(UiText::verbatim(message)));
}

pub fn note(message: impl Display) {
    notice(&Notice::note(UiText::verbatim(message)));
}

/// Whether there is a person to put a question to.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub fn mark(verdict: Verdict) -> StyledObject<&'static str> {
    match verdict {
        Verdict::Pass => style("✓").green(),
        Verdict::Fail => style("✗").red(),
        Verdict::Unscored => style("?").yellow(),
        Verdict::Skipped => style("-").dim(),
    }
}

/// `1 case`, `2 cases`, `2 criteria`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "criterion") => format!("{count} criteria"),
        _ => format!("{count} {noun}s"),
    }
}

/// A column of a table, with its heading.
#[derive(Clone, PartialEq)]
pub enum Column {
    Text(UiText),
    /// It is aligned to the right, and never wrapped.
    Number(UiText),
    /// It holds text, and has no heading.
    Unnamed,
}

// This goes once every heading is in the catalogue.
impl From<&str> for Column {
    fn from(heading: &str) -> Self {
        match heading.strip_prefix('>') {
            Some(heading) => Self::Number(UiText::verbatim(heading)),
            None if heading.is_empty() => Self::Unnamed,
            None => Self::Text(UiText::verbatim(heading)),
        }
    }
}

/// Aligns by display width, and wraps to the terminal.
pub fn table(headings: &[impl Clone + Into<Column>], rows: impl IntoIterator<Item = Vec<String>>) {
    let headings: Vec<Column> = headings.iter().cloned().map(Into::into).collect();
    let heading = |column: &Column| match column {
        Column::Text(heading) | Column::Number(heading) => style(heading).dim().to_string(),
        Column::Unnamed => String::new(),
    };
    let head = headings.iter().any(|column| *column != Column::Unnamed).then(|| headings.iter().map(heading).collect());
    let is_numeric: Vec<_> = headings.iter().map(|column| matches!(column, Column::Number(_))).collect();
    say(layout::table(&head.into_iter().chain(rows).collect::<Vec<_>>(), &is_numeric, columns()).join("\n"));
}

/// Drawn only on a terminal, and gone when dropped.
pub fn progress(action: &str, total: u64) -> ProgressBar {
    let look = ProgressStyle::with_template("{prefix} {bar:30.cyan/dim} {pos}/{len} {eta} left {wide_msg}");
    let bar = ProgressBar::new(total).with_style(look.expect("the template is valid")).with_prefix(action.to_owned());
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar.with_finish(indicatif::ProgressFinish::AndClear)
}
