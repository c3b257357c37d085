//! From what a judge states to verdicts. Nothing is believed that code could have caught out.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use specprobe_checks::{Expected, Question};
use specprobe_messages::tr;
use specprobe_types::record::{Answer, Unscored, Verdict};
use specprobe_types::text::{self, Language};

use super::form::{CLOSING, DECOY, Filled, Questionnaire, Statement, id};
use super::quote::Quotable;

const LONGEST_REASON: usize = 400;

/// Words by which a question can be true of an output because of what it lacks.
static FORBIDS: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"n['’]t\b|\b(no|not|cannot|never|none|nothing|neither|nor|without|free|avoid\w*|refrain\w*|omit\w*|exclud\w*|lack\w*|absent|empty|only)\b";
    Regex::new(&format!("(?i){english}|[不没无未勿禁仅只]|避免|杜绝|为空")).expect("the pattern is valid")
});

/// Why a statement gives no verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flaw {
    FailedControl,

    Omitted,

    Contradiction,

    WrongType,

    InventedQuote,

    NoQuote,
    /// The one flaw that a sound judgment may have.
    Unsure,
}

impl From<Flaw> for Answer {
    fn from(flaw: Flaw) -> Self {
        let evidence = match flaw {
            Flaw::Unsure => return Self::unscored(Unscored::JudgeUnsure),
            Flaw::FailedControl => tr!(judge_failed_control),
            Flaw::Omitted => tr!(judge_omitted_question),
            Flaw::Contradiction => tr!(judge_contradicts_itself),
            Flaw::WrongType => tr!(judge_wrong_type),
            Flaw::InventedQuote => tr!(judge_invented_quote),
            Flaw::NoQuote => tr!(judge_gave_no_quote),
        };
        Self::unscored_with(Unscored::Unverified, evidence)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Yes,
    No,
    Found,
    Nothing,
    Number(f64),
}

struct Verifier<'a> {
    statements: HashMap<String, Vec<&'a Statement>>,
    output: Quotable<'a>,
    prompt: Quotable<'a>,
}

/// One result for each of the questions that the form was made from.
pub(super) fn verify(form: &Questionnaire, questions: &[&Question], filled: &Filled) -> Vec<Result<Answer, Flaw>> {
    let mut statements = HashMap::<_, Vec<_>>::new();
    for statement in &filled.answers {
        statements.entry(text::fold(statement.id.trim())).or_default().push(statement);
    }
    let verifier = Verifier {
        statements,
        output: Quotable::new(&form.output),
        prompt: Quotable::new(form.material.sample.prompt()),
    };
    if !verifier.passes_controls() {
        return vec![Err(Flaw::FailedControl); questions.len()];
    }
    let result = |(question, &(condition, own)): (&&Question, &(Option<usize>, usize))| match condition
        .map(|position| verifier.exemption(position, Language::of(&question.ask)))
        .transpose()?
        .flatten()
    {
        Some(skipped) => Ok(skipped),
        None => verifier.answer(question, own),
    };
    questions.iter().zip(&form.positions).map(result).collect()
}

impl<'a> Verifier<'a> {
    fn stated(&self, position: usize) -> Result<(Value, &'a Statement), Flaw> {
        let all = self.statements.get(&id(position)).ok_or(Flaw::Omitted)?;
        let value = all[0].value();
        if all.iter().any(|other| other.value() != value) { Err(Flaw::Contradiction) } else { Ok((value?, all[0])) }
    }

    /// An answer that rests on an absence has no quote to check. What vouches for it is that the same reply can say
    /// no, and shows that it read the output to its end.
    fn passes_controls(&self) -> bool {
        let has_read_it = match self.stated(CLOSING) {
            Ok((Value::Found | Value::Nothing, _)) if self.output.is_blank() => true,
            Ok((Value::Found, statement)) => statement.quote().is_some_and(|quote| self.output.ends_with(quote)),
            _ => false,
        };
        has_read_it && matches!(self.stated(DECOY), Ok((Value::No, _)))
    }

    /// The answer for a question whose condition does not hold.
    fn exemption(&self, position: usize, language: Language) -> Result<Option<Answer>, Flaw> {
        let (value, statement) = self.stated(position)?;
        // A condition is often about the task.
        if statement.quote().is_some_and(|quote| self.output.find(quote).or_else(|| self.prompt.find(quote)).is_none())
        {
            return Err(Flaw::InventedQuote);
        }
        match value {
            Value::Yes => Ok(None),
            Value::No => Ok(Some(Answer::new(
                Verdict::Skipped,
                statement.evidence(language.pick("the condition does not hold", "条件不成立"), language),
            ))),
            _ => Err(Flaw::WrongType),
        }
    }

    fn answer(&self, question: &Question, position: usize) -> Result<Answer, Flaw> {
        let (value, statement) = self.stated(position)?;
        let is_met = match (&question.expect, value) {
            (Expected::Yes | Expected::No, Value::Yes | Value::No) => {
                (question.expect == Expected::Yes) == (value == Value::Yes)
            }
            (Expected::Quote, Value::Found) | (Expected::Nothing, Value::Nothing) => true,
            (Expected::Quote, Value::Nothing) | (Expected::Nothing, Value::Found) => false,
            (Expected::Number { min, max }, Value::Number(number)) => {
                min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max)
            }
            _ => return Err(Flaw::WrongType),
        };
        let quote = statement.quote().map(|quote| self.output.find(quote).ok_or(Flaw::InventedQuote)).transpose()?;
        match (value, quote) {
            (Value::Nothing, Some(_)) => return Err(Flaw::Contradiction),
            (_, Some(_)) | (Value::No | Value::Nothing | Value::Number(0.0), None) => {}
            (Value::Yes, None) if FORBIDS.is_match(&question.ask) => {}
            (_, None) => return Err(Flaw::NoQuote),
        }
        let language = Language::of(&question.ask);
        let evidence = statement.evidence(&value.describe(language), language);
        let verdict = if is_met { Verdict::Pass } else { Verdict::Fail };
        Ok(Answer { quote: quote.map(Into::into), ..Answer::new(verdict, evidence) })
    }
}

impl Value {
    fn describe(self, language: Language) -> String {
        match self {
            Self::Yes => language.pick("the judge answered yes", "评审回答“是”").into(),
            Self::No => language.pick("the judge answered no", "评审回答“否”").into(),
            Self::Found => language.pick("the judge found such a passage", "评审找到了原文").into(),
            Self::Nothing => language.pick("the judge found no such passage", "评审未找到原文").into(),
            Self::Number(number) => format!("{} {number}", language.pick("the judge answered", "评审回答")),
        }
    }
}

impl Statement {
    fn value(&self) -> Result<Value, Flaw> {
        match text::fold(&self.answer).trim().trim_end_matches(['.', '。']) {
            "yes" | "是" => Ok(Value::Yes),
            "no" | "否" => Ok(Value::No),
            "found" => Ok(Value::Found),
            "none" => Ok(Value::Nothing),
            "unsure" => Err(Flaw::Unsure),
            other => {
                other.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number).ok_or(Flaw::WrongType)
            }
        }
    }

    fn quote(&self) -> Option<&str> {
        self.quote.as_deref().filter(|quote| !quote.trim().is_empty())
    }

    fn evidence(&self, finding: &str, language: Language) -> String {
        match self.reason.trim() {
            "" => finding.into(),
            reason => {
                [finding, language.pick(": ", "："), &reason[..reason.floor_char_boundary(LONGEST_REASON)]].concat()
            }
        }
    }
}
