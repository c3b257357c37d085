//! Reduces a sentence's parses to its distinct readings.

use std::rc::Rc;

use specprobe_checks::{Basis, Check, Recorded};
use specprobe_types::Format;

use crate::focus;
use crate::lower::lower;
use crate::meaning::Meaning;
use crate::parser::{Parser, Phrase};
use crate::requirement::{Demand, Requirement};

/// One interpretation of a whole sentence.
#[derive(Clone)]
pub struct Reading {
    pub parse: Rc<Phrase>,
    pub requirement: Requirement,
    pub checks: Vec<Check>,
}

impl Reading {
    fn new(parse: Rc<Phrase>) -> Option<Self> {
        let clause = |item: &Meaning| if let Meaning::Clause(clause) = item { Some(clause.clone()) } else { None };
        let requirement = focus::resolve(parse.meaning.items().iter().map(clause).collect::<Option<_>>()?);
        let mut checks = Vec::new();
        for clause in &requirement {
            for check in lower(&clause.demand)? {
                if !checks.contains(&check) {
                    checks.push(check);
                }
            }
        }
        Some(Self { parse, requirement, checks })
    }

    /// Adapts the reading to the spec's format. An imported spec describes a product, so its limits on time, tokens and
    /// cost may not be about the model under test. They are left to the judge.
    pub fn in_spec_of(mut self, format: Format) -> Self {
        if !matches!(format, Format::Native | Format::Promptfoo) {
            let is_limit = |check: &Check| check.reads(Recorded::Usage);
            for clause in self.requirement.iter_mut() {
                if lower(&clause.demand).is_some_and(|checks| checks.iter().any(is_limit)) {
                    clause.demand = Demand::Open;
                }
            }
            let kept: Vec<_> = self.requirement.iter().filter_map(|clause| lower(&clause.demand)).flatten().collect();
            self.checks.retain(|check| kept.contains(check));
        }
        self
    }

    /// Returns whether any part of the sentence is left to a judge.
    pub fn is_open(&self) -> bool {
        self.requirement.iter().any(|clause| clause.demand.is_open())
    }

    /// Returns whether `other` is redundant: it has the same checks, or it only leaves more to the judge.
    fn covers(&self, other: &Self) -> bool {
        let has_its_checks = other.checks.iter().all(|check| self.checks.contains(check));
        match (self.is_open(), other.is_open()) {
            (false, false) => has_its_checks && self.checks.len() == other.checks.len(),
            (true, true) => has_its_checks,
            (_, is_other_open) => is_other_open,
        }
    }
}

/// Returns the distinct readings that have at least one check. Checks are used only if there is exactly one.
pub fn readings(parser: &Parser) -> Vec<Reading> {
    let mut rivals = Vec::<Reading>::new();
    for reading in parser.parse("Criterion").into_iter().filter_map(Reading::new) {
        if !reading.checks.is_empty() && !rivals.iter().any(|rival| rival.covers(&reading)) {
            rivals.retain(|rival| !reading.covers(rival));
            rivals.push(reading);
        }
    }
    rivals
}

/// Returns the part of a sample that the sentence compares the output with, if it names exactly one.
pub fn basis(parser: &Parser) -> Option<Basis> {
    serde_json::from_value(parser.only_text("Against")?.into()).ok()
}
