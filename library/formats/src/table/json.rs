//! JSON objects → rows: an object a line, a list of them, or several that are laid out over many lines.

use std::path::Path;

use rayon::prelude::*;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};
use specprobe_types::Problem;

use super::{Row, Rows};

pub fn rows(path: &Path, text: &str) -> Result<Rows, Problem> {
    let items: Result<Vec<&RawValue>, _> = match text.trim_start().lines().next().unwrap_or_default().trim_end() {
        first if first.starts_with('[') => serde_json::from_str(text),
        "{" => Deserializer::from_str(text).into_iter().collect(),
        _ => return Ok(lines(path, text)),
    };
    let (mut line, mut counted) = (1, 0);
    let located = |item: &RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count() as u32;
        counted = start;
        row(path, item.get(), line)
    };
    Ok(items.map_err(|error| problem(path, &error, 1))?.into_iter().map(located).collect())
}

fn lines(path: &Path, text: &str) -> Rows {
    // Files that were joined end to end keep their byte order marks.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}'));
    let lines: Vec<_> = lines.zip(1..).filter(|(line, _)| !line.trim().is_empty()).collect();
    lines.into_par_iter().map(|(line, number)| row(path, line, number)).collect()
}

fn row(path: &Path, json: &str, line: u32) -> Result<Row, Problem> {
    let object: Map<String, Value> = serde_json::from_str(json).map_err(|error| problem(path, &error, line))?;
    Ok(Row { line, cells: object.into_iter().collect() })
}

fn problem(path: &Path, error: &serde_json::Error, first_line: u32) -> Problem {
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    Problem::new(path, format!("invalid JSON: {message}"))
        .on_line(first_line + (error.line() as u32).saturating_sub(1))
        .help("a row is one object, with straight double quotes, and no comment, NaN or comma after its last value")
}
