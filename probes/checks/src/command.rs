//! Probes that a program answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::text::Language;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// A shell line, which must succeed.
    pub run: String,
    /// The JUnit file that the command writes, or a folder of them. By default, any that it writes are read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub junit: Option<String>,
    /// Tests in that file, by name or class; `*` is a wildcard. If given, they decide instead of the exit status.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<String>,
}

impl Command {
    pub fn describe(&self, language: Language) -> String {
        let (run, cases) = (&self.run, self.cases.join(", "));
        match (language, cases.is_empty()) {
            (Language::English, true) => format!("Does `{run}` succeed?"),
            (Language::English, false) => format!("Under `{run}`, do these tests pass: {cases}?"),
            (Language::Chinese, true) => format!("`{run}` 是否成功？"),
            (Language::Chinese, false) => format!("运行 `{run}` 后，这些测试是否通过：{cases}？"),
        }
    }
}
