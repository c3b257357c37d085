//! Parses cells and fields as numbers, and tests groups of values.

use std::collections::HashSet;

use specprobe_types::text::Language;

use super::document::{Piece, Shape};
use super::finding::{Finding, Found, excerpt};
use super::fold::fold;
use super::name::Name;
use super::unit::pattern;

/// Parses the single number in a text such as `1,200`, `¥3.5万` or `92%`.
pub(super) fn number(text: &str) -> Option<f64> {
    let (digits, scale) = digits_and_scale(text)?;
    Some(digits * scale.unwrap_or(1.0)).filter(|number| number.is_finite())
}

fn digits_and_scale(text: &str) -> Option<(f64, Option<f64>)> {
    if let Ok(number) = text.trim().parse::<f64>() {
        return Some((number, None));
    }
    let folded = fold(&text.replace('，', ","));
    let amount = pattern!(
        r"^(?:约|~|usd|eur|gbp|rmb|cny|us)? ?([-+]?) ?[$€£¥]? ?(-?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?) ?([十百千]?[万亿]|千|[a-z]+)?(?:[^0-9]*|/[0-9]+)$"
    );
    let found = amount.captures(&folded)?;
    // Without a currency, a lower-case "m" may mean metres or minutes, and "B" bytes.
    let is_money = folded.contains(['$', '€', '£', '¥']);
    let word = found.get(3).map(|word| word.as_str()).filter(|word| match *word {
        "m" => is_money || text.contains('M'),
        "b" => is_money,
        _ => true,
    });
    let sign = if &found[1] == "-" { -1.0 } else { 1.0 };
    Some((sign * found[2].replace(',', "").parse::<f64>().ok()?, word.and_then(scale)))
}

pub(super) fn scale(word: &str) -> Option<f64> {
    Some(match word {
        "k" | "thousand" | "000" | "千" => 1e3,
        "万" => 1e4,
        "十万" => 1e5,
        "m" | "mn" | "million" | "百万" => 1e6,
        "千万" => 1e7,
        "亿" => 1e8,
        "b" | "bn" | "billion" | "十亿" => 1e9,
        "百亿" => 1e10,
        "千亿" => 1e11,
        _ => return None,
    })
}

/// Returns the multiplier that a cell's header implies, as in `Cost ($M)` or `金额（万元）`.
fn header_scale(piece: Piece) -> Option<f64> {
    let Shape::Cell(table, _, column) = piece.shape else { return None };
    let header = fold(&table.header.get(column)?.text);
    let stated = pattern!(
        r"[(/:]([十百千]?[万亿]|千)|(thousand|million|billion|000)|(?:[$€£¥] ?|usd |eur |\()(k|mn|bn)(?-u:\b)|(?:[$€£¥] ?|usd |eur )(m|b)(?-u:\b)"
    );
    scale(stated.captures(&header)?.iter().skip(1).flatten().next()?.as_str())
}

/// Rounds away floating-point error, so that 0.1 + 0.2 is 0.3.
pub(super) fn tidy(number: f64) -> f64 {
    rounded(number, 12)
}

/// Rounds to the given number of significant digits.
pub(super) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.0$e}", digits - 1).parse().unwrap_or(number)
}

/// Parses the number in a piece. With `in_full`, a 12 under `Cost ($M)` is twelve million.
pub(super) fn number_in(piece: Piece, in_full: bool, language: Language) -> Found<f64> {
    let text = piece.readable();
    let implied = || header_scale(piece).filter(|_| in_full);
    let number =
        digits_and_scale(&text).map(|(digits, own)| own.or_else(implied).map_or(digits, |by| tidy(digits * by)));
    number.filter(|number| number.is_finite()).ok_or_else(|| {
        let shown = excerpt(&text);
        Finding::missing(say!(language, "{shown} is not a number", "{shown}不是数字")).quoting(piece.passage())
    })
}

pub(super) fn sum(pieces: &[Piece], in_full: bool, language: Language) -> Found<f64> {
    pieces.iter().map(|piece| number_in(*piece, in_full, language)).sum::<Found<f64>>().map(tidy)
}

pub(super) fn unique(pieces: &[Piece], language: Language) -> Finding {
    let (mut seen, count) = (HashSet::new(), pieces.len());
    // Compare headings without their numbering. A piece is a heading if its text is its own label.
    let key = |piece: &Piece| match piece.shape {
        Shape::Text if !piece.label.is_empty() && piece.label == piece.text => Name::new(piece.text).into_words(),
        _ => fold(&piece.readable()),
    };
    match pieces.iter().find(|piece| !seen.insert(key(piece))) {
        Some(repeated) => {
            let shown = excerpt(&repeated.readable());
            Finding::new(false, say!(language, "{shown} occurs more than once", "{shown}重复出现"))
                .quoting(repeated.passage())
        }
        None => Finding::new(true, say!(language, "{count} values, all different", "{count} 个值各不相同")),
    }
}

/// Tests whether a column's total row equals the sum of its cells.
pub(super) fn totalled(cells: &[Piece], language: Language) -> Found {
    let total = cells.first().and_then(|cell| match cell.shape {
        Shape::Cell(table, _, column) => Some(cell.cell(table, table.total.as_ref()?, column)),
        _ => None,
    });
    let total = total.ok_or_else(|| Finding::missing(say!(language, "no total row", "没有合计行")))?;
    let (stated, sum) = (number_in(total, false, language)?, sum(cells, false, language)?);
    let evidence =
        say!(language, "the rows add up to {sum}, the total says {stated}", "各行之和为 {sum}，合计为 {stated}");
    Ok(Finding::new(sum == tidy(stated), evidence).quoting(total.passage()))
}
