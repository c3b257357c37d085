//! Supervises a command: collects its output, enforces its limits and stops its processes.

use std::collections::HashMap;
use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use specprobe_models::process::Group;
use specprobe_types::Cancel;
use specprobe_types::text::MIB;

use super::limits::{Ending, Excess, Limits};
use crate::error::HarnessError;

const PROCESS_LIMIT: usize = 1024;
const POLL: Duration = Duration::from_millis(2);
const USAGE_CHECK_INTERVAL: Duration = Duration::from_millis(200);
const GRACE: Duration = Duration::from_secs(2);

/// Runs a command until it exits, exceeds a limit or is cancelled. Returns how it ended, with its standard output and
/// standard error as one text.
pub fn supervise(mut command: Command, limits: &Limits, cancel: &Cancel) -> Result<(Ending, String), HarnessError> {
    cancel.check()?;
    let (mut reader, writer) = io::pipe()?;
    let mut group = Group::with_grace(GRACE)?;
    let mut child = group.spawn(command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer))?;
    drop(command);

    let output = Arc::new(Mutex::new(Vec::new()));
    let output_limit = limits.output_mib.saturating_mul(MIB) as usize;
    let collector = thread::spawn({
        let output = output.clone();
        move || {
            let mut chunk = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut chunk) {
                let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
                if output.len() <= output_limit {
                    output.extend(&chunk[..length]);
                }
            }
        }
    });
    let output = || output.lock().unwrap_or_else(PoisonError::into_inner);
    let flood = || (output().len() > output_limit).then_some(Excess::Output { mib: limits.output_mib });

    let ending = watch(&mut child, limits, cancel, flood);
    end(group, child);
    // The pipe closes when its last writer exits. A writer can outlive the process group only if there is no sandbox.
    wait_briefly(|| collector.is_finished());
    let ending = flood().map_or(ending?, Ending::Stopped);
    Ok((ending, String::from_utf8_lossy(&output()).into_owned()))
}

fn watch(
    child: &mut Child,
    limits: &Limits,
    cancel: &Cancel,
    flood: impl Fn() -> Option<Excess>,
) -> Result<Ending, HarnessError> {
    let started = Instant::now();
    let mut next_check = USAGE_CHECK_INTERVAL;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ending::Exited(status.code().unwrap_or(128)));
        }
        let elapsed = started.elapsed();
        let mut excess = flood();
        if elapsed > limits.time {
            excess = Some(Excess::Time(limits.time));
        } else if elapsed > next_check {
            next_check = elapsed + USAGE_CHECK_INTERVAL;
            excess = excess.or_else(|| excess_usage(child.id(), limits));
        }
        if let Some(excess) = excess {
            return Ok(Ending::Stopped(excess));
        }
        cancel.sleep(POLL.max(elapsed.min(USAGE_CHECK_INTERVAL) / 20))?;
    }
}

/// Checks the number and total memory of `leader` and its descendants. The system's memory limit is per process, so the
/// total is added up here.
fn excess_usage(leader: u32, limits: &Limits) -> Option<Excess> {
    let mut children = HashMap::<u64, Vec<(u64, u64)>>::new();
    for entry in fs::read_dir("/proc").ok()?.flatten() {
        let Some(id) = entry.file_name().to_str().and_then(|name| name.parse().ok()) else { continue };
        let status = fs::read(entry.path().join("status")).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let field = |name: &str| {
            let value =
                status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok());
            value.unwrap_or(0u64)
        };
        children.entry(field("PPid:")).or_default().push((id, field("RssAnon:") + field("RssShmem:")));
    }
    let (mut family, mut count, mut kib) = (vec![(leader.into(), 0)], 0, 0);
    while let Some((id, own)) = family.pop() {
        (count, kib) = (count + 1, kib + own);
        family.extend(children.remove(&id).unwrap_or_default());
    }
    if count > PROCESS_LIMIT {
        return Some(Excess::Processes(PROCESS_LIMIT));
    }
    (kib / 1024 > limits.memory_mib).then_some(Excess::Memory { mib: limits.memory_mib })
}

/// Kills the process group. SIGTERM comes first, so that a wrapper can stop its container.
fn end(mut group: Group, mut child: Child) {
    group.terminate();
    wait_briefly(|| !matches!(child.try_wait(), Ok(None)));
    group.vacate();
    drop(group);
    let _ = child.kill();
    let _ = child.wait();
}

fn wait_briefly(mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() && started.elapsed() < GRACE {
        thread::sleep(POLL);
    }
}
