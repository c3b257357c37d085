//! From the name of a model to one that may be called.

use std::path::Path;

use anyhow::Result;
use specprobe_models::{Budget, Embedder, Environment, Model, ModelSettings, SetupError, Target};

use crate::context::Context;
use crate::exit::Stop;
use crate::running::interrupt;
use crate::settings;

/// The next step after a call that no retry can mend.
pub const CHECK_SETUP: &str = "check the model's name, address, key and settings";

/// Who gave a model's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NamedBy {
    /// In a flag or in the environment.
    User,
    /// In `specprobe.toml`, or any other file that could have come with the project.
    Project,
}

/// A model that has been looked up. Nothing is asked of the user or the environment until it is connected.
pub struct Chosen {
    pub target: Target,
    is_from_project: bool,
}

impl Context {
    /// A model that the user named in a flag or in the environment.
    pub fn model(&self, name: &str) -> Result<Box<dyn Model>> {
        self.choose_model(name, NamedBy::User)?.connect(self)
    }

    pub fn choose_model(&self, name: &str, named_by: NamedBy) -> Result<Chosen> {
        // What has a colon is never looked up in the settings, so they cannot redefine `openai:…`.
        let (settings, is_from_project) = if name.contains(':') {
            (ModelSettings { model: name.into(), ..ModelSettings::default() }, named_by == NamedBy::Project)
        } else {
            (self.settings.models.get(name).ok_or_else(|| self.unknown_model(name))?.clone(), true)
        };
        let folder = if is_from_project { &self.settings.folder } else { Path::new(".") };
        let target = Target::new(name, settings, folder, &environment()).map_err(stop)?;
        Ok(Chosen { target, is_from_project })
    }

    fn unknown_model(&self, name: &str) -> anyhow::Error {
        let known: Vec<_> = self.settings.models.keys().map(String::as_str).collect();
        let named = if known.is_empty() { String::new() } else { format!(", or one of: {}", known.join(", ")) };
        let message = format!("{} names no model `{name}`", settings::FILE);
        Stop::bad_input(message, format!("write provider:name, as in openai:{name}{named}"))
    }
}

impl Chosen {
    pub fn connect(&self, context: &Context) -> Result<Box<dyn Model>> {
        self.approve(context)?;
        if self.target.is_program() {
            interrupt::watch(None);
        }
        self.target.connect(&environment()).map_err(stop)
    }

    pub fn metered(&self, context: &Context, budget: &Budget) -> Result<Box<dyn Model>> {
        Ok(budget.meter(self.connect(context)?, self.target.settings.price))
    }

    pub fn embedder(&self, context: &Context) -> Result<Embedder> {
        self.approve(context)?;
        self.target.embedder(&environment()).map_err(stop)
    }

    fn approve(&self, context: &Context) -> Result<()> {
        let request = self.target.needs_approval().filter(|_| self.is_from_project);
        request.map_or(Ok(()), |what| context.consent.require(&what))
    }
}

pub fn environment() -> Environment {
    let readable =
        |(name, value): (std::ffi::OsString, std::ffi::OsString)| name.into_string().ok().zip(value.into_string().ok());
    std::env::vars_os().filter_map(readable).collect()
}

fn stop(error: SetupError) -> anyhow::Error {
    Stop::bad_input(&error, &error.help)
}
