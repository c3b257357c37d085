use specprobe_app::labels::giving::{LabelRequest, Opinion, ResultQuery};
use specprobe_app::labels::listing::LabelsRequest;
use specprobe_app::{Error, Result, Status};
use specprobe_messages::tr;

use crate::context::Context;
use crate::help::help;
use crate::terminal;
use crate::views::labels::{self, DrawJson, Reply};

#[derive(clap::Args)]
#[command(about = help!(help_label), after_help = help!(help_label_examples))]
pub struct Args {
    #[arg(help = help!(help_report_run))]
    run: String,
    #[arg(long, conflicts_with_all = ["opinion", "sample", "next"], help = help!(help_label_all))]
    all: bool,
    #[arg(long, value_name = "NAME", help = help!(help_label_by))]
    by: Option<String>,

    #[arg(long, value_name = "ID", requires = "opinion", help_heading = help!(help_heading_result), help = help!(help_label_spec))]
    spec: Option<String>,
    #[arg(long, value_name = "ID", requires = "opinion", help_heading = help!(help_heading_result), help = help!(help_label_case))]
    case: Option<String>,
    #[arg(long, value_name = "N", requires = "opinion", help_heading = help!(help_heading_result), help = help!(help_label_repeat))]
    repeat: Option<u32>,
    #[arg(long, value_name = "TEXT", requires = "opinion", help_heading = help!(help_heading_result), help = help!(help_label_criterion))]
    criterion: Option<String>,

    #[arg(long, group = "opinion", help_heading = help!(help_heading_opinion), help = help!(help_label_agree))]
    agree: bool,
    #[arg(long, group = "opinion", help_heading = help!(help_heading_opinion), help = help!(help_label_disagree))]
    disagree: bool,
    #[arg(long, group = "opinion", help_heading = help!(help_heading_opinion), help = help!(help_label_pass))]
    pass: bool,
    #[arg(long, group = "opinion", help_heading = help!(help_heading_opinion), help = help!(help_label_fail))]
    fail: bool,
    #[arg(long, group = "opinion", help_heading = help!(help_heading_opinion), help = help!(help_label_unsure))]
    unsure: bool,
    #[arg(long, group = "opinion", conflicts_with = "next", help_heading = help!(help_heading_opinion), help = help!(help_label_withdraw))]
    withdraw: bool,
    #[arg(long, value_name = "TEXT", requires = "opinion", help_heading = help!(help_heading_opinion), help = help!(help_label_note))]
    note: Option<String>,

    #[arg(long, value_name = "N", conflicts_with_all = ["opinion", "next"], help_heading = help!(help_heading_sample), help = help!(help_label_sample))]
    sample: Option<std::num::NonZeroUsize>,
    #[arg(long, help_heading = help!(help_heading_sample), help = help!(help_label_next))]
    next: bool,
}

impl Args {
    fn opinion(&self) -> Option<Opinion> {
        let flags = [
            (self.agree, Opinion::Agree),
            (self.disagree, Opinion::Disagree),
            (self.pass, Opinion::Pass),
            (self.fail, Opinion::Fail),
            (self.unsure, Opinion::Unsure),
            (self.withdraw, Opinion::Withdraw),
        ];
        flags.into_iter().find_map(|(is_set, opinion)| is_set.then_some(opinion))
    }
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    // Use the run's id, because its label could come to mean a newer run during the session.
    let run = format!("#{}", context.find_run(&args.run)?.id);
    match (args.opinion(), args.sample) {
        (Some(opinion), _) => give(run, opinion, args, context)?,
        (None, None) if args.next => return show_next(&run, context),
        (None, None) => list(LabelsRequest { run, all: args.all }, true, context)?,
        (None, Some(size)) => {
            work_through(&run, size.get(), args.by, context)?;
            list(LabelsRequest { run, all: false }, false, context)?;
        }
    }
    Ok(Status::Done)
}

fn give(run: String, opinion: Opinion, args: Args, context: &Context) -> Result<()> {
    let Args { spec, case, repeat, criterion, note, by, next, .. } = args;
    let query = ResultQuery { spec, case, repeat, criterion };
    let result = match next && query == ResultQuery::default() {
        true => context.draw(&run)?.next.ok_or_else(nothing_left)?.result,
        false => context.find_result(&run, &query)?,
    };
    let label =
        context.label(LabelRequest { run, result, opinion, note: note.unwrap_or_default(), by, is_drawn: next })?;
    if context.json {
        terminal::json(&label)
    } else {
        labels::print_given(&label)
    }
    Ok(())
}

fn show_next(run: &str, context: &Context) -> Result<Status> {
    let draw = context.draw(run)?;
    let drawn = draw.next.as_ref().ok_or_else(nothing_left)?;
    match context.json {
        true => terminal::json(&DrawJson::new(&draw, drawn)),
        false => terminal::say(labels::describe(drawn)),
    }
    Ok(Status::Done)
}

fn nothing_left() -> Error {
    Error::nothing_to_do(tr!(sample_exhausted), tr!(label_see_labels))
}

/// Asks about one result after another, until the sample has `size` labels or the person stops.
fn work_through(run: &str, size: usize, by: Option<String>, context: &Context) -> Result<()> {
    loop {
        let draw = context.draw(run)?;
        let Some(drawn) = draw.next.filter(|_| draw.labelled < size) else { return Ok(()) };
        let asked = labels::ask(&drawn, draw.labelled + 1, size.min(draw.results as usize));
        let reply = asked.map_err(|cause| tr!(sample_unreadable_reply, cause = cause.to_string()))?;
        let Reply::Label(opinion, note) = reply else { return Ok(()) };
        context.label(LabelRequest {
            run: run.into(),
            result: drawn.result,
            opinion,
            note,
            by: by.clone(),
            is_drawn: true,
        })?;
    }
}

fn list(request: LabelsRequest, with_each: bool, context: &Context) -> Result<()> {
    let outcome = context.labels(request)?;
    if context.json {
        terminal::json(&outcome);
    } else if outcome.labels.is_empty() {
        terminal::note(tr!(no_labels_yet, label = &outcome.run.label, id = outcome.run.id));
    } else {
        if with_each {
            labels::print_list(&outcome.labels);
        }
        outcome.sample.iter().for_each(labels::print_findings);
    }
    Ok(())
}
