//! Quotas and limit ranges.

use super::resources::{amount, can_overcommit, container_resource, is_computing, is_extended};
use super::selector::operands;
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{Verdict, demand, qualified_name};

#[rustfmt::skip]
const COUNTED: [&str; 9] = [
    "pods", "services", "services.nodeports", "services.loadbalancers", "replicationcontrollers", "resourcequotas",
    "secrets", "configmaps", "persistentvolumeclaims",
];

/// Whether a quota knows the resource without a domain.
fn is_standard(name: &str) -> bool {
    let limited = name.strip_prefix("limits.").filter(|name| !name.starts_with("hugepages-"));
    is_computing(name.strip_prefix("requests.").or(limited).unwrap_or(name))
        || name == "requests.storage"
        || COUNTED.contains(&name)
}

fn quota_resource(name: &str) -> Verdict {
    let wanted = "must be a resource that quotas know, such as requests.cpu, pods or count/deployments.apps";
    qualified_name(name).and(demand(name.contains('/') || is_standard(name), wanted))
}

pub fn quota(spec: Field) {
    for (name, most) in spec.get("hard").entries() {
        amount(most, COUNTED.contains(&name.is(quota_resource).text()) || is_extended(name.text()));
    }
    scopes(spec.get("scopes").items().collect(), spec.get("hard"));
    let expressions = spec.at("scopeSelector.matchExpressions").items();
    scopes(expressions.clone().map(|expression| expression.need("scopeName")).collect(), spec.get("hard"));
    for expression in expressions {
        operands(expression);
        let operator = expression.need("operator");
        if !matches!(expression.text_of("scopeName"), "PriorityClass" | "VolumeAttributesClass") {
            operator.one_of(&["Exists"]);
        }
    }
}

fn scopes<'a>(scopes: Vec<Field<'a>>, hard: Field<'a>) {
    for scope in &scopes {
        let applies = |name: &str| match scope.text() {
            "BestEffort" => name == "pods",
            "VolumeAttributesClass" => matches!(name, "persistentvolumeclaims" | "requests.storage"),
            _ => name == "pods" || name.ends_with("cpu") || name.ends_with("memory"),
        };
        if let Some((name, _)) = hard.entries().find(|(name, _)| is_standard(name.text()) && !applies(name.text())) {
            scope.conflicts(name, format!("{} does not apply to {} in `hard`", scope.quoted(), name.quoted()));
        }
        if let Some(opposite) = scopes.iter().find(|other| scope.text().strip_prefix("Not") == Some(other.text())) {
            scope.conflicts(*opposite, format!("cannot be set together with {}", opposite.quoted()));
        }
    }
}

pub fn limit_range(spec: Field) {
    for limit in spec.get("limits").distinct_in("type").items() {
        let sort = limit.need("type").is(qualified_name);
        if !sort.text().contains('/') {
            sort.one_of(&["Container", "Pod", "PersistentVolumeClaim"]);
        }
        match sort.text() {
            "Pod" => ["default", "defaultRequest"].iter().for_each(|name| limit.get(name).ruled_out_by(sort)),
            "PersistentVolumeClaim" if !limit.get("min").has("storage") && !limit.get("max").has("storage") => {
                limit.missing("needs `storage` in `min` or `max`");
            }
            _ => {}
        }
        let mut names = std::collections::BTreeSet::new();
        for list in ["max", "min", "default", "defaultRequest", "maxLimitRequestRatio"] {
            for (name, _) in limit.get(list).entries() {
                names.insert(name.text());
                match sort.text() {
                    "Container" | "Pod" => name.is(container_resource),
                    _ => name.is(|name| if name == "storage" { Ok(()) } else { quota_resource(name) }),
                };
            }
        }
        names.into_iter().for_each(|name| bounds(limit, name));
    }
}

fn bounds<'a>(limit: Field<'a>, name: &'a str) {
    let rising = ["min", "defaultRequest", "default", "max"].map(|list| limit.get(list).key(name));
    for (index, lower) in rising.into_iter().enumerate() {
        for higher in &rising[index + 1..] {
            if lower.quantity().zip(higher.quantity()).is_some_and(|(lower, higher)| lower > higher) {
                lower.conflicts(*higher, format!("must be at most `{}`", higher.name()));
            }
        }
    }
    let [min, request, default, max] = rising;
    // A container's default limit is its maximum, unless it is set.
    let default = if default.is_present() || limit.text_of("type") != "Container" { default } else { max };
    if request.quantity().zip(default.quantity()).is_some_and(|(one, other)| one != other) && !can_overcommit(name) {
        request.conflicts(default, format!("must be the same as `{}`", default.name()));
    }
    let ratio = limit.get("maxLimitRequestRatio").key(name);
    let widest = min.quantity().zip(max.quantity()).map_or(f64::INFINITY, |(min, max)| max.to_f64() / min.to_f64());
    if ratio.quantity().is_some_and(|ratio| ratio.to_f64() < 1.0 || ratio.to_f64() > widest * (1.0 + 1e-9)) {
        ratio.invalid("must be at least 1, and at most `max` divided by `min`");
    }
}
