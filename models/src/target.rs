//! Resolves a model's name and settings to the server, program or service that its requests go to.

use std::sync::Arc;

use serde_json::{Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::secrets::{Secrets, masked, masked_query, text_fields};
use specprobe_types::{Cancel, text};

use crate::application::{Form, Paths, Program, Runner, Service};
use crate::connection::Connection;
use crate::custom::{Custom, Opening};
use crate::endpoint::{Endpoint, Place};
use crate::environment::{Environment, SetupError, variable};
use crate::outage::Monitored;
use crate::process::{Shell, Supervision};
use crate::provider::{self, PROVIDERS, Provider};
use crate::python::{Python, PythonFunction, Site};
use crate::redacting::{Redacting, Wording};
use crate::server::Server;
use crate::wire::Format;
use crate::{Approval, Embedder, Model, ModelSettings, http};

/// A model that has been looked up, and not yet contacted.
pub struct Target {
    pub name: String,
    pub settings: ModelSettings,
    route: Route,
    /// The secrets to mask. Besides the environment, a command line, an address or an extra field may hold a key.
    pub secrets: Secrets,
    /// A fingerprint of the files that hold its code, if it is a program of the user's. The caller sets it.
    pub code: Option<String>,
}

enum Route {
    Server { place: Place, is_address_from_environment: bool },
    Program { command: String, site: Site },
    Python { function: PythonFunction, site: Site },
    Service { form: Form, paths: Box<Paths> },
    Custom { model: Arc<dyn Custom>, description: Value },
}

impl Target {
    /// Validates a model's settings and resolves where it is. If it is a program, it will run at `site`.
    pub fn new(name: &str, settings: ModelSettings, site: Site, environment: &Environment) -> Result<Self, SetupError> {
        if let Some(setting) = settings.bad_number() {
            return Err(SetupError::new(
                tr!(model_number_out_of_range, name, setting),
                tr!(model_number_out_of_range_help),
            ));
        }
        let is_name = |name: &String| name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        if !settings.key_env.iter().all(is_name) {
            return Err(SetupError::new(tr!(model_bad_key_env, name), tr!(model_bad_key_env_help)));
        }
        let (prefix, model) = settings.model.split_once(':').unwrap_or_default();
        let route = match (provider::of(&settings.model), model.trim()) {
            (Some(provider), model) if !model.is_empty() => {
                server_route(name, provider, model, &settings, environment)?
            }
            (None, command) if prefix == "exec" && !command.is_empty() => {
                Route::Program { command: command.into(), site }
            }
            (None, function) if prefix == "python" => {
                let invalid =
                    || SetupError::new(tr!(python_name_invalid, name = &settings.model), tr!(python_name_invalid_help));
                Route::Python { function: PythonFunction::parse(function).ok_or_else(invalid)?, site }
            }
            (None, _) if ["http", "https"].contains(&prefix) => {
                Route::Service { form: Form::new(name, &settings)?, paths: Paths::new(name, &settings)?.into() }
            }
            _ => {
                let providers: Vec<_> = PROVIDERS.iter().map(|provider| provider.name).collect();
                let help = tr!(model_provider_unknown_help, providers = UiText::names(&providers));
                return Err(SetupError::new(tr!(model_provider_unknown, name), help));
            }
        };
        if let Some(setting) = settings.first_for_service().filter(|_| !matches!(route, Route::Service { .. })) {
            let help = tr!(application_setting_misplaced_help);
            return Err(SetupError::new(tr!(application_setting_misplaced, name, setting), help));
        }
        let query = if let Route::Server { place, .. } = &route { place.query.as_str() } else { "" };
        let in_query = query.split(['?', '&']).filter_map(|pair| pair.split_once('='));
        let variables = environment.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let secrets = Secrets::among(variables.chain(in_query).chain(text_fields(&settings.extra)));
        let secrets = match &route {
            Route::Server { place, .. } => secrets.and_own(variable(environment, &place.key_variable)),
            Route::Program { command, .. } => secrets.and(&Secrets::in_command(command)),
            Route::Python { .. } | Route::Custom { .. } => secrets,
            Route::Service { form, .. } => form.secrets(secrets, environment),
        };
        let mut name = name.to_owned();
        secrets.hide(&mut name);
        Ok(Self { name, settings, route, secrets, code: None })
    }

    /// Creates the target for a model that another crate defines. The caller must obtain any consent that it needs.
    pub fn custom(
        name: &str,
        settings: ModelSettings,
        description: Value,
        model: Arc<dyn Custom>,
        secrets: Secrets,
    ) -> Self {
        let mut name = name.to_owned();
        secrets.hide(&mut name);
        Self { name, settings, route: Route::Custom { model, description }, secrets, code: None }
    }

    /// Returns what the user must approve before this model is used. Returns `None` for a custom model, and for a
    /// server whose address and key the user's own environment chose, unless it has extra fields.
    pub fn needs_approval(&self) -> Option<Approval> {
        let (place, is_address_from_environment) = match &self.route {
            Route::Program { command, .. } => return Some(Approval::Program { command: command.clone() }),
            Route::Python { function, .. } => return Some(Approval::Python { file: function.file.clone() }),
            Route::Service { form, .. } => return Some(form.approval()),
            Route::Custom { .. } => return None,
            Route::Server { place, is_address_from_environment } => (place, *is_address_from_environment),
        };
        let extra = &self.settings.extra;
        if is_address_from_environment && place.key_variable == place.provider.key_variable && extra.is_empty() {
            return None;
        }
        Some(Approval::Server {
            address: format!("{}{}", place.public_address, masked_query(&place.query).escape_debug()),
            key_variable: Some(place.key_variable.clone()).filter(|name| !name.is_empty()),
            fields: (!extra.is_empty()).then(|| masked(extra).to_string()),
        })
    }

    /// Returns whether another crate defines this model. Its identity may then be incomplete, so it cannot stand in for
    /// another run's model.
    pub fn is_custom(&self) -> bool {
        matches!(self.route, Route::Custom { .. })
    }

    /// Returns whether a [`description`](Self::description) names the same model at the same address, ignoring other
    /// settings.
    pub fn is_model_of(&self, description: &Value) -> bool {
        let own = self.description();
        ["model", "program", "address", "query"].iter().all(|field| own[field] == description[field])
    }

    /// Describes where requests go and the settings sent with them, for a run's record. Keys are masked.
    pub fn description(&self) -> Value {
        let ModelSettings { system, temperature, top_p, seed, max_tokens, extra, .. } = &self.settings;
        let (model, address) = self.whereabouts();
        let mut fields = serde_json::Map::new();
        let all = [
            (if address.is_some() { "model" } else { "program" }, json!(model)),
            ("address", json!(address)),
            ("query", json!(self.query_fingerprint())),
            ("api", json!(self.api())),
            ("system", json!(system)),
            ("temperature", json!(temperature)),
            ("top_p", json!(top_p)),
            ("seed", json!(seed)),
            ("max_tokens", json!(max_tokens)),
            ("extra", json!(Some(extra).filter(|extra| !extra.is_empty()))),
        ];
        fields.extend(all.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)));
        if let Route::Service { form, .. } = &self.route {
            let ModelSettings { output, context, tool_calls, .. } = &self.settings;
            let paths = [("output", output), ("context", context), ("tool_calls", tool_calls)];
            fields.extend(form.fields());
            fields.extend(paths.into_iter().filter_map(|(name, path)| Some((name.into(), path.as_deref()?.into()))));
        }
        let mut description =
            if let Route::Custom { description, .. } = &self.route { description.clone() } else { fields.into() };
        self.secrets.hide_within(&mut description);
        description
    }

    /// Opens the model, with secrets masked in its replies. Its calls fail soon after `cancel` is raised.
    pub fn connect(&self, environment: &Environment, cancel: &Cancel) -> Result<Box<dyn Model>, SetupError> {
        self.connect_for(Wording::Redacted, environment, cancel)
    }

    pub fn connect_for(
        &self,
        wording: Wording,
        environment: &Environment,
        cancel: &Cancel,
    ) -> Result<Box<dyn Model>, SetupError> {
        Ok(Box::new(Redacting { model: self.open(environment, cancel)?, secrets: self.secrets.clone(), wording }))
    }

    fn open(&self, environment: &Environment, cancel: &Cancel) -> Result<Box<dyn Model>, SetupError> {
        let (name, identity, settings) = (self.name.clone(), self.identity(), self.settings.clone());
        let is_application = matches!(self.route, Route::Python { .. } | Route::Service { .. });
        if let Some(setting) = settings.first_for_server().filter(|_| is_application) {
            let help = tr!(application_setting_unused_help);
            return Err(SetupError::new(tr!(application_setting_unused, name, setting), help));
        }
        let secrets = self.secrets.clone();
        let supervision = Supervision::new(settings.timeout, secrets.clone(), cancel);
        let runner = match &self.route {
            Route::Server { place, .. } => {
                let endpoint = self.endpoint(place, environment, cancel)?;
                return Ok(Box::new(Monitored::new(Box::new(Server::new(name, identity, settings, endpoint)))));
            }
            Route::Service { form, paths } => {
                let connection = Connection::new(&form.origin, &settings, secrets, cancel);
                let (environment, form, paths) = (form.needed(&name, environment)?, form.clone(), Paths::clone(paths));
                let service = Service { name, identity, settings, form, paths, environment, connection };
                return Ok(Box::new(Monitored::new(Box::new(service))));
            }
            Route::Custom { model, .. } => {
                let opening = Opening { name, identity, settings: &settings, environment, supervision };
                return Ok(Box::new(Monitored::new(model.clone().open(opening)?)));
            }
            Route::Program { command, site } => {
                Runner::Shell(Shell::new(command.clone(), site.folder.clone(), supervision))
            }
            Route::Python { function, site } => {
                Runner::Python(Python::start(std::slice::from_ref(function), 1, site, environment, supervision)?)
            }
        };
        Ok(Box::new(Monitored::new(Box::new(Program { name, identity, settings, runner, secrets }))))
    }

    pub fn embedder(&self, environment: &Environment, cancel: &Cancel) -> Result<Embedder, SetupError> {
        match &self.route {
            Route::Server { place, .. } if place.format() != Format::Messages => {
                let endpoint = self.endpoint(place, environment, cancel)?;
                Ok(Embedder::new(self.identity(), self.settings.extra.clone(), endpoint))
            }
            _ => Err(SetupError::new(
                tr!(model_without_embeddings, name = &self.name),
                tr!(model_without_embeddings_help),
            )),
        }
    }

    /// Returns a hash of the provider, the [`description`](Self::description), and a program's code.
    pub fn identity(&self) -> String {
        let provider = match &self.route {
            Route::Server { place, .. } => place.provider.name,
            Route::Program { .. } => "exec",
            Route::Python { .. } => "python",
            Route::Service { .. } => "http",
            Route::Custom { .. } => "custom",
        };
        let code = self.code.as_deref().unwrap_or_default();
        text::digest(format!("{provider} {}{code}", self.description()))
    }

    /// Fingerprints a server's query, which may select a deployment. Keys and Azure's `api-version` are left out, since
    /// they change while the model stays the same.
    fn query_fingerprint(&self) -> Option<String> {
        let Route::Server { place, .. } = &self.route else { return None };
        let selects = |pair: &&str| {
            !pair.is_empty()
                && !pair.starts_with("api-version=")
                && self.secrets.found_in([*pair].into_iter()).is_empty()
        };
        let query = Vec::from_iter(place.query.split(['?', '&']).filter(selects)).join("&");
        (!query.is_empty()).then(|| text::fingerprint(query))
    }

    /// Returns the wire format that the user chose, if it differs from the provider's default.
    fn api(&self) -> Option<Format> {
        let Route::Server { place, .. } = &self.route else { return None };
        place.api.filter(|&api| api != place.provider.format)
    }

    fn whereabouts(&self) -> (&str, Option<&str>) {
        match &self.route {
            Route::Server { place, .. } => (&place.model, Some(&place.public_address)),
            Route::Program { command, .. } => (command, None),
            Route::Python { .. } | Route::Custom { .. } => (&self.settings.model, None),
            Route::Service { form, .. } => (&self.name, Some(&form.public_address)),
        }
    }

    fn endpoint(&self, place: &Place, environment: &Environment, cancel: &Cancel) -> Result<Endpoint, SetupError> {
        let key = variable(environment, &place.key_variable);
        let is_hosted = !place.provider.is_local() && place.provider.address.is_some_and(|own| place.is_at(own));
        if key.is_none() && !place.key_variable.is_empty() && (is_hosted || self.settings.key_env.is_some()) {
            let help = tr!(model_without_key_help, variable = &place.key_variable);
            return Err(SetupError::new(tr!(model_without_key, name = &self.name), help));
        }
        Ok(Endpoint::new(place.clone(), key, &self.settings, self.secrets.clone(), cancel))
    }
}

fn server_route(
    name: &str,
    provider: &'static Provider,
    model: &str,
    settings: &ModelSettings,
    environment: &Environment,
) -> Result<Route, SetupError> {
    let from_environment = variable(environment, provider.address_variable);
    let given = settings.endpoint.as_deref().or(from_environment).or(provider.address);
    let help = || tr!(model_address_help, variable = provider.address_variable);
    let given = given.ok_or_else(|| SetupError::new(tr!(model_without_address, name), help()))?.trim();

    let (base, query) = given.split_at(given.find('?').unwrap_or(given.len()));
    let base = base.trim_end_matches('/');
    let api = settings.api.or(base.ends_with(Format::Responses.path()).then_some(Format::Responses));
    let mut base = base.strip_suffix(api.unwrap_or(provider.format).path()).unwrap_or(base).to_owned();
    let has_path = base.matches('/').count() > 2;
    // Anthropic's own clients add the version to any base address.
    if !has_path || (provider.format == Format::Messages && !base.ends_with(provider.path)) {
        base += provider.path;
    }
    let public_address =
        http::public_address(&base).ok_or_else(|| SetupError::new(tr!(model_bad_address, name), help()))?;

    let key_variable = settings.key_env.as_deref().unwrap_or(provider.key_variable);
    let (model, query, key_variable) = (model.into(), query.into(), key_variable.into());
    Ok(Route::Server {
        place: Place { provider, api, model, base, query, public_address, key_variable },
        is_address_from_environment: settings.endpoint.is_none() && from_environment.is_some(),
    })
}
