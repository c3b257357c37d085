//! Reading and writing text files, within limits and atomically.

mod boundary;
mod bytes;
mod encoding;
mod spill;
mod window;
mod write;

pub use self::boundary::{Boundary, resolved};
pub use self::bytes::{DOCUMENT_LIMIT, TABLE_LIMIT, read_bytes, unreadable};
pub use self::encoding::{Encoding, decode, encode_like};
pub(crate) use self::spill::SpillFile;
pub use self::spill::compactor;
pub(crate) use self::window::{BATCH_SIZE, Window};
pub use self::window::{lines, read};
pub use self::write::{create_atomically, unwritable, write_atomically, write_atomically_with};
