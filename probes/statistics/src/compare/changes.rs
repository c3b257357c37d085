//! The changes in pass rate: overall, by spec, by criterion, by tag, by kind of check, and case by case.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::change::{Change, Direction, Subject};
use super::flips::{Flip, flips};
use super::pairing::{Cell, Pair};
use super::rules::Rules;
use crate::{Case, Confidence, Correction, Estimate, Outlook, Test, WHOLE};

/// The change in one kind of check. It is informational and never affects a gate.
#[derive(Clone, Debug, Serialize)]
pub struct Family {
    pub family: String,
    #[serde(flatten)]
    pub estimate: Estimate,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Changes {
    /// `None` if the runs scored nothing in common.
    pub overall: Option<Change>,
    /// Sorted with significant drops first, then by largest fall, as are `criteria` and `tags`.
    pub specs: Vec<Change>,
    pub criteria: Vec<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Change>,
    pub families: Vec<Family>,
    /// Drops come first, starting with those in the criteria that fell most.
    pub flips: Arc<Vec<Flip>>,
    pub outlook: Option<Outlook>,
}

/// Cells that are tested together. `first` is the first of them.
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

    fn size(&self) -> usize {
        self.cases.iter().flatten().count()
    }

    /// Returns the subject for the group's first criterion, within `spec`.
    fn criterion(&self, spec: Option<&str>) -> Subject {
        let (criterion, text) = (Some(self.first.criterion.id.into()), Some(self.first.criterion.text.into()));
        Subject { spec: spec.map(Into::into), criterion, text, tag: None }
    }
}

impl Changes {
    pub(super) fn of(pairs: &[Pair], rules: Rules) -> Self {
        let Rules { alpha, margin, .. } = rules;
        let rated = grouped(pairs, |_, cell| is_rated(cell).then_some(())).pop();
        let answering = grouped(pairs, |_, cell| cell.is_answering().then_some(())).pop();
        let Some(whole) = rated.as_ref().or(answering.as_ref()) else { return Self::default() };
        let specs = grouped(pairs, |spec, cell| is_rated(cell).then_some(spec));
        let criteria = grouped(pairs, |spec, cell| is_rated(cell).then_some((spec, cell.criterion.id)));
        let tagged = cases_by_tag(pairs);
        let of_cases =
            |cases: &Vec<usize>| grouped(cases.iter().map(|&at| &pairs[at]), |_, cell| is_rated(cell).then_some(()));
        let tags: Vec<_> = tagged.values().flat_map(of_cases).collect();
        let mut answering_by_spec = grouped(pairs, |spec, cell| cell.is_answering().then_some(spec));
        let has_several_specs = answering_by_spec.len() > 1;
        answering_by_spec.retain(|group| group.cases.iter().flatten().any(|marks| marks.rates() != [1.0; 2]));

        // A group with the same cells as its parent is the same test, so it must not count twice in the correction.
        let mut tested = vec![whole];
        let mut position_of = |group, above: usize| {
            if Group::size(group) == tested[above].size() {
                return above;
            }
            tested.push(group);
            tested.len() - 1
        };
        let spec_tests: HashMap<_, _> = specs.iter().map(|group| (group.spec, position_of(group, WHOLE))).collect();
        let criterion_tests: Vec<_> = criteria.iter().map(|group| position_of(group, spec_tests[group.spec])).collect();
        let mut tests_of_cases = HashMap::new();
        let mut tag_tests = Vec::new();
        for (cases, group) in tagged.values().zip(&tags) {
            let is_in_one_spec = cases.iter().all(|&case| *pairs[case].new[0].spec == group.spec);
            let above = if is_in_one_spec { spec_tests[group.spec] } else { WHOLE };
            tag_tests.push(*tests_of_cases.entry(cases).or_insert_with(|| position_of(group, above)));
        }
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
        let correction = Correction::of(&tests, alpha).sharing(&tests, alpha, rules.share_of_drops());
        let change = |subject, position: usize| {
            let (Test { p, fell, .. }, adjusted_p) = (&tests[position], correction.adjusted[position]);
            let leaning = if *fell { Direction::Drop } else { Direction::Gain };
            let significant = (adjusted_p <= alpha).then_some(leaning);
            Change {
                subject,
                estimate: estimates[position].clone(),
                p: *p,
                adjusted_p,
                significant,
                unshared_p: correction.unshared[position],
                leaning,
                worst: None,
            }
        };
        let of_spec = |group: &Group| {
            change(Subject { spec: Some(group.spec.into()), ..Subject::default() }, spec_tests[group.spec])
        };
        let of_criterion = |(group, spec, position): (&Group, _, _)| change(group.criterion(spec), position);
        let of_tag = |((&tag, cases), position): ((&&str, &Vec<usize>), usize)| {
            let change = change(Subject { tag: Some(tag.into()), ..Subject::default() }, position);
            let worst =
                change.is_below(alpha).then(|| worst_criterion(cases.iter().map(|&at| &pairs[at]), &confidence));
            Change { worst: worst.flatten().map(Box::new), ..change }
        };
        let criteria = worst_first(criteria.into_iter().map(of_criterion).collect());
        let level = alpha * correction.share_of_whole;
        Self {
            overall: rated.is_some().then(|| change(Subject::default(), WHOLE)),
            specs: worst_first(specs.iter().map(of_spec).collect()),
            tags: worst_first(tagged.iter().zip(tag_tests).map(of_tag).collect()),
            families: families(pairs, &confidence),
            flips: flips(pairs, &criteria).into(),
            outlook: rated.is_some().then(|| Outlook::of(&whole.cases, &tests[WHOLE], level, margin, &confidence)),
            criteria,
        }
    }

    /// Returns every change: criteria, then specs, then tags, then the whole suite.
    pub fn all(&self) -> impl Iterator<Item = &Change> {
        self.criteria.iter().chain(&self.specs).chain(&self.tags).chain(&self.overall)
    }

    /// Returns the significant drops.
    pub fn drops(&self) -> impl Iterator<Item = &Change> {
        self.all().filter(|change| change.is_drop())
    }

    /// Finds the criterion that gained the most failures within a change, which may be the change itself.
    pub fn worst_in<'a>(&'a self, whole: &'a Change) -> Option<&'a Change> {
        if whole.subject.criterion.is_some() {
            return Some(whole);
        } else if whole.subject.tag.is_some() {
            return whole.worst.as_deref();
        }
        let is_within = |part: &&Change| whole.subject.spec.is_none() || part.subject.spec == whole.subject.spec;
        let passes = |part: &Change| part.estimate.difference * part.estimate.cases as f64;
        let parts = self.criteria.iter().filter(is_within).filter(|part| passes(part) < 0.0);
        parts.min_by(|a, b| passes(a).total_cmp(&passes(b)))
    }

    /// Marks each change for which `adjusted_p` returns a value as a significant drop. That value comes from another
    /// test.
    pub(super) fn mark_drops(&mut self, adjusted_p: impl Fn(&Change) -> Option<f64>) {
        for change in self.criteria.iter_mut().chain(&mut self.specs).chain(&mut self.tags).chain(&mut self.overall) {
            if let Some(p) = adjusted_p(change) {
                (change.significant, change.adjusted_p) = (Some(Direction::Drop), change.adjusted_p.min(p));
            }
        }
        for changes in [&mut self.criteria, &mut self.specs, &mut self.tags] {
            *changes = worst_first(std::mem::take(changes));
        }
    }
}

/// Returns whether a cell counts in pass rates. Answering is tested separately, so that it does not dilute them.
fn is_rated(cell: &Cell) -> bool {
    !cell.is_answering()
}

/// Groups cells by `key`, skipping those for which it returns `None`.
fn grouped<'p, 'a, K: Eq + Hash>(
    pairs: impl IntoIterator<Item = &'p Pair<'a>>,
    key: impl Fn(&'a str, &'p Cell<'a>) -> Option<K>,
) -> Vec<Group<'p, 'a>> {
    let (mut groups, mut positions) = (Vec::new(), HashMap::new());
    // Cache what each list of cells adds to each group, since pairs with the same marks share one list.
    let mut known = HashMap::<_, Vec<(usize, Case)>>::new();
    for pair in pairs {
        let spec = pair.new[0].spec.as_str();
        let parts = known.entry((spec, pair.cells.as_ptr())).or_insert_with(|| {
            let mut parts = BTreeMap::<usize, Vec<_>>::new();
            for (key, cell) in pair.cells.iter().filter_map(|cell| Some((key(spec, cell)?, cell))) {
                let position = positions.entry(key).or_insert_with(|| {
                    groups.push(Group { spec, first: cell, cases: Vec::new() });
                    groups.len() - 1
                });
                parts.entry(*position).or_default().push(&cell.marks);
            }
            parts.into_iter().map(|(position, marks)| (position, marks.into_iter().collect())).collect()
        });
        parts.iter().for_each(|(position, case)| groups[*position].cases.push(case.clone()));
    }
    groups
}

/// Maps each tag to the indexes of its cases that count in pass rates.
fn cases_by_tag<'a>(pairs: &[Pair<'a>]) -> BTreeMap<&'a str, Vec<usize>> {
    let mut tags = BTreeMap::<_, Vec<_>>::new();
    for (position, pair) in pairs.iter().enumerate().filter(|(_, pair)| pair.cells.iter().any(is_rated)) {
        pair.tags().iter().for_each(|tag| tags.entry(tag.as_str()).or_default().push(position));
    }
    tags
}

/// Describes the criterion that gained the most failures on these cases. It is not one of the corrected tests.
fn worst_criterion<'p, 'a: 'p>(pairs: impl Iterator<Item = &'p Pair<'a>>, confidence: &Confidence) -> Option<Change> {
    let criteria = grouped(pairs, |spec, cell| is_rated(cell).then_some((spec, cell.criterion.id)));
    let gain = |group: &Group| group.cases.iter().flatten().map(|marks| marks.rates()).map(|[a, b]| b - a).sum::<f64>();
    let worst = criteria.iter().min_by(|a, b| gain(a).total_cmp(&gain(b)))?;
    let (subject, (Test { p, .. }, estimate)) = (worst.criterion(Some(worst.spec)), worst.measure(confidence));
    Some(Change {
        subject,
        estimate,
        p,
        adjusted_p: 1.0,
        significant: None,
        unshared_p: 1.0,
        leaning: Direction::Drop,
        worst: None,
    })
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
