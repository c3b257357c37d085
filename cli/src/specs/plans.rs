//! From the specs that the user names to their probes.

use anyhow::Result;
use specprobe_library::Spec;
use specprobe_probes::file::ProbesFile;
use specprobe_probes::plan::{Plan, PlannedCase};

use crate::context::{Context, only};
use crate::exit::Stop;
use crate::terminal;

#[derive(clap::Args)]
pub struct Selection {
    /// Spec files, folders, or ids in the library
    #[arg(required = true, value_name = "SPEC")]
    pub specs: Vec<String>,
    /// Probe the constraints too
    #[arg(long)]
    pub constraints: bool,
}

impl Selection {
    pub fn plans(&self, context: &Context) -> Result<Vec<Plan>> {
        context.plans(context.specs(&self.specs)?, self.constraints)
    }
}

impl Context {
    pub fn plan(&self, name: &str, constraints: bool) -> Result<Plan> {
        only(name, self.plans(vec![self.spec(name)?], constraints)?)
    }

    /// Unlike [`Self::plan`], it may have no criteria, and a problem is returned rather than printed.
    pub fn lone_plan(&self, spec: Spec, constraints: bool) -> Result<Plan> {
        let file = ProbesFile::open(&spec.source.path, self.loader.encoding)?;
        Ok(Plan::for_file(vec![spec], &file, constraints).remove(0)?)
    }

    /// Between them, the plans have at least one criterion.
    pub fn plans(&self, specs: Vec<Spec>, constraints: bool) -> Result<Vec<Plan>> {
        // A key of the user's own is kept, so criteria under a wrong one would otherwise go unmentioned.
        let own_keys: Vec<_> =
            specs.iter().flat_map(|spec| spec.extra.keys()).take(5).map(|key| format!("`{key}`")).collect();
        let mut plans = Vec::new();
        let mut specs = specs.into_iter().peekable();
        while let Some(first) = specs.next() {
            let path = first.source.path.clone();
            let of_file = std::iter::once(first)
                .chain(std::iter::from_fn(|| specs.next_if(|next| next.source.path == path)))
                .collect();
            match ProbesFile::open(&path, self.loader.encoding) {
                Ok(file) => {
                    self.warn_of_stale(&file, &path);
                    plans.extend(self.keep_good(Plan::for_file(of_file, &file, constraints)));
                }
                Err(problem) => self.report(&problem),
            }
        }
        if plans.iter().all(|plan| plan.criteria.is_empty()) {
            let unused =
                if own_keys.is_empty() { String::new() } else { format!("; {} is not probed", own_keys.join(", ")) };
            return Err(Stop::nothing_to_do(
                "there are no criteria to probe",
                format!("list them under `acceptance`{unused}"),
            ));
        }
        Ok(plans)
    }

    fn warn_of_stale(&self, file: &ProbesFile, spec_path: &std::path::Path) {
        if file.entries().next().is_some() {
            let all_of_file: Vec<_> = self.loader.load(spec_path).into_iter().flatten().collect();
            for stale in file.stale(&all_of_file) {
                terminal::warn(format!("{stale}; {}", stale.help.as_deref().unwrap_or_default()));
            }
        }
    }
}

/// The named case. Without a name any will do, so long as all are asked the same.
pub fn choose_case<'a>(plan: &'a Plan, name: Option<&str>) -> Result<PlannedCase<'a>> {
    let found = match name {
        Some(name) => plan.cases().find(|case| case.case.id == name),
        None => plan.cases().next().filter(|first| plan.cases().all(|case| case.sheet.rubric == first.sheet.rubric)),
    };
    found.ok_or_else(|| {
        let ids: Vec<_> = plan.cases().take(10).map(|case| case.case.id.as_str()).collect();
        let message = match name {
            Some(name) => format!("the spec `{}` has no case `{name}`", plan.spec.id),
            None => format!("the cases of `{}` are asked different things", plan.spec.id),
        };
        Stop::bad_input(message, format!("choose one with --case: {}", ids.join(", ")))
    })
}
