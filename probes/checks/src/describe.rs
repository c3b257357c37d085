//! Describes a check in plain words.

use specprobe_types::text::Language;

use super::{Bounds, Calls, Check, Form, Order, Step, Test};

impl Check {
    /// Returns a sentence that states what the check requires.
    pub fn describe(&self, language: Language) -> String {
        let phrase = self.phrase(false, language);
        let mut letters = phrase.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    pub(super) fn phrase(&self, is_negated: bool, language: Language) -> String {
        // `if_tools` only decides whether to ask a judge, so it is not part of the requirement.
        let scope: Vec<_> = self.scope.iter().filter(|step| !matches!(step, Step::IfTools(_))).cloned().collect();
        if scope.is_empty() {
            return self.test.phrase(is_negated, language);
        }
        let scope = places(&scope, language.pick(" › ", "中的"), language);
        let test = self.test.phrase(false, language);
        // In Chinese the scope is the subject of the sentence, so a colon is needed only before several tests.
        let joint = match self.test {
            Test::All(_) | Test::Any(_) | Test::AtLeast { .. } => "：",
            Test::Value(_) | Test::Sum(_) | Test::Dated(_) | Test::DateFormat(_) | Test::Language(_) => "的",
            _ => "",
        };
        match is_negated {
            true => say!(language, "not ({scope}: {test})", "并非（{scope}{joint}{test}）"),
            false => say!(language, "{scope}: {test}", "{scope}{joint}{test}"),
        }
    }
}

fn places(steps: &[Step], joint: &str, language: Language) -> String {
    steps.iter().map(|step| step.describe(language)).collect::<Vec<_>>().join(joint)
}

impl Test {
    fn phrase(&self, is_negated: bool, language: Language) -> String {
        let comma = language.pick(", ", "、");
        let joined = |checks: &[Check], english, chinese| {
            checks
                .iter()
                .map(|check| check.phrase(false, language))
                .collect::<Vec<_>>()
                .join(language.pick(english, chinese))
        };
        let verb = |plain: [&'static str; 2], negated: [&'static str; 2]| {
            let [english, chinese] = if is_negated { negated } else { plain };
            language.pick(english, chinese)
        };
        let (is, has) = (verb(["is", "是"], ["is not", "不是"]), verb(["has", "有"], ["does not have", "没有"]));
        let amount = |bounds: &Bounds, english, chinese| match language {
            Language::English => format!("{english} {}", bounds.describe(false, language)),
            Language::Chinese => format!("{chinese}{}", bounds.in_chinese("为", false)),
        };
        let gap = language.pick(" ", "");
        let listed = |calls: &[Calls], joint| {
            calls.iter().map(|call| call.describe_one(language)).collect::<Vec<_>>().join(joint)
        };
        let plain = match self {
            Self::Not(check) => return check.phrase(!is_negated, language),
            Self::Contains(text) => {
                return format!("{}{gap}{text}", verb(["contains", "包含"], ["does not contain", "不包含"]));
            }
            Self::Mentions(text) => {
                let contains = verb(["contains", "包含"], ["does not contain", "不包含"]);
                return say!(language, "{contains} {text} in any form", "{contains}{text}（含词形变化）");
            }
            Self::Equals(text) => return say!(language, "{is} exactly {text}", "{is}{text}（区分大小写）"),
            Self::StartsWith(text) => {
                let starts = verb(["starts with", "以"], ["does not start with", "不以"]);
                return say!(language, "{starts} {text}", "{starts}{text}开头");
            }
            Self::EndsWith(text) => {
                let ends = verb(["ends with", "以"], ["does not end with", "不以"]);
                return say!(language, "{ends} {text}", "{ends}{text}结尾");
            }
            Self::Matches(pattern) => {
                return format!("{} /{}/", verb(["matches", "匹配"], ["does not match", "不匹配"]), pattern.as_str());
            }
            Self::Has(steps) if steps.len() == 1 || !is_negated => {
                return format!("{has}{gap}{}", places(steps, comma, language));
            }
            Self::Is(Form::Filled) => return verb(["is not empty", "不为空"], ["is empty", "为空"]).into(),
            Self::Is(form) if is_negated => return format!("{is}{gap}{}", form.name(language)),
            Self::Is(form) => return form.affirmed(language),
            Self::OneOf(options) => {
                let listed = options.iter().map(ToString::to_string).collect::<Vec<_>>().join(comma);
                return if options.len() == 1 {
                    format!("{is}{gap}{listed}")
                } else {
                    say!(language, "{is} one of {listed}", "{is}{listed}之一")
                };
            }
            Self::Has(steps) => format!("{}{}", language.pick("has ", "有"), places(steps, comma, language)),
            Self::All(parts) => joined(parts, " and ", "，且"),
            Self::Any(parts) => joined(parts, " or ", "，或"),
            Self::AtLeast { count, of } => {
                let parts = joined(of, "; ", "；");
                say!(language, "at least {count} of: {parts}", "至少满足 {count} 项：{parts}")
            }
            Self::Count(count) => {
                let (low, high) = count.bounds.range(true);
                let unit = count.of.name(low.max(if high.is_finite() { high } else { low }) != 1.0, language);
                let (bounds, noun) = (count.bounds.describe(true, language), count.of.noun(language));
                let counted = match high == 0.0 {
                    true => say!(language, "has no {unit}", "没有{noun}"),
                    false => language.pick(
                        format!("has {bounds} {unit}"),
                        format!("{} {unit}", count.bounds.in_chinese("有", true)),
                    ),
                };
                match count.filter.as_ref().map(|filter| filter.phrase(false, language)) {
                    Some(filter) if count.filter.as_ref().is_some_and(|filter| !filter.scope.is_empty()) => {
                        say!(language, "{counted} with {filter}", "{counted}满足：{filter}")
                    }
                    Some(filter) => say!(language, "{counted} where it {filter}", "{counted}满足：{filter}"),
                    None => counted,
                }
            }
            Self::InOrder(steps) => {
                format!("{}{}", language.pick("in this order: ", "顺序为："), places(steps, " → ", language))
            }
            Self::Consecutive(steps) => format!(
                "{}{}",
                language.pick("one right after another: ", "依次紧邻："),
                places(steps, " → ", language)
            ),
            Self::HasOnly(steps) => {
                format!("{}{}", language.pick("has none but ", "只能有"), places(steps, comma, language))
            }
            Self::Dated(period) => format!("{}{}", language.pick("is dated ", "日期"), period.describe(language)),
            Self::Value(bounds) => amount(bounds, "is", "值"),
            Self::Sum(bounds) => amount(bounds, "adds up to", "总和"),
            Self::Sorted(Order::Ascending) => say!(language, "is in ascending order", "按升序排列"),
            Self::Sorted(Order::Descending) => say!(language, "is in descending order", "按降序排列"),
            Self::Sorted(Order::Either) => say!(language, "is sorted, up or down", "按升序或降序排列"),
            Self::DateFormat(layout) => say!(language, "has its dates as {layout}", "日期格式为{layout}"),
            Self::OnlyPunctuation(marks) => say!(language, "has no punctuation but “{marks}”", "只使用标点“{marks}”"),
            Self::Language(output_language) => {
                format!("{}{}", language.pick("is written in ", "语言为"), output_language.name(language))
            }
            Self::Schema(_) => say!(language, "fits the JSON Schema", "符合给定的 JSON Schema"),
            Self::EqualsJson(json) => {
                format!("{}{}", language.pick("is the same JSON as ", "JSON 等于 "), json.shown())
            }
            Self::Label(label) => say!(language, "gives the label {label}", "给出的标签是{label}"),
            Self::Near(near) => near.describe(language),
            Self::Calls(calls) => return calls.describe(is_negated, language),
            Self::CallsOnly(calls) => {
                let allowed = listed(calls, comma);
                say!(language, "calls no tool but {allowed}", "不调用{allowed}以外的工具")
            }
            Self::CallsInOrder(calls) => {
                format!("{}{}", language.pick("calls in this order: ", "依次调用"), listed(calls, " → "))
            }
            Self::CallsExactly(calls) => format!(
                "{}{}",
                language.pick("makes just these calls, in any order: ", "恰好有这些调用（顺序不限）："),
                listed(calls, comma)
            ),
            Self::Usage(limit) => limit.describe(language),
        };
        if is_negated { say!(language, "not ({plain})", "并非（{plain}）") } else { plain }
    }
}
