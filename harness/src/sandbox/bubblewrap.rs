//! The sandbox's policy, expressed as arguments to bubblewrap, which has no policy of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::scratch::Scratch;
use super::toolchains::SYSTEM;

/// The most files to mount read-only, since each mount slows start-up. The rest are still checked for changes
/// afterwards.
const SEALED_LIMIT: usize = 200;
/// The user id inside the sandbox. It is never root, because database servers refuse to start as root.
const USER: &str = "1000";
/// System folders in which people keep their own projects and settings. The sandbox hides them.
const HIDDEN_FOLDERS: [&str; 4] = ["/usr/src", "/usr/local/src", "/usr/local/etc", "/usr/local/var"];

/// What a command sees of the file system.
pub struct View<'a> {
    pub scratch: &'a Scratch,
    /// The repository's own path. The copy is mounted there, so virtual environments and absolute links keep working.
    pub root: &'a Path,
    /// The path of the user's home folder. In the sandbox it contains only the toolchains.
    pub home: &'a Path,
    pub readable: &'a [PathBuf],
    /// Files in the copy that are mounted read-only.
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
        for folder in HIDDEN_FOLDERS.map(Path::new).into_iter().filter(|folder| folder.is_dir() && !folder.is_symlink())
        {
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

/// Returns whether bubblewrap's output says that it may not create namespaces, as under Ubuntu's AppArmor rules.
pub(super) fn was_denied(output: &str) -> bool {
    ["setting up uid map", "RTM_NEWADDR", "No permissions to creat"].iter().any(|sign| output.contains(sign))
}
