//! An upgrade of specprobe never looks like a change in the model.
//!
//! A run by another version is made by editing an export, in which every result is then a pass.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Finished, Project, Response};

use crate::project;

const CASES: usize = 30;
const CHECK: &str = "Contains \"{{name}}\"";
const QUESTION: &str = "The tone is warm";

#[derive(Clone, Copy, Debug)]
enum Difference {
    Reading,
    Checks,
    JudgePrompt,
}

fn write_spec(project: &Project, criterion: &str, name: &str) {
    let cases: Vec<_> = (0..CASES).map(|n| json!({"id": format!("c{n}"), "vars": {"name": name, "n": n}})).collect();
    project.write("s.yaml", json!({"goal": "Greet", "acceptance": [criterion], "cases": cases}).to_string());
}

fn write_outputs(project: &Project, file: &str, good: usize) {
    let output = |n| if n < good { format!("Welcome, Ann, to room {n}") } else { format!("Go away from room {n}") };
    project.write_rows(file, (0..CASES).map(|n| json!({"case": format!("c{n}"), "output": output(n)})));
}

fn judge() -> FakeServer {
    FakeServer::start(|request| {
        let opinion = if request.judged_output().contains("Welcome") {
            ("yes", Some("Welcome"))
        } else {
            ("no", Some("Go away"))
        };
        Response::judging(request, |_| opinion)
    })
}

/// Pins, as `baseline`, a run of `half.jsonl` in which another version passed all of the outputs.
fn upgraded(server: &FakeServer, criterion: &str, difference: Difference, export: &str) -> Project {
    let project = project().served_by(server);
    write_spec(&project, criterion, "Ann");
    write_outputs(&project, "half.jsonl", CASES / 2);
    write_outputs(&project, "none.jsonl", 0);
    project.run("run s.yaml --outputs half.jsonl --label old --judge openai:fake --library elsewhere").exits(0);
    project.run(&format!("export --library elsewhere --output old.jsonl {export}")).exits(0);
    let edit = |line: &str| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        if let Some(trial) = line.get_mut("trial") {
            trial["answers"] = json!([[{"verdict": "pass", "evidence": "as it was read then"}]]);
        } else if let (Some(rubric), Difference::Reading) = (line.get_mut("rubric"), difference) {
            let body = json!({"check": {"matches": "."}});
            rubric["criteria"][0]["probes"] =
                json!([{"id": "then", "kind": "check", "question": "?", "family": "wording", "body": body}]);
        } else if let Some(run) = line.get_mut("run") {
            match difference {
                Difference::Reading => run["setup"]["judges"] = json!([]),
                Difference::Checks => run["provenance"]["checks"] = 0.into(),
                Difference::JudgePrompt => run["provenance"]["judge_prompt"] = 0.into(),
            }
        }
        line
    };
    project.write_rows("edited.jsonl", project.read("old.jsonl").lines().map(edit));
    project.run("import edited.jsonl").exits(0);
    project.run("baseline old").exits(0);
    project
}

/// Runs the command that the help names.
fn follow_help(project: &Project, stopped: &Finished) -> Finished {
    let help = stopped.stderr.lines().rfind(|line| line.contains("help:")).unwrap();
    project.shell(&[], help.split('`').nth(1).unwrap())
}

#[track_caller]
fn assert_no_change(comparison: &Value) {
    assert_eq!((&comparison["complete"], &comparison["flips"]), (&json!(true), &json!([])), "{comparison}");
    assert_eq!((&comparison["overall"]["base"], &comparison["overall"]["new"]), (&json!(0.5), &json!(0.5)));
    assert_eq!(comparison["rescored"], json!([{"run": 1, "outputs": CASES}]));
}

#[test]
fn checks_are_answered_again_and_a_real_drop_still_shows() {
    for difference in [Difference::Reading, Difference::Checks] {
        let project = upgraded(&judge(), CHECK, difference, "");
        let run = project.run("run s.yaml --outputs half.jsonl --label same --against baseline --json").exits(0);
        assert_no_change(&run.json()["comparison"]);
        assert_no_change(&project.run("compare baseline same --json").exits(0).json());
        assert_no_change(&project.run("compare same baseline --json").exits(0).json());
        project
            .run("compare baseline same --markdown r.md")
            .exits(0)
            .prints("30 of its stored outputs were scored again");
        assert!(project.read("r.md").contains("scored again"));
        project
            .run("run s.yaml --outputs none.jsonl --label worse --against baseline")
            .exits(1)
            .prints("from 50.0% to 0.0%");
        assert_eq!(project.run("runs --json").json_lines()[0]["totals"]["pass"], CASES, "the stored run is as it was");
    }
}

#[test]
fn a_command_with_a_judge_asks_it_once() {
    for difference in [Difference::Reading, Difference::JudgePrompt] {
        let server = judge();
        let project = upgraded(&server, QUESTION, difference, "");
        let night = "run s.yaml --outputs half.jsonl --label new --judge openai:fake --against baseline --json";
        assert_no_change(&project.run(night).exits(0).json()["comparison"]);
        let calls = server.requests().len();
        assert_no_change(&project.run(night).exits(0).json()["comparison"]);
        assert_eq!(server.requests().len(), calls);
    }
}

#[test]
fn a_command_without_a_judge_names_the_one_that_mends_it() {
    for difference in [Difference::Reading, Difference::JudgePrompt] {
        let server = judge();
        let project = upgraded(&server, QUESTION, difference, "");
        project.run("run s.yaml --outputs half.jsonl --label new --judge openai:fake").exits(0);
        let stopped = project.run("compare baseline new --max-unscored 1").exits(3).complains("needs a judge");
        follow_help(&project, &stopped).exits(0);
        assert_no_change(&project.run("compare baseline new --json").exits(0).json());
    }
}

#[test]
fn a_judge_that_is_down_leaves_the_comparison_incomplete() {
    let server = judge();
    let project = upgraded(&server, QUESTION, Difference::JudgePrompt, "");
    let picky = FakeServer::start(|request| match request.judged_output().contains("Welcome") {
        true => Response::raw(503, Vec::new()),
        false => Response::judging(request, |_| ("no", Some("Go away"))),
    });
    let night = "run s.yaml --outputs none.jsonl --label new --judge openai:fake --retries 0 --against baseline";
    project.served_by(&picky).run(night).exits(3).complains("specprobe rescore");
}

#[test]
fn a_base_without_its_outputs_names_the_command_that_replaces_it() {
    for difference in [Difference::Reading, Difference::Checks] {
        let project = upgraded(&judge(), CHECK, difference, "--no-text");
        let stopped = project.run("run s.yaml --outputs half.jsonl --label new --against baseline").exits(3);
        follow_help(&project, &stopped.complains("does not have its outputs")).exits(0);
        project.run("run s.yaml --outputs half.jsonl --label new --against baseline").exits(0);

        // A run that is not pinned is made again under its label.
        follow_help(&project, &project.run("compare old new").exits(3)).exits(0);
        project.run("compare old new").exits(0);
    }
}

#[test]
fn what_the_user_changed_is_not_taken_for_an_upgrade() {
    let changes: [fn(&Project); 2] = [
        |project| write_spec(project, CHECK, "Bob"),
        |project| {
            let entry = json!({"criterion": CHECK, "probes": [{"check": {"contains": "room"}}]});
            project.write("s.probes.yaml", entry.to_string());
        },
    ];
    for change in changes {
        let project = upgraded(&judge(), CHECK, Difference::Reading, "");
        change(&project);
        let run = project.run("run s.yaml --outputs half.jsonl --label new --against baseline --json").exits(3).json();
        assert_eq!(run["comparison"]["left_out"][0]["reason"], "changed_probe");
        assert_eq!(run["comparison"].get("rescored"), None);
    }
}

#[test]
fn ids_come_from_meaning_and_survive_a_probes_file() {
    let project = project();
    project
        .write("s.yaml", "goal: Greet\nacceptance: [At most 9 words, The tone is warm]")
        .write("out/default.txt", "Hi");
    let ids = || {
        project.run("run s.yaml --outputs out --label a --checks-only").exits(0);
        let exported = project.run("export a --output /dev/stdout").exits(0).stdout;
        let rubric: Value = serde_json::from_str(exported.lines().nth(2).unwrap()).unwrap();
        [0, 1].map(|criterion| rubric["rubric"]["criteria"][criterion]["probes"][0]["id"].clone())
    };
    // If these ids change, every user's baseline has to be scored again.
    let pinned = ["d70579c34f85b00d", "b9b8e81c2b4d89fb"];
    assert_eq!(ids(), pinned);
    project.run("probes s.yaml --write").exits(0);
    assert_eq!(ids(), pinned);
}
