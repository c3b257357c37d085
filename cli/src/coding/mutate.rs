//! `mutate --repo`: whether the tests would notice a mistake in the lines that a patch adds.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use console::style;
use serde::Serialize;
use serde_json::json;
use specprobe_app::Status;
use specprobe_checks::Command;
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_harness::authorship;
use specprobe_harness::mutants::{self, Fate, Mutant};
use specprobe_harness::patch::{self, Applied};
use specprobe_harness::testing::{Bench, Verification};
use specprobe_running::case::PlannedCase;
use specprobe_types::record::Verdict;

use super::ProtectionArgs;
use crate::args::sandbox::SandboxArgs;
use crate::context::Context;
use crate::exit::Stop;
use crate::terminal::{self, counted, line, mark, percent, say};

#[derive(Args)]
#[command(next_help_heading = "Code")]
pub struct RepoArgs {
    /// Change the lines that --patch adds to this repository, in a sandboxed copy, and run its tests
    #[arg(long, value_name = "DIR", requires = "patch", conflicts_with = "output")]
    pub repo: Option<PathBuf>,
    /// A unified diff, such as `work` writes; it may be applied already
    #[arg(long, value_name = "FILE", requires = "repo")]
    patch: Option<PathBuf>,
    /// A shell line that runs the tests, beside the spec's command probes
    #[arg(long, value_name = "CMD", requires = "repo")]
    test: Option<String>,
    /// The most changes to try
    #[arg(long, value_name = "N", default_value_t = 50, requires = "repo")]
    max_mutants: usize,
    #[command(flatten)]
    protection: ProtectionArgs,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

#[derive(Serialize)]
struct Tried {
    #[serde(flatten)]
    mutant: Mutant,
    fate: Fate,
}

impl RepoArgs {
    pub fn run(&self, context: &Context, case: PlannedCase, repo: &Path, min_caught: f64) -> Result<Status> {
        let typed = self.test.clone().map(|run| Command { run, junit: None, cases: Vec::new() });
        let commands: Vec<_> =
            typed.iter().chain(Command::among(case.asked.probes.iter().flatten())).cloned().collect();
        if commands.is_empty() {
            return Err(Stop::bad_input(
                "there are no tests to run",
                "give --test CMD, or give the spec command probes",
            ));
        }
        let source = self.patch.as_deref().unwrap_or(Path::new("-"));
        let diff = file::read(source, context.loader.encoding, DOCUMENT_LIMIT)?;
        let mut bench = context.bench(repo, &self.sandbox.clone().into(), case, typed.as_ref())?;
        let applied = patch::apply(&bench.repository, source, &diff)?;
        applied.removed.iter().for_each(|path| bench.repository.leave_out(path));
        self.protection.apply(&mut bench, &commands, &case.spec.source.path)?;
        warn_of_one_author(&bench, &diff, &applied);

        let mutants = mutants::generate(&applied, &bench.protection, self.max_mutants);
        if mutants.is_empty() {
            let help = "changes are made to operators, numbers and returns on the added lines of code, not of tests";
            return Err(Stop::nothing_to_do("the patch adds no line that can be changed", help));
        }
        let unchanged = Verification::of(&bench, &commands, &applied.edits)?;
        if let Some(failure) = unchanged.findings.iter().find(|finding| !finding.is_pass()) {
            let message = format!("the tests do not pass with the patch as it is: {}", failure.evidence());
            return Err(Stop::error(
                Status::Incomplete,
                message,
                "make them pass first, or every change would seem caught",
            ));
        }
        bench.limits = mutants::limits_after(&unchanged, bench.limits);
        let progress = terminal::progress("Mutating", mutants.len() as u64);
        let test = |mutant: Mutant| Ok(Tried { fate: mutant.test(&bench, &commands, &applied.edits)?, mutant });
        let tried: Vec<_> = progress.wrap_iter(mutants.into_iter()).map(test).collect::<Result<_>>()?;
        drop(progress);
        Ok(conclude(context, &tried, min_caught))
    }
}

fn warn_of_one_author(bench: &Bench, diff: &str, applied: &Applied) {
    match authorship::author(diff) {
        Some(model) => super::warn_of_own_marking(model, &authorship::tests_by(bench, model)),
        None => {
            let tests: Vec<_> = applied.edits.keys().filter(|path| bench.protection.covers(path)).cloned().collect();
            if tests.len() < applied.edits.len() {
                super::warn_of_own_marking("the patch's author", &tests);
            }
        }
    }
}

fn conclude(context: &Context, tried: &[Tried], min_caught: f64) -> Status {
    let with = |fate: Fate| tried.iter().filter(move |tried| tried.fate == fate);
    let [caught, survived, unviable] = [Fate::Caught, Fate::Survived, Fate::Unviable].map(|fate| with(fate).count());
    let share = (caught + survived > 0).then(|| caught as f64 / (caught + survived) as f64);
    if context.json {
        let survivors: Vec<_> = with(Fate::Survived).collect();
        terminal::json(&json!({"caught": share, "survivors": survivors, "mutants": tried}));
    } else {
        for Tried { mutant, .. } in with(Fate::Survived) {
            let place = style(line(&format!("{}:{}", mutant.path, mutant.line), 120)).bold();
            say(format_args!("{} {place}  no test caught this change", mark(Verdict::Fail)));
            say(style(format!("    - {}", line(&mutant.before, 200))).red());
            say(style(format!("    + {}\n", line(&mutant.after, 200))).green());
        }
        let broken = if unviable > 0 { format!("; {unviable} more did not compile") } else { String::new() };
        say(format_args!("Caught {caught} of {} ({}){broken}", counted(caught + survived, "change"), percent(share)));
    }
    match share {
        None => Status::NothingToDo,
        Some(share) if share < min_caught => Status::GateFailed,
        Some(_) => Status::Done,
    }
}
