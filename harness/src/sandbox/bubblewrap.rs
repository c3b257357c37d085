//! The sandbox's policy, as arguments to bubblewrap, which has none of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::scratch::Scratch;
use super::toolchains::SYSTEM;

/// Each mount slows the start. Files past this many are still checked for changes afterwards.
const SEALED_LIMIT: usize = 200;
/// Never root, whoever runs specprobe: database servers refuse to start as root.
const USER: &str = "1000";
/// Where people keep projects and settings inside the system's folders.
const USERS_OWN: [&str; 4] = ["/usr/src", "/usr/local/src", "/usr/local/etc", "/usr/local/var"];

/// What a command sees of the file system.
pub struct View<'a> {
    pub scratch: &'a Scratch,
    /// The copy appears at the repository's own path, so virtual environments and absolute links keep working.
    pub root: &'a Path,
    /// The home folder's path too, though it is empty but for the toolchains.
    pub home: &'a Path,
    pub readable: &'a [PathBuf],
    /// Files of the copy that cannot be changed.
    pub sealed: &'a [String],
}

impl View<'_> {
    pub fn add_arguments(&self, command: &mut Command) -> io::Result<()> {
        command.args(["--unshare-all", "--unshare-user", "--uid", USER, "--gid", USER, "--cap-drop", "ALL"]);
        command.args(["--die-with-parent", "--new-session", "--hostname", "sandbox"]);
        command.args(["--proc", "/proc", "--dev", "/dev"]);
        for folder in SYSTEM {
            match fs::read_link(folder) {
                Ok(target) => command.arg("--symlink").arg(target).arg(folder),
                Err(_) => command.args(["--ro-bind-try", folder, folder]),
            };
        }
        let mut mount = |how: &str, source: &Path, place: &Path| {
            command.arg(how).arg(source).arg(place);
        };
        let user = format!("tester:x:{USER}:{USER}::{}:/bin/sh\n", self.home.display());
        let group = format!("tester:x:{USER}:\n");
        for (name, text) in
            [("passwd", &*user), ("group", &group), ("hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n")]
        {
            fs::write(self.scratch.part(name), text)?;
            mount("--ro-bind", &self.scratch.part(name), &Path::new("/etc").join(name));
        }
        for folder in USERS_OWN.map(Path::new).into_iter().filter(|folder| folder.is_dir() && !folder.is_symlink()) {
            mount("--bind", &self.scratch.part("blank"), folder);
        }
        mount("--bind", &self.scratch.part("shm"), Path::new("/dev/shm"));
        mount("--bind", &self.scratch.part("tmp"), Path::new("/tmp"));
        mount("--bind", &self.scratch.part("home"), self.home);

        // A later mount covers an earlier one.
        let (inside, outside): (Vec<_>, Vec<_>) = self.readable.iter().partition(|path| path.starts_with(self.root));
        let copy = self.scratch.copy();
        outside.into_iter().for_each(|path| mount("--ro-bind-try", path, path));
        mount("--bind", &copy, self.root);
        inside.into_iter().for_each(|path| mount("--ro-bind-try", path, path));
        for file in self.sealed.iter().take(SEALED_LIMIT) {
            mount("--ro-bind", &copy.join(file), &self.root.join(file));
        }
        command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--"]);
        Ok(())
    }
}

/// Whether bubblewrap's output says that it may not set up namespaces, as it does under Ubuntu's AppArmor rules.
pub(super) fn was_denied(output: &str) -> bool {
    ["setting up uid map", "RTM_NEWADDR", "No permissions to creat"].iter().any(|sign| output.contains(sign))
}
