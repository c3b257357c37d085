use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use specprobe_app::{Event, Host, Notice, Result, Status};
use specprobe_messages::tr;
use specprobe_web::Server;

use crate::context::Context;
use crate::help::help;
use crate::terminal;

#[derive(clap::Args)]
#[command(about = help!(help_serve), after_help = help!(help_serve_examples))]
pub struct Args {
    #[arg(long, value_name = "N", help = help!(help_serve_port))]
    port: Option<u16>,
}

/// A host that prints each notice once, however many pages cause it. It cannot ask for consent.
#[derive(Default)]
struct SiteHost {
    told: Mutex<HashSet<String>>,
}

pub fn run(Args { port }: Args, context: &Context) -> Result<Status> {
    let server = Server::bind(context.options.clone(), Arc::new(SiteHost::default()), port.unwrap_or(0))?;
    match context.json {
        true => terminal::json(&serde_json::json!({"address": server.address()})),
        false => terminal::say(server.address()),
    }
    terminal::note(tr!(serve_started));
    server.run().map(|()| Status::Done)
}

impl Host for SiteHost {
    fn event(&self, event: Event) {
        let notice = match event {
            Event::Notice(notice) => notice,
            Event::Problem(problem) => Notice::error(problem.located(), problem.help),
            _ => return,
        };
        if self.told.lock().unwrap_or_else(PoisonError::into_inner).insert(notice.message.to_string()) {
            terminal::notice(&notice);
        }
    }
}
