//! Prometheus's text format, for node_exporter's textfile collector or a Pushgateway.

use std::sync::atomic::AtomicU64;

use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use specprobe_app::Result;
use specprobe_messages::UiText;
use specprobe_statistics::compare::{Comparison, Conclusion, Results};
use specprobe_statistics::confusion::Confusion;
use specprobe_statistics::scores::{MeanScore, mean_scores};
use specprobe_statistics::tags::by_tag;
use specprobe_store::Library;
use specprobe_types::record::{Purpose, Run, Tally, Trial};

use crate::grid::Grid;
use crate::report::Report;
use crate::text::{line, plain};
use crate::transcript::Transcript;
use crate::wording::flags;

type Labels = Vec<(&'static str, String)>;
type Gauges = Family<Labels, Gauge<f64, AtomicU64>>;
type Counters = Family<Labels, Counter<f64, AtomicU64>>;
type Histograms = Family<Labels, Histogram, fn() -> Histogram>;

pub fn render(report: Report) -> Result<String> {
    let mut metrics = Metrics { registry: Registry::default(), runs: report.subjects() };
    metrics.results();
    metrics.breakdowns();
    metrics.calls();
    metrics.tool_calls(report.library)?;
    metrics.steps();
    metrics.comparisons(report.comparisons);
    let mut text = String::new();
    prometheus_text::encode(&mut text, &metrics.registry).map_err(UiText::verbatim)?;
    Ok(text)
}

struct Metrics<'a> {
    registry: Registry,
    runs: &'a [Results<'a>],
}

impl Metrics<'_> {
    fn add<M: Metric + Clone>(&mut self, name: &str, help: &str, metric: M) -> M {
        self.registry.register(name, help, metric.clone());
        metric
    }

    fn gauges(&mut self, name: &str, help: &str) -> Gauges {
        self.add(name, help, Gauges::default())
    }

    fn counters(&mut self, name: &str, help: &str) -> Counters {
        self.add(name, help, Counters::default())
    }

    /// Makes a duration histogram with the buckets that the GenAI conventions advise, and two more for slow models.
    fn durations(&mut self, name: &str, help: &str) -> Histograms {
        self.add(name, help, Histograms::new_with_constructor(|| Histogram::new(exponential_buckets(0.01, 2.0, 16))))
    }

    /// Returns a run's metric labels. A run is identified by its label, which is stable from night to night, unless
    /// another run in the report has the same one.
    fn labels(&self, run: &Run, others: &[(&'static str, &str)]) -> Labels {
        let is_shared = self.runs.iter().any(|other| other.run.label == run.label && other.run.id != run.id);
        let name = if is_shared { format!("{}#{}", run.label, run.id) } else { run.label.clone() };
        let shard = run.setup.shard.as_ref().map(|shard| ("shard", shard.to_string()));
        others
            .iter()
            .copied()
            .chain([("run", name.as_str())])
            .map(|(key, value)| (key, plain(value)))
            .chain(shard)
            .chain(run.setup.only.as_ref().map(|only| ("only", flags(only))))
            .collect()
    }

    fn results(&mut self) {
        let started = self.gauges("specprobe_run_start_timestamp_seconds", "When the run started");
        let finished = self.gauges("specprobe_run_finished", "1 if the run finished, and otherwise 0");
        let verdicts = self.gauges("specprobe_results", "Criteria of outputs, by verdict");
        let overall = self.gauges("specprobe_pass_ratio", "The share of the scored results that passed");
        let by_criterion = self.gauges("specprobe_criterion_pass_ratio", "The share that passed, by criterion");
        let overridden = self.gauges("specprobe_overridden_results", "Results whose verdict is from a person's label");
        for &results in self.runs {
            let set = |gauges: &Gauges, labels: &[_], value: Option<f64>| {
                value.map(|value| gauges.get_or_create(&self.labels(results.run, labels)).set(value));
            };
            let grid = Grid::of_runs(&[results]);
            let tally = Tally::of(results.trials);
            set(&started, &[], Some(results.run.started.as_second() as f64));
            set(&finished, &[], Some(results.run.finished.is_some().into()));
            set(&overall, &[], tally.pass_rate());
            set(&overridden, &[], Some(Trial::overridden(results.trials) as f64).filter(|&count| count > 0.0));
            let counts =
                [("pass", tally.pass), ("fail", tally.fail), ("unscored", tally.unscored), ("skipped", tally.skipped)];
            for (verdict, count) in counts {
                set(&verdicts, &[("verdict", verdict)], Some(count as f64));
            }
            for row in &grid.rows {
                set(&by_criterion, &[("spec", row.spec), ("criterion", row.criterion)], row.cells[0].rate);
            }
        }
    }

    fn breakdowns(&mut self) {
        let tags = self.gauges("specprobe_tag_pass_ratio", "The share that passed, by tag");
        let scores = self.gauges("specprobe_criterion_mean_score", "The mean of the scores that a grader gave");
        let precision = self.gauges("specprobe_label_precision_ratio", "The share of a label's uses that were right");
        let recall = self.gauges("specprobe_label_recall_ratio", "The share of a label's outputs that gave it");
        for Results { run, trials } in self.runs {
            let set = |gauges: &Gauges, labels: &[(_, &str)], value: Option<f64>| {
                value.map(|value| gauges.get_or_create(&self.labels(run, labels)).set(value));
            };
            by_tag(trials).iter().for_each(|it| set(&tags, &[("tag", it.tag)], it.tally.pass_rate()));
            for MeanScore { spec, criterion, mean, .. } in mean_scores(trials) {
                set(&scores, &[("spec", spec), ("criterion", criterion)], Some(mean));
            }
            for Confusion { spec, criterion, probe, labels, .. } in Confusion::all(trials) {
                let probe = probe.to_string();
                for class in &labels {
                    let labels =
                        [("spec", &*spec), ("criterion", &criterion), ("probe", &probe), ("label", &class.label)];
                    set(&precision, &labels, class.precision);
                    set(&recall, &labels, Some(class.recall));
                }
            }
        }
    }

    fn tool_calls(&mut self, library: &Library) -> Result<()> {
        let calls = self.counters("specprobe_tool_calls", "The tool calls of the model under test");
        for (run, trial) in self.runs.iter().flat_map(|Results { run, trials }| trials.iter().map(move |it| (run, it)))
        {
            for call in Transcript::if_detailed(library, trial)?.iter().flat_map(Transcript::tool_calls) {
                calls.get_or_create(&self.labels(run, &[("tool", &line(&call.name, 80))])).inc();
            }
        }
        Ok(())
    }

    fn calls(&mut self) {
        let errors = self.counters("specprobe_model_errors", "Calls that failed after their retries");
        let retries = self.counters("specprobe_model_retries", "Requests that were sent again");
        let tokens = self.counters("specprobe_model_tokens", "Tokens that the server counted");
        let cost = self.counters("specprobe_model_cost", "Spending, in the currency of the configured prices");
        let durations = self.durations("gen_ai_client_operation_duration_seconds", "Calls to models");
        for Results { run, trials } in self.runs {
            for call in trials.iter().flat_map(|trial| &trial.activity.calls) {
                let purpose = if call.purpose == Purpose::Judge { "judge" } else { "subject" };
                let labels = |extra: &[_]| {
                    self.labels(run, &[&[("model", &*call.requested_model), ("purpose", purpose)], extra].concat())
                };
                let count = |counters: &Counters, extra: &[_], amount: Option<f64>| {
                    amount.map(|amount| counters.get_or_create(&labels(extra)).inc_by(amount));
                };
                count(&errors, &[], Some(call.error.is_some().into()));
                count(&retries, &[], Some(call.retries.into()));
                count(&tokens, &[("type", "input")], call.input_tokens.map(|tokens| tokens as f64));
                count(&tokens, &[("type", "output")], call.output_tokens.map(|tokens| tokens as f64));
                count(&cost, &[], call.cost);
                durations.get_or_create(&labels(&[])).observe(call.seconds);
            }
        }
    }

    fn steps(&mut self) {
        let called = self.counters("tools_called", "A coding agent's tool calls, refused ones included");
        let refused = self.counters("tools_refused", "Tool calls that a gate refused");
        let durations = self.durations("tool_duration_seconds", "A coding agent's tool calls");
        for Results { run, trials } in self.runs {
            for step in trials.iter().flat_map(|trial| &trial.activity.steps) {
                let labels = self.labels(run, &[("tool", &step.tool)]);
                called.get_or_create(&labels).inc();
                refused.get_or_create(&labels).inc_by(step.refusal.is_some().into());
                durations.get_or_create(&labels).observe(step.seconds);
            }
        }
    }

    fn comparisons(&mut self, comparisons: &[Comparison]) {
        let verdicts =
            self.gauges("specprobe_comparison_verdict", "1 for the verdict against the base, and 0 for the others");
        let complete =
            self.gauges("specprobe_comparison_complete", "1 if the run scored what the base did, and otherwise 0");
        let difference =
            self.gauges("specprobe_comparison_difference_ratio", "The change in pass rate, and its interval");
        let rises = self.gauges("specprobe_comparison_rise_ratio", "The rise in a measure that has a limit");
        for comparison in comparisons {
            let set = |gauges: &Gauges, labels: &[_], value: f64| {
                gauges.get_or_create(&self.labels(&comparison.new.run, labels)).set(value)
            };
            set(&complete, &[], comparison.complete.into());
            for rise in &comparison.rises {
                rise.change().map(|change| set(&rises, &[("measure", rise.measure.name())], change));
            }
            for verdict in Conclusion::ALL {
                set(&verdicts, &[("verdict", verdict.name())], (verdict == comparison.verdict).into());
            }
            if let Some(overall) = &comparison.changes.overall {
                let [low, high] = overall.estimate.interval;
                for (point, value) in [("estimate", overall.estimate.difference), ("low", low), ("high", high)] {
                    set(&difference, &[("point", point)], value);
                }
            }
        }
    }
}
