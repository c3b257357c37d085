//! A run's results, for people and as JSON, and the exit code that they earn.

use anyhow::Result;
use clap::Args;
use specprobe_app::Status;
use specprobe_types::record::{Tally, Trial};

use crate::context::Context;
use crate::exit::Stop;
use crate::terminal;

#[derive(Args, Clone)]
pub struct CompletenessArgs {
    /// Go only by what code answers; questions do not affect the exit code
    #[arg(long)]
    pub checks_only: bool,
    /// The share of results that may be unscored, such as 0.05 or 5% [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_MAX_UNSCORED", hide_env_values = true)]
    max_unscored: Option<f64>,
}

/// Reads `0.05` or `5%`.
pub fn share(text: &str) -> Result<f64, String> {
    let number = match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => text.parse(),
    };
    number
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or a percentage".into())
}

impl CompletenessArgs {
    pub fn max_unscored(&self, context: &Context) -> Result<f64> {
        let allowed = self.max_unscored.or(context.settings.max_unscored).unwrap_or(0.0);
        share(&allowed.to_string()).map_err(|why| Stop::bad_input("`max_unscored` is out of range", why))
    }

    /// Of what was asked for: under `--checks-only`, each criterion as far as code answers it.
    pub fn tally(&self, trials: &[Trial]) -> Tally {
        trials.iter().flat_map(Trial::outcomes).filter_map(|outcome| outcome.as_asked(self.checks_only)).collect()
    }

    /// With nothing scored at all, or an output missing where nothing else is asked, it is never complete.
    pub fn of(&self, context: &Context, trials: &[Trial]) -> Result<Completeness> {
        let tally = self.tally(trials);
        let allowed = self.max_unscored(context)? * (tally.scored() + tally.unscored) as f64;
        Ok(if tally.unscored as f64 > allowed + 1e-9 || (tally.scored() == 0 && tally.unscored > 0) {
            Completeness::Incomplete
        } else if tally != Tally::default() || trials.is_empty() {
            Completeness::Complete
        } else if trials.iter().any(|trial| trial.activity.missing.is_some()) {
            Completeness::Incomplete
        } else {
            terminal::warn("nothing here can be answered by code alone");
            Completeness::NothingAsked
        })
    }

    /// For a command whose only job is to give verdicts.
    pub fn exit(&self, context: &Context, trials: &[Trial]) -> Result<Status> {
        Ok(self.of(context, trials)?.exit(Status::NothingToDo))
    }
}

/// Whether enough of what was asked for is scored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    Complete,
    Incomplete,
    /// `--checks-only` left no criterion to answer.
    NothingAsked,
}

impl Completeness {
    pub fn exit(self, if_nothing_asked: Status) -> Status {
        match self {
            Self::Complete => Status::Done,
            Self::Incomplete => Status::Incomplete,
            Self::NothingAsked => if_nothing_asked,
        }
    }
}
