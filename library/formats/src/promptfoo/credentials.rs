//! Recognising a key in a single value.

use specprobe_types::secrets::Secrets;

/// Returns whether a variable holds a key. One such as `answer_key` is test data.
pub(super) fn is_credential(name: &str, value: &str) -> bool {
    let is_plain_key = || name.to_lowercase().strip_suffix("key").is_some_and(|start| !start.contains("api"));
    !Secrets::among([(name, value)].into_iter()).is_empty() && !value.contains(char::is_whitespace) && !is_plain_key()
}

/// Returns a text with any key that is typed into it masked, as in an address or a command.
pub(super) fn masked(mut text: String) -> String {
    Secrets::in_template(&text).hide(&mut text);
    text
}
