//! Detects the language that a text is written in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_messages::{UiText, tr};
use specprobe_types::text::{Language, is_han};
use whatlang::Lang;

use super::finding::Finding;
use super::prose::{self, LineKind};

/// The approximate amount of text used to detect a language.
const SAMPLE_BYTES: usize = 4096;
const ENGLISH_WORDS: [&str; 22] = [
    "the", "and", "of", "to", "is", "are", "you", "your", "with", "for", "that", "this", "it", "we", "be", "have",
    "not", "from", "my", "our", "can", "thank",
];

/// A language by its English name, such as `french`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(rename = "Tongue")]
pub struct OutputLanguage(#[schemars(with = "String")] Lang);

impl OutputLanguage {
    pub const ENGLISH: Self = Self(Lang::Eng);
    pub const CHINESE: Self = Self(Lang::Cmn);

    pub fn named(name: &str) -> Option<Self> {
        let named = |lang: &Lang| Self(*lang).name(Language::English).eq_ignore_ascii_case(name);
        Lang::all().iter().copied().find(named).map(Self)
    }

    pub(super) fn name(self, language: Language) -> &'static str {
        match self.0 {
            Lang::Cmn => language.pick("Chinese", "中文"),
            Lang::Eng => language.pick("English", "英文"),
            Lang::Jpn => language.pick("Japanese", "日文"),
            other => other.eng_name(),
        }
    }

    pub(super) fn test(self, text: &str, language: Language) -> Finding {
        let sample = sample(text);
        let Some(guess) = whatlang::detect(&sample) else {
            return Finding::missing(say!(language, "no words to tell a language by", "没有可判断语言的文字"));
        };
        let words = || prose::words(&sample).filter(|word| word.contains(char::is_alphabetic));
        let share = |counts: &dyn Fn(&str) -> bool| {
            words().filter(|word| counts(word)).count() as f64 / words().count().max(1) as f64
        };
        let has_kana = share(&|word| word.starts_with(|c| prose::is_unspaced(c) && !is_han(c))) > 0.1;
        let found = if has_kana {
            Lang::Jpn
        } else if share(&|word| word.starts_with(is_han)) > 0.5 {
            Lang::Cmn
        } else if share(&|word| ENGLISH_WORDS.iter().any(|common| common.eq_ignore_ascii_case(word))) > 0.12
            && guess.script() == whatlang::Script::Latin
        {
            Lang::Eng
        } else if guess.is_reliable() || guess.lang() == self.0 || !guess.script().langs().contains(&self.0) {
            guess.lang()
        } else {
            // There is too little text to choose among all languages, so choose among the likely ones.
            let likely = [self.0, Lang::Eng, Lang::Spa, Lang::Fra, Lang::Deu];
            whatlang::Detector::with_allowlist(likely.into()).detect_lang(&sample).unwrap_or(guess.lang())
        };
        let name = Self(found).name(language);
        Finding::new(found == self.0, say!(language, "written in {name}", "语言为{name}"))
    }
}

/// Samples words from throughout the text, skipping code unless the text is all code.
fn sample(text: &str) -> String {
    let has_prose = prose::lines(text).any(|line| !matches!(line.kind, LineKind::Code | LineKind::Gap));
    let lines = prose::lines(text).filter(|line| line.kind != LineKind::Code || !has_prose);
    let words = lines
        .flat_map(|line| line.content.split_inclusive([' ', '。']))
        .filter(|word| !word.contains("://") || !word.is_ascii());
    let sample = words.step_by(text.len() / SAMPLE_BYTES + 1).collect::<Vec<_>>().join(" ");
    sample[..sample.floor_char_boundary(4 * SAMPLE_BYTES)].to_lowercase()
}

impl TryFrom<String> for OutputLanguage {
    type Error = UiText;

    fn try_from(name: String) -> Result<Self, UiText> {
        Self::named(&name).ok_or_else(|| tr!(check_unknown_language, name))
    }
}

impl From<OutputLanguage> for String {
    fn from(output_language: OutputLanguage) -> Self {
        output_language.name(Language::English).to_lowercase()
    }
}
