//! A scratch folder in which to run the binary as a user would.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The environment variables that the binary inherits. They include no keys or provider addresses.
const INHERITED: [&str; 8] =
    ["PATH", "HOME", "XDG_CACHE_HOME", "TMPDIR", "SYSTEMROOT", "ORT_DYLIB_PATH", "HF_", "SSL_CERT_"];

pub struct Project {
    binary: PathBuf,
    scratch: TempDir,
    env: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// Makes a project that has no embedding model and cannot download one, for speed. See [`Self::with_embeddings`].
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        let project = Self::with_embeddings(binary);
        let cache = project.scratch.path().join("cache").display().to_string();
        project.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", &cache).env("XDG_CACHE_HOME", &cache)
    }

    /// Makes a project that uses the real embedding model from the user's cache, downloading it the first time.
    pub fn with_embeddings(binary: impl Into<PathBuf>) -> Self {
        let scratch = TempDir::new().unwrap();
        std::fs::create_dir(scratch.path().join("project")).unwrap();
        let config = scratch.path().join("config").display().to_string();
        Self { binary: binary.into(), scratch, env: vec![("XDG_CONFIG_HOME".into(), config)] }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("project")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    /// Writes JSON Lines.
    pub fn write_rows(&self, name: &str, rows: impl IntoIterator<Item = Value>) -> &Self {
        self.write(name, rows.into_iter().map(|row| format!("{row}\n")).collect::<String>())
    }

    /// Copies a file or folder of the repository, such as `examples`, to `name`.
    pub fn copy_in(&self, from: &str, name: &str) -> &Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(from);
        if !source.is_dir() {
            return self.write(name, std::fs::read(source).unwrap());
        }
        for entry in std::fs::read_dir(source).unwrap() {
            let entry = entry.unwrap().file_name().into_string().unwrap();
            if entry != ".specprobe" {
                self.copy_in(&format!("{from}/{entry}"), &format!("{name}/{entry}"));
            }
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.command_under(&[], args)
    }

    /// Returns a command that runs the binary under `wrapper`, which is a program with its own arguments.
    pub fn command_under(&self, wrapper: &[&str], args: &[&str]) -> Command {
        let words = [wrapper, &[self.binary.to_str().unwrap()], args].concat();
        #[expect(clippy::disallowed_methods, reason = "the binary under test inherits a few variables")]
        let inherited = std::env::vars().filter(|(name, _)| INHERITED.iter().any(|start| name.starts_with(start)));
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.root()).stdin(Stdio::null());
        command.env_clear().envs(inherited).envs(self.env.clone());
        command
    }

    /// Runs a shell script, in which `specprobe` is the binary, under `wrapper`.
    pub fn shell(&self, wrapper: &[&str], script: &str) -> Finished {
        let script = format!("specprobe() {{ \"$0\" \"$@\"; }}\n{script}");
        self.command_under(&[wrapper, &["bash", "-c", &script]].concat(), &[]).output().unwrap().into()
    }

    /// Runs the binary with `line` split at white space. Use [`Self::run_args`] for arguments that contain spaces.
    pub fn run(&self, line: &str) -> Finished {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_args(&self, args: &[&str]) -> Finished {
        self.command(args).output().unwrap().into()
    }
}

impl From<std::process::Output> for Finished {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| {
            let text = String::from_utf8(bytes).unwrap();
            assert!(!text.contains("[evidence not read back]"), "a compact trial was shown:\n{text}");
            text
        };
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
