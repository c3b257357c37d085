//! Cancelling `work`. The terminal leaves Ctrl-C to the system, so these tests act as their own front end.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use specprobe_app::coding::{WorkRequest, Worker};
use specprobe_app::settings::SandboxSettings;
use specprobe_app::{Event, Host, Job, ProjectOptions};
use specprobe_messages::tr;
use specprobe_models::Environment;
use specprobe_tests::{FakeServer, Project, Response};
use specprobe_types::Cancel;

use super::{doubling, wait_until, work, write, write_and_test};

/// Returns a test command that passes once `calc.py` is correct. If `stall` has text, the command then locks that file
/// and never exits.
fn test_line(project: &Project) -> String {
    format!("grep good calc.py && if test -s {0}; then flock {0} sleep 600; fi", project.path("stall").display())
}

struct Unattended;

impl Host for Unattended {
    fn event(&self, _: Event) {}
}

/// Starts the work, and cancels it once `is_stalled`.
fn cancel_work(project: &Project, is_stalled: impl Fn() -> bool) {
    let command = project.command(&[]);
    let variables = command.get_envs().filter_map(|(name, value)| Some((name.to_str()?, value?.to_str()?)));
    let environment: Environment = variables.map(|(name, value)| (name.into(), value.into())).collect();
    assert!(environment.contains_key("OPENAI_BASE_URL"), "the model must be the fake server");
    let options = ProjectOptions { library: Some(project.path(".specprobe")), environment, ..Default::default() };
    let job =
        Job::new(Arc::new(specprobe_app::Project::open(options).unwrap()), Arc::new(Unattended), Cancel::default());
    let request = WorkRequest {
        spec: project.path("spec.yaml").display().to_string(),
        case: None,
        repo: project.path("repo"),
        test: test_line(project),
        test_report: None,
        patterns: Default::default(),
        sandbox: SandboxSettings { readable: vec![project.path("stall")], ..Default::default() },
        worker: Worker::Model("openai:coder".into()),
        patch: project.path("out.patch"),
        reports: Default::default(),
        on_success: None,
        max_steps: 50,
        max_observation_tokens: 100_000,
        repeats: 1,
        label: "work".into(),
        skip_checkpoints: false,
        resume: false,
        decision: None,
    };
    std::thread::scope(|scope| {
        let working = scope.spawn(|| job.work(request));
        wait_until("the stall", || is_stalled() || working.is_finished());
        job.cancel.cancel();
        wait_until("the job's end", || working.is_finished());
        assert_eq!(working.join().unwrap().unwrap_err().message, tr!(interrupted));
    });
}

fn assert_resumes_with_no_failure(project: &Project) {
    project.write("stall", "");
    let run = work(project, &test_line(project), "--resume --metrics metrics.prom").exits(0).json();
    assert_eq!((&run["tries"][0]["steps"], &run["tries"][0]["failed_attempts"]), (&json!(2), &json!(0)));
    let metrics = project.read("metrics.prom");
    let errors = metrics.lines().find(|line| line.starts_with("specprobe_model_errors")).unwrap();
    assert_eq!(errors.rsplit(' ').next().unwrap().parse(), Ok(0.0));
}

#[test]
fn during_the_tests_it_ends_their_command() {
    let server = FakeServer::scripted([write_and_test("calc.py", "good")]);
    let project = doubling().served_by(&server);
    project.write("stall", "yes");
    let is_held = || File::open(project.path("stall")).unwrap().try_lock().is_err();
    cancel_work(&project, is_held);
    wait_until("the command's end", || !is_held());
    assert_resumes_with_no_failure(&project);
}

#[test]
fn during_a_call_it_stops_waiting_for_the_model() {
    let stalled = Response::text("Done.").delay(Duration::from_secs(600));
    let server = FakeServer::scripted([write("calc.py", "good"), stalled, Response::text("Done.")]);
    let project = doubling().served_by(&server);
    project.write("stall", "");
    cancel_work(&project, || server.requests().len() == 2);
    assert_resumes_with_no_failure(&project);
}
