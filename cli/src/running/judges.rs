//! Choosing who answers the questions.

use anyhow::Result;
use specprobe_app::models::{ChosenModel, NamedBy};
use specprobe_formats::output::Exchange;
use specprobe_models::{Budget, Failure, Limits};
use specprobe_running::judge::{Panel, may_need_judge, open_questions};
use specprobe_running::plan::{Plan, PlannedCase};
use specprobe_types::record::Trial;

use crate::context::Context;
use crate::exit::{CHECK_SETUP, Stop};

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// The model that answers questions; given several times, the judges must agree [default: `judges` in specprobe.toml]
    #[arg(long = "judge", value_name = "MODEL", env = "SPECPROBE_JUDGE", hide_env_values = true)]
    judges: Vec<String>,
}

impl JudgeArgs {
    /// `usual` come from a file that may be a stranger's, and stand in if the user names none.
    pub fn choose(&self, context: &Context, usual: &[String]) -> Result<Vec<ChosenModel>> {
        // In CI, a variable that is not defined is often set to nothing.
        let (names, named_by) = match self.judges.iter().all(String::is_empty) {
            true => (usual, NamedBy::Project),
            false => (self.judges.as_slice(), NamedBy::User),
        };
        let distinct = names.iter().enumerate().filter(|&(position, name)| !names[..position].contains(name));
        distinct.map(|(_, name)| Ok(context.choose_model(name, named_by)?)).collect()
    }

    /// Judges that keep nothing, if any are named.
    pub fn panel(&self, context: &Context) -> Result<Option<Panel>> {
        panel(context, &self.choose(context, &context.settings.judges)?, &Budget::new(Limits::default()))
    }

    /// Has the open questions of one trial answered, if there are any and a judge is named.
    pub fn judge(&self, context: &Context, case: PlannedCase, exchange: &Exchange, trial: &mut Trial) -> Result<()> {
        if open_questions(case, trial).is_empty() {
            return Ok(());
        }
        match self.panel(context)?.and_then(|panel| panel.judge(case, exchange, trial)) {
            Some(error) if error.failure == Failure::Setup => Err(Stop::bad_input(error, CHECK_SETUP)),
            _ => Ok(()),
        }
    }
}

pub fn panel(context: &Context, judges: &[ChosenModel], budget: &Budget) -> Result<Option<Panel>> {
    Ok(Panel::new(judges.iter().map(|judge| judge.metered(context, budget)).collect::<Result<_, _>>()?))
}

pub fn has_questions(plans: &[Plan]) -> bool {
    let mut probes = plans.iter().flat_map(|plan| &plan.criteria).flat_map(|probed| &probed.probes);
    probes.any(may_need_judge)
}
