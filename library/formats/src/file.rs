//! Reading and writing text files, within limits and atomically.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::str::FromStr;

use specprobe_types::Problem;
use specprobe_types::text::{MIB, extension};
use tempfile::NamedTempFile;

/// For a spec, a probes file, settings, or one output.
pub const DOCUMENT_LIMIT: u64 = 32 * MIB;
/// For a file of many cases or outputs.
pub const TABLE_LIMIT: u64 = 1024 * MIB;

/// The encoding of CSV and plain text that have no byte order mark.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl Encoding {
    /// Nothing for the formats that are Unicode by their standards, so that naming the encoding of Excel's CSV never
    /// garbles the spec beside it.
    fn applied_to(self, path: &Path) -> Option<&'static encoding_rs::Encoding> {
        ["csv", "tsv", "txt", ""].contains(&extension(path).as_str()).then_some(self.0)
    }
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or("unknown encoding; try gbk, big5, windows-1252 or utf-16le")
    }
}

/// `-` is standard input.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    let unreadable = |error: io::Error| Problem::new(path, format!("cannot be read: {error}"));
    let too_large = || Problem::new(path, format!("is larger than the limit of {} MiB", limit / MIB));
    let (file, size): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        (Box::new(File::open(path).map_err(unreadable)?), fs::metadata(path).map_err(unreadable)?.len())
    };
    if size > limit {
        return Err(too_large());
    }
    // A pipe states no size, so the read is bounded too.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

pub fn decode(path: &Path, bytes: &[u8], encoding: Encoding) -> Result<String, Problem> {
    let named = encoding.applied_to(path);
    match named.unwrap_or(encoding_rs::UTF_8).decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, used, true) => Err(Problem::new(path, format!("is not valid {} text", used.name())).help(match named {
            Some(_) => "save it as UTF-8, or name its encoding, as in `--encoding gbk`",
            None => "save it as UTF-8; it may be in an older encoding, such as GBK or Windows-1252",
        })),
    }
}

/// `text` in the encoding, and with the byte order mark, that [`decode`] found in `original`.
pub fn encode_like(path: &Path, original: &[u8], text: &str, encoding: Encoding) -> Result<Vec<u8>, Problem> {
    let unmarked = encoding.applied_to(path).unwrap_or(encoding_rs::UTF_8);
    let (encoding, marked) = encoding_rs::Encoding::for_bom(original).unwrap_or((unmarked, 0));
    let mut bytes = original[..marked].to_vec();
    if encoding == encoding_rs::UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == encoding_rs::UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else if let (encoded, _, false) = encoding.encode(text) {
        bytes.extend_from_slice(&encoded);
    } else {
        let message = format!("is {} text, which cannot hold the new words", encoding.name());
        return Err(Problem::new(path, message).help("save it as UTF-8"));
    }
    Ok(bytes)
}

/// Lines that all end in a lone CR, as some Mac programs save them, come to end in LF.
pub fn read(path: &Path, encoding: Encoding, limit: u64) -> Result<String, Problem> {
    let text = decode(path, &read_bytes(path, limit)?, encoding)?;
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

/// Replaces a file in one step, so that a crash leaves the old contents or the new.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Problem> {
    let write = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return fs::write(path, contents);
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        draft_beside(&target, contents, existing.map(|found| found.permissions()))?.persist(&target)?;
        Ok(())
    };
    write().map_err(|error| Problem::new(path, format!("cannot be written: {error}")))
}

/// Writes a new file in one step. Whatever is at the path, or gets there first, stays.
pub fn create_atomically(path: &Path, contents: &[u8]) -> Result<(), Problem> {
    let create = || -> io::Result<File> {
        let target = std::path::absolute(path)?;
        Ok(draft_beside(&target, contents, None)?.persist_noclobber(&target)?)
    };
    create().map(drop).map_err(|error| Problem::new(path, format!("cannot be created: {error}")))
}

fn draft_beside(target: &Path, contents: &[u8], permissions: Option<fs::Permissions>) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
