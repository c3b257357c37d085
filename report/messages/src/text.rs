//! A message with its values, and how it is put into words.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

/// A message of the catalogue with the values of its variables.
#[derive(Clone)]
pub struct UiText {
    part: &'static Part,
    id: &'static str,
    args: Box<[(&'static str, Arg)]>,
}

/// The value of a message's variable. Only a number can choose a plural form.
#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Text(String),
    Number(f64),
    Message(UiText),
}

/// One file of the catalogue. It is parsed when its first message is shown, which keeps start-up quick.
pub(crate) struct Part {
    source: &'static str,
    bundle: OnceLock<FluentBundle<FluentResource>>,
}

impl Part {
    pub(crate) const fn new(source: &'static str) -> Self {
        Self { source, bundle: OnceLock::new() }
    }

    fn bundle(&self) -> &FluentBundle<FluentResource> {
        self.bundle.get_or_init(|| {
            let english: unic_langid::LanguageIdentifier = "en".parse().expect("the language tag is valid");
            let mut bundle = FluentBundle::new_concurrent(vec![english]);
            // Direction marks around values would end up in terminals, paths and JSON.
            bundle.set_use_isolating(false);
            bundle.add_resource_overriding(FluentResource::try_new(self.source.into()).expect("the build parsed it"));
            bundle
        })
    }
}

impl UiText {
    pub(crate) fn new(part: &'static Part, id: &'static str, args: Vec<(&'static str, Arg)>) -> Self {
        Self { part, id, args: args.into() }
    }

    /// Puts the message into words for a model, which is told the same whatever language the user reads.
    pub fn in_english(&self) -> String {
        self.to_string()
    }
}

impl fmt::Display for UiText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bundle = self.part.bundle();
        let pattern = bundle.get_message(self.id).and_then(|message| message.value()).expect("the build found it");
        let args: FluentArgs = self.args.iter().map(|(name, arg)| (*name, arg.value())).collect();
        f.pad(&bundle.format_pattern(pattern, Some(&args), &mut Vec::new()))
    }
}

impl fmt::Debug for UiText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple(self.id).field(&self.args).finish()
    }
}

impl PartialEq for UiText {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.args == other.args
    }
}

impl std::error::Error for UiText {}

/// In JSON, a message is its words.
impl serde::Serialize for UiText {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl From<UiText> for String {
    fn from(text: UiText) -> Self {
        text.to_string()
    }
}

impl Arg {
    fn value(&self) -> FluentValue<'_> {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::Number(number) => number.into(),
            Self::Message(message) => message.to_string().into(),
        }
    }
}

macro_rules! args_from {
    ($($($type:ty),* => |$value:ident| $arg:expr;)*) => {$($(
        impl From<$type> for Arg {
            fn from($value: $type) -> Self {
                $arg
            }
        }
    )*)*};
}

args_from! {
    String => |text| Self::Text(text);
    &str, &String, Cow<'_, str>, char => |text| Self::Text(text.into());
    f64 => |number| Self::Number(number);
    u8, u16, u32, i32 => |number| Self::Number(f64::from(number));
    u64, i64, usize => |number| Self::Number(number as f64);
    UiText => |message| Self::Message(message);
    &UiText => |message| Self::Message(message.clone());
}
