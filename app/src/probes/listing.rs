//! Showing how each acceptance criterion is understood.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};
use specprobe_checks::Probe;
use specprobe_grammar::Explanation;
use specprobe_running::examples::Mistake;
use specprobe_running::plan::{Plan, Probed};
use specprobe_running::probes_file::Entry;
use specprobe_types::Spec;
use specprobe_types::text::Language;

use super::pending::PendingProposals;
use super::proposals::{ProposalOptions, Resolution};
use crate::error::{Result, Status};
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct ProbesRequest {
    /// Spec files, folders, or ids in the library.
    pub specs: Vec<String>,
    /// Probes the constraints too.
    pub constraints: bool,
    /// Tells how the grammar parsed each criterion.
    pub explain: bool,
    /// What to do about proposals before the probes are listed.
    pub proposals: ProposalOptions,
}

#[derive(Debug)]
pub struct ProbesOutcome {
    /// There are none after a review, or if there was no proposal to resolve.
    pub specs: Vec<ProbedSpec>,
    pub status: Status,
}

#[derive(Debug)]
pub struct ProbedSpec {
    pub id: String,
    pub title: String,
    pub file: PathBuf,
    pub language: Language,
    pub criteria: Vec<ProbedCriterion>,
}

#[derive(Debug)]
pub struct ProbedCriterion {
    pub probed: Probed,
    /// A model's proposal, which is not yet in use.
    pub proposal: Option<Box<Entry>>,
    /// There is one if it was asked for, unless the probes file has other probes than the grammar's.
    pub explanation: Option<Explanation>,
    /// The examples in the probes file that the probes in use get wrong.
    pub mistakes: Vec<Mistake>,
}

impl Job {
    pub fn probes(
        &self,
        ProbesRequest { specs, constraints, explain, proposals }: ProbesRequest,
    ) -> Result<ProbesOutcome> {
        let (mut specs, mut status) = (self.specs(&specs)?, Status::Done);
        if proposals.changes_files() {
            let plans = self.plans(specs, constraints)?;
            status = proposals.apply(self, &plans)?;
            if proposals.resolution == Some(Resolution::Review) || status == Status::NothingToDo {
                return Ok(ProbesOutcome { specs: Vec::new(), status });
            }
            specs = plans.into_iter().map(|plan| plan.spec).collect();
        }
        let plans = self.plans(specs.into_iter().map(Spec::masked).collect(), constraints)?;
        let mut pending = PendingProposals::default();
        let listed = |Plan { spec, criteria, .. }| {
            self.cancel.check()?;
            pending.select(self, &spec)?;
            let with_proposal = |probed: Probed| ProbedCriterion {
                proposal: pending.get(&probed.criterion).cloned().map(Box::new),
                explanation: (explain && !probed.custom)
                    .then(|| specprobe_grammar::explain_in(&probed.criterion.text, spec.source.format)),
                mistakes: pending
                    .audit(&probed.criterion)
                    .map(|audit| audit.examples.mistakes(&spec, &probed.probes))
                    .unwrap_or_default(),
                probed,
            };
            let (language, criteria) = (spec.language(), criteria.into_iter().map(with_proposal).collect());
            Ok(ProbedSpec { id: spec.id, title: spec.title, file: spec.source.path, language, criteria })
        };
        Ok(ProbesOutcome { specs: plans.into_iter().map(listed).collect::<Result<_>>()?, status })
    }
}

impl ProbesOutcome {
    /// Lists the spec files that have criteria, and so something to save in a probes file.
    pub fn files(self) -> Vec<PathBuf> {
        let with_criteria = self.specs.into_iter().filter(|spec| !spec.criteria.is_empty());
        let mut files: Vec<_> = with_criteria.map(|spec| spec.file).collect();
        files.dedup();
        files
    }

    /// Yields a JSON object per criterion. Each is made when it is needed, which keeps a long listing small in memory.
    pub fn rows(&self) -> impl Iterator<Item = impl Serialize> {
        self.specs.iter().flat_map(|spec| spec.criteria.iter().map(|criterion| row(spec, criterion)))
    }
}

fn row(spec: &ProbedSpec, ProbedCriterion { probed, proposal, explanation, mistakes }: &ProbedCriterion) -> Value {
    let fields =
        |probe: &Probe| json!({"kind": probe.kind(), "question": probe.describe(spec.language), "definition": probe});
    let listed = |probes: &[Probe]| probes.iter().map(fields).collect::<Value>();
    let mut row = json!({
        "spec": spec.id,
        "criterion": probed.criterion.id,
        "text": probed.criterion.text,
        "saved": probed.saved,
        "probes": listed(&probed.probes),
        "mistakes": mistakes,
        "proposal": proposal.as_ref().map(|entry| json!({"origin": entry.origin, "probes": listed(&entry.probes)})),
    });
    if let Some(explanation) = explanation {
        row["explanation"] = json!(explanation);
    }
    row
}
