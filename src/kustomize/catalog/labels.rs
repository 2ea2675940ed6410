//! `set-labels` and `set-annotations`.

use super::config::Config;
use super::is_local_config;
use crate::diagnostic::Result;
use crate::kube::field::{FieldSpecs, child_map, string_node};
use crate::kube::resource::{Context, Id, Resource, ResourceSet};
use crate::kustomize::builtin::{MapEntries, Transformer};
use crate::kustomize::config::Pairs;
use crate::yaml::Node;

/// kustomize's filter, over its own fields and more.
pub fn common(config: &Config, pairs: &str, additional: &str, usual: &FieldSpecs) -> Result<MapEntries> {
    let fields = config.additional_fields(additional)?.iter().chain(usual.iter()).cloned().collect();
    Ok(MapEntries::new(&config.needed_pairs(pairs)?, fields))
}

/// From 0.2 on, which has places of its own.
pub struct SetLabels(Pairs);

/// Where labels go: a path that must exist, and the map below it.
struct Place {
    holder: String,
    map: &'static str,
    /// Otherwise only the labels that are there already get the new value.
    adds: bool,
}

impl SetLabels {
    pub fn new(config: &Config) -> Result<Self> {
        if let Some(fields) = config.node.entry("additionalLabelFields") {
            config.warn_of_ignored(fields.key.text(), fields.key.span(), "the tag `v0.1.5` has it");
        }
        config.needed_pairs("labels").map(SetLabels)
    }

    fn set(&self, node: &mut Node, holder: &[&str], place: &Place) {
        match holder {
            _ if node.is_seq() => node.items_mut().iter_mut().for_each(|item| self.set(item, holder, place)),
            [step, rest @ ..] => node.get_mut(step).into_iter().for_each(|child| self.set(child, rest, place)),
            [] if node.is_map() => {
                let step = |node, key| if place.adds { Some(child_map(node, key)) } else { Node::get_mut(node, key) };
                let Some(map) = place.map.split('/').try_fold(node, step) else { return };
                for (key, value) in &self.0 {
                    if place.adds || map.get(key).is_some() {
                        map.insert(key, string_node(value.value.clone(), value.span));
                    }
                }
            }
            [] => {}
        }
    }
}

fn places(id: &Id) -> Vec<Place> {
    let mut places = Vec::new();
    let mut add = |holder: &str, map, adds| places.push(Place { holder: holder.to_owned(), map, adds });
    add("", "metadata/labels", true);
    let (selector, pod_selector) = ("spec/selector/matchLabels", "podSelector/matchLabels");
    let pod = match (id.group(), id.version(), id.kind.as_str()) {
        (_, "v1", "Service" | "ReplicationController") => {
            add("", "spec/selector", true);
            (id.kind != "Service").then_some("spec/template")
        }
        (_, _, "Deployment" | "ReplicaSet" | "DaemonSet") | ("apps", _, "StatefulSet") => {
            add("", selector, true);
            if id.kind == "StatefulSet" {
                add("spec/volumeClaimTemplates", "metadata/labels", true);
                add("spec/volumeClaimTemplates", "selector/matchLabels", false);
            }
            Some("spec/template")
        }
        ("batch", _, "Job") | ("policy", _, "PodDisruptionBudget") => {
            add("", selector, false);
            (id.kind == "Job").then_some("spec/template")
        }
        ("batch", _, "CronJob") => {
            add("spec/jobTemplate", "metadata/labels", true);
            add("spec/jobTemplate", selector, false);
            Some("spec/jobTemplate/spec/template")
        }
        ("networking.k8s.io", _, "NetworkPolicy") => {
            ["spec", "spec/ingress/from", "spec/egress/to"].into_iter().for_each(|peer| add(peer, pod_selector, false));
            None
        }
        _ => None,
    };
    if let Some(pod) = pod {
        add(pod, "metadata/labels", true);
        add(&format!("{pod}/spec/topologySpreadConstraints"), "labelSelector/matchLabels", false);
    }
    places
}

impl Transformer for SetLabels {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let label = |resource: &mut Resource| {
            for place in places(resource.id()) {
                self.set(&mut resource.node, &place.holder.split_terminator('/').collect::<Vec<_>>(), &place);
            }
            Ok(())
        };
        resources.change_each(context, |resource| !is_local_config(resource), label)
    }
}
