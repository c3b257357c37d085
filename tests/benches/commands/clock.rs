//! Timing the binary, and printing what was measured.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use specprobe_tests::Project;

const MOST_REPEATS: usize = 9;
/// A command is repeated until it has had this long.
const ENOUGH: Duration = Duration::from_secs(1);

/// A gate may say no.
const FINISHED: [i32; 2] = [0, 1];

/// What a process used, with the children that it waited for.
#[derive(Clone, Copy)]
struct Usage {
    processor_seconds: f64,
    peak_mib: f64,
}

/// One new process: its wall time and what it used. Arguments are split at `|` if the line has one.
fn measure(project: &Project, line: &str, exits: &[i32]) -> (Duration, Usage) {
    let args: Vec<_> = line.split(if line.contains('|') { '|' } else { ' ' }).collect();
    let mut command = project.command_under(&["time", "--quiet", "--format=%U %S %M", "--output=usage.log"], &args);
    command.stdout(Stdio::null()).stderr(std::fs::File::create(project.path("stderr.log")).unwrap());
    let start = Instant::now();
    let status = command.status().unwrap();
    let time = start.elapsed();
    let has_finished = status.code().is_some_and(|code| exits.contains(&code));
    assert!(has_finished, "`{line}`: {status}\n{}", project.read("stderr.log"));
    let used: Vec<f64> = project.read("usage.log").split_whitespace().map(|figure| figure.parse().unwrap()).collect();
    (time, Usage { processor_seconds: used[0] + used[1], peak_mib: used[2] / 1024.0 })
}

fn print(what: &str, time: Duration, usage: Option<Usage>) {
    let usage = usage.map_or(String::new(), |it| format!("{:.2} s CPU {:>5.0} MiB", it.processor_seconds, it.peak_mib));
    println!("{:>10.1} ms {usage:>23}  {:.110}", time.as_secs_f64() * 1000.0, what.replace('|', " "));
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
    let (time, usage) = measure(project, line, &FINISHED);
    print(line, time, Some(usage));
}

/// Prints the median time, and the most that any repeat used.
pub fn repeated(project: &Project, line: &str) {
    let mut most = Usage { processor_seconds: 0.0, peak_mib: 0.0 };
    let time = median(|| {
        let (time, usage) = measure(project, line, &FINISHED);
        most.processor_seconds = most.processor_seconds.max(usage.processor_seconds);
        most.peak_mib = most.peak_mib.max(usage.peak_mib);
        time
    });
    print(line, time, Some(most));
}

/// For another tool, which must pass every case.
pub fn peer(project: &Project, name: &str, line: &str) {
    let (time, usage) = measure(project, line, &[0]);
    print(&format!("{name} {line}"), time, Some(usage));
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
