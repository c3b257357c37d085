//! A user's own program or Python function as a model.

use jiff::Timestamp;
use specprobe_messages::tr;
use specprobe_types::record::Call;
use specprobe_types::secrets::Secrets;

use super::case::{case_as_json, ensure_needs_no_tools};
use super::result;
use crate::process::{Fault, Returned, Shell};
use crate::python::Python;
use crate::{CallError, Failure, Model, ModelSettings, Reply, Request};

pub(crate) struct Program {
    pub name: String,
    pub identity: String,
    pub settings: ModelSettings,
    pub runner: Runner,
    pub secrets: Secrets,
}

pub(crate) enum Runner {
    /// Reads the prompt from standard input and prints the reply.
    Shell(Shell),
    /// Takes the case as its argument and returns a result.
    Python(Python),
}

impl Model for Program {
    fn name(&self) -> &str {
        &self.name
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn chat(&self, request: &Request) -> Result<Reply, CallError> {
        let provider = if let Runner::Shell(_) = self.runner { "exec" } else { "python" }.into();
        let (requested_model, started) = (self.name.as_str().into(), Timestamp::now());
        let call = Call { provider, requested_model, started, ..Call::default() };
        self.run(request, &call).map_err(|fault| fault.of(call))
    }
}

impl Program {
    fn run(&self, request: &Request, call: &Call) -> Result<Reply, Fault> {
        let system = self.settings.system.as_deref();
        let case = case_as_json(request, system);
        let Returned { value, seconds } = match &self.runner {
            // A shell command has no way to report a tool call.
            Runner::Shell(_) if !request.tools.is_empty() => {
                return Err(Fault::new(Failure::Setup, tr!(model_program_without_tools)));
            }
            Runner::Shell(shell) => {
                let Returned { value, seconds } =
                    shell.call(Vec::from_iter(request.texts(system)).join("\n\n"), &case)?;
                Returned { value: value.into(), seconds }
            }
            Runner::Python(python) => ensure_needs_no_tools(request).and_then(|()| python.call(0, vec![case]))?,
        };
        let reply = result::read(value, &Call { seconds, ..call.clone() }, self.settings.price, &self.secrets);
        reply.map_err(|message| Fault::new(Failure::Crashed, message))
    }
}
