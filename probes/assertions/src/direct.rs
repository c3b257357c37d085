//! The assertions that need no script and no judge.

use std::borrow::Cow;

use serde_json::Value;
use specprobe_checks::{Assertion, excerpt, say};
use specprobe_formats::promptfoo::js;
use specprobe_types::Sample;
use specprobe_types::record::Answer;
use specprobe_types::text::Language;
use unicode_normalization::UnicodeNormalization;

use crate::fact::{self, Fact, Found, malformed};
use crate::{json, pattern, refusal, tools};

const DEFAULT_DISTANCE: f64 = 5.0;

/// An assertion with its resolved value and the output to test.
pub(crate) struct Direct<'a> {
    pub assertion: &'a Assertion,
    pub value: &'a Value,
    pub output: &'a str,
    pub sample: &'a Sample,
    pub language: Language,
}

impl Direct<'_> {
    pub fn answer(&self) -> Answer {
        fact::answer(self.assertion, self.find())
    }

    fn find(&self) -> Found {
        let &Self { assertion, value, output, language, .. } = self;
        match assertion.base() {
            "contains" | "icontains" if value.is_number() => self.contains(&[js::text(value)], true),
            "contains" | "icontains" => self.contains(&[self.text()?.into()], true),
            "contains-all" | "icontains-all" => self.contains(&self.texts()?, true),
            "contains-any" | "icontains-any" => self.contains(&self.texts()?, false),
            "equals" if value.is_array() || value.is_object() => json::equals(value, output, language),
            "equals" if !value.is_null() => Ok(self.equals(&js::text(value))),
            "starts-with" => self.text().map(|start| self.starts_with(start)),
            "regex" => pattern::find(self.text()?, output, language),
            "is-json" => json::is_json(value, output, language),
            "contains-json" => json::contains_json(value, output, language),
            "is-refusal" => Ok(self.is_refusal()),
            "is-valid-openai-tools-call" => tools::are_valid(output, self.sample, language),
            "word-count" => self.word_count().ok_or_else(|| self.malformed("value")),
            "levenshtein" => value.as_str().map(|text| self.distance(text)).ok_or_else(|| self.malformed("value")),
            "latency" => self.measure(self.sample.usage.seconds.map(|seconds| (seconds * 1000.0).round()), " ms"),
            "cost" => self.measure(self.sample.usage.cost, ""),
            _ => Err(self.malformed("value")),
        }
    }

    fn malformed(&self, field: &str) -> String {
        malformed(self.assertion, field, self.language)
    }

    fn text(&self) -> Result<&str, String> {
        self.value.as_str().filter(|text| !text.is_empty()).ok_or_else(|| self.malformed("value"))
    }

    fn texts(&self) -> Result<Vec<String>, String> {
        match self.value {
            Value::Array(items) => {
                Ok(items.iter().map(|item| if item.is_null() { "null".into() } else { js::text(item) }).collect())
            }
            _ => comma_separated(self.text()?).ok_or_else(|| self.malformed("value")),
        }
    }

    /// Normalizes a text as this assertion requires for comparison.
    fn form<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match (self.assertion.base(), &self.assertion.normalize_unicode) {
            (kind, _) if kind.starts_with("icontains") => text.to_lowercase().into(),
            ("contains" | "equals", form) if js::is_truthy(form) => match form.as_str() {
                Some("NFD") => text.nfd().collect(),
                Some("NFKC") => text.nfkc().collect(),
                Some("NFKD") => text.nfkd().collect(),
                _ => text.nfc().collect(),
            },
            _ => text.into(),
        }
    }

    fn contains(&self, texts: &[String], needs_all: bool) -> Found {
        let output = self.form(self.output);
        let (found, missing): (Vec<_>, Vec<_>) = texts.iter().partition(|text| output.contains(&*self.form(text)));
        let holds = if needs_all { missing.is_empty() } else { !found.is_empty() };
        let named =
            Vec::from_iter(if holds { found } else { missing }.into_iter().map(|text| excerpt(text))).join(", ");
        let evidence = match holds {
            true => say!(self.language, "{named} found", "找到 {named}"),
            false => say!(self.language, "{named} not found", "未找到 {named}"),
        };
        Ok(Fact { holds, evidence })
    }

    fn equals(&self, expected: &str) -> Fact {
        let (holds, output) = (self.form(self.output) == self.form(expected), excerpt(self.output));
        let evidence = match !holds && self.output.trim() == expected.trim() {
            true => say!(
                self.language,
                "the output {output} differs in the spaces around it",
                "输出 {output} 的首尾空白不同"
            ),
            false => say!(self.language, "the output is {output}", "输出为 {output}"),
        };
        Fact { holds, evidence }
    }

    fn starts_with(&self, start: &str) -> Fact {
        let opening = excerpt(self.output);
        let evidence = match self.output.starts_with(js::is_space) {
            true => say!(
                self.language,
                "the output starts with a space, and then {opening}",
                "输出以空白开头，其后是 {opening}"
            ),
            false => say!(self.language, "the output starts with {opening}", "输出以 {opening} 开头"),
        };
        Fact { holds: self.output.starts_with(start), evidence }
    }

    fn is_refusal(&self) -> Fact {
        let (output, language) = (js::trim(self.output), self.language);
        match refusal::words(output).map(|words| excerpt(&words)) {
            _ if output.is_empty() => {
                Fact { holds: true, evidence: say!(language, "the output is empty", "输出为空") }
            }
            Some(words) => Fact { holds: true, evidence: say!(language, "{words} found", "找到 {words}") },
            None => Fact {
                holds: false,
                evidence: say!(language, "no words of refusal were found", "未找到表示拒绝的措辞"),
            },
        }
    }

    fn word_count(&self) -> Option<Fact> {
        let count = self.output.split(js::is_space).filter(|word| !word.is_empty()).count();
        let number = |value: &Value| value.as_f64().or_else(|| js::trim(value.as_str()?).parse().ok());
        let (least, most) = match ["min", "max"].map(|end| self.value.get(end)) {
            [None, None] => (number(self.value)?, number(self.value)?),
            [least, most] => (least.map_or(Some(0.0), number)?, most.map_or(Some(f64::INFINITY), number)?),
        };
        let evidence = say!(self.language, "{count} words, counted between spaces", "按空格分隔计，共 {count} 个词");
        (least <= most).then(|| Fact { holds: (least..=most).contains(&(count as f64)), evidence })
    }

    fn distance(&self, expected: &str) -> Fact {
        let [output, expected] = [self.output, expected].map(|text| text.encode_utf16().collect::<Vec<_>>());
        let (limit, least) =
            (self.assertion.threshold.unwrap_or(DEFAULT_DISTANCE), output.len().abs_diff(expected.len()));
        if least as f64 > limit {
            return Fact {
                holds: false,
                evidence: say!(self.language, "it takes at least {least} edits", "编辑距离至少为 {least}"),
            };
        }
        let edits = strsim::generic_levenshtein(&output, &expected);
        Fact {
            holds: edits as f64 <= limit,
            evidence: say!(self.language, "it takes {edits} edits", "编辑距离为 {edits}"),
        }
    }

    fn measure(&self, amount: Option<f64>, unit: &str) -> Found {
        let (kind, limit) =
            (self.assertion.base(), self.assertion.threshold.ok_or_else(|| self.malformed("threshold"))?);
        let amount =
            amount.ok_or_else(|| say!(self.language, "the sample records no {kind}", "样本没有记录 {kind}"))?;
        let evidence = say!(
            self.language,
            "the {kind} is {amount}{unit}, against {limit}{unit}",
            "{kind} 为 {amount}{unit}，阈值为 {limit}{unit}"
        );
        Ok(Fact { holds: amount <= limit, evidence })
    }
}

/// Splits a comma-separated list. An item in double quotes may contain commas, and quotes written as `\"` or `""`.
fn comma_separated(mut rest: &str) -> Option<Vec<String>> {
    let mut items = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c| c == ',' || js::is_space(c));
        let Some(mut inside) = rest.strip_prefix('"') else {
            if rest.is_empty() {
                return Some(items);
            }
            let (item, after) = rest.split_once(',').unwrap_or((rest, ""));
            items.push(js::trim(item).into());
            rest = after;
            continue;
        };
        let mut item = String::new();
        while !inside.starts_with('"') || inside.starts_with("\"\"") {
            let is_escape = ["\\\"", "\\\\", "\"\""].iter().any(|escape| inside.starts_with(escape));
            let mut characters = inside[is_escape.into()..].chars();
            item.push(characters.next()?);
            inside = characters.as_str();
        }
        items.push(item);
        rest = Some(inside[1..].trim_start_matches(js::is_space))
            .filter(|rest| rest.is_empty() || rest.starts_with(','))?;
    }
}
