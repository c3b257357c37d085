use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Finished, Project, Response};

use crate::project;

const CHANGE: &str = "Allow 500 words, and leave prices out";

fn edit(action: &str, field: &str, number: usize, text: &str, quote: &str) -> Value {
    json!({"action": action, "field": field, "number": number, "text": text, "quote": quote})
}

fn proposing(spec: &str, edits: &[Value]) -> (FakeServer, Project) {
    let server = FakeServer::scripted([Response::text(json!({"edits": edits}))]);
    let project = project().served_by(&server);
    project.write("s.yaml", spec);
    (server, project)
}

fn revise(project: &Project, options: &[&str]) -> Finished {
    project.run_args(&[&["revise", "s.yaml", CHANGE, "--model", "openai:m"], options].concat())
}

#[test]
fn a_revision_shows_its_origins_and_waits_to_be_accepted() {
    let spec = "# Ours\ngoal: Compare suppliers on delivery and price\nacceptance:\n  - {id: short, text: At most 300 words, must: true} # agreed\n  \
                # Finance wants this.\n  - Has a table\n  - Shows prices per unit\ntasks:\n  - name: Write\n    status: done\n    owner: Li\n    result: v1\n";
    let edits = [
        edit("replace", "acceptance", 1, "At most 500 words", "Allow 500 words"),
        edit("remove", "acceptance", 3, "", "leave prices out"),
        edit("add", "constraints", 0, "Use 2 charts", "Allow 500 words"),
        edit("replace", "goal", 1, "Compare suppliers on delivery", ""),
        edit("reopen", "tasks", 1, "", ""),
    ];
    let (server, project) = proposing(spec, &edits);
    revise(&project, &[])
        .exits(0)
        .prints("- At most 300 words\n  + At most 500 words\n      from your words")
        .complains("--accept");
    assert_eq!(project.read("s.yaml"), spec);
    let accepted = project.run("revise s.yaml --accept --json").exits(0).json();
    let origins: Vec<_> = accepted["edits"].as_array().unwrap().iter().map(|edit| edit["origin"].clone()).collect();
    assert_eq!(origins, ["model", "model", "user", "user", "model"]);
    assert_eq!(server.requests().len(), 1);
    assert_eq!(
        project.read("s.yaml"),
        "# Ours\ngoal: Compare suppliers on delivery\nacceptance:\n  - {id: short, text: At most 500 words, must: true, origin: user, \
         quote: Allow 500 words} # agreed\n  # Finance wants this.\n  - Has a table\ntasks:\n  - name: Write\n    status: pending\n    owner: Li\n\
         constraints:\n  - {text: Use 2 charts, origin: model}\n"
    );
    project.run("revise s.yaml --accept").exits(4);
    project.run("restore s.yaml 1").exits(0);
    assert_eq!(project.read("s.yaml"), spec);

    revise(&project, &[]).exits(0);
    project.write("s.yaml", spec.replace("Has a table", "Has a chart"));
    project.run("revise s.yaml --accept").exits(2).complains("has changed since");
}

#[test]
fn any_edits_work_in_any_layout() {
    let layouts = [
        "goal: G\nrisks:\n- A\n- B\n- C\ntasks: [A, B, C]\n",
        "goal: G\r\nrisks: [A, 'B', \"C\"]\r\ntasks:\r\n  - {id: a, name: A}\r\n  - id: b\r\n    name: B\r\n    depends_on: [a]\r\n  - c: C",
        "目标: G\n风险:\n  - >-\n    A\n  - 内容: B\n    origin: template\n  - {text: C}\n任务:\n  - A\n  - 名称: B\n  - C\n",
        r#"{"goal": "G", "risks": ["A", "B", "C"], "tasks": ["A", "B", {"name": "C"}]}"#,
        "goal: G\nrisks: |\n  - A\n  - B\n  - C\ntasks: [{a: A}, {b: B}, C]\n",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for layout in layouts.iter().cycle().take(25) {
        let (mut edits, mut wanted) = (Vec::new(), json!({"risks": [], "tasks": []}));
        for field in ["risks", "tasks"] {
            let wanted = wanted[field].as_array_mut().unwrap();
            for (old, number) in ["A", "B", "C", ""].into_iter().zip(1..) {
                let new = format!("{}{number}", ["新的", "x, y: [z] #", "\"quoted\" "][random.usize(..3)]);
                let action = if old.is_empty() { "add" } else { ["keep", "replace", "remove"][random.usize(..3)] };
                edits.extend((action != "keep").then(|| edit(action, field, number, &new, "")));
                wanted.extend((action != "remove").then(|| json!(if action == "keep" { old } else { &new })));
            }
        }
        let (_server, project) = proposing(layout, &edits);
        let finished = revise(&project, &["--accept"]);
        assert_eq!(finished.code, 0, "{layout}\n{}\n{}", json!(edits), finished.stderr);
        let spec = project.run("show s.yaml --json").json();
        let texts = |field: &str, key: &str| {
            spec[field].as_array().unwrap().iter().map(|it| it[key].clone()).collect::<Value>()
        };
        assert_eq!(json!({"risks": texts("risks", "text"), "tasks": texts("tasks", "name")}), wanted, "{layout}");
        assert!(!project.run("lint s.yaml").stdout.contains("E005"));
    }
}

#[test]
fn an_edit_that_cannot_be_right_changes_nothing() {
    let spec = "goal: Compare suppliers\nacceptance:\n- {text: Short, check: {contains: a}}\n- At most 9 words\n";
    for (edits, code, cause) in [
        (vec![edit("replace", "acceptance", 1, "Long", "")], 3, "own code"),
        (vec![edit("remove", "acceptance", 3, "", "")], 3, "2 items"),
        (vec![edit("remove", "acceptance", 2, "", ""), edit("replace", "acceptance", 2, "X", "")], 3, "more than once"),
        (vec![edit("add", "acceptance", 0, "At most 9 words", "")], 4, "no edit"),
        (vec![edit("add", "acceptance", 0, "At least 500 words", "")], 0, "E003"),
    ] {
        let (_server, project) = proposing(spec, &edits);
        revise(&project, &[]).exits(code).complains(cause);
        assert_eq!(project.read("s.yaml"), spec);
    }
}

#[test]
fn removing_a_task_frees_those_that_depended_on_it_and_keeps_the_rest() {
    for (dependencies, left) in
        [("[b]", json!(null)), ("[a, b]", json!(["a"])), ("\n      - b\n      - a", json!(["a"]))]
    {
        let kept =
            "goal: Compare delivery and prices\ntasks:\n  # Agreed in May\n  - id: a\n    name: Collect # by hand\n";
        let spec = format!(
            "{kept}  - id: b\n    name: Compare prices\n  - id: c\n    name: Write\n    depends_on: {dependencies}\n"
        );
        let edits = [edit("remove", "tasks", 2, "", "leave prices out")];
        let (_server, project) = proposing(&spec, &edits);
        revise(&project, &["--accept"]).exits(0);
        assert!(project.read("s.yaml").starts_with(&format!("{kept}  - id: c\n    name: Write\n")));
        assert_eq!(project.run("show s.yaml --json").json()["tasks"][1]["depends_on"], left);
    }
}

#[test]
fn words_that_the_user_asked_to_delete_are_not_credited_to_the_model() {
    let edits = [edit("replace", "goal", 1, "Compare delivery", "leave prices out")];
    let (_server, project) = proposing("goal: Compare delivery and prices", &edits);
    revise(&project, &[]).exits(0).prints("from your words");
}
