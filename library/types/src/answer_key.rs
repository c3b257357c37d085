//! Identifies answer keys: the case variables that hold the correct answer and are hidden from the model under test.

use crate::text;

/// Names that are answer keys by themselves.
const NAMES: &str = "reference expected answer gold golden label ideal target groundtruth truth gt solution answerkey \
    goldstandard 答案 参考 參考 期望 预期 預期 标签 標籤 真值 金标准 金標準 金标";

/// A qualifier followed by one of [`NOUNS`] is also an answer key. For example, `expected_output` is one, but
/// `target_audience` and `reference_number` are not.
const QUALIFIERS: &str = "reference ref expected gold golden ideal target groundtruth gt correct right true best \
    final desired 参考 參考 期望 预期 預期 标准 標準 正确 正確 理想 目标 目標 真实 真實 黄金 金标";
const NOUNS: &str = "answer output response reply completion result label value solution choice option category class \
    intent sql json summary translation tool toolname toolcall call functioncall arg argument trajectory keyword \
    答案 回答 回复 回覆 输出 輸出 结果 結果 标签 標籤 值 选项 \
    类别 分类 意图 摘要 译文 工具 调用 工具调用 参数";

/// A name that begins or ends with one of these words, such as `expected_city`, says that it holds a right answer.
const MARKS: &str = "expect expected gold golden gt correct true oracle";
/// More such words, which count even with no break between them and the rest of the name.
const JOINED_MARKS: &str = "groundtruth 期望 预期 預期 正确 正確 金标 金標 真值 标准答案 標準答案 参考答案 參考答案";
/// `answer`, `label` or `solution` with one of these is another form of it. `answer_choices` is not.
const FORMS: &str = "text str string value id idx index letter name span alias aliases standard canonical accepted \
    acceptable short long";

/// Returns whether a variable, or a path such as `item.expected`, is an answer key or is inside one. It is if any name
/// in the path is a known answer key name or is listed in `hidden`.
pub fn is_answer_key(path: &str, hidden: &[String]) -> bool {
    let is_usual = |name: &String| {
        let stem = stem_of(name);
        let mut nouns = QUALIFIERS.split_whitespace().filter_map(|qualifier| stem.strip_prefix(qualifier));
        is_among(NAMES, stem) || nouns.any(|noun| is_among(NOUNS, noun))
    };
    names_on(path).iter().any(is_usual) || hidden.iter().any(|listed| is_on_path(listed, path))
}

/// Tells whether a name on a path suggests an answer key, though it may be an input, as `expected_salary` can be.
pub fn suggests_answer_key(path: &str) -> bool {
    path.split(['.', '[']).any(|name| {
        let (joined, words) = (variable_of(name), words_of(name));
        let beside = |word: &str| joined.strip_prefix(word).or(stem_of(&joined).strip_suffix(word));
        words.first().into_iter().chain(words.last()).any(|word| is_among(MARKS, stem_of(word)))
            || JOINED_MARKS.split(' ').any(|mark| beside(mark).is_some())
            || ["answer", "label", "solution"].into_iter().filter_map(beside).any(|form| is_among(FORMS, stem_of(form)))
    })
}

/// Splits a name such as `goldCity` or `GOLD_CITY` into its words, folded.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    let folded = text::fold(&spaced);
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn is_among(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| singular(word) == name)
}

/// Drops a number and a plural ending, so that `answers2` is `answer`.
fn stem_of(name: &str) -> &str {
    singular(name.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// Returns whether `name`, which may itself be a dotted path, appears in `path`.
pub fn is_on_path(name: &str, path: &str) -> bool {
    let wanted = names_on(name);
    names_on(path).windows(wanted.len()).any(|names| names == wanted)
}

/// Splits a path into its normalized names, skipping list indexes. The result is never empty.
fn names_on(path: &str) -> Vec<String> {
    let is_name = |(at, name): &(usize, String)| *at == 0 || !name.bytes().all(|byte| byte.is_ascii_digit());
    path.split(['.', '[']).map(variable_of).enumerate().filter(is_name).map(|(_, name)| name).collect()
}

/// Picks the answer key that "the reference" refers to. Names like `reference` come first, then other answer keys, then
/// labels. Returns `None` if the best two tie.
pub(crate) fn reference_among<'a>(names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let rank = |name: &str| match variable_of(name) {
        name if name == "reference" => 0,
        name if ["ref", "参考", "參考"].iter().any(|start| name.starts_with(start)) => 1,
        name if ["label", "labels", "标签", "標籤"].contains(&name.as_str()) => 3,
        _ => 2,
    };
    let mut keys: Vec<_> =
        names.filter(|name| is_answer_key(name, &[]) && !lists_calls(name)).map(|name| (rank(name), name)).collect();
    keys.sort_unstable();
    match keys[..] {
        [(first, _), (second, _), ..] if first == second => None,
        _ => keys.first().map(|&(_, name)| name),
    }
}

/// Picks the answer key that words such as "expected output" refer to: the key with that name, or else the only key of
/// that kind.
pub(crate) fn meant_by<'a>(words: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let keys = names.filter(|name| is_answer_key(words, &[]) && is_answer_key(name, &[]));
    let only = |is_meant: &dyn Fn(&str) -> bool| {
        let mut meant = keys.clone().filter(|name| is_meant(name));
        meant.next().filter(|_| meant.next().is_none())
    };
    only(&|name| variable_of(name) == variable_of(words)).or_else(|| match () {
        () if lists_calls(words) => only(&lists_calls),
        () if holds_label(words) && keys.clone().any(holds_label) => only(&holds_label),
        () => reference_among(keys.clone()),
    })
}

/// Returns whether an answer key describes tool calls rather than a text answer.
pub fn lists_calls(name: &str) -> bool {
    has_word(name, "tool call function 工具 调用 調用")
}

fn holds_label(name: &str) -> bool {
    has_word(name, "label category class intent 标签 標籤 类别 分类 意图")
}

fn has_word(name: &str, words: &str) -> bool {
    let name = variable_of(name);
    words.split(' ').any(|word| name.contains(word))
}

/// Returns the root variable of a name or a path such as `gold.city`, normalized for case, width and separators.
pub fn variable_of(name: &str) -> String {
    let name = text::fold(name);
    name.split(['.', '[']).next().unwrap_or_default().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn singular(word: &str) -> &str {
    word.trim_end_matches('s')
}
