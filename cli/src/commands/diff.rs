use console::{Style, style};
use specprobe_app::library::{DiffLine, DiffOutcome, DiffRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;

use crate::args::values::version_number;
use crate::context::Context;
use crate::terminal::{self, say};

/// Show what changed between two versions of a spec
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe diff review.yaml        # the latest change
  specprobe diff review.yaml 1 3")]
pub struct Args {
    /// A spec file, or an id in the library
    spec: String,
    /// The earlier version [default: the one before the latest]
    #[arg(value_parser = version_number)]
    from: Option<u32>,
    /// The later version [default: the latest, which is the file as it is now]
    #[arg(value_parser = version_number)]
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
