//! Charts from repositories and registries, through the cache.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::login::{Logins, alias_in};
use super::program::check_operand;
use super::{Chart, Helm};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::cache::{self, Key, Lock};
use crate::io::disk::{is_file, names_in};
use crate::io::net::redact;
use crate::io::tree::Tree;

/// How long to wait for another run that is pulling the same chart, before pulling it too.
const PATIENCE: Duration = Duration::from_secs(20);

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

    pub(super) fn describe(&self) -> String {
        let version = if self.version.is_empty() { String::new() } else { format!(" {}", self.version) };
        format!("chart `{}`{version} from {}", self.name, redact(self.repository))
    }
}

impl Helm {
    /// The unpacked chart, good while `self` lives. A pinned version is pulled once for all runs, any other once a run.
    pub fn pull(&self, reference: Reference, logins: &Logins) -> Result<Chart> {
        let folder = self.fetch(reference, logins, Form::Folder)?;
        Ok(Chart { tree: Tree::disk().confined(folder.as_path()), folder, shown: reference.name.to_owned() })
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
            chart_in(&entry, form).ok_or_else(|| left_no_chart(reference))
        };
        self.pulls.get(key.clone(), obtain)
    }

    /// Only spares the repository a crowd: the cache is safe without it. A killed run's lock goes with the run.
    fn wait_for_turn(&self, key: &Key) -> Option<Lock> {
        Lock::on(
            &self.cache.folder_or_fill(key, |folder| cache::write(&folder.join("lock"), "")).ok()?.join("lock"),
            PATIENCE,
        )
    }
}

/// helm names what it pulls after the chart's own metadata.
pub(super) fn chart_in(destination: &Path, form: Form) -> Option<PathBuf> {
    names_in(destination).into_iter().map(|name| destination.join(name)).find(|path| match form {
        Form::Folder => is_file(path.join("Chart.yaml")),
        Form::Archive => is_file(path),
    })
}

pub(super) fn left_no_chart(reference: Reference) -> Diagnostic {
    Code::HelmFailed.error(format!("helm pulled {}, but left no chart", reference.describe()))
}

fn not_cached(reference: Reference) -> Diagnostic {
    let hint = if reference.is_pinned() {
        "run once without --offline"
    } else {
        "only a chart with an exact version is cached: give one, and run once without --offline"
    };
    Code::Offline
        .error(format!("{} is not in the cache, and --offline forbids pulling it", reference.describe()))
        .help(hint)
}
