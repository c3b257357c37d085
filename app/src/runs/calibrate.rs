//! `calibrate`: measuring judges against people's labels.

use std::convert::Infallible;
use std::path::PathBuf;

use serde::Serialize;
use specprobe_messages::tr;
use specprobe_running::calibrate::{Calibration, Labels};
use specprobe_running::engine::Halt;
use specprobe_types::text::slashed;

use super::model_set::{CallOptions, CallTracker, ModelSet, halt_error};
use crate::error::{Error, Result, Status};
use crate::host::Notice;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct CalibrateRequest {
    /// A table of criteria, outputs and labels.
    pub labels: PathBuf,
    pub calls: CallOptions,
}

#[derive(Serialize)]
pub struct CalibrateOutcome {
    #[serde(flatten)]
    pub calibration: Calibration,
    pub balanced_accuracy: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub kappa: Option<f64>,
    pub unscored_share: Option<f64>,
    /// To be shown after the figures.
    #[serde(skip)]
    pub notices: Vec<Notice>,
    #[serde(skip)]
    pub status: Status,
}

impl Job {
    pub fn calibrate(&self, request: CalibrateRequest) -> Result<CalibrateOutcome> {
        let models = ModelSet::new(self, &request.calls, None, Some(&self.settings.judges))?;
        if models.judges.is_empty() {
            return Err(Error::bad_input(tr!(no_judge_to_measure), tr!(no_judge_to_measure_help)));
        }
        let labels = Labels::read(&request.labels, self.loader.encoding)?;
        labels.problems.iter().for_each(|problem| self.report(problem));
        let mut trials = labels.jobs();
        let owed = trials.iter().filter(|trial| trial.is_pending()).count();
        if owed == 0 {
            return Err(Error::nothing_to_do(
                tr!(no_row_needs_judge, path = slashed(&request.labels)),
                tr!(no_row_needs_judge_help),
            ));
        }
        let engine = models.engine()?;
        let mut tracker = CallTracker::new(self, tr!(progress_judging), owed);
        let Ok(halt) = engine.complete::<Infallible>(
            &mut trials,
            |trial| Ok(labels.sample(trial)),
            |updates| {
                tracker.count(updates);
                Ok(())
            },
        );
        let stop = halt.as_ref().map(|halt| halt_error(halt, tr!(calibrate_again_help)));
        if let (Some(Halt::Cancelled), Some(stop)) = (&halt, &stop) {
            return Err(stop.clone());
        }
        let calibration = labels.compare(&trials);
        let (balanced_accuracy, interval) = calibration.balanced_accuracy().unzip();
        let is_whole = balanced_accuracy.is_some() && trials.iter().all(|trial| !trial.is_pending());
        Ok(CalibrateOutcome {
            balanced_accuracy,
            interval,
            kappa: calibration.kappa(),
            unscored_share: calibration.unscored_share(),
            calibration,
            status: stop.as_ref().map_or(if is_whole { Status::Done } else { Status::Incomplete }, |stop| stop.status),
            notices: stop.into_iter().map(Notice::from).collect(),
        })
    }
}
