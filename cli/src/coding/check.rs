//! `check --repo`: which criteria a repository's tests verify.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use specprobe_checks::{Command, CommandRunner, Probe};
use specprobe_running::plan::PlannedCase;
use specprobe_types::record::{Answer, Trial};

use crate::args::sandbox::SandboxArgs;
use crate::context::Context;
use crate::terminal;

const NO_TEST: &str = "has no test";
const NO_OUTPUT: &str = "needs an output as well";

#[derive(Args)]
pub struct RepoArgs {
    /// Run the command probes in a sandboxed copy of this folder
    #[arg(long, value_name = "DIR", conflicts_with = "checks_only")]
    repo: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

/// The trial of a repository with no output beside it, before its commands are run.
pub fn without_output(case: PlannedCase) -> Trial {
    let mut trial = case.unanswered(0, NO_TEST);
    trial.activity.missing = None;
    for (probes, answers) in case.sheet.probes.iter().zip(&mut trial.answers) {
        if Command::among(probes).next().is_some() {
            answers.fill(Answer::unscored(NO_OUTPUT));
        }
    }
    trial
}

impl RepoArgs {
    /// Answers the trial's command probes, if a repository was named.
    pub fn answer(&self, context: &Context, case: PlannedCase, trial: &mut Trial) -> Result<()> {
        let Some(repo) = &self.repo else { return Ok(()) };
        let count = Command::among(case.sheet.probes.iter().flatten()).count();
        if count == 0 {
            terminal::note(
                "no criterion has a command probe; give it one in the probes file, as `probes: [{command: {run: CMD}}]`",
            );
            return Ok(());
        }
        let bench = context.bench(repo, &self.sandbox.clone().into(), case, None)?;
        let (runner, progress) = (bench.runner(), terminal::progress("Testing", count as u64));
        for (_, probe, answer) in case.open(trial) {
            if let Probe::Command(command) = probe {
                *answer = runner.answer(command);
                progress.inc(1);
            }
        }
        Ok(())
    }
}
