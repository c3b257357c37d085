//! `mutate SPEC OUTPUT`.

use serde_json::{Value, json};

use crate::project;

const REPORT: &str = "# Stock\n\n## Summary\n\nWe hold 12 crates.\n\n## Detail\n\n| Item | Source |\n| --- | --- |\n| Rope | Count |\n| Nails | Invoice |\n";

fn mutate(acceptance: &[&str], output: &str) -> Value {
    let project = project();
    project.write("s.yaml", json!({"goal": "Report", "acceptance": acceptance}).to_string()).write("out.md", output);
    project.run("mutate s.yaml out.md").exits(0).prints("Caught");
    project.run("mutate s.yaml out.md --json").exits(0).json()
}

fn survives(mutation: &Value, harm: &str, subject: &str) -> bool {
    let matches = |mutant: &&Value| mutant["harm"] == harm && mutant["subject"].as_str().unwrap().contains(subject);
    let mutant =
        mutation["mutants"].as_array().unwrap().iter().find(matches).unwrap_or_else(|| panic!("no {harm} {subject}"));
    mutant["caught_by"].as_array().unwrap().is_empty()
}

#[test]
fn stronger_criteria_catch_more() {
    let weak = mutate(&["Contains \"Stock\""], REPORT);
    let strong = mutate(
        &[
            "Has the sections Summary and Detail",
            "The table has exactly 2 rows",
            "No cell in the Source column is empty",
            "The Summary section does not contain \"guess\"",
            "At most 100 words",
        ],
        REPORT,
    );
    for (harm, subject) in
        [("drop_section", "Summary"), ("drop_row", "Rope"), ("blank_cell", "Invoice"), ("cut_short", ""), ("pad", "")]
    {
        assert!(survives(&weak, harm, subject) && !survives(&strong, harm, subject), "{harm}");
    }
    assert!(!survives(&strong, "insert_forbidden", "guess") && !survives(&strong, "empty", ""));
    assert!(survives(&strong, "change_number", "12") && survives(&strong, "blank_cell", "Rope"));
    assert!(weak["caught"].as_f64() < strong["caught"].as_f64());
    assert_eq!(strong["never_failed"], json!([]));
    assert!(strong["alterations"].as_array().unwrap().iter().all(|altered| altered["changed_verdict"] == true));
}

#[test]
fn json_fields_are_dropped_and_blanked() {
    let json = r#"{"name":"Rope","total":3,"note":"dry"}"#;
    for (output, limit) in [(json.into(), "Has exactly 1 line"), (format!("See [1]:\n```json\n{json}\n```"), "Is kind")]
    {
        let mutation = mutate(&["The JSON has the fields name and total", limit], &output);
        assert!(!survives(&mutation, "drop_field", "name") && survives(&mutation, "drop_field", "note"));
    }
}

#[test]
fn idle_and_unanswerable_criteria_are_named() {
    let mutation = mutate(&["At most 900000 words", "语气友好", "Contains \"Stock\""], REPORT);
    assert_eq!(
        (&mutation["never_failed"], &mutation["untested"]),
        (&json!(["At most 900000 words"]), &json!(["语气友好"]))
    );
}

#[test]
fn it_needs_a_passing_output_and_a_check_and_can_gate() {
    let project = project();
    project.write("out.md", REPORT).write("s.yaml", "goal: Report\nacceptance: [Contains \"Stock\"]");
    project.run("mutate s.yaml out.md --min-caught 90%").exits(1);
    project
        .write("s.yaml", "goal: Report\nacceptance: [Contains \"Barrel\"]")
        .run("mutate s.yaml out.md")
        .exits(2)
        .complains("already fails");
    project.write("s.yaml", "goal: Report\nacceptance: [It is witty]").run("mutate s.yaml out.md").exits(4);
}
