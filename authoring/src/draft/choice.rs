//! Parses a typed answer into the options that it chooses.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_types::text::fold;

use crate::words::pattern;

/// Matches an answer such as "I'll take A and C please, but shorter": a lead-in, the options, polite words, and a
/// remark after punctuation. Only the options are required.
static CHOICE: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r"(?:(?:i(?:'d|'ll| will| would)? |let's )?(?:choose|pick|take|prefer|go with) |(?:我们?|那就?|就|还是|倾向于?|想|要|选择?|用) ?)*";
    let (option, joint) = (option(), r"(?: ?[,、+/&和与及跟] ?| and | )");
    let agreement = r"(?: please|[ ,]?(?:吧|啦|呗|就行了?|就好了?|就可以了?|好了|即可|都要|都行))*";
    pattern(&format!(
        r"(?s)^{lead}\(?(?<options>{option}(?:{joint}{option})*){agreement} ?(?<remark>[,:;)。!].*|\.(?:[^a-z].*)?)?$"
    ))
});
static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{}|(?<joint>and)", option())));
static ALL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:all of (?:them|these|the above)|以上(?:都要|全部|都是)|都要|全都要|全选)[.。!]?$"));

const ENGLISH_ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
const CHINESE_ORDINALS: &str = "一二三四五六";

pub struct Choice {
    /// The zero-based indices of the chosen options. Some may be out of range.
    pub places: Vec<usize>,
    /// The user's own words after the options.
    pub remark: String,
}

/// Returns the pattern for one option, named by letter or by ordinal. A bare digit does not match, since it may be the
/// answer itself.
fn option() -> String {
    let ordinals = ENGLISH_ORDINALS.join("|");
    format!(
        "(?:(?:the )?(?:{ordinals}|last) (?:one|option)|the (?:{ordinals})|(?:第[{CHINESE_ORDINALS}1-6]|最后一)[个项种条](?:选项|方案)?\
         |(?:option |选项 ?|方案 ?)?(?-u:\\b)[a-z](?-u:\\b)(?: ?(?:选项|方案|项))?)"
    )
}

/// Parses an answer to a question with `count` options. Returns `None` if it is in the user's own words.
pub fn read(typed: &str, count: usize) -> Option<Choice> {
    let folded = fold(typed).replace('’', "'");
    if ALL.is_match(&folded) {
        return Some(Choice { places: (0..count).collect(), remark: String::new() });
    }
    let found = CHOICE.captures(&folded)?;
    let options = OPTION.captures_iter(&found["options"]).filter(|option| option.name("joint").is_none());
    let places = options.map(|option| place(&option[0], count)).collect::<Option<_>>()?;
    let start = found.name("remark").map_or(folded.len(), |remark| remark.start());
    let remark: String = typed.chars().skip(folded[..start].chars().count()).collect();
    Some(Choice { places, remark: remark.trim_start_matches(|c: char| !c.is_alphanumeric()).into() })
}

fn place(option: &str, count: usize) -> Option<usize> {
    let position = |numerals: &str| numerals.chars().position(|numeral| option.contains(numeral));
    if option.contains("last") || option.contains("最后") {
        return count.checked_sub(1);
    }
    let ordinal = ENGLISH_ORDINALS.iter().position(|ordinal| option.contains(ordinal));
    let letter = || Some(usize::from(option.bytes().rfind(u8::is_ascii_lowercase)? - b'a'));
    ordinal.or_else(|| position(CHINESE_ORDINALS)).or_else(|| position("123456")).or_else(letter)
}
