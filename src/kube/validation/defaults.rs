//! What the server fills in before it judges or compares objects.

use crate::diagnostic::Span;
use crate::yaml::{Entry, Node, Style, Tag};

/// Marks a value that nobody wrote.
pub const DEFAULTED: Style = Style::Literal;

const RBAC: &str = "rbac.authorization.k8s.io";

/// Type, field and value.
pub const CONSTANT: &[(&str, &str, &str)] = &[
    ("AzureDiskVolumeSource", "cachingMode", "ReadWrite"),
    ("AzureDiskVolumeSource", "fsType", "ext4"),
    ("AzureDiskVolumeSource", "kind", "Shared"),
    ("AzureDiskVolumeSource", "readOnly", "false"),
    ("CSIDriverSpec", "attachRequired", "true"),
    ("ConfigMapVolumeSource", "defaultMode", "420"),
    ("Container", "terminationMessagePath", "/dev/termination-log"),
    ("Container", "terminationMessagePolicy", "File"),
    ("ContainerPort", "protocol", "TCP"),
    ("DeploymentSpec", "progressDeadlineSeconds", "600"),
    ("DownwardAPIVolumeSource", "defaultMode", "420"),
    ("GRPCAction", "service", ""),
    ("HTTPGetAction", "path", "/"),
    ("HTTPGetAction", "scheme", "HTTP"),
    ("HorizontalPodAutoscalerSpec", "minReplicas", "1"),
    ("HostPathVolumeSource", "type", ""),
    ("ISCSIPersistentVolumeSource", "iscsiInterface", "default"),
    ("ISCSIVolumeSource", "iscsiInterface", "default"),
    ("JobSpec", "completionMode", "NonIndexed"),
    ("ObjectFieldSelector", "apiVersion", "v1"),
    ("PersistentVolumeClaimSpec", "volumeMode", "Filesystem"),
    ("PersistentVolumeSpec", "volumeMode", "Filesystem"),
    ("PodFailurePolicyOnPodConditionsPattern", "status", "True"),
    ("PodSpec", "dnsPolicy", "ClusterFirst"),
    ("PodSpec", "restartPolicy", "Always"),
    ("PodSpec", "schedulerName", "default-scheduler"),
    ("PodSpec", "terminationGracePeriodSeconds", "30"),
    ("PriorityClass", "preemptionPolicy", "PreemptLowerPriority"),
    ("Probe", "failureThreshold", "3"),
    ("Probe", "periodSeconds", "10"),
    ("Probe", "successThreshold", "1"),
    ("Probe", "timeoutSeconds", "1"),
    ("ProjectedVolumeSource", "defaultMode", "420"),
    ("RBDPersistentVolumeSource", "keyring", "/etc/ceph/keyring"),
    ("RBDPersistentVolumeSource", "pool", "rbd"),
    ("RBDPersistentVolumeSource", "user", "admin"),
    ("RoleRef", "apiGroup", RBAC),
    ("RollingUpdateDaemonSet", "maxSurge", "0"),
    ("RollingUpdateDaemonSet", "maxUnavailable", "1"),
    ("RollingUpdateDeployment", "maxSurge", "25%"),
    ("RollingUpdateDeployment", "maxUnavailable", "25%"),
    ("Secret", "type", "Opaque"),
    ("SecretVolumeSource", "defaultMode", "420"),
    ("ServiceAccountTokenProjection", "expirationSeconds", "3600"),
    ("ServicePort", "protocol", "TCP"),
    ("ServiceSpec", "type", "ClusterIP"),
    ("StatefulSetSpec", "podManagementPolicy", "OrderedReady"),
    ("StorageClass", "reclaimPolicy", "Delete"),
    ("StorageClass", "volumeBindingMode", "Immediate"),
];

/// Those of one type.
pub struct Defaults {
    constant: Vec<Entry>,
    dependent: fn(&mut Node),
}

impl Defaults {
    pub fn of(name: &str) -> Self {
        let own = CONSTANT.iter().filter(|(owner, ..)| *owner == name);
        let dependent = match name {
            "Container" => container,
            "CSIDriverSpec" => csi_driver,
            "JobSpec" => job,
            "Pod" => pod,
            "PodSpec" => pod_spec,
            "Volume" => volume,
            _ => |_: &mut Node| {},
        };
        Defaults { constant: own.map(|(_, field, value)| Entry::new(*field, scalar(value))).collect(), dependent }
    }

    pub fn count(&self) -> usize {
        self.constant.len()
    }

    pub fn apply(&self, node: &mut Node) {
        for entry in &self.constant {
            if node.get(entry.key.text()).is_none() {
                node.append(entry.clone());
            }
        }
        (self.dependent)(node);
    }
}

fn scalar(text: &str) -> Node {
    let tag = match text {
        "true" | "false" => Tag::Bool,
        _ if text.parse::<i64>().is_ok() => Tag::Int,
        _ => Tag::Str,
    };
    Node::scalar(text, tag, DEFAULTED, Span::NONE)
}

fn fill(node: &mut Node, field: &str, value: Node) {
    if node.get(field).is_none() {
        node.append(Entry::new(field, value.styled(DEFAULTED)));
    }
}

fn container(container: &mut Node) {
    let image = container.text_of("image");
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    let is_latest = tag.map_or(digest.is_empty(), |tag| tag == "latest");
    fill(container, "imagePullPolicy", scalar(if is_latest { "Always" } else { "IfNotPresent" }));
}

fn csi_driver(spec: &mut Node) {
    fill(spec, "volumeLifecycleModes", Node::seq([scalar("Persistent")]));
}

fn job(spec: &mut Node) {
    if spec.get("parallelism").is_none() {
        fill(spec, "completions", scalar("1"));
    }
    fill(spec, "parallelism", scalar("1"));
}

/// What a Pod gets and a template does not.
fn pod(pod: &mut Node) {
    let Some(spec) = pod.get_mut("spec") else { return };
    fill(spec, "enableServiceLinks", scalar("true"));
    let is_on_host = spec.text_of("hostNetwork") == "true";
    for list in ["containers", "initContainers"] {
        for container in spec.get_mut(list).map_or(&mut [][..], Node::items_mut) {
            for port in container.get_mut("ports").filter(|_| is_on_host).map_or(&mut [][..], Node::items_mut) {
                if let Some(number) = port.get("containerPort").cloned() {
                    fill(port, "hostPort", number);
                }
            }
            let Some(resources) = container.get_mut("resources") else { continue };
            let Some(limits) = resources.get("limits").cloned() else { continue };
            fill(resources, "requests", limits.clone());
            if let Some(requests) = resources.get_mut("requests") {
                limits.entries().iter().for_each(|limit| fill(requests, limit.key.text(), limit.value.clone()));
            }
        }
    }
}

fn pod_spec(spec: &mut Node) {
    fill(spec, "securityContext", Node::map([]));
    if let Some(old_spelling) = spec.remove("serviceAccount")
        && spec.get("serviceAccountName").is_none()
    {
        spec.insert("serviceAccountName", old_spelling);
    }
}

fn volume(volume: &mut Node) {
    if volume.entries().iter().all(|entry| entry.key.text() == "name") {
        fill(volume, "emptyDir", Node::map([]));
    }
}
