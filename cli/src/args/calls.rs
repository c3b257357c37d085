//! The flags that say which judges to call, and within what limits.

use std::num::NonZeroU32;

use specprobe_app::runs::model_set::CallOptions;
use specprobe_models::http::MAX_CONCURRENCY;

use super::values::amount;

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// The model that answers questions; given several times, the judges must agree [default: `judges` in specprobe.toml]
    #[arg(long = "judge", value_name = "MODEL", env = "SPECPROBE_JUDGE", hide_env_values = true)]
    pub judges: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Calling models")]
pub struct CallArgs {
    #[command(flatten)]
    judges: JudgeArgs,
    /// Ask the judges again, instead of using their earlier answers to the same request
    #[arg(long)]
    rejudge: bool,
    /// The most calls in flight at once
    #[arg(long, value_name = "N", default_value_t = CallOptions::CONCURRENCY, env = "SPECPROBE_CONCURRENCY", hide_env_values = true,
        value_parser = clap::value_parser!(u16).range(1..=MAX_CONCURRENCY as i64))]
    concurrency: u16,
    /// The most calls a minute
    #[arg(long, value_name = "N")]
    rate: Option<NonZeroU32>,
    /// Start no more calls once this many tokens, in and out, have been used
    #[arg(long, value_name = "TOKENS")]
    token_budget: Option<u64>,
    /// Start no more calls once this much has been spent, by the models' prices in specprobe.toml
    #[arg(long, value_name = "AMOUNT", value_parser = amount)]
    cost_budget: Option<f64>,
    /// How long to wait for one reply [default: 600]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<NonZeroU32>,
    /// How often to repeat a call that met an outage or a rate limit [default: 5]
    #[arg(long, value_name = "N")]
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
