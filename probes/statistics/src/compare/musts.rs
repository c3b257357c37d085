//! The failures of criteria that must always hold.

use serde::{Serialize, Serializer};
use specprobe_types::record::{Answer, RubricCriterion, Trial, Verdict};

/// One output's failure of a `must`. Failures can be numerous, so evidence is read on demand.
#[derive(Clone, Debug)]
pub struct MustFailure {
    pub trial: Trial,
    /// The criterion's position in the trial's rubric.
    position: usize,
}

pub fn must_failures(trials: &[Trial]) -> impl Iterator<Item = MustFailure> {
    trials.iter().flat_map(|trial| {
        let failed = trial.outcomes().enumerate().filter(|(_, it)| it.criterion.must && it.verdict() == Verdict::Fail);
        failed.map(|(position, _)| MustFailure { trial: trial.clone(), position })
    })
}

impl MustFailure {
    pub fn criterion(&self) -> &RubricCriterion {
        self.trial.outcome(self.position).criterion
    }

    /// Reads the deciding answer, and how the criterion was interpreted.
    pub fn evidence(&self) -> (Answer, Option<String>) {
        let trial = self.trial.with_evidence();
        let outcome = trial.outcome(self.position);
        (outcome.deciding().expect("a failure has an answer").clone(), outcome.reading().map(Into::into))
    }
}

impl Serialize for MustFailure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            spec: &'a str,
            case: &'a str,
            repeat: u32,
            criterion: &'a str,
            text: &'a str,
            #[serde(flatten)]
            answer: Answer,
            #[serde(skip_serializing_if = "Option::is_none")]
            reading: Option<String>,
        }
        let ((spec, case, repeat), (answer, reading)) = (self.trial.name(), self.evidence());
        let RubricCriterion { id: criterion, text, .. } = self.criterion();
        Fields { spec, case, repeat, criterion, text, answer, reading }.serialize(serializer)
    }
}
