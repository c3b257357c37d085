//! What `run`, `rescore` and `merge` came to.

use std::collections::BTreeSet;

use console::style;
use serde::Serialize;
use specprobe_app::runs::conclusion::{GatedRun, RunOutcome};
use specprobe_app::runs::dry_run::{DryRun, Spending};
use specprobe_app::{Notice, Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::place;
use specprobe_report::wording::{run_headline, run_name};
use specprobe_report::{Report, ReportFiles, RunJson, Topic, WordedShortfall};
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_types::effort::calls_for;
use specprobe_types::record::{Call, Purpose, RunResults, Trial};

use super::comparison::print_comparisons;
use super::room::Room;
use super::run::print_run;
use crate::context::Context;
use crate::terminal::{self, say};
use crate::terminal::{line, plain};

#[derive(Serialize)]
struct ComparedJson<'a> {
    #[serde(flatten)]
    run: RunJson<'a>,
    comparison: &'a Comparison,
}

/// Prints the outcome and writes its reports.
pub fn show(outcome: RunOutcome, reports: &ReportFiles, context: &Context) -> Result<Status> {
    match outcome {
        // The process ends next, which is quicker than freeing every result.
        RunOutcome::Gated(run) => return show_gated(Box::leak(run), reports, context),
        RunOutcome::DryRun(calls) if context.json => terminal::json(&calls),
        RunOutcome::DryRun(calls) => print_dry_run(&calls),
    }
    Ok(Status::Done)
}

fn show_gated(gated: &GatedRun, reports: &ReportFiles, context: &Context) -> Result<Status> {
    let new = Results::from(&gated.results);
    let (base, comparison) =
        gated.compared.as_ref().map(|(base, comparison)| (Results::from(base), comparison)).unzip();
    let runs: Vec<_> = base.into_iter().chain([new]).collect();
    let comparisons = comparison.map_or(&[][..], std::slice::from_ref);
    match comparison {
        None => print_results(&gated.results, gated.is_halted, context.json),
        Some(comparison) if context.json => {
            terminal::json(&ComparedJson { run: RunJson::new(new.run, new.trials), comparison })
        }
        Some(_) => {
            say(plain(&format!(
                "{}\n",
                tr!(gated_run_headline, run = run_name(new.run), headline = run_headline(new))
            )));
            print_comparisons(&runs, comparisons, Room::new(false));
        }
    }
    gated.notices.iter().for_each(terminal::notice);
    let shortfalls: Vec<_> =
        gated.shortfalls.iter().map(|shortfall| WordedShortfall::new(shortfall, new.trials)).collect();
    shortfalls.iter().for_each(|shortfall| terminal::notice(&Notice::error(shortfall.sentence.clone(), None)));
    if !reports.destinations().files.is_empty() {
        let library = context.library_to_read()?;
        reports.write(Report { comparisons, shortfalls: &shortfalls, ..Report::new(&library, Topic::Run, &runs) })?;
    }
    Ok(gated.status)
}

/// Prints a run by itself. One that halted before its first output has nothing to show.
pub fn print_results(RunResults { run, trials }: &RunResults, is_halted: bool, json: bool) {
    if json {
        terminal::json(&RunJson::new(run, trials));
    } else if !is_halted || trials.iter().any(|trial| trial.activity.missing.is_none()) {
        print_run(run, trials);
        if let Some(parts) = usage(trials, Purpose::Subject) {
            say(style(tr!(usage_of_model, parts)).dim());
        }
        if let Some(parts) = usage(trials, Purpose::Judge) {
            say(style(tr!(usage_of_judges, parts)).dim());
        }
    }
    let served = served_models(trials.iter().flat_map(|trial| calls_for(trial, Purpose::Subject)));
    if served.len() > 1 {
        terminal::warn(tr!(several_models_answered, models = line(&served.join(", "), 200)));
    }
}

/// Lists the calls, tokens and cost that went into one purpose, if there were any calls.
fn usage(trials: &[Trial], purpose: Purpose) -> Option<String> {
    let calls = || trials.iter().flat_map(|trial| calls_for(trial, purpose));
    calls().next()?;
    let total = |tokens: fn(&Call) -> Option<u64>| calls().filter_map(tokens).reduce(u64::saturating_add);
    let tokens = total(|call| call.input_tokens).zip(total(|call| call.output_tokens));
    let served = served_models(calls());
    let parts = [
        Some(tr!(call_count, count = calls().count())),
        tokens.map(|(input, output)| tr!(usage_tokens, input = input.to_string(), output = output.to_string())),
        calls()
            .filter_map(|call| call.cost)
            .reduce(|a, b| a + b)
            .map(|cost| tr!(usage_cost, cost = format!("{cost:.4}"))),
        (!served.is_empty()).then(|| tr!(usage_served_by, models = line(&served.join(", "), 80))),
    ];
    Some(parts.into_iter().flatten().map(String::from).collect::<Vec<_>>().join(", "))
}

fn served_models<'a>(calls: impl Iterator<Item = &'a Call>) -> Vec<&'a str> {
    calls.filter_map(|call| call.served_model.as_deref()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn print_dry_run(DryRun { models, calls, judge_calls, estimate }: &DryRun) {
    for repeats in calls.chunk_by(|a, b| (&a.spec, &a.case) == (&b.spec, &b.case)) {
        let call = &repeats[0];
        say(format_args!(
            "{}  {}",
            style(place(&call.spec, &call.case)).bold(),
            style(tr!(call_count, count = repeats.len())).dim()
        ));
        say(format_args!("    {}\n", plain(&call.prompt).replace('\n', "\n    ")));
    }
    for (name, definition) in models {
        say(format_args!("{}  {}", style(line(name, 80)).bold(), line(&definition.to_string(), 400)));
    }
    say(match *judge_calls {
        0 => tr!(dry_run_total, count = calls.len()),
        judged => tr!(dry_run_total_with_judges, count = calls.len(), judged),
    });
    let model = estimate.model.map(|Spending { input_tokens: input, output_tokens: output, cost }| match cost {
        Some(cost) => tr!(dry_run_model_priced, input, output, cost = format!("{cost:.4}")),
        None => tr!(dry_run_model, input, output),
    });
    let judges = estimate.judges.map(|Spending { input_tokens: input, output_tokens: output, cost }| match cost {
        Some(cost) => tr!(dry_run_judges_priced, input, output, cost = format!("{cost:.4}")),
        None => tr!(dry_run_judges, input, output),
    });
    let assumption = estimate.assumed_output_tokens.map(|tokens| tr!(dry_run_assumption, tokens));
    [model, judges, assumption].into_iter().flatten().for_each(say);
}
