//! The grader that a criterion names.

use std::path::Path;

use specprobe_assertions::scripts_of;
use specprobe_checks::{OwnGrader, Probe};
use specprobe_messages::tr;
use specprobe_models::python::PythonFunction;
use specprobe_types::secrets::Secrets;
use specprobe_types::{Criterion, Problem, Spec};

use super::code::CodeFingerprints;

#[derive(Clone, Debug)]
pub(super) enum GraderName {
    Python(PythonFunction),
    Exec(String),
}

impl GraderName {
    pub fn parse(written: &str) -> Option<Self> {
        match written.trim().split_once(':')? {
            ("python", function) => PythonFunction::parse(function).map(Self::Python),
            ("exec", command) if !command.trim().is_empty() => Some(Self::Exec(command.trim().into())),
            _ => None,
        }
    }
}

/// Returns the folder in which a spec's graders run. Their file names are relative to it.
pub fn folder_of(spec: &Spec) -> &Path {
    spec.source.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Adds the fingerprint of its script files to a promptfoo assertion, without running them.
pub fn with_code(mut probe: Probe, spec: &Spec, code: &CodeFingerprints) -> Probe {
    if let Probe::Assertion(assertion) = &mut probe {
        let files: Vec<_> = scripts_of(assertion).filter_map(|script| script.file()).collect();
        assertion.code = (!files.is_empty()).then(|| code.of(folder_of(spec), &files.join("\n"), &files));
    }
    probe
}

/// Creates the probe for a criterion that names a grader, without running the grader.
pub fn probe_of(spec: &Spec, criterion: &Criterion, code: &CodeFingerprints) -> Result<Option<OwnGrader>, Problem> {
    let Some(written) = criterion.grader.as_deref() else { return Ok(None) };
    let code = match parsed(spec, criterion, written)? {
        GraderName::Python(function) => code.of(folder_of(spec), written, &[&function.file]),
        GraderName::Exec(command) => code.of_command(folder_of(spec), &command),
    };
    Ok(Some(OwnGrader { name: masked(written), code, keys: None }))
}

/// Refuses a criterion whose `grader` is neither a Python function nor a command.
pub(crate) fn ensure_grader_is_named(spec: &Spec, criterion: &Criterion) -> Result<(), Problem> {
    criterion.grader.iter().try_for_each(|written| parsed(spec, criterion, written).map(drop))
}

fn parsed(spec: &Spec, criterion: &Criterion, written: &str) -> Result<GraderName, Problem> {
    GraderName::parse(written).ok_or_else(|| {
        let problem = Problem::new(&spec.source.path, tr!(grader_name_invalid, name = masked(written)));
        problem.on_line(criterion.line).help(tr!(grader_name_invalid_help))
    })
}

fn masked(written: &str) -> String {
    let mut name = written.trim().to_owned();
    Secrets::in_command(written).hide(&mut name);
    name
}
