//! Reads a file's text whole, line by line, or through a sliding window.

use std::iter;
use std::path::{Path, PathBuf};

use specprobe_messages::tr;
use specprobe_types::Problem;
use specprobe_types::text::MIB;

use super::bytes::{Bounded, TABLE_LIMIT};
use super::encoding::{Decoder, Encoding};

/// How many bytes a window reads at a time.
pub(crate) const BATCH_SIZE: usize = MIB as usize;

/// Reads a whole text file.
pub fn read(path: &Path, encoding: Encoding, limit: u64) -> Result<String, Problem> {
    let mut window = Window::open(path, encoding, limit, BATCH_SIZE)?;
    window.extend_until(|_| false)?;
    Ok(window.text)
}

/// Reads a text file of any size line by line. Lines are numbered from 1 and have no line ending.
///
/// An `Err`, such as for a line longer than `line_limit` bytes, applies to the whole file and is the last item.
pub fn lines(
    path: &Path,
    encoding: Encoding,
    line_limit: u64,
) -> Result<impl Iterator<Item = Result<(u32, String), Problem>> + Send + use<>, Problem> {
    let window = Window { text_limit: line_limit, ..Window::open(path, encoding, u64::MAX, BATCH_SIZE)? };
    let batches = window.batches(|window| {
        let lines: Vec<_> = (window.line..).zip(window.whole_lines().lines().map(String::from)).map(Ok).collect();
        window.consume(window.whole_lines().len());
        Ok(lines)
    });
    Ok(batches.flat_map(|batch| batch.unwrap_or_else(|problem| vec![Err(problem)])))
}

/// The part of a text file that has been read but not yet consumed.
///
/// If every line ends in a lone CR, as some Mac programs save them, the endings are converted to LF. Such a file is
/// read whole, since only its end shows that it has no LF.
pub(crate) struct Window {
    pub path: PathBuf,
    pub text: String,
    /// The number of the line on which `text` starts.
    pub line: u32,
    /// `None` once the file has been read to its end.
    file: Option<Bounded>,
    decoder: Decoder,
    batch_size: usize,
    /// The maximum number of unconsumed bytes.
    text_limit: u64,
    has_line_feed: bool,
}

impl Window {
    /// Opens a file of at most `limit` bytes, and reads its first batch.
    pub fn open(path: &Path, encoding: Encoding, limit: u64, batch_size: usize) -> Result<Self, Problem> {
        let (file, decoder) = (Some(Bounded::open(path, limit)?), Decoder::new(path, encoding));
        let (path, text) = (path.into(), String::new());
        let mut window =
            Self { path, text, line: 1, file, decoder, batch_size, text_limit: TABLE_LIMIT, has_line_feed: false };
        window.extend()?;
        Ok(window)
    }

    /// Returns whether `text` reaches the end of the file.
    pub fn is_at_end(&self) -> bool {
        self.file.is_none()
    }

    /// Returns `text` without its last line if that may be incomplete.
    pub fn whole_lines(&self) -> &str {
        if self.is_at_end() { &self.text } else { &self.text[..self.text.rfind('\n').map_or(0, |end| end + 1)] }
    }

    /// Drops the first `length` bytes of `text`.
    pub fn consume(&mut self, length: usize) {
        self.line = self.line.saturating_add(self.text[..length].matches('\n').count() as u32);
        self.text.drain(..length);
    }

    /// Reads more until `is_enough` accepts `text` or the file ends.
    pub fn extend_until(&mut self, is_enough: impl Fn(&str) -> bool) -> Result<(), Problem> {
        while !self.is_at_end() && !is_enough(&self.text) {
            self.extend()?;
        }
        Ok(())
    }

    /// Reads the next batch, if there is one.
    pub fn extend(&mut self) -> Result<(), Problem> {
        self.read_piece()?;
        while !self.has_line_feed && self.text.contains('\r') {
            if self.is_at_end() {
                self.text = self.text.replace('\r', "\n");
            }
            self.read_piece()?;
        }
        Ok(())
    }

    /// Alternates between letting `take` consume what it can and reading more, until the file ends or there is an
    /// error.
    pub fn batches<T>(
        self,
        mut take: impl FnMut(&mut Self) -> Result<T, Problem>,
    ) -> impl Iterator<Item = Result<T, Problem>> {
        let mut open = Some(self);
        iter::from_fn(move || {
            let mut window = open.take()?;
            Some(take(&mut window).and_then(|batch| {
                if !window.is_at_end() {
                    window.extend()?;
                    open = Some(window);
                }
                Ok(batch)
            }))
        })
    }

    fn read_piece(&mut self) -> Result<(), Problem> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let Some(room) = (self.text_limit as usize).checked_sub(self.text.len()) else {
            return Err(
                Problem::new(&self.path, tr!(file_line_too_long, mib = self.text_limit / MIB)).on_line(self.line)
            );
        };
        // Double any unconsumed text, so that reparsing a long row after each read takes linear time overall.
        let count = self.batch_size.max(self.text.len()).min(room + 1);
        let bytes = file.read(&self.path, count as u64)?;
        self.file.take_if(|_| bytes.len() < count);
        self.decoder.decode(&self.path, &bytes, self.file.is_none(), &mut self.text)?;
        self.has_line_feed = self.has_line_feed || self.text.contains('\n');
        Ok(())
    }
}
