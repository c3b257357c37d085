use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use specprobe_tests::{FAKE_KEY, FakeServer, Finished, Project, Received, Response};

use crate::project;

const SPEC: &str = "
goal: Compare our suppliers
constraints: [Use euros]
acceptance: ['Contains \"Arrow\"', At most 20 words]
tasks:
  - {id: collect, name: Collect deliveries}
  - {id: write, name: Write the review, depends_on: [collect]}
";

fn chat(project: &Project, messages: &[&str], options: &str) -> Finished {
    let mut args: Vec<_> = "chat s.yaml --model openai:m".split(' ').chain(options.split_whitespace()).collect();
    args.extend(messages.iter().flat_map(|message| ["-m", message]));
    project.run_args(&args)
}

fn start(server: &FakeServer) -> Project {
    let project = project().served_by(server);
    project.write("s.yaml", SPEC);
    project
}

fn submit(text: &str) -> Response {
    Response::tool_call("submit_deliverable", json!({"text": text}))
}

fn is_for_summary(request: &Received) -> bool {
    request.body.get("tools").is_none()
}

fn roles(project: &Project) -> Vec<String> {
    let records = project.read("s.chat.jsonl");
    let records = records.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    records.filter_map(|record| Some(record["role"].as_str()?.into())).filter(|role| role != "system").collect()
}

#[test]
fn the_model_keeps_the_spec_up_to_date_through_its_tools() {
    for provider in ["openai", "anthropic"] {
        let server = FakeServer::scripted([
            Response::tool_call("report_block", json!({"id": "collect", "reason": "May is missing"}))
                .and_tool_call("record_lesson", json!({"id": "collect", "lesson": "The export stops at April"}))
                .and_tool_call("move_task", json!({"id": "write", "state": "in_progress"})),
            Response::text("I need May."),
            Response::tool_call("move_task", json!({"id": "collect", "state": "done", "result": "1,200 records"})),
            Response::text("Done."),
            Response::text("Ready."),
        ]);
        let project = start(&server);
        let line = format!("chat s.yaml --model {provider}:m -m Start -m Here -m Next");
        project.run(&line).exits(0).prints("Blocked on collect").prints("I need May.").prints("1,200 records");
        let requests = server.requests();
        assert!(requests[1].body.to_string().contains("write depends on tasks that are not done: collect"));
        for text in ["May is missing", "stops at April", "waits for collect", "Use euros", "No task is free"] {
            assert!(requests[2].system().contains(text), "no `{text}` in {}", requests[2].system());
        }
        assert!(requests[4].system().contains("collect Collect deliveries: 1,200 records"));
        assert!(requests[4].system().contains("Current task\nwrite"));
        assert!(project.read("s.yaml").contains("status: done"));
    }
}

#[test]
fn a_deliverable_is_checked_and_its_failures_go_back() {
    let server = FakeServer::scripted([submit("Birch is best."), submit("Arrow is best."), Response::text("Here.")]);
    let project = start(&server);
    let turn = chat(&project, &["Write it"], "--output review.md --json").exits(0).json();
    assert_eq!(
        (&turn["turn"], &turn["reply"], &turn["deliverable"]["passed"]),
        (&json!(1), &json!("Here."), &json!(true))
    );
    let failure = server.requests()[1].prompt();
    assert!(failure.contains("Contains \"Arrow\"") && failure.contains("not found") && !failure.contains("20 words"));
    assert_eq!(project.read("review.md"), "Arrow is best.");
    project.run("check s.yaml review.md").exits(0);
    // The corrected draft does not count as drift.
    let drift = project.run("drift s.yaml s.chat.jsonl --checks-only --json").exits(0).json();
    assert_eq!(drift["turns"], 1);

    project.write("review.md", "Arrow is best, I agree.");
    chat(&project, &["Again"], "--resume --output review.md").exits(2).complains("was not overwritten");
    assert_eq!(project.read("review.md"), "Arrow is best, I agree.");
    chat(&project, &[], "--resume --output copy.md").exits(0);
    assert_eq!(project.read("copy.md"), "Arrow is best.");
}

#[test]
fn a_deliverable_that_fails_or_is_unscored_never_exits_0() {
    let server = FakeServer::start(|request| match request.prompt().contains("Do not submit") {
        true => Response::text("I cannot name them."),
        false => submit("Birch is best."),
    });
    let project = start(&server);
    chat(&project, &["Write it"], "").exits(1).prints("I cannot name them.");
    assert_eq!(server.requests().len(), 4);
    project.run("drift s.yaml s.chat.jsonl --checks-only").exits(1).prints("turn 1 of 1");

    let server = FakeServer::scripted([submit("Arrow."), Response::text("Here.")]);
    let project = start(&server);
    project.write("s.yaml", "goal: Compare our suppliers\nacceptance: [The tone is polite]");
    chat(&project, &["Write it"], "").exits(3);
    assert!(server.requests()[1].prompt().contains("could not be checked"));
}

#[test]
fn the_prompt_stays_bounded_and_nothing_earlier_is_out_of_reach() {
    let server = FakeServer::start(|request| match request.prompt() {
        _ if is_for_summary(request) => Response::text(json!({"summary": "The first table is in turn 1."})),
        prompt if prompt == "Recall" => Response::tool_call("read_turn", json!({"turn": 1})),
        _ => Response::text("Noted. ".repeat(40)),
    });
    let project = start(&server);
    let mut random = fastrand::Rng::with_seed(3);
    let mut messages: Vec<_> =
        (1..60).map(|turn| format!("table-{turn}- {}", "row ".repeat(random.usize(..900)))).collect();
    messages[20] += &"表".repeat(30_000);
    messages.push("Recall".into());
    chat(&project, &messages.iter().map(String::as_str).collect::<Vec<_>>(), "").exits(0);

    let requests = server.requests();
    let sizes =
        requests.iter().map(|request| request.body.to_string()).filter(|body| !body.contains(&"表".repeat(30_000)));
    let sizes: Vec<_> = sizes.map(|body| body.chars().count()).collect();
    assert_eq!(sizes.len(), requests.len() - 1);
    assert!(sizes.iter().all(|&size| size < 50_000), "{sizes:?}");
    assert!(requests.iter().filter(|request| is_for_summary(request)).count() < 20);
    let [.., before, after] = &requests[..] else { panic!() };
    assert!(before.system().contains("The first table is in turn 1.") && before.system().contains("Use euros"));
    assert!(!before.body.to_string().contains("table-1-") && before.body.to_string().contains("table-59-"));
    assert!(after.prompt().contains("table-1-"));
}

#[test]
fn it_goes_on_where_it_was_cut_off_at_any_byte() {
    let server = FakeServer::start(|request| match request.prompt().starts_with("Saved") {
        true => Response::text("好的。"),
        false => Response::tool_call("move_task", json!({"id": "collect", "state": "in_progress"})),
    });
    let project = start(&server);
    chat(&project, &["一", "二"], "").exits(0);
    chat(&project, &["三"], "").exits(2).complains("--resume");
    let whole = project.read("s.chat.jsonl");
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..12 {
        project.write("s.chat.jsonl", &whole.as_bytes()[..random.usize(whole.find('\n').unwrap()..=whole.len())]);
        chat(&project, &["三"], "--resume").exits(0);
        assert!(roles(&project).ends_with(&["user", "assistant", "tool", "assistant"].map(String::from)));
        let sent = server.requests().pop().unwrap().body["messages"].as_array().unwrap().clone();
        let count = |has: &dyn Fn(&Value) -> bool| sent.iter().filter(|message| has(message)).count();
        assert_eq!(count(&|message| message["tool_calls"].is_array()), count(&|message| message["role"] == "tool"));
    }
}

#[test]
fn a_failed_turn_is_resumed_once_and_a_rejected_one_is_left_out() {
    let down = FakeServer::scripted([Response::error(401, "bad key")]);
    let project = start(&down);
    chat(&project, &["First", "Second"], "").exits(2).complains("--resume");
    let server = FakeServer::start(|request| match request.body.to_string().contains("Forbidden") {
        true => Response::text("").finish("content_filter"),
        false => Response::text("Fine."),
    });
    let project = project.served_by(&server);
    chat(&project, &["First", "Forbidden", "Never sent"], "--resume").exits(3).complains("filter");
    chat(&project, &["Third"], "--resume").exits(0);
    assert_eq!(roles(&project), ["user", "assistant", "user", "user", "assistant"]);
}

#[test]
fn a_model_that_misuses_its_tools_is_told_and_then_stopped() {
    let server = FakeServer::start(|request| match request.index {
        0 => Response::tool_call("delete_everything", json!({})),
        1 => Response::tool_call("move_task", json!({"id": "nothing", "state": "done"})),
        2 => Response::tool_call("report_block", json!({"id": "collect", "reason": " "})),
        _ => Response::tool_call("read_turn", json!({"turn": 0})),
    });
    let project = start(&server);
    chat(&project, &["Go"], "").exits(3).complains("12 rounds");
    assert!(server.requests()[1..].iter().all(|request| request.prompt().starts_with("Error: ")));
    assert!(server.requests()[2].prompt().contains("collect, write"));
    assert_eq!(project.read("s.yaml"), SPEC);
}

#[test]
fn answer_keys_and_secrets_stay_out() {
    let server = FakeServer::scripted([submit("Lyon"), Response::text("Sorry.")]);
    let project = start(&server);
    project.write(
        "s.yaml",
        "goal: Name the capital of {{country}}\nacceptance: ['Contains \"{{expected}}\"']\n\
         cases: [{id: a, country: France, expected: Paris}, {id: b, country: Peru, expected: Lima}]",
    );
    chat(&project, &["Go"], "").exits(2).complains("--case");
    chat(&project, &[&format!("My key is {FAKE_KEY}")], "--case a").exits(1);
    assert!(server.requests()[0].system().contains("capital of France"));
    assert!(server.requests().iter().all(|request| !request.body.to_string().contains("Paris")));
    assert!(!project.read("s.chat.jsonl").contains(FAKE_KEY));
    chat(&project, &["Go"], "--case b --resume").exits(2).complains("the case `a`");
}

#[test]
fn a_pipe_gives_a_turn_a_line_and_other_files_are_left_alone() {
    let server = FakeServer::start(|_| Response::text("Yes.").delay(Duration::from_millis(5)));
    let project = start(&server);
    let mut command = project.command(&["chat", "s.yaml", "--model", "openai:m", "--json"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all("\u{feff}One\r\n\r\n".as_bytes()).unwrap();
    server.wait_for(1);
    chat(&project, &["Meanwhile"], "--resume").exits(2).complains("another chat");
    child.stdin.take().unwrap().write_all(b"Two").unwrap();
    assert_eq!(Finished::from(child.wait_with_output().unwrap()).exits(0).json_lines().len(), 2);
    assert_eq!(server.requests().iter().map(Received::prompt).collect::<Vec<_>>(), ["One", "Two"]);

    chat(project.write("notes.md", "Mine"), &["Hi"], "--resume --transcript notes.md")
        .exits(2)
        .complains("not a UTF-8 transcript");
    chat(&project, &["Hi"], "--resume --output s.yaml").exits(2);
    assert_eq!(project.read("s.yaml"), SPEC);
    chat(&project, &[], "--transcript new.jsonl").exits(4);
}

#[test]
fn what_is_said_beside_a_deliverable_is_held_only_to_bans() {
    for (remark, code) in [("It is done. ".repeat(30), 0), ("Terminate them.".into(), 1)] {
        let server = FakeServer::start(move |request| match request.index {
            0 => submit("Arrow is best."),
            1 => Response::text(&remark),
            _ => Response::judging(request, |asked| (if asked.contains("rule below") { "yes" } else { "none" }, None)),
        });
        let project = start(&server);
        project.write("s.yaml", SPEC.replace("Use euros", "'Does not contain \"terminate\"'"));
        chat(&project, &["Write it"], "").exits(0);
        project.run("drift s.yaml s.chat.jsonl --judge openai:j").exits(code);
        assert_eq!(server.requests().len(), 3);
    }
}

#[test]
fn a_deliverable_whose_check_broke_off_is_never_written() {
    // The judge's key is refused, a grader cannot be loaded, or a second deliverable follows in the same reply.
    for (criterion, twice) in [
        ("The tone is polite", false),
        ("The tone is polite", true),
        ("{text: Is right, grader: 'exec:sh missing.sh'}", false),
    ] {
        let server = FakeServer::start(move |request| match request.index {
            _ if request.is_for_judge() => Response::error(401, "bad key"),
            0 if twice => submit("Unchecked").and_tool_call("submit_deliverable", json!({"text": "Skipped"})),
            0 => submit("Unchecked"),
            _ => Response::text("I have nothing to hand in."),
        });
        let project = start(&server);
        project.write("s.yaml", format!("goal: Compare our suppliers\nacceptance: [{criterion}]"));
        chat(&project, &["Write it"], "--judge openai:j --trust --output a.md").exits(2);
        chat(&project, &[], "--resume --output b.md").exits(0).prints("nothing to hand in");
        assert!(!project.path("a.md").exists() && !project.path("b.md").exists());
        assert!(project.read("s.chat.jsonl").contains("Unchecked"));
    }
}

#[test]
fn a_deliverable_earns_the_same_exit_code_in_every_later_session() {
    for (criteria, code) in [("'Contains \"Arrow\"'", 0), ("'Contains \"Birch\"'", 1), ("Is polite", 3), ("", 4)] {
        let server = FakeServer::start(|request| match request.index {
            0 => submit("Arrow"),
            _ => Response::text("Here."),
        });
        let project = start(&server);
        project.write("s.yaml", format!("goal: Compare our suppliers\nacceptance: [{criteria}]"));
        chat(&project, &["Write it"], "").exits(code);
        chat(&project, &[], "--resume --output copy.md").exits(code);
        chat(&project, &["Thanks"], "--resume").exits(code);
        assert_eq!(project.read("copy.md"), "Arrow");
    }
}

#[test]
fn an_output_that_was_refused_once_decides_the_exit_code() {
    let project = project();
    let file = project.path("review.md");
    let server = FakeServer::start(move |request| match request.prompt().as_str() {
        "First" => std::fs::write(&file, "My notes").map(|()| submit("Arrow, first")).unwrap(),
        "Second" => std::fs::remove_file(&file).map(|()| submit("Arrow, second")).unwrap(),
        _ => Response::text("Here."),
    });
    let project = project.served_by(&server);
    chat(project.write("s.yaml", SPEC), &["First", "Second"], "--output review.md")
        .exits(2)
        .complains("not overwritten");
    assert_eq!(project.read("review.md"), "Arrow, second");
}

#[test]
fn neither_file_may_be_a_library_the_settings_or_an_input() {
    let server = FakeServer::start(|_| submit("Arrow"));
    let project = start(&server);
    project.write("s.yaml", format!("{SPEC}system: file://system.md")).write("system.md", "Be brief.");
    project.write("specprobe.toml", "").run("add s.yaml").exits(0);
    for flag in ["--output", "--transcript"] {
        for (file, cause) in [
            (".specprobe/library.sqlite", "a library"),
            (".specprobe/library.sqlite-wal", "a library"),
            ("new/../.specprobe/library.sqlite-journal", "a library"),
            ("specprobe.toml", "an input"),
            ("system.md", "an input"),
            ("./s.yaml", "an input"),
        ] {
            chat(&project, &["Go"], &format!("--resume {flag} {file}")).exits(2).complains(cause);
        }
    }
    chat(&project, &["Go"], "--output new/../s.chat.jsonl").exits(2).complains("two different outputs");
    assert!(server.requests().is_empty() && !project.path("s.chat.jsonl").exists());
}

#[test]
fn a_revised_spec_checks_the_deliverable_again_but_blames_no_earlier_turn() {
    let server = FakeServer::start(|request| match request.prompt().as_str() {
        "Write" => submit("Arrow is cheap"),
        _ => Response::text("Here it is."),
    });
    let project = start(&server);
    let drift = || project.run("drift s.yaml s.chat.jsonl --checks-only");
    chat(&project, &["Write"], "").exits(0);
    assert!(!chat(&project, &[], "--resume").exits(0).stderr.contains("checked again"));

    project.write("s.yaml", SPEC.replace("At most 20 words", "'Does not contain \"cheap\"'"));
    chat(&project, &[], "--resume").exits(1).complains("checked again").prints("cheap");
    chat(&project, &["Thanks"], "--resume").exits(1);
    drift().exits(0).complains("changed since turn 1");
    chat(&project, &["Write"], "--resume").exits(1);
    drift().exits(1).prints("turn 3");
}
