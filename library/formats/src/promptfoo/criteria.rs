//! A test's assertions as criteria. Each carries its assertion as its check, with the variables filled in.

use std::path::Path;

use serde_json::{Map, Value, json};
use specprobe_messages::{line, tr};
use specprobe_types::{Criterion, InlineCheck, MASK, Problem, Template, Variable, text};

use super::about::{self, Combination};
use super::files::{Code, Files, is_document};
use super::located::{Located, Obstacle, Place};
use super::nunjucks::Nunjucks;
use super::vars::size_of_value;
use super::written::UNSUPPORTED;
use super::{credentials, js};
use crate::native::is_dialogue_key;

/// The key of a criterion's check under which an assertion stands.
pub const CHECK_KEY: &str = "promptfoo";
/// The fields of an assertion that bear on its verdict, beside `type`, `value` and `transform`.
const FIELDS: [&str; 4] = ["threshold", "contextTransform", "normalizeUnicode", "config"];
const TEXT_WIDTH: usize = 160;

/// Makes the criteria of one combination of a test's variables.
pub(super) struct Criteria<'a> {
    pub of: Combination<'a>,
    /// The line of the configuration from which a test in another file is reached.
    pub entry: &'a Place,
}

impl Criteria<'_> {
    pub fn read(&self, files: &mut Files) -> Result<Vec<Criterion>, Problem> {
        let mut criteria = Vec::new();
        self.add_all(self.of.test, &mut criteria, files)?;
        for key in [UNSUPPORTED, "assertScoringFunction"] {
            if let Some(what) = self.of.test.get(key) {
                let name = if key == UNSUPPORTED { js::text(&what.to_json()) } else { key.into() };
                criteria.push(self.unsupported(&what.place.obstacle(name)));
            }
        }
        Ok(criteria)
    }

    /// Adds the assertions of a test or of a set. Each has a verdict, but a threshold on their weighted scores has none.
    fn add_all(&self, set: &Located, criteria: &mut Vec<Criterion>, files: &mut Files) -> Result<(), Problem> {
        for entry in set.each("assert") {
            let entry = if entry.as_str().is_some() { &files.inlined(entry)? } else { entry };
            for assertion in entry.items() {
                match (assertion.text("type"), assertion.text("$ref")) {
                    (Some("assert-set"), _) => self.add_all(assertion, criteria, files)?,
                    (Some(kind), _) => criteria.push(self.criterion(kind, assertion, files)?),
                    (None, Some(reference)) => {
                        return Err(assertion.place.problem(tr!(promptfoo_reference_unknown, reference)));
                    }
                    (None, None) => return Err(assertion.place.problem(tr!(promptfoo_assertion_without_type))),
                }
            }
        }
        if let Some(threshold) = set.get("threshold").filter(|_| !set.each("assert").is_empty()) {
            criteria.push(self.unsupported(&threshold.place.obstacle(format!("threshold: {}", threshold.to_json()))));
        }
        Ok(())
    }

    fn criterion(&self, kind: &str, assertion: &Located, files: &mut Files) -> Result<Criterion, Problem> {
        let written = match assertion.get("value").map(Located::to_json).unwrap_or_default() {
            // A webhook is never called, so the keys in its address are not needed.
            Value::String(address) if kind.ends_with("webhook") => credentials::masked(address).into(),
            value => value,
        };
        let mut check = Map::from_iter([("type".into(), kind.into()), ("value".into(), written.clone())]);
        check.extend(FIELDS.iter().filter_map(|&key| Some((key.into(), assertion.get(key)?.to_json()))));
        check.extend(
            assertion
                .get("weight")
                .map(Located::to_json)
                .filter(|weight| weight == 0)
                .map(|zero| ("weight".into(), zero)),
        );
        let options = self.of.test.get("options");
        let of_test = options.and_then(|options| options.text("transform").or(options.text("postprocess")));
        if let Some(own) = assertion.text("transform") {
            check.insert("transform".into(), own.into());
        }
        // It is named by what is written, so that it is the same criterion in every test that has it.
        let id = format!("c{}", &text::fingerprint(json!(check).to_string())[..9]);
        check.extend(of_test.map(|transform| ("testTransform".into(), transform.into())));

        let rubric_prompt = assertion.get("rubricPrompt").or(options.and_then(|options| options.get("rubricPrompt")));
        let rubric_prompt =
            rubric_prompt.filter(|_| kind.ends_with("llm-rubric")).map(|it| files.inlined(it)).transpose()?;
        match self.value(&written, &assertion.place, files)? {
            // Such a prompt is the whole question, and wants a reply in promptfoo's own form.
            _ if rubric_prompt
                .is_some_and(|prompt| written.is_null() || !prompt.to_json().to_string().contains("rubric")) =>
            {
                check.insert(UNSUPPORTED.into(), "rubricPrompt".into())
            }
            Ok(value) => check.insert("value".into(), value),
            Err(what) => check.insert(UNSUPPORTED.into(), credentials::masked(what).into()),
        };
        let text = self.text(kind, &written, &check);
        check.retain(|_, value| !value.is_null());
        if runs_code(&check) {
            let named = about::named_by(
                check.get("value").and_then(Value::as_str).unwrap_or_default(),
                &assertion.place,
                files,
            );
            let about = about::test(self.of, &named, files)?;
            check.extend((!about.is_empty()).then(|| ("test".into(), about.into())));
        }
        let check = json!({CHECK_KEY: check});
        files.allowance.spend(size_of_value(&check), &assertion.place)?;
        Ok(Criterion { id, ..self.placed(text, check, &assertion.place) })
    }

    /// Returns a value with its files read and its templates rendered, or else what keeps it from being known now.
    fn value(&self, written: &Value, place: &Place, files: &mut Files) -> Result<Result<Value, String>, Problem> {
        Ok(match written {
            Value::String(code) if Code::named_by(code).is_some() => Ok(written.clone()),
            Value::String(file) if file.starts_with("file://") => match text::extension(Path::new(file)).as_str() {
                "txt" | "md" => Ok(js::trim(&files.text(file, place)?).into()),
                _ if is_document(file) => Ok(files.document(file, place)?.to_json()),
                _ => Err(file.clone()),
            },
            Value::String(package) if package.starts_with("package:") => Err(package.clone()),
            Value::String(template) if self.of.is_computed && Nunjucks::is_template(template) => Err(template.clone()),
            Value::String(template) => {
                let rendered =
                    files.nunjucks.render(template, self.of.values).map_err(|cause| format!("value: {cause}"));
                rendered.and_then(|text| {
                    match files.nunjucks.unknown_env(template).or(files.nunjucks.unknown_env(&text)) {
                        Some(name) => Err(format!("env.{name}")),
                        None => Ok(text.into()),
                    }
                })
            }
            Value::Array(items) => {
                let item =
                    |item: &Value| if item.is_string() { self.value(item, place, files) } else { Ok(Ok(item.clone())) };
                items.iter().map(item).collect::<Result<Vec<_>, _>>()?.into_iter().collect()
            }
            other => Ok(other.clone()),
        })
    }

    /// Names an assertion on one line. Placeholders stay where the spec's own would mean the same.
    fn text(&self, kind: &str, written: &Value, check: &Map<String, Value>) -> String {
        let words = |value: &Value| match value {
            Value::Null => check.get("threshold").map_or(kind.into(), |threshold| format!("{kind}: {threshold}")),
            Value::Array(items) if items.iter().all(Value::is_string) => {
                format!("{kind}: {}", items.iter().map(js::text).collect::<Vec<_>>().join(", "))
            }
            Value::String(text) => format!("{kind}: {text}"),
            other => format!("{kind}: {other}"),
        };
        let short = |value| line(&words(value), TEXT_WIDTH);
        let text = short(written);
        let is_defined = |name| !is_dialogue_key(name) && Variable::look_up(self.of.vars, name).is_some();
        if Template(&text).placeholders().all(|found| is_defined(found.name)) && !text.contains("{%") {
            text
        } else {
            Template::escape(&short(&check["value"]))
        }
    }

    fn unsupported(&self, obstacle: &Obstacle) -> Criterion {
        let text = Template::escape(&line(&obstacle.what, TEXT_WIDTH));
        self.placed(text, unsupported_check(obstacle), &obstacle.place)
    }

    fn placed(&self, text: String, written: Value, place: &Place) -> Criterion {
        let check = InlineCheck { written, path: place.path.to_path_buf(), line: place.line };
        let line = if place.path == self.entry.path { place.line } else { self.entry.line };
        Criterion { check: Some(check.into()), ..Criterion::new(text, line) }
    }
}

fn runs_code(check: &Map<String, Value>) -> bool {
    let kind = check["type"].as_str().unwrap_or_default().trim_start_matches("not-");
    ["javascript", "python"].contains(&kind)
        || ["transform", "testTransform", "contextTransform"].iter().any(|key| check.contains_key(*key))
        || check.get("value").and_then(Value::as_str).and_then(Code::named_by).is_some()
}

fn unsupported_check(obstacle: &Obstacle) -> Value {
    json!({CHECK_KEY: {UNSUPPORTED: obstacle.what}})
}

/// Returns the criterion as it stands in a test that cannot be run.
pub(super) fn blocked(criterion: &Criterion, obstacle: &Obstacle) -> Criterion {
    let Place { path, line } = &obstacle.place;
    let check = InlineCheck { written: unsupported_check(obstacle), path: path.to_path_buf(), line: *line };
    Criterion { check: Some(check.into()), ..criterion.clone() }
}

/// Makes a criterion unscored if its assertion has lost a key to masking, since it would decide something else.
pub(super) fn block_if_masked(criterion: &mut Criterion, plain: &Criterion) {
    let is_changed = criterion.check != plain.check;
    if let Some(check) = criterion.check.as_mut().filter(|_| is_changed) {
        check.written[CHECK_KEY][UNSUPPORTED] = MASK.into();
    }
}
