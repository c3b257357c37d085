//! The flags that choose the judges and limit model calls.

use std::num::NonZeroU32;

use specprobe_app::runs::model_set::CallOptions;
use specprobe_models::http::MAX_CONCURRENCY;

use super::values::amount;
use crate::help::help;

#[derive(clap::Args)]
pub struct JudgeArgs {
    #[arg(long = "judge", value_name = "MODEL", env = "SPECPROBE_JUDGE", hide_env_values = true,
        help = help!(help_calls_args_judges))]
    pub judges: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = help!(help_heading_calling_models))]
pub struct CallArgs {
    #[command(flatten)]
    judges: JudgeArgs,
    #[arg(long, help = help!(help_calls_args_rejudge))]
    rejudge: bool,
    #[arg(long, value_name = "N", default_value_t = CallOptions::CONCURRENCY, env = "SPECPROBE_CONCURRENCY", hide_env_values = true,
        value_parser = clap::value_parser!(u16).range(1..=MAX_CONCURRENCY as i64),
        help = help!(help_calls_args_concurrency))]
    concurrency: u16,
    #[arg(long, value_name = "N", help = help!(help_calls_args_rate))]
    rate: Option<NonZeroU32>,
    #[arg(long, value_name = "TOKENS", help = help!(help_calls_args_token_budget))]
    token_budget: Option<u64>,
    #[arg(long, value_name = "AMOUNT", value_parser = amount, help = help!(help_calls_args_cost_budget))]
    cost_budget: Option<f64>,
    #[arg(long, value_name = "SECONDS", help = help!(help_calls_args_timeout))]
    timeout: Option<NonZeroU32>,
    #[arg(long, value_name = "N", help = help!(help_calls_args_retries))]
    retries: Option<u8>,
}

impl From<CallArgs> for CallOptions {
    fn from(args: CallArgs) -> Self {
        let CallArgs { judges, rejudge, concurrency, rate, token_budget, cost_budget, timeout, retries } = args;
        Self {
            judges: judges.judges,
            rejudge,
            concurrency: concurrency.into(),
            rate,
            token_budget,
            cost_budget,
            timeout,
            retries,
        }
    }
}
