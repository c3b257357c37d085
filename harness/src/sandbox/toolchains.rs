//! Finds the paths that the programs on `PATH` need to read.
//!
//! Toolchains often share a folder with credentials, as in `~/.cargo`. So the sandbox never mounts a toolchain's whole
//! folder, only the parts listed here.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// System folders that are mounted whole.
pub const SYSTEM: [&str; 8] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"];

/// The parts of `/etc` that programs need and that hold no secrets. A trailing `*` matches any suffix, such as a
/// version.
const ETC: &[&str] = &[
    "alternatives",
    "fonts",
    "java*",
    "ld.so.*",
    "localtime",
    "maven/m2.conf",
    "mime.types",
    "os-release",
    "perl",
    "php",
    "pki/ca-trust",
    "pki/tls/certs",
    "protocols",
    "python3*",
    "R",
    "services",
    "ssl/certs",
    "ssl/openssl.cnf",
    "timezone",
];

const PROGRAM_FOLDERS: [&str; 4] = ["bin", "sbin", "shims", "condabin"];

/// Pairs of a marker and the paths to mount, both relative to the parent of a folder such as `bin`. For example, if
/// `bin/cargo` exists, `registry` and `git` are mounted.
const LAYOUTS: &[(&str, &[&str])] = &[
    ("", &["lib", "lib64", "libexec", "include", "pyvenv.cfg"]),
    ("conda-meta", &["share", "ssl"]),
    ("Cellar", &["Cellar", "opt", "share"]),
    // pyenv, rbenv and similar tools
    ("versions", &["bin", "shims", "versions", "version", "plugins", "pyenv.d", "rbenv.d"]),
    // asdf and mise
    ("installs", &["bin", "shims", "installs", "plugins"]),
    ("bin/cargo", &["registry", "git"]),
    ("bin/java", &["conf", "jmods", "release"]),
    ("bin/mvn", &["boot", "conf/logging"]),
    ("pkg/tool", &["pkg", "src", "go.env", "VERSION"]),
    ("pkg/mod", &["pkg/mod"]),
];

/// The paths that rustup's shims need, relative to rustup's home.
const RUSTUP: [&str; 2] = ["toolchains", "settings.toml"];
const LINK_LIMIT: usize = 8;

pub struct Toolchains<'a> {
    home: &'a Path,
    rustup: PathBuf,
    seen: BTreeSet<PathBuf>,
    readable: BTreeSet<PathBuf>,
}

impl<'a> Toolchains<'a> {
    /// Returns the paths to mount read-only. None of them is inside another or inside [`SYSTEM`].
    pub fn readable(path: &[PathBuf], home: &'a Path, rustup: Option<PathBuf>) -> Vec<PathBuf> {
        let rustup = rustup.unwrap_or_else(|| home.join(".rustup"));
        let mut found = Self { home, rustup, seen: BTreeSet::new(), readable: etc().collect() };
        path.iter().for_each(|folder| found.add_programs(folder));
        let mut outermost = Vec::<PathBuf>::new();
        for path in found.readable.into_iter().filter(|path| !is_system(path) && path.exists()) {
            if !outermost.last().is_some_and(|outer| path.starts_with(outer)) {
                outermost.push(path);
            }
        }
        outermost
    }

    fn add_programs(&mut self, folder: &Path) {
        let Ok(real) = folder.canonicalize() else { return };
        // System folders hold many links, which point only within the system. Users add theirs under /usr/local.
        if is_system(&real) && !real.starts_with("/usr/local") || !self.seen.insert(folder.into()) {
            return;
        }
        let is_for_programs = self.is_for_programs(folder);
        if is_for_programs {
            self.readable.insert(folder.into());
            folder.parent().into_iter().for_each(|prefix| self.add_parts(prefix));
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if (is_link || !is_for_programs) && is_program(&entry.path()) {
                self.add_program(entry.path());
            }
        }
    }

    /// Adds a program and every link in the chain that leads to its file. pipx and virtual environments make such
    /// chains.
    fn add_program(&mut self, mut program: PathBuf) {
        for _ in 0..LINK_LIMIT {
            self.readable.insert(program.clone());
            let (Ok(target), Some(folder)) = (fs::read_link(&program), program.parent()) else { return };
            program = without_dots(&folder.join(target));
            if let Some(folder) = program.parent().filter(|folder| self.is_for_programs(folder)) {
                self.add_programs(folder);
            }
        }
    }

    fn add_parts(&mut self, prefix: &Path) {
        if self.holds_home(prefix) {
            return;
        }
        let layouts = LAYOUTS.iter().filter(|(mark, _)| prefix.join(mark).exists());
        self.readable.extend(layouts.flat_map(|(_, parts)| parts.iter().map(|part| prefix.join(part))));
        if prefix.join("bin/rustup").exists() {
            self.readable.extend(RUSTUP.map(|part| self.rustup.join(part)));
        }
        let settings = fs::read_to_string(prefix.join("pyvenv.cfg")).unwrap_or_default();
        if let Some(interpreter) = settings.lines().find_map(|line| line.strip_prefix("home = ")) {
            self.add_programs(Path::new(interpreter.trim()));
        }
    }

    fn is_for_programs(&self, folder: &Path) -> bool {
        PROGRAM_FOLDERS.iter().any(|name| folder.ends_with(name)) && !self.holds_home(folder)
    }

    fn holds_home(&self, folder: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        real(self.home).starts_with(real(folder))
    }
}

fn etc() -> impl Iterator<Item = PathBuf> {
    let is_versioned =
        |name: &str| ETC.iter().filter_map(|part| part.strip_suffix('*')).any(|start| name.starts_with(start));
    let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
    let versioned = entries.filter(move |entry| is_versioned(&entry.file_name().to_string_lossy()));
    versioned.map(|entry| entry.path()).chain(ETC.iter().map(|part| Path::new("/etc").join(part)))
}

fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}

pub fn is_program(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == std::path::Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
