//! Showing the grades of feature files side by side.

use console::style;
use specprobe_app::writing::{Grade, GradedFile, Share};
use specprobe_messages::tr;
use specprobe_report::text::{line, percent};

use crate::terminal::{self, Column, say};

/// With more files than this, a row of totals is shown instead of each file's findings.
const FILES_EXPLAINED: usize = 5;
const FINDINGS_SHOWN: usize = 12;

pub fn print(files: &[GradedFile]) {
    let columns = [
        Column::Text(tr!(grade_column_file)),
        Column::Number(tr!(grade_column_scenarios)),
        Column::Number(tr!(grade_column_preconditions)),
        Column::Number(tr!(grade_column_failing_paths)),
        Column::Number(tr!(grade_column_defined_steps)),
        Column::Number(tr!(grade_column_known_names)),
    ];
    let rows = files.iter().map(|file| row(&file.path, &file.grade));
    if files.len() > FILES_EXPLAINED {
        let total = Grade::total(files.iter().map(|file| &file.grade));
        terminal::table(&columns, rows.chain([row(&tr!(grade_all_files).to_string(), &total)]));
    } else {
        terminal::table(&columns, rows);
        files.iter().filter(|file| !file.grade.findings.is_empty()).for_each(print_findings);
    }
}

fn row(name: &str, grade: &Grade) -> Vec<String> {
    let cell = |share: Option<Share>| match share {
        Some(share) if share.of > 0 => format!("{}/{} {:>6}", share.good, share.of, percent(share.rate())),
        _ => "–".into(),
    };
    let shares = [Some(grade.preconditions), Some(grade.negative_paths), grade.defined_steps, grade.grounded_names];
    [vec![line(name, 200), grade.scenarios.to_string()], shares.map(cell).into()].concat()
}

fn print_findings(GradedFile { path, grade, .. }: &GradedFile) {
    say("");
    for finding in grade.findings.iter().take(FINDINGS_SHOWN) {
        let place = style(line(&format!("{path}:{}:", finding.line), 200)).dim();
        say(format_args!("{place} {}", line(&finding.message.to_string(), 160)));
    }
    if grade.findings.len() > FINDINGS_SHOWN {
        say(style(tr!(grade_more_findings, count = grade.findings.len() - FINDINGS_SHOWN)).dim());
    }
}
