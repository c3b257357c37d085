//! A Python function, or a program, as the model under test.

use serde_json::{Value, json};

use super::{assert_answers, graded_by, suite, told};

const RUN: &str = "run s.yaml --model python:app.py:answer --label a --trust --json";

#[test]
fn an_application_gets_the_case_without_its_answer_keys_and_a_grader_gets_everything() {
    let project = suite(&[], json!([]));
    let case = json!({"id": "a", "q": "几点？", "user": {"name": "Li"}, "reference": "九点", "secret": "x"});
    let spec = json!({"goal": "Reply", "system": "Be brief.", "prompt": "{{q}}", "hidden": ["secret"],
        "acceptance": graded_by("python:tell.py:tell"), "cases": [case]});
    project.write("s.yaml", spec.to_string()).write(
        "app.py",
        "def answer(case):
    calls = [{'name': 'find', 'arguments': {'n': 7}, 'result': 'found'}, {'name': 'log'}]
    return {'output': case, 'context': ['one', {'text': 'two'}], 'tool_calls': calls, 'output_tokens': 5, 'cost': 0.5}",
    );
    let given = json!({"id": "a", "vars": {"q": "几点？", "user": {"name": "Li"}},
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "几点？"}]});
    let [output, case] = told(&project.run(RUN).exits(0)).remove(0);
    assert_eq!(serde_json::from_str::<Value>(output.as_str().unwrap()).unwrap(), given);
    assert_eq!(
        [&case["reference"], &case["vars"]["secret"], &case["messages"]],
        [&json!("九点"), &json!("x"), &given["messages"]]
    );
    let calls = json!([{"name": "find", "arguments": {"n": 7}, "result": "found"}, {"name": "log", "arguments": {}, "result": null}]);
    let recorded = ["context", "tool_calls", "input_tokens", "output_tokens", "cost"].map(|name| &case["sample"][name]);
    assert_eq!(json!(recorded), json!([["one", "two"], calls, null, 5, 0.5]));

    let program = project.run("run s.yaml --model exec:cat<$SPECPROBE_CASE --label b --trust --json");
    let [output, case] = told(&program).remove(0);
    assert_eq!(serde_json::from_str::<Value>(output.as_str().unwrap()).unwrap(), given);
    assert!(case["sample"]["context"].is_null() && case["sample"]["tool_calls"].is_null());
}

#[test]
fn variables_have_the_types_that_their_file_gave_them() {
    let project = suite(&[], json!([]));
    let vars =
        json!({"n": 3, "price": 9.9, "vip": false, "code": "007", "quoted": "4", "none": null, "all": [9.9, "1"]});
    let mut row = vars.clone();
    row["gold"] = 42.into();
    project.write("app.py", "def answer(case): return {'output': case['vars']}").write_rows("c.jsonl", [row.clone()]);
    let typed = "[{n: 3, price: 9.90, vip: False, code: 007, quoted: '4', none: null, all: [9.90, '1'], gold: 42}]";
    for cases in [typed, "c.jsonl"] {
        project.write("s.yaml", format!("goal: G\nacceptance: {}\ncases: {cases}", graded_by("python:tell.py:tell")));
        let [output, case] = told(&project.run(RUN)).remove(0);
        assert_eq!(serde_json::from_str::<Value>(output.as_str().unwrap()).unwrap(), vars);
        assert_eq!([&case["vars"], &case["reference"]], [&row, &json!("42")]);
    }
}

#[test]
fn the_usual_types_of_a_passages_metadata_do_not_spoil_the_result() {
    let project = suite(&["a"], graded_by("python:tell.py:tell"));
    let app = "import datetime, decimal, enum, pathlib, uuid
def answer(case):
    about = [uuid.uuid4(), pathlib.Path('a.md'), datetime.date.today(), enum.Enum('Kind', 'FAQ').FAQ, {1}]
    return {'output': 'ok', 'context': [{'text': 'one', 'about': about}], 'cost': decimal.Decimal('0.5')}";
    let [_, case] = told(&project.write("app.py", app).run(RUN)).remove(0);
    assert_eq!([&case["sample"]["context"], &case["sample"]["cost"]], [&json!(["one"]), &json!(0.5)]);
}

#[test]
fn a_function_of_any_kind_may_print_and_read() {
    let project = suite(&["a", "b"], json!(["Equals \"好\""]));
    project.write(
        "app.py",
        r#"import asyncio, ctypes, dataclasses, os, sys
print("loading", end="")
loops = set()
def noise():
    print('\n\x1e{"value": "forged"}')
    os.write(1, b"\xff raw")
    ctypes.CDLL(None).puts(b"from C")
    os.system("echo from a child; cat")
    assert sys.stdin.read() == ""
def plain(case):
    noise()
    return "好"
async def waiting(case):
    loops.add(asyncio.get_running_loop())
    await asyncio.sleep(0)
    return "好" * len(loops)
def running_a_loop(case):
    return asyncio.run(asyncio.sleep(0, "好"))
def streaming(case):
    yield from ["", "好"]
async def streaming_later(case):
    yield "好"
def forking(case):
    if os.fork() == 0:
        return "a copy"
    os.wait()
    return "好"
@dataclasses.dataclass
class Bot:
    output: str
    def answer(self, case):
        return self
bot = Bot("好")
"#,
    );
    for name in ["plain", "waiting", "running_a_loop", "streaming", "streaming_later", "forking", "bot.answer"] {
        let run = project.run(&format!("run s.yaml --model python:app.py:{name} --concurrency 1 --label a --json"));
        assert_answers(&run.exits(0), &[("pass", ""); 2]);
    }
}

#[test]
fn a_fault_costs_one_result_and_is_named() {
    let faults = [
        ("raise KeyError('price')", "KeyError: 'price' (app.py:5)"),
        ("sys.exit(3)", "SystemExit: 3"),
        ("print('last words'); os._exit(7)", "7): last words"),
        ("os.kill(os.getpid(), 9)", "SIGKILL"),
        ("time.sleep(600)", "no reply in 2 s"),
        ("[print('x' * 99999) for _ in iter(int, 1)]", "more than the limit"),
        ("return 'x' * 40_000_000", "more than the limit"),
        ("return None", "returned null"),
        ("return {'answer': 'ok'}", r#"returned {"answer":"ok"}"#),
        ("return object()", "type object"),
        ("return {'output': 'ok', 'tool_calls': [{'arguments': {}}]}", "needs a `name`"),
        ("return {'output': '', 'error': 'rate limited'}", "rate limited"),
    ];
    for (code, evidence) in faults {
        let project = suite(&["a", "bad", "b"], json!(["Equals \"ok\""]));
        let app = format!(
            "import os, sys, time\ndef answer(case):\n    if case['id'] != 'bad':\n        return 'ok'\n    {code}"
        );
        let timeout = if code.contains("sleep") { 2 } else { 60 };
        let run = project.write("app.py", app).run(&format!("{RUN} --concurrency 1 --timeout {timeout}")).exits(3);
        assert_answers(&run, &[("pass", ""), ("unscored", evidence), ("pass", "")]);
    }
}

#[test]
fn a_function_that_cannot_be_used_is_refused_before_anything_is_stored() {
    let project = suite(&["a"], json!(["Equals \"ok\""]));
    project.run(RUN).exits(2).complains("no Python file `app.py`");
    project.run("run s.yaml --model python:app.py --label a").exits(2).complains("python:FILE:FUNCTION");
    for (code, complaint) in [
        ("import no_such_thing", "No module named 'no_such_thing' (app.py:1)"),
        ("def answer(:", "SyntaxError"),
        ("def other(case): pass", "no attribute 'answer'"),
        ("def answer(a, b): pass", "answer(a, b) cannot be called with 1"),
        ("import os; print('no licence'); os._exit(1)", "no licence"),
    ] {
        project.write("app.py", code).run(RUN).exits(2).complains(complaint);
    }
    project.write("app.py", "def answer(case): return 'ok'");
    project.run(&format!("{RUN} --temperature 0")).exits(2).complains("does not accept `temperature`");
    assert!(!project.path(".specprobe").exists());
}

#[test]
fn imports_are_found_beside_the_file_in_its_package_and_from_the_root() {
    let project = suite(&["a"], json!(["Equals \"abc\""]));
    project.write("specprobe.toml", "").write("common.py", "C = 'c'").write("json.py", "raise SystemExit");
    project.write("src/shop/__init__.py", "").write("src/shop/parts.py", "A = 'a'").write("loose/near.py", "A = 'a'");
    let answer = "\nfrom common import C\ndef answer(case): return A + 'b' + C";
    project.write("src/shop/app.py", format!("from .parts import A{answer}"));
    project.write("loose/app.py", format!("from near import A{answer}"));
    for file in ["src/shop/app.py", "loose/app.py"] {
        assert_answers(&project.run(&RUN.replace("app.py", file)), &[("pass", "")]);
    }
    assert!(!project.path("loose/__pycache__").exists());
}

#[test]
fn the_users_own_python_is_used() {
    let mut project = suite(&["a"], graded_by("python:tell.py:tell"));
    project.write("app.py", "import sys, os\ndef answer(case): return os.path.basename(sys.prefix)");
    project
        .shell(&[], "for name in .venv base conda active set named; do python3 -m venv --without-pip $name; done")
        .exits(0);
    let path = |name: &str| project.path(name).display().to_string();
    let steps = [
        (vec![("CONDA_PREFIX", path("base")), ("CONDA_DEFAULT_ENV", "base".into())], ".venv"),
        (vec![("CONDA_PREFIX", path("conda")), ("CONDA_DEFAULT_ENV", "conda".into())], "conda"),
        (vec![("VIRTUAL_ENV", path("active"))], "active"),
        (vec![], "set"),
        (vec![("SPECPROBE_PYTHON", "named/bin/python".into())], "named"),
    ];
    for (variables, used) in steps {
        project = variables.iter().fold(project, |project, (name, value)| project.env(name, value));
        if used == "set" {
            project.write("specprobe.toml", "python = 'set'");
            project.run(&RUN.replace("--trust", "")).exits(2).complains("run the program \"set\"");
        }
        assert_eq!(told(&project.run(RUN))[0][0], used);
    }
}

#[test]
fn slow_calls_get_the_runs_concurrency_and_their_time_leaves_out_the_start() {
    let project = suite(&["a", "b", "c", "d"], graded_by("python:tell.py:tell"));
    let meeting = "import os, time
def answer(case):
    open('here/' + case['id'], 'w')
    while len(os.listdir('here')) < 5:
        time.sleep(0.01)
    return 'ok'";
    project.write("here/first", "").write("app.py", meeting);
    assert_eq!(told(&project.run(&format!("{RUN} --concurrency 4 --timeout 60")).exits(0)).len(), 4);

    project.write("app.py", "import time\ntime.sleep(1.5)\ndef answer(case): return 'ok'");
    let run = project.run(&format!("{RUN} --timeout 1")).exits(0);
    assert!(told(&run).iter().all(|[_, case]| case["sample"]["seconds"].as_f64().unwrap() < 1.5));
}

#[test]
fn code_that_can_be_loaded_only_once_serves_every_case_and_prompt() {
    let project = suite(&["a", "b", "c"], json!(["Equals \"ok\""]));
    let locking = "import fcntl, time
held = open('store.lock', 'w')
fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
def answer(case):
    held.write(case['id'])
    time.sleep(0.1)
    return 'ok'";
    project.write("app.py", locking).write("one.md", "1 {{q}}").write("two.md", "2 {{q}}");
    project.run("run s.yaml --model python:app.py:answer --prompt one.md --prompt two.md --label a").exits(0);
}

#[test]
fn a_worker_is_kept_between_calls_and_let_finish_its_files() {
    let project = suite(&["a", "b", "c"], json!(["Equals \"ok\""]));
    project.write("app.py", "log = open('log', 'w')\ndef answer(case):\n    log.write(case['id'])\n    return 'ok'");
    project.run(&format!("{RUN} --concurrency 1")).exits(0);
    assert_eq!(project.read("log"), "abc");
}

#[test]
fn calls_that_are_none_were_not_recorded() {
    let project = suite(&["None", "[]"], json!(["Does not call any tools"]));
    project.write("app.py", "def answer(case): return {'output': 'ok', 'tool_calls': eval(case['id'])}");
    let run = project.run("run s.yaml --model python:app.py:answer --label a --json");
    assert_answers(&run, &[("unscored", "not recorded"), ("pass", "no tool")]);
}
