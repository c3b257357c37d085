//! What a request may say about gates. What it leaves out comes from the settings, or else is the default.

use specprobe_messages::tr;
use specprobe_statistics::compare::Rules;
use specprobe_types::record::{Run, RunResults, Subset, Trial};

use super::gate::{Completeness, Gate};
use super::lookup::{find_base, with_trials_beside};
use crate::error::{Error, Result};
use crate::guard::Destinations;
use crate::project::Project;
use crate::settings::CompareSettings;

#[derive(Clone, Copy, Debug, Default)]
pub struct CompletenessOptions {
    /// Go only by what code answers.
    pub checks_only: bool,
    pub max_unscored: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct GateOptions {
    /// The baseline, label or id of the run to compare with.
    pub against: Option<String>,
    /// Judge the run as one night of the series that began when the base was pinned.
    pub watch: bool,
    pub min_pass: Option<f64>,
    pub rules: CompareSettings,
    pub completeness: CompletenessOptions,
    /// The files that the front end will write reports to. A job guards them before it starts.
    pub reports: Destinations,
}

impl Project {
    pub(super) fn completeness(&self, options: CompletenessOptions) -> Result<Completeness> {
        let max_unscored = options.max_unscored.or(self.settings.max_unscored).unwrap_or(0.0);
        if !(0.0..=1.0).contains(&max_unscored) {
            return Err(Error::bad_input(tr!(max_unscored_out_of_range), tr!(expected_share)));
        }
        Ok(Completeness { checks_only: options.checks_only, max_unscored })
    }

    pub(super) fn rules(&self, options: CompareSettings, completeness: CompletenessOptions) -> Result<Rules> {
        let settings = &self.settings.compare;
        let alpha = options.alpha.or(settings.alpha).unwrap_or(Rules::ALPHA);
        if !(1e-9..=0.5).contains(&alpha) {
            return Err(Error::bad_input(tr!(alpha_out_of_range, alpha), tr!(alpha_out_of_range_help)));
        }
        let margin = options.margin.or(settings.margin).unwrap_or(Rules::MARGIN);
        if !(margin > 0.0 && margin < 1.0) {
            return Err(Error::bad_input(tr!(margin_out_of_range, margin), tr!(margin_out_of_range_help)));
        }
        let Completeness { checks_only, max_unscored } = self.completeness(completeness)?;
        let require_equivalent = options.require_equivalent || settings.require_equivalent;
        let max_cost_rise = options.max_cost_rise.or(settings.max_cost_rise);
        let max_latency_rise = options.max_latency_rise.or(settings.max_latency_rise);
        if max_cost_rise.iter().chain(&max_latency_rise).any(|rise| !rise.is_finite() || *rise < 0.0) {
            return Err(Error::bad_input(tr!(rise_out_of_range), tr!(rise_out_of_range_help)));
        }
        Ok(Rules {
            alpha,
            margin,
            max_unscored,
            checks_only,
            require_equivalent,
            max_cost_rise,
            max_latency_rise,
            drop_share: None,
        })
    }

    /// Checks the options before a run starts, so that no call is paid for in vain.
    pub(super) fn gate(&self, options: &GateOptions) -> Result<Gate> {
        self.gate_among(options, false)
    }

    /// In a contest, the first run is the base of the others unless the options name one.
    pub(super) fn gate_among(&self, options: &GateOptions, is_contest: bool) -> Result<Gate> {
        let rules = self.rules(options.rules, options.completeness)?;
        if let Some(name) = &options.against {
            find_base(&self.library_to_read()?, name, has_its_cases)?;
        } else if options.rules.require_equivalent && !is_contest {
            return Err(Error::bad_input(tr!(equivalence_needs_base), tr!(equivalence_needs_base_help)));
        } else if options.rules.max_cost_rise.or(options.rules.max_latency_rise).is_some() && !is_contest {
            return Err(Error::bad_input(tr!(rise_needs_base), tr!(equivalence_needs_base_help)));
        }
        Ok(Gate { rules, min_pass: options.min_pass })
    }

    /// Reads the run that the options compare the `new` ones with. It has every case that they have.
    /// It shares its rubrics with `trials`, which belong to the first new run.
    pub(super) fn base<'a>(
        &self,
        options: &GateOptions,
        new: &[&Run],
        trials: impl IntoIterator<Item = &'a Trial>,
    ) -> Result<Option<RunResults>> {
        let Some(name) = &options.against else { return Ok(None) };
        let (library, only) = (self.library_to_read()?, new[0].setup.only.as_ref());
        if options.watch && only.is_some() {
            return Err(Error::bad_input(tr!(watch_needs_all_cases), tr!(watch_needs_all_cases_help)));
        }
        let is_other = |run: &Run| new.iter().all(|new| new.id != run.id);
        let found = find_base(&library, name, |run| is_other(run) && run.covers(only)).or_else(|error| {
            let Run { label, id, setup, .. } = find_base(&library, name, |run| is_other(run) && has_its_cases(run))?;
            let refusal = |only: Subset| {
                Error::bad_input(tr!(base_is_subset, label, id), tr!(base_is_subset_help, flags = only.to_string()))
            };
            Err(setup.only.map_or(error, refusal))
        });
        with_trials_beside(&library, found?, trials).map(Some)
    }
}

/// Tells whether a run is finished and has all the cases that it was asked for.
fn has_its_cases(run: &Run) -> bool {
    run.covers(run.setup.only.as_ref())
}
