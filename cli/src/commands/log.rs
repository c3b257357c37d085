use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_authoring::versions::{FieldChange, changes};
use specprobe_report::wording::local_time;

use crate::context::Context;
use crate::specs::versions::History;
use crate::terminal;

/// List a spec's stored versions, newest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specprobe log review.yaml")]
pub struct Args {
    /// A spec file, or an id in the library; the file may be gone
    spec: String,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let History(versions) = History::of(context, &context.library_to_read()?, &args.spec)?;
    let logged = versions.iter().enumerate().rev().map(|(index, version)| {
        (version, index.checked_sub(1).map(|before| changes(&versions[before].spec, &version.spec)))
    });
    if context.json {
        terminal::json_lines(logged.map(|(version, changes)| {
            json!({
                "spec": version.spec.id,
                "version": version.number,
                "saved": version.saved,
                "path": context.display(&version.path),
                "contract": specprobe_authoring::context::version(&version.spec),
                "draft": version.spec.draft,
                "changes": changes.unwrap_or_default(),
            })
        }));
    } else {
        let rows = logged.map(|(version, changes)| {
            vec![
                version.number.to_string(),
                local_time(version.saved),
                specprobe_authoring::context::version(&version.spec),
                changes.map_or("first stored".into(), |changes| summary(&changes)),
            ]
        });
        terminal::table(&[">version", "saved", "contract", "changes"], rows);
    }
    Ok(Status::Done)
}

fn summary(changes: &[FieldChange]) -> String {
    let describe = |change: &FieldChange| match (change.field, change.added.len(), change.removed.len()) {
        ("draft", 0, _) => "confirmed".into(),
        (field @ ("draft" | "goal" | "prompt"), _, _) => field.into(),
        (field, added, 0) => format!("{field} +{added}"),
        (field, 0, removed) => format!("{field} -{removed}"),
        (field, added, removed) => format!("{field} +{added} -{removed}"),
    };
    if changes.is_empty() { "other text".into() } else { changes.iter().map(describe).collect::<Vec<_>>().join(", ") }
}
