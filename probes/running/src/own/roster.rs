//! Lists the graders that a job's specs name, says which need consent, and starts them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use specprobe_checks::OwnGrader;
use specprobe_messages::tr;
use specprobe_models::process::{Shell, Supervision};
use specprobe_models::python::{Python, PythonFunction, Site};
use specprobe_models::{Approval, Environment, SetupError};
use specprobe_types::secrets::Secrets;
use specprobe_types::text::slashed;

use super::assertions::Scripted;
use super::code::missing_script;
use super::graders::{OwnGraders, Runner};
use super::name::{GraderName, folder_of};
use crate::plan::Plan;

/// A grader is given the output and the case.
const ARGUMENTS: usize = 2;

/// The distinct graders of some plans. None has run yet.
#[derive(Clone, Default)]
pub struct Roster {
    entries: Vec<Entry>,
    scripted: Scripted,
    /// The keys that are typed into the specs.
    typed: Secrets,
}

#[derive(Clone)]
struct Entry {
    folder: PathBuf,
    probe: OwnGrader,
    name: GraderName,
}

impl Roster {
    pub fn of(plans: &[Plan]) -> Self {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for (plan, probed) in plans.iter().flat_map(|plan| plan.criteria.iter().map(move |probed| (plan, probed))) {
            let folder = folder_of(&plan.spec);
            if let Some(probe) = OwnGrader::among(&probed.probes).find(|probe| seen.insert((folder, &probe.code)))
                && let Some(name) = probed.criterion.grader.as_deref().and_then(GraderName::parse)
            {
                entries.push(Entry { folder: folder.into(), probe: probe.clone(), name });
            }
        }
        let typed = plans.iter().fold(Secrets::default(), |all, plan| all.and(&plan.spec.source.secrets));
        Self { entries, scripted: Scripted::of(plans), typed }
    }

    /// Returns the graders' names, with any token masked.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .map(|entry| entry.probe.name.as_str())
            .chain(self.scripted.names().map(|name| -> &str { name }))
    }

    /// Returns the keys that are typed into the graders' commands and their specs.
    pub fn secrets(&self) -> Secrets {
        self.entries.iter().fold(self.typed.clone(), |all, entry| match &entry.name {
            GraderName::Exec(command) => all.and(&Secrets::in_command(command)),
            GraderName::Python(_) => all,
        })
    }

    /// Returns the approvals that the graders need. File names are relative to the project's folder, `root`.
    pub fn approvals(&self, root: &Path) -> Vec<Approval> {
        let mut approvals = Vec::from_iter(self.scripted.approvals(root));
        for Entry { folder, name, .. } in &self.entries {
            let approval = match name {
                GraderName::Exec(command) => Approval::Program { command: command.clone() },
                GraderName::Python(PythonFunction { file, .. }) => {
                    let path = std::path::absolute(folder.join(file)).unwrap_or_default();
                    Approval::Python { file: slashed(path.strip_prefix(root).unwrap_or(&path)) }
                }
            };
            approvals.extend(Some(approval).filter(|approval| !approvals.contains(approval)));
        }
        approvals
    }

    /// Starts the graders and loads every function, so that a loading error is found before any call is paid for.
    /// `project` is the site for a program in the project's folder.
    pub fn start(
        &self,
        project: &Site,
        environment: &Environment,
        supervision: &Supervision,
    ) -> Result<OwnGraders, SetupError> {
        let scripts = self.scripted.start(project, environment, supervision)?;
        let mut graders = OwnGraders { scripts, secrets: supervision.secrets.clone(), ..OwnGraders::default() };
        let mut add = |Entry { folder, probe, .. }: &Entry, runner| {
            graders.runners.entry(folder.clone()).or_default().insert(probe.code.clone(), runner);
        };
        let mut files = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for entry @ Entry { folder, name, .. } in &self.entries {
            match name {
                GraderName::Exec(command) if let Some(file) = missing_script(folder, command) => {
                    let help = tr!(file_sought_help, path = slashed(&folder.join(file)));
                    return Err(SetupError::new(tr!(grader_script_missing, file), help));
                }
                GraderName::Exec(command) => {
                    add(entry, Runner::Exec(Shell::new(command.clone(), folder.clone(), supervision.clone())));
                }
                GraderName::Python(function) => {
                    files.entry((folder, &function.file)).or_default().extend([(entry, function.clone())]);
                }
            }
        }
        for ((folder, _), (entries, functions)) in files {
            let site = Site { folder: folder.clone(), ..project.clone() };
            let workers = Arc::new(Python::start(&functions, ARGUMENTS, &site, environment, supervision.clone())?);
            for (position, entry) in entries.into_iter().enumerate() {
                add(entry, Runner::Python(workers.clone(), position));
            }
        }
        Ok(graders)
    }
}
