use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::builder::NonEmptyStringValueParser;
use console::style;
use serde::Serialize;
use specprobe_app::Status;
use specprobe_app::specs::plans::choose_case;
use specprobe_checks::Command;
use specprobe_formats::file;
use specprobe_harness::testing::{Baseline, Finding};
use specprobe_harness::work::{Assignment, Budget, ModelPolicy, Policy, SelfTest, Work};
use specprobe_harness::{Repository, authorship, patch};
use specprobe_report::RunJson;
use specprobe_store::Library;
use specprobe_types::record::{Run, Setup, Trial};
use specprobe_types::text::{self, slashed};

use crate::args::reports::ReportArgs;
use crate::args::sandbox::SandboxArgs;
use crate::coding::screen::Decision;
use crate::coding::session::{Ending, Session, Try};
use crate::coding::{self, ProtectionArgs};
use crate::context::Context;
use crate::exit::Stop;
use crate::terminal::{self, counted, line, plain, say};
use crate::views;

/// Let a model implement a spec in a sandbox, and get a patch
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe work paging.yaml --repo . --test pytest --model openai:gpt-5 --patch p.patch
  specprobe work paging.yaml --repo . --test 'pytest --junitxml=report.xml' \\
    --model openai:gpt-5 --patch p.patch --repeats 5 --yes")]
pub struct Args {
    /// A confirmed spec: a file, or an id in the library
    spec: String,
    /// The repository, which is never changed
    #[arg(long, value_name = "DIR")]
    repo: PathBuf,
    /// The shell line that runs its tests
    #[arg(long, value_name = "CMD", value_parser = NonEmptyStringValueParser::new())]
    test: String,
    /// The model that writes the code: provider:name, or a name from specprobe.toml
    #[arg(long, value_name = "MODEL", required_unless_present = "self_test")]
    model: Option<String>,
    /// Test the harness with no model, by following the repair rules in this file
    #[arg(long, value_name = "RULES", conflicts_with = "model")]
    self_test: Option<PathBuf>,
    /// Where to write the patch, once it passes or is accepted
    #[arg(long, value_name = "FILE")]
    patch: PathBuf,
    /// The JUnit file or folder that the tests write [default: any that they write]
    #[arg(long, value_name = "PATH")]
    test_report: Option<String>,
    #[command(flatten)]
    protection: ProtectionArgs,
    /// The case to implement, where the spec has several
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// The most tool calls in one try
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: u32,
    /// The most tokens that the tools may return in one try
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    max_observation_tokens: u64,
    /// How many times to try, each from the untouched repository
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// The run's name, for comparing or resuming it
    #[arg(long, value_name = "NAME", default_value = "work", value_parser = NonEmptyStringValueParser::new())]
    label: String,
    /// Go on at every checkpoint without asking
    #[arg(long, short)]
    yes: bool,
    /// Go on with the newest run of this label from where it stopped
    #[arg(long)]
    resume: bool,
    /// Accept the patch of the checkpoint at which the run stopped
    #[arg(long, requires = "resume", conflicts_with = "give_up")]
    accept: bool,
    /// Give up at the checkpoint at which the run stopped
    #[arg(long, requires = "resume")]
    give_up: bool,
    /// A shell line to run, outside the sandbox, once the patch is written; $SPECPROBE_PATCH is its path
    #[arg(long, value_name = "CMD")]
    on_success: Option<String>,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

/// Who does the work.
struct Worker {
    name: String,
    identity: String,
    policy: Box<dyn Policy>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let plan = context.plan(&args.spec, false)?;
    if plan.spec.draft {
        let help = format!("review it, then run `specprobe confirm {}`", args.spec);
        return Err(Stop::bad_input(format!("the spec `{}` is still a draft", plan.spec.id), help));
    }
    let case = choose_case(&plan, args.case.as_deref())?;
    let assignment =
        Assignment::new(case, Command { run: args.test.clone(), junit: args.test_report.clone(), cases: Vec::new() });
    let commands = &assignment.commands;
    let mut bench = context.bench(&args.repo, &args.sandbox.clone().into(), case, commands.first())?;
    leave_out_patch(&mut bench.repository, &args.patch)?;
    args.protection.apply(&mut bench, commands, &plan.spec.source.path)?;
    let worker = args.worker(context, &bench.repository)?;
    coding::warn_of_own_marking(&worker.name, &authorship::tests_by(&bench, &worker.name));
    let run = args.run_to_fill(context, &worker)?;

    let baseline = Baseline::take(&bench, commands)?;
    require_work(&baseline)?;
    let budget = Budget { steps: args.max_steps as usize, tokens: args.max_observation_tokens };
    let (work, library) = (Work { baseline: &baseline, policy: &*worker.policy, budget }, context.library()?);
    let mut session = Session::open(&library, run, &assignment, &work, &worker.identity)?;
    let handed_on = args.try_each(&mut session, &worker)?;
    args.conclude(context, &library, &session).map(|exit| exit.max(handed_on))
}

/// An earlier patch would give the solution away. Any other file of the repository is not to be written over.
fn leave_out_patch(repository: &mut Repository, path: &Path) -> Result<()> {
    let Some(name) = repository.name_of(path).filter(|name| repository.has(name)) else { return Ok(()) };
    let is_named_so = ["patch", "diff"].contains(&text::extension(path).as_str());
    if !is_named_so && !repository.text(&name).is_some_and(|text| text.is_empty() || patch::is_patch(text)) {
        let message = format!("{} is part of the repository, and no patch", slashed(path));
        return Err(Stop::bad_input(message, "give --patch the name of a file to write, such as work.patch"));
    }
    repository.leave_out(&name);
    Ok(())
}

/// Stops before any model is called, unless the tests run and fail.
fn require_work(baseline: &Baseline) -> Result<()> {
    if let Some((command, reason)) = baseline.obstacle() {
        let message = format!("`{}` cannot tell whether the work is done: {reason}", command.run);
        let help = "commands see the toolchains on PATH and have no network; --readable PATH shows them more";
        return Err(Stop::error(Status::Incomplete, message, help));
    }
    if baseline.before.is_pass() {
        let help = "write a test that fails until the spec is met";
        return Err(Stop::nothing_to_do("the tests already pass, so they cannot show that any work was done", help));
    }
    if let Some(finding) = baseline.before.findings.iter().find(|finding| matches!(finding, Finding::Environment(_))) {
        terminal::warn(format!("before any work, the tests fail on their {}", finding.evidence()));
    }
    Ok(())
}

impl Args {
    fn worker(&self, context: &Context, repository: &Repository) -> Result<Worker> {
        if let Some(rules) = &self.self_test {
            let policy = Box::new(SelfTest::read(rules, context.loader.encoding, repository)?);
            return Ok(Worker { name: "self-test".into(), identity: slashed(rules), policy });
        }
        let model = context.model(self.model.as_deref().unwrap_or_default())?;
        Ok(Worker { name: model.name().into(), identity: model.identity(), policy: Box::new(ModelPolicy(model)) })
    }

    fn run_to_fill(&self, context: &Context, worker: &Worker) -> Result<Run> {
        if !self.resume {
            return Ok(Run::starting(
                &self.label,
                Setup { model: Some(worker.name.clone()), ..Setup::default() },
                specprobe_running::revision::current_provenance(),
            ));
        }
        let run = context.run(&context.library_to_read()?, &self.label)?;
        match run.finished {
            Some(_) => {
                Err(Stop::nothing_to_do(format!("run #{} has finished", run.id), "start afresh, without --resume"))
            }
            None => Ok(run),
        }
    }

    /// Returns the exit that `--on-success` earned.
    fn try_each(&self, session: &mut Session, worker: &Worker) -> Result<Status> {
        let typed = self.accept.then_some(Decision::Accept).or(self.give_up.then_some(Decision::GiveUp));
        if typed.is_some() && !session.is_at_checkpoint() {
            return Err(Stop::bad_input("the run did not stop at a checkpoint", "go on with --resume alone"));
        }
        // With nobody to ask again, to resume is to go on.
        let mut on_resuming = typed.or((session.is_at_checkpoint() && !terminal::can_ask()).then_some(Decision::GoOn));
        let mut exit = Status::Done;
        while session.tries.len() < self.repeats as usize {
            if self.repeats > 1 {
                terminal::tell(
                    style(format!("Try {} of {}", session.tries.len() + 1, self.repeats)).for_stderr().bold(),
                );
            }
            let ended = session.work(on_resuming.take().or(self.yes.then_some(Decision::GoOn)))?;
            if ended.ending == Ending::Paused {
                session.tries.push(ended);
                return Ok(exit);
            }
            let is_first_patch =
                ended.ending.has_patch() && !session.tries.iter().any(|earlier| earlier.ending.has_patch());
            if is_first_patch {
                let patch = authorship::signature(&worker.name) + &session.patch();
                file::write_atomically(&self.patch, patch.as_bytes())?;
            }
            session.move_on(ended)?;
            if let Some(command) = self.on_success.as_deref().filter(|_| is_first_patch) {
                exit = hand_on(command, &self.patch)?;
            }
        }
        session.finish()?;
        Ok(exit)
    }

    fn conclude(&self, context: &Context, library: &Library, session: &Session) -> Result<Status> {
        #[derive(Serialize)]
        struct WorkJson<'a> {
            #[serde(flatten)]
            run: RunJson<'a>,
            solved: usize,
            patch: Option<String>,
            tries: &'a [Try],
        }
        let (run, tries) = (&session.run, &session.tries);
        let trials = library.trials(run.id)?;
        let count = |ending: Ending| tries.iter().filter(|ended| ended.ending == ending).count();
        let patch = tries.iter().any(|ended| ended.ending.has_patch()).then(|| slashed(&self.patch));
        let has_patch = patch.is_some();
        if context.json {
            terminal::json(&WorkJson { run: RunJson::new(run, &trials), solved: count(Ending::Solved), patch, tries });
        } else {
            print(run, &trials, tries, patch);
        }
        if count(Ending::Paused) > 0 {
            let choices =
                if session.is_at_checkpoint() { ", or with --resume --accept or --resume --give-up" } else { "" };
            terminal::note(format!("the work is saved; repeat the command with --resume to go on{choices}"));
        }
        self.reports.write_run(library, run, &trials)?;
        Ok(if !has_patch && count(Ending::Failed) > 0 && run.finished.is_some() {
            Status::GateFailed
        } else if !has_patch || count(Ending::Paused) + count(Ending::Unscored) > 0 {
            Status::Incomplete
        } else {
            Status::Done
        })
    }
}

fn print(run: &Run, trials: &[Trial], tries: &[Try], patch: Option<String>) {
    say("");
    match trials {
        [trial] => views::run::print_trial(trial),
        _ => views::run::print_run(run, trials),
    }
    say("");
    let row = |ended: &Try| {
        let counts = [ended.repeat as usize + 1, ended.steps, ended.refusals, ended.observation_tokens as usize];
        counts.iter().map(usize::to_string).chain([line(&ended.reason, 100)]).collect()
    };
    terminal::table(&[">try", ">steps", ">refused", ">tokens seen", "ending"], tries.iter().map(row));
    match patch.zip(tries.iter().find(|ended| ended.ending.has_patch())) {
        Some((patch, ended)) => say(format_args!(
            "\nWrote {}, which changes {}.",
            style(plain(&patch)).bold(),
            counted(ended.files.len(), "file")
        )),
        None => say("\nNo patch was written."),
    }
}

/// Its output goes to standard error, which keeps `--json` whole.
fn hand_on(command: &str, patch: &Path) -> Result<Status> {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", command]).env("SPECPROBE_PATCH", std::path::absolute(patch)?).stdout(std::io::stderr());
    let status = shell.status().context("cannot start the --on-success command")?;
    if status.success() {
        return Ok(Status::Done);
    }
    terminal::error(&format!("the --on-success command failed ({status})"), None);
    Ok(Status::GateFailed)
}
