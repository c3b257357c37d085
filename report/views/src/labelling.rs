//! Describes people's labels for every format, so that no label changes a figure without the reader being told.

use specprobe_app::labels::sampling::SampleFindings;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::audit::Share;
use specprobe_statistics::compare::{Comparison, LabelEffect};
use specprobe_statistics::history::History;
use specprobe_types::record::{LabelVerdict, Tally, Trial};

use crate::text::percent;

/// Says how many of a run's verdicts come from labels, and what the pass rate would be without them.
pub fn overrides(trials: &[Trial]) -> Option<UiText> {
    let count = Some(Trial::overridden(trials)).filter(|&count| count > 0)?;
    let graded: Tally = trials.iter().flat_map(Trial::outcomes).map(|outcome| outcome.graded()).collect();
    Some(match graded.pass_rate() {
        None => tr!(labels_override_unscored, count),
        rate => tr!(labels_override, count, rate = percent(rate)),
    })
}

/// Says how labels bear on a comparison, starting with whether they decide it.
pub fn comparison_remarks(comparison: &Comparison) -> Vec<UiText> {
    let Some(LabelEffect { base, new, levelled, earlier_nights, verdict_without, decisive }) = comparison.labels else {
        return Vec::new();
    };
    let remarks = [
        decisive.then(|| tr!(labels_decide, verdict = verdict_without.name())),
        (base + new > 0).then(|| tr!(labels_override_sides, base, new)),
        (decisive && base > 0).then(|| tr!(labels_on_base)),
        (levelled > 0).then(|| tr!(labels_levelled, count = levelled)),
        (earlier_nights > 0).then(|| tr!(labels_on_earlier_nights, count = earlier_nights)),
    ];
    remarks.into_iter().flatten().collect()
}

/// Says how many results of a history's runs have their verdict from a label.
pub fn history_remark(history: &History) -> Option<UiText> {
    let labelled: Vec<_> = history.runs.iter().filter(|point| point.summary.overridden > 0).collect();
    let (latest, count) = (&labelled.last()?.run, labelled.iter().map(|point| point.summary.overridden).sum::<u64>());
    Some(tr!(labels_in_history, count, runs = labelled.len(), label = &latest.label, id = latest.id))
}

pub fn label_word(verdict: LabelVerdict) -> UiText {
    tr!(label_word, verdict = verdict.name())
}

/// Says what a random sample of labels shows of its run.
pub fn findings(sample: &SampleFindings) -> Vec<UiText> {
    let SampleFindings { audit, drawn, .. } = *sample;
    let of = if sample.of_judge { "judge" } else { "checks" };
    let figures = |Share { estimate, interval: [low, high] }| [estimate, low, high].map(|share| percent(Some(share)));
    let undecided = audit.passed.undecided + audit.failed.undecided;
    let (wrong_passes, wrong_failures) = (audit.passed.disagreed, audit.failed.disagreed);
    let sentences = [
        Some(tr!(sample_size, drawn, of, results = audit.passed.results + audit.failed.results)),
        sample.agreement.map(figures).map(|[rate, low, high]| tr!(sample_agreement, of, rate, low, high)),
        (wrong_passes + wrong_failures > 0).then(|| tr!(sample_errors, wrong_passes, wrong_failures)),
        sample.corrected_rate.map(figures).map(|[rate, low, high]| {
            tr!(sample_corrected_rate, rate, low, high, graded = percent(Some(sample.graded_rate)))
        }),
        (undecided > 0).then(|| tr!(sample_undecided, count = undecided)),
    ];
    sentences.into_iter().flatten().collect()
}
