//! No command replaces a file that specprobe did not write.

use specprobe_tests::{FakeServer, Response};

use super::*;

const FLAGS: [&str; 6] = ["--html", "--markdown", "--junit", "--csv", "--traces", "--metrics"];
const COMMANDS: [&str; 5] =
    ["run suite.yaml --outputs outputs.jsonl --label a", "rescore a", "report a", "compare 1 a", "history"];

fn with_a_run() -> Project {
    let project = suite(2);
    run_on(&project, "a", [BOTH; 2]).exits(0);
    project
}

#[test]
fn a_file_is_replaced_only_if_it_is_empty_or_of_the_same_kind_or_forced() {
    let project = with_a_run();
    let reports = |command: &str| FLAGS.map(|flag| format!("{command} {flag}"));
    for writer in reports("report a")
        .into_iter()
        .chain(COMMANDS.map(|command| format!("{command} --csv")))
        .chain(["export -o".into()])
    {
        project.write("mine", "## Notes\n");
        project.run(&format!("{writer} mine")).exits(2).complains("--force");
        assert_eq!(project.read("mine"), "## Notes\n");
        project.run(&format!("{writer} mine --force")).exits(0);
        project.write("mine", "").run(&format!("{writer} mine")).exits(0);
    }
    let all = FLAGS.map(|flag| format!("{flag} {}", &flag[2..])).join(" ");
    for command in COMMANDS.iter().chain(&COMMANDS[..1]) {
        project.run(&format!("{command} {all}")).exits(0);
    }
    for wrong in ["report a --csv html", "report a --markdown mine", "export -o traces", "report a --csv x --html x"] {
        project.run(wrong).exits(2);
    }
    #[cfg(unix)]
    project.run("report a --csv /dev/null --html /dev/null").exits(0);
}

#[test]
fn markdown_of_the_first_version_is_known() {
    let project = with_a_run();
    for heading in [r"Run a (\#&#8288;1)", r"Regressed: b (\#&#8288;2) against a (\#&#8288;1)", "History of 12 runs"] {
        project.write("r.md", format!("## {heading}\n\nText\n")).run("report a --markdown r.md").exits(0);
    }
}

#[test]
fn not_even_force_replaces_the_library_or_an_input() {
    let project = with_a_run();
    project.write("outs/c0.md", "").write("outs/c1.md", BOTH).write("specprobe.toml", "");
    for writer in ["export -o", "report a --html", "compare a a --csv"] {
        for file in [".specprobe/library.sqlite", "outs/../.specprobe/library.sqlite-wal", "specprobe.toml"] {
            project.run(&format!("{writer} {file} --force")).exits(2).complains("would replace");
        }
    }
    for input in ["outs/c0.md", "missing/../suite.yaml"] {
        project
            .run(&format!("run suite.yaml --outputs outs --label b --markdown {input} --force"))
            .exits(2)
            .complains("an input");
    }
    project.run("export a -o shard.jsonl").exits(0);
    project.run("merge shard.jsonl --csv shard.jsonl --force").exits(2).complains("an input");
    assert_eq!(project.run("runs --json").exits(0).json_lines().len(), 1);
}

#[test]
fn the_guard_comes_before_any_call() {
    let server = FakeServer::start(|_| Response::text(BOTH));
    let project = suite(2).served_by(&server);
    project
        .write("index.html", "<!doctype html>")
        .run("run suite.yaml --model openai:m --label a --html index.html")
        .exits(2);
    assert!(server.requests().is_empty());
}
