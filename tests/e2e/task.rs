use serde_json::json;

use crate::project;

/// Runs `task` with `args` on a file that holds `before`, and returns what it then holds.
fn after(before: &str, args: &[&str]) -> String {
    let project = project();
    project.write("s.yaml", before).run_args(&[&["task", "s.yaml"], args].concat()).exits(0);
    project.read("s.yaml")
}

#[test]
fn only_the_bytes_of_the_task_change() {
    let blocked = &["t1", "blocked", "--reason", "No data: May", "--lesson", "Retrying"][..];
    let done = &["t1", "done"][..];
    let cases = [
        ("- {id: t1,  name: A, status: pending}  # mine\n", done, "- {id: t1,  name: A, status: done}  # mine\n"),
        ("- name: A\n  status:   'todo' # mine\n- B\n", done, "- name: A\n  status:   done # mine\n- B\n"),
        ("- name: A # mine\n\n# B\n- B\n", done, "- name: A # mine\n  status: done\n\n# B\n- B\n"),
        ("- name: A\n  status:\n  owner: Li", done, "- name: A\n  status: done\n  owner: Li"),
        ("- name: |\n    A\n\n    # B\n", done, "- name: |\n    A\n\n    # B\n  status: done\n"),
        ("- Sum up, briefly # mine\n", done, "- {name: \"Sum up, briefly\", status: done} # mine\n"),
        ("- >-\n  Sum\n  up\n- B\n", done, "- {name: Sum up, status: done}\n- B\n"),
        ("- t1: A\n", done, "- {id: t1, name: A, status: done}\n"),
        ("  [A, {t2: B}]\n", &["t2", "done"], "  [A, {id: t2, name: B, status: done}]\n"),
        ("- 名称: 收集\n", done, "- 名称: 收集\n  状态: 已完成\n"),
        ("- {name: A, status: 待办}\n", done, "- {name: A, status: 已完成}\n"),
        ("- {name: A, status: blocked, reason: 'x, }'}\n", done, "- {name: A, status: done}\n"),
        ("- reason: x\n  name: A\n  status: blocked\n", done, "- name: A\n  status: done\n"),
        ("- name: A\n  status: blocked\n  reason: >\n    x\n- B\n", done, "- name: A\n  status: done\n- B\n"),
        (
            "- name: A\n",
            blocked,
            "- name: A\n  status: blocked\n  reason: \"No data: May\"\n  lessons:\n    - Retrying\n",
        ),
        (
            "- name: A\n  lessons:\n  - x\n",
            blocked,
            "- name: A\n  lessons:\n  - x\n  - Retrying\n  status: blocked\n  reason: \"No data: May\"\n",
        ),
        (
            "- {lessons: [x ], name: it's A}\n",
            blocked,
            "- {lessons: [x, Retrying ], name: it's A, status: blocked, reason: \"No data: May\"}\n",
        ),
    ];
    for (before, args, wanted) in cases {
        for newline in ["\n", "\r\n", "\r"] {
            let file = |tasks: &str| format!("# Ours\ngoal:   G\ntasks:\n{tasks}").replace('\n', newline);
            assert_eq!(after(&file(before), args), file(wanted));
        }
    }
}

#[test]
fn json_stays_json() {
    let changed = after(r#"{"goal": "G", "tasks": [{"name": "A"}]}"#, &["t1", "done", "--lesson", "x"]);
    assert_eq!(changed, r#"{"goal": "G", "tasks": [{"name": "A", "status": "done", "lessons": ["x"]}]}"#);
}

#[test]
fn the_encoding_and_its_mark_are_kept() {
    let text = |status: &str| format!("\u{feff}目标: 写报告\n任务:\n  - {{名称: 收集, 状态: {status}}}\n");
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let project = project();
    for encode in encodings {
        project.write("s.yaml", encode(text("待办"))).run("task s.yaml t1 进行中").exits(0);
        assert_eq!(std::fs::read(project.path("s.yaml")).unwrap(), encode(text("进行中")));
    }
}

#[test]
fn any_words_come_back_as_they_were_given() {
    let pieces =
        ["a", "中", ": ", " #", "\"", "'", "\\", "{", "]", ",", "- ", "null", "1", "*", "&", "|", "\u{1b}", "%"];
    let layouts = ["[A]", "[{name: A, lessons: old}]", "\n- name: A\n  lessons:", "\n  - lessons: [] # x\n    name: A"];
    let (mut random, project) = (fastrand::Rng::with_seed(7), project());
    for layout in layouts {
        project.write("s.yaml", format!("goal: G\ntasks: {layout}\nrisks: [R]\n"));
        for round in 0..8 {
            let words = (0..4).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>() + &round.to_string();
            let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
            project.run_args(&["task", "s.yaml", "t1", "blocked", "--reason", &words, "--lesson", &words]).exits(0);
            let prompt = project.run("context s.yaml --task t1 --json").json()["prompt"].take();
            assert!(prompt.as_str().unwrap().contains(&format!("[blocked: {words}]")), "{prompt}");
            let task = project.run("task s.yaml t1 pending --json").exits(0).json();
            assert_eq!(task["lessons"].as_array().unwrap().last(), Some(&json!(words)));
        }
    }
}

#[test]
fn a_change_that_cannot_be_made_leaves_the_file_alone() {
    let project = project();
    let spec = "goal: G\ntasks:\n  - {name: A, status: &s pending}\n  - {name: B, status: *s}\n";
    project.write("s.yaml", spec);
    project.run("task s.yaml t1 blocked").exits(2).complains("--reason");
    project.run("task s.yaml t1 done --reason x").exits(2).complains("--lesson");
    project.run("task s.yaml t9 done").exits(2).complains("its tasks are t1, t2");
    project.run("task s.yaml t1 finito").exits(2).complains("in_progress");
    project.run("task s.yaml t1 done").exits(2).complains("without changing something else");
    assert_eq!(project.read("s.yaml"), spec);
}

#[test]
fn agents_updating_at_once_lose_nothing_and_leave_nothing() {
    let project = project();
    project.write("s.yaml", format!("goal: G\ntasks:\n{}", "  - name: A\n".repeat(16)));
    std::thread::scope(|scope| {
        for number in 1..=16 {
            let project = &project;
            scope.spawn(move || {
                project.run(&format!("task s.yaml t{number} done")).exits(0);
                project.run(&format!("task s.yaml t1 done --lesson L{number}")).exits(0);
            });
        }
    });
    let last = project.run("task s.yaml t1 done --json").json();
    assert_eq!((&last["done"], last["lessons"].as_array().unwrap().len()), (&json!(16), 16));
    assert_eq!(std::fs::read_dir(project.root()).unwrap().count(), 1);
}

#[test]
fn an_imported_spec_has_its_checkbox_ticked() {
    let project = project();
    let list = |state: &str, notes: &str| {
        format!(
            "# Plan\r\n\r\n- [ ] 1. Log in\r\n  - [{state}] 1.1 Build the\r\n    form{notes}\r\n    - _Requirements: 1_\r\n"
        )
    };
    project
        .write(".kiro/specs/login/requirements.md", "# Login\n\n## Acceptance Criteria\n\n- It logs in\n")
        .write(".kiro/specs/login/tasks.md", list(" ", ""));
    let task = |rest: &str| project.run(&format!("task .kiro/specs/login/requirements.md 1.1 {rest}")).exits(0);
    task("blocked --reason Offline --lesson [`curl`](a.md)");
    let notes = "\r\n    - Blocked: Offline\r\n    - Lesson: [`curl`](a.md)";
    assert_eq!(project.read(".kiro/specs/login/tasks.md"), list("!", notes));
    task("done --lesson [`curl`](a.md)");
    assert_eq!(project.read(".kiro/specs/login/tasks.md"), list("x", "\r\n    - Lesson: [`curl`](a.md)"));
}

#[test]
fn a_plain_list_of_steps_becomes_a_checklist() {
    let project = project();
    let story = "# 导出\n\n## 验收标准\n\n- 可以导出\n\n## 任务\n\n";
    project.write("story.md", format!("{story}- 写代码\n- 写测试")).run("task story.md t2 done --lesson 太慢").exits(0);
    assert_eq!(project.read("story.md"), format!("{story}- [ ] 写代码\n- [x] 写测试\n  - 教训：太慢"));
}

#[test]
fn a_task_list_needs_no_checkboxes() {
    for (list, ids) in [
        ("## Setup\n\n- T001 Model it\n  - With care\n- T002 Build it\n", ["T001", "T002"]),
        ("## 1. Setup\n\n- 1.1 Model it\n- 1.2 Build it\n", ["1.1", "1.2"]),
        ("1. 建模\n2. 开发\n", ["t1", "t2"]),
        ("## Phase 1\n\n### Task 1.1: Model it\n\n- With care\n\n### Task 1.2: Build it\n\nSoon.\n", ["1.1", "1.2"]),
        ("## 任务一览\n\n## 任务 1：建模\n\n## 任务 2：开发\n\n## 备注\n\n- 结果：无\n", ["t1", "t2"]),
    ] {
        let project = project();
        project.write("spec.md", "# Export\n\n## Acceptance criteria\n\n- It exports\n").write("tasks.md", list);
        let task = |id: &str, change: &str| project.run(&format!("task spec.md {id} {change} --json")).exits(0).json();
        assert_eq!(task(ids[1], "blocked --reason Offline")["next"], ids[0], "{list}");
        assert_eq!(task(ids[0], "done --result Ready")["tasks"], 2);
        assert_eq!(task(ids[1], "done")["result"], json!(null));
        project.run("context spec.md").exits(0).prints("Ready");
    }
}

#[test]
fn a_result_replaces_the_last_one_and_outlives_other_changes() {
    let project = project();
    let markdown = "# Review\n\n## Acceptance Criteria\n- Has a table\n\n## Tasks\n- [ ] T1 Collect\n- [ ] T2 Rank (depends on T1)\n\
                    - [ ] T3 Write\n  - **Depends on:** T1 and T2\n- [ ] T4 Print (depends on the printer)\n";
    for (file, text) in [("s.yaml", "goal: Review\ntasks:\n- T1: Collect\n- result: Rank\n"), ("s.md", markdown)] {
        project.write(file, text);
        for result in ["12 rows", "1,200 rows: all of *June*", "1200 条"] {
            project.run_args(&["task", file, "T1", "done", "--result", result]).exits(0);
        }
        let task = project.run(&format!("task {file} T1 in_progress --lesson Slow --json")).exits(0).json();
        assert_eq!(task["result"], "1200 条");
        assert!(!project.read(file).contains("rows"));
    }
    let waits = |id: &str| project.run(&format!("task s.md {id} pending --json")).json()["waits_for"].clone();
    assert_eq!(["T2", "T3", "T4"].map(waits), [json!(["T1"]), json!(["T1", "T2"]), json!([])]);
}
