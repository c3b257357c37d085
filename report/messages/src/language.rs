//! The two supported languages, and the current language of the interface.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

static READS_CHINESE: AtomicBool = AtomicBool::new(false);

/// A language that specs are written in, and that specprobe speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

impl Language {
    /// Detects a text's language. Chinese technical writing has many English names, so Han characters count more.
    pub fn of(text: &str) -> Self {
        let han = text.chars().filter(|&c| is_han(c)).count();
        let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
        if han * 6 > letters { Self::Chinese } else { Self::English }
    }

    /// Reads a tag or the name of a locale, such as `zh`, `en-GB` or `zh_CN.UTF-8`.
    pub fn named(name: &str) -> Option<Self> {
        match name.split(['-', '_', '.', '@']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    /// Returns the language of the interface, in which a [`UiText`](crate::UiText) is displayed.
    pub fn of_interface() -> Self {
        if READS_CHINESE.load(Ordering::Relaxed) { Self::Chinese } else { Self::English }
    }

    /// Makes this the language of the interface. A front end calls this once, before any output.
    pub fn set_for_interface(self) {
        READS_CHINESE.store(self == Self::Chinese, Ordering::Relaxed);
    }

    /// Returns the language tag, as used in a page's `lang` attribute.
    pub fn tag(self) -> &'static str {
        self.pick("en", "zh-CN")
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' | '〇')
}
