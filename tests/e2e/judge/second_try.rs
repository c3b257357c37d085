//! Questions that get no verdict are asked again: once in the run, and on resuming it.

use std::sync::Mutex;

use serde_json::json;
use specprobe_checks::{Expected, Probe, Question};
use specprobe_models::{CallError, Model, Reply, Request};
use specprobe_running::grader::{Grader, OpenProbe, Submission};
use specprobe_running::judge::Panel;
use specprobe_tests::{FakeServer, Response};
use specprobe_types::Sample;
use specprobe_types::record::{Call, Verdict};

use super::{OUTPUT, RUN, SORRY, apology, asking};
use crate::models::totals;

/// Asks two questions of a judge who invents a quote for the second in its first `slips` replies.
fn slipping(slips: usize) -> FakeServer {
    FakeServer::start(move |request| {
        let slips = |ask: &str| ask.contains("date") && request.index < slips;
        Response::judging(request, |ask| if slips(ask) { ("yes", Some("words that nobody wrote")) } else { SORRY })
    })
}

fn two_questions() -> [serde_json::Value; 2] {
    [apology(), json!({"ask": "Does it give a date?", "expect": "yes"})]
}

#[test]
fn only_what_could_not_be_verified_is_asked_again() {
    let server = slipping(1);
    assert_eq!(asking(&server, &two_questions()).run(RUN).exits(0).json()["totals"], totals(2, 0, 0));
    let asked: Vec<_> = server.requests().iter().map(|request| request.questions().split_off(2)).collect();
    assert_eq!((asked.len(), asked[0].len(), asked[1].len()), (2, 2, 1));
    assert_eq!(asked[1][0]["question"], "Does it give a date?");
}

#[test]
fn resuming_a_finished_run_tries_what_is_open() {
    let server = slipping(2);
    let (project, resume) = (asking(&server, &two_questions()), format!("{RUN} --resume"));
    assert_eq!(project.run(RUN).exits(3).json()["totals"], totals(1, 0, 1));
    assert_eq!(server.requests().len(), 2);
    assert_eq!(project.run(&resume).exits(0).json()["totals"], totals(2, 0, 0));
    project.run(&resume).exits(0).complains("already complete");
    assert_eq!((server.requests().len(), server.requests()[2].questions().len()), (3, 3));
    assert_eq!(project.run("report a --json").json()["totals"], totals(2, 0, 0));
}

#[test]
fn a_finished_run_stays_finished_if_resuming_it_is_stopped() {
    let server = FakeServer::start(|request| match request.index {
        0 | 1 => Response::judging(request, |_| ("yes", Some("words that nobody wrote"))),
        _ => Response::error(401, "Bad key"),
    });
    let project = asking(&server, &[apology()]);
    project.run(RUN).exits(3);
    project.run(&format!("{RUN} --resume")).exits(2);
    assert!(project.run("runs --json").json()["finished"].is_string());
}

/// A judge that errs in one reply in a hundred. It is equally likely to mistype a quote, invent one or omit an answer.
struct Slipper(Mutex<fastrand::Rng>);

impl Model for Slipper {
    fn name(&self) -> &str {
        "slipper"
    }

    fn identity(&self) -> String {
        self.name().into()
    }

    fn chat(&self, _: &Request) -> Result<Reply, CallError> {
        let answer = |quote| format!(r#",{{"id":"q3","quote":"{quote}","answer":"yes"}}"#);
        let last = match self.0.lock().unwrap().u32(..300) {
            0 => answer("sorry abuot the delay"),
            1 => answer("words that nobody wrote"),
            2 => String::new(),
            _ => answer("sorry about the delay"),
        };
        let controls = r#"{"id":"q1","answer":"no"},{"id":"q2","quote":"on Friday.","answer":"found"}"#;
        let text = format!(r#"{{"answers":[{controls}{last}]}}"#);
        Ok(Reply::of_text(text, Call::default()))
    }
}

/// Counts the nights of 2,000 outputs in which every answer is a pass.
fn complete_nights(nights: usize) -> usize {
    let panel = Panel::new(vec![Box::new(Slipper(Mutex::new(fastrand::Rng::with_seed(1))))]).unwrap();
    let (sample, question) = (Sample::of_answer(OUTPUT), Question::written("Does it apologise?", Expected::Yes));
    let (spec, case, language) = (&Default::default(), &Default::default(), Default::default());
    let submission = Submission { spec, case, sample: &sample, settled: &[], language };
    let probes = [OpenProbe { criterion: &Default::default(), probe: &Probe::Question(question.into()) }];
    let is_complete = || (0..2000).all(|_| panel.grade(submission, &probes).answers[0].verdict == Verdict::Pass);
    (0..nights).filter(|_| is_complete()).count()
}

#[test]
fn a_judge_that_slips_now_and_then_leaves_most_nights_complete() {
    assert!(complete_nights(10) >= 9);
}
