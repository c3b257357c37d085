//! Tests of the workspace's structure, which read its source and need no binary.

mod imports;
mod source;

use std::collections::BTreeSet;
use std::fs;

use imports::Crate;
use source::{files, is_word_character, root};

/// The crates whose modules may have import cycles. A check can contain checks, so its modules define it together.
const MAY_HAVE_CIRCLES: [&str; 2] = ["probes/checks", "probes/grammar"];

#[test]
fn every_message_is_translated_with_the_same_variables_choices_and_flags() {
    let faults = specprobe_messages::catalogue::TRANSLATION_FAULTS.join("\n");
    assert!(faults.is_empty(), "in report/messages:\n{faults}");
}

#[test]
fn every_message_of_the_catalogue_is_used() {
    let code = [files(root(), ".rs"), files(&root().join("report/views/templates"), ".html")].concat();
    let read = |file| fs::read_to_string(file).unwrap();
    let code: String = code.into_iter().filter(|file| !file.starts_with(root().join("tests"))).map(read).collect();
    // A message is named as a macro's first argument, or as the heading of a group of commands.
    let uses = ["tr!(", "help!("].into_iter().flat_map(|call| code.split(call).skip(1));
    let uses = uses.chain(code.match_indices("help_job_").map(|(at, _)| &code[at..]));
    let words: BTreeSet<_> =
        uses.filter_map(|rest| rest.trim_start().split(|c| !is_word_character(c)).next()).collect();
    let catalogue: String = files(&root().join("report/messages/en"), ".ftl").into_iter().map(read).collect();
    let definitions = catalogue.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let ids: Vec<_> = definitions.filter_map(|line| Some(line.split_once('=')?.0.trim())).collect();
    let unused: Vec<_> = ids.iter().filter(|id| !words.contains(**id)).collect();
    assert!(!ids.is_empty());
    assert!(unused.is_empty(), "no code uses these messages: {unused:?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let manifests = files(root(), "Cargo.toml");
    let folders = manifests.iter().filter_map(|manifest| manifest.parent());
    let mut circles = Vec::new();
    for folder in folders.filter(|folder| folder.join("src").is_dir()) {
        let found = Crate::read(&folder.join("src")).circles();
        if MAY_HAVE_CIRCLES.iter().all(|name| !folder.ends_with(name)) {
            circles.extend(found.iter().map(|circle| format!("{}: {circle}", folder.display())));
        }
    }
    assert!(circles.is_empty(), "these modules import each other:\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_through_re_exports_and_inline_paths() {
    let circles = |last: &str| {
        let root = "mod a; mod b; pub use a::A; pub use b::{c::C as Renamed};";
        let modules = [("", root), ("a", "use crate::{Renamed, b};"), ("b", "pub mod c;"), ("b/c", last)];
        Crate::of(modules.map(|(path, code)| (path.into(), code.into()))).circles()
    };
    assert_eq!(circles("fn f(_: super::super::A) {}"), ["a -> b/c -> a"]);
    assert!(circles("// crate::A\nconst C: (char, &str) = ('\"', \"crate::A\");").is_empty());
}

#[test]
fn no_layer_depends_on_what_it_must_not_know() {
    let rules: [(&str, &[&str]); 3] = [
        ("app", &["anyhow", "clap", "console", "dialoguer", "indicatif"]),
        ("probes", &["console", "rusqlite", "specprobe-store"]),
        ("models", &["rusqlite", "specprobe-store"]),
    ];
    for (folder, forbidden) in rules {
        for manifest in files(&root().join(folder), "Cargo.toml") {
            let text = fs::read_to_string(&manifest).unwrap();
            let known = text.lines().filter_map(|line| line.split(['.', ' ']).next()).find(|it| forbidden.contains(it));
            assert_eq!(known, None, "in {}", manifest.display());
        }
    }
}
