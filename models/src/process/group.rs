//! A process group that is killed when it is dropped, and also if specprobe is killed.

#[cfg(unix)]
pub use unix::Group;
#[cfg(windows)]
pub use windows::Group;

#[cfg(unix)]
mod unix {
    use std::io::{self, Read, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process_group};

    /// A group that runs one program at a time, and holds any processes that those programs leave running.
    pub struct Group {
        watcher: Child,
        /// The name of an environment variable that only this group's programs and their descendants have.
        mark: Option<String>,
    }

    impl Group {
        /// Creates a group that also kills the daemons that its programs start.
        pub fn new() -> io::Result<Self> {
            Self::start(Some(format!("SPECPROBE_GROUP_{:016X}", fastrand::u64(..))), "")
        }

        /// Creates a group for a program that may run a container. If the program is still running at the end, it gets
        /// SIGTERM and `grace` to stop the container. Daemons are spared, since other containers may share them.
        pub fn with_grace(grace: Duration) -> io::Result<Self> {
            Self::start(None, &grace.as_secs().to_string())
        }

        fn start(mark: Option<String>, grace: &str) -> io::Result<Self> {
            let mut watcher = Command::new("/bin/sh");
            watcher.args(["-c", include_str!("watcher.sh"), "sh", mark.as_deref().unwrap_or_default(), grace]);
            watcher.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            Ok(Self { watcher: watcher.spawn()?, mark })
        }

        pub fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
            command.envs(self.mark.iter().map(|mark| (mark, "1")));
            let program = command.process_group(self.watcher.id().cast_signed()).spawn()?;
            self.tell(&program.id().to_string());
            Ok(program)
        }

        /// Tells the watcher that the program has exited. Returns whether the group can be reused.
        pub fn vacate(&mut self) -> bool {
            self.tell("")
        }

        /// Makes the watcher list the descendants that have left the group, while their parents are still alive to
        /// identify them.
        pub fn list_strays(&mut self) {
            if self.tell("list") {
                self.signal(Signal::CONT);
                let _ = self.watcher.stdout.as_mut().map(|done| done.read(&mut [0]));
            }
        }

        /// Asks the group's processes to exit.
        pub fn terminate(&mut self) {
            self.signal(Signal::TERM);
        }

        /// Starts killing the group without waiting, so that several groups can end in parallel.
        pub fn close(&mut self) {
            self.watcher.stdin = None;
            self.signal(Signal::CONT);
        }

        fn tell(&mut self, line: &str) -> bool {
            self.watcher.stdin.as_mut().is_some_and(|orders| orders.write_all(format!("{line}\n").as_bytes()).is_ok())
        }

        /// Signals the group. The watcher is reaped last, so until then its id cannot be reused by another group.
        fn signal(&self, signal: Signal) {
            let _ = kill_process_group(Pid::from_child(&self.watcher), signal);
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            self.close();
            let _ = self.watcher.stdout.take().map(|mut until_it_ends| io::copy(&mut until_it_ends, &mut io::sink()));
            // A program may have killed the watcher.
            self.signal(Signal::KILL);
            let _ = self.watcher.wait();
        }
    }
}

/// Windows has no watcher, so a program that is busy when specprobe is killed runs until its call ends.
#[cfg(windows)]
mod windows {
    use std::io;
    use std::process::{Child, Command};
    use std::time::Duration;

    pub struct Group {
        program: Option<u32>,
    }

    impl Group {
        pub fn new() -> io::Result<Self> {
            Ok(Self { program: None })
        }

        pub fn with_grace(_: Duration) -> io::Result<Self> {
            Self::new()
        }

        pub fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
            command.spawn().inspect(|program| self.program = Some(program.id()))
        }

        pub fn vacate(&mut self) -> bool {
            self.program = None;
            true
        }

        pub fn list_strays(&mut self) {}

        pub fn terminate(&mut self) {
            self.close();
        }

        pub fn close(&mut self) {
            if let Some(id) = self.program.take() {
                let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
            }
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            self.close();
        }
    }
}
