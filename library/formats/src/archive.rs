//! The portable file of runs: JSON Lines, with a header and then each run followed by its trials.
//!
//! The header counts the runs and each run its trials, so a file that was cut short is never taken for a whole one.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use specprobe_types::Problem;
use specprobe_types::record::{Activity, Answer, Rubric, Run, Trial};

use crate::file::{self, Encoding, TABLE_LIMIT};
use crate::output::Exchange;

const FORMAT: u32 = 1;
const KIND: &str = "runs";
const MAKE_ONE: &str = "make the file with `specprobe export`";
const LINES_AT_ONCE: usize = 4096;

/// A run with everything that belongs to it.
#[derive(Clone, Debug)]
pub struct PackedRun {
    pub run: Run,
    /// The names under which it is pinned.
    pub baselines: Vec<String>,
    pub trials: Vec<Trial>,
    /// In the order of `trials`.
    pub exchanges: Vec<Option<Exchange>>,
}

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    specprobe: Cow<'a, str>,
    format: u32,
    #[serde(default)]
    runs: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line<'a> {
    Run(RunLine<'a>),
    /// Numbered from 0 through the file.
    Rubric(Arc<Rubric>),
    Trial(TrialLine<'a>),
}

#[derive(Serialize, Deserialize)]
struct RunLine<'a> {
    #[serde(flatten)]
    run: Cow<'a, Run>,
    baselines: Cow<'a, [String]>,
    trials: usize,
}

#[derive(Serialize, Deserialize)]
struct TrialLine<'a> {
    spec: Cow<'a, str>,
    case: Cow<'a, str>,
    repeat: u32,
    rubric: usize,
    answers: Cow<'a, [Vec<Answer>]>,
    activity: Cow<'a, Activity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exchange: Option<Cow<'a, Exchange>>,
}

/// A file in the making.
pub struct Archive {
    pub bytes: Vec<u8>,
    rubrics: HashMap<Arc<Rubric>, usize>,
}

impl Archive {
    /// Exactly this many runs must then be added.
    pub fn new(runs: usize) -> Self {
        let mut archive = Self { bytes: Vec::new(), rubrics: HashMap::new() };
        archive.write(&Header { specprobe: KIND.into(), format: FORMAT, runs });
        archive
    }

    pub fn add(&mut self, PackedRun { run, baselines, trials, exchanges }: &PackedRun) {
        self.write(&Line::Run(RunLine { run: Cow::Borrowed(run), baselines: baselines.into(), trials: trials.len() }));
        for (trial, exchange) in trials.iter().zip(exchanges) {
            let next = self.rubrics.len();
            let rubric = *self.rubrics.entry(trial.rubric.clone()).or_insert(next);
            if rubric == next {
                self.write(&Line::Rubric(trial.rubric.clone()));
            }
            self.write(&Line::Trial(TrialLine {
                spec: Cow::Borrowed(&trial.spec),
                case: Cow::Borrowed(&trial.case),
                repeat: trial.repeat,
                rubric,
                answers: Cow::Borrowed(&trial.answers),
                activity: Cow::Borrowed(&trial.activity),
                exchange: exchange.as_ref().map(Cow::Borrowed),
            }));
        }
    }

    fn write(&mut self, line: &impl Serialize) {
        serde_json::to_writer(&mut self.bytes, line).expect("records have only text for keys");
        self.bytes.push(b'\n');
    }
}

/// A file whose header is sound. Its runs take several times its size in memory, so they are read one at a time.
pub struct Opened {
    path: PathBuf,
    text: String,
    runs: usize,
}

impl Opened {
    pub fn read(path: &Path, encoding: Encoding) -> Result<Self, Problem> {
        let text = file::read(path, encoding, TABLE_LIMIT)?;
        let header = lines(&text).next().and_then(|(_, line)| serde_json::from_str::<Header>(line).ok());
        let Some(Header { format, runs, .. }) = header.filter(|header| header.specprobe == KIND) else {
            return Err(Problem::new(path, "is not a file of runs").help(MAKE_ONE));
        };
        if format != FORMAT {
            let message = format!("has format {format}, and this specprobe reads format {FORMAT}");
            return Err(Problem::new(path, message).help("upgrade specprobe"));
        }
        Ok(Self { path: path.into(), text, runs })
    }

    /// Stops at the first thing that is wrong, so keep nothing of a file until this has succeeded.
    pub fn for_each_run<E: From<Problem>>(&self, mut visit: impl FnMut(PackedRun) -> Result<(), E>) -> Result<(), E> {
        let problem = |message: String| Problem::new(&self.path, message).help(MAKE_ONE);
        let (mut reader, mut runs) = (Reader::default(), 0);
        for batch in lines(&self.text).skip(1).collect::<Vec<_>>().chunks(LINES_AT_ONCE) {
            let parsed: Vec<_> = batch.par_iter().map(|&(number, line)| (number, serde_json::from_str(line))).collect();
            for (number, line) in parsed {
                let line = line.map_err(|error| error.to_string().replace("at line 1 column", "at column"));
                let damaged = |why| problem(format!("is damaged: {why}")).on_line(number);
                line.and_then(|line| reader.take(line)).map_err(damaged)?;
                if let Some(whole) = reader.run.take_if(|_| reader.owed == 0) {
                    visit(whole)?;
                    runs += 1;
                }
            }
        }
        if reader.owed > 0 || runs != self.runs {
            return Err(problem("is cut short, or has had runs added".into()).into());
        }
        Ok(())
    }
}

fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty())
}

#[derive(Default)]
struct Reader {
    run: Option<PackedRun>,
    rubrics: Vec<Arc<Rubric>>,
    /// How many trials of the run are still to come.
    owed: usize,
    seen: HashSet<(String, String, u32)>,
}

impl Reader {
    fn take(&mut self, line: Line) -> Result<(), String> {
        match line {
            Line::Run(RunLine { run, baselines, trials }) => {
                require(self.owed == 0, "the run before this one lacks trials")?;
                require(!run.label.is_empty(), "this run has no label")?;
                require(run.setup.shard.as_ref().is_none_or(|shard| shard.is_possible()), "there is no such shard")?;
                require(baselines.is_empty() || run.finished.is_some(), "this baseline is unfinished")?;
                (self.owed, self.seen) = (trials, HashSet::new());
                let (run, baselines) = (run.into_owned(), baselines.into_owned());
                self.run = Some(PackedRun { run, baselines, trials: Vec::new(), exchanges: Vec::new() });
            }
            Line::Rubric(rubric) => {
                let ids: HashSet<_> = rubric.criteria.iter().map(|criterion| &criterion.id).collect();
                require(ids.len() == rubric.criteria.len(), "two criteria have one id")?;
                self.rubrics.push(rubric);
            }
            Line::Trial(TrialLine { spec, case, repeat, rubric, answers, activity, exchange }) => {
                let packed = self.run.as_mut().ok_or("this trial belongs to no run")?;
                let rubric = self.rubrics.get(rubric).ok_or("this trial's rubric is missing")?.clone();
                let shape = rubric.criteria.iter().map(|criterion| criterion.probes.len());
                require(shape.eq(answers.iter().map(Vec::len)), "the answers do not match the probes")?;
                let (spec, case) = (spec.into_owned(), case.into_owned());
                require(self.seen.insert((spec.clone(), case.clone(), repeat)), "this trial is there twice")?;
                let (answers, activity) = (answers.into_owned(), activity.into_owned());
                packed.trials.push(Trial { spec, case, repeat, rubric, answers, activity });
                packed.exchanges.push(exchange.map(Cow::into_owned));
                self.owed -= 1;
            }
        }
        Ok(())
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
