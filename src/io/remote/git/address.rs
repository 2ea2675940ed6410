//! How a repository's URL is reached.

use std::path::PathBuf;

use gix::url::Scheme;
use url::Url;

use super::Failure;
use crate::io::net::percent_decode;

const URL_HELP: &str = "check its port, and write any `/`, `?` or `#` in its password as %2F, %3F or %23";

pub enum Address {
    Http(Url),
    Ssh(SshPlace),
    Local(PathBuf),
}

pub struct SshPlace {
    /// `host` or `user@host`.
    pub destination: String,
    pub port: Option<u16>,
    pub path: String,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self, Failure> {
        // The parsers' own messages quote the URL, password and all.
        let invalid = || Failure::new("the URL is not valid");
        if let Some(rest) = text.strip_prefix("file://") {
            let path = &rest[rest.find('/').ok_or_else(invalid)?..];
            return Ok(Address::Local(percent_decode(path).into()));
        }
        if text.starts_with("http://") || text.starts_with("https://") {
            return Url::parse(text).map(Address::Http).map_err(|_| invalid().help(URL_HELP));
        }
        let url = gix::url::parse(text).map_err(|_| invalid())?;
        match url.scheme {
            Scheme::File => Ok(Address::Local(text.into())),
            Scheme::Ssh => {
                let host = url.host_unbracketed().ok_or_else(invalid)?;
                let destination = url.user().map_or_else(|| host.to_owned(), |user| format!("{user}@{host}"));
                let path = url.path.to_string();
                let path = if path.starts_with("/~") { path[1..].to_owned() } else { path };
                // ssh's own configuration can put the user and the host into a shell command.
                let is_plain = |character: char| character.is_alphanumeric() || "@.-_:+%".contains(character);
                if [host, &destination, &path].iter().any(|word| word.starts_with('-')) {
                    return Err(Failure::new("its user, host or path looks like an option"));
                } else if !destination.chars().all(is_plain) {
                    return Err(invalid());
                }
                Ok(Address::Ssh(SshPlace { destination, port: url.port, path }))
            }
            _ => Err(Failure::new("only HTTP, HTTPS, SSH and file URLs are supported")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ssh_places() {
        for (text, destination, port, path) in [
            ("git@example.com:org/repo.git", "git@example.com", None, "org/repo.git"),
            ("example.com:/srv/repo", "example.com", None, "/srv/repo"),
            ("ssh://me@example.com:2222/srv/repo", "me@example.com", Some(2222), "/srv/repo"),
            ("ssh://[::1]/~me/repo", "::1", None, "~me/repo"),
        ] {
            let Ok(Address::Ssh(place)) = Address::parse(text) else { panic!("{text}") };
            assert_eq!((&*place.destination, place.port, &*place.path), (destination, port, path));
        }
    }

    #[test]
    fn no_part_can_become_an_option_or_a_command() {
        for text in ["ssh://-oA=b/repo", "git@-oA=b:repo", "git@example.com:--help", "git@$(id):repo", "ext::sh -c id"]
        {
            assert!(Address::parse(text).is_err(), "{text}");
        }
    }
}
