//! The local site: a loopback server that answers each request with a job from `app` and a view from `report`.

mod cache;
mod guard;
mod pages;
mod request;
mod routes;
mod site;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use specprobe_app::{Error, Host, Project, ProjectOptions, Result};
use specprobe_messages::{UiText, tr};

use self::cache::STACK_BYTES;
use self::guard::Guard;
use self::site::Site;

/// A server that has bound its port. It answers requests once [`Self::run`] is called.
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    site: Site,
}

impl Server {
    /// Listens on 127.0.0.1. Port 0 means any free port. `host` receives the events that no page shows.
    pub fn bind(options: ProjectOptions, host: Arc<dyn Host>, port: u16) -> Result<Self> {
        let project = Project::open(ProjectOptions { confine: true, ..options })?;
        // Fail now if the library cannot be opened, instead of on every page.
        project.library_to_read()?;
        let unbound = |cause: std::io::Error| {
            Error::bad_input(tr!(serve_cannot_listen, port, cause = cause.to_string()), tr!(serve_cannot_listen_help))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unbound)?;
        let guard = Guard::new(listener.local_addr().map_err(unbound)?.port())?;
        Ok(Self { site: Site::new(project, host, guard.token()), listener, guard })
    }

    /// Returns the address to open, including the token.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> Result<()> {
        let Self { listener, guard, site } = self;
        let serve = || {
            let mut runtime = tokio::runtime::Builder::new_current_thread();
            runtime.thread_stack_size(STACK_BYTES).enable_all().build()?.block_on(async {
                listener.set_nonblocking(true)?;
                axum::serve(tokio::net::TcpListener::from_std(listener)?, routes::router(site, guard)).await
            })
        };
        Ok(serve().map_err(UiText::verbatim)?)
    }
}
