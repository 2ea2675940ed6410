//! The server's rules for each kind. Types and most enums are the decoder's business.

mod access;
mod admission;
mod autoscaling;
mod batch;
mod cluster;
mod config;
mod container;
mod cron;
mod definition;
mod flow_control;
mod ingress;
mod limits;
mod metadata;
mod network;
mod pod;
mod resources;
mod scheduling;
mod security;
mod selector;
mod service;
mod storage;
mod structural;
mod volume;
mod workload;

pub use config::secret_values;
pub use metadata::custom_metadata;
pub use volume::VOLUME_SOURCES;
pub use workload::WHOLE_STATEFUL_SETS;

use super::field::Field;
use super::schema::Kind;

pub fn check(object: Field, kind: &Kind) {
    metadata::built_in(object, kind);
    let spec = || object.need("spec");
    match kind.name {
        "APIService" => cluster::api_service(object),
        "CSIDriver" => storage::driver(object.get("spec")),
        "ClusterRole" | "Role" => access::role(object, kind.is_namespaced),
        "ClusterRoleBinding" | "RoleBinding" => access::binding(object, kind.is_namespaced),
        "ConfigMap" => config::config_map(object),
        "CronJob" => batch::cron_job(spec()),
        "CustomResourceDefinition" => definition::definition(object),
        "DaemonSet" => workload::daemon_set(spec()),
        "Deployment" => workload::deployment(spec()),
        "EndpointSlice" => network::endpoint_slice(object),
        "Endpoints" => network::endpoints(object),
        "FlowSchema" => flow_control::flow_schema(spec()),
        "HorizontalPodAutoscaler" => autoscaling::autoscaler(spec()),
        "Ingress" => ingress::ingress(object),
        "IngressClass" => ingress::class(spec()),
        "Job" => batch::job(object),
        "Lease" => cluster::lease(object.get("spec")),
        "LimitRange" => limits::limit_range(object.get("spec")),
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => admission::webhooks(object),
        "Namespace" => metadata::finalizers(object.at("spec.finalizers"), true),
        "NetworkPolicy" => network::policy(object.get("spec")),
        "Node" => cluster::node(object.get("spec")),
        "PersistentVolume" => storage::volume(spec()),
        "PersistentVolumeClaim" => storage::claim(spec()),
        "Pod" => pod::pod(object),
        "PodDisruptionBudget" => workload::disruption_budget(object.get("spec")),
        "PodTemplate" => pod::template(object.need("template")),
        "PriorityClass" => cluster::priority_class(object),
        "PriorityLevelConfiguration" => flow_control::priority_level(object),
        "ReplicaSet" => workload::replica_set(spec()),
        "ReplicationController" => workload::replication_controller(spec()),
        "ResourceQuota" => limits::quota(object.get("spec")),
        "RuntimeClass" => cluster::runtime_class(object),
        "Secret" => config::secret(object),
        "Service" => service::service(object),
        "StatefulSet" => workload::stateful_set(spec()),
        "StorageClass" => storage::class(object),
        "ValidatingAdmissionPolicy" => admission::policy(spec()),
        "ValidatingAdmissionPolicyBinding" => admission::policy_binding(spec()),
        "VolumeAttributesClass" => storage::attributes_class(object),
        _ => {}
    }
}
