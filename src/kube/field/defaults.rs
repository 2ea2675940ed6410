//! The fields that kustomize 5.8.1 writes to unless it is told of more. The omissions are its own.
//!
//! A kind is written `Kind`, `group/Kind` or `group/version/Kind`. A path that ends in `+` is created
//! where it is missing. Each table is in kustomize's order of kinds.

use super::spec::{FieldSpec, FieldSpecs, Gvk};
use super::tables::{FieldTables, NameReference};

const ANY: &str = "";
const POD: &str = "spec/template/spec/";
const CRON_POD: &str = "spec/jobTemplate/spec/template/spec/";
const RBAC_BINDINGS: [&str; 2] =
    ["rbac.authorization.k8s.io/RoleBinding", "rbac.authorization.k8s.io/ClusterRoleBinding"];

#[derive(Default)]
struct Table(Vec<FieldSpec>);

impl Table {
    /// Adds each of `paths`, below `parent`, for each of `kinds`.
    fn under(mut self, kinds: &[&str], parent: &str, paths: &[&str]) -> Self {
        let fields: Vec<FieldSpec> = paths
            .iter()
            .map(|path| {
                let full = [parent, path.trim_end_matches('+')].concat();
                FieldSpec::new(Gvk::default(), &full, path.ends_with('+'))
            })
            .collect();
        for kind in kinds {
            let gvk = gvk(kind);
            self.0.extend(fields.iter().map(|field| field.for_kinds(gvk.clone())));
        }
        self
    }

    fn with(self, kinds: &[&str], paths: &[&str]) -> Self {
        self.under(kinds, "", paths)
    }

    fn done(self) -> FieldSpecs {
        FieldSpecs::distinct(self.0)
    }

    fn naming(self, target: &str) -> NameReference {
        NameReference { target: gvk(target), referrers: self.done() }
    }
}

fn gvk(written: &str) -> Gvk {
    let (api, kind) = written.rsplit_once('/').unwrap_or(("", written));
    let (group, version) = api.split_once('/').unwrap_or((api, ""));
    Gvk { group: group.into(), version: version.into(), kind: kind.into() }
}

fn table() -> Table {
    Table::default()
}

pub fn tables() -> FieldTables {
    let name = table().with(&[ANY], &["metadata/name"]).done();
    FieldTables {
        name_prefix: name.clone(),
        name_suffix: name,
        namespace: table()
            .with(&["Namespace"], &["metadata/name+"])
            .with(
                &["apiextensions.k8s.io/CustomResourceDefinition"],
                &["spec/conversion/webhook/clientConfig/service/namespace"],
            )
            .with(&["apiregistration.k8s.io/APIService"], &["spec/service/namespace+"])
            .done(),
        common_labels: common_labels(),
        labels: FieldSpecs::default(),
        template_labels: template_labels(),
        common_annotations: common_annotations(),
        var_reference: var_reference(),
        images: ["spec/", POD]
            .iter()
            .fold(table(), |table, pod| {
                table.under(
                    &[ANY],
                    pod,
                    &["containers[]/image+", "initContainers[]/image+", "volumes[]/image/reference+"],
                )
            })
            .done(),
        replicas: table()
            .with(&["Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"], &["spec/replicas+"])
            .done(),
        name_references: name_references(),
    }
}

const TEMPLATE_LABELS: &str = "spec/template/metadata/labels+";
const CLAIM_LABELS: &str = "spec/volumeClaimTemplates[]/metadata/labels+";
const CRON_LABELS: [&str; 2] = ["spec/jobTemplate/metadata/labels+", "spec/jobTemplate/spec/template/metadata/labels+"];

fn template_labels() -> FieldSpecs {
    table()
        .with(&["Deployment", "apps/StatefulSet"], &[TEMPLATE_LABELS])
        .with(&["apps/StatefulSet"], &[CLAIM_LABELS])
        .with(&["batch/CronJob"], &CRON_LABELS)
        .with(&["batch/Job", "/v1/ReplicationController", "DaemonSet", "ReplicaSet"], &[TEMPLATE_LABELS])
        .with(&[ANY], &["metadata/labels+"])
        .done()
}

fn common_labels() -> FieldSpecs {
    const OWN_PODS: [&str; 2] = ["spec/selector/matchLabels+", TEMPLATE_LABELS];
    const PLACEMENT: [&str; 5] = [
        "affinity/podAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels",
        "affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels",
        "affinity/podAntiAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm/labelSelector/matchLabels",
        "affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels",
        "topologySpreadConstraints/labelSelector/matchLabels",
    ];
    table()
        .with(&["/v1/Service"], &["spec/selector+"])
        .under(&["apps/Deployment"], POD, &PLACEMENT)
        .with(&["Deployment", "apps/StatefulSet"], &OWN_PODS)
        .under(&["apps/StatefulSet"], POD, &PLACEMENT)
        .with(&["apps/StatefulSet"], &[CLAIM_LABELS])
        .with(&["batch/CronJob"], &["spec/jobTemplate/spec/selector/matchLabels"])
        .with(&["batch/CronJob"], &CRON_LABELS)
        .with(&["policy/PodDisruptionBudget", "batch/Job"], &["spec/selector/matchLabels"])
        .with(&["batch/Job"], &[TEMPLATE_LABELS])
        .under(
            &["networking.k8s.io/NetworkPolicy"],
            "spec/",
            &["podSelector/matchLabels", "ingress/from/podSelector/matchLabels", "egress/to/podSelector/matchLabels"],
        )
        .with(&["/v1/ReplicationController"], &["spec/selector+", TEMPLATE_LABELS])
        .with(&["DaemonSet", "ReplicaSet"], &OWN_PODS)
        .with(&[ANY], &["metadata/labels+"])
        .done()
}

fn common_annotations() -> FieldSpecs {
    const TEMPLATE: [&str; 1] = ["spec/template/metadata/annotations+"];
    table()
        .with(&["Deployment", "StatefulSet"], &TEMPLATE)
        .under(&["batch/CronJob"], "spec/jobTemplate/", &["metadata/annotations+", TEMPLATE[0]])
        .with(&["batch/Job", "/v1/ReplicationController", "DaemonSet", "ReplicaSet"], &TEMPLATE)
        .with(&[ANY], &["metadata/annotations+"])
        .done()
}

fn var_reference() -> FieldSpecs {
    const POD_FIELDS: [&str; 9] = [
        "containers/args",
        "containers/command",
        "containers/env/value",
        "containers/volumeMounts/mountPath",
        "initContainers/args",
        "initContainers/command",
        "initContainers/env/value",
        "initContainers/volumeMounts/mountPath",
        "volumes/nfs/server",
    ];
    let containers = &POD_FIELDS[..8];
    table()
        .with(&["Service"], &["spec/ports/port", "spec/ports/targetPort"])
        .with(&["PersistentVolume"], &["spec/nfs/server"])
        .under(&["Deployment"], POD, &POD_FIELDS)
        .with(&["Deployment"], &["spec/template/metadata/annotations"])
        .under(&["StatefulSet"], POD, containers)
        .with(&["StatefulSet"], &["spec/volumeClaimTemplates/spec/nfs/server"])
        .under(&["CronJob"], CRON_POD, containers)
        .with(&["CronJob"], &["spec/jobTemplate/spec/template/volumes/nfs/server"])
        .under(&["DaemonSet"], POD, &POD_FIELDS)
        .with(&["Ingress"], &["spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"])
        .under(&["Job"], POD, &POD_FIELDS)
        .under(&["Pod"], "spec/", &POD_FIELDS)
        .under(&["ReplicaSet"], POD, &POD_FIELDS)
        .with(&[ANY], &["metadata/labels", "metadata/annotations"])
        .done()
}

/// Fields of a pod's spec that name a ConfigMap or a Secret, in the kinds where kustomize follows them.
fn configuration_in_pods(paths: &[&str]) -> Table {
    table()
        .under(&["/v1/Pod"], "spec/", paths)
        .under(&["PodTemplate"], "template/spec/", paths)
        .under(&["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job"], POD, paths)
        .under(&["CronJob"], CRON_POD, paths)
        .with(&["Role", "ClusterRole"], &["rules/resourceNames"])
}

/// The same for a pod's other references, which kustomize follows in a different set of kinds.
fn in_pods(path: &str) -> Table {
    table()
        .under(&["Pod"], "spec/", &[path])
        .under(&["StatefulSet", "Deployment", "ReplicationController", "Job", "DaemonSet"], POD, &[path])
        .under(&["CronJob"], CRON_POD, &[path])
}

fn config_map_references() -> Table {
    configuration_in_pods(&[
        "volumes/configMap/name",
        "volumes/projected/sources/configMap/name",
        "containers/env/valueFrom/configMapKeyRef/name",
        "containers/envFrom/configMapRef/name",
        "initContainers/env/valueFrom/configMapKeyRef/name",
        "initContainers/envFrom/configMapRef/name",
    ])
    .with(&["Node"], &["spec/configSource/configMap"])
    .with(&["Ingress"], &[r"metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap"])
}

fn secret_references() -> Table {
    const KEY_REFERENCE: &str = "containers/env/valueFrom/secretKeyRef/name";
    configuration_in_pods(&[
        "volumes/secret/secretName",
        "volumes/projected/sources/secret/name",
        KEY_REFERENCE,
        "containers/envFrom/secretRef/name",
        "initContainers/env/valueFrom/secretKeyRef/name",
        "initContainers/envFrom/secretRef/name",
        "imagePullSecrets/name",
    ])
    // Listed twice in kustomize, so the name is looked up again after it has changed.
    .with(&["Ingress", "Ingress"], &["spec/tls/secretName"])
    .under(
        &["Ingress"],
        "metadata/annotations/",
        &[
            r"ingress.kubernetes.io\/auth-secret",
            r"nginx.ingress.kubernetes.io\/auth-secret",
            r"nginx.ingress.kubernetes.io\/auth-tls-secret",
        ],
    )
    .with(&["ServiceAccount"], &["imagePullSecrets/name"])
    .under(&["StorageClass"], "parameters/", &["secretName", "adminSecretName", "userSecretName", "secretRef"])
    .under(&["serving.knative.dev/v1/Service"], POD, &[KEY_REFERENCE])
    .with(&["PersistentVolume"], &["spec/azureFile/secretName"])
}

fn service_references() -> Table {
    const WEBHOOKS: [&str; 2] = [
        "admissionregistration.k8s.io/ValidatingWebhookConfiguration",
        "admissionregistration.k8s.io/MutatingWebhookConfiguration",
    ];
    table()
        .with(&["apps/StatefulSet"], &["spec/serviceName"])
        .under(&["Ingress"], "spec/rules/http/paths/backend/", &["serviceName", "service/name"])
        .with(&["Ingress"], &["spec/backend/serviceName", "spec/defaultBackend/service/name"])
        .with(&["apiregistration.k8s.io/APIService"], &["spec/service/name"])
        .with(&WEBHOOKS, &["webhooks/clientConfig/service"])
}

fn name_references() -> Vec<NameReference> {
    let scaled = |kind| table().with(&["HorizontalPodAutoscaler"], &["spec/scaleTargetRef/name"]).naming(kind);
    vec![
        table()
            .with(&["PersistentVolume", "PersistentVolumeClaim"], &["spec/storageClassName"])
            .with(&["StatefulSet"], &["spec/volumeClaimTemplates/spec/storageClassName"])
            .naming("storage.k8s.io/v1/StorageClass"),
        in_pods("serviceAccountName").with(&RBAC_BINDINGS, &["subjects"]).naming("/v1/ServiceAccount"),
        table().with(&RBAC_BINDINGS[..1], &["roleRef/name"]).naming("rbac.authorization.k8s.io/Role"),
        table().with(&RBAC_BINDINGS, &["roleRef/name"]).naming("rbac.authorization.k8s.io/ClusterRole"),
        config_map_references().naming("/v1/ConfigMap"),
        secret_references().naming("/v1/Secret"),
        service_references().naming("/v1/Service"),
        in_pods("priorityClassName").naming("scheduling.k8s.io/v1/PriorityClass"),
        table()
            .with(&["PersistentVolumeClaim"], &["spec/volumeName"])
            .with(&["ClusterRole"], &["rules/resourceNames"])
            .naming("/v1/PersistentVolume"),
        in_pods("volumes/persistentVolumeClaim/claimName").naming("/v1/PersistentVolumeClaim"),
        scaled("Deployment"),
        scaled("StatefulSet"),
        table()
            .with(&["admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding"], &["spec/policyName"])
            .naming("admissionregistration.k8s.io/ValidatingAdmissionPolicy"),
        // kustomize also lists IngressClass, under a group that no object can have.
        scaled("ReplicaSet"),
        scaled("ReplicationController"),
    ]
}
