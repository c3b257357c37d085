use serde_json::json;
use specprobe_tests::Project;

use crate::project;

const FIRST: &str = "# ours\ngoal: 写周报\nacceptance: [不超过 200 字]\n";
const SECOND: &str = "# ours\ngoal: 写周报\nacceptance: [不超过 300 字, 包含表格]\n";

fn edited_once() -> Project {
    let project = project();
    project.write("s.yaml", FIRST).run("confirm s.yaml").exits(0);
    project.write("s.yaml", SECOND);
    project
}

#[test]
fn log_and_diff_show_an_edit_that_was_never_added() {
    let project = edited_once();
    project.run("log s").exits(0).prints("acceptance +2 -1");
    project.run("diff s.yaml").exits(0).prints("-acceptance: [不超过 200 字]\n+acceptance: [不超过 300 字, 包含表格]");
    let changes = project.run("diff s 2 v1 --json").exits(0).json()["changes"].take();
    assert_eq!(
        changes,
        json!([{"field": "acceptance", "removed": ["不超过 300 字", "包含表格"], "added": ["不超过 200 字"]}])
    );
    project.run("diff s 7").exits(2).complains("versions 1 to 2");
    project.write("other.yaml", FIRST).run("log other.yaml").exits(4).complains("specprobe add");
}

#[test]
fn restoring_can_itself_be_undone() {
    let project = edited_once();
    project.run("restore s.yaml 1").exits(0).prints("saved as version 2");
    assert_eq!(project.read("s.yaml"), FIRST);
    project.run("restore s.yaml 2").exits(0);
    assert_eq!(project.read("s.yaml"), SECOND);
    assert_eq!(project.run("log s --json").json_lines().len(), 4);
}

#[test]
fn a_broken_file_is_copied_first_and_a_deleted_one_comes_back() {
    let project = edited_once();
    project.write("s.yaml", "goal: [half a thought").run("restore s.yaml 1").exits(0).prints("s.yaml.before-restore");
    assert_eq!(project.read("s.yaml.before-restore"), "goal: [half a thought");
    assert_eq!(project.read("s.yaml"), FIRST);
    std::fs::remove_file(project.path("s.yaml")).unwrap();
    project.run("restore s.yaml 1").exits(0);
    assert_eq!(project.read("s.yaml"), FIRST);
}

#[test]
fn the_other_specs_of_a_file_are_left_alone() {
    let file = |first: &str, status: &str| {
        format!("id: a\ngoal: {first}\ntasks: [A]\n---\n# b\nid: b\ngoal: B\ntasks: [{{name: A{status}}}]\n")
    };
    let project = project();
    project.write("s.yaml", file("Old", "")).run("add s.yaml").exits(0);
    project.write("s.yaml", file("Newer", "")).run("task b t1 done").exits(0);
    project.run("restore s.yaml 1").exits(2).complains("a, b");
    project.run("restore a 1").exits(0);
    assert_eq!(project.read("s.yaml"), file("Old", ", status: done"));
}

#[test]
fn confirming_takes_off_the_mark_and_nothing_else() {
    let project = project();
    for (draft, confirmed) in [
        ("# ours\r\ndraft: true\r\ngoal:  G\r\n", "# ours\r\ngoal:  G\r\n"),
        ("draft: true\n# ours\ngoal: G\n", "# ours\ngoal: G\n"),
        ("目标: G\n草稿: 是", "目标: G"),
        ("{goal: G, draft: true}", "{goal: G}"),
    ] {
        project.write("s.yaml", draft).run("confirm s.yaml").exits(0).prints("Confirmed");
        assert_eq!(project.read("s.yaml"), confirmed);
        project.run("confirm s.yaml").exits(0).prints("not a draft");
    }
}

#[test]
fn a_library_alone_cannot_have_a_file_written_outside_the_project() {
    for path in ["../far.yaml", ".git/far.yaml"] {
        let project = project();
        project.write(path, format!("id: far\n{FIRST}")).run(&format!("confirm {path}")).exits(0);
        for approved in ["restore far 1 --trust".into(), format!("restore {path} 1")] {
            std::fs::remove_file(project.path(path)).unwrap();
            project.run("restore far 1").exits(2).complains("ask to write");
            assert!(!project.path(path).exists());
            project.run(&approved).exits(0);
        }
    }
}

#[test]
fn a_change_to_any_field_is_listed_and_a_new_role_is_a_new_contract() {
    for (before, after, field) in [
        ("role: An analyst", "role: A lawyer", "role"),
        ("", "角色: 分析师", "role"),
        ("hidden: [city]", "hidden: []", "hidden"),
        ("title: Review", "title: Audit", "title"),
        ("owner: Ann", "owner: Bo", "custom"),
        ("tasks: [{id: a, name: Count}]", "tasks: [{id: a, name: Count, result: 12 rows}]", "tasks"),
        ("tasks: [{id: a, name: Count}]", "tasks: [{id: a, name: Count, lessons: [Too slow]}]", "tasks"),
    ] {
        let project = project();
        for line in [before, after] {
            project
                .write("s.yaml", format!("goal: Compare\ncases: [{{city: Oslo}}]\n{line}"))
                .run("add s.yaml")
                .exits(0);
        }
        let log = project.run("log s --json").exits(0).json_lines();
        let fields: Vec<_> = log[0]["changes"].as_array().unwrap().iter().map(|change| &change["field"]).collect();
        assert_eq!(fields, [field]);
        assert_eq!(log[0]["contract"] != log[1]["contract"], field == "role", "{field}");
    }
}
