//! Going through a file's rows, each of which is an output or holds spans of a trace.

use std::mem;
use std::path::{Path, PathBuf};

use rayon::iter::Either;
use rayon::prelude::*;
use serde_json::Value;
use specprobe_messages::tr;
use specprobe_types::Problem;

use super::follow_ups::FollowUps;
use super::reply::Reply;
use super::row::{self, Fault, Likeness, Places};
use super::trace::{self, Packed, Trace, Traces};
use crate::file::{BATCH_SIZE, DOCUMENT_LIMIT, Encoding};
use crate::native::keys;
use crate::output::{Batch, SavedOutput, too_large};
use crate::table::{self, Batches, Expected, Row, Rows};

/// Reads a table of saved outputs, or a log, a batch at a time.
pub fn read(path: &Path, encoding: Encoding, places: Places) -> Result<Reader, Problem> {
    let known = &|name: &str| keys::recognise(name, row::NAMING).is_some();
    let rows = table::batches(path, encoding, Expected { known, single: row::SINGLE })?;
    Ok(Reader::new(rows, Task { path: path.into(), places, is_for_replay: false }))
}

/// Reads the requests of a log, with what is left of their rows. They need no replies.
pub(crate) fn requests(path: &Path, rows: Batches) -> Reader {
    Reader::new(rows, Task { path: path.into(), places: Places::default(), is_for_replay: true })
}

/// Tells whether a table of cases that begins with these rows is a log. A chat that ends with the model's words is a
/// logged one, unless the spec has a prompt to go on with.
pub(crate) fn holds_requests(rows: &Rows, has_prompt: bool) -> bool {
    const ROWS_TRIED: usize = 50;
    let likeness = |row: &Row| match trace::is_trace(&row.cells.iter().cloned().collect()) {
        true => Likeness::Call,
        false => row::likeness(row),
    };
    let found: Vec<_> = rows.iter().flatten().take(ROWS_TRIED).map(likeness).collect();
    let is_chats = !has_prompt && found.contains(&Likeness::Chat) && !found.contains(&Likeness::Case);
    is_chats || found.contains(&Likeness::Call)
}

struct Task {
    path: PathBuf,
    places: Places,
    is_for_replay: bool,
}

/// What one row holds.
enum Entry {
    Output(Box<SavedOutput>),
    Spans(Vec<Packed>),
}

/// Yields the outputs of a file, a batch at a time.
pub struct Reader {
    task: Task,
    /// `None` once all have been read.
    rows: Option<Batches>,
    traces: Traces,
    follow_ups: FollowUps,
    /// That no row at all has a reply is known only at the end.
    has_reply: bool,
    lack: Option<Problem>,
    /// The line of the first trace that gave no output and no error, and the number of such traces.
    passed_over: Option<(u32, usize)>,
}

impl Task {
    fn entry(&self, mut row: Row) -> Result<Entry, Fault> {
        let mut whole: Value = mem::take(&mut row.cells).into_iter().collect();
        if trace::is_trace(&whole) {
            return Ok(Entry::Spans(trace::spans(whole, row.line)));
        }
        let mut found = self.places.find(&whole)?;
        if self.places.reply.is_none() {
            found.reply = Reply::of_api(&whole);
        }
        row.cells = whole.as_object_mut().map(mem::take).into_iter().flatten().collect();
        let mut output = row::read(&mut row, found, !self.is_for_replay)?;
        output.line = Some(row.line);
        output.rest = self.is_for_replay.then_some(row);
        Ok(Entry::Output(output.into()))
    }

    fn finished(&self, output: SavedOutput) -> Result<SavedOutput, Problem> {
        match output.sample.answer().len() as u64 > DOCUMENT_LIMIT {
            true => Err(Problem { line: output.line, ..too_large(&self.path) }),
            false => Ok(SavedOutput { path: self.path.clone(), ..output }),
        }
    }
}

impl Reader {
    fn new(rows: Batches, task: Task) -> Self {
        let (traces, follow_ups) = Default::default();
        Self { task, rows: Some(rows), traces, follow_ups, has_reply: false, lack: None, passed_over: None }
    }

    /// Returns a warning about the traces that were passed over, once the whole file has been read.
    pub fn warning(&self) -> Option<Problem> {
        let (line, count) = self.passed_over?;
        Some(Problem::new(&self.task.path, tr!(traces_passed_over, count)).on_line(line))
    }

    fn take_in(&mut self, rows: Rows) -> Vec<Result<SavedOutput, Problem>> {
        let Self { task, traces, follow_ups, has_reply, lack, .. } = self;
        let entries: Vec<_> = rows.into_par_iter().map(|row| row.map(|row| (row.line, task.entry(row)))).collect();
        let mut outputs = Vec::new();
        for entry in entries {
            *has_reply |= matches!(entry, Ok((_, Ok(_) | Err(Fault::Other(..)))));
            match entry {
                Ok((_, Ok(Entry::Spans(spans)))) => traces.add(spans),
                Ok((_, Ok(Entry::Output(output)))) => {
                    outputs.extend(follow_ups.admit(*output).map(|it| task.finished(it)))
                }
                Ok((line, Err(fault))) => {
                    let problem = fault.at(&task.path, line);
                    lack.get_or_insert_with(|| Problem {
                        line: None,
                        message: tr!(table_has_no_output),
                        ..problem.clone()
                    });
                    outputs.push(Err(problem));
                }
                Err(problem) => outputs.push(Err(problem)),
            }
        }
        outputs
    }

    /// Returns a batch of what had to wait for the end of the file, if any is left.
    fn take_waiting(&mut self) -> Option<Vec<Result<SavedOutput, Problem>>> {
        let Self { task, traces, follow_ups, passed_over, .. } = self;
        let unanswered = follow_ups.take(BATCH_SIZE);
        if !unanswered.is_empty() {
            return Some(unanswered.into_iter().map(|output| task.finished(output)).collect());
        }
        let output = |(line, spans): Trace| match trace::output(&spans, &task.places, !task.is_for_replay) {
            Some(Ok(output)) => Either::Left(task.finished(SavedOutput { line: Some(line), ..output })),
            Some(Err(fault)) => Either::Left(Err(fault.at(&task.path, line))),
            None => Either::Right(line),
        };
        let taken = traces.take(BATCH_SIZE);
        if taken.is_empty() {
            return None;
        }
        let (outputs, idle): (Vec<_>, Vec<_>) = taken.into_par_iter().partition_map(output);
        if let Some(&first) = idle.first() {
            passed_over.get_or_insert((first, 0)).1 += idle.len();
        }
        Some(outputs)
    }
}

impl Iterator for Reader {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        match self.rows.as_mut().and_then(Iterator::next) {
            Some(Ok(rows)) => Some(Ok(self.take_in(rows))),
            Some(Err(problem)) => Some(Err(self.ended_by(problem))),
            None => {
                self.rows = None;
                if let Some(lack) = self.lack.take().filter(|_| !self.has_reply) {
                    return Some(Err(lack));
                }
                self.take_waiting().map(Ok)
            }
        }
    }
}

impl Reader {
    /// Drops all that is left, after a fault of the whole file.
    fn ended_by(&mut self, problem: Problem) -> Problem {
        (self.rows, self.lack, self.traces, self.follow_ups) = Default::default();
        problem
    }
}
