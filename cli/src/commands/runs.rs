use anyhow::Result;
use serde_json::json;
use specprobe_library::record::{Run, Tally};

use crate::context::Context;
use crate::exit::Exit;
use crate::report::wording::{local_time, run_subject};
use crate::terminal::{self, line, percent};

/// List the stored runs
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Exit> {
    let library = context.library_to_read()?;
    let with_tally = |run: Run| Ok((library.run_tally(run.id)?, run));
    let runs = library.runs()?.into_iter().map(with_tally).collect::<Result<Vec<_>>>()?;
    if context.json {
        terminal::json_lines(runs.iter().map(|(totals, Run { id, label, started, finished, setup })| {
            json!({"id": id, "label": label, "started": started, "finished": finished, "setup": setup, "totals": totals})
        }));
    } else if runs.is_empty() {
        terminal::note("there are no runs yet; make one with `specprobe run`");
    } else {
        let headings = [">id", "label", "started", "of", ">pass", ">fail", ">unscored", ">rate"];
        terminal::table(&headings, runs.iter().map(|(tally, run)| row(run, tally)));
    }
    Ok(Exit::Done)
}

fn row(run: &Run, tally: &Tally) -> Vec<String> {
    let mut row = vec![run.id.to_string(), line(&run.label, 40), local_time(run.started), line(run_subject(run), 50)];
    match run.finished {
        Some(_) => row.extend(
            [tally.pass, tally.fail, tally.unscored].iter().map(u64::to_string).chain([percent(tally.pass_rate())]),
        ),
        None => row.push("unfinished".into()),
    }
    row
}
