//! Writing a file of runs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;
use specprobe_types::record::{Rubric, Trial};

use super::lines::{FORMAT, FileHeader, KIND, Line, RunHeader, RunLine, TrialLine};

pub struct ArchiveWriter<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    rubrics: HashMap<Arc<Rubric>, usize>,
    /// How many bytes have been written.
    pub size: u64,
}

impl<'a> ArchiveWriter<'a> {
    /// Begins a file. Exactly `runs` runs must then be written.
    pub fn new(out: &'a mut dyn Write, runs: usize) -> io::Result<Self> {
        let mut writer = Self { out, line: Vec::new(), rubrics: HashMap::new(), size: 0 };
        writer.write(&FileHeader { specprobe: KIND.into(), format: FORMAT, runs })?;
        Ok(writer)
    }

    /// Begins a run. Exactly `trials` trials must then be written.
    pub fn run(&mut self, RunHeader { run, baselines: pinned, labels }: RunHeader, trials: usize) -> io::Result<()> {
        let (provenance, baselines) = (run.provenance.clone(), pinned.keys().cloned().collect());
        self.write(&Line::<(), ()>::Run(RunLine { run, provenance, baselines, pinned, labels, trials }))
    }

    /// Writes a trial with the JSON of its sample.
    pub fn trial(&mut self, trial: &Trial, sample: Option<&RawValue>) -> io::Result<()> {
        let next = self.rubrics.len();
        let rubric = *self.rubrics.entry(trial.rubric.clone()).or_insert(next);
        if rubric == next {
            self.write(&Line::<(), ()>::Rubric(Cow::Borrowed(&trial.rubric)))?;
        }
        self.write(&Line::Trial(TrialLine {
            spec: trial.spec.as_str().into(),
            case: trial.case.as_str().into(),
            repeat: trial.repeat,
            rubric,
            answers: RawValue::from_string(trial.graded_json())?,
            activity: Cow::Borrowed(&*trial.activity),
            sample,
        }))
    }

    fn write(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.line.clear();
        serde_json::to_writer(&mut self.line, line)?;
        self.line.push(b'\n');
        self.size += self.line.len() as u64;
        self.out.write_all(&self.line)
    }
}
