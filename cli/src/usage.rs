//! The command line as a whole, and its `--help`.

use clap::builder::Styles;
use clap::{CommandFactory, Parser};
use specprobe_types::text::Language;

use crate::commands::{Command, JOBS};
use crate::context::GlobalArgs;

const EXAMPLES: &str = "\
Examples:
  specprobe add specs/
  specprobe new \"a weekly report on late deliveries\" --output late.yaml
  specprobe run specs/ --model openai:gpt-5-mini --label nightly --against baseline
  specprobe compare current candidate --html upgrade.html

Exit codes: 0 done, 1 a gate said no, 2 bad usage or input, 3 something is unscored, 4 nothing to do";

/// Keep specs, probe model outputs against them, and tell whether a new model or prompt got worse.
#[derive(Parser)]
#[command(name = "specprobe", version, max_term_width = 110, after_help = EXAMPLES)]
pub struct Cli {
    #[command(flatten)]
    pub global: GlobalArgs,
    #[command(subcommand)]
    pub command: Command,
}

/// clap lists commands under one heading, so the list by job is laid out here.
pub fn command() -> clap::Command {
    let (command, styles) = (Cli::command(), Styles::default());
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut jobs = String::new();
    for (job, names) in JOBS {
        jobs += &format!("{heading}{job}:{heading:#}\n");
        for name in *names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about).cloned().unwrap_or_default();
            jobs += &format!("  {literal}{name:<12}{literal:#} {about}\n");
        }
        jobs.push('\n');
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{jobs}{options}{{after-help}}"))
}

/// Reads the value of `--language`.
pub fn language(name: &str) -> Result<Language, &'static str> {
    match name.to_lowercase().as_str() {
        "en" => Ok(Language::English),
        "zh" | "zh-cn" => Ok(Language::Chinese),
        _ => Err("expected en or zh"),
    }
}
