//! Tests that drive the binary, with one module per command or guarantee. They share one executable to save link time.

#![expect(
    clippy::disallowed_methods,
    clippy::print_stderr,
    reason = "tests find their tools through the environment, and say when one is missing"
)]

#[cfg(target_os = "linux")]
mod applications;
mod calibrate;
mod chat;
mod checks;
#[cfg(target_os = "linux")]
mod coding;
mod conduct;
mod consent;
mod context;
mod conversations;
mod drift;
mod embedders;
mod files;
mod formats;
mod inline_checks;
mod judge;
mod labels;
mod leaks;
mod library;
mod lint;
mod logs;
#[cfg(target_os = "linux")]
mod manual;
mod markdown;
mod matching;
mod mcp;
mod models;
mod mutate;
mod new;
mod nightly;
mod probes_file;
mod promptfoo;
mod proposals;
mod providers;
mod python_helper;
mod real_server;
mod resume;
mod revise;
mod run;
mod scenarios;
mod search;
#[cfg(unix)]
mod site;
#[cfg(target_os = "linux")]
mod snapshots;
mod specs;
mod sturdy;
mod task;
mod usage;
mod versions;

use specprobe_tests::Project;

const BINARY: &str = env!("CARGO_BIN_EXE_specprobe");

fn project() -> Project {
    Project::new(BINARY)
}
