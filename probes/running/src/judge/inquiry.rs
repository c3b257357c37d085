//! A question in the form that is put to a judge.

use specprobe_checks::{Basis, Expected, Probe, Question};
use specprobe_types::Template;
use specprobe_types::record::Verdict;
use specprobe_types::text::Language;

use super::basis::with_given_context;
use super::material::{Material, Part};
use super::referral;
use crate::grader::{OpenProbe, Submission};

/// The prefixes of the extra questions that version 0.1 wrote to probes files. Those questions could fail an output
/// that met the requirement, so the requirement itself is asked instead.
const EXTRA_LEADS: [(&str, Expected); 4] = [
    ("Quote the passage of the output that best shows that it meets this requirement: ", Expected::Quote),
    ("请引用输出中最能体现以下要求的原文：", Expected::Quote),
    ("Quote a passage of the output that breaks this requirement, if there is one: ", Expected::Nothing),
    ("如果输出中有违反以下要求的内容，请引用原文：", Expected::Nothing),
];
/// The start of a remark that version 0.1 appended to a requirement. It is removed because it was untrue if a check had
/// failed.
const REMARKS: [&str; 2] = [" (Code checks these, so take them as met: ", "（以下由程序检查，请视为已满足："];

#[derive(Clone)]
pub(super) struct Inquiry<'a> {
    /// A question, or a bare requirement.
    pub text: String,
    pub is_requirement: bool,
    pub expect: Expected,
    pub when: Option<String>,
    pub against: Option<Basis>,
    pub language: Language,
    /// The id of the criterion that the question belongs to, if any.
    pub criterion: Option<&'a str>,
    /// Whether the question asks if the whole criterion is met.
    pub is_whole: bool,
    /// The descriptions of that criterion's answered checks, each with whether it passed.
    pub checks: Vec<(String, bool)>,
}

impl<'a> Inquiry<'a> {
    pub fn new(question: &Question) -> Self {
        let requirement = requirement(question);
        Self {
            text: requirement.unwrap_or(&question.ask).into(),
            is_requirement: requirement.is_some(),
            expect: if requirement.is_some() { Expected::Yes } else { question.expect.clone() },
            when: question.when.clone(),
            against: question.against,
            language: Language::of(&question.ask),
            criterion: None,
            is_whole: false,
            checks: Vec::new(),
        }
    }

    fn of_probe(open: OpenProbe<'a>, submission: &Submission) -> Self {
        let vars = &submission.case.vars;
        let inquiry = Self::new(&referral::question(open, vars));
        let is_beside = |(other, _): &&(OpenProbe, Verdict)| {
            other.criterion.id == open.criterion.id && matches!(other.probe, Probe::Check(_))
        };
        let checks = submission.settled.iter().filter(is_beside);
        let checks = checks.map(|(check, verdict)| (check.probe.describe(inquiry.language), *verdict == Verdict::Pass));
        Self {
            criterion: Some(&open.criterion.id),
            is_whole: inquiry.expect == Expected::Yes
                && inquiry.text.contains(Template(&open.criterion.text).fill(vars).trim()),
            checks: checks.collect(),
            ..inquiry
        }
    }

    /// Guesses whether a judge needs `part` to answer this question.
    pub fn may_need(&self, part: Part) -> bool {
        self.against.map(Part::from) == Some(part) || self.texts().any(|text| part.may_bear_on(text))
    }

    /// Returns the text of the question and of its condition.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.text.as_str()).chain(self.when.as_deref())
    }
}

/// Calls `ask` with the material to show a judge for a submission, and one inquiry per probe.
pub(super) fn with_inquiries<T>(
    submission: Submission,
    probes: &[OpenProbe],
    ask: impl FnOnce(&Material, &[Inquiry]) -> T,
) -> T {
    let Submission { spec, case, sample, .. } = submission;
    let inquiries: Vec<_> = probes.iter().map(|&open| Inquiry::of_probe(open, &submission)).collect();
    let keys = spec.answer_keys(case).filter(|(_, value)| !value.trim().is_empty());
    let keys: Vec<_> = keys.map(|(name, value)| format!("{name}: {value}")).collect();
    let sample = &with_given_context(sample, case);
    ask(&Material { goal: &Template(&spec.goal).fill(&case.vars), sample, reference: &keys.join("\n") }, &inquiries)
}

/// Extracts the requirement from a question that specprobe generated. It matches on the wording, which is all that a
/// probes file or a stored run keeps.
fn requirement(question: &Question) -> Option<&str> {
    let after = |lead: &str, expect: &Expected| question.ask.strip_prefix(lead).filter(|_| *expect == question.expect);
    let direct = [Language::English, Language::Chinese].map(|language| Question::direct("", language));
    let rest = direct.iter().find_map(|direct| after(&direct.ask, &direct.expect));
    let rest = rest.or_else(|| EXTRA_LEADS.iter().find_map(|(lead, expect)| after(lead, expect)))?;
    Some(REMARKS.iter().find_map(|remark| rest.split_once(remark)).map_or(rest, |(requirement, _)| requirement))
}
