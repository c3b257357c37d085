//! Samples are streamed through the library, so memory use does not grow with the size of the outputs.

use super::{CASES, suite};

const MIB: usize = 1 << 20;
const PEAK: &str = "import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)";

#[test]
fn no_command_holds_a_whole_run() {
    let project = suite(MIB / 2).env("RAYON_NUM_THREADS", "2");
    // With a check that is answered at once, the test is quick.
    project.write("suite.probes.yaml", "criterion: Contains \"hello\"\nprobes: [check: {matches: ^hello}]");
    let (rows, repeats) = (project.read("outputs.jsonl"), 10);
    project.write("outputs.jsonl", rows.repeat(repeats));
    for command in [
        "run suite.yaml --outputs outputs.jsonl --label a",
        "rescore a --traces spans.jsonl --trace-text",
        "export a --output a.jsonl",
        "import a.jsonl --library other",
    ] {
        let args: Vec<_> = command.split(' ').collect();
        let measured = project.command_under(&["python3", "-c", PEAK], &args).output().unwrap();
        let peak: usize = specprobe_tests::Finished::from(measured).exits(0).stdout.trim().parse().unwrap();
        assert!(peak < rows.len() * repeats * 3 / 4, "`{command}` took {} MiB", peak / MIB);
    }
    assert_eq!(project.run("runs --json --library other").json()["totals"]["pass"], CASES * repeats);
}
