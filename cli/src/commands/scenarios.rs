use std::path::PathBuf;

use specprobe_app::writing::{GradeRequest, ScenariosRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;
use specprobe_types::text::Language;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};
use crate::views::grades;

#[derive(clap::Args)]
#[command(about = help!(help_scenarios), after_help = help!(help_scenarios_examples))]
pub struct Args {
    #[arg(required_unless_present = "grade", help = help!(help_scenarios_title))]
    title: Option<String>,
    #[arg(long, help = help!(help_scenarios_model))]
    model: Option<String>,
    #[arg(long, value_name = "MODEL", requires = "model", help = help!(help_scenarios_reviewer))]
    reviewer: Option<String>,
    #[arg(long, short, value_name = "FILE", help = help!(help_scenarios_output))]
    output: Option<PathBuf>,
    #[arg(long, value_parser = crate::args::values::language, help = help!(help_scenarios_language))]
    language: Option<Language>,
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["model", "output", "language"],
        help = help!(help_scenarios_grade))]
    grade: Vec<PathBuf>,
    #[arg(long, value_name = "PATH", help = help!(help_scenarios_steps))]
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
