//! The forms that Kubernetes demands of names, addresses and paths. A verdict never repeats the text.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr};

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

pub type Verdict = Result<(), Cow<'static, str>>;

pub(super) fn demand(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

pub(super) fn at_most(limit: usize, text: &str) -> Verdict {
    if text.len() <= limit {
        Ok(())
    } else {
        Err(format!("must be at most {limit} characters, not {}", text.len()).into())
    }
}

fn is_lower_or_digit(byte: &u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

/// Whether the text is made of `outer` characters, with any of `inner` between them.
fn is_word(text: &str, outer: fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(outer)
        && bytes.last().is_some_and(outer)
        && bytes.iter().all(|byte| outer(byte) || inner.contains(byte))
}

pub fn dns_label(text: &str) -> Verdict {
    let wanted = "must be lower-case letters, digits and `-`, and start and end with a letter or digit";
    demand(is_word(text, is_lower_or_digit, b"-"), wanted).and(at_most(63, text))
}

pub fn dns_1035_label(text: &str) -> Verdict {
    dns_label(text).and(demand(text.starts_with(|first: char| first.is_ascii_lowercase()), "must start with a letter"))
}

pub fn dns_subdomain(text: &str) -> Verdict {
    let wanted =
        "must be lower-case letters, digits, `-` and `.`, with a letter or digit at each end and beside each dot";
    demand(text.split('.').all(|part| is_word(part, is_lower_or_digit, b"-")), wanted).and(at_most(253, text))
}

/// A label's key: a name, with a domain and `/` before it or not.
pub fn qualified_name(text: &str) -> Verdict {
    let name = match text.split_once('/') {
        Some((prefix, name)) => {
            dns_subdomain(prefix).map_err(|wanted| format!("has a part before `/` that {wanted}"))?;
            demand(!name.contains('/'), "must have at most one `/`")?;
            name
        }
        None => text,
    };
    demand(!name.is_empty(), "must have a name").and(label_value(name))
}

pub fn label_value(text: &str) -> Verdict {
    let wanted = "must be letters, digits, `-`, `_` and `.`, and start and end with a letter or digit";
    demand(text.is_empty() || is_word(text, u8::is_ascii_alphanumeric, b"-_."), wanted).and(at_most(63, text))
}

pub fn port_name(text: &str) -> Verdict {
    at_most(15, text)?;
    dns_label(text)?;
    demand(text.bytes().any(|byte| byte.is_ascii_lowercase()), "must hold a letter, or be a number without quotes")?;
    demand(!text.contains("--"), "must not hold `--`")
}

pub fn ip(text: &str) -> Verdict {
    demand(parse_ip(text).is_some(), "must be an IP address, such as 10.9.8.7")
}

pub fn cidr(text: &str) -> Verdict {
    demand(parse_cidr(text).is_some(), "must be a range of addresses, such as 10.9.8.0/24")
}

pub fn base64(text: &str) -> Verdict {
    demand(decode_base64(text).is_some(), "must be base64")
}

/// As Go reads it: line breaks are skipped, and padding is needed.
pub(super) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    const GO: GeneralPurposeConfig = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    const ENGINE: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, GO);
    ENGINE.decode(text.replace(['\r', '\n'], "")).ok()
}

/// Kubernetes still takes the leading zeros that Go and Rust refuse.
pub(super) fn parse_ip(text: &str) -> Option<IpAddr> {
    let octet = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
    text.parse().ok().map(|address: IpAddr| address.to_canonical()).or_else(|| {
        let octets: [u8; 4] = text.split('.').map(octet).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some(Ipv4Addr::from(octets).into())
    })
}

pub(super) fn parse_cidr(text: &str) -> Option<(IpAddr, u32)> {
    let (address, length) = text.split_once('/')?;
    let most = if address.contains(':') { 128 } else { 32 };
    Some((parse_ip(address)?, length.parse().ok().filter(|bits| *bits <= most && !length.starts_with('+'))?))
}

/// A name that only has to fit into a URL, as those of RBAC.
pub(super) fn path_segment(text: &str) -> Verdict {
    demand(!matches!(text, "." | "..") && !text.contains(['/', '%']), "must not be `.` or `..`, or hold `/` or `%`")
}

pub(super) fn wildcard_host(text: &str) -> Verdict {
    match text.strip_prefix("*.") {
        Some(rest) => dns_subdomain(rest).and(at_most(253, text)),
        None => demand(!text.contains('*'), "may have `*` only as its whole first label").and(dns_subdomain(text)),
    }
}

/// A key of a ConfigMap or a Secret.
pub(super) fn data_key(text: &str) -> Verdict {
    let is_fit = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    demand(is_fit, "must be letters, digits, `-`, `_` and `.`")?;
    demand(text != "." && !text.starts_with(".."), "must not be `.` or start with `..`").and(at_most(253, text))
}

pub(super) fn header_name(text: &str) -> Verdict {
    let is_fit = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    demand(is_fit, "must be letters, digits and `-`")
}

/// Such as `example.com/controller`.
pub(super) fn domain_and_path(text: &str) -> Verdict {
    let wanted = "must be a domain and a path, such as example.com/name";
    let (domain, path) = text.split_once('/').ok_or(wanted)?;
    let is_fit = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte);
    demand(dns_subdomain(domain).is_ok() && !path.is_empty() && path.bytes().all(is_fit), wanted)
}

pub(super) fn no_backsteps(text: &str) -> Verdict {
    demand(text.split('/').all(|part| part != ".."), "must not hold `..`")
}

pub(super) fn descending_path(text: &str) -> Verdict {
    demand(!text.starts_with('/'), "must be a relative path").and(no_backsteps(text))
}

pub(super) fn absolute_path(text: &str) -> Verdict {
    demand(text.starts_with('/'), "must start with `/`")
}

pub(super) fn trimmed(text: &str) -> Verdict {
    demand(text.trim() == text, "must not start or end with white space")
}

/// RFC 3339.
pub(super) fn time(text: &str) -> Verdict {
    let shape: String = text.chars().map(|letter| if letter.is_ascii_digit() { '0' } else { letter }).collect();
    let rest = shape.strip_prefix("0000-00-00T00:00:00").or(shape.strip_prefix("0000-00-00T0:00:00"));
    let zone = rest.map(|rest| rest.strip_prefix(['.', ',']).map_or(rest, |digits| digits.trim_start_matches('0')));
    demand(matches!(zone, Some("Z" | "+00:00" | "-00:00")), "must be a time, such as 2026-01-31T12:00:00Z")
}
