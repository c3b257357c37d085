//! What a comparison says, on the terminal and in every report.

use specprobe_tests::{FakeServer, Response};

use super::*;

const REPORTS: &str = "--html a.html --markdown a.md --junit a.xml";

/// Returns what the terminal and each report say, without their line breaks.
fn said(project: &Project, done: &Finished) -> Vec<String> {
    let texts = ["a.html", "a.md", "a.xml"].map(|name| project.read(name)).into_iter().chain([done.stdout.clone()]);
    texts.map(|text| Vec::from_iter(text.split_whitespace()).join(" ")).collect()
}

#[test]
fn a_healthy_night_names_the_drop_that_it_would_have_caught() {
    for cases in [30, 80] {
        let project = suite(cases);
        run_on(&project, "nightly", without_alpha(0, cases)).exits(0);
        project.run("baseline nightly").exits(0);
        let done = run_on(&project, &format!("nightly --against baseline --watch {REPORTS}"), without_alpha(0, cases));
        let texts = said(&project, &done.exits(0));
        for text in &texts {
            assert!(
                text.to_lowercase().contains("no regression found") && text.contains("would have been caught"),
                "{text}"
            );
            assert!(
                text.contains("baseline (") && text.contains("tonight (") && !text.contains("nightly against"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_regression_is_counted_and_its_interval_excludes_zero() {
    let project = suite(12);
    run_on(&project, "a", without_alpha(0, 12)).exits(0);
    let done = run_on(&project, &format!("b --against a {REPORTS}"), without_alpha(7, 12)).exits(1);
    assert!(said(&project, &done).iter().all(|text| text.contains("7 of 12 replies")));
    let compared = project.run("compare a b --json").json();
    let overall = &compared["overall"];
    assert_eq!([&overall["significant"], &overall["failed"]], [&json!("drop"), &json!([0, 7])]);
    assert!(overall["interval"][1].as_f64().unwrap() < 0.0);
    assert!(overall["interval_for_other_cases"][1].as_f64().unwrap() > overall["interval"][1].as_f64().unwrap());
}

#[test]
fn what_differs_between_the_runs_is_shown() {
    let server = FakeServer::start(|_| Response::text(BOTH));
    let project = project().served_by(&server);
    let run = |manner: &str, flags: &str| {
        let prompt = format!("{} Be {manner}.", "Say the words. ".repeat(20));
        project.write("s.yaml", json!({"goal": "Speak", "prompt": prompt, "acceptance": CRITERIA}).to_string());
        project.run(&format!("run s.yaml {flags}")).exits(0)
    };
    run("kind", "--model openai:old --label a");
    let done = run("brief", &format!("--model openai:new --temperature 0.5 --label b --against a {REPORTS}"));
    for text in said(&project, &done) {
        assert!(
            ["Be kind.", "Be brief.", "temperature changed from none to 0.5"].iter().all(|it| text.contains(it)),
            "{text}"
        );
    }
    let differing = |runs: &str| {
        let compared = project.run(&format!("compare {runs} --json")).json();
        Value::from_iter(compared["differences"].as_array().unwrap().iter().map(|it| it["what"].clone()))
    };
    assert_eq!([differing("a b"), differing("a a")], [json!(["model", "temperature", "prompt"]), json!([])]);
}

#[test]
fn a_system_prompt_that_was_left_out_of_an_export_differs_only_if_it_changed() {
    let server = FakeServer::start(|_| Response::text(BOTH));
    let [old, project] = [(); 2].map(|()| suite(2).served_by(&server));
    let run = |project: &Project, system: &str, flags: &str| {
        project.write("specprobe.toml", format!("[models.main]\nmodel = 'openai:m'\nsystem = '{system}'"));
        project.run(&format!("run suite.yaml --model main --trust --json --label {flags}")).exits(0).json()
    };
    run(&old, "Be kind.", "a");
    old.run("export --no-text -o a.jsonl").exits(0);
    project.write("a.jsonl", old.read("a.jsonl")).run("import a.jsonl").exits(0);
    assert_eq!(run(&project, "Be kind.", "b --against a")["comparison"]["differences"], json!([]));
    assert_eq!(run(&project, "Be brief.", "c --against a")["comparison"]["differences"][0]["new"], "Be brief.");
}
