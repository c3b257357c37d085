//! Turns a spec into a task for the agent, and the agent's work into a trial that can be compared with others.

use std::sync::Arc;

use specprobe_checks::{Command, Probe};
use specprobe_messages::{UiText, tr};
use specprobe_running::case::PlannedCase;
use specprobe_types::record::{Answer, Rubric, RubricCriterion, Trial, Unscored, Verdict};

use super::state::WorkState;

pub struct Assignment {
    /// The prompt that the policy is given.
    pub task: String,
    /// The test command, then the spec's command probes.
    pub commands: Vec<Command>,
    spec: String,
    case: String,
    /// The criterion `solved`, followed by each criterion that has command probes. Other probes are left out.
    rubric: Arc<Rubric>,
}

impl Assignment {
    pub fn new(case: PlannedCase, test: Command) -> Self {
        let language = case.spec.language();
        let record = |command: &Command| Probe::Command(command.clone()).to_record(language);
        let text = language.pick("Solved: the tests pass with the patch applied", "已解决：应用补丁后测试通过");
        let solved = RubricCriterion {
            id: "solved".into(),
            text: text.into(),
            probes: vec![record(&test)],
            custom: true,
            ..RubricCriterion::default()
        };
        let task = format!("{}\n\n{}`{}`", case.prompt(), language.pick("The tests run with ", "测试命令："), test.run);
        let (mut criteria, mut commands) = (vec![solved.into()], vec![test]);
        for (criterion, probes) in case.asked.rubric.criteria.iter().zip(&case.asked.probes) {
            let own: Vec<_> = Command::among(probes).collect();
            if !own.is_empty() {
                let probes = own.iter().copied().map(record).collect();
                criteria.push(RubricCriterion { probes, custom: true, ..RubricCriterion::clone(criterion) }.into());
                commands.extend(own.into_iter().cloned());
            }
        }
        Self {
            task,
            commands,
            spec: case.spec.id.clone(),
            case: case.case.id.clone(),
            rubric: Arc::new(Rubric { criteria, language, tags: Vec::new() }),
        }
    }

    /// Builds a trial from the outcomes of the last test run. `ending` says why the work stopped, if it is unsolved.
    pub fn trial(&self, repeat: u32, state: &WorkState, ending: &UiText) -> Trial {
        let language = self.rubric.language;
        let mut answers: Vec<_> = state.outcomes.iter().map(|outcome| outcome.to_answer(language)).collect();
        let verdict = Verdict::of_all(answers.iter().map(|answer| answer.verdict));
        if let Some(worst) = answers.iter().find(|answer| answer.verdict == verdict && verdict != Verdict::Pass) {
            answers[0] = Answer {
                evidence: tr!(try_ending_with_evidence, ending, evidence = &worst.evidence).in_language(language),
                ..worst.clone()
            };
        }
        self.trial_of(repeat, state, answers)
    }

    /// Builds an unscored trial for work that stopped before it could succeed or fail.
    pub fn unscored(&self, repeat: u32, state: &WorkState, why: Unscored, reason: &UiText) -> Trial {
        let mut trial = self.trial_of(
            repeat,
            state,
            vec![Answer::unscored_with(why, reason.in_language(self.rubric.language)); self.commands.len()],
        );
        trial.activity.missing = Some(why);
        trial
    }

    fn trial_of(&self, repeat: u32, state: &WorkState, answers: Vec<Answer>) -> Trial {
        let mut answers = answers.into_iter();
        Trial {
            spec: self.spec.clone().into(),
            case: self.case.as_str().into(),
            repeat,
            rubric: self.rubric.clone(),
            answers: self
                .rubric
                .criteria
                .iter()
                .map(|criterion| answers.by_ref().take(criterion.probes.len()).collect())
                .collect(),
            activity: state.ledger.to_activity().into(),
            sample: None,
        }
    }
}
