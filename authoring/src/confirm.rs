//! Confirms a spec by removing its draft mark.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_formats::native::keys;
use specprobe_formats::source::Loader;
use specprobe_messages::tr;
use specprobe_types::{Format, Problem, Spec};

use crate::edit::splice::MapEditor;
use crate::edit::{LockedFile, NativeSpec};
use crate::words::pattern;

/// Matches the `@draft` tag, including its whole line if nothing else is on it.
static DRAFT_TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)^[ \t]*@draft[ \t]*\r?\n|^([ \t]*(?:@\S+[ \t]+)*)@draft[ \t]+|^([ \t]*@.*?)[ \t]+@draft(\r?)$")
});

/// Removes the draft mark from the spec's file, and changes nothing else in it.
pub fn confirm(loader: &Loader, spec: &Spec) -> Result<(), Problem> {
    let path = &spec.source.path;
    LockedFile::open(path, loader.encoding)?.change(|text| {
        let confirmed = if spec.source.format == Format::Native {
            let native = NativeSpec::find(spec, text, loader)?;
            let mut editor = MapEditor::new(text, &native.document);
            editor.remove(keys::DRAFT);
            editor.finish().filter(|edited| native.reads_as(edited, &Spec { draft: false, ..native.spec.clone() }))
        } else {
            DRAFT_TAG.is_match(text).then(|| DRAFT_TAG.replace(text, "$1$2$3").into())
        };
        let unsafe_to_edit = Problem::new(path, tr!(draft_mark_not_removable)).help(tr!(draft_mark_not_removable_help));
        Ok((confirmed.ok_or(unsafe_to_edit)?, ()))
    })
}
