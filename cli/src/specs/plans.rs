//! From the specs that the user names to their probes.

use anyhow::Result;
use rayon::prelude::*;
use specprobe_running::plan::{Plan, PlannedCase};
use specprobe_running::probes_file::ProbesFile;
use specprobe_types::{Problem, Spec};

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

/// One case of one spec.
#[derive(clap::Args)]
pub struct CaseArgs {
    /// A spec file, or an id in the library
    spec: String,
    /// The case that the output answers, where the spec has several
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// Probe the constraints too
    #[arg(long)]
    constraints: bool,
}

impl CaseArgs {
    pub fn plan(&self, context: &Context) -> Result<Plan> {
        context.plan(&self.spec, self.constraints)
    }

    pub fn case<'a>(&self, plan: &'a Plan) -> Result<PlannedCase<'a>> {
        choose_case(plan, self.case.as_deref())
    }
}

/// What came of the specs of one file.
struct Planned {
    stale: Vec<Problem>,
    plans: Vec<Result<Plan, Problem>>,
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
        let mut files = Vec::<Vec<Spec>>::new();
        for spec in specs {
            match files.last_mut().filter(|file| file[0].source.path == spec.source.path) {
                Some(file) => file.push(spec),
                None => files.push(vec![spec]),
            }
        }
        let planned: Vec<_> = files.into_par_iter().map(|specs| self.plan_file(specs, constraints)).collect();
        let mut plans = Vec::new();
        for file in planned {
            for stale in file.stale {
                terminal::warn(format!(
                    "{stale}; {}",
                    stale.help.as_ref().map(ToString::to_string).unwrap_or_default()
                ));
            }
            plans.extend(self.keep_good(file.plans));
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

    fn plan_file(&self, specs: Vec<Spec>, constraints: bool) -> Planned {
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
        Planned { stale, plans: Plan::for_file(specs, &file, constraints) }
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
