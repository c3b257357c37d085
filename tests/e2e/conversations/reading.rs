//! Reading, showing and tracking the inputs of a spec.

use serde_json::Value;
use specprobe_tests::Project;

use super::PICTURE;
use crate::project;

const DRY_RUN: &str = "run s.yaml --dry-run --model exec:cat --json";

fn planned(project: &Project) -> Value {
    project.run(DRY_RUN).exits(0).json()["calls"].take()
}

fn with_files() -> Project {
    let project = project();
    project.write("goal.md", "Help with {{topic}}").write("system.md", "Be kind.").write("doc.json", r#"{"n":7}"#);
    project.write("criteria.md", "- At most 50 words\n- Contains \"{{doc.n}}\"\n").write("p.png", PICTURE);
    project.write("tools.yaml", "- {name: find, parameters: file://schema.json, result: file://system.md}");
    project.write("schema.json", r#"{"type": "object"}"#).write("chat.json", r#"[{"role": "user", "content": "Hi"}]"#);
    let spec = r#"goal: file://goal.md
system: file://system.md
tools: file://tools.yaml
reply_schema: file://schema.json
acceptance: file://criteria.md
tasks: [Write]
cases:
  - {topic: '\file://kept', doc: file://doc.json, files: [p.png, system.md]}
  - id: chat
    topic: t
    doc: {n: file://system.md}
    prompt: file://chat.json
    acceptance: [{text: Fits, check: {schema: file://schema.json}}]
  - id: history
    messages: [{user: Hi}, {role: assistant, tool_calls: [{name: find, arguments: {a: 1}}]}, {role: tool, content: None}]
"#;
    project.write("s.yaml", spec);
    project
}

#[test]
fn any_text_may_be_a_file_and_the_spec_as_yaml_sends_the_same() {
    let project = with_files();
    let calls = planned(&project);
    let prompt = calls[0]["prompt"].as_str().unwrap();
    assert!(prompt.starts_with("Help with file://kept") && prompt.contains("- Contains \"7\""), "{prompt}");
    assert_eq!((&calls[0]["tools"][0]["result"], &calls[1]["prompt"]), (&"Be kind.".into(), &"Hi".into()));
    let history = &calls[2]["messages"];
    assert_eq!(history[2]["assistant"]["tool_calls"][0]["id"], history[3]["tool_result"]["call_id"]);
    project.run("task s.yaml t1 done").exits(0);

    let written = project.run("show s.yaml --yaml").exits(0).stdout;
    assert_eq!(planned(project.write("s.yaml", &written)), calls);
    assert_eq!(project.run("show s.yaml --yaml").stdout, written);
}

#[test]
fn a_number_that_is_a_whole_text_is_sent_as_it_was_typed() {
    let tools = "[{name: price, parameters: {type: object, minProperties: 1.0}, result: 19.90}]";
    let project = project();
    for tools in [tools, "file://tools.yaml"] {
        let spec = format!("goal: G\nacceptance: [Is JSON]\nprompt: [{{user: 1.10}}]\ntools: {tools}");
        let call = planned(project.write("s.yaml", spec))[0].take();
        assert_eq!([&call["prompt"], &call["tools"][0]["result"]], ["1.10", "19.90"]);
        assert!(call["tools"][0]["parameters"]["minProperties"].is_number());
        project.write("tools.yaml", tools);
    }
}

#[test]
fn a_change_in_a_named_file_is_a_new_version_and_keeps_the_cases_id() {
    let project = with_files();
    let id = planned(&project)[0]["case"].take();
    project.run("add s.yaml").exits(0);
    let changes = [
        ("system.md", &b"Be curt."[..], "Be curt."),
        ("doc.json", br#"{"n": 8}"#, "8"),
        ("p.png", b"GIF89a", "p.png"),
        ("tools.yaml", b"- {name: seek}", "seek"),
    ];
    for ((file, contents, shown), version) in changes.into_iter().zip(2..) {
        let diff = project.write(file, contents).run("diff s --json").exits(0).json();
        assert!(diff["to"] == version && diff["changes"].to_string().contains(shown), "{diff}");
        project.run(&format!("run s.yaml --model exec:cat --html {file} --force")).exits(2);
        assert_eq!(std::fs::read(project.path(file)).unwrap(), contents);
    }
    assert_eq!(planned(&project)[0]["case"], id);
}

#[test]
fn no_file_is_read_from_outside_the_project_or_among_its_hidden_ones() {
    let project = project();
    project
        .write("../away.md", "PRIVATE")
        .write(".env", "PRIVATE")
        .write(".git/config", "PRIVATE")
        .write("in.md", "In");
    let absolute = project.path("../away.md").display().to_string();
    #[cfg_attr(not(unix), expect(unused_mut, reason = "links are added only on Unix"))]
    let mut names =
        vec!["../../away.md", "../../none.md", "none/../../../away.md", &absolute, "../.env", "../.git/config"];
    #[cfg(unix)]
    for (link, target) in [("../away-link.md", "../away.md"), ("../env-link.md", ".env")] {
        std::os::unix::fs::symlink(target, project.path(&link[3..])).unwrap();
        names.push(link);
    }
    let fields = ["system: 'file://@'", "cases: [{a: ['file://@']}]", "cases: [{files: ['@']}]", "cases: c.csv"];
    for (name, field) in names.iter().flat_map(|name| fields.map(|field| (name, field))) {
        project.write("specs/c.csv", format!("id,a\n1,file://{name}\n"));
        let shown = project
            .write("specs/s.yaml", format!("goal: G\n{}", field.replace('@', name)))
            .run("show specs/s.yaml")
            .exits(2);
        assert!(
            shown.stderr.contains(if name.contains("env") || name.contains("git") { "hidden" } else { "outside" }),
            "{shown:?}"
        );
    }
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    project.write("specs/s.yaml", "goal: file://../in.md").run("show specs/s.yaml").exits(0).prints("In");
}

#[test]
fn what_could_not_be_sent_as_meant_is_refused_before_any_call() {
    let tool = "tools: [{name: find, result: R}]\n";
    let faults = [
        ("system: {name: Billing}", "another name"),
        ("system: file://none.md", "no file at none.md"),
        ("prompt: file://empty.md", "is empty"),
        ("system: Hello {{nmae}}\ncases: [{name: A}]", "nmae"),
        ("tools: [hammer, saw]", "another name"),
        ("tools: [{name: a b}]", "is not a valid tool name"),
        ("tools: [{name: a}, {name: a}]", "two tools"),
        ("tools: [{name: a, reslt: R}]", "reslt"),
        ("tools: [{name: a, parameters: {id: string}}]", "type: object"),
        ("tools: [{name: a, parameters: {type: object, required: 1}}]", "tool `a`"),
        ("tools: [{name: a, result: '{{dya}}'}]\ncases: [{day: A}]", "dya"),
        ("reply_schema: a table", "JSON Schema"),
        ("reply_schema: {type: table}", "reply_schema"),
        ("messages: [{role: user, content: Hi}]", "belongs to a case"),
        ("prompt: [One, Two]", "message 1"),
        ("prompt: [{role: user, content: Hi, how are you}]", "how are you"),
        (&format!("{tool}cases: [{{tools: {{fnd: R}}}}]"), "fnd"),
        (&format!("{tool}cases: [{{tools: [{{name: fnd, result: R}}]}}]"), "fnd"),
        ("cases: [{messages: [{user: Hi}, {rol: user, content: Hi}]}]", "message 2"),
        ("cases: [{messages: [{role: customer, content: Hi}]}]", "not a role"),
        ("cases: [{messages: [{role: user, content: [{type: image_url}]}]}]", "`files`"),
        (
            "cases: [{messages: [{role: assistant, tool_calls: [{name: a}]}, {user: Hi}]}]",
            "must be followed by its result",
        ),
        ("cases: [{messages: \"[{'role': 'user'}]\"}]", "not valid JSON"),
        ("cases: [{turns: [Hi, {assistant: Hello}]}]", "under `messages`"),
        ("cases: [{turns: [{role: user, content: Hi, assert: [Is JSON]}]}]", "nothing would check"),
        ("cases: [{messages: [{user: Hi}, {assistant: Hello}]}]", "move it to the case's `reference`"),
        ("prompt: Go on\ncases: [{messages: [Hi, Bye]}]", "would not be sent"),
        ("cases: [{prompt: Go on, messages: 'User: Hi'}]", "would not be sent"),
        ("cases: [{system: Linux}]", "under `vars`"),
        ("cases: [{files: [src/main.rs]}]", "under `vars`"),
        ("cases: [{image: file://p.png}]", "under the case's `files`"),
        ("cases: [{files: [text.png]}]", "despite its name"),
    ];
    let project = project();
    project.write("p.png", PICTURE).write("text.png", "Words").write("empty.md", "\n");
    for (fields, message) in faults {
        project
            .write("s.yaml", format!("goal: G\nacceptance: [Is JSON]\n{fields}"))
            .run(DRY_RUN)
            .exits(2)
            .complains(message);
    }
}

#[test]
fn a_variable_that_only_shares_its_name_with_such_a_key_is_sent_as_before() {
    let specs = [
        (
            "prompt: Sum up {{messages}}\ncases: [{messages: [{role: user, content: Hi}]}]",
            r#"Sum up [{"role":"user","content":"Hi"}]"#,
        ),
        ("prompt: Set up {{system}} with {{files}}\ncases: [{system: Linux, files: a.rs}]", "Set up Linux with a.rs"),
        ("cases: [{vars: {system: Linux, files: a.rs}}]", "- files: a.rs\n- system: Linux"),
        (
            "cases: [{turns: 3, tools: [saw], messages: [One], message: Hi}]",
            "- message: Hi\n- messages: [\"One\"]\n- tools: [\"saw\"]\n- turns: 3",
        ),
        ("hidden: [turns]\nprompt: Go\ncases: [{turns: [left, right]}]", "Go"),
    ];
    let project = project();
    for (fields, prompt) in specs {
        let call = planned(project.write("s.yaml", format!("goal: G\nacceptance: [Is JSON]\n{fields}")))[0].take();
        assert!(call["prompt"].as_str().unwrap().contains(prompt) && call["messages"].is_null(), "{call}");
    }
    project.write("s.yaml", "goal: G\nacceptance: [Is JSON]\nsystem: Billing").run(DRY_RUN).complains("another name");
}

#[test]
fn a_comment_in_a_json_file_is_named_wherever_it_stands() {
    let project = project();
    project.write("s.yaml", "{goal: Answer, tools: 'file://tools.json', acceptance: [Is polite]}");
    let lines = ["[", "{", r#""description": "查 https://shop.example","#, r#""name": "lookup""#, "}", "]"];
    project.write("tools.json", lines.join("\n")).run("probes s.yaml").exits(0);
    for (at, comment) in (0..lines.len()).flat_map(|at| [(at, " // Ours"), (at, " /* Ours */"), (at, "\n// Ours")]) {
        let mut lines = lines.map(String::from);
        lines[at] += comment;
        let place = format!("tools.json:{}", at + comment.lines().count());
        project.write("tools.json", lines.join("\n"));
        project.run("probes s.yaml").exits(2).complains("JSON does not allow comments").complains(&place);
    }
}
