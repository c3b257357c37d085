//! Matching saved outputs to the cases that they answer.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use specprobe_formats::file::Encoding;
use specprobe_formats::output::{self, Exchange, Output, Saved};
use specprobe_models::Finish;
use specprobe_types::record::Trial;
use specprobe_types::{Problem, find_by_id, text};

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

/// Each spec's cases, by its id.
struct Directory<'a>(HashMap<&'a str, Cases<'a>>);

/// Where cases stand in [`Matched::cases`].
#[derive(Default)]
struct Cases<'a> {
    by_id: HashMap<&'a str, usize>,
    /// Nothing where several ids come to the same.
    by_loose_id: OnceLock<HashMap<String, Option<usize>>>,
}

/// The entries of a folder that make one output: `emea.md` with `emea.xlsx`, or the repeat `emea.2.md`.
struct Named {
    name: String,
    entries: Vec<PathBuf>,
}

impl<'a> Matched<'a> {
    pub fn new(plans: &'a [Plan], outputs: Outputs) -> Result<Self, Problem> {
        let mut cases: Vec<_> = plans.iter().flat_map(Plan::cases).map(|case| (case, Vec::new())).collect();
        let mut directory = Directory(plans.iter().map(|plan| (plan.spec.id.as_str(), Cases::default())).collect());
        for (position, (case, _)) in cases.iter().enumerate() {
            directory.0.entry(&case.spec.id).or_default().by_id.insert(&case.case.id, position);
        }
        let rows = match outputs {
            Outputs::Rows(rows) => rows,
            Outputs::Folder(folder, encoding) => directory.read_folder(folder, encoding)?,
        };
        // A part of an id is sought among all the specs, so each name is looked up once.
        let (mut specs, mut problems) = (HashMap::new(), Vec::new());
        let mut place = |saved: Saved| {
            let spec = specs.entry(saved.spec.clone()).or_insert_with(|| directory.spec(saved.spec.as_deref()));
            match spec.clone().and_then(|spec| directory.position(spec, saved.case.as_deref())) {
                Ok(position) => Ok((position, saved)),
                Err(message) => Err(Problem { line: saved.line, ..Problem::new(&saved.path, message) }),
            }
        };
        for row in rows {
            match row.and_then(&mut place) {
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

    fn position(&self, spec: &str, case: Option<&str>) -> Result<usize, String> {
        let cases = &self.0[spec];
        match case {
            Some(case) => cases.find(case).ok_or_else(|| format!("the spec `{spec}` has no case `{case}`")),
            None => {
                cases.only().ok_or_else(|| format!("this output names no `case`, and the spec `{spec}` has several"))
            }
        }
    }

    /// Each level of folders is left out where it would hold only one entry.
    fn read_folder(&self, folder: &Path, encoding: Encoding) -> Result<Vec<Result<Saved, Problem>>, Problem> {
        let is_spec = |name: &str| self.spec(Some(name)).is_ok();
        let of_specs = Named::in_folder(folder, is_spec)?;
        let mut places = Vec::new();
        if let Ok(only) = self.spec(None)
            && !of_specs.iter().all(|named| is_spec(&named.name))
        {
            places = self.cases_in(folder, only)?;
        } else {
            for Named { name, entries } in of_specs {
                match (self.spec(Some(&name)), entries.as_slice()) {
                    (Ok(spec), [only]) if only.is_dir() => places.extend(self.cases_in(only, spec)?),
                    _ => places.push((name, None, entries)),
                }
            }
        }
        let read = |(spec, case, entries): Place| {
            let path = entries[0].clone();
            let output = match entries.len() {
                1 => Output::read(&path, encoding)?,
                _ => Output::of_files(path.parent().unwrap_or(folder), &entries, encoding)?,
            };
            Ok(Saved { spec: Some(spec), case, output, finish_reason: None, path, line: None })
        };
        Ok(places.into_par_iter().map(read).collect())
    }

    fn cases_in(&self, folder: &Path, spec: &str) -> Result<Vec<Place>, Problem> {
        let cases = &self.0[spec];
        let of_cases = Named::in_folder(folder, |name| cases.find(name).is_some())?;
        if cases.only().is_some() && !of_cases.iter().all(|named| cases.find(&named.name).is_some()) {
            return Ok(vec![(spec.into(), None, vec![folder.into()])]);
        }
        Ok(of_cases.into_iter().map(|Named { name, entries }| (spec.into(), Some(name), entries)).collect())
    }
}

/// A spec, a case, and what holds their output.
type Place = (String, Option<String>, Vec<PathBuf>);

impl Cases<'_> {
    fn only(&self) -> Option<usize> {
        self.by_id.values().next().copied().filter(|_| self.by_id.len() == 1)
    }

    fn find(&self, id: &str) -> Option<usize> {
        let index = || {
            let mut index = HashMap::new();
            for (id, &position) in &self.by_id {
                index.entry(loose(id)).and_modify(|taken| *taken = None).or_insert(Some(position));
            }
            index
        };
        self.by_id.get(id).copied().or_else(|| *self.by_loose_id.get_or_init(index).get(&loose(id))?)
    }
}

/// A spreadsheet turns `01` into `1` and `true` into `TRUE`, and a Chinese keyboard into `０１`.
fn loose(id: &str) -> String {
    let id = text::fold(id);
    id.parse::<u64>().map_or(id, |number| number.to_string())
}

impl Named {
    /// In order of name, then of repeat.
    fn in_folder(folder: &Path, is_known: impl Fn(&str) -> bool) -> Result<Vec<Self>, Problem> {
        let mut groups = BTreeMap::<(String, Option<u32>), Vec<PathBuf>>::new();
        for entry in output::entries(folder)? {
            let name = if entry.is_dir() { entry.file_name() } else { entry.file_stem() };
            let name = name.unwrap_or_default().to_string_lossy().into_owned();
            let repeat =
                name.rsplit_once('.').and_then(|(name, number)| Some((name.into(), Some(number.parse().ok()?))));
            groups.entry(repeat.filter(|_| !is_known(&name)).unwrap_or((name, None))).or_default().push(entry);
        }
        Ok(groups.into_iter().map(|((name, _), entries)| Self { name, entries }).collect())
    }
}
