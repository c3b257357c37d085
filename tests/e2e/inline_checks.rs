//! Criteria that carry their checks in the spec.

use serde_json::{Value, json};

use crate::project;

const SPEC: &str = "id: order
goal: Give the order as JSON
acceptance:
  - {text: It is good, check: {schema: {type: object, required: [id]}}}
  - text: At most 1 word
    check: {in: {field: rate}, value: {min: 0.50}}
cases:
  - {id: a, acceptance: [{text: The id is right, check: {in: {field: id}, one_of: [404]}}]}
  - {id: b, acceptance: [{text: The id is right, check: {in: {field: id}, one_of: [500]}}]}
";
const OUTPUT: &str = r#"{"id": 404, "rate": 0.5, "note": "on its way"}"#;

#[test]
fn the_check_decides_and_the_text_only_names_it() {
    let project = project();
    project.write("order.yaml", SPEC).write("out.json", OUTPUT);
    project.run("check order.yaml out.json --case a").exits(0).prints("3 passed");
    project.run("check order.yaml out.json --case b").exits(1).prints("read as: Field “id”: is “500”");
    let linted = project.run("lint order.yaml --json").exits(0).json();
    assert_eq!(linted["criteria"], json!({"code": 4, "both": 0, "judge": 0}));
    let mutated = project.run("mutate order.yaml out.json --case a --json").exits(0).json();
    assert_eq!(mutated["never_failed"], json!([]));
    project.write(
        "chat.json",
        json!([{"role": "user", "content": "Go"}, {"role": "assistant", "content": "[1]"}]).to_string(),
    );
    project.run("drift order.yaml chat.json --case a --checks-only").exits(1).prints("It is good");

    project.write("order.probes.yaml", "criterion: It is good\nprobes: [check: {contains: never}]");
    project.run("check order.yaml out.json --case a").exits(0).complains("has its own check");
}

#[test]
fn it_is_kept_by_show_and_by_versions_and_the_schema_knows_it() {
    let project = project();
    project.write("order.yaml", SPEC).run("add order.yaml").exits(0);
    project.write("copy.yaml", project.run("show order --yaml").exits(0).stdout.clone());
    let probes = |spec| project.run(&format!("probes {spec} --json")).exits(0).json_lines();
    assert_eq!(probes("copy.yaml"), probes("order.yaml"));
    project.write("order.yaml", SPEC.replace("[500]", "[501]")).run("add order.yaml").exits(0);
    project.run("diff order").prints("[501]");
    let schema = project.run("schema spec").exits(0).json();
    let check = schema["$defs"]["criteria"]["items"]["properties"]["check"]["anyOf"][0]["$ref"].as_str().unwrap();
    assert!(schema.pointer(&check[1..]).unwrap().to_string().contains("starts_with"));
}

#[test]
fn a_changed_check_is_the_users_change_and_is_not_compared() {
    let project = project();
    project
        .write("order.yaml", SPEC)
        .write_rows("out.jsonl", ["a", "b"].map(|case| json!({"case": case, "output": OUTPUT})));
    project.run("run order.yaml --outputs out.jsonl --label before").exits(0);
    project
        .write("order.yaml", SPEC.replace("0.50", "0.9"))
        .run("run order.yaml --outputs out.jsonl --label after")
        .exits(0);
    let comparison = project.run("compare before after --json").json();
    assert!(comparison["left_out"].to_string().contains("At most 1 word"), "{comparison}");
}

#[test]
fn a_table_of_cases_may_hold_checks() {
    let project = project();
    let criterion = |check: Value| json!({"text": "Has the id", "check": check});
    project
        .write("out.json", OUTPUT)
        .write_rows("cases.jsonl", [json!({"id": "a", "acceptance": [criterion(json!({"contains": "404"}))]})])
        .write("cases.csv", "id,acceptance\na,\"At most 9 words\n{text: Has the id, check: {contains: 404}}\"\n");
    for table in ["cases.jsonl", "cases.csv"] {
        project.write("order.yaml", format!("goal: Give the order\ncases: {table}"));
        project.run("check order.yaml out.json").exits(0).prints("found “404”");
    }
    project.write("cases.csv", "id,acceptance\na,Is JSON\nb,\"{text: Has the id, check: {contain: 404}}\"\n");
    project.run("check order.yaml out.json --case a").exits(2).complains("cases.csv:3").complains("contain");
}

#[test]
fn a_bad_check_is_named_with_its_line() {
    let project = project();
    project.write("out.json", OUTPUT);
    for (check, cause) in
        [("{matches: '('}", "regular expression"), ("{count: {of: words}}", "always pass"), ("short", "a check")]
    {
        project.write(
            "order.yaml",
            format!("goal: Give the order\nacceptance:\n  - text: It is good\n    check: {check}\n"),
        );
        for command in ["check order.yaml out.json", "probes order.yaml", "lint order.yaml"] {
            project.run(command).exits(2).complains("order.yaml:4").complains(cause);
        }
    }
}

#[test]
fn add_reports_a_check_or_a_grader_that_could_never_run() {
    for (own, complaint) in [("check: {wrods: 3}", "is not valid"), ("grader: 'ruby:x'", "does not name a grader")] {
        let project = project();
        project.write("s.yaml", format!("goal: Answer\nacceptance: [{{text: Short, {own}}}]"));
        project.run("add s.yaml").exits(2).complains("s.yaml:2").complains(complaint).prints("1 added");
    }
}
