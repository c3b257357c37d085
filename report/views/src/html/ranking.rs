//! Three or more runs in the order of their pass rates.

use specprobe_messages::{UiText, tr};
use specprobe_types::effort::Effort;
use specprobe_types::record::Run;

use super::kinds::Kind;
use super::links::{Address, Place};
use super::summary::Banner;
use crate::grid::Cell;
use crate::report::Report;
use crate::text::percent;
use crate::wording::{figure, seconds};

pub struct Rank<'a> {
    /// The rank, counted from 1. Runs whose displayed rates are equal share a rank.
    pub number: usize,
    pub column: usize,
    pub run: &'a Run,
    pub rate: Option<f64>,
    /// The CSS class and the verdict of its comparison with the base.
    pub standing: Option<(&'static str, UiText)>,
    /// How many cases only this run fails, and their address.
    pub alone: (usize, String),
    pub cost: Option<String>,
    pub latency: Option<String>,
}

impl<'a> Rank<'a> {
    pub fn alone_count(&self) -> UiText {
        tr!(page_case_count, count = self.alone.0)
    }

    pub fn all(
        Report { runs, comparisons, .. }: Report<'a>,
        totals: &[Cell],
        efforts: &[Effort],
        kinds: &[(&Kind, usize)],
        address: &Address,
    ) -> Vec<Self> {
        let rank = |column: usize| {
            let (run, rate, effort) = (runs[column].run, totals[column].rate, &efforts[column]);
            let show = Kind::only(run);
            let count = kinds.iter().find(|(kind, _)| kind.name == show).map_or(0, |&(_, count)| count);
            let standing = match column.checked_sub(1).map(|at| comparisons.get(at)) {
                Some(compared) => compared.map(|it| Banner::of_comparison(it, false)).map(|it| (it.tone, it.word)),
                None => (!comparisons.is_empty()).then(|| ("", tr!(column_base))),
            };
            let is_ahead = |other: &&Cell| other.rate > rate && percent(other.rate) != percent(rate);
            Self {
                number: totals.iter().filter(is_ahead).count() + 1,
                column,
                run,
                rate,
                standing,
                alone: (count, address.of(&Place { show: Some(show), ..Place::cases() })),
                cost: effort.cost.map(|cost| figure(effort.per_output(cost))),
                latency: effort.median_seconds.map(seconds),
            }
        };
        let mut ranks: Vec<_> = (0..runs.len()).filter(|_| runs.len() > 2).map(rank).collect();
        ranks.sort_by_key(|rank| rank.number);
        ranks
    }
}
