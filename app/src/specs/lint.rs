//! Finds faults in specs, and counts the criteria that code can decide.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_lint::{Coverage, Diagnostic, Severity, SourceText};
use specprobe_running::inline;
use specprobe_running::own::probe_of;
use specprobe_running::probes_file::ProbesFile;
use specprobe_types::secrets::Secrets;
use specprobe_types::text::Language;
use specprobe_types::{Cancelled, Format, Problem, Spec};

use crate::error::{Result, Status};
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct LintRequest {
    /// Spec files, folders, or ids in the library.
    pub specs: Vec<String>,
    /// The codes of the rules to skip.
    pub allow: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct LintOutcome {
    pub specs: usize,
    pub errors: usize,
    pub warnings: usize,
    /// The criteria, counted by what decides them.
    pub criteria: Coverage,
    /// The diagnostics, grouped by file.
    pub diagnostics: Vec<LocatedDiagnostic>,
    /// The language of the summary, which is Chinese only if all the specs are.
    #[serde(skip)]
    pub language: Language,
    #[serde(skip)]
    pub status: Status,
}

#[derive(Debug, Serialize)]
pub struct LocatedDiagnostic {
    pub spec: String,
    pub path: String,
    pub column: usize,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    #[serde(skip)]
    pub language: Language,
    /// The text of the whole file, for showing the lines in question.
    #[serde(skip)]
    pub source: Arc<str>,
}

/// The results for one file.
struct LintedFile {
    coverage: Coverage,
    diagnostics: Vec<LocatedDiagnostic>,
    /// Problems with its probes file, and with the checks and graders that its criteria define.
    problems: Vec<Problem>,
}

impl Job {
    pub fn lint(&self, request: LintRequest) -> Result<LintOutcome> {
        self.lint_specs(&self.specs(&request.specs)?, &request.allow)
    }

    pub(crate) fn lint_specs(&self, specs: &[Spec], allowed: &[String]) -> Result<LintOutcome> {
        let files: Vec<_> = specs.chunk_by(|a, b| a.source.path == b.source.path).collect();
        let lint = |specs| self.cancel.check().map(|()| lint_file(self, specs, allowed));
        let linted = files.into_par_iter().map(lint).collect::<Result<Vec<_>, Cancelled>>()?;
        linted.iter().flat_map(|file| &file.problems).for_each(|problem| self.report(problem));
        let criteria = linted.iter().map(|file| file.coverage).sum();
        let diagnostics: Vec<_> = linted.into_iter().flat_map(|file| file.diagnostics).collect();
        let errors = diagnostics.iter().filter(|located| located.diagnostic.severity == Severity::Error).count();
        let is_chinese = specs.iter().all(|spec| spec.language() == Language::Chinese);
        Ok(LintOutcome {
            specs: specs.len(),
            errors,
            warnings: diagnostics.len() - errors,
            criteria,
            diagnostics,
            language: if is_chinese { Language::Chinese } else { Language::English },
            status: if errors > 0 { Status::GateFailed } else { Status::Done },
        })
    }
}

fn lint_file(job: &Job, specs: &[Spec], allowed: &[String]) -> LintedFile {
    let (file, encoding) = (&specs[0].source.path, job.loader.encoding);
    let (probes, probes_problem) = match ProbesFile::open(file, encoding) {
        Ok(probes) => (probes, None),
        Err(problem) => (ProbesFile::empty(file), Some(problem)),
    };
    let reviews = specprobe_lint::review(specs, &probes);
    let coverage = reviews.iter().map(|review| review.coverage).sum();
    // A pipe cannot be read twice, so its findings are shown without source lines.
    let text = file.is_file().then(|| file::read(file, encoding, DOCUMENT_LIMIT).ok()).flatten();
    let mut text = text.unwrap_or_default();
    if specs[0].source.format == Format::Promptfoo {
        Secrets::in_template(&text).hide(&mut text);
    }
    let text = Arc::<str>::from(text);
    let (source, path) = (SourceText::new(&text), job.display(file));
    let mut diagnostics = Vec::new();
    for (spec, review) in specs.iter().zip(reviews) {
        let language = spec.language();
        for mut diagnostic in review.diagnostics {
            if allowed.iter().any(|code| code == diagnostic.code) {
                continue;
            }
            let mut column = 1;
            if let Some((line, span)) = source.find(diagnostic.line, &diagnostic.excerpt) {
                (diagnostic.line, column) = (line, source.0[line as usize - 1][..span.start].chars().count() + 1);
            }
            let (spec, path, source) = (spec.id.clone(), path.clone(), text.clone());
            diagnostics.push(LocatedDiagnostic { spec, path, column, diagnostic, language, source });
        }
    }
    let bad_checks = specs
        .iter()
        .flat_map(Spec::criteria)
        .filter_map(|criterion| inline::check_of(criterion, Language::English).err());
    let (code, criteria) =
        (job.code_fingerprints(), specs.iter().flat_map(|spec| spec.criteria().map(move |it| (spec, it))));
    let bad_graders = criteria.filter_map(|(spec, criterion)| probe_of(spec, criterion, &code).err());
    let mut problems: Vec<_> = probes_problem.into_iter().chain(bad_checks).chain(bad_graders).collect();
    problems.dedup();
    LintedFile { coverage, diagnostics, problems }
}
