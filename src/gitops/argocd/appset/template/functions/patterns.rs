//! Sprig's regular expression and URL functions.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::{NoExpand, Regex};

use super::super::limits::check_size;
use super::{Args, Dict, Function, Outcome, Value, ok};
use crate::gitops::argocd::appset::paths::go_regex;
use crate::io::net::percent_decode;

pub const FUNCTIONS: &[Function] = &[
    ("regexMatch", "ss", |a| ok(compile(a).is_ok_and(|regex| regex.is_match(a.str(1))))),
    ("mustRegexMatch", "ss", |a| ok(compile(a)?.is_match(a.str(1)))),
    ("regexFind", "ss", |a| ok(compile(a)?.find(a.str(1)).map_or("", |found| found.as_str()))),
    ("regexFindAll", "ssi", find_all),
    ("regexReplaceAll", "sss", |a| ok(&*compile_to_replace(a)?.replace_all(a.str(1), a.str(2)))),
    ("regexReplaceAllLiteral", "sss", |a| ok(&*compile_to_replace(a)?.replace_all(a.str(1), NoExpand(a.str(2))))),
    ("regexSplit", "ssi", split),
    ("regexQuoteMeta", "s", quote),
    ("urlParse", "s", parse_url),
    ("urlJoin", "d", join_url),
];

fn compile(arguments: Args) -> Result<Regex, String> {
    go_regex(arguments.str(0))
}

/// Each match becomes the replacement, and each `$` in that may repeat all that is matched.
fn compile_to_replace(arguments: Args) -> Result<Regex, String> {
    let (regex, text, replacement) = (compile(arguments)?, arguments.str(1), arguments.str(2));
    check_size(regex.find_iter(text).count(), replacement.len())?;
    check_size(replacement.matches('$').count(), text.len()).map(|()| regex)
}

fn limit(arguments: Args) -> usize {
    usize::try_from(arguments.int(2)).unwrap_or(usize::MAX)
}

fn find_all(arguments: Args) -> Outcome {
    let regex = compile(arguments)?;
    ok(Value::list(regex.find_iter(arguments.str(1)).take(limit(arguments)).map(|found| found.as_str())))
}

/// An empty match at either end of the text splits nothing off.
fn split(arguments: Args) -> Outcome {
    let (regex, text, limit) = (compile(arguments)?, arguments.str(1), limit(arguments));
    let separators = regex.find_iter(text).filter(|found| found.end() > 0 && found.start() < text.len());
    let (mut parts, mut start) = (Vec::new(), 0);
    for separator in separators.take(limit.saturating_sub(1)) {
        parts.push(&text[start..separator.start()]);
        start = separator.end();
    }
    parts.extend((limit > 0).then(|| &text[start..]));
    ok(Value::list(parts))
}

fn quote(arguments: Args) -> Outcome {
    let escaped = |c: char| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]);
    ok(arguments.str(0).chars().flat_map(escaped).collect::<String>())
}

/// Unlike the `url` crate, Go takes a URL apart without changing it.
fn parse_url(arguments: Args) -> Outcome {
    let (rest, fragment) = arguments.str(0).split_once('#').unwrap_or((arguments.str(0), ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (scheme, rest) = rest.split_once(':').filter(|(scheme, _)| !scheme.contains('/')).unwrap_or(("", rest));
    if !scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c)) {
        return Err("the text is not a URL".to_owned());
    }
    let (authority, path, opaque) = match rest.strip_prefix("//") {
        Some(rest) => {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (authority, path, "")
        }
        None if scheme.is_empty() || rest.starts_with('/') => ("", rest, ""),
        None => ("", "", rest),
    };
    let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let without_port = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
    ok(Dict::from_iter([
        ("scheme", scheme.to_lowercase().as_str()),
        ("userinfo", userinfo),
        ("host", host),
        ("hostname", without_port.trim_matches(['[', ']'])),
        ("path", &percent_decode(path)),
        ("opaque", opaque),
        ("query", query),
        ("fragment", &percent_decode(fragment)),
    ]))
}

fn join_url(arguments: Args) -> Outcome {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'%').add(b'<').add(b'>').add(b'?');
    let dict = arguments.dict(0);
    let part = |key| dict.get(key).map(|value| value.to_string()).unwrap_or_default();
    let escaped = |key| utf8_percent_encode(&part(key), ESCAPED).to_string();
    let around =
        |before: &str, text: String, after: &str| if text.is_empty() { text } else { format!("{before}{text}{after}") };
    let (scheme, authority) = (around("", part("scheme"), ":"), around("", part("userinfo"), "@") + &part("host"));
    let mut place = part("opaque");
    if place.is_empty() {
        let path = escaped("path");
        let slashes = if authority.is_empty() && (scheme.is_empty() || path.is_empty()) { "" } else { "//" };
        let root = if authority.is_empty() || path.starts_with('/') { "" } else { "/" };
        place = format!("{slashes}{authority}{}", around(root, path, ""));
    }
    ok(format!("{scheme}{place}{}{}", around("?", part("query"), ""), around("#", escaped("fragment"), "")))
}
