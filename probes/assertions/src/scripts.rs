//! A configuration's JavaScript and Python, run in workers that start when they are first needed.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use serde::Serialize;
use serde_json::{Value, json};
use specprobe_formats::promptfoo::{Code, Runtime, js};
use specprobe_messages::tr;
use specprobe_models::process::{Fault, Launch, Pool, Returned, Supervision};
use specprobe_models::python::{Python, Site};
use specprobe_models::{Approval, Environment, Failure, SetupError};
use specprobe_types::text::slashed;

/// A script's purpose, which determines its parameters and the default function name in a Python file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Assertion,
    Transform,
    Variables,
    Variable,
    Prompt,
    Provider,
    Response,
    Status,
}

/// Inline code in a configuration, or a function in a file that it names.
#[derive(Clone, Copy, Debug)]
pub struct Script<'a> {
    role: Role,
    pub runtime: Runtime,
    source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Written(&'a str),
    File(Code<'a>),
}

/// A script's return value, or the error that it threw.
pub type Outcome = Result<Value, String>;

pub struct Scripts {
    site: Site,
    environment: Environment,
    /// The variables that the configuration sets.
    env: Environment,
    supervision: Supervision,
    node: OnceLock<Result<Pool, SetupError>>,
    python: OnceLock<Result<Python, SetupError>>,
}

impl<'a> Script<'a> {
    /// Parses a `file://` name, or else treats `text` as inline code for `runtime`.
    pub fn new(role: Role, text: &'a str, runtime: Runtime) -> Self {
        Code::named_by(text).map_or(Self { role, runtime, source: Source::Written(text) }, |code| Self::at(role, code))
    }

    pub fn at(role: Role, code: Code<'a>) -> Self {
        Self { role, runtime: code.language, source: Source::File(code) }
    }

    pub fn file(self) -> Option<&'a str> {
        if let Source::File(code) = self.source { Some(code.file) } else { None }
    }

    /// Returns the approval needed to run these scripts in `folder`, or `None` if there are none. Files are listed
    /// first, and the folder is shown relative to the project's, `root`.
    pub fn approval(scripts: impl Iterator<Item = Self>, folder: &Path, root: &Path) -> Option<Approval> {
        let named = |script: Self| match script.source {
            Source::File(code) => (false, code.file),
            Source::Written(code) => (true, code),
        };
        let scripts: Vec<_> =
            BTreeSet::from_iter(scripts.map(named)).into_iter().map(|(_, text)| text.into()).collect();
        let folder = std::path::absolute(folder).unwrap_or_default();
        let folder = Path::new(".").join(folder.strip_prefix(root).unwrap_or(&folder));
        (!scripts.is_empty()).then(|| Approval::Scripts { folder: slashed(&folder), scripts })
    }

    fn request(self, arguments: Vec<Value>) -> Value {
        let mut request = match self.source {
            Source::Written(code) => json!({"role": self.role, "code": code}),
            Source::File(Code { language, file, function }) => {
                let usual = match self.role {
                    _ if language == Runtime::JavaScript => None,
                    Role::Assertion => Some("get_assert"),
                    Role::Variable => Some("get_var"),
                    Role::Provider => Some("call_api"),
                    _ => Some("get_transform"),
                };
                json!({"role": self.role, "file": file, "function": function.or(usual)})
            }
        };
        request["arguments"] = arguments.into();
        request
    }
}

impl Scripts {
    /// Prepares to run code in the folder of `site`. No worker is started yet.
    pub fn new(mut site: Site, environment: &Environment, env: Environment, supervision: Supervision) -> Self {
        site.python = environment.get("PROMPTFOO_PYTHON").cloned().filter(|name| !name.is_empty()).or(site.python);
        let (node, python) = Default::default();
        Self { site, environment: environment.clone(), env, supervision, node, python }
    }

    /// Checks that these scripts' files exist, and starts the first worker for each of their languages.
    pub fn load<'a>(&self, scripts: impl Iterator<Item = Script<'a>>) -> Result<(), SetupError> {
        for script in scripts {
            if let Source::File(Code { file, .. }) = script.source
                && !self.site.folder.join(file).is_file()
            {
                return Err(SetupError::new(
                    tr!(promptfoo_script_missing, path = file),
                    tr!(promptfoo_script_missing_help),
                ));
            }
            if script.runtime == Runtime::Python { self.python().map(drop) } else { self.node().map(drop) }?;
        }
        Ok(())
    }

    pub fn call(&self, script: Script, arguments: Vec<Value>) -> Result<Returned<Outcome>, Fault> {
        let mut request = script.request(arguments);
        request["env"] = json!(self.env);
        let unusable = |error: SetupError| Fault::new(Failure::Setup, error.message());
        let Returned { mut value, seconds } = match script.runtime {
            Runtime::JavaScript => self.node().map_err(unusable)?.call(&request)?,
            Runtime::Python => self.python().map_err(unusable)?.call(0, vec![request])?,
        };
        let outcome = match value["threw"].take() {
            Value::String(error) => Err(error),
            _ => Ok(js::normalised(value["returned"].take())),
        };
        Ok(Returned { value: outcome, seconds })
    }

    /// Calls code that must return a value, such as a transform.
    pub fn value(&self, script: Script, arguments: Vec<Value>) -> Result<Value, Fault> {
        match self.call(script, arguments)?.value {
            Ok(Value::Null) => Err(Fault::new(Failure::Crashed, tr!(promptfoo_script_returned_nothing))),
            Ok(value) => Ok(value),
            Err(error) => Err(self.threw(error)),
        }
    }

    pub(crate) fn threw(&self, error: String) -> Fault {
        Fault::new(Failure::Crashed, tr!(promptfoo_script_threw, error = self.supervision.secrets.quote(error)))
    }

    /// Converts an error returned by a provider or a script to a fault.
    pub(crate) fn failed(&self, error: &str) -> Fault {
        Fault::new(Failure::Crashed, tr!(promptfoo_script_failed, error = self.supervision.secrets.quote(error.into())))
    }

    fn node(&self) -> Result<&Pool, SetupError> {
        let start = || {
            let (arguments, folder) = (vec!["-e".into(), include_str!("worker.js").into()], self.site.folder.clone());
            let launch = Launch { program: "node".into(), arguments, folder, greeting: Value::Null };
            Pool::start(launch, self.supervision.clone()).map_err(|Fault { message, .. }| {
                SetupError::new(tr!(promptfoo_needs_node, cause = message), tr!(promptfoo_needs_node_help))
            })
        };
        self.node.get_or_init(start).as_ref().map_err(SetupError::clone)
    }

    fn python(&self) -> Result<&Python, SetupError> {
        let (source, supervision) = (include_str!("adapter.py"), || self.supervision.clone());
        let start = || Python::of_source(source, "promptfoo", &self.site, &self.environment, supervision());
        self.python.get_or_init(start).as_ref().map_err(SetupError::clone)
    }
}
