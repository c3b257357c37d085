//! Shows the outcome of `run`, `rescore` and `merge`.

use std::collections::BTreeSet;

use console::style;
use serde::Serialize;
use serde_json::{Value, json};
use specprobe_app::runs::conclusion::{GatedRun, GatedRuns, RunOutcome};
use specprobe_app::runs::dry_run::{DryRun, Spending};
use specprobe_app::{Notice, Result, Status};
use specprobe_messages::{UiText, tr};
use specprobe_report::text::place;
use specprobe_report::wording::{run_headline, run_name};
use specprobe_report::{Report, ReportFiles, RunJson, Topic, WordedShortfall};
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_store::Library;
use specprobe_types::effort::calls_for;
use specprobe_types::record::{Call, Purpose, RunResults, Trial};

use super::comparison::print_comparisons;
use super::room::Room;
use super::run::{print_in_full, print_run};
use crate::context::Context;
use crate::terminal::{self, say};
use crate::terminal::{line, plain};

/// Outputs of cases that the user selected are shown in full if there are at most this many.
const SHOWN_IN_FULL: usize = 10;

/// The `--json` line for one run. `T` is its results, or its estimate in a dry run.
#[derive(Serialize)]
struct Line<'a, T> {
    #[serde(flatten)]
    run: T,
    /// The fields that distinguish this run from the command's other runs, if there are any.
    #[serde(flatten)]
    among: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<&'a Comparison>,
}

/// Prints the outcome and writes its reports.
pub fn show(outcome: RunOutcome, reports: &ReportFiles, context: &Context) -> Result<Status> {
    match outcome {
        // The process is about to exit, so leaking the results is quicker than freeing them.
        RunOutcome::Gated(runs) => return show_gated(Box::leak(runs), reports, context),
        RunOutcome::DryRun(runs) if context.json => terminal::json_lines(runs.iter().map(|run| Line {
            run,
            among: (runs.len() > 1).then(|| json!({"label": run.label})),
            comparison: None,
        })),
        RunOutcome::DryRun(runs) => print_dry_runs(&runs),
    }
    Ok(Status::Done)
}

fn show_gated(gated: &GatedRuns, reports: &ReportFiles, context: &Context) -> Result<Status> {
    let are_several = gated.runs.len() > 1;
    let runs: Vec<_> = gated.base.iter().chain(gated.runs.iter().map(|run| &run.results)).map(Results::from).collect();
    let comparisons: Vec<_> = gated.runs.iter().filter_map(|run| run.comparison.clone()).collect();
    let library = context.library_to_read()?;
    let alone = Report::new(&library, Topic::Run, &runs);
    let report = Report { comparisons: &comparisons, has_new_base: gated.base.is_none(), ..alone };
    for (position, GatedRun { results, is_halted, comparison, .. }) in gated.runs.iter().enumerate() {
        let RunResults { run, trials } = results;
        if context.json {
            let among = are_several.then(|| json!({"model": run.setup.model, "prompt": run.setup.prompt}));
            terminal::json(&Line {
                run: RunJson::new(run, trials).with_samples(&library),
                among,
                comparison: comparison.as_ref(),
            });
        } else if comparisons.is_empty() {
            (position > 0).then(|| say(""));
            print_results(&library, results, *is_halted)?;
        } else {
            let headline = tr!(gated_run_headline, run = run_name(run), headline = run_headline(results.into()));
            say(plain(&headline.to_string()));
        }
        if comparisons.is_empty() {
            warn_of_several_models(trials);
        }
    }
    if !context.json && !comparisons.is_empty() {
        say("");
        print_comparisons(report, Room::new(false))?;
    }
    let mut shortfalls = Vec::new();
    for GatedRun { results: RunResults { run, trials }, notices, shortfalls: own, .. } in &gated.runs {
        for notice in notices {
            let message = &notice.message;
            let message =
                if are_several { tr!(about_run, label = &run.label, text = message) } else { message.clone() };
            terminal::notice(&Notice { message, ..notice.clone() });
        }
        let worded = own.iter().map(|shortfall| WordedShortfall::new(shortfall, trials));
        shortfalls.extend(worded.map(|shortfall| if are_several { shortfall.of_run(&run.label) } else { shortfall }));
    }
    shortfalls.iter().for_each(|shortfall| terminal::notice(&Notice::error(shortfall.sentence.clone(), None)));
    reports.write(Report { shortfalls: &shortfalls, ..report })?;
    Ok(gated.status())
}

/// Prints a single run. Prints nothing for a run that halted before its first output.
pub fn print_results(library: &Library, results: &RunResults, is_halted: bool) -> Result<()> {
    let RunResults { run, trials } = results;
    if !is_halted || trials.iter().any(|trial| trial.activity.missing.is_none()) {
        let are_named = run.setup.only.as_ref().is_some_and(|only| only.tags.is_empty());
        let print = if are_named && trials.len() <= SHOWN_IN_FULL { print_in_full } else { print_run };
        print(library, results.into())?;
        if let Some(parts) = usage(trials, Purpose::Subject) {
            let is_rescored = run.provenance.rescores.is_some();
            say(style(if is_rescored { tr!(usage_of_model_before, parts) } else { tr!(usage_of_model, parts) }).dim());
        }
        if let Some(parts) = usage(trials, Purpose::Judge) {
            say(style(tr!(usage_of_judges, parts)).dim());
        }
    }
    Ok(())
}

pub fn warn_of_several_models(trials: &[Trial]) {
    let served = served_models(trials.iter().flat_map(|trial| calls_for(trial, Purpose::Subject)));
    if served.len() > 1 {
        terminal::warn(tr!(several_models_answered, models = line(&served.join(", "), 200)));
    }
}

/// Summarises the calls, tokens and cost for one purpose. Returns `None` if there were no calls.
fn usage(trials: &[Trial], purpose: Purpose) -> Option<String> {
    let calls = || trials.iter().flat_map(|trial| calls_for(trial, purpose));
    calls().next()?;
    let total = |tokens: fn(&Call) -> Option<u64>| calls().filter_map(tokens).reduce(u64::saturating_add);
    let tokens = total(|call| call.input_tokens).zip(total(|call| call.output_tokens));
    let served = served_models(calls());
    let parts = [
        Some(tr!(call_count, count = calls().count())),
        tokens.map(|(input, output)| tr!(usage_tokens, input, output)),
        calls()
            .filter_map(|call| call.cost)
            .reduce(|a, b| a + b)
            .map(|cost| tr!(usage_cost, cost = format!("{cost:.4}"))),
        (!served.is_empty()).then(|| tr!(usage_served_by, models = line(&served.join(", "), 80))),
    ];
    Some(UiText::clauses(parts.into_iter().flatten()).into())
}

fn served_models<'a>(calls: impl Iterator<Item = &'a Call>) -> Vec<&'a str> {
    calls.filter_map(|call| call.served_model.as_deref()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn print_dry_runs(runs: &[DryRun]) {
    if let [only] = runs {
        return print_dry_run(only);
    }
    for run in runs {
        say(format_args!("{}\n", style(tr!(title_of_run, run = line(&run.label, 200))).bold().underlined()));
        print_dry_run(run);
        say("");
    }
    let calls: usize = runs.iter().map(|run| run.model_calls + run.judge_calls).sum();
    let spendings = runs.iter().flat_map(|run| [run.estimate.model, run.estimate.judges]).flatten();
    say(match spendings.map(|spending| spending.cost).sum::<Option<f64>>().filter(|_| calls > 0) {
        Some(cost) => tr!(dry_runs_total_priced, runs = runs.len(), calls, cost = format!("{cost:.4}")),
        None => tr!(dry_runs_total, runs = runs.len(), calls),
    });
}

fn print_dry_run(DryRun { models, calls, model_calls, judge_calls, grading, estimate, .. }: &DryRun) {
    for repeats in calls.chunk_by(|a, b| (&a.spec, &a.case) == (&b.spec, &b.case)) {
        let call = &repeats[0];
        say(format_args!(
            "{}  {}",
            style(place(&call.spec, &call.case)).bold(),
            style(tr!(call_count, count = repeats.iter().map(|call| call.turns).sum::<usize>())).dim()
        ));
        let sent = if call.messages.is_empty() {
            call.prompt.clone()
        } else {
            super::script::whole(&call.messages, &call.extras)
        };
        say(format_args!("    {}\n", plain(&sent).replace('\n', "\n    ")));
    }
    for (name, definition) in models {
        say(format_args!("{}  {}", style(line(name, 80)).bold(), line(&definition.to_string(), 400)));
    }
    say(match *judge_calls {
        0 => tr!(dry_run_total, count = *model_calls),
        judged => tr!(dry_run_total_with_judges, count = *model_calls, judged),
    });
    if let Some(grading) = grading {
        say(tr!(dry_run_graders, count = grading.outputs, names = line(&grading.graders.join(", "), 400)));
    }
    let model = estimate.model.map(|Spending { input_tokens: input, output_tokens: output, cost }| match cost {
        Some(cost) => tr!(dry_run_model_priced, input, output, cost = format!("{cost:.4}")),
        None => tr!(dry_run_model, input, output),
    });
    let judges = estimate.judges.map(|Spending { input_tokens: input, output_tokens: output, cost }| match cost {
        Some(cost) => tr!(dry_run_judges_priced, input, output, cost = format!("{cost:.4}")),
        None => tr!(dry_run_judges, input, output),
    });
    let assumption = estimate.assumed_output_tokens.map(|tokens| tr!(dry_run_assumption, tokens));
    let rounds = estimate.assumed_calls.map(|count| tr!(dry_run_tool_rounds, count));
    [model, judges, assumption, rounds].into_iter().flatten().for_each(say);
}
