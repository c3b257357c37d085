//! Precision, recall and the confusion table of the criteria that compare an output with its case's label.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use specprobe_types::record::{Labels, RubricCriterion, Trial};

/// With at most this many labels, they count as classes even if each has one case, provided that outputs confuse them.
const FEW_LABELS: usize = 10;
const OTHERS_KEPT: usize = 5;

/// How one check classified a run's outputs. The classes are the labels that its cases expect.
#[derive(Clone, Debug, Serialize)]
pub struct Confusion {
    pub spec: String,
    pub criterion: String,
    pub text: String,
    /// The check's 0-based index among the criterion's probes.
    pub probe: usize,
    /// In alphabetical order.
    pub labels: Vec<Class>,
    /// The most common outputs that match no label.
    pub others: Vec<Other>,
}

/// One label, and its row of the confusion table. The counts are of outputs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Class {
    pub label: String,
    pub expected: usize,
    /// The number of outputs that gave this label, rightly or wrongly.
    pub given: usize,
    /// `None` if no output gave the label.
    pub precision: Option<f64>,
    pub recall: f64,
    /// How often each label was given when this one was expected.
    pub taken_for: BTreeMap<String, usize>,
    /// How often the output matched no label when this one was expected.
    pub other: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Other {
    /// `None` if the output is empty or lacks the field.
    pub output: Option<String>,
    pub count: usize,
}

/// A case's id, with the labels of one of its outputs.
type Sorted<'a> = (&'a str, &'a Labels);

impl Confusion {
    /// Builds a table for each check whose labels are classes, rather than answers unique to each case.
    pub fn all(trials: &[Trial]) -> Vec<Self> {
        let mut checks = BTreeMap::<_, (&RubricCriterion, Vec<Sorted>)>::new();
        for (trial, outcome) in trials.iter().flat_map(|trial| trial.outcomes().map(move |outcome| (trial, outcome))) {
            for (probe, answer) in outcome.answers.iter().enumerate() {
                let Some(labels) = &answer.graded().labels else { continue };
                let check = checks.entry((&trial.spec, &outcome.criterion.id, probe));
                check.or_insert((outcome.criterion, Vec::new())).1.push((&trial.case, labels));
            }
        }
        let classes = checks.into_iter().filter(|(_, (_, outputs))| are_classes(outputs));
        classes.map(|((spec, _, probe), (criterion, outputs))| Self::of(spec, criterion, probe, &outputs)).collect()
    }

    fn of(spec: &str, criterion: &RubricCriterion, probe: usize, outputs: &[Sorted]) -> Self {
        let names = BTreeSet::from_iter(outputs.iter().map(|(_, labels)| labels.expected.as_str()));
        let positions: HashMap<_, _> = names.iter().copied().zip(0..).collect();
        let mut labels: Vec<_> = names.iter().map(|&name| Class { label: name.into(), ..Class::default() }).collect();
        let mut others = BTreeMap::<_, usize>::new();
        for (_, Labels { expected, given }) in outputs {
            let class: &mut Class = &mut labels[positions[expected.as_str()]];
            class.expected += 1;
            if let Some((&name, &position)) = given.as_deref().and_then(|given| positions.get_key_value(given)) {
                *class.taken_for.entry(name.into()).or_default() += 1;
                labels[position].given += 1;
            } else {
                class.other += 1;
                *others.entry(given).or_default() += 1;
            }
        }
        for class in &mut labels {
            class.recall = class.correct() as f64 / class.expected as f64;
            class.precision = (class.given > 0).then(|| class.correct() as f64 / class.given as f64);
        }
        let mut others: Vec<_> = others.into_iter().map(|(it, count)| Other { output: it.clone(), count }).collect();
        others.sort_by_key(|other| std::cmp::Reverse(other.count));
        others.truncate(OTHERS_KEPT);
        Self { spec: spec.into(), criterion: criterion.id.clone(), text: criterion.text.clone(), probe, labels, others }
    }

    /// Finds the table for the same check in another run.
    pub fn among<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        others.iter().find(|it| (&it.spec, &it.criterion, it.probe) == (&self.spec, &self.criterion, self.probe))
    }

    pub fn class(&self, label: &str) -> Option<&Class> {
        self.labels.binary_search_by(|class| class.label.as_str().cmp(label)).ok().map(|at| &self.labels[at])
    }
}

impl Class {
    pub fn correct(&self) -> usize {
        self.taken_for.get(&self.label).copied().unwrap_or(0)
    }
}

/// Returns whether the labels are classes: at least half of the cases share a label with another case, or there are few
/// labels and outputs confuse them.
fn are_classes(outputs: &[Sorted]) -> bool {
    let cases: HashMap<_, _> = outputs.iter().map(|&(case, labels)| (case, labels.expected.as_str())).collect();
    let mut sizes = HashMap::<_, usize>::new();
    cases.values().for_each(|&label| *sizes.entry(label).or_default() += 1);
    let sharing: usize = sizes.values().filter(|&&size| size > 1).sum();
    let is_mixed_up = |(_, Labels { expected, given }): &Sorted| {
        given.as_deref().is_some_and(|given| given != expected && sizes.contains_key(given))
    };
    sizes.len() > 1 && (2 * sharing >= cases.len() || (sizes.len() <= FEW_LABELS && outputs.iter().any(is_mixed_up)))
}
