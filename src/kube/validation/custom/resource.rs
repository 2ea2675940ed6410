//! What the server asks of a resource beyond its schema.

use super::data::{Data, Path, place_of};
use super::walk::Site;
use crate::diagnostic::Code;
use crate::kube::validation::{Finding, KubeVersion, check_metadata, formats};
use crate::yaml::Node;

/// For a field with `x-kubernetes-embedded-resource`.
pub fn check_embedded(site: Site, version: KubeVersion) -> Vec<Finding> {
    let mut findings = Vec::new();
    for name in ["apiVersion", "kind"] {
        let path = Path::Field(site.path, name);
        let Some(entry) = site.node.entry(name) else {
            findings.push(Finding::error(Code::MissingField, &path, site.at, "is required in an embedded resource"));
            continue;
        };
        let wanted = match Data::of(&entry.value) {
            Data::Str(text) if name == "kind" && formats::dns_1035_label(&text.to_lowercase()).is_ok() => continue,
            Data::Str(text) if name == "apiVersion" && !text.is_empty() && text.matches('/').count() < 2 => continue,
            _ if name == "kind" => "must be the name of a kind",
            _ => "must be a version, or a group and a version",
        };
        findings.push(
            Site { node: &entry.value, old: None, path: &path, at: place_of(entry) }.error(Code::InvalidValue, wanted),
        );
    }
    // It needs no name, and may have any that fits in a URL.
    let name = site.node.get_path(&["metadata", "name"]);
    if let Some(node) = name.filter(|name| name.text().contains(['/', '%']) || matches!(name.text(), "." | "..")) {
        let name = Site { node, old: None, path: &Path::Field(site.path, "metadata.name"), at: node.span() };
        findings.push(name.error(Code::InvalidValue, "may not hold `/` or `%`, or be `.` or `..`"));
    }
    let is_about_name = |finding: &Finding| {
        matches!(&*finding.field, "metadata.name" | "metadata.generateName") && !finding.is(Code::WrongType)
    };
    let in_metadata = site.node.get("metadata").map(|_| check_metadata(site.node, version)).unwrap_or_default();
    for finding in in_metadata.into_iter().filter(|finding| !is_about_name(finding)) {
        findings.push(Finding { field: (&Path::Field(site.path, &finding.field)).into(), ..finding });
    }
    findings
}

/// `served` is the entry of the definition's `versions`.
pub fn check_scale(object: &Node, served: &Node) -> Option<Finding> {
    let path = served.get_path(&["subresources", "scale", "specReplicasPath"])?.text().strip_prefix('.')?;
    let replicas = object.get_path(&path.split('.').collect::<Vec<_>>())?;
    let message = "is the scale of the resource, and must be a whole number from 0 to 2147483647";
    let finding = Finding::error(Code::InvalidValue, path, replicas.span(), message).unless_unfilled(replicas.text());
    (!matches!(Data::of(replicas), Data::Int(0..=0x7fff_ffff))).then_some(finding)
}
