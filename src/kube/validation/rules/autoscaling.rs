//! Horizontal pod autoscalers.

use super::resources::container_resource;
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::{demand, dns_label, path_segment};

/// Each type of metric, and the field that describes it.
const METRICS: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub fn autoscaler(spec: Field) {
    let target = spec.need("scaleTargetRef");
    reference(target);
    let api_version = target.get("apiVersion");
    let is_of_core = matches!(target.text_of("kind"), "ReplicationController" | "");
    if spec.since(34) && !is_of_core && api_version.text().split_once('/').is_none_or(|(group, _)| group.is_empty()) {
        api_version.invalid("must name a group and a version, such as apps/v1").given(target.get("kind"));
    }
    let (least, most) = (spec.get("minReplicas"), spec.need("maxReplicas").at_least(1));
    let is_from_outside = |metric: Field| matches!(metric.text_of("type"), "Object" | "External");
    least.at_least(if spec.since(37) && spec.get("metrics").items().any(is_from_outside) { 0 } else { 1 });
    if least.int().zip(most.int()).is_some_and(|(least, most)| least > most && most > 0) {
        most.conflicts(least, "must be at least `minReplicas`");
    }
    spec.get("targetCPUUtilizationPercentage").at_least(1);
    spec.get("metrics").items().for_each(metric);
    for rules in [spec.at("behavior.scaleUp"), spec.at("behavior.scaleDown")] {
        rules.get("stabilizationWindowSeconds").within(0..=3600);
        rules.get("selectPolicy").one_of(&["Max", "Min", "Disabled"]);
        rules.get("tolerance").not_negative();
        let policies = rules.get("policies");
        if policies.is_present() && policies.count() == 0 {
            policies.missing("needs an entry, unless it is left out");
        }
        for policy in policies.items() {
            policy.need("type").one_of(&["Pods", "Percent"]);
            policy.need("value").at_least(1);
            policy.need("periodSeconds").within(1..=1800);
        }
    }
}

fn reference(reference: Field) {
    reference.need("kind").is(path_segment);
    reference.need("name").is(path_segment);
    if reference.since(34) {
        reference.get("apiVersion").is(|text| demand(text.matches('/').count() <= 1, "must have at most one `/`"));
    }
}

fn metric(metric: Field) {
    let sort = metric.need("type").one_of(&METRICS.map(|(sort, _)| sort));
    let Some((_, name)) = METRICS.into_iter().find(|(known, _)| *known == sort.text()) else { return };
    let source = metric.get(name).needed_by(sort);
    METRICS.into_iter().filter(|other| other.1 != name).for_each(|other| metric.get(other.1).ruled_out_by(sort));
    let target = source.need("target");
    target.need("type").one_of(&["Utilization", "Value", "AverageValue"]);
    target.get("value").positive();
    target.get("averageValue").positive();
    target.get("averageUtilization").at_least(1);
    if matches!(name, "resource" | "containerResource") {
        source.need("name");
        target.exactly_one(&["averageUtilization", "averageValue"]);
    } else {
        source.need("metric").need("name").is(path_segment);
    }
    match name {
        "containerResource" => {
            source.get("name").is(container_resource);
            source.need("container").is(dns_label);
        }
        "pods" => _ = target.need("averageValue"),
        "external" => _ = target.exactly_one(&["value", "averageValue"]),
        "object" => {
            reference(source.need("describedObject"));
            if !target.has("value") {
                target.exactly_one(&["value", "averageValue"]);
            }
        }
        _ => {}
    }
}
