use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Project, Response};

use crate::project;

const API: &str = "# Refunds\n\nTo refund an order, POST /api/orders/{id}/refund with a reason_code.\n";

pub fn story() -> Response {
    Response::text(
        json!({"story": "Scenario: a shopper\n@wants a refund", "rules": ["30 days"], "features": ["Refund"]}),
    )
}

pub fn features(failing: usize, action: &str) -> Value {
    let scenario = |name: &str| json!({"name": name, "given": ["Given a paid order", "a token"], "when": [action], "then": ["it ends"], "verify": "the\nledger"});
    json!([{"name": "Refund", "happy": scenario("Works"), "failing": vec![scenario("Too late"); failing]}])
}

fn with_api_document(server: &FakeServer) -> Project {
    let project = project().served_by(server);
    project.write("specprobe.toml", "[scenarios]\nconventions = ['Sign in with a bearer token']");
    project.write("api.md", API).run("add --reference api.md").exits(0);
    project
}

#[test]
fn scenarios_are_retrieved_for_written_reviewed_and_confirmed() {
    let invented = "they POST /api/refunds with a refundToken";
    let server = FakeServer::scripted([
        story(),
        Response::text(json!({"features": features(1, invented)})),
        Response::text(json!({"features": features(2, invented)})),
        Response::text(
            json!({"findings": ["Used the real route"], "features": features(3, "they POST /api/orders/7/refund")}),
        ),
    ]);
    let project = with_api_document(&server);
    let written = project.run("scenarios refund --model openai:a --reviewer openai:b -o r.feature").exits(0);
    written.prints("Wrote 4 scenarios").complains("Used the real route");

    let requests = server.requests();
    assert_eq!(requests.iter().map(|request| request.model()).collect::<Vec<_>>(), ["a", "a", "a", "b"]);
    assert!(requests.iter().all(|request| request.body["temperature"] == 0.2 && request.body["top_p"] == 0.85));
    assert!(requests[0].prompt().contains("reason_code") && requests[1].prompt().contains("bearer token"));
    assert!(requests[2].prompt().contains("two failing scenarios") && requests[3].prompt().contains("\"refundToken\""));
    let draft = project.read("r.feature");
    assert!(draft.contains("      Given a paid order\n      And a token\n") && draft.contains("# Verify: the ledger"));

    project.run("scenarios refund -o r.feature").exits(2).complains("already exists");
    project.run("confirm r.feature").exits(0).prints("Confirmed");
    assert_eq!(project.read("r.feature"), draft.replace("@draft\n", ""));
}

#[test]
fn a_failed_review_keeps_the_scenarios() {
    let written = Response::text(json!({"features": features(2, "当前用户申请退款")}));
    let server = FakeServer::scripted([story(), written, Response::text("很好")]);
    let project = with_api_document(&server);
    project.run("scenarios 订单退款 --model openai:a --reviewer openai:b -o r.feature").exits(3).complains("reviewing");
    assert!(project.read("r.feature").starts_with("# language: zh-CN\n"));
    assert!(project.read("r.feature").contains("      当 当前用户申请退款\n"));
    assert_eq!(project.run("show r.feature --json").json()["acceptance"].as_array().unwrap().len(), 3);
}

#[test]
fn a_skeleton_needs_no_model_and_earns_no_credit_for_preconditions() {
    for title in ["Refunds", "退款"] {
        let grade = project().run(&format!("scenarios {title} --json")).exits(0).json()["grade"].take();
        assert_eq!(grade["preconditions"], json!({"good": 0, "of": 3}));
    }
}

#[test]
fn files_are_graded_side_by_side() {
    let project = project();
    project.write("api.md", API).write(
        "good.feature",
        "Feature: Refund an order
  Background:
    Given 2 paid orders
  Scenario: It works
    When I POST /api/orders/1/refund with a reason_code
    Then there is no error
  Scenario: It is late
    Then the status is 422
  Scenario Outline: It is another's
    Then it is <how>
    Examples:
      | how      |
      | rejected |",
    );
    project.write("poor.feature", "# language: zh-CN\n功能: refund 退款\n  场景: 成功\n    当 调用 POST /api/undo 并传入 undo_key\n    那么 没有错误");
    project
        .write("steps/a.js", "Given('{int} paid order(s)', f); When(/^I POST (\\S+) with .*$/, f); Then(/(?!x)y/, f)");
    project.write("steps/b.py", "@then(u'the status is {code:d}')\n@then(\"没有错误\")");
    project.run("add poor.feature").exits(0);
    project.run("add --reference api.md").exits(0);

    let graded = project.run("scenarios --grade good.feature poor.feature --steps steps --json").exits(0);
    let grades = graded.complains("skipped 1 step definition").json_lines();
    let shares = |grade: &Value| {
        let share = |name| format!("{}/{}", grade[name]["good"], grade[name]["of"]);
        ["preconditions", "negative_paths", "defined_steps", "grounded_names"].map(share)
    };
    assert_eq!(shares(&grades[0]), ["3/3", "2/2", "3/5", "2/2"]);
    assert_eq!(shares(&grades[1]), ["0/1", "0/2", "1/2", "0/2"]);
    assert_eq!((&grades[0]["failing"], &grades[1]["ungrounded"]), (&json!(2), &json!(["/api/undo", "undo_key"])));

    project.write("broken.feature", "Feature: A\n  Scenario: B\n    Given c\n  nonsense");
    project
        .run("scenarios --grade .")
        .exits(2)
        .complains("broken.feature")
        .prints("poor.feature:3: states no precondition");
}

#[test]
fn each_outcome_has_its_note_and_qualities_have_their_tags() {
    let mut written = features(2, "查询 user_acme、eu_orders 和 order_acme");
    written[0]["happy"]["then"] = json!(["返回 200", "余额增加"]);
    written[0]["happy"]["verify"] = json!(["看响应"]);
    let uneven = Response::text(json!({"features": written}));
    written[0]["happy"]["verify"] = json!(["看响应", "查账本"]);
    written[0]["qualities"] = json!([written[0]["happy"]]);
    written[0]["qualities"][0]["concern"] = "isolation".into();
    let server = FakeServer::scripted([story(), uneven, Response::text(json!({"features": written}))]);
    let project = project().served_by(&server);
    project.write(
        "specprobe.toml",
        "[scenarios]\nconventions = ['Tables are user_{tenant_id} and <region>_orders, <b>by</b> {id}']",
    );
    let result = project.run("scenarios 退款 --model openai:a -o r.feature --json").exits(0).json();
    assert_eq!(result["grade"]["ungrounded"], json!(["order_acme"]));
    let feature = project.read("r.feature");
    assert!(
        feature.contains("那么 返回 200\n      # 验证：看响应\n      而且 余额增加\n      # 验证：查账本\n"),
        "{feature}"
    );
    assert!(feature.contains("  规则: Refund") && feature.contains("@isolation") && !feature.contains("Rule"));
}
