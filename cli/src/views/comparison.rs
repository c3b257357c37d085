//! Comparisons on the terminal. The verdict is printed last, where it is easiest to see.

use console::{Style, style};
use specprobe_app::Result;
use specprobe_messages::{UiText, tr};
use specprobe_report::comparison::{self, conclusion, headline, is_quiet, is_reassuring, left_out, remarks};
use specprobe_report::grid::{Cell, Grid, arrow};
use specprobe_report::wording::{self, interval, p_value, points, rate, run_name};
use specprobe_report::{Report, sides};
use specprobe_statistics::Estimate;
use specprobe_statistics::compare::{Change, Comparison, Conclusion, Direction, Finding, Results};
use specprobe_types::effort::Effort;
use specprobe_types::record::{Answer, Verdict};

use super::breakdown::print_breakdowns;
use super::room::Room;
use super::run::{print_evidence, print_outline};
use crate::terminal::{self, Column, colour, line, mark, plain, say, say_wrapped, table};

/// Prints a report's comparisons.
pub fn print_comparisons(report: Report, room: Room) -> Result<()> {
    let Report { runs, comparisons, .. } = report;
    if let [only] = comparisons {
        let [base, new] = sides::names(only).map(|name| style(line(&name, 80)).bold().to_string());
        say(format_args!("{}\n", tr!(comparison_cases_in_common, base, new, count = only.shared_cases)));
        print_changes(only, room);
        print_breakdowns(runs, comparisons, room);
        print_cases(report, only, room)?;
    } else {
        print_grid(runs, comparisons, Room(room.0.saturating_mul(2)));
        print_breakdowns(runs, comparisons, room);
    }
    print_effort(&report.efforts(), &sides::labels(runs, comparisons));
    for comparison in comparisons {
        print_verdict(comparison, comparisons.len() > 1);
    }
    Ok(())
}

fn print_changes(comparison: &Comparison, room: Room) {
    let changes = &comparison.changes;
    let Some(overall) = &changes.overall else { return };
    let figures = |name: String, estimate: &Estimate, significant, p: String| {
        let change = colour(significant).apply_to(format!("{} {}", arrow(significant), points(estimate.difference)));
        let interval = style(interval(estimate.interval)).dim().to_string();
        vec![name, rate(estimate.base), rate(estimate.new), change.to_string(), interval, p]
    };
    let row = |name, change: &Change| figures(name, &change.estimate, change.significant, p_value(change.adjusted_p));
    let group = |text: UiText| vec![style(text).dim().to_string()];
    let lasting = |alarm: &Finding| {
        let Change { estimate, significant, .. } = &alarm.change;
        figures(format!("  {}", comparison::lasting_name(alarm)), estimate, *significant, String::new())
    };
    let mut rows: Vec<_> = comparison::lasting_drops(comparison).take(room.0).map(lasting).collect();
    if !rows.is_empty() {
        rows.insert(0, group(tr!(section_lasting_drops)));
    }
    rows.push(row(style(comparison::overall_name(comparison)).bold().to_string(), overall));

    let several_specs = changes.specs.len() > 1;
    let specs = notable(&changes.specs, Room(room.0 / 2));
    if several_specs && !specs.is_empty() {
        rows.push(group(match (specs.len(), changes.specs.len()) {
            (shown, count) if shown < count => tr!(comparison_some_specs, shown, count),
            (_, count) => tr!(comparison_all_specs, count),
        }));
        rows.extend(
            specs
                .iter()
                .map(|spec| row(format!("  {}", line(spec.subject.spec.as_deref().unwrap_or_default(), 50)), spec)),
        );
    }
    let criteria = notable(&changes.criteria, room);
    if !criteria.is_empty() {
        rows.push(group(match (criteria.len(), changes.criteria.len()) {
            (shown, count) if shown < count => tr!(comparison_some_criteria, shown, count),
            (_, count) => tr!(comparison_all_criteria, count),
        }));
    }
    for change in criteria {
        let spec = change
            .subject
            .spec
            .as_deref()
            .filter(|_| several_specs)
            .map(|spec| line(spec, 20) + ": ")
            .unwrap_or_default();
        let text = wording::criterion(change.subject.text.as_deref().unwrap_or_default());
        let text = line(&text, 50 - console::measure_text_width(&spec));
        rows.push(row(format!("  {}{text}", style(spec).dim()), change));
    }
    let tags = notable(&changes.tags, room);
    if !tags.is_empty() {
        rows.push(group(match (tags.len(), changes.tags.len()) {
            (shown, count) if shown < count => tr!(comparison_some_tags, shown, count),
            (_, count) => tr!(comparison_all_tags, count),
        }));
    }
    rows.extend(
        tags.iter().map(|it| row(format!("  {}", line(it.subject.tag.as_deref().unwrap_or_default(), 50)), it)),
    );
    if changes.families.len() > 1 {
        rows.push(group(tr!(comparison_kinds_of_check)));
        let families = changes.families.iter().take(room.0);
        rows.extend(families.map(|kind| {
            figures(
                format!("  {}", tr!(kind_of_check, kind = line(&kind.family, 50))),
                &kind.estimate,
                None,
                String::new(),
            )
        }));
    }
    let interval = Column::Number(wording::interval_heading(comparison));
    table(
        &[
            Column::Unnamed,
            Column::Number(tr!(screen_column_base)),
            Column::Number(tr!(screen_column_new)),
            Column::Number(tr!(screen_column_points)),
            interval,
            Column::Number(tr!(screen_column_adjusted_p)),
        ],
        rows,
    );
    say("");
}

/// Picks the changes that deserve a row. A change in a single output is listed with the flips instead.
fn notable(changes: &[Change], room: Room) -> Vec<&Change> {
    if room.0 >= changes.len() {
        return changes.iter().collect();
    }
    let has_moved =
        |change: &Change| change.p < 1.0 || (change.estimate.difference != 0.0 && change.estimate.cases > 1);
    let mut notable: Vec<_> = changes.iter().enumerate().filter(|(_, change)| has_moved(change)).collect();
    notable.sort_by(|(_, a), (_, b)| a.p.total_cmp(&b.p));
    notable.truncate(room.0.max(changes.iter().filter(|change| change.significant.is_some()).count().min(4 * room.0)));
    notable.sort_by_key(|&(position, _)| position);
    notable.into_iter().map(|(_, change)| change).collect()
}

fn print_cases(report: Report, comparison: &Comparison, room: Room) -> Result<()> {
    let room = Room(room.0 / 2 + 1);
    let print = |verdict, name: (&str, &str, u32), text: &str, note: &str, answer: &Answer, reading: Option<&str>| {
        let place = style(terminal::place(name.0, name.1)).bold();
        say_wrapped(format_args!("{} {place}  {}  {note}", mark(verdict), line(text, 60)));
        print_evidence(answer, reading, 200);
        print_outline(report.library, report.runs[1].trials, name)
    };
    let must = tr!(must_mark).to_string();
    for failure in comparison.must_failures.iter().take(room.0) {
        let (answer, reading) = failure.evidence();
        print(Verdict::Fail, failure.trial.name(), &failure.criterion().text, &must, &answer, reading.as_deref())?;
    }
    room.mention_rest(comparison.must_failures.len(), |count| tr!(hidden_must_failures, count));

    let flips = &comparison.changes.flips;
    if !flips.is_empty() {
        let drops = flips.iter().filter(|flip| flip.direction == Direction::Drop).count();
        say(style(tr!(comparison_flips, worse = drops, better = flips.len() - drops)).dim());
    }
    for flip in flips.iter().take(room.0) {
        let verdict = if flip.direction == Direction::Drop { Verdict::Fail } else { Verdict::Pass };
        let sides @ [_, new] = &flip.witnesses();
        let (text, note) = (wording::criterion(&flip.criterion().text), format!("({})", comparison::flip(sides)));
        print(verdict, flip.name(), &text, &note, &new.answer, new.reading.as_deref())?;
    }
    room.mention_rest(flips.len(), |count| tr!(hidden_flips, count));
    if !flips.is_empty() || !comparison.must_failures.is_empty() {
        say("");
    }
    Ok(())
}

fn run_column(label: &str, width: usize) -> Column {
    Column::Number(UiText::verbatim(line(label, width)))
}

fn print_grid(runs: &[Results], comparisons: &[Comparison], room: Room) {
    let grid = Grid::of_comparisons(comparisons);
    let cell = |cell: &Cell| colour(cell.significant).apply_to(cell.figure()).to_string();
    let totals = grid.totals.iter().map(cell);
    let mut rows =
        vec![[style(tr!(row_overall)).bold().to_string(), String::new()].into_iter().chain(totals).collect()];
    rows.extend(grid.rows.iter().take(room.0).map(|row| {
        [line(row.spec, 24), line(&wording::criterion(row.text), 46)]
            .into_iter()
            .chain(row.cells.iter().map(cell))
            .collect()
    }));
    let labels = sides::labels(runs, comparisons).into_iter().map(|label| run_column(&label, 20));
    let names = [tr!(screen_column_spec), tr!(screen_column_criterion)].map(Column::Text);
    table(&Vec::from_iter(names.into_iter().chain(labels)), rows);
    room.mention_rest(grid.rows.len(), |count| tr!(hidden_criteria, count));
    say("");
}

fn print_effort(efforts: &[Effort], labels: &[String]) {
    let rows = wording::effort_rows(&Vec::from_iter(efforts));
    if rows.is_empty() {
        return;
    }
    let labels = labels.iter().map(|label| run_column(label, 30));
    let row = |(name, cells): (UiText, Vec<String>)| {
        [name.to_string().to_lowercase()].into_iter().chain(cells.iter().map(|cell| line(cell, 40))).collect()
    };
    table(&Vec::from_iter([Column::Unnamed].into_iter().chain(labels)), rows.into_iter().map(row));
    say("");
}

fn print_verdict(comparison: &Comparison, named: bool) {
    let look = match comparison.verdict {
        Conclusion::Regressed => Style::new().red(),
        _ if is_reassuring(comparison) => Style::new().green(),
        _ => Style::new().yellow(),
    };
    let name = if named { format!("{}: ", line(&run_name(&comparison.new.run), 60)) } else { String::new() };
    let word = conclusion(comparison).to_string();
    let verdict = look.bold().apply_to(if is_quiet(comparison) { word } else { word.to_uppercase() });
    say_wrapped(format_args!("{}{verdict}  {}", style(name).bold(), plain(&headline(comparison).to_string())));
    for remark in remarks(comparison) {
        say_wrapped(format_args!("  {}", plain(&remark.to_string())));
    }
    for note in comparison.left_out.iter().map(left_out) {
        say_wrapped(style(format!("  {}", plain(&note.to_string()))).dim());
    }
}
