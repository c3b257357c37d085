//! Compares versions of a spec, and restores an earlier one.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;
use specprobe_formats::file;
use specprobe_formats::native::title_from;
use specprobe_formats::source::Loader;
use specprobe_messages::tr;
use specprobe_store::{Library, StoreError, Version};
use specprobe_types::{Format, Item, Problem, Spec, text};

use crate::context::role;
use crate::edit::{LockedFile, create_beside};
use crate::words::newline;

#[derive(Debug, Serialize)]
pub struct FieldChange {
    pub field: &'static str,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error(transparent)]
    File(#[from] Problem),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Where the text that a restore replaced can still be found.
pub enum Replaced {
    Nothing,
    Version(u32),
    /// It is in a file beside the spec, since it was not a valid spec and so could not be stored as a version.
    Copy(PathBuf),
}

/// Lists the fields that differ. Order and layout do not count.
pub fn changes(old: &Spec, new: &Spec) -> Vec<FieldChange> {
    let missing = |lines: &[String], from: &[String]| {
        let from: HashSet<_> = from.iter().collect();
        lines.iter().filter(|line| !from.contains(line)).cloned().collect()
    };
    let change = |((field, old), (_, new)): ((_, Vec<_>), (_, Vec<_>))| FieldChange {
        field,
        removed: missing(&old, &new),
        added: missing(&new, &old),
    };
    let changes = fields(old).into_iter().zip(fields(new)).map(change);
    changes.filter(|change| !change.removed.is_empty() || !change.added.is_empty()).collect()
}

fn fields(spec: &Spec) -> [(&'static str, Vec<String>); 17] {
    let items = |items: &[Item]| items.iter().map(Item::to_string).collect();
    let criteria = spec.criteria().map(|found| {
        let check = found.written_check().map(ToString::to_string).or(found.grader.clone());
        let check = check.map(|check| format!(" {check}")).unwrap_or_default();
        format!("{}{check}{}", found.text, if found.must { " (must)" } else { "" })
    });
    let tasks = spec.tasks.iter().map(|task| {
        let notes = [&task.reason, &task.result].into_iter().flatten().chain(&task.depends_on).chain(&task.lessons);
        let notes: String = notes.map(|note| format!(" ({note})")).collect();
        format!("{} {} [{}]{notes}", task.id, task.name, task.status.name())
    });
    let cases = spec.cases.iter().map(|case| {
        let dialogue = case.dialogue();
        let documents = dialogue.documents.iter().map(|(name, text)| (name, text::fingerprint(text)));
        let files = documents.chain(dialogue.attachments.iter().map(|file| (&file.name, file.fingerprint.clone())));
        let files: String = files.map(|(name, fingerprint)| format!(" {name} ({fingerprint})")).collect();
        let logged = if dialogue.is_logged { format!(" {}", json!(dialogue)) } else { String::new() };
        format!("{}{files}{logged}", json!([case.id, case.texts(), case.prompt]))
    });
    let messages = spec.messages.iter().map(|message| json!(message).to_string());
    let custom = spec.extra.iter().filter(|(_, value)| role(spec).is_none_or(|role| *value != role));
    [
        ("title", (spec.title != title_from(&spec.goal)).then(|| spec.title.clone()).into_iter().collect()),
        ("goal", vec![spec.goal.clone()]),
        ("role", role(spec).map(Into::into).into_iter().collect()),
        ("inputs", items(&spec.inputs)),
        ("outputs", items(&spec.outputs)),
        ("constraints", items(&spec.constraints)),
        ("acceptance", criteria.collect()),
        ("risks", items(&spec.risks)),
        ("tasks", tasks.collect()),
        ("cases", cases.collect()),
        ("system", spec.system.iter().flat_map(|text| text.lines()).map(Into::into).collect()),
        ("prompt", spec.prompt.iter().cloned().chain(messages).collect()),
        ("tools", spec.tools.iter().map(|tool| json!(tool).to_string()).collect()),
        ("reply_schema", spec.reply_schema.iter().map(ToString::to_string).collect()),
        ("hidden", spec.hidden.clone()),
        ("custom", custom.map(|(key, value)| format!("{key}: {value}")).collect()),
        ("draft", spec.draft.then(|| "draft".into()).into_iter().collect()),
    ]
}

/// Restores `wanted` into the file that held `latest`, after saving the file's current contents.
pub fn restore(
    library: &Library,
    loader: &Loader,
    latest: &Version,
    wanted: &Version,
) -> Result<Replaced, RestoreError> {
    let path = &latest.path;
    if wanted.spec.source.format == Format::Promptfoo && wanted.text.contains(specprobe_types::MASK) {
        return Err(Problem::new(path, tr!(promptfoo_version_masked)).into());
    }
    let replaced = if path.exists() {
        let file = LockedFile::open(path, loader.encoding)?;
        library.track(loader, path)?;
        let present = library.latest_version(&wanted.spec.id)?;
        let (restored, replaced) = put_back(file.text(), present.as_ref().unwrap_or(latest), wanted, loader)?;
        file.save(&restored)?;
        replaced
    } else {
        file::create_atomically(path, wanted.text.as_bytes())?;
        Replaced::Nothing
    };
    library.track(loader, path)?;
    Ok(replaced)
}

fn put_back(text: &str, present: &Version, wanted: &Version, loader: &Loader) -> Result<(String, Replaced), Problem> {
    let ended = |part: &str| format!("{part}{}", if part.ends_with('\n') { "" } else { newline(text) });
    if text == present.text {
        return Ok((wanted.text.clone(), Replaced::Version(present.number)));
    }
    if present.spec.source.format == Format::Native {
        let lines_before = (present.spec.source.line as usize).saturating_sub(1);
        let (before, rest) = text.split_at(text.split_inclusive('\n').take(lines_before).map(str::len).sum());
        let after = rest.strip_prefix(&present.text).filter(|after| after.is_empty() || after.starts_with("---"));
        if let Some(after) = after {
            return Ok((format!("{before}{}{after}", ended(&wanted.text)), Replaced::Version(present.number)));
        }
        // The spec is no longer in the file. Keep the file's other specs and append this one.
        if loader.load(&present.path).iter().any(Result::is_ok) {
            return Ok((format!("{}---{}{}", ended(text), newline(text), wanted.text), Replaced::Nothing));
        }
    }
    let copy = create_beside(&present.path, "before-restore", &file::read_bytes(&present.path, file::DOCUMENT_LIMIT)?)?;
    Ok((wanted.text.clone(), Replaced::Copy(copy)))
}
