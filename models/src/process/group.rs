//! A process group that is killed when it is dropped, and also if specprobe is killed.

#[cfg(unix)]
pub(super) use unix::Group;
#[cfg(windows)]
pub(super) use windows::Group;

#[cfg(unix)]
mod unix {
    use std::io::{self, Read, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process_group};

    /// A group that runs one program at a time, and holds any processes that those programs leave running.
    pub struct Group {
        watcher: Child,
    }

    impl Group {
        pub fn new() -> io::Result<Self> {
            let mut watcher = Command::new("/bin/sh");
            watcher.args(["-c", include_str!("watcher.sh")]).process_group(0);
            Ok(Self { watcher: watcher.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()? })
        }

        pub fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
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
        pub fn take_stock(&mut self) {
            if self.tell("list") {
                self.signal(Signal::CONT);
                let _ = self.watcher.stdout.as_mut().map(|done| done.read(&mut [0]));
            }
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

    pub struct Group {
        program: Option<u32>,
    }

    impl Group {
        pub fn new() -> io::Result<Self> {
            Ok(Self { program: None })
        }

        pub fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
            command.spawn().inspect(|program| self.program = Some(program.id()))
        }

        pub fn vacate(&mut self) -> bool {
            self.program = None;
            true
        }

        pub fn take_stock(&mut self) {}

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
