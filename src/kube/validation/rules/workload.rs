//! Deployments and their kin, and disruption budgets.

use super::metadata::labels;
use super::selector::{has_labels, label_selector, selects};
use super::{pod, storage};
use crate::kube::validation::field::Field;
use crate::kube::validation::formats::dns_label;

/// The first release that holds a StatefulSet's pods and claims to their rules, and not only what it makes of them.
pub const WHOLE_STATEFUL_SETS: u8 = 34;

pub fn deployment(spec: Field) {
    replica_set(spec);
    let strategy = spec.get("strategy");
    let rolling = strategy.get("rollingUpdate");
    if strategy.text_of("type") == "Recreate" {
        rolling.ruled_out_by(strategy.get("type"));
    } else {
        let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
        if (share(unavailable), count_or_percent(surge)) == (Some(0), Some(0)) {
            unavailable.conflicts(surge, "cannot be 0 when `maxSurge` is 0");
        }
    }
    spec.none_negative(&["revisionHistoryLimit"]);
    let (deadline, ready) = (spec.get("progressDeadlineSeconds"), spec.get("minReadySeconds"));
    if deadline.int().is_some_and(|deadline| deadline <= ready.int().unwrap_or(0)) {
        deadline.conflicts(ready, "must be greater than `minReadySeconds`");
    }
}

pub fn replica_set(spec: Field) {
    pod::template(controlled(spec));
}

pub fn daemon_set(spec: Field) {
    replica_set(spec);
    spec.none_negative(&["revisionHistoryLimit"]);
    if spec.get("updateStrategy").text_of("type") != "OnDelete" {
        let rolling = spec.at("updateStrategy.rollingUpdate");
        let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
        match (share(unavailable), share(surge)) {
            (Some(0), Some(0)) => _ = unavailable.conflicts(surge, "cannot be 0 when `maxSurge` is 0"),
            (Some(1..), Some(1..)) => {
                let remark = surge.conflicts(unavailable, "cannot be set unless `maxUnavailable` is 0");
                remark.hint("set `maxUnavailable: 0`; it is 1 unless it is set");
            }
            _ => {}
        }
    }
}

pub fn stateful_set(spec: Field) {
    let template = controlled(spec);
    let claims: Vec<_> = spec.get("volumeClaimTemplates").items().collect();
    let names: Vec<_> = claims.iter().map(|claim| claim.at("metadata.name")).collect();
    let whole = || {
        pod::spec(template.need("spec"), &names, false);
        names.iter().for_each(|name| _ = name.is(dns_label));
        claims.iter().for_each(|claim| {
            claim.need("metadata").need("name");
            storage::claim(claim.need("spec"));
        });
    };
    pod::metadata(template);
    if spec.since(WHOLE_STATEFUL_SETS) {
        whole();
    } else {
        spec.softly("this release takes the StatefulSet, and then refuses its pods or claims", whole);
    }
    if spec.since(33) {
        spec.get("serviceName").is(dns_label);
    }
    let strategy = spec.get("updateStrategy");
    if strategy.text_of("type") == "OnDelete" {
        strategy.get("rollingUpdate").ruled_out_by(strategy.get("type"));
    }
    strategy.at("rollingUpdate.partition").at_least(0);
    spec.at("ordinals.start").at_least(0);
    for when in ["whenDeleted", "whenScaled"] {
        spec.get("persistentVolumeClaimRetentionPolicy").get(when).one_of(&["Retain", "Delete"]);
    }
}

pub fn replication_controller(spec: Field) {
    let template = long_running(spec);
    let (selector, own) = (spec.get("selector"), template.at("metadata.labels"));
    if !own.is_present() {
        selector.needed_by(own);
    }
    labels(selector);
    has_labels(selector, own);
    pod::template(template);
}

/// Gives the template.
fn controlled(spec: Field<'_>) -> Field<'_> {
    let (selector, template) = (spec.need("selector"), long_running(spec));
    label_selector(selector);
    if selector.is_present() && selector.count() == 0 {
        selector.missing("needs `matchLabels` or `matchExpressions`");
    }
    if template.is_present() {
        selects(selector, template.at("metadata.labels"));
    }
    template
}

fn long_running(spec: Field<'_>) -> Field<'_> {
    spec.none_negative(&["replicas", "minReadySeconds"]);
    let template = spec.need("template");
    template.at("spec.restartPolicy").one_of(&["Always"]);
    if let Some(deadline) = template.at("spec.activeDeadlineSeconds").found() {
        deadline.invalid("can be set only for pods that run to an end, as a Job's do");
    }
    template
}

pub fn disruption_budget(spec: Field) {
    if let Some((_, amount)) = spec.at_most_one(&["minAvailable", "maxUnavailable"]) {
        share(amount);
    }
    label_selector(spec.get("selector"));
}

fn count_or_percent(amount: Field) -> Option<i64> {
    if let Some(count) = amount.at_least(0).int() {
        return Some(count);
    }
    let digits =
        amount.found()?.text().strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    if digits.is_none_or(str::is_empty) {
        amount.invalid("must be a percentage, or a number without quotes");
    }
    digits?.parse().ok()
}

/// A count, or a percentage of up to 100.
fn share(amount: Field) -> Option<i64> {
    let value = count_or_percent(amount)?;
    if value > 100 && amount.int().is_none() {
        amount.invalid("must be at most 100%");
    }
    Some(value)
}
