//! Chooses a stage that the project's GitLab pipeline already has. A job in an unknown stage makes the whole pipeline
//! invalid.

use std::path::Path;

use serde_json::Value;
use specprobe_formats::yaml;

const USUAL: &str = "test";
/// A stage that every pipeline has. It is the last resort, since GitLab does not start a pipeline whose only jobs are
/// in it.
pub(super) const ALWAYS_THERE: &str = ".post";

/// Chooses the stage for a job that is to be included in this pipeline.
pub(super) fn stage_in(pipeline: &str) -> String {
    let is_named = |stage: &&str| !stage.starts_with('.');
    match entry(pipeline, "stages").map(|text| yaml::from_str::<Value>(Path::new(""), &text)) {
        Some(Ok(entry)) => {
            let stages = entry["stages"].as_array().into_iter().flatten().filter_map(Value::as_str);
            stages.filter(is_named).min_by_key(|&stage| stage != USUAL).unwrap_or(ALWAYS_THERE).into()
        }
        None if entry(pipeline, "include").is_none() => USUAL.into(),
        // The stages may be set in an included file, which cannot be read from here.
        _ => ALWAYS_THERE.into(),
    }
}

/// Extracts the text of one top-level entry. The whole file is not parsed, since it may use tags that only GitLab
/// knows.
fn entry(pipeline: &str, key: &str) -> Option<String> {
    let is_it =
        |line: &str| line.split_once(':').is_some_and(|(name, _)| name.trim_end().trim_matches(['"', '\'']) == key);
    let mut lines = pipeline.trim_start_matches('\u{feff}').lines().skip_while(|line| !is_it(line));
    let first = lines.next()?;
    let rest = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '-', '#', ']']));
    Some(Vec::from_iter([first].into_iter().chain(rest)).join("\n"))
}
