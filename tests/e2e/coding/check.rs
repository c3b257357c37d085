use serde_json::{Value, json};
use specprobe_tests::{FakeServer, Response};

use super::{FIXED, PYTEST, UNITTEST, doubling, tie};

fn verdicts(run: &Value) -> Vec<(&str, &str)> {
    let results = run["results"].as_array().unwrap().iter();
    results
        .map(|result| (result["verdict"].as_str().unwrap(), result["probes"][0]["evidence"].as_str().unwrap()))
        .collect()
}

#[test]
fn criteria_are_verified_failing_or_without_a_test() {
    let project = doubling();
    project.write("spec.yaml", "goal: Double\nacceptance: [Two, Five, Nine, It is fast]");
    let case = |name: &str| json!({"run": PYTEST, "junit": "report.xml", "cases": [name]});
    tie(
        &project,
        &[
            ("Two", case("test_of_two")),
            ("Five", case("tests/test_calc.py::Doubling::test_of_five")),
            ("Nine", case("test_of_nine")),
        ],
    );
    let run = project.run("check spec.yaml --repo repo --trust --json").exits(1).json();
    let found = verdicts(&run);
    assert_eq!(
        [found[0], found[2], found[3]],
        [("pass", "1 test passed"), ("unscored", "no test is named `test_of_nine`"), ("unscored", "has no test")]
    );
    assert!(found[1].0 == "fail" && found[1].1.contains("7 != 10"), "{found:?}");
    assert!(!project.path("repo/report.xml").exists() && !project.path(".specprobe").exists());

    project.write("repo/calc.py", FIXED);
    project.run("check spec.yaml --repo repo --trust").exits(3).prints("2 passed, 0 failed, 2 unscored");
    project.run("check spec.yaml --repo repo --trust --max-unscored 50%").exits(0);
}

#[test]
fn what_did_not_run_is_never_a_pass_and_never_the_codes_failure() {
    let project = doubling();
    let stale = "<testsuite><testcase name='test_old'/></testsuite>";
    project.write("repo/old.xml", stale).write("repo/needs.py", "import absent_package");
    let expected = [
        (json!({"run": "true", "junit": "old.xml", "cases": ["test_old"]}), "unscored", "wrote no test cases"),
        (json!({"run": "touch old.xml", "junit": "./old.xml"}), "unscored", "wrote no test cases"),
        (json!({"run": "mkfifo a.xml; ln -s old.xml b.xml", "junit": "b.xml"}), "unscored", "wrote no test cases"),
        (json!({"run": "python3 -m unittest -k nothing"}), "unscored", "ran no tests"),
        (json!({"run": "absent-runner tests"}), "unscored", "`absent-runner` is not installed"),
        (json!({"run": "python3 -m absent_runner"}), "unscored", "`absent_runner` is not installed"),
        (json!({"run": "python3 needs.py"}), "unscored", "environment: `absent_package` is not installed"),
        (json!({"run": format!("{UNITTEST} || true")}), "fail", "1 test failed"),
        (json!({"run": "python3 -m pytest --junitxml=/tmp/r.xml", "cases": ["test_of_two"]}), "pass", "1 test passed"),
        (json!({"run": "test -f calc.py"}), "pass", "exit status 0"),
    ];
    let names: Vec<_> = (0..expected.len()).map(|number| format!("Rule {number}")).collect();
    project.write("spec.yaml", json!({"goal": "Double", "acceptance": names}).to_string());
    tie(&project, &names.iter().zip(&expected).map(|(name, case)| (name.as_str(), case.0.clone())).collect::<Vec<_>>());
    let run = project.run("check spec.yaml --repo repo --trust --json").exits(1).json();
    for ((verdict, evidence), (command, wanted, why)) in verdicts(&run).into_iter().zip(&expected) {
        assert!(verdict == *wanted && evidence.contains(why), "{command}: {verdict}, {evidence}");
    }
}

#[test]
fn a_command_runs_only_once_it_is_approved() {
    let server = FakeServer::scripted([Response::text("unused")]);
    let project = doubling().served_by(&server);
    let mark = project.path("ran");
    tie(&project, &[("Two gives four", json!({"run": format!("touch {}", mark.display())}))]);
    project.run("check spec.yaml --repo repo --no-sandbox").exits(2).complains("touch").complains("--trust");
    super::work(&project, UNITTEST, "--no-sandbox").exits(2).complains("touch");
    assert!(!mark.exists());
}
