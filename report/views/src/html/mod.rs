//! One self-contained page. Tables and plots are drawn here; the cases are data, which the page draws as needed.

mod cases;
mod chart;
mod forest;

use askama::Template;
use specprobe_app::Result;
use specprobe_app::Status;
use specprobe_app::runs::gate::Shortfall;
use specprobe_app::runs::trend::trend_to;
use specprobe_messages::UiText;
use specprobe_statistics::compare::{Comparison, Conclusion, Direction, Results, must_failures};
use specprobe_statistics::history::History;
use specprobe_types::effort::Effort;
use specprobe_types::record::Tally;

use self::chart::Chart;
use self::forest::Forest;
use crate::grid::{Grid, arrow};
use crate::report::{Report, Topic};
use crate::text::{counted, percent};
use crate::trends;
use crate::wording::{self, capitalised, interval, local_time, points, rate, run_name, run_subject};

/// The most rows in a table. They are sorted with the worst first.
const ROWS: usize = 1000;

#[derive(Template, Default)]
#[template(path = "page.html")]
struct Page<'a> {
    title: String,
    runs: &'a [Results<'a>],
    banners: Vec<Banner>,
    tiles: Vec<Tile>,
    forests: Vec<Forest>,
    grid: Option<Grid<'a>>,
    effort: Vec<(&'static str, Vec<String>)>,
    scatters: Vec<Chart>,
    history: Option<&'a History>,
    /// JSON that is safe inside a script element.
    cases: Option<String>,
}

struct Banner {
    tone: &'static str,
    word: String,
    sentence: String,
    remarks: Vec<String>,
    left_out: Vec<String>,
}

struct Tile {
    name: &'static str,
    value: String,
    note: String,
}

pub fn render(report: Report) -> Result<String> {
    let Report { runs, comparisons, .. } = report;
    let earlier = match (report.topic, report.subjects()) {
        (Topic::Run | Topic::Comparison, [only]) => trend_to(report.library, only.run)?,
        _ => None,
    };
    let (title, mut banners, tiles) = match (report.topic, comparisons) {
        (Topic::History(history), _) => {
            (format!("History of {}", counted(history.runs.len(), "run")), vec![Banner::of_history(history)], vec![])
        }
        (_, []) => (runs[0].run.label.clone(), vec![Banner::of_run(runs[0])], Tile::of_run(runs[0])),
        (_, [only]) => (title(runs), vec![Banner::of_comparison(only, false)], Tile::of_comparison(only)),
        (_, several) => (title(runs), several.iter().map(|each| Banner::of_comparison(each, true)).collect(), vec![]),
    };
    banners.splice(..0, report.shortfalls.iter().map(Banner::of_shortfall));
    let mut page = Page { title, banners, tiles, ..Page::default() };
    if let Topic::History(history) = report.topic {
        page.history = Some(history);
    } else {
        let efforts: Vec<_> = runs.iter().map(|results| Effort::of(results.trials)).collect();
        page.runs = runs;
        page.forests = comparisons.iter().filter_map(|each| Forest::of(each, ROWS)).collect();
        let grid =
            if comparisons.is_empty() { Grid::of_run(runs[0].trials) } else { Grid::of_comparisons(comparisons) };
        page.effort = wording::effort_rows(&efforts.iter().collect::<Vec<_>>());
        page.scatters = Chart::against_pass_rate(runs, &efforts, &grid.totals);
        page.grid = (comparisons.len() != 1).then_some(grid);
        page.history = earlier.as_ref();
        page.cases =
            Some(serde_json::to_string(&cases::of(report)?).map_err(UiText::verbatim)?.replace('<', "\\u003c"));
    }
    Ok(page.render().map_err(UiText::verbatim)?)
}

fn title(runs: &[Results]) -> String {
    let others: Vec<_> = runs[1..].iter().map(|results| results.run.label.as_str()).collect();
    format!("{} against {}", others.join(", "), runs[0].run.label)
}

fn tone(direction: Option<Direction>) -> &'static str {
    match direction {
        Some(Direction::Drop) => "drop",
        Some(Direction::Gain) => "gain",
        None => "",
    }
}

impl Banner {
    fn new(tone: &'static str, word: &str, sentence: String, remarks: Vec<String>) -> Self {
        Self { tone, word: capitalised(word), sentence, remarks, left_out: Vec::new() }
    }

    fn of_shortfall(Shortfall { status, title, sentence, .. }: &Shortfall) -> Self {
        Self::new(
            if *status == Status::GateFailed { "drop" } else { "open" },
            &title.to_string(),
            sentence.to_string(),
            vec![],
        )
    }

    fn of_comparison(comparison: &Comparison, named: bool) -> Self {
        let tone = match comparison.verdict {
            Conclusion::Regressed => "drop",
            Conclusion::Inconclusive => "open",
            Conclusion::Improved | Conclusion::Equivalent => "gain",
        };
        let mut banner =
            Self::new(tone, comparison.verdict.name(), wording::headline(comparison), wording::remarks(comparison));
        if named {
            banner.word = format!("{}: {}", comparison.new.run.label, comparison.verdict.name());
        }
        Self { left_out: comparison.left_out.iter().map(wording::left_out).collect(), ..banner }
    }

    fn of_run(results: Results) -> Self {
        let (tone, word) = match Tally::of(results.trials) {
            _ if !must_failures(results.trials).is_empty() => ("drop", "a must failed"),
            _ if results.run.finished.is_none() => ("open", "unfinished"),
            Tally { unscored: 1.., .. } | Tally { pass: 0, fail: 0, .. } => ("open", "not all scored"),
            Tally { fail: 1.., .. } => ("", "some failed"),
            _ => ("gain", "all passed"),
        };
        Self::new(tone, word, wording::run_headline(results), wording::run_remarks(results))
    }

    fn of_history(history: &History) -> Self {
        let (tone, word) = match history.criteria.first().and_then(|trend| trend.decline.as_ref()) {
            Some(decline) if decline.significant => ("drop", "declined"),
            Some(_) => ("open", "new failures"),
            None => ("", "no decline"),
        };
        Self::new(tone, word, trends::headline(history), vec![])
    }
}

impl Tile {
    fn of_run(Results { trials, .. }: Results) -> Vec<Self> {
        let tally = Tally::of(trials);
        let outputs = counted(trials.iter().filter(|trial| trial.activity.missing.is_none()).count(), "output");
        vec![
            Self { name: "Pass rate", value: percent(tally.pass_rate()), note: "of the scored results".into() },
            Self { name: "Passed", value: tally.pass.to_string(), note: format!("over {outputs}") },
            Self {
                name: "Failed",
                value: tally.fail.to_string(),
                note: format!("{} on a must", must_failures(trials).len()),
            },
            Self {
                name: "Unscored",
                value: tally.unscored.to_string(),
                note: format!("and {} skipped", tally.skipped),
            },
        ]
    }

    fn of_comparison(comparison: &Comparison) -> Vec<Self> {
        let changes = &comparison.changes;
        let Some(estimate) = changes.overall.as_ref().map(|overall| &overall.estimate) else { return Vec::new() };
        let worse = changes.flips.iter().filter(|flip| flip.direction == Direction::Drop).count();
        let fallen = changes.drops().filter(|drop| drop.subject.criterion.is_some()).count();
        let range = format!("{}: {}", wording::interval_heading(comparison), interval(estimate.interval));
        vec![
            Self {
                name: "Pass rate",
                value: format!("{} → {}", rate(estimate.base), rate(estimate.new)),
                note: format!("over {}", counted(estimate.cases, "case")),
            },
            Self { name: "Change", value: format!("{} points", points(estimate.difference)), note: range },
            Self {
                name: "Criteria that fell",
                value: format!("{fallen} of {}", changes.criteria.len()),
                note: "by more than chance explains".into(),
            },
            Self {
                name: "Flips",
                value: format!("{worse} worse"),
                note: format!("{} better", changes.flips.len() - worse),
            },
        ]
    }
}
