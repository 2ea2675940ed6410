//! What may not change in an object that is already in the cluster.

use foldhash::HashMap;

use super::decode::{BYTES, QUANTITY};
use super::field::{Field, Remark};
use super::formats::decode_base64;
use super::rules::{VOLUME_SOURCES, secret_values};
use crate::diagnostic::Code;
use crate::yaml::Node;

const RECREATE: &str = "undo the change, give the object a new name, or delete it before the new one is applied";

/// One place, before and after.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub old: Field<'a>,
    pub new: Field<'a>,
}

pub fn rule_for(kind: &str, object: &Node) -> Option<fn(Change)> {
    let rule: fn(Change) = match kind {
        "CSIDriver" => |object| object.keep(&["spec.attachRequired", "spec.volumeLifecycleModes"]),
        "CSIStorageCapacity" => |object| object.keep(&["nodeTopology", "storageClassName"]),
        "ClusterRoleBinding" | "RoleBinding" => |object| object.keep(&["roleRef"]),
        "ConfigMap" => config_map,
        "CustomResourceDefinition" => definition,
        "DaemonSet" | "ReplicaSet" => |object| object.keep(&["spec.selector"]),
        "Deployment" => deployment,
        "EndpointSlice" => |object| object.keep(&["addressType"]),
        "IngressClass" => |object| object.keep(&["spec.controller"]),
        "Job" => job,
        "PersistentVolume" => volume,
        "PersistentVolumeClaim" => claim,
        "Pod" => pod,
        "PriorityClass" => |object| object.keep(&["value", "preemptionPolicy"]),
        "ResourceQuota" => quota,
        "RuntimeClass" => |object| object.keep(&["handler"]),
        "Secret" => secret,
        "Service" => service,
        "StatefulSet" => stateful_set,
        "StorageClass" => |object| object.keep(&["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"]),
        "VolumeAttributesClass" => |object| object.keep(&["driverName", "parameters"]),
        _ => return None,
    };
    (!is_made_anew(object)).then_some(rule)
}

/// The fields whose conflicts the server lets pass in an update: it checks them only on creation, or drops them.
pub fn waived(kind: &str, object: Change) -> Vec<String> {
    let spec = object.at("spec");
    match kind {
        "Ingress" => vec![object.new.at("metadata.annotations").key("kubernetes.io/ingress.class").path()],
        "Service" => {
            let sort = spec.new.text_of("type");
            let mut names = vec![
                "allocateLoadBalancerNodePorts",
                "externalTrafficPolicy",
                "healthCheckNodePort",
                "loadBalancerClass",
            ];
            if sort == "ExternalName" {
                names.extend(["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"]);
            }
            let kept = names.into_iter().map(|name| spec.at(name)).filter(|field| field.difference(&[]).is_none());
            let mut paths: Vec<_> = kept.map(|field| field.new.path()).collect();
            let [old, new] = [spec.old, spec.new]
                .map(|spec| Vec::from_iter(spec.get("ports").items().filter_map(|port| port.get("nodePort").found())));
            let old = foldhash::HashSet::from_iter(old.into_iter().map(Field::text));
            if sort == "ClusterIP" && new.iter().all(|port| old.contains(port.text())) {
                paths.extend(new.into_iter().map(Field::path));
            }
            paths
        }
        _ => Vec::new(),
    }
}

/// Whether Helm, Argo CD or Flux is told to delete the object and create it again.
pub fn is_made_anew(object: &Node) -> bool {
    !marking(object, "helm.sh/hook").is_empty()
        || !marking(object, "argocd.argoproj.io/hook").is_empty()
        || marking(object, "argocd.argoproj.io/sync-options").contains("force=true")
        || marking(object, "kustomize.toolkit.fluxcd.io/force") == "enabled"
}

/// What an annotation, or else a label, tells a deployer, in lower case.
pub fn marking(object: &Node, key: &str) -> String {
    let marks = ["annotations", "labels"].into_iter().find_map(|field| object.get_path(&["metadata", field, key]));
    marks.map_or("", Node::non_null_text).to_ascii_lowercase()
}

impl<'a> Change<'a> {
    fn at(self, path: &'a str) -> Self {
        Change { old: self.old.at(path), new: self.new.at(path) }
    }

    fn key(self, key: &'a str) -> Self {
        Change { old: self.old.key(key), new: self.new.key(key) }
    }

    fn items(self) -> impl Iterator<Item = Self> {
        self.old.items().zip(self.new.items()).map(|(old, new)| Change { old, new })
    }

    /// Of a map: those of the new one, then those that are gone.
    fn entries(self) -> Vec<(&'a str, Self)> {
        let mut before: HashMap<_, _> = self.old.entries().map(|(key, value)| (key.text(), value)).collect();
        let pair = |(key, new): (Field<'a>, _)| {
            (key.text(), Change { old: before.remove(key.text()).unwrap_or(self.old.emptied()), new })
        };
        let mut entries: Vec<_> = self.new.entries().map(pair).collect();
        for (key, old) in self.old.entries().filter(|(key, _)| before.contains_key(key.text())) {
            let new = if self.old.is_dictionary() { self.new.key(key.text()) } else { self.new.get(key.text()) };
            entries.push((key.text(), Change { old, new }));
        }
        entries
    }

    /// The innermost place of the first difference, leaving out the fields at the `free` paths, which skip lists.
    fn difference(self, free: &[&str]) -> Option<Self> {
        let Change { old, new } = self;
        // What the server once filled in stays, unless something is written over it.
        if old.is_unread() || new.is_unread() || old.is_defaulted() && (new.is_defaulted() || !new.is_present()) {
            return None;
        }
        let is_map = |field: Field| field.node.is_some_and(Node::is_map);
        let is_same = match (old.node, new.node) {
            (None, None) => true,
            _ if is_map(old) || is_map(new) => {
                let inside = |(key, change): (&str, Self)| {
                    let below: Vec<_> =
                        free.iter().filter_map(|path| path.strip_prefix(key)?.strip_prefix('.')).collect();
                    if free.contains(&key) { None } else { change.difference(&below) }
                };
                let is_bare = old.is_present() != new.is_present() && free.is_empty() && old.count() + new.count() == 0;
                return self.entries().into_iter().find_map(inside).or(is_bare.then_some(self));
            }
            (Some(list), Some(_)) if list.is_seq() => {
                let inside = self.items().find_map(|item| item.difference(free));
                let added = new.items().nth(old.count()).map(|new| Change { new, ..self });
                return inside.or(added).or((old.count() != new.count()).then_some(self));
            }
            (Some(before), Some(after)) => match after.tag() {
                QUANTITY => old.quantity() == new.quantity(),
                BYTES => decode_base64(before.text()) == decode_base64(after.text()),
                _ => before.text() == after.text(),
            },
            _ => false,
        };
        (!is_same).then_some(self)
    }

    fn refuse(self, message: impl Into<String>) -> Remark<'a> {
        self.new.refuse(Code::ImmutableField, message).given(self.old).hint(RECREATE)
    }

    fn keep_except(self, free: &[&str]) {
        if let Some(place) = self.difference(free) {
            let (inner, whole) = (place.new.path(), self.new.path());
            let remark = place.refuse(match (inner == whole, place.new.is_present()) {
                (true, _) => "cannot change once the object exists".to_owned(),
                (false, true) => format!("has changed, but `{whole}` cannot once the object exists"),
                (false, false) => format!("is gone, but `{whole}` cannot change once the object exists"),
            });
            if !place.new.is_present() && !place.old.is_defaulted() {
                remark.moved_to(place.old, "it is now missing here");
            }
        }
    }

    fn keep(self, paths: &[&'a str]) {
        paths.iter().for_each(|path| self.at(path).keep_except(&[]));
    }

    fn keep_once_set(self, path: &'a str) {
        if self.old.at(path).is_present() {
            self.keep(&[path]);
        }
    }
}

fn deployment(object: Change) {
    object.keep(&["spec.selector"]);
    leaves_rolling_update(object.at("spec.strategy"), "Recreate");
}

fn leaves_rolling_update(Change { old, new }: Change, sort: &str) {
    if new.text_of("type") == sort && old.text_of("type") != sort && !old.has("rollingUpdate") {
        let message = format!("the server has filled in `rollingUpdate`, which `{sort}` cannot have");
        let remark = new.get("type").refuse(Code::ImmutableField, message);
        remark.perhaps("server-side apply leaves it there, so remove it from the cluster's object first");
    }
}

fn stateful_set(object: Change) {
    object.keep(&["spec.selector", "spec.serviceName", "spec.podManagementPolicy"]);
    object.at("spec.volumeClaimTemplates").keep_except(&["apiVersion", "kind", "status"]);
    // The server fills in `rollingUpdate` only where no `type` is written.
    if !object.old.at("spec.updateStrategy.type").is_present() {
        leaves_rolling_update(object.at("spec.updateStrategy"), "OnDelete");
    }
}

fn job(object: Change) {
    let spec = object.at("spec");
    spec.keep(&["completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"]);
    if spec.old.get("manualSelector").is_true() {
        spec.keep(&["selector"]);
    }
    let completions = spec.at("completions");
    if spec.new.text_of("completionMode") != "Indexed" {
        completions.keep_except(&[]);
    } else if completions.difference(&[]).is_some() && completions.new.text() != spec.new.text_of("parallelism") {
        completions.refuse("can change only together with `parallelism`, and to the same number");
    }
    let mut free = if spec.new.since(35) { Vec::new() } else { vec!["spec.containers.restartPolicy"] };
    if spec.old.get("suspend").is_true() {
        free.extend(["metadata.labels", "metadata.annotations", "spec.nodeSelector", "spec.affinity.nodeAffinity"]);
        free.extend(["spec.tolerations", "spec.schedulingGates"]);
        if spec.new.since(36) {
            free.extend(["spec.containers.resources", "spec.initContainers.resources"]);
        }
    }
    spec.at("template").keep_except(&free);
}

fn pod(object: Change) {
    let spec = object.at("spec");
    let mut free = vec!["containers.image", "initContainers.image", "activeDeadlineSeconds", "tolerations"];
    free.extend((!spec.new.since(35)).then_some("containers.restartPolicy"));
    if spec.old.has("schedulingGates") {
        free.extend(["schedulingGates", "nodeSelector", "affinity.nodeAffinity"]);
    }
    // The cluster fills these in, perhaps with what is now written.
    free.extend(["nodeName", "priority", "preemptionPolicy"].into_iter().filter(|name| !spec.old.has(name)));
    if spec.new.text_of("serviceAccountName") == "default" && !spec.old.has("serviceAccountName") {
        free.push("serviceAccountName");
    }
    spec.keep_except(&free);
    let deadline = spec.at("activeDeadlineSeconds");
    if deadline.old.int().is_some_and(|old| deadline.new.int().is_none_or(|new| new > old)) {
        deadline.refuse("can only be lowered");
    }
    let tolerations = spec.at("tolerations");
    let is_kept =
        |old| tolerations.new.items().any(|new| Change { old, new }.difference(&["tolerationSeconds"]).is_none());
    if !tolerations.old.items().all(is_kept) {
        tolerations.refuse("can only be added to");
    }
}

fn service(object: Change) {
    let spec = object.at("spec");
    let (was, is) = (spec.old.text_of("type"), spec.new.text_of("type"));
    if was == "ExternalName" || is == "ExternalName" {
        return;
    }
    let address = spec.at("clusterIP");
    match (address.old.text(), address.new.text()) {
        ("None", "") if is != "ClusterIP" => _ = spec.at("type").refuse("cannot change while `clusterIP` is `None`"),
        (_, "") => {}
        ("", new) if new != "None" => {
            let remark = address.new.refuse(Code::ImmutableField, "cannot change once the object exists");
            remark.perhaps("it must be the address that the Service has been given");
        }
        _ => address.keep_except(&[]),
    }
    if address.new.text() != "None" {
        spec.at("ipFamilies").items().take(1).for_each(|first| first.keep_except(&[]));
    }
    if was == "LoadBalancer" && is == "LoadBalancer" {
        spec.keep(&["loadBalancerClass"]);
        if spec.new.has("healthCheckNodePort") {
            spec.keep_once_set("healthCheckNodePort");
        }
    }
}

/// Whether the data is sealed. If so, it must stay so.
fn is_sealed(object: Change) -> bool {
    let flag = object.at("immutable");
    if flag.old.is_true() && !flag.new.is_true() {
        flag.refuse("cannot be taken back");
    }
    flag.old.is_true()
}

const SEALED: &str = "cannot change, since the object is `immutable`";

fn config_map(object: Change) {
    if is_sealed(object) {
        let changed = ["data", "binaryData"].into_iter().filter_map(|name| object.at(name).difference(&[]));
        changed.for_each(|place| _ = place.refuse(SEALED));
    }
}

fn secret(object: Change) {
    object.keep(&["type"]);
    if !is_sealed(object) {
        return;
    }
    let (old, new) = (secret_values(object.old), secret_values(object.new));
    for (key, (field, value)) in &new {
        match old.get(key) {
            Some((before, held)) if held == value || before.is_unread() => {}
            Some((before, _)) => _ = Change { old: *before, new: *field }.refuse(SEALED),
            None => _ = Change { old: object.old, new: *field }.refuse(SEALED),
        }
    }
    // What came from `stringData` stays in the cluster's `data` when it is no longer applied.
    for key in old.keys().filter(|key| !new.contains_key(*key) && object.old.get("data").has(key)) {
        Change { old: object.old, new: object.new.get("data").key(key) }.refuse(SEALED);
    }
}

/// A claim is taken to be bound.
fn claim(object: Change) {
    let spec = object.at("spec");
    spec.keep(&["accessModes", "selector", "volumeMode", "resources.limits"]);
    // The server copies each of the two sources to the other, and so keeps one that is no longer applied.
    let source = |spec: Field<'_>| if spec.has("dataSourceRef") { "dataSourceRef" } else { "dataSource" };
    if let Some(new) = spec.new.get(source(spec.new)).found() {
        Change { old: spec.old.get(source(spec.old)), new }.keep_except(&[]);
    }
    for name in ["storageClassName", "volumeName"] {
        if spec.old.has(name) {
            spec.keep(&[name]);
        } else {
            spec.new.softly("it must be what the cluster has filled in", || spec.keep(&[name]));
        }
    }
    let class = object.at("metadata.annotations").key("volume.beta.kubernetes.io/storage-class");
    let moves_to_field = !class.new.is_present() && spec.new.text_of("storageClassName") == class.old.text();
    if class.old.is_present() && !moves_to_field {
        class.keep_except(&[]);
    }
    let size = spec.at("resources.requests").key("storage");
    if size.old.quantity().zip(size.new.quantity()).is_some_and(|(old, new)| new < old) {
        size.refuse(format!("cannot shrink from {}", size.old.quoted()));
    }
}

fn volume(object: Change) {
    let spec = object.at("spec");
    for source in VOLUME_SOURCES.iter().filter(|source| **source != "csi") {
        spec.keep(&[source]);
    }
    let may_add = !spec.old.get("csi").has("controllerExpandSecretRef");
    spec.at("csi").keep_except(if may_add { &["controllerExpandSecretRef"] } else { &[] });
    spec.keep(&["volumeMode"]);
    spec.keep_once_set("nodeAffinity");
}

fn quota(object: Change) {
    let scopes = object.at("spec.scopes");
    let [old, new] = [scopes.old, scopes.new].map(|list| foldhash::HashSet::from_iter(list.items().map(Field::text)));
    if old != new {
        scopes.refuse("cannot change once the object exists").given_all(scopes.new.items().chain(scopes.old.items()));
    }
}

fn definition(object: Change) {
    object.keep(&["spec.scope", "spec.names.kind"]);
    let versions = object.at("spec.versions");
    for stored in versions.old.items().filter(|version| version.get("storage").is_true()) {
        let name = stored.get("name");
        if !versions.new.items().any(|version| version.text_of("name") == name.text()) {
            let message = format!("must keep {}, in which objects have been stored", name.quoted());
            let remark = versions.new.refuse(Code::ImmutableField, message).given(name);
            remark.hint("keep it with `storage: false` until it is migrated and gone from `status.storedVersions`");
        }
    }
}
