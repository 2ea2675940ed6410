//! URLs without their secrets.

use crate::diagnostic::PUBLIC_URL_PARAMETERS;

/// The URL as a message may show it. It need not be valid: a mistyped URL holds the same password.
pub fn redact(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + 3));
    let is_ssh = scheme.is_empty() || scheme.to_lowercase().ends_with("ssh://");
    let authority = &rest[..rest.find(['/', '?']).unwrap_or(rest.len())];
    let (login, rest) = match authority.rfind('@') {
        // The password may go on past an unescaped `@` and then a `/`.
        Some(at) if rest[..at].contains(':') && !is_host(&authority[at + 1..]) => {
            ("***@", rest.rsplit_once('@').unwrap_or_default().1)
        }
        // Outside SSH, a lone user name is often a token.
        Some(at) if !is_ssh || rest[..at].contains(':') => ("***@", &rest[at + 1..]),
        None if !is_ssh && ends_within_a_password(authority) => ("***@", rest.rsplit_once('@').unwrap_or_default().1),
        _ => ("", rest),
    };
    let Some((place, query)) = rest.split_once('?') else { return format!("{scheme}{login}{rest}") };
    let hide = |parameter: &str| match parameter.split_once('=') {
        Some((name, _)) if PUBLIC_URL_PARAMETERS.contains(&name) => parameter.to_owned(),
        Some((name, _)) => format!("{name}=***"),
        None => "***".to_owned(),
    };
    format!("{scheme}{login}{place}?{}", query.split('&').map(hide).collect::<Vec<_>>().join("&"))
}

fn is_host(text: &str) -> bool {
    text.contains(['.', ':']) || text == "localhost"
}

/// What follows the colon is no port, so it starts a password that has an unescaped slash.
fn ends_within_a_password(authority: &str) -> bool {
    authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err() && !port.ends_with(']'))
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn hides_logins_and_tokens() {
        for (url, shown) in [
            ("https://me:secret@example.com/a", "https://***@example.com/a"),
            ("https://secret@example.com/a", "https://***@example.com/a"),
            ("https://me:se/cr@t@example.com/a", "https://***@example.com/a"),
            ("https://example.com:8443/a@1?ref=v1&token=secret", "https://example.com:8443/a@1?ref=v1&token=***"),
            ("https://me:se@cr/et@example.com/a", "https://***@example.com/a"),
            ("https://me:secret@git/a?ref=v1", "https://***@git/a?ref=v1"),
            ("https://me:secret@example.com/a@1", "https://***@example.com/a@1"),
            ("https://me:se/cr/et", "https://***@"),
            ("htp://secret@example.com/a", "htp://***@example.com/a"),
            ("ssh://git@example.com/a", "ssh://git@example.com/a"),
            ("git@example.com:a/b", "git@example.com:a/b"),
        ] {
            assert_eq!(redact(url), shown);
        }
    }
}
