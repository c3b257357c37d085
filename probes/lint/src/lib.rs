//! Finds problems in a spec without running it.

mod diagnostic;
mod rules;
mod words;

use std::collections::HashMap;
use std::iter::Sum;

use rayon::prelude::*;
use serde::Serialize;
use specprobe_types::record::ProbeKind;
use specprobe_types::text::Language;
use specprobe_types::{Criterion, Spec};

pub use diagnostic::{Diagnostic, Place, Severity, SourceText};
pub use rules::{RULES, Rule};

use specprobe_checks::{OwnGrader, Probe};
use specprobe_running::inline;
use specprobe_running::probes_file::{ProbesFile, SavedProbes};

/// The placeholder value of a draft's variable that the user has not filled in yet.
pub const UNFILLED: &str = "TBD";

pub struct Review {
    /// Sorted by line.
    pub diagnostics: Vec<Diagnostic>,
    pub coverage: Coverage,
}

/// The number of distinct criteria decided by code alone, by code and a judge, and by a judge alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Coverage {
    pub code: usize,
    pub both: usize,
    pub judge: usize,
}

/// Lints a spec that has no probes file, such as a draft.
pub fn lint(spec: &Spec) -> Vec<Diagnostic> {
    Subject::new(spec, &SavedProbes::default()).review().diagnostics
}

/// Lints the specs of one file. Probes saved in the probes file take precedence over the grammar's.
pub fn review(specs: &[Spec], file: &ProbesFile) -> Vec<Review> {
    let saved = file.saved();
    specs.par_iter().map(|spec| Subject::new(spec, &saved).review()).collect()
}

/// The spec being linted, with its probes.
struct Subject<'a> {
    spec: &'a Spec,
    language: Language,
    /// Maps a criterion's [`key`] to its probes and whether a person chose them.
    probes: HashMap<(String, Option<String>), (Vec<Probe>, bool)>,
}

/// Returns a criterion's text, with its inline check or grader if it has one.
fn key(criterion: &Criterion) -> (String, Option<String>) {
    (criterion.text.clone(), criterion.written_check().map(ToString::to_string).or(criterion.grader.clone()))
}

impl<'a> Subject<'a> {
    fn new(spec: &'a Spec, saved: &SavedProbes) -> Self {
        let (mut probes, language) = (HashMap::new(), spec.language());
        for criterion @ Criterion { text, .. } in spec.criteria() {
            probes.entry(key(criterion)).or_insert_with(|| match saved.get(spec, text) {
                // An invalid check is reported separately, as a problem in its file.
                _ if criterion.check.is_some() => {
                    (inline::check_of(criterion, language).into_iter().flatten().collect(), true)
                }
                _ if let Some(name) = criterion.grader.clone() => {
                    (vec![Probe::Grader(OwnGrader { name, ..OwnGrader::default() })], true)
                }
                Some(saved) => (saved.to_vec(), true),
                None => (specprobe_grammar::derive_in(text, spec.source.format), false),
            });
        }
        Self { spec, language, probes }
    }

    fn probes(&self, criterion: &Criterion) -> &[Probe] {
        &self.probes[&key(criterion)].0
    }

    /// Returns whether all of a criterion's probes are checks.
    fn is_checked(&self, criterion: &Criterion) -> bool {
        let probes = self.probes(criterion);
        !probes.is_empty() && probes.iter().all(|probe| matches!(probe, Probe::Check(_)))
    }

    fn is_saved(&self, criterion: &Criterion) -> bool {
        self.probes[&key(criterion)].1
    }

    /// Returns `[later, earlier]` pairs of criteria that apply to the same case and have the same key.
    fn sharing<K: Eq + std::hash::Hash>(&self, key: impl Fn(&'a Criterion) -> Option<K>) -> Vec<[&'a Criterion; 2]> {
        let (mut common, mut pairs) = (HashMap::new(), Vec::new());
        for (index, criteria) in self.groups().enumerate() {
            let mut own = HashMap::new();
            for (key, criterion) in criteria.iter().filter_map(|criterion| Some((key(criterion)?, criterion))) {
                match common.get(&key).or_else(|| own.get(&key)) {
                    Some(&earlier) => pairs.push([criterion, earlier]),
                    None => drop(own.insert(key, criterion)),
                }
            }
            if index == 0 {
                common = own;
            }
        }
        pairs
    }

    /// Returns the criteria in groups: those that apply to every case, then each case's own.
    fn groups(&self) -> impl Iterator<Item = &'a [Criterion]> + use<'a> {
        [self.spec.acceptance.as_slice()]
            .into_iter()
            .chain(self.spec.cases.iter().map(|case| case.acceptance.as_slice()))
    }

    fn review(&self) -> Review {
        let mut diagnostics: Vec<_> = RULES.iter().flat_map(|rule| rule.apply(self)).collect();
        diagnostics.sort_by(|a, b| a.order().cmp(&b.order()));
        // Cases often share their criteria through a YAML alias.
        diagnostics.dedup();
        let coverage = self.probes.values().map(|(probes, _)| Coverage::of(probes)).sum();
        Review { diagnostics, coverage }
    }
}

impl Coverage {
    fn of(probes: &[Probe]) -> Self {
        match probes.iter().filter(|probe| probe.kind() == ProbeKind::Question).count() {
            0 => Self { code: 1, ..Self::default() },
            questions if questions < probes.len() => Self { both: 1, ..Self::default() },
            _ => Self { judge: 1, ..Self::default() },
        }
    }

    pub fn total(self) -> usize {
        self.code + self.both + self.judge
    }
}

impl Sum for Coverage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            code: a.code + b.code,
            both: a.both + b.both,
            judge: a.judge + b.judge,
        })
    }
}
