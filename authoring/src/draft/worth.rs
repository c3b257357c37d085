//! Estimates whether a piece of work is complex enough to need a spec.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::pattern;

static STEP_BREAK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)[\n;；。，、]|[.,]\s|\b(and|then)\b|然后|并且|接着|最后|以及"));
static FORMAT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?-u:\b)(json|csv|yaml|xml|html|markdown|excel|xlsx|pdf|spreadsheet|table|column|template|format|schema|slide|report|api)s?(?-u:\b)|表格|格式|模板|报告|报表|周报|月报|字段|幻灯片|接口",
    )
});
static CASCADE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(then|based on|depends? on|pipeline|downstream|migrat\w+|calculat\w+|comput\w+|analy[sz]\w+|reconcil\w+|deploy\w*)\b|然后|基于|根据|据此|依赖|迁移|计算|分析|汇总|对账|部署",
    )
});
static LONG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(build|implement|develop|research|refactor|migrate|iterate|project)\b|开发|实现|搭建|调研|重构|迁移|迭代|项目",
    )
});

// This type has no doc comment, since one would go into the schema that models are sent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Signs")]
pub struct ComplexitySignals {
    pub more_than_five_turns: bool,
    pub three_or_more_subtasks: bool,
    pub fixed_output_format: bool,
    pub errors_cascade: bool,
}

impl ComplexitySignals {
    /// Guesses the signals from the request's wording, for when there is no model to ask.
    pub fn guess(request: &str) -> Self {
        let steps = STEP_BREAK.split(request).filter(|step| !step.trim().is_empty()).count();
        Self {
            more_than_five_turns: steps > 5 || LONG.is_match(request),
            three_or_more_subtasks: steps >= 3,
            fixed_output_format: FORMAT.is_match(request),
            errors_cascade: CASCADE.is_match(request),
        }
    }

    pub fn worth_a_spec(self) -> bool {
        let signs =
            [self.more_than_five_turns, self.three_or_more_subtasks, self.fixed_output_format, self.errors_cascade];
        signs.into_iter().filter(|&sign| sign).count() >= 2
    }
}
