//! Questions for what checks leave open. A correct output has to pass every one of them.

use specprobe_checks::{Angle, Check, Expected, Question};
use specprobe_types::text::Language;

use super::clause::Clause;
use super::groups::Group;
use super::token::{Tag, Token, Wording};

/// The clauses that a judge is asked about.
pub(super) struct OpenClauses<'m, 's> {
    pub wording: Wording<'s>,
    pub requirement: &'m str,
    /// The clauses that checks do not settle.
    pub open: &'m [Clause<'s>],
    /// The checks that settle the other clauses.
    pub settled: &'m [Check],
}

impl OpenClauses<'_, '_> {
    pub fn questions(&self) -> Vec<Question> {
        let language = if self.wording.is_chinese { Language::Chinese } else { Language::English };
        let mut direct =
            Question::direct(self.requirement, language).meaning(Angle::Met, self.requirement, self.settled);
        if !self.settled.is_empty() {
            let lead = language.pick(" (Code checks these, so take them as met: ", "（以下由程序检查，请视为已满足：");
            let settled: Vec<_> = self.settled.iter().map(|check| check.describe(language)).collect();
            direct.ask += &[lead, &settled.join(language.pick("; ", "；")), language.pick(")", "）")].concat();
        }
        // An alternative, an exception or a wish makes no single clause binding.
        let is_loose =
            |tag: &Tag| matches!(tag, Tag::Hedge | Tag::May | Tag::Except | Tag::If | Tag::Unless | Tag::Else);
        if self.open.iter().any(|clause| clause.find(is_loose).is_some()) {
            return vec![direct];
        }
        let others = [self.count(language), self.counter_example(language), self.support(language)];
        [direct].into_iter().chain(others.into_iter().flatten()).collect()
    }

    fn has(&self, test: impl Fn(&Tag) -> bool) -> bool {
        self.open.iter().any(|clause| clause.find(&test).is_some())
    }

    /// The requirement with its one bounded amount left blank; of several items, that of the weakest.
    fn count(&self, language: Language) -> Option<Question> {
        let [clause] = self.open else { return None };
        let amounts: Vec<_> = clause
            .tokens
            .iter()
            .enumerate()
            .filter_map(
                |(index, token)| if let Tag::Amount(amount) = &token.tag { Some((index, amount)) } else { None },
            )
            .collect();
        let [(index, amount)] = amounts[..] else { return None };
        // Only things that can be counted, not "200 ms" or "80%".
        let noun = clause.tokens.get(index + 1)?;
        let is_thing = if noun.is_han() {
            matches!(noun.tag, Tag::Classifier | Tag::Tally) || noun.is(Group::Counter)
        } else {
            clause.tokens[index].text.contains(' ') && !clause.tokens[index].text.ends_with(char::is_numeric)
                || is_countable(&clause.tokens[index + 1..])
        };
        let (least, most) = amount.bounds.range(true);
        let is_fixed = least > 0.0 || most.is_finite();
        if amount.is_bare
            || !is_thing
            || !is_fixed
            || clause.has(&Tag::Not)
            || least > 0.0 && most.is_finite() && clause.has(&Tag::Each)
        {
            return None;
        }
        let word = |(at, token): (usize, &Token)| if at == index { " N ".to_owned() } else { token.text.to_owned() };
        let words: Vec<_> = clause.tokens.iter().enumerate().map(word).collect();
        let statement =
            words.join(language.pick(" ", "")).split_whitespace().collect::<Vec<_>>().join(" ").replace(" 's", "'s");
        let ask = match (clause.tokens[..index].iter().any(|token| token.tag == Tag::Each), language) {
            (false, Language::English) => format!("Count in the output: what is N in “{statement}”?"),
            (false, Language::Chinese) => format!("请按输出的实际内容计数：“{statement}”中的 N 是多少？"),
            (true, Language::English) => format!(
                "“{statement}”: which one has the {} in the output, and what is its N?",
                if least > 0.0 { "fewest" } else { "most" }
            ),
            (true, Language::Chinese) => {
                format!("“{statement}”：输出中哪一个最{}？它的 N 是多少？", if least > 0.0 { "少" } else { "多" })
            }
        };
        let expect = Expected::Number { min: (least > 0.0).then_some(least), max: most.is_finite().then_some(most) };
        Some(Question::written(ask, expect).meaning(Angle::Count, self.requirement, self.settled))
    }

    /// Only a prohibition or a claim about all can be broken by a single passage.
    fn counter_example(&self, language: Language) -> Option<Question> {
        let lead = language.pick(
            "Quote a passage of the output that breaks this requirement, if there is one: ",
            "如果输出中有违反以下要求的内容，请引用原文：",
        );
        let is_breakable = self.settled.is_empty() && self.has(|tag| matches!(tag, Tag::Not | Tag::Each | Tag::Only));
        is_breakable.then(|| {
            Question::written(format!("{lead}{}", self.requirement), Expected::Nothing).meaning(
                Angle::CounterExample,
                self.requirement,
                &[],
            )
        })
    }

    /// Only what has to be said can be quoted.
    fn support(&self, language: Language) -> Option<Question> {
        let lead = language.pick(
            "Quote the passage of the output that best shows that it meets this requirement: ",
            "请引用输出中最能体现以下要求的原文：",
        );
        let may_be_absent = self.has(|tag| {
            matches!(tag, Tag::Not | Tag::Lack | Tag::Only | Tag::Limit)
                || matches!(tag, Tag::Amount(amount) if amount.bounds.range(true).0 == 0.0)
        });
        let is_quotable = !may_be_absent && self.has(|tag| matches!(tag, Tag::Contain | Tag::Tell));
        is_quotable.then(|| {
            Question::written(format!("{lead}{}", self.requirement), Expected::Quote).meaning(
                Angle::Support,
                self.requirement,
                &[],
            )
        })
    }
}

/// A plural soon follows, and it is no unit of time or size.
fn is_countable(tokens: &[Token]) -> bool {
    let plural = tokens.iter().take(3).find(|token| token.is_plural());
    plural.is_some_and(|token| !token.is(Group::Measure) && !matches!(&token.tag, Tag::Unit(unit) if unit.is_length()))
}
