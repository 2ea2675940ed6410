//! URLs as Go's `ParseRequestURI` reads them. It takes a bare path, and normalises nothing.

pub struct RequestUri<'a> {
    pub scheme: &'a str,
    /// With the port.
    pub host: &'a str,
    pub path: &'a str,
}

fn has_sound_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}

fn is_made_of(text: &str, punctuation: &str) -> bool {
    has_sound_escapes(text)
        && text.chars().all(|next| next.is_ascii_alphanumeric() || !next.is_ascii() || punctuation.contains(next))
}

impl<'a> RequestUri<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        };
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let rest = rest.split('?').next()?;
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        } else if !rest.starts_with('/') {
            return (!scheme.is_empty() || text == "*").then_some(RequestUri { scheme, host: "", path: "" });
        }
        let (authority, path) = match rest.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", rest),
        };
        let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let uri = RequestUri { scheme, host, path };
        let is_sound = is_made_of(login, "-._:~!$&'()*+,;=%@")
            && is_made_of(host, "-._:~!$&'()*+,;=%[]<>\"")
            && (!host.starts_with('[') || host.contains(']'))
            && uri.hostname_and_port().1.bytes().all(|byte| byte.is_ascii_digit())
            && has_sound_escapes(path);
        is_sound.then_some(uri)
    }

    pub fn hostname_and_port(&self) -> (&'a str, &'a str) {
        let (name, port) = self.host.rsplit_once(':').filter(|_| !self.host.ends_with(']')).unwrap_or((self.host, ""));
        (name.trim_start_matches('[').trim_end_matches(']'), port)
    }
}
