//! Matching saved outputs to the cases that they answer.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;
use specprobe_library::output::{self, Output, Saved};
use specprobe_library::record::Trial;
use specprobe_library::store::Exchange;
use specprobe_library::text::Encoding;
use specprobe_library::{Problem, find_by_id};
use specprobe_models::Finish;

use crate::plan::{Plan, PlannedCase};

pub(crate) const NO_OUTPUT: &str = "there is no output for this case";

/// Saved outputs, read as far as they can be without the specs, so that both can be read at once.
pub enum Outputs<'a> {
    Rows(Vec<Result<Saved, Problem>>),
    /// Laid out as `[SPEC/]CASE`.
    Folder(&'a Path, Encoding),
}

impl<'a> Outputs<'a> {
    pub fn open(path: &'a Path, encoding: Encoding) -> Result<Self, Problem> {
        if path.is_dir() {
            Ok(Self::Folder(path, encoding))
        } else {
            output::read_saved(path, encoding).map(Self::Rows)
        }
    }
}

/// The outputs of each case of the plans, in the plans' order.
pub struct Matched<'a> {
    pub cases: Vec<(PlannedCase<'a>, Vec<Saved>)>,
    /// Broken rows, and outputs that answer no case.
    pub problems: Vec<Problem>,
}

/// One trial in the making.
pub struct Scored<'a> {
    pub case: PlannedCase<'a>,
    pub trial: Trial,
    pub exchange: Option<Exchange>,
}

/// Where each spec's cases stand in [`Matched::cases`].
struct Directory<'a>(HashMap<&'a str, HashMap<&'a str, usize>>);

impl<'a> Matched<'a> {
    pub fn new(plans: &'a [Plan], outputs: Outputs) -> Result<Self, Problem> {
        let mut cases: Vec<_> = plans.iter().flat_map(Plan::cases).map(|case| (case, Vec::new())).collect();
        let mut directory = Directory(plans.iter().map(|plan| (plan.spec.id.as_str(), HashMap::new())).collect());
        for (position, (case, _)) in cases.iter().enumerate() {
            directory.0.entry(&case.spec.id).or_default().insert(&case.case.id, position);
        }
        let rows = match outputs {
            Outputs::Rows(rows) => rows,
            Outputs::Folder(folder, encoding) => directory.read_folder(folder, encoding)?,
        };
        let mut problems = Vec::new();
        for row in rows {
            match row.and_then(|saved| Ok((directory.position(&saved)?, saved))) {
                Ok((position, saved)) => cases[position].1.push(saved),
                Err(problem) => problems.push(problem),
            }
        }
        Ok(Self { cases, problems })
    }

    pub fn output_count(&self) -> usize {
        self.cases.iter().map(|(_, outputs)| outputs.len()).sum()
    }

    /// Answers the checks of every output, calling `tick` after each. A case with no output is unscored.
    pub fn score(self, tick: impl Fn() + Sync) -> Vec<Scored<'a>> {
        let tick = &tick;
        let asked = self.cases.into_par_iter().filter(|(case, _)| !case.sheet.probes.is_empty());
        let score_case = |(case, outputs): (PlannedCase<'a>, Vec<Saved>)| {
            let absent =
                outputs.is_empty().then(|| Scored { case, trial: case.unanswered(0, NO_OUTPUT), exchange: None });
            let prompt = case.prompt();
            let score = move |(repeat, saved): (usize, Saved)| {
                let exchange = Exchange { prompt: prompt.clone(), output: saved.output };
                let finish = saved.finish_reason.as_deref().and_then(Finish::named).unwrap_or(Finish::Complete);
                let trial = case.score_if_whole(repeat as u32, &exchange, finish);
                tick();
                Scored { case, trial, exchange: Some(exchange) }
            };
            absent.into_iter().chain(outputs.into_par_iter().enumerate().map(score).collect::<Vec<_>>())
        };
        asked.flat_map_iter(score_case).collect()
    }
}

impl<'a> Directory<'a> {
    fn spec(&self, name: Option<&str>) -> Result<&'a str, String> {
        let found = match name {
            Some(name) => match self.0.get_key_value(name) {
                Some((id, _)) => vec![*id],
                None => find_by_id(self.0.keys().copied(), name),
            },
            None => self.0.keys().copied().take(2).collect(),
        };
        match (found.as_slice(), name) {
            ([only], _) => Ok(only),
            ([], Some(name)) => Err(format!("this output is for the spec `{name}`, which is not among those given")),
            (_, Some(name)) => Err(format!("`{name}` could be any of {} specs; give its whole id", found.len())),
            (_, None) => Err("this output names no `spec`, and there are several".into()),
        }
    }

    fn position(&self, saved: &Saved) -> Result<usize, Problem> {
        let problem = |message: String| Problem { line: saved.line, ..Problem::new(&saved.path, message) };
        let spec = self.spec(saved.spec.as_deref()).map_err(problem)?;
        let cases = &self.0[spec];
        match &saved.case {
            Some(case) => {
                cases.get(case.as_str()).ok_or_else(|| problem(format!("the spec `{spec}` has no case `{case}`")))
            }
            None => cases
                .values()
                .next()
                .filter(|_| cases.len() == 1)
                .ok_or_else(|| problem(format!("this output names no `case`, and the spec `{spec}` has several"))),
        }
        .copied()
    }

    /// Each level of folders is left out where it would hold only one entry.
    fn read_folder(&self, folder: &Path, encoding: Encoding) -> Result<Vec<Result<Saved, Problem>>, Problem> {
        let entries = output::entries(folder)?;
        let is_spec = |entry: &Path| self.spec(Some(&label(entry))).is_ok();
        let mut places = Vec::new();
        if let Ok(only) = self.spec(None)
            && !entries.iter().all(|entry| is_spec(entry))
        {
            self.place_cases(folder, only, &mut places)?;
        } else {
            for entry in entries {
                match self.spec(Some(&label(&entry))) {
                    Ok(spec) if entry.is_dir() => self.place_cases(&entry, spec, &mut places)?,
                    _ => places.push((label(&entry), None, entry)),
                }
            }
        }
        let read = |(spec, case, path): (String, Option<String>, std::path::PathBuf)| {
            Ok(Saved {
                spec: Some(spec),
                case,
                output: Output::read(&path, encoding)?,
                finish_reason: None,
                path,
                line: None,
            })
        };
        Ok(places.into_par_iter().map(read).collect())
    }

    fn place_cases(
        &self,
        folder: &Path,
        spec: &str,
        places: &mut Vec<(String, Option<String>, std::path::PathBuf)>,
    ) -> Result<(), Problem> {
        let (cases, entries) = (&self.0[spec], output::entries(folder)?);
        // `emea.2.md` is a repeat of `emea`.
        let case_of = |entry: &Path| {
            let name = label(entry);
            match name.rsplit_once('.') {
                Some((case, number)) if !cases.contains_key(name.as_str()) && number.parse::<u32>().is_ok() => {
                    case.into()
                }
                _ => name,
            }
        };
        if cases.len() == 1 && !entries.iter().all(|entry| cases.contains_key(case_of(entry).as_str())) {
            places.push((spec.into(), None, folder.into()));
        } else {
            places.extend(entries.into_iter().map(|entry| (spec.into(), Some(case_of(&entry)), entry)));
        }
        Ok(())
    }
}

fn label(entry: &Path) -> String {
    let name = if entry.is_dir() { entry.file_name() } else { entry.file_stem() };
    name.unwrap_or_default().to_string_lossy().into()
}
