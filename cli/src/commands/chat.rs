//! `specprobe chat`.

use std::path::PathBuf;

use specprobe_app::chat::{Chat, ChatRequest, ChatStep, TurnOutcome};
use specprobe_app::runs::check::CheckRequest;
use specprobe_app::{Result, Status};
use specprobe_messages::tr;

use crate::args::calls::JudgeArgs;
use crate::args::gates::CompletenessArgs;
use crate::args::specs::CaseArgs;
use crate::context::Context;
use crate::help::help;
use crate::typing::Messages;
use crate::{terminal, views};

#[derive(clap::Args)]
#[command(about = help!(help_chat), after_help = help!(help_chat_examples))]
pub struct Args {
    #[command(flatten)]
    chosen: CaseArgs,
    #[arg(long, help = help!(help_chat_model))]
    model: String,
    #[arg(long, short, value_name = "TEXT", allow_hyphen_values = true, help = help!(help_chat_message))]
    message: Vec<String>,
    #[arg(long, value_name = "FILE", help = help!(help_chat_transcript))]
    transcript: Option<PathBuf>,
    #[arg(long, help = help!(help_chat_resume))]
    resume: bool,
    #[arg(long, short, value_name = "FILE", help = help!(help_chat_output))]
    output: Option<PathBuf>,
    #[arg(long, value_name = "TOKENS", default_value_t = 3000, help = help!(help_chat_budget))]
    budget: u64,
    #[command(flatten)]
    completeness: CompletenessArgs,
    #[command(flatten)]
    judges: JudgeArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { chosen: CaseArgs { spec, case, constraints }, model, transcript, resume, output, budget, .. } = args;
    let (judges, completeness) = (Some(args.judges.judges), args.completeness.into());
    let check = CheckRequest { spec, case, constraints, judges, completeness, ..CheckRequest::default() };
    let mut chat = context.chat(ChatRequest { check, model, transcript, resume, output, budget })?;
    let mut messages = Messages::open(args.message, &context.cancel)?;
    let path = context.display(chat.transcript_path());
    if messages.is_typed() {
        terminal::note(tr!(chat_greeting, path = &path, turns = chat.turns()));
    }

    let mut interrupted = chat.unanswered().map(String::from);
    if interrupted.is_some() {
        terminal::note(tr!(chat_finishing_turn, turn = chat.turns()));
        if take_turn(&mut chat, None, context)?.is_incomplete && !messages.is_typed() {
            return Ok(Status::Incomplete);
        }
    }
    while let Some(message) = messages.next()? {
        // A script that is rerun sends the interrupted message again, so that message is skipped.
        let is_retry = interrupted.take().is_some_and(|earlier| earlier == message) && !messages.is_typed();
        // A script stops after an incomplete turn, because its later messages assume an answer.
        if !is_retry && take_turn(&mut chat, Some(&message), context)?.is_incomplete && !messages.is_typed() {
            return Ok(Status::Incomplete);
        }
    }
    if chat.turns() == 0 {
        terminal::warn(tr!(chat_nothing_said));
        return Ok(Status::NothingToDo);
    } else if messages.is_typed() {
        terminal::note(tr!(chat_resume_help, path));
    }
    chat.status(&mut |step| {
        if !context.json {
            views::chat::print(step);
        }
    })
}

/// Takes one turn. If `message` is `None`, finishes the turn that was interrupted.
fn take_turn(chat: &mut Chat, message: Option<&str>, context: &Context) -> Result<TurnOutcome> {
    let hear = &mut |step: &ChatStep| {
        if !context.json {
            views::chat::print(step);
        }
    };
    let outcome = match message {
        Some(message) => chat.say(message, hear)?,
        None => chat.finish_turn(hear)?,
    };
    if context.json {
        terminal::json(&views::chat::TurnJson::new(&outcome));
    }
    Ok(outcome)
}
