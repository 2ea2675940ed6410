//! Persistent volumes, claims, classes and drivers.

use std::collections::{BTreeMap, BTreeSet};

use super::selector::{label_selector, node_selector};
use super::volume::{VOLUME_SOURCES, shared_source};
use crate::kube::validation::field::{Field, distinct};
use crate::kube::validation::formats::{dns_label, dns_subdomain, qualified_name};

pub fn claim(spec: Field) {
    common(spec);
    label_selector(spec.get("selector"));
    size(spec, spec.at("resources.requests").key("storage"));
    let (source, reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    // By itself, a `dataSource` that the server does not know is dropped.
    let is_known = matches!(
        (source.text_of("apiGroup"), source.text_of("kind")),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if is_known || reference.is_present() || spec.path() != "spec" {
        data_source(source);
    }
    if !reference.has("namespace") {
        data_source(reference);
    }
    for name in ["apiGroup", "kind", "name"].into_iter().filter(|_| source.is_present() && reference.is_present()) {
        if source.text_of(name) != reference.text_of(name) {
            source.get(name).conflicts(reference.get(name), "must be the same as in `dataSourceRef`");
        }
    }
}

fn data_source(source: Field) {
    let kind = source.need_all(&["name"]).need("kind");
    match source.text_of("apiGroup") {
        "" => kind.one_of(&["PersistentVolumeClaim"]),
        _ => source.get("apiGroup").is(dns_subdomain),
    };
}

fn size(spec: Field, storage: Field) {
    if spec.is_present() && !storage.positive().is_present() {
        storage.missing("is required");
    }
}

fn common(spec: Field) {
    let modes = spec.need("accessModes");
    let (alone, others): (Vec<_>, Vec<_>) = modes.items().partition(|mode| mode.text() == "ReadWriteOncePod");
    if let (Some(alone), Some(other)) = (alone.first(), others.first()) {
        alone.conflicts(*other, "`ReadWriteOncePod` cannot be set together with other modes");
    }
    for class in [spec.get("storageClassName"), spec.get("volumeAttributesClassName")] {
        if !class.text().is_empty() {
            class.is(dns_subdomain);
        }
    }
}

pub fn volume(spec: Field) {
    common(spec);
    size(spec, spec.get("capacity").key("storage"));
    for (name, _) in spec.get("capacity").entries() {
        name.one_of(&["storage"]);
    }
    node_selector(spec.get("nodeAffinity").need("required"));
    if spec.has("volumeAttributesClassName") {
        spec.get("csi").needed_by(spec.get("volumeAttributesClassName"));
    }
    let Some((sort, source)) = spec.at_most_one(VOLUME_SOURCES) else {
        spec.found().map(|spec| spec.missing("needs a source, such as `csi`, `nfs`, `local` or `hostPath`"));
        return;
    };
    shared_source(sort, source);
    let policy = spec.get("persistentVolumeReclaimPolicy");
    match sort {
        "local" => _ = spec.get("nodeAffinity").needed_by(source),
        "hostPath" if source.text_of("path") == "/" && policy.text() == "Recycle" => {
            policy.conflicts(source.get("path"), "cannot be `Recycle` for the root of the host");
        }
        "csi" => {
            source.need("volumeHandle");
            for name in ["controllerPublishSecretRef", "controllerExpandSecretRef", "nodeExpandSecretRef"] {
                source.get(name).need("name").is(dns_subdomain);
                source.get(name).need("namespace").is(dns_label);
            }
            source.get("nodePublishSecretRef").need("namespace").is(dns_label);
        }
        _ => {}
    }
}

pub fn class<'a>(object: Field<'a>) {
    object.need("provisioner").is(|name| qualified_name(&name.to_lowercase()));
    object.get("reclaimPolicy").one_of(&["Delete", "Retain"]);
    parameters(object.get("parameters"));
    let mut seen = BTreeMap::new();
    for term in object.get("allowedTopologies").items() {
        let values = |each: Field<'a>| (each.text_of("key"), each.get("values").items().map(Field::text).collect());
        let asked: BTreeMap<_, BTreeSet<_>> = term.get("matchLabelExpressions").items().map(values).collect();
        if let Some(twin) = seen.insert(asked, term) {
            term.conflicts(twin, format!("is the same as `{}`", twin.name()));
        }
        for expression in term.need("matchLabelExpressions").distinct_in("key").items() {
            expression.need("key").is(qualified_name);
            distinct(expression.need("values").items());
        }
    }
}

pub fn attributes_class(object: Field) {
    object.need("driverName").is(|name| qualified_name(&name.to_lowercase()));
    parameters(object.need("parameters"));
    for (_, value) in object.get("parameters").entries().filter(|(_, value)| value.text().is_empty()) {
        value.invalid("must not be empty");
    }
}

fn parameters(parameters: Field) {
    if parameters.at_most_items(512).has("") {
        parameters.invalid("cannot have an empty key");
    }
}

pub fn driver(spec: Field) {
    spec.get("fsGroupPolicy").one_of(&["ReadWriteOnceWithFSType", "File", "None"]);
    spec.get("volumeLifecycleModes").items().for_each(|mode| _ = mode.one_of(&["Persistent", "Ephemeral"]));
    for request in spec.get("tokenRequests").distinct_in("audience").items() {
        request.get("expirationSeconds").within(600..=1 << 32);
    }
}
