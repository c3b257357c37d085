//! Setting up the runs of a configuration: its prompts rendered for each test, and its providers looked up.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::{Value, json};
use specprobe_formats::promptfoo::provider::Provider;
use specprobe_formats::promptfoo::{
    Body, Code, Nunjucks, Obstacle, Prompt, Runtime, Suite, Test, Values, js, resolved,
};
use specprobe_messages::tr;
use specprobe_models::process::Fault;
use specprobe_models::python::Site;
use specprobe_models::{Approval, Environment, ModelSettings, SetupError, Target};
use specprobe_types::secrets::Secrets;
use specprobe_types::{Problem, Spec};

use crate::details::as_text;
use crate::providers::{Ask, Connections, Route, Subject};
use crate::scripts::{Role, Script, Scripts};

pub struct Stage<'a> {
    suite: &'a Suite,
    site: Site,
    user: &'a Environment,
    /// The variables of the environment that the configuration sets.
    pub env: Environment,
    /// It knows those, and the user's own that the configuration names.
    nunjucks: Arc<Nunjucks>,
    connections: Arc<Connections>,
}

/// One run of a configuration.
pub struct Staged {
    /// It has no id.
    pub spec: Spec,
    /// Its model, with what the user must agree to first. `None` if no test can be put to a provider.
    pub subject: Option<(Target, Vec<Approval>)>,
}

/// A test with its prompt and the variables that it was made from.
pub struct Rendered<'a>(&'a Test, Result<String, Obstacle>, Values);

impl<'a> Stage<'a> {
    pub fn new(suite: &'a Suite, site: Site, user: &'a Environment) -> Self {
        let named =
            suite.env_names().into_iter().filter_map(|name| Some((name.clone(), user.get(&name)?.as_str().into())));
        let mut known: Values = named.collect();
        let env = filled(&suite.env, &Nunjucks::with_whole_env(known.clone()));
        known.extend(env.iter().map(|(name, value)| (name.clone(), value.as_str().into())));
        Self { suite, site, user, env, nunjucks: Nunjucks::with_whole_env(known).into(), connections: Arc::default() }
    }

    pub fn secrets(&self) -> Secrets {
        let variables = self.user.iter().chain(&self.env).map(|(name, value)| (name.as_str(), value.as_str()));
        Secrets::among(variables).and(self.suite.secrets()).and(&Secrets::in_template(&json!(self.env).to_string()))
    }

    /// Returns what the user must agree to before a prompt is rendered for a model.
    pub fn approvals(&self) -> impl Iterator<Item = Approval> + use<> {
        let mut read = self.suite.env_names();
        read.retain(|name| self.user.contains_key(name));
        let read = (!read.is_empty()).then_some(Approval::ReadVariables(read));
        [read, setting(&self.env), Script::approval(self.scripts(), &self.site.folder, &self.site.root)]
            .into_iter()
            .flatten()
    }

    /// Returns the scripts that make prompts and variables.
    pub fn scripts(&self) -> impl Iterator<Item = Script<'a>> + use<'a> {
        let of_prompts = self.suite.prompts.iter().filter_map(|prompt| match &prompt.body {
            Body::Function(path) => Some(Script::at(Role::Prompt, Code::at(path)?)),
            _ => None,
        });
        let of_test = |test: &'a Test| transform_of(test).into_iter().chain(test.vars.values().filter_map(script_of));
        of_prompts.chain(self.suite.tests.iter().filter(|test| test.obstacle.is_none()).flat_map(of_test))
    }

    /// Renders a prompt for each test that takes it. Without `scripts` it is only shown: no code runs, and no variable
    /// of the environment is filled in.
    pub fn render(
        &self,
        prompt: &Prompt,
        provider: Option<&Provider>,
        scripts: Option<&Scripts>,
    ) -> Result<Vec<Rendered<'a>>, Problem> {
        let nunjucks = if scripts.is_some() { &self.nunjucks } else { self.suite.nunjucks() };
        let about =
            json!({"id": provider.map(|provider| &provider.id), "label": provider.and_then(|it| it.label.as_ref())});
        let render = |test: &'a Test| {
            let scripts = scripts.filter(|_| test.obstacle.is_none() && !test.is_placeholder());
            let vars = scripts.map(|scripts| computed(test, prompt, scripts)).transpose();
            let vars = vars.map_err(|fault| test.place().problem(fault.message))?;
            if vars.as_ref().is_some_and(|vars| transform_of(test).is_some() && test.would_expand(vars)) {
                return Ok(Rendered(test, Err(test.place().obstacle("transformVars")), Values::new()));
            }
            let vars = vars.as_ref().unwrap_or(&test.vars);
            let template = match (&prompt.body, Code::at(prompt.written()), scripts) {
                (Body::Function(_), Some(code), Some(scripts)) => {
                    let context = json!({"vars": vars, "provider": about, "config": prompt.config});
                    let made = scripts.value(Script::at(Role::Prompt, code), vec![context]);
                    template_of(made.map_err(|fault| prompt.place.problem(fault.message))?, prompt)
                }
                (Body::Elsewhere(source), ..) => Err(prompt.obstacle(source)),
                _ => Ok(prompt.written().into()),
            };
            let vars = resolved(vars, nunjucks);
            Ok(Rendered(
                test,
                template.and_then(|template| self.suite.pose(test, prompt, &template, &vars, nunjucks)),
                vars,
            ))
        };
        let takes =
            |test: &&Test| test.takes_prompt(prompt) && provider.is_none_or(|provider| test.takes_provider(provider));
        self.suite.tests.iter().filter(takes).map(render).collect()
    }

    /// Makes the spec for a model that the user has named, which takes the place of every provider.
    pub fn spec(&self, prompt: &Prompt, rendered: Vec<Rendered>) -> Spec {
        self.suite.spec_of(prompt, rendered.into_iter().map(|Rendered(test, text, _)| (test, text)).collect())
    }

    /// Returns a provider's name with any secret masked.
    pub fn name_of(&self, provider: &Provider) -> String {
        let mut name = self.filled(provider).name().to_owned();
        self.secrets().and(&Secrets::in_template(&name)).hide(&mut name);
        name
    }

    /// Returns a provider with its variables of the environment filled in.
    fn filled(&self, provider: &Provider) -> Provider {
        provider.with_env(&self.nunjucks)
    }

    /// Makes the run of a prompt with one of the configuration's providers. `settings` replace all others.
    pub fn with_provider(
        &self,
        prompt: &Prompt,
        rendered: Vec<Rendered>,
        provider: &Provider,
        settings: &Values,
    ) -> Result<Staged, SetupError> {
        let (mut routes, mut asks, mut posed) = (Vec::new(), HashMap::new(), Vec::new());
        let (mut positions, mut unset) = (BTreeMap::new(), None);
        for Rendered(test, text, vars) in rendered {
            let own = test.provider.as_ref().unwrap_or(provider);
            let of_test: Values = test.settings().collect();
            let key = json!([own.id, own.label, own.config, own.transform, own.env, of_test, test.output().is_some()])
                .to_string();
            let position = positions.entry(key).or_insert_with(|| {
                let mut own = own.clone();
                unset = unset.take().or_else(|| self.unset_variable(&own));
                own.config.extend(prompt.config.clone().into_iter().chain(of_test));
                if self.filled(&own).is_reasoning_model() {
                    own.config.retain(|name, _| name != "temperature" && name != "max_tokens");
                }
                own.config.extend(settings.clone());
                if test.output().is_some() {
                    own.id = "echo".into();
                }
                routes.push(self.route(&own)?);
                Ok(routes.len() - 1)
            });
            let text = position.clone().and_then(|route| {
                let (prompt, is_computed) = (text?, test.is_computed());
                // Any other provider would be given a picture's name in place of its data.
                if let Some(picture) = test.pictures.first().filter(|_| !routes[route].is_hosted()) {
                    return Err(test.place().obstacle(&picture.name));
                }
                let ask = Ask {
                    prompt: prompt.clone(),
                    vars,
                    is_computed,
                    about: test.about(),
                    output: test.output(),
                    route,
                };
                asks.insert(test.id().to_owned(), ask);
                Ok(prompt)
            });
            posed.push((test, text));
        }
        unset.map_or(Ok(()), Err)?;
        let (prompt_label, site) = (prompt.name.as_deref().unwrap_or(prompt.written()).into(), self.site.clone());
        let (nunjucks, connections) = (self.nunjucks.clone(), self.connections.clone());
        let subject = Subject { routes, asks, prompt_label, site, nunjucks, connections };
        let subject =
            (!subject.routes.is_empty()).then(|| self.target(self.filled(provider).name(), subject)).transpose()?;
        Ok(Staged { spec: self.suite.spec_of(prompt, posed), subject })
    }

    /// Returns the name by which specprobe knows a provider, if a name says all that there is to it.
    pub fn plain_name(&self, provider: &Provider) -> Option<String> {
        let (Target { settings, .. }, _) = self.route(provider).ok()?.hosted(&self.site, self.user).ok()??;
        let usual_key = specprobe_models::key_variable(&settings.model);
        let has_usual_key =
            settings.key_env.as_deref().is_none_or(|name| Some(name) == usual_key && !self.env.contains_key(name));
        (settings.endpoint.is_none() && has_usual_key).then_some(settings.model)
    }

    fn unset_variable(&self, provider: &Provider) -> Option<SetupError> {
        let filled = self.filled(provider);
        let written = json!([filled.id, filled.config]).to_string().replace("\\\"", "\"");
        let (name, variable) = (provider.name(), self.nunjucks.unknown_env(&written)?);
        Some(SetupError::new(tr!(promptfoo_variable_not_set, name, variable), tr!(promptfoo_variable_not_set_help)))
    }

    fn route(&self, provider: &Provider) -> Result<Route, Obstacle> {
        let headers = provider.config.get("headers").and_then(Value::as_object).into_iter().flat_map(Values::values);
        let taken = |written: &str| Some(self.nunjucks.fill_env(written)).filter(|sent| sent != written);
        let taken = headers.filter_map(Value::as_str).filter_map(taken);
        let hidden = taken.fold(Secrets::default(), |all, sent| all.and_own(Some(&sent)));
        let (provider, mut env) = (self.filled(provider), self.env.clone());
        env.extend(filled(&provider.env, &self.nunjucks));
        Route::new(provider, env, hidden)
    }

    /// A run is described by its first provider, and by each other one that some test has.
    fn target(&self, name: &str, subject: Subject) -> Result<(Target, Vec<Approval>), SetupError> {
        let (mut secrets, mut approvals, mut described) = (self.secrets(), Vec::new(), Vec::new());
        let mut settings = None;
        for route in &subject.routes {
            secrets = secrets.and(&route.secrets());
            let mut description = match route.hosted(&self.site, self.user)? {
                Some((target, _)) => {
                    secrets = secrets.and(&target.secrets);
                    approvals.extend(target.needs_approval());
                    settings.get_or_insert(target.settings.clone());
                    target.description()
                }
                None => route.description().into(),
            };
            if let Some(transform) = &route.provider.transform {
                description["transform"] = transform.as_str().into();
            }
            described.push(description);
            approvals.extend(route.approval().into_iter().chain(Script::approval(
                route.scripts(),
                &self.site.folder,
                &self.site.root,
            )));
            approvals.extend(setting(&filled(&route.provider.env, &self.nunjucks)));
        }
        let mut description = described.remove(0);
        if !described.is_empty() {
            description["others"] = described.into();
        }
        let settings: ModelSettings = settings.unwrap_or_default();
        Ok((Target::custom(name, settings, description, Arc::new(subject), secrets), approvals))
    }
}

fn filled(env: &Values, nunjucks: &Nunjucks) -> Environment {
    env.iter().map(|(name, value)| (name.clone(), nunjucks.fill_env(&js::text(value)))).collect()
}

/// Returns the approval of setting these variables, if there are any.
fn setting(env: &Environment) -> Option<Approval> {
    let shown = |(name, value)| {
        let mut line = format!("{name}={value}");
        Secrets::among([(String::as_str(name), String::as_str(value))].into_iter()).hide(&mut line);
        line
    };
    (!env.is_empty()).then(|| Approval::SetVariables(env.iter().map(shown).collect()))
}

fn transform_of(test: &Test) -> Option<Script<'_>> {
    test.option("transformVars").map(|code| Script::new(Role::Variables, code, Runtime::JavaScript))
}

fn script_of(value: &Value) -> Option<Script<'_>> {
    Code::named_by(value.as_str()?).map(|code| Script::at(Role::Variable, code))
}

/// Returns a test's variables once its code has made them.
fn computed(test: &Test, prompt: &Prompt, scripts: &Scripts) -> Result<Values, Fault> {
    let mut vars = test.vars.clone();
    if let Some(script) = transform_of(test) {
        let context = json!({"prompt": {}, "uuid": test.id()});
        vars.extend(
            scripts.value(script, vec![vars.clone().into(), context])?.as_object().cloned().unwrap_or_default(),
        );
    }
    for (name, script) in test.vars.iter().filter_map(|(name, value)| Some((name, script_of(value)?))) {
        let made = scripts.value(script, vec![name.as_str().into(), prompt.written().into(), vars.clone().into()])?;
        let text = made["output"].as_str().ok_or_else(|| scripts.failed(&made.to_string()))?;
        vars[name] = if script.runtime == Runtime::Python { js::trim(text) } else { text }.into();
    }
    Ok(vars)
}

/// Reads what a prompt's function returns: text, messages, or either under `prompt`.
fn template_of(mut made: Value, prompt: &Prompt) -> Result<String, Obstacle> {
    match made.get("prompt") {
        Some(_) if made.get("config").is_some_and(|config| *config != json!({})) => Err(prompt.obstacle("config")),
        Some(_) => Ok(as_text(made["prompt"].take())),
        None => Ok(as_text(made)),
    }
}
