//! `specprobe revise`.

use console::style;
use specprobe_app::writing::{ReviseRequest, RevisionOutcome, ShownEdit};
use specprobe_app::{Result, Status};
use specprobe_formats::native::keys;
use specprobe_messages::tr;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, line, say, say_wrapped};

#[derive(clap::Args)]
#[command(about = help!(help_revise), after_help = help!(help_revise_examples))]
pub struct Args {
    #[arg(help = help!(help_revise_spec))]
    spec: String,
    #[arg(required_unless_present = "accept", requires = "model", help = help!(help_revise_change))]
    change: Option<String>,
    #[arg(long, requires = "change", help = help!(help_revise_model))]
    model: Option<String>,
    #[arg(long, help = help!(help_revise_accept))]
    accept: bool,
}

pub fn run(Args { spec, change, model, accept }: Args, context: &Context) -> Result<Status> {
    let request = change.zip(model).map(|(change, model)| ReviseRequest { spec: spec.clone(), change, model });
    let proposed = request.map(|request| context.propose_revision(request)).transpose()?;
    if let Some(proposed) = &proposed {
        if !context.json {
            print(proposed);
        }
        proposed.notices.iter().for_each(terminal::notice);
        if !accept && (context.json || !terminal::can_ask()) {
            if context.json {
                terminal::json(proposed);
            }
            terminal::note(tr!(revision_waits, spec));
            return Ok(Status::Done);
        } else if !accept && !terminal::confirm(tr!(revision_question)) {
            context.discard_revision(&spec)?;
            terminal::note(tr!(revision_discarded));
            return Ok(Status::Done);
        }
    }
    let accepted = context.accept_revision(&spec)?;
    if context.json {
        terminal::json(&accepted);
    } else {
        if proposed.is_none() {
            print(&accepted);
        }
        say(tr!(revision_accepted, spec = line(&spec, 200)));
    }
    Ok(Status::Done)
}

fn print(RevisionOutcome { edits, language, .. }: &RevisionOutcome) {
    for edits in edits.chunk_by(|a, b| a.field == b.field) {
        say(style(keys::spelling(edits[0].field.key(), *language)).bold());
        edits.iter().for_each(print_edit);
        say("");
    }
}

fn print_edit(ShownEdit { old, new, reopens, credit, .. }: &ShownEdit) {
    let shown = |mark: char, text: &String| style(format!("  {mark} {}", line(text, 1000)));
    if old != new {
        old.iter().for_each(|old| say_wrapped(shown('-', old).red()));
        new.iter().for_each(|new| say_wrapped(shown('+', new).green()));
    }
    if let Some(task) = new.as_ref().filter(|_| *reopens) {
        say_wrapped(shown('~', &tr!(revision_task_reopened, task).to_string()).cyan());
    }
    say_wrapped(match &credit.quote {
        Some(quote) => style(format!("      {}", tr!(revision_from_user, quote = line(quote, 200)))).dim(),
        None => style(format!("      {}", tr!(revision_from_model))).yellow(),
    });
}
