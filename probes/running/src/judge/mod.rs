//! Answering questions with judge models. A judge states values and quotes; code gives the verdict.

mod form;
mod quote;
mod referral;
mod verify;

use std::sync::{Mutex, PoisonError};

use serde_json::json;
use specprobe_formats::output::{Exchange, Output};
use specprobe_models::{AskError, CallError, Failure, Model, ask_json};
use specprobe_store::Library;
use specprobe_types::record::{Answer, Call, Purpose, Trial, Verdict};
use specprobe_types::{substitute, text};

use self::form::{Filled, Form};
pub use self::referral::{may_need_judge, open_questions};
use specprobe_checks::{Expected, Probe, Question};

use self::verify::{Flaw, verify};
use crate::plan::PlannedCase;

/// One judge, or several who must agree.
pub struct Panel {
    judges: Vec<Box<dyn Model>>,
    cache: Option<Cache>,
}

struct Cache {
    library: Mutex<Library>,
    is_read: bool,
}

/// What a judge is shown.
pub struct Material<'a> {
    pub goal: &'a str,
    pub prompt: &'a str,
    pub output: &'a Output,
}

#[derive(Default)]
pub struct Ruling {
    /// One for each question.
    pub answers: Vec<Answer>,
    pub calls: Vec<Call>,
    /// A judge crashed, could not be reached or is set up wrongly, so asking again later may give verdicts.
    pub outage: Option<CallError>,
}

impl Panel {
    /// Nothing, if there are no judges.
    pub fn new(judges: Vec<Box<dyn Model>>) -> Option<Self> {
        (!judges.is_empty()).then_some(Self { judges, cache: None })
    }

    /// Keeps sound judgments in `library`, and uses those that are there unless `afresh`.
    pub fn cached_in(self, library: Library, afresh: bool) -> Self {
        Self { cache: Some(Cache { library: Mutex::new(library), is_read: !afresh }), ..self }
    }

    /// Puts all the questions to each judge in one call.
    pub fn ask(&self, material: &Material, questions: &[&Question]) -> Ruling {
        let mut ruling = Ruling::default();
        if questions.is_empty() {
            return ruling;
        }
        let form = Form::new(material, questions);
        let opinions: Vec<_> =
            self.judges.iter().map(|judge| self.consult(&**judge, &form, questions, &mut ruling)).collect();
        let agreed = |position: usize| self.agree(opinions.iter().map(|answers| &answers[position]).collect());
        ruling.answers = (0..questions.len()).map(agreed).collect();
        ruling
    }

    /// Answers a trial's open questions in place, and tells of an outage.
    pub fn judge(&self, case: PlannedCase, exchange: &Exchange, trial: &mut Trial) -> Option<CallError> {
        let (questions, places): (Vec<_>, Vec<_>) = open_questions(case, trial).into_iter().unzip();
        let questions: Vec<_> = questions.iter().map(AsRef::as_ref).collect();
        let goal = substitute(&case.spec.goal, &case.case.vars);
        let ruling =
            self.ask(&Material { goal: &goal, prompt: &exchange.prompt, output: &exchange.output }, &questions);
        for (place, answer) in places.into_iter().zip(ruling.answers) {
            *place = answer;
        }
        trial.activity.calls.extend(ruling.calls);
        for ((criterion, probes), answers) in
            case.sheet.rubric.criteria.iter().zip(&case.sheet.probes).zip(&mut trial.answers)
        {
            void_contradiction(&substitute(&criterion.text, &case.case.vars), probes, answers);
        }
        ruling.outage
    }

    fn consult(&self, judge: &dyn Model, form: &Form, questions: &[&Question], ruling: &mut Ruling) -> Vec<Answer> {
        let request = form.request();
        let key = text::digest(json!([judge.identity(), request]).to_string());
        let known = self.cache.as_ref().and_then(|cache| cache.get(&key));
        let is_new = known.is_none();
        let filled = known.map(Ok).unwrap_or_else(|| {
            let asked = ask_json::<Filled>(judge, request);
            ruling.calls.extend(asked.calls.into_iter().map(|call| Call { purpose: Purpose::Judge, ..call }));
            asked.value
        });
        let filled = match filled {
            Ok(filled) => filled,
            Err(error) => return vec![Answer::unscored(explain(error, &mut ruling.outage)); questions.len()],
        };
        let results = verify(form, questions, &filled);
        let is_sound = results.iter().all(|result| matches!(result, Ok(_) | Err(Flaw::Unsure)));
        if let Some(cache) = self.cache.as_ref().filter(|_| is_new && is_sound) {
            cache.put(&key, &filled);
        }
        results.into_iter().map(|result| result.unwrap_or_else(|flaw| Answer::unscored(flaw.to_string()))).collect()
    }

    fn agree(&self, answers: Vec<&Answer>) -> Answer {
        let named = || self.judges.iter().map(|judge| judge.name()).zip(&answers);
        let silent = named().find(|(_, answer)| answer.verdict == Verdict::Unscored);
        match silent {
            Some((name, answer)) if answers.len() > 1 => Answer::unscored(format!("{name}: {}", answer.evidence)),
            _ if answers.iter().all(|answer| answer.verdict == answers[0].verdict) => answers[0].clone(),
            _ => {
                let verdicts: Vec<_> =
                    named().map(|(name, answer)| format!("{} by {name}", answer.verdict.name())).collect();
                Answer::unscored(format!("the judges disagree: {}", verdicts.join(", ")))
            }
        }
    }
}

/// A cache that fails only costs a call; a failing library shows when the trial is stored.
impl Cache {
    fn get(&self, key: &str) -> Option<Filled> {
        let library = self.is_read.then(|| self.library.lock().unwrap_or_else(PoisonError::into_inner))?;
        serde_json::from_str(&library.judgment(key).ok()??).ok()
    }

    fn put(&self, key: &str, filled: &Filled) {
        let library = self.library.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = library.put_judgment(key, &json!(filled).to_string());
    }
}

fn as_question(probe: &Probe) -> Option<&Question> {
    if let Probe::Question(question) = probe { Some(question) } else { None }
}

fn explain(error: AskError, outage: &mut Option<CallError>) -> String {
    let reason = match &error {
        AskError::Call(call) if call.failure == Failure::TooLong => {
            format!("the output is too long for the judge: {call}")
        }
        _ => format!("the judge gave no answer: {error}"),
    };
    if let AskError::Call(call) = error
        && call.failure.may_pass()
    {
        *outage = Some(call);
    }
    reason
}

/// A judge who says that a whole criterion is met, and also finds it broken, has said nothing about it.
fn void_contradiction(criterion: &str, probes: &[Probe], answers: &mut [Answer]) {
    let mut judged: Vec<_> =
        probes.iter().zip(answers).filter_map(|(probe, answer)| Some((as_question(probe)?, answer))).collect();
    let is_whole = |question: &Question| question.expect == Expected::Yes && question.ask.contains(criterion.trim());
    let is_met = judged.iter().any(|(question, answer)| answer.verdict == Verdict::Pass && is_whole(question));
    if is_met && judged.iter().any(|(_, answer)| answer.verdict == Verdict::Fail) {
        judged.iter_mut().for_each(|(_, answer)| **answer = Answer::unscored(Flaw::Contradiction.to_string()));
    }
}
