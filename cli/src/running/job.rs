//! A run in the making: from trials that are owed calls to stored results.

use std::collections::BTreeSet;

use anyhow::Result;
use console::style;
use indicatif::ProgressBar;
use serde_json::json;
use specprobe_app::Status;
use specprobe_report::RunJson;
use specprobe_running::engine::{Event, Halt, Step};
use specprobe_running::judge::may_need_judge;
use specprobe_running::saved::Scored;
use specprobe_running::stored::{self, ResumeError};
use specprobe_statistics::compare::must_failures;
use specprobe_store::{Library, StoreError};
use specprobe_types::effort::calls_for;
use specprobe_types::record::{Call, Purpose, Run, Trial};

use crate::context::Context;
use crate::exit::Stop;
use crate::running::crew::Crew;
use crate::running::interrupt;
use crate::terminal::{self, counted, line, say};
use crate::views;

const HOW_TO_RESUME: &str = "what is done is stored; add --resume to the same command to go on";

pub struct Job<'a> {
    crew: &'a Crew,
    run: Run,
    work: Vec<Scored<'a>>,
}

/// A stored run, with its trials in the order of its job.
pub struct Ended {
    pub run: Run,
    pub trials: Vec<Trial>,
    /// Why it is not finished, if it is not.
    pub halt: Option<Halt>,
}

impl<'a> Job<'a> {
    pub fn new(crew: &'a Crew, mut run: Run, mut work: Vec<Scored<'a>>) -> Self {
        run.setup = crew.sign(run.setup);
        if !crew.judges.is_empty() {
            work.iter_mut().for_each(Scored::await_judge);
        }
        Self { crew, run, work }
    }

    /// Goes on from the newest run with this job's label and shard.
    pub fn resume(&mut self, context: &Context) -> Result<()> {
        let (library, label) = (context.library_to_read()?, &self.run.label);
        let shard = |run: &Run| run.setup.shard.as_ref().map(|shard| shard.number);
        let Some(earlier) =
            library.runs()?.into_iter().rfind(|run| run.label == *label && shard(run) == shard(&self.run))
        else {
            terminal::note(format!("there is no run `{label}` to resume, so it starts from the beginning"));
            return Ok(());
        };
        stored::resume(&library, &earlier, &self.run.setup, &mut self.work).map_err(|error| match error {
            ResumeError::Changed(why) => Stop::bad_input(
                format!("the run `{label}` cannot be resumed: {why}"),
                "undo the change, or leave out --resume to start a new run; `specprobe rescore` reuses its outputs",
            ),
            ResumeError::Store(error) => error.into(),
        })?;
        if self.pending().next().is_none() && earlier.finished.is_some() {
            terminal::warn(format!("the run `{label}` was complete already; these are its stored results"));
        }
        self.run = Run { setup: std::mem::take(&mut self.run.setup), ..earlier };
        Ok(())
    }

    fn pending(&self) -> impl Iterator<Item = &Scored<'a>> {
        self.work.iter().filter(|scored| scored.trial.activity.pending)
    }

    /// Prints the calls that [`Self::complete`] would make.
    pub fn rehearse(&self, context: &Context) {
        let has_questions = |scored: &&Scored| scored.case.sheet.probes.iter().flatten().any(may_need_judge);
        let judge_calls = self.pending().filter(has_questions).count() * self.crew.judges.len();
        let unsampled: Vec<_> = self.pending().filter(|scored| scored.exchange.is_none()).collect();
        let setup = &self.run.setup;
        if context.json {
            let call = |Scored { case, trial, .. }: &&Scored| json!({"spec": trial.spec, "case": trial.case, "repeat": trial.repeat, "prompt": case.prompt()});
            let calls: Vec<_> = unsampled.iter().map(call).collect();
            return terminal::json(&json!({"models": setup.definitions, "calls": calls, "judge_calls": judge_calls}));
        }
        for repeats in unsampled.chunk_by(|a, b| (&a.trial.spec, &a.trial.case) == (&b.trial.spec, &b.trial.case)) {
            let Scored { case, trial, .. } = repeats[0];
            let place = style(terminal::place(&trial.spec, &trial.case)).bold();
            say(format_args!("{place}  {}", style(counted(repeats.len(), "call")).dim()));
            say(format_args!("    {}\n", terminal::plain(&case.prompt()).replace('\n', "\n    ")));
        }
        for (name, definition) in &setup.definitions {
            say(format_args!("{}  {}", style(line(name, 80)).bold(), line(&definition.to_string(), 400)));
        }
        let judged = if judge_calls > 0 { format!(", and up to {judge_calls} to judges") } else { String::new() };
        say(format_args!("Would make {} to the model{judged}.", counted(unsampled.len(), "call")));
    }

    /// Makes the calls, storing each result as it arrives.
    pub fn complete(self, context: &Context) -> Result<Ended> {
        let owed = self.pending().count();
        let Self { crew, mut run, mut work } = self;
        if owed == 0 && (run.id == 0 || run.finished.is_some()) {
            let (trials, exchanges): (Vec<_>, Vec<_>) =
                work.into_iter().map(|scored| (scored.trial, scored.exchange)).unzip();
            if run.id == 0 {
                context.library()?.add_run(&mut run, &trials, &exchanges)?;
            }
            return Ok(Ended { run, trials, halt: None });
        }
        let connected = crew.connect(context)?;
        let library = context.library()?;
        begin(&library, &mut run, &work)?;
        interrupt::watch(context.cancel.clone(), Some(HOW_TO_RESUME));
        let mut progress = Progress::new("Calling", owed);
        let halt = connected.engine().complete(&mut work, |events| {
            library.put_trials(run.id, events.iter().map(|event| (event.trial, event.exchange)))?;
            progress.show(events);
            Ok(())
        });
        drop(progress);
        let halt = halt.map_err(|error: StoreError| Stop::bad_input(error, HOW_TO_RESUME))?;
        let trials: Vec<_> = work.into_iter().map(|scored| scored.trial).collect();
        if halt.is_none() {
            library.finish_run(&mut run, &trials)?;
        }
        Ok(Ended { run, trials, halt })
    }
}

/// Stores every trial before the first call, so that an interrupted run shows what it lacks.
fn begin(library: &Library, run: &mut Run, work: &[Scored]) -> Result<(), StoreError> {
    let is_new = run.id == 0;
    if is_new {
        library.start_run(run)?;
    }
    library.put_trials(run.id, work.iter().map(|scored| (&scored.trial, scored.exchange.as_ref())))?;
    if is_new { Ok(()) } else { library.reopen_run(run) }
}

pub struct Progress {
    bar: ProgressBar,
    postponed: usize,
}

impl Progress {
    pub fn new(action: &str, trials: usize) -> Self {
        Self { bar: terminal::progress(action, trials as u64), postponed: 0 }
    }

    pub fn show(&mut self, events: &[Event]) {
        for event in events {
            if event.step == Step::Postponed {
                self.postponed += 1;
                self.bar.set_message(format!("({} failed)", counted(self.postponed, "call")));
            }
            if event.step == Step::Postponed || !event.trial.activity.pending {
                self.bar.inc(1);
            }
        }
    }
}

impl Ended {
    pub fn print(&self, context: &Context) {
        if context.json {
            terminal::json(&RunJson::new(&self.run, &self.trials));
        } else if self.halt.is_none() || self.trials.iter().any(|trial| trial.activity.missing.is_none()) {
            views::run::print_run(&self.run, &self.trials);
            self.print_usage("Model", Purpose::Subject);
            self.print_usage("Judges", Purpose::Judge);
        }
        let served = served_models(self.calls(Purpose::Subject));
        if served.len() > 1 {
            terminal::warn(format!("several models answered in this one run: {}", line(&served.join(", "), 200)));
        }
    }

    /// What stopping early or failing a `must` earns. Also says why the run stopped, if it did.
    pub fn exit(&self) -> Status {
        let stopped = self.halt.as_ref().map_or(Status::Done, |halt| report_halt(halt, HOW_TO_RESUME));
        let postponed = self.trials.iter().filter(|trial| trial.activity.pending).count();
        if self.halt.is_none() && postponed > 0 {
            terminal::note(format!("--resume would try {} again", counted(postponed, "failed call")));
        }
        let musts = if must_failures(&self.trials).is_empty() { Status::Done } else { Status::GateFailed };
        stopped.max(musts)
    }

    fn calls(&self, purpose: Purpose) -> impl Iterator<Item = &Call> + Clone {
        self.trials.iter().flat_map(move |trial| calls_for(trial, purpose))
    }

    fn print_usage(&self, who: &str, purpose: Purpose) {
        let calls = self.calls(purpose);
        let total = |tokens: fn(&Call) -> Option<u64>| calls.clone().filter_map(tokens).reduce(u64::saturating_add);
        let tokens = total(|call| call.input_tokens).zip(total(|call| call.output_tokens));
        let served = served_models(calls.clone());
        let parts = [
            Some(counted(calls.clone().count(), "call")),
            tokens.map(|(input, output)| format!("{input} tokens in and {output} out")),
            calls.clone().filter_map(|call| call.cost).reduce(|a, b| a + b).map(|cost| format!("cost {cost:.4}")),
            (!served.is_empty()).then(|| format!("answered by {}", line(&served.join(", "), 80))),
        ];
        if calls.count() > 0 {
            say(style(format!("{who}: {}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))).dim());
        }
    }
}

/// `next_step` says how to go on.
pub fn report_halt(halt: &Halt, next_step: &str) -> Status {
    let (exit, help) = match halt {
        Halt::Setup(_) => (Status::BadInput, format!("{}; {next_step}", crate::exit::CHECK_SETUP)),
        Halt::Outage(_) | Halt::Budget(_) => (Status::Incomplete, next_step.into()),
    };
    terminal::error(&format!("stopped early: {halt}"), Some(&help));
    exit
}

fn served_models<'a>(calls: impl Iterator<Item = &'a Call>) -> Vec<&'a str> {
    calls.filter_map(|call| call.served_model.as_deref()).collect::<BTreeSet<_>>().into_iter().collect()
}
