//! Webhooks and admission policies. Their CEL is parsed, but its names and types are not checked.

use super::selector::label_selector;
use crate::kube::validation::custom::syntax_fault;
use crate::kube::validation::field::{Field, distinct};
use crate::kube::validation::formats::{
    Verdict, absolute_path, demand, dns_1035_label, dns_subdomain, path_segment, qualified_name,
};

pub fn webhooks(object: Field) {
    for hook in object.get("webhooks").distinct_in("name").items() {
        hook.need("name").is(|name| {
            let wanted = "must be a domain of at least three parts, such as check.example.com";
            dns_subdomain(name).and(demand(name.matches('.').count() >= 2, wanted))
        });
        hook.need("sideEffects").one_of(&["None", "NoneOnDryRun"]);
        hook.get("timeoutSeconds").within(1..=30);
        hook.get("rules").items().for_each(rule);
        selectors(hook);
        client(hook.need("clientConfig"));
        review_versions(hook.need("admissionReviewVersions"));
        conditions(hook.get("matchConditions"));
    }
}

pub fn review_versions(versions: Field) {
    distinct(versions.all_are(dns_1035_label).items());
    if versions.is_present() && !versions.items().any(|version| matches!(version.text(), "v1" | "v1beta1")) {
        versions.invalid("must include `v1` or `v1beta1`").given_all(versions.items());
    }
}

pub fn client(config: Field) {
    match config.exactly_one(&["url", "service"]) {
        // It may hold a password, so it is not quoted.
        Some(("url", url)) => _ = webhook_url(url.text()).map_err(|wanted| url.invalid(wanted)),
        Some((_, service)) => {
            service.need_all(&["namespace", "name"]).get("port").port();
            service.get("path").is(service_path);
        }
        None => {}
    }
}

fn webhook_url(url: &str) -> Verdict {
    let rest = url.split_once("://").filter(|(scheme, _)| scheme.eq_ignore_ascii_case("https")).map(|(_, rest)| rest);
    let rest = rest.ok_or("must start with https://")?;
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    demand(!host.is_empty() && !host.contains(' '), "must name a host")?;
    demand(!host.contains('@'), "must not hold a user's name")?;
    demand(!rest.trim_end_matches(['?', '#']).contains(['?', '#']), "must not have a query or a fragment")
}

fn service_path(path: &str) -> Verdict {
    if matches!(path, "" | "/") {
        return Ok(());
    }
    absolute_path(path)?;
    let mut parts = path[1..].strip_suffix('/').unwrap_or(&path[1..]).split('/');
    parts.try_for_each(dns_subdomain).map_err(|wanted| format!("has a part that {wanted}").into())
}

pub fn wildcard_alone(list: Field<'_>) -> Field<'_> {
    if let Some(wildcard) = list.items().find(|item| item.text() == "*").filter(|_| list.count() > 1) {
        wildcard.invalid("`*` must be the only entry");
    }
    list
}

fn rule(rule: Field) {
    for name in ["operations", "apiGroups", "apiVersions"] {
        wildcard_alone(rule.need(name));
    }
    rule.get("scope").one_of(&["*", "Cluster", "Namespaced"]);
    distinct(rule.get("resourceNames").all_are(path_segment).items());
    let resources = rule.need("resources");
    for list in [rule.get("apiVersions"), resources] {
        list.all_are(|name| demand(!name.is_empty(), "is no name"));
    }
    let mut wildcards: Vec<Field> = Vec::new();
    for resource in resources.items() {
        let covers = |wildcard: &&Field| match (wildcard.text().split_once('/'), resource.text().split_once('/')) {
            (Some((one, "*")), Some((other, _))) | (Some(("*", one)), Some((_, other))) => one == other,
            _ => false,
        };
        if let Some(wildcard) = wildcards.iter().find(covers) {
            resource.conflicts(*wildcard, format!("is already covered by {}", wildcard.quoted()));
        } else if resource.text() == "*/*" && resources.count() > 1 {
            resource.invalid("`*/*` must be the only entry");
        } else if resource.text().contains('*') {
            wildcards.push(resource);
        }
    }
    // The server sees only the last of the resources that have no subresource.
    let last = resources.items().filter(|resource| !resource.text().contains('/')).last();
    if let Some((wildcard, last)) =
        wildcards.iter().find(|each| each.text() == "*").zip(last.filter(|last| last.text() != "*"))
    {
        last.conflicts(*wildcard, "is already covered by `*`");
    }
}

fn selectors(owner: Field) {
    label_selector(owner.get("namespaceSelector"));
    label_selector(owner.get("objectSelector"));
}

fn cel(expression: Field) {
    if let Some(reason) = expression.found().and_then(|expression| syntax_fault(expression.text())) {
        expression.invalid(format!("does not compile as CEL: {reason}"));
    }
}

fn conditions(list: Field) {
    for condition in list.at_most_items(64).distinct_in("name").items() {
        cel(condition.need("expression"));
        condition.need("name").is(qualified_name);
    }
}

fn matched_resources(matched: Field) {
    selectors(matched);
    matched.get("resourceRules").items().chain(matched.get("excludeResourceRules").items()).for_each(rule);
}

pub fn policy(spec: Field) {
    matched_resources(spec.need("matchConstraints").need_all(&["resourceRules"]));
    spec.get("paramKind").need("kind").is(|kind| dns_1035_label(&kind.to_lowercase()));
    spec.get("paramKind").need("apiVersion").is(|text| match text.split_once('/') {
        Some((group, version)) if !group.is_empty() => dns_subdomain(group).and(dns_1035_label(version)),
        _ => dns_1035_label(text.trim_start_matches('/')),
    });
    conditions(spec.get("matchConditions"));
    if spec.is_present() && !spec.has("auditAnnotations") {
        spec.get("validations").needed_by(spec.get("auditAnnotations"));
    }
    for validation in spec.get("validations").items() {
        cel(validation.need("expression"));
        cel(validation.get("messageExpression"));
        validation.get("reason").one_of(&["Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"]);
        validation.get("message").is(|text| demand(!text.trim().contains('\n'), "must be one line"));
    }
    for variable in spec.get("variables").items() {
        cel(variable.need("expression"));
        variable.need("name").is(|name| {
            let is_fit = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            demand(is_fit && !name.starts_with(|first: char| first.is_ascii_digit()), "must be an identifier of CEL")
        });
    }
    for annotation in spec.get("auditAnnotations").at_most_items(20).distinct_in("key").items() {
        cel(annotation.need("valueExpression"));
        annotation.need("key").is(|key| qualified_name(&format!("policy/{key}")));
    }
}

pub fn policy_binding(spec: Field) {
    spec.need("policyName").is(dns_subdomain);
    matched_resources(spec.get("matchResources"));
    let parameters = spec.get("paramRef");
    parameters.exactly_one(&["name", "selector"]);
    parameters.get("name").is(path_segment);

    label_selector(parameters.get("selector"));
    parameters.need("parameterNotFoundAction").one_of(&["Allow", "Deny"]);
    let actions = spec.need("validationActions").items();
    distinct(actions.clone());
    let find = |name| actions.clone().find(|action| action.text() == name);
    if let (Some(deny), Some(warn)) = (find("Deny"), find("Warn")) {
        warn.conflicts(deny, "`Warn` cannot be set together with `Deny`");
    }
}
