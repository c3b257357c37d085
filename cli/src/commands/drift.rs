use std::path::PathBuf;

use anyhow::Result;
use console::style;
use serde_json::json;
use specprobe_app::Status;
use specprobe_app::specs::plans::choose_case;
use specprobe_authoring::drift::{Conversation, Finding};
use specprobe_authoring::transcript;
use specprobe_report::wording::with_next_step;
use specprobe_types::record::Verdict;

use crate::args::calls::JudgeArgs;
use crate::context::Context;
use crate::exit::{CHECK_SETUP, Stop};
use crate::terminal::{self, counted, line, mark, say, say_wrapped};

/// Find where a conversation left its spec, in requirement, role, format or fact
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe drift review.yaml chat.json --checks-only
  specprobe drift review.yaml session.jsonl --judge openai:gpt-5")]
pub struct Args {
    /// A spec file, or an id in the library
    spec: String,
    /// OpenAI or Anthropic messages, as JSON or JSON Lines; - for standard input
    transcript: PathBuf,
    /// The case that the conversation is about, where the spec has several
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// Look only for what code can find; the rest stays unscored and does not affect the exit code
    #[arg(long)]
    checks_only: bool,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let plan = context.lone_plan(context.spec(&args.spec)?, true)?;
    let messages = transcript::read(&args.transcript, context.loader.encoding)?;
    let conversation = Conversation::new(choose_case(&plan, args.case.as_deref())?, &messages);
    if conversation.turns() == 0 {
        return Err(Stop::nothing_to_do(
            "the assistant says nothing in this transcript",
            "its messages have the role `assistant`",
        ));
    }
    let panel = if args.checks_only { None } else { context.judges(&args.judging.judges)? };
    let findings = conversation.examine(panel.as_ref()).map_err(|error| Stop::bad_input(error, CHECK_SETUP))?;
    if context.json {
        terminal::json(&json!({"spec": plan.spec.id, "turns": conversation.turns(), "drift": findings}));
    } else {
        findings.iter().for_each(|finding| print(finding, conversation.turns()));
    }
    let any = |verdict| findings.iter().any(|finding| finding.verdict == verdict);
    Ok(if any(Verdict::Fail) {
        Status::GateFailed
    } else if args.checks_only && findings.iter().all(|finding| finding.checks == 0) {
        terminal::warn("nothing here can be answered by code alone");
        Status::NothingToDo
    } else if any(Verdict::Unscored) && !args.checks_only {
        Status::Incomplete
    } else {
        Status::Done
    })
}

fn print(Finding { kind, verdict, first, checks, unscored }: &Finding, turns: usize) {
    let unscored = unscored.as_ref().map(|reason| {
        use specprobe_types::record::{Answer, Unscored};
        let why =
            if *reason == Unscored::NoJudge.message().to_string() { Unscored::NoJudge } else { Unscored::Undecided };
        with_next_step(&Answer::unscored_with(why, reason), 300)
    });
    let summary = match (first, &unscored) {
        (Some(drift), _) => format!("drifts at turn {} of {turns} (message {})", drift.turn, drift.message),
        (_, Some(reason)) if *checks > 0 => {
            format!("{} found no drift; the rest is unscored: {reason}", counted(*checks, "check"))
        }
        (_, Some(reason)) => format!("unscored: {reason}"),
        _ if *verdict == Verdict::Skipped => "none is set".into(),
        _ => format!("no drift in {}", counted(turns, "turn")),
    };
    say(format_args!("{} {}  {summary}", mark(*verdict), style(format!("{:11}", kind.name())).bold()));
    let Some(drift) = first else { return };
    let quote = drift.quote.as_ref().filter(|quote| !drift.evidence.contains(*quote)).map(|quote| format!("“{quote}”"));
    drift
        .rule
        .iter()
        .chain([&drift.evidence])
        .chain(&quote)
        .for_each(|text| say_wrapped(format_args!("    {}", line(text, 400))));
    if let Some(reason) = unscored {
        say_wrapped(style(format!("    it may have begun earlier, where some is unscored: {reason}")).dim());
    }
}
