//! A temporary file for data that would otherwise fill memory: a large run's evidence, piped input, and the parts of a
//! log that must wait for its end.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use specprobe_types::record::{Compactor, Spill};

/// How many bytes of records are buffered before they are written, so that small inputs need no file.
const BUFFER_SIZE: usize = 1 << 20;

/// Returns a compactor that keeps evidence in a temporary file, which is deleted with the last of its trials.
pub fn compactor() -> Compactor {
    Compactor::new(SpillFile::default())
}

/// An unnamed temporary file of records, which is deleted when this is dropped or the process ends.
pub(crate) struct SpillFile(Mutex<Records>);

/// Records, each prefixed with its length. The first `written` bytes are in the file, and the rest are in the buffer.
struct Records {
    file: Option<BufReader<File>>,
    /// The reader's position. Records are mostly read in order, and a relative seek keeps the reader's buffer.
    cursor: u64,
    written: u64,
    buffer: Vec<u8>,
    buffer_size: usize,
}

impl SpillFile {
    fn new(buffer_size: usize) -> Self {
        Self(Records { file: None, cursor: 0, written: 0, buffer: Vec::new(), buffer_size }.into())
    }
}

impl Default for SpillFile {
    fn default() -> Self {
        Self::new(BUFFER_SIZE)
    }
}

impl Spill for SpillFile {
    fn add(&self, record: &str) -> u64 {
        let mut records = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // If the file cannot be written, the records stay in memory, so nothing is lost.
        if records.buffer.len() + record.len() > records.buffer_size && records.flush().is_err() {
            records.buffer_size *= 2;
        }
        let place = records.written + records.buffer.len() as u64;
        records.buffer.extend(record.len().to_ne_bytes());
        records.buffer.extend(record.as_bytes());
        place
    }

    fn read(&self, place: u64) -> String {
        let mut records = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        records.read(place).expect("an unnamed file keeps what was written to it")
    }
}

impl Records {
    fn flush(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(BufReader::new(tempfile::tempfile()?)),
        };
        file.seek(SeekFrom::Start(self.written))?;
        let outcome = file.get_mut().write_all(&self.buffer);
        self.cursor = file.stream_position()?;
        outcome?;
        self.written = self.cursor;
        self.buffer.clear();
        Ok(())
    }

    fn read(&mut self, place: u64) -> io::Result<String> {
        let Some(file) = self.file.as_mut().filter(|_| place < self.written) else {
            return next_record(&self.buffer[(place - self.written) as usize..]);
        };
        file.seek_relative(place.cast_signed() - self.cursor.cast_signed())?;
        let record = next_record(file)?;
        self.cursor = place + (size_of::<usize>() + record.len()) as u64;
        Ok(record)
    }
}

fn next_record(mut source: impl Read) -> io::Result<String> {
    let mut length = [0; size_of::<usize>()];
    source.read_exact(&mut length)?;
    let mut record = vec![0; usize::from_ne_bytes(length)];
    source.read_exact(&mut record)?;
    String::from_utf8(record).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_back_in_any_order_while_more_are_added() {
        let mut random = fastrand::Rng::with_seed(1);
        for buffer_size in [1, 100, 30_000, BUFFER_SIZE] {
            let (spill, mut added) = (SpillFile::new(buffer_size), Vec::new());
            for n in 0..500 {
                let record = format!("{n}证\n").repeat(random.usize(..4).pow(7));
                added.push((spill.add(&record), record));
                let again = added[random.usize(..added.len())..].iter().take(random.usize(..4));
                again.for_each(|(place, record)| assert_eq!(spill.read(*place), *record));
            }
        }
    }
}
