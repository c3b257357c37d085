//! Which modules of a crate use each other. A name that is re-exported counts for the module that defines it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use crate::source::{files, is_word_character, tokens};

/// The modules of a crate by their paths, such as `runs/gate`. The root's path is empty.
pub struct Crate(BTreeMap<String, Module>);

#[derive(Default)]
struct Module {
    /// The paths in its code and its private imports.
    used: Vec<Vec<String>>,
    /// The path behind each name that it imports or re-exports.
    imported: BTreeMap<String, Vec<String>>,
}

impl Crate {
    pub fn read(source: &Path) -> Self {
        Self::of(files(source, ".rs").iter().map(|file| {
            let path = file.strip_prefix(source).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
            let path = if path == "lib" || path == "main" { "" } else { path.trim_end_matches("/mod") };
            (path.into(), fs::read_to_string(file).unwrap())
        }))
    }

    /// Makes a crate from each module's path and code.
    pub fn of(modules: impl IntoIterator<Item = (String, String)>) -> Self {
        Self(modules.into_iter().map(|(path, code)| (path, Module::parse(&tokens(&code)))).collect())
    }

    /// Describes a shortest import cycle through each module that is in one, unless an earlier cycle includes the
    /// module.
    pub fn circles(&self) -> Vec<String> {
        let mut circles: Vec<Vec<String>> = Vec::new();
        for module in self.0.keys() {
            if !circles.iter().flatten().any(|other| other == module) {
                circles.extend(self.circle_through(module));
            }
        }
        circles.iter().map(|circle| circle.join(" -> ")).collect()
    }

    fn circle_through(&self, start: &str) -> Option<Vec<String>> {
        let (mut routes, mut seen) = (VecDeque::from([vec![start.to_owned()]]), BTreeSet::new());
        while let Some(route) = routes.pop_front() {
            let from = route.last()?;
            for to in self.0[from].used.iter().filter_map(|path| self.resolve(from, path)).filter(|to| to != from) {
                let longer = || [&route[..], std::slice::from_ref(&to)].concat();
                if to == start {
                    return Some(longer());
                } else if seen.insert(to.clone()) {
                    routes.push_back(longer());
                }
            }
        }
        None
    }

    /// Returns the module that defines what `path` names in `module`, or `None` if another crate does.
    fn resolve(&self, module: &str, path: &[String]) -> Option<String> {
        let mut at = module.to_owned();
        for (index, segment) in path.iter().enumerate() {
            let child = if at.is_empty() { segment.clone() } else { format!("{at}/{segment}") };
            at = match (segment.as_str(), self.0.get(&at)?.imported.get(segment)) {
                ("crate", _) => String::new(),
                ("self", _) => at,
                ("super", _) => at.rsplit_once('/').map_or("", |(parent, _)| parent).into(),
                _ if self.0.contains_key(&child) => child,
                (_, Some(origin)) if origin[0] != *segment => {
                    return self.resolve(&at, &[origin, &path[index + 1..]].concat());
                }
                _ => return (index > 0).then_some(at),
            };
        }
        Some(at)
    }
}

impl Module {
    fn parse(tokens: &[String]) -> Self {
        let (mut module, mut rest) = (Self::default(), tokens);
        while !rest.is_empty() {
            let before = &tokens[..tokens.len() - rest.len()];
            let is_after = |words: &[&str], back| before.iter().nth_back(back).is_some_and(|it| words.contains(&&**it));
            let is_import = is_after(&["use"], 0);
            let is_re_export = is_import && is_after(&["pub", ")"], 1);
            for (name, path) in take_paths(&mut rest, Vec::new()) {
                if is_import {
                    module.imported.insert(name, path.clone());
                }
                if path.len() > 1 && !is_re_export {
                    module.used.push(path);
                }
            }
        }
        module
    }
}

/// Takes one token, or a tree such as `a::{b, c::D as E}`. Returns each path in it, with the name that it gives.
fn take_paths(tokens: &mut &[String], mut path: Vec<String>) -> Vec<(String, Vec<String>)> {
    let take = |tokens: &mut &[String], wanted: &str| {
        tokens.first().is_some_and(|token| token == wanted) && tokens.split_off_first().is_some()
    };
    let mut paths = Vec::new();
    if !path.is_empty() && take(tokens, "{") {
        while !take(tokens, "}") && !tokens.is_empty() {
            paths.extend(take_paths(tokens, path.clone()));
            take(tokens, ",");
        }
    } else if let Some(word) = tokens.split_off_first() {
        path.extend((word != "self" || path.is_empty()).then(|| word.clone()));
        if word.starts_with(is_word_character) && take(tokens, "::") {
            return take_paths(tokens, path);
        }
        let alias = if take(tokens, "as") { tokens.first() } else { None };
        let name = alias.or(path.last()).cloned().unwrap_or_default();
        if alias.is_some() && path.len() > 1 {
            tokens.split_off_first();
        }
        paths.push((name, path));
    }
    paths
}
