//! Has a model propose probes, and applies a person's decisions on them.

use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver};

use rayon::prelude::*;
use specprobe_messages::{UiText, line, tr};
use specprobe_models::{AskError, CallError, Failure, Model};
use specprobe_running::plan::{Plan, Probed};
use specprobe_running::probes_file::{Entry, ProbesFile};
use specprobe_running::propose::{Proposal, propose};
use specprobe_types::text::fold;
use specprobe_types::{Criterion, Problem, Spec};

use super::pending::{PendingProposals, change_files};
use crate::error::{Error, Result, Status};
use crate::host::{Decision, Unit};
use crate::job::Job;
use crate::models::setup_error;

const CALLS_AT_ONCE: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct ProposalOptions {
    /// The model that audits each criterion's checks, and proposes better probes where it can.
    pub model: Option<String>,
    /// What to do with the pending proposals, including any new ones.
    pub resolution: Option<Resolution>,
    /// Selects only the criteria that have this id or contain this text.
    pub criterion: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// Ask the user about each proposal.
    Review,
    AcceptAll,
    RejectAll,
}

impl ProposalOptions {
    pub(super) fn changes_files(&self) -> bool {
        self.model.is_some() || self.resolution.is_some()
    }

    /// Makes proposals, resolves them, or both.
    pub(super) fn apply(&self, job: &Job, plans: &[Plan]) -> Result<Status> {
        if self.resolution == Some(Resolution::Review) && !job.host.can_ask() {
            let help = tr!(proposals_review_needs_terminal_help);
            return Err(Error::bad_input(tr!(proposals_review_needs_terminal), help));
        }
        let proposed = self.model.as_ref().map(|name| self.propose(job, name, plans)).transpose()?;
        let resolved = self.resolution.map(|resolution| self.resolve(job, resolution, plans)).transpose()?;
        Ok(proposed.or(resolved).unwrap_or(Status::Done))
    }

    fn chosen<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = &'a Probed> {
        let is_named = |criterion: &Criterion| {
            let is_meant = |name: &String| criterion.id == *name || fold(&criterion.text).contains(&fold(name));
            self.criterion.as_ref().is_none_or(is_meant)
        };
        plan.criteria.iter().filter(move |probed| is_named(&probed.criterion))
    }

    fn propose(&self, job: &Job, model: &str, plans: &[Plan]) -> Result<Status> {
        let (mut wanted, mut pending) = (Vec::new(), PendingProposals::default());
        for plan in plans {
            pending.select(job, &plan.spec)?;
            let is_open = |probed: &&Probed| !probed.custom && pending.audit(&probed.criterion).is_none();
            wanted.extend(self.chosen(plan).filter(is_open).map(|probed| (&plan.spec, probed)));
        }
        if wanted.is_empty() {
            job.note(tr!(proposals_none_needed));
            return Ok(Status::Done);
        }
        let (made, outage) = ask_model(job, &*job.model(model)?, &wanted)?;
        if made.unchanged > 0 {
            job.note(tr!(proposals_unchanged, count = made.unchanged));
        }
        if made.proposals > 0 && self.resolution.is_none() {
            job.note(tr!(proposals_saved, count = made.proposals));
        }
        job.cancel.check()?;
        match outage {
            Some(error) if error.failure == Failure::Setup => Err(setup_error(&error)),
            Some(error) => Err(Error::new(Status::Incomplete, error.message(), tr!(proposals_unfinished_help))),
            None => Ok(if made.proposals + made.unchanged < wanted.len() { Status::Incomplete } else { Status::Done }),
        }
    }

    fn resolve(&self, job: &Job, resolution: Resolution, plans: &[Plan]) -> Result<Status> {
        let (mut found, mut pending) = (Vec::new(), PendingProposals::default());
        let (mut seen, mut accepted, mut rejected) = (0_usize, 0_usize, 0_usize);
        let review = |probed: &Probed, proposal: &Entry, spec: &Spec| {
            let mistakes = proposal.examples.mistakes(spec, &probed.probes);
            job.host.review(probed, proposal, &mistakes, spec.language()).map_err(UiText::verbatim)
        };
        'plans: for plan in plans {
            job.cancel.check()?;
            pending.select(job, &plan.spec)?;
            for probed in self.chosen(plan) {
                let Some(proposal) = pending.get(&probed.criterion) else { continue };
                seen += 1;
                let is_accepted = match resolution {
                    Resolution::AcceptAll => true,
                    Resolution::RejectAll => false,
                    Resolution::Review => match review(probed, proposal, &plan.spec)? {
                        Decision::Accept => true,
                        Decision::Reject => false,
                        Decision::Later => continue,
                        Decision::Stop => break 'plans,
                    },
                };
                found.push((&plan.spec, proposal.clone()));
                // Save each decision at once, so that none is lost if the user quits the review.
                if resolution == Resolution::Review {
                    carry_out(job, &std::mem::take(&mut found), is_accepted)?;
                }
                *(if is_accepted { &mut accepted } else { &mut rejected }) += 1;
            }
        }
        carry_out(job, &found, resolution == Resolution::AcceptAll)?;
        if seen == 0 {
            job.note(tr!(proposals_none_waiting));
            return Ok(Status::NothingToDo);
        }
        job.note(tr!(proposals_decided, accepted, rejected));
        Ok(Status::Done)
    }
}

/// How many criteria got a proposal, and how many keep their probes.
#[derive(Default)]
struct Saved {
    proposals: usize,
    unchanged: usize,
}

/// Asks the model about each criterion. Returns the counts of what was saved, and any failure that stopped the calls
/// early.
fn ask_model(job: &Job, model: &dyn Model, wanted: &[(&Spec, &Probed)]) -> Result<(Saved, Option<CallError>)> {
    let (tracker, outage) = (job.track(tr!(stage_proposing), Unit::Items, wanted.len() as u64), OnceLock::new());
    let propose_one = |spec: &Spec, probed: &Probed| {
        let answer = outage.get().is_none().then(|| propose(model, spec, probed));
        tracker.advance(1);
        let criterion = &probed.criterion.text;
        match answer? {
            Ok(Proposal { probes, examples }) => {
                let (origin, pending) = (Some(model.name().into()), probes != probed.probes);
                let probes = if pending { probes } else { Vec::new() };
                return Some(Entry { spec: None, criterion: criterion.clone(), origin, pending, probes, examples });
            }
            Err(AskError::Call(error)) if error.failure.is_general() => {
                outage.get_or_init(|| error);
            }
            Err(error) => job.warn(tr!(proposal_failed, criterion = line(criterion, 60), cause = error.message())),
        }
        None
    };
    let (send, arrivals) = mpsc::channel();
    let callers = rayon::ThreadPoolBuilder::new().num_threads(CALLS_AT_ONCE).build().map_err(UiText::verbatim)?;
    let made = callers.in_place_scope(|callers| {
        callers.spawn(|_| {
            // If saving fails, the channel closes, which stops the calls.
            wanted.par_iter().with_max_len(1).try_for_each_with(send, |send, &(spec, probed)| {
                propose_one(spec, probed).map_or(Some(()), |entry| send.send((spec, entry)).ok())
            });
        });
        save(job, arrivals)
    })?;
    Ok((made, outage.into_inner()))
}

/// Saves proposals and audits as they arrive, since they have been paid for.
fn save(job: &Job, arrivals: Receiver<(&Spec, Entry)>) -> Result<Saved, Problem> {
    let mut saved = Saved::default();
    while let Ok(first) = arrivals.recv() {
        let mut batch: Vec<_> = std::iter::once(first).chain(arrivals.try_iter()).collect();
        batch.sort_by_key(|&(spec, _)| &spec.source.path);
        change_files(job, &batch, |file, proposals| {
            let shares_its_file = job.loader.load(&proposals[0].0.source.path).len() > 1;
            for (spec, proposal) in proposals {
                file.add(Entry { spec: shares_its_file.then(|| spec.id.clone()), ..proposal.clone() });
            }
        })?;
        for (_, entry) in &batch {
            *(if entry.pending { &mut saved.proposals } else { &mut saved.unchanged }) += 1;
        }
    }
    Ok(saved)
}

fn carry_out(job: &Job, proposals: &[(&Spec, Entry)], is_accepted: bool) -> Result<(), Problem> {
    let decide = if is_accepted { ProbesFile::accept } else { ProbesFile::reject };
    change_files(job, proposals, |file, proposals| proposals.iter().for_each(|(_, entry)| decide(file, entry)))
}
