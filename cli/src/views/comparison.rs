//! Comparisons on the terminal. The verdict comes last, where the eye rests.

use console::{Style, style};
use specprobe_report::grid::{Cell, Grid, arrow};
use specprobe_report::wording::{self, interval, p_value, points, rate, run_name};
use specprobe_statistics::Estimate;
use specprobe_statistics::compare::{Change, Comparison, Conclusion, Direction, Results, Side};
use specprobe_types::record::Verdict;

use crate::terminal::{self, counted, line, mark, plain, say, say_wrapped};

/// How many rows of each kind to show.
#[derive(Clone, Copy)]
pub struct Room(pub usize);

impl Room {
    pub fn new(all: bool) -> Self {
        Self(if all { usize::MAX } else { 10 })
    }

    pub fn mention_rest(self, count: usize, noun: &str) {
        if count > self.0 {
            let rest = wording::more(count - self.0, noun);
            say(style(format!("… and {rest}; --all or --html shows them")).dim());
        }
    }
}

/// `comparisons` are of each later run with the first.
pub fn print_comparisons(runs: &[Results], comparisons: &[Comparison], room: Room) {
    if let [only] = comparisons {
        let [base, new] = [&only.base.run, &only.new.run].map(|run| style(line(&run_name(run), 60)).bold());
        say(format_args!("{base} → {new}, {} in common\n", counted(only.shared_cases, "case")));
        print_changes(only, room);
        print_cases(only, room);
    } else {
        print_grid(runs, comparisons, Room(room.0.saturating_mul(2)));
    }
    let sides = comparisons.iter().take(1).map(|first| &first.base).chain(comparisons.iter().map(|each| &each.new));
    print_effort(&sides.collect::<Vec<_>>());
    for comparison in comparisons {
        print_verdict(comparison, comparisons.len() > 1);
    }
}

fn colour(direction: Option<Direction>) -> Style {
    match direction {
        Some(Direction::Drop) => Style::new().red().bold(),
        Some(Direction::Gain) => Style::new().green().bold(),
        None => Style::new(),
    }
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
    let heading = |text: &str| vec![style(text).dim().to_string()];
    let mut rows = vec![row(style("Overall").bold().to_string(), overall)];

    let several_specs = changes.specs.len() > 1;
    let specs = notable(&changes.specs, Room(room.0 / 2));
    if several_specs && !specs.is_empty() {
        rows.push(heading(&shown_of(specs.len(), changes.specs.len(), "spec")));
        rows.extend(
            specs
                .iter()
                .map(|spec| row(format!("  {}", line(spec.subject.spec.as_deref().unwrap_or_default(), 50)), spec)),
        );
    }
    let criteria = notable(&changes.criteria, room);
    if !criteria.is_empty() {
        rows.push(heading(&shown_of(criteria.len(), changes.criteria.len(), "criterion")));
    }
    for change in criteria {
        let spec = change
            .subject
            .spec
            .as_deref()
            .filter(|_| several_specs)
            .map(|spec| line(spec, 20) + ": ")
            .unwrap_or_default();
        let text = line(change.subject.text.as_deref().unwrap_or_default(), 50 - console::measure_text_width(&spec));
        rows.push(row(format!("  {}{text}", style(spec).dim()), change));
    }
    if changes.families.len() > 1 {
        rows.push(heading("kinds of check"));
        let families = changes.families.iter().take(room.0);
        rows.extend(
            families.map(|kind| {
                figures(format!("  {}", line(kind.family.as_str(), 50)), &kind.estimate, None, String::new())
            }),
        );
    }
    let interval = format!(">{}", wording::interval_heading(comparison));
    terminal::table(&["", ">base", ">new", ">points", &interval, ">adj. p"], rows);
    say("");
}

/// Those worth a row: the flip of a lone output is listed with the flips instead.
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

fn shown_of(shown: usize, all: usize, noun: &str) -> String {
    if shown < all { format!("{shown} of {}", counted(all, noun)) } else { counted(all, noun) }
}

fn print_cases(comparison: &Comparison, room: Room) {
    let room = Room(room.0 / 2 + 1);
    let print = |verdict, spec: &str, case: &str, text: &str, note: &str, evidence: &str| {
        let place = style(terminal::place(spec, case)).bold();
        say_wrapped(format_args!("{} {place}  {}  {note}", mark(verdict), line(text, 60)));
        say_wrapped(format_args!("    {}", style(line(evidence, 200)).dim()));
    };
    for failure in comparison.must_failures.iter().take(room.0) {
        print(
            Verdict::Fail,
            failure.spec.as_str(),
            failure.case.as_str(),
            failure.text.as_str(),
            "(must)",
            &failure.answer.evidence,
        );
    }
    room.mention_rest(comparison.must_failures.len(), "must failure");

    let flips = &comparison.changes.flips;
    if !flips.is_empty() {
        let drops = flips.iter().filter(|flip| flip.direction == Direction::Drop).count();
        say(style(format!("Flipped: {drops} for the worse, {} for the better", flips.len() - drops)).dim());
    }
    for flip in flips.iter().take(room.0) {
        let verdict = if flip.direction == Direction::Drop { Verdict::Fail } else { Verdict::Pass };
        let note = format!("({} → {})", wording::passes(&flip.base), wording::passes(&flip.new));
        print(verdict, flip.spec.as_str(), flip.case.as_str(), flip.text.as_str(), &note, &flip.new.answer.evidence);
    }
    room.mention_rest(flips.len(), "flip");
    if !flips.is_empty() || !comparison.must_failures.is_empty() {
        say("");
    }
}

fn print_grid(runs: &[Results], comparisons: &[Comparison], room: Room) {
    let grid = Grid::of_comparisons(comparisons);
    let cell = |cell: &Cell| colour(cell.significant).apply_to(cell.figure()).to_string();
    let totals = grid.totals.iter().map(cell);
    let mut rows = vec![[style("Overall").bold().to_string(), String::new()].into_iter().chain(totals).collect()];
    rows.extend(
        grid.rows.iter().take(room.0).map(|row| {
            [line(row.spec, 24), line(row.text, 46)].into_iter().chain(row.cells.iter().map(cell)).collect()
        }),
    );
    let labels: Vec<_> = runs.iter().map(|results| format!(">{}", line(&results.run.label, 20))).collect();
    terminal::table(
        &["spec", "criterion"].into_iter().chain(labels.iter().map(String::as_str)).collect::<Vec<_>>(),
        rows,
    );
    room.mention_rest(grid.rows.len(), "criterion");
    say("");
}

fn print_effort(sides: &[&Side]) {
    let rows = wording::effort_rows(&sides.iter().map(|side| &side.effort).collect::<Vec<_>>());
    if rows.is_empty() {
        return;
    }
    let labels: Vec<_> = sides.iter().map(|side| format!(">{}", line(&side.run.label, 30))).collect();
    let row = |(name, cells): (&str, Vec<String>)| {
        [name.into()].into_iter().chain(cells.iter().map(|cell| line(cell, 40))).collect()
    };
    terminal::table(
        &[""].into_iter().chain(labels.iter().map(String::as_str)).collect::<Vec<_>>(),
        rows.into_iter().map(row),
    );
    say("");
}

fn print_verdict(comparison: &Comparison, named: bool) {
    let look = match comparison.verdict {
        Conclusion::Regressed => Style::new().red(),
        Conclusion::Inconclusive => Style::new().yellow(),
        Conclusion::Improved | Conclusion::Equivalent => Style::new().green(),
    };
    let name = if named { format!("{}: ", line(&run_name(&comparison.new.run), 60)) } else { String::new() };
    let verdict = look.bold().apply_to(comparison.verdict.name().to_uppercase());
    say_wrapped(format_args!("{}{verdict}  {}", style(name).bold(), plain(&wording::headline(comparison))));
    for remark in wording::remarks(comparison) {
        say_wrapped(format_args!("  {}", plain(&remark)));
    }
    for left_out in &comparison.left_out {
        say_wrapped(style(format!("  Left out: {}", plain(&wording::left_out(left_out)))).dim());
    }
}
