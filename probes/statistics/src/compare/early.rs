//! Detects that a regression is certain while a run is still in progress.
//!
//! Cases are counted in a fixed order, each once all of its outputs have arrived. The result therefore does not depend
//! on which calls are in flight, or on whether bad replies come back sooner than good ones.

use std::collections::{BTreeMap, HashMap};

use specprobe_types::record::{RubricCriterion, Run, SubjectIds, Trial};
use specprobe_types::text::fingerprint;

use super::change::{OwnedIds, owned};
use super::pairing::{Pairing, by_case};
use super::standing::Stopped;
use super::{Comparison, Conclusion, Results, Rules, must_failures};
use crate::Case;
use crate::betting::Bet;

const SEED: &str = "stop-early";
/// The minimum number of outputs for a bet on a spec, criterion or tag. With fewer, the bet could not be won in time.
const LEAST_OUTPUTS: usize = 12;
/// The share of the stake that is bet on the whole suite.
const STAKE_ON_WHOLE: f64 = 2.0 / 3.0;

pub struct EarlyStop {
    /// The base and the new run.
    runs: [Run; 2],
    checks_only: bool,
    /// The cases, in the order in which they are counted.
    cases: Vec<Awaited>,
    positions: HashMap<(String, String), usize>,
    counted: usize,
    /// Each subject's bet, with the wealth at which it is won.
    bets: HashMap<OwnedIds, (Bet, f64)>,
    is_certain: bool,
}

#[derive(Default)]
struct Awaited {
    base: Vec<Trial>,
    new: Vec<Trial>,
    repeats: usize,
}

impl EarlyStop {
    /// The share of alpha for stopping early. The final verdict of a run that does not stop gets the rest.
    pub const SHARE: f64 = 0.5;

    /// Creates the test. `planned` has every trial of the new run, including pending ones. `rules` are those of the
    /// final verdict.
    pub fn new(base: Results, planned: Results, rules: Rules) -> Self {
        let mut cases = by_case(planned.trials);
        cases.sort_by_cached_key(|outputs| {
            fingerprint([SEED, outputs[0].spec.as_str(), outputs[0].case.as_str()].join("\n"))
        });
        let positions: HashMap<_, _> = cases.iter().map(|outputs| name(outputs[0])).zip(0..).collect();
        let mut cases: Vec<_> =
            cases.iter().map(|outputs| Awaited { repeats: outputs.len(), ..Awaited::default() }).collect();
        for trial in base.trials {
            if let Some(&position) = positions.get(&name(trial)) {
                cases[position].base.push(trial.clone());
            }
        }
        let level = rules.alpha * rules.drop_share.unwrap_or(Self::SHARE);
        let bets =
            stakes(planned.trials).map(|(ids, stake)| (owned(ids), (Bet::default(), 1.0 / (level * stake)))).collect();
        let (runs, checks_only) = ([base.run.clone(), planned.run.clone()], rules.checks_only);
        let mut stop = Self { runs, checks_only, cases, positions, counted: 0, bets, is_certain: false };
        planned.trials.iter().filter(|trial| !trial.activity.pending).for_each(|trial| stop.observe(trial));
        stop
    }

    /// Returns the position of a trial's case in the order.
    pub fn position(&self, trial: &Trial) -> usize {
        self.positions.get(&name(trial)).copied().unwrap_or(self.cases.len())
    }

    pub fn is_certain(&self) -> bool {
        self.is_certain
    }

    /// Records a trial that needs no more calls.
    pub fn observe(&mut self, trial: &Trial) {
        self.is_certain |= must_failures(std::slice::from_ref(trial)).next().is_some();
        let position = self.position(trial);
        if let Some(case) = self.cases.get_mut(position) {
            case.new.push(trial.clone());
        }
        while let Some(next) = self.cases.get_mut(self.counted).filter(|next| next.new.len() >= next.repeats) {
            let next = std::mem::take(next);
            self.count(&next);
            self.counted += 1;
        }
    }

    fn count(&mut self, Awaited { base, new, .. }: &Awaited) {
        let (base, new) = (Results { run: &self.runs[0], trials: base }, Results { run: &self.runs[1], trials: new });
        let pairing = Pairing::of(base, new, self.checks_only);
        let mut subjects = HashMap::<SubjectIds, Vec<_>>::new();
        for (pair, cell) in pairing.pairs.iter().flat_map(|pair| pair.cells.iter().map(move |cell| (pair, cell))) {
            let (spec, criterion) = (Some(pair.new[0].spec.as_str()), Some(cell.criterion.id));
            let tags = pair.tags().iter().map(|tag| (None, None, Some(tag.as_str())));
            let within = match cell.is_answering() {
                true => vec![(None, criterion, None)],
                false => tags.chain([(spec, criterion, None), (spec, None, None), (None, None, None)]).collect(),
            };
            within.into_iter().for_each(|ids| subjects.entry(ids).or_default().push(&cell.marks));
        }
        for (ids, case) in subjects {
            if let Some((bet, goal)) = self.bets.get_mut(&owned(ids)) {
                bet.add(&Case::from_iter(case));
                self.is_certain |= bet.wealth() >= *goal;
            }
        }
    }
}

impl Comparison {
    /// Records that the new run, which has these trials, stopped early because a regression was certain.
    pub fn stop(&mut self, trials: &[Trial]) {
        let outputs = trials.iter().filter(|trial| !trial.activity.pending).count();
        self.stopped = Some(Stopped { outputs, planned: trials.len() });
        self.verdict = Conclusion::Regressed;
    }
}

fn name(trial: &Trial) -> (String, String) {
    (trial.spec.to_string(), trial.case.to_string())
}

/// Divides a stake of 1 among the whole suite, the parts that differ from the whole, and the answering criterion.
fn stakes(planned: &[Trial]) -> impl Iterator<Item = (SubjectIds<'_>, f64)> {
    let mut specs = BTreeMap::<&str, (usize, BTreeMap<&str, usize>)>::new();
    let mut tags = BTreeMap::<&str, usize>::new();
    for trial in planned {
        trial.rubric.tags.iter().for_each(|tag| *tags.entry(tag).or_default() += 1);
        let (outputs, criteria) = specs.entry(&trial.spec).or_default();
        *outputs += 1;
        trial.rubric.criteria.iter().for_each(|criterion| *criteria.entry(&criterion.id).or_default() += 1);
    }
    let mut parts = vec![(None, Some(RubricCriterion::answering().id.as_str()), None)];
    let tags = tags.into_iter().filter(|(_, outputs)| (LEAST_OUTPUTS..planned.len()).contains(outputs));
    parts.extend(tags.map(|(tag, _)| (None, None, Some(tag))));
    for (&spec, (outputs, criteria)) in &specs {
        let own = (specs.len() > 1).then_some((None, *outputs));
        let criteria = criteria.iter().filter(|_| criteria.len() > 1).map(|(&id, &outputs)| (Some(id), outputs));
        let large = criteria.chain(own).filter(|&(_, outputs)| outputs >= LEAST_OUTPUTS);
        parts.extend(large.map(|(criterion, _)| (Some(spec), criterion, None)));
    }
    let on_part = (1.0 - STAKE_ON_WHOLE) / parts.len() as f64;
    parts.into_iter().map(move |ids| (ids, on_part)).chain([((None, None, None), STAKE_ON_WHOLE)])
}
