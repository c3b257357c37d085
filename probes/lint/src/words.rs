//! Classifies the words of a sentence by how much they say.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use specprobe_types::text::{self, is_han};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// Praise that never sets a standard: "high quality".
    Vague,
    /// Praise that is vague for the work as a whole, but that a judge can assess for a specific thing: "clear".
    Weak,
    /// A request for an unspecified change: "improve".
    Wish,
    /// A concrete action: "compare".
    Action,
    /// A verb that links a subject to its description: "is", "should".
    Link,
    /// Function words, words of degree, and generic names for the work: "the", "very", "report".
    Filler,
    Negation,
    /// Anything else, including numbers and quotations.
    Content,
}

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub class: Class,
}

/// Phrases are separated by `|`.
#[rustfmt::skip]
const VOCABULARY: &[(Class, &str)] = &[
    (Class::Vague, "good|great|excellent|nice|perfect|best|better|fine|decent|awesome|amazing|outstanding|impressive|optimal|ideal|\
        high quality|top quality|good quality|highest quality|best quality|high standard|top notch|world class|first rate|state of the art|best in class|\
        satisfactory|satisfying|acceptable|adequate|sufficient|well written|well done|well made|well designed|polished|beautiful|elegant|\
        user friendly|easy to use|intuitive|robust|performant|scalable|seamless|as possible|as you can|production ready|\
        高质量|优质|高品质|高水平|高标准|质量高|质量好|质量要高|质量要好|优秀|出色|完美|精彩|一流|良好|最好|最佳|更好|满意|令人满意|不错|到位|像样|过关|\
        尽量|尽可能|尽力|越好|高大上|美观|好看|好用|易用|用户友好|健壮|完善"),
    (Class::Weak, "detailed|detail|thorough|comprehensive|in depth|deep|insightful|useful|helpful|valuable|meaningful|clear|clean|professional|\
        reasonable|appropriate|proper|properly|correctly|well|as expected|fast|quick|quickly|efficient|effective|reliable|smooth|smoothly|strong|solid|high|\
        详细|详尽|详实|全面|深入|深刻|深度|充分|充实|丰富|专业|清晰|清楚|合理|合适|恰当|适当|有用|有价值|有深度|正常|流畅|高效|稳定|可靠|符合要求|好|高|快|佳"),
    (Class::Wish, "improve|optimize|optimise|enhance|boost|polish|handle|help|do|make|deal with|work on|look into|look at|sort out|take care of|fix|\
        优化|提升|提高|改进|改善|加强|处理|帮忙|帮|做|搞|弄|看看|搞定"),
    (Class::Action, "write|draft|create|generate|produce|build|add|remove|compare|summarise|summarize|analyse|analyze|extract|translate|classify|list|rank|\
        plan|answer|explain|review|convert|describe|design|implement|find|check|sort|rewrite|greet|\
        写|撰写|编写|起草|生成|制作|创建|比较|对比|总结|分析|抽取|提取|翻译|分类|列出|规划|回复|回答|解释|审查|转换|描述|设计|实现|整理|梳理"),
    (Class::Link, "is|are|be|being|should|must|shall|will|needs to|need to|has to|looks|look|feels|feel|seems|reads|remains|要|应|应该|应当|必须|需要|需|是|得"),
    (Class::Filler, "a|an|the|of|and|or|to|as|it|its|this|that|these|our|my|me|we|us|i|you|for|in|with|has|have|does|please|ensure|make sure|try|want|\
        very|really|highly|quite|so|more|most|much|enough|overall|generally|fully|extremely|sufficiently|all|everything|something|some|things|thing|stuff|\
        output|outputs|response|reply|result|results|report|text|content|document|writing|written|work|works|code|system|product|solution|analysis|summary|\
        article|essay|deliverable|quality|performance|experience|user experience|ux|final|generated|project|task|job|data|use|provide|give|deliver|\
        的|地|了|和|与|且|并|并且|而且|又|也|都|很|非常|十分|足够|够|更|更加|较|越|一点|一些|一下|点|些|一个|一份|一篇|这个|这份|请|我|我们|把|让|有|具有|保证|确保|力求|做到|达到|保持|\
        整体|总体|最终|输出|结果|报告|内容|文本|文章|文档|文案|方案|代码|系统|产品|质量|品质|水平|效果|性能|体验|用户体验|用户|项目|任务|工作|东西|事情|数据|功能|运行"),
    (Class::Negation, "not|no|never|cannot|don't|doesn't|mustn't|shouldn't|isn't|aren't|can't|won't|不|不得|不要|不能|不可|不应|不许|不准|禁止|严禁|切勿|请勿|勿|没有"),
];
/// The maximum length of a known phrase, in words or Chinese characters.
const LONGEST_PHRASE: usize = 4;

static CLASSES: LazyLock<HashMap<&str, Class>> = LazyLock::new(|| {
    VOCABULARY.iter().flat_map(|&(class, phrases)| phrases.split('|').map(move |phrase| (phrase, class))).collect()
});

/// The first word of each known phrase, so that most words need only one lookup.
static OPENINGS: LazyLock<HashSet<&str>> = LazyLock::new(|| CLASSES.keys().map(|phrase| atoms(phrase)[0]).collect());

/// Splits a sentence into classified words, preferring the longest known phrase. Unknown Chinese text is split into
/// single characters.
pub fn words(sentence: &str) -> Vec<Word> {
    let folded = text::fold(sentence).replace('’', "'");
    let atoms = atoms(&folded);
    let (mut words, mut rest) = (Vec::new(), atoms.as_slice());
    while let [first, ..] = rest {
        let joint = if first.starts_with(is_han) { "" } else { " " };
        let longest = if OPENINGS.contains(first) { LONGEST_PHRASE.min(rest.len()) } else { 0 };
        let known = (1..=longest).rev().find_map(|length| {
            let text = rest[..length].join(joint);
            CLASSES.get(text.as_str()).map(|&class| (length, Word { text, class }))
        });
        let (length, word) = known.unwrap_or_else(|| (1, Word { text: (*first).into(), class: Class::Content }));
        words.push(word);
        rest = &rest[length..];
    }
    words
}

fn atoms(text: &str) -> Vec<&str> {
    let is_letter = |c: char| (c.is_alphanumeric() || c == '\'') && !is_han(c);
    let (mut atoms, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length =
            if is_letter(first) { rest.find(|c| !is_letter(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        if is_letter(first) || is_han(first) {
            atoms.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    atoms
}

/// Counts the content words, treating two Chinese characters as one word.
pub fn substance(words: &[Word]) -> usize {
    let halves = words
        .iter()
        .filter(|word| word.class == Class::Content)
        .map(|word| if word.text.starts_with(is_han) { 1 } else { 2 });
    halves.sum::<usize>().div_ceil(2)
}

/// Returns whether the text has a number, a quotation or code, any of which gives a judge something concrete.
pub fn is_specific(text: &str) -> bool {
    text.contains(|c: char| c.is_numeric() || "\"“「『`{".contains(c))
}
