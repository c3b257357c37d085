//! Grades feature files side by side, without a model.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;
use specprobe_authoring::scenarios::{Grade, KnownNames, Passage, feature_files, grade, search_query};
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_formats::import;
use specprobe_messages::tr;
use specprobe_types::Cancelled;

use super::retrieval::{PassageQuery, Retriever};
use super::steps::{step_definitions, trimmed_title};
use crate::error::{Error, Result};
use crate::host::{Notice, Unit};
use crate::job::Job;

const SEARCHES_AT_ONCE: usize = 64;

#[derive(Clone, Debug)]
pub struct GradeRequest {
    /// Feature files, or folders of them.
    pub paths: Vec<PathBuf>,
    /// The query that retrieves one shared context for all the files. Without it, each file gets its own.
    pub title: Option<String>,
    /// Files and folders of step definitions. They default to those in the settings.
    pub steps: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct GradeOutcome {
    pub files: Vec<GradedFile>,
    /// Notes that explain why some measures are missing.
    pub remarks: Vec<Notice>,
}

#[derive(Debug, Serialize)]
pub struct GradedFile {
    pub path: String,
    #[serde(flatten)]
    pub grade: Grade,
    #[serde(skip)]
    file: PathBuf,
    /// The query that retrieves this file's own context.
    #[serde(skip)]
    query: String,
}

impl Job {
    pub fn grade_scenarios(&self, request: GradeRequest) -> Result<GradeOutcome> {
        let definitions = step_definitions(self, request.steps)?;
        let title = request.title.as_deref().map(trimmed_title).transpose()?;
        let paths = self.keep_good(feature_files(&self.paths(&request.paths)?));
        let graded = |path: &PathBuf| {
            let feature = import::gherkin::feature(path, &file::read(path, self.loader.encoding, DOCUMENT_LIMIT)?)?;
            let (grade, query) = (grade(&feature, &definitions), search_query(&feature));
            Ok(GradedFile { path: self.display(path), grade, file: path.clone(), query })
        };
        let graded = paths.par_iter().map(|path| self.cancel.check().map(|()| graded(path)));
        let mut files = self.keep_good(graded.collect::<Result<Vec<_>, Cancelled>>()?);
        if files.is_empty() {
            return Err(Error::nothing_to_do(tr!(grade_no_feature_files), tr!(grade_no_feature_files_help)));
        }
        // The files being compared are left out of the context, so that none can vouch for its own names or another's.
        let shared = title.map(|text| PassageQuery { text, except: &paths });
        ground(self, files.iter_mut().filter(|file| file.grade.grounded_names.is_none()).collect(), shared)?;

        let mut remarks = Vec::new();
        if files.iter().all(|file| file.grade.defined_steps.is_none()) {
            remarks.push(Notice::note(tr!(grade_steps_not_matched)));
        }
        if files.iter().any(|file| file.grade.grounded_names.is_none()) {
            remarks.push(Notice::note(tr!(grade_names_not_looked_up)));
        }
        Ok(GradeOutcome { files, remarks })
    }
}

/// Looks up each file's names in the passages nearest to the `shared` query, or else to the file's own query.
fn ground(job: &Job, mut files: Vec<&mut GradedFile>, shared: Option<PassageQuery>) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let retriever = Retriever::open(job)?;
    let known = |found: &[Passage]| {
        let conventions = job.settings.scenarios.conventions.iter().map(String::as_str);
        KnownNames::new(&found.iter().map(|it| it.text.as_str()).chain(conventions).collect::<Vec<_>>().join("\n"))
    };
    if let Some(query) = shared {
        let known = known(&retriever.passages(&[query])?[0]);
        files.iter_mut().for_each(|file| file.grade.ground(&known));
        return Ok(());
    }
    let tracker = job.track(tr!(stage_looking_up_names), Unit::Items, files.len() as u64);
    for batch in files.chunks_mut(SEARCHES_AT_ONCE) {
        job.cancel.check()?;
        let queries = batch.iter().map(|it| PassageQuery { text: &it.query, except: std::slice::from_ref(&it.file) });
        let found = retriever.passages(&queries.collect::<Vec<_>>())?;
        batch.par_iter_mut().zip(found).for_each(|(file, found)| file.grade.ground(&known(&found)));
        tracker.advance(batch.len() as u64);
    }
    Ok(())
}
