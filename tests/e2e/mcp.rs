//! Tests the MCP server through the official SDK's client.
#![cfg(unix)]

use std::os::fd::OwnedFd;
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use specprobe_tests::Project;
use tokio::net::unix::pipe;
use tokio::runtime::Runtime;

use crate::project;

const SPEC: &str =
    "goal: Compare suppliers\nacceptance: ['Contains \"Source\"', It is funny]\ntasks: [Collect, Write]\n";

struct Agent {
    client: RunningService<RoleClient, ()>,
    runtime: Runtime,
    server: Child,
}

impl Agent {
    fn start(project: &Project) -> Self {
        let mut server = project
            .command(&["mcp"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let from = pipe::Receiver::from_owned_fd(OwnedFd::from(server.stdout.take().unwrap())).unwrap();
            let to = pipe::Sender::from_owned_fd(OwnedFd::from(server.stdin.take().unwrap())).unwrap();
            ().serve((from, to)).await.unwrap()
        });
        Self { client, runtime, server }
    }

    /// Calls a tool, and returns the structured result or the error's text.
    fn call(&self, tool: &'static str, arguments: Value) -> Result<Value, String> {
        let request = CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(arguments).unwrap());
        let result = self.runtime.block_on(self.client.call_tool(request)).map_err(|error| error.to_string())?;
        result.structured_content.ok_or_else(|| json!(result.content).to_string())
    }

    fn leave(mut self) {
        self.runtime.block_on(self.client.cancel()).unwrap();
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn each_tool_answers_as_its_command_does() {
    let project = project();
    project.write("s.yaml", SPEC).write("out.md", "No sources? Source: none").run("add s.yaml").exits(0);
    let agent = Agent::start(&project);
    let tools = agent.runtime.block_on(agent.client.list_all_tools()).unwrap();
    let mut names: Vec<_> = tools.iter().map(|tool| &tool.name).collect();
    names.sort();
    assert_eq!(names, ["check", "context", "lint", "search", "show", "task"]);

    for (tool, arguments, command) in [
        ("search", json!({"query": "suppliers"}), "search suppliers --top 5"),
        ("show", json!({"spec": "s"}), "show s"),
        ("lint", json!({"spec": "s.yaml"}), "lint s.yaml"),
        ("context", json!({"spec": "s", "view": "reviewer"}), "context s --view reviewer"),
        ("check", json!({"spec": "s", "path": "out.md"}), "check s out.md"),
    ] {
        assert_eq!(agent.call(tool, arguments), Ok(project.run(&format!("{command} --json")).json()));
    }
    let totals = agent.call("check", json!({"spec": "s", "output": ""})).unwrap()["totals"].take();
    assert_eq!((&totals["pass"], &totals["fail"], &totals["unscored"]), (&json!(0), &json!(1), &json!(1)));

    assert!(agent.call("task", json!({"spec": "s", "id": "t1", "state": "blocked"})).unwrap_err().contains("reason"));
    assert!(agent.call("task", json!({"spec": "s", "id": "t7", "state": "done"})).unwrap_err().contains("t1, t2"));
    assert_eq!(agent.call("task", json!({"spec": "s", "id": "t1", "state": "done"})).unwrap()["next"], "t2");
    assert_eq!(project.read("s.yaml"), SPEC.replace("Collect", "{name: Collect, status: done}"));

    project.write("s.yaml", "goal: Plan a picnic\nacceptance: [It is dry]");
    assert_eq!(agent.call("search", json!({"query": "picnic"})).unwrap()["hits"][0]["title"], "Plan a picnic");
    project.write("s.yaml", "goal: Plan\nacceptence: [It is dry]");
    assert!(agent.call("show", json!({"spec": "s.yaml"})).unwrap_err().contains("did you mean `acceptance`"));
    agent.leave();
}

#[test]
fn check_takes_the_tool_calls_and_context_of_an_output() {
    let project = project();
    let checks = [json!({"calls": "lookup"}), json!({"in": "context", "contains": "Friday"})];
    let acceptance = checks.map(|check| json!({"text": check.to_string(), "check": check}));
    project.write("s.yaml", json!({"goal": "Help", "acceptance": acceptance}).to_string()).write("out.md", "Soon");
    let agent = Agent::start(&project);
    let verdicts = |arguments| {
        let results = agent.call("check", arguments).unwrap()["results"].take();
        json!([results[0]["verdict"], results[1]["verdict"]])
    };
    assert_eq!(verdicts(json!({"spec": "s.yaml", "output": "Soon"})), json!(["unscored", "unscored"]));
    let recorded =
        |calls, passage| json!({"spec": "s.yaml", "output": "Soon", "tool_calls": calls, "context": [passage]});
    assert_eq!(verdicts(recorded(json!([{"name": "lookup"}]), "On Friday")), json!(["pass", "pass"]));
    assert_eq!(verdicts(recorded(json!([]), "On Monday")), json!(["fail", "fail"]));
    assert!(agent.call("check", recorded(json!([{"tool_used": 1}]), "")).unwrap_err().contains("tool_calls"));
    let with_path = json!({"spec": "s.yaml", "path": "out.md", "context": []});
    assert!(agent.call("check", with_path).unwrap_err().contains("can be used with `output`"));
    agent.leave();
}

#[test]
fn nothing_outside_the_project_is_read_or_written() {
    let project = project();
    let private = "id: private\ngoal: Compare suppliers in secret\nacceptance: [It is secret]\ntasks: [A]\n";
    project.write("s.yaml", SPEC).write("../away/p.yaml", private).write("../away/cases.csv", "id,word\na,secret\n");
    project.write("probed.yaml", SPEC).write("tabled.yaml", format!("{SPEC}cases: ../away/cases.csv"));
    project.write("told.yaml", format!("{SPEC}system: file://../away/p.yaml"));
    project.run("add s.yaml ../away/p.yaml").exits(0);
    symlink("../away/p.yaml", project.path("link.yaml")).unwrap();
    symlink("../away/p.yaml", project.path("probed.probes.yaml")).unwrap();
    symlink("../away", project.path("door")).unwrap();

    let agent = Agent::start(&project);
    let absolute = project.path("../away/p.yaml").display().to_string();
    let paths =
        ["../away/p.yaml", "../away/none.yaml", "none/../../away/p.yaml", "link.yaml", "door/p.yaml", &absolute];
    let assert_refused = |tool, arguments| {
        let error = agent.call(tool, arguments).unwrap_err();
        assert!(error.contains("outside") && !error.contains("secret"), "{error}");
    };
    for name in paths.into_iter().chain(["private", "probed.yaml", "tabled.yaml", "told.yaml"]) {
        ["show", "lint", "context"].into_iter().for_each(|tool| assert_refused(tool, json!({"spec": name})));
        assert_refused("task", json!({"spec": name, "id": "t1", "state": "done"}));
    }
    paths.into_iter().chain(["door"]).for_each(|name| assert_refused("check", json!({"spec": "s", "path": name})));
    let found = agent.call("search", json!({"query": "Compare suppliers in secret", "top": 1})).unwrap();
    assert_eq!(found["hits"].as_array().unwrap().iter().map(|hit| &hit["id"]).collect::<Vec<_>>(), ["s"]);
    assert_eq!(project.read("../away/p.yaml"), private);
    agent.leave();
}

#[test]
fn a_grader_runs_only_with_consent() {
    let project = project();
    project.write("s.yaml", "goal: G\nacceptance: [{text: Is short, grader: 'python:grade.py:short'}]");
    project.write(
        "grade.py",
        "def short(output):\n    print('grading')\n    return {'pass': False, 'reason': 'too long'}",
    );
    let (agent, arguments) = (Agent::start(&project), json!({"spec": "s.yaml", "output": "Hi"}));
    assert!(agent.call("check", arguments.clone()).unwrap_err().contains("ask to run the Python file"));
    let approval = format!("In {:?}: run the Python file \"grade.py\"\n", project.root().canonicalize().unwrap());
    project.write(&format!("../config/specprobe/approved/{}", specprobe_types::text::digest(&approval)), approval);
    assert_eq!(agent.call("check", arguments).unwrap()["results"][0]["probes"][0]["evidence"], "too long");
    agent.leave();
}
