use anyhow::Result;
use console::style;
use rayon::prelude::*;
use serde::Serialize;
use specprobe_app::Status;
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_lint::{Coverage, Diagnostic, RULES, Rule, Severity, SourceText};
use specprobe_running::probes_file::ProbesFile;
use specprobe_types::text::Language;
use specprobe_types::{Problem, Spec};

use crate::context::Context;
use crate::terminal::{self, counted, say};
use crate::writing::snippet;

/// Find faults in specs, and count the criteria that code can settle
#[derive(clap::Args)]
#[command(after_help = "Exits 1 if it finds an error; warnings do not change the exit code.

Examples:
  specprobe lint specs
  specprobe lint --explain E002")]
pub struct Args {
    /// Spec files, folders, or ids in the library
    #[arg(required_unless_present = "explain", value_name = "SPEC")]
    specs: Vec<String>,
    /// Say what a rule finds and why, with examples
    #[arg(long, value_name = "CODE", value_parser = rule, conflicts_with = "specs")]
    explain: Option<&'static Rule>,
    /// Leave out these rules
    #[arg(long, value_name = "CODE", value_parser = rule, value_delimiter = ',')]
    allow: Vec<&'static Rule>,
}

fn rule(name: &str) -> Result<&'static Rule, String> {
    let listed = || RULES.iter().map(|rule| format!("\n  {} {}", rule.code, rule.name)).collect::<String>();
    Rule::named(name).ok_or_else(|| format!("the rules are:{}", listed()))
}

#[derive(Serialize)]
pub struct Report {
    specs: usize,
    pub errors: usize,
    warnings: usize,
    /// By who settles them.
    criteria: Coverage,
    diagnostics: Vec<Located>,
}

#[derive(Serialize)]
struct Located {
    spec: String,
    path: String,
    column: usize,
    #[serde(flatten)]
    diagnostic: Diagnostic,
    #[serde(skip)]
    drawn: String,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    if let Some(rule) = args.explain {
        if context.json {
            terminal::json(rule);
        } else {
            say(format_args!("{} {}\n\n{}\n\n{}", style(rule.code).bold(), rule.name, rule.english, rule.chinese));
        }
        return Ok(Status::Done);
    }
    let specs = context.specs(&args.specs)?;
    let report = report(context, &specs, &args.allow);
    if context.json {
        terminal::json(&report);
    } else {
        report.diagnostics.iter().for_each(|located| say(format_args!("{}\n", located.drawn)));
        let is_chinese = specs.iter().all(|spec| spec.language() == Language::Chinese);
        say(if is_chinese { report.chinese_summary() } else { report.english_summary() });
    }
    Ok(if report.errors > 0 { Status::GateFailed } else { Status::Done })
}

/// What `lint --json` prints.
pub fn report(context: &Context, specs: &[Spec], allowed: &[&Rule]) -> Report {
    let files: Vec<_> = specs.chunk_by(|a, b| a.source.path == b.source.path).collect();
    let linted: Vec<_> = files.into_par_iter().map(|specs| lint_file(context, specs, allowed)).collect();
    linted.iter().filter_map(|file| file.problem.as_ref()).for_each(|problem| context.report(problem));
    let criteria = linted.iter().map(|file| file.coverage).sum();
    let diagnostics: Vec<_> = linted.into_iter().flat_map(|file| file.diagnostics).collect();
    let errors = diagnostics.iter().filter(|located| located.diagnostic.severity == Severity::Error).count();
    Report { specs: specs.len(), errors, warnings: diagnostics.len() - errors, criteria, diagnostics }
}

/// One file's share of a report.
struct Linted {
    coverage: Coverage,
    diagnostics: Vec<Located>,
    /// With its probes file.
    problem: Option<Problem>,
}

fn lint_file(context: &Context, specs: &[Spec], allowed: &[&Rule]) -> Linted {
    let (file, encoding) = (&specs[0].source.path, context.loader.encoding);
    let (probes, problem) = match ProbesFile::open(file, encoding) {
        Ok(probes) => (probes, None),
        Err(problem) => (ProbesFile::empty(file), Some(problem)),
    };
    let reviews = specprobe_lint::review(specs, &probes);
    let coverage = reviews.iter().map(|review| review.coverage).sum();
    // A pipe cannot be read twice; its findings then come without their source.
    let text =
        if file.is_file() { file::read(file, encoding, DOCUMENT_LIMIT).unwrap_or_default() } else { String::new() };
    let (source, path) = (SourceText::new(&text), context.display(file));
    let mut located = Vec::new();
    for (spec, review) in specs.iter().zip(reviews) {
        let language = spec.language();
        for mut diagnostic in
            review.diagnostics.into_iter().filter(|found| allowed.iter().all(|rule| rule.code != found.code))
        {
            let mut column = 1;
            if let Some((line, span)) = source.find(diagnostic.line, &diagnostic.excerpt) {
                (diagnostic.line, column) = (line, source.0[line as usize - 1][..span.start].chars().count() + 1);
            }
            let drawn = if context.json { String::new() } else { snippet::draw(&diagnostic, &path, &source, language) };
            located.push(Located { spec: spec.id.clone(), path: path.clone(), column, diagnostic, drawn });
        }
    }
    Linted { coverage, diagnostics: located, problem }
}

impl Report {
    fn english_summary(&self) -> String {
        let Coverage { code, both, judge } = self.criteria;
        let found = match self.diagnostics.len() {
            0 => "No faults".into(),
            _ => format!("{} and {}", counted(self.errors, "error"), counted(self.warnings, "warning")),
        };
        let hint =
            self.diagnostics.first().map(|first| format!(" Try `specprobe lint --explain {}`.", first.diagnostic.code));
        let partly = if both > 0 { format!(" and part of {both} more") } else { String::new() };
        let judged = if judge + both > 0 { "; the rest needs a judge" } else { "" };
        let (specs, criteria) = (counted(self.specs, "spec"), counted(self.criteria.total(), "criterion"));
        format!(
            "{found} in {specs}.{}\nCode can settle {code} of {criteria}{partly}{judged}.",
            hint.unwrap_or_default()
        )
    }

    fn chinese_summary(&self) -> String {
        let Coverage { code, both, judge } = self.criteria;
        let found = match self.diagnostics.first() {
            None => "没有发现问题。".into(),
            Some(first) => {
                let (errors, warnings, code) = (self.errors, self.warnings, first.diagnostic.code);
                format!("有 {errors} 个错误、{warnings} 个警告。可运行 `specprobe lint --explain {code}` 查看说明。")
            }
        };
        let partly = if both > 0 { format!("，另有 {both} 条可判定一部分") } else { String::new() };
        let judged = if judge + both > 0 { "；其余需要评审模型" } else { "" };
        format!(
            "{} 份规格中{found}\n{} 条验收标准中，代码可判定 {code} 条{partly}{judged}。",
            self.specs,
            self.criteria.total()
        )
    }
}
