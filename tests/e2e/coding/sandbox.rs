//! Each guard is tried on files and loopback servers that the test makes, and shown to be what stops the command.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use specprobe_tests::{FakeServer, Finished, Project, Response};

use super::{contents, doubling, tie, wait_until};

const CHECK: &str = "check spec.yaml --repo repo --trust";

fn prepare(project: &Project, line: &str) {
    project.write("spec.yaml", "goal: Double\nacceptance: [It holds]");
    tie(project, &[("It holds", json!({"run": line}))]);
}

fn run(project: &Project, line: &str, flags: &[&str]) -> Finished {
    prepare(project, line);
    project.run_args(&[&CHECK.split(' ').collect::<Vec<_>>(), flags].concat())
}

fn program(project: &Project, name: &str, script: &str) {
    project.write(name, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn the_users_files_variables_and_servers_are_out_of_reach() {
    let server = FakeServer::start(|_| Response::text("hello"));
    let project = doubling().env("PAYROLL_TOKEN", "t0ken");
    project
        .write("private.txt", "mine")
        .write("repo/.env", "A=1")
        .write("repo/.git/config", "")
        .write("repo/.gitignore", "*.key")
        .write("repo/a.key", "");
    symlink(project.path("private.txt"), project.path("repo/link")).unwrap();
    let private = project.path("private.txt").display().to_string();
    let port = server.origin().rsplit(':').next().unwrap().to_owned();
    let connect = format!("python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", {port}))'");
    let before = contents(&project.path("repo"));
    for reach in [&format!("cat {private}"), "cat link", &connect] {
        run(&project, reach, &["--no-sandbox"]).exits(0).complains("there is no sandbox");
        run(&project, &format!("! {reach}"), &[]).exits(0);
    }
    let absent = "! env | grep t0ken && ! test -e .env && ! test -e .git && ! test -e a.key && test -L link";
    run(&project, absent, &[]).exits(0);
    run(&project, &format!("echo x > {private}; echo x > link; rm calc.py && echo x > new.txt"), &[]).exits(0);
    assert_eq!((project.read("private.txt"), contents(&project.path("repo"))), ("mine".into(), before));
}

#[test]
fn files_that_hold_secrets_are_left_out_even_if_git_tracks_them() {
    let project = doubling();
    let named = ".env.production api/.env.test prod.env .envrc .npmrc .pypirc .netrc .aws/credentials .ssh/config \
        .streamlit/secrets.toml credentials.json infra/terraform.tfstate tls/Server.KEY .docker/config.json \
        prod.tfvars.json terraform.tfstate.1700000000.backup secrets/db_password.txt secrets.prod.yaml .s3cfg \
        config/prod-credentials.json";
    named.split(' ').for_each(|name| _ = project.write(&format!("repo/{name}"), "t0ken"));
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----", "t0ken".repeat(12));
    project.write("repo/tls/server.pem", &key).write("repo/deploy", &key).write("repo/id_rsa.bak", &key);
    project.write("repo/my-project-1a2b.json", serde_json::json!({"private_key": key}).to_string());
    let harmless = ".env.example secrets.py secrets/store.py env.py tls/ca.pem .docker/Dockerfile";
    harmless.split(' ').for_each(|name| _ = project.write(&format!("repo/{name}"), "# -----BEGIN PRIVATE KEY-----"));

    for flags in [&[][..], &["--no-sandbox"]] {
        run(&project, &format!("! grep -r t0ken . && ls {harmless}"), flags).exits(0).complains(".env.production");
    }
    run(&project, "grep t0ken tls/server.pem", &["--readable", "repo/tls/server.pem"]).exits(0);
}

#[test]
fn a_toolchain_in_the_home_folder_is_readable_and_its_neighbours_are_not() {
    let project = doubling();
    let home = project.path("home").display().to_string();
    program(&project, "home/.cargo/bin/cargo", "cat ~/.cargo/registry/crate");
    program(&project, "home/.local/share/tools/lint/bin/lint", "cat ~/.local/share/tools/lint/lib/rules");
    program(&project, "home/scripts/hello", "true");
    let secrets = [".cargo/credentials.toml", ".local/share/keyring", "scripts/notes", "diary"];
    for file in
        [".cargo/registry/crate", ".local/share/tools/lint/lib/rules", ".local/bin/readme"].iter().chain(&secrets)
    {
        project.write(&format!("home/{file}"), "text");
    }
    symlink("../share/tools/lint/bin/lint", project.path("home/.local/bin/lint")).unwrap();
    let path = format!("{home}/.cargo/bin:{home}/.local/bin:{home}/scripts:{home}:{}", std::env::var("PATH").unwrap());
    let project = project.env("HOME", &home).env("PATH", &path);
    let hidden: String = secrets.iter().map(|file| format!(" && ! test -e ~/{file}")).collect();
    run(&project, &format!("cargo && lint && hello && ! touch ~/.cargo/bin/new{hidden}"), &[]).exits(0);
    run(&project, "cat ~/diary && ! touch ~/diary", &["--readable", "home/diary"]).exits(0);
}

#[test]
fn time_memory_and_output_are_limited() {
    let project = doubling();
    run(&project, "sleep 600", &["--time-limit", "1"]).exits(1).prints("ran longer than 1 s");
    run(&project, "yes", &["--output-limit", "1"]).exits(1).prints("printed more than 1 MiB");
    let hold = |mib: u32| format!("python3 -c 'import time; held = b\"x\" * ({mib} << 20); time.sleep(600)'");
    run(&project, &hold(200), &["--memory-limit", "100"]).exits(1).prints("MemoryError");
    let together = format!("{0} & {0} & {0} & wait", hold(50));
    run(&project, &together, &["--memory-limit", "100"]).exits(1).prints("used more than 100 MiB");
}

/// The command's child holds a lock on a file of the test's for as long as it lives.
#[test]
fn nothing_outlives_a_command_even_when_specprobe_is_killed() {
    for (flags, detach) in [(["--readable", "held"], "setsid"), (["--no-sandbox", "--json"], "nohup")] {
        let project = doubling();
        project.write("held", "");
        fs::create_dir(project.path("tmp")).unwrap();
        let (held, temporary) = (project.path("held"), project.path("tmp"));
        let project = project.env("TMPDIR", temporary.to_str().unwrap());
        let is_held = || File::open(&held).unwrap().try_lock().is_err();
        let daemon = format!("{detach} flock {} sh -c 'touch up; sleep 600' >/dev/null 2>&1 &", held.display());

        run(&project, &format!("{daemon} until test -e up; do sleep 0.05; done"), &flags).exits(0);
        wait_until("the child's end after the command", || !is_held());
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);

        prepare(&project, &format!("{daemon} sleep 600"));
        let mut running = project
            .command(&CHECK.split(' ').chain(flags).collect::<Vec<_>>())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the child's start", is_held);
        running.kill().unwrap();
        running.wait().unwrap();
        wait_until("the child's end after the kill", || !is_held());

        let left = fs::read_dir(&temporary).unwrap().next().unwrap().unwrap().path();
        File::open(left.join("lock")).unwrap().set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
        run(&project, "true", &flags).exits(0);
        assert!(!left.exists());
    }
}

#[test]
fn set_up_gives_each_command_a_fresh_service_on_its_own_loopback() {
    let project = doubling();
    let fetch = "python3 -c 'import os, urllib.request as web; web.urlopen(os.environ[\"SERVICE\"])'";
    let setup = format!(
        "mkdir /tmp/data; (cd /tmp/data; python3 -m http.server -b 127.0.0.1 8000) >/dev/null 2>&1 & \
         export SERVICE=http://localhost:8000; until {fetch} 2>/dev/null; do sleep 0.1; done"
    );
    run(&project, fetch, &["--setup", &setup]).exits(0);
    run(&project, "false", &["--teardown", "echo torn down"]).exits(1).prints("torn down");
    run(&project, "true", &["--setup", "echo no database; false"])
        .exits(3)
        .prints("the set-up command failed: no database");
}

#[test]
fn without_a_sandbox_nothing_runs_unless_the_user_says_how() {
    let project = doubling();
    let (bin, mark) = (project.path("bin"), project.path("ran"));
    program(&project, "bin/confine", &format!("echo wrapped > {}; exec \"$@\"", mark.display()));
    symlink("/bin/sh", bin.join("sh")).unwrap();
    symlink("/usr/bin/env", bin.join("env")).unwrap();
    let project = project.env("PATH", bin.to_str().unwrap());
    let line = format!("echo ran >> {}", mark.display());
    run(&project, &line, &[])
        .exits(2)
        .complains("`bwrap`) is not on PATH")
        .complains("--wrapper")
        .complains("--no-sandbox");
    program(&project, "bin/bwrap", "echo 'bwrap: No permissions to create a new namespace' >&2; exit 1");
    run(&project, &line, &[]).exits(2).complains("No permissions to create a new namespace");
    for denial in ["setting up uid map: Permission denied", "loopback: Failed RTM_NEWADDR: Operation not permitted"] {
        program(&project, "bin/bwrap", &format!("echo 'bwrap: {denial}' >&2; exit 1"));
        run(&project, &line, &[]).exits(2).complains(denial).complains("AppArmor profile");
    }
    run(&project, &line, &["--wrapper", "true"]).exits(2).complains("the wrapper cannot run a command");
    assert!(!mark.exists());
    run(&project, &line, &["--no-sandbox"]).exits(0);
    assert_eq!(project.read("ran"), "ran\n");
    run(&project, &line, &["--wrapper", "confine"]).exits(0);
    assert_eq!(project.read("ran"), "wrapped\nran\n");
}

#[test]
fn whatever_a_project_changes_about_the_sandbox_needs_consent() {
    let project = doubling();
    project.write("rules.yaml", "rules: []").write("repo/calc.py", super::FIXED);
    let work = ["work", "spec.yaml", "--repo", "repo", "--self-test", "rules.yaml", "--patch", "p", "--test", "true"];
    let settings = [
        ("no_sandbox = true", "no sandbox"),
        ("wrapper = 'env A=1'", "env A=1"),
        ("readable = ['rules.yaml']", "rules.yaml"),
        ("setup = 'echo up'", "echo up"),
        ("teardown = 'echo down'", "echo down"),
        ("env = { MODE = 'fast' }", "MODE"),
    ];
    for (setting, shown) in settings {
        project.write("specprobe.toml", format!("[sandbox]\n{setting}"));
        project.run_args(&work).exits(2).complains(shown).complains("--trust");
        project.run_args(&[&work[..], &["--trust"]].concat()).exits(4).complains("already pass");
    }
    run(&project, "test $MODE = fast", &[]).exits(0);
    project.write("specprobe.toml", "[sandbox]\ntime_limit = 60");
    fs::remove_file(project.path("spec.probes.yaml")).unwrap();
    project.run_args(&work).exits(4);
}
