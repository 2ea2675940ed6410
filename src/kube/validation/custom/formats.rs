//! The values of `format` that the server enforces. It ignores all others.

use std::net::Ipv6Addr;

use super::patterns::Patterns;
use super::uri::RequestUri;
use crate::yaml::scalar::go_nanoseconds;

const SECOND: i64 = 1_000_000_000;
/// The last name of each is also a prefix, as of `minutes`.
const UNITS: [(&[&str], i64); 8] = [
    (&["ns", "nano"], 1),
    (&["us", "µs", "micro"], 1_000),
    (&["ms", "milli"], 1_000_000),
    (&["s", "sec"], SECOND),
    (&["m", "min"], 60 * SECOND),
    (&["h", "hr", "hour"], 3_600 * SECOND),
    (&["d", "day"], 86_400 * SECOND),
    (&["w", "wk", "week"], 604_800 * SECOND),
];

/// What the text has to be, if it is not.
pub fn wanted(format: &str, text: &str, patterns: &Patterns) -> Option<&'static str> {
    let matches = |pattern: &str| patterns.finds(pattern, text) != Some(false);
    let (is_valid, wanted) = match format.replace('-', "").as_str() {
        "byte" => (is_base64(text), "base64, with its padding and on one line"),
        "date" => (is_date(text), "a date, such as 2030-01-31"),
        "datetime" => (is_date_time(text, patterns), "a date and time, such as 2030-01-31T12:00:00Z"),
        "duration" => (loose_duration(text).is_some(), "a duration, such as 1h30m"),
        "uri" => (RequestUri::parse(text).is_some(), "a URL with its scheme, or an absolute path"),
        "email" => (is_email(text), "an email address"),
        "hostname" => (is_hostname(text), "a host name"),
        "ipv4" => (text.contains('.') && address_bits(text).is_some(), "an IPv4 address"),
        "ipv6" => (text.parse::<Ipv6Addr>().is_ok(), "an IPv6 address"),
        "cidr" => (is_cidr(text), "an address range, such as 10.0.0.0/8"),
        "mac" => (is_mac(text), "a MAC address"),
        "uuid" => (is_uuid(text, None), "a UUID"),
        "uuid3" => (is_uuid(text, Some(b'3')), "a UUID of version 3"),
        "uuid4" => (is_uuid(text, Some(b'4')), "a UUID of version 4"),
        "uuid5" => (is_uuid(text, Some(b'5')), "a UUID of version 5"),
        "bsonobjectid" => (is_hex(text, &[24]), "24 hexadecimal digits"),
        "hexcolor" => (is_hex(text.strip_prefix('#').unwrap_or(text), &[3, 6]), "a colour, such as #ff8800"),
        "rgbcolor" => (is_rgb(text), "a colour, such as rgb(255, 136, 0)"),
        "isbn" => (is_isbn10(text) || is_isbn13(text), "an ISBN"),
        "isbn10" => (is_isbn10(text), "an ISBN of 10 digits"),
        "isbn13" => (is_isbn13(text), "an ISBN of 13 digits"),
        "creditcard" => (is_card_number(text), "a card number"),
        "ssn" => (matches(r"^\d{3}[- ]\d\d[- ]\d{4}$"), "a social security number"),
        _ => return None,
    };
    (!is_valid).then_some(wanted)
}

fn decimal(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn is_hex(text: &str, lengths: &[usize]) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_base64(text: &str) -> bool {
    let digits = text.strip_suffix("==").or(text.strip_suffix('=')).unwrap_or(text);
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
}

fn is_date(text: &str) -> bool {
    let parts: Vec<_> = text.split('-').map(|part| (part.len(), decimal(part))).collect();
    let [(4, Some(year)), (2, Some(month @ 1..=12)), (2, Some(day @ 1..))] = parts[..] else { return false };
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    day <= match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn is_date_time(text: &str, patterns: &Patterns) -> bool {
    const TIME: &str = r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?([zZ]|[+-]\d\d:\d\d)$";
    let mut parts = text.split(['t', 'T']);
    parts.next().is_some_and(is_date) && parts.next().is_some_and(|time| patterns.finds(TIME, time) != Some(false))
}

/// Go's notation, or any text with a count of a unit in it, such as `3 days`.
pub fn loose_duration(text: &str) -> Option<i64> {
    go_nanoseconds(text).or_else(|| {
        let (mut rest, mut total) = (text, None::<i64>);
        while let Some(start) = rest.find(|next: char| next.is_ascii_digit()) {
            let digits = rest[start..].bytes().take_while(u8::is_ascii_digit).count();
            let count: i64 = rest[start..start + digits].parse().ok()?;
            rest = rest[start + digits..].trim_ascii_start();
            let word = rest.split(|next: char| !next.is_ascii_alphabetic() && next != 'µ').next()?.to_ascii_lowercase();
            let is_meant = |names: &[&str]| names.contains(&word.as_str()) || word.starts_with(names[names.len() - 1]);
            if let Some((_, size)) = UNITS.iter().find(|(names, _)| is_meant(names)) {
                total = Some(total.unwrap_or(0).saturating_add(count.saturating_mul(*size)));
            }
        }
        total
    })
}

/// Only a bare address is judged closely: a display name, quotes and comments allow almost anything.
fn is_email(text: &str) -> bool {
    let is_atom =
        |atom: &str| !atom.is_empty() && !atom.contains(|next: char| next.is_whitespace() || "@,;\\>".contains(next));
    text.trim().rsplit_once('@').is_some_and(|(local, domain)| {
        text.contains(['<', '"', '(', '[', ':']) || local.split('.').chain(domain.split('.')).all(is_atom)
    })
}

fn is_hostname(text: &str) -> bool {
    // Symbols count as letters.
    let is_plain = |next: char| next.is_ascii_alphanumeric() || !next.is_ascii() || "$+<=>^`|~".contains(next);
    let is_label = |label: &str| {
        label.len() <= 63
            && label.starts_with(is_plain)
            && label.ends_with(is_plain)
            && label.chars().all(|next| is_plain(next) || next == '-')
    };
    match text.rsplit_once('.') {
        Some((labels, last)) => {
            text.len() <= 255
                && labels.split('.').all(is_label)
                && (2..=63).contains(&last.len())
                && last.chars().all(char::is_alphabetic)
        }
        // In a name without a dot, the server takes a dash in second place only.
        None => {
            (1..=63).contains(&text.len())
                && text.chars().enumerate().all(|(index, next)| is_plain(next) || (index, next) == (1, '-'))
        }
    }
}

/// Leading zeros pass.
fn address_bits(text: &str) -> Option<u32> {
    let is_v4 =
        text.split('.').count() == 4 && text.split('.').all(|part| decimal(part).is_some_and(|part| part < 256));
    if is_v4 { Some(32) } else { text.parse::<Ipv6Addr>().ok().map(|_| 128) }
}

fn is_cidr(text: &str) -> bool {
    text.split_once('/').and_then(|(address, length)| Some(decimal(length)? <= address_bits(address)?)) == Some(true)
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        [12, 16, 40].contains(&(text.split(separator).count() * width))
            && text.split(separator).all(|group| is_hex(group, &[width]))
    })
}

fn is_uuid(text: &str, version: Option<u8>) -> bool {
    let digits = text.replace('-', "");
    let mut dashes = text.match_indices('-').enumerate().map(|(earlier, (at, _))| at - earlier);
    let is_of =
        |version| digits.as_bytes()[12] == version && (version == b'3' || b"89abAB".contains(&digits.as_bytes()[16]));
    is_hex(&digits, &[32])
        && !text.contains("--")
        && dashes.all(|at| [8, 12, 16, 20].contains(&at))
        && version.is_none_or(is_of)
}

fn is_rgb(text: &str) -> bool {
    text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).is_some_and(|parts| {
        parts.split(',').count() == 3
            && parts.split(',').all(|part| decimal(part.trim()).is_some_and(|part| part < 256))
    })
}

/// `X` is 10.
fn isbn_digits(text: &str, count: usize) -> Option<Vec<u32>> {
    let marks = text.chars().filter(|next| !next.is_whitespace() && *next != '-').enumerate();
    let digits = marks.map(|(index, next)| next.to_digit(10).or(((count, index, next) == (10, 9, 'X')).then_some(10)));
    digits.collect::<Option<Vec<_>>>().filter(|digits| digits.len() == count)
}

fn is_isbn10(text: &str) -> bool {
    isbn_digits(text, 10)
        .is_some_and(|digits| digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>() % 11 == 0)
}

fn is_isbn13(text: &str) -> bool {
    let weights = [1, 3].into_iter().cycle();
    isbn_digits(text, 13)
        .is_some_and(|digits| digits.iter().zip(weights).map(|(digit, weight)| digit * weight).sum::<u32>() % 10 == 0)
}

fn is_card_number(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().rev().filter_map(|next| next.to_digit(10)).collect();
    let weighted = digits.iter().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| digit * weight);
    (13..=16).contains(&digits.len()) && weighted.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}
