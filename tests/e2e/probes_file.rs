//! `probes --write`, and the file that it saves.

use specprobe_tests::Project;

use crate::project;

const SPEC: &str = "goal: Greet\nconstraints: [Does not contain \"darn\"]\nacceptance:\n- {id: length, text: At most 3 words}\n- It is warm\n";

fn written() -> Project {
    let project = project();
    project.write("s.yaml", SPEC).write("four.txt", "one two three darn").run("probes s.yaml --write").exits(0);
    project
}

fn edit(project: &Project, name: &str, from: &str, to: &str) {
    let text = project.read(name);
    assert!(text.contains(from), "{text}");
    project.write(name, text.replace(from, to));
}

#[test]
fn saving_changes_no_probe() {
    let project = project();
    project.copy_in("examples/specs", "specs");
    let probes = || {
        project
            .run("probes specs --json")
            .exits(0)
            .json_lines()
            .iter()
            .map(|line| line["probes"].clone())
            .collect::<Vec<_>>()
    };
    let derived = probes();
    project.run("probes specs --write").exits(0);
    assert!(project.run("probes specs --json").json_lines().iter().all(|line| line["saved"] == true));
    assert_eq!(probes(), derived);
}

#[test]
fn an_edited_file_wins_and_is_never_overwritten() {
    let project = written();
    project.run("check s.yaml four.txt --checks-only").exits(1);
    edit(&project, "s.probes.yaml", ": 3", ": 30");
    let edited = project.read("s.probes.yaml");
    project.run("check s.yaml four.txt --checks-only").exits(0);
    project.run("probes s.yaml --write").exits(2).complains("has been edited");
    assert_eq!(project.read("s.probes.yaml"), edited);
}

#[test]
fn probes_of_a_changed_criterion_are_stale_and_not_used() {
    for (from, to) in
        [("At most 3 words", "At most 30 words"), ("{id: length, text: At most 3 words}", "At most 30 words")]
    {
        let project = written();
        edit(&project, "s.yaml", from, to);
        project.run("check s.yaml four.txt --checks-only").exits(0).complains("stale").complains("At most 3 words");
        edit(&project, "s.probes.yaml", "\n", "\r\n");
        project.run("probes s.yaml --write").exits(0);
        assert_eq!(project.run("probes s.yaml").exits(0).stderr, "");
    }
}

#[test]
fn constraints_are_probed_on_request_or_once_saved() {
    let project = written();
    let failures =
        |flags: &str| project.run(&format!("check s.yaml four.txt --json {flags}")).json()["totals"]["fail"].clone();
    assert_eq!((failures(""), failures("--constraints")), (1.into(), 2.into()));
    project.run("probes s.yaml --write --constraints").exits(0);
    assert_eq!(failures(""), 2);
}

#[test]
fn specs_that_share_a_file_keep_their_own_probes() {
    let project = project();
    project.write(
        "s.yaml",
        "id: a\ngoal: A\nacceptance: [At most 3 words]\n---\nid: b\ngoal: B\nacceptance: [At most 3 words]\n",
    );
    project.run("probes s.yaml --write").exits(0);
    project.write("s.probes.yaml", project.read("s.probes.yaml").replacen(": 3", ": 30", 1));
    project.write("out.csv", "spec,output\na,one two three four\nb,one two three four\n");
    let run = project.run("run s.yaml --outputs out.csv --label x --json").exits(0).json();
    assert_eq!([&run["results"][0]["verdict"], &run["results"][1]["verdict"]], ["pass", "fail"]);
}

#[test]
fn a_broken_file_is_an_error_not_a_reason_to_derive() {
    for (text, complaint) in [
        ("criterion: It is warm\nprobes: []\n", "no probes"),
        ("format: 1\n---\ncriterion: It is warm\nprobse: []\n", "s.probes.yaml:4"),
        ("criterion: It is warm\nprobes:\n- check:\n    contains: tag #launch\n", "comment"),
        ("criterion： It is warm\nprobes: []\n", "full-width"),
        ("format: 99\n", "upgrade specprobe"),
    ] {
        written().write("s.probes.yaml", text).run("check s.yaml four.txt").exits(2).complains(complaint);
    }
}

#[test]
fn the_file_may_end_in_yml() {
    let project = project();
    project.write("s.yaml", SPEC).write("s.probes.yml", "criterion: It is warm\nprobes: [check: {contains: dear}]");
    project.run("probes s.yaml").exits(0).prints("Contains “dear”");
}

#[test]
fn complaints_come_in_the_order_of_the_files() {
    let project = project();
    let names: Vec<_> = (10..70).map(|number| format!("{number}.probes.yaml")).collect();
    for name in &names {
        project.write(&name.replace(".probes", ""), SPEC).write(name, "format: 99");
    }
    for command in ["probes .", "lint ."] {
        let stderr = project.run(command).exits(2).stderr;
        assert!(names.iter().map(|name| stderr.find(name).unwrap()).is_sorted(), "{stderr}");
    }
}
