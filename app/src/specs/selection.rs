//! Resolves the user's files, folders and ids to specs.

use std::collections::HashMap;
use std::path::PathBuf;

use specprobe_messages::{UiText, tr};
use specprobe_types::{Problem, Spec, text};

use super::{confine, lookup};
use crate::error::{Error, Result};
use crate::job::Job;

impl Job {
    /// Reads the specs that files, folders and library ids name. The result is never empty.
    ///
    /// In a confined project, each name must stand for one spec inside its folder.
    pub fn specs(&self, names: &[String]) -> Result<Vec<Spec>> {
        let named = if self.is_confined {
            names.iter().map(|name| only(name, confine::specs(self, name)?)).collect::<Result<_>>()?
        } else {
            lookup::named_specs(self, names)?
        };
        let specs = self.keep_good(distinct(named));
        if specs.is_empty() {
            return Err(Error::nothing_to_do(
                tr!(no_specs_in, names = UiText::names(names.iter())),
                tr!(no_specs_in_help),
            ));
        }
        Ok(specs)
    }

    pub fn spec(&self, name: &str) -> Result<Spec> {
        only(name, self.specs(&[name.into()])?)
    }
}

/// Returns the only item in `found`, or an error that `name` must refer to exactly one spec.
pub fn only<T>(name: &str, found: Vec<T>) -> Result<T> {
    match <[T; 1]>::try_from(found) {
        Ok([one]) => Ok(one),
        Err(many) => Err(Error::bad_input(tr!(one_spec_needed, name, count = many.len()), tr!(one_spec_needed_help))),
    }
}

/// Drops a spec that is named twice, and reports two different specs with the same id as a problem.
fn distinct(specs: Vec<Spec>) -> Vec<Result<Spec, Problem>> {
    let mut places = HashMap::<String, (PathBuf, u32)>::new();
    let check = |spec: Spec| {
        let (path, line) = (&spec.source.path, spec.source.line);
        let Some((first_path, first_line)) = places.get(&spec.id) else {
            places.insert(spec.id.clone(), (path.clone(), line));
            return Some(Ok(spec));
        };
        let is_same = *first_line == line && first_path.canonicalize().ok() == path.canonicalize().ok();
        let message = tr!(named_spec_id_taken, id = &spec.id, path = text::slashed(first_path), line = *first_line);
        (!is_same).then(|| Err(Problem::new(path, message).on_line(line).help(tr!(named_spec_id_taken_help))))
    };
    specs.into_iter().filter_map(check).collect()
}
