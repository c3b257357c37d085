//! A chat's file: JSON Lines that only grow, with each message in OpenAI's form.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specprobe_formats::file;
use specprobe_formats::transcript::{LIMIT, TURN_KEY};
use specprobe_messages::tr;
use specprobe_models::messages_as_json;
use specprobe_types::record::Verdict;
use specprobe_types::reply::tool_call;
use specprobe_types::{Message, Problem};

const FORMAT: u32 = 1;

/// An open transcript. No other chat writes to its file until it is dropped.
pub struct Transcript {
    path: PathBuf,
    file: File,
    pub turns: Vec<Turn>,
    /// The latest summary, which stands for the first `summarised` turns.
    pub summary: String,
    pub summarised: usize,
}

/// One message of the user's, and all that followed it.
pub struct Turn {
    pub messages: Vec<Message>,
    pub deliverables: Vec<Deliverable>,
    /// It ended without an answer, and trying again would not help.
    pub is_abandoned: bool,
}

/// A text that the model handed in and whose check ran to its end. Any other stays a mere tool call.
#[derive(Clone, Serialize, Deserialize)]
pub struct Deliverable {
    #[serde(rename = "deliverable")]
    pub text: String,
    /// The result of the whole check. It is `Skipped` if there was nothing to check.
    pub verdict: Verdict,
    /// A fingerprint of the criteria and probes that it was checked against.
    #[serde(default)]
    pub rubric: String,
}

pub enum Entry {
    /// A user's message begins a turn.
    Said(Message),
    Delivered(Deliverable),
    Summary {
        text: String,
        turns: usize,
    },
    /// The last turn was given up, for this reason.
    Abandoned(String),
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Header {
    specprobe: String,
    format: u32,
    spec: String,
    case: String,
}

impl Transcript {
    /// Opens the transcript of a chat about one case of a spec, or starts it if the file is missing or empty.
    pub fn open(path: &Path, spec: &str, case: &str) -> Result<Self, Problem> {
        let unwritable = |error: io::Error| file::unwritable(path, &error);
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(unwritable)?;
        let file = File::options().read(true).append(true).create(true).open(path).map_err(unwritable)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Problem::new(path, tr!(chat_transcript_in_use)),
            TryLockError::Error(error) => unwritable(error),
        })?;
        let mut transcript = Self { path: path.into(), file, turns: Vec::new(), summary: String::new(), summarised: 0 };
        let header = Header { specprobe: "chat".into(), format: FORMAT, spec: spec.into(), case: case.into() };
        let bytes = transcript.read().map_err(|error| file::unreadable(path, &error))?;
        match bytes.trim_ascii().is_empty() {
            true => transcript.write(&format!("{}\n", json!(header)))?,
            false => transcript.restore(&bytes, &header)?,
        }
        Ok(transcript)
    }

    /// Adds entries in one write, so that a tool call is not saved without its result.
    pub fn append(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<(), Problem> {
        let mut lines = String::new();
        for entry in entries {
            let mut record = entry.to_json();
            self.apply(entry);
            record[TURN_KEY] = self.turns.len().into();
            lines += &format!("{record}\n");
        }
        self.write(&lines)
    }

    /// Returns the user's message of the last turn, if that turn was interrupted.
    pub fn unanswered(&self) -> Option<&str> {
        let turn = self.turns.last().filter(|turn| !turn.is_abandoned)?;
        let is_answered =
            matches!(turn.messages.last(), Some(Message::Assistant { tool_calls, .. }) if tool_calls.is_empty());
        (!is_answered).then(|| turn.messages[0].text())
    }

    /// Lists the deliverables with the numbers of their turns, the latest first.
    pub fn deliverables(&self) -> impl Iterator<Item = (usize, &Deliverable)> {
        let turns = self.turns.iter().enumerate().rev();
        turns.flat_map(|(index, turn)| turn.deliverables.iter().rev().map(move |it| (index + 1, it)))
    }

    fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut io::Read::take(&self.file, LIMIT + 1), &mut bytes)?;
        if bytes.len() as u64 > LIMIT { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
    }

    fn restore(&mut self, bytes: &[u8], wanted: &Header) -> Result<(), Problem> {
        let path = &self.path.clone();
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let mut lines =
            text.split_inclusive(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
        let header = lines.next().and_then(|(line, _)| serde_json::from_slice::<Header>(line).ok());
        let refuse = |message| Err(Problem::new(path, message).help(tr!(chat_transcript_other_help)));
        match header.filter(|header| header.specprobe == wanted.specprobe) {
            None => return refuse(tr!(chat_transcript_foreign)),
            Some(header) if header.format > FORMAT => return refuse(tr!(chat_transcript_newer)),
            Some(header) if header != *wanted => {
                return refuse(tr!(chat_transcript_other_spec, spec = header.spec, case = header.case));
            }
            Some(_) => {}
        }
        for (line, number) in lines {
            match serde_json::from_slice(line).ok().as_ref().and_then(Entry::from_json) {
                Some(entry) => self.apply(entry),
                // A write that was cut short leaves half a line at the end.
                None if !line.ends_with(b"\n") => {
                    let whole = (bytes.len() - line.len()) as u64;
                    let file = File::options().write(true).open(path);
                    return file.and_then(|file| file.set_len(whole)).map_err(|error| file::unwritable(path, &error));
                }
                None => return Err(Problem::new(path, tr!(chat_transcript_damaged)).on_line(number)),
            }
        }
        if bytes.ends_with(b"\n") { Ok(()) } else { self.write("\n") }
    }

    fn apply(&mut self, entry: Entry) {
        match (entry, self.turns.last_mut()) {
            (Entry::Said(message @ Message::User(_)), _) => {
                self.turns.push(Turn { messages: vec![message], deliverables: Vec::new(), is_abandoned: false });
            }
            (Entry::Said(Message::System(_)), _) | (_, None) => {}
            (Entry::Said(message), Some(turn)) => turn.messages.push(message),
            (Entry::Delivered(deliverable), Some(turn)) => turn.deliverables.push(deliverable),
            (Entry::Abandoned(_), Some(turn)) => turn.is_abandoned = true,
            (Entry::Summary { text, turns }, Some(_)) => {
                (self.summary, self.summarised) = (text, turns.min(self.turns.len() - 1));
            }
        }
    }

    fn write(&mut self, lines: &str) -> Result<(), Problem> {
        let written = self.file.write_all(lines.as_bytes()).and_then(|()| self.file.sync_data());
        written.map_err(|error| file::unwritable(&self.path, &error))
    }
}

impl Entry {
    fn to_json(&self) -> Value {
        match self {
            Self::Said(message) => messages_as_json([message])[0].take(),
            Self::Delivered(deliverable) => json!(deliverable),
            Self::Summary { text, turns } => json!({"summary": text, "turns": turns}),
            Self::Abandoned(reason) => json!({"abandoned": reason}),
        }
    }

    fn from_json(record: &Value) -> Option<Self> {
        let text = |key: &str| record[key].as_str().map(String::from);
        let Some(role) = record["role"].as_str() else {
            let summary = text("summary").zip(record["turns"].as_u64());
            let summary = summary.map(|(text, turns)| Self::Summary { text, turns: turns as usize });
            let delivered = || Deliverable::deserialize(record).ok().map(Self::Delivered);
            return summary.or(text("abandoned").map(Self::Abandoned)).or_else(delivered);
        };
        Some(Self::Said(match role {
            "system" => Message::System(text("content")?),
            "user" => Message::User(text("content")?),
            "assistant" => {
                let tool_calls = record["tool_calls"].as_array().into_iter().flatten().map(tool_call).collect();
                Message::Assistant { text: text("content").unwrap_or_default(), tool_calls }
            }
            "tool" => Message::ToolResult { call_id: text("tool_call_id")?, text: text("content")? },
            _ => return None,
        }))
    }
}
