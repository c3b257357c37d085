//! Lossless conversion between bytes and text.

use std::path::Path;
use std::str::FromStr;

use encoding_rs::DecoderResult;
use specprobe_messages::{UiText, tr};
use specprobe_types::Problem;
use specprobe_types::text::extension;

/// The encoding of CSV and plain text files that have no byte order mark.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl Encoding {
    /// Returns the encoding to use for a file, or `None` if its format is always Unicode. That way, naming the encoding
    /// of a CSV file from Excel never garbles the spec next to it.
    fn applied_to(self, path: &Path) -> Option<&'static encoding_rs::Encoding> {
        ["csv", "tsv", "txt", ""].contains(&extension(path).as_str()).then_some(self.0)
    }
}

impl FromStr for Encoding {
    type Err = UiText;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(|| tr!(encoding_unknown))
    }
}

/// Decodes a file incrementally. A byte order mark overrides the named encoding.
pub(super) struct Decoder {
    inner: encoding_rs::Decoder,
    can_be_named: bool,
}

impl Decoder {
    pub fn new(path: &Path, encoding: Encoding) -> Self {
        let named = encoding.applied_to(path);
        Self { inner: named.unwrap_or(encoding_rs::UTF_8).new_decoder(), can_be_named: named.is_some() }
    }

    /// Appends the next piece of the file to `text`.
    pub fn decode(&mut self, path: &Path, bytes: &[u8], is_last: bool, text: &mut String) -> Result<(), Problem> {
        text.reserve(self.inner.max_utf8_buffer_length_without_replacement(bytes.len()).expect("a piece is bounded"));
        if self.inner.decode_to_string_without_replacement(bytes, text, is_last).0 == DecoderResult::InputEmpty {
            return Ok(());
        }
        let help = if self.can_be_named { tr!(encoding_name_it_help) } else { tr!(encoding_older_help) };
        Err(Problem::new(path, tr!(encoding_invalid, encoding = self.inner.encoding().name())).help(help))
    }
}

/// Decodes a whole file.
pub fn decode(path: &Path, bytes: &[u8], encoding: Encoding) -> Result<String, Problem> {
    let mut text = String::new();
    Decoder::new(path, encoding).decode(path, bytes, true, &mut text)?;
    Ok(text)
}

/// Encodes `text` in the encoding, and with the byte order mark, that [`decode`] found in `original`.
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
        let message = tr!(encoding_too_narrow, encoding = encoding.name());
        return Err(Problem::new(path, message).help(tr!(encoding_use_utf8_help)));
    }
    Ok(bytes)
}
