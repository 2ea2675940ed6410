//! Pods, and templates of them.

use foldhash::HashMap;

use super::container::{self, Surroundings};
use super::metadata::{labels, labels_and_annotations};
use super::{resources, scheduling, security, volume};
use crate::kube::validation::field::{Field, distinct, distinct_by};
use crate::kube::validation::formats::{
    Verdict, at_most, demand, dns_label, dns_subdomain, ip, qualified_name, trimmed,
};

pub fn pod(object: Field) {
    let spec = object.need("spec");
    annotations(object.at("metadata.annotations"), spec);
    self::spec(spec, &[], true);
    containers(spec).for_each(|container| _ = container.get("image").is(trimmed));
    if spec.has("schedulingGates") {
        spec.get("nodeName").ruled_out_by(spec.get("schedulingGates"));
    }
}

pub fn template(template: Field) {
    metadata(template);
    spec(template.need("spec"), &[], false);
}

pub fn metadata(template: Field) {
    labels_and_annotations(template.get("metadata"));
    annotations(template.at("metadata.annotations"), template.get("spec"));
}

fn annotations<'a>(annotations: Field<'a>, spec: Field<'a>) {
    for (key, value) in annotations.entries() {
        if key.text() == "controller.kubernetes.io/pod-deletion-cost" {
            let is_bare = |text: &str| text == "0" || !text.starts_with(['+', '0']);
            value.is(|text| demand(text.parse::<i32>().is_ok() && is_bare(text), "must be a whole number of 32 bits"));
        }
        security::annotation(key, value, spec);
    }
}

pub fn containers(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> + Clone {
    spec.get("containers").items().chain(spec.get("initContainers").items())
}

/// `claims` are the names of volumes that a StatefulSet adds, and which take the place of their namesakes.
pub fn spec<'a>(spec: Field<'a>, claims: &[Field<'a>], is_pod: bool) {
    let mut volumes: HashMap<_, _> = claims.iter().map(|name| (name.text(), (*name, None))).collect();
    let own: Vec<_> = spec.get("volumes").items().filter(|each| !volumes.contains_key(each.text_of("name"))).collect();
    for each in &own {
        volumes.insert(each.text_of("name"), (each.get("name"), Some(*each)));
        volume::volume(*each, is_pod);
    }
    distinct(own.iter().map(|each| each.get("name")));
    let around = Surroundings { pod: spec, volumes };
    spec.need("containers").items().for_each(|each| container::regular(each, &around));
    spec.get("initContainers").items().for_each(|each| container::init(each, &around));
    distinct(containers(spec).map(|container| container.get("name")));
    if let Some(list) = spec.get("ephemeralContainers").found() {
        list.invalid("can only be added to a pod that is running");
    }
    host_ports(spec);
    for name in ["serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"] {
        spec.get(name).is(dns_subdomain);
    }
    spec.get("hostname").is(dns_label);
    spec.get("subdomain").is(dns_label);
    spec.get("activeDeadlineSeconds").within(1..=i32::MAX.into());
    labels(spec.get("nodeSelector"));
    for alias in spec.get("hostAliases").items() {
        alias.need("ip").is(ip);
        alias.get("hostnames").all_are(dns_subdomain);
    }
    spec.get("readinessGates").items().for_each(|gate| _ = gate.need("conditionType").is(qualified_name));
    for claim in spec.get("resourceClaims").distinct_in("name").items() {
        claim.need("name").is(dns_label);
        claim.exactly_one(&["resourceClaimName", "resourceClaimTemplateName"]).map(|(_, name)| name.is(dns_subdomain));
    }
    dns(spec);
    resources::of_pod(spec);
    scheduling::pod(spec);
    security::pod(spec);
}

fn host_ports(spec: Field<'_>) {
    fn taken(container: Field<'_>) -> impl Iterator<Item = ([&str; 3], Field<'_>)> {
        let ports = container.get("ports").items().filter(|port| port.has("hostPort"));
        ports.map(|port| (["protocol", "hostIP", "hostPort"].map(|name| port.text_of(name)), port.get("hostPort")))
    }
    distinct_by(spec.get("containers").items().flat_map(taken));
    spec.get("initContainers").items().for_each(|container| distinct_by(taken(container)));
    if spec.get("hostNetwork").is_true() {
        for port in spec.get("containers").items().flat_map(|container| container.get("ports").items()) {
            let (outer, inner) = (port.get("hostPort"), port.get("containerPort"));
            if outer.is_present() && outer.text() != inner.text() {
                outer.conflicts(inner, "must be the same as `containerPort` when `hostNetwork` is true");
            }
        }
    }
}

fn dns(spec: Field) {
    let (policy, config) = (spec.get("dnsPolicy"), spec.get("dnsConfig"));
    if policy.text() == "None" && config.needed_by(policy).is_present() {
        config.get("nameservers").needed_by(policy);
    }
    config.get("nameservers").at_most_items(3).all_are(ip);
    config.get("options").items().for_each(|option| _ = option.need("name"));
    let searches = config.get("searches").at_most_items(32).all_are(|domain| search_domain(domain, spec.since(33)));
    if searches.items().map(|domain| domain.text().len() + 1).sum::<usize>() > 2049 {
        searches.invalid("must be at most 2048 characters in all");
    }
}

fn search_domain(domain: &str, is_relaxed: bool) -> Verdict {
    let name = domain.strip_suffix('.').unwrap_or(domain);
    if !is_relaxed {
        return dns_subdomain(name);
    }
    let labels: Vec<_> =
        name.split('.').map(|label| label.strip_prefix('_').unwrap_or(label).replace('_', "-")).collect();
    if domain == "." { Ok(()) } else { dns_subdomain(&labels.join(".")).and(at_most(253, name)) }
}
