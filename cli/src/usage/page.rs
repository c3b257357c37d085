//! Translates and wraps help pages, since clap only writes English.

use console::{measure_text_width, strip_ansi_codes};
use specprobe_messages::{Language, tr};

use crate::{layout, terminal};

/// The maximum width of a help page, in columns.
pub const WIDEST: usize = 110;
/// The width of help that goes to a file or a pipe. It matches clap's default.
const WIDTH_WITHOUT_TERMINAL: usize = 100;

/// Turns off clap's wrapping for Chinese, since clap breaks only at spaces and counts each character as one column.
pub fn prepared(command: clap::Command) -> clap::Command {
    if Language::of_interface() == Language::English { command } else { command.term_width(0) }
}

/// Replaces clap's own English phrases with translations, and wraps the lines to the terminal.
pub fn translated(page: &str) -> String {
    if Language::of_interface() == Language::English {
        return page.into();
    }
    let phrases = [
        tr!(clap_usage),
        tr!(clap_arguments),
        tr!(clap_options),
        tr!(clap_default),
        tr!(clap_env),
        tr!(clap_values),
        tr!(clap_values_heading),
        tr!(clap_help_for_more),
        tr!(clap_help_for_less),
        tr!(clap_help_command),
        tr!(clap_help_command_argument),
        tr!(clap_help),
        tr!(clap_version),
    ];
    let page =
        phrases.iter().fold(page.to_owned(), |page, phrase| page.replace(&phrase.in_english(), &phrase.to_string()));
    let room = terminal::width().unwrap_or(WIDTH_WITHOUT_TERMINAL).min(WIDEST);
    Vec::from_iter(page.lines().flat_map(|line| fitted(line, room))).join("\n")
}

/// Wraps a flag's description with a hanging indent, or below the flag if there is little room. Examples stay whole.
fn fitted(line: &str, room: usize) -> Vec<String> {
    let bare = strip_ansi_codes(line);
    if measure_text_width(line) <= room || bare.trim_start().starts_with("specprobe ") || bare.is_ascii() {
        return vec![line.into()];
    }
    let (flag, description) = line.split_at(line.rfind("  ").map_or(0, |gap| gap + 2));
    let (first, hang) = match measure_text_width(flag) {
        hang if hang <= room * 3 / 5 => (None, hang),
        _ => (Some(flag.trim_end().to_owned()), 10.min(room / 2)),
    };
    let indent = " ".repeat(hang);
    let leads = first.is_none().then_some(flag).into_iter().chain(std::iter::repeat(indent.as_str()));
    let lines = leads.zip(layout::wrap(description, room - hang)).map(|(lead, part)| format!("{lead}{part}"));
    first.into_iter().chain(lines).collect()
}
