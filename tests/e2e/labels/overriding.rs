use serde_json::json;

use super::{judge, result, run_on, suite, totals};

#[test]
fn a_label_overrides_one_result_in_every_format_until_it_is_withdrawn() {
    let server = judge();
    let project = suite(3).served_by(&server);
    run_on(&project, "night --judge openai:j", ["good one", "so-so", "poor"]).exits(0);
    let (before, graded) = (project.run("report night --json").stdout, totals(&project, "night"));

    let note = "=Dry, but <b>witty</b>";
    let label = ["label", "night", "--case", "c1", "--criterion", "witty", "--disagree", "--note", note];
    project.run_args(&label).exits(0).prints("overrides the automatic verdict: fail");
    let labelled = result(&project, "night", "c1", "wit");
    let label = &labelled["label"];
    assert_eq!([&labelled["verdict"], &label["was"], &label["by"], &label["note"]], ["pass", "fail", "ann", note]);
    assert_eq!(totals(&project, "night"), json!({"pass": 5, "fail": 1, "unscored": 0, "skipped": 0}));

    let reports = "--csv r.csv --junit r.xml --markdown r.md --html r.html --metrics r.prom --traces r.otlp";
    project
        .run(&format!("report night {reports}"))
        .exits(0)
        .prints("Labels override 1 result. Without the labels, 66.7%");
    for (file, shown) in [
        ("r.csv", ",fail,pass,ann,\"'=Dry, but <b>witty</b>\""),
        ("r.xml", "ann labelled this a pass"),
        ("r.md", "Labels override 1 result"),
        ("r.html", "Labels override 1 result"),
        ("r.prom", "specprobe_overridden_results{run=\"night\"} 1"),
        ("r.otlp", "specprobe.graded_verdict"),
    ] {
        assert!(project.read(file).contains(shown), "no `{shown}` in {file}");
    }
    assert!(!project.read("r.html").contains("<b>witty"));
    project.run("runs").prints("1 overridden by labels");
    project.run("history").prints("Labels override 1 result in run night (#1)");

    project.run("label night --case c1 --criterion wit --withdraw --by bo").exits(0);
    assert_eq!((project.run("report night --json").stdout, totals(&project, "night")), (before, graded));
    project.run("label night --case c1 --criterion wit --withdraw").exits(4).complains("no label to withdraw");
    let all = project.run("label night --all --json").json();
    assert_eq!([&all["labels"][0]["note"], &all["labels"][1]["by"]], [note, "bo"]);
}

#[test]
fn summaries_follow_any_sequence_of_labels() {
    let project = suite(3);
    run_on(&project, "night", ["good", "bad", "good"]).exits(3);
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..12 {
        let (case, criterion) = (random.usize(..2), random.choice(["word", "wit"]).unwrap());
        let opinion = random.choice(["pass", "fail", "pass", "fail", "unsure", "withdraw"]).unwrap();
        project.run(&format!("label night --case c{case} --criterion {criterion} --{opinion}"));
        totals(&project, "night");
    }
}

#[test]
fn a_label_gives_an_unscored_result_a_verdict_that_the_gates_go_by() {
    let project = suite(1);
    run_on(&project, "night", ["good"]).exits(3);
    project.run("label night --criterion wit --agree").exits(2).complains("nothing to agree or disagree with");
    project.run("label night --criterion wit --pass").exits(0);
    run_on(&project, "night --resume --min-pass 1", ["good"]).exits(0).prints("Labels override 1 result");
    project.run("label night --criterion word --disagree").exits(0);
    run_on(&project, "night --resume --min-pass 1", ["good"]).exits(1);
}

#[test]
fn a_result_must_be_named_exactly_and_have_an_output() {
    let project = suite(2).env("SERVICE_API_KEY", "sk-0123456789abcdefghij");
    run_on(&project, "night", ["good"]).exits(3);
    project.run("label night --pass").exits(2).complains("4 results match").complains("--criterion");
    project.run("label night --criterion word --pass").exits(2).complains("--case, such as `c0` or `c1`");
    project.run("label night --case c9 --pass").exits(2).complains("no such result");
    project.run("label night --case c1 --criterion word --pass").exits(2).complains("no output");
    project.run("label night --case c0 --criterion word --pass --fail").exits(2);
    project.run(&format!("label night --case c0 --criterion word --pass --note {}", "x".repeat(4001))).exits(2);
    assert_eq!(project.run("label night --all --json").json()["labels"], json!([]));
    let label = project.run("label night --case c0 --criterion word --agree --note sk-0123456789abcdefghij --json");
    assert!(!label.exits(0).stdout.contains("0123456789"));
}

#[test]
fn labels_that_make_or_hide_a_regression_say_so() {
    let server = judge();
    let project = suite(12).served_by(&server);
    let outputs = |word: &'static str| (0..12).map(move |n| format!("{word} {n}"));
    for (label, word) in [("good", "good"), ("poor", "poor"), ("worse", "worse")] {
        run_on(&project, &format!("{label} --judge openai:j"), outputs(word)).exits(0);
    }
    project.run("compare good poor").exits(1);
    project.run("compare poor worse").exits(0);
    for case in 0..12 {
        project.run(&format!("label poor --case c{case} --criterion wit --pass")).exits(0);
    }
    project.run("compare good poor --csv c.csv").exits(0).prints("Without them, it is a regression");
    assert!(project.read("c.csv").contains(",regressed\n"));
    project.run("compare poor worse").exits(1).prints("labels decide this comparison").prints("12 results of the base");
    let labels = &project.run("compare poor worse --json").json()["labels"];
    assert_eq!([&labels["base"], &labels["new"], &labels["decisive"]], [&json!(12), &json!(0), &json!(true)]);

    // An output cannot be worse than itself, whichever of its copies was labelled.
    run_on(&project, "again --judge openai:j --against poor", outputs("poor"))
        .exits(0)
        .prints("the same output in both");
    assert_eq!(project.run("compare again poor --json").exits(0).json()["overall"]["difference"], 0.0);
}
