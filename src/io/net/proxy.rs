//! Which proxy a request goes through.

use std::net::IpAddr;

use ureq::http::request::Builder;
use ureq::{Proxy, ProxyProtocol};
use url::{Host, Url};

use super::connection::FORWARD;
use super::{basic_auth, is_loopback};
use crate::io::process;

#[derive(Clone, Debug, Default)]
pub enum Proxies {
    /// As Go programs choose: by `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, and never for this machine.
    #[default]
    LikeGo,
    /// As git chooses: its own setting if there is one, then the same variables, then `ALL_PROXY`.
    #[cfg(feature = "git")]
    LikeGit(Option<String>),
}

impl Proxies {
    pub(super) fn choose(&self, url: &Url) -> Result<Option<Proxy>, &'static str> {
        self.address(url)
            .map(|address| Proxy::new(&address).map_err(|_| "the proxy's address is not valid"))
            .transpose()
    }

    /// The proxy for a URL as the user wrote it, with any login.
    pub fn address(&self, url: &Url) -> Option<String> {
        let for_scheme = || variable(&format!("{}_proxy", url.scheme()));
        let address = match self {
            Proxies::LikeGo if is_loopback(url.as_str()) => None,
            Proxies::LikeGo => for_scheme(),
            #[cfg(feature = "git")]
            Proxies::LikeGit(setting) => setting.clone().or_else(for_scheme).or_else(|| variable("all_proxy")),
        };
        let is_exempt = || variable("no_proxy").is_some_and(|list| list.split(',').any(|rule| exempts(rule, url)));
        address.filter(|address| !address.is_empty() && !is_exempt())
    }
}

pub(super) fn is_secure(proxy: &Proxy) -> bool {
    proxy.protocol() == ProxyProtocol::Https
}

pub(super) fn can_forward(proxy: &Proxy) -> bool {
    matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https)
}

/// Addresses a request for a plain HTTP `url` to the proxy.
pub(super) fn forward(proxy: &Proxy, head: Builder, url: &str) -> Builder {
    let scheme = if is_secure(proxy) { "https" } else { "http" };
    let head = head.uri(format!("{scheme}://{}:{}{FORWARD}{url}", proxy.host(), proxy.port()));
    match proxy.username() {
        Some(user) => head.header("Proxy-Authorization", basic_auth(user, proxy.password().unwrap_or(""))),
        None => head,
    }
}

fn variable(name: &str) -> Option<String> {
    process::variable(name).or_else(|| process::variable(&name.to_uppercase()))
}

fn address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
        Host::Domain(_) => None,
    }
}

/// Whether one rule of `NO_PROXY` covers the URL: `*`, an address, a network, or a domain and all below it.
fn exempts(rule: &str, url: &Url) -> bool {
    let rule = rule.trim().to_lowercase();
    let (network, bits) = rule.split_once('/').unwrap_or((&rule, "128"));
    if let (Ok(network), Ok(bits)) = (network.parse::<IpAddr>(), bits.parse::<u32>()) {
        return match (network, address(url)) {
            (IpAddr::V4(a), Some(IpAddr::V4(b))) => (a.to_bits() ^ b.to_bits()).leading_zeros() >= bits.min(32),
            (IpAddr::V6(a), Some(IpAddr::V6(b))) => (a.to_bits() ^ b.to_bits()).leading_zeros() >= bits,
            _ => false,
        };
    }
    let domain = match rule.rsplit_once(':') {
        Some((domain, port)) if port.parse().ok() == url.port_or_known_default() => domain,
        _ => &rule,
    };
    let below = url.host_str().and_then(|host| host.strip_suffix(domain.trim_start_matches(['*', '.'])));
    rule == "*" || (!rule.is_empty() && below.is_some_and(|below| below.is_empty() || below.ends_with('.')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_rules() {
        for (rule, url, expected) in [
            ("*", "https://git.example.com", true),
            (" example.com", "https://git.example.com", true),
            (".example.com", "https://git.example.com", true),
            ("ample.com", "https://git.example.com", false),
            ("example.com:443", "https://example.com", true),
            ("example.com:80", "https://example.com", false),
            ("192.0.2.0/24", "http://192.0.2.7", true),
            ("192.0.2.0/30", "http://192.0.2.7", false),
            ("::1", "http://[::1]", true),
            ("", "https://example.com", false),
        ] {
            assert_eq!(exempts(rule, &url.parse().unwrap()), expected, "{rule} {url}");
        }
    }
}
