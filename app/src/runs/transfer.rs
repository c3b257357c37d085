//! `export` and `import`: moving runs between libraries, one sample at a time.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;
use specprobe_formats::archive::{ArchiveReader, ArchiveWriter, RunHeader};
use specprobe_formats::file;
use specprobe_messages::tr;
use specprobe_store::{Pin, Writer};
use specprobe_types::record::{Answer, Run, Trial};
use specprobe_types::text::slashed;

use super::lookup::find_run;
use crate::error::{Error, Result};
use crate::guard::{Destinations, FileKind};
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct ExportRequest {
    /// Baselines, labels or run ids. With none, every run is exported.
    pub runs: Vec<String>,
    pub output: PathBuf,
    /// Whether prompts, outputs and the evidence that quotes them go too.
    pub with_samples: bool,
    /// Replace a file that is not an export.
    pub force: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct ExportOutcome {
    pub path: String,
    pub runs: Vec<Run>,
    pub bytes: u64,
}

#[derive(Clone, Debug)]
pub struct ImportRequest {
    pub files: Vec<PathBuf>,
    /// Let the files' baselines replace those that the library has under the same names.
    pub pin: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ImportOutcome {
    pub imported: usize,
    /// How many runs the library had already.
    pub known: usize,
    /// How many labels and withdrawals were new to it.
    pub labels: usize,
    pub runs: Vec<Run>,
    #[serde(skip)]
    pub baselines: Vec<ImportedBaseline>,
}

/// A baseline that a file named.
#[derive(Clone, Debug)]
pub struct ImportedBaseline {
    pub name: String,
    pub run: Run,
    /// False where the library's own baseline of that name stayed.
    pub is_pinned: bool,
}

impl Job {
    pub fn export(&self, request: ExportRequest) -> Result<ExportOutcome> {
        self.guard(&Destinations { files: vec![(request.output.clone(), FileKind::Runs)], force: request.force }, [])?;
        let library = self.library_to_read()?;
        // A run may still be going on, so all of it is read from one view of the library.
        library.snapshot(|| {
            let named =
                request.runs.iter().map(|name| Ok(find_run(&library, name)?.id)).collect::<Result<HashSet<_>>>()?;
            let (mut runs, baselines) = (library.runs()?, library.baselines()?);
            runs.retain(|run| named.is_empty() || named.contains(&run.id));
            if runs.is_empty() {
                return Err(Error::nothing_to_do(tr!(no_runs_to_export), tr!(no_runs_to_export_help)));
            }
            let (mut bytes, unwritable) = (0, |error| file::unwritable(&request.output, &error));
            file::write_atomically_with(&request.output, |out| {
                let mut archive = ArchiveWriter::new(out, runs.len()).map_err(unwritable)?;
                for run in &mut runs {
                    let (trials, mut labels) = (library.trials(run.id)?, library.labels(run.id)?);
                    if !request.with_samples {
                        run.setup = run.setup.without_text();
                        labels.iter_mut().for_each(|label| label.note.clear());
                    }
                    let baselines = baselines
                        .iter()
                        .filter(|pin| pin.run == run.id)
                        .map(|pin| (pin.name.clone(), pin.pinned))
                        .collect();
                    archive.run(RunHeader { run: run.clone(), baselines, labels }, trials.len()).map_err(unwritable)?;
                    for trial in trials {
                        self.cancel.check()?;
                        let sample = if request.with_samples { library.sample_json(&trial)? } else { None };
                        let trial = if request.with_samples { trial } else { without_text(trial) };
                        archive.trial(&trial, sample.as_deref()).map_err(unwritable)?;
                    }
                }
                bytes = archive.size;
                Ok::<_, Error>(())
            })?;
            Ok(ExportOutcome { path: slashed(&request.output), runs, bytes })
        })
    }

    /// Imports every run or none. A run that the library has is not added again.
    pub fn import(&self, request: ImportRequest) -> Result<ImportOutcome> {
        let open = |file: &PathBuf| ArchiveReader::open(file, self.loader.encoding);
        let archives = request.files.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let library = self.library()?;
        let (writer, mut outcome) = (library.writer()?, ImportOutcome::default());
        for mut archive in archives {
            while let Some(RunHeader { mut run, baselines, labels }) = archive.next_run()? {
                let known = library.copy_of(&run)?;
                // A finished run finishes anew when `--resume` makes the calls that had met an outage.
                let is_news = known.as_ref().is_none_or(|known| known.finished < run.finished);
                let trials = self.read_trials(&mut archive, is_news.then_some(&writer))?;
                run.id = known.map_or(0, |known| known.id);
                if is_news {
                    store_whole(&writer, &mut run, &trials)?;
                }
                outcome.labels += writer.add_labels(&run, &labels)?;
                *(if is_news { &mut outcome.imported } else { &mut outcome.known }) += 1;
                for (name, pinned) in baselines {
                    writer.pin(&Pin { name: name.clone(), run: run.id, pinned }, request.pin)?;
                    outcome.baselines.push(ImportedBaseline { name, run: run.clone(), is_pinned: false });
                }
                outcome.runs.push(run);
            }
        }
        writer.commit()?;
        let pinned = library.baselines()?;
        for baseline in &mut outcome.baselines {
            baseline.is_pinned = pinned.iter().any(|pin| pin.name == baseline.name && pin.run == baseline.run.id);
        }
        Ok(outcome)
    }

    /// Reads the trials of the run whose header was read last. Their samples go to `writer`, if there is one.
    pub(super) fn read_trials(&self, archive: &mut ArchiveReader, writer: Option<&Writer>) -> Result<Vec<Trial>> {
        archive.trials(|sample| {
            self.cancel.check()?;
            Ok(writer.map(|writer| writer.add_sample(&sample)).transpose()?)
        })
    }
}

/// Removes any text from prompts and outputs that a trial holds outside its sample.
fn without_text(mut trial: Trial) -> Trial {
    trial.lift_labels();
    trial.activity.underway = None;
    let left_out = tr!(evidence_left_out).in_english();
    for answer in trial.answers.iter_mut().flatten() {
        *answer = match answer.reason {
            Some(reason) => Answer::unscored(reason),
            None => Answer { evidence: left_out.clone(), quote: None, labels: None, label: None, ..*answer },
        };
    }
    trial
}

/// Stores a run that was made elsewhere, as finished if it was.
pub(super) fn store_whole(writer: &Writer, run: &mut Run, trials: &[Trial]) -> Result<()> {
    writer.begin_run(run)?;
    writer.put_trials(run.id, trials)?;
    if run.finished.is_some() {
        writer.finish_run(run, trials)?;
    }
    if let Some(night) = &run.night {
        writer.put_night(run.id, night)?;
    }
    Ok(())
}
