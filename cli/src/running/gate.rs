//! What a run is held to: a floor, and a comparison with a base under some rules.

use anyhow::Result;
use serde::Serialize;
use specprobe_app::Status;
use specprobe_app::runs::gate::Shortfall;
use specprobe_report::RunJson;
use specprobe_report::wording::{self, hundredths, rate, run_name};
use specprobe_report::wording::{unscored_reasons, with_next_step};
use specprobe_report::{Report, Topic};
use specprobe_statistics::compare::{Comparison, Results, Rules};
use specprobe_store::Library;
use specprobe_types::record::{CaseNames, Run, Trial};

use crate::args::reports::ReportArgs;
use crate::context::{Context, no_run};
use crate::exit::Stop;
use crate::running::job::Ended;
use crate::running::results::{Completeness, CompletenessArgs, share};
use crate::terminal;
use crate::views::comparison;
use crate::views::room::Room;

#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[command(next_help_heading = "Gates", about = None, long_about = None)]

pub struct RuleArgs {
    /// How often chance alone may raise an alarm, over all the tests together [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_ALPHA", hide_env_values = true)]
    alpha: Option<f64>,
    /// The difference in pass rate that still counts as equivalent, such as 0.05 or 5% [default: 0.05]
    #[arg(long, value_name = "SHARE", value_parser = share, env = "SPECPROBE_MARGIN", hide_env_values = true)]
    margin: Option<f64>,
    /// Exit 1 on `inconclusive` too, so that only `equivalent` and `improved` pass
    #[arg(long)]
    require_equivalent: bool,
}

impl RuleArgs {
    pub fn rules(&self, context: &Context, completeness: &CompletenessArgs) -> Result<Rules> {
        let settings = &context.settings.compare;
        let alpha = self.alpha.or(settings.alpha).unwrap_or(Rules::ALPHA);
        if !(1e-9..=0.5).contains(&alpha) {
            return Err(Stop::bad_input(
                format!("`alpha` is {alpha}"),
                "give a share above 0 and up to 0.5, such as 0.05",
            ));
        }
        let margin = self.margin.or(settings.margin).unwrap_or(Rules::MARGIN);
        if !(margin > 0.0 && margin < 1.0) {
            return Err(Stop::bad_input(
                format!("`margin` is {margin}"),
                "give a share between 0 and 1; 0.05 is five points",
            ));
        }
        Ok(Rules {
            alpha,
            margin,
            max_unscored: completeness.max_unscored(context)?,
            checks_only: completeness.checks_only,
            require_equivalent: self.require_equivalent || settings.require_equivalent,
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Gates")]
pub struct GateArgs {
    /// Compare with this baseline, label (the newest finished run with it) or run id, and exit 1 on a regression
    #[arg(long, value_name = "BASE")]
    against: Option<String>,
    /// Exit 1 if less than this share of the results pass, such as 0.9 or 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_pass: Option<f64>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

/// Gates whose settings have been checked, so that no call is paid for in vain.
pub struct Gates<'a> {
    args: &'a GateArgs,
    context: &'a Context,
    completeness: &'a CompletenessArgs,
    rules: Rules,
}

/// Makes and stores a second run, of these cases.
pub type Resample<'a> = &'a dyn Fn(&CaseNames) -> Result<Ended>;

#[derive(Serialize)]
struct GatedJson<'a> {
    #[serde(flatten)]
    run: RunJson<'a>,
    comparison: &'a Comparison,
}

impl GateArgs {
    pub fn checked<'a>(&'a self, context: &'a Context, completeness: &'a CompletenessArgs) -> Result<Gates<'a>> {
        let gates = Gates { args: self, context, completeness, rules: self.rules.rules(context, completeness)? };
        if let Some(name) = &self.against {
            gates.base(&context.library_to_read()?, name, None)?;
        } else if self.rules.require_equivalent {
            return Err(Stop::bad_input("--require-equivalent has nothing to compare with", "add --against BASE"));
        }
        Ok(gates)
    }
}

impl Gates<'_> {
    /// Prints the outcome, writes the reports, and gives the exit code.
    pub fn conclude(&self, ended: &Ended, resample: Option<Resample>) -> Result<Status> {
        let library = self.context.library_to_read()?;
        let new = Results { run: &ended.run, trials: &ended.trials };
        let base = self.args.against.as_ref().map(|name| self.base(&library, name, Some(new.run))).transpose()?;
        let base = base.map(|run| library.trials(run.id).map(|trials| (run, trials))).transpose()?;
        let base = base.as_ref().map(|(run, trials)| Results { run, trials });
        let runs: Vec<_> = base.into_iter().chain([new]).collect();
        let mut comparison = base.map(|base| Comparison::of(base, new, self.rules));
        if let (Some(base), Some(comparison), Some(resample), None) = (base, &mut comparison, resample, &ended.halt) {
            self.confirm(comparison, base, new, resample)?;
        }

        match &comparison {
            Some(comparison) => self.print(&runs, comparison),
            None => ended.print(self.context),
        }
        let completeness = self.completeness.of(self.context, new.trials)?;
        // Outputs stored to be judged later are work done, unless a `must` would seem to have held.
        let has_must = new.trials.iter().flat_map(Trial::outcomes).any(|outcome| outcome.criterion.must);
        let own = ended.exit().max(completeness.exit(if has_must { Status::NothingToDo } else { Status::Done }));

        // Where it is complete, a comparison does not tell that the run itself is not.
        let is_untold = completeness == Completeness::Incomplete && comparison.as_ref().is_some_and(|it| it.complete);
        let unscored = is_untold.then(|| self.unscored(new.trials));
        let is_complete = completeness != Completeness::Incomplete && ended.halt.is_none();
        let shortfalls: Vec<_> = self.floor(new.trials, is_complete).into_iter().chain(unscored).collect();
        shortfalls.iter().for_each(|shortfall| terminal::error(&shortfall.sentence.to_string(), None));
        let (comparisons, shortfalls) = (comparison.as_slice(), shortfalls.as_slice());
        self.args.reports.write(Report { comparisons, shortfalls, ..Report::new(&library, Topic::Run, &runs) })?;
        Ok(comparisons
            .iter()
            .map(specprobe_app::runs::gate::comparison_status)
            .chain(shortfalls.iter().map(|shortfall| shortfall.status))
            .fold(own, Status::max))
    }

    /// A label stands for its newest whole run, so that a night lost to an outage does not fail the next one too.
    fn base(&self, library: &Library, name: &str, new: Option<&Run>) -> Result<Run> {
        let scored = library.scored_runs()?;
        let is_fit = |run: &Run| run.is_whole() && scored.contains(&run.id) && new.is_none_or(|new| new.id != run.id);
        let found = match library.find_run(name)? {
            Some(run) if is_fit(&run) => Some(run),
            _ => library.runs()?.into_iter().rfind(|run| run.label == name && is_fit(run)),
        };
        found.ok_or_else(|| {
            no_run(format!("there is no finished run `{name}` with scored results to compare with"), name)
        })
    }

    fn confirm<'a>(&self, first: &mut Comparison, base: Results, new: Results<'a>, resample: Resample) -> Result<()> {
        let suspects = first.suspects(new.trials);
        if suspects.is_empty() || !first.must_failures.is_empty() {
            return Ok(());
        }
        terminal::note(format!("sampling {} afresh, to confirm a drop", terminal::counted(suspects.len(), "case")));
        let second = resample(&suspects)?;
        if let Some(halt) = &second.halt {
            terminal::warn(format!("the second sample stopped early: {halt}"));
        }
        let is_suspect = |trial: &&Trial| suspects.contains(&(trial.spec.as_str(), trial.case.as_str()));
        let trials: Vec<_> = base.trials.iter().filter(is_suspect).cloned().collect();
        let fresh = Results { run: &second.run, trials: &second.trials };
        first.confirm(&Comparison::of(Results { trials: &trials, ..base }, fresh, self.rules));
        Ok(())
    }

    fn print(&self, runs: &[Results], comparison: &Comparison) {
        let new = runs[1];
        if self.context.json {
            return terminal::json(&GatedJson { run: RunJson::new(new.run, new.trials), comparison });
        }
        terminal::say(terminal::plain(&format!("Run {}: {}\n", run_name(new.run), wording::run_headline(new))));
        comparison::print_comparisons(runs, std::slice::from_ref(comparison), Room::new(false));
    }

    /// An incomplete run falls short only if it would even with every unscored result passing.
    fn floor(&self, trials: &[Trial], is_complete: bool) -> Option<Shortfall> {
        let (floor, mut tally) = (self.args.min_pass?, self.completeness.tally(trials));
        let shortfall = |status, title: &str, sentence: String| Shortfall {
            status,
            title: title.into(),
            demand: "the pass rate reaches its floor".into(),
            sentence: sentence.into(),
        };
        let Some(scored) = tally.pass_rate() else {
            let sentence = "Nothing was scored, so there is no pass rate to hold to the floor.".into();
            return is_complete.then(|| shortfall(Status::NothingToDo, "No pass rate", sentence));
        };
        if !is_complete {
            tally.pass += tally.unscored;
        }
        let sentence = format!("The pass rate of {} is below the floor of {}%.", rate(scored), hundredths(floor));
        (tally.pass_rate()? < floor - 1e-12).then(|| shortfall(Status::GateFailed, "Below the floor", sentence))
    }

    fn unscored(&self, trials: &[Trial]) -> Shortfall {
        let results = terminal::counted(self.completeness.tally(trials).unscored as usize, "result");
        let reason = unscored_reasons(trials).first().map(|(reason, _)| with_next_step(reason, 200));
        let sentence = format!("The run left {results} unscored: {}", reason.unwrap_or_default());
        Shortfall {
            status: Status::Incomplete,
            title: "Not all scored".into(),
            demand: "every result is scored".into(),
            sentence: sentence.into(),
        }
    }
}
