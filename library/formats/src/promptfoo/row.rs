//! Reads a test from a table row. Columns are variables, except for special ones that start with two underscores.

use serde_json::{Map, Value, json};

use super::js;

/// The assertion types that a cell can name. A cell that starts with any other word is an `equals` assertion.
const KINDS: &str = "agent-rubric answer-relevance bleu classifier contains contains-all contains-any contains-html \
    contains-json contains-sql contains-xml context-faithfulness context-recall context-relevance \
    conversation-relevance cost equals factuality finish-reason g-eval gleu guardrails icontains icontains-all \
    icontains-any is-html is-json is-refusal is-sql is-valid-function-call is-valid-openai-function-call \
    is-valid-openai-tools-call is-xml javascript latency levenshtein llm-rubric meteor model-graded-closedqa \
    model-graded-factuality moderation perplexity perplexity-score pi python regex rouge-l rouge-n rouge-s ruby \
    search-rubric similar similar:cosine similar:dot similar:euclidean skill-used starts-with tool-call-f1 \
    trace-error-spans trace-span-count trace-span-duration trajectory:goal-success trajectory:step-count \
    trajectory:tool-args-match trajectory:tool-sequence trajectory:tool-used webhook word-count";

pub(super) fn is_kind(name: &str) -> bool {
    KINDS.split_whitespace().any(|kind| kind == name.trim_start_matches("not-"))
}

/// Converts a row to a test, in the form that a configuration would use.
pub(super) fn test<'a>(cells: impl Iterator<Item = (&'a str, &'a str)>) -> Value {
    let mut test = json!({"vars": {}, "options": {}, "metadata": {}});
    let (mut assertions, mut thresholds) = (Vec::new(), Map::new());
    for (column, cell) in cells {
        let (column, is_blank) = (js::trim(column), js::trim(cell).is_empty());
        let Some(special) = column.strip_prefix("__") else {
            test["vars"][column] = cell.into();
            continue;
        };
        match special.split_once(':').unwrap_or((special, "")) {
            _ if is_blank => {}
            (name, _) if name.to_lowercase().starts_with("expected") => assertions.push(assertion(js::trim(cell))),
            (name @ ("prefix" | "suffix"), _) => test["options"][name] = cell.into(),
            (name @ ("description" | "providerOutput"), _) => test[name] = cell.into(),
            ("threshold", _) => test["threshold"] = number(cell).into(),
            ("metadata", name) => match name.strip_suffix("[]") {
                Some(name) => test["metadata"][name] = unescaped_list(cell),
                None => test["metadata"][name] = cell.into(),
            },
            ("config", name) => {
                let position = name.strip_prefix("__expected").and_then(|name| name.strip_suffix(":threshold"));
                let position = position.map(|position| if position.is_empty() { "1" } else { position });
                thresholds.extend(position.map(|position| (position.into(), number(cell).into())));
            }
            ("metric", _) => {}
            _ => test["vars"][column] = cell.into(),
        }
    }
    for (assertion, position) in assertions.iter_mut().zip(1..) {
        if let Some(threshold) = thresholds.remove(&position.to_string()) {
            assertion["threshold"] = threshold;
        }
    }
    test["assert"] = assertions.into();
    test
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}

/// Splits a list in which `\,` stands for a comma.
fn unescaped_list(cell: &str) -> Value {
    cell.replace("\\,", "\0").split(',').map(|item| js::trim(item).replace('\0', ",")).collect()
}

/// Reads a cell such as `not-icontains: sorry` or `levenshtein(3):Paris`.
fn assertion(cell: &str) -> Value {
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| cell.strip_prefix(prefix)).map(js::trim);
    let is_file_of = |extensions: &[&str]| {
        let ends_so = |extension: &&str| cell.ends_with(extension) || cell.contains(&format!("{extension}:"));
        (cell.starts_with("file://") && extensions.iter().any(ends_so)).then_some(cell)
    };
    let short_forms = [
        ("javascript", after(&["fn:", "eval:"]).or(is_file_of(&[".js", ".cjs", ".mjs", ".ts"]))),
        ("python", is_file_of(&[".py"])),
        ("llm-rubric", after(&["grade:"])),
    ];
    match short_forms.into_iter().find(|(_, value)| value.is_some()) {
        Some((kind, value)) => json!({"type": kind, "value": value}),
        None => named_assertion(cell).unwrap_or_else(|| json!({"type": "equals", "value": cell})),
    }
}

fn named_assertion(cell: &str) -> Option<Value> {
    let named = cell.strip_prefix("not-").unwrap_or(cell);
    let reading = |kind: &'static str| {
        let rest = named.strip_prefix(kind)?;
        let written_type = &cell[..cell.len() - rest.len()];
        let (threshold, rest) = match rest.strip_prefix('(') {
            Some(inside) => inside.split_once(')').and_then(|(inside, rest)| Some((Some(number(inside)?), rest)))?,
            None => (None, rest),
        };
        let value = if rest.is_empty() { None } else { Some(js::trim(rest.strip_prefix(':')?)) };
        let threshold = threshold.or(["cost", "latency", "levenshtein"].contains(&kind).then_some(0.75));
        Some((kind.len(), json!({"type": written_type, "value": value, "threshold": threshold})))
    };
    KINDS.split_whitespace().filter_map(reading).max_by_key(|(length, _)| *length).map(|(_, assertion)| assertion)
}
