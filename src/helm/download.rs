//! `helm pull`, with no login on its command line.

use std::path::{Path, PathBuf};

use base64::Engine;

use super::Helm;
use super::cause::Cause;
use super::login::{Logins, Repository, RepositoryList};
use super::message::Wording;
use super::program::{CONFIG_HOME, REPOSITORY_LIST, flag};
use super::pull::{Form, Reference, chart_in, exact_version, left_no_chart};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::cache::{self, cannot_write};
use crate::io::disk::{create_folder, exists, read_file};
use crate::io::net::{is_loopback, redact};
use crate::io::process::{Output, Program};

/// The one repository in the list that a download gets.
const LISTED_AS: &str = "repository";

impl Helm {
    pub(super) fn download(&self, reference: Reference, logins: &Logins, form: Form, destination: &Path) -> Result<()> {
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
        chart_in(destination, form).map(drop).ok_or_else(|| left_no_chart(reference))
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
            let is_plain = Cause::of(&output.stderr) == Cause::PlainHttp && is_loopback(&format!("https://{host}"));
            if is_plain { self.helm.run(pull().arg("--plain-http"))? } else { output }
        } else {
            self.lend_registry_logins()?;
            // Only for a listed repository does helm choose the version before it follows an index into a registry.
            let is_range = !self.reference.version.is_empty() && exact_version(self.reference.version).is_none();
            let is_direct = self.repository.is_public() && !is_range;
            match is_direct.then(|| self.helm.run(pull().arg(flag("repo", url)).arg(name))).transpose()? {
                Some(output) if Cause::of(&output.stderr) != Cause::TagDiffers => output,
                _ => {
                    self.add_repository()?;
                    self.helm.run(pull().arg(format!("{LISTED_AS}/{name}")))?
                }
            }
        };
        if output.status.success() { Ok(()) } else { Err(self.failure(&output.stderr, &output)) }
    }

    /// An index may point into a registry. On that way helm looks for logins in its configuration's folder alone.
    fn lend_registry_logins(&self) -> Result<()> {
        let Some(logins) = self.logins.registry_config().and_then(|path| read_file(&path).ok()) else { return Ok(()) };
        let folder = self.scratch.join(CONFIG_HOME).join("registry");
        create_folder(&folder).and_then(|()| cache::write(&folder.join("config.json"), logins))
    }

    fn failure(&self, said: &str, output: &Output) -> Diagnostic {
        let is_registry = self.repository.url.starts_with("oci://") || said.contains("/v2/");
        let login = if is_registry { "helm registry login" } else { "helm repo add" };
        let failure = self.wording.failure_from(&format!("pull {}", self.reference.describe()), said, output);
        // It is the network's or the repository's failure, and no fault of the chart.
        let failure = failure.notes.iter().fold(Code::FetchFailed.error(&failure.message), Diagnostic::note);
        failure.maybe_help((Cause::of(said) == Cause::NeedsLogin).then(|| format!("log in with `{login}`")))
    }

    /// What `helm repo add` does, with the login in a file and not on a command line.
    fn add_repository(&self) -> Result<()> {
        let mut entry = self.repository.clone();
        entry.name = LISTED_AS.to_owned();
        // JSON, so that Helm's YAML 1.1 reads a password such as `on` as text.
        let list = serde_json::to_vec(&RepositoryList { repositories: vec![entry] }).map_err(cannot_write)?;
        cache::write(&self.scratch.join(REPOSITORY_LIST), list)?;
        let output = self.helm.run(self.command().args(["repo", "update"]))?;
        if exists(self.scratch.join(format!("{LISTED_AS}-index.yaml"))) {
            return Ok(());
        }
        // The reason is on standard output, indented, and Helm 3 exits with 0.
        let said = String::from_utf8_lossy(&output.stdout);
        let reason = said.lines().find_map(|line| line.strip_prefix('\t')).unwrap_or(&output.stderr);
        Err(self.failure(reason, &output))
    }

    /// The user's registry logins, unless the URL has its own.
    fn registry_config(&self, host: &str) -> Result<Option<PathBuf>> {
        if self.repository.url == self.reference.repository {
            return Ok(self.logins.registry_config());
        }
        let login = format!("{}:{}", self.repository.username, self.repository.password);
        let config = serde_json::json!({"auths": {host: {"auth": base64::prelude::BASE64_STANDARD.encode(login)}}});
        let path = self.scratch.join("registry.json");
        cache::write(&path, config.to_string())?;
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
    Err(Code::InvalidValue.error(format!("`{}` is not a repository's URL", redact(url))).help(problem))
}
