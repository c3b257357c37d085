//! Answering questions with judge models. A judge states values and quotes; code gives the verdict.

mod basis;
mod cache;
mod counts;
mod estimate;
mod form;
mod inquiry;
mod material;
mod quote;
mod referral;
mod reply;
mod verify;

use serde_json::json;
use specprobe_checks::{Probe, Question};
use specprobe_messages::{Language, UiText, tr};
use specprobe_models::{AskError, CallError, Failure, Model, Retry, ask_as_described};
use specprobe_types::record::{Answer, Call, Purpose, Unscored, Verdict};

pub use self::cache::JudgmentCache;
use self::cache::Remembered;
pub use self::estimate::estimate;
use self::form::{Questionnaire, Round};
use self::inquiry::{Inquiry, with_inquiries};
pub use self::material::Material;
pub use self::referral::{is_for_judge, may_need_judge};
use self::reply::Filled;
use self::verify::{Flaw, Ruling, verify, void_contradictions};
use crate::grader::{Grader, Grades, OpenProbe, Submission};

/// The version of what a judge is sent, and of how its reply is verified. Raise it with any change to either that
/// may change a verdict: stored runs are then judged again before they are compared.
pub const PROMPT_VERSION: u32 = 4;

/// One judge, or several who must agree.
pub struct Panel {
    judges: Vec<Box<dyn Model>>,
    cache: Option<Box<dyn JudgmentCache>>,
}

impl Grader for Panel {
    fn takes(&self, probe: &Probe) -> bool {
        // An assertion's scripts must first say what the judge is to see.
        is_for_judge(probe) && !matches!(probe, Probe::Assertion(_))
    }

    fn grade(&self, submission: Submission, probes: &[OpenProbe]) -> Grades {
        with_inquiries(submission, probes, |material, inquiries| self.inquire(material, inquiries, Round::First))
    }
}

impl Panel {
    /// Returns `None` if there are no judges.
    pub fn new(judges: Vec<Box<dyn Model>>) -> Option<Self> {
        (!judges.is_empty()).then_some(Self { judges, cache: None })
    }

    pub fn cached_in(self, cache: Box<dyn JudgmentCache>) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Lists the model that was last asked of each judge, with the one that answered. Cached replies are that one's.
    pub fn last_served(&self) -> impl Iterator<Item = [String; 2]> {
        self.judges.iter().filter_map(|judge| cache::last_served(self.cache.as_deref()?, &judge.identity()))
    }

    /// Puts all the questions to each judge in exactly one call. A flawed answer is unscored.
    pub fn ask(&self, material: &Material, questions: &[&Question]) -> Grades {
        let inquiries: Vec<_> = questions.iter().map(|question| Inquiry::new(question)).collect();
        self.inquire(material, &inquiries, Round::Only)
    }

    /// Leaves unscored, with no call, what compares the output with a part that the sample does not have.
    fn inquire(&self, material: &Material, inquiries: &[Inquiry], round: Round) -> Grades {
        let lack = |inquiry: &Inquiry| {
            inquiry.against.filter(|&basis| !material.may_hold(basis)).map(|basis| basis.lack(inquiry.language))
        };
        let lacks: Vec<_> = inquiries.iter().map(lack).collect();
        let asked: Vec<_> =
            inquiries.iter().zip(&lacks).filter(|(_, lack)| lack.is_none()).map(|(it, _)| it.clone()).collect();
        let grades = if asked.is_empty() { Grades::default() } else { self.poll(material, &asked, round) };
        let mut judged = grades.answers.into_iter();
        Grades { answers: lacks.into_iter().filter_map(|lack| lack.or_else(|| judged.next())).collect(), ..grades }
    }

    fn poll(&self, material: &Material, inquiries: &[Inquiry], round: Round) -> Grades {
        let mut grades = Grades::default();
        let form = Questionnaire::new(material, inquiries, round);
        let opinions: Vec<_> =
            self.judges.iter().map(|judge| self.consult(&**judge, material, &form, &mut grades)).collect();
        let agreed = |position: usize| {
            self.agree(opinions.iter().map(|answers| &answers[position]).collect(), inquiries[position].language)
        };
        grades.answers = (0..inquiries.len()).map(agreed).collect();
        grades
    }

    /// Gets one judge's answers. After a first round, it is asked once more where an answer was flawed, or where it
    /// lacked a part to be sure.
    fn consult(
        &self,
        judge: &dyn Model,
        material: &Material,
        form: &Questionnaire,
        grades: &mut Grades,
    ) -> Vec<Answer> {
        let mut rulings = match self.call(judge, form, grades) {
            Ok(rulings) => rulings,
            Err(answer) => return vec![answer; form.inquiries.len()],
        };
        let is_open =
            |ruling: &Ruling| matches!(ruling, Err(flaw) if *flaw != Flaw::Unsure || !form.withheld.is_empty());
        let open = form.inquiries.iter().cloned().zip(&mut rulings).filter(|(_, ruling)| is_open(ruling));
        let (again, places): (Vec<_>, Vec<_>) = open.unzip();
        if form.round == Round::First && !again.is_empty() {
            let second = self.call(judge, &Questionnaire::new(material, &again, Round::Second), grades);
            let second = second.unwrap_or_else(|answer| vec![Ok(answer); again.len()]);
            places.into_iter().zip(second).for_each(|(place, ruling)| *place = ruling);
            void_contradictions(form.inquiries, &mut rulings);
        }
        let answer =
            |(ruling, inquiry): (Ruling, &Inquiry)| ruling.unwrap_or_else(|flaw| flaw.to_answer(inquiry.language));
        rulings.into_iter().zip(form.inquiries).map(answer).collect()
    }

    /// Has a judge fill in a form, unless its reply is cached. The error is the answer of one who gave no usable reply.
    fn call(&self, judge: &dyn Model, form: &Questionnaire, grades: &mut Grades) -> Result<Vec<Ruling>, Answer> {
        let request = form.request();
        let cached = self.cache.as_deref().map(|cache| Remembered::new(cache, judge, &request));
        if let Some(known) = cached.as_ref().and_then(|cached| serde_json::from_str(&cached.reply()?).ok()) {
            return Ok(verify(form, &known));
        }
        let retry = if form.round == Round::Only { Retry::Never } else { Retry::Allowed };
        let asked = ask_as_described::<Filled>(judge, request, retry);
        let last_call = asked.calls.last().cloned().unwrap_or_default();
        grades.calls.extend(asked.calls.into_iter().map(|call| Call { purpose: Purpose::Judge, ..call }));
        let language = form.inquiries.first().map(|inquiry| inquiry.language).unwrap_or_default();
        let filled = asked.value.map_err(|error| failure(error, language, &mut grades.outage))?;
        let rulings = verify(form, &filled);
        let is_sound = rulings.iter().all(|ruling| matches!(ruling, Ok(_) | Err(Flaw::Unsure)));
        if let Some(cached) = cached {
            cached.keep(&last_call, is_sound.then(|| json!(filled).to_string()));
        }
        Ok(rulings)
    }

    fn agree(&self, answers: Vec<&Answer>, language: Language) -> Answer {
        let named = || self.judges.iter().map(|judge| judge.name()).zip(&answers);
        match named().find(|(_, answer)| answer.verdict == Verdict::Unscored) {
            Some((judge, &answer)) if answers.len() > 1 => Answer {
                evidence: tr!(judge_named_reason, judge, reason = answer.shown()).in_language(language),
                ..answer.clone()
            },
            _ if answers.iter().all(|answer| answer.verdict == answers[0].verdict) => answers[0].clone(),
            _ => {
                let verdicts = named().map(|(judge, answer)| {
                    tr!(judge_verdict_by, judge, verdict = tr!(verdict_word, verdict = answer.verdict.name()))
                });
                let evidence = tr!(judges_disagree, verdicts = UiText::clauses(verdicts));
                Answer::unscored_with(Unscored::JudgesDisagree, evidence.in_language(language))
            }
        }
    }
}

/// Returns the answer of a judge who gave no usable reply, and notes the error in `outage` if a retry may work.
fn failure(error: AskError, language: Language, outage: &mut Option<CallError>) -> Answer {
    let cause = error.message();
    let evidence = match &error {
        AskError::Call(call) if call.failure == Failure::TooLong => tr!(judge_output_too_long, cause),
        _ => tr!(judge_gave_no_answer, cause),
    };
    if let AskError::Call(call) = error
        && call.failure.is_resumable()
    {
        *outage = Some(call);
    }
    Answer::unscored_with(Unscored::JudgeFailed, evidence.in_language(language))
}
