//! `probes --model`, and deciding on what it proposes.

use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project, Response};

use crate::project;

fn joke(server: &FakeServer) -> Project {
    let project = project().served_by(server);
    project
        .write("joke.yaml", "goal: Tell a joke\nacceptance: [It would fit on a fortune slip, It is witty]")
        .write("out.md", "Ha ha.");
    project
}

pub fn questions(count: usize) -> Value {
    (0..count).map(|n| json!({"ask": format!("Is there a twist in line {n}?"), "expect": "yes"})).collect()
}

fn kinds(project: &Project) -> Vec<Vec<String>> {
    let kinds = |criterion: &Value| {
        criterion["probes"].as_array().unwrap().iter().map(|probe| probe["kind"].as_str().unwrap().into()).collect()
    };
    project.run("probes joke.yaml --json").exits(0).json_lines().iter().map(kinds).collect()
}

#[test]
fn a_proposal_waits_until_it_is_accepted() {
    let server = FakeServer::start(|request| match request.prompt().contains("fortune") {
        true => Response::text(json!({"checks": [r#"{"count": {"of": "words", "max": 12}}"#], "questions": []})),
        false => Response::text(json!({"checks": [], "questions": questions(5)})),
    });
    let project = joke(&server);
    let before = kinds(&project);
    project.run("probes joke.yaml --model openai:m").exits(0).prints("proposed by openai:m").complains("2 proposals");
    project.run("probes joke.yaml --model openai:m").exits(0).complains("nothing to propose");
    project.run("probes joke.yaml --review").exits(2).complains("--accept");
    assert_eq!(kinds(&project), before);

    project.run("probes joke.yaml --accept --criterion fortune").exits(0);
    assert_eq!(kinds(&project), [vec!["check".into()], before[1].clone()]);
    project.run("check joke.yaml out.md --checks-only").exits(0).prints("1 passed");
    project.run("probes joke.yaml --reject").exits(0);
    project.run("probes joke.yaml --accept").exits(4);
    project.run("probes joke.yaml --model openai:m --accept").exits(0);
    assert_eq!(kinds(&project), [vec!["check"], vec!["question"; 5]]);
    assert_eq!((project.read("joke.probes.yaml").matches("origin:").count(), server.requests().len()), (2, 3));
}

#[test]
fn an_invalid_proposal_is_sent_back_once_and_never_saved() {
    let mut unbounded = questions(5);
    unbounded[0]["expect"] = "number".into();
    for (checks, questions, reason) in [
        (vec![], questions(0), "give 5 questions"),
        (vec![], unbounded, "needs `min` or `max`"),
        (vec![r#"{"command": {"run": "touch ran"}}"#], questions(0), "check 1 is not valid"),
        (vec![r#"{"matches": "("}"#], questions(0), "check 1 is not valid"),
        (vec![r#"{"contains": "{{city}}"}"#], questions(0), "no case defines"),
        (vec![r#"{"contains": "ha"}"#, r#"{"not": {"contains": "ha"}}"#], questions(0), "contradict"),
    ] {
        let server = FakeServer::scripted([Response::text(json!({"checks": checks, "questions": questions}))]);
        let project = joke(&server);
        project.run("probes joke.yaml --model openai:m --criterion witty").exits(3).complains(reason);
        assert!(server.requests()[1].prompt().contains(reason) && !project.path("joke.probes.yaml").exists());
    }
}
