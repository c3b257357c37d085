use std::path::PathBuf;

use console::style;
use specprobe_app::writing::{NewOutcome, NewRequest, TemplateChoice};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::{line, plain};

use crate::context::Context;
use crate::terminal::{self, say, say_wrapped};
use crate::writing::origins;

/// Draft a spec for a request, starting from the nearest past spec
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe new \"Review our carriers for 2027\" --output carriers.yaml
  specprobe new \"写一份供应商年度评估\" --output 评估.yaml --model openai:gpt-5")]
pub struct Args {
    /// What you want done, in your own words
    request: String,
    /// The YAML file to create; one that exists is never replaced
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The spec to start from: a file, or an id in the library [default: the nearest, if one is close]
    #[arg(long, value_name = "SPEC")]
    from: Option<String>,
    /// Start from no spec
    #[arg(long, conflicts_with = "from")]
    blank: bool,
    /// The model that asks questions and drafts the fields
    #[arg(long)]
    model: Option<String>,
    /// Answers to the model's questions: one a line, or the file that an earlier try left
    #[arg(long, value_name = "FILE", requires = "model")]
    answers: Option<PathBuf>,
}

pub fn run(Args { request, output, from, blank, model, answers }: Args, context: &Context) -> Result<Status> {
    let template = match from {
        Some(name) => TemplateChoice::Named(name),
        None if blank => TemplateChoice::Blank,
        None => TemplateChoice::Nearest,
    };
    let outcome = context.new_spec(NewRequest { request, output, template, model, answers })?;
    if context.json {
        terminal::json(&outcome)
    } else {
        print(&outcome)
    }
    outcome.notices.iter().for_each(terminal::notice);
    Ok(Status::Done)
}

fn print(NewOutcome { path, spec, items, .. }: &NewOutcome) {
    let language = spec.language();
    say(format_args!("\n{}  {}", style(language.pick("Goal", "目标")).bold(), line(&spec.goal, 400)));
    origins::print(items, language);
    let cases: Vec<_> = spec.cases.iter().map(|case| case.id.as_str()).collect();
    if !cases.is_empty() {
        say_wrapped(format_args!("\n{}", tr!(new_cases_inherited, cases = line(&cases.join(", "), 60))));
    }
    let wrote = if spec.acceptance.is_empty() { tr!(new_wrote_form, path) } else { tr!(new_wrote_draft, path) };
    say(plain(&format!("\n{wrote}")));
}
