//! A promptfoo assertion, evaluated with promptfoo's semantics.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use specprobe_types::Template;
use specprobe_types::record::ProbeKind;
use specprobe_types::text::Language;

use crate::finding::excerpt;
use crate::{Expected, Question};

/// Its fields are named as promptfoo names them. Its texts are no templates: a case's variables are filled in already.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Assertion {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// With a weight of 0 it is skipped. No other weight changes its verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// The transform of its test, which comes before its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_transform: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transform: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_transform: Option<String>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub normalize_unicode: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub config: Value,
    /// What its scripts are told of the test, beside what the case holds.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub test: Map<String, Value>,
    /// What keeps it from being answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsupported: Option<String>,
    /// A fingerprint of the files that hold its scripts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// A fingerprint of the case's answer keys, which its scripts can read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<String>,
    /// The file and the line where it is written.
    #[serde(skip)]
    pub place: String,
}

/// How an assertion is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Code,
    Script,
    Judge,
    Nobody,
}

const BY_CODE: &str = "contains contains-all contains-any contains-json cost equals icontains icontains-all \
    icontains-any is-json is-refusal is-valid-openai-tools-call latency levenshtein regex starts-with word-count";
const BY_JUDGE: &str = "context-recall factuality g-eval llm-rubric model-graded-closedqa \
    model-graded-factuality similar similar:cosine similar:dot similar:euclidean";

impl Assertion {
    /// Returns the assertion's type without any `not-` prefix.
    pub fn base(&self) -> &str {
        self.kind.strip_prefix("not-").unwrap_or(&self.kind)
    }

    pub fn is_negated(&self) -> bool {
        self.kind.starts_with("not-")
    }

    pub fn is_skipped(&self) -> bool {
        self.weight == Some(0.0)
    }

    pub fn method(&self) -> Method {
        let is_among = |kinds: &str| kinds.split_whitespace().any(|kind| kind == self.base());
        match self.base() {
            _ if self.unsupported.is_some() || self.is_skipped() || self.lacks_value() => Method::Nobody,
            "javascript" | "python" => Method::Script,
            _ if is_among(BY_CODE) => Method::Code,
            "answer-relevance" | "context-faithfulness" | "context-relevance" => Method::Judge,
            _ if is_among(BY_JUDGE) => Method::Judge,
            _ => Method::Nobody,
        }
    }

    pub fn probe_kind(&self) -> ProbeKind {
        match self.method() {
            Method::Judge => ProbeKind::Question,
            Method::Script => ProbeKind::Grader,
            Method::Code if self.runs_scripts() => ProbeKind::Grader,
            Method::Code | Method::Nobody => ProbeKind::Check,
        }
    }

    /// Returns whether two assertions differ only in the contents of their script files.
    pub fn is_other_version_of(&self, other: &Self) -> bool {
        self.code != other.code && *self == Self { code: self.code.clone(), ..other.clone() }
    }

    /// Returns whether it has no code to run, or nothing to ask a judge. promptfoo refuses such an assertion too.
    fn lacks_value(&self) -> bool {
        match self.base() {
            "javascript" | "python" => !self.value.is_string(),
            kind => self.value.is_null() && BY_JUDGE.split_whitespace().any(|judged| judged == kind),
        }
    }

    /// Returns the unsupported feature that prevents evaluating the assertion, if there is one.
    pub fn obstacle(&self) -> Option<&str> {
        let is_unknown = self.method() == Method::Nobody && !self.lacks_value();
        self.unsupported.as_deref().or(is_unknown.then_some(&self.kind)).filter(|_| !self.is_skipped())
    }

    /// Says why the assertion gets no verdict on any output, if that is so and it is not skipped.
    pub fn flaw(&self, language: Language) -> Option<String> {
        let (kind, value) = (&self.kind, &self.value);
        Some(match self.obstacle() {
            Some(what) => {
                say!(language, "`{what}` cannot be carried over from promptfoo", "无法从 promptfoo 沿用 `{what}`")
            }
            None if self.is_skipped() || !self.lacks_value() => return None,
            None if value.is_null() => say!(language, "`{kind}` needs a `value`", "`{kind}` 需要 `value`"),
            None => say!(
                language,
                "the `value` of `{kind}` must be text, which is its code or a `file://` name; put it in quotes",
                "`{kind}` 的 `value` 必须是文本，即代码或 `file://` 文件名；请给它加上引号"
            ),
        })
    }

    /// Returns the `file://` function that computes the assertion's value, if there is one.
    pub fn value_function(&self) -> Option<&str> {
        self.value.as_str().filter(|value| value.starts_with("file://"))
    }

    /// Returns the user scripts that run before the assertion is evaluated, or that evaluate it.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        let own = if self.method() == Method::Script { self.value.as_str() } else { self.value_function() };
        let of_context = self.context_transform.as_deref().filter(|_| self.uses_context());
        let all = [self.test_transform.as_deref(), self.transform.as_deref(), of_context, own];
        all.into_iter().flatten().filter(|_| self.method() != Method::Nobody)
    }

    pub fn runs_scripts(&self) -> bool {
        self.scripts().next().is_some()
    }

    pub fn uses_context(&self) -> bool {
        self.base().starts_with("context-")
    }

    /// Builds the judge question that replaces this assertion, using `value` as its value. The threshold is ignored
    /// because a judge gives no score.
    pub fn question(&self, value: &Value, language: Language) -> Question {
        let text = |value: &Value| Template::escape(value.as_str().map_or(value.to_string(), Into::into).trim());
        let (is_list, value) = match value {
            Value::Array(items) => (true, items.iter().map(|item| format!("\n- {}", text(item))).collect()),
            other => (false, text(other)),
        };
        let ask = match self.base() {
            "answer-relevance" => {
                say!(language, "Does the output answer what the prompt asks?", "输出是否回答了提示词所问的内容？")
            }
            "context-faithfulness" => {
                say!(
                    language,
                    "Is every claim in the output supported by the context?",
                    "输出中的每项陈述是否都有上下文依据？"
                )
            }
            "context-recall" => say!(
                language,
                "Does the retrieved context support every statement of this text? {value}",
                "检索到的上下文是否支持以下内容的每项陈述？{value}"
            ),
            "context-relevance" => say!(
                language,
                "Is most of the retrieved context needed to answer what the prompt asks?",
                "检索到的上下文是否大部分都是回答提示词所需要的？"
            ),
            "factuality" | "model-graded-factuality" => say!(
                language,
                "Do the facts in the output agree with this answer? It may say more or less. {value}",
                "输出中的事实是否与以下答案一致？内容可多可少。{value}"
            ),
            kind if kind.starts_with("similar") && is_list => {
                say!(
                    language,
                    "Does the output mean much the same as one of these? {value}",
                    "输出的意思是否与以下某一项大致相同？{value}"
                )
            }
            kind if kind.starts_with("similar") => {
                say!(
                    language,
                    "Does the output mean much the same as this? {value}",
                    "输出的意思是否与以下内容大致相同？{value}"
                )
            }
            _ if !self.is_negated() => return Question::direct(&value, language),
            _ => Question::direct(&value, language).ask,
        };
        Question::written(ask, if self.is_negated() { Expected::No } else { Expected::Yes })
    }

    pub fn describe(&self, language: Language) -> String {
        let kind = &self.kind;
        let asked = match (self.obstacle(), &self.value, self.threshold) {
            (Some(what), ..) => {
                return say!(
                    language,
                    "Cannot be carried over from promptfoo: {what}",
                    "无法从 promptfoo 沿用：{what}"
                );
            }
            _ if self.method() == Method::Judge => {
                self.question(&self.value, language).bind(&Default::default()).describe(language)
            }
            (_, Value::Null, None) => say!(language, "promptfoo's {kind}", "promptfoo 的 {kind}"),
            (_, value, threshold) => {
                let value = value.as_str().map_or_else(
                    || (!value.is_null()).then(|| excerpt(&value.to_string())),
                    |text| Some(excerpt(text)),
                );
                let terms =
                    Vec::from_iter(value.into_iter().chain(threshold.map(|limit| format!("threshold {limit}"))))
                        .join(", ");
                say!(language, "promptfoo's {kind}: {terms}", "promptfoo 的 {kind}：{terms}")
            }
        };
        match self.test_transform.as_ref().or(self.transform.as_ref()) {
            Some(_) => say!(language, "After its transform: {asked}", "经 transform 处理后：{asked}"),
            None => asked,
        }
    }

    pub fn family(&self) -> &'static str {
        match self.base() {
            _ if self.method() == Method::Judge => "judged",
            "is-json" | "contains-json" | "is-valid-openai-tools-call" => "format",
            "equals" | "levenshtein" => "values",
            "word-count" => "length",
            "latency" | "cost" => "effort",
            _ if self.method() == Method::Code => "wording",
            _ => "grader",
        }
    }
}
