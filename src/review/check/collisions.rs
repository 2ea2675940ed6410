//! Units that deploy one object to one cluster, and so keep overwriting each other.

use std::sync::Arc;

use foldhash::HashMap;

use super::Units;
use super::catalogue::Catalogue;
use super::survey::Fault;
use super::updates::{address, is_updated_in_place};
use crate::diagnostic::group_by;
use crate::gitops::units::{Kind, Unit};
use crate::kube::validation::Finding;

const OWN_CLUSTER: [&str; 3] = ["", "in-cluster", "https://kubernetes.default.svc"];

/// What starts its route, and its cluster as that names it. Two kustomizations are never known to share a cluster.
fn cluster(unit: &Unit) -> (&str, &str) {
    let root = unit.root();
    // An ID starts with the folder or the file. Files that lie side by side are applied together.
    let origin = root.id.split(" > ").next().unwrap_or_default();
    let start = if root.kind == Kind::Kustomization {
        origin
    } else {
        &origin[..origin.rfind('/').map_or(0, |slash| slash + 1)]
    };
    let mut clusters = unit.lineage().map(|target| target.destination.cluster.trim_end_matches('/'));
    (start, clusters.find(|cluster| !OWN_CLUSTER.contains(cluster)).unwrap_or_default())
}

/// A unit may manage what deploys it, and a deploying object that is there twice is the one thing to report.
fn are_rivals(one: &Unit, other: &Unit) -> bool {
    let leads_to = |above: &Unit, below: &Unit| below.lineage().any(|target| target.id == above.id);
    (one.kind, &one.name, &one.namespace) != (other.kind, &other.name, &other.namespace)
        && !(leads_to(one, other) || leads_to(other, one))
}

/// One warning for each two units.
pub fn find<'a>(units: &'a Units, catalogue: &Catalogue) -> Vec<Fault<'a>> {
    let mut owners: HashMap<_, (&Arc<Unit>, usize)> = HashMap::default();
    let mut clashes = Vec::new();
    for unit in units.iter().filter(|unit| unit.kind != Kind::Kustomization) {
        let cluster = cluster(unit);
        for (index, resource) in unit.resources().iter().enumerate() {
            let (owner, earlier) =
                *owners.entry((cluster, address(resource, unit, catalogue))).or_insert((unit, index));
            if are_rivals(owner, unit) && is_updated_in_place(resource, unit) {
                clashes.push((unit, index, owner, earlier));
            }
        }
    }
    let warning = |group: Vec<(&'a Arc<Unit>, usize, &'a Arc<Unit>, usize)>| {
        let (unit, index, owner, earlier) = group[0];
        let more = if group.len() > 1 { format!(", and {} more", group.len() - 1) } else { String::new() };
        let message = format!("another unit deploys this object to the same cluster{more}");
        let finding = Finding::warning("deployed-twice", "", unit.resources()[index].span, message);
        let related = vec![(owner.resources()[earlier].span, format!("`{}` deploys it too", owner.label()))];
        let hint = Some("each will undo the other's changes; keep it in one of them".to_owned());
        Fault::in_object(unit, index, Finding { related, hint, ..finding })
    };
    group_by(clashes, |(unit, _, owner, _)| (&unit.id, &owner.id)).into_iter().map(warning).collect()
}
