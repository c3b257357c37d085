//! `--case` and `--tag`.

use specprobe_tests::{FakeServer, Response};

use super::*;

#[test]
fn only_the_chosen_cases_are_run_shown_and_compared() {
    let project = tagged_suite(8, 30);
    run_on(&project, "all", [BOTH; 30]).exits(0);
    let some = run_on(&project, "some --tag bug --case suite/c20 --against all --json", [BOTH; 30]).exits(0).json();
    assert_eq!([&some["totals"]["pass"], &some["comparison"]["shared_cases"]], [18, 9]);
    let flags = "--tag bug --case suite/c20";
    project.run(&format!("compare all some {flags}")).exits(0).prints(&format!("Only the cases chosen by {flags}"));
    project.run("report some").exits(0).prints("only part of the suite");

    run_on(&project, "worse", without_alpha(8, 30)).exits(0);
    project.run("compare all worse --tag bug").exits(1).prints("8 cases in common");
    project.run("compare all worse --tag other").exits(0).prints("22 cases in common");
    assert_eq!(project.run("report worse --case c1 --case c9 --json").json()["totals"]["fail"], 1);
}

#[test]
fn a_name_that_matches_nothing_gets_a_suggestion() {
    let project = tagged_suite(2, 4);
    run_on(&project, "a", [BOTH; 4]).exits(0);
    for command in ["run suite.yaml --outputs outputs.jsonl --label b", "report a", "compare a a"] {
        project.run(&format!("{command} --tag other --tag Bugs")).exits(2).complains("did you mean `bug`");
        project.run(&format!("{command} --case suite/c_3")).exits(2).complains("did you mean `suite/c3`");
        project.run(&format!("{command} --case kettle")).exits(2).complains("choose from c0, c1");
        project.run(&format!("{command} --case c1,c2")).exits(2).complains("repeat the flag");
    }
}

#[test]
fn a_part_never_stands_in_for_the_whole() {
    let project = tagged_suite(8, 30);
    run_on(&project, "nightly", [BOTH; 30]).exits(0);
    project.run("baseline nightly").exits(0);
    run_on(&project, "nightly --tag bug", [BOTH; 30]).exits(0);
    project.run("baseline nightly").exits(2).complains("needs every case");
    run_on(&project, "nightly --tag bug --against baseline --watch", [BOTH; 30]).exits(2).complains("all the cases");
    run_on(&project, "x --against 2", [BOTH; 30]).exits(2).complains("only some of the cases");

    let compared = |options: &str| run_on(&project, options, [BOTH; 30]).exits(0).json()["comparison"].take();
    assert_eq!(compared("x --against nightly --json")["base"]["id"], 1);
    assert_eq!(compared("x --against nightly --tag bug --json")["base"]["id"], 2);
    assert_eq!(compared("nightly --against baseline --watch --json")["watch"]["night"], 1);
    assert_eq!(project.run("history nightly --json").json()["runs"].as_array().unwrap().len(), 2);
}

#[test]
fn compare_misses_what_a_part_left_out_unless_it_is_asked_for_that_part() {
    let project = tagged_suite(8, 30);
    run_on(&project, "all", [BOTH; 30]).exits(0);
    run_on(&project, "some --tag bug", [BOTH; 30]).exits(0);
    for flags in ["", "--tag bug --tag other", "--tag bug --case c20"] {
        let compared = project.run(&format!("compare all some --json {flags}")).exits(3);
        assert_eq!(compared.complains("choose them with --tag bug").json()["complete"], false);
    }
    project.run("compare all some --tag other").exits(4);
    project.run("compare all some --tag bug").exits(0);

    run_on(&project, "worse", without_alpha(20, 30)).exits(0);
    run_on(&project, "bad --tag bug", without_alpha(20, 30)).exits(0);
    project.run("compare all bad").exits(1);
    project.run("compare bad worse").exits(3);
}

#[test]
fn a_chosen_case_that_has_gone_is_missed_and_a_base_from_before_the_tags_will_do() {
    let project = suite(30);
    run_on(&project, "untagged", [BOTH; 30]).exits(0);
    write_tagged(&project, 8, 30);
    run_on(&project, "a --tag bug --against untagged", without_alpha(8, 30)).exits(1);
    run_on(&project, "b", [BOTH; 30]).exits(0);
    write_tagged(&project, 7, 30);
    run_on(&project, "c --tag bug --against b", [BOTH; 30]).exits(3).prints("cases that the new run lacks");
}

#[test]
fn a_run_resumes_with_the_cases_that_it_began_with() {
    let server = FakeServer::start(|_| Response::text(BOTH));
    let project = tagged_suite(4, 30).served_by(&server);
    let run = "run suite.yaml --model openai:m --label a --concurrency 1";
    project.run(&format!("{run} --tag bug --token-budget 1")).exits(3).complains("the budget of 1 token is used up");
    project.run(&format!("{run} --tag other --resume")).exits(2).complains("started with different cases");
    assert_eq!(project.run(&format!("{run} --resume --json")).exits(0).json()["only"]["tags"], json!(["bug"]));
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn shards_of_a_part_merge_into_that_part() {
    let project = tagged_suite(5, 30);
    for shard in ["1/2", "2/2"] {
        run_on(&project, &format!("a --tag bug --shard {shard}"), [BOTH; 30]).exits(0);
    }
    assert_eq!(project.run("merge a --json").exits(0).json()["totals"]["pass"], 10);
    project.run("baseline a").exits(2);
}
