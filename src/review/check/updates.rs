//! Which objects a change updates, as opposed to those that it creates or replaces.

use foldhash::{HashMap, HashSet};

use super::Units;
use super::catalogue::Catalogue;
use super::survey::Survey;
use crate::diagnostic::Code;
use crate::gitops::units::{Pair, Unit};
use crate::kube::resource::Resource;
use crate::kube::validation::custom::same;
use crate::kube::validation::{Class, Finding, is_made_anew, marking};
use crate::yaml::Node;

/// What the cluster holds, by the ID of a unit of the head and the index of its resource.
pub type Stored<'a> = HashMap<(&'a str, usize), &'a Node>;

/// The group, the kind, the namespace and the name.
pub type Address<'a> = [&'a str; 4];

pub fn address<'a>(resource: &'a Resource, unit: &'a Unit, catalogue: &Catalogue) -> Address<'a> {
    let id = resource.id();
    let namespace = match id.namespace.as_str() {
        _ if catalogue.is_namespaced(&resource.node) == Some(false) => "",
        "" => &unit.destination.namespace,
        own => own,
    };
    [id.group(), &id.kind, namespace, &id.name]
}

pub fn stored<'a>(earlier: &Survey<'a>, units: &'a Units, pairs: &'a [Pair]) -> Stored<'a> {
    // What the server refused was never stored, and mending it is no update. Unknown fields are mostly just dropped.
    let refusals =
        earlier.faults.iter().filter(|it| !it.diagnostic.is_warning() && !it.diagnostic.is(Code::UnexpectedField));
    let refused: HashSet<_> =
        refusals.filter_map(|it| Some((it.unit.id.as_str(), it.subject.as_ref()?.index))).collect();
    let bases: HashMap<&str, _> =
        pairs.iter().filter_map(|it| Some((it.head.as_ref()?.id.as_str(), it.base.as_ref()))).collect();
    let mut stored = Stored::default();
    for unit in units {
        let base = bases.get(unit.id.as_str()).copied().unwrap_or(Some(unit));
        let Some(base) = base.filter(|base| base.destination.cluster == unit.destination.cluster) else { continue };
        let accepted =
            base.resources().iter().enumerate().filter(|(index, _)| !refused.contains(&(base.id.as_str(), *index)));
        let old: HashMap<_, _> = accepted.map(|(_, it)| (address(it, base, &earlier.catalogue), &it.node)).collect();
        for (index, resource) in unit.resources().iter().enumerate().filter(|(_, it)| is_updated_in_place(it, unit)) {
            stored.extend(
                old.get(&address(resource, unit, &earlier.catalogue)).map(|old| ((unit.id.as_str(), index), *old)),
            );
        }
    }
    stored
}

/// Hooks are made anew each time, and Argo CD, Helm and Flux can be told to replace an object or to leave it alone.
pub fn is_updated_in_place(resource: &Resource, unit: &Unit) -> bool {
    let mark = |key| marking(&resource.node, key);
    let setting = |path: &[&str]| unit.object.as_ref().and_then(|object| object.get_path(path));
    let sync_options = setting(&["spec", "syncPolicy", "syncOptions"]).map_or(&[][..], Node::items);
    let is_spared = resource.id().name.is_empty()
        || is_made_anew(&resource.node)
        || sync_options.iter().any(|option| option.text() == "Force=true")
        || mark("kustomize.toolkit.fluxcd.io/reconcile") == "disabled"
        || matches!(&*mark("kustomize.toolkit.fluxcd.io/ssa"), "ifnotpresent" | "ignore")
        || setting(&["spec", "force"]).is_some_and(|force| force.text() == "true");
    !is_spared
}

/// Takes back what is said of an update that may not take place.
pub fn soften(findings: &mut Vec<Finding>, object: &Node, old: Option<&Node>, unit: &Unit) {
    let Some(old) = old.filter(|_| findings.iter().any(|finding| finding.is(Code::ImmutableField))) else { return };
    if same(old, object) {
        return findings.retain(|finding| !finding.is(Code::ImmutableField));
    }
    let sync_options = unit.object.as_ref().and_then(|it| it.get_path(&["spec", "syncPolicy", "syncOptions"]));
    let hint = if old.text_of("kind") == "Job" && old.get_path(&["spec", "ttlSecondsAfterFinished"]).is_some() {
        "this is refused only while the earlier Job still exists"
    } else if sync_options.is_some_and(|all| all.items().iter().any(|it| it.text() == "RespectIgnoreDifferences=true"))
        && ignores_differences(unit, object)
    {
        "this is refused unless the Application's `ignoreDifferences` covers the field"
    } else {
        return;
    };
    for finding in findings.iter_mut().filter(|finding| finding.is(Code::ImmutableField)) {
        (finding.class, finding.hint) = (Class::Warning("may-be-refused"), Some(hint.to_owned()));
    }
}

fn ignores_differences(unit: &Unit, object: &Node) -> bool {
    let entries = unit.object.as_ref().and_then(|application| application.get_path(&["spec", "ignoreDifferences"]));
    entries
        .map_or(&[][..], Node::items)
        .iter()
        .any(|entry| ["*", object.text_of("kind")].contains(&entry.text_of("kind")))
}
