//! Chooses the interface language. This happens before clap parses the arguments, so that its messages are translated.

use specprobe_messages::Language;

/// The variables that set the language, in order of precedence. The locale's are in POSIX order.
const VARIABLES: [&str; 4] = ["SPECPROBE_LANG", "LC_ALL", "LC_MESSAGES", "LANG"];

pub fn chosen() -> Language {
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let words: Vec<_> = words.take_while(|word| word != "--").collect();
    let flag = words.iter().enumerate().rev().find_map(|(at, word)| match word.strip_prefix("--lang")? {
        "" => words.get(at + 1).cloned(),
        rest => rest.strip_prefix('=').map(String::from),
    });
    #[expect(clippy::disallowed_methods, reason = "the language is needed before the environment is handed down")]
    let variables = VARIABLES.iter().filter_map(|name| std::env::var(name).ok());
    let name = flag.into_iter().chain(variables).find(|name| !name.is_empty());
    name.and_then(|name| Language::named(&name)).unwrap_or_default()
}
