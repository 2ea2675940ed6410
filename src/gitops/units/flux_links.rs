//! What Flux's objects name and would wait for in vain.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Kind, Project, Unit, paths};
use crate::diagnostic::{Diagnostic, Reporter};
use crate::gitops::flux::{self, Deployer, Objects, Wanted};
use crate::yaml::{Node, Text};

/// A cluster's entry folder, and an object's kind, namespace and name.
type Key<'u> = (&'u str, Text, Text, Text);

/// Empty for a unit that no Kustomization leads to, whose cluster is not known.
fn cluster_of(unit: &Unit) -> &str {
    if unit.root().kind == Kind::Flux { paths::split(&unit.root().origin).0 } else { "" }
}

fn key_of<'u>(cluster: &'u str, wanted: &Wanted) -> Key<'u> {
    (cluster, wanted.kind.clone(), wanted.namespace.clone(), wanted.name.clone())
}

fn key_of_object<'u>(cluster: &'u str, object: &Node) -> Key<'u> {
    let (name, namespace) = flux::identity(object);
    (cluster, object.text_of("kind").into(), namespace, name)
}

impl Project<'_> {
    /// Warnings of a `sourceRef` or a `dependsOn` that names nothing, and of cycles. `units` are all those of a side.
    pub fn broken_flux_links<'u>(&self, units: &'u [Arc<Unit>]) -> Vec<(&'u Arc<Unit>, Diagnostic)> {
        let read =
            |unit: &'u Arc<Unit>| Some((unit, Deployer::read(unit.object.as_ref()?, &Reporter::default()).ok()?));
        let deployers: Vec<_> =
            units.iter().filter(|unit| matches!(unit.kind, Kind::Flux | Kind::HelmRelease)).filter_map(read).collect();
        if deployers.is_empty() {
            return Vec::new();
        }
        let mut defined = HashSet::default();
        for unit in units {
            let objects = unit.resources().iter().map(|resource| &resource.node).chain(&unit.object);
            for object in objects.filter(|object| object.text_of("apiVersion").contains(".toolkit.fluxcd.io/")) {
                defined.extend([cluster_of(unit), ""].map(|cluster| key_of_object(cluster, object)));
            }
        }
        // What is not rendered may define anything.
        let unrendered = units.iter().filter(|unit| unit.kind != Kind::HelmRelease && !unit.is_rendered());
        let mut doubts: HashMap<&str, Vec<&str>> = HashMap::default();
        for unit in unrendered {
            doubts.entry(cluster_of(unit)).or_default().push(&unit.id);
        }
        let mut warnings = Vec::new();
        for (unit, deployer) in &deployers {
            let cluster = cluster_of(unit);
            let is_certain = doubts.get(cluster).is_none_or(|ids| ids[..] == [unit.id.as_str()]);
            let source = Some(deployer.source())
                .filter(|source| !source.is_bootstrap_source() && Objects::of(&unit.consulted).get(source).is_none());
            let is_undefined = |wanted: &Wanted| {
                is_certain && wanted.name != "flux-system" && !defined.contains(&key_of(cluster, wanted))
            };
            for wanted in source.into_iter().chain(deployer.dependencies()).filter(is_undefined) {
                let message = format!("nothing that is deployed with {} defines {wanted}", unit.label());
                let warning = Diagnostic::warning("undefined-reference", message).at(wanted.span);
                warnings.push((*unit, warning.note("Flux waits until it exists")));
            }
        }
        warnings.extend(cycles(&deployers));
        warnings
    }
}

/// One warning for each `dependsOn` that closes a cycle in a depth-first search.
fn cycles<'u>(deployers: &[(&'u Arc<Unit>, Deployer)]) -> Vec<(&'u Arc<Unit>, Diagnostic)> {
    let scope = |unit: &'u Unit| if cluster_of(unit).is_empty() { &unit.root().origin } else { cluster_of(unit) };
    let keys = deployers.iter().map(|(unit, _)| unit.object.as_ref().map(|object| key_of_object(scope(unit), object)));
    let numbers: HashMap<Key, usize> = keys.enumerate().filter_map(|(number, key)| Some((key?, number))).collect();
    let (mut warnings, mut seen, mut on_route) = (Vec::new(), HashSet::default(), HashSet::default());
    for start in 0..deployers.len() {
        let mut route = Vec::from_iter(seen.insert(start).then(|| (start, deployers[start].1.dependencies())));
        while let Some((number, dependencies)) = route.last_mut() {
            let unit = deployers[*number].0;
            on_route.insert(*number);
            let Some(wanted) = dependencies.next() else {
                on_route.remove(number);
                route.pop();
                continue;
            };
            match numbers.get(&key_of(scope(unit), &wanted)) {
                Some(next) if on_route.contains(next) => {
                    let message = format!("`dependsOn` forms a cycle: {wanted} itself waits for {}", unit.label());
                    let warning = Diagnostic::warning("dependency-cycle", message).at(wanted.span);
                    warnings.push((unit, warning.note("Flux applies none of them")));
                }
                Some(&next) if seen.insert(next) => route.push((next, deployers[next].1.dependencies())),
                _ => {}
            }
        }
    }
    warnings
}
