//! CustomResourceDefinitions, but for their schemas.

use super::admission::{client, review_versions};
use super::structural;
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{Verdict, at_most, demand, dns_1035_label, dns_subdomain};

pub fn definition(object: Field) {
    let (name, spec) = (object.at("metadata.name"), object.need("spec"));
    let group = spec.need("group").is(|group| dns_subdomain(group).and(demand(group.contains('.'), "must hold a dot")));
    let plural = names(spec.need("names"));
    let wanted = format!("{}.{}", plural.text(), group.text());
    if name.text() != wanted && plural.is_present() && group.is_present() {
        name.conflicts(plural, format!("must be `{wanted}`: the `plural`, a dot and the `group`")).given(group);
    }
    approval(object.at("metadata.annotations").key("api-approved.kubernetes.io"), group);
    spec.need("scope").one_of(&["Namespaced", "Cluster"]);
    if spec.get("preserveUnknownFields").is_true() {
        let remark = spec.get("preserveUnknownFields").invalid("cannot be true");
        remark.hint("set `x-kubernetes-preserve-unknown-fields` in the schema");
    }
    let versions = spec.need("versions").distinct_in("name");
    versions.items().for_each(version);
    let stored = versions.items().map(|version| version.get("storage"));
    match stored.clone().filter(|flag| flag.is_true()).collect::<Vec<_>>()[..] {
        [] if versions.is_present() => _ = versions.invalid("one version must have `storage: true`").given_all(stored),
        [first, second, ..] => _ = second.conflicts(first, "can be true for one version only"),
        _ => {}
    }
    let conversion = spec.get("conversion");
    let (strategy, webhook) = (conversion.need("strategy").one_of(&["None", "Webhook"]), conversion.get("webhook"));
    if strategy.text() == "Webhook" {
        client(webhook.needed_by(strategy).need("clientConfig"));
        review_versions(webhook.need("conversionReviewVersions"));
    } else if webhook.count() > 0 {
        webhook.ruled_out_by(strategy);
    }
}

/// Gives the plural.
fn names(names: Field<'_>) -> Field<'_> {
    let any_case = |name: &str| dns_1035_label(&name.to_lowercase());
    let (kind, list) = (names.need("kind").is(any_case), names.get("listKind").is(any_case));
    if list.is_present() && list.text() == kind.text() {
        list.conflicts(kind, "must differ from `kind`");
    }
    names.get("singular").is(dns_1035_label);
    names.get("shortNames").all_are(dns_1035_label);
    names.get("categories").all_are(dns_1035_label);
    names.need("plural").is(dns_1035_label)
}

fn approval<'a>(annotation: Field<'a>, group: Field<'a>) {
    let is_within =
        |domain| group.text().strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    if is_within("k8s.io") || is_within("kubernetes.io") {
        let is_fit = |text: &str| text.starts_with("unapproved") || text.contains("://");
        annotation.needed_by(group).is(|text| demand(is_fit(text), "must be a URL, or start with `unapproved`"));
    }
}

fn json_path(path: &str) -> Verdict {
    demand(path.starts_with('.'), "must start with a dot")
}

fn version(version: Field) {
    version.need("name").is(dns_1035_label);
    if version.get("deprecationWarning").is(|text| at_most(256, text)).is_present() {
        version.get("deprecated").needed_by(version.get("deprecationWarning"));
    }
    let schema = version.need("schema").need("openAPIV3Schema");
    structural::root(schema, version.get("subresources").has("status"));
    for column in version.get("additionalPrinterColumns").items() {
        column.need_all(&["name"]).need("type").one_of(&["integer", "number", "string", "boolean", "date"]);
        column.get("format").one_of(&["int32", "int64", "float", "double", "byte", "date", "date-time", "password"]);
        column.need("jsonPath").is(json_path);
    }
    let scale = version.at("subresources.scale");
    scale.need("specReplicasPath").is(|path| demand(path.starts_with(".spec."), "must start with `.spec.`"));
    scale.need("statusReplicasPath").is(|path| demand(path.starts_with(".status."), "must start with `.status.`"));
    scale.get("labelSelectorPath").is(|path| {
        let is_fit = path.is_empty() || path.starts_with(".spec.") || path.starts_with(".status.");
        demand(is_fit, "must start with `.spec.` or `.status.`")
    });
    for field in version.get("selectableFields").at_most_items(8).distinct_in("jsonPath").items() {
        let path = field.need("jsonPath").is(json_path);
        if version.since(31) && path.text().starts_with('.') && !path.text().contains('[') {
            let names = path.text().split('.').skip(1);
            let target = names.fold(schema, |at, name| {
                at.get("additionalProperties").found().unwrap_or(at.get("properties").key(name))
            });
            if !matches!(target.text_of("type"), "string" | "integer" | "boolean") {
                path.invalid("must lead to a string, an integer or a boolean of the schema").given(target);
            }
        }
    }
}
