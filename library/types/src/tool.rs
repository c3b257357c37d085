//! A tool that a spec offers to the model under test.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::template::Template;
use crate::variable::Vars;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OfferedTool {
    pub name: String,
    pub description: String,
    /// The JSON Schema of the tool's arguments.
    pub parameters: Value,
    /// The template of the result that every call receives. If it is `None`, calling the tool is the model's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}

impl OfferedTool {
    pub(crate) fn filled(&self, vars: &Vars) -> Self {
        Self {
            name: self.name.clone(),
            description: Template(&self.description).fill(vars),
            parameters: self.parameters.clone(),
            result: self.result.as_ref().map(|result| Template(result).fill_data(vars)),
        }
    }
}
