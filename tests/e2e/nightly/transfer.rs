use specprobe_tests::{FakeServer, Response};

use super::*;

fn exported() -> Project {
    let project = suite(8);
    run_on(&project, "a", [BOTH; 8]).exits(0);
    run_on(&project, "b", ["bravo 退款\u{2028}\r\n"; 8]).exits(0);
    project.run("baseline a").exits(0);
    project.run("export -o runs.jsonl").exits(0).prints("2 runs");
    project
}

#[test]
fn runs_travel_whole_and_arrive_once() {
    let project = exported();
    let text = project.read("runs.jsonl");
    let utf16: Vec<_> =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("windows.jsonl", utf16);
    assert_eq!(project.run("import windows.jsonl --library far --json").exits(0).json()["imported"], 2);
    assert_eq!(project.run("import runs.jsonl runs.jsonl --library far --json").exits(0).json()["imported"], 0);
    project.run("export -o again.jsonl --library far").exits(0);
    assert_eq!(project.read("again.jsonl"), text);
    assert_eq!(
        project.run("compare baseline b --json --library far").exits(1).json(),
        project.run("compare a b --json").json()
    );

    project.run("baseline b --library far").exits(0);
    project.run("import runs.jsonl --library far").exits(0).complains("was not changed");
    project.run("import runs.jsonl --pin --library far").exits(0).prints("`baseline` is pinned to a (#1)");

    project.run("export --no-text -o bare.jsonl").exits(0);
    assert!(text.contains("\"sample\"") && !project.read("bare.jsonl").contains("\"sample\""));
    project.run("import bare.jsonl --library bare").exits(0);
    project.run("compare a b --library bare --html bare.html").exits(1);
}

#[test]
fn a_damaged_file_imports_nothing() {
    let project = exported();
    let text = project.read("runs.jsonl");
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let cut = (0..lines.len()).map(|kept| lines[..kept].concat());
    let lacking = (0..lines.len()).map(|at| [&lines[..at], &lines[at + 1..]].concat().concat());
    let edited = [
        ("\"c1\"", "\"c0\""),
        ("\"answers\":[", "\"answers\":[[],"),
        ("\"rubric\":0", "\"rubric\":9"),
        ("\"pass\"", "\"fine\""),
    ];
    for damaged in cut.chain(lacking).chain(edited.map(|(from, to)| text.replace(from, to))).chain([text.repeat(2)]) {
        project
            .write("damaged.jsonl", damaged)
            .run("import runs.jsonl damaged.jsonl --library far")
            .exits(2)
            .complains("damaged.jsonl");
    }
    project.run("export --library far --output far.jsonl").exits(4).complains("no runs");
    project
        .write("newer.jsonl", text.replace("\"format\":2", "\"format\":3"))
        .run("import newer.jsonl")
        .exits(2)
        .complains("upgrade");
    project.run("import outputs.jsonl").exits(2).complains("not a run export");
}

#[test]
fn merged_shards_equal_the_unsharded_run() {
    let server =
        FakeServer::start(|request| Response::text(if request.prompt().as_str() < "c3" { "bravo" } else { BOTH }));
    let project = suite(7).served_by(&server);
    let run = "run suite.yaml --model openai:m --repeats 2 --label nightly";
    let whole = project.run(&format!("{run} --json")).exits(0).json();
    for count in [1, 3, 9] {
        let before = server.requests().len();
        let shard = |number: usize| {
            project.run(&format!("{run} --shard {number}/{count} --library {count}-{number}")).exits(0);
            project.run(&format!("export -o {count}-{number}.jsonl --library {count}-{number}")).exits(0);
            format!("{count}-{number}.jsonl")
        };
        let files = (1..=count).rev().map(shard).collect::<Vec<_>>().join(" ");
        assert_eq!(server.requests().len() - before, 14);
        let merged = project.run(&format!("merge {files} --against 1 --json")).exits(0).json();
        assert_eq!([&merged["results"], &merged["totals"]], [&whole["results"], &whole["totals"]]);
        assert_eq!(project.run(&format!("merge {files} --min-pass 0.9 --json")).exits(1).json()["id"], merged["id"]);
    }
    project.run("merge 3-1.jsonl 3-3.jsonl").exits(2).complains("shard 2/3 is missing");
    project.run("merge 3-1.jsonl 3-2.jsonl 3-2.jsonl 3-3.jsonl").exits(2).complains("shard 2/3 appears twice");
    project.run("merge 3-1.jsonl 9-2.jsonl 3-3.jsonl").exits(2).complains("the number of shards");
    edit_archive(&project, "3-2.jsonl", unfinish);
    project.run("merge 3-1.jsonl 3-2.jsonl 3-3.jsonl").exits(2).complains("did not finish");
    for shard in ["0/3", "4/3", "3", "1/0"] {
        project.run(&format!("{run} --shard {shard}")).exits(2).complains("I/N");
    }
}

#[test]
fn shards_in_the_library_merge_by_label_if_they_are_of_one_suite() {
    let project = suite(4);
    for night in [0, 2] {
        for shard in ["1/2", "2/2"] {
            run_on(&project, &format!("nightly --shard {shard}"), without_alpha(night, 4)).exits(0);
        }
        project.run("baseline nightly").exits(2);
        assert_eq!(project.run("merge nightly --json").exits(0).json()["totals"]["fail"], night);
        assert_eq!(project.run("report nightly --json").exits(0).json()["totals"]["pass"], 8 - night);
    }
    run_on(&project, "nightly --shard 1/2", [BOTH; 4]).exits(0);
    write_suite(&project, 4, json!([CRITERIA[0]]));
    run_on(&project, "nightly --shard 2/2", [BOTH; 4]).exits(0);
    project.run("merge nightly").exits(2).complains("specs, cases, probes or repeats");
}

#[test]
fn results_that_resuming_added_reach_a_merged_or_imported_copy() {
    let server = FakeServer::scripted([Response::error(503, "down"), Response::text(BOTH)]);
    let project = suite(2).served_by(&server);
    let run = "run suite.yaml --model openai:m --retries 0 --label part --shard 1/1 --resume";
    for (exit, passed) in [(3, 2), (0, 4)] {
        project.run(run).exits(exit);
        project.run("export part -o part.jsonl").exits(0);
        project.run("import part.jsonl --library far").exits(0);
        project.run("merge part.jsonl --label whole --library far").exits(exit);
        let runs = project.run("runs --json --library far").exits(0).json_lines();
        assert_eq!(Vec::from_iter(runs.iter().map(|run| &run["totals"]["pass"])), [passed, passed]);
    }
}

#[test]
fn search_tells_of_the_latest_whole_run() {
    let project = suite(2);
    project.run("add suite.yaml").exits(0);
    run_on(&project, "whole", ["", BOTH]).exits(0);
    run_on(&project, "part --shard 2/2", ["", BOTH]).exits(0);
    assert_eq!(project.run("search words --json").exits(0).json()["hits"][0]["pass_rate"], 0.5);
}
