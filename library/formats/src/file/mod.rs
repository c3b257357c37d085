//! Reading and writing text files, within limits and atomically.

mod bytes;
mod encoding;
mod window;
mod write;

use std::path::{Path, PathBuf};

pub use self::bytes::{DOCUMENT_LIMIT, TABLE_LIMIT, read_bytes, unreadable};
pub use self::encoding::{Encoding, decode, encode_like};
pub(crate) use self::window::{BATCH_SIZE, Window};
pub use self::window::{lines, read};
pub use self::write::{create_atomically, unwritable, write_atomically, write_atomically_with};

/// Makes a path absolute and without links, as far as the path exists.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |known: &Path| {
        Some(known.canonicalize().ok()?.components().chain(absolute.strip_prefix(known).ok()?.components()).collect())
    };
    absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone())
}
