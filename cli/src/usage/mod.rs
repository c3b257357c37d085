//! The command line as a whole, and its `--help`.

mod language;
mod mistakes;
mod page;

use clap::builder::Styles;
use clap::{CommandFactory, FromArgMatches, Parser};
use specprobe_messages::tr;

use crate::commands::{self, Command};
use crate::context::GlobalArgs;
use crate::help::{self, help};
use crate::terminal;

#[derive(Parser)]
#[command(name = "specprobe", version, max_term_width = page::WIDEST, about = help!(help_specprobe), after_help = help!(help_specprobe_examples))]
pub struct Cli {
    #[command(flatten)]
    pub global: GlobalArgs,
    #[command(subcommand)]
    pub command: Command,
}

/// Parses the arguments. If they are wrong or ask for help, prints the error or the help and exits.
pub fn parse() -> Cli {
    language::chosen().set_for_interface();
    // Help text is only needed for printing, so it is loaded for a second parse after the first fails.
    Cli::try_parse().unwrap_or_else(|_| {
        let matches = page::prepared(with_help()).try_get_matches();
        matches.and_then(|matches| Cli::from_arg_matches(&matches)).unwrap_or_else(|error| answer(&error))
    })
}

/// Prints the help that was asked for or what is wrong with the arguments, and exits.
fn answer(error: &clap::Error) -> ! {
    let text = mistakes::explained(error).unwrap_or_else(|| page::translated(&error.render().ansi().to_string()));
    let has_colours = if error.use_stderr() { console::colors_enabled_stderr() } else { console::colors_enabled() };
    let text = if has_colours { text.as_str().into() } else { console::strip_ansi_codes(&text) };
    if error.use_stderr() {
        terminal::tell(text.trim_end())
    } else {
        terminal::say(text.trim_end())
    }
    #[expect(clippy::exit, reason = "no command is left to run")]
    std::process::exit(error.exit_code())
}

/// Returns the command with all its help text. clap lists subcommands under one heading, so this groups them itself.
pub fn with_help() -> clap::Command {
    help::enable();
    let (command, styles) = (Cli::command(), Styles::default());
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut jobs = String::new();
    for (job, names) in commands::jobs() {
        jobs += &format!("{heading}{job}:{heading:#}\n");
        for name in names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about).cloned().unwrap_or_default();
            jobs += &format!("  {literal}{name:<12}{literal:#} {about}\n");
        }
        jobs.push('\n');
    }
    let options = format!("{heading}{}:{heading:#}\n{{options}}", tr!(help_heading_options));
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{jobs}{options}{{after-help}}"))
}
