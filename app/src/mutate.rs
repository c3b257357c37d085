//! The job that tests a spec's checks, by damaging an output that passes them.

use specprobe_messages::tr;
use specprobe_running::mutate::Mutation;
use specprobe_running::own::Roster;
use specprobe_types::Sample;
use specprobe_types::record::{Answer, ProbeKind, RubricProbe, Verdict};

use crate::error::{Error, Result, Status};
use crate::job::Job;
use crate::runs::given::GivenOutput;

#[derive(Clone, Debug)]
pub struct MutateOutputRequest {
    /// A file, or an id in the library.
    pub spec: String,
    pub case: Option<String>,
    pub constraints: bool,
    /// An output that passes the spec's checks.
    pub output: GivenOutput,
    /// The share of the damaged outputs that must be caught.
    pub min_caught: f64,
}

#[derive(Debug)]
pub struct MutateOutputOutcome {
    pub status: Status,
    pub mutation: Mutation,
}

impl Job {
    pub fn mutate_output(&self, request: MutateOutputRequest) -> Result<MutateOutputOutcome> {
        let plan = self.plan(&request.spec, request.constraints)?;
        let (case, sample) = self.read_given(request.output, &plan, request.case.as_deref())?;
        let roster = Roster::of(std::slice::from_ref(&plan));
        let graders = self.start_graders(&roster, None, self.secrets([]))?;
        let score = |sample: &Sample| self.score_by_code(case, sample, &graders);
        let good = score(&sample)?;
        if let Some(failed) = good.outcomes().find(|outcome| outcome.verdict() == Verdict::Fail) {
            let message = tr!(mutate_output_fails, criterion = &failed.criterion.text);
            return Err(Error::bad_input(message, tr!(mutate_output_fails_help)));
        }
        let mutation = Mutation::of(case, &sample, &good, score)?;
        let is_graded =
            |(probe, answer): (&RubricProbe, &Answer)| probe.kind == ProbeKind::Grader && answer.verdict.is_scored();
        if mutation.alterations.is_empty() && !good.outcomes().flat_map(|outcome| outcome.probes()).any(is_graded) {
            return Err(Error::nothing_to_do(tr!(mutate_no_checks), tr!(mutate_no_checks_help)));
        }
        let is_weak = mutation.share_caught().unwrap_or(0.0) < request.min_caught;
        let has_idle_check = mutation.alterations.iter().any(|altered| !altered.changed_verdict);
        let status = if is_weak || has_idle_check { Status::GateFailed } else { Status::Done };
        Ok(MutateOutputOutcome { status, mutation })
    }
}
