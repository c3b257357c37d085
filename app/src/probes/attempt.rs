//! Tries one criterion on one output. It calls no model, runs no program and stores nothing.

use specprobe_grammar::Explanation;
use specprobe_messages::tr;
use specprobe_running::plan::Plan;
use specprobe_types::record::{ResultId, RunId, Trial};
use specprobe_types::{Case, Criterion, Placeholder, Sample, Spec, Template, Vars};

use crate::error::{Error, Result};
use crate::job::Job;

/// The length limit of a criterion, in characters. A longer text is not one sentence.
const LONGEST_CRITERION: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct TryRequest {
    pub criterion: String,
    pub output: String,
    /// Values for the sentence's `{{variables}}`.
    pub vars: Vars,
}

#[derive(Debug)]
pub struct TryOutcome {
    pub explanation: Explanation,
    pub sample: Sample,
    /// A trial with just that criterion. Probes that need a judge are unscored.
    pub trial: Trial,
}

impl TryRequest {
    /// Lists the distinct variables that the sentence uses.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for Placeholder { name, .. } in Template(&self.criterion).placeholders().filter(Placeholder::is_name) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }
}

impl Job {
    /// Builds the request that tries a stored result's criterion on its own output.
    pub fn stored_attempt(&self, run: RunId, result: &ResultId) -> Result<TryRequest> {
        let library = self.library_to_read()?;
        let trial = library.trial(run, result)?.unwrap_or_default();
        let criterion = trial.rubric.criteria.iter().find(|criterion| criterion.id == result.criterion);
        let (criterion, sample) = criterion.zip(library.sample(&trial)?).ok_or_else(|| tr!(try_no_such_output))?;
        Ok(TryRequest {
            criterion: criterion.text.clone(),
            output: sample.whole().into(),
            vars: criterion.vars.clone(),
        })
    }

    pub fn try_criterion(&self, request: &TryRequest) -> Result<TryOutcome> {
        let sentence = request.criterion.trim();
        if sentence.chars().count() > LONGEST_CRITERION {
            return Err(Error::bad_input(tr!(try_too_long, limit = LONGEST_CRITERION), tr!(try_too_long_help)));
        }
        // Use all the values or none. With only some, the other variables would be reported as errors in the spec.
        let has_all = request.variables().iter().all(|&name| request.vars.contains_key(name));
        let vars = if has_all { request.vars.clone() } else { Vars::default() };
        let cases = vec![Case { id: "default".into(), vars, ..Case::default() }];
        let plan = Plan::derived(Spec { acceptance: vec![Criterion::new(sentence, 1)], cases, ..Spec::default() })?;
        let sample = Sample::of_answer(&request.output);
        let trial = plan.cases().map(|case| case.score(0, &sample)).next().unwrap_or_default();
        Ok(TryOutcome { explanation: specprobe_grammar::explain(sentence), sample, trial })
    }
}
