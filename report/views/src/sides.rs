//! Telling the runs of a comparison apart: what each is called, and how they were made differently.

use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::{Comparison, Difference, Results};
use specprobe_types::record::Run;

use crate::text::line;
use crate::wording::{local_date, quoted, run_name};

/// Returns role names for the base and the new run, if their labels do not tell them apart.
fn roles(comparison: &Comparison) -> Option<[String; 2]> {
    let (base, new) = (&comparison.base.run.label, &comparison.new.run.label);
    let pinned = || comparison.baseline.clone();
    match comparison.watch {
        Some(_) => Some([pinned().unwrap_or_else(|| tr!(side_baseline).into()), tr!(side_tonight).into()]),
        None => (base == new).then(|| [pinned().unwrap_or_else(|| base.clone()), new.clone()]),
    }
}

/// Names the base and the new run in full.
pub fn names(comparison: &Comparison) -> [String; 2] {
    let (base, new) = (&comparison.base.run, &comparison.new.run);
    let dated = |role: String, run: &Run| tr!(side_with_date, role, id = run.id, date = local_date(run.started)).into();
    match roles(comparison) {
        Some([first, second]) => [dated(first, base), dated(second, new)],
        None => [base, new].map(run_name),
    }
}

pub fn title(comparison: &Comparison) -> UiText {
    let runs = [&comparison.base.run, &comparison.new.run];
    let [base_date, new_date] = runs.map(|run| local_date(run.started));
    match roles(comparison) {
        Some([base, new]) => tr!(title_of_dated_comparison, new, new_date, base, base_date),
        None => tr!(title_of_comparison, new = &runs[1].label, base = &runs[0].label),
    }
}

/// Returns a short name for each run that tells it from the others, for the head of its column.
pub fn labels(runs: &[Results], comparisons: &[Comparison]) -> Vec<String> {
    if let [only] = comparisons
        && let Some(roles) = roles(only).filter(|[base, new]| base != new)
    {
        return roles.into();
    }
    let is_shared = |run: &Run| runs.iter().filter(|other| other.run.label == run.label).count() > 1;
    runs.iter().map(|&Results { run, .. }| if is_shared(run) { run_name(run) } else { run.label.clone() }).collect()
}

pub(crate) fn difference(Difference { what, base, new, spec, case }: &Difference) -> UiText {
    let is_prose = case.is_some() || what == "system";
    let [base, new] = [base, new].map(|text| match text {
        Some(text) if is_prose => quoted(text, 180),
        Some(text) => line(text, 180),
        None => tr!(difference_not_set).into(),
    });
    match spec.as_deref().zip(case.as_deref()) {
        Some((spec, case)) => tr!(difference_in_input, what = what.as_str(), spec, case, base, new),
        None => tr!(difference_in_setting, what = what.as_str(), base, new),
    }
}
