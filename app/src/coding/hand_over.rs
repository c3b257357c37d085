//! Runs the user's own command on a finished patch, for example to open a pull request.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use specprobe_messages::tr;
use specprobe_types::Cancel;

use crate::error::{Result, Status};
use crate::host::{Event, Notice};
use crate::job::Job;

/// Runs a shell command outside the sandbox, and returns the job status that its result implies.
pub fn run(job: &Job, line: &str, patch: &Path) -> Result<Status> {
    let not_started = |cause: io::Error| tr!(work_hand_over_not_started, cause = cause.to_string());
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).envs(&job.environment);
    shell.env("SPECPROBE_PATCH", std::path::absolute(patch).map_err(not_started)?);
    job.host.attach(shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()));
    let mut child = shell.spawn().map_err(not_started)?;
    let status = loop {
        if let Some(status) = child.try_wait().map_err(not_started)? {
            break status;
        }
        if let Err(cancelled) = job.cancel.sleep(Cancel::POLL_INTERVAL) {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(cancelled.into());
        }
    };
    if status.success() {
        return Ok(Status::Done);
    }
    job.host.event(Event::Notice(Notice::error(tr!(work_hand_over_failed, status = status.to_string()), None)));
    Ok(Status::GateFailed)
}
