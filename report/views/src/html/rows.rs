//! One row of the grid of cases by run.

use askama::Template;
use specprobe_app::Result;
use specprobe_messages::{UiText, tr};
use specprobe_store::Library;
use specprobe_types::record::Trial;
use specprobe_types::without_reasoning;

use super::index::{CaseIndex, Counts, Filter, IndexedCase};
use super::kinds::{self, LABELLED, MUST, Traits};
use crate::text::line;

/// How many failed criteria a cell names.
const NAMED: usize = 2;
/// The maximum width of an output's preview, in columns.
const OPENING_WIDTH: usize = 220;

#[derive(Template)]
#[template(path = "row.html")]
pub struct Row<'a> {
    case: &'a IndexedCase,
    href: String,
    traits: Traits,
    cells: Vec<Cell<'a>>,
}

/// How one run fared on the case.
struct Cell<'a> {
    column: &'a str,
    verdict: &'static str,
    /// The first criteria that failed, each with how often if it was repeated, or else a count of the others.
    findings: Vec<(String, Option<UiText>)>,
    /// How many more failed.
    more: usize,
    is_alone: bool,
    /// The first words of the output.
    opening: String,
}

impl<'a> Row<'a> {
    /// Makes a case's row. Its cells cover only the criteria that `filter` matches.
    pub fn of(
        case: &'a IndexedCase,
        (index, filter): (&CaseIndex, &Filter),
        columns: &'a [String],
        href: String,
        library: &Library,
    ) -> Result<Self> {
        let mut lines: Vec<_> = filter.lines(case).collect();
        lines.sort_by_key(|&line| case.lines[line].1.trailing_zeros());
        let traits = filter.traits(case).unwrap_or_default();
        let cell = |(position, column): (usize, &'a String)| {
            let counts = lines.iter().map(|&line| (line, index.counts(case, line)[position]));
            let with = |has: fn(&Counts) -> bool| counts.clone().filter(move |(_, counts)| has(counts));
            let named = |(at, Counts { pass, fail, .. }): (usize, Counts)| {
                let criterion = line(&index.criteria[case.lines[at].0 as usize].text, 80);
                let repeats = u32::from(pass) + u32::from(fail);
                (criterion, (repeats > 1).then(|| tr!(page_failed_in_repeats, failed = fail, repeats)))
            };
            let failed = with(|counts| counts.fail > 0);
            let (verdict, findings) = match (with(|it| it.unscored > 0).count(), with(|it| it.pass > 0).count()) {
                _ if failed.clone().next().is_some() => ("fail", failed.clone().take(NAMED).map(named).collect()),
                (0, 0) => ("skipped", vec![(tr!(page_cell_nothing).into(), None)]),
                (0, count) => ("pass", vec![(tr!(page_cell_passed, count).into(), None)]),
                (count, _) => ("unscored", vec![(tr!(page_cell_unscored, count).into(), None)]),
            };
            let sample = library.sample(&Trial { sample: case.samples[position], ..Trial::default() })?;
            Ok(Cell {
                column,
                verdict,
                findings,
                more: failed.count().saturating_sub(NAMED),
                is_alone: columns.len() > 2 && traits & kinds::alone(position) != 0,
                opening: sample.map(|it| line(without_reasoning(&it.whole()), OPENING_WIDTH)).unwrap_or_default(),
            })
        };
        Ok(Self { case, href, traits, cells: columns.iter().enumerate().map(cell).collect::<Result<_>>()? })
    }
}

impl Cell<'_> {
    fn more_note(&self) -> UiText {
        tr!(page_more, count = self.more)
    }
}

/// Returns the badges of a case, each with its class.
fn badges(traits: Traits) -> Vec<(&'static str, UiText)> {
    let all = [
        (MUST, "drop", tr!(page_kind_must)),
        (kinds::WORSE, "drop", tr!(page_badge_worse)),
        (kinds::BETTER, "gain", tr!(page_badge_better)),
        (LABELLED, "noted", tr!(page_kind_labelled)),
    ];
    all.into_iter().filter(|(own, ..)| traits & own != 0).map(|(_, class, word)| (class, word)).collect()
}
