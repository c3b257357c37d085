//! Reading a file's bytes, up to a limit. The path `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use specprobe_messages::tr;
use specprobe_types::Problem;
use specprobe_types::text::MIB;

/// The maximum size of a spec, a probes file, a settings file, or one output.
pub const DOCUMENT_LIMIT: u64 = 32 * MIB;
/// The maximum size of a file of many cases or outputs, and of one line of any file.
pub const TABLE_LIMIT: u64 = 1024 * MIB;

/// An open file that gives an error once it is found to exceed its size limit.
pub(super) struct Bounded {
    file: Box<dyn Read + Send>,
    /// The file's reported size. A pipe reports none, so `taken` is also checked against the limit.
    size: u64,
    taken: u64,
    limit: u64,
}

impl Bounded {
    pub fn open(path: &Path, limit: u64) -> Result<Self, Problem> {
        super::boundary::admit(path)?;
        let open = || -> io::Result<(u64, Box<dyn Read + Send>)> {
            if path == Path::new("-") {
                return Ok((0, Box::new(io::stdin())));
            }
            let file = File::open(path)?;
            Ok((file.metadata()?.len(), Box::new(file)))
        };
        let (size, file) = open().map_err(|error| unreadable(path, &error))?;
        if size > limit { Err(too_large(path, limit)) } else { Ok(Self { file, size, taken: 0, limit }) }
    }

    /// Reads the next `count` bytes, or fewer if the file ends.
    pub fn read(&mut self, path: &Path, count: u64) -> Result<Vec<u8>, Problem> {
        let count = count.min((self.limit - self.taken).saturating_add(1));
        let mut bytes = Vec::with_capacity(self.size.saturating_sub(self.taken).min(count) as usize);
        self.file.by_ref().take(count).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
        self.taken += bytes.len() as u64;
        if self.taken > self.limit { Err(too_large(path, self.limit)) } else { Ok(bytes) }
    }
}

/// Reads a whole file.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    Bounded::open(path, limit)?.read(path, u64::MAX)
}

/// Reports a file or folder that the system could not read.
pub fn unreadable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(path, tr!(file_unreadable, cause = error.to_string()))
}

fn too_large(path: &Path, limit: u64) -> Problem {
    Problem::new(path, tr!(file_too_large, mib = limit / MIB))
}
