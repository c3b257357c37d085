use std::path::PathBuf;

use specprobe_app::writing::{GradeRequest, ScenariosRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;
use specprobe_types::text::Language;

use crate::context::Context;
use crate::terminal::{self, say};
use crate::writing::grades;

/// Write Gherkin scenarios for a title, or grade feature files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe scenarios \"Refund an order\" --output refund.feature \\
    --model openai:gpt-5 --reviewer anthropic:claude-sonnet-4-5
  specprobe scenarios --grade ours.feature theirs.feature --steps features/steps")]
pub struct Args {
    /// What the scenarios are about; with --grade, what to retrieve one context for all the files by
    #[arg(required_unless_present = "grade")]
    title: Option<String>,
    /// The model that writes them; without one, you get a skeleton
    #[arg(long)]
    model: Option<String>,
    /// A second model, which checks and completes them
    #[arg(long, value_name = "MODEL", requires = "model")]
    reviewer: Option<String>,
    /// The .feature file to create; one that exists is never replaced [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// en or zh [default: the title's]
    #[arg(long, value_parser = crate::usage::language)]
    language: Option<Language>,
    /// Score these feature files, or folders of them, side by side; uses no model
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["model", "output", "language"])]
    grade: Vec<PathBuf>,
    /// A file or folder of step definitions to match steps against; may be repeated
    #[arg(long, value_name = "PATH")]
    steps: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { title, model, reviewer, output, language, grade: paths, steps } = args;
    match title {
        Some(title) if paths.is_empty() => {
            write(ScenariosRequest { title, model, reviewer, output, language, steps }, context)
        }
        title => grade(GradeRequest { paths, title, steps }, context),
    }
}

fn write(request: ScenariosRequest, context: &Context) -> Result<Status> {
    let outcome = context.scenarios(request)?;
    if context.json {
        terminal::json(&outcome);
    } else {
        outcome.remarks.iter().for_each(terminal::notice);
        let written = |path| tr!(scenarios_written, count = outcome.grade.scenarios, path).to_string();
        say(plain(outcome.path.map_or(outcome.gherkin, written).trim_end()));
    }
    Ok(outcome.status)
}

fn grade(request: GradeRequest, context: &Context) -> Result<Status> {
    let outcome = context.grade_scenarios(request)?;
    if context.json {
        terminal::json_lines(&outcome.files);
    } else {
        grades::print(&outcome.files);
        outcome.remarks.iter().for_each(terminal::notice);
    }
    Ok(Status::Done)
}
