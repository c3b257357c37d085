//! What a case adds to the conversation: its own messages, scripted turns, tools and files.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::message::Message;
use crate::record::Spill;
use crate::template::Template;
use crate::tool::OfferedTool;
use crate::variable::Vars;

/// The parsed form of a case's `system`, `messages`, `turns`, `tools` and `files` variables. All of its text is treated
/// as a template, except for file contents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dialogue {
    /// The names of the variables that this dialogue was read from.
    pub variables: Vec<String>,
    /// Whether this is a logged request. Its parts are variables only where the spec names them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_logged: bool,
    /// Overrides the spec's system prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// The conversation so far.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    /// Whether `messages` is the complete request, even if its last message is not from the user.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_whole: bool,
    /// The user's next messages. The model answers each in turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<String>,
    /// Tools added to the spec's tools. One with the same name as a spec tool replaces it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<OfferedTool>,
    /// The name and the text of each text file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub documents: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
}

/// A dialogue that may be kept out of memory, as those of a log are.
#[derive(Clone, Deserialize)]
#[serde(from = "Dialogue")]
pub enum LazyDialogue {
    InMemory(Box<Dialogue>),
    Spilled { spill: Arc<dyn Spill>, place: u64 },
}

/// An image or PDF attached to a user message. Its contents are never stored, only its name and fingerprint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attachment {
    /// The file name as written in the case.
    pub name: String,
    pub media_type: String,
    pub fingerprint: String,
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub bytes: Arc<[u8]>,
}

impl Dialogue {
    /// Returns the text of each message and text file, and the fingerprint of each attachment.
    pub fn texts(&self, vars: &Vars) -> impl Iterator<Item = String> {
        let said =
            self.system.iter().chain(&self.turns).map(String::as_str).chain(self.messages.iter().map(Message::text));
        let files =
            self.documents.iter().map(|(_, text)| text).chain(self.attachments.iter().map(|file| &file.fingerprint));
        said.map(|text| Template(text).fill(vars)).chain(files.cloned())
    }
}

impl LazyDialogue {
    /// Puts a dialogue in a spill. It must have no attachments, since their contents are not serialized.
    pub fn spill(dialogue: &Dialogue, spill: &Arc<dyn Spill>) -> Self {
        let json = serde_json::to_string(dialogue).expect("a dialogue is plain data");
        Self::Spilled { place: spill.add(&json), spill: spill.clone() }
    }

    pub fn get(&self) -> Cow<'_, Dialogue> {
        match self {
            Self::InMemory(dialogue) => Cow::Borrowed(dialogue),
            Self::Spilled { spill, place } => {
                Cow::Owned(serde_json::from_str(&spill.read(*place)).expect("a dialogue was put in this place"))
            }
        }
    }
}

impl From<Dialogue> for LazyDialogue {
    fn from(dialogue: Dialogue) -> Self {
        Self::InMemory(dialogue.into())
    }
}

impl Serialize for LazyDialogue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(serializer)
    }
}

impl PartialEq for LazyDialogue {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for LazyDialogue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl Attachment {
    pub fn is_picture(&self) -> bool {
        self.media_type.starts_with("image/")
    }
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.fingerprint) == (&other.name, &other.fingerprint)
    }
}
