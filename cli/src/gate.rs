//! The rules that a comparison is held to, and the exit code that it earns.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use specprobe_probes::compare::{Comparison, Conclusion, Rules};

use crate::context::Context;
use crate::exit::{Exit, Stop};
use crate::results::{CompletenessArgs, share};

#[derive(clap::Args, Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[command(next_help_heading = "Comparing", about = None, long_about = None)]
#[serde(default, deny_unknown_fields)]
pub struct RuleArgs {
    /// How often chance alone may raise an alarm, over all the tests together [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_ALPHA")]
    alpha: Option<f64>,
    /// The difference in pass rate that still counts as equivalent, such as 0.05 or 5% [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_MARGIN")]
    margin: Option<f64>,
    /// Exit 1 on `inconclusive` too, so that only `equivalent` and `improved` pass
    #[arg(long)]
    require_equivalent: bool,
}

pub struct Gate {
    pub rules: Rules,
    require_equivalent: bool,
}

impl RuleArgs {
    pub fn alpha(&self, context: &Context) -> Result<f64> {
        let alpha = self.alpha.or(context.settings.compare.alpha).unwrap_or(Rules::ALPHA);
        if !(1e-9..=0.5).contains(&alpha) {
            return Err(Stop::bad_input(
                format!("`alpha` is {alpha}"),
                "give a share above 0 and up to 0.5, such as 0.05",
            ));
        }
        Ok(alpha)
    }

    pub fn gate(&self, context: &Context, completeness: &CompletenessArgs) -> Result<Gate> {
        let settings = &context.settings.compare;
        let margin = self.margin.or(settings.margin).unwrap_or(Rules::MARGIN);
        if !(margin > 0.0 && margin < 1.0) {
            return Err(Stop::bad_input(
                format!("`margin` is {margin}"),
                "give a share between 0 and 1; 0.05 is five points",
            ));
        }
        let (alpha, max_unscored) = (self.alpha(context)?, completeness.max_unscored(context)?);
        Ok(Gate {
            rules: Rules { alpha, margin, max_unscored, checks_only: completeness.checks_only },
            require_equivalent: self.require_equivalent || settings.require_equivalent,
        })
    }
}

impl Gate {
    pub fn exit(&self, comparison: &Comparison) -> Exit {
        match comparison.verdict {
            _ if comparison.shared_cases == 0 => Exit::NothingToDo,
            Conclusion::Regressed => Exit::GateFailed,
            _ if !comparison.complete => Exit::Incomplete,
            _ if comparison.changes.overall.is_none() => Exit::NothingToDo,
            Conclusion::Inconclusive if self.require_equivalent => Exit::GateFailed,
            _ => Exit::Done,
        }
    }
}
