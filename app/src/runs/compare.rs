//! `compare` and `report`: looking at stored runs.

use specprobe_messages::tr;
use specprobe_statistics::compare::Comparison;
use specprobe_types::record::{RunResults, Subset};

use super::alignment::Alignment;
use super::differences::describe;
use super::gate::comparison_status;
use super::lookup::{find_run, with_trials, with_trials_beside};
use super::options::CompletenessOptions;
use super::subset::{self, chosen};
use crate::error::{Error, Result, Status};
use crate::host::Notice;
use crate::job::Job;
use crate::settings::CompareSettings;

/// Runs are named by a baseline, a label or an id.
#[derive(Clone, Debug, Default)]
pub struct CompareRequest {
    pub base: String,
    pub new: Vec<String>,
    /// Compare only these cases.
    pub only: Option<Subset>,
    pub rules: CompareSettings,
    pub completeness: CompletenessOptions,
}

#[derive(Clone, Debug)]
pub struct CompareOutcome {
    /// The base, then the new runs.
    pub runs: Vec<RunResults>,
    /// Of each new run with the base.
    pub comparisons: Vec<Comparison>,
    /// To be shown after the comparisons.
    pub notices: Vec<Notice>,
    pub status: Status,
}

#[derive(Clone, Debug)]
pub struct ReportOutcome {
    pub results: RunResults,
    /// To be shown after the results.
    pub notices: Vec<Notice>,
    pub status: Status,
}

impl Job {
    /// Compares runs with a base. It calls no model and changes nothing in the library.
    pub fn compare(&self, request: CompareRequest) -> Result<CompareOutcome> {
        let rules = self.rules(request.rules, request.completeness)?;
        let library = self.library_to_read()?;
        let mut runs = vec![with_trials(&library, find_run(&library, &request.base)?)?];
        for name in &request.new {
            runs.push(with_trials_beside(&library, find_run(&library, name)?, &runs[0].trials)?);
        }
        let (base, mut comparisons, mut notices) = (&runs[0], Vec::new(), Vec::new());
        let cases = request.only.as_ref().map(|only| subset::of_runs(&runs, only)).transpose()?;
        for new in &runs[1..] {
            // Only this request narrows the comparison. What a run of some cases left out is otherwise missing.
            let alignment = Alignment::of(self, &library, [base, new], rules, None)?.within(cases.as_ref());
            let mut comparison = alignment.compare(rules);
            comparison.only = request.only.clone().or(comparison.only);
            describe(&mut comparison, &library, &request.base, [base, new])?;
            if comparison.shared_cases == 0 {
                let (base, new) = (&base.run, &new.run);
                let message =
                    tr!(no_case_in_common, base = &base.label, base_id = base.id, new = &new.label, new_id = new.id);
                return Err(Error::nothing_to_do(message, tr!(no_case_in_common_help)));
            }
            notices.extend(alignment.obstacle(&library, &comparison)?);
            notices.extend(subset::shortage(&new.run, &comparison));
            comparisons.push(comparison);
        }
        if runs[1..].iter().any(|new| new.run.id == base.run.id) {
            self.warn(tr!(compared_with_itself, label = &base.run.label, id = base.run.id));
        }
        let status = comparisons.iter().map(comparison_status).max().unwrap_or(Status::Done);
        let runs = match cases.zip(request.only) {
            Some((cases, only)) => runs.iter().map(|results| chosen(results, &cases, &only)).collect(),
            None => runs,
        };
        Ok(CompareOutcome { runs, comparisons, notices, status })
    }

    /// Reads one stored run, named by a baseline, a label or an id. `only` chooses among its cases.
    pub fn stored_run(&self, name: &str, only: Option<Subset>) -> Result<ReportOutcome> {
        let library = self.library_to_read()?;
        let mut results = with_trials(&library, find_run(&library, name)?)?;
        if let Some(only) = &only {
            results = chosen(&results, &subset::of_runs(std::slice::from_ref(&results), only)?, only);
        }
        let run = &results.run;
        let (notices, status) = match run.finished {
            Some(_) => (Vec::new(), Status::Done),
            None => {
                (vec![Notice::warning(tr!(stored_run_unfinished, label = &run.label, id = run.id))], Status::Incomplete)
            }
        };
        Ok(ReportOutcome { results, notices, status })
    }
}
