//! Feature files graded side by side.

use std::path::PathBuf;

use anyhow::Result;
use console::style;
use serde::Serialize;
use specprobe_authoring::scenarios::{Grade, Share, StepDefinitions, feature_files, grade, topic};
use specprobe_library::import;
use specprobe_library::text::{self, DOCUMENT_LIMIT};

use crate::context::Context;
use crate::exit::{Exit, Stop};
use crate::specs::retrieval::Passages;
use crate::terminal::{self, line, percent, say};

/// With more files than this, only the table is printed.
const FILES_EXPLAINED: usize = 5;
const FINDINGS_SHOWN: usize = 12;

#[derive(Serialize)]
struct Row<'a> {
    path: &'a str,
    #[serde(flatten)]
    grade: &'a Grade,
}

pub fn compare(
    context: &Context,
    paths: &[PathBuf],
    title: Option<&str>,
    definitions: &StepDefinitions,
) -> Result<Exit> {
    let files = context.keep_good(feature_files(paths));
    let read = |path: &PathBuf| import::feature(path, &text::read(path, context.loader.encoding, DOCUMENT_LIMIT)?);
    let features = context.keep_good(files.iter().map(|path| Ok((path, read(path)?))));
    if features.is_empty() {
        return Err(Stop::nothing_to_do(
            "there is no feature file to grade",
            "name .feature files, or a folder of them",
        ));
    }
    let passages = Passages::open(context)?;
    // A file is no evidence for its own names, nor for those of a rival.
    let shared = title.map(|title| passages.nearest(title, &files)).transpose()?;
    let progress = terminal::progress("Grading", features.len() as u64);
    let mut grades = Vec::new();
    for (path, feature) in progress.wrap_iter(features.iter()) {
        let found = shared.clone().map_or_else(|| passages.nearest(&topic(feature), std::slice::from_ref(path)), Ok)?;
        let texts = found.iter().map(|passage| passage.text.as_str());
        let known: Vec<_> = texts.chain(context.settings.scenarios.conventions.iter().map(String::as_str)).collect();
        grades.push((context.display(path), grade(feature, definitions, &known.join("\n"))));
    }
    drop(progress);
    if context.json {
        terminal::json_lines(grades.iter().map(|(path, grade)| Row { path, grade }));
    } else {
        print(&grades);
    }
    Ok(Exit::Done)
}

fn shares(grade: &Grade) -> [Option<Share>; 4] {
    [Some(grade.preconditions), Some(grade.negative_paths), grade.defined_steps, grade.grounded_names]
}

fn print(grades: &[(String, Grade)]) {
    let cell = |share: Option<Share>| match share {
        Some(share) if share.of > 0 => format!("{}/{} {:>6}", share.good, share.of, percent(share.rate())),
        _ => "–".into(),
    };
    let row = |name: &str, scenarios: usize, shares: [Option<Share>; 4]| {
        [vec![line(name, 200), scenarios.to_string()], shares.map(cell).into()].concat()
    };
    let total = |column: usize| {
        let add = |sum: Share, share: Share| Share { good: sum.good + share.good, of: sum.of + share.of };
        grades.iter().filter_map(|(_, grade)| shares(grade)[column]).reduce(add)
    };
    let totals = [0, 1, 2, 3].map(total);
    let all = (grades.len() > FILES_EXPLAINED)
        .then(|| row("all", grades.iter().map(|(_, grade)| grade.scenarios).sum(), totals));
    let rows = grades.iter().map(|(path, grade)| row(path, grade.scenarios, shares(grade))).chain(all);
    terminal::table(
        &["file", ">scenarios", ">preconditions", ">failing paths", ">defined steps", ">known names"],
        rows,
    );

    for (path, grade) in
        grades.iter().filter(|(_, grade)| grades.len() <= FILES_EXPLAINED && !grade.findings.is_empty())
    {
        say("");
        for finding in grade.findings.iter().take(FINDINGS_SHOWN) {
            say(format_args!(
                "{} {}",
                style(line(&format!("{path}:{}:", finding.line), 200)).dim(),
                line(&finding.message, 160)
            ));
        }
        if grade.findings.len() > FINDINGS_SHOWN {
            say(style(format!("… and {} more; --json has them all", grade.findings.len() - FINDINGS_SHOWN)).dim());
        }
    }
    if totals[2].is_none() {
        terminal::note("steps were not matched; name your step definitions with --steps");
    }
    if totals[3].is_none() {
        terminal::note("names were not looked up; `specprobe add` your specs, and your API documents with --reference");
    }
}
