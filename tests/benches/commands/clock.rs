//! Timing the binary, and printing what was measured.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use specprobe_tests::Project;

const MOST_REPEATS: usize = 9;
/// A command is repeated until it has had this long.
const ENOUGH: Duration = Duration::from_secs(1);

/// One new process: its wall time and peak memory in KiB. Arguments are split at `|` if the line has one.
fn measure(project: &Project, line: &str) -> (Duration, u64) {
    let args: Vec<_> = line.split(if line.contains('|') { '|' } else { ' ' }).collect();
    let mut command = project.command_under(&["time", "--quiet", "--format=%M", "--output=peak.log"], &args);
    command.stdout(Stdio::null()).stderr(std::fs::File::create(project.path("stderr.log")).unwrap());
    let start = Instant::now();
    let status = command.status().unwrap();
    let time = start.elapsed();
    assert!(matches!(status.code(), Some(0 | 1)), "`{line}`: {status}\n{}", project.read("stderr.log"));
    (time, project.read("peak.log").trim().parse().unwrap())
}

fn print(what: &str, time: Duration, memory: Option<u64>) {
    let memory = memory.map_or(String::new(), |kib| format!("{} MiB", kib / 1024));
    println!("{:>10.1} ms {memory:>9}  {}", time.as_secs_f64() * 1000.0, what.replace('|', " "));
}

fn median(mut sample: impl FnMut() -> Duration) -> Duration {
    let mut times = Vec::new();
    while times.len() < MOST_REPEATS && times.iter().sum::<Duration>() < ENOUGH {
        times.push(sample());
    }
    times.sort();
    times[times.len() / 2]
}

/// For a command that would have nothing to do a second time.
pub fn once(project: &Project, line: &str) {
    let (time, memory) = measure(project, line);
    print(line, time, Some(memory));
}

pub fn repeated(project: &Project, line: &str) {
    let mut peak = 0;
    let time = median(|| {
        let (time, memory) = measure(project, line);
        peak = peak.max(memory);
        time
    });
    print(line, time, Some(peak));
}

/// Each tool's round trip on one running server.
pub fn tools(project: &Project, calls: &[(&str, Value)]) {
    let mut server = project.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut replies) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut id = 0;
    let mut request = |method: &str, params: Value| {
        id += 1;
        let start = Instant::now();
        input
            .write_all(
                format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).as_bytes(),
            )
            .unwrap();
        let reply = replies.next().unwrap().unwrap();
        let time = start.elapsed();
        let reply: Value = serde_json::from_str(&reply).unwrap();
        assert!(reply["result"].is_object() && reply["result"]["isError"] != true, "{reply}");
        time
    };
    request(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}),
    );
    for (tool, arguments) in calls {
        print(
            &format!("mcp tool {tool}"),
            median(|| request("tools/call", json!({"name": tool, "arguments": arguments}))),
            None,
        );
    }
    drop(input);
    server.wait().unwrap();
}
