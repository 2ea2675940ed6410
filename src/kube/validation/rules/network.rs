//! Network policies and endpoints.

use std::net::IpAddr;

use super::container::port_or_name;
use super::selector::label_selector;
use crate::kube::validation::field::{Field, distinct_by};
use crate::kube::validation::formats::{
    Verdict, cidr, demand, dns_label, dns_subdomain, ip, parse_cidr, parse_ip, qualified_name,
};

pub fn policy(spec: Field) {
    label_selector(spec.get("podSelector"));
    spec.get("policyTypes").at_most_items(2);
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.get(direction).items() {
            rule.get("ports").items().for_each(policy_port);
            rule.get(peers).items().for_each(peer);
        }
    }
}

fn policy_port(entry: Field) {
    let (first, last) = (entry.get("port"), entry.get("endPort").port());
    port_or_name(first);
    if last.is_present() && first.needed_by(last).is_present() {
        match first.int() {
            None => _ = last.conflicts(first, "cannot be set when `port` is a name"),
            Some(number) if last.int() < Some(number) => _ = last.conflicts(first, "must be at least `port`"),
            Some(_) => {}
        }
    }
}

fn peer(peer: Field) {
    if peer.count() == 0 {
        peer.missing("needs `podSelector`, `namespaceSelector` or `ipBlock`");
    }
    for selector in ["podSelector", "namespaceSelector"] {
        label_selector(peer.get(selector));
        peer.at_most_one(&[selector, "ipBlock"]);
    }
    let whole = peer.get("ipBlock").need("cidr").is(cidr);
    for part in peer.at("ipBlock.except").all_are(cidr).items() {
        if parse_cidr(whole.text()).zip(parse_cidr(part.text())).is_some_and(|(whole, part)| !is_part_of(part, whole)) {
            part.conflicts(whole, "must be a smaller range within `cidr`");
        }
    }
}

fn is_part_of((inner, inner_length): (IpAddr, u32), (outer, length): (IpAddr, u32)) -> bool {
    let shared_bits = match (inner, outer) {
        (IpAddr::V4(inner), IpAddr::V4(outer)) => (inner.to_bits() ^ outer.to_bits()).leading_zeros(),
        (IpAddr::V6(inner), IpAddr::V6(outer)) => (inner.to_bits() ^ outer.to_bits()).leading_zeros(),
        _ => return false,
    };
    shared_bits >= length && inner_length > length
}

pub fn reachable_ip(text: &str) -> Verdict {
    let is_local = |address: IpAddr| match address {
        _ if address.is_unspecified() || address.is_loopback() => true,
        IpAddr::V4(address) => address.is_link_local() || address.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(address) => address.is_unicast_link_local() || address.segments()[0] & 0xff0f == 0xff02,
    };
    ip(text).and(demand(
        !parse_ip(text).is_some_and(is_local),
        "must not be an unspecified, loopback or link-local address",
    ))
}

pub fn endpoints(object: Field) {
    for subset in object.get("subsets").items() {
        let (ready, others, ports) = (subset.get("addresses"), subset.get("notReadyAddresses"), subset.get("ports"));
        if !others.is_present() {
            ready.needed_by(others);
        }
        for address in ready.items().chain(others.items()) {
            address.need("ip").is(reachable_ip);
            host(address);
        }
        for port in ports.items() {
            if !port.get("name").is(dns_label).is_present() && ports.count() > 1 {
                port.get("name").missing("is required when there are several ports");
            }
            port.need("port").port();
            port.get("appProtocol").is(qualified_name);
        }
    }
}

fn host(endpoint: Field) {
    endpoint.get("hostname").is(dns_label);
    endpoint.get("nodeName").is(dns_subdomain);
}

pub fn endpoint_slice(object: Field) {
    let sort = object.need("addressType");
    for endpoint in object.get("endpoints").at_most_items(1000).items() {
        host(endpoint);
        endpoint.need("addresses").at_most_items(100).all_are(|address| match sort.text() {
            "FQDN" => {
                let name = address.strip_suffix('.').unwrap_or(address);
                dns_subdomain(name).and(demand(name.contains('.'), "must be a domain of at least two parts"))
            }
            family @ ("IPv4" | "IPv6") => {
                let fits = parse_ip(address).is_some_and(|address| address.is_ipv6() == (family == "IPv6"));
                reachable_ip(address).and(demand(fits, "must be of the family in `addressType`"))
            }
            _ => Ok(()),
        });
    }
    let ports = object.get("ports").items();
    for port in ports.clone() {
        port.get("name").is(|name| if name.is_empty() { Ok(()) } else { dns_label(name) });
        port.get("appProtocol").is(qualified_name);
    }
    distinct_by(ports.map(|port| (port.text_of("name"), port.get("name"))));
}
