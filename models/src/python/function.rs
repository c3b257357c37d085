//! Loads Python functions in a pool of workers and calls them.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use specprobe_messages::tr;
use specprobe_types::text::slashed;

use super::interpreter::Site;
use crate::environment::{Environment, SetupError};
use crate::process::{Fault, Launch, Pool, Returned, Supervision};

/// A function named as `python:FILE:FUNCTION`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PythonFunction {
    pub file: String,
    /// The function's name, which may be dotted, as in `bot.answer`.
    pub name: String,
}

/// Workers that have the same functions loaded.
pub struct Python(Pool);

impl PythonFunction {
    /// Parses `FILE:FUNCTION`.
    pub fn parse(written: &str) -> Option<Self> {
        let (file, name) = written.rsplit_once(':').map(|(file, name)| (file.trim(), name.trim()))?;
        let is_name =
            name.split('.').all(|part| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_'));
        (is_name && !file.is_empty() && !file.ends_with(':')).then(|| Self { file: file.into(), name: name.into() })
    }
}

impl Python {
    /// Loads `functions`. Each will be called with up to `arguments` arguments.
    pub fn start(
        functions: &[PythonFunction],
        arguments: usize,
        site: &Site,
        environment: &Environment,
        supervision: Supervision,
    ) -> Result<Self, SetupError> {
        let found = |PythonFunction { file, .. }: &PythonFunction| {
            let path = site.folder.join(file);
            let missing =
                || SetupError::new(tr!(python_file_missing, file), tr!(file_sought_help, path = slashed(&path)));
            std::path::absolute(&path).ok().filter(|path| path.is_file()).ok_or_else(missing)
        };
        let files = functions.iter().map(found).collect::<Result<Vec<_>, _>>()?;
        let greeting = json!({"functions": functions, "arguments": arguments});
        let (near, name) = (files.first().map_or(Path::new(""), AsRef::as_ref), functions.first().map(|it| &*it.file));
        Self::launch(greeting, near, name.unwrap_or_default(), site, environment, supervision)
    }

    /// Loads our own Python source, which must define a function `call` that takes one argument.
    pub fn of_source(
        source: &str,
        name: &str,
        site: &Site,
        environment: &Environment,
        supervision: Supervision,
    ) -> Result<Self, SetupError> {
        let near = std::path::absolute(site.folder.join(name)).unwrap_or_default();
        Self::launch(json!({"functions": [], "source": source}), &near, name, site, environment, supervision)
    }

    /// Starts workers with the Python that is found for the path `near`. `file` names the code in error messages.
    fn launch(
        mut greeting: Value,
        near: &Path,
        file: &str,
        site: &Site,
        environment: &Environment,
        supervision: Supervision,
    ) -> Result<Self, SetupError> {
        let program = site.interpreter(near, environment);
        let help = tr!(python_not_loaded_help, python = slashed(&program));
        greeting["root"] = site.root.to_string_lossy().into();
        let arguments = vec!["-c".into(), include_str!("worker.py").into()];
        let pool = Pool::start(Launch { program, arguments, folder: site.folder.clone(), greeting }, supervision);
        pool.map(Self).map_err(|fault| SetupError::new(tr!(python_not_loaded, file, cause = fault.message), help))
    }

    /// Calls a loaded function, given by its index.
    pub fn call(&self, function: usize, arguments: Vec<Value>) -> Result<Returned<Value>, Fault> {
        self.0.call(&Value::Array(vec![function.into(), arguments.into()]))
    }
}
