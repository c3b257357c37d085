//! Estimates the tokens that judging would use, for a dry run.

use specprobe_checks::Probe;
use specprobe_models::estimate_tokens;
use specprobe_types::Sample;
use specprobe_types::record::{Call, Purpose, Trial};

use super::form::{Questionnaire, Round};
use super::inquiry::with_inquiries;
use super::referral::is_for_judge;
use crate::case::PlannedCase;
use crate::grader::{Grader, Grades, OpenProbe, Submission};

/// The approximate number of tokens that a judge writes per answer, including its quote or reason.
const TOKENS_AN_ANSWER: u64 = 25;

/// A grader that records the call that a judge would get, and gives no answers.
struct DryJudge;

/// Estimates the input and output tokens of one judge's first call for a trial. Both are 0 if there is nothing to ask.
pub fn estimate(case: PlannedCase, trial: &Trial, sample: &Sample) -> [u64; 2] {
    let mut trial = Trial { activity: Default::default(), ..trial.clone() };
    case.grade(&DryJudge, sample, &mut trial);
    let call = trial.activity.calls.pop().unwrap_or_default();
    [call.input_tokens, call.output_tokens].map(Option::unwrap_or_default)
}

impl Grader for DryJudge {
    fn takes(&self, probe: &Probe) -> bool {
        is_for_judge(probe)
    }

    fn grade(&self, submission: Submission, probes: &[OpenProbe]) -> Grades {
        let call = with_inquiries(submission, probes, |material, inquiries| {
            let form = Questionnaire::new(material, inquiries, Round::First);
            let request = form.request();
            let texts = request.system.as_deref().into_iter().chain(request.messages.iter().map(|said| said.text()));
            Call {
                purpose: Purpose::Judge,
                input_tokens: Some(texts.map(estimate_tokens).sum()),
                output_tokens: Some(TOKENS_AN_ANSWER * form.answers() as u64),
                ..Call::default()
            }
        });
        Grades { calls: vec![call], ..Grades::default() }
    }
}
