//! The page of one run, or of several side by side: an overview, a grid of cases, and one case at a time.

use askama::Template;
use specprobe_app::{Error, Notice, Result};
use specprobe_messages::{UiText, tr};
use specprobe_statistics::history::History;
use specprobe_store::Library;
use specprobe_types::record::{Run, RunId};

use super::case::{CaseView, Setting};
use super::frame::{Action, Screen, Section, markup};
use super::index::{CaseIndex, Filter, IndexedCase};
use super::kinds::Kind;
use super::links::{Address, Links, Place, View};
use super::overview::Overview;
use super::pager::{PAGE_SIZE, Pager};
use super::rows::Row;
use crate::report::Report;
use crate::sides;
use crate::text::line;
use crate::wording::{local_time, run_name, run_subject};

/// Everything that is computed once for some runs. It is small, since it holds no trials or outputs.
pub struct ResultsView {
    title: String,
    /// The most severe verdict, with its CSS class.
    verdict: Option<(&'static str, UiText)>,
    pub(super) runs: Vec<Run>,
    columns: Vec<String>,
    has_base: bool,
    rescored: Vec<RunId>,
    /// The overview's HTML.
    overview: String,
    notices: Vec<Notice>,
    pub(super) index: CaseIndex,
    /// The kinds that at least one case has.
    kinds: Vec<Kind>,
    links: Links,
    address: Address,
}

#[derive(Template)]
#[template(path = "results.html")]
struct Page<'a> {
    view: &'a ResultsView,
    place: &'a Place,
    actions: &'a [Action],
    /// How many cases the filter finds: in all, and of each kind.
    counts: (usize, Vec<usize>),
    rows: Vec<Row<'a>>,
    pages: Pager,
    /// The open case, with links to its neighbours.
    case: Option<CaseView<'a>>,
    steps: Pager,
}

impl ResultsView {
    /// `links` must have a page for the report's runs. `trend` stands at the end of the overview.
    pub fn of(report: Report, trend: Option<&History>, links: &Links) -> Result<Self> {
        let Report { runs, comparisons, .. } = report;
        let ids: Vec<_> = runs.iter().map(|results| results.run.id).collect();
        let address = links.results(&ids).expect("the links have these runs");
        let (index, columns) = (CaseIndex::of(runs, comparisons), sides::labels(runs, comparisons));
        let title = match comparisons {
            [] => columns.join(", "),
            [only] => sides::title(only).into(),
            _ => tr!(title_of_comparison, new = columns[1..].join(", "), base = &columns[0]).into(),
        };
        let runs: Vec<_> = runs.iter().map(|results| results.run.clone()).collect();
        let mut kinds = Kind::all(&runs, &columns);
        let (_, counts) = count(&index, &index.filter(&Place::default()), &kinds);
        let counted: Vec<_> = kinds.iter().zip(counts.iter().copied()).collect();
        let overview = Overview::of(report, &index, &counted, trend, (links, &address));
        let (verdict, overview) = (overview.verdict(), markup(&overview)?);
        let mut counts = counts.into_iter();
        kinds.retain(|_| counts.next() > Some(0));
        let rescored = comparisons.iter().flat_map(|each| &each.rescored).map(|rescored| rescored.run).collect();
        let (has_base, links) = (!comparisons.is_empty(), links.clone());
        Ok(Self {
            title,
            verdict,
            runs,
            columns,
            has_base,
            rescored,
            overview,
            notices: Vec::new(),
            index,
            kinds,
            links,
            address,
        })
    }

    /// Adds what the reader must be told before the results, such as why some could not be compared.
    pub fn with_notices(self, notices: Vec<Notice>) -> Self {
        Self { notices, ..self }
    }

    /// Renders one address. Only the rows or the case that it shows are read from the library.
    pub fn screen(&self, library: &Library, place: &Place, actions: &[Action]) -> Result<Screen> {
        let filter = self.index.filter(place);
        let kind = self.kinds.iter().find(|kind| place.show.as_ref() == Some(&kind.name));
        let is_found = |case: &&IndexedCase| {
            filter.traits(case).is_some_and(|traits| kind.map_or(place.show.is_none(), |kind| kind.has(traits)))
        };
        let mut page = Page::empty(self, place, actions);
        page.counts = count(&self.index, &filter, &self.kinds);
        let mut title = self.title.clone();
        match (place.shown(), place.spec.as_deref().zip(place.case.as_deref())) {
            (View::Overview, _) => {}
            (View::Cases, _) => {
                let found: Vec<_> = self.index.cases.iter().filter(is_found).collect();
                let link = |page| self.address.of(&Place { page: Some(page), ..place.clone() });
                page.pages = Pager::of_pages(found.len(), place.page, link);
                let rows = found.iter().skip(page.pages.skipped).take(PAGE_SIZE);
                page.rows = rows.map(|case| self.row(library, case, &filter, place)).collect::<Result<_>>()?;
            }
            (View::Case, name) => {
                let name = name.unwrap_or_default();
                let is_open = |case: &&IndexedCase| (&*case.spec, &*case.id) == name;
                let case = self.case(library, name, self.index.cases.iter().find(is_open), place)?;
                if !case.is_found() {
                    return Err(Error::nothing_to_do(tr!(site_no_such_case), tr!(site_no_such_case_help)));
                }
                // A case that a label has taken out of the filter still has its neighbours.
                let found: Vec<_> = self.index.cases.iter().filter(|case| is_open(case) || is_found(case)).collect();
                let position = found.iter().position(is_open).unwrap_or(0);
                let link = |at: usize| self.address.of(&place.at_case(&found[at].spec, &found[at].id));
                (page.case, page.steps) = (Some(case), Pager::of_steps(found.len(), position, link));
                title = tr!(site_title_of_case, case = line(name.1, 60), title).into();
            }
        }
        let is_live = self.runs.iter().any(|run| run.finished.is_none());
        Ok(Screen { is_live, ..Screen::new(Section::Runs, title, &page)? })
    }

    /// Returns the page with no case in it, for a file's script to fill.
    pub(super) fn shell(&self, actions: &[Action]) -> Result<Screen> {
        Screen::new(Section::Runs, &self.title, &Page::empty(self, &Place::default(), actions))
    }

    pub(super) fn row<'a>(
        &'a self,
        library: &Library,
        case: &'a IndexedCase,
        filter: &Filter,
        place: &Place,
    ) -> Result<Row<'a>> {
        let href = self.address.of(&place.at_case(&case.spec, &case.id));
        Row::of(case, (&self.index, filter), &self.columns, href, library)
    }

    pub(super) fn case<'a>(
        &'a self,
        library: &'a Library,
        name: (&'a str, &'a str),
        indexed: Option<&IndexedCase>,
        place: &Place,
    ) -> Result<CaseView<'a>> {
        let Self { links, address, runs, columns, rescored, .. } = self;
        let setting = Setting { library, links, address, runs, columns, has_base: self.has_base, rescored };
        let lines = indexed.into_iter().flat_map(|case| &case.lines);
        let counted = |(line, &(at, _)): (usize, &(u32, _))| {
            Some((&*self.index.criteria[at as usize].id, self.index.counts(indexed?, line)))
        };
        let counts: Vec<_> = lines.enumerate().filter_map(counted).collect();
        CaseView::of(setting, name, &counts, Place { repeat: place.repeat, ..place.at_case(name.0, name.1) })
    }
}

/// Counts the cases that a filter finds: in all, and of each kind.
fn count(index: &CaseIndex, filter: &Filter, kinds: &[Kind]) -> (usize, Vec<usize>) {
    let (mut all, mut counts) = (0, vec![0; kinds.len()]);
    for traits in index.cases.iter().filter_map(|case| filter.traits(case)) {
        all += 1;
        counts.iter_mut().zip(kinds).for_each(|(count, kind)| *count += usize::from(kind.has(traits)));
    }
    (all, counts)
}

impl<'a> Page<'a> {
    fn empty(view: &'a ResultsView, place: &'a Place, actions: &'a [Action]) -> Self {
        let (counts, [pages, steps]) = ((view.index.cases.len(), vec![0; view.kinds.len()]), Default::default());
        Self { view, place, actions, counts, rows: Vec::new(), pages, case: None, steps }
    }

    fn tab(&self, view: View) -> String {
        self.view.address.of(&self.place.in_view(view))
    }

    /// Returns the address of the grid's page that has the open case.
    fn grid_link(&self) -> String {
        let page = Some(self.steps.skipped / PAGE_SIZE + 1).filter(|&page| page > 1);
        self.view.address.of(&Place { page, ..self.place.in_view(View::Cases) })
    }

    fn kind_link(&self, name: &str) -> String {
        let show = Some(name.to_owned()).filter(|name| !name.is_empty());
        self.view.address.of(&Place { show, ..self.place.in_view(View::Cases) })
    }

    fn shows(&self, name: &str) -> bool {
        self.place.show.as_deref().unwrap_or_default() == name
    }

    /// Names the spec, criterion and tag that the cases are narrowed to.
    fn narrowing(&self) -> Vec<String> {
        let Place { within, criterion, tag, .. } = self.place;
        let text = |id: &String| self.view.index.criterion(within.as_deref(), id).map_or(id, |it| &it.text).clone();
        [criterion.as_ref().map(text), within.clone(), tag.clone()].iter().flatten().map(|it| line(it, 100)).collect()
    }

    fn widening_link(&self) -> String {
        self.view.address.of(&Place { within: None, criterion: None, tag: None, ..self.place.in_view(View::Cases) })
    }

    /// Lists the parameters that the filter's form sends in addition to its text.
    fn kept(&self) -> Vec<(&str, &str)> {
        let Place { show, within, criterion, tag, .. } = self.place;
        let view = (self.place.shown() != View::Overview).then_some(("view", "cases"));
        let given = [("show", show), ("in", within), ("criterion", criterion), ("tag", tag)].into_iter();
        view.into_iter().chain(given.filter_map(|(name, value)| Some((name, value.as_deref()?)))).collect()
    }

    /// Returns the address of the same comparison with another of its runs for the base.
    fn base_link(&self, base: &Run) -> Option<String> {
        let others = self.view.runs.iter().map(|run| run.id).filter(|&id| id != base.id);
        let ids: Vec<_> = [base.id].into_iter().chain(others).collect();
        self.view.links.place(&ids, &Place::default()).filter(|_| base.id != self.view.runs[0].id)
    }

    fn run_link(&self, run: &Run) -> Option<String> {
        self.view.links.place(&[run.id], &Place::default()).filter(|_| self.view.runs.len() > 1)
    }
}
