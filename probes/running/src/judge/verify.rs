//! Turns a judge's statements into verdicts, after verifying everything that code can verify.

use std::collections::HashMap;

use specprobe_checks::Expected;
use specprobe_messages::tr;
use specprobe_types::record::{Answer, Unscored, Verdict};
use specprobe_types::text::{self, Language};

use super::form::{CLOSING, DECOY, Questionnaire, id};
use super::inquiry::Inquiry;
use super::material::Part;
use super::quote::Quotable;
use super::reply::{Filled, Statement};

const LONGEST_REASON: usize = 400;

pub(super) type Ruling = Result<Answer, Flaw>;

/// Why a statement gives no verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flaw {
    FailedControl,
    Omitted,
    Contradiction,
    WrongType,
    /// The quote is not in the output.
    InventedQuote,
    /// The quote is not in the other part that the judge names.
    MisplacedQuote,
    /// The judge found a passage, or failed the output against the context or the reference, but gave no quote.
    NoQuote,
    /// The judge affirmed something with neither a quote nor a reason.
    NoEvidence,
    /// The judge answered "unsure". This is the only flaw that a valid judgment can have.
    Unsure,
}

impl Flaw {
    pub fn to_answer(self, language: Language) -> Answer {
        let evidence = match self {
            Self::Unsure => return Answer::unscored(Unscored::JudgeUnsure),
            Self::FailedControl => tr!(judge_failed_control),
            Self::Omitted => tr!(judge_omitted_question),
            Self::Contradiction => tr!(judge_contradicts_itself),
            Self::WrongType => tr!(judge_wrong_type),
            Self::InventedQuote => tr!(judge_invented_quote),
            Self::MisplacedQuote => tr!(judge_misplaced_quote),
            Self::NoQuote => tr!(judge_gave_no_quote),
            Self::NoEvidence => tr!(judge_gave_no_evidence),
        };
        Answer::unscored_with(Unscored::Unverified, evidence.in_language(language))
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
    parts: Vec<(Part, Quotable<'a>)>,
}

/// Returns a ruling for each of the form's inquiries.
pub(super) fn verify(form: &Questionnaire, filled: &Filled) -> Vec<Ruling> {
    let mut statements = HashMap::<_, Vec<_>>::new();
    for statement in &filled.answers {
        statements.entry(text::fold(statement.id.trim())).or_default().push(statement);
    }
    let parts = form.shown.iter().map(|(part, text)| (*part, Quotable::new(text))).collect();
    let verifier = Verifier { statements, parts };
    if !verifier.passes_controls() {
        return vec![Err(Flaw::FailedControl); form.inquiries.len()];
    }
    let rule = |(inquiry, &(condition, own)): (&Inquiry, &(Option<usize>, usize))| {
        let exemption = condition.map_or(Ok(None), |position| verifier.exemption(position, inquiry.language))?;
        exemption.map_or_else(|| verifier.answer(inquiry, own), Ok)
    };
    let mut rulings: Vec<_> = form.inquiries.iter().zip(&form.positions).map(rule).collect();
    void_contradictions(form.inquiries, &mut rulings);
    rulings
}

/// Voids a criterion's answers if the judge says that it is met and also finds it broken.
pub(super) fn void_contradictions(inquiries: &[Inquiry], rulings: &mut [Ruling]) {
    let has = |ruling: &Ruling, verdict| ruling.as_ref().is_ok_and(|answer| answer.verdict == verdict);
    let mut all: Vec<_> = inquiries.iter().zip(rulings).collect();
    for judged in all.chunk_by_mut(|(a, _), (b, _)| a.criterion == b.criterion) {
        let is_met = judged.iter().any(|(inquiry, ruling)| inquiry.is_whole && has(ruling, Verdict::Pass));
        if is_met && judged.iter().any(|(_, ruling)| has(ruling, Verdict::Fail)) {
            judged.iter_mut().for_each(|(_, ruling)| **ruling = Err(Flaw::Contradiction));
        }
    }
}

impl<'a> Verifier<'a> {
    fn stated(&self, position: usize) -> Result<(Value, &'a Statement), Flaw> {
        let all = self.statements.get(&id(position)).ok_or(Flaw::Omitted)?;
        let value = all[0].value();
        if all.iter().any(|other| other.value() != value) { Err(Flaw::Contradiction) } else { Ok((value?, all[0])) }
    }

    /// Checks the control questions. Some answers have no quote to verify, so the reply must show that the judge can
    /// say no and has read the output to its end.
    fn passes_controls(&self) -> bool {
        let Some((_, output)) = self.parts.iter().find(|(part, _)| *part == Part::Output) else { return false };
        let has_read_it = match self.stated(CLOSING) {
            Ok((Value::Found | Value::Nothing, _)) if output.is_blank() => true,
            Ok((Value::Found, statement)) => written(&statement.quote).is_some_and(|quote| output.ends_with(quote)),
            _ => false,
        };
        has_read_it && matches!(self.stated(DECOY), Ok((Value::No, _)))
    }

    /// Finds a statement's quote in the part that it names, or in one of `usual` if it names none.
    fn quoted(&self, statement: &Statement, usual: &[Part]) -> Result<Option<(Part, &'a str)>, Flaw> {
        let Some(quote) = written(&statement.quote) else { return Ok(None) };
        let named = written(&statement.part).map(text::fold);
        // A judge may copy the whole tag, including its seal.
        let named = named.as_ref().and_then(|name| name.split([' ', '<', '>']).find(|word| !word.is_empty()));
        let is_meant = |part: &Part| named.map_or(usual.contains(part), |name| name == part.name());
        let mut meant = self.parts.iter().rev().filter(|(part, _)| is_meant(part));
        let found = meant.find_map(|(part, text)| Some((*part, text.find(quote)?)));
        found.map(Some).ok_or(if is_meant(&Part::Output) { Flaw::InventedQuote } else { Flaw::MisplacedQuote })
    }

    /// Returns a skipped answer if the question's condition does not hold, or `None` if it does.
    fn exemption(&self, position: usize, language: Language) -> Result<Option<Answer>, Flaw> {
        let (value, statement) = self.stated(position)?;
        // A condition is often about the task.
        self.quoted(statement, &[Part::Task, Part::Output])?;
        let finding = language.pick("the condition does not hold", "前提不成立，本条不适用");
        match value {
            Value::Yes => Ok(None),
            Value::No => Ok(Some(Answer::new(Verdict::Skipped, statement.evidence(finding, language)))),
            _ => Err(Flaw::WrongType),
        }
    }

    fn answer(&self, inquiry: &Inquiry, position: usize) -> Ruling {
        let (value, statement) = self.stated(position)?;
        let is_met = match (&inquiry.expect, value) {
            (Expected::Yes | Expected::No, Value::Yes | Value::No) => {
                (inquiry.expect == Expected::Yes) == (value == Value::Yes)
            }
            (Expected::Quote, Value::Found) | (Expected::Nothing, Value::Nothing) => true,
            (Expected::Quote, Value::Nothing) | (Expected::Nothing, Value::Found) => false,
            (Expected::Number { min, max }, Value::Number(number)) => {
                min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max)
            }
            _ => return Err(Flaw::WrongType),
        };
        let quoted = self.quoted(statement, &[Part::Output])?;
        match (value, quoted) {
            (Value::Nothing, Some(_)) => return Err(Flaw::Contradiction),
            (Value::Found, None) => return Err(Flaw::NoQuote),
            (Value::No, None) if !is_met && inquiry.against.is_some() => return Err(Flaw::NoQuote),
            (_, Some(_)) | (Value::No | Value::Nothing | Value::Number(0.0), None) => {}
            (_, None) if written(&statement.reason).is_none() => return Err(Flaw::NoEvidence),
            (_, None) => {}
        }
        let evidence = statement.evidence(&value.describe(inquiry), inquiry.language);
        let mut answer = Answer::new(if is_met { Verdict::Pass } else { Verdict::Fail }, evidence);
        match quoted {
            Some((Part::Output, quote)) => {
                // The unsupported claim is the finding itself, so include it in the evidence.
                if !is_met && inquiry.against.is_some() {
                    answer.evidence += &Part::Output.citing(quote, inquiry.language);
                }
                answer.quote = Some(quote.into());
            }
            Some((part, quote)) => answer.evidence += &part.citing(quote, inquiry.language),
            None => {}
        }
        Ok(answer)
    }
}

impl Value {
    fn describe(self, &Inquiry { language, is_requirement, .. }: &Inquiry) -> String {
        let [yes, no] = if is_requirement {
            ["评审认为符合要求", "评审认为不符合要求"]
        } else {
            ["评审回答“是”", "评审回答“否”"]
        };
        match self {
            Self::Yes => language.pick("the judge answered yes", yes).into(),
            Self::No => language.pick("the judge answered no", no).into(),
            Self::Found => language.pick("the judge found such a passage", "评审发现了这样的内容").into(),
            Self::Nothing => language.pick("the judge found no such passage", "评审没有发现这样的内容").into(),
            Self::Number(number) => format!("{} {number}", language.pick("the judge answered", "评审给出的数字是")),
        }
    }
}

fn written(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.is_empty())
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

    fn evidence(&self, finding: &str, language: Language) -> String {
        let Some(reason) = written(&self.reason) else { return finding.into() };
        [finding, language.pick(": ", "："), &reason[..reason.floor_char_boundary(LONGEST_REASON)]].concat()
    }
}
