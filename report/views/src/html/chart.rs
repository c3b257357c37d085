//! Charts of pass rate against time, cost or latency. Positions are percentages, so text keeps its size on any screen.

use specprobe_messages::{UiText, tr};
use specprobe_statistics::history::Trend;
use specprobe_types::effort::Effort;
use specprobe_types::record::Run;

use crate::grid::Cell;
use crate::text::line;
use crate::trends::condensed;
use crate::wording::{figure, hundredths, local_date, local_time, rate, run_name};

const SPARKLINE_POINTS: usize = 60;

pub struct Chart {
    pub title: UiText,
    /// Pairs of a position and its label, like `x_ticks` and `events`.
    pub y_ticks: Vec<(f64, String)>,
    pub x_ticks: Vec<(f64, String)>,
    pub events: Vec<(f64, String)>,
    pub dots: Vec<Dot>,
    /// The points of an SVG polyline through the dots, where they are a series.
    pub line: String,
}

pub struct Dot {
    pub x: f64,
    pub y: f64,
    pub label: String,
    pub tip: UiText,
    pub href: Option<String>,
    /// The class that colours it.
    pub tone: &'static str,
}

/// One run of a series.
pub struct Night<'a> {
    pub run: &'a Run,
    pub rate: Option<f64>,
    pub href: Option<String>,
    /// The CSS class and the label that mark a bad run.
    pub mark: Option<(&'static str, UiText)>,
    pub has_new_model: bool,
}

/// Round numbers around some values, for an axis.
struct Scale {
    low: f64,
    step: f64,
    steps: u32,
}

impl Scale {
    fn new(low: f64, high: f64) -> Self {
        let rough = (high - low).max(1e-9) / 4.0;
        let unit = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|times| times * unit).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * unit);
        let low = (low / step + 1e-9).floor() * step;
        Self { low, step, steps: (((high - low) / step - 1e-9).ceil() as u32).clamp(1, 10) }
    }

    fn of_rates(rates: impl Iterator<Item = f64> + Clone) -> Self {
        Self::new((rates.clone().fold(1.0, f64::min) - 0.03).max(0.0), (rates.fold(0.0, f64::max) + 0.03).min(1.0))
    }

    fn place(&self, value: f64) -> f64 {
        ((value - self.low) / (self.step * f64::from(self.steps)) * 1e4).round() / 100.0
    }

    fn ticks(&self, label: impl Fn(f64) -> String) -> Vec<(f64, String)> {
        (0..=self.steps)
            .map(|nth| self.low + self.step * f64::from(nth))
            .map(|value| (self.place(value), label(value)))
            .collect()
    }

    fn rate_ticks(&self) -> Vec<(f64, String)> {
        self.ticks(|rate| format!("{}%", hundredths(rate)))
    }
}

impl Chart {
    /// Tells whether an earlier dot's label is in the way, so that this one's must go below its dot.
    pub fn is_crowded(&self, dot: &Dot) -> bool {
        let mut earlier = self.dots.iter().take_while(|other| !std::ptr::eq(*other, dot));
        !dot.label.is_empty() && earlier.any(|other| (other.x - dot.x).abs() < 20.0 && (other.y - dot.y).abs() < 10.0)
    }

    /// Makes a chart for each measure that at least two runs have.
    pub fn against_pass_rate(labels: &[String], efforts: &[Effort], totals: &[Cell]) -> Vec<Self> {
        let chart = |title: UiText, measure: &dyn Fn(&Effort) -> Option<f64>| {
            let point = |((label, effort), total): ((&String, &Effort), &Cell)| {
                Some((label.clone(), measure(effort)?, total.rate?))
            };
            let points: Vec<_> = labels.iter().zip(efforts).zip(totals).filter_map(point).collect();
            let across = Scale::new(0.0, points.iter().map(|point| point.1).fold(0.0, f64::max) * 1.1);
            let up = Scale::of_rates(points.iter().map(|point| point.2));
            let dot = |(label, value, share): &(String, f64, f64)| Dot {
                x: across.place(*value),
                y: up.place(*share),
                label: line(label, 24),
                tip: tr!(chart_dot, run = label, rate = rate(*share), value = figure(*value)),
                href: None,
                tone: "",
            };
            (points.len() > 1).then(|| Self {
                title,
                y_ticks: up.rate_ticks(),
                x_ticks: across.ticks(|value| ((value * 1e9).round() / 1e9).to_string()),
                dots: points.iter().map(dot).collect(),
                events: Vec::new(),
                line: String::new(),
            })
        };
        let cost = chart(tr!(chart_against_cost), &|effort| Some(effort.per_output(effort.cost?)));
        let tokens =
            || chart(tr!(chart_against_tokens), &|effort| Some(effort.per_output(effort.output_tokens? as f64)));
        cost.or_else(tokens)
            .into_iter()
            .chain(chart(tr!(chart_against_latency), &|effort| effort.median_seconds))
            .collect()
    }

    /// Returns the width of the strip around a dot in which the pointer selects it.
    pub fn strip(&self) -> f64 {
        (100.0 / self.dots.len().max(2) as f64).min(12.0)
    }

    pub fn strip_start(&self, dot: &Dot) -> String {
        format!("{:.2}", dot.x - self.strip() / 2.0)
    }

    /// Makes the chart of a series. `nights` are oldest first, and must not be empty. Of the nights marked as the first
    /// bad run, only the latest is labelled.
    pub fn of_nights(nights: &[Night]) -> Self {
        let rates = nights.iter().enumerate().filter_map(|(at, night)| Some((at, night.rate?)));
        let up = Scale::of_rates(rates.clone().map(|(_, rate)| rate));
        let named =
            nights.iter().rposition(|night| night.mark.as_ref().is_some_and(|(tone, _)| tone.ends_with("first")));
        let dot = |(at, share): (usize, f64)| {
            let Night { run, href, mark, .. } = &nights[at];
            let tip = tr!(chart_history_dot, run = run_name(run), date = local_time(run.started), rate = rate(share));
            let label = mark.as_ref().filter(|_| named == Some(at)).map(|(_, word)| word.to_string());
            let (x, tone) = (spread(at, nights.len()), mark.as_ref().map_or("", |(tone, _)| tone));
            Dot { x, y: up.place(share), label: label.unwrap_or_default(), tip, href: href.clone(), tone }
        };
        let dots: Vec<_> = rates.map(dot).collect();
        let mut dated = vec![0, nights.len() / 2, nights.len() - 1];
        dated.dedup();
        let is_one_day = local_date(nights[0].run.started) == local_date(nights[nights.len() - 1].run.started);
        let date = |run: &Run| if is_one_day { format!("#{}", run.id) } else { local_date(run.started) };
        let changed = nights.iter().enumerate().filter(|(_, night)| night.has_new_model);
        Self {
            title: tr!(chart_of_history),
            y_ticks: up.rate_ticks(),
            x_ticks: dated.into_iter().map(|at| (spread(at, nights.len()), date(nights[at].run))).collect(),
            events: changed.map(|(at, _)| (spread(at, nights.len()), tr!(chart_model_changed).into())).collect(),
            line: polyline(dots.iter().map(|dot| (dot.x, dot.y))),
            dots,
        }
    }
}

/// Converts a height from the bottom to SVG's distance from the top.
pub fn from_top(place: &f64) -> String {
    format!("{:.2}%", 100.0 - place)
}

/// Returns how a text is aligned at a place, so that it stays inside the chart.
pub fn anchor(place: &f64) -> &'static str {
    match place {
        ..8.0 => "start",
        92.0.. => "end",
        _ => "middle",
    }
}

/// Returns the points of an SVG polyline, on a scale from 0% to 100%.
pub fn sparkline(trend: &Trend) -> String {
    let rates = condensed(&trend.rates(), SPARKLINE_POINTS);
    polyline(rates.iter().enumerate().filter_map(|(at, rate)| Some((spread(at, rates.len()), (*rate)? * 100.0))))
}

/// Returns the points of an SVG polyline, on a scale that fits the rates.
pub fn zoomed_sparkline(rates: &[Option<f64>]) -> String {
    let rates = condensed(rates, SPARKLINE_POINTS);
    let up = Scale::of_rates(rates.iter().flatten().copied());
    polyline(rates.iter().enumerate().filter_map(|(at, rate)| Some((spread(at, rates.len()), up.place((*rate)?)))))
}

pub fn spread(position: usize, count: usize) -> f64 {
    if count > 1 { (position * 10_000 / (count - 1)) as f64 / 100.0 } else { 50.0 }
}

fn polyline(points: impl Iterator<Item = (f64, f64)>) -> String {
    points.map(|(x, y)| format!("{x},{:.1} ", 100.0 - y)).collect()
}
