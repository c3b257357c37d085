//! `merge`: joining the shards of a run.

use std::path::Path;

use specprobe_formats::archive::{ArchiveReader, RunHeader};
use specprobe_messages::tr;
use specprobe_running::shard::{self, MergeError};
use specprobe_store::{Library, Writer};
use specprobe_types::record::{Label, Run, RunResults};

use super::conclusion::{GatedRuns, Means};
use super::lookup::{find_run, with_trials};
use super::options::GateOptions;
use super::pending::EndedRun;
use super::resume::is_past;
use super::transfer::store_whole;
use crate::error::{Error, Result};
use crate::job::Job;

#[derive(Clone, Debug, Default)]
pub struct MergeRequest {
    /// Exported files, or the labels or ids of shards in the library.
    pub shards: Vec<String>,
    /// The merged run's label, in place of the first shard's.
    pub label: Option<String>,
    /// Take shards that may be left over from an earlier night.
    pub allow_old: bool,
    pub gate: GateOptions,
}

/// A shard with its labels, which go to the merged run.
type Part = (RunResults, Vec<Label>);

impl Job {
    /// Joins shards into one run, and gates on it as [`Job::run`] would.
    pub fn merge(&self, MergeRequest { shards, label, allow_old, mut gate }: MergeRequest) -> Result<GatedRuns> {
        let is_file = |name: &String| Path::new(name).is_file();
        self.guard(&gate.reports, shards.iter().filter(|name| is_file(name)).map(Into::into))?;
        let library = if shards.iter().any(is_file) { self.library()? } else { self.library_to_read()? };
        let (writer, mut parts) = (library.writer()?, Vec::<Part>::new());
        for name in &shards {
            parts.extend(if is_file(name) {
                self.exported_shards(name.as_ref(), &writer)?
            } else {
                stored_shards(&library, name)?
            });
        }
        let (parts, labels): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let left_over = shard::left_over(parts.iter().map(|part| &part.run)).and_then(|run| run.setup.shard.clone());
        let mut merged = shard::merge(parts).map_err(|error| match error {
            MergeError::Unfinished(message) => Error::bad_input(message, tr!(merge_unfinished_help)),
            MergeError::Mismatched(message) => Error::bad_input(message, tr!(merge_mismatched_help)),
            MergeError::WrongParts(message) => Error::bad_input(message, tr!(merge_wrong_parts_help)),
        })?;
        if let Some(shard) = left_over.filter(|_| !allow_old) {
            return Err(Error::bad_input(tr!(merge_left_over, shard = shard.to_string()), tr!(merge_old_help)));
        }
        merged.run.label = label.unwrap_or(merged.run.label);
        gate.completeness.checks_only |= merged.run.setup.checks_only;
        let (options, gate) = (&gate, self.gate(&gate)?);
        match library.copy_of(&merged.run)? {
            Some(known) if known.finished >= merged.run.finished && is_past(&known) && !allow_old => {
                return Err(Error::bad_input(tr!(merge_done_before, id = known.id), tr!(merge_old_help)));
            }
            Some(known) if known.finished >= merged.run.finished => {
                drop(writer);
                merged = with_trials(&library, known)?;
            }
            known => {
                merged.run.id = known.map_or(0, |known| known.id);
                store_whole(&writer, &mut merged.run, &merged.trials)?;
                writer.commit()?;
            }
        }
        if labels.iter().any(|labels| !labels.is_empty()) {
            let writer = library.writer()?;
            writer.add_labels(&merged.run, &labels.concat())?;
            writer.commit()?;
        }
        library.lay_labels(merged.run.id, &mut merged.trials)?;
        let base = self.base(options, &[&merged.run], &merged.trials)?;
        let run =
            self.hold(EndedRun { results: merged, halt: None }, base.as_ref(), gate, options, Means::default())?;
        Ok(GatedRuns { base, runs: vec![run] })
    }

    fn exported_shards(&self, file: &Path, writer: &Writer) -> Result<Vec<Part>> {
        let (mut archive, mut runs) = (ArchiveReader::open(file, self.loader.encoding)?, Vec::new());
        while let Some(RunHeader { run, labels, .. }) = archive.next_run()? {
            let trials = self.read_trials(&mut archive, is_shard(&run).then_some(writer))?;
            runs.push((RunResults { trials: if is_shard(&run) { trials } else { Vec::new() }, run }, labels));
        }
        // A whole library may have been exported, with the baseline beside the shard.
        if runs.iter().any(|(results, _)| is_shard(&results.run)) {
            runs.retain(|(results, _)| is_shard(&results.run));
        }
        Ok(runs)
    }
}

fn stored_shards(library: &Library, name: &str) -> Result<Vec<Part>> {
    let mut labelled = library.runs()?;
    labelled.retain(|run| run.label == name);
    labelled.sort_by_key(|run| run.id);
    // A whole run with the label closes one night's shards.
    let shards = match labelled.split(|run| !is_shard(run)).rfind(|shards| !shards.is_empty()) {
        Some(shards) => shards.to_vec(),
        None => vec![find_run(library, name)?],
    };
    shards.into_iter().map(|run| Ok((with_trials(library, run.clone())?, library.labels(run.id)?))).collect()
}

fn is_shard(run: &Run) -> bool {
    run.setup.shard.is_some()
}
