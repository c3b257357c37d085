//! What a user must approve before a model that is defined in a project's files can be used.

use specprobe_messages::{UiText, line, tr};

const SCRIPTS_SHOWN: usize = 8;
const SCRIPT_WIDTH: usize = 100;

/// An action that needs approval, with everything that decides where text or a key goes. Its strings are untrusted, so
/// they are always shown quoted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Approval {
    Program {
        command: String,
    },
    /// Covers every function in the file, since loading a file runs its code.
    Python {
        file: String,
    },
    /// The inline code in a promptfoo configuration, and the code files that it names.
    Scripts {
        folder: String,
        scripts: Vec<String>,
    },
    ReadVariables(Vec<String>),
    /// Variables to set, each as `NAME=value` with any key masked.
    SetVariables(Vec<String>),
    Server {
        /// The address and its query, escaped, with any key masked.
        address: String,
        key_variable: Option<String>,
        /// The extra request fields as JSON. They need approval because some make a server call a third party.
        fields: Option<String>,
    },
}

impl Approval {
    pub fn may_run_python(&self) -> bool {
        matches!(self, Self::Python { .. } | Self::Scripts { .. })
    }

    /// Returns the text under which the user's answer is stored. Saved approvals depend on this wording, so it must
    /// never change.
    pub fn key(&self) -> String {
        match self {
            Self::Program { command } => format!("run the program {command:?}"),
            Self::Python { file } => format!("run the Python file {file:?}"),
            Self::Scripts { folder, scripts } => format!("in {folder:?}, run the scripts {scripts:?}"),
            Self::ReadVariables(names) => format!("read the variables {names:?}"),
            Self::SetVariables(variables) => format!("set the variables {variables:?}"),
            Self::Server { address, key_variable, fields } => {
                let key = key_variable.as_ref().map(|name| format!(" and the key in {name:?}")).unwrap_or_default();
                let fields = fields.as_ref().map(|fields| format!(", with the fields {fields}")).unwrap_or_default();
                format!("send your text{key} to {address}{fields}")
            }
        }
    }

    /// Returns the description that the user is asked to approve.
    pub fn message(&self) -> UiText {
        match self {
            Self::Program { command } => tr!(approval_run_program, command = format!("{command:?}")),
            Self::Python { file } => tr!(approval_run_python, file = format!("{file:?}")),
            Self::Scripts { folder, scripts } => {
                let (shown, others) = scripts.split_at(scripts.len().min(SCRIPTS_SHOWN));
                let shown = quoted(&Vec::from_iter(shown.iter().map(|script| line(script, SCRIPT_WIDTH))));
                let scripts = match others.len() {
                    0 => UiText::verbatim(shown),
                    count => tr!(approval_more_scripts, shown, count),
                };
                tr!(approval_run_scripts, folder = format!("{folder:?}"), scripts)
            }
            Self::ReadVariables(names) => tr!(approval_read_variables, names = quoted(names)),
            Self::SetVariables(variables) => tr!(approval_set_variables, variables = quoted(variables)),
            Self::Server { address, key_variable, fields } => {
                match (key_variable.as_ref().map(|name| format!("{name:?}")), fields) {
                    (None, None) => tr!(approval_send_text, address),
                    (None, Some(fields)) => tr!(approval_send_text_and_fields, address, fields),
                    (Some(variable), None) => tr!(approval_send_key, variable, address),
                    (Some(variable), Some(fields)) => tr!(approval_send_key_and_fields, variable, address, fields),
                }
            }
        }
    }
}

fn quoted(texts: &[String]) -> String {
    Vec::from_iter(texts.iter().map(|text| format!("{text:?}"))).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_those_that_earlier_versions_stored() {
        let server = |key_variable: Option<&str>, fields: Option<&str>| Approval::Server {
            address: "https://example.com/v1".into(),
            key_variable: key_variable.map(Into::into),
            fields: fields.map(Into::into),
        };
        assert_eq!(Approval::Program { command: "echo \"a\"".into() }.key(), r#"run the program "echo \"a\"""#);
        assert_eq!(server(None, None).key(), "send your text to https://example.com/v1");
        assert_eq!(
            server(Some("KEY"), Some(r#"{"a":1}"#)).key(),
            r#"send your text and the key in "KEY" to https://example.com/v1, with the fields {"a":1}"#
        );
    }
}
