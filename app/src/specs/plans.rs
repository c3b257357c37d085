//! From specs to their probes.

use rayon::prelude::*;
use specprobe_messages::{UiText, tr};
use specprobe_running::case::PlannedCase;
use specprobe_running::own::CodeFingerprints;
use specprobe_running::plan::Plan;
use specprobe_running::probes_file::ProbesFile;
use specprobe_types::record::ProbeKind;
use specprobe_types::{Problem, Spec, text};

use super::selection::only;
use crate::error::{Error, Result};
use crate::job::Job;

/// What came of the specs of one file.
struct Planned {
    stale: Vec<Problem>,
    plans: Vec<Result<Plan, Problem>>,
}

impl Job {
    pub fn plan(&self, name: &str, constraints: bool) -> Result<Plan> {
        only(name, self.plans(vec![self.spec(name)?], constraints)?)
    }

    /// Unlike [`Self::plan`], it may have no criteria, and a problem is returned rather than reported.
    pub fn lone_plan(&self, spec: Spec, constraints: bool) -> Result<Plan> {
        let file = ProbesFile::open(&spec.source.path, self.loader.encoding)?;
        Ok(Plan::for_file(vec![spec], &file, constraints, &self.code_fingerprints()).remove(0)?)
    }

    /// Between them, the plans have at least one criterion.
    pub fn plans(&self, specs: Vec<Spec>, constraints: bool) -> Result<Vec<Plan>> {
        // A key of the user's own is kept, so criteria under a wrong one would otherwise go unmentioned.
        let own_keys: Vec<_> =
            specs.iter().flat_map(|spec| spec.extra.keys()).take(5).map(|key| format!("`{key}`")).collect();
        let mut files = Vec::<Vec<Spec>>::new();
        for spec in specs {
            spec.source.warnings.iter().for_each(|warning| self.warn(warning.located()));
            if let Some(value) = spec.system.as_ref().filter(|text| text::is_one_word(text)) {
                self.warn(tr!(spec_system_is_a_name, spec = &spec.id, value));
            }
            match files.last_mut().filter(|file| file[0].source.path == spec.source.path) {
                Some(file) => file.push(spec),
                None => files.push(vec![spec]),
            }
        }
        let code = self.code_fingerprints();
        let planned: Vec<_> = files.into_par_iter().map(|specs| self.plan_file(specs, constraints, &code)).collect();
        let mut plans = Vec::new();
        for file in planned {
            for stale in file.stale {
                let problem = stale.located();
                self.warn(stale.help.map_or(problem.clone(), |help| tr!(problem_with_help, problem, help)));
            }
            plans.extend(self.keep_good(file.plans));
        }
        if plans.iter().all(|plan| plan.criteria.is_empty()) {
            let help = tr!(no_criteria_to_probe_help, count = own_keys.len(), keys = UiText::names(&own_keys));
            return Err(Error::nothing_to_do(tr!(no_criteria_to_probe), help));
        }
        let secrets = self.secrets([]);
        plans.par_iter_mut().for_each(|plan| {
            let secrets = secrets.and(&plan.spec.source.secrets);
            if !secrets.is_empty() {
                plan.redact(&secrets);
            }
        });
        Ok(plans)
    }

    pub(crate) fn code_fingerprints(&self) -> CodeFingerprints {
        CodeFingerprints::new(&self.settings.folder)
    }

    fn plan_file(&self, specs: Vec<Spec>, constraints: bool, code: &CodeFingerprints) -> Planned {
        let path = &specs[0].source.path;
        let file = match ProbesFile::open(path, self.loader.encoding) {
            Ok(file) => file,
            Err(problem) => return Planned { stale: Vec::new(), plans: vec![Err(problem)] },
        };
        // An entry may belong to another of the file's specs than those asked for.
        let mut stale = file.stale(&specs);
        if !stale.is_empty() {
            stale = file.stale(&self.loader.load(path).into_iter().flatten().collect::<Vec<_>>());
        }
        Planned { stale, plans: Plan::for_file(specs, &file, constraints, code) }
    }
}

/// The case whose output is to be scored. A grader is given the case, so for one it matters which.
pub fn case_of_output<'a>(plan: &'a Plan, name: Option<&str>) -> Result<PlannedCase<'a>> {
    match name.is_none() && plan.cases().len() > 1 && plan.probes().any(|probe| probe.kind() == ProbeKind::Grader) {
        true => Err(no_case(plan, None)),
        false => choose_case(plan, name),
    }
}

/// The case that a chat is about. Its variables go into the prompt, so it matters which.
pub fn case_of_conversation<'a>(plan: &'a Plan, name: Option<&str>) -> Result<PlannedCase<'a>> {
    if name.is_none() && plan.cases().len() > 1 { Err(no_case(plan, None)) } else { choose_case(plan, name) }
}

/// The named case. Without a name any will do, so long as all are asked the same.
pub fn choose_case<'a>(plan: &'a Plan, name: Option<&str>) -> Result<PlannedCase<'a>> {
    let found = match name {
        Some(name) => plan.cases().find(|case| case.case.id == name),
        None => plan
            .cases()
            .next()
            .filter(|first| plan.cases().all(|case| case.asked.rubric.criteria == first.asked.rubric.criteria)),
    };
    found.ok_or_else(|| no_case(plan, name))
}

fn no_case(plan: &Plan, name: Option<&str>) -> Error {
    let ids: Vec<_> = plan.cases().take(10).map(|case| case.case.id.as_str()).collect();
    let message = match name {
        Some(name) => tr!(spec_has_no_case, spec = &plan.spec.id, name),
        None => tr!(cases_differ, spec = &plan.spec.id),
    };
    Error::bad_input(message, tr!(choose_case_help, ids = UiText::names(&ids)))
}
