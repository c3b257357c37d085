use serde_json::json;
use specprobe_tests::{FakeServer, Response};

use super::*;

fn reasons(comparison: &Value) -> Vec<&str> {
    comparison["left_out"].as_array().unwrap().iter().map(|left_out| left_out["reason"].as_str().unwrap()).collect()
}

#[test]
fn a_drop_that_a_gain_hides_is_a_regression_that_names_its_criterion() {
    let project = suite(40);
    run_on(&project, "a", (0..40).map(|case| if case < 12 { "alpha" } else { BOTH })).exits(0);
    run_on(&project, "b", (0..40).map(|case| if case >= 28 { "bravo" } else { BOTH })).exits(0);
    let found = project.run("compare a b --json").exits(1).json();
    assert_eq!(found["verdict"], "regressed");
    assert_eq!(
        [&found["overall"]["base"], &found["overall"]["new"], &found["overall"]["difference"]],
        [0.85, 0.85, 0.0]
    );
    let worst = &found["criteria"][0];
    assert_eq!([&worst["text"], &worst["significant"]], [CRITERIA[0], "drop"]);
    assert!((worst["p"].as_f64().unwrap() - 2.0 / 4096.0).abs() < 1e-12);
    assert_eq!(found["flips"].as_array().unwrap().len(), 24);
    assert_eq!([&found["flips"][0]["case"], &found["flips"][0]["new"]["verdict"]], ["c28", "fail"]);
    assert_eq!(found, project.run("compare 1 #2 --json").json());
    project.run("compare a b").exits(1).prints("REGRESSED").prints("fell from 100% to 70.0%").prints("suite / c28");
}

#[test]
fn equivalence_takes_enough_cases() {
    let project = suite(10);
    for label in ["a", "b"] {
        run_on(&project, label, [BOTH; 10]).exits(0);
    }
    let few = project.run("compare a b --json").exits(0).json();
    assert_eq!(few["verdict"], "inconclusive");
    project.run("compare a b --require-equivalent").exits(1).prints("more cases would show whether");
    assert_eq!(project.run("compare a b --margin 40% --json").json()["verdict"], "equivalent");
    project.write("specprobe.toml", "[compare]\nrequire_equivalent = true").run("compare a b").exits(1);

    let advised = 10 + few["outlook"]["more_cases"].as_u64().unwrap() as usize;
    write_suite(&project, advised, json!(CRITERIA));
    for label in ["a", "b"] {
        run_on(&project, label, without_alpha(0, advised)).exits(0);
    }
    project.run("compare a b").exits(0).prints("The runs are equivalent");
}

#[test]
fn one_case_with_repeats_can_regress_and_improve() {
    let project = suite(1);
    for (label, lacking) in [("good", 1), ("bad", 15)] {
        project.write_rows("outputs.jsonl", without_alpha(lacking, 30).map(|output| json!({"output": output})));
        project.run(&format!("run suite.yaml --outputs outputs.jsonl --label {label}")).exits(0);
    }
    project.run("compare good bad").exits(1).prints("29/30 → 15/30");
    project.run("compare bad good --require-equivalent").exits(0).prints("IMPROVED");
    project.run("compare good bad --alpha 0.000001").exits(0);
    project.run("compare good bad --alpha 0").exits(2).complains("alpha");
}

#[test]
fn a_failed_must_needs_no_statistics() {
    let project = project();
    write_suite(&project, 1, json!([{"text": CRITERIA[0], "must": true}]));
    run_on(&project, "a", [BOTH]).exits(0);
    run_on(&project, "b", ["bravo"]).exits(1);
    assert_eq!(project.run("compare a b --json").exits(1).json()["must_failures"][0]["case"], "c0");
    project.run("compare b a").exits(0);
}

#[test]
fn only_probes_that_both_runs_scored_are_compared() {
    let project = project();
    write_suite(&project, 20, json!(["Half code and half judgment", "It is funny"]));
    let probes = json!([{"check": {"contains": "alpha"}}, {"question": {"ask": "Is it kind?", "expect": "yes"}}]);
    project
        .write("suite.probes.yaml", json!({"criterion": "Half code and half judgment", "probes": probes}).to_string());
    run_on(&project, "a --checks-only", without_alpha(0, 20)).exits(0);
    run_on(&project, "b --checks-only", without_alpha(10, 20)).exits(0);
    let found = project.run("compare a b --json").exits(1).json();
    assert_eq!([&found["overall"]["base"], &found["overall"]["new"]], [1.0, 0.5]);
    assert_eq!((reasons(&found), &found["left_out"][0]["probes"]), (vec!["unscored_in_both"], &json!(40)));
    project.run("compare b a").exits(0).prints("IMPROVED");
}

#[test]
fn what_the_new_run_lacks_is_never_a_pass() {
    let project = suite(80);
    run_on(&project, "a", [BOTH; 80]).exits(0);
    run_on(&project, "no-output", [BOTH; 78]).exits(3);
    copy_run(&project, "a", "unfinished", unfinish);
    write_suite(&project, 78, json!(CRITERIA));
    run_on(&project, "fewer-cases", [BOTH; 78]).exits(0);
    write_suite(&project, 80, json!([CRITERIA[0], r#"Contains "bra""#]));
    run_on(&project, "changed", [BOTH; 80]).exits(0);
    let expected: [(_, &[&str]); 4] = [
        ("no-output", &["unscored_in_new"]),
        ("fewer-cases", &["missing_case"]),
        ("changed", &["changed_probe", "new_probe"]),
        ("unfinished", &[]),
    ];
    for (label, why) in expected {
        let found = project.run(&format!("compare a {label} --json")).exits(3).json();
        assert_eq!((&found["verdict"], reasons(&found)), (&json!("inconclusive"), why.to_vec()), "{label}");
    }
    project
        .run("compare a no-output --max-unscored 5%")
        .exits(0)
        .prints("The runs are equivalent")
        .prints("Left out: 4 probes");
    project.run("compare fewer-cases a").exits(0).prints("cases that the base lacks");
    project.run("compare unfinished a --max-unscored 1").exits(3).prints("did not finish");
}

#[test]
fn order_and_ids_of_criteria_do_not_matter() {
    let project = suite(8);
    run_on(&project, "a", without_alpha(4, 8)).exits(0);
    write_suite(&project, 8, json!([CRITERIA[1], {"id": "first-word", "text": CRITERIA[0]}]));
    run_on(&project, "b", without_alpha(4, 8)).exits(0);
    let found = project.run("compare a b --json").exits(0).json();
    assert_eq!([&found["flips"], &found["left_out"]], [&json!([]), &json!([])]);
}

#[test]
fn questions_of_another_judge_are_left_out() {
    let server = FakeServer::start(|request| {
        let answer = if request.model() == "kind" { ("yes", Some("bravo")) } else { ("no", None) };
        Response::judging(request, |_| answer)
    });
    let project = project().served_by(&server);
    write_suite(&project, 8, json!([CRITERIA[0], "It is funny"]));
    run_on(&project, "a --judge openai:kind", [BOTH; 8]).exits(0);
    run_on(&project, "b --judge openai:harsh", [BOTH; 8]).exits(0);
    run_on(&project, "c --checks-only", [BOTH; 8]).exits(0);
    assert_eq!(reasons(&project.run("compare a b --json").exits(3).json()), ["other_judge"]);
    project.run("compare a b --margin 0.9 --require-equivalent").exits(3).prints("different judges");
    project.run("compare a b --margin 0.9 --require-equivalent --checks-only").exits(0);
    project.run("compare a c").exits(3);
    project.run("compare a c --checks-only").exits(0);
}

#[test]
fn runs_must_exist_and_share_a_case() {
    let project = suite(1);
    run_on(&project, "a", [BOTH]).exits(0);
    project.write("other.yaml", "goal: Other\nacceptance: ['Contains \"x\"']").write("out.jsonl", r#"{"output": "x"}"#);
    project.run("run other.yaml --outputs out.jsonl --label b").exits(0);
    project.run("compare a b").exits(4).complains("no case in common");
    project.run("compare a nothing").exits(2).complains("specprobe runs");
}

#[test]
fn several_runs_make_a_grid_and_a_verdict_each() {
    let project = suite(20);
    for (label, lacking) in [("now", 10), ("small", 20), ("large", 0)] {
        run_on(&project, label, without_alpha(lacking, 20)).exits(0);
    }
    let lines = project.run("compare now small large --json").exits(1).json_lines();
    assert_eq!([&lines[0]["verdict"], &lines[1]["verdict"]], ["regressed", "improved"]);
    project.run("compare now small large").prints("▼ 0.0%").prints("▲ 100%");
}
