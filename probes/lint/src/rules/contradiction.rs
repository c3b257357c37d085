use specprobe_checks::{Check, Probe};
use specprobe_types::{Criterion, Format};

use super::rule::{Rule, Violation};
use crate::words::{self, Class};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "E003",
    name: "contradiction",
    severity: Severity::Error,
    english: "\
Two criteria of one case cannot both be met.
Every output then fails one of them, whatever the model does.

  bad:   - At least 500 words
         - At most 300 words
  good:  - Between 300 and 500 words",
    chinese: "\
同一个用例的两条验收标准不可能同时满足。
无论模型怎么做，输出总有一条不通过。

  反例：- 不少于500字
        - 不超过300字
  正例：- 300到500字",
    find,
};

fn find(subject: &Subject) -> Vec<Violation> {
    let (message, help) = subject.language.pick(
        ("no output can meet both of these criteria", "keep one, or say which part of the output each is about"),
        ("没有任何输出能同时满足这两条标准", "保留其中一条，或写明各自针对输出的哪一部分"),
    );
    let denied = subject.sharing(|criterion| Some(claim(criterion)?.0));
    let denied = denied.into_iter().filter(|pair| matches!(pair.map(claim), [Some((_, a)), Some((_, b))] if a != b));
    denied.chain(exclusive_checks(subject)).map(|pair| Violation::between(pair, message, help)).collect()
}

/// The number of preceding checks that each check is compared with. The limit keeps the time linear.
const LOOK_BACK: usize = 500;

fn exclusive_checks<'a>(subject: &'a Subject) -> Vec<[&'a Criterion; 2]> {
    let (mut earlier, mut pairs) = (Vec::<(&Criterion, &Check)>::new(), Vec::new());
    for (index, criteria) in subject.groups().enumerate() {
        let common = earlier.len();
        for criterion in criteria.iter().filter(|criterion| always_applies(subject, criterion)) {
            let checks = subject
                .probes(criterion)
                .iter()
                .filter_map(|probe| if let Probe::Check(check) = probe { Some(check) } else { None });
            let excludes = |(_, other): &&(&Criterion, &Check)| {
                checks.clone().any(|check| specprobe_checks::contradiction(check, other))
            };
            pairs.extend(earlier.iter().rev().take(LOOK_BACK).find(excludes).map(|&(other, _)| [criterion, other]));
            earlier.extend(checks.map(|check| (criterion, check)));
        }
        if index > 0 {
            earlier.truncate(common);
        }
    }
    pairs
}

/// Returns whether a criterion is unconditional. An imported one is often a scenario, whose unparsed part may say when
/// it applies.
fn always_applies(subject: &Subject, criterion: &Criterion) -> bool {
    subject.spec.source.format == Format::Native || subject.is_checked(criterion)
}

/// Words that may put "not" inside a condition or a subclause, so that a sentence and its negation can both hold.
const QUALIFIERS: [&str; 20] = [
    "if", "when", "while", "where", "unless", "given", "that", "which", "what", "who", "whose", "whether", "why",
    "some", "may", "with", "如", "若", "当", "时",
];

/// Returns a simple sentence's normalized claim and whether it is negated, or `None` if the sentence is not simple.
fn claim(criterion: &Criterion) -> Option<(String, bool)> {
    let words = words::words(&criterion.text);
    // A bare 不 may also belong to a subclause, as in 列出不合格的供应商.
    let is_qualified = words.iter().any(|word| QUALIFIERS.contains(&word.text.as_str()))
        || words.iter().skip(1).any(|word| ["不", "没有"].contains(&word.text.as_str()));
    let negations = words.iter().filter(|word| word.class == Class::Negation).count();
    let meaningful = words.iter().filter(|word| !matches!(word.class, Class::Negation | Class::Link));
    let stems = meaningful
        .map(|word| word.text.as_str())
        .filter(|word| !["do", "does", "a", "an", "the", "any"].contains(word));
    let stems: Vec<_> = stems.map(|word| word.strip_suffix('s').unwrap_or(word)).collect();
    // `words` drops symbols, but they matter inside a quotation.
    let symbols: String = criterion
        .text
        .trim_end_matches(['.', '。'])
        .chars()
        .filter(|c| !c.is_alphanumeric() && !" '’".contains(*c))
        .collect();
    (!is_qualified && negations <= 1 && !criterion.text.contains('\n'))
        .then(|| (stems.join(" ") + &symbols, negations == 1))
}
