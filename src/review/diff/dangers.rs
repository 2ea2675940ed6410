//! The changes that can lose data, be refused, or interrupt a service.

use foldhash::HashMap;

use super::change::{Danger, ResourceChange, Status, UnitChange};
use crate::kube::validation::{KubeVersion, check_update};

/// By group and kind: what is lost with it.
const HOLDERS: [(&str, &str, &str); 4] = [
    ("", "Namespace", "everything in it"),
    ("", "PersistentVolumeClaim", "perhaps its data"),
    ("", "PersistentVolume", "perhaps its data"),
    ("apiextensions.k8s.io", "CustomResourceDefinition", "every object of its kind"),
];
/// They replace their pods when `spec.template` changes.
const WORKLOADS: [(&str, &str); 5] = [
    ("apps", "Deployment"),
    ("apps", "StatefulSet"),
    ("apps", "DaemonSet"),
    ("argoproj.io", "Rollout"),
    ("apps.openshift.io", "DeploymentConfig"),
];

pub fn of(change: &ResourceChange, version: KubeVersion) -> Vec<Danger> {
    let (id, node) = (change.resource.id(), &change.resource.node);
    let (group, kind) = (id.group(), id.kind.as_str());
    match (change.status, &change.before) {
        (Status::Removed, _) => {
            HOLDERS.iter().filter(|row| (row.0, row.1) == (group, kind)).map(|row| Danger::Deletion(row.2)).collect()
        }
        (Status::Changed, Some(before)) => {
            let refusals = check_update(&before.node, node, version).into_iter().filter(|it| it.is_error());
            let mut dangers: Vec<Danger> =
                refusals.map(|it| Danger::Immutable { field: it.field, message: it.message }).collect();
            let spec_text = |keys: &[&str]| node.get("spec").and_then(|it| it.get_path(keys)).map(|it| it.text());
            let stays_still = spec_text(&["updateStrategy", "type"]) == Some("OnDelete")
                || spec_text(&["paused"]) == Some("true")
                || spec_text(&["replicas"]) == Some("0");
            let has_new_pods = change.fields.iter().any(|field| field.path.starts_with(&["spec", "template"]));
            if dangers.is_empty() && WORKLOADS.contains(&(group, kind)) && has_new_pods && !stays_still {
                dangers.push(Danger::Restart);
            }
            dangers
        }
        _ => Vec::new(),
    }
}

/// A deletion reads differently where another unit gains the same resource, as when a folder is renamed.
pub fn find_handovers(units: &mut [UnitChange]) {
    let key = |change: &ResourceChange| {
        let id = change.resource.id();
        [&id.kind, &id.namespace, &id.name].map(Clone::clone)
    };
    let mut gainers = HashMap::default();
    for unit in units.iter() {
        let is_holder = |it: &&ResourceChange| HOLDERS.iter().any(|row| it.resource.id().kind == row.1);
        for change in unit.resources.iter().filter(|it| it.status == Status::Added).filter(is_holder) {
            gainers.entry((key(change), unit.unit.destination.cluster.clone())).or_insert_with(|| unit.unit.label());
        }
    }
    for UnitChange { unit, resources, .. } in units.iter_mut().filter(|_| !gainers.is_empty()) {
        for change in resources.iter_mut().filter(|it| matches!(it.dangers[..], [Danger::Deletion(_)])) {
            if let Some(gainer) = gainers.get(&(key(change), unit.destination.cluster.clone())) {
                change.dangers = vec![Danger::Handover { to: gainer.clone() }];
            }
        }
    }
}
