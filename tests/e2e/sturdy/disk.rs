//! A disk that is full or read-only, mounted by bubblewrap so that it holds for root too.

use super::{suite, whole_runs};

const RUN: &str = "specprobe run suite.yaml --outputs outputs.jsonl";

#[test]
fn a_full_disk_is_an_error_and_loses_nothing() {
    let project = suite(4000);
    let tasks = "goal: Ship\nacceptance: [Short]\ntasks: [{id: a, name: Pack, status: pending}]\n";
    project.write("tasks.yaml", tasks).write("disk/.keep", "");
    let script = format!(
        "cp tasks.yaml disk/; export SPECPROBE_LIBRARY=disk/library; n=0
         while {RUN} --label $n >/dev/null; do echo $n; n=$((n + 1)); done
         cat /dev/zero >disk/filler 2>/dev/null
         specprobe add suite.yaml >&2; echo add $? >&2
         specprobe task disk/tasks.yaml a done >&2; echo task $? >&2
         specprobe export --output disk/runs.jsonl >&2; echo export $? >&2
         rm disk/filler; cp -r disk kept"
    );
    let disk = project.path("disk").display().to_string();
    let done =
        project.shell(&["bwrap", "--dev-bind", "/", "/", "--size", "2000000", "--tmpfs", &disk], &script).exits(0);
    let done = done.complains("full").complains("add 2").complains("task 2").complains("export 2");
    assert!(!done.stdout.is_empty() && !done.stderr.contains("panicked"), "{done:?}");
    assert_eq!(whole_runs(&project, "kept/library"), done.stdout.lines().collect::<Vec<_>>());
    assert_eq!(project.read("kept/tasks.yaml"), tasks);
    assert!(!project.path("kept/runs.jsonl").exists());
}

#[test]
fn a_read_only_library_can_be_read_and_refuses_writes() {
    let project = suite(10);
    project.shell(&[], &format!("specprobe add suite.yaml && {RUN} --label a && {RUN} --label b")).exits(0);
    let library = project.path(".specprobe").display().to_string();
    let read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", &library, &library];
    for command in
        ["list", "show suite", "search greet", "runs", "compare a b", "history", "log suite", "export -o out.jsonl"]
    {
        project.shell(&read_only, &format!("specprobe {command}")).exits(0);
    }
    project.shell(&read_only, &format!("{RUN} --label c")).exits(2).complains("library");
    assert_eq!(whole_runs(&project, ".specprobe"), ["a", "b"]);
}
