//! What a model is told of the deliverable that it handed in.

use specprobe_types::record::{Outcome, Trial, Verdict};
use specprobe_types::{Case, Spec};

use crate::prompts;

/// Lists the criteria that failed, with their evidence, and those that nobody could score.
///
/// Evidence can give an answer key away, so for a case that has one only the criteria are named.
pub fn feedback(spec: &Spec, case: &Case, trial: &Trial, may_retry: bool) -> String {
    let (language, has_answer_keys) = (spec.language(), spec.answer_keys(case).next().is_some());
    let failure = |outcome: Outcome| {
        let failed = outcome.answers.iter().filter(|answer| answer.verdict == Verdict::Fail && !has_answer_keys);
        let evidence = failed.flat_map(|answer| [Some(&answer.evidence), answer.quote.as_ref()]).flatten();
        evidence.fold(format!("- {}", outcome.criterion.text), |text, evidence| format!("{text}\n  {evidence}"))
    };
    let with = |verdict| trial.outcomes().filter(move |outcome| outcome.verdict() == verdict);
    let failures = with(Verdict::Fail).map(failure).collect::<Vec<_>>().join("\n");
    let unscored: Vec<_> = with(Verdict::Unscored).map(|outcome| format!("- {}", outcome.criterion.text)).collect();
    let (prompt, criteria) = match (failures.is_empty(), unscored.is_empty()) {
        (false, _) if may_retry => (&prompts::CHAT_FAILED, failures),
        (false, _) => (&prompts::CHAT_FAILED_AGAIN, failures),
        (true, false) => (&prompts::CHAT_UNSCORED, unscored.join("\n")),
        (true, true) if with(Verdict::Pass).next().is_none() => (&prompts::CHAT_UNCHECKED, String::new()),
        (true, true) => (&prompts::CHAT_PASSED, String::new()),
    };
    prompt.fill(language, &[("criteria", &criteria)])
}
