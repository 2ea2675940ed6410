//! Ingresses and their classes.

use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{
    Verdict, absolute_path, at_most, demand, dns_1035_label, dns_label, dns_subdomain, domain_and_path, parse_ip,
    path_segment, port_name, wildcard_host,
};

pub fn ingress(object: Field) {
    let spec = object.need("spec");
    if spec.is_present() && !spec.has("rules") && !spec.has("defaultBackend") {
        spec.missing("needs `rules` or `defaultBackend`");
    }
    backend(spec.get("defaultBackend"));
    let class = spec.get("ingressClassName").is(dns_subdomain);
    let annotated = object.at("metadata.annotations").key("kubernetes.io/ingress.class");
    if class.is_present() && annotated.is_present() && class.text() != annotated.text() {
        annotated.conflicts(class, "must be the same as `ingressClassName`");
    }
    for tls in spec.get("tls").items() {
        tls.get("hosts").all_are(wildcard_host);
        tls.get("secretName").is(dns_subdomain);
    }
    for rule in spec.get("rules").items() {
        rule.get("host")
            .is(|host| demand(parse_ip(host).is_none(), "must be a name, not an address").and(wildcard_host(host)));
        for entry in rule.get("http").need("paths").items() {
            let (sort, path) = (entry.need("pathType"), entry.get("path"));
            match sort.text() {
                "Exact" | "Prefix" => path.needed_by(sort).is(plain_path),
                _ => path.is(absolute_path),
            };
            backend(entry.need("backend"));
        }
    }
}

fn plain_path(path: &str) -> Verdict {
    let is_odd = ["//", "/./", "/../", "%2f", "%2F"].iter().any(|part| path.contains(part))
        || path.ends_with("/..")
        || path.ends_with("/.");
    absolute_path(path).and(demand(!is_odd, "must not hold `//`, `%2F`, or `.` or `..` as a part"))
}

fn backend(backend: Field) {
    match backend.exactly_one(&["service", "resource"]) {
        Some(("service", service)) => {
            service.need("name").is(if service.since(36) { dns_label } else { dns_1035_label });
            match service.need("port").exactly_one(&["name", "number"]) {
                Some(("name", name)) => _ = name.is(port_name),
                Some((_, number)) => _ = number.port(),
                None => {}
            }
        }
        Some((_, resource)) => reference(resource),
        None => {}
    }
}

fn reference(reference: Field) {
    reference.get("apiGroup").is(dns_subdomain);
    reference.need("kind").is(path_segment);
    reference.need("name").is(path_segment);
}

pub fn class(spec: Field) {
    spec.need("controller").is(|name| domain_and_path(name).and(at_most(250, name)));
    let parameters = spec.get("parameters");
    reference(parameters);
    let (scope, namespace) = (parameters.get("scope").one_of(&["Cluster", "Namespace"]), parameters.get("namespace"));
    if scope.text() == "Namespace" {
        namespace.needed_by(scope).is(dns_label);
    } else {
        namespace.ruled_out_by(scope);
    }
}
