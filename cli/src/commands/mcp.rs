use specprobe_app::{Result, Status};
use specprobe_messages::Language;

use crate::context::Context;
use crate::help::help;

#[derive(clap::Args)]
#[command(about = help!(help_mcp), after_help = help!(help_mcp_examples))]
pub struct Args {}

pub fn run(_: Args, context: &Context) -> Result<Status> {
    // A model reads the replies, so they are in English whatever the user's language.
    Language::English.set_for_interface();
    crate::mcp::serve(context.options.clone()).map(|()| Status::Done)
}
