use std::path::{Path, PathBuf};

use anyhow::Result;
use console::style;
use serde_json::json;
use specprobe_app::Status;
use specprobe_authoring::draft::{self, Answers, ComplexitySignals, Draft, Interview};
use specprobe_models::Model;
use specprobe_types::{Spec, text};

use crate::context::Context;
use crate::exit::Stop;
use crate::specs::retrieval;
use crate::terminal::{self, line, plain, say, say_wrapped};
use crate::writing::asking::wait_for;
use crate::writing::interviewing::{self, Notes};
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

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let request = args.request.trim();
    if request.is_empty() {
        return Err(Stop::bad_input("the request is empty", "say in a sentence what you want done"));
    }
    if !["yaml", "yml"].contains(&text::extension(&args.output).as_str()) {
        return Err(Stop::bad_input("a new spec is a YAML file", "give --output a name that ends in .yaml"));
    }
    refuse_existing(&args.output)?;
    let model = args.model.as_deref().map(|name| context.model(name)).transpose()?;
    let answers = args.answers.as_deref().map(|path| Answers::read(path, context.loader.encoding)).transpose()?;
    let template = match &args.from {
        Some(name) => Some(context.spec(name)?),
        None if args.blank => None,
        None => retrieval::template(context, request)?,
    };
    if let Some(template) = &template {
        terminal::note(format_args!("starting from {}: {}", template.id, line(&template.title, 80)));
    } else if !args.blank {
        terminal::note("no spec in the library is close to this, so there is no template; name one with --from");
    }

    let (draft, signs, interview) = if let Some(model) = &model {
        let (draft, interview) = with_model(&args, &**model, template.as_ref(), answers)?;
        (draft, interview.signs, Some(interview))
    } else {
        let draft = template.as_ref().map_or_else(|| Draft::blank(request), |spec| Draft::inherited(request, spec));
        draft.create(&args.output)?;
        (draft, ComplexitySignals::guess(request), None)
    };
    let path = context.display(&args.output);
    if context.json {
        terminal::json(&json!({
            "path": path,
            "draft": true,
            "template": template.map(|spec| spec.id),
            "goal": draft.spec.goal,
            "restatement": interview.as_ref().map(|interview| &interview.restatement),
            "questions": interview.as_ref().map_or(&[][..], |interview| &interview.questions),
            "items": origins::to_json(&draft.spec),
            "worth_a_spec": signs.worth_a_spec(),
            "signs": signs,
        }));
    } else {
        print(&draft, &path);
    }
    let faults = if model.is_some() { draft.faults() } else { Vec::new() };
    for fault in faults {
        terminal::warn(format_args!("{path}:{}: {} [{}]", fault.line, fault.message, fault.code));
    }
    if !signs.worth_a_spec() {
        terminal::note(
            "this may not be worth a spec. One pays off when two of these hold: more than five turns, \
             three or more subtasks, a fixed output format, errors that cascade",
        );
    }
    Ok(Status::Done)
}

/// Said before any work is done; creating the file checks again.
pub fn refuse_existing(output: &Path) -> Result<()> {
    match output.symlink_metadata() {
        Ok(_) => Err(Stop::bad_input(
            format!("{} already exists", text::slashed(output)),
            "delete it, or name another file with --output",
        )),
        Err(_) => Ok(()),
    }
}

fn with_model(
    args: &Args,
    model: &dyn Model,
    template: Option<&Spec>,
    answers: Option<Answers>,
) -> Result<(Draft, Interview)> {
    let request = args.request.trim();
    let (interview, notes) = match answers {
        Some(Answers::Saved(kept)) if kept.request == request => (kept, None),
        Some(Answers::Saved(kept)) => {
            return Err(Stop::bad_input("those answers are for another request", format!("it was: {}", kept.request)));
        }
        other => {
            let help = "try again or with another model; without --model you get a form to fill in";
            let mut interview =
                wait_for(model, "writing questions", help, || Interview::start(model, request, template))?;
            interviewing::restate(&interview);
            let notes = Notes::start(&interview, &args.output)?;
            if let Some(Answers::Numbered(answers)) = other {
                interviewing::apply(&mut interview, answers);
                notes.update(&interview)?;
            } else if !interviewing::converse(&mut interview, &notes)? {
                return Err(Stop::error(Status::Incomplete, "the questions are not all answered", resume(&notes.path)));
            }
            (interview, Some(notes))
        }
    };
    let help =
        notes.as_ref().map(|notes| &notes.path).or(args.answers.as_ref()).map(|path| resume(path)).unwrap_or_default();
    for (question, number) in interview.questions.iter().zip(1..) {
        question.chosen().map_err(|unknown| Stop::bad_input(format!("question {number}: {unknown}"), &help))?;
    }
    let draft = wait_for(model, "drafting the spec", &help, || draft::write(model, &interview, template))?;
    draft.create(&args.output).map_err(|problem| problem.help(help))?;
    notes.into_iter().for_each(Notes::discard);
    Ok((draft, interview))
}

fn resume(answers: &Path) -> String {
    format!(
        "the questions and your answers are kept; to go on, run this again with --answers {}",
        text::slashed(answers)
    )
}

fn print(draft: &Draft, path: &str) {
    say(format_args!(
        "\n{}  {}",
        style(draft.spec.language().pick("Goal", "目标")).bold(),
        line(&draft.spec.goal, 400)
    ));
    origins::print(&draft.spec);
    let cases: Vec<_> = draft.spec.cases.iter().map(|case| case.id.as_str()).collect();
    if !cases.is_empty() {
        let why = "They give its variables their values.";
        say_wrapped(format_args!("\nThe template's cases came too: {}. {why}", line(&cases.join(", "), 60)));
    }
    let next = if draft.spec.acceptance.is_empty() { "Fill it in" } else { "Read and edit it" };
    say(plain(&format!("\nWrote the draft {path}. {next}, then run `specprobe confirm {path}`.")));
}
