//! `add`, `list`, `show` and `remove`.

use std::fs;

use serde_json::{Value, json};
use specprobe_tests::{Finished, Project};

use crate::project;

fn spec(goal: &str) -> String {
    format!("goal: {goal}\nacceptance: [At most 50 words]\n")
}

fn listed(project: &Project, field: &str) -> Vec<Value> {
    project.run("list --json").exits(0).json_lines().iter().map(|spec| spec[field].clone()).collect()
}

fn counts(summary: Value) -> [u64; 4] {
    ["added", "updated", "renamed", "dropped"].map(|name| summary[name].as_u64().unwrap())
}

#[test]
fn a_folder_gives_its_specs_and_nothing_else() {
    let project = project();
    project
        .write("specs/ad.yaml", spec("Write an ad"))
        .write(".hidden/中文 规格.yml", spec("写一封信"))
        .write("specs/ad.probes.yaml", "criterion: At most 50 words\nprobes: []")
        .write(".github/workflows/ci.yml", "on: push\njobs: {}")
        .write("README.md", "# Ads")
        .write("build/copy.yaml", spec("Ignored"))
        .write(".gitignore", "build/");
    let summary = project.run("add . --json").exits(0).json();
    assert_eq!([&summary["added"], &summary["skipped"]], [2, 2]);
    assert_eq!(listed(&project, "path"), [".hidden/中文 规格.yml", "specs/ad.yaml"]);
    assert_eq!(counts(project.run("add --json").exits(0).json()), [0; 4]);
    project.run("add .github").exits(4).complains("no specs were found");
}

#[test]
fn nothing_is_shown_stale() {
    let project = project();
    project.write("s/a.yaml", spec("Write one")).write("s/b.yaml", spec("Write b")).write("s/c.yaml", spec("Write c"));
    project.run("add s").exits(0);

    // The same size and the same modification time.
    let modified = fs::metadata(project.path("s/a.yaml")).unwrap().modified().unwrap();
    project.write("s/a.yaml", spec("Write two"));
    fs::File::options().write(true).open(project.path("s/a.yaml")).unwrap().set_modified(modified).unwrap();
    fs::rename(project.path("s/b.yaml"), project.path("s/moved.yaml")).unwrap();
    fs::remove_file(project.path("s/c.yaml")).unwrap();
    project.write("s/new.yaml", spec("Write new"));
    assert_eq!(counts(project.run("add --json").exits(0).json()), [1; 4]);
    assert_eq!(listed(&project, "title"), ["Write two", "Write b", "Write new"]);
    project.run("show c").exits(2).complains("s/c.yaml, which no longer exists");

    project.write("s/a.yaml", spec("Write three"));
    project.run("show a").exits(0).prints("Write three");
    project.write("s/a.yaml", "goal: Write\nacceptence: [Short]");
    project.run("show a").exits(2).complains("s/a.yaml:2:1");
    project.run("list").exits(0).complains("1 file could not be read");
    assert_eq!(listed(&project, "id"), ["s/moved", "s/new"]);
}

#[test]
fn a_file_of_cases_is_part_of_its_spec() {
    let project = project();
    project.write("a.yaml", spec("Greet") + "cases: people.csv").write("people.csv", "id,name\n1,Ann\n");
    project.run("add a.yaml").exits(0);
    project.write("people.csv", "id,name\n1,Bob\n");
    assert_eq!(counts(project.run("add --json").exits(0).json()), [0, 1, 0, 0]);
}

#[test]
fn a_spec_in_a_folder_is_a_template_without_its_table_but_never_runs_without_it() {
    let project = project();
    project.write("specs/a.yaml", spec("Greet a visitor") + "hidden: [name]\ncases: data/people.csv");
    project.write("out.jsonl", r#"{"output": "Hello"}"#);
    project.run("add specs/a.yaml --library named").exits(2).complains("people.csv");
    project.run("add specs").exits(0).complains("specs/a.yaml:").complains("people.csv");
    project.run("search visitor").exits(0).prints("specs/a");
    for name in ["specs", "specs/a", "specs/a.yaml"] {
        project.run(&format!("lint {name}")).exits(2);
        project.run(&format!("run {name} --outputs out.jsonl --label a")).exits(2).complains("people.csv");
    }
    project.write("specs/data/people.csv", "id,name\n1,Ann\n");
    assert_eq!(counts(project.run("add --json").exits(0).json()), [0, 1, 0, 0]);
    project.run("show specs/a").exits(0).prints("Ann");
}

#[test]
fn editing_one_document_leaves_the_others_of_its_file_unchanged() {
    let project = project();
    let suite = |first: &str| format!("id: a\n{first}---\nid: b\n{}", spec("Write b"));
    project.write("suite.yaml", suite(&spec("Write a"))).run("add suite.yaml").exits(0);
    project.write("suite.yaml", suite(&(spec("Write a") + "risks: [Late]\n")));
    assert_eq!(counts(project.run("add --json").exits(0).json()), [0, 1, 0, 0]);
}

#[test]
fn an_id_has_one_file_but_may_move() {
    let project = project();
    project.write("s/m.yaml", "id: ad\n".to_owned() + &spec("First")).run("add s").exits(0);
    project.write("s/a.yaml", "id: ad\n".to_owned() + &spec("Second"));
    for _ in 0..2 {
        project.run("add s").exits(2).complains("s/a.yaml:1: the id `ad` is taken by s/m.yaml");
        assert_eq!(listed(&project, "title"), ["First"]);
    }
    fs::remove_file(project.path("s/m.yaml")).unwrap();
    assert_eq!(listed(&project, "title"), ["Second"]);
    fs::rename(project.path("s/a.yaml"), project.path("s/z.yaml")).unwrap();
    assert_eq!(project.run("show ad --json").exits(0).json()["source"]["path"], "s/z.yaml");
}

#[test]
fn what_is_removed_stays_out_until_it_is_named() {
    let project = project();
    project.write("s/a.yaml", spec("Write a")).write("s/old/b.yaml", spec("Write b"));
    project.write("s/suite.yaml", format!("id: x\n{}---\nid: y\n{}", spec("Write x"), spec("Write y")));
    project.run("add s").exits(0);
    assert_eq!(project.run("remove a s/old x --json").exits(0).json(), json!({"removed": ["s/a", "s/old/b", "x"]}));
    project
        .write("s/suite.yaml", project.read("s/suite.yaml") + "risks: [Late]")
        .run("add s")
        .exits(0)
        .prints("Left out 2");
    assert_eq!(listed(&project, "id"), ["y"]);
    project.run("remove a").exits(2).complains("no longer in the library");
    project.run("add s/a.yaml s/old s/suite.yaml").exits(0);
    assert_eq!(listed(&project, "id"), ["s/a", "s/old/b", "x", "y"]);
}

#[test]
fn a_project_can_move_and_its_library_be_used_from_elsewhere() {
    let project = project();
    project.write("old/specs/a.yaml", spec("Write a"));
    let run_in = |folder: &str, args: &[&str]| -> Finished {
        project.command(args).current_dir(project.path(folder)).output().unwrap().into()
    };
    run_in("old", &["add", "specs"]).exits(0);
    fs::rename(project.path("old"), project.path("new")).unwrap();
    assert_eq!(run_in("new/specs", &["list", "--json"]).exits(0).json()["path"], "a.yaml");
    assert_eq!(project.run("list --json --library new/.specprobe").exits(0).json()["path"], "new/specs/a.yaml");
    for name in ["a", "new/specs/a.yaml"] {
        assert_eq!(
            project.run(&format!("show {name} --json --library new/.specprobe")).exits(0).json()["id"],
            "specs/a"
        );
    }
}

#[test]
fn reference_documents_are_kept_apart() {
    let project = project();
    project.write("docs/design.md", "# Design\n\nWe use queues.").write("docs/design.yaml", spec("Design it"));
    project.run("add docs").exits(0);
    assert_eq!(project.run("add --reference docs --json").exits(0).json()["references"], 1);
    assert_eq!(listed(&project, "id"), ["docs/design"]);
    assert_eq!(project.run("list --reference --json").exits(0).json()["id"], "docs/design.md");
    project.run("probes design.md").exits(2).complains("is a reference document");
}

#[test]
fn a_gitignore_above_the_repository_has_no_say() {
    let project = project();
    project.write(".gitignore", "*").write("repo/.git/HEAD", "").write("repo/specs/a.yaml", spec("Write a"));
    assert_eq!(project.run("add repo/specs --json").exits(0).json()["added"], 1);
}

#[test]
fn a_part_of_an_id_must_be_unambiguous() {
    let project = project();
    project.write("a/ad.yaml", spec("Write a")).write("b/ad.yaml", spec("Write b")).run("add .").exits(0);
    project.run("show ad").exits(2).complains("a/ad\n  b/ad");
    project.run("show b/ad").exits(0).prints("Write b");
}

#[test]
fn commands_that_add_nothing_create_no_library() {
    let project = project();
    project.run("list").exits(0);
    project.run("add").exits(4);
    project.run("add missing").exits(2).complains("missing: cannot be read");
    project.run("remove missing").exits(2);
    assert!(!project.path(".specprobe").exists());
}

#[test]
fn several_processes_can_add_at_once() {
    let project = project();
    for number in 0..40 {
        project.write(&format!("s{}/{number}.yaml", number % 4), spec(&format!("Write {number}")));
    }
    std::thread::scope(|scope| {
        for folder in ["s0", "s1", "s2", "s3", "."] {
            let project = &project;
            scope.spawn(move || project.run_args(&["add", folder]).exits(0));
        }
    });
    assert_eq!(listed(&project, "id").len(), 40);
}

#[cfg(target_os = "linux")]
#[test]
fn a_scan_stops_at_ctrl_c_and_the_next_one_finishes_it() {
    for command in ["add", "duplicates"] {
        let project = project();
        project.write("specs/first.yaml", "goal: Describe the first item").run("add specs").exits(0);
        for number in 0..600 {
            project.write(&format!("specs/{number}.yaml"), format!("goal: Describe item {number}"));
        }
        // The scan cannot store its first batch until the signal has arrived.
        let library = rusqlite::Connection::open(project.path(".specprobe/library.sqlite")).unwrap();
        library.execute_batch("BEGIN IMMEDIATE").unwrap();
        let mut child = project.command(&[command]).stderr(std::process::Stdio::null()).spawn().unwrap();
        let script = "until ls -l /proc/$0/fd | grep -q library.sqlite; do sleep 0.02; done; kill -INT $0; sleep 0.2";
        std::process::Command::new("sh").args(["-c", script, &child.id().to_string()]).status().unwrap();
        library.execute_batch("COMMIT").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3));
        let stored: u32 = library.query_row("SELECT count(*) FROM entries", [], |row| row.get(0)).unwrap();
        assert!(stored < 300, "{command} stored {stored} specs");
        assert_eq!(project.run("add --json").exits(0).json()["specs"], 601);
    }
}
