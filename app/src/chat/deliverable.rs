//! A chat's latest deliverable: the file that it is written to, and the status that it earns.

use std::path::PathBuf;

use specprobe_authoring::chat::Transcript;
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_messages::tr;
use specprobe_types::record::Verdict;
use specprobe_types::text::slashed;

use crate::error::{Error, Result, Status};

/// Each status that a check can end with, and the verdict under which a transcript keeps it.
const VERDICTS: [(Status, Verdict); 4] = [
    (Status::Done, Verdict::Pass),
    (Status::GateFailed, Verdict::Fail),
    (Status::Incomplete, Verdict::Unscored),
    (Status::NothingToDo, Verdict::Skipped),
];

pub(super) fn verdict_of(status: Status) -> Verdict {
    VERDICTS.iter().find(|pair| pair.0 == status).map_or(Verdict::Unscored, |pair| pair.1)
}

pub(super) fn status_of(verdict: Verdict) -> Status {
    VERDICTS.iter().find(|pair| pair.1 == verdict).map_or(Status::Incomplete, |pair| pair.0)
}

/// The path has passed the project's guard.
pub(super) struct DeliverableFile(pub PathBuf);

impl DeliverableFile {
    /// Writes the transcript's latest deliverable, if it has one.
    ///
    /// Fails unless all that the file holds is also in the transcript, so that an edit of the user's is never lost.
    pub fn update(&self, transcript: &Transcript) -> Result<()> {
        let Self(path) = self;
        let texts = || transcript.deliverables().map(|(_, deliverable)| deliverable.text.as_bytes());
        let held = if path.is_file() || path.is_dir() { file::read_bytes(path, DOCUMENT_LIMIT)? } else { Vec::new() };
        if !held.is_empty() && texts().all(|text| text != held) {
            return Err(Error::bad_input(tr!(chat_output_taken, path = slashed(path)), tr!(chat_output_taken_help)));
        }
        Ok(texts().next().map_or(Ok(()), |text| file::write_atomically(path, text))?)
    }
}
