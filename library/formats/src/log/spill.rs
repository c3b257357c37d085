//! A temporary file for data that must wait until the end of a log, so that memory does not grow with the log's size.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

/// An unnamed temporary file, which is deleted when this is dropped or the process ends.
#[derive(Default)]
pub(super) struct Spill {
    file: Option<BufWriter<File>>,
    length: u64,
}

impl Spill {
    /// Appends a record and returns its byte range. All records must be added before any is read.
    pub fn add(&mut self, record: &[u8]) -> io::Result<Range<u64>> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(BufWriter::with_capacity(1 << 18, tempfile::tempfile()?)),
        };
        file.write_all(record)?;
        let start = self.length;
        self.length += record.len() as u64;
        Ok(start..self.length)
    }

    pub fn read(&mut self, place: Range<u64>) -> io::Result<Vec<u8>> {
        let file = self.file.as_mut().ok_or(io::ErrorKind::NotFound)?;
        file.seek(SeekFrom::Start(place.start))?;
        let mut record = vec![0; (place.end - place.start) as usize];
        file.get_mut().read_exact(&mut record).map(|()| record)
    }
}
