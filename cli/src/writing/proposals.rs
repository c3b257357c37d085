//! Probes that a model proposes, and a person's decision on them.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver};

use anyhow::Result;
use rayon::prelude::*;
use specprobe_app::Status;
use specprobe_models::{AskError, CallError, Failure};
use specprobe_running::plan::{Plan, Probed};
use specprobe_running::probes_file::{Entry, ProbesFile, Proposals};
use specprobe_running::propose;
use specprobe_types::text::fold;
use specprobe_types::{Criterion, Problem, Spec};

use crate::commands::probes::describe;
use crate::context::Context;
use crate::exit::{CHECK_SETUP, Stop};
use crate::terminal::{self, counted, line};

const CALLS_AT_ONCE: usize = 4;

#[derive(clap::Args)]
#[command(next_help_heading = "Proposals by a model")]
pub struct ProposalArgs {
    /// Have this model propose checks or sharper questions for each criterion that needs a judge
    #[arg(long, conflicts_with_all = ["write", "yaml", "reject"])]
    model: Option<String>,
    /// Go through the waiting proposals, accepting or rejecting each
    #[arg(long, group = "decision", conflicts_with_all = ["yaml", "json"])]
    pub review: bool,
    /// Accept the waiting proposals
    #[arg(long, group = "decision")]
    accept: bool,
    /// Delete the waiting proposals
    #[arg(long, group = "decision")]
    reject: bool,
    /// Propose or decide only for the criteria that have this id or these words
    #[arg(long, value_name = "TEXT")]
    criterion: Option<String>,
}

/// The proposals that wait for one spec after another. A file of many specs is read once.
#[derive(Default)]
pub struct Waiting {
    spec_id: String,
    spec_path: PathBuf,
    proposals: Proposals,
}

impl Waiting {
    pub fn turn_to(&mut self, context: &Context, spec: &Spec) -> Result<(), Problem> {
        if self.spec_path != spec.source.path {
            self.proposals = open(context, spec)?.proposals();
        }
        (self.spec_id, self.spec_path) = (spec.id.clone(), spec.source.path.clone());
        Ok(())
    }

    pub fn of(&self, criterion: &Criterion) -> Option<&Entry> {
        self.proposals.get(&self.spec_id, &criterion.text)
    }
}

fn open(context: &Context, spec: &Spec) -> Result<ProbesFile, Problem> {
    ProbesFile::open(&spec.source.path, context.loader.encoding)
}

impl ProposalArgs {
    pub fn changes_files(&self) -> bool {
        self.model.is_some() || self.is_deciding()
    }

    fn is_deciding(&self) -> bool {
        self.review || self.accept || self.reject
    }

    pub fn apply(&self, context: &Context, plans: &[Plan]) -> Result<Status> {
        if self.review && !terminal::can_ask() {
            return Err(Stop::bad_input(
                "--review needs a terminal",
                "use --accept or --reject, with --criterion for one",
            ));
        }
        let proposed = self.model.as_ref().map_or(Ok(Status::Done), |name| self.propose(context, name, plans))?;
        let decided = if self.is_deciding() { self.decide(context, plans)? } else { Status::Done };
        Ok(if self.model.is_some() { proposed } else { decided })
    }

    fn chosen<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = &'a Probed> {
        let is_named = |criterion: &Criterion| {
            let is_meant = |name: &String| criterion.id == *name || fold(&criterion.text).contains(&fold(name));
            self.criterion.as_ref().is_none_or(is_meant)
        };
        plan.criteria.iter().filter(move |probed| is_named(&probed.criterion))
    }

    fn propose(&self, context: &Context, name: &str, plans: &[Plan]) -> Result<Status> {
        let (mut wanted, mut waiting) = (Vec::new(), Waiting::default());
        for plan in plans {
            waiting.turn_to(context, &plan.spec)?;
            let is_open =
                |probed: &&Probed| propose::is_open(&plan.spec, probed) && waiting.of(&probed.criterion).is_none();
            wanted.extend(self.chosen(plan).filter(is_open).map(|probed| (plan, probed)));
        }
        if wanted.is_empty() {
            terminal::note(
                "nothing to propose: each criterion has checks, a proposal, or probes that were chosen for it",
            );
            return Ok(Status::Done);
        }
        let model = context.model(name)?;
        let (progress, outage) = (terminal::progress("Proposing", wanted.len() as u64), OnceLock::new());
        let propose_one = |plan: &Plan, probed: &Probed| {
            let answer = outage.get().is_none().then(|| propose::propose(&*model, &plan.spec, probed));
            progress.inc(1);
            match answer {
                Some(Ok(probes)) => {
                    let (criterion, origin) = (probed.criterion.text.clone(), Some(model.name().into()));
                    return Some(Entry { spec: None, criterion, origin, pending: true, probes });
                }
                Some(Err(AskError::Call(error @ CallError { failure: Failure::Setup | Failure::Unavailable, .. }))) => {
                    outage.get_or_init(|| error);
                }
                Some(Err(error)) => {
                    progress.suspend(|| {
                        terminal::warn(format!("no proposal for \"{}\": {error}", line(&probed.criterion.text, 60)))
                    });
                }
                None => {}
            }
            None
        };
        let (send, arrivals) = mpsc::channel();
        let made = rayon::ThreadPoolBuilder::new().num_threads(CALLS_AT_ONCE).build()?.in_place_scope(|callers| {
            callers.spawn(|_| {
                // Sending fails once saving has, which ends the calls.
                wanted.par_iter().with_max_len(1).try_for_each_with(send, |send, &(plan, probed)| {
                    propose_one(plan, probed).map_or(Some(()), |entry| send.send((&plan.spec, entry)).ok())
                });
            });
            save(context, arrivals)
        })?;
        drop(progress);
        if made > 0 && !self.is_deciding() {
            terminal::note(format!(
                "saved {}, unused until you decide with --review or --accept",
                counted(made, "proposal")
            ));
        }
        match outage.into_inner() {
            Some(error) if error.failure == Failure::Setup => Err(Stop::bad_input(error, CHECK_SETUP)),
            Some(error) => Err(Stop::error(Status::Incomplete, error, "run it again for the criteria that are left")),
            None => Ok(if made < wanted.len() { Status::Incomplete } else { Status::Done }),
        }
    }

    fn decide(&self, context: &Context, plans: &[Plan]) -> Result<Status> {
        let (mut seen, mut accepted, mut rejected) = (0, 0, 0);
        let (mut waiting, mut decided) = (Waiting::default(), Vec::new());
        'plans: for plan in plans {
            waiting.turn_to(context, &plan.spec)?;
            for (probed, proposal) in
                self.chosen(plan).filter_map(|probed| Some((probed, waiting.of(&probed.criterion)?)))
            {
                seen += 1;
                let is_accepted = if self.review {
                    terminal::say(describe(probed, Some(proposal), plan.spec.language()));
                    match dialoguer::Select::new()
                        .items(["Decide later", "Accept", "Reject"])
                        .default(0)
                        .interact_opt()?
                    {
                        None => break 'plans,
                        Some(0) => continue,
                        Some(choice) => choice == 1,
                    }
                } else {
                    self.accept
                };
                decided.push((&plan.spec, proposal.clone()));
                if self.review {
                    carry_out(context, &std::mem::take(&mut decided), is_accepted)?;
                }
                *(if is_accepted { &mut accepted } else { &mut rejected }) += 1;
            }
        }
        carry_out(context, &decided, self.accept)?;
        if seen == 0 {
            terminal::note("no proposal is waiting; `specprobe probes --model MODEL` makes some");
            return Ok(Status::NothingToDo);
        }
        terminal::note(format!("accepted {}, rejected {rejected}", counted(accepted, "proposal")));
        Ok(Status::Done)
    }
}

/// Proposals are saved as they arrive, since they have been paid for. Says how many there were.
fn save(context: &Context, arrivals: Receiver<(&Spec, Entry)>) -> Result<usize, Problem> {
    let mut saved = 0;
    while let Ok(first) = arrivals.recv() {
        let mut batch: Vec<_> = std::iter::once(first).chain(arrivals.try_iter()).collect();
        batch.sort_by_key(|&(spec, _)| &spec.source.path);
        change_files(context, &batch, |file, proposals| {
            let shares_its_file = context.loader.load(&proposals[0].0.source.path).len() > 1;
            for (spec, proposal) in proposals {
                file.propose(Entry { spec: shares_its_file.then(|| spec.id.clone()), ..proposal.clone() });
            }
        })?;
        saved += batch.len();
    }
    Ok(saved)
}

fn carry_out(context: &Context, proposals: &[(&Spec, Entry)], is_accepted: bool) -> Result<(), Problem> {
    let decide = if is_accepted { ProbesFile::accept } else { ProbesFile::reject };
    change_files(context, proposals, |file, proposals| proposals.iter().for_each(|(_, entry)| decide(file, entry)))
}

/// Each file is read again, since it may have been edited meanwhile, and is written once for all of its proposals.
fn change_files(
    context: &Context,
    proposals: &[(&Spec, Entry)],
    change: impl Fn(&mut ProbesFile, &[(&Spec, Entry)]),
) -> Result<(), Problem> {
    proposals.chunk_by(|a, b| a.0.source.path == b.0.source.path).try_for_each(|of_file| {
        let mut file = open(context, of_file[0].0)?;
        change(&mut file, of_file);
        file.save()
    })
}
