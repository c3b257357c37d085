//! JUnit XML. A run's tests are its results; where there is a base, the tests are that nothing got worse.

use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};
use specprobe_app::runs::gate;
use specprobe_app::{Result, Status};
use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::{Comparison, Confirmation, Results, Subject};
use specprobe_statistics::history::History;
use specprobe_store::Library;
use specprobe_types::record::{Run, Verdict};

use crate::comparison::{Position, conclusion, counted_drop, headline, lasting_drop, lasting_drops, remarks};
use crate::report::{Report, Topic};
use crate::text::{line, plain};
use crate::transcript::Transcript;
use crate::trends;
use crate::wording::{explained, interval, p_value, repeat_name, run_name, with_reading};
use crate::{rises, sides};

const GATES: &str = "specprobe";
const ENTRIES_SHOWN: usize = 100;

pub fn render(report: Report) -> Result<String> {
    let mut tests = Tests::default();
    match (report.topic, report.comparisons) {
        (Topic::History(history), _) => tests.add_history(history),
        (_, []) => {
            report.runs.iter().try_for_each(|&results| tests.add_run(report.library, results, report.runs.len() > 1))?
        }
        (_, comparisons) => comparisons.iter().for_each(|each| tests.add_comparison(each, comparisons.len() > 1)),
    }
    for shortfall in report.shortfalls {
        tests.add(GATES, &shortfall.demand.in_english(), verdict(shortfall.status), &shortfall.sentence);
    }
    let mut xml = quick_junit::Report::new(GATES);
    xml.add_test_suites(tests.suites);
    Ok(xml.to_string().map_err(UiText::verbatim)?)
}

#[derive(Default)]
struct Tests {
    suites: Vec<TestSuite>,
    positions: HashMap<String, usize>,
    /// How often each name has been used, because GitLab keeps only the first of two tests with the same name.
    uses: HashMap<(usize, String), usize>,
    /// For the tests that are added next.
    time: Option<Duration>,
}

impl Tests {
    fn add_run(&mut self, library: &Library, Results { run, trials }: Results, named: bool) -> Result<()> {
        let suite = suite_of(run, named);
        if run.finished.is_none() {
            let said = tr!(junit_run_unfinished, run = run_name(run));
            self.add(&suite(GATES), &tr!(junit_run_finishes).in_english(), Verdict::Unscored, said);
        }
        for trial in trials {
            let seconds = trial.seconds().unwrap_or(0.0);
            let has_failed = trial.outcomes().any(|outcome| outcome.verdict() == Verdict::Fail);
            let transcript = has_failed.then(|| Transcript::if_detailed(library, trial)).transpose()?.flatten();
            let transcript = transcript.map(|transcript| legal(&as_text(&transcript)));
            self.time = Duration::try_from_secs_f64(seconds / trial.answers.len() as f64).ok();
            let case = repeat_name(&trial.case, trial).in_english();
            for outcome in trial.with_evidence().outcomes() {
                let verdict = match outcome.verdict() {
                    Verdict::Unscored if outcome.as_asked(run.setup.checks_only) != Some(Verdict::Unscored) => {
                        Verdict::Skipped
                    }
                    verdict => verdict,
                };
                let name = format!("{case}: {}", outcome.criterion.text);
                let test = self.add(&suite(&trial.spec), &name, verdict, explained(outcome));
                test.add_properties(trial.rubric.tags.iter().map(|tag| Property::new("tag", legal(tag))));
                test.add_properties(outcome.score().map(|score| Property::new("score", score.to_string())));
                test.system_out = transcript.as_ref().filter(|_| verdict == Verdict::Fail).map(Into::into);
                if outcome.is_overridden() && verdict != Verdict::Fail {
                    test.set_system_out(legal(&explained(outcome)));
                }
            }
        }
        Ok(())
    }

    fn add_comparison(&mut self, comparison: &Comparison, named: bool) {
        let suite = suite_of(&comparison.new.run, named);
        let word = conclusion(comparison).to_string().to_lowercase();
        let said = tr!(junit_conclusion, conclusion = word, headline = headline(comparison));
        let test = self.add(
            &suite(GATES),
            &tr!(junit_nothing_got_worse).in_english(),
            verdict(gate::comparison_status(comparison)),
            &said,
        );
        // A test that passes has no message, so the whole verdict is its output.
        let [base, new] = sides::names(comparison);
        let title = tr!(title_with_conclusion, conclusion = conclusion(comparison), new, base);
        let sentences = [title, headline(comparison)].into_iter().chain(remarks(comparison)).map(String::from);
        test.set_system_out(legal(&Vec::from_iter(sentences).join("\n")));
        for failure in comparison.must_failures.iter() {
            let ((spec, case), (answer, reading)) = (failure.trial.case_name(), failure.evidence());
            let name = format!("{case}: {} {}", failure.criterion().text, tr!(must_mark).in_english());
            self.add(&suite(spec), &name, Verdict::Fail, with_reading(&answer, reading.as_deref()));
        }
        for rise in &comparison.rises {
            let (verdict, said) = match (rise.significant, rise.complete) {
                (true, _) => (Verdict::Fail, rises::standing(rise)),
                (_, true) => (Verdict::Pass, rises::standing(rise)),
                (_, false) => (Verdict::Unscored, rises::unrecorded(rise)),
            };
            self.add(&suite(GATES), &rises::demand(rise).in_english(), verdict, said);
        }
        for change in comparison.changes.criteria.iter().chain(&comparison.changes.tags) {
            let fell = change.is_drop() && comparison.confirmation != Some(Confirmation::NotRepeated);
            let worst = comparison.changes.worst_in(change);
            let (interval, p) = (interval(change.estimate.interval), p_value(change.adjusted_p));
            let lasting =
                lasting_drops(comparison).find(|alarm| !fell && alarm.change.subject.ids() == change.subject.ids());
            let tonight = || tr!(junit_change, change = counted_drop(change, worst, Position::Within), interval, p);
            let (fell, said) = (fell || lasting.is_some(), lasting.map_or_else(tonight, lasting_drop));
            let Subject { spec, text, tag, .. } = &change.subject;
            let name = tag.as_ref().map(|tag| tr!(row_tag, tag).in_english()).or(text.clone()).unwrap_or_default();
            self.add(
                &suite(spec.as_deref().unwrap_or(GATES)),
                &name,
                if fell { Verdict::Fail } else { Verdict::Pass },
                &said,
            );
        }
    }

    fn add_history(&mut self, history: &History) {
        for trend in &history.criteria {
            let (verdict, said) = match &trend.decline {
                Some(decline) if decline.significant => (Verdict::Fail, trends::decline(history, decline).into()),
                _ if trend.latest_rate().is_none() => (Verdict::Skipped, tr!(junit_never_scored).into()),
                _ => (Verdict::Pass, String::new()),
            };
            self.add(&trend.spec, &trend.text, verdict, &said);
        }
    }

    /// Adds a test. CI services follow it from run to run by its `name`, which is therefore never translated.
    fn add(&mut self, suite: &str, name: &str, verdict: Verdict, message: impl Display) -> &mut TestCase {
        let mut status = match verdict {
            Verdict::Pass => TestCaseStatus::success(),
            Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Verdict::Unscored => TestCaseStatus::non_success(NonSuccessKind::Error),
            Verdict::Skipped => TestCaseStatus::skipped(),
        };
        if verdict != Verdict::Pass {
            let message = &message.to_string();
            // Some readers show only the attribute, and others only the text.
            status.set_message(legal(&line(message, 300))).set_description(legal(message));
        }
        let suite = legal(suite);
        let position = *self.positions.entry(suite.clone()).or_insert(self.suites.len());
        if position == self.suites.len() {
            self.suites.push(TestSuite::new(&suite));
        }
        let name = legal(&line(name, 240));
        let uses = self.uses.entry((position, name.clone())).or_default();
        *uses += 1;
        let mut test = TestCase::new(if *uses > 1 { format!("{name} ({uses})") } else { name }, status);
        test.set_classname(suite).time = self.time;
        self.suites[position].add_test_case(test).test_cases.last_mut().expect("a test was just added")
    }
}

/// Returns a function that names a run's suites. If `named`, the names include the run's label.
fn suite_of(run: &Run, named: bool) -> impl Fn(&str) -> String {
    move |name| if named { format!("{}: {name}", run.label) } else { name.into() }
}

/// Writes a line for each step of a conversation, and for each passage of its context.
fn as_text(transcript: &Transcript) -> String {
    let entries = transcript.entries().into_iter().take(ENTRIES_SHOWN);
    Vec::from_iter(entries.map(|(heading, text)| format!("{heading}: {}", line(&text, 500)))).join("\n")
}

fn verdict(gate: Status) -> Verdict {
    match gate {
        Status::Done => Verdict::Pass,
        Status::GateFailed => Verdict::Fail,
        _ => Verdict::Unscored,
    }
}

/// Handles the two code points that XML forbids but the XML writer lets through.
fn legal(text: &str) -> String {
    plain(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
