//! Where a pod may run.

use foldhash::HashMap;

use super::selector::{label_selector, node_selector, node_term};
use crate::kube::validation::field::{Field, distinct_by};
use crate::kube::validation::formats::{dns_label, label_value, qualified_name};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub fn pod(spec: Field) {
    if let Some(affinity) = spec.get("affinity").found() {
        self::affinity(affinity);
    }
    tolerations(spec.get("tolerations"));
    spread(spec.get("topologySpreadConstraints"));
    spec.get("schedulingGates").distinct_in("name").items().for_each(|gate| _ = gate.need("name").is(qualified_name));
}

fn affinity(affinity: Field) {
    let nodes = affinity.get("nodeAffinity");
    node_selector(nodes.get(REQUIRED));
    for preferred in nodes.get(PREFERRED).items() {
        preferred.need("weight").within(1..=100);
        node_term(preferred.get("preference"), false);
    }
    for pods in [affinity.get("podAffinity"), affinity.get("podAntiAffinity")] {
        pods.get(REQUIRED).items().for_each(pod_term);
        for preferred in pods.get(PREFERRED).items() {
            preferred.need("weight").within(1..=100);
            pod_term(preferred.need("podAffinityTerm"));
        }
    }
}

fn pod_term(term: Field) {
    label_selector(term.get("labelSelector"));
    label_selector(term.get("namespaceSelector"));
    term.get("namespaces").all_are(dns_label);
    term.need("topologyKey").is(qualified_name);
    let [same, other] = ["matchLabelKeys", "mismatchLabelKeys"].map(|name| label_keys(term, name));
    let others: HashMap<_, _> = other.items().map(|key| (key.text(), key)).collect();
    for (key, twin) in same.items().filter_map(|key| Some((key, *others.get(key.text())?))) {
        key.conflicts(twin, "cannot be in `mismatchLabelKeys` too");
    }
}

fn label_keys<'a>(owner: Field<'a>, name: &'a str) -> Field<'a> {
    let keys = owner.get(name).all_are(qualified_name);
    if keys.is_present() {
        owner.get("labelSelector").needed_by(keys);
    }
    keys
}

pub fn tolerations(list: Field) {
    for toleration in list.items() {
        let (key, operator, value) = (toleration.get("key"), toleration.get("operator"), toleration.get("value"));
        if operator.text() == "Exists" {
            value.ruled_out_by(operator);
        } else if !key.is_present() {
            operator.invalid("must be `Exists` when there is no `key`");
        } else if !operator.is_unread() {
            value.is(label_value);
        }
        key.is(qualified_name);
        let (effect, seconds) = (toleration.get("effect"), toleration.get("tolerationSeconds"));
        if seconds.is_present() && effect.text() != "NoExecute" {
            effect.conflicts(seconds, "must be `NoExecute` with `tolerationSeconds`");
        }
    }
}

fn spread(constraints: Field) {
    for constraint in constraints.items() {
        constraint.need("maxSkew").at_least(1);
        constraint.need("topologyKey");
        let (otherwise, domains) = (constraint.need("whenUnsatisfiable"), constraint.get("minDomains").at_least(1));
        if otherwise.text() == "ScheduleAnyway" {
            domains.ruled_out_by(otherwise);
        }
        let selector = constraint.get("labelSelector");
        label_selector(selector);
        for key in label_keys(constraint, "matchLabelKeys").items().filter(|_| !constraint.since(34)) {
            let is_in_expression =
                selector.get("matchExpressions").items().any(|each| each.text_of("key") == key.text());
            if is_in_expression || selector.get("matchLabels").has(key.text()) {
                key.conflicts(selector, "cannot be in `labelSelector` too");
            }
        }
    }
    let keyed = constraints.items().filter(|each| each.has("topologyKey"));
    distinct_by(
        keyed.map(|each| ((each.text_of("topologyKey"), each.text_of("whenUnsatisfiable")), each.get("topologyKey"))),
    );
}
