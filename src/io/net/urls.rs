//! What a URL says.

use percent_encoding::percent_decode_str;
use url::{Host, Url};

pub fn percent_decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Whether the URL is of this machine, where plain HTTP is good enough.
pub fn is_loopback(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}

/// Whether credentials that were meant for `first` may go to `next`.
pub fn is_same_site(first: &Url, next: &Url) -> bool {
    let is_upgrade = next.scheme() == "https" && first.port().is_none() && next.port().is_none();
    first.origin() == next.origin() || (is_upgrade && first.host() == next.host())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_is_told_by_the_whole_host() {
        assert!(["http://localhost:1", "http://127.0.0.2", "http://[::1]:5000"].into_iter().all(is_loopback));
        assert!(!["http://localhost.example.com", "http://127.0.0.1.example.com"].into_iter().any(is_loopback));
    }
}
