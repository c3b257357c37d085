//! The first view of some runs: the verdict, the main figures, and the tables and charts behind them.

use std::collections::HashSet;

use askama::Template;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_statistics::history::History;

use specprobe_types::record::Tally;

use super::chart::{self, Chart};
use super::forest::Forest;
use super::history::Trends;
use super::index::CaseIndex;
use super::kinds::Kind;
use super::links::{Address, Links, Place};
use super::ranking::Rank;
use super::summary::{Banner, Tile};
use super::tables::{self, ROWS};
use crate::breakdown::{self, Table};
use crate::grid::Grid;
use crate::report::Report;
use crate::sides;
use crate::text::percent;
use crate::wording::{self, interval, points, rate};

/// How wide a confusion table's labels may be together, in characters.
const LABELS_WIDTH: usize = 100;

#[derive(Template)]
#[template(path = "overview.html")]
pub struct Overview<'a> {
    address: &'a Address,
    /// What each run's column is called.
    columns: Vec<String>,
    /// The numbers of finished and planned outputs, while a run may be in progress.
    progress: Option<(usize, usize)>,
    banners: Vec<Banner>,
    /// A link to the cases that the verdict is about.
    lead: Option<(UiText, String)>,
    tiles: Vec<Tile>,
    ranking: Vec<Rank<'a>>,
    grid: Option<Grid<'a>>,
    forests: Vec<Forest>,
    breakdowns: Vec<Table>,
    /// The criteria, by spec and id, whose rates rest on only some of their probes.
    partly_scored: HashSet<(&'a str, &'a str)>,
    /// Why the compared rates are not the runs' own, if they are not.
    own_rates: Option<UiText>,
    effort: Vec<(UiText, Vec<String>)>,
    scatters: Vec<Chart>,
    trends: Option<Trends<'a>>,
}

impl<'a> Overview<'a> {
    /// `kinds` has every kind of case with its count.
    pub fn of(
        report: Report<'a>,
        index: &'a CaseIndex,
        kinds: &[(&Kind, usize)],
        trend: Option<&'a History>,
        (links, address): (&'a Links, &'a Address),
    ) -> Self {
        let Report { runs, comparisons, .. } = report;
        let progress = runs.iter().find(|results| links.is_site() && results.run.finished.is_none());
        let progress = progress.map(|it| (it.trials.iter().filter(|it| !it.activity.pending).count(), it.trials.len()));
        let (mut banners, tiles) = match (runs, comparisons) {
            (&[only], _) => (Vec::from_iter(progress.is_none().then(|| Banner::of_run(only))), Tile::of_run(only)),
            (_, []) => {
                (runs.iter().map(|&results| Banner::of_run(results).about(&results.run.label)).collect(), vec![])
            }
            (_, [only]) => (vec![Banner::of_comparison(only, false)], Tile::of_comparison(only)),
            (_, several) => (several.iter().map(|each| Banner::of_comparison(each, true)).collect(), vec![]),
        };
        banners.splice(..0, report.shortfalls.iter().map(Banner::of_shortfall));
        let efforts = report.efforts();
        let grid = if comparisons.is_empty() { Grid::of_runs(runs) } else { Grid::of_comparisons(comparisons) };
        let partly = index.criteria.iter().filter(|criterion| criterion.is_partly_scored && !comparisons.is_empty());
        let columns = sides::labels(runs, comparisons);
        Self {
            address,
            progress,
            banners,
            lead: lead(kinds, address),
            tiles,
            ranking: Rank::all(report, &grid.totals, &efforts, kinds, address),
            forests: comparisons.iter().filter_map(|each| Forest::of(each, ROWS)).collect(),
            breakdowns: breakdown::tables(runs, comparisons, LABELS_WIDTH),
            partly_scored: partly.map(|criterion| (&*criterion.spec, &*criterion.id)).collect(),
            own_rates: own_rates(runs, comparisons, &grid, &columns),
            effort: wording::effort_rows(&efforts.iter().collect::<Vec<_>>()),
            scatters: Chart::against_pass_rate(&crate::sides::labels(runs, comparisons), &efforts, &grid.totals),
            grid: (comparisons.len() != 1).then_some(grid),
            trends: trend.map(|history| Trends::of(history, links)),
            columns,
        }
    }

    /// Returns the CSS class and the label of the most severe banner.
    pub fn verdict(&self) -> Option<(&'static str, UiText)> {
        let gravity = |banner: &&Banner| ["drop", "open", "", "gain"].iter().position(|tone| *tone == banner.tone);
        self.banners.iter().min_by_key(gravity).map(|banner| (banner.tone, banner.word.clone()))
    }

    fn has_cost(&self) -> bool {
        self.ranking.iter().any(|rank| rank.cost.is_some())
    }

    fn has_latency(&self) -> bool {
        self.ranking.iter().any(|rank| rank.latency.is_some())
    }

    fn tag_link(&self, tag: &str) -> String {
        self.link(&Place { tag: Some(tag.into()), ..Place::cases() })
    }

    fn link(&self, place: &Place) -> String {
        self.address.of(place)
    }

    fn criterion_link(&self, spec: &str, id: &str) -> String {
        self.link(&Place::cases_of(Some(spec).filter(|spec| !spec.is_empty()), Some(id)))
    }

    fn is_partly_scored(&self, spec: &str, id: &str) -> bool {
        self.partly_scored.contains(&(spec, id))
    }
}

fn lead(kinds: &[(&Kind, usize)], address: &Address) -> Option<(UiText, String)> {
    let has_cases = |name| kinds.iter().find(|(kind, count)| kind.name == name && *count > 0);
    let &(kind, count) = ["must", "worse", "failed", "unscored"].into_iter().find_map(has_cases)?;
    let href = address.of(&Place { show: Some(kind.name.clone()), ..Place::cases() });
    Some((tr!(page_see_cases, kind = &kind.name, count), href))
}

fn own_rates(runs: &[Results], comparisons: &[Comparison], grid: &Grid, columns: &[String]) -> Option<UiText> {
    let own: Vec<_> = runs.iter().map(|results| percent(Tally::of(results.trials).pass_rate())).collect();
    let differs = own.iter().zip(&grid.totals).any(|(own, compared)| *own != percent(compared.rate));
    let rates: Vec<String> = columns.iter().zip(own).map(|(run, rate)| tr!(page_own_rate, run, rate).into()).collect();
    (differs && !comparisons.is_empty()).then(|| tr!(page_own_rates, rates = rates.join(" · ")))
}
