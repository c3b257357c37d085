//! Describes a gate that a run failed.

use specprobe_app::Status;
use specprobe_app::runs::gate::Shortfall;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::must_failures;
use specprobe_types::record::Trial;

use crate::text::{line, percent};
use crate::wording::{self, hundredths, quoted, unscored_reasons, with_next_step};

pub struct WordedShortfall {
    pub status: Status,
    pub title: UiText,
    /// What should have held, as the name of a test.
    pub demand: UiText,
    pub sentence: UiText,
}

impl WordedShortfall {
    /// Describes a shortfall. `trials` are those of the run that failed the gate.
    pub fn new(shortfall: &Shortfall, trials: &[Trial]) -> Self {
        let (title, demand, sentence) = match *shortfall {
            Shortfall::BelowFloor { rate, floor } => {
                let sentence = tr!(shortfall_below_floor, rate = wording::rate(rate), floor = hundredths(floor));
                (tr!(shortfall_below_floor_title), tr!(shortfall_floor_demand), sentence)
            }
            Shortfall::TagsBelowFloor { ref tags, floor } => {
                let (tag, tally) = (quoted(&tags[0].0, 60), tags[0].1);
                let (passed, scored, rate) = (tally.pass, tally.scored(), percent(tally.pass_rate()));
                let names = line(&UiText::names(tags[1..].iter().map(|(tag, _)| quoted(tag, 40))).to_string(), 200);
                let (floor, others) = (hundredths(floor), tags.len() - 1);
                let sentence = tr!(shortfall_tags, tag, passed, scored, rate, floor, others, names);
                (tr!(shortfall_tags_title), tr!(shortfall_tags_demand), sentence)
            }
            Shortfall::NoPassRate => {
                (tr!(shortfall_no_rate_title), tr!(shortfall_floor_demand), tr!(shortfall_no_rate))
            }
            Shortfall::MustFailed => {
                let sentence = wording::must_failure(must_failures(trials)).unwrap_or_else(|| tr!(banner_must_failed));
                (tr!(banner_must_failed), tr!(shortfall_must_demand), sentence)
            }
            Shortfall::Unscored { results } => {
                let mut answers = trials.iter().flat_map(|trial| trial.answers.iter().flatten());
                let commonest = unscored_reasons(trials).first().map(|&(answer, _)| answer);
                let reason = commonest.or_else(|| answers.find(|answer| answer.reason.is_some()));
                let reason = reason.map(|answer| with_next_step(answer, 200));
                let sentence = tr!(shortfall_unscored, count = results, reason = reason.unwrap_or_default());
                (tr!(shortfall_unscored_title), tr!(shortfall_unscored_demand), sentence)
            }
        };
        Self { status: shortfall.status(), title, demand, sentence }
    }

    /// Says which of several runs fell short.
    pub fn of_run(self, label: &str) -> Self {
        let [title, demand, sentence] =
            [self.title, self.demand, self.sentence].map(|text| tr!(about_run, label, text));
        Self { title, demand, sentence, ..self }
    }
}
