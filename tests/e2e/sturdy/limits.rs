//! Input past a limit is refused, under a cap on memory and processor time.

use std::io::{Cursor, Write};

use specprobe_tests::{FakeServer, Finished, Project, Response};

use super::suite;

const MIB: usize = 1 << 20;

fn capped(project: &Project, command: &str) -> Finished {
    project.shell(&[], &format!("ulimit -d 500000; ulimit -t 20; RAYON_NUM_THREADS=2 specprobe {command}"))
}

fn sparse(project: &Project, name: &str, size: usize) {
    std::fs::File::create(project.path(name)).unwrap().set_len(size as u64).unwrap();
}

#[test]
fn files_that_are_too_large() {
    let project = suite(0);
    for (name, command) in [
        ("big.yaml", "probes big.yaml"),
        ("big.md", "add big.md"),
        ("big.feature", "lint big.feature"),
        ("big.txt", "check suite.yaml big.txt"),
        ("big.jsonl", "run suite.yaml --outputs big.jsonl --label a"),
        ("big.xlsx", "run suite.yaml --outputs big.xlsx --label a"),
        ("big.json", "drift suite.yaml big.json"),
        ("runs.jsonl", "import runs.jsonl"),
        ("suite.probes.yaml", "probes suite.yaml"),
        ("specprobe.toml", "list"),
    ] {
        sparse(&project, name, 4096 * MIB);
        capped(&project, command).exits(2).complains(name).complains("limit");
    }
}

#[test]
fn input_without_an_end() {
    capped(&suite(0), "check suite.yaml - </dev/zero").exits(2).complains("limit of 32 MiB");
}

#[test]
fn deep_nesting_and_alias_bombs() {
    let project = suite(0);
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let bomb = |seed: &str, levels: usize| {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "));
        format!("a0: &a0 {seed}\n{}", (1..=levels).map(level).collect::<String>())
    };
    let many_documents = format!("{}\n---\ngoal: Greet\n", bomb("x", 5)).repeat(300);
    for rest in [format!("x: {deep}"), bomb("x", 12), bomb(&"x".repeat(MIB), 4), many_documents] {
        project.write("s.yaml", format!("goal: Greet\nacceptance: [Short]\n{rest}"));
        capped(&project, "probes s.yaml").exits(2).complains("s.yaml");
    }
    project.write("deep.jsonl", format!("{{\"output\": {deep}}}"));
    capped(&project, "run suite.yaml --outputs deep.jsonl --label a").exits(2).complains("deep.jsonl:1");
    project
        .write("json.yaml", "goal: Extract\nacceptance: [The JSON has the fields id and total]")
        .write("deep.txt", deep);
    capped(&project, "check json.yaml deep.txt").exits(3).prints("nested");
}

#[test]
fn workbooks_that_expand() {
    let project = suite(0);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for row in 0..3000 {
        sheet.write(row, 16_383, "far").unwrap();
    }
    project.write("wide.xlsx", workbook.save_to_buffer().unwrap());

    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<sst/>").unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let directory = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&(3000 * MIB as u32).to_le_bytes());
    project.write("packed.xlsx", bytes);

    for name in ["wide.xlsx", "packed.xlsx"] {
        capped(&project, &format!("check suite.yaml {name}")).exits(2).complains("expands past the limit");
    }
}

#[test]
fn a_reply_that_is_too_large_is_unscored() {
    let server = FakeServer::start(|_| Response::raw(200, vec![b' '; 40 * MIB]));
    let project = suite(0).served_by(&server);
    project.write("one.yaml", "goal: Greet\nacceptance: [Contains \"hello\"]");
    let run = capped(&project, "run one.yaml --model openai:fake --label a --json").exits(3).prints("32 MiB");
    assert_eq!(run.json()["totals"]["unscored"], 1);
}
