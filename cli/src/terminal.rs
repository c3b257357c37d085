//! All terminal input and output. Results go to standard output; progress, warnings and errors go to standard error.

#![expect(clippy::disallowed_methods, reason = "this module owns the standard streams")]

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use console::{Style, StyledObject, style};
use serde::Serialize;
use specprobe_app::{Level, Notice};
use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::Direction;
use specprobe_types::record::Verdict;

use crate::layout;

pub use specprobe_report::text::{line, percent, place, plain};

/// Prints a line. Text from a spec or a model goes through [`plain`] or [`line`] first.
pub fn say(text: impl Display) {
    finish_output(writeln!(io::stdout().lock(), "{text}"));
}

/// Prints a line like [`say`], wrapped to the terminal's width.
pub fn say_wrapped(text: impl Display) {
    text.to_string().split('\n').flat_map(|line| layout::wrap(line, columns())).for_each(say);
}

/// Returns the width to wrap at. Output to a file or a pipe is never wrapped.
fn columns() -> usize {
    width().unwrap_or(usize::MAX)
}

/// Returns the width of the terminal, if standard output is one.
pub fn width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

/// Prints a line to standard error.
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

/// Exits if a write failed. A closed pipe is ignored, so that the exit code still gives the verdict.
fn finish_output(written: io::Result<()>) {
    if let Err(cause) = written
        && cause.kind() != io::ErrorKind::BrokenPipe
    {
        notice(&Notice::error(tr!(cannot_write_result, cause = cause.to_string()), None));
        #[expect(clippy::exit, reason = "a result that was lost must not end in success, whoever printed it")]
        std::process::exit(2);
    }
}

fn complain(label: StyledObject<String>, message: impl Display) {
    tell(format_args!("{}{}{}", label.for_stderr().bold(), tr!(after_label), plain(&message.to_string())));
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

pub fn warn(message: UiText) {
    notice(&Notice::warning(message));
}

pub fn note(message: UiText) {
    notice(&Notice::note(message));
}

/// Tells whether a person is there to answer a question.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Reads a line of standard input. Returns `None` at the end of the input.
pub fn read_line() -> io::Result<Option<String>> {
    if !can_ask() {
        return io::stdin().lines().next().transpose();
    }
    // The terminal's own line editing erases half of a Chinese character.
    Ok(Some(dialoguer::Input::with_theme(&PromptTheme).allow_empty(true).interact_text()?))
}

struct PromptTheme;

impl dialoguer::theme::Theme for PromptTheme {
    fn format_input_prompt(&self, f: &mut dyn std::fmt::Write, _: &str, _: Option<&str>) -> std::fmt::Result {
        f.write_str("> ")
    }

    fn format_input_prompt_selection(&self, f: &mut dyn std::fmt::Write, _: &str, typed: &str) -> std::fmt::Result {
        write!(f, "> {typed}")
    }
}

/// Asks the user a yes-or-no question. Any answer but yes counts as no.
pub fn confirm(question: UiText) -> bool {
    dialoguer::Confirm::new().with_prompt(question).default(false).wait_for_newline(true).interact().unwrap_or(false)
}

pub fn mark(verdict: Verdict) -> StyledObject<&'static str> {
    match verdict {
        Verdict::Pass => style("✓").green(),
        Verdict::Fail => style("✗").red(),
        Verdict::Unscored => style("?").yellow(),
        Verdict::Skipped => style("-").dim(),
    }
}

pub fn colour(direction: Option<Direction>) -> Style {
    match direction {
        Some(Direction::Drop) => Style::new().red().bold(),
        Some(Direction::Gain) => Style::new().green().bold(),
        None => Style::new(),
    }
}

/// A column of a table, with its heading.
#[derive(Clone, PartialEq)]
pub enum Column {
    Text(UiText),
    /// A right-aligned column that is never wrapped.
    Number(UiText),
    /// A text column with no heading.
    Unnamed,
}

/// Prints a table, aligned by display width and wrapped to the terminal.
pub fn table(headings: &[Column], rows: impl IntoIterator<Item = Vec<String>>) {
    let heading = |column: &Column| match column {
        Column::Text(heading) | Column::Number(heading) => style(heading).dim().to_string(),
        Column::Unnamed => String::new(),
    };
    let head = headings.iter().any(|column| *column != Column::Unnamed).then(|| headings.iter().map(heading).collect());
    let is_numeric: Vec<_> = headings.iter().map(|column| matches!(column, Column::Number(_))).collect();
    say(layout::table(&head.into_iter().chain(rows).collect::<Vec<_>>(), &is_numeric, columns()).join("\n"));
}
