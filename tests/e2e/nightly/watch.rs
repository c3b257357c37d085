//! `--watch`: nights as one series.

use super::*;

const CASES: usize = 40;
const WATCH: &str = "nightly --against baseline --watch";

/// A project whose baseline passes everything.
fn pinned() -> Project {
    pinned_with(CASES)
}

fn pinned_with(cases: usize) -> Project {
    let project = suite(cases);
    run_on(&project, "release", without_alpha(0, cases)).exits(0);
    project.run("baseline release").exits(0);
    project
}

fn night(project: &Project, lacking: usize) -> Finished {
    run_on(project, WATCH, without_alpha(lacking, CASES))
}

fn standing(project: &Project, lacking: usize) -> Value {
    run_on(project, &format!("{WATCH} --json"), without_alpha(lacking, CASES)).json()["comparison"]["watch"].clone()
}

#[test]
fn a_large_drop_fails_that_night_and_no_other() {
    let project = pinned();
    night(&project, 0).exits(0).prints("No regression found").prints("night 1");
    night(&project, 20).exits(1).prints("20 of 40 replies");
    night(&project, 0).exits(0).prints("An earlier drop has been fixed");
    for _ in 4..=14 {
        night(&project, 0).exits(0);
    }
}

#[test]
fn a_drop_too_small_for_the_base_alone_fails_once_earlier_nights_vouch_for_the_base() {
    let project = pinned();
    for _ in 0..4 {
        night(&project, 0).exits(0);
    }
    night(&project, 7).exits(1).prints("7 of 40 replies");
}

#[test]
fn a_collapse_of_eight_cases_fails_on_its_first_night() {
    for good_nights in 0..4 {
        let project = pinned_with(8);
        (0..good_nights).for_each(|_| drop(run_on(&project, WATCH, without_alpha(0, 8)).exits(0)));
        run_on(&project, WATCH, without_alpha(8, 8)).exits(1).prints("8 of 8 replies");
        run_on(&project, WATCH, without_alpha(0, 8)).exits(0).prints("An earlier drop has been fixed");
    }
}

#[test]
fn a_drop_that_one_night_cannot_prove_is_suspected_until_more_nights_do() {
    for (cases, lacking, good_nights, suspected_nights) in [(7, 7, 0, 2), (7, 7, 1, 1), (5, 5, 1, 2), (8, 5, 4, 1)] {
        let project = pinned_with(cases);
        let night = |lacking| run_on(&project, WATCH, without_alpha(lacking, cases));
        (0..good_nights).for_each(|_| drop(night(0).exits(0).prints("No regression found")));
        (0..suspected_nights).for_each(|_| drop(night(lacking).exits(0).prints("REGRESSION SUSPECTED")));
        night(lacking).exits(1).prints("Over the");
        night(0).exits(0).prints("An earlier drop has been fixed");
    }
}

#[test]
fn no_format_reads_as_all_clear_while_a_drop_is_suspected() {
    let project = pinned_with(7);
    let reported = format!("{WATCH} --junit a.xml --markdown a.md --html a.html --json");
    let compared = &run_on(&project, &reported, without_alpha(7, 7)).exits(0).json()["comparison"];
    assert_eq!([&compared["verdict"], &compared["watch"]["suspected"][0]["text"]], ["inconclusive", CRITERIA[0]]);
    for report in ["a.xml", "a.md", "a.html"].map(|name| project.read(name)) {
        assert!(report.contains("Regression suspected") && report.contains("not yet certain"), "{report}");
        assert!(!report.contains("No regression found"), "{report}");
    }
}

#[test]
fn a_suite_too_small_for_an_alarm_says_what_would_be_enough() {
    let project = pinned_with(2);
    run_on(&project, WATCH, without_alpha(0, 2)).exits(0).prints("too small to raise an alarm").prints("14 cases");
    run_on(&project, WATCH, without_alpha(2, 2)).exits(0).prints("REGRESSION SUSPECTED").prints("--repeats 5");
    run_on(&pinned_with(5), WATCH, without_alpha(4, 5)).exits(0).prints("REGRESSION SUSPECTED");
    let enough = run_on(&pinned_with(14), &format!("{WATCH} --json"), without_alpha(0, 14)).exits(0).json();
    assert_eq!(enough["comparison"]["watch"].get("small_suite"), None);
}

#[test]
fn a_small_drop_is_pooled_and_stays_red_through_pruning_and_moving() {
    let mut project = pinned();
    for number in 1..=9 {
        let done = night(&project, 4).exits(i32::from(number >= 7));
        assert_eq!(done.stdout.contains(&format!("Over the {number} nights")), number >= 7, "{done:?}");
        project.run("prune --keep 0").exits(0);
        project.run("export -o all.jsonl").exits(0);
        let moved = suite(CASES);
        moved.write("all.jsonl", project.read("all.jsonl")).run("import all.jsonl").exits(0);
        project = moved;
    }
    let reported = format!("{WATCH} --junit a.xml --markdown a.md --html a.html");
    run_on(&project, &reported, without_alpha(4, CASES)).exits(1);
    assert!(["a.xml", "a.md", "a.html"].iter().all(|name| project.read(name).contains("40 of 400 replies")));
    assert_eq!(project.read("a.xml").matches("<failure").count(), 2);
    assert_eq!(standing(&project, 4)["alarms"][0]["text"], CRITERIA[0]);
    let mended: Vec<_> = (0..3).map(|_| night(&project, 0).code).collect();
    assert_eq!(mended.last(), Some(&0), "{mended:?}");
}

#[test]
fn a_new_pin_starts_a_new_series() {
    let project = pinned();
    run_on(&project, "accepted", without_alpha(20, CASES)).exits(0);
    night(&project, 20).exits(1);
    project.run("baseline accepted").exits(0);
    let watch = standing(&project, 20);
    assert_eq!([&watch["night"], &watch["alarms"]], [&json!(1), &json!([])]);
}

#[test]
fn nights_that_were_not_watched_count_and_lost_ones_do_not() {
    let project = pinned();
    for _ in 0..8 {
        run_on(&project, "nightly", without_alpha(4, CASES)).exits(0);
    }
    run_on(&project, "other", without_alpha(0, CASES)).exits(0);
    copy_run(&project, "other", "nightly", unfinish);
    project.run("rescore nightly --label nightly").exits(0);
    let watch = standing(&project, 4);
    assert_eq!([&watch["night"], &watch["alarms"][0]["nights"]], [9, 9]);
}

#[test]
fn merged_shards_are_one_night() {
    let project = pinned();
    for number in 1..=7 {
        for shard in 1..=2 {
            run_on(&project, &format!("nightly --shard {shard}/2"), without_alpha(4, CASES)).exits(0);
        }
        // Merging the same shards again is the same night.
        for _ in 0..2 {
            let merged = project.run("merge nightly --against baseline --watch --json").exits(i32::from(number == 7));
            assert_eq!(merged.json()["comparison"]["watch"]["night"], number);
        }
    }
}

#[test]
fn an_upgrade_neither_raises_an_alarm_nor_clears_one() {
    // The older version's verdicts are the opposite of the current version's, in both directions.
    for (lacking, text, then, code) in [(0, "", "fail", 0), (4, "", "pass", 1), (4, "--no-text", "pass", 1)] {
        let old = pinned();
        (0..if code == 0 { 6 } else { 7 }).for_each(|_| drop(night(&old, lacking)));
        old.run("export baseline -o base.jsonl").exits(0);
        old.run(&format!("export -o all.jsonl {text}")).exits(0);
        edit_archive(&old, "all.jsonl", |line| {
            if let Some(run) = line.get_mut("run") {
                run["provenance"]["checks"] = 0.into();
            } else if let Some(trial) = line.get_mut("trial") {
                trial["answers"][0][0]["verdict"] = then.into();
            }
        });
        let project = suite(CASES);
        project.write("base.jsonl", old.read("base.jsonl")).write("all.jsonl", old.read("all.jsonl"));
        project.run("import base.jsonl all.jsonl").exits(0);
        night(&project, lacking).exits(code);
    }
}

#[test]
fn blank_replies_raise_an_alarm_that_whole_ones_end() {
    let project = pinned();
    night(&project, 0).exits(0);
    let outputs = (0..CASES).map(|case| if case < 20 { "" } else { BOTH });
    run_on(&project, WATCH, outputs).exits(1);
    night(&project, 0).exits(0).prints("An earlier drop has been fixed");
}
