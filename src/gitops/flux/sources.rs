//! From a `sourceRef` to files.

use std::sync::Arc;

use super::spec::{Revision, SourceSpec};
use super::{Surroundings, Wanted};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::gitops::source::Repo;
use crate::helm::Reference;
use crate::io::disk::clean_text;
use crate::io::remote::versions::{Range, parse_version};
use crate::kustomize::config::SpannedText;

/// A path in a source. Flux stops `..` at the root.
pub fn from_root(path: &str) -> String {
    clean_text(clean_text(format!("/{path}")).trim_start_matches('/'))
}

/// A value that says where files are cannot keep a placeholder.
pub fn filled(value: &SpannedText) -> Result<&str> {
    if !value.contains("${") {
        return Ok(value);
    }
    let error = Code::NeedsCluster.error("this value holds a variable that has not been substituted").at(value.span);
    Err(error
        .help("name the Kustomization that deploys this object as a PATH, and a file with its variables as another"))
}

pub fn not_defined(wanted: &Wanted) -> Diagnostic {
    let error = Code::NeedsCluster.error(format!("{wanted} is not among what is deployed here")).at(wanted.span);
    error.help("name a file that holds it as another PATH")
}

impl Surroundings<'_> {
    fn source_spec(&self, wanted: &Wanted) -> Result<SourceSpec> {
        if matches!(wanted.kind.as_str(), "Bucket" | "ExternalArtifact") {
            return Err(Code::Unsupported.error(format!("krmfn cannot fetch {wanted}")).at(wanted.span));
        }
        SourceSpec::of(self.objects.get(wanted).ok_or_else(|| not_defined(wanted))?)
    }

    /// The source's files, and its settings if it is defined.
    pub(super) fn repository(&self, wanted: &Wanted) -> Result<(Arc<Repo>, SourceSpec)> {
        if wanted.is_bootstrap_source() || (wanted.kind == "GitRepository" && self.objects.get(wanted).is_none()) {
            return Ok((self.checkout.clone(), self.source_spec(wanted).unwrap_or_default()));
        }
        let spec = self.source_spec(wanted)?;
        let Revision { commit, name, semver, tag, branch, .. } = &spec.revision;
        let revisions = [("", commit), ("", name), ("", semver), ("refs/tags/", tag), ("refs/heads/", branch)];
        let revision = match revisions.into_iter().find(|(_, revision)| !revision.is_empty()) {
            // A branch such as `1.x` is no range.
            Some((kind, revision)) if Range::parse(revision).is_some() && parse_version(revision).is_none() => {
                format!("{kind}{revision}")
            }
            other => other.map_or("master", |(_, revision)| revision).to_owned(),
        };
        let repo = self.repos.open(filled(&spec.url)?, &revision);
        Ok((repo.map_err(|error| error.or_at(spec.url.span))?, spec))
    }

    pub(super) fn chart_of_repository(&self, wanted: &Wanted, name: &str, version: &str) -> Result<Arc<Repo>> {
        let (spec, version) = (self.source_spec(wanted)?, if version == "*" { "" } else { version });
        Repo::of_chart(Reference { repository: filled(&spec.url)?, name, version, devel: false }, self.session)
    }

    /// An OCIRepository's URL ends in the chart's name.
    pub(super) fn chart_of_registry(&self, wanted: &Wanted) -> Result<Arc<Repo>> {
        let SourceSpec { url, revision: Revision { digest, semver, tag, .. }, .. } = self.source_spec(wanted)?;
        let parts =
            filled(&url)?.trim_end_matches('/').rsplit_once('/').filter(|(start, _)| start.starts_with("oci://"));
        let invalid = || Code::InvalidValue.error("the URL must be `oci://HOST/PATH`").at(url.span);
        let (repository, name) = parts.ok_or_else(invalid)?;
        // helm takes a version for a range, and writes its `+` as `_` in a tag.
        let version = tag.replace("_", "+");
        let (name, version) = match () {
            () if !digest.is_empty() => (format!("{name}@{digest}"), ""),
            () if !semver.is_empty() => (name.to_owned(), semver.as_str()),
            () if semver::Version::parse(version.trim_start_matches('v')).is_ok() => {
                (name.to_owned(), version.as_str())
            }
            () => {
                let message = format!("helm cannot pull the tag `{}`, which is no version", super::or(&tag, "latest"));
                return Err(Code::Unsupported
                    .error(message)
                    .at(url.span)
                    .help("give a `digest`, a `semver` or a version"));
            }
        };
        let reference = Reference { repository, name: &name, version, devel: false };
        Repo::of_chart(reference, self.session).map_err(|error| error.or_at(url.span))
    }
}
