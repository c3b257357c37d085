//! Tests whether values are sorted.

use std::cmp::Ordering;
use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::text::Language;

use super::document::Piece;
use super::finding::{Finding, Found, excerpt};
use super::fold::fold;
use super::unit::pattern;
use super::{dates, values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Ascending,
    Descending,
    /// In one direction or the other.
    Either,
}

/// Words that have a natural order, lowest first. Slashes join words of equal rank.
const SCALES: [&str; 7] = [
    "trivial/很低 low/minor/低/轻微 medium/moderate/normal/中/中等/一般 high/major/高/重要 critical/urgent/紧急/严重 blocker/致命",
    "p5 p4 p3 p2 p1 p0",
    "差/不合格 合格 中 良/良好 优/优秀",
    "monday/mon tuesday/tue wednesday/wed thursday/thu friday/fri saturday/sat sunday/sun",
    "周一/星期一 周二/星期二 周三/星期三 周四/星期四 周五/星期五 周六/星期六 周日/星期日/星期天",
    "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月",
    "一季度 二季度 三季度 四季度",
];

type Key = (f64, String);

/// Parses the number in an ordinal such as 第三组 or 第十二章.
fn chinese_ordinal(value: &str) -> Option<f64> {
    let digit =
        |c: char| "一二三四五六七八九十".chars().zip(1u8..).find(|(digit, _)| *digit == c).map(|(_, value)| value);
    match value.strip_prefix('第')?.chars().map_while(digit).collect::<Vec<_>>()[..] {
        [one] => Some(one),
        [10, ones] => Some(10 + ones),
        [tens, 10] => Some(10 * tens),
        [tens, 10, ones] => Some(10 * tens + ones),
        _ => None,
    }
    .map(f64::from)
}

/// Returns the sort keys for each possible interpretation of the values: all as dates, times, numbers or ranks, or else
/// as text with its numbers zero-padded.
fn readings(values: &[String]) -> Vec<Vec<Key>> {
    let as_days = |values: &[String]| -> Vec<Vec<Key>> {
        let readings = dates::readings(&values.iter().map(String::as_str).collect::<Vec<_>>());
        readings.iter().map(|days| days.iter().map(|(day, time)| (0.0, format!("{day}{time}"))).collect()).collect()
    };
    let days = as_days(values);
    if !days.is_empty() {
        return days;
    }
    let all = |key: &dyn Fn(&str) -> Option<Key>| values.iter().map(|value| key(value)).collect::<Option<Vec<_>>>();
    let plain = |number: f64| (number, String::new());
    // Handles "March 2026", "Mar 5" and "March". Values without a year are assumed to share one.
    let by_month = |value: &str| {
        let days = [format!("1 {value}"), format!("{value}, 2000"), format!("{value} 2000"), format!("1 {value} 2000")];
        days.into_iter().find_map(|day| as_days(&[day]).pop()?.pop())
    };
    let by_time = |value: &str| {
        let with_minutes = pattern!("^([0-9]+) ?([ap]m)$").replace(value, "${1}:00 ${2}");
        Some((0.0, jiff::civil::Time::strptime("%I:%M %p", &*with_minutes).ok()?.to_string()))
    };
    let by_rank = |scale: &str, value: &str| {
        Some(plain(scale.split(' ').position(|rank| rank.split('/').any(|word| word == value))? as f64))
    };
    let by_text = |value: &str| {
        // Chinese words sort by pronunciation or stroke count, and we have neither.
        let is_unclear = !value.trim_start_matches('第').starts_with(|c: char| c.is_ascii())
            || pattern!(r"^[0-9]{1,2}[-/][0-9]{1,2}[-/]|^[0-9:]+ ?[ap]m").is_match(value);
        let padded = pattern!("[0-9]+").replace_all(value, |digits: &regex::Captures| format!("{:0>12}", &digits[0]));
        (!is_unclear).then(|| (0.0, padded.into_owned()))
    };
    let keys = all(&by_time)
        .or_else(|| all(&by_month).filter(|_| values.iter().all(|value| value.contains(char::is_alphabetic))))
        .or_else(|| all(&|value| values::number(value).map(plain)))
        .or_else(|| SCALES.iter().find_map(|scale| all(&|value| by_rank(scale, value))))
        .or_else(|| all(&|value| chinese_ordinal(value).map(plain)))
        .or_else(|| all(&by_text));
    keys.into_iter().collect()
}

impl Order {
    /// Returns the index of the first value that is out of order with the next.
    fn breach(self, keys: &[Key]) -> Option<usize> {
        let step = |wrong| keys.windows(2).position(|pair| pair[0].partial_cmp(&pair[1]) == Some(wrong));
        let (fall, rise) = (step(Ordering::Greater), step(Ordering::Less));
        match self {
            Self::Ascending => fall,
            Self::Descending => rise,
            Self::Either => fall.zip(rise).map(|(fall, rise)| fall.max(rise)),
        }
    }

    /// Decides the cases that hold under any ordering: equal values must be adjacent, and too few distinct values are
    /// always sorted. Returns `None` for other cases.
    fn certain_breach(self, values: &[String]) -> Option<Option<usize>> {
        let mut passed = HashSet::new();
        let returns = values
            .windows(2)
            .position(|pair| pair[0] != pair[1] && passed.insert(&pair[0]) && passed.contains(&pair[1]));
        (returns.is_some() || passed.len() <= usize::from(self == Self::Either)).then_some(returns)
    }

    pub(super) fn test(self, pieces: &[Piece], language: Language) -> Found {
        let texts: Vec<_> = pieces.iter().map(Piece::readable).collect();
        // Folding to lower case would turn 1.2M into metres.
        let comparable = |text: &str| {
            values::number(text)
                .filter(|_| pattern!("[0-9] ?M$").is_match(text))
                .map_or_else(|| fold(text), |number| number.to_string())
        };
        let values: Vec<_> = texts.iter().map(|text| comparable(text)).collect();
        if let Some(index) = values.iter().position(String::is_empty) {
            let evidence = say!(language, "a value to sort by is empty", "用于排序的值为空");
            return Err(Finding::missing(evidence).quoting(pieces[index].passage()));
        }
        let breaches: Vec<_> = readings(&values).iter().map(|keys| self.breach(keys)).collect();
        let breach = dates::agreed(&breaches).or_else(|| self.certain_breach(&values)).ok_or_else(|| {
            Finding::unknown(say!(
                language,
                "code cannot tell the order of these values; a judge can",
                "代码无法判断这些值的顺序，需要评审模型"
            ))
        })?;
        let Some(index) = breach else {
            let count = pieces.len();
            return Ok(Finding::new(true, say!(language, "{count} values in order", "{count} 个值顺序正确")));
        };
        let [first, second] = [index, index + 1].map(|index| excerpt(&texts[index]));
        Ok(Finding::new(false, say!(language, "{first} comes before {second}", "{first}排在{second}之前"))
            .quoting(pieces[index + 1].passage()))
    }
}
