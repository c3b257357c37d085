//! Calling the user's graders.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use specprobe_checks::{OwnGrader, Probe};
use specprobe_messages::tr;
use specprobe_models::CallError;
use specprobe_models::process::{Fault, Shell};
use specprobe_models::python::Python;
use specprobe_types::record::{Answer, ProbeKind, Unscored};
use specprobe_types::secrets::Secrets;
use specprobe_types::text::Language;

use super::assertions::Workers;
use super::exchange;
use super::name::folder_of;
use crate::grader::{Grader, Grades, OpenProbe, Submission};

/// Graders that are ready to be called. Dropping this stops their processes.
#[derive(Default)]
pub struct OwnGraders {
    /// Keyed by the spec's folder, then by [`OwnGrader::code`].
    pub(super) runners: HashMap<PathBuf, HashMap<String, Runner>>,
    pub(super) scripts: Workers,
    pub(super) secrets: Secrets,
}

pub(super) enum Runner {
    /// The workers for a file, and the function's index among those that they have loaded.
    Python(Arc<Python>, usize),
    Exec(Shell),
}

impl Grader for OwnGraders {
    fn takes(&self, probe: &Probe) -> bool {
        probe.kind() == ProbeKind::Grader
    }

    fn grade(&self, submission: Submission, probes: &[OpenProbe]) -> Grades {
        let given = LazyCell::new(|| (exchange::output(submission.sample), exchange::case(submission)));
        let runners = self.runners.get(folder_of(submission.spec));
        let (mut assessor, mut outage) = (self.scripts.assessor(submission), None);
        let answer = |open: &OpenProbe| {
            let answer = match open.probe {
                Probe::Assertion(assertion) => assessor.assess(assertion, &mut outage).answer(),
                Probe::Grader(OwnGrader { name, code, .. }) if outage.is_none() => {
                    let call = |runner: &Runner| runner.call(&given.0, &given.1);
                    let result = runners.and_then(|runners| runners.get(code)).map(call);
                    result.map(|result| self.answer(name, result, submission.language, &mut outage))
                }
                _ => None,
            };
            answer.unwrap_or_else(|| Answer::unscored(Unscored::NotGraded))
        };
        let answers = probes.iter().map(answer).collect();
        Grades { answers, outage, ..Grades::default() }
    }
}

impl OwnGraders {
    /// Converts a grader's result to an answer. A fault that would affect other samples too is recorded in `outage`.
    fn answer(
        &self,
        name: &str,
        result: Result<Value, Fault>,
        language: Language,
        outage: &mut Option<CallError>,
    ) -> Answer {
        let answer = match result {
            Ok(result) => exchange::answer(&result, language, &self.secrets),
            Err(Fault { failure, message }) => {
                let fault = || Fault::new(failure, tr!(grader_failed, name, cause = message.clone())).into();
                *outage = failure.is_general().then(fault);
                Err(message)
            }
        };
        answer.unwrap_or_else(|cause| {
            Answer::unscored_with(Unscored::GraderFailed, tr!(grader_failed, name, cause).in_language(language))
        })
    }
}

impl Runner {
    fn call(&self, output: &str, case: &Value) -> Result<Value, Fault> {
        Ok(match self {
            Self::Python(workers, function) => workers.call(*function, vec![output.into(), case.clone()])?.value,
            Self::Exec(shell) => exchange::printed(shell.call(output.into(), case)?.value),
        })
    }
}
