//! Listing the files that a library covers now.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use specprobe_formats::source::{Loader, Role};
use specprobe_types::Cancel;

use super::changes::Changes;
use crate::error::Result;
use crate::library::Library;
use crate::specs::Home;

impl Library {
    /// Lists the covered files among those asked for, by stored path. Counts those left out in `changes`.
    pub(super) fn survey(
        &self,
        loader: &Loader,
        home: &Home,
        is_asked: impl Fn(&Path) -> bool,
        changes: &mut Changes,
        cancel: &Cancel,
    ) -> Result<BTreeMap<String, Role>> {
        let mut query = self.db.prepare("SELECT path FROM exclusions WHERE id = ''")?;
        let excluded = query.query_map([], |row| Ok(home.real(row.get_ref(0)?.as_str()?)))?;
        let excluded = excluded.collect::<Result<HashSet<_>, _>>()?;
        let mut covered = BTreeMap::<String, Role>::new();
        let mut query = self.db.prepare("SELECT path, reference FROM roots")?;
        let roots =
            query.query_map([], |row| Ok((self.boundary.clip(home.real(row.get_ref(0)?.as_str()?)), row.get(1)?)))?;
        let roots: Vec<(PathBuf, bool)> = roots.collect::<Result<_, _>>()?;
        // A root above one that is asked for has a say in what its files are.
        let above: HashSet<_> =
            roots.iter().filter(|(root, _)| is_asked(root)).flat_map(|(root, _)| root.ancestors()).collect();
        for &(ref root, reference) in roots.iter().filter(|(root, _)| above.contains(root.as_path())) {
            let mut cover = |file: &Path, role: Role| {
                covered.entry(home.stored(file)).and_modify(|known| *known = known.with(role)).or_insert(role);
            };
            if root.is_file() {
                cover(root, if reference { Role::Reference } else { Role::Spec });
            } else if root.is_dir() {
                let is_excluded = |file: &Path| {
                    !excluded.is_empty()
                        && file.ancestors().take_while(|&up| up != root).any(|up| excluded.contains(up))
                };
                for file in loader.files_below(root) {
                    cancel.check()?;
                    match file {
                        Ok(file) if !is_asked(&file) => {}
                        Ok(file) if is_excluded(&file) => changes.excluded += 1,
                        Ok(file) => cover(&file, if reference { Role::MaybeReference } else { Role::MaybeSpec }),
                        Err(problem) => changes.problems.extend(is_asked(root).then_some(problem)),
                    }
                }
            }
        }
        Ok(covered)
    }
}
