//! Charts from repositories and registries.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use base64::Engine;
use foldhash::HashMap;

use super::login::{Logins, Repository, RepositoryList, alias_in};
use super::message::Wording;
use super::program::{REPOSITORY_LIST, check_operand, flag};
use super::{Chart, Helm};
use crate::cache::{Key, cannot_write};
use crate::diagnostic::{Diagnostic, Result};
use crate::net::redact;
use crate::process::Program;

/// How long to wait for another run that is pulling the same chart, before pulling it too.
const PATIENCE: Duration = Duration::from_secs(20);
/// The one repository in the list that a download gets.
const LISTED_AS: &str = "repository";

/// This run's pulls, finished or under way.
pub(super) type Memo = Mutex<HashMap<Key, Arc<OnceLock<Result<PathBuf>>>>>;

#[derive(Clone, Copy)]
pub struct Reference<'a> {
    /// The URL of a chart repository, or `oci://HOST/PATH` without the chart's name.
    pub repository: &'a str,
    pub name: &'a str,
    /// One version, a range, or empty for the newest.
    pub version: &'a str,
    /// Whether the newest may be a pre-release.
    pub devel: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Folder,
    Archive,
}

/// `None` for a range, which `1.2` is too.
pub(super) fn exact_version(version: &str) -> Option<semver::Version> {
    semver::Version::parse(version.trim_start_matches(['=', 'v', ' ']).trim_end()).ok()
}

impl Reference<'_> {
    fn is_pinned(&self) -> bool {
        exact_version(self.version).is_some() || self.name.contains("@sha256:")
    }

    fn describe(&self) -> String {
        let version = if self.version.is_empty() { String::new() } else { format!(" {}", self.version) };
        format!("chart `{}`{version} from {}", self.name, redact(self.repository))
    }
}

impl Helm {
    /// The unpacked chart, good while `self` lives. A pinned version is pulled once for all runs, any other once a run.
    pub fn pull(&self, reference: Reference, logins: &Logins) -> Result<Chart> {
        let folder = self.fetch(reference, logins, Form::Folder)?;
        Ok(Chart { boundary: Some(folder.clone()), folder, shown: reference.name.to_owned() })
    }

    pub(super) fn fetch(&self, reference: Reference, logins: &Logins, form: Form) -> Result<PathBuf> {
        check_operand("chart's name", reference.name)?;
        let url = match alias_in(reference.repository) {
            Some(_) => logins.repository(reference.repository)?.url,
            None => reference.repository.to_owned(),
        };
        let options = [u8::from(form == Form::Folder), u8::from(reference.devel && reference.version.is_empty())];
        let names = [url.trim_end_matches('/'), reference.name, reference.version].map(str::as_bytes);
        // A variable may hold a login for a plugin, or name a proxy that answers differently.
        let variables = self.variables.iter().map(|(name, value)| format!("{name}={value}").into_bytes());
        let given: Vec<Vec<u8>> = logins.given.fingerprint().into_iter().chain(variables).collect();
        let key_in =
            |area| Key::new(area, names.into_iter().chain([&options[..]]).chain(given.iter().map(Vec::as_slice)));
        let key = key_in("charts");

        let download = |destination: &Path| self.download(reference, logins, form, destination);
        let obtain = || {
            let entry = match self.cache.get(&key) {
                Some(entry) => entry,
                None if self.offline => return Err(not_cached(reference)),
                None if reference.is_pinned() => {
                    let _turn = self.wait_for_turn(&key_in("chart-locks"));
                    self.cache.folder_or_fill(&key, download)?
                }
                None => {
                    let entry = self.cache.scratch()?.keep();
                    download(&entry).map(|()| entry)?
                }
            };
            chart_in(&entry, form).ok_or_else(|| {
                Diagnostic::error(format!("the cached {} is damaged", reference.describe()))
                    .help("run `krmfn cache clean`")
            })
        };
        let cell = self.pulls.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()).or_default().clone();
        cell.get_or_init(obtain).clone()
    }

    /// Only spares the repository a crowd: the cache is safe without it. A killed run's lock goes with the run.
    fn wait_for_turn(&self, key: &Key) -> Option<File> {
        let create = |folder: &Path| fs::write(folder.join("lock"), "").map_err(cannot_write);
        let lock = File::open(self.cache.folder_or_fill(key, create).ok()?.join("lock")).ok()?;
        let started = Instant::now();
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(20));
        }
        Some(lock)
    }

    fn download(&self, reference: Reference, logins: &Logins, form: Form, destination: &Path) -> Result<()> {
        let scratch = self.cache.scratch()?;
        let repository = logins.repository(reference.repository)?;
        check_url(&repository.url)?;
        let mut wording = Wording::default();
        repository.hide_secrets(&mut wording);
        let download = Download { helm: self, reference, logins, repository, scratch: scratch.path(), wording };

        let mut arguments = vec![flag("destination", destination)];
        arguments.extend((form == Form::Folder).then(|| "--untar".into()));
        arguments.extend((!reference.version.is_empty()).then(|| flag("version", reference.version)));
        arguments.extend(reference.devel.then(|| "--devel".into()));
        download.run(&arguments)?;
        let found = chart_in(destination, form).map(drop);
        found.ok_or_else(|| Diagnostic::error(format!("helm pulled {}, but left no chart", reference.describe())))
    }
}

struct Download<'a> {
    helm: &'a Helm,
    reference: Reference<'a>,
    logins: &'a Logins,
    repository: Repository,
    scratch: &'a Path,
    wording: Wording,
}

impl Download<'_> {
    fn command(&self) -> Program<'static> {
        let data_home = self.logins.config_home.as_ref().map(|home| ("HELM_DATA_HOME", home.join(".data")));
        self.helm.command(self.scratch).envs(data_home)
    }

    fn run(&self, arguments: &[std::ffi::OsString]) -> Result<()> {
        let (url, name) = (self.repository.url.as_str(), self.reference.name);
        let pull = || self.command().arg("pull").args(arguments).args(self.repository.tls_flags());
        let output = if let Some(place) = url.strip_prefix("oci://") {
            let host = place.split('/').next().unwrap_or(place);
            let config = self.registry_config(host)?.map(|path| ("HELM_REGISTRY_CONFIG", path));
            let pull = || pull().arg(format!("{}/{name}", url.trim_end_matches('/'))).envs(config.clone());
            let output = self.helm.run(pull())?;
            // As in Docker, a registry on this machine need not have a certificate.
            let is_plain = output.stderr.contains("server gave HTTP response to HTTPS client") && is_loopback(host);
            if is_plain { self.helm.run(pull().arg("--plain-http"))? } else { output }
        } else if self.repository.is_public() {
            self.helm.run(pull().arg(flag("repo", url)).arg(name))?
        } else {
            self.add_repository()?;
            self.helm.run(pull().arg(format!("{LISTED_AS}/{name}")))?
        };
        if output.status.success() { Ok(()) } else { Err(self.with_hint(self.wording.failure(&self.task(), &output))) }
    }

    fn task(&self) -> String {
        format!("pull {}", self.reference.describe())
    }

    fn with_hint(&self, error: Diagnostic) -> Diagnostic {
        let said = error.message.to_lowercase();
        let signs = ["unauthorized", "forbidden", "credential not found", "denied"];
        let login = if self.repository.url.starts_with("oci://") { "helm registry login" } else { "helm repo add" };
        error.maybe_help(signs.iter().any(|sign| said.contains(sign)).then(|| format!("log in with `{login}`")))
    }

    /// What `helm repo add` does, with the login in a file and not on a command line.
    fn add_repository(&self) -> Result<()> {
        let mut entry = self.repository.clone();
        entry.name = LISTED_AS.to_owned();
        // JSON, so that Helm's YAML 1.1 reads a password such as `on` as text.
        let list = serde_json::to_vec(&RepositoryList { repositories: vec![entry] }).map_err(cannot_write)?;
        fs::write(self.scratch.join(REPOSITORY_LIST), list).map_err(cannot_write)?;
        let output = self.helm.run(self.command().args(["repo", "update"]))?;
        if self.scratch.join(format!("{LISTED_AS}-index.yaml")).exists() {
            return Ok(());
        }
        // The reason is on standard output, indented, and Helm 3 exits with 0.
        let said = String::from_utf8_lossy(&output.stdout);
        let reason = said.lines().find_map(|line| line.strip_prefix('\t')).unwrap_or(&output.stderr);
        Err(self.with_hint(self.wording.failure_from(&self.task(), reason, &output)))
    }

    /// The user's registry logins, unless the URL has its own.
    fn registry_config(&self, host: &str) -> Result<Option<PathBuf>> {
        if self.repository.url == self.reference.repository {
            return Ok(self.logins.registry_config());
        }
        let login = format!("{}:{}", self.repository.username, self.repository.password);
        let config = serde_json::json!({"auths": {host: {"auth": base64::prelude::BASE64_STANDARD.encode(login)}}});
        let path = self.scratch.join("registry.json");
        fs::write(&path, config.to_string()).map_err(cannot_write)?;
        Ok(Some(path))
    }
}

/// helm would quote a faulty URL, password and all.
fn check_url(url: &str) -> Result<()> {
    let problem = match url::Url::parse(url) {
        Ok(parsed) if parsed.scheme() == "oci" && !parsed.username().is_empty() => {
            "its login needs a name and a password"
        }
        _ if !url.contains("://") => "it needs a scheme, such as https:// or oci://",
        Err(_) if url.contains('@') => "write any `/`, `?` or `#` in its password as %2F, %3F or %23",
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("`{}` is not a repository's URL", redact(url))).help(problem))
}

fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |(name, _)| name);
    name == "localhost" || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
}

/// helm names what it pulls after the chart's own metadata.
fn chart_in(destination: &Path, form: Form) -> Option<PathBuf> {
    fs::read_dir(destination).ok()?.flatten().map(|entry| entry.path()).find(|path| match form {
        Form::Folder => path.join("Chart.yaml").is_file(),
        Form::Archive => path.is_file(),
    })
}

fn not_cached(reference: Reference) -> Diagnostic {
    let hint = if reference.is_pinned() {
        "run once without --offline"
    } else {
        "only a chart with an exact version is cached: give one, and run once without --offline"
    };
    Diagnostic::error(format!("{} is not in the cache, and --offline forbids pulling it", reference.describe()))
        .help(hint)
}
