use serde_json::json;

use crate::project;

#[test]
fn a_question_without_a_judge_is_unscored() {
    let project = project();
    project
        .write("ad.yaml", "goal: Write an ad\nacceptance: [It is funny]")
        .write_rows("out.jsonl", [json!({"output": "Ha."})]);
    let run = project.run("run ad.yaml --outputs out.jsonl --label a --json").exits(3).json();
    assert_eq!(run["totals"], json!({"pass": 0, "fail": 0, "unscored": 1, "skipped": 0}));
    assert_eq!(project.run("runs --json").exits(0).json()["totals"], run["totals"]);
}
