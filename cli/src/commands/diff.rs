use console::{Style, style};
use specprobe_app::library::{DiffLine, DiffOutcome, DiffRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;

use crate::args::values::version_number;
use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};

#[derive(clap::Args)]
#[command(about = help!(help_diff), after_help = help!(help_diff_examples))]
pub struct Args {
    #[arg(help = help!(help_diff_spec))]
    spec: String,
    #[arg(value_parser = version_number, help = help!(help_diff_from))]
    from: Option<u32>,
    #[arg(value_parser = version_number, help = help!(help_diff_to))]
    to: Option<u32>,
}

pub fn run(Args { spec, from, to }: Args, context: &Context) -> Result<Status> {
    let outcome = context.diff(DiffRequest { spec, from, to })?;
    if context.json {
        terminal::json(&outcome)
    } else {
        print(&outcome)
    }
    Ok(Status::Done)
}

fn print(&DiffOutcome { spec: ref id, from, to, ref hunks, versions, .. }: &DiffOutcome) {
    if hunks.is_empty() {
        let same = if versions == 1 { tr!(diff_only_one_version, id) } else { tr!(diff_versions_same, id, from, to) };
        return say(plain(&same.to_string()));
    }
    let [old, new] = [from, to].map(|number| tr!(version_name, id, number));
    say(style(plain(&format!("--- {old}\n+++ {new}"))).bold());
    for hunk in hunks {
        say(style(&hunk.header).cyan());
        hunk.lines.iter().for_each(print_line);
    }
}

fn print_line(line: &DiffLine) {
    let (mark, look, text) = match line {
        DiffLine::Removed(text) => ('-', Style::new().red(), text),
        DiffLine::Added(text) => ('+', Style::new().green(), text),
        DiffLine::Kept(text) => (' ', Style::new(), text),
    };
    say(look.apply_to(format!("{mark}{}", plain(text.trim_end_matches('\n')))));
}
