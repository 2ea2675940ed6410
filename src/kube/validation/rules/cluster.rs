//! The small kinds that set up a cluster.

use super::metadata::labels;
use super::{resources, scheduling};
use crate::kube::validation::field::{Field, distinct_by};
use crate::kube::validation::formats::{cidr, dns_1035_label, dns_label, dns_subdomain, label_value, qualified_name};

pub fn priority_class(object: Field) {
    let (name, value) = (object.at("metadata.name"), object.get("value"));
    match name.text() {
        "system-node-critical" => _ = object.need("value").one_of(&["2000001000"]),
        "system-cluster-critical" => _ = object.need("value").one_of(&["2000000000"]),
        other if other.starts_with("system-") => _ = name.invalid("must not start with `system-`"),
        _ if value.int() > Some(1_000_000_000) => _ = value.invalid("must be at most 1000000000"),
        _ => {}
    }
}

pub fn runtime_class(object: Field) {
    object.need("handler").is(dns_label);
    resources::list(object.at("overhead.podFixed"));
    labels(object.at("scheduling.nodeSelector"));
    let tolerations = object.at("scheduling.tolerations");
    scheduling::tolerations(tolerations);
    let key = |each: Field<'_>| ["key", "operator", "value", "effect"].map(|name| each.text_of(name).to_owned());
    distinct_by(tolerations.items().map(|each| (key(each), each.get("key"))));
}

pub fn lease(spec: Field) {
    spec.get("leaseDurationSeconds").at_least(1);
    spec.get("leaseTransitions").at_least(0);
}

pub fn node(spec: Field) {
    spec.get("podCIDR").is(cidr);
    for taint in spec.get("taints").items() {
        taint.need_all(&["effect"]).need("key").is(qualified_name);
        taint.get("value").is(label_value);
    }
    distinct_by(
        spec.get("taints").items().map(|each| ((each.text_of("key"), each.text_of("effect")), each.get("key"))),
    );
}

pub fn api_service(object: Field) {
    let (name, spec) = (object.at("metadata.name"), object.need("spec"));
    let (version, group) = (spec.need("version").is(dns_1035_label), spec.get("group").is(dns_subdomain));
    if version.text() != "v1" {
        spec.need("group");
    }
    let wanted = format!("{}.{}", version.text(), group.text());
    if name.text() != wanted && version.is_present() {
        name.conflicts(group, format!("must be `{wanted}`: the `version`, a dot and the `group`")).given(version);
    }
    spec.need("groupPriorityMinimum").within(1..=20000);
    spec.need("versionPriority").within(1..=1000);
    let service = spec.get("service").need_all(&["namespace", "name"]);
    service.get("port").port();
    if service.is_present() {
        spec.at_most_one(&["caBundle", "insecureSkipTLSVerify"]);
    } else {
        ["caBundle", "insecureSkipTLSVerify"].iter().for_each(|name| spec.get(name).ruled_out_by(service));
    }
}
