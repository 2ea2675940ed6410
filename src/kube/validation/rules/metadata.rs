//! Names, labels, annotations, owners and finalizers.

use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{
    Verdict, at_most, demand, dns_1035_label, dns_label, dns_subdomain, label_value, path_segment, qualified_name,
};
use crate::kube::validation::schema::Kind;

const MOST_ANNOTATION_BYTES: usize = 256 << 10;

pub fn built_in(object: Field, kind: &Kind) {
    let name: fn(&str) -> Verdict = match kind.name {
        "Service" if !object.since(36) => dns_1035_label,
        "Namespace" | "Service" | "StatefulSet" => dns_label,
        // The controller adds eleven characters for each Job.
        "CronJob" => |name| dns_subdomain(name).and(at_most(52, name)),
        "CSIDriver" => |name| dns_subdomain(&name.to_lowercase()),
        "APIService"
        | "CertificateSigningRequest"
        | "ClusterRole"
        | "ClusterRoleBinding"
        | "ClusterTrustBundle"
        | "Event"
        | "IPAddress"
        | "PodDisruptionBudget"
        | "Role"
        | "RoleBinding" => path_segment,
        _ => dns_subdomain,
    };
    let takes_any_finalizer = kind.api_version.starts_with("admissionregistration.")
        || matches!(kind.name, "APIService" | "CustomResourceDefinition" | "PodDisruptionBudget" | "RuntimeClass");
    metadata(object.need("metadata"), name, kind.is_namespaced);
    finalizers(object.at("metadata.finalizers"), !takes_any_finalizer);
}

pub fn custom_metadata(object: Field) {
    metadata(object.need("metadata"), dns_subdomain, true);
    finalizers(object.at("metadata.finalizers"), false);
}

fn metadata(metadata: Field, name: fn(&str) -> Verdict, is_namespaced: bool) {
    if metadata.get("generateName").is(|start| name(&completed(start))).is_present() {
        metadata.get("name").is(name);
    } else {
        metadata.need("name").is(name);
    }
    if is_namespaced {
        metadata.get("namespace").is(dns_label);
    }
    labels_and_annotations(metadata);
    let owners = metadata.get("ownerReferences");
    for owner in owners.items() {
        owner.need_all(&["kind", "name", "uid"]).need("apiVersion").is(|text| {
            demand(
                text.matches('/').count() <= 1 && !text.ends_with('/'),
                "must be a version, or a group and a version",
            )
        });
    }
    let mut controllers = owners.items().map(|owner| owner.get("controller")).filter(|flag| flag.is_true());
    if let (Some(first), Some(second)) = (controllers.next(), controllers.next()) {
        second.conflicts(first, "can be true for one owner only");
    }
}

/// The start of a name may end in `-`.
pub fn completed(start: &str) -> String {
    start.strip_suffix('-').filter(|rest| !rest.is_empty()).map_or(start.to_owned(), |rest| format!("{rest}a"))
}

pub fn labels_and_annotations(metadata: Field) {
    labels(metadata.get("labels"));
    let annotations = metadata.get("annotations");
    let mut size = 0;
    for (key, value) in annotations.entries() {
        key.is(|key| qualified_name(key).or_else(|_| qualified_name(&key.to_lowercase())));
        size += key.text().len() + value.text().len();
    }
    if size > MOST_ANNOTATION_BYTES {
        annotations.invalid(format!("must hold at most {MOST_ANNOTATION_BYTES} bytes, not {size}"));
    }
}

pub fn labels(labels: Field) {
    for (key, value) in labels.entries() {
        key.is(qualified_name);
        value.is(label_value);
    }
}

pub fn finalizers(list: Field, needs_domain: bool) {
    let is_standard = |name: &str| matches!(name, "kubernetes" | "orphan" | "foregroundDeletion");
    list.all_are(|name| {
        let has_domain = !needs_domain || name.contains('/') || is_standard(name);
        qualified_name(name).and(demand(has_domain, "must start with a domain, as in example.com/name"))
    });
    let find = |name| list.items().find(|item| item.text() == name);
    if let (Some(orphan), Some(foreground)) = (find("orphan"), find("foregroundDeletion")) {
        foreground.conflicts(orphan, "`foregroundDeletion` cannot be set together with `orphan`");
    }
}
