//! Matches a saved output to its case by name, by input or by its location in a folder.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use specprobe_formats::log::identity;
use specprobe_formats::output::{self, SavedOutput};
use specprobe_messages::{UiText, tr};
use specprobe_types::{Problem, find_by_id, text};

use crate::case::PlannedCase;
use crate::plan::Plan;

/// The cases of each spec, by spec id.
pub struct Directory<'a>(HashMap<&'a str, Cases<'a>>);

/// Indexes from one plan's cases to their positions among the cases of all plans.
struct Cases<'a> {
    plan: &'a Plan,
    first: usize,
    by_id: HashMap<&'a str, usize>,
    /// Positions by normalized id. The value is `None` if several ids normalize to the same one.
    by_loose_id: OnceLock<HashMap<String, Option<usize>>>,
    /// Positions by the id that a log would derive from the case's input. The value is `None` if several cases share
    /// it.
    by_input: OnceLock<HashMap<String, Option<usize>>>,
}

/// The case that an output belongs to.
pub struct Answered {
    pub position: usize,
    /// The id of a case that exists only in the log. It uses the probes of the spec's default case.
    pub own_id: Option<String>,
}

/// The folder entries that make up one output, such as `emea.md` with `emea.xlsx`, or the repeat `emea.2.md`.
struct Named {
    name: String,
    entries: Vec<PathBuf>,
}

impl<'a> Directory<'a> {
    pub fn of(plans: &'a [Plan]) -> Self {
        let (mut specs, mut first) = (HashMap::new(), 0);
        for plan in plans {
            let by_id = plan.cases().map(|case| case.case.id.as_str()).zip(first..).collect();
            let (by_loose_id, by_input) = Default::default();
            specs.insert(plan.spec.id.as_str(), Cases { plan, first, by_id, by_loose_id, by_input });
            first += plan.cases().len();
        }
        Self(specs)
    }

    pub fn answered_by(&self, spec: &str, output: &SavedOutput) -> Result<Answered, UiText> {
        self.0[spec].answered_by(output)
    }

    pub fn spec(&self, name: Option<&str>) -> Result<&'a str, UiText> {
        let found = match name {
            Some(name) => match self.0.get_key_value(name) {
                Some((id, _)) => vec![*id],
                None => find_by_id(self.0.keys().copied(), name),
            },
            None => self.0.keys().copied().take(2).collect(),
        };
        match (found.as_slice(), name) {
            ([only], _) => Ok(only),
            ([], Some(name)) => Err(tr!(output_for_other_spec, name)),
            (_, Some(name)) => Err(tr!(output_spec_ambiguous, name, count = found.len())),
            (_, None) => Err(tr!(output_names_no_spec)),
        }
    }

    /// Lists the outputs in a folder laid out as spec, then case. A level may be omitted if it would have only one
    /// entry.
    pub fn places_in(&self, folder: &Path) -> Result<Vec<Place>, Problem> {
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
        Ok(places)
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

/// A spec name, a case name, and the paths that hold their output.
pub type Place = (String, Option<String>, Vec<PathBuf>);

impl Cases<'_> {
    fn answered_by(&self, output: &SavedOutput) -> Result<Answered, UiText> {
        let spec = &self.plan.spec;
        let has_input = output.question.is_some() || !output.sample.input.is_empty();
        let brings_case = spec.cases.is_empty() && (output.is_logged || has_input);
        let position = match &output.case {
            Some(name) => self.find(name),
            None if brings_case => output.words_id().and_then(|id| self.with_input(&id)),
            None if self.only().is_some() && !(output.is_logged && has_input) => self.only(),
            None => self.by_content(output),
        };
        match (position, &output.case) {
            (Some(position), _) => Ok(Answered { position, own_id: None }),
            (None, name) if brings_case => {
                let own_id = name.clone().or(output.id.clone()).or_else(|| output.words_id());
                Ok(Answered { position: self.first, own_id })
            }
            (None, Some(name)) => Err(tr!(spec_has_no_case, spec = &spec.id, name)),
            (None, None) if has_input => Err(tr!(output_fits_no_case, spec = &spec.id)),
            (None, None) => Err(tr!(output_names_no_case, spec = &spec.id)),
        }
    }

    /// Finds the case for an output that does not name one, by its row id or its input.
    fn by_content(&self, output: &SavedOutput) -> Option<usize> {
        let (input, words) = (output.input_id(), output.words_id());
        // Cases that were generated from a log use these ids as their own.
        let named = |id: &Option<String>| self.by_id.get(id.as_deref()?).copied();
        let given = |id: &Option<String>| self.with_input(id.as_deref()?);
        named(&input)
            .or_else(|| self.find(output.id.as_deref()?))
            .or_else(|| named(&words))
            .or_else(|| given(&input))
            .or_else(|| given(&words))
    }

    fn with_input(&self, id: &str) -> Option<usize> {
        let index = || {
            let ids = |(case, position): (PlannedCase, usize)| {
                identity::of_case(case.case, &case.script()).into_iter().map(move |id| (id, position))
            };
            unambiguous(self.plan.cases().zip(self.first..).flat_map(ids))
        };
        *self.by_input.get_or_init(index).get(id)?
    }

    fn only(&self) -> Option<usize> {
        self.by_id.values().next().copied().filter(|_| self.by_id.len() == 1)
    }

    fn find(&self, id: &str) -> Option<usize> {
        let index = || unambiguous(self.by_id.iter().map(|(id, &position)| (loose(id), position)));
        self.by_id.get(id).copied().or_else(|| *self.by_loose_id.get_or_init(index).get(&loose(id))?)
    }
}

/// Maps each key to its position, or to `None` if it has several.
fn unambiguous(pairs: impl Iterator<Item = (String, usize)>) -> HashMap<String, Option<usize>> {
    let mut index = HashMap::<_, Option<usize>>::new();
    for (key, position) in pairs {
        index.entry(key).or_insert(Some(position)).take_if(|first| *first != position);
    }
    index
}

/// Normalizes an id. A spreadsheet turns `01` into `1` and `true` into `TRUE`, and a Chinese keyboard may type `０１`.
fn loose(id: &str) -> String {
    let id = text::fold(id);
    id.parse::<u64>().map_or(id, |number| number.to_string())
}

impl Named {
    /// Groups a folder's entries into outputs, sorted by name and then by repeat.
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
