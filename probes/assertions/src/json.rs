//! `is-json`, `contains-json`, and `equals` with a value that is a list or a map.

use std::path::Path;

use jsonschema::{Draft, Validator};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use specprobe_checks::say;
use specprobe_formats::promptfoo::js;
use specprobe_formats::yaml;
use specprobe_types::text::Language;

use crate::fact::{Fact, Found};
use crate::memo::Memo;

/// promptfoo looks no further than this for the end of an object.
const LONGEST_OBJECT: usize = 100_000;
/// The maximum number of bytes read while searching for objects, since each brace may start one.
const SEARCH_LIMIT: usize = 20 * LONGEST_OBJECT;

pub(crate) fn is_json(schema: &Value, output: &str, language: Language) -> Found {
    // `IgnoredAny` accepts what `JSON.parse` accepts: any depth, any exponent, and unpaired surrogates.
    match serde_json::from_str::<IgnoredAny>(output) {
        Err(cause) => Ok(Fact {
            holds: false,
            evidence: say!(language, "not valid JSON: {cause}", "不是有效的 JSON：{cause}"),
        }),
        Ok(_) if js::is_truthy(schema) => fits(schema, &parsed(output, language)?, language),
        Ok(_) => Ok(Fact { holds: true, evidence: say!(language, "valid JSON", "是有效的 JSON") }),
    }
}

pub(crate) fn equals(expected: &Value, output: &str, language: Language) -> Found {
    let validity = is_json(&Value::Null, output, language)?;
    Ok(match validity.holds && parsed(output, language)? == js::normalised(expected.clone()) {
        true => Fact { holds: true, evidence: say!(language, "the JSON is equal", "JSON 相等") },
        false if validity.holds => {
            Fact { holds: false, evidence: say!(language, "the JSON differs", "JSON 不相等") }
        }
        false => validity,
    })
}

pub(crate) fn contains_json(schema: &Value, output: &str, language: Language) -> Found {
    let mut fact = Fact { holds: false, evidence: say!(language, "no JSON object was found", "未找到 JSON 对象") };
    let (mut rest, mut read) = (output, 0);
    while let Some(start) = rest.find('{').filter(|_| !fact.holds) {
        let (object, length) = leading_object(&rest[start..]);
        read += length;
        if read > SEARCH_LIMIT + output.len() {
            return Err(say!(language, "the output has too many braces to search", "输出中的花括号过多，无法查找"));
        }
        rest = &rest[start + if object.is_some() { length } else { 1 }..];
        fact = match object {
            None => fact,
            Some(object) if js::is_truthy(schema) => fits(schema, &object, language)?,
            Some(_) => {
                Fact { holds: true, evidence: say!(language, "a JSON object was found", "找到了 JSON 对象") }
            }
        };
    }
    Ok(fact)
}

fn parsed(json: &str, language: Language) -> Result<Value, String> {
    let cannot = |cause| say!(language, "the JSON cannot be compared: {cause}", "无法比较此 JSON：{cause}");
    serde_json::from_str(json).map(js::normalised).map_err(cannot)
}

/// Returns the object at the start of a text, and the number of bytes read. As in promptfoo, it may be YAML, have `//`
/// comments, or lack its closing braces.
fn leading_object(text: &str) -> (Option<Value>, usize) {
    let text = &text[..text.floor_char_boundary(LONGEST_OBJECT)];
    let mut strict = serde_json::Deserializer::from_str(text).into_iter();
    if let Some(Ok(object)) = strict.next() {
        return (Some(js::normalised(object)), strict.byte_offset());
    }
    let mut depth = 0;
    let closes = |byte| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        depth == 0
    };
    let length = text.bytes().position(closes).map_or(text.len(), |last| last + 1);
    let closed = format!("{}{}", &text[..length], "}".repeat(depth));
    let loose = closed.split('\n').map(with_yaml_comment).collect::<Vec<_>>().join("\n");
    (yaml::loose(&loose).map(js::normalised), length)
}

/// Replaces a `//` that is outside quotes and URLs with `#`.
fn with_yaml_comment(line: &str) -> String {
    let (mut quote, mut before) = (None, ' ');
    for (at, c) in line.char_indices() {
        match (quote, c) {
            (Some(open), _) if c == open && before != '\\' => quote = None,
            (None, '"') => quote = Some(c),
            (None, '\'') if !before.is_ascii_alphabetic() => quote = Some(c),
            (None, '/') if line[at..].starts_with("//") => {
                let word = line[..at + 2].rsplit(js::is_space).next().unwrap_or_default();
                if !word.contains("://") {
                    return format!("{}#{}", &line[..at], &line[at + 2..]);
                }
            }
            _ => {}
        }
        before = c;
    }
    line.into()
}

fn fits(schema: &Value, value: &Value, language: Language) -> Found {
    static VALIDATORS: Memo<Result<Validator, String>> = Memo::new();
    let validator = VALIDATORS.get(&schema.to_string(), || validator(schema));
    let invalid = |cause| say!(language, "the schema is not valid: {cause}", "schema 无效：{cause}");
    Ok(match validator.as_ref().as_ref().map_err(invalid)?.validate(value) {
        Ok(()) => Fact { holds: true, evidence: say!(language, "the JSON fits the schema", "JSON 符合 schema") },
        Err(error) => {
            let (place, cause) = (error.instance_path().to_string().replace('/', "."), error.masked());
            let evidence = say!(
                language,
                "the JSON breaks the schema at ${place}: {cause}",
                "JSON 在 ${place} 处不符合 schema：{cause}"
            );
            Fact { holds: false, evidence }
        }
    })
}

fn validator(written: &Value) -> Result<Validator, String> {
    let mut schema = match written {
        Value::String(text) => yaml::from_str(Path::new(""), text).map_err(|problem| problem.message.to_string())?,
        other => other.clone(),
    };
    as_ajv_reads(&mut schema)?;
    let options = jsonschema::options().with_draft(Draft::Draft7).should_validate_formats(true);
    options.should_ignore_unknown_formats(false).build(&schema).map_err(|error| error.to_string())
}

/// Adapts a schema to match Ajv, promptfoo's validator, which supports `nullable`, applies the keywords next to a
/// `$ref`, and rejects unknown keywords.
fn as_ajv_reads(schema: &mut Value) -> Result<(), String> {
    const PLAIN: &str = "$comment $id $ref $schema const contentEncoding contentMediaType default deprecated description \
        enum examples exclusiveMaximum exclusiveMinimum format maxItems maxLength maxProperties maximum minItems \
        minLength minProperties minimum multipleOf nullable pattern propertyOrdering property_ordering readOnly \
        required title type uniqueItems writeOnly";
    let Value::Object(fields) = schema else { return Ok(()) };
    for (keyword, value) in fields.iter_mut() {
        match (keyword.as_str(), value) {
            ("$defs" | "definitions" | "dependencies" | "patternProperties" | "properties", Value::Object(named)) => {
                named.values_mut().try_for_each(as_ajv_reads)?;
            }
            ("allOf" | "anyOf" | "items" | "oneOf", Value::Array(parts)) => {
                parts.iter_mut().try_for_each(as_ajv_reads)?
            }
            (
                "additionalItems"
                | "additionalProperties"
                | "contains"
                | "else"
                | "if"
                | "items"
                | "not"
                | "propertyNames"
                | "then",
                part,
            ) => as_ajv_reads(part)?,
            _ if PLAIN.split_whitespace().any(|plain| plain == keyword) => {}
            _ => return Err(format!("`{keyword}`")),
        }
    }
    if fields.get("nullable") == Some(&Value::Bool(true))
        && let Some(kinds) = fields.get_mut("type")
    {
        let listed = kinds.as_array().cloned().unwrap_or_else(|| vec![kinds.clone()]);
        *kinds = listed.into_iter().filter(|kind| kind != "null").chain(["null".into()]).collect();
    }
    if let Some(reference) = fields.shift_remove("$ref")
        && let Value::Array(parts) = fields.entry("allOf").or_insert(json!([]))
    {
        parts.push(json!({"$ref": reference}));
    }
    Ok(())
}
