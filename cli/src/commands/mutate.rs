use std::path::PathBuf;

use anyhow::Result;
use console::style;
use serde_json::json;
use specprobe_app::Status;
use specprobe_running::mutate::{Mutant, Mutation};
use specprobe_types::record::Verdict;

use crate::args::specs::CaseArgs;
use crate::args::values::share;
use crate::coding::mutate::RepoArgs;
use crate::context::Context;
use crate::exit::Stop;
use crate::terminal::{self, counted, line, mark, percent, say};

/// Test the probes: damage a passing output or patch, and see what they miss
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe mutate specs/review.yaml good-review.md --min-caught 60%
  specprobe mutate specs/paging.yaml --repo . --patch paging.patch --test pytest")]
pub struct Args {
    #[command(flatten)]
    chosen: CaseArgs,
    /// An output that passes: a file, a folder of files, or - for standard input
    #[arg(required_unless_present = "repo")]
    output: Option<PathBuf>,
    /// Exit 1 if less than this share of the damage is caught
    #[arg(long, value_name = "SHARE", value_parser = share, default_value = "0")]
    min_caught: f64,
    #[command(flatten)]
    code: RepoArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let plan = args.chosen.plan(context)?;
    let case = args.chosen.case(&plan)?;
    if let Some(repo) = &args.code.repo {
        return args.code.run(context, case, repo, args.min_caught);
    }
    let output = specprobe_formats::output::read(&args.output.unwrap_or_default(), context.loader.encoding)?;
    let exchange = output.with_prompt(case.prompt());
    let good = case.score(0, &exchange);
    if let Some(failed) = good.outcomes().find(|outcome| outcome.verdict() == Verdict::Fail) {
        let message = format!("this output already fails \"{}\"", failed.criterion.text);
        return Err(Stop::bad_input(message, "give an output that passes; `specprobe check` shows the evidence"));
    }
    let mutation = Mutation::of(case, &exchange, &good);
    if mutation.alterations.is_empty() {
        return Err(Stop::nothing_to_do(
            "there are no checks to test",
            "`specprobe probes` shows which criteria code can answer",
        ));
    }
    if context.json {
        let survivors: Vec<_> = mutation.survivors().collect();
        let Mutation { mutants, alterations, never_failed, untested } = &mutation;
        terminal::json(&json!({
            "caught": mutation.share_caught(),
            "survivors": survivors,
            "never_failed": never_failed,
            "untested": untested,
            "mutants": mutants,
            "alterations": alterations,
        }));
    } else {
        print(&mutation);
    }
    let is_weak = mutation.share_caught().unwrap_or(0.0) < args.min_caught;
    Ok(if is_weak || mutation.alterations.iter().any(|altered| !altered.changed_verdict) {
        Status::GateFailed
    } else {
        Status::Done
    })
}

fn print(mutation: &Mutation) {
    let survivors: Vec<_> = mutation.survivors().map(survivor_row).collect();
    let caught = mutation.mutants.len() - survivors.len();
    if !survivors.is_empty() {
        say(style("Damage that no check noticed").bold());
        terminal::table(&["", "", ""], survivors);
        say("");
    }
    let unmoved = mutation.alterations.iter().filter(|altered| !altered.changed_verdict);
    let unmoved: Vec<_> = unmoved.map(|altered| format!("{}: {}", altered.criterion, altered.check)).collect();
    for (heading, verdict, texts) in [
        ("Criteria that nothing made fail", Verdict::Unscored, &mutation.never_failed),
        ("Not tested, since code cannot answer them", Verdict::Skipped, &mutation.untested),
        ("Altered checks that should have failed", Verdict::Fail, &unmoved),
    ] {
        if !texts.is_empty() {
            say(style(heading).bold());
            texts.iter().for_each(|text| say(format_args!("{} {}", mark(verdict), line(text, 200))));
            say("");
        }
    }
    let (mutants, altered) = (counted(mutation.mutants.len(), "damaged output"), mutation.alterations.len());
    say(format_args!("Caught {caught} of {mutants} ({})", percent(mutation.share_caught())));
    say(format_args!("{} of {altered} tightened or negated checks changed the verdict", altered - unmoved.len()));
}

fn survivor_row(mutant: &Mutant) -> Vec<String> {
    let place = mutant.file.as_ref().map_or("line ".into(), |file| format!("{}:", line(file, 40)));
    vec![
        style(format!("{place}{}", mutant.line)).dim().to_string(),
        mutant.harm.describe().into(),
        line(&mutant.subject, 60),
    ]
}
