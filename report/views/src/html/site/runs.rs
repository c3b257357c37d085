//! The list of runs, in which some are picked to be compared.

use std::collections::HashMap;

use askama::Template;
use specprobe_app::Result;
use specprobe_app::runs::keeping::ListedRun;
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Run, RunId};

use crate::html::frame::{Action, Screen, Section};
use crate::html::history::{Tab, alarm};
use crate::html::links::{Links, Place};
use crate::html::pager::{PAGE_SIZE, Pager};
use crate::html::{chart, tables};
use crate::text::{line, percent};
use crate::wording::{figure, local_time, run_name, run_subject};

/// How many labels get a card with their trend, and how many get a tab.
const CARDS: usize = 3;
const TABS: usize = 12;

/// What the list shows.
#[derive(Debug, Default)]
pub struct Choice {
    /// Only the runs with this label.
    pub label: String,
    pub page: Option<usize>,
    pub picked: Vec<RunId>,
}

#[derive(Template)]
#[template(path = "site/runs.html")]
struct Page<'a> {
    links: &'a Links,
    choice: &'a Choice,
    cards: Vec<Card<'a>>,
    tabs: Vec<Tab>,
    rows: Vec<Row<'a>>,
    pages: Pager,
    /// The base comes first.
    picked: Vec<&'a Run>,
}

/// The complete runs that share a label.
struct Card<'a> {
    latest: &'a ListedRun,
    sparkline: String,
    actions: Vec<Action>,
}

struct Row<'a> {
    listed: &'a ListedRun,
    href: String,
    /// The badges, each with its CSS class.
    badges: Vec<(&'static str, UiText)>,
}

/// `runs` are oldest first.
pub fn screen(runs: &[ListedRun], choice: &Choice, links: &Links) -> Result<Screen> {
    let mut by_label = HashMap::<_, Vec<_>>::new();
    runs.iter().for_each(|listed| by_label.entry(&listed.run.label).or_default().push(listed));
    let mut groups: Vec<_> = by_label.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse((group.len(), group[group.len() - 1].run.id)));

    let tab = |name: String, label: &str, count| Tab {
        name,
        count: Some(count),
        href: choice.address(links, label, None),
        is_open: choice.label == label,
    };
    let named = groups.iter().take(TABS).map(|group| (&group[0].run.label, group.len()));
    let named = named.map(|(label, count)| tab(line(label, 40), label, count)).filter(|_| groups.len() > 1);
    let tabs = [tab(tr!(page_kind_all).into(), "", runs.len())].into_iter().chain(named).collect();

    let is_shown = |listed: &&ListedRun| choice.label.is_empty() || listed.run.label == choice.label;
    let shown: Vec<_> = runs.iter().rev().filter(is_shown).collect();
    let pages = Pager::of_pages(shown.len(), choice.page, |page| choice.address(links, &choice.label, Some(page)));
    let rows = shown.into_iter().skip(pages.skipped).take(PAGE_SIZE).map(|listed| Row::of(listed, links)).collect();
    let mut picked: Vec<_> = runs.iter().filter(|listed| choice.picked.contains(&listed.run.id)).collect();
    picked.sort_by_key(|listed| listed.baselines.is_empty());
    let picked = picked.into_iter().map(|listed| &listed.run).collect();
    let cards = groups.iter().filter_map(|group| Card::of(group, runs, links)).take(CARDS).collect();
    let page = Page { links, choice, cards, tabs, rows, pages, picked };
    Ok(Screen { is_live: true, ..Screen::new(Section::Runs, tr!(site_menu_runs), &page)? })
}

/// Returns links that compare a run with a baseline and with the previous run, where those exist.
pub fn comparisons(run: &Run, runs: &[ListedRun], links: &Links) -> Vec<Action> {
    let others = || runs.iter().rev().filter(|other| other.run.id != run.id && other.run.is_whole());
    let shares_spec = |other: &Run| other.setup.specs.iter().any(|spec| run.setup.specs.contains(spec));
    let pinned = others().filter(|other| !other.baselines.is_empty());
    let pinned = pinned.filter(|other| other.run.label == run.label || shares_spec(&other.run));
    let baseline = pinned.min_by_key(|other| (other.run.setup.specs != run.setup.specs, other.run.label != run.label));
    let previous = others().find(|other| other.run.label == run.label && other.run.started < run.started);
    let previous = previous.filter(|previous| baseline.is_none_or(|baseline| baseline.run.id != previous.run.id));
    let against = |(words, base): (UiText, Option<&ListedRun>)| {
        Some((words, links.place(&[base?.run.id, run.id], &Place::default())?))
    };
    [(tr!(site_against_baseline), baseline), (tr!(site_against_previous), previous)]
        .into_iter()
        .filter_map(against)
        .collect()
}

fn pass_rate(listed: &ListedRun) -> Option<f64> {
    listed.totals?.pass_rate()
}

impl Choice {
    /// Returns the address of another part of the list, with the same runs picked.
    fn address(&self, links: &Links, label: &str, page: Option<usize>) -> String {
        let page = page.map(|page| page.to_string()).unwrap_or_default();
        let picked: Vec<_> = self.picked.iter().map(RunId::to_string).collect();
        let picked = picked.iter().map(|id| ("pick", id.as_str()));
        links.to("/", &Vec::from_iter([("label", label), ("page", &page)].into_iter().chain(picked)))
    }
}

impl Page<'_> {
    fn has_cost(&self) -> bool {
        self.rows.iter().any(|row| row.listed.cost.is_some())
    }

    /// Lists the picked runs that have no checkbox on this page.
    fn picked_elsewhere(&self) -> Vec<RunId> {
        let ids = self.picked.iter().map(|run| run.id);
        ids.filter(|&id| self.rows.iter().all(|row| row.listed.run.id != id)).collect()
    }

    fn picked_names(&self) -> UiText {
        let names = self.picked[1..].iter().map(|run| line(&run_name(run), 40));
        let base = line(&run_name(self.picked[0]), 40);
        match self.picked.len() {
            1 => tr!(site_picked_one, run = base),
            _ => tr!(title_of_comparison, new = Vec::from_iter(names).join(", "), base),
        }
    }

    fn compare_link(&self) -> Option<String> {
        let ids: Vec<_> = self.picked.iter().map(|run| run.id).collect();
        self.links.place(&ids, &Place::default()).filter(|_| ids.len() > 1)
    }

    fn clear_link(&self) -> String {
        Choice::default().address(self.links, &self.choice.label, self.choice.page)
    }
}

impl<'a> Card<'a> {
    fn of(group: &[&'a ListedRun], runs: &[ListedRun], links: &Links) -> Option<Self> {
        let whole: Vec<_> = group.iter().copied().filter(|listed| listed.run.is_whole()).collect();
        let latest = *whole.last().filter(|_| whole.len() > 2)?;
        let history = (tr!(site_menu_history), links.to("/history", &[("label", &latest.run.label)]));
        Some(Self {
            latest,
            sparkline: chart::zoomed_sparkline(&Vec::from_iter(whole.iter().map(|listed| pass_rate(listed)))),
            actions: comparisons(&latest.run, runs, links).into_iter().take(1).chain([history]).collect(),
        })
    }
}

impl<'a> Row<'a> {
    fn of(listed: &'a ListedRun, links: &Links) -> Self {
        let ListedRun { run, baselines, overridden, .. } = listed;
        let badges = [
            run.finished.is_none().then(|| ("open", tr!(banner_unfinished))),
            alarm(run),
            (!baselines.is_empty()).then(|| ("", tr!(runs_pinned_as, names = baselines.join(", ")))),
            run.setup.shard.as_ref().map(|shard| ("", tr!(runs_shard, shard = shard.to_string()))),
            run.setup.only.as_ref().map(|only| ("", tr!(runs_subset, flags = line(&only.to_string(), 40)))),
            run.setup.confirms.then(|| ("", tr!(runs_second_sample))),
            (*overridden > 0).then(|| ("noted", tr!(runs_overridden, count = *overridden))),
        ];
        Self { listed, href: links.to(&Links::path_of(&[run.id]), &[]), badges: badges.into_iter().flatten().collect() }
    }
}
