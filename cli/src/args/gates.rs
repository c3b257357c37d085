//! The flags that say what a run is held to.

use specprobe_app::runs::options::{CompletenessOptions, GateOptions};
use specprobe_app::settings::CompareSettings;

use super::reports::ReportArgs;
use super::values::share;

#[derive(clap::Args, Clone, Copy)]
pub struct CompletenessArgs {
    /// Go only by what code answers; questions do not affect the exit code
    #[arg(long)]
    checks_only: bool,
    /// The share of results that may be unscored, such as 0.05 or 5% [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_MAX_UNSCORED", hide_env_values = true)]
    max_unscored: Option<f64>,
}

#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = "Gates", about = None, long_about = None)]

pub struct RuleArgs {
    /// How often chance alone may raise an alarm, over all the tests together [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_ALPHA", hide_env_values = true)]
    alpha: Option<f64>,
    /// The difference in pass rate that still counts as equivalent, such as 0.05 or 5% [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_MARGIN", hide_env_values = true)]
    margin: Option<f64>,
    /// Exit 1 on `inconclusive` too, so that only `equivalent` and `improved` pass
    #[arg(long)]
    require_equivalent: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Gates")]
pub struct GateArgs {
    /// Compare with this baseline, label (the newest finished run with it) or run id, and exit 1 on a regression
    #[arg(long, value_name = "BASE")]
    against: Option<String>,
    /// Exit 1 if less than this share of the results pass, such as 0.9 or 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_pass: Option<f64>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

impl From<CompletenessArgs> for CompletenessOptions {
    fn from(CompletenessArgs { checks_only, max_unscored }: CompletenessArgs) -> Self {
        Self { checks_only, max_unscored }
    }
}

impl From<RuleArgs> for CompareSettings {
    fn from(RuleArgs { alpha, margin, require_equivalent }: RuleArgs) -> Self {
        Self { alpha, margin, require_equivalent }
    }
}

impl GateArgs {
    pub fn options(&self, completeness: CompletenessArgs) -> GateOptions {
        GateOptions {
            against: self.against.clone(),
            min_pass: self.min_pass,
            rules: self.rules.into(),
            completeness: completeness.into(),
            report_paths: self.reports.files().paths().map(Into::into).collect(),
        }
    }
}
