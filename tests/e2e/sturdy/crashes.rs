//! Each command that writes is killed at a hundred random points.

use std::io::Write;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project, Response};

use super::{CASES, assert_intact, suite, whole_runs};
use crate::project;

const KILLS: usize = 100;

/// Tracks how long the command takes, so that kills are spread over its whole duration.
struct Killer {
    life: Duration,
    random: fastrand::Rng,
}

impl Killer {
    fn new(project: &Project, sample: &str) -> Self {
        let start = Instant::now();
        project.run(sample).exits(0);
        Self { life: start.elapsed(), random: fastrand::Rng::with_seed(9) }
    }

    /// Runs the command and kills it at a random point. Returns whether it had already succeeded.
    fn interrupt(&mut self, project: &Project, line: &str) -> bool {
        let args: Vec<_> = line.split_whitespace().collect();
        let mut child = project.command(&args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(self.life.mul_f64(self.random.f64() * 1.2));
        child.kill().unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.code().is_none_or(|code| code == 0), "{}", String::from_utf8_lossy(&ended.stderr));
        self.life = self.life.mul_f64(if ended.status.success() { 0.85 } else { 1.03 });
        ended.status.success()
    }
}

#[test]
fn add() {
    let project = project();
    let write = |n: usize, round: usize| {
        project.write(&format!("specs/{n}.yaml"), format!("goal: Round{round} of {n}\nacceptance: [Short]"))
    };
    for n in 0..10 {
        write(n, 0);
    }
    let mut killer = Killer::new(&project, "add specs");
    for round in 1..=KILLS {
        write(round % 10, round);
        if killer.interrupt(&project, "add specs") {
            project.run(&format!("log specs/{}", round % 10)).exits(0);
            project.run(&format!("search Round{round} --top 1")).exits(0).prints(&format!("Round{round} of"));
        }
        assert_intact(&project, ".specprobe");
    }
    project.run("add").exits(0);
    assert_eq!(project.run("list --json").exits(0).json_lines().len(), 10);
    project.run(&format!("search Round{KILLS} --top 1")).exits(0).prints(&format!("Round{KILLS} of"));
}

#[test]
fn run_of_saved_outputs() {
    kill_runs(&suite(500));
}

/// A large run is stored in several batches.
#[test]
fn run_of_large_outputs() {
    kill_runs(&large_suite());
}

fn large_suite() -> Project {
    let project = suite(60_000);
    // With a check that is answered at once, most of the time goes to storing.
    project.write("suite.probes.yaml", "criterion: Contains \"hello\"\nprobes: [check: {matches: ^hello}]");
    project
}

fn kill_runs(project: &Project) {
    let run = |label: usize| format!("run suite.yaml --outputs outputs.jsonl --label {label}");
    let mut killer = Killer::new(project, &run(0));
    let acknowledged: Vec<_> = (1..=KILLS).filter(|&round| killer.interrupt(project, &run(round))).collect();
    let stored = whole_runs(project, ".specprobe");
    assert!(acknowledged.iter().all(|round| stored.contains(&round.to_string())));
}

#[test]
fn run_of_a_model() {
    let server = FakeServer::start(|_| Response::text("hello"));
    let project = suite(0).served_by(&server);
    let run = |label: usize| format!("run suite.yaml --model openai:fake --concurrency 2 --resume --label {label}");
    let mut killer = Killer::new(&project, &run(0));
    let mut label = 1;
    for _ in 0..KILLS {
        label += usize::from(killer.interrupt(&project, &run(label)));
    }
    project.run(&run(label)).exits(0);
    assert_eq!(whole_runs(&project, ".specprobe").len(), label + 1);
    assert!(server.requests().len() <= (label + 1) * CASES + KILLS * 2);
}

#[test]
fn task() {
    let project = project();
    let spec = |state: &str| {
        format!("goal: Ship # soon\nacceptance: [Short]\ntasks:\n  - {{id: a, name: Pack, status: {state}}}\n")
    };
    project.write("s.yaml", spec("done"));
    let mut killer = Killer::new(&project, "task s.yaml a pending");
    for _ in 0..KILLS {
        let before = project.read("s.yaml");
        let state = if before == spec("done") { "pending" } else { "done" };
        let acknowledged = killer.interrupt(&project, &format!("task s.yaml a {state}"));
        let after = project.read("s.yaml");
        assert!(after == spec(state) || (!acknowledged && after == before), "{after}");
    }
}

/// Each import goes into a new library, so that creating the library (its first migration) is also interrupted.
#[test]
fn import_and_migration() {
    let project = suite(100);
    for label in ["a", "b"] {
        project.run(&format!("run suite.yaml --outputs outputs.jsonl --label {label}")).exits(0);
    }
    project.run("export --output runs.jsonl").exits(0);
    let import = |round: usize| format!("import runs.jsonl --library new{round}");
    let mut killer = Killer::new(&project, &import(0));
    for round in 1..=KILLS {
        let acknowledged = killer.interrupt(&project, &import(round));
        let stored = whole_runs(&project, &format!("new{round}"));
        assert!(stored == ["a", "b"] || (!acknowledged && stored.is_empty()), "{stored:?}");
        project.run(&import(round)).exits(0);
    }
}

#[test]
fn migration_from_format_1() {
    let project = project();
    let fresh = |round: usize| {
        project.copy_in("tests/fixtures/format-1/judged/library.sqlite", &format!("old{round}/library.sqlite"));
        format!("runs --library old{round}")
    };
    let contents = |round: usize| {
        project.run(&format!("export --library old{round} --output {round}.jsonl")).exits(0);
        project.read(&format!("{round}.jsonl"))
    };
    let mut killer = Killer::new(&project, &fresh(0));
    let whole = contents(0);
    for round in 1..=KILLS {
        killer.interrupt(&project, &fresh(round));
        assert_eq!(contents(round), whole);
        assert_intact(&project, &format!("old{round}"));
    }
}

#[test]
fn label() {
    let project = suite(100);
    project.run("run suite.yaml --outputs outputs.jsonl --label a").exits(0);
    let label = |round: usize| {
        let opinion = if (round / CASES).is_multiple_of(2) { "fail" } else { "pass" };
        format!("label a --case c{} --{opinion} --note round-{round}-", round % CASES)
    };
    let mut killer = Killer::new(&project, &label(0));
    for round in 1..=KILLS {
        let acknowledged = killer.interrupt(&project, &label(round));
        assert!(!acknowledged || project.run("label a --all --json").stdout.contains(&format!("round-{round}-")));
        // The stored totals and the totals of the labelled results are written in one transaction.
        let [stored, counted] = ["runs --json", "report a --json"].map(|line| project.run(line).exits(0).json());
        assert_eq!(stored["totals"], counted["totals"]);
    }
    assert_intact(&project, ".specprobe");
}

/// A night that was stored but killed before it was judged still counts in its series.
#[test]
fn watched_nights() {
    let project = suite(100);
    project.run("run suite.yaml --outputs outputs.jsonl --label release").exits(0);
    project.run("baseline release").exits(0);
    let night = "run suite.yaml --outputs outputs.jsonl --label nightly --against baseline --watch --json";
    let mut killer = Killer::new(&project, night);
    let acknowledged = (0..KILLS).filter(|_| killer.interrupt(&project, night)).count();
    let number = project.run(night).exits(0).json()["comparison"]["watch"]["night"].clone();
    let nights = whole_runs(&project, ".specprobe").len() - 1;
    assert!(nights >= acknowledged + 2);
    assert_eq!(number, nights);
}

#[test]
fn chat() {
    let server = FakeServer::start(|request| match request.prompt() {
        _ if request.body.get("tools").is_none() => Response::text(json!({"summary": "Packing goes on."})),
        prompt if prompt.starts_with("round-") => {
            Response::tool_call("record_lesson", json!({"id": "a", "lesson": prompt}))
        }
        _ => Response::text("Noted."),
    });
    let project = project().served_by(&server);
    project.write("s.yaml", "goal: Ship\nacceptance: [At most 20 words]\ntasks:\n  - {id: a, name: Pack}\n");
    let chat = |round: usize| format!("chat s.yaml --model openai:fake --resume -m round-{round}-");
    let mut killer = Killer::new(&project, &chat(0));
    let acknowledged: Vec<_> = (1..=KILLS).filter(|&round| killer.interrupt(&project, &chat(round))).collect();
    project.run(&chat(KILLS + 1)).exits(0);

    let records: Vec<Value> = project.read("s.chat.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    let messages: Vec<_> =
        records.iter().filter(|it| it["role"].as_str().is_some_and(|role| role != "system")).collect();
    // An interrupted turn is answered again from its start, so it may repeat its tool call.
    let roles: String = messages.iter().map(|it| &it["role"].as_str().unwrap()[..1]).collect();
    let mut turns = roles.strip_prefix('u').unwrap().split('u');
    assert!(turns.all(|turn| turn.starts_with("at") && turn.trim_start_matches("at") == "a"), "{roles}");
    for said in acknowledged.iter().map(|round| format!("round-{round}-")) {
        assert!(messages.iter().any(|message| message["content"] == said) && project.read("s.yaml").contains(&said));
    }
    project.run("show s.yaml").exits(0);
}

#[test]
fn an_import_that_waits_for_its_input_holds_up_no_other_writer() {
    let project = large_suite();
    project.run("run suite.yaml --outputs outputs.jsonl --label moved --library other").exits(0);
    project.run("export --library other --output runs.jsonl").exits(0);
    let export = project.read("runs.jsonl");
    let (start, end) = export.as_bytes().split_at(export.len() - 100);
    let mut slow = project.command(&["import", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    slow.stdin.as_mut().unwrap().write_all(start).unwrap();
    project.run("run suite.yaml --outputs outputs.jsonl --label quick").exits(0);
    slow.stdin.as_mut().unwrap().write_all(end).unwrap();
    assert!(slow.wait().unwrap().success());
    assert_eq!(whole_runs(&project, ".specprobe").len(), 2);
}

#[test]
fn a_slow_source_of_outputs_holds_up_no_other_writer_and_loses_nothing_to_prune() {
    let project = large_suite();
    let rows = project.read("outputs.jsonl");
    let mut slow = project.command(&["run", "suite.yaml", "--outputs", "-", "--label", "slow"]);
    let mut slow = slow.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    slow.stdin.as_mut().unwrap().write_all(rows.as_bytes()).unwrap();
    project.run("run suite.yaml --outputs outputs.jsonl --label quick").exits(0);
    project.run("prune --keep 0").exits(0).prints("Deleted 1 run");
    assert!(slow.wait().unwrap().success());
    project.run("rescore slow").exits(0);
    assert_eq!(whole_runs(&project, ".specprobe"), ["slow", "slow-rescored"]);
}

#[test]
fn samples_go_with_the_last_run_that_has_them() {
    let project = large_suite();
    let samples = || {
        let db = rusqlite::Connection::open(project.path(".specprobe/library.sqlite")).unwrap();
        db.query_row("SELECT count(*) FROM samples", [], |row| row.get::<_, u32>(0)).unwrap() as usize
    };
    project.write("broken.jsonl", [project.read("outputs.jsonl").as_bytes(), b"\xff"].concat());
    project.run("run suite.yaml --outputs outputs.jsonl --label a").exits(0);
    project.run("run suite.yaml --outputs broken.jsonl --label b").exits(2);
    project.run("rescore a").exits(0);
    assert_eq!(samples(), CASES);
    project.run("prune --keep 1").exits(0);
    assert_eq!(samples(), CASES);
    project.run("prune --keep 0").exits(0);
    assert_eq!(samples(), 0);
}

#[test]
fn several_writers_at_once_all_succeed() {
    let project = large_suite();
    std::thread::scope(|scope| {
        for writer in 0..8 {
            let project = &project;
            scope.spawn(move || {
                project.run(&format!("run suite.yaml --outputs outputs.jsonl --label {writer}")).exits(0);
                project.write(&format!("{writer}.yaml"), "goal: Greet\nacceptance: [Short]");
                project.run(&format!("add {writer}.yaml")).exits(0);
            });
        }
    });
    assert_eq!(whole_runs(&project, ".specprobe").len(), 8);
    assert_eq!(project.run("list --json").json_lines().len(), 8);
}
