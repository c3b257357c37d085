use specprobe_checks::Probe;
use specprobe_types::Criterion;

use super::rule::{Rule, Violation};
use crate::words::{self, Class, Word};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "E002",
    name: "unjudgeable",
    severity: Severity::Error,
    english: "\
A criterion sets no standard: it only asks for something good, or for as much as possible.
Two judges would disagree about it, so its verdicts are noise. A criterion that needs
understanding is fine, so long as it says what to look for.

  bad:   The report is high quality
  good:  Every figure in the report names its source
  bad:   As detailed as possible
  good:  Each supplier's section names at least two causes of delay",
    chinese: "\
验收标准只有赞美之词，或者只说“尽量”，没有给出尺度。
不同的评审会得出不同的结论，判定结果只是噪声。需要理解才能判断的标准没有问题，
只要写明该看什么。

  反例：报告质量要高
  正例：报告中的每个数字都注明来源
  反例：尽量详细
  正例：每家供应商至少列出两个延误原因",
    find,
};

/// The maximum number of words in the subject. A longer one probably holds a requirement of its own.
const LONGEST_SUBJECT: usize = 3;
/// Phrases that ask for an unlimited amount. They follow the adjective in English and precede it in Chinese.
const UNBOUNDED: [&str; 6] = ["as possible", "as you can", "尽量", "尽可能", "尽力", "越好"];

const AMOUNTS: [&str; 11] = ["short", "long", "brief", "concise", "many", "simple", "简", "短", "长", "多", "少"];

fn find(subject: &Subject) -> Vec<Violation> {
    let language = subject.language;
    let finding = |criterion: &Criterion| {
        let is_open = !subject.is_saved(criterion)
            && subject.probes(criterion).iter().all(|probe| matches!(probe, Probe::Question(_)));
        if !is_open || words::is_specific(&criterion.text) || criterion.text.contains('\n') || is_reported(criterion) {
            return None;
        }
        let words = words::words(&criterion.text);
        let praise = empty_praise(&words)?;
        let word = &praise.text;
        let (message, help) = if is_open_ended(praise) {
            language.pick(
                (
                    format!("nobody can judge this: \"{word}\" sets no limit"),
                    "say how much is enough, as in \"names at least two causes\" or \"at most 300 words\"",
                ),
                (
                    format!("这条标准无法判定：“{word}”没有给出界限"),
                    "写明做到什么程度算够，例如“至少列出两个原因”或“不超过300字”",
                ),
            )
        } else {
            language.pick(
                (
                    format!("nobody can judge this: \"{word}\" sets no standard"),
                    "say what a reader would see in an output that passes, as in \"every figure names its source\"",
                ),
                (
                    format!("这条标准无法判定：“{word}”没有给出尺度"),
                    "写明合格的输出里能看到什么，例如“每个数字都注明来源”",
                ),
            )
        };
        Some(Violation::new(criterion.line, &criterion.text, message, help))
    };
    subject.spec.criteria().filter_map(finding).collect()
}

/// Returns whether the praise is something that the output says, as in "Asks whether the delivery was good" or
/// 评级为优秀.
fn is_reported(criterion: &Criterion) -> bool {
    const REPORTING: &str = "says states asks whether rating grade status 是否 询问 指出 推荐 给出 评级 等级 状态";
    let text = criterion.text.to_lowercase();
    REPORTING.split(' ').any(|word| text.contains(word))
}

/// Returns the vague word if the sentence does nothing but praise its subject.
fn empty_praise(words: &[Word]) -> Option<&Word> {
    let first = |class: Class| words.iter().find(|word| word.class == class);
    if first(Class::Negation).is_some() {
        return None;
    }
    if words::substance(words) == 0 {
        return first(Class::Vague).or(first(Class::Weak));
    }
    let is_unbounded = |pair: &&[Word]| {
        let is_amount = |word: &Word| word.class == Class::Weak || AMOUNTS.contains(&word.text.as_str());
        (is_amount(&pair[0]) && pair[1].text.is_ascii() || is_amount(&pair[1])) && pair.iter().any(is_open_ended)
    };
    if words::substance(words) > LONGEST_SUBJECT {
        return None;
    }
    if let Some(pair) = words.windows(2).find(is_unbounded) {
        return pair.iter().find(|word| is_open_ended(word));
    }
    let said = &words[words.iter().rposition(|word| word.class == Class::Content)?..];
    // Chinese needs no verb between a subject and its praise.
    let is_predicate = |praise: &&Word| !praise.text.is_ascii() || said.iter().any(|word| word.class == Class::Link);
    said.iter().find(|word| word.class == Class::Vague).filter(is_predicate)
}

fn is_open_ended(word: &Word) -> bool {
    UNBOUNDED.contains(&word.text.as_str())
}
