//! The flags that decide whether a run passes its gates.

use specprobe_app::runs::options::{CompletenessOptions, GateOptions};
use specprobe_app::settings::CompareSettings;

use super::reports::ReportArgs;
use super::values::{rise, share};
use crate::help::help;

#[derive(clap::Args, Clone, Copy)]
pub struct CompletenessArgs {
    #[arg(long, help = help!(help_gates_args_checks_only))]
    checks_only: bool,
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_MAX_UNSCORED", hide_env_values = true,
        help = help!(help_gates_args_max_unscored))]
    max_unscored: Option<f64>,
}

#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = help!(help_heading_gates))]
pub struct RuleArgs {
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_ALPHA", hide_env_values = true,
        help = help!(help_gates_args_alpha))]
    alpha: Option<f64>,
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_MARGIN", hide_env_values = true,
        help = help!(help_gates_args_margin))]
    margin: Option<f64>,
    #[arg(long, help = help!(help_gates_args_require_equivalent))]
    require_equivalent: bool,
    #[arg(long, value_name = "SHARE", value_parser = rise, help = help!(help_gates_args_max_cost_rise))]
    max_cost_rise: Option<f64>,
    #[arg(long, value_name = "SHARE", value_parser = rise, help = help!(help_gates_args_max_latency_rise))]
    max_latency_rise: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = help!(help_heading_gates))]
pub struct GateArgs {
    #[arg(long, value_name = "BASE", help = help!(help_gates_args_against))]
    against: Option<String>,
    #[arg(long, value_name = "SHARE", value_parser = share, help = help!(help_gates_args_min_pass))]
    min_pass: Option<f64>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = help!(help_heading_gates))]
pub struct WatchArgs {
    #[arg(long, requires = "against", help = help!(help_gates_args_watch))]
    pub watch: bool,
}

impl From<CompletenessArgs> for CompletenessOptions {
    fn from(CompletenessArgs { checks_only, max_unscored }: CompletenessArgs) -> Self {
        Self { checks_only, max_unscored }
    }
}

impl From<RuleArgs> for CompareSettings {
    fn from(RuleArgs { alpha, margin, require_equivalent, max_cost_rise, max_latency_rise }: RuleArgs) -> Self {
        Self { alpha, margin, require_equivalent, max_cost_rise, max_latency_rise }
    }
}

impl GateArgs {
    pub fn options(&self, completeness: CompletenessArgs) -> GateOptions {
        GateOptions {
            against: self.against.clone(),
            watch: false,
            min_pass: self.min_pass,
            rules: self.rules.into(),
            completeness: completeness.into(),
            reports: self.reports.files().destinations(),
        }
    }
}
