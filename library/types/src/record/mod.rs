//! The stored records of a run. Reports, comparisons, spans and metrics are all derived from these.
//!
//! The library stores their serialized forms, so a new field needs a default.

mod answers;
mod compacting;
mod label;
mod night;
mod overriding;
mod rubric;
mod run;
mod subset;
mod trial;
mod verdict;

pub use answers::{Answers, Spill, TrialAnswers};
pub use compacting::{Compactor, RubricPool};
pub use label::{Label, LabelVerdict, ResultId};
pub use night::{Alarm, Night, SubjectIds};
pub use rubric::{ProbeBody, ProbeKind, Rubric, RubricCriterion, RubricProbe};
pub use run::{Provenance, Run, RunId, RunResults, Setup, Shard};
pub use subset::Subset;
pub use trial::{Activity, AgentStep, Call, CaseNames, Outcome, Purpose, SampleId, Trial};
pub use verdict::{Answer, Labelled, Labels, Tally, Unscored, Verdict};
