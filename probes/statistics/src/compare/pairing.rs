//! Pairs up the probes that both runs scored, case by case, and records why the others are left out.

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;
use specprobe_messages::UiText;
use specprobe_types::record::{Answer, ProbeKind, RubricCriterion, Trial, Unscored, Verdict};

use super::results::Results;
use crate::Marks;
use crate::scores::mean;

/// One case that both runs have.
pub struct Pair<'a> {
    pub base: Vec<&'a Trial>,
    pub new: Vec<&'a Trial>,
    /// Pairs with the same marks share one list.
    pub cells: Arc<[Cell<'a>]>,
}

/// One criterion of one case, limited to the probes that both runs scored.
#[derive(Clone, PartialEq, Eq)]
pub struct Cell<'a> {
    /// The criterion as it is in the new run.
    pub criterion: Named<'a>,
    pub family: &'a str,
    pub marks: Marks,
    /// The positions of the compared probes in the base's rubric and in the new one. It is `None` for
    /// [`RubricCriterion::answering`], which is in neither.
    places: Option<[Places; 2]>,
}

/// The parts of a criterion that are the same in every case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Named<'a> {
    pub id: &'a str,
    pub text: &'a str,
}

#[derive(Clone, PartialEq, Eq)]
struct Places {
    criterion: usize,
    probes: Box<[usize]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    MissingCase,
    UnscoredInNew,
    ChangedProbe,
    OtherJudge,
    Outdated,
    UnscoredInBase,
    UnscoredInBoth,
    NewCase,
    NewProbe,
    Skipped,
}

/// The probes that were left out for one reason, with the first as an example.
#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    pub reason: Reason,
    /// The number of probes, counting each once per case.
    pub probes: usize,
    pub spec: String,
    pub case: String,
    pub text: String,
    /// Why the probe is unscored, if it is.
    pub evidence: Option<UiText>,
}

/// The new run's failures that no test includes.
#[derive(Default)]
pub struct Unmatched {
    /// The total, counting each criterion of each output once.
    pub failures: usize,
    /// The failures of a case or a probe that the base does not have.
    pub unasked: usize,
    /// The number of cases with a failure that could not be compared because of an unscored verdict.
    pub cases: usize,
    /// The number of those failures, weighted so that one repeat out of five counts as a fifth.
    pub share: f64,
}

#[derive(Default)]
pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    pub left_out: Vec<LeftOut>,
    /// The number of probes that the base scored.
    pub expected: f64,
    /// How many of those the new run lacks or left unscored, where one repeat out of five counts as a fifth. A reply
    /// that stopped short is a result, so its probes are not counted as lost.
    pub lost: f64,
    pub unmatched: Unmatched,
    known_cells: HashSet<Arc<[Cell<'a>]>>,
    checks_only: bool,
    other_judge: bool,
}

/// Groups trials by case, in order of first appearance. If a case's probes changed during a run, only the trials with
/// the same probes as its last one are kept.
pub fn by_case(trials: &[Trial]) -> Vec<Vec<&Trial>> {
    let mut cases = Vec::<Vec<&Trial>>::new();
    let mut positions = HashMap::new();
    for trial in trials {
        let position = *positions.entry((&trial.spec, &trial.case)).or_insert(cases.len());
        match cases.get_mut(position) {
            Some(outputs) => outputs.push(trial),
            None => cases.push(vec![trial]),
        }
    }
    for outputs in &mut cases {
        let last = outputs[outputs.len() - 1];
        outputs.retain(|trial| trial.rubric == last.rubric || trial.rubric.asks_the_same(&last.rubric));
        outputs.sort_by_key(|trial| trial.repeat);
    }
    cases
}

impl<'a> Pairing<'a> {
    /// Pairs two runs. With `checks_only`, questions and commands are ignored in both.
    pub fn of(base: Results<'a>, new: Results<'a>, checks_only: bool) -> Self {
        let other_judge = !base.run.has_judges_of(new.run);
        let mut pairing = Self { checks_only, other_judge, ..Self::default() };
        let name = |outputs: &[&'a Trial]| (outputs[0].spec.as_str(), outputs[0].case.as_str());
        let mut unpaired: Vec<_> = by_case(base.trials).into_iter().map(Some).collect();
        let positions: HashMap<_, _> = unpaired.iter().flatten().map(|outputs| name(outputs)).zip(0..).collect();
        for new in by_case(new.trials) {
            match positions.get(&name(&new)).and_then(|&position: &usize| unpaired[position].take()) {
                Some(base) => pairing.pair(base, new),
                None => {
                    (0..new[0].answers.len()).for_each(|at| pairing.only_new(Reason::NewCase, &new, at, &[]));
                    pairing.count_unasked(unanswered(&new));
                }
            }
        }
        for base in unpaired.into_iter().flatten() {
            (0..base[0].answers.len()).for_each(|at| pairing.only_base(Reason::MissingCase, &base, at, &[]));
        }
        // If every reply is complete, the answering criterion has nothing to test or show.
        if pairing.pairs.iter().any(|pair| unanswered(&pair.base) + unanswered(&pair.new) > 0) {
            for pair in &mut pairing.pairs {
                let cells = pair.cells.iter().cloned().chain(pair.answering()).collect();
                pair.cells = shared(&mut pairing.known_cells, cells);
            }
        }
        pairing.left_out.sort_by_key(|left_out| left_out.reason);
        pairing
    }

    fn pair(&mut self, base: Vec<&'a Trial>, new: Vec<&'a Trial>) {
        let (before, after) = (&base[0].rubric.criteria, &new[0].rubric.criteria);
        let mut taken = vec![false; before.len()];
        let (mut cells, unmatched) = (Vec::with_capacity(after.len()), self.unmatched.share);
        for (position, criterion) in after.iter().enumerate() {
            let same_id = |at: &usize| before.get(*at).is_some_and(|old| old.id == criterion.id);
            // A reworded criterion still matches if its probes are unchanged.
            let reworded = |at: &usize| {
                let old = &before[*at];
                !taken[*at] && old.has_same_probes(criterion) && after.iter().all(|other| other.id != old.id)
            };
            let by_id = std::iter::once(position).chain(0..before.len()).find(same_id);
            match by_id.or_else(|| (0..before.len()).find(reworded)) {
                Some(at) => {
                    taken[at] = true;
                    cells.extend(self.cell([&base, &new], [at, position]));
                }
                None => self.only_new(Reason::NewProbe, &new, position, &[]),
            }
        }
        for at in (0..before.len()).filter(|&at| !taken[at]) {
            self.only_base(Reason::ChangedProbe, &base, at, &[]);
        }
        if base.iter().all(|trial| trial.is_answered().is_none()) {
            self.count_unscored(unanswered(&new), new.len());
        }
        self.unmatched.cases += usize::from(self.unmatched.share > unmatched);
        self.pairs.push(Pair { base, new, cells: shared(&mut self.known_cells, cells) });
    }

    fn cell(&mut self, [base, new]: [&[&'a Trial]; 2], [base_at, new_at]: [usize; 2]) -> Option<Cell<'a>> {
        let (before, criterion) = (&base[0].rubric.criteria[base_at], &new[0].rubric.criteria[new_at]);
        let shared: Vec<_> = (criterion.probes.iter().enumerate())
            .filter_map(|(at, probe)| Some((before.probes.iter().position(|old| old.is_same(probe))?, at)))
            .collect();
        let (in_base, in_new): (Vec<_>, Vec<_>) = shared.iter().copied().unzip();
        self.only_base(Reason::ChangedProbe, base, base_at, &in_base);
        self.only_new(Reason::NewProbe, new, new_at, &in_new);

        let mut compared: (Vec<usize>, Vec<usize>) =
            (Vec::with_capacity(shared.len()), Vec::with_capacity(shared.len()));
        for &(base_probe, new_probe) in &shared {
            let kind = criterion.probes[new_probe].kind;
            if self.is_asked(kind)
                && self.admit(
                    kind,
                    new[0],
                    criterion,
                    answers(base, base_at, base_probe),
                    answers(new, new_at, new_probe),
                )
            {
                compared.extend([(base_probe, new_probe)]);
            }
        }
        let places = [(base_at, compared.0), (new_at, compared.1)]
            .map(|(criterion, probes)| Places { criterion, probes: probes.into() });
        let marks = Marks { base: places[0].marks(base), new: places[1].marks(new) };
        let is_compared = [&marks.base, &marks.new].iter().all(|side| side.iter().any(Option::is_some));
        let is_unmatched = |(trial, mark): &(&&Trial, &Option<bool>)| {
            let is_failure = |&at: &usize| {
                self.is_asked(criterion.probes[at].kind) && trial.answers[new_at][at].verdict == Verdict::Fail
            };
            !(is_compared && **mark == Some(false)) && in_new.iter().any(is_failure)
        };
        self.count_unscored(new.iter().zip(&marks.new).filter(is_unmatched).count(), new.len());

        let mut families = places[1].probes.iter().map(|&at| criterion.probes[at].family.as_str());
        let first = families.next()?;
        let family = if families.all(|family| family == first) { first } else { "mixed" };
        let applies = new.iter().any(|trial| places[1].answers(trial).any(|answer| answer.verdict.is_scored()));
        if !is_compared || !(applies || marks.base.contains(&Some(false))) {
            self.leave_out(Reason::Skipped, places[1].probes.len(), new[0], criterion, None);
            return None;
        }
        Some(Cell { criterion: Named::of(criterion), family, marks, places: Some(places) })
    }

    /// Returns whether both runs answered a probe in a comparable way, and records the reason if not.
    fn admit(
        &mut self,
        kind: ProbeKind,
        trial: &'a Trial,
        criterion: &'a RubricCriterion,
        base: impl Iterator<Item = &'a Answer> + Clone,
        new: impl ExactSizeIterator<Item = &'a Answer> + Clone,
    ) -> bool {
        let is_open = |answer: &&Answer| answer.verdict == Verdict::Unscored;
        let (open, outputs) = (new.clone().filter(is_open).count(), new.len());
        if base.clone().any(|answer| answer.verdict.is_scored()) {
            self.expected += 1.0;
            let is_lost = |answer: &&Answer| is_open(answer) && !answer.reason.is_some_and(Unscored::is_models_doing);
            self.lost += new.clone().filter(is_lost).count() as f64 / outputs as f64;
        }
        let (in_base, in_new) = (base.clone().any(|answer| !is_open(&answer)), open < outputs);
        let other_judge = kind == ProbeKind::Question && self.other_judge;
        let is_outdated = base.clone().chain(new.clone()).any(|answer| answer.reason == Some(Unscored::Outdated));
        let reason = match (in_base, in_new) {
            _ if is_outdated => Some(Reason::Outdated),
            (false, false) => Some(Reason::UnscoredInBoth),
            (false, true) => Some(Reason::UnscoredInBase),
            (true, _) if open > 0 => Some(Reason::UnscoredInNew),
            (true, _) => other_judge.then_some(Reason::OtherJudge),
        };
        if let Some(reason) = reason {
            let evidence = new.chain(base).find(is_open).filter(|_| !is_outdated);
            self.leave_out(reason, 1, trial, criterion, evidence);
        }
        if in_base && in_new && other_judge && reason == Some(Reason::UnscoredInNew) {
            self.leave_out(Reason::OtherJudge, 1, trial, criterion, None);
        }
        in_base && in_new && !other_judge && !is_outdated
    }

    /// Records the probes of a base criterion as left out, except for the `shared` ones.
    fn only_base(&mut self, reason: Reason, base: &[&'a Trial], at: usize, shared: &[usize]) {
        let criterion = &base[0].rubric.criteria[at];
        for probe in self.unshared(criterion, shared) {
            if answers(base, at, probe).any(|answer| answer.verdict.is_scored()) {
                self.expected += 1.0;
                self.lost += 1.0;
            }
            self.leave_out(reason, 1, base[0], criterion, None);
        }
    }

    fn only_new(&mut self, reason: Reason, new: &[&'a Trial], at: usize, shared: &[usize]) {
        let criterion = &new[0].rubric.criteria[at];
        let probes = self.unshared(criterion, shared);
        let fails = |trial: &&&Trial| probes.iter().any(|&probe| trial.answers[at][probe].verdict == Verdict::Fail);
        self.count_unasked(new.iter().filter(fails).count());
        self.leave_out(reason, probes.len(), new[0], criterion, None);
    }

    /// Counts failures of cases or probes that the base does not have.
    fn count_unasked(&mut self, failures: usize) {
        self.unmatched.failures += failures;
        self.unmatched.unasked += failures;
    }

    /// Counts failures among a case's `outputs` that could not be compared because of an unscored verdict.
    fn count_unscored(&mut self, failures: usize, outputs: usize) {
        self.unmatched.failures += failures;
        self.unmatched.share += failures as f64 / outputs as f64;
    }

    fn unshared(&self, criterion: &RubricCriterion, shared: &[usize]) -> Vec<usize> {
        let is_unshared = |at: &usize| !shared.contains(at) && self.is_asked(criterion.probes[*at].kind);
        (0..criterion.probes.len()).filter(is_unshared).collect()
    }

    fn is_asked(&self, kind: ProbeKind) -> bool {
        !self.checks_only || kind.is_code()
    }

    fn leave_out(
        &mut self,
        reason: Reason,
        probes: usize,
        trial: &'a Trial,
        criterion: &'a RubricCriterion,
        evidence: Option<&'a Answer>,
    ) {
        if let Some(known) = self.left_out.iter_mut().find(|known| known.reason == reason) {
            known.probes += probes;
        } else if probes > 0 {
            let (spec, case, text) = (trial.spec.to_string(), trial.case.to_string(), criterion.text.clone());
            self.left_out.push(LeftOut { reason, probes, spec, case, text, evidence: evidence.map(Answer::shown) });
        }
    }
}

/// Returns the known list that is equal to `cells`, and adds it first if there is none.
fn shared<'a>(known: &mut HashSet<Arc<[Cell<'a>]>>, cells: Vec<Cell<'a>>) -> Arc<[Cell<'a>]> {
    known.get(&cells[..]).cloned().unwrap_or_else(|| {
        let cells = Arc::<[_]>::from(cells);
        known.insert(cells.clone());
        cells
    })
}

/// Counts the replies that are blank, cut off, filtered or refused.
fn unanswered(outputs: &[&Trial]) -> usize {
    outputs.iter().filter(|trial| trial.is_answered() == Some(false)).count()
}

fn answers<'a>(
    outputs: &[&'a Trial],
    criterion: usize,
    probe: usize,
) -> impl ExactSizeIterator<Item = &'a Answer> + Clone {
    outputs.iter().map(move |trial| &trial.answers[criterion][probe])
}

impl Places {
    fn answers<'a>(&self, trial: &'a Trial) -> impl Iterator<Item = &'a Answer> + Clone {
        self.probes.iter().map(|&probe| &trial.answers[self.criterion][probe])
    }

    /// Returns whether each output passed. An output with an unscored probe gets `None` even if another probe failed,
    /// since it could not have passed. A skipped probe counts as a pass, so a condition that newly applies and fails is
    /// a drop.
    fn marks(&self, outputs: &[&Trial]) -> Vec<Option<bool>> {
        let mark = |trial: &&Trial| {
            let mut verdicts = self.answers(trial).map(|answer| answer.verdict);
            let has_failed = verdicts.clone().any(|verdict| verdict == Verdict::Fail);
            (!self.probes.is_empty() && verdicts.all(|verdict| verdict != Verdict::Unscored)).then_some(!has_failed)
        };
        outputs.iter().map(mark).collect()
    }
}

impl<'a> Named<'a> {
    fn of(criterion: &'a RubricCriterion) -> Self {
        Self { id: &criterion.id, text: &criterion.text }
    }
}

impl Hash for Cell<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.criterion.id, &self.marks).hash(state);
    }
}

impl Cell<'_> {
    /// Returns whether this cell is for the answering criterion, which is not part of any pass rate.
    pub fn is_answering(&self) -> bool {
        self.places.is_none()
    }
}

/// An output that shows a change, with the positions of the criterion and the probe that decided it. A change in
/// answering at all has no such positions.
type Witness<'a> = (&'a Trial, Option<[u32; 2]>);

impl<'a> Pair<'a> {
    /// Returns the cell about giving an answer at all, if both runs had the chance to.
    fn answering(&self) -> Option<Cell<'a>> {
        let [base, new] =
            [&self.base, &self.new].map(|side| Vec::from_iter(side.iter().map(|trial| trial.is_answered())));
        let is_compared = [&base, &new].iter().all(|side| side.iter().any(Option::is_some));
        let (criterion, marks) = (Named::of(RubricCriterion::answering()), Marks { base, new });
        is_compared.then_some(Cell { criterion, family: "answering", marks, places: None })
    }

    /// Returns the case's latest tags. A case that now has none keeps its tags from the base.
    pub fn tags(&self) -> &'a [String] {
        let mut tags = self.base.iter().chain(&self.new).map(|trial| &trial.rubric.tags[..]);
        tags.rfind(|tags| !tags.is_empty()).unwrap_or_default()
    }

    /// Returns the mean of a grader's scores in the base and in the new run, if both have any.
    pub fn mean_scores(&self, cell: &Cell) -> Option<[f64; 2]> {
        let of = |outputs: &[&Trial], places: &Places| {
            let mut scores =
                outputs.iter().filter_map(|trial| places.answers(trial).find_map(|it| it.graded().score)).peekable();
            scores.peek().is_some().then(|| mean(scores))
        };
        let [base, new] = cell.places.as_ref()?;
        Some([of(&self.base, base)?, of(&self.new, new)?])
    }

    /// Finds a base output and a new one that show a cell's change.
    pub fn witnesses(&self, cell: &Cell, fell: bool) -> Option<[Witness<'a>; 2]> {
        let witness = |outputs: &[&'a Trial], marks: &[Option<bool>], side: usize, passed: bool| {
            let trial = outputs[marks.iter().position(|&mark| mark == Some(passed))?];
            let Some(places) = cell.places.as_ref().map(|places| &places[side]) else { return Some((trial, None)) };
            let verdict = Verdict::of_all(places.answers(trial).map(|answer| answer.verdict));
            let deciding = places.answers(trial).position(|answer| answer.verdict == verdict)?;
            Some((trial, Some([places.criterion, places.probes[deciding]].map(|at| at as u32))))
        };
        Some([witness(&self.base, &cell.marks.base, 0, fell)?, witness(&self.new, &cell.marks.new, 1, !fell)?])
    }
}
