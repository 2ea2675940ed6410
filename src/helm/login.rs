//! How to reach a repository: the user's Helm logins, and those given for one render.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::message::Wording;
use super::program::flag;
use crate::diagnostic::{Code, Result};
use crate::io::disk::read_file;
use crate::io::net::percent_decode;
use crate::io::process::path_variable;
use crate::yaml::scalar::go_bool;

/// An entry of Helm's `repositories.yaml`.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Repository {
    pub(super) name: String,
    pub(super) url: String,
    pub(super) username: String,
    pub(super) password: String,
    #[serde(rename = "caFile")]
    ca_file: String,
    #[serde(rename = "certFile")]
    cert_file: String,
    #[serde(rename = "keyFile")]
    key_file: String,
    insecure_skip_tls_verify: bool,
    pass_credentials_all: bool,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct RepositoryList {
    pub repositories: Vec<Repository>,
}

/// Where logins come from. The default is the user's own Helm configuration.
#[derive(Clone, Default)]
pub struct Logins {
    /// Takes the place of the user's configuration. It can name programs, so it must be trusted.
    pub config_home: Option<PathBuf>,
    /// Applies to every repository. What is pulled with it is cached for those who give the same.
    pub given: Repository,
}

impl Repository {
    /// Reads arguments of `helm repo add`. They reach helm in a file, which keeps a password out of the process list.
    /// `locate` gives the real path of a certificate or a key, or refuses it.
    pub fn from_arguments(words: &[String], locate: impl Fn(&str) -> Result<PathBuf>) -> Result<Self> {
        let mut given = Repository::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let (name, joined) =
                word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
            let mut value = || {
                let value = joined.or_else(|| words.next().map(String::as_str));
                value.ok_or_else(|| Code::InvalidSetting.error(format!("`{name}` of `helm repo add` needs a value")))
            };
            let file = |path: &str| locate(path).map(|path| path.to_string_lossy().into_owned());
            let is_on = joined.is_none_or(|value| go_bool(value) == Some(true));
            match name {
                "--username" => given.username = value()?.to_owned(),
                "--password" => given.password = value()?.to_owned(),
                "--ca-file" => given.ca_file = file(value()?)?,
                "--cert-file" => given.cert_file = file(value()?)?,
                "--key-file" => given.key_file = file(value()?)?,
                "--insecure-skip-tls-verify" => given.insecure_skip_tls_verify = is_on,
                "--pass-credentials" => given.pass_credentials_all = is_on,
                // These change nothing in a list that lasts for one download.
                "--force-update" | "--no-update" | "--allow-deprecated-repos" | "--debug" => {}
                "--timeout" => drop(value()?),
                _ => {
                    // A stray word may be half of a password.
                    let shown = if name.starts_with("--") { format!("`{name}`") } else { "a word".to_owned() };
                    return Err(Code::InvalidSetting
                        .error(format!("{shown} in the arguments for `helm repo add` is not supported"))
                        .help(
                            "use --username, --password, --ca-file, --cert-file, --key-file, \
                             --insecure-skip-tls-verify or --pass-credentials",
                        ));
                }
            }
        }
        Ok(given)
    }

    /// These settings, with `other`'s where there are none.
    fn or(self, other: Repository) -> Repository {
        let either = |ours: String, theirs: String| if ours.is_empty() { theirs } else { ours };
        // Where the user's own password may go is for the user's entry alone to say.
        let has_login = !self.username.is_empty() || !self.password.is_empty();
        let login = if has_login || other.password.is_empty() { self.clone() } else { other.clone() };
        Repository {
            ca_file: either(self.ca_file, other.ca_file),
            cert_file: either(self.cert_file, other.cert_file),
            key_file: either(self.key_file, other.key_file),
            insecure_skip_tls_verify: self.insecure_skip_tls_verify || other.insecure_skip_tls_verify,
            url: self.url,
            ..login
        }
    }

    /// Whether the URL says all, and is fit for a command line.
    pub(super) fn is_public(&self) -> bool {
        self.username.is_empty() && self.password.is_empty() && !self.url.contains(['@', '?'])
    }

    pub(super) fn tls_flags(&self) -> Vec<OsString> {
        let files = [("ca-file", &self.ca_file), ("cert-file", &self.cert_file), ("key-file", &self.key_file)];
        let files = files.into_iter().filter(|(_, path)| !path.is_empty()).map(|(name, path)| flag(name, path));
        files.chain(self.insecure_skip_tls_verify.then(|| "--insecure-skip-tls-verify".into())).collect()
    }

    /// All that these settings say, with files by their content: each render has them at another path.
    pub(super) fn fingerprint(&self) -> [Vec<u8>; 6] {
        let content = |path: &str| read_file(path.as_ref()).unwrap_or_default();
        [
            self.username.clone().into(),
            self.password.clone().into(),
            content(&self.ca_file),
            content(&self.cert_file),
            content(&self.key_file),
            vec![self.insecure_skip_tls_verify.into()],
        ]
    }

    pub(super) fn hide_secrets(&self, wording: &mut Wording) {
        wording.replace(&self.password, "***");
        wording.replace(split_login(&self.url).0, "***");
        let query = self.url.split_once('?').map_or("", |(_, query)| query);
        for parameter in query.split('&') {
            wording.replace(parameter, "***");
        }
    }
}

/// The login in a URL, if any, and the URL without it.
fn split_login(url: &str) -> (&str, String) {
    let Some((scheme, rest)) = url.split_once("://") else { return ("", url.to_owned()) };
    let authority = &rest[..rest.find(['/', '?']).unwrap_or(rest.len())];
    match authority.rfind('@') {
        Some(at) => (&rest[..at], format!("{scheme}://{}", &rest[at + 1..])),
        None => ("", url.to_owned()),
    }
}

pub(super) fn is_same_url(a: &str, b: &str) -> bool {
    a.trim_end_matches('/') == b.trim_end_matches('/')
}

/// The name in `@name` or `alias:name`.
pub(super) fn alias_in(repository: &str) -> Option<&str> {
    repository.strip_prefix('@').or_else(|| repository.strip_prefix("alias:"))
}

impl Logins {
    /// A file of Helm's configuration, found as helm finds it.
    fn config_file(&self, own_variable: &str, name: &str) -> Option<PathBuf> {
        let platform = if cfg!(target_os = "macos") { "Library/Preferences" } else { ".config" };
        let base = || path_variable("XDG_CONFIG_HOME").or_else(|| Some(path_variable("HOME")?.join(platform)));
        let home = || self.config_home.clone().or_else(|| path_variable("HELM_CONFIG_HOME"));
        path_variable(own_variable).or_else(|| Some(home().or_else(|| Some(base()?.join("helm")))?.join(name)))
    }

    pub(super) fn registry_config(&self) -> Option<PathBuf> {
        self.config_file("HELM_REGISTRY_CONFIG", "registry/config.json")
    }

    /// The settings for a repository's URL, or for the `@name` under which the user has added it.
    pub(super) fn repository(&self, written: &str) -> Result<Repository> {
        let list = self.config_file("HELM_REPOSITORY_CONFIG", "repositories.yaml");
        let mut known = list.map(|path| read_list(&path)).transpose()?.unwrap_or_default().into_iter();
        if let Some(alias) = alias_in(written) {
            let own = known.find(|entry| entry.name == alias).ok_or_else(|| {
                Code::InvalidChart
                    .error(format!("helm knows no repository named `{alias}`"))
                    .help("write the repository's URL, or add it with `helm repo add`")
            })?;
            return Ok(Repository { url: own.url.clone(), ..self.given.clone() }.or(own));
        }
        let mut given = Repository { url: written.to_owned(), ..self.given.clone() };
        let (login, bare_url) = split_login(written);
        // helm sends a login only if it has both halves. A lone token stays in the URL, from where Go sends it.
        if let Some((username, password)) = login.split_once(':').filter(|(a, b)| !a.is_empty() && !b.is_empty()) {
            let (username, password) = (percent_decode(username), percent_decode(password));
            given = Repository { url: bare_url, username, password, ..given };
        }
        let own = known.filter(|entry| is_same_url(&entry.url, &given.url)).max_by_key(|entry| !entry.is_public());
        Ok(given.or(own.unwrap_or_default()))
    }
}

fn read_list(path: &Path) -> Result<Vec<Repository>> {
    let Ok(bytes) = read_file(path) else { return Ok(Vec::new()) };
    let list: Option<RepositoryList> = serde_yaml::from_slice(&bytes).map_err(|error| {
        // The parser's message may quote a password.
        let line = error.location().map_or(String::new(), |place| format!(" at line {}", place.line()));
        Code::InvalidSetting
            .error(format!("Helm's list of repositories, {}, is not valid{line}", path.display()))
            .help("correct it, or remove it and run `helm repo add` again")
    })?;
    Ok(list.unwrap_or_default().repositories)
}
