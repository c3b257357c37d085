//! A shell command that is run once per call. It reads text from standard input and prints its result.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use serde_json::Value;
use specprobe_messages::tr;
use tempfile::TempPath;

use super::group::Group;
use super::log::Log;
use super::supervision::{Fault, Returned, Supervision};
use crate::Failure;
use crate::background::Background;
use crate::http::REPLY_LIMIT;

/// The environment variable that gives the path of a JSON file with the case.
const CASE_VARIABLE: &str = "SPECPROBE_CASE";

pub struct Shell {
    line: String,
    folder: PathBuf,
    supervision: Supervision,
    /// Process groups with no call in progress. Anything that a call leaves running, such as a server for later calls,
    /// stays in its group until the job ends.
    vacant: Mutex<Vec<Group>>,
}

impl Shell {
    pub fn new(line: String, folder: PathBuf, supervision: Supervision) -> Self {
        Self { line, folder, supervision, vacant: Mutex::default() }
    }

    /// Runs the command and returns its output, without trailing line endings.
    pub fn call(&self, input: String, case: &Value) -> Result<Returned<String>, Fault> {
        let case = file_of(case).map_err(Fault::not_started)?;
        let mut command = shell(&self.line);
        command.env(CASE_VARIABLE, &case);
        self.run(command, input)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs any command with this shell's folder, limits and process groups.
    pub fn run(&self, mut command: Command, input: String) -> Result<Returned<String>, Fault> {
        self.supervision.cancel.check()?;
        command.current_dir(&self.folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let vacant = self.vacant().pop();
        let mut group = vacant.map_or_else(Group::new, Ok).map_err(Fault::not_started)?;

        let started = Instant::now();
        let mut child = group.spawn(&mut command).map_err(Fault::not_started)?;
        let log = Log::of(child.stderr.take().expect("it is piped"));
        let (output, status) = self.exchange(child, input)?;
        let seconds = started.elapsed().as_secs_f64();
        if group.vacate() {
            self.vacant().push(group);
        }

        if !status.success() {
            // These codes mean that the shell could not find or start the program.
            let failure = if let Some(126 | 127 | 9009) = status.code() { Failure::Setup } else { Failure::Crashed };
            return Err(self.supervision.ended(failure, status, log.tail(&self.supervision.cancel)?));
        }
        let not_text = |_| Fault::new(Failure::Rejected, tr!(model_program_not_utf8));
        let mut value = String::from_utf8(output).map_err(not_text)?;
        value.truncate(value.trim_end_matches(['\r', '\n']).len());
        Ok(Returned { value, seconds })
    }

    /// Sends the input, then waits for the output and the exit status. After an error the program may still be running.
    fn exchange(&self, mut child: Child, input: String) -> Result<(Vec<u8>, ExitStatus), Fault> {
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        // A program may finish without reading its input.
        Background::start(move || stdin.write_all(input.as_bytes()));
        let ending = Background::start(move || {
            let mut output = Vec::new();
            if stdout.take(REPLY_LIMIT + 1).read_to_end(&mut output).map_err(Fault::unreadable)? as u64 > REPLY_LIMIT {
                Background::start(move || child.wait());
                return Err(Fault::flooded());
            }
            Ok((output, child.wait().map_err(Fault::unreadable)?))
        });
        let Supervision { timeout, cancel, .. } = &self.supervision;
        ending.wait(*timeout, cancel)?.ok_or_else(|| Fault::timed_out(*timeout))?
    }

    fn vacant(&self) -> MutexGuard<'_, Vec<Group>> {
        self.vacant.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.vacant().iter_mut().for_each(Group::close);
    }
}

fn file_of(case: &Value) -> io::Result<TempPath> {
    let mut file = tempfile::Builder::new().prefix("specprobe-case-").suffix(".json").tempfile()?;
    file.write_all(case.to_string().as_bytes())?;
    Ok(file.into_temp_path())
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(line);
    command
}
