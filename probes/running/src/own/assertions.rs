//! Runs the promptfoo assertions that call the user's scripts or prepare what a judge is shown.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use specprobe_assertions::{Assessed, Assessment, Script, Scripts, scripts_of};
use specprobe_checks::{Assertion, Method};
use specprobe_messages::{Language, tr};
use specprobe_models::process::{Fault, Supervision};
use specprobe_models::python::Site;
use specprobe_models::{Approval, CallError, Environment, SetupError};
use specprobe_types::record::{Answer, Unscored};

use super::name::folder_of;
use crate::grader::Submission;
use crate::plan::Plan;

/// The scripted assertions of some plans, grouped by spec folder and deduplicated by their scripts. None has run yet.
#[derive(Clone, Default)]
pub(super) struct Scripted(BTreeMap<PathBuf, BTreeMap<Vec<String>, Assertion>>);

/// Each folder's workers, with the only scripts that they are allowed to run. A stored run may name others.
#[derive(Default)]
pub(super) struct Workers(HashMap<PathBuf, (Scripts, HashSet<Vec<String>>)>);

/// Evaluates assertions on one sample, with evidence in the spec's language.
pub(super) struct Assessor<'a>(Option<(Assessment<'a>, &'a HashSet<Vec<String>>)>, Language);

fn signature(assertion: &Assertion) -> Vec<String> {
    [assertion.base()].into_iter().chain(assertion.scripts()).map(Into::into).collect()
}

impl Scripted {
    pub fn of(plans: &[Plan]) -> Self {
        let mut folders = BTreeMap::<_, BTreeMap<_, _>>::new();
        for plan in plans {
            let is_scripted = |it: &&Assertion| it.runs_scripts() || it.method() == Method::Judge;
            for assertion in Assertion::among(plan.probes()).filter(is_scripted) {
                let known = folders.entry(folder_of(&plan.spec).into()).or_default();
                known.entry(signature(assertion)).or_insert_with(|| assertion.clone());
            }
        }
        Self(folders)
    }

    /// Returns the names of the scripts' languages.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let scripts = self.0.values().flat_map(BTreeMap::values).flat_map(scripts_of);
        BTreeSet::from_iter(scripts.map(|script| script.runtime.name())).into_iter()
    }

    pub fn approvals(&self, root: &Path) -> impl Iterator<Item = Approval> {
        self.0.iter().filter_map(|(folder, all)| Script::approval(all.values().flat_map(scripts_of), folder, root))
    }

    pub fn start(&self, project: &Site, user: &Environment, supervision: &Supervision) -> Result<Workers, SetupError> {
        let start = |(folder, all): (&PathBuf, &BTreeMap<Vec<String>, Assertion>)| {
            let site = Site { folder: folder.clone(), ..project.clone() };
            let scripts = Scripts::new(site, user, Environment::new(), supervision.clone());
            scripts.load(all.values().flat_map(scripts_of))?;
            Ok((folder.clone(), (scripts, all.keys().cloned().collect())))
        };
        self.0.iter().map(start).collect::<Result<_, _>>().map(Workers)
    }
}

impl Workers {
    pub fn assessor<'a>(&'a self, Submission { spec, case, sample, language, .. }: Submission<'a>) -> Assessor<'a> {
        let workers = self.0.get(folder_of(spec));
        Assessor(
            workers.map(|(scripts, allowed)| (Assessment::new(case, sample, scripts, language), allowed)),
            language,
        )
    }
}

impl Assessor<'_> {
    /// Evaluates an assertion. A fault that would affect other samples too is recorded in `outage`, and stops any
    /// further scripts from running.
    pub fn assess(&mut self, assertion: &Assertion, outage: &mut Option<CallError>) -> Assessed {
        let ready = self.0.as_mut().filter(|(_, allowed)| outage.is_none() && allowed.contains(&signature(assertion)));
        let Some((assessment, _)) = ready else { return Assessed::Answered(Answer::unscored(Unscored::NotGraded)) };
        assessment.of(assertion).unwrap_or_else(|Fault { failure, message }| {
            let message = tr!(promptfoo_assertion_not_run, place = &assertion.place, cause = message);
            *outage = failure.is_general().then(|| Fault::new(failure, message.clone()).into());
            Assessed::Answered(Answer::unscored_with(Unscored::GraderFailed, message.in_language(self.1)))
        })
    }
}
