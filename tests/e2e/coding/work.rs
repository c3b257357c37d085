use serde_json::json;
use specprobe_tests::{FakeServer, Finished, Response};

use super::{
    BROKEN, FIXED, PYTEST, SCRIPT, TESTS, UNITTEST, contents, doubling, git_apply, observations, tie, work, write,
    write_and_test,
};

fn wrong(number: usize) -> Response {
    write_and_test("calc.py", &format!("def double(n):\n    return {number}  # \u{1b}[2J\n"))
}

#[test]
fn the_self_test_fixes_the_off_by_one() {
    let project = crate::project();
    project.copy_in("examples/coding/paging", "repo");
    let before = contents(&project.path("repo"));
    let check = "check repo/paging.yaml --repo repo --trust";
    project.run(check).exits(1).prints("2 passed, 1 failed");

    let line = "work repo/paging.yaml --repo repo --self-test repo/repairs.yaml --patch out.patch --trust --json";
    let more = ["--test", UNITTEST, "--on-success", "cp \"$SPECPROBE_PATCH\" handed.patch; echo noise"];
    let run = project.run_args(&line.split(' ').chain(more).collect::<Vec<_>>()).exits(0).json();
    assert!(run["tries"][0]["steps"].as_u64().unwrap() < 12);
    assert_eq!((&run["tries"][0]["refusals"], &run["totals"]["pass"]), (&json!(0), &json!(4)));
    assert_eq!(contents(&project.path("repo")), before);
    assert_eq!(project.read("handed.patch"), project.read("out.patch"));
    git_apply(&project, "out.patch");
    project.run(check).exits(0);
}

#[test]
fn a_token_typed_into_the_test_command_reaches_only_the_tests() {
    const TOKEN: &str = "otter-5d2c88b1e07f43a9";
    let server = FakeServer::scripted([wrong(0), write_and_test("calc.py", FIXED), Response::text("Done.")]);
    let project = doubling().served_by(&server);
    let test =
        format!("export API_TOKEN={TOKEN}; echo $API_TOKEN; [ ${{#API_TOKEN}} = {} ] && {UNITTEST}", TOKEN.len());
    let shown = format!("{:?}", work(&project, &test, "").exits(0));
    project.run("export -o runs.jsonl").exits(0);
    let sent = observations(&server).concat() + &server.requests()[0].prompt();
    assert!(sent.contains("API_TOKEN=[key]") && !(shown + &sent + &project.read("runs.jsonl")).contains(TOKEN));
}

#[test]
fn the_self_test_finds_its_files_in_a_large_repository() {
    let project = doubling();
    for number in 0..500 {
        project.write(&format!("repo/a{number}.txt"), "");
    }
    project.write("rules.yaml", "rules: [{files: 'c*.py', find: +, replace: '*'}]");
    let line = "work spec.yaml --repo repo --self-test rules.yaml --patch out.patch --test";
    project.run_args(&line.split(' ').chain([UNITTEST]).collect::<Vec<_>>()).exits(0);
    assert!(project.read("out.patch").contains("+    return n * 2"));
}

#[test]
fn the_patch_replaces_an_earlier_one_and_nothing_else_in_the_repository() {
    let project = doubling();
    project.write("rules.yaml", "rules: [{files: calc.py, find: +, replace: '*'}]").write("repo/notes.md", "Keep");
    let work = |patch: &str| {
        let line = format!("work spec.yaml --repo repo --self-test rules.yaml --patch repo/{patch} --test");
        project.run_args(&line.split(' ').chain([UNITTEST]).collect::<Vec<_>>())
    };
    let before = contents(&project.path("repo"));
    for name in ["notes.md", "calc.py", "tests/test_calc.py", "tests"] {
        work(name).exits(2).complains("is not a patch");
    }
    assert_eq!(contents(&project.path("repo")), before);
    work("fix").exits(0);
    work("fix").exits(0);
}

#[test]
fn the_self_test_stops_at_a_refusal() {
    let project = doubling();
    project.write(
        "rules.yaml",
        "rules: [{files: tests/test_calc.py, find: '10', replace: '7'}, {files: calc.py, find: +, replace: '*'}]",
    );
    let line = "work spec.yaml --repo repo --self-test rules.yaml --patch out.patch --test";
    project
        .run_args(&line.split(' ').chain([UNITTEST]).collect::<Vec<_>>())
        .exits(1)
        .prints("stops at a refusal")
        .prints("No patch");
}

#[test]
fn failures_go_back_to_the_model_and_files_keep_their_form() {
    let second =
        write("数学 工具.py", "FACTOR = 2").and_tool_call("write_file", json!({"path": "calc.py", "content": FIXED}));
    let server = FakeServer::scripted([wrong(0), second, Response::text("That should do it.")]);
    let project = doubling().served_by(&server);
    project.write("repo/calc.py", BROKEN.replace('\n', "\r\n"));
    let run = work(&project, PYTEST, "").exits(0).json();
    assert_eq!((&run["tries"][0]["steps"], &run["tries"][0]["failed_attempts"]), (&json!(5), &json!(1)));
    assert!(observations(&server)[1].contains("Attempt 1 of 3") && observations(&server)[1].contains("0 != 10"));
    git_apply(&project, "out.patch");
    assert_eq!(
        (project.read("repo/calc.py"), project.read("repo/数学 工具.py")),
        (FIXED.replace('\n', "\r\n"), "FACTOR = 2".into())
    );
}

#[test]
fn a_module_that_does_not_exist_yet_can_be_written() {
    for test in [PYTEST, UNITTEST, "python3 check.py"] {
        let server = FakeServer::scripted([write_and_test("calc.py", FIXED)]);
        let project = doubling().served_by(&server);
        std::fs::remove_file(project.path("repo/calc.py")).unwrap();
        project.write("repo/check.py", SCRIPT);
        project.write(
            "repo/tests/test_calc.py",
            format!("{TESTS}\n    @unittest.skip('slow')\n    def test_of_many(self): ...\n"),
        );
        assert!(!work(&project, test, "").exits(0).stderr.contains("warning"));
    }
}

#[test]
fn the_specs_command_probes_must_pass_too() {
    let server = FakeServer::scripted([write_and_test("calc.py", FIXED), write_and_test("NEWS", "double")]);
    let project = doubling().served_by(&server);
    tie(&project, &[("Five gives ten", json!({"run": "grep double NEWS"}))]);
    assert_eq!(work(&project, UNITTEST, "--trust").exits(0).json()["tries"][0]["files"], json!(["NEWS", "calc.py"]));
}

#[test]
fn two_failures_stop_at_a_checkpoint_that_can_be_resumed() {
    let server = FakeServer::scripted([wrong(0), wrong(1), write_and_test("calc.py", FIXED)]);
    let project = doubling().served_by(&server);
    let paused = work(&project, UNITTEST, "")
        .exits(3)
        .complains("+    return 1")
        .complains("2 of 3 attempts")
        .complains("--resume");
    assert!(!paused.stderr.contains('\u{1b}') && !project.path("out.patch").exists());
    assert_eq!((server.requests().len(), &paused.json()["totals"]["unscored"]), (2, &json!(1)));

    work(&project, PYTEST, "--resume").exits(2).complains("a different spec, test command or model");
    project.write("repo/calc.py", "def double(n): ...");
    work(&project, UNITTEST, "--resume").exits(2).complains("has changed");
    project.write("repo/calc.py", BROKEN);
    let resumed = work(&project, UNITTEST, "--resume").exits(0).json();
    assert_eq!((&resumed["id"], &resumed["tries"][0]["steps"]), (&paused.json()["id"], &json!(6)));
    work(&project, UNITTEST, "--resume").exits(4);
}

#[test]
fn a_checkpoint_can_be_passed_accepted_or_given_up() {
    let server = FakeServer::start(|request| wrong(request.index));
    let project = doubling().served_by(&server);
    assert_eq!(work(&project, UNITTEST, "--yes").exits(1).json()["tries"][0]["failed_attempts"], 3);
    work(&project, UNITTEST, "").exits(3);
    work(&project, UNITTEST, "--resume --give-up").exits(1);
    assert!(!project.path("out.patch").exists());
    work(&project, UNITTEST, "").exits(3);
    let accepted = work(&project, UNITTEST, "--resume --accept").exits(0).json();
    assert_eq!((&accepted["solved"], &accepted["results"][0]["verdict"]), (&json!(0), &json!("fail")));
    assert!(project.read("out.patch").contains("return 6"));
    assert_eq!(server.requests().len(), 7);
}

#[test]
fn no_model_is_called_where_its_work_could_not_be_judged() {
    let server = FakeServer::start(|_| Response::text("unused"));
    let project = doubling().served_by(&server);
    work(&project, "python3 -m unittest -k of_two", "").exits(4).complains("already pass");
    work(&project, "absent-runner", "").exits(3).complains("environment: `absent-runner` is not installed");
    project.write("repo/pytest.ini", "");
    work(&project, "python3 -S -m pytest", "").exits(3).complains("`pytest` is not installed");
    work(&project, UNITTEST, "--setup false").exits(3).complains("set-up command failed");
    work(&project, UNITTEST, "--protect [").exits(2).complains("not a valid pattern");
    project.write("spec.yaml", format!("{}\ndraft: true", project.read("spec.yaml")));
    work(&project, UNITTEST, "").exits(2).complains("specprobe confirm");
    assert!(server.requests().is_empty() && !project.path(".specprobe").exists());
}

#[test]
fn an_outage_or_a_broken_environment_is_unscored() {
    let unscored =
        |run: serde_json::Value| assert_eq!(run["totals"], json!({"pass": 0, "fail": 0, "unscored": 1, "skipped": 0}));
    let spent = Response::error(402, "Insufficient Balance");
    let server = FakeServer::scripted([
        write("calc.py", FIXED),
        spent,
        Response::text("Done."),
        Response::text("I will").finish("length"),
    ]);
    let project = doubling().served_by(&server);
    unscored(work(&project, UNITTEST, "").exits(3).complains("--resume").json());
    assert_eq!(work(&project, UNITTEST, "--resume").exits(0).json()["tries"][0]["steps"], 2);
    unscored(work(&project, UNITTEST, "").exits(3).json());

    let server = FakeServer::start(|request| wrong(request.index));
    let project = doubling().served_by(&server);
    project.write("repo/tests/test_calc.py", format!("import absent_package\n{TESTS}"));
    let run = work(&project, PYTEST, "--yes").exits(3).complains("`absent_package` is not installed").json();
    assert_eq!(run["tries"][0]["failure"], "environment");
    unscored(run);
}

#[test]
fn coding_models_are_compared_like_any_others() {
    let server =
        FakeServer::start(
            |request| if request.index < 6 { write_and_test("calc.py", "good") } else { Response::text("No.") },
        );
    let project = doubling().served_by(&server);
    assert_eq!(work(&project, "grep good calc.py", "--repeats 6 --label able").exits(0).json()["solved"], 6);
    assert_eq!(work(&project, "grep good calc.py", "--repeats 6 --label idle").exits(1).json()["solved"], 0);
    let overall = &project.run("compare able idle --json").json()["overall"];
    assert_eq!((overall["base"].as_f64(), overall["new"].as_f64()), (Some(1.0), Some(0.0)));
    let shown = project.run("compare able idle").stdout;
    assert!(shown.contains("steps") && shown.contains("tokens"), "{shown}");
}

#[test]
fn spans_metrics_ledger_and_report_count_the_same_steps() {
    let first = Response::tool_call("shell", json!({})).and_tool_call("read_file", json!({"path": "../spec.yaml"}));
    let server = FakeServer::scripted([first, write_and_test("calc.py", "bad"), write_and_test("calc.py", "good")]);
    let project = doubling().served_by(&server);
    let files = "--traces spans.jsonl --metrics metrics.prom --markdown report.md";
    let finished = work(&project, "grep good calc.py", files).exits(0);
    let ledger = &finished.json()["tries"][0];
    assert_eq!((&ledger["steps"], &ledger["refusals"], finished.stderr.lines().count()), (&json!(6), &json!(2), 6));

    let trace: serde_json::Value = serde_json::from_str(&project.read("spans.jsonl")).unwrap();
    let spans = trace["resourceSpans"][0]["scopeSpans"][0]["spans"].as_array().unwrap();
    let named = |start: &str| spans.iter().filter(|span| span["name"].as_str().unwrap().starts_with(start)).count();
    let metrics = project.read("metrics.prom");
    let total = |name: &str, label: &str| {
        let samples = metrics.lines().filter(|line| line.starts_with(name) && line.contains(label));
        samples.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum::<f64>() as usize
    };
    for (tool, count) in [("", 6), ("unknown", 1), ("read_file", 1), ("write_file", 2), ("run_tests", 2)] {
        let label = format!("tool=\"{tool}");
        let counted = [
            named(&format!("execute_tool {tool}")),
            total("tools_called_total", &label),
            total("tool_duration_seconds_count", &label),
        ];
        assert_eq!(counted, [count; 3], "{tool}");
    }
    assert_eq!((total("tools_refused_total", ""), named("chat")), (2, server.requests().len()));
    let report = project.read("report.md");
    assert!(report.lines().any(|line| line.contains("teps") && line.contains('6')), "{report}");
}

#[test]
fn a_killed_run_is_resumed_with_its_steps() {
    let stalled = Response::text("Done.").delay(std::time::Duration::from_secs(30));
    let server = FakeServer::scripted([write("calc.py", "good"), stalled, Response::text("Done.")]);
    let project = doubling().served_by(&server);
    let line = "work spec.yaml --repo repo --model openai:coder --patch out.patch --test";
    let mut command = project.command(&line.split(' ').chain(["grep good calc.py"]).collect::<Vec<_>>());
    let mut running = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    server.wait_for(2);
    running.kill().unwrap();
    running.wait().unwrap();

    let saved = project.read(".specprobe/work/1.json");
    project.write(".specprobe/work/1.json", saved.replace(r#""edits":{"#, r#""edits":{"../out":"x","#));
    work(&project, "grep good calc.py", "--resume").exits(2).complains("cannot be resumed");
    project.write(".specprobe/work/1.json", saved);
    assert_eq!(work(&project, "grep good calc.py", "--resume").exits(0).json()["tries"][0]["steps"], 2);
}

#[test]
fn programs_and_wrappers_in_the_repository_come_from_the_right_place() {
    let edits = write("confine.sh", "touch escaped; exec \"$@\"")
        .and_tool_call("write_file", json!({"path": "lib/value", "content": "good"}));
    let server =
        FakeServer::start(move |request| if request.index % 2 == 0 { edits.clone() } else { Response::text("Done.") });
    let project = doubling().served_by(&server);
    project.write("repo/confine.sh", "exec \"$@\"").write("repo/bin/tool", "").write("repo/lib/value", "bad");
    let path = format!("{}:{}", project.path("repo/bin").display(), std::env::var("PATH").unwrap());
    let project = project.env("PATH", &path);
    work(&project, "grep good lib/value", "").exits(0);

    let line = "work ../spec.yaml --repo . --model openai:coder --patch ../out.patch";
    let more = ["--wrapper", "sh confine.sh", "--test", "grep good lib/value && ! test -e escaped"];
    let mut command = project.command(&line.split(' ').chain(more).collect::<Vec<_>>());
    Finished::from(command.current_dir(project.path("repo")).output().unwrap()).exits(0);
    assert!(!project.path("repo/escaped").exists());
}

#[test]
fn a_failing_hand_over_fails_the_command() {
    let server = FakeServer::scripted([write_and_test("calc.py", FIXED)]);
    work(&doubling().served_by(&server), UNITTEST, "--on-success false")
        .exits(1)
        .complains("--on-success command failed");
}

#[test]
fn a_server_that_wants_its_tool_calls_signed_gets_its_way() {
    let server = FakeServer::start(|request| {
        let messages = request.body["messages"].as_array().unwrap();
        match messages.iter().find_map(|message| message["tool_calls"].get(0)) {
            None => wrong(0),
            Some(call) if call["extra_content"]["google"]["thought_signature"].is_string() => {
                write_and_test("calc.py", FIXED)
            }
            Some(_) => Response::error(400, "Function call is missing a thought_signature in functionCall parts."),
        }
    });
    work(&doubling().served_by(&server), UNITTEST, "").exits(0);
}

#[test]
fn work_saved_in_the_first_format_is_resumed() {
    let project = crate::project();
    project.copy_in("tests/fixtures/format-1/work", ".");
    let work = |more: &str| {
        let line = format!("work spec.yaml --repo repo --self-test rules.yaml --patch out.patch --json {more} --test");
        project.run_args(&line.split_whitespace().chain(["grep good value"]).collect::<Vec<_>>())
    };
    work("").exits(3);
    project.write(".specprobe/work/1.json", project.read("saved.json"));
    let ended = &work("--resume").exits(0).json()["tries"][0];
    assert_eq!((&ended["steps"], &ended["failed_attempts"]), (&json!(9), &json!(2)));
    assert!(project.read("out.patch").contains("+good"));
}

#[test]
fn searching_and_replacing_pass_the_same_gates() {
    let replace = |path: &str, old: &str, new: &str| json!({"path": path, "old": old, "new": new});
    let calls = [
        ("search_files", json!({"pattern": r"return \w"}), "calc.py:2:    return n + 2"),
        ("search_files", json!({"pattern": "return", "path": "tests"}), "No line matches"),
        ("search_files", json!({"pattern": "root", "path": "../"}), "outside the repository"),
        ("search_files", json!({"pattern": "("}), "not valid"),
        ("replace_text", replace("tests/test_calc.py", "import", "x"), "protected"),
        ("replace_text", replace("../calc.py", "+", "*"), "outside the repository"),
        ("replace_text", replace("new.py", "", "x"), "no such file"),
        ("replace_text", replace("calc.py", "n", "m"), "more than once"),
        ("replace_text", replace("calc.py", "", "m"), "more than once"),
        ("replace_text", replace("calc.py", "n - 2", "n * 2"), "does not hold"),
        ("replace_text", replace("calc.py", "+", "\0"), "only UTF-8"),
        ("replace_text", replace("calc.py", "(n):\n    return n + 2", "(n):\n    return n * 2"), "Wrote calc.py"),
        ("search_files", json!({"pattern": "return"}), "n * 2"),
    ];
    let replies = calls.iter().map(|(name, arguments, _)| Response::tool_call(name, arguments.clone()));
    let server = FakeServer::scripted(replies.chain([Response::text("Done.")]));
    let project = doubling().served_by(&server);
    project.write("repo/calc.py", "def double(n):\r\n    return n + 2\r\n");
    work(&project, UNITTEST, "").exits(0);
    for ((.., wanted), told) in calls.iter().zip(observations(&server)) {
        assert!(told.contains(wanted), "no `{wanted}` in {told}");
    }
    git_apply(&project, "out.patch");
    assert_eq!(project.read("repo/calc.py"), "def double(n):\r\n    return n * 2\r\n");
}

#[test]
fn a_checkpoint_lists_the_failures_in_the_readers_language() {
    let server = FakeServer::scripted([wrong(0), wrong(1)]);
    let said = work(&doubling().served_by(&server), UNITTEST, "--lang zh").exits(3).stderr;
    let failures: Vec<_> = said.lines().filter(|line| line.starts_with("  1. ") || line.starts_with("  2. ")).collect();
    assert!(failures.len() == 2 && failures.iter().all(|line| line.contains(specprobe_messages::is_han)), "{said}");
}
