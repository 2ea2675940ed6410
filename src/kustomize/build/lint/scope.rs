//! A namespace that is missing, or on an object that cannot have one. `namespace:` goes to every kind that kustomize's
//! schema, from Kubernetes 1.21, does not list as cluster-scoped.

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Reporter, Span};
use crate::kube::resource::{Resource, metadata_span};
use crate::yaml::Node;

/// Cluster-scoped kinds of Kubernetes, or versions of them, that came later.
const NEWER_KINDS: [(&str, &str); 13] = [
    ("admissionregistration.k8s.io", "MutatingAdmissionPolicy"),
    ("admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding"),
    ("admissionregistration.k8s.io", "ValidatingAdmissionPolicy"),
    ("admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"),
    ("certificates.k8s.io", "ClusterTrustBundle"),
    ("flowcontrol.apiserver.k8s.io", "FlowSchema"),
    ("flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration"),
    ("networking.k8s.io", "IPAddress"),
    ("networking.k8s.io", "IngressClass"),
    ("networking.k8s.io", "ServiceCIDR"),
    ("resource.k8s.io", "DeviceClass"),
    ("resource.k8s.io", "ResourceSlice"),
    ("storage.k8s.io", "VolumeAttributesClass"),
];

/// Cluster-scoped kinds that the schema lacks, by group and kind, with the place that says so.
pub struct Scopes<'a>(HashMap<(&'a str, &'a str), Span>);

impl<'a> Scopes<'a> {
    pub fn new(resources: &'a [Box<Resource>]) -> Self {
        let definitions = resources.iter().filter(|resource| resource.id().kind == "CustomResourceDefinition");
        let defined = definitions.filter_map(|definition| {
            let spec = definition.node.get("spec")?;
            let scope = spec.get("scope").filter(|scope| scope.text() == "Cluster")?;
            Some(((spec.text_of("group"), spec.get("names")?.text_of("kind")), scope.span()))
        });
        Scopes(NEWER_KINDS.into_iter().map(|kind| (kind, Span::NONE)).chain(defined).collect())
    }

    pub fn check(&self, resource: &Resource, reporter: &Reporter) {
        let id = resource.id();
        if id.kind == "ClusterRoleBinding" && resource.history.was_renamed() {
            check_subjects(resource, reporter);
        }
        let was_moved = !id.cluster_scoped && resource.original().scope != id.scope();
        if let Some(scope) = was_moved.then(|| self.0.get(&(id.group(), id.kind.as_str()))).flatten() {
            let message =
                format!("{} `{}` is cluster-scoped, yet it gets the namespace `{}`", id.kind, id.name, id.namespace);
            let warning = Diagnostic::warning("namespace-on-cluster-kind", message)
                .at(metadata_span(&resource.node, "namespace"))
                .label(*scope, "its definition says so")
                .help("remove `/metadata/namespace` with a JSON patch in an overlay, or give `openapi` a schema with this kind");
            reporter.warn(warning);
        }
    }
}

/// Kubernetes refuses such a subject. Bases leave it for `namespace` to fill in, which it does only
/// for an account named `default` or defined in the build.
fn check_subjects(binding: &Resource, reporter: &Reporter) {
    let subjects = binding.node.get("subjects").map_or(&[][..], Node::items);
    for subject in subjects
        .iter()
        .filter(|subject| subject.text_of("kind") == "ServiceAccount" && subject.text_of("namespace").is_empty())
    {
        let message = format!("the subject `{}` of {} has no namespace", subject.text_of("name"), binding.id());
        let hint = "write one, or put the ServiceAccount in the build and set `namespace`";
        reporter.warn(Diagnostic::warning("namespace-missing", message).at(subject.span()).help(hint));
    }
}
