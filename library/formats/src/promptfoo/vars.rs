//! A test's variables: lists that expand into several tests, files, and variables that refer to others.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};
use specprobe_types::{Attachment, Problem, text};

use super::files::{Code, Files};
use super::js;
use super::located::{Located, Place};
use super::nunjucks::Nunjucks;
use super::written::ensure_few;
use crate::file::DOCUMENT_LIMIT;

pub type Values = Map<String, Value>;

const PICTURES: [&str; 5] = ["gif", "jpeg", "jpg", "png", "webp"];
/// The extensions of files that promptfoo would send as other image types, as audio or video, or as the text of a PDF.
const MEDIA: &str =
    "aac aif aiff avi avif bmp flac heic heif ico m4a m4v mkv mov mp3 mp4 ogg opus pdf svg tif tiff wav webm wma wmv";

/// Returns every combination of variable values, expanding lists of strings and file patterns. `made` is the number of
/// tests so far.
pub(super) fn combinations(vars: &Located, made: usize, files: &mut Files) -> Result<Vec<Values>, Problem> {
    let mut choices = Vec::new();
    let mut count = 1;
    for (name, value) in vars.fields() {
        let values: Vec<Value> = match value.as_str() {
            Some(pattern) if pattern.starts_with("file://") => {
                let found = files.at_least_one(pattern, &value.place)?;
                found.iter().map(|file| format!("file://{file}").into()).collect()
            }
            _ if is_expanding(value) => value.items().iter().map(Located::to_json).collect(),
            _ => vec![value.to_json()],
        };
        count *= values.len();
        ensure_few(made + count, &value.place)?;
        choices.push((name, values));
    }
    let mut combination = |mut number: usize| {
        let (mut chosen, mut span) = (Values::new(), count);
        for (name, values) in &choices {
            span /= values.len();
            let value = &values[number / span];
            number %= span;
            files.allowance.spend(name.len() + size_of_value(value), &vars.place)?;
            chosen.insert(name.to_string(), value.clone());
        }
        Ok(chosen)
    };
    (0..count).map(&mut combination).collect()
}

fn is_expanding(value: &Located) -> bool {
    value.is_list() && value.items().first().is_some_and(|first| first.as_str().is_some())
}

pub(super) fn size_of_value(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size_of_value).sum(),
            Value::Object(fields) => fields.iter().map(|(name, value)| name.len() + size_of_value(value)).sum(),
            _ => 0,
        }
}

/// Returns the first file named by a variable that is unsupported media, if any.
pub(super) fn media(vars: &Values) -> Option<&str> {
    let is_media = |file: &&str| MEDIA.split_whitespace().any(|known| known == text::extension(Path::new(file)));
    vars.values().filter_map(Value::as_str).filter(|text| text.starts_with("file://")).find(is_media)
}

/// Replaces each file name with the file's text, and returns the images. The names of images are kept, as are those of
/// scripts, which run later.
pub(super) fn read_files(vars: &mut Values, place: &Place, files: &mut Files) -> Result<Vec<Attachment>, Problem> {
    let mut pictures = Vec::new();
    for value in vars.values_mut() {
        if let Some(file) = value.as_str().filter(|text| text.starts_with("file://") && Code::named_by(text).is_none())
        {
            *value = match text::extension(Path::new(file)).as_str() {
                "yaml" | "yml" => files.document(file, place)?.to_json().to_string().into(),
                extension if PICTURES.contains(&extension) => {
                    pictures.push(files.picture(file, place)?);
                    continue;
                }
                _ => js::trim(&files.text(file, place)?).into(),
            };
        }
    }
    Ok(pictures)
}

/// Returns the variables as prompts and assertions see them, with references to other variables filled in.
pub fn resolved(vars: &Values, nunjucks: &Nunjucks) -> Values {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\{\s*([0-9A-Za-z_]+)\s*\}\}").expect("the pattern is valid"));
    let tidied = |value: &Value| match nunjucks.fill_env_within(value) {
        Value::String(text) if text.ends_with('\n') => text[..text.len() - 1].into(),
        other => other,
    };
    let mut vars: Values = vars.iter().map(|(name, value)| (name.clone(), tidied(value))).collect();
    let is_open = |value: &Value| value.as_str().is_some_and(|text| text.contains("{{"));
    let open: Vec<_> = vars.iter().filter(|(_, value)| is_open(value)).map(|(name, _)| name.clone()).collect();
    // Run five rounds, each filling in the first reference of each variable, so that a cycle terminates.
    for name in std::iter::repeat_n(&open, 5).flatten() {
        let text = vars[name].as_str().unwrap_or_default();
        if let Some((found, value)) = NAME.captures(text).and_then(|found| Some((found.get(0)?, vars.get(&found[1])?)))
            && (text.len() + size_of_value(value)) as u64 <= DOCUMENT_LIMIT / open.len() as u64
        {
            vars[name] = [&text[..found.start()], &js::text(value), &text[found.end()..]].concat().into();
        }
    }
    vars
}
