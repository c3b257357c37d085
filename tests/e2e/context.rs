use crate::project;

const SPEC: &str = "
goal: Compare our suppliers
inputs: [{deliveries: the ERP export}, {prices: the contract sheet}]
outputs: [A Markdown report]
constraints: [Do not recommend ending a contract, Use euros]
acceptance: [Each late delivery is explained, Prices are shown per unit]
tasks:
  - {id: t1, name: List the suppliers, status: done, lessons: [The wiki is out of date]}
  - {id: t2, name: Collect deliveries, status: in_progress}
  - {id: t3, name: Compare prices}
";

fn assert_holds(prompt: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|text| assert!(prompt.contains(text), "no `{text}` in:\n{prompt}"));
    absent.iter().for_each(|text| assert!(!prompt.contains(text), "`{text}` in:\n{prompt}"));
}

#[test]
fn it_holds_the_contract_and_what_bears_on_the_task() {
    let project = project();
    let prompt = project.write("s.yaml", SPEC).run("context s.yaml").exits(0).stdout;
    let always = ["Compare our suppliers", "Use euros", "1 of 3 tasks done", "wiki is out of date", "Never invent"];
    assert_holds(&prompt, &always, &[]);
    assert_holds(&prompt, &["ERP export", "late delivery", "Next step\nt3"], &["contract sheet", "per unit"]);
    assert_holds(&project.run("context s.yaml --task T3").stdout, &["contract sheet", "per unit"], &["ERP"]);
    project.run("context s.yaml --task t4").exits(2).complains("t1, t2, t3");
}

#[test]
fn each_view_has_its_own_part() {
    let project = project();
    project.write("s.yaml", SPEC);
    let parts = [("gatherer", "contract sheet"), ("writer", "Markdown report"), ("reviewer", "per unit")];
    for (view, part) in parts {
        let others: Vec<_> = parts.iter().map(|(_, other)| *other).filter(|other| *other != part).collect();
        assert_holds(&project.run(&format!("context s.yaml --view {view}")).stdout, &[part, "Use euros"], &others);
    }
}

#[test]
fn no_budget_drops_the_goal_or_a_constraint() {
    let project = project();
    project.write("s.yaml", SPEC);
    let briefing = |budget: u64| project.run(&format!("context s.yaml --budget {budget} --json")).exits(0).json();
    let least = briefing(0)["tokens"].as_u64().unwrap();
    for budget in (0..200).step_by(13) {
        let briefing = briefing(budget);
        assert_holds(briefing["prompt"].as_str().unwrap(), &["our suppliers", "ending a contract", "Use euros"], &[]);
        assert!(briefing["tokens"].as_u64().unwrap() <= budget.max(least));
        assert_eq!(briefing["over_budget"], budget < least);
    }
}

#[test]
fn the_version_follows_the_contract_and_not_the_progress() {
    let project = project();
    let version = || project.run("context s.yaml --json").json()["version"].take();
    project.write("s.yaml", SPEC);
    let first = version();
    project.run("task s.yaml t2 done").exits(0);
    assert_eq!(version(), first);
    project.write("s.yaml", SPEC.replace("euros", "yuan"));
    assert_ne!(version(), first);
}

#[test]
fn a_chinese_spec_gets_a_chinese_context() {
    let project = project();
    project.write(
        "s.yaml",
        "目标: 比较供应商\n输入: [交付记录, 合同价格]\n约束: [不得建议解约]\n任务: [收集交付数据, 比较价格]",
    );
    let prompt = project.run("context s.yaml").exits(0).stdout;
    assert_holds(&prompt, &["## 当前任务\nt1 收集交付数据 [待办]", "交付记录", "不得编造数据"], &["合同价格", "Goal"]);
}

const CHAIN: &str = "
goal: Compare our suppliers
tasks:
  - {id: collect, name: Collect deliveries}
  - {id: rank, name: Rank them, depends_on: collect}
  - {id: write, name: Write the review, 依赖: [Rank]}
  - {id: style, name: Choose a layout}
";

#[test]
fn it_never_turns_to_a_task_that_waits_and_carries_results_forward() {
    let project = project();
    let current = || project.run("context s.yaml --json").exits(0).json()["task"].clone();
    project.write("s.yaml", CHAIN).run("task s.yaml collect blocked --reason May").exits(0).prints("next: style");
    assert_eq!(current(), "style");
    project.run("task s.yaml style done").exits(0);
    assert!(current().is_null());
    project.run("context s.yaml").prints("rank Rank them [pending, waits for collect]").prints("No task is free");
    project.run("task s.yaml write in_progress").exits(0).complains("not done: Rank");
    assert!(current().is_null());
    project.run_args(&["task", "s.yaml", "collect", "done", "--result", "1,200 records, data of 30 June"]).exits(0);
    assert_eq!(current(), "rank");
    project.run("context s.yaml --budget 110").prints("1,200 records, data of 30 June");

    // If no task declares its dependencies, the model is told that they are uncertain.
    project.write("s.yaml", SPEC).run("task s.yaml t2 blocked --reason May").exits(0);
    project.run("context s.yaml --budget 1").prints("Earlier work is blocked (t2)");
}

#[test]
fn a_task_that_can_never_start_is_a_lint_error() {
    let project = project();
    for (old, new) in
        [("on: collect", "on: colect"), ("on: collect", "on: write"), ("on: collect", "on: 'collect, rank'")]
    {
        project.write("s.yaml", CHAIN.replace(old, new)).run("lint s.yaml --allow E001").exits(1).prints("E005");
    }
    project.write("s.yaml", CHAIN).run("lint s.yaml --allow E001").exits(0);
}
