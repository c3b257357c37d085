//! Answering questions with judge models. A judge states values and quotes; code gives the verdict.

mod form;
mod quote;
mod referral;
mod verify;

use serde_json::json;
use specprobe_checks::{Expected, Probe, Question};
use specprobe_messages::tr;
use specprobe_models::{AskError, CallError, Failure, Model, ask_json};
use specprobe_types::record::{Answer, Call, Purpose, Unscored, Verdict};
use specprobe_types::{Template, Vars, text};

pub use self::form::Material;
use self::form::{Filled, Questionnaire};
pub use self::referral::{is_for_judge, may_need_judge};
use self::verify::{Flaw, verify};
use crate::grader::{Grader, Grades, OpenProbe, Submission};

/// The version of what a judge is sent, and of how its reply is verified. Raise it with any change to either that
/// may change a verdict: stored runs are then judged again before they are compared.
pub const PROMPT_VERSION: u32 = 1;

/// One judge, or several who must agree.
pub struct Panel {
    judges: Vec<Box<dyn Model>>,
    cache: Option<Box<dyn JudgmentCache>>,
}

/// Keeps judges' sound replies, by a digest of the judge and the whole request. A cache that fails only costs a call.
pub trait JudgmentCache: Send + Sync {
    fn get(&self, key: &str) -> Option<String>;

    fn put(&self, key: &str, reply: &str);
}

impl Grader for Panel {
    fn takes(&self, probe: &Probe) -> bool {
        is_for_judge(probe)
    }

    fn grade(&self, Submission { spec, case, sample, .. }: Submission, probes: &[OpenProbe]) -> Grades {
        let questions: Vec<_> = probes.iter().map(|&open| referral::question(open, &case.vars)).collect();
        let questions: Vec<_> = questions.iter().map(AsRef::as_ref).collect();
        let mut grades = self.ask(&Material { goal: &Template(&spec.goal).fill(&case.vars), sample }, &questions);
        let mut answers = grades.answers.iter_mut();
        for of_criterion in probes.chunk_by(|a, b| a.criterion.id == b.criterion.id) {
            void_contradiction(of_criterion, answers.by_ref(), &case.vars);
        }
        grades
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

    /// Puts all the questions to each judge in one call.
    pub fn ask(&self, material: &Material, questions: &[&Question]) -> Grades {
        let mut grades = Grades::default();
        let form = Questionnaire::new(material, questions);
        let opinions: Vec<_> =
            self.judges.iter().map(|judge| self.consult(&**judge, &form, questions, &mut grades)).collect();
        let agreed = |position: usize| self.agree(opinions.iter().map(|answers| &answers[position]).collect());
        grades.answers = (0..questions.len()).map(agreed).collect();
        grades
    }

    fn consult(
        &self,
        judge: &dyn Model,
        form: &Questionnaire,
        questions: &[&Question],
        grades: &mut Grades,
    ) -> Vec<Answer> {
        let request = form.request();
        let key = text::digest(json!([judge.identity(), request]).to_string());
        let known = self.cache.as_ref().and_then(|cache| serde_json::from_str(&cache.get(&key)?).ok());
        let is_new = known.is_none();
        let filled = known.map(Ok).unwrap_or_else(|| {
            let asked = ask_json::<Filled>(judge, request);
            grades.calls.extend(asked.calls.into_iter().map(|call| Call { purpose: Purpose::Judge, ..call }));
            asked.value
        });
        let filled = match filled {
            Ok(filled) => filled,
            Err(error) => return vec![failure(error, &mut grades.outage); questions.len()],
        };
        let results = verify(form, questions, &filled);
        let is_sound = results.iter().all(|result| matches!(result, Ok(_) | Err(Flaw::Unsure)));
        if let Some(cache) = self.cache.as_ref().filter(|_| is_new && is_sound) {
            cache.put(&key, &json!(filled).to_string());
        }
        results.into_iter().map(|result| result.unwrap_or_else(Answer::from)).collect()
    }

    fn agree(&self, answers: Vec<&Answer>) -> Answer {
        let named = || self.judges.iter().map(|judge| judge.name()).zip(&answers);
        match named().find(|(_, answer)| answer.verdict == Verdict::Unscored) {
            Some((judge, &answer)) if answers.len() > 1 => {
                Answer { evidence: tr!(judge_named_reason, judge, reason = &answer.evidence).into(), ..answer.clone() }
            }
            _ if answers.iter().all(|answer| answer.verdict == answers[0].verdict) => answers[0].clone(),
            _ => {
                let verdicts =
                    named().map(|(judge, answer)| tr!(judge_verdict_by, judge, verdict = answer.verdict.name()));
                let verdicts = verdicts.map(String::from).collect::<Vec<_>>().join(", ");
                Answer::unscored_with(Unscored::JudgesDisagree, tr!(judges_disagree, verdicts))
            }
        }
    }
}

/// Returns the answer of a judge who gave no usable reply, and notes the error in `outage` if a retry may work.
fn failure(error: AskError, outage: &mut Option<CallError>) -> Answer {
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
    Answer::unscored_with(Unscored::JudgeFailed, evidence)
}

/// Voids one criterion's answers if the judge says that it is met and also finds it broken.
fn void_contradiction<'a>(probes: &[OpenProbe], answers: impl Iterator<Item = &'a mut Answer>, vars: &Vars) {
    let criterion = Template(&probes[0].criterion.text).fill(vars);
    let asked = |(open, answer): (&OpenProbe, &'a mut Answer)| {
        let Probe::Question(question) = open.probe else { return None };
        Some((question.expect == Expected::Yes && question.ask.contains(criterion.trim()), answer))
    };
    let mut judged: Vec<_> = probes.iter().zip(answers).filter_map(asked).collect();
    let is_met = judged.iter().any(|(is_whole, answer)| *is_whole && answer.verdict == Verdict::Pass);
    if is_met && judged.iter().any(|(_, answer)| answer.verdict == Verdict::Fail) {
        judged.iter_mut().for_each(|(_, answer)| **answer = Flaw::Contradiction.into());
    }
}
