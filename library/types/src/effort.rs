//! The resources that a run used: money, tokens, time and agent steps.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::record::{Call, Purpose, Trial};

/// A run's resource use. Fields describe the model under test unless their name says otherwise. A value that was not
/// recorded is `None`, not zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Effort {
    pub outputs: usize,
    pub served_models: BTreeSet<String>,
    pub fingerprints: BTreeSet<String>,
    pub cost: Option<f64>,
    pub judge_cost: Option<f64>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// The median time that the model took per output.
    pub median_seconds: Option<f64>,
    pub p95_seconds: Option<f64>,
    pub steps: Option<usize>,
}

impl Effort {
    pub fn of(trials: &[Trial]) -> Self {
        let calls = |purpose| trials.iter().flat_map(move |trial| calls_for(trial, purpose));
        let answered = || trials.iter().filter(|trial| trial.activity.missing.is_none());
        let mut seconds: Vec<_> = answered().filter_map(Trial::seconds).collect();
        seconds.sort_by(f64::total_cmp);
        let percentile = |percent: usize| seconds.get((seconds.len() * percent).div_ceil(100).checked_sub(1)?).copied();
        Self {
            outputs: answered().count(),
            served_models: calls(Purpose::Subject)
                .filter_map(|call| call.served_model.as_deref())
                .map(Into::into)
                .collect(),
            fingerprints: calls(Purpose::Subject)
                .filter_map(|call| call.system_fingerprint.as_deref())
                .map(Into::into)
                .collect(),
            cost: total(calls(Purpose::Subject).map(|call| call.cost).chain(trials.iter().map(|it| it.activity.cost))),
            judge_cost: total(calls(Purpose::Judge).map(|call| call.cost)),
            input_tokens: calls(Purpose::Subject).filter_map(|call| call.input_tokens).reduce(u64::saturating_add),
            output_tokens: calls(Purpose::Subject).filter_map(|call| call.output_tokens).reduce(u64::saturating_add),
            median_seconds: percentile(50),
            p95_seconds: percentile(95),
            steps: Some(trials.iter().map(|trial| trial.activity.steps.len()).sum()).filter(|&steps| steps > 0),
        }
    }

    /// Divides a total by the number of outputs, so that runs of different sizes can be compared.
    pub fn per_output(&self, total: f64) -> f64 {
        total / self.outputs.max(1) as f64
    }
}

pub fn calls_for(trial: &Trial, purpose: Purpose) -> impl Iterator<Item = &Call> + Clone {
    trial.activity.calls.iter().filter(move |call| call.purpose == purpose)
}

fn total(parts: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    parts.flatten().reduce(|sum, part| sum + part)
}
