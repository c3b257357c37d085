//! Markdown for a pull request or a job's summary, short enough for a comment on GitHub.

use std::fmt::Display;

use specprobe_app::Result;
use specprobe_app::guard::MARKDOWN_MARK;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::{Change, Comparison, Finding, Flip, MustFailure, Results};
use specprobe_statistics::history::History;
use specprobe_store::Library;
use specprobe_types::record::{Outcome, Trial, Verdict};

use crate::breakdown::{self, Table};
use crate::comparison::{self, conclusion, headline, left_out, remarks};
use crate::grid::{Cell, Grid, arrow};
use crate::report::{Report, Topic};
use crate::shortfall::WordedShortfall;
use crate::sides;
use crate::text::{line, numeric, percent};
use crate::transcript::outline_of;
use crate::trends;
use crate::wording::{self, interval, p_value, points, rate, run_name};

const ROWS: usize = 20;
const TABLES: usize = 8;
/// How wide a confusion table's labels may be together.
const LABELS_WIDTH: usize = 100;

pub fn render(report: Report) -> Result<String> {
    // The shortfalls stand under the first heading.
    let (mut page, mut shortfalls) = (Page::default(), report.shortfalls);
    match (report.topic, report.comparisons) {
        (Topic::History(history), _) => page.history(history),
        (_, []) => {
            report.runs.iter().try_for_each(|&results| page.run(report, results, std::mem::take(&mut shortfalls)))?
        }
        (_, [only]) => {
            page.verdict(only, shortfalls);
            page.changes(report, only)?;
        }
        (_, comparisons) => {
            comparisons.iter().for_each(|comparison| page.verdict(comparison, std::mem::take(&mut shortfalls)));
            page.grid(report.runs, Grid::of_comparisons(comparisons));
        }
    }
    if !matches!(report.topic, Topic::History(_)) {
        if !report.comparisons.is_empty() {
            page.breakdowns(report.runs, report.comparisons);
        }
        page.effort(report);
    }
    page.blocks[0] += &format!("\n{MARKDOWN_MARK}");
    Ok(page.blocks.join("\n\n") + "\n")
}

/// Returns one line that shows as it is written: no markup, links, mentions or references to issues.
fn escaped(text: &str, width: usize) -> String {
    let text = line(text, width);
    let mut safe = String::new();
    for (at, c) in text.char_indices() {
        let is_joined = text[at + c.len_utf8()..].starts_with(|next: char| !next.is_whitespace());
        let is_markup = "\\`*_[]<>|~&$#".contains(c) || (c == ':' && is_joined) || (c == '.' && safe.ends_with("www"));
        safe.extend(is_markup.then_some('\\').into_iter().chain([c]));
        // Code hosts find mentions and references after unescaping, so only an invisible character stops them.
        if is_joined && matches!(c, '@' | '#' | '!') {
            safe.push_str("&#8288;");
        }
    }
    safe
}

fn failure_headings() -> [UiText; 2] {
    [tr!(column_criterion), tr!(column_evidence)]
}

#[derive(Default)]
struct Page {
    blocks: Vec<String>,
}

impl Page {
    fn heading(&mut self, level: usize, text: UiText) {
        self.blocks.push(format!("{} {}", "#".repeat(level), escaped(&text.to_string(), 200)));
    }

    /// Writes sentences. Each must start with the report's own words, since Markdown has markup at the start of a line.
    fn sentences(&mut self, marker: &str, sentences: impl IntoIterator<Item = UiText>) {
        let lines: Vec<_> =
            sentences.into_iter().map(|text| format!("{marker}{}", escaped(&text.to_string(), 600))).collect();
        self.blocks.extend((!lines.is_empty()).then(|| lines.join("\n")));
    }

    /// Writes a table. A heading that starts with `>` marks a numeric column. An empty table is left out with its
    /// title.
    fn table(&mut self, title: UiText, headings: &[impl Display], rows: impl IntoIterator<Item = Vec<String>>) {
        let headings: Vec<_> = headings.iter().map(ToString::to_string).collect();
        let row = |cells: &mut dyn Iterator<Item = String>| format!("| {} |", cells.collect::<Vec<_>>().join(" | "));
        let mut rows = rows.into_iter();
        let mut lines = vec![
            row(&mut headings.iter().map(|heading| escaped(heading.strip_prefix('>').unwrap_or(heading), 40))),
            row(&mut headings.iter().map(|heading| if heading.starts_with('>') { "--:" } else { "---" }.into())),
        ];
        lines.extend(rows.by_ref().take(ROWS).map(|cells| row(&mut cells.iter().map(|cell| escaped(cell, 140)))));
        if lines.len() > 2 {
            self.heading(3, title);
            self.blocks.push(lines.join("\n"));
            let rest = Some(rows.count()).filter(|&count| count > 0);
            self.sentences("", rest.map(|count| tr!(table_more_rows, count)));
        }
    }

    fn run<'a>(&mut self, report: Report, results: Results<'a>, shortfalls: &[WordedShortfall]) -> Result<()> {
        self.heading(2, tr!(title_of_run, run = run_name(results.run)));
        self.sentences("", [wording::run_headline(results)]);
        self.sentences("- ", shortfalls.iter().map(|it| it.sentence.clone()).chain(wording::run_remarks(results)));
        self.grid(&[results], Grid::of_runs(&[results]));
        self.breakdowns(&[results], &[]);
        let failures = |must: bool| {
            results.trials.iter().flat_map(move |trial| {
                let is_listed = move |it: &Outcome| it.verdict() == Verdict::Fail && it.criterion.must == must;
                trial.outcomes().enumerate().filter(move |(_, it)| is_listed(it)).map(move |(at, _)| (trial, at))
            })
        };
        let row = |(trial, at): (&'a Trial, usize)| {
            let evidence = wording::explained(trial.with_evidence().outcome(at));
            (trial.name(), vec![trial.outcome(at).criterion.text.clone(), evidence])
        };
        let failures = failures(true).chain(failures(false));
        self.outputs(tr!(section_failures), &failure_headings(), (failures, row), (report.library, results))
    }

    /// A table about outputs of one run, with a `row` for each of the first `items`. Each row begins with the spec and the
    /// case of its output's name. Where any had turns, tool calls or context, a last column outlines them.
    fn outputs<'a, T>(
        &mut self,
        title: UiText,
        headings: &[UiText],
        (mut items, row): (impl Iterator<Item = T>, impl Fn(T) -> ((&'a str, &'a str, u32), Vec<String>)),
        (library, results): (&Library, Results),
    ) -> Result<()> {
        let rows: Vec<_> = items.by_ref().take(ROWS).map(row).collect();
        let outlines = rows.iter().map(|&(name, _)| outline_of(library, results.trials, name));
        let outlines = outlines.collect::<Result<Vec<_>>>()?;
        let has_steps = outlines.iter().any(Option::is_some);
        let mut outlines = outlines.into_iter().filter(|_| has_steps).map(Option::unwrap_or_default);
        let rows = rows.into_iter().map(|((spec, case, _), cells)| {
            [spec.into(), case.into()].into_iter().chain(cells).chain(outlines.next()).collect()
        });
        // The rest are only counted.
        let rows = rows.chain(items.map(|_| Vec::new()));
        let last = has_steps.then(|| tr!(column_steps));
        self.table(
            title,
            &Vec::from_iter([tr!(column_spec), tr!(column_case)].iter().chain(headings).chain(&last)),
            rows,
        );
        Ok(())
    }

    fn breakdowns(&mut self, runs: &[Results], comparisons: &[Comparison]) {
        let tables = breakdown::tables(runs, comparisons, LABELS_WIDTH);
        let rest = tables.len().checked_sub(TABLES).filter(|&count| count > 0);
        for Table { title, headings, rows, note, .. } in tables.into_iter().take(TABLES) {
            let headings: Vec<_> =
                headings.iter().map(|it| if it.is_numeric() { numeric(it) } else { it.to_string() }).collect();
            self.table(title, &headings, rows.into_iter().map(|row| row.into_iter().map(|entry| entry.text).collect()));
            self.sentences("", note);
        }
        self.sentences("", rest.map(|count| tr!(hidden_tables, count)));
    }

    fn verdict(&mut self, comparison: &Comparison, shortfalls: &[WordedShortfall]) {
        let [base, new] = sides::names(comparison);
        self.heading(2, tr!(title_with_conclusion, conclusion = conclusion(comparison), new, base));
        self.sentences("", [headline(comparison)]);
        let left_out = comparison.left_out.iter().map(left_out);
        self.sentences(
            "- ",
            shortfalls.iter().map(|it| it.sentence.clone()).chain(remarks(comparison)).chain(left_out),
        );
    }

    fn changes<'a>(&mut self, report: Report, comparison: &'a Comparison) -> Result<()> {
        let (changes, new) = (&comparison.changes, (report.library, report.runs[1]));
        let row = |Change { subject, estimate, significant, adjusted_p, .. }: &Change| {
            vec![
                (subject.tag.as_deref().map(comparison::tag_name).or(subject.spec.clone()))
                    .unwrap_or_else(|| tr!(row_all_specs).into()),
                subject.text.as_deref().map_or_else(|| tr!(row_all_criteria).into(), wording::criterion),
                rate(estimate.base),
                rate(estimate.new),
                format!("{} {}", arrow(*significant), points(estimate.difference)),
                interval(estimate.interval).into(),
                p_value(*adjusted_p),
            ]
        };
        let specs = changes.specs.iter().filter(|spec| spec.significant.is_some() && changes.specs.len() > 1);
        let mut parts: Vec<_> =
            changes.criteria.iter().filter(|change| change.estimate.difference != 0.0).chain(specs).collect();
        parts.sort_by_key(|change| change.significant.is_none());
        let names = [tr!(column_spec), tr!(column_criterion)].map(String::from);
        let range = wording::interval_heading(comparison);
        let figures = [tr!(column_base), tr!(column_new), tr!(column_points), range, tr!(column_adjusted_p)];
        let headings: Vec<_> = names.into_iter().chain(figures.map(numeric)).collect();
        let lasting = |alarm: &Finding| {
            let mut cells = row(&alarm.change);
            cells.splice(cells.len() - 1.., [alarm.nights.to_string()]);
            cells
        };
        let with_nights = [&headings[..headings.len() - 1], &[numeric(tr!(column_nights))]].concat();
        self.table(tr!(section_lasting_drops), &with_nights, comparison::lasting_drops(comparison).map(lasting));
        let title = match (comparison.shared_cases, &comparison.watch) {
            (count, Some(_)) => tr!(section_changes_tonight, count),
            (count, None) => tr!(section_changes_over_cases, count),
        };
        self.table(title, &headings, changes.overall.iter().chain(parts).map(row));
        let of_tag = |change: &Change| {
            let mut cells = row(change);
            cells.splice(..2, [change.subject.tag.clone().unwrap_or_default(), change.estimate.cases.to_string()]);
            cells
        };
        let with_tags = [&[tr!(column_tag).into(), numeric(tr!(column_cases))], &headings[2..]].concat();
        self.table(tr!(section_tags), &with_tags, changes.tags.iter().map(of_tag));

        let row = |must: &'a MustFailure| {
            let (answer, reading) = must.evidence();
            (must.trial.name(), vec![must.criterion().text.clone(), wording::with_reading(&answer, reading.as_deref())])
        };
        self.outputs(tr!(section_failed_musts), &failure_headings(), (comparison.must_failures.iter(), row), new)?;
        let row = |flip: &'a Flip| {
            let sides = flip.witnesses();
            let evidence = wording::with_reading(&sides[1].answer, sides[1].reading.as_deref());
            (flip.name(), vec![wording::criterion(&flip.criterion().text), comparison::flip(&sides), evidence])
        };
        let headings = [tr!(column_criterion), tr!(column_change), tr!(column_evidence)];
        self.outputs(tr!(section_flipped_cases), &headings, (changes.flips.iter(), row), new)
    }

    fn grid(&mut self, runs: &[Results], grid: Grid) {
        let rows = grid.rows.iter().map(|row| {
            [row.spec.into(), wording::criterion(row.text)]
                .into_iter()
                .chain(row.cells.iter().map(Cell::with_note))
                .collect()
        });
        self.by_run(
            tr!(section_pass_rates),
            &[tr!(column_spec), tr!(column_criterion)],
            &sides::labels(runs, &[]),
            rows,
        );
    }

    fn effort(&mut self, report: Report) {
        let efforts = report.efforts();
        let rows = wording::effort_rows(&efforts.iter().collect::<Vec<_>>());
        let rows = rows.into_iter().map(|(name, cells)| [name.into()].into_iter().chain(cells).collect());
        self.by_run(
            tr!(section_cost_and_speed),
            &[tr!(column_measure)],
            &sides::labels(report.runs, report.comparisons),
            rows,
        );
    }

    /// A table that ends with a column for each run.
    fn by_run(&mut self, title: UiText, first: &[UiText], labels: &[String], rows: impl Iterator<Item = Vec<String>>) {
        let labels = labels.iter().map(numeric);
        self.table(title, &first.iter().map(ToString::to_string).chain(labels).collect::<Vec<_>>(), rows);
    }

    fn history(&mut self, history: &History) {
        self.heading(2, tr!(title_of_history, count = history.runs.len()));
        self.sentences("", [trends::headline(history)]);
        self.sentences("- ", crate::labelling::history_remark(history));
        self.sentences("- ", trends::model_changes(history).rev().take(ROWS));
        let rows = history.criteria.iter().map(|trend| {
            let decline = trend.decline.as_ref().map(|decline| trends::decline(history, decline));
            vec![
                trend.spec.clone(),
                trend.text.clone(),
                trends::sparkline(&trend.rates()),
                percent(trend.latest_rate()),
                decline.map(String::from).unwrap_or_default(),
            ]
        });
        let headings: [String; 5] = [
            tr!(column_spec).into(),
            tr!(column_criterion).into(),
            tr!(column_trend).into(),
            numeric(tr!(column_latest)),
            tr!(column_decline).into(),
        ];
        self.table(tr!(section_criteria), &headings, rows);
        let row = |flake: trends::Flake| [flake.spec, flake.case, flake.text, &flake.marks].map(String::from).into();
        let rows = trends::flakes(history).into_iter().map(row);
        let headings = [tr!(column_spec), tr!(column_case), tr!(column_probe), tr!(column_recent_runs)];
        self.table(tr!(section_flaky_probes), &headings, rows);
        let rows = history.runs.iter().rev().map(trends::run_row);
        self.table(tr!(section_runs_newest_first), &trends::run_headings(), rows);
    }
}
