//! The sockets under the HTTP client. Any wait on one ends soon after the job is cancelled.

use std::cell::Cell;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use socket2::{SockRef, TcpKeepalive};
use specprobe_types::{Cancel, Cancelled};
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    Buffers, ConnectProxyConnector, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, RustlsConnector,
    Transport,
};
use ureq::{Agent, Error, Timeout};

use crate::background::Background;

const LOOKUP_LIFETIME: Duration = Duration::from_secs(30);
/// Routers drop a connection that is silent for a few minutes, as it can be while a model thinks.
const KEEP_ALIVE: Duration = Duration::from_secs(30);

thread_local! {
    /// Set by [`without_waiting`], since ureq cannot shorten the timeout of a body that is already being read.
    static IS_HURRIED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `read` with a short timeout: a socket that stays silent for one poll interval fails.
pub(super) fn without_waiting<T>(read: impl FnOnce() -> T) -> T {
    IS_HURRIED.set(true);
    let outcome = read();
    IS_HURRIED.set(false);
    outcome
}

/// Creates an agent whose requests fail once `cancel` is raised.
pub(super) fn agent(config: Config, cancel: &Cancel) -> Agent {
    let connector = ().chain(ConnectProxyConnector::default()).chain(Dialer(cancel.clone()));
    let resolver = LastLookup { last: Mutex::default(), cancel: cancel.clone() };
    Agent::with_parts(config, connector.chain(RustlsConnector::default()), resolver)
}

/// Caches the last DNS lookup. Otherwise ureq resolves the host on a new thread for every request, even with a
/// connection open.
#[derive(Debug)]
struct LastLookup {
    last: Mutex<Option<(Uri, Instant, ResolvedSocketAddrs)>>,
    cancel: Cancel,
}

impl Resolver for LastLookup {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same_host = |of: &Uri| (of.scheme(), of.authority()) == (uri.scheme(), uri.authority());
        if let Some((of, at, addresses)) = last().as_ref()
            && is_same_host(of)
            && at.elapsed() < LOOKUP_LIFETIME
        {
            return Ok(addresses.clone());
        }
        let (host, config) = (uri.clone(), config.clone());
        let lookup =
            Background::start(move || DefaultResolver::default().resolve(&host, &config, NextTimeout::default()));
        let found = lookup.wait(*timeout.after, &self.cancel).map_err(aborted)?;
        let addresses = found.ok_or(Error::Timeout(timeout.reason))??;
        *last() = Some((uri.clone(), Instant::now(), addresses.clone()));
        Ok(addresses)
    }
}

/// Opens a [`Socket`], unless a proxy has supplied the connection.
#[derive(Debug)]
struct Dialer(Cancel);

impl<In: Transport> Connector<In> for Dialer {
    type Out = Either<In, Socket>;

    fn connect(&self, details: &ConnectionDetails, proxied: Option<In>) -> Result<Option<Self::Out>, Error> {
        if let Some(proxied) = proxied {
            return Ok(Some(Either::A(proxied)));
        }
        let (addresses, timeout) = (details.addrs.to_vec(), *details.timeout.after);
        let dialed = Background::start(move || dial(&addresses, timeout)).wait(timeout, &self.0).map_err(aborted)?;
        let stream = match dialed.unwrap_or(Err(ErrorKind::TimedOut.into())) {
            Err(error) if error.kind() == ErrorKind::TimedOut => return Err(Error::Timeout(Timeout::Connect)),
            stream => stream?,
        };
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Cancel::POLL_INTERVAL))?;
        stream.set_write_timeout(Some(Cancel::POLL_INTERVAL))?;
        let buffers = LazyBuffers::new(details.config.input_buffer_size(), details.config.output_buffer_size());
        Ok(Some(Either::B(Socket { stream, buffers, cancel: self.0.clone() })))
    }
}

/// Connects to each address in turn. Each but the last gets half of the remaining time.
fn dial(addresses: &[SocketAddr], timeout: Duration) -> io::Result<TcpStream> {
    let started = Instant::now();
    let left = || timeout.saturating_sub(started.elapsed()).max(Cancel::POLL_INTERVAL);
    let (last, others) = addresses.split_last().ok_or(ErrorKind::AddrNotAvailable)?;
    let early = others.iter().find_map(|address| TcpStream::connect_timeout(address, left() / 2).ok());
    let stream = early.map_or_else(|| TcpStream::connect_timeout(last, left()), Ok)?;
    // The call still works if the system refuses keep-alive.
    let _ = SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEP_ALIVE));
    Ok(stream)
}

/// A TCP connection whose reads and writes block for one poll interval at a time.
#[derive(Debug)]
struct Socket {
    stream: TcpStream,
    buffers: LazyBuffers,
    cancel: Cancel,
}

impl Transport for Socket {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let (mut rest, started) = (&self.buffers.output()[..amount], Instant::now());
        while !rest.is_empty() {
            match persist(started, timeout.for_write(), &self.cancel, || self.stream.write(rest))? {
                0 => return Err(io::Error::from(ErrorKind::BrokenPipe).into()),
                count => rest = &rest[count..],
            }
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let room = self.buffers.input_append_buf();
        let count = persist(Instant::now(), timeout.for_read(), &self.cancel, || self.stream.read(room))?;
        self.buffers.input_appended(count);
        Ok(count > 0)
    }

    /// Tests with a non-blocking read, which on an idle connection would block unless the server has closed it.
    fn is_open(&mut self) -> bool {
        self.stream.set_nonblocking(true).is_ok()
            && self.stream.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
            && self.stream.set_nonblocking(false).is_ok()
    }
}

/// Repeats a read or write until it completes, times out or is cancelled.
fn persist(
    started: Instant,
    timeout: NextTimeout,
    cancel: &Cancel,
    mut attempt: impl FnMut() -> io::Result<usize>,
) -> Result<usize, Error> {
    // Windows reports the end of a poll interval as a time-out. Elsewhere a time-out means that the peer is gone.
    let interval_over = if cfg!(windows) { ErrorKind::TimedOut } else { ErrorKind::WouldBlock };
    while started.elapsed() < *timeout.after {
        cancel.check().map_err(aborted)?;
        match attempt() {
            Err(error) if error.kind() == interval_over && IS_HURRIED.get() => break,
            Err(error) if [interval_over, ErrorKind::Interrupted].contains(&error.kind()) => {}
            outcome => return Ok(outcome?),
        }
    }
    Err(Error::Timeout(timeout.reason))
}

fn aborted(_: Cancelled) -> Error {
    io::Error::from(ErrorKind::ConnectionAborted).into()
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn connections_are_kept_alive() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let stream = dial(&[listener.local_addr().unwrap()], Duration::from_secs(60)).unwrap();
        assert!(SockRef::from(&stream).keepalive().unwrap());
    }
}
