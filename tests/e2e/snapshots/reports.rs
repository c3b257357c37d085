//! The six report files, for a run, a comparison and a history.

use super::transcript::Transcript;

const FORMATS: [&str; 6] = ["html", "markdown", "junit", "csv", "traces", "metrics"];

/// Writes reports with `command`, and compares each with a snapshot of its own.
fn assert_reports(name: &str, formats: &[&str], mut transcript: Transcript, command: &str) {
    let flags: String = formats.iter().map(|format| format!(" --{format} report.{format}")).collect();
    transcript = transcript.given(&format!("{command}{flags}"));
    for format in formats {
        let mut lines: Vec<_> =
            transcript.project().read(&format!("report.{format}")).lines().map(String::from).collect();
        if *format == "metrics" {
            // The series of a metric come in no fixed order.
            lines.chunk_by_mut(|a, b| !a.starts_with('#') && !b.starts_with('#')).for_each(<[_]>::sort);
        }
        transcript = transcript
            .record(&format!("$ {command} --{format} FILE"), &lines.join("\n"))
            .matches(&format!("report-{name}-{format}"));
    }
}

#[test]
fn of_a_run() {
    assert_reports("run", &FORMATS, Transcript::new(), "specprobe run specs --outputs outputs/poor.csv --label poor");
}

#[test]
fn of_a_comparison() {
    let runs = Transcript::new().given(
        "specprobe run specs --model openai:good --judge openai:judge --label good
         specprobe run specs --model openai:patchy --judge openai:judge --label patchy",
    );
    assert_reports("comparison", &FORMATS, runs, "specprobe compare good patchy --trace-text");
}

#[test]
fn of_three_runs_with_a_regression() {
    let runs = Transcript::new()
        .given("for model in good poor rash; do specprobe run suite --model openai:$model --label $model; done");
    assert_reports("three-runs", &FORMATS[..3], runs, "specprobe compare good poor rash");
}

#[test]
fn of_a_gated_run_with_a_trend() {
    let night = "specprobe run specs/refund.yaml --checks-only --label night";
    let runs = Transcript::new().given(&format!("for run in 1 2; do {night} --model openai:good; done"));
    assert_reports("gated", &FORMATS[..4], runs, &format!("{night} --model openai:rash --against night"));
}

#[test]
fn of_a_history() {
    let runs = Transcript::new().given(
        "for model in good good poor; do
             specprobe run specs/notice.yaml --model openai:$model --checks-only --label night
         done",
    );
    assert_reports("history", &FORMATS, runs, "specprobe history night");
}
