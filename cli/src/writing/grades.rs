//! Feature files graded side by side.

use std::path::PathBuf;

use anyhow::Result;
use console::style;
use rayon::prelude::*;
use serde::Serialize;
use specprobe_app::Status;
use specprobe_authoring::scenarios::{Grade, Passage, Share, StepDefinitions, feature_files, grade, search_query};
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_formats::import;

use crate::context::Context;
use crate::exit::Stop;
use crate::specs::retrieval::{Passages, Topic};
use crate::terminal::{self, line, percent, say};

/// With more files than this, only the table is printed.
const FILES_EXPLAINED: usize = 5;
const FINDINGS_SHOWN: usize = 12;
const SEARCHES_AT_ONCE: usize = 64;

#[derive(Serialize)]
struct Row {
    #[serde(skip)]
    file: PathBuf,
    #[serde(skip)]
    topic: String,
    path: String,
    #[serde(flatten)]
    grade: Grade,
}

pub fn compare(
    context: &Context,
    paths: &[PathBuf],
    title: Option<&str>,
    definitions: &StepDefinitions,
) -> Result<Status> {
    let files = context.keep_good(feature_files(paths));
    let encoding = context.loader.encoding;
    let row = |path: &PathBuf| {
        let feature = import::feature(path, &file::read(path, encoding, DOCUMENT_LIMIT)?)?;
        Ok(Row {
            file: path.clone(),
            path: context.display(path),
            topic: search_query(&feature),
            grade: grade(&feature, definitions),
        })
    };
    let mut rows = context.keep_good(files.par_iter().map(row).collect::<Vec<_>>());
    if rows.is_empty() {
        return Err(Stop::nothing_to_do(
            "there is no feature file to grade",
            "name .feature files, or a folder of them",
        ));
    }
    // A file is no evidence for its own names, nor for those of a rival.
    let shared = title.map(|text| Topic { text, except: &files });
    ground(context, rows.iter_mut().filter(|row| row.grade.grounded_names.is_none()).collect(), shared)?;
    if context.json {
        terminal::json_lines(&rows);
    } else {
        print(&rows);
    }
    Ok(Status::Done)
}

/// Looks up each file's names in the passages nearest to the `shared` topic, or else to its own.
fn ground(context: &Context, mut rows: Vec<&mut Row>, shared: Option<Topic>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let passages = Passages::open(context)?;
    let known = |found: &[Passage]| {
        let conventions = context.settings.scenarios.conventions.iter().map(String::as_str);
        found.iter().map(|passage| passage.text.as_str()).chain(conventions).collect::<Vec<_>>().join("\n")
    };
    if let Some(topic) = shared {
        let known = known(&passages.nearest(&[topic])?[0]);
        rows.iter_mut().for_each(|row| row.grade.ground(&known));
        return Ok(());
    }
    let progress = terminal::progress("Looking up names", rows.len() as u64);
    for batch in rows.chunks_mut(SEARCHES_AT_ONCE) {
        let topics = batch.iter().map(|row| Topic { text: &row.topic, except: std::slice::from_ref(&row.file) });
        let found = passages.nearest(&topics.collect::<Vec<_>>())?;
        batch.iter_mut().zip(found).for_each(|(row, found)| row.grade.ground(&known(&found)));
        progress.inc(batch.len() as u64);
    }
    Ok(())
}

fn shares(grade: &Grade) -> [Option<Share>; 4] {
    [Some(grade.preconditions), Some(grade.negative_paths), grade.defined_steps, grade.grounded_names]
}

fn print(grades: &[Row]) {
    let cell = |share: Option<Share>| match share {
        Some(share) if share.of > 0 => format!("{}/{} {:>6}", share.good, share.of, percent(share.rate())),
        _ => "–".into(),
    };
    let row = |name: &str, scenarios: usize, shares: [Option<Share>; 4]| {
        [vec![line(name, 200), scenarios.to_string()], shares.map(cell).into()].concat()
    };
    let total = |column: usize| {
        let add = |sum: Share, share: Share| Share { good: sum.good + share.good, of: sum.of + share.of };
        grades.iter().filter_map(|row| shares(&row.grade)[column]).reduce(add)
    };
    let totals = [0, 1, 2, 3].map(total);
    let all = (grades.len() > FILES_EXPLAINED)
        .then(|| row("all", grades.iter().map(|row| row.grade.scenarios).sum(), totals));
    let rows = grades.iter().map(|Row { path, grade, .. }| row(path, grade.scenarios, shares(grade))).chain(all);
    terminal::table(
        &["file", ">scenarios", ">preconditions", ">failing paths", ">defined steps", ">known names"],
        rows,
    );

    for Row { path, grade, .. } in
        grades.iter().filter(|row| grades.len() <= FILES_EXPLAINED && !row.grade.findings.is_empty())
    {
        say("");
        for finding in grade.findings.iter().take(FINDINGS_SHOWN) {
            say(format_args!(
                "{} {}",
                style(line(&format!("{path}:{}:", finding.line), 200)).dim(),
                line(&finding.message.to_string(), 160)
            ));
        }
        if grade.findings.len() > FINDINGS_SHOWN {
            say(style(format!("… and {} more; --json has them all", grade.findings.len() - FINDINGS_SHOWN)).dim());
        }
    }
    if totals[2].is_none() {
        terminal::note("steps were not matched; name your step definitions with --steps");
    }
    if grades.iter().any(|row| row.grade.grounded_names.is_none()) {
        terminal::note("names were not looked up; `specprobe add` your specs, and your API documents with --reference");
    }
}
