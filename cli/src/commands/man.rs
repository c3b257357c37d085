use std::path::PathBuf;

use serde_json::json;
use specprobe_app::{Result, Status};
use specprobe_messages::{UiText, tr};
use specprobe_types::text::slashed;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};

#[derive(clap::Args)]
#[command(about = help!(help_man), after_help = help!(help_man_examples))]
pub struct Args {
    #[arg(help = help!(help_man_folder))]
    folder: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let (text, object) = if let Some(folder) = args.folder {
        let name = slashed(&folder);
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to((context.usage)(), &folder))
            .map_err(|cause| tr!(man_cannot_write, folder = &name, cause = cause.to_string()))?;
        (tr!(man_wrote_pages, folder = terminal::plain(&name)).to_string(), json!({"folder": name}))
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new((context.usage)()).render(&mut page).map_err(UiText::verbatim)?;
        let page = String::from_utf8_lossy(&page);
        (page.trim_end().into(), json!({"page": page}))
    };
    if context.json {
        terminal::json(&object);
    } else {
        say(text);
    }
    Ok(Status::Done)
}
