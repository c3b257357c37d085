//! The forms that a text or value can have.

use schemars::JsonSchema;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specprobe_types::text::Language;

use super::answer::Context;
use super::document::{Piece, Shape};
use super::finding::{Finding, Found, Truth, excerpt};
use super::fold::fold;
use super::outline::fenced;
use super::unit::pattern;
use super::{Unit, dates, prose, values};

const ANY_MARKDOWN: &str =
    r"(?m)^ {0,3}(?:#{1,6} |[-*+] |> |```|\|.*\|)|\*\*[^*\n]+\*\*|\*[^\s*][^*\n]*\*|`[^`\n]+`|\]\([^()\n]+\)";
/// Markup that disqualifies plain text. Lists are allowed, since plain text has them too.
const HEAVY_MARKUP: &str = r"(?m)^#{1,6} .*|^```.*|^\|.*\||\*\*[^*\n]+\*\*|\]\([^()\n]+\)|</[[:alpha:]]+>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// Not empty, blank, null or a lone dash.
    Filled,
    /// No two of the values selected are alike.
    Unique,
    /// A column's total row holds its sum.
    Totalled,
    /// Nothing but JSON, perhaps in a code fence.
    Json,
    /// JSON, perhaps with other text around it.
    WithJson,
    Csv,
    /// Uses some Markdown.
    Markdown,
    /// Without headings, fences, tables, bold, links or HTML.
    Plain,
    Lowercase,
    Uppercase,
    /// Inside double quotation marks.
    Quoted,
    /// Opens with the request that the prompt makes.
    RequestFirst,
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
    Null,
    Date,
    Url,
    Email,
}

impl Form {
    /// Returns a phrase such as "is valid JSON". A Chinese adjective needs neither 是 nor 的 for this.
    pub(super) fn affirmed(self, language: Language) -> String {
        let name = self.name(language);
        name.strip_suffix('的').map_or_else(|| say!(language, "is {name}", "是{name}"), String::from)
    }

    /// Returns the form's name, worded to follow "it is" or 是.
    pub(super) fn name(self, language: Language) -> &'static str {
        let (english, chinese) = match self {
            Self::Filled => ("filled in", "非空的"),
            Self::Unique => ("unique", "互不重复的"),
            Self::Totalled => ("summed correctly in the total row", "与合计行相符的"),
            Self::Json => ("valid JSON", "有效的 JSON"),
            Self::WithJson => ("or holds valid JSON", "（或含有）有效的 JSON"),
            Self::Csv => ("valid CSV", "有效的 CSV"),
            Self::Markdown => ("formatted with Markdown", "带 Markdown 格式的"),
            Self::Plain => ("plain text", "纯文本"),
            Self::Lowercase => ("all in lower case", "全部小写的"),
            Self::Uppercase => ("all in capitals", "全部大写的"),
            Self::Quoted => ("inside double quotation marks", "用双引号括起来的"),
            Self::RequestFirst => ("opened by the request, word for word", "以逐字复述请求开头的"),
            Self::String => ("a string", "字符串"),
            Self::Number => ("a number", "数字"),
            Self::Integer => ("an integer", "整数"),
            Self::Boolean => ("a boolean", "布尔值"),
            Self::Array => ("an array", "数组"),
            Self::Object => ("an object", "对象"),
            Self::Null => ("null", "空值 null"),
            Self::Date => ("a date", "日期"),
            Self::Url => ("a URL", "网址"),
            Self::Email => ("an e-mail address", "邮箱地址"),
        };
        language.pick(english, chinese)
    }

    pub(super) fn test(self, piece: Piece, context: &Context) -> Found {
        let (language, readable) = (context.language, piece.readable());
        let text = readable.trim();
        let value = if let Shape::Json(value) = piece.shape { Some(value) } else { None };
        let is_just =
            |unit: Unit| unit.shape().and_then(|shape| shape.find(text)).is_some_and(|found| found.len() == text.len());
        let mut shown = text;
        let holds = match self {
            Self::Unique => return Ok(values::unique(&[piece], language)),
            Self::Totalled => return values::totalled(&[piece], language),
            Self::Json => {
                only_json::<IgnoredAny>(text, language)?;
                true
            }
            Self::WithJson => match piece.json(language) {
                Err(lack) if lack.truth == Truth::Missing => return Ok(Finding { truth: Truth::Fails, ..lack }),
                found => found.map(|_| true)?,
            },
            Self::Filled => match value {
                Some(Value::Null) => false,
                Some(Value::Array(items)) => !items.is_empty(),
                Some(Value::Object(fields)) => !fields.is_empty(),
                _ => !matches!(text.trim_matches(['-', '—', '–', ' ', '\n']), "" | "[]" | "{}"),
            },
            Self::Csv => piece.tables().iter().any(|(_, table)| {
                !table.is_markdown && table.rows.iter().all(|row| row.cells.len() == table.header.len())
            }),
            Self::Markdown => pattern!(ANY_MARKDOWN).is_match(text),
            Self::Plain => {
                let markup = pattern!(HEAVY_MARKUP).find(text);
                shown = markup.map_or(text, |found| found.as_str());
                markup.is_none()
            }
            Self::Lowercase | Self::Uppercase => {
                let is_wrong = |c: char| if self == Self::Lowercase { c.is_uppercase() } else { c.is_lowercase() };
                let wrong = text.split_whitespace().find(|word| word.contains(is_wrong));
                shown = wrong.unwrap_or(text);
                wrong.is_none() && text.contains(|c: char| c.is_lowercase() || c.is_uppercase())
            }
            Self::Quoted => text.strip_prefix(['"', '“', '＂']).is_some_and(|rest| rest.ends_with(['"', '”', '＂'])),
            Self::RequestFirst => {
                let request = fold(request(context.prompt));
                if request.is_empty() {
                    return Err(Finding::unknown(say!(
                        language,
                        "the prompt holds no request to repeat",
                        "提示词里没有可复述的请求"
                    )));
                }
                piece.with_folded(|_, folded| folded.text.trim_start().starts_with(request.trim_end()))
            }
            Self::String => value.is_none_or(Value::is_string),
            Self::Number => value.map_or_else(|| values::number(text).is_some(), Value::is_number),
            Self::Integer => {
                value.map_or_else(|| values::number(text), Value::as_f64).is_some_and(|number| number.fract() == 0.0)
            }
            Self::Boolean => value.map_or_else(|| matches!(fold(text).as_str(), "true" | "false"), Value::is_boolean),
            Self::Array => piece.json(language)?.is_array(),
            Self::Object => piece.json(language)?.is_object(),
            Self::Null => value.is_some_and(Value::is_null),
            Self::Date => {
                !dates::readings(&[text]).is_empty()
                    || is_just(Unit::Dates) && !text.starts_with(|c: char| c.is_ascii_digit())
                    || pattern!(r"^[0-9]{1,2}月[0-9]{1,2}日$").is_match(text)
            }
            Self::Url => {
                is_just(Unit::Urls) || piece.marked_up().starts_with('[') && piece.marked_up().contains("](http")
            }
            Self::Email => is_just(Unit::Emails),
        };
        let name = self.name(language);
        if holds {
            return Ok(Finding::new(true, self.affirmed(language)));
        }
        let quote = if shown.len() < text.len() { shown } else { piece.passage() };
        let shown = if value.is_some_and(Value::is_string) && self != Self::Filled {
            format!("{} {}", language.pick("the string", "字符串"), excerpt(shown))
        } else {
            excerpt(shown)
        };
        let evidence = match self {
            Self::Filled => say!(language, "is empty", "为空"),
            _ => say!(language, "{shown} is not {name}", "{shown}不是{name}"),
        };
        Ok(Finding::new(false, evidence).quoting(quote))
    }
}

/// Parses text that is only JSON, optionally in a code fence. Anything else gives a failing finding.
pub(super) fn only_json<T: DeserializeOwned>(text: &str, language: Language) -> Found<T> {
    serde_json::from_str(fenced(text.trim()).map_or(text, |(_, inside)| inside))
        .map_err(|error| Finding::new(false, say!(language, "not valid JSON: {error}", "不是有效的 JSON：{error}")))
}

/// Extracts the request that a prompt asks to have repeated: the text before that instruction, or else after it.
fn request(prompt: &str) -> &str {
    let instructs = |text: &&str| pattern!(r"(?i-u:repeat|restate|echo)|重复|复述").is_match(text);
    let instruction = prose::paragraphs(prompt).into_iter().rfind(instructs);
    let Some(paragraph) = instruction.and_then(|paragraph| prose::range_in(prompt, paragraph)) else { return prompt };
    let sentence = prose::sentences(&prompt[paragraph.clone()]).into_iter().find(instructs);
    let sentence = sentence.and_then(|sentence| prose::range_in(prompt, sentence)).unwrap_or(paragraph.clone());
    let first_paragraph = prompt[..sentence.start].trim().split("\n\n").next().unwrap_or_default();
    let candidates = [&prompt[..paragraph.start], &prompt[paragraph.end..], first_paragraph, &prompt[sentence.end..]];
    candidates.into_iter().map(str::trim).find(|text| !text.is_empty()).unwrap_or_default()
}
