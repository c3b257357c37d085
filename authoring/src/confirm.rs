//! Taking the draft mark off a spec.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_library::native::keys;
use specprobe_library::source::Loader;
use specprobe_library::{Format, Problem, Spec};

use crate::edit::splice::MapEditor;
use crate::edit::{LockedFile, NativeSpec};
use crate::words::pattern;

/// The tag, with its line if it stands alone there.
static DRAFT_TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?im)^[ \t]*@draft[ \t]*\r?\n|^([ \t]*(?:@\S+[ \t]+)*)@draft[ \t]+|^([ \t]*@.*?)[ \t]+@draft(\r?)$")
});

pub fn confirm(loader: &Loader, spec: &Spec) -> Result<(), Problem> {
    let path = &spec.source.path;
    let file = LockedFile::open(path, loader.encoding)?;
    let confirmed = if spec.source.format == Format::Native {
        let native = NativeSpec::find(spec, file.text(), loader.encoding)?;
        let mut editor = MapEditor::new(file.text(), &native.document);
        editor.remove(keys::DRAFT);
        editor.finish().filter(|edited| native.reads_as(edited, &Spec { draft: false, ..native.spec.clone() }))
    } else {
        DRAFT_TAG.is_match(file.text()).then(|| DRAFT_TAG.replace(file.text(), "$1$2$3").into())
    };
    let unfound = || Problem::new(path, "its draft mark cannot be taken off safely").help("delete the mark by hand");
    file.save(&confirmed.ok_or_else(unfound)?)
}
