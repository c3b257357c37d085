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
    let question =
        |n| json!({"ask": format!("Is there a twist in line {n}?"), "expect": "yes", "fail": {"text": "Ha."}});
    (0..count).map(question).collect()
}

/// Makes a proposed check, with an output that should fail it.
pub fn check(written: &str, fail: &str) -> Value {
    json!({"check": written, "fail": [{"text": fail}]})
}

/// Makes a reply in which a limit on words decides the whole criterion.
pub fn word_limit() -> Value {
    let check = json!({"check": r#"{"count": {"of": "words", "max": 12}}"#, "fail": [{"text": "Ha ", "times": 40}]});
    json!({"pass": [{"text": "Ha ha."}], "checks": [check], "questions": []})
}

/// Has a model give `reply` about one criterion, and accepts the proposal. Returns the descriptions of the probes.
fn accepted(criterion: &str, reply: &Value) -> Vec<String> {
    let server = FakeServer::scripted([Response::text(reply)]);
    let project = project().served_by(&server);
    project.write("joke.yaml", json!({"goal": "Tell a joke", "acceptance": [criterion]}).to_string());
    let listed = project.run("probes joke.yaml --model openai:m --accept --json").exits(0).json_lines();
    let words = |probe: &Value| {
        let question = probe["question"].as_str().unwrap();
        if question.starts_with("Does the output meet") { "direct".into() } else { question.into() }
    };
    listed[0]["probes"].as_array().unwrap().iter().map(words).collect()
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
        true => Response::text(word_limit()),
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
    let written = |checks: &[&str]| Value::from_iter(checks.iter().map(|written| check(written, "No.")));
    for (checks, questions, reason) in [
        (written(&[]), unbounded, "needs `min` or `max`"),
        (written(&[r#"{"command": {"run": "touch ran"}}"#]), questions(0), "check 1 is not valid"),
        (written(&[r#"{"matches": "("}"#]), questions(0), "check 1 is not valid"),
        (written(&[r#"{"contains": "{{city}}"}"#]), questions(0), "no case defines"),
        (json!([{"check": r#"{"contains": "ha"}"#, "fail": []}]), questions(0), "should fail it"),
    ] {
        let reply = json!({"pass": [{"text": "Ha ha."}], "checks": checks, "questions": questions});
        let server = FakeServer::scripted([Response::text(reply)]);
        let project = joke(&server);
        project.run("probes joke.yaml --model openai:m --criterion witty").exits(3).complains(reason);
        assert!(server.requests()[1].prompt().contains(reason) && !project.path("joke.probes.yaml").exists());
    }
}

#[test]
fn only_probes_that_are_right_and_can_change_the_verdict_are_proposed() {
    let with = |change: &dyn Fn(&mut Value)| {
        let mut reply = word_limit();
        change(&mut reply);
        accepted("It would fit on a fortune slip", &reply)
    };
    let add_check = |written, fail| with(&|reply| reply["checks"].as_array_mut().unwrap().push(check(written, fail)));
    let limit = "Has at most 12 words";
    assert_eq!(with(&|_| ()), [limit]);
    assert_eq!(with(&|reply| reply["loophole"] = json!({"text": "Ha", "times": 500})), [limit, "direct"]);
    // The first fails a good output, and the second passes a bad one. Neither leaves its bad output to slip through.
    assert_eq!(add_check(r#"{"not": {"contains": "ha"}}"#, "Ha!"), [limit, "direct"]);
    assert_eq!(add_check(r#"{"not": {"contains": "ho"}}"#, "Ha!"), [limit, "direct"]);
    assert_eq!(add_check(r#"{"count": {"of": "words", "max": 14}}"#, &"Ha ".repeat(20)), [limit]);
    let padding = json!([{"ask": "Is it short?", "expect": "yes", "fail": {"text": "Ha ", "times": 50}}]);
    assert_eq!(with(&|reply| reply["questions"] = padding.clone()), [limit]);
    let sharpened = with(&|reply| reply["questions"] = questions(9));
    assert_eq!((&sharpened[..2], sharpened.len()), (&[limit, "direct"].map(String::from)[..], 5));
}

#[test]
fn a_reading_that_gets_an_example_wrong_is_proposed_for_replacement() {
    let mut reply = json!({
        "pass": [{"text": "Ha.\n\nSource: a long and very old book of jokes"}],
        "audits": [{"fail": [{"text": "Ha ha ha ha ha ha ha."}]}],
        "checks": [],
        "questions": [],
    });
    assert_eq!(accepted("At most 5 words", &reply), ["direct"]);
    reply["checks"] =
        json!([check(r#"{"in": {"first": "paragraphs"}, "count": {"of": "words", "max": 5}}"#, "Ha ha ha ha ha ha.")]);
    assert_eq!(accepted("At most 5 words", &reply), ["The first paragraph: has at most 5 words"]);

    let server = FakeServer::scripted([Response::text(reply)]);
    let project = project().served_by(&server);
    project.write("joke.yaml", "goal: Tell a joke\nacceptance: [At most 5 words]");
    project.run("probes joke.yaml --model openai:m").exits(0).prints("fails an output that should pass");
    project.run("probes joke.yaml --accept").exits(0);
    assert!(project.read("joke.probes.yaml").contains("old book"));
    // The examples go on testing the probes when a person edits them.
    project.write("joke.probes.yaml", project.read("joke.probes.yaml").replace("max: 5", "max: 50"));
    project.run("probes joke.yaml").exits(0).prints("pass an output that should fail");
}

#[test]
fn a_right_reading_keeps_its_examples_and_stays_the_grammars() {
    let server = FakeServer::scripted([Response::text(json!({
        "values": [{"name": "limit", "value": "2"}],
        "pass": [{"text": "Ha ha."}],
        "audits": [{"fail": [{"text": "Ha ha ha."}]}],
        "checks": [],
        "questions": [],
    }))]);
    let project = project().served_by(&server);
    project.write("joke.yaml", "goal: Tell a joke\nacceptance: ['At most {{limit}} words']\ncases: [{limit: 731}]");
    project.run("probes joke.yaml --model openai:m").exits(0).complains("nothing to change in 1 criterion");
    let listed = project.run("probes joke.yaml --model openai:m --json").exits(0).json_lines();
    assert_eq!(json!([listed[0]["saved"], listed[0]["proposal"], listed[0]["mistakes"]]), json!([false, null, []]));
    project.run("probes joke.yaml --write").exits(0);
    assert!(project.read("joke.probes.yaml").contains("Ha ha ha."));
    assert!(server.requests().len() == 1 && !server.requests()[0].prompt().contains("731"));
}
