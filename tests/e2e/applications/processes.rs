//! No process outlives specprobe.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use specprobe_tests::Project;

use super::{graded_by, suite};

/// A program that starts a grandchild, and a child in a new session. It records their ids and its own, then sleeps.
const FAMILY: &str = "import os, subprocess, sys, time
def answer(*given):
    quiet = {'stdout': subprocess.DEVNULL, 'stderr': subprocess.DEVNULL}
    orphan = subprocess.check_output('sleep 300 >/dev/null 2>&1 & echo $!', shell=True, text=True)
    apart = subprocess.Popen(['sleep', '300'], start_new_session=True, **quiet)
    with open('ids.new', 'w') as ids:
        print(os.getpid(), orphan, apart.pid, file=ids)
    os.rename('ids.new', 'ids')
    time.sleep(float(os.environ['PAUSE']))
    return 'ok'
if __name__ == '__main__':
    os.setpgid(0, 0) if sys.argv[1:] else None
    answer()";

fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !holds() && started.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(10));
    }
    holds()
}

#[track_caller]
fn assert_all_ended(project: &Project, how: &str) {
    let is_running =
        |id: &&str| std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z"));
    let ids = project.read("ids");
    assert!(eventually(|| !ids.split_whitespace().any(|id| is_running(&id))), "{how}: some of {ids} still run");
}

#[test]
fn all_end_with_specprobe_however_it_is_stopped() {
    let ways = [
        ("python:family.py:answer", json!(["Equals \"ok\""])),
        ("exec:python3 family.py", json!(["Equals \"ok\""])),
        ("exec:echo ok", graded_by("python:family.py:answer")),
        ("exec:echo ok", graded_by("exec:python3 family.py")),
    ];
    for ((model, acceptance), signal) in ways.iter().flat_map(|way| ["KILL", "INT", "TERM"].map(|signal| (way, signal)))
    {
        let project = suite(&["a"], acceptance.clone()).env("PAUSE", "300");
        let mut run =
            project.write("family.py", FAMILY).command(&["run", "s.yaml", "--model", model, "--label", "a", "--trust"]);
        let mut run = run.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| project.path("ids").exists()));
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
        assert!(!run.wait().unwrap().success());
        assert_all_ended(&project, &format!("{signal} with {model} and {acceptance}"));
    }
}

#[test]
fn all_end_at_a_time_out_and_at_the_end_of_a_run() {
    for (model, pause, code) in [
        ("python:family.py:answer", "0", 0),
        ("python:family.py:answer", "300", 3),
        ("exec:exec python3 family.py apart", "300", 3),
    ] {
        let project = suite(&["a"], json!(["Equals \"ok\""])).env("PAUSE", pause);
        project.write("family.py", FAMILY);
        project.run_args(&["run", "s.yaml", "--model", model, "--label", "a", "--timeout", "3"]).exits(code);
        assert_all_ended(&project, model);
    }
}

#[test]
fn a_detached_child_ends_even_if_its_parent_exited_first() {
    let crashing = FAMILY.replace("return 'ok'", "os._exit(1)");
    for (family, model) in [
        (&*crashing, "python:family.py:answer"),
        (&*crashing, "exec:python3 family.py"),
        (FAMILY, "exec:python3 family.py"),
    ] {
        let project = suite(&["a"], json!(["Equals \"ok\""])).env("PAUSE", "0");
        project.write("family.py", family).run_args(&["run", "s.yaml", "--model", model, "--label", "a"]);
        assert_all_ended(&project, model);
    }
}

#[test]
fn what_a_program_leaves_running_lasts_until_the_run_ends() {
    let project = suite(&["a", "b"], json!(["Equals \"ok\""]));
    let model = "exec:[ -f ids ] || { sleep 300 >/dev/null 2>&1 & echo $! > ids; }; kill -0 $(cat ids) && echo ok";
    project
        .run_args(&["run", "s.yaml", "--model", model, "--label", "a", "--concurrency", "1", "--min-pass", "1"])
        .exits(0);
    assert_all_ended(&project, model);
}
