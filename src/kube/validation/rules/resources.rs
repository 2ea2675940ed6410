//! Requests and limits.

use foldhash::HashMap;

use crate::kube::validation::Quantity;
use crate::kube::validation::field::{Field, distinct_by};
use crate::kube::validation::formats::{Verdict, demand, dns_label, qualified_name};

const HUGE_PAGES: &str = "hugepages-";

/// One that a device or an operator offers, such as `nvidia.com/gpu`.
pub fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/") && !name.starts_with("requests.")
}

pub fn is_computing(name: &str) -> bool {
    matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.starts_with(HUGE_PAGES)
}

pub fn can_overcommit(name: &str) -> bool {
    !is_extended(name) && !name.starts_with(HUGE_PAGES)
}

pub fn container_resource(name: &str) -> Verdict {
    let is_known = is_computing(name) || is_extended(name) || name.contains("kubernetes.io/");
    let wanted =
        "must be cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain, such as nvidia.com/gpu";
    demand(is_known, wanted).and(qualified_name(name))
}

pub fn amount(amount: Field, is_counted: bool) {
    if amount.not_negative().quantity().is_some_and(|amount| is_counted && !amount.is_whole()) {
        amount.invalid("must be a whole number");
    }
}

pub fn list(list: Field) {
    for (name, value) in list.entries().filter(|(_, value)| !value.is_defaulted()) {
        amount(value, is_extended(name.is(container_resource).text()));
        let Some(page) = name.text().strip_prefix(HUGE_PAGES) else { continue };
        let page = Quantity::parse(page).filter(|page| *page > Quantity::ZERO);
        if value.quantity().is_some_and(|total| page.is_none_or(|page| total.to_f64().ceil() % page.to_f64() != 0.0)) {
            value.invalid("must be a whole number of pages");
        }
    }
}

fn requirements(resources: Field) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    list(limits);
    if !requests.is_defaulted() {
        list(requests);
    }
    let by_name: HashMap<_, _> = limits.entries().map(|(name, limit)| (name.text(), limit)).collect();
    for (name, request) in requests.entries() {
        let is_exact = !can_overcommit(name.text());
        let Some(limit) = by_name.get(name.text()) else {
            if is_exact {
                limits.key(name.text()).missing("is required, since it is in `requests`").beside(request);
            }
            continue;
        };
        match request.quantity().zip(limit.quantity()) {
            Some((asked, most)) if is_exact && asked != most => {
                request.conflicts(*limit, format!("must be the same as in `limits`, {}", limit.quoted()));
            }
            Some((asked, most)) if asked > most => {
                request.conflicts(*limit, format!("{} is more than {} in `limits`", request.quoted(), limit.quoted()));
            }
            _ => {}
        }
    }
    let names = || limits.entries().chain(requests.entries()).map(|(name, _)| name);
    if let Some(pages) = names().find(|name| name.text().starts_with(HUGE_PAGES))
        && !names().any(|name| matches!(name.text(), "cpu" | "memory"))
    {
        pages.invalid("needs `cpu` or `memory` beside it");
    }
}

pub fn of_container<'a>(resources: Field<'a>, pod: Field<'a>) {
    requirements(resources);
    let claims = resources.get("claims").items();
    for claim in claims.clone() {
        claim.get("request").is(dns_label);
        let known = pod.get("resourceClaims").items().map(|claim| claim.get("name"));
        claim.need("name").is_among(known, "entry of the pod's `resourceClaims`");
    }
    distinct_by(claims.map(|claim| ((claim.text_of("name"), claim.text_of("request")), claim.get("name"))));
}

pub fn of_pod(spec: Field) {
    list(spec.get("overhead"));
    let Some(resources) = spec.get("resources").found() else { return };
    requirements(resources);
    resources.get("claims").found().map(|claims| claims.invalid("can be set only for a container"));
    for (name, _) in resources.get("limits").entries().chain(resources.get("requests").entries()) {
        if !name.text().starts_with(HUGE_PAGES) {
            name.one_of(&["cpu", "memory"]);
        }
    }
    for name in ["cpu", "memory"] {
        let (request, limit) = (resources.get("requests").key(name), resources.get("limits").key(name));
        if request.quantity().is_some_and(|request| request < requested(spec, name)) {
            request.invalid("must be at least what the containers request together");
        }
        for own in spec.get("containers").items().map(|container| container.at("resources.limits").key(name)) {
            if own.quantity().zip(limit.quantity()).is_some_and(|(own, most)| own > most) {
                own.conflicts(limit, "must be at most the limit of the whole pod");
            }
        }
    }
}

/// The most that the containers ask for at any one time.
fn requested<'a>(spec: Field<'a>, name: &'a str) -> Quantity {
    let request = |container: Field<'a>| container.at("resources.requests").key(name).quantity().unwrap_or_default();
    let (mut running, mut peak) = (Quantity::ZERO, Quantity::ZERO);
    for container in spec.get("initContainers").items() {
        peak = peak.max(running.plus(request(container)));
        if container.text_of("restartPolicy") == "Always" {
            running = running.plus(request(container));
        }
    }
    peak.max(spec.get("containers").items().map(request).fold(running, Quantity::plus))
}

/// A `resourceFieldRef`.
pub fn reference(reference: Field) {
    let resource = reference.need("resource").is(|text| {
        let name = text.strip_prefix("limits.").or(text.strip_prefix("requests."));
        demand(name.is_some_and(is_computing), "must be `limits.` or `requests.` and cpu, memory or ephemeral-storage")
    });
    let units: &[&str] = match resource.text().ends_with(".cpu") {
        true => &["1m", "1"],
        false => &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"],
    };
    let divisor = reference.get("divisor");
    // The server compares its own spelling, which has a binary suffix only if the written one has.
    let is_unit = |unit: &&str| {
        Quantity::parse(unit) == divisor.quantity() && unit.ends_with('i') == divisor.text().ends_with('i')
    };
    if !units.iter().any(is_unit) && !resource.text().contains('$') {
        divisor.one_of(units);
    }
}
