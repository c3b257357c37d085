//! One provider: where its requests go, what the user must approve, and how it is called.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use specprobe_formats::promptfoo::provider::{Kind, Provider};
use specprobe_formats::promptfoo::{Nunjucks, Obstacle, Runtime, Values, js};
use specprobe_messages::{UiText, tr};
use specprobe_models::process::{Fault, Returned, Shell};
use specprobe_models::python::Site;
use specprobe_models::{
    Approval, CallError, Caller, Environment, Failure, Model, Opening, Reply, Request, SetupError, Target, Wording,
};
use specprobe_types::record::Call;
use specprobe_types::secrets::{Secrets, masked_query};

use super::{hosted, http};
use crate::scripts::{Role, Script, Scripts};

/// The setting that names a function provider's Python interpreter.
const PYTHON: &str = "pythonExecutable";

/// A provider of a supported kind, with its environment variables filled in.
pub(crate) struct Route {
    pub provider: Provider,
    /// The variables that the configuration and the provider set.
    pub env: Environment,
    /// The header values taken from the environment. They are treated as secrets whatever their names.
    hidden: Secrets,
}

/// A provider that is ready to be called.
pub(super) struct Connected {
    pub scripts: Scripts,
    link: Link,
}

enum Link {
    Model(Box<dyn Model>),
    Http(Caller),
    Program(Shell),
    None,
}

/// What a provider is asked.
pub(super) struct Question<'a> {
    pub request: &'a Request,
    pub prompt: &'a str,
    /// The context that scripts receive, with `vars`, `prompt` and `test`.
    pub context: Value,
    pub nunjucks: &'a Nunjucks,
}

impl Route {
    pub fn new(provider: Provider, env: Environment, hidden: Secrets) -> Result<Self, Obstacle> {
        if let Kind::Http { url } = provider.kind()? {
            http::origin(url)
                .ok_or_else(|| provider.place.obstacle(format!("url: {}", url.split('?').next().unwrap_or(url))))?;
            http::method(&provider).ok_or_else(|| provider.place.obstacle("method"))?;
        }
        Ok(Self { provider, env, hidden })
    }

    fn kind(&self) -> Kind<'_> {
        self.provider.kind().expect("a route is made only of a known kind")
    }

    pub fn is_hosted(&self) -> bool {
        matches!(self.kind(), Kind::Hosted(_))
    }

    /// Resolves a hosted provider to its target and the environment in which it finds its key. Returns `None` for other
    /// kinds.
    pub fn hosted(&self, site: &Site, user: &Environment) -> Result<Option<(Target, Environment)>, SetupError> {
        let Kind::Hosted(hosted) = self.kind() else { return Ok(None) };
        let (settings, environment) = hosted::settings(&self.provider, &hosted, user, &self.env);
        Ok(Some((Target::new(self.provider.name(), settings, site.clone(), &environment)?, environment)))
    }

    pub fn secrets(&self) -> Secrets {
        Secrets::in_template(&json!([self.provider.id, self.provider.config, self.env]).to_string()).and(&self.hidden)
    }

    /// Describes a provider that is not a hosted model, for the record of a run.
    pub fn description(&self) -> Values {
        let place = match self.kind() {
            Kind::Http { url } => [("model", self.provider.name().into()), ("address", public(url))].to_vec(),
            _ => vec![("program", self.provider.id.clone())],
        };
        let config = (!self.provider.config.is_empty()).then(|| ("config".into(), self.masked_config()));
        place.into_iter().map(|(name, value)| (name.into(), value.into())).chain(config).collect()
    }

    /// Returns the config with keys masked. A key is masked only in its own field, so that it cannot conceal another
    /// field.
    fn masked_config(&self) -> Value {
        fn masked(name: &str, value: &Value) -> Value {
            match value {
                Value::Object(fields) => fields.iter().map(|(name, value)| (name, masked(name, value))).collect(),
                other => {
                    let mut shown = other.clone();
                    let name = if name == "value" { "token" } else { name };
                    Secrets::in_template(&format!("{name}: {other}")).hide_within(&mut shown);
                    shown
                }
            }
        }
        self.provider
            .config
            .iter()
            .filter(|(name, _)| *name != "url")
            .map(|(name, value)| {
                let mut shown = masked(name, value);
                if name == "headers" {
                    self.hidden.hide_within(&mut shown);
                }
                (name, shown)
            })
            .collect()
    }

    /// Returns the approval that a non-hosted provider needs, apart from that of its scripts.
    pub fn approval(&self) -> Option<Approval> {
        match self.kind() {
            Kind::Http { url } => {
                let query = url.split_once('?').map(|(_, query)| format!("?{}", masked_query(query).escape_debug()));
                let (address, fields) = (public(url) + &query.unwrap_or_default(), self.masked_config().to_string());
                Some(Approval::Server { address, key_variable: None, fields: Some(fields) })
            }
            Kind::Command(command) => Some(Approval::Program { command: command.into() }),
            Kind::Function(_) => {
                self.provider.text(PYTHON).map(|command| Approval::Program { command: command.into() })
            }
            _ => None,
        }
    }

    pub fn scripts(&self) -> impl Iterator<Item = Script<'_>> {
        let own = if let Kind::Function(code) = self.kind() { Some(Script::at(Role::Provider, code)) } else { None };
        let transform =
            self.provider.transform.as_deref().map(|code| Script::new(Role::Transform, code, Runtime::JavaScript));
        [own, transform, self.script(Role::Response), self.script(Role::Status)].into_iter().flatten()
    }

    fn script(&self, role: Role) -> Option<Script<'_>> {
        let names: &[&str] =
            if role == Role::Status { &["validateStatus"] } else { &["transformResponse", "responseParser"] };
        let code =
            names.iter().find_map(|name| self.provider.text(name)).filter(|_| matches!(self.kind(), Kind::Http { .. }));
        code.map(|code| Script::new(role, code, Runtime::JavaScript))
    }

    pub(super) fn connect(&self, site: &Site, opening: &Opening) -> Result<Connected, SetupError> {
        let Opening { settings, environment, supervision, .. } = opening;
        let link = match (self.hosted(site, environment)?, self.kind()) {
            (Some((mut target, environment)), _) => {
                target.settings.timeout = settings.timeout;
                target.settings.retries = settings.retries.or(target.settings.retries);
                target.secrets = target.secrets.and(&supervision.secrets);
                Link::Model(target.connect_for(Wording::Verbatim, &environment, &supervision.cancel)?)
            }
            (_, Kind::Http { url }) => Link::Http(Caller::new(http::origin(url).unwrap_or(url), public(url), opening)),
            (_, Kind::Command(line)) => {
                Link::Program(Shell::new(line.into(), site.folder.clone(), supervision.clone()))
            }
            _ => Link::None,
        };
        let python = self.provider.text(PYTHON).filter(|_| matches!(self.kind(), Kind::Function(_)));
        let site = Site { python: python.map(Into::into).or(site.python.clone()), ..site.clone() };
        let scripts = Scripts::new(site, environment, self.env.clone(), supervision.clone());
        scripts.load(self.scripts())?;
        Ok(Connected { scripts, link })
    }

    /// Calls the provider. Returns a reply with no text yet, and the response from whose `output` the text is made.
    pub(super) fn call(
        &self,
        connected: &Connected,
        asked: &Question,
        mut call: Call,
    ) -> Result<(Reply, Value), CallError> {
        let options = || json!({"id": self.provider.id, "label": self.provider.label, "config": self.provider.config});
        let response = match (&connected.link, self.kind()) {
            (Link::Model(model), Kind::Hosted(hosted)) => {
                let temperature = hosted::usual_temperature(&self.provider, &hosted);
                let mut reply = model.chat(&Request { temperature, ..asked.request.clone() })?;
                let output = hosted::output(&self.provider, &hosted, &mut reply);
                return Ok((reply, json!({"output": output})));
            }
            (Link::Http(caller), Kind::Http { url }) => {
                self.fetch(caller, url, &connected.scripts, asked, &mut call)?
            }
            (Link::Program(shell), Kind::Command(line)) => {
                let mut words = words(line).map(String::from).chain([
                    asked.prompt.into(),
                    options().to_string(),
                    asked.context.to_string(),
                ]);
                let program = words.next().unwrap_or_default();
                let mut command = Command::new(if program.contains('/') {
                    shell.folder().join(program)
                } else {
                    Path::new(&program).into()
                });
                command.args(words).envs(&self.env);
                shell.run(command, String::new()).map(|Returned { value, seconds }| {
                    call.seconds = seconds;
                    json!({"output": without_colours(&value)})
                })
            }
            (_, Kind::Function(code)) => {
                let arguments = vec![asked.prompt.into(), options(), asked.context.clone()];
                connected.scripts.call(Script::at(Role::Provider, code), arguments).and_then(
                    |Returned { value, seconds }| {
                        call.seconds = seconds;
                        value.map_err(|error| connected.scripts.threw(error))
                    },
                )
            }
            _ => Ok(json!({"output": asked.prompt, "cost": 0})),
        };
        match response {
            Ok(response) => Ok((Reply::of_text(String::new(), call), response)),
            Err(fault) => Err(fault.of(call)),
        }
    }

    fn fetch(
        &self,
        caller: &Caller,
        url: &str,
        scripts: &Scripts,
        asked: &Question,
        call: &mut Call,
    ) -> Result<Result<Value, Fault>, CallError> {
        let mut vars = asked.context["vars"].as_object().cloned().unwrap_or_default();
        vars.insert("prompt".into(), asked.prompt.into());
        let request = match http::request(&self.provider, url, &vars, asked.nunjucks) {
            Ok(request) => request,
            Err(cause) => return Ok(Err(Fault::new(Failure::Rejected, unrendered(&cause)))),
        };
        let accepts = |status: u16| match self.script(Role::Status) {
            Some(script) => scripts.value(script, vec![status.into()]).is_ok_and(|verdict| js::is_truthy(&verdict)),
            None => (200..300).contains(&status),
        };
        let (status, body) = caller.send(&request, call, accepts)?;
        let (json, text) =
            if let Value::String(text) = body { (Value::Null, text) } else { (body.clone(), body.to_string()) };
        let result = match self.script(Role::Response) {
            Some(script) => scripts.value(script, vec![json, text.into(), json!({"response": {"status": status}})]),
            None => Ok(json!({"output": if js::is_truthy(&json) { js::normalised(json) } else { text.into() }})),
        };
        Ok(result.map(|result| {
            let mut response =
                if result.get("output").or(result.get("error")).is_some() { result } else { json!({"output": result}) };
            if !response["metadata"].is_object() {
                response["metadata"] = json!({});
            }
            response["metadata"]["http"] = json!({"status": status});
            response
        }))
    }
}

fn unrendered(cause: &str) -> UiText {
    tr!(promptfoo_request_not_rendered, cause)
}

/// Returns a URL without its query or password.
fn public(url: &str) -> String {
    let origin = http::origin(url).unwrap_or_default();
    let path = url[origin.len()..].split(['?', '#']).next().unwrap_or_default();
    format!("{}{}", specprobe_models::http::public_address(origin).unwrap_or_default(), path.escape_debug())
}

/// Splits a command at unquoted spaces. The command is not run through a shell.
fn words(line: &str) -> impl Iterator<Item = &str> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""([^"]*)"|'([^']*)'|([^\s"']+)"#).expect("the pattern is valid"));
    WORD.captures_iter(line).map(|word| word.extract::<1>().1[0])
}

fn without_colours(printed: &str) -> String {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b(?:[@-Z\\-_]|\[[0-?]*[ -/]*[@-~])").expect("the pattern is valid"));
    ESCAPE.replace_all(js::trim(printed), "").into()
}
