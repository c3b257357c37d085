use std::convert::Infallible;
use std::path::PathBuf;

use anyhow::Result;
use console::style;
use serde_json::json;
use specprobe_app::Status;
use specprobe_running::calibrate::{Calibration, Counts, Labels};
use specprobe_types::record::Verdict;
use specprobe_types::text::slashed;

use crate::context::Context;
use crate::exit::Stop;
use crate::running::crew::CrewArgs;
use crate::running::job::{Progress, report_halt};
use crate::terminal::{self, counted, line, mark, percent, say, say_wrapped};

const SHOWN: usize = 10;

/// Measure how well a judge agrees with people's labels
#[derive(clap::Args)]
#[command(after_help = "Example:
  specprobe calibrate labels.csv --judge openai:gpt-5-mini")]
pub struct Args {
    /// Rows of criterion, output and label (pass or fail), and optionally prompt: JSON Lines, JSON, CSV or xlsx
    labels: PathBuf,
    #[command(flatten)]
    crew: CrewArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let crew = args.crew.crew(context, None, Some(&context.settings.judges))?;
    if crew.judges.is_empty() {
        return Err(Stop::bad_input("there is no judge to measure", "name one with --judge MODEL"));
    }
    let labels = Labels::read(&args.labels, context.loader.encoding)?;
    labels.problems.iter().for_each(|problem| context.report(problem));
    let mut work = labels.work();
    let owed = work.iter().filter(|scored| scored.trial.activity.pending).count();
    if owed == 0 {
        let message = format!("{} has no row that needs a judge", slashed(&args.labels));
        return Err(Stop::nothing_to_do(message, "label criteria that code cannot answer"));
    }

    let connected = crew.connect(context)?;
    let mut progress = Progress::new("Judging", owed);
    let Ok(halt) = connected.engine().complete::<Infallible>(&mut work, |events| {
        progress.show(events);
        Ok(())
    });
    drop(progress);

    let calibration = labels.compare(&work);
    if context.json {
        print_json(&calibration)
    } else {
        print(&calibration)
    }
    let is_whole =
        calibration.balanced_accuracy().is_some() && work.iter().all(|scored| !scored.trial.activity.pending);
    Ok(match halt {
        Some(halt) => report_halt(&halt, "run it again to go on; the judgments so far are cached"),
        None if is_whole => Status::Done,
        None => Status::Incomplete,
    })
}

fn print_json(calibration: &Calibration) {
    let (accuracy, interval) = calibration.balanced_accuracy().unzip();
    let mut all = json!(calibration);
    all["balanced_accuracy"] = json!(accuracy);
    all["interval"] = json!(interval);
    all["kappa"] = json!(calibration.kappa());
    all["unscored_share"] = json!(calibration.unscored_share());
    terminal::json(&all);
}

fn print(calibration: &Calibration) {
    for row in calibration.disagreements.iter().take(SHOWN) {
        let place = style(format!("line {}, judged {}", row.line, row.answer.verdict.name())).bold();
        say_wrapped(format_args!(
            "{place}  {}\n    {}",
            line(&row.criterion, 80),
            style(line(&row.answer.evidence, 200)).dim()
        ));
    }
    match calibration.disagreements.len() {
        0 => {}
        1..=SHOWN => say(""),
        all => say(style(format!("… and {}; --json has them all\n", counted(all - SHOWN, "more disagreement"))).dim()),
    }
    let row = |label: &str, Counts { pass, fail, unscored }| {
        vec![label.into(), pass.to_string(), fail.to_string(), unscored.to_string()]
    };
    let rows = [row("pass", calibration.labelled_pass), row("fail", calibration.labelled_fail)];
    terminal::table(&["people said", ">judged pass", ">judged fail", ">unscored"], rows);

    let accuracy = calibration.balanced_accuracy().map_or(
        "– (it needs scored rows of both labels)".into(),
        |(mean, [low, high])| {
            format!(
                "{} ({} to {}, at 95%; chance is 50%)",
                percent(Some(mean)),
                percent(Some(low)),
                percent(Some(high))
            )
        },
    );
    say(format_args!("\nBalanced accuracy  {accuracy}"));
    say(format_args!("Kappa              {}", calibration.kappa().map_or("–".into(), |kappa| format!("{kappa:.2}"))));
    say(format_args!("Unscored           {}", percent(calibration.unscored_share())));
    let mut reasons: Vec<_> = calibration.unscored_reasons.iter().collect();
    reasons.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    for (reason, count) in reasons.into_iter().take(SHOWN) {
        say_wrapped(format_args!("  {} {count}: {}", mark(Verdict::Unscored), line(reason, 200)));
    }
    if calibration.left_out > 0 {
        let rows = counted(calibration.left_out as usize, "row");
        say(style(format!("Left out {rows} that code decided or whose condition did not hold")).dim());
    }
}
