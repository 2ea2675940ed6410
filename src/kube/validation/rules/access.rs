//! Roles and their bindings.

use super::selector::label_selector;
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{dns_subdomain, path_segment};

const GROUP: &str = "rbac.authorization.k8s.io";

pub fn role(object: Field, is_namespaced: bool) {
    for rule in object.get("rules").items() {
        rule.need("verbs");
        match rule.get("nonResourceURLs").found() {
            Some(urls) if is_namespaced => _ = urls.invalid("can be set only in a ClusterRole"),
            Some(urls) => {
                ["apiGroups", "resources", "resourceNames"].iter().for_each(|name| rule.get(name).ruled_out_by(urls))
            }
            None if rule.has("apiGroups") => _ = rule.need("resources"),
            None => {
                rule.get("apiGroups").missing("is required").hint("the core group is `\"\"`");
                rule.need("resources");
            }
        }
    }
    object.get("aggregationRule").need("clusterRoleSelectors").items().for_each(label_selector);
}

pub fn binding(object: Field, is_namespaced: bool) {
    let role = object.need("roleRef");
    role.get("apiGroup").one_of(&[GROUP]);
    role.need("kind").one_of(if is_namespaced { &["Role", "ClusterRole"] } else { &["ClusterRole"] });
    role.need("name").is(path_segment);
    for subject in object.get("subjects").items() {
        let (kind, name) = (subject.need("kind").one_of(&["ServiceAccount", "User", "Group"]), subject.need("name"));
        if kind.text() == "ServiceAccount" {
            name.is(dns_subdomain);
            subject.get("apiGroup").ruled_out_by(kind);
            if !is_namespaced {
                subject.get("namespace").needed_by(kind);
            }
        } else {
            subject.get("apiGroup").one_of(&[GROUP]);
        }
    }
}
