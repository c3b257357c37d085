//! A history on the terminal.

use console::style;
use specprobe_report::trends::{Flake, MARKS_NOTE, RUN_HEADINGS, flakes, headline, model_changes, run_row, sparkline};
use specprobe_statistics::history::History;

use super::comparison::Room;
use crate::terminal::{self, counted, line, percent, place, plain, say, say_wrapped};

pub fn print(history: &History, room: Room) {
    let earlier = history.runs.len().saturating_sub(room.0);
    if earlier > 0 {
        say(style(format!("… after {}", counted(earlier, "earlier run"))).dim());
    }
    let headings = RUN_HEADINGS.map(str::to_lowercase);
    let rows = history.runs[earlier..].iter().map(|point| run_row(point).iter().map(|cell| line(cell, 40)).collect());
    terminal::table(&headings.each_ref().map(String::as_str), rows);

    let rates: Vec<_> = history.runs.iter().map(|point| point.summary.totals.pass_rate()).collect();
    let latest = percent(rates.last().copied().flatten());
    let mut rows = vec![vec![style("Overall").bold().to_string(), String::new(), sparkline(&rates), latest]];
    rows.extend(history.criteria.iter().take(room.0).map(|trend| {
        let first_bad =
            trend.decline.as_ref().map(|decline| style(format!("#{}", decline.first_bad_run)).red().to_string());
        let (shape, latest) = (sparkline(&trend.rates()), percent(trend.latest_rate()));
        vec![line(&trend.spec, 20), line(&trend.text, 40), shape, latest, first_bad.unwrap_or_default()]
    }));
    say("");
    terminal::table(&["spec", "criterion", "trend", ">latest", ">first bad"], rows);
    room.mention_rest(history.criteria.len(), "criterion");

    let flakes = flakes(history);
    if !flakes.is_empty() {
        let row = |flake: &Flake| vec![place(flake.spec, flake.case), line(flake.text, 54), flake.marks.clone()];
        say("");
        terminal::table(&["flaky in", "probe", "recent runs"], flakes.iter().take(room.0).map(row));
        room.mention_rest(flakes.len(), "flaky probe");
        say(style(MARKS_NOTE).dim());
    }
    say("");
    for change in model_changes(history).skip(history.model_changes.len().saturating_sub(room.0)) {
        say_wrapped(plain(&change));
    }
    say_wrapped(style(plain(&headline(history))).bold());
}
