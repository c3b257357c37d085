//! A message with its values, and how it is rendered.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};

use crate::language::Language;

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
    /// A list of values and their separator.
    List(Vec<Arg>, UiText),
}

/// One file of the catalogue, in each language. It is parsed when its first message is shown, which keeps start-up quick.
pub(crate) struct Part {
    sources: [&'static str; 2],
    bundles: [OnceLock<FluentBundle<FluentResource>>; 2],
}

impl Part {
    pub(crate) const fn new(english: &'static str, chinese: &'static str) -> Self {
        Self { sources: [english, chinese], bundles: [OnceLock::new(), OnceLock::new()] }
    }

    fn bundle(&self, language: Language) -> &FluentBundle<FluentResource> {
        self.bundles[language as usize].get_or_init(|| {
            let tag: unic_langid::LanguageIdentifier = language.tag().parse().expect("the language tag is valid");
            let mut bundle = FluentBundle::new_concurrent(vec![tag]);
            // Direction marks around values would end up in terminals, paths and JSON.
            bundle.set_use_isolating(false);
            let resource = FluentResource::try_new(self.sources[language as usize].into());
            bundle.add_resource_overriding(resource.expect("the build parsed it"));
            bundle
        })
    }
}

impl UiText {
    pub(crate) fn new(part: &'static Part, id: &'static str, args: Vec<(&'static str, Arg)>) -> Self {
        Self { part, id, args: args.into() }
    }

    /// Renders the message in English, for a model or a program, whatever the language of the interface.
    pub fn in_english(&self) -> String {
        self.in_language(Language::English)
    }

    /// Renders the message in the given language. Evidence, for example, is written in its spec's language.
    pub fn in_language(&self, language: Language) -> String {
        let bundle = self.part.bundle(language);
        let Some(pattern) = bundle.get_message(self.id).and_then(|message| message.value()) else {
            assert_ne!(language, Language::English, "the build found it");
            return self.in_english();
        };
        let args: FluentArgs = self.args.iter().map(|(name, arg)| (*name, arg.value(language))).collect();
        bundle.format_pattern(pattern, Some(&args), &mut Vec::new()).into()
    }
}

/// A message is displayed in the language of the interface.
impl fmt::Display for UiText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.in_language(Language::of_interface()))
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

/// Serialises the message in English, since JSON is for programs. Convert it to a `String` for a person to read.
impl serde::Serialize for UiText {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.in_english())
    }
}

impl From<UiText> for String {
    fn from(text: UiText) -> Self {
        text.to_string()
    }
}

impl Arg {
    fn value(&self, language: Language) -> FluentValue<'_> {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::Number(number) => number.into(),
            Self::Message(message) => message.in_language(language).into(),
            Self::List(items, joint) => {
                let words = |item: &Self| match item.value(language) {
                    FluentValue::Number(number) => number.as_string().into_owned(),
                    FluentValue::String(text) => text.into_owned(),
                    _ => unreachable!("a value is text or a number"),
                };
                Vec::from_iter(items.iter().map(words)).join(&joint.in_language(language)).into()
            }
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
    &&str => |text| Self::Text((*text).into());
    f64 => |number| Self::Number(number);
    u8, u16, u32, i32 => |number| Self::Number(f64::from(number));
    u64, i64, usize => |number| Self::Number(number as f64);
    UiText => |message| Self::Message(message);
    &UiText => |message| Self::Message(message.clone());
}
