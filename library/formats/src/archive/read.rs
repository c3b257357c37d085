//! Reading a file of runs, of this format or an earlier one.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Answers, Rubric, RubricPool, Run, SampleId, Spill, Trial};
use specprobe_types::secrets::Secrets;
use specprobe_types::text::MIB;
use specprobe_types::{Problem, Sample};

use super::lines::{FORMAT, FileHeader, KIND, Line, RunHeader, RunLine, TrialLine};
use crate::file::{self, Encoding, SpillFile};
use crate::format1;

/// A line holds one sample, whose text may grow as it is escaped.
const LINE_LIMIT: u64 = 128 * MIB;
/// About this many bytes of lines are parsed at once, on every core.
const BATCH_SIZE: usize = 1 << 20;

/// Lines of text with their line numbers.
type Lines = Box<dyn Iterator<Item = Result<(u32, String), Problem>>>;
type Parsed = Line<'static, Sample, Vec<Answers>>;

/// Stops at the first thing that is wrong, so keep nothing of a file until it has been read to its end.
pub struct ArchiveReader {
    path: PathBuf,
    format: u32,
    lines: Lines,
    parsed: VecDeque<(u32, serde_json::Result<Parsed>)>,
    rubrics: Vec<Arc<Rubric>>,
    pool: RubricPool,
    /// The tokens that the commands so far hold, in a file of format 1.
    typed: Secrets,
    runs_left: usize,
    /// Of the run whose header was read last.
    trials_left: usize,
}

impl ArchiveReader {
    /// Opens an export. A pipe is first read to its end, so that the caller never waits for it while holding a lock.
    pub fn open(path: &Path, encoding: Encoding) -> Result<Self, Problem> {
        let is_blank = |line: &Result<(u32, String), _>| line.as_ref().is_ok_and(|(_, text)| text.trim().is_empty());
        let mut lines: Lines = Box::new(file::lines(path, encoding, LINE_LIMIT)?.filter(move |line| !is_blank(line)));
        let header = lines.next().transpose()?.and_then(|(_, line)| serde_json::from_str::<FileHeader>(&line).ok());
        let Some(FileHeader { format, runs, .. }) = header.filter(|header| header.specprobe == KIND) else {
            return Err(Problem::new(path, tr!(archive_not_runs)).help(tr!(archive_help)));
        };
        if !(1..=FORMAT).contains(&format) {
            let message = tr!(file_format_too_new, found = format, known = FORMAT);
            return Err(Problem::new(path, message).help(tr!(file_format_too_new_help)));
        }
        if path == Path::new("-") || !path.is_file() {
            lines = spooled(lines)?;
        }
        let (parsed, rubrics, pool, typed) = Default::default();
        Ok(Self { path: path.into(), format, lines, parsed, rubrics, pool, typed, runs_left: runs, trials_left: 0 })
    }

    /// Reads the next run's header, which [`Self::trials`] must follow. Returns `None` at the end of a whole file.
    pub fn next_run(&mut self) -> Result<Option<RunHeader>, Problem> {
        match self.next_line()? {
            None if self.runs_left == 0 => Ok(None),
            Some((number, Line::Run(RunLine { run, provenance, baselines, pinned, labels, trials })))
                if self.runs_left > 0 =>
            {
                if let Some(fault) = fault_of(&run, &baselines) {
                    return Err(self.damaged(number, fault));
                }
                (self.runs_left, self.trials_left) = (self.runs_left - 1, trials);
                let since = |name: &String| (name.clone(), pinned.get(name).copied().unwrap_or(run.started));
                let baselines = baselines.iter().map(since).collect();
                Ok(Some(RunHeader { run: Run { provenance, ..run }, baselines, labels }))
            }
            Some((number, Line::Trial(_))) => Err(self.damaged(number, tr!(archive_trial_without_run))),
            _ => Err(self.cut_short()),
        }
    }

    /// Reads and compacts the run's trials. Each sample is passed to `keep`, which returns its id if it stored it.
    pub fn trials<E: From<Problem>>(
        &mut self,
        mut keep: impl FnMut(Sample) -> Result<Option<SampleId>, E>,
    ) -> Result<Vec<Trial>, E> {
        let (mut trials, mut seen, mut compactor) = (Vec::new(), HashSet::new(), file::compactor());
        for _ in 0..std::mem::take(&mut self.trials_left) {
            let (number, line) = self.next_line()?.ok_or_else(|| self.cut_short())?;
            let Line::Trial(TrialLine { spec, case, repeat, rubric, answers, activity, sample }) = line else {
                return Err(self.damaged(number, tr!(archive_run_lacks_trials)).into());
            };
            let rubric = self.rubrics.get(rubric).ok_or_else(|| self.damaged(number, tr!(archive_rubric_missing)))?;
            if !rubric
                .criteria
                .iter()
                .map(|criterion| criterion.probes.len())
                .eq(answers.iter().map(|answers| answers.len()))
            {
                return Err(self.damaged(number, tr!(archive_answers_mismatched)).into());
            }
            let mut trial = Trial {
                spec: spec.into_owned().into(),
                case: case.into(),
                repeat,
                rubric: rubric.clone(),
                answers: answers.into(),
                activity: activity.into_owned().into(),
                sample: sample.map(&mut keep).transpose()?.flatten(),
            };
            if self.format == 1 {
                format1::add_reasons(&mut trial);
            }
            compactor.compact(&mut trial);
            if !seen.insert((trial.spec.clone(), trial.case.clone(), repeat)) {
                return Err(self.damaged(number, tr!(archive_trial_twice)).into());
            }
            trials.push(trial);
        }
        Ok(trials)
    }

    /// Returns the next run or trial with its line's number, noting any rubrics on the way.
    fn next_line(&mut self) -> Result<Option<(u32, Parsed)>, Problem> {
        loop {
            if self.parsed.is_empty() {
                self.parse_batch()?;
            }
            match self.parsed.pop_front() {
                None => return Ok(None),
                Some((number, Err(error))) => {
                    let cause = error.to_string().replace("at line 1 column", "at column");
                    return Err(self.damaged(number, UiText::verbatim(cause)));
                }
                Some((number, Ok(Line::Rubric(rubric)))) => {
                    let ids: HashSet<_> = rubric.criteria.iter().map(|criterion| &criterion.id).collect();
                    if ids.len() < rubric.criteria.len() {
                        return Err(self.damaged(number, tr!(archive_criteria_share_id)));
                    }
                    self.rubrics.push(self.pool.share(rubric.into_owned()));
                }
                Some((number, Ok(line))) => return Ok(Some((number, line))),
            }
        }
    }

    fn parse_batch(&mut self) -> Result<(), Problem> {
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BATCH_SIZE
            && let Some((number, line)) = self.lines.next().transpose()?
        {
            size += line.len();
            if self.format == 1 && !line.starts_with(r#"{"trial""#) {
                self.typed = self.typed.and(&format1::typed_secrets(&serde_json::from_str(&line).unwrap_or_default()));
            }
            batch.push((number, line));
        }
        let (format, typed) = (self.format, &self.typed);
        self.parsed = batch.into_par_iter().map(|(number, line)| (number, parse(&line, format, typed))).collect();
        Ok(())
    }

    fn damaged(&self, line: u32, cause: UiText) -> Problem {
        Problem::new(&self.path, tr!(archive_damaged, cause)).on_line(line).help(tr!(archive_help))
    }

    fn cut_short(&self) -> Problem {
        Problem::new(&self.path, tr!(archive_cut_short)).help(tr!(archive_help))
    }
}

/// Reads all the lines into a temporary file, and returns them from there.
fn spooled(lines: Lines) -> Result<Lines, Problem> {
    let spill = SpillFile::default();
    let places = lines.map(|line| line.map(|(number, text)| (number, spill.add(&text))));
    let places = places.collect::<Result<Vec<_>, _>>()?;
    Ok(Box::new(places.into_iter().map(move |(number, place)| Ok((number, spill.read(place))))))
}

fn parse(line: &str, format: u32, typed: &Secrets) -> serde_json::Result<Parsed> {
    if format == FORMAT {
        return serde_json::from_str(line);
    }
    let mut line: Value = serde_json::from_str(line)?;
    if !typed.is_empty() {
        typed.hide_within(&mut line);
    }
    let mut exchange = None;
    if let Some(Value::Object(trial)) = line.get_mut("trial") {
        trial.get_mut("activity").into_iter().for_each(format1::upgrade_activity);
        exchange = serde_json::from_value::<Option<format1::Exchange>>(trial.remove("exchange").into())?;
    }
    let mut line = serde_json::from_value(line)?;
    if let Line::Trial(trial) = &mut line {
        trial.sample = exchange.map(|exchange| exchange.into_sample(trial.activity.to_mut()));
    }
    Ok(line)
}

fn fault_of(run: &Run, baselines: &[String]) -> Option<UiText> {
    if run.label.is_empty() {
        Some(tr!(archive_run_unlabelled))
    } else if run.setup.shard.as_ref().is_some_and(|shard| !shard.is_possible()) {
        Some(tr!(archive_no_such_shard))
    } else {
        (!baselines.is_empty() && run.finished.is_none()).then(|| tr!(archive_baseline_unfinished))
    }
}
