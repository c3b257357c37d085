use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_authoring::scenarios::{ScenarioContext, Scenarios, StepDefinitions, Story, grade};
use specprobe_formats::{file, import};
use specprobe_types::text::{self, Language};

use super::new::refuse_existing;
use crate::context::Context;
use crate::exit::Stop;
use crate::specs::retrieval::{Passages, Topic};
use crate::terminal::{self, counted, line, plain, say};
use crate::writing::asking::wait_for;
use crate::writing::grades;

const RETRY: &str = "try again or with another model; without --model you get a skeleton to fill in";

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
    let settings = &context.settings;
    let configured = || settings.scenarios.steps.iter().map(|path| settings.folder.join(path)).collect();
    let steps = if args.steps.is_empty() { configured() } else { args.steps.clone() };
    let definitions = StepDefinitions::read(&steps, context.loader.encoding)?;
    if definitions.unread > 0 {
        let unread = counted(definitions.unread, "step definition");
        terminal::warn(format_args!("left out {unread} with look-around or other syntax that is not supported"));
    } else if definitions.is_empty() && !steps.is_empty() {
        terminal::warn("found no step definitions there");
    }
    match args.title.as_deref().map(str::trim) {
        Some("") => Err(Stop::bad_input("the title is empty", "say in a few words what the scenarios are about")),
        Some(title) if args.grade.is_empty() => write(&args, title, &definitions, context),
        title => grades::compare(context, &args.grade, title, &definitions),
    }
}

fn write(args: &Args, title: &str, definitions: &StepDefinitions, context: &Context) -> Result<Status> {
    if let Some(output) = &args.output {
        if text::extension(output) != "feature" {
            return Err(Stop::bad_input(
                "scenarios go in a feature file",
                "give --output a name that ends in .feature",
            ));
        }
        refuse_existing(output)?;
    }
    let connect = |name: &Option<String>| name.as_deref().map(|name| context.model(name)).transpose();
    let (model, reviewer) = (connect(&args.model)?, connect(&args.reviewer)?);
    let passages = Passages::open(context)?.nearest(&[Topic { text: title, except: &[] }])?.remove(0);
    let language = args.language.unwrap_or_else(|| Language::of(title));
    let background =
        ScenarioContext { title, language, passages: &passages, conventions: &context.settings.scenarios.conventions };

    let (story, mut scenarios) = match model.as_deref() {
        Some(model) => {
            let story = wait_for(model, "expanding the title", RETRY, || background.expand(model))?;
            let scenarios = wait_for(model, "writing scenarios", RETRY, || background.write(model, &story))?;
            (story, scenarios)
        }
        None => (Story::default(), Scenarios::skeleton(language)),
    };
    let (mut findings, mut exit) = (None, Status::Done);
    if let Some(reviewer) = reviewer.as_deref() {
        let help = "the scenarios are kept as the first model wrote them";
        match wait_for(reviewer, "reviewing", help, || background.review(reviewer, &story, &scenarios)) {
            Ok((reviewed, found)) => (scenarios, findings) = (reviewed, Some(found)),
            Err(error) => exit = crate::exit::report(error),
        }
    }
    let gherkin = background.render(&story, &scenarios);
    let feature = import::feature(args.output.as_deref().unwrap_or(Path::new("the scenarios")), &gherkin)?;
    let mut grade = grade(&feature, definitions);
    grade.ground(&background.text());
    if let Some(output) = &args.output {
        // What was paid for is not lost to a file that cannot be made.
        file::create_atomically(output, gherkin.as_bytes()).inspect_err(|_| say(plain(&gherkin)))?;
    }

    let path = args.output.as_ref().map(|output| context.display(output));
    if context.json {
        let (story, review) = (model.is_some().then_some(&story), &findings);
        terminal::json(
            &json!({"path": path, "draft": true, "passages": passages, "story": story, "review": review, "gherkin": gherkin, "grade": grade}),
        );
        return Ok(exit);
    }
    findings.iter().flatten().for_each(|finding| terminal::note(format_args!("reviewer: {}", line(finding, 300))));
    if !grade.ungrounded.is_empty() {
        terminal::warn(format_args!("not in the retrieved context: {}", grade.ungrounded.join(", ")));
    }
    if args.reviewer.is_none() {
        terminal::note(match model {
            Some(_) => "nobody has reviewed these; name a second model with --reviewer",
            None => "this is a skeleton; name a model with --model to have it filled in",
        });
    }
    let written = |path| {
        let scenarios = counted(grade.scenarios, "scenario");
        format!("Wrote {scenarios} to the draft {path}. Read and edit it, then run `specprobe confirm {path}`.")
    };
    say(plain(path.map_or(gherkin, written).trim_end()));
    Ok(exit)
}
