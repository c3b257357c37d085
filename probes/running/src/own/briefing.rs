//! Shows a judge each sample as a promptfoo assertion sees it: after its transforms, and with its context.

use std::borrow::Cow;

use specprobe_assertions::Assessed;
use specprobe_checks::Probe;
use specprobe_types::Sample;
use specprobe_types::record::{Answer, Unscored};

use super::graders::OwnGraders;
use crate::grader::{Grader, Grades, OpenProbe, Submission};
use crate::judge::is_for_judge;

/// Wraps a judge so that it also accepts promptfoo assertions.
pub struct Briefed<'a> {
    pub judge: &'a dyn Grader,
    pub own: &'a OwnGraders,
}

/// The probes that see the same sample, each with its position. They go to the judge in one call.
type Group<'a> = (Cow<'a, Sample>, Vec<(usize, Cow<'a, Probe>)>);

impl Grader for Briefed<'_> {
    fn takes(&self, probe: &Probe) -> bool {
        is_for_judge(probe)
    }

    fn grade(&self, submission: Submission, probes: &[OpenProbe]) -> Grades {
        let mut grades = Grades::from_iter(probes.iter().map(|_| Answer::unscored(Unscored::NotJudged)));
        let (mut assessor, mut groups) = (self.own.scripts.assessor(submission), Vec::<Group>::new());
        for (position, open) in probes.iter().enumerate() {
            let (seen, probe) = match open.probe {
                Probe::Assertion(assertion) => match assessor.assess(assertion, &mut grades.outage) {
                    Assessed::Open(question, seen) => (Cow::Owned(*seen), Cow::Owned(Probe::Question(question.into()))),
                    Assessed::Answered(answer) => {
                        grades.answers[position] = answer;
                        continue;
                    }
                },
                other => (Cow::Borrowed(submission.sample), Cow::Borrowed(other)),
            };
            match groups.iter_mut().find(|(sample, _)| *sample == seen) {
                Some((_, group)) => group.push((position, probe)),
                None => groups.push((seen, vec![(position, probe)])),
            }
        }
        for (sample, group) in &groups {
            if grades.outage.is_some() {
                break;
            }
            let open: Vec<_> = group.iter().map(|(position, probe)| OpenProbe { probe, ..probes[*position] }).collect();
            let Grades { answers, calls, outage } = self.judge.grade(Submission { sample, ..submission }, &open);
            group.iter().zip(answers).for_each(|((position, _), answer)| grades.answers[*position] = answer);
            grades.calls.extend(calls);
            grades.outage = outage;
        }
        grades
    }
}
