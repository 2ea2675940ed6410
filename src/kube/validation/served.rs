//! Which kinds a release serves, and in which versions of their group.

use super::schema::{Kind, TABLE};
use super::{Finding, KubeVersion};
use crate::diagnostic::{Code, closest};
use crate::yaml::Node;

/// What was gone before the table begins: apiVersion, kind (or all that are left), and the first release without it.
const REMOVED: &[(&str, &str, u8)] = &[
    ("admissionregistration.k8s.io/v1beta1", "", 22),
    ("apiextensions.k8s.io/v1beta1", "", 22),
    ("apiregistration.k8s.io/v1beta1", "", 22),
    ("apps/v1beta1", "", 16),
    ("apps/v1beta2", "", 16),
    ("autoscaling/v2beta1", "", 25),
    ("autoscaling/v2beta2", "", 26),
    ("batch/v1beta1", "CronJob", 25),
    ("certificates.k8s.io/v1beta1", "CertificateSigningRequest", 22),
    ("coordination.k8s.io/v1beta1", "Lease", 22),
    ("discovery.k8s.io/v1beta1", "", 25),
    ("events.k8s.io/v1beta1", "", 25),
    ("extensions/v1beta1", "Ingress", 22),
    ("extensions/v1beta1", "", 16),
    ("flowcontrol.apiserver.k8s.io/v1beta1", "", 26),
    ("flowcontrol.apiserver.k8s.io/v1beta2", "", 29),
    ("networking.k8s.io/v1beta1", "Ingress", 22),
    ("networking.k8s.io/v1beta1", "IngressClass", 22),
    ("node.k8s.io/v1beta1", "", 25),
    ("policy/v1beta1", "", 25),
    ("rbac.authorization.k8s.io/v1beta1", "", 22),
    ("scheduling.k8s.io/v1beta1", "PriorityClass", 22),
    ("storage.k8s.io/v1beta1", "CSIStorageCapacity", 27),
    ("storage.k8s.io/v1beta1", "", 22),
];

const POD_SECURITY_POLICY: &str = "PodSecurityPolicy";

fn group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

fn is_stable(kind: &Kind) -> bool {
    !kind.api_version.contains("alpha") && !kind.api_version.contains("beta")
}

pub fn is_built_in(api_version: &str, kind: &str) -> bool {
    let group = group(api_version);
    let known = TABLE.kinds_named(kind);
    // No CRD can have a group without a dot, or a version that the server itself serves.
    known.iter().any(|known| self::group(known.api_version) == group)
        || !group.contains('.') && (!known.is_empty() || kind == POD_SECURITY_POLICY)
        || TABLE.kinds.iter().any(|other| other.api_version == api_version && is_stable(other))
}

pub fn is_namespaced(api_version: &str, kind: &str) -> Option<bool> {
    TABLE.kinds_named(kind).first().filter(|_| is_built_in(api_version, kind)).map(|kind| kind.is_namespaced)
}

pub(super) fn kind_of(object: &Node, version: KubeVersion) -> Option<&'static Kind> {
    let fits = |kind: &&Kind| kind.api_version == object.text_of("apiVersion");
    TABLE.kinds_named(object.text_of("kind")).iter().filter(fits).find(|kind| kind.releases.contains(&version.minor()))
}

/// Versions that are not stable must be switched on, but for the last that was on from the start.
pub(super) fn unless_switched_on(object: &Node, kind: &Kind) -> Option<Finding> {
    (!is_stable(kind) && kind.api_version != "flowcontrol.apiserver.k8s.io/v1beta3").then(|| {
        let message = format!("`{}` is served only by clusters that switch it on", kind.api_version);
        Finding::warning("may-be-refused", "apiVersion", object.get("apiVersion").unwrap_or(object).span(), message)
    })
}

pub(super) fn not_served(object: &Node, version: KubeVersion) -> Finding {
    let (api_version, name) = (object.text_of("apiVersion"), object.text_of("kind"));
    let known = TABLE.kinds_named(name);
    let (field, message, hint) = if known.is_empty() && name != POD_SECURITY_POLICY {
        let near = closest(name, TABLE.kinds.iter().map(|kind| kind.name));
        let hint = near.map(|near| format!("did you mean `{near}`?"));
        ("kind", format!("`{api_version}` has no kind `{name}`"), hint)
    } else {
        let listed = known.iter().find(|kind| kind.api_version == api_version).map(|kind| &kind.releases);
        let removed = REMOVED.iter().find(|(gone, kind, _)| *gone == api_version && ["", name].contains(kind));
        let when = match (listed, removed) {
            (Some(releases), _) if version.minor() < *releases.start() => {
                format!("; it came in 1.{}", releases.start())
            }
            (Some(releases), _) => format!("; it was removed in 1.{}", releases.end() + 1),
            (None, Some((_, _, release))) => format!("; it was removed in 1.{release}"),
            (None, None) => String::new(),
        };
        let served = known.iter().filter(|kind| kind.releases.contains(&version.minor()));
        let hint = match served.max_by_key(|kind| (is_stable(kind), kind.api_version)) {
            Some(kind) => Some(format!("use `{}`, whose fields may differ", kind.api_version)),
            None => (name == POD_SECURITY_POLICY).then(|| "Pod Security Admission has taken its place".to_owned()),
        };
        ("apiVersion", format!("Kubernetes {version} does not serve {name} in `{api_version}`{when}"), hint)
    };
    let finding = Finding::error(Code::ApiNotServed, field, object.get(field).unwrap_or(object).span(), message);
    Finding { hint, ..finding }.unless_unfilled(object.text_of(field))
}
