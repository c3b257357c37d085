//! The changes in pass rate: overall, by spec, by criterion, by kind of check, and case by case.

use std::collections::HashMap;
use std::hash::Hash;

use rayon::prelude::*;
use serde::Serialize;
use specprobe_types::record::{Answer, Trial};

use super::pairing::{Cell, Pair};
use crate::{Case, Confidence, Correction, Estimate, Outlook, Test, WHOLE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Drop,
    Gain,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub p: f64,
    /// Allowing for all the tests of the comparison.
    pub adjusted_p: f64,
    /// Set where the change is more than chance explains.
    pub significant: Option<Direction>,
    #[serde(skip)]
    pub(super) leaning: Direction,
}

impl Change {
    pub fn is_drop(&self) -> bool {
        self.significant == Some(Direction::Drop)
    }

    /// Tells whether it would be a significant drop if it were the only test.
    pub(super) fn is_below(&self, alpha: f64) -> bool {
        self.leaning == Direction::Drop && self.p <= alpha
    }
}

/// The whole suite, a spec, or a criterion. Only the one about answering is also tested over several specs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Subject {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Subject {
    /// Returns the ids of its spec and its criterion, as far as it has them.
    pub fn ids(&self) -> (Option<&str>, Option<&str>) {
        (self.spec.as_deref(), self.criterion.as_deref())
    }
}

/// The change in one kind of check. It describes, and never gates.
#[derive(Clone, Debug, Serialize)]
pub struct Family {
    pub family: String,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// A criterion that a case meets more or less often than it did.
#[derive(Clone, Debug, Serialize)]
pub struct Flip {
    pub spec: String,
    pub case: String,
    pub criterion: String,
    pub text: String,
    pub direction: Direction,
    pub base: Witness,
    pub new: Witness,
}

/// One side of a flip, and an output that shows it.
#[derive(Clone, Debug, Serialize)]
pub struct Witness {
    pub passed: usize,
    pub outputs: usize,
    pub repeat: u32,
    #[serde(flatten)]
    pub answer: Answer,
    /// How the criterion was read, if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Changes {
    /// Missing when the runs scored nothing in common.
    pub overall: Option<Change>,
    /// Significant drops come first, here and in `criteria`; then the greatest fall.
    pub specs: Vec<Change>,
    pub criteria: Vec<Change>,
    pub families: Vec<Family>,
    /// Drops first, and of those the ones in the criteria that fell most.
    pub flips: Vec<Flip>,
    pub outlook: Option<Outlook>,
}

/// Cells that are looked at together, with the first of them.
struct Group<'p, 'a> {
    spec: &'a str,
    first: &'p Cell<'a>,
    cases: Vec<Case<'p>>,
}

impl Group<'_, '_> {
    fn measure(&self, confidence: &Confidence) -> (Test, Estimate) {
        let test = Test::of(&self.cases);
        let estimate = Estimate::of(&self.cases, &test, confidence);
        (test, estimate)
    }
}

impl Changes {
    pub(super) fn of(pairs: &[Pair], alpha: f64, drop_share: Option<f64>, margin: f64) -> Self {
        let rated = grouped(pairs, |_, cell| is_rated(cell).then_some(())).pop();
        let answering = grouped(pairs, |_, cell| cell.is_answering().then_some(())).pop();
        let Some(whole) = rated.as_ref().or(answering.as_ref()) else { return Self::default() };
        let specs = grouped(pairs, |spec, cell| is_rated(cell).then_some(spec));
        let criteria = grouped(pairs, |spec, cell| is_rated(cell).then_some((spec, &cell.criterion.id)));
        let mut answering_by_spec = grouped(pairs, |spec, cell| cell.is_answering().then_some(spec));
        let has_several_specs = answering_by_spec.len() > 1;
        answering_by_spec.retain(|group| group.cases.iter().flatten().any(|marks| marks.rates() != [1.0; 2]));

        // A part with all the cells of the part above it is the same test, and must not be paid for twice.
        let size = |group: &Group| group.cases.iter().map(Vec::len).sum::<usize>();
        let mut tested = vec![whole];
        let mut position_of = |group, above: usize| {
            if size(group) == size(tested[above]) {
                return above;
            }
            tested.push(group);
            tested.len() - 1
        };
        let spec_tests: HashMap<_, _> = specs.iter().map(|group| (group.spec, position_of(group, WHOLE))).collect();
        let criterion_tests: Vec<_> = criteria.iter().map(|group| position_of(group, spec_tests[group.spec])).collect();
        let mut criteria: Vec<_> =
            criteria.iter().zip(criterion_tests).map(|(group, test)| (group, Some(group.spec), test)).collect();
        let of_suite = answering.iter().filter(|_| has_several_specs).map(|group| (group, None));
        for (group, spec) in of_suite.chain(answering_by_spec.iter().map(|group| (group, Some(group.spec)))) {
            criteria.push((group, spec, tested.len()));
            tested.push(group);
        }

        let confidence = Confidence::new(alpha);
        let measure = |group: &&Group| group.measure(&confidence);
        let (tests, estimates): (Vec<_>, Vec<_>) = tested.par_iter().map(measure).unzip();
        let correction = Correction::of(&tests, alpha).sharing(&tests, alpha, drop_share);
        let change = |subject, position: usize| {
            let (Test { p, fell, .. }, adjusted_p) = (&tests[position], correction.adjusted[position]);
            let leaning = if *fell { Direction::Drop } else { Direction::Gain };
            let significant = (adjusted_p <= alpha).then_some(leaning);
            Change { subject, estimate: estimates[position].clone(), p: *p, adjusted_p, significant, leaning }
        };
        let of_spec = |group: &Group| {
            change(Subject { spec: Some(group.spec.into()), ..Subject::default() }, spec_tests[group.spec])
        };
        let of_criterion = |(group, spec, position): (&Group, Option<&str>, usize)| {
            let criterion = group.first.criterion;
            let (spec, text) = (spec.map(Into::into), Some(criterion.text.clone()));
            change(Subject { spec, criterion: Some(criterion.id.clone()), text }, position)
        };
        let criteria = worst_first(criteria.into_iter().map(of_criterion).collect());
        let level = alpha * correction.share_of_whole;
        Self {
            overall: rated.is_some().then(|| change(Subject::default(), WHOLE)),
            specs: worst_first(specs.iter().map(of_spec).collect()),
            families: families(pairs, &confidence),
            flips: flips(pairs, &criteria),
            outlook: rated.is_some().then(|| Outlook::of(&whole.cases, &tests[WHOLE], level, margin, &confidence)),
            criteria,
        }
    }

    /// Criteria, then specs, then the whole.
    pub fn all(&self) -> impl Iterator<Item = &Change> {
        self.criteria.iter().chain(&self.specs).chain(&self.overall)
    }

    /// The significant ones.
    pub fn drops(&self) -> impl Iterator<Item = &Change> {
        self.all().filter(|change| change.is_drop())
    }

    /// Finds the criterion that gained the most failures within a change, which may be the change itself.
    pub fn worst_in<'a>(&'a self, whole: &'a Change) -> Option<&'a Change> {
        if whole.subject.criterion.is_some() {
            return Some(whole);
        }
        let is_within = |part: &&Change| whole.subject.spec.is_none() || part.subject.spec == whole.subject.spec;
        let passes = |part: &Change| part.estimate.difference * part.estimate.cases as f64;
        let parts = self.criteria.iter().filter(is_within).filter(|part| passes(part) < 0.0);
        parts.min_by(|a, b| passes(a).total_cmp(&passes(b)))
    }

    /// Marks as significant drops the changes to which another test gives an adjusted p.
    pub(super) fn mark_drops(&mut self, adjusted_p: impl Fn(&Change) -> Option<f64>) {
        for change in self.criteria.iter_mut().chain(&mut self.specs).chain(&mut self.overall) {
            if let Some(p) = adjusted_p(change) {
                (change.significant, change.adjusted_p) = (Some(Direction::Drop), change.adjusted_p.min(p));
            }
        }
        for changes in [&mut self.criteria, &mut self.specs] {
            *changes = worst_first(std::mem::take(changes));
        }
    }
}

/// Tells whether a cell counts in pass rates. Answering is tested apart, so that it dilutes none of them.
fn is_rated(cell: &Cell) -> bool {
    !cell.is_answering()
}

/// Groups the cells that `key` gives a key to.
fn grouped<'p, 'a, K: Eq + Hash>(
    pairs: &'p [Pair<'a>],
    key: impl Fn(&'a str, &'p Cell<'a>) -> Option<K>,
) -> Vec<Group<'p, 'a>> {
    let mut groups = Vec::new();
    let mut known = HashMap::new();
    for (case, pair) in pairs.iter().enumerate() {
        let spec = pair.new[0].spec.as_str();
        for cell in &pair.cells {
            let Some(key) = key(spec, cell) else { continue };
            let (position, last_case) = known.entry(key).or_insert_with(|| {
                groups.push(Group { spec, first: cell, cases: Vec::new() });
                (groups.len() - 1, case)
            });
            let cases = &mut groups[*position].cases;
            match cases.last_mut().filter(|_| *last_case == case) {
                Some(marks) => marks.push(&cell.marks),
                None => cases.push(vec![&cell.marks]),
            }
            *last_case = case;
        }
    }
    groups
}

fn worst_first(mut changes: Vec<Change>) -> Vec<Change> {
    let rank = |change: &Change| match change.significant {
        Some(Direction::Drop) => 0,
        None => 1,
        Some(Direction::Gain) => 2,
    };
    changes.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.estimate.difference.total_cmp(&b.estimate.difference)));
    changes
}

fn families(pairs: &[Pair], confidence: &Confidence) -> Vec<Family> {
    let family = |group: Group| Family { family: group.first.family.into(), estimate: group.measure(confidence).1 };
    let mut families: Vec<_> =
        grouped(pairs, |_, cell| is_rated(cell).then_some(cell.family)).into_iter().map(family).collect();
    families.sort_by(|a, b| a.estimate.difference.total_cmp(&b.estimate.difference));
    families
}

fn flips<'a>(pairs: &[Pair<'a>], criteria: &[Change]) -> Vec<Flip> {
    let flip = |pair: &Pair<'a>, cell: &Cell<'a>| {
        let [before, after] = cell.marks.rates();
        let [base, new] = pair.witnesses(cell, after < before).filter(|_| before != after)?;
        let witness = |(trial, answer): (&'a Trial, Answer), marks: &[Option<bool>]| {
            let passed = marks.iter().filter(|&&mark| mark == Some(true)).count();
            let outcome = trial.outcomes().find(|outcome| outcome.criterion.id == cell.criterion.id);
            let reading = outcome.and_then(|outcome| outcome.reading_for(&answer)).map(Into::into);
            Witness { passed, outputs: marks.iter().flatten().count(), repeat: trial.repeat, answer, reading }
        };
        let flip = Flip {
            spec: new.0.spec.clone(),
            case: new.0.case.clone(),
            criterion: cell.criterion.id.clone(),
            text: cell.criterion.text.clone(),
            direction: if after < before { Direction::Drop } else { Direction::Gain },
            base: witness(base, &cell.marks.base),
            new: witness(new, &cell.marks.new),
        };
        Some(((after - before).abs(), flip))
    };
    let ranks: HashMap<_, _> = criteria.iter().map(|change| change.subject.ids()).zip(0usize..).collect();
    let mut flips: Vec<_> =
        pairs.iter().flat_map(|pair| pair.cells.iter().filter_map(|cell| flip(pair, cell))).collect();
    flips.sort_by_cached_key(|(size, flip)| {
        let rank = ranks[&(Some(flip.spec.as_str()), Some(flip.criterion.as_str()))];
        (flip.direction == Direction::Gain, rank, std::cmp::Reverse(size.to_bits()))
    });
    flips.into_iter().map(|(_, flip)| flip).collect()
}
