//! The models of one job, and the limits that they work under.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;
use specprobe_app::models::ChosenModel;
use specprobe_models::http::MAX_CONCURRENCY;
use specprobe_models::{Budget, Limits, Model};
use specprobe_running::engine::Engine;
use specprobe_running::judge::Panel;
use specprobe_types::record::Setup;

use crate::context::Context;
use crate::exit::Stop;
use crate::running::judges::{self, JudgeArgs};
use crate::terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Calling models")]
pub struct CrewArgs {
    #[command(flatten)]
    judges: JudgeArgs,
    /// Ask the judges again, instead of using their earlier answers to the same request
    #[arg(long)]
    rejudge: bool,
    /// The most calls in flight at once
    #[arg(long, value_name = "N", default_value_t = 8, env = "SPECPROBE_CONCURRENCY", hide_env_values = true,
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

pub struct Crew {
    /// The model under test.
    pub subject: Option<ChosenModel>,
    pub judges: Vec<ChosenModel>,
    rejudge: bool,
    concurrency: usize,
    budget: Budget,
}

/// A crew with its consent and its keys.
pub struct Connected<'a> {
    crew: &'a Crew,
    subject: Option<Box<dyn Model>>,
    panel: Option<Panel>,
}

pub fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).ok_or("expected a number from 0 up")
}

impl CrewArgs {
    /// Contacts nobody. `usual_judges` is nothing where there are no questions to answer, so that none needs a key.
    pub fn crew(
        &self,
        context: &Context,
        mut subject: Option<ChosenModel>,
        usual_judges: Option<&[String]>,
    ) -> Result<Crew> {
        let mut judges = usual_judges.map_or(Ok(Vec::new()), |usual| self.judges.choose(context, usual))?;
        for ChosenModel { target, .. } in subject.iter_mut().chain(&mut judges) {
            target.settings.timeout = self.timeout.or(target.settings.timeout);
            target.settings.retries = self.retries.or(target.settings.retries);
            if self.cost_budget.is_some() && target.settings.price.is_none() {
                let message = format!("--cost-budget cannot be kept, since `{}` has no price", target.name);
                return Err(Stop::bad_input(
                    message,
                    "name it in specprobe.toml, with `price = { input = …, output = … }`",
                ));
            }
        }
        let interval = self.rate.map(|rate| Duration::from_secs(60) / rate.get());
        let budget = Budget::new(Limits { interval, tokens: self.token_budget, cost: self.cost_budget });
        Ok(Crew { subject, judges, rejudge: self.rejudge, concurrency: self.concurrency.into(), budget })
    }
}

impl Connected<'_> {
    pub fn engine(&self) -> Engine<'_> {
        let Crew { budget, concurrency, .. } = self.crew;
        Engine { subject: self.subject.as_deref(), panel: self.panel.as_ref(), budget, concurrency: *concurrency }
    }
}

impl Crew {
    pub fn connect(&self, context: &Context) -> Result<Connected<'_>> {
        let subject = self.subject.as_ref().map(|subject| subject.metered(context, &self.budget)).transpose()?;
        let cached = |panel: Panel| anyhow::Ok(panel.cached_in(context.library()?, self.rejudge));
        let panel = judges::panel(context, &self.judges, &self.budget)?.map(cached).transpose()?;
        Ok(Connected { crew: self, subject, panel })
    }

    /// `setup` with these models in it. Where there is no model under test, the one that made the outputs stays.
    pub fn sign(&self, mut setup: Setup) -> Setup {
        setup.definitions.retain(|name, _| setup.model.as_ref() == Some(name));
        if let Some(ChosenModel { target, .. }) = &self.subject {
            setup.model = Some(target.name.clone());
            setup.definitions.insert(target.name.clone(), target.description());
        }
        let subject = setup.definitions.values().next().cloned();
        setup.judges = self.judges.iter().map(|judge| judge.target.name.clone()).collect();
        for ChosenModel { target, .. } in &self.judges {
            if !setup.confirms && subject.as_ref().is_some_and(|subject| target.is_model_of(subject)) {
                terminal::warn(format!("`{}` judges its own outputs, which models tend to favour", target.name));
            }
            let description = target.description();
            let is_taken = setup.definitions.get(&target.name).is_some_and(|other| *other != description);
            let name = if is_taken { Setup::judge_apart(&target.name) } else { target.name.clone() };
            setup.definitions.insert(name, description);
        }
        setup
    }
}
