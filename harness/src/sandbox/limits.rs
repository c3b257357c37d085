//! The limits on one command, and the ways in which it can end.

use std::time::Duration;

use specprobe_messages::{UiText, tr};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: Duration,
    pub memory_mib: u64,
    pub output_mib: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(300), memory_mib: 4096, output_mib: 16 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Stopped(Excess),
    SetupFailed,
}

/// The limit that a command exceeded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excess {
    Time(Duration),
    Output { mib: u64 },
    Memory { mib: u64 },
    Processes(usize),
}

impl Excess {
    pub fn message(self) -> UiText {
        match self {
            Self::Time(limit) => tr!(sandbox_over_time, seconds = limit.as_secs_f64().round_ties_even()),
            Self::Output { mib } => tr!(sandbox_over_output, mib),
            Self::Memory { mib } => tr!(sandbox_over_memory, mib),
            Self::Processes(count) => tr!(sandbox_over_processes, count),
        }
    }
}
