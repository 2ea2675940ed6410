//! Services.

use super::container::port_or_name;
use super::metadata::labels;
use super::network::reachable_ip;
use crate::kube::validation::field::{Field, distinct, distinct_by};
use crate::kube::validation::formats::{cidr, demand, dns_label, dns_subdomain, ip, parse_ip, qualified_name};

pub fn service(object: Field) {
    let (spec, annotations) = (object.get("spec"), object.at("metadata.annotations"));
    let (sort, address) = (spec.get("type"), spec.get("clusterIP"));
    labels(spec.get("selector"));
    spec.get("externalIPs").all_are(reachable_ip);
    if sort.text() == "ExternalName" {
        spec.get("externalName").needed_by(sort).is(|name| dns_subdomain(name.strip_suffix('.').unwrap_or(name)));
        for name in ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
            spec.get(name).ruled_out_by(sort);
        }
    } else {
        addresses(spec);
        if address.text() != "None" && !spec.has("ports") {
            spec.get("ports").missing("is required unless `clusterIP` is `None`").given(address).given(sort);
        }
    }
    ports(spec.get("ports"), sort);
    if spec.text_of("sessionAffinity") == "ClientIP" {
        spec.at("sessionAffinityConfig.clientIP.timeoutSeconds").within(1..=86400);
    }
    let distributions = ["PreferClose", "PreferSameZone", "PreferSameNode"];
    spec.get("trafficDistribution").one_of(&distributions[..if spec.since(34) { 3 } else { 1 }]);
    exposure(spec, annotations.key("service.beta.kubernetes.io/load-balancer-source-ranges"));
    let mode = annotations.key("service.kubernetes.io/topology-mode");
    let hints = annotations.key("service.kubernetes.io/topology-aware-hints");
    if mode.is_present() && hints.is_present() && mode.text() != hints.text() {
        mode.conflicts(hints, "must be the same as the annotation for hints");
    }
}

fn addresses(spec: Field) {
    let (sort, first, all) = (spec.get("type"), spec.get("clusterIP"), spec.get("clusterIPs"));
    let (families, policy) = (spec.get("ipFamilies"), spec.get("ipFamilyPolicy"));
    first.is(|text| demand(text == "None" || ip(text).is_ok(), "must be an IP address or `None`"));
    if first.text() == "None" && matches!(sort.text(), "LoadBalancer" | "NodePort") {
        first.conflicts(sort, format!("cannot be `None` when `type` is {}", sort.quoted()));
    }
    let listed: Vec<_> = all.at_most_items(2).items().collect();
    if let Some(head) = listed.first().filter(|head| first.needed_by(all).is_present() && head.text() != first.text()) {
        head.conflicts(first, "must be the same as `clusterIP`");
    }
    let is_v6 = |address: Field| parse_ip(address.text()).map(|address| address.is_ipv6());
    if let Some(second) = listed.get(1).filter(|second| is_v6(second.is(ip)) == is_v6(first) || first.text() == "None")
    {
        second.conflicts(first, "must be of the other IP family than `clusterIP`");
    }
    distinct(families.items().map(|family| family.one_of(&["IPv4", "IPv6"])));
    for (family, address) in families.items().zip([first].into_iter().chain(listed.get(1).copied())) {
        if is_v6(address).is_some_and(|is_v6| is_v6 != (family.text() == "IPv6")) {
            address.conflicts(family, "is not of the family in `ipFamilies`");
        }
    }
    let may_be_single = !policy.is_present() && (first.text() != "None" || spec.has("selector"));
    if families.count().max(listed.len()) == 2 && (policy.text() == "SingleStack" || may_be_single) {
        policy.invalid("must be `PreferDualStack` or `RequireDualStack` for two `ipFamilies` or `clusterIPs`");
    }
}

fn ports<'a>(ports: Field<'a>, sort: Field<'a>) {
    for port in ports.distinct_in("name").items() {
        if !port.get("name").is(dns_label).is_present() && ports.count() > 1 {
            port.get("name").missing("is required when there are several ports");
        }
        let number = port.need("port").port();
        if number.int() == Some(10250) && sort.text() == "LoadBalancer" && !port.since(33) {
            number.conflicts(sort, "is the kubelet's port, which a `LoadBalancer` may not expose");
        }
        port_or_name(port.get("targetPort"));
        port.get("appProtocol").is(qualified_name);
        if sort.text() == "ClusterIP" {
            port.get("nodePort").ruled_out_by(sort);
        } else if sort.text() != "ExternalName" {
            node_port(port.get("nodePort"));
        }
    }
    for name in ["port", "nodePort"] {
        let numbered = ports.items().filter(|port| port.has(name));
        distinct_by(numbered.map(|port| ((port.text_of(name), port.text_of("protocol")), port.get(name))));
    }
}

fn node_port(port: Field) {
    if port.port().int().is_some_and(|number| matches!(number, 1..30000 | 32768..=65535)) {
        port.invalid("is not from 30000 to 32767").perhaps("only a cluster with another range of node ports takes it");
    }
}

fn exposure<'a>(spec: Field<'a>, annotated_ranges: Field<'a>) {
    let (sort, policy, health) = (spec.get("type"), spec.get("externalTrafficPolicy"), spec.get("healthCheckNodePort"));
    if sort.text() == "ExternalName" || sort.text() == "ClusterIP" && !spec.has("externalIPs") {
        policy.ruled_out_by(sort);
    }
    if sort.text() != "LoadBalancer" {
        let names = ["loadBalancerSourceRanges", "allocateLoadBalancerNodePorts", "loadBalancerClass"];
        let fields = names.map(|name| spec.get(name)).into_iter().chain([health, annotated_ranges]);
        return fields.for_each(|field| field.ruled_out_by(sort));
    }
    spec.get("loadBalancerClass").is(qualified_name);
    if !spec.get("loadBalancerSourceRanges").all_are(|range| cidr(range.trim())).is_present() {
        let ranges = |list: &str| list.split(',').try_for_each(|range| cidr(range.trim()));
        annotated_ranges.is(|list| if list.trim().is_empty() { Ok(()) } else { ranges(list) });
    }
    if policy.text() == "Local" {
        node_port(health);
    } else if health.is_present() {
        health.conflicts(policy, "can be set only when `externalTrafficPolicy` is `Local`");
    }
}
