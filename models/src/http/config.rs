//! URL helpers, and the settings that all requests share: TLS, the proxy and the user agent.

use std::net::IpAddr;
use std::sync::Arc;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// Returns a URL without its credentials and query, which may hold a key. Returns `None` unless it is a valid `http` or
/// `https` URL.
pub fn public_address(url: &str) -> Option<String> {
    let uri = url.parse::<Uri>().ok()?;
    let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
    let host = uri.authority()?.as_str().rsplit('@').next().filter(|host| !host.is_empty())?;
    Some(format!("{scheme}://{host}{}", uri.path().trim_end_matches('/')))
}

pub(super) fn config_for(url: &str) -> ConfigBuilder<AgentScope> {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but its successor needs a long C build")]
    let ciphers = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(ciphers);
    let config =
        Agent::config_builder().tls_config(tls.build()).user_agent(concat!("specprobe/", env!("CARGO_PKG_VERSION")));
    // A proxy from the environment cannot reach a server on this machine, and should not see its traffic.
    if is_loopback(url) { config.proxy(None) } else { config }
}

fn is_loopback(url: &str) -> bool {
    let is_local = |host: &str| {
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
    };
    url.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(is_local))
}
