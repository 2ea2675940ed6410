//! What the API server refuses. As there, an object is decoded, given its defaults, and held to its kind's rules.

pub mod custom;
mod decode;
mod defaults;
mod field;
mod finding;
pub mod formats;
mod path;
mod quantity;
mod rules;
mod schema;
mod served;
mod update;
mod version;

pub use finding::{Class, Finding};
pub use quantity::Quantity;
pub use served::{is_built_in, is_namespaced};
pub use update::{is_made_anew, marking};
pub use version::KubeVersion;

use crate::diagnostic::Code;
use crate::yaml::{Entry, Node};
use decode::Decoder;
use field::{Field, Report};
use schema::TABLE;

/// The verdict on creating an object. Empty unless its kind [`is_built_in`].
pub fn check_object(object: &Node, version: KubeVersion) -> Vec<Finding> {
    let Some(kind) = served::kind_of(object, version) else {
        let is_ours = is_built_in(object.text_of("apiVersion"), object.text_of("kind"));
        return is_ours.then(|| served::not_served(object, version)).into_iter().collect();
    };
    let mut findings = judge(&without_sops(object), kind.type_name, version, |object| rules::check(object, kind));
    findings.extend(served::unless_switched_on(object, kind));
    if let Some(sops) = object.entry("sops").filter(|_| is_encrypted(object)) {
        findings.retain(|finding| finding.name() != "ciphertext");
        let message = "the object is encrypted, and must be decrypted before it is applied";
        findings.push(Finding::warning("ciphertext", "sops", sops.key.span(), message));
    }
    findings
}

/// What is refused of `new` only because `old` is there.
pub fn check_update(old: &Node, new: &Node, version: KubeVersion) -> Vec<Finding> {
    let Some(kind) = served::kind_of(new, version) else { return Vec::new() };
    let Some(rule) = update::rule_for(kind.name, new) else { return Vec::new() };
    if old.text_of("apiVersion") != kind.api_version || old.shares_storage_with(new) {
        return Vec::new();
    }
    let [old, new] = [old, new].map(|node| Decoder::new(version).structure(node, TABLE.type_named(kind.type_name)));
    let report = Report::new(version);
    rule(update::Change { old: report.root(&old), new: report.root(&new) });
    report.findings()
}

/// Makes warnings of the findings on creating `new` that an update of `old` is spared.
pub fn waive_for_update(findings: &mut [Finding], old: &Node, new: &Node, version: KubeVersion) {
    let mut conflicts = findings.iter_mut().filter(|finding| finding.is(Code::ConflictingFields)).peekable();
    let Some(kind) = conflicts.peek().and_then(|_| served::kind_of(new, version)) else { return };
    let [old, new] = [old, new].map(|node| Decoder::new(version).structure(node, TABLE.type_named(kind.type_name)));
    let report = Report::new(version);
    let waived = update::waived(kind.name, update::Change { old: report.root(&old), new: report.root(&new) });
    for finding in conflicts.filter(|finding| waived.contains(&finding.field)) {
        field::soften(
            finding,
            "the server takes this as an update, but refuses it where the object does not exist yet",
        );
    }
}

/// The verdict on the `metadata` of a custom resource.
pub fn check_metadata(object: &Node, version: KubeVersion) -> Vec<Finding> {
    let alone = Node::map(object.entry("metadata").cloned()).at(object.span());
    // Any type that has metadata and no defaults will do.
    judge(&alone, "core.v1.ConfigMap", version, rules::custom_metadata)
}

/// Whether SOPS has encrypted the object.
pub fn is_encrypted(object: &Node) -> bool {
    object.get_path(&["sops", "mac"]).is_some()
}

fn without_sops(object: &Node) -> Node {
    if !is_encrypted(object) {
        return object.clone();
    }
    Node::map(object.entries().iter().filter(|Entry { key, .. }| key.text() != "sops").cloned()).at(object.span())
}

fn judge(object: &Node, type_name: &str, version: KubeVersion, rules: impl FnOnce(Field)) -> Vec<Finding> {
    let mut decoder = Decoder::new(version);
    let decoded = decoder.structure(object, TABLE.type_named(type_name));
    let report = Report::new(version);
    rules(report.root(&decoded));
    let (mut findings, misspelt_in) = (decoder.findings, foldhash::HashSet::from_iter(decoder.misspelt_in));
    let follows_from_a_slip = |finding: &Finding| {
        let ends = finding.field.match_indices(['.', '[']).map(|(end, _)| end).chain([0, finding.field.len()]);
        finding.is(Code::MissingField) && ends.into_iter().any(|end| misspelt_in.contains(&finding.field[..end]))
    };
    findings.extend(report.findings().into_iter().filter(|finding| !follows_from_a_slip(finding)));
    findings.iter_mut().for_each(|finding| finding.span = finding.span.or(object.span()));
    findings
}
