use crate::support::run;
use crate::{briefly, object, pod, report, tree};

#[track_caller]
fn changing(before: &str, from: &str, to: &str, expected: &[&str]) {
    assert!(before.contains(from));
    let tree = tree(before);
    for step in ["init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m before"] {
        run(tree.command("git").args(step.split(' '))).success();
    }
    tree.write("object.yaml", before.replace(from, to));
    assert_eq!(briefly(&report(&tree, &["--base", "HEAD", "--kube-version", "1.34"])), expected, "{to}");
}

#[test]
fn the_innermost_change_is_named() {
    let before = pod("env: [{name: A, value: b}]", "");
    changing(&before, "value: b", "value: c", &["immutable-field spec.containers[0].env[0].value"]);
    changing(&before, "image: main", "image: main:2", &[]);
}

#[test]
fn values_are_compared_as_the_server_holds_them() {
    let before = pod("resources: {limits: {memory: 1Gi}}, securityContext: {runAsUser: 1}", "");
    changing(&before, "1Gi", "1024Mi", &[]);
    changing(&before, "image: main", "image: main, tty: false, terminationMessagePolicy: File", &[]);
    changing(&before, "limits: ", "requests: {memory: 1Gi}, limits: ", &[]);
    let field = "immutable-field spec.containers[0].securityContext.privileged";
    changing(&before, "runAsUser: 1", "runAsUser: 1, privileged: false", &[field]);
}

#[test]
fn a_suspended_job_may_move() {
    let pods = "{restartPolicy: Never, nodeSelector: {zone: a}, containers: [{name: a, image: a}]}";
    let job = |suspend| object("batch/v1", "Job", &format!("spec: {{suspend: {suspend}, template: {{spec: {pods}}}}}"));
    changing(&job(true), "zone: a", "zone: b", &[]);
    changing(&job(true), "image: a", "image: b", &["immutable-field spec.template.spec.containers[0].image"]);
    changing(&job(false), "zone: a", "zone: b", &["immutable-field spec.template.spec.nodeSelector[zone]"]);
}

#[test]
fn what_the_cluster_has_filled_in_is_not_known() {
    let claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    let claim = object("v1", "PersistentVolumeClaim", claim);
    changing(&claim, "spec: {", "spec: {storageClassName: fast, ", &["may-be-refused spec.storageClassName"]);
    let source = "dataSource: {kind: PersistentVolumeClaim, name: a}, ";
    let copy = claim.replace("spec: {", &format!("spec: {{{source}"));
    changing(&copy, source, "", &[]);
    changing(&copy, "name: a}", "name: b}", &["immutable-field spec.dataSource.name"]);
    changing(&claim, "1Gi", "1G", &["immutable-field spec.resources.requests[storage]"]);
    changing(&claim, "1Gi", "'${SIZE}'", &["placeholder spec.resources.requests[storage]"]);
}

#[test]
fn what_only_a_new_object_is_refused_for_is_a_warning() {
    let spec = "type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 31000";
    let local = object("v1", "Service", &format!("spec: {{ports: [{{port: 80}}], {spec}}}"));
    changing(&local, "Local", "Cluster", &["may-be-refused spec.healthCheckNodePort"]);
    let other_port = "Cluster, healthCheckNodePort: 31001";
    let refused = ["conflicting-fields spec.healthCheckNodePort", "immutable-field spec.healthCheckNodePort"];
    changing(&local, "Local, healthCheckNodePort: 31000", other_port, &refused);

    let exposed = object("v1", "Service", "spec: {type: NodePort, ports: [{port: 80, nodePort: 31000}]}");
    changing(&exposed, "type: NodePort", "type: ClusterIP", &["may-be-refused spec.ports[0].nodePort"]);
    let inner = object("v1", "Service", "spec: {ports: [{port: 80}]}");
    changing(&inner, "port: 80", "port: 80, nodePort: 31000", &["conflicting-fields spec.ports[0].nodePort"]);

    let ingress = object("networking.k8s.io/v1", "Ingress", "spec: {ingressClassName: a, rules: [{host: a}]}")
        .replace("name: one", "name: one, annotations: {kubernetes.io/ingress.class: a}");
    let warning = "may-be-refused metadata.annotations[kubernetes.io/ingress.class]";
    changing(&ingress, "ingressClassName: a", "ingressClassName: b", &[warning]);
}

#[test]
fn a_claim_keeps_its_annotated_class_and_a_stateful_set_its_default_strategy() {
    let claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    let claim = object("v1", "PersistentVolumeClaim", claim)
        .replace("name: one", "name: one, annotations: {volume.beta.kubernetes.io/storage-class: slow}");
    changing(
        &claim,
        "slow",
        "fast",
        &["immutable-field metadata.annotations[volume.beta.kubernetes.io/storage-class]"],
    );
    let annotation = "volume.beta.kubernetes.io/storage-class: slow}}\nspec: {";
    let gone = "immutable-field metadata.annotations[volume.beta.kubernetes.io/storage-class]";
    changing(&claim, annotation, "}}\nspec: {", &[gone]);
    changing(&claim, annotation, "}}\nspec: {storageClassName: slow, ", &["may-be-refused spec.storageClassName"]);

    let template = "{metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}";
    let spec = format!("spec: {{replicas: 1, selector: {{matchLabels: {{a: b}}}}, template: {template}}}");
    let set = object("apps/v1", "StatefulSet", &spec);
    changing(&set, "replicas: 1", "updateStrategy: {type: OnDelete}", &["may-be-refused spec.updateStrategy.type"]);
    changing(&set.replace("replicas: 1", "updateStrategy: {type: RollingUpdate}"), "RollingUpdate", "OnDelete", &[]);
}
