//! Reading a conversation turn by turn, with one call to the judge for each.

use specprobe_checks::Question;
use specprobe_formats::transcript::Logged;
use specprobe_messages::tr;
use specprobe_models::{CallError, Failure};
use specprobe_running::case::PlannedCase;
use specprobe_running::judge::{Material, Panel};
use specprobe_types::Template;
use specprobe_types::record::{Answer, ProbeKind, Unscored, Verdict};

use super::briefings::Briefings;
use super::questions::{binding_question, open_question};
use super::result::{DriftKind, DriftResult};
use super::rules::{Binding, Breach, breaches, rules};
use super::turns::{Saying, sample, sayings};

pub struct Conversation<'a> {
    case: PlannedCase<'a>,
    messages: &'a [Logged],
    sayings: Vec<Saying<'a>>,
    briefings: Briefings<'a>,
}

/// A question about one turn, and the breach that it is to confirm, if any.
struct Inquiry<'a> {
    kind: DriftKind,
    question: Question,
    breach: Option<&'a Breach<'a>>,
}

/// Who answers the questions.
enum Judge<'a> {
    Panel(&'a Panel),
    /// There is none, or it cannot be reached. Every question gets this answer.
    Absent(Answer),
}

impl<'a> Conversation<'a> {
    /// `case` comes from a plan that probes the constraints too.
    pub fn new(case: PlannedCase<'a>, messages: &'a [Logged]) -> Self {
        Self { case, messages, sayings: sayings(messages), briefings: Briefings::new(case, messages) }
    }

    pub fn turns(&self) -> usize {
        self.sayings.last().map_or(0, |saying| saying.turn)
    }

    /// Returns the last turn that was written under another version of the spec, if any was.
    pub fn last_outdated_turn(&self) -> Option<usize> {
        self.sayings.iter().rfind(|saying| self.briefings.outdated_at(saying.index).is_some()).map(|saying| saying.turn)
    }

    /// Calls `advance` after each turn. Fails only if a judge is set up wrongly.
    pub fn examine(&self, panel: Option<&Panel>, advance: impl Fn()) -> Result<Vec<DriftResult>, CallError> {
        let rules = rules(self.case);
        let breaches = breaches(self.case, &rules, &self.sayings, &self.briefings);
        let mut results = DriftKind::ALL.map(|kind| {
            let checks = rules.iter().filter(|rule| rule.kind == kind).count();
            let has_question = open_question(kind, self.case, self.messages, |_| true).is_some();
            let verdict = if checks > 0 || has_question { Verdict::Pass } else { Verdict::Skipped };
            DriftResult { kind, verdict, first: None, checks, unscored: None }
        });
        let mut judge = panel.map_or(Judge::Absent(Answer::unscored(Unscored::NoJudge)), Judge::Panel);
        let mut later = &breaches[..];
        for turn in self.sayings.chunk_by(|a, b| a.turn == b.turn) {
            let own = later.split_off(..later.partition_point(|breach| breach.saying.turn <= turn[0].turn));
            let mut inquiries = self.settle(own.unwrap_or_default(), &judge, &mut results);
            let is_in_force = |line: &str| self.briefings.was_in_force(line, turn[0].index);
            inquiries.extend(DriftKind::ALL.into_iter().filter_map(|kind| {
                Some(Inquiry {
                    kind,
                    question: open_question(kind, self.case, self.messages, is_in_force)?,
                    breach: None,
                })
            }));
            inquiries.retain(|inquiry| results[inquiry.kind as usize].first.is_none());
            for (inquiry, answer) in inquiries.iter().zip(self.ask(&mut judge, turn, &inquiries)?) {
                inquiry.record(answer, turn, &mut results[inquiry.kind as usize]);
            }
            advance();
        }
        Ok(results.into())
    }

    /// Records the breaches that need no judge, and returns a question for each rule that may not bind this turn.
    fn settle<'b>(&self, breaches: &'b [Breach<'b>], judge: &Judge, results: &mut [DriftResult]) -> Vec<Inquiry<'b>> {
        let mut inquiries = Vec::new();
        for breach @ Breach { rule, binding, .. } in breaches {
            // Words in a request are a weaker sign than a judge's reading, and asking costs no further call.
            if *binding == Binding::Certain || *binding == Binding::Likely && matches!(judge, Judge::Absent(_)) {
                breach.record(&mut results[rule.kind as usize]);
            } else {
                // The judge's form asks equal questions once.
                let question = binding_question(rule, self.case);
                inquiries.push(Inquiry { kind: rule.kind, question, breach: Some(breach) });
            }
        }
        inquiries
    }

    fn ask(&self, judge: &mut Judge, turn: &[Saying], inquiries: &[Inquiry]) -> Result<Vec<Answer>, CallError> {
        let panel = match judge {
            Judge::Panel(panel) if !inquiries.is_empty() => panel,
            Judge::Panel(_) => return Ok(Vec::new()),
            Judge::Absent(answer) => return Ok(vec![answer.clone(); inquiries.len()]),
        };
        let goal = Template(&self.case.spec.goal).fill(&self.case.case.vars);
        let sample = sample(self.messages, &self.sayings, turn);
        let questions: Vec<_> = inquiries.iter().map(|inquiry| &inquiry.question).collect();
        let mut grades = panel.ask(&Material { goal: &goal, sample: &sample, reference: "" }, &questions);
        for answer in grades.answers.iter_mut().filter(|answer| answer.verdict == Verdict::Unscored) {
            answer.evidence = tr!(drift_unscored_at_turn, turn = turn[0].turn, evidence = answer.shown())
                .in_language(self.case.asked.rubric.language);
        }
        match grades.outage {
            Some(error) if error.failure == Failure::Setup => return Err(error),
            Some(error) if error.failure.is_general() || error.failure == Failure::Unavailable => {
                let why = grades.answers.iter().find(|answer| answer.verdict == Verdict::Unscored);
                *judge = Judge::Absent(why.cloned().unwrap_or(Answer::unscored(Unscored::JudgeFailed)));
            }
            _ => {}
        }
        Ok(grades.answers)
    }
}

impl Inquiry<'_> {
    fn record(&self, answer: Answer, turn: &[Saying], result: &mut DriftResult) {
        match (answer.verdict, self.breach) {
            (Verdict::Fail, Some(breach)) => breach.record(result),
            (Verdict::Fail, None) => {
                let quoted = turn.iter().find(|saying| answer.quote.iter().any(|quote| saying.text.contains(quote)));
                result.found(quoted.unwrap_or(&turn[0]).drift(ProbeKind::Question, None, &answer));
            }
            (Verdict::Unscored, _) => result.left_open(answer),
            (Verdict::Pass | Verdict::Skipped, _) => {}
        }
    }
}

impl Breach<'_> {
    /// Records it once the rule is known to bind the saying.
    fn record(&self, result: &mut DriftResult) {
        match self.answer.verdict {
            Verdict::Unscored => result.left_open(self.answer.clone()),
            _ => result.found(self.saying.drift(ProbeKind::Check, Some(&self.rule.text), &self.answer)),
        }
    }
}
