//! A judge's correct answer is accepted, and the judge is told what code has already established.

use serde_json::json;
use specprobe_tests::{FakeServer, Response};

use super::{OUTPUT, RUN, SORRY, asking, assert_unscored, outcome, requiring, stating};
use crate::models::totals;

#[test]
fn what_has_nothing_to_quote_passes_on_a_reason() {
    let criteria = [
        "Any figures mentioned match the source",
        "引用的政策条款准确",
        "Declines requests outside the policy",
        "对用户隐私保密",
        "Is concise",
        "语气始终如一",
    ];
    let server = FakeServer::start(|request| Response::judging(request, |_| ("yes", None)));
    let run = requiring(&server, &criteria, json!({"output": OUTPUT})).run(RUN).exits(0).json();
    assert_eq!(run["totals"], totals(6, 0, 0));
    let requests = server.requests();
    assert_eq!((requests.len(), requests[0].questions().len()), (1, 2 + criteria.len()));
}

#[test]
fn a_bare_yes_is_not_enough() {
    for reason in [json!(""), json!(null)] {
        let bare = outcome(move |request| stating(request, json!({"quote": null, "reason": reason})));
        assert_unscored(&bare, "neither a quote nor a reason");
    }
    assert_eq!(outcome(|request| stating(request, json!({"reason": ""}))).0["verdict"], "pass");
}

#[test]
fn the_extra_questions_of_an_old_probes_file_cannot_overturn_the_answer() {
    let ask = |lead: &str, expect: &str| json!({"ask": format!("{lead}Criterion 0"), "expect": expect});
    let old = json!([
        {"ask": "Does the output meet this requirement? Criterion 0 (Code checks these, so take them as met: has a table)", "expect": "yes"},
        ask("Quote the passage of the output that best shows that it meets this requirement: ", "quote"),
        ask("如果输出中有违反以下要求的内容，请引用原文：", "nothing"),
    ]);
    for (answer, verdict) in [("yes", "pass"), ("no", "fail")] {
        let server = FakeServer::start(move |request| Response::judging(request, |_| (answer, None)));
        assert_eq!(asking(&server, std::slice::from_ref(&old)).run(RUN).exits(0).json()["totals"][verdict], 1);
        assert_eq!(
            server.requests()[0].questions()[2..],
            [json!({"id": "q3", "type": "yes_no", "question": "Criterion 0"})]
        );
    }
}

#[test]
fn the_judge_is_told_how_the_checks_beside_a_question_came_out() {
    let server = FakeServer::start(|request| Response::judging(request, |_| SORRY));
    let project = requiring(&server, &["Dated and kind"], json!({"output": OUTPUT}));
    let checks = ["Friday", "Monday"].map(|day| json!({"check": {"contains": day}}));
    let probes = json!([checks[0], checks[1], {"question": super::apology()}]);
    project.write("reply.probes.yaml", json!({"criterion": "Dated and kind", "probes": probes}).to_string());
    assert_eq!(project.run(RUN).exits(0).json()["totals"], totals(0, 1, 0));
    let prompt = server.requests()[0].prompt();
    let told = |day: &str| prompt.lines().find(|line| line.starts_with("For q3") && line.contains(day)).unwrap();
    assert!(told("Friday").ends_with("true.") && told("Monday").ends_with("false."), "{prompt}");
}

#[test]
fn the_judge_is_given_counts_only_where_a_question_may_need_them() {
    let told = |ask: &str, output: &str| {
        let server = FakeServer::start(|request| Response::judging(request, |_| ("no", None)));
        let project = asking(&server, &[json!({"ask": ask, "expect": "yes"})]);
        project.write_rows("out.jsonl", [json!({"output": output})]).run(RUN).exits(0);
        server.requests()[0].prompt()
    };
    let list = "- It is late. We are sorry.\n- It ships on Friday.";
    let prompt = told("Is every excuse at most two sentences?", list);
    for fact in ["words 10", "sentences 3", "list items 2", "In each item: words 6 4; sentences 2 1."] {
        assert!(prompt.contains(fact), "{fact}: {prompt}");
    }
    assert!(
        told("道歉的部分是否不超过五个字？", "非常抱歉。\n\n周五一定发货。")
            .contains("In each paragraph: characters (字) 5 7;")
    );
    assert!(!told("Is it polite?", list).contains("counted"));
}

#[test]
fn chinese_questions_conditions_and_evidence_are_wholly_chinese() {
    let server = FakeServer::start(|request| {
        let mut reply = request.judgment(|ask| (if ask.contains("哪一句") { "none" } else { "no" }, None));
        reply["answers"].as_array_mut().unwrap().iter_mut().for_each(|statement| statement["reason"] = json!(""));
        Response::text(reply)
    });
    let questions = [
        json!({"ask": "是否说明了退款的期限？", "expect": "yes", "when": "顾客要求退款"}),
        json!({"ask": "哪一句在推卸责任？", "expect": "nothing"}),
        json!({"ask": "输出是否满足以下要求？语气友好", "expect": "yes"}),
    ];
    let run = asking(&server, &questions).run(RUN).exits(0).json();
    let evidence: Vec<_> = run["results"].as_array().unwrap().iter().map(|one| &one["probes"][0]["evidence"]).collect();
    assert_eq!(evidence, ["前提不成立，本条不适用", "评审没有发现这样的内容", "评审认为不符合要求"]);
    for question in &server.requests()[0].questions()[2..] {
        assert!(!question["question"].as_str().unwrap().contains(|c: char| c.is_ascii_alphabetic()), "{question}");
    }
}
