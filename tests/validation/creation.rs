use serde_json::Value;

use crate::support::testdata;
use crate::{briefly, object, pod, report, tree};

fn findings(version: &str, object: &str) -> Vec<Value> {
    report(&tree(object), &["--kube-version", version])
}

#[track_caller]
fn gives(version: &str, object: &str, expected: &[&str]) {
    assert_eq!(briefly(&findings(version, object)), expected, "{object}");
}

#[track_caller]
fn hints(version: &str, object: &str, hint: &str) {
    let found = findings(version, object);
    assert!(found.len() == 1 && found[0]["help"][0].as_str().unwrap().contains(hint), "{found:#?}");
}

#[test]
fn valid_objects_pass() {
    let objects = std::fs::read_to_string(testdata("validation/valid.yaml")).unwrap();
    for version in ["1.34", "1.35", "1.36", "1.37"] {
        gives(version, &objects, &[]);
    }
}

#[test]
fn hints_say_what_to_write() {
    hints("1.34", &pod("envfrom: []", ""), "`envFrom`");
    hints("1.34", &pod("limits: {cpu: 1}", ""), "`resources` has a field of this name");
    hints("1.34", &pod("hostNetwork: true", ""), "`spec` has a field of this name");
    hints("1.34", &pod("imagePullPolicy: always", ""), "`Always`");
    hints("1.34", &pod("env: [{name: A, value: 1}]", ""), "in quotes");
    hints("1.34", &pod("volumeMounts: [{name: dat, mountPath: /a}]", "volumes: [{name: data}]"), "`data`");
    hints("1.31", &pod("", "resources: {}"), "came in Kubernetes 1.32");
    hints("1.34", &object("batch/v1beta1", "CronJob", ""), "`batch/v1`");
    hints("1.34", &object("v1", "Configmap", ""), "`ConfigMap`");
    hints("1.34", &object("v1", "Pod", ""), "`containers`");
}

#[test]
fn a_slip_is_told_once() {
    gives("1.34", &object("v1", "Pod", "spec: {container: []}"), &["unexpected-field spec.container"]);
    let mounted = pod("volumeMounts: [{name: data, mountPath: /a}]", "volumes: {name: data}");
    gives("1.34", &mounted, &["wrong-type spec.volumes"]);
}

#[test]
fn faults_of_the_schema_do_not_hide_others() {
    let faults = ["invalid-value spec.hostname", "wrong-type spec.containers[0].args"];
    gives("1.34", &pod("args: run", "hostname: a_b"), &faults);
}

#[test]
fn releases_differ() {
    let variable = pod("env: [{name: 1st, value: a}]", "");
    gives("1.31", &variable, &["invalid-value spec.containers[0].env[0].name"]);
    gives("1.32", &variable, &[]);
    let restarting = pod("restartPolicy: Never", "");
    gives("1.33", &restarting, &["invalid-value spec.containers[0].restartPolicy"]);
    gives("1.34", &restarting, &[]);
    let level =
        object("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "spec: {priorityLevelConfiguration: {name: a}}");
    gives("1.31", &level, &[]);
    gives("1.32", &level, &["api-not-served apiVersion"]);
    let class = object("storage.k8s.io/v1beta1", "VolumeAttributesClass", "driverName: a\nparameters: {a: b}");
    gives("1.32", &class, &["may-be-refused apiVersion"]);
    let toleration = pod("", "tolerations: [{key: a, operator: Gt, value: '5'}]");
    gives("1.34", &toleration, &["invalid-value spec.tolerations[0].operator"]);
    gives("1.35", &toleration, &["may-be-refused spec.tolerations[0].operator"]);
}

#[test]
fn what_a_later_step_fills_in_is_a_warning() {
    for placeholder in ["${PORT}", "$(PORT)", "$PORT", "{{ port }}", "<path:shop#port>"] {
        let port = pod(&format!("ports: [{{containerPort: '{placeholder}'}}]"), "");
        gives("1.34", &port, &["placeholder spec.containers[0].ports[0].containerPort"]);
    }
    let mounted = pod("volumeMounts: [{name: data, mountPath: /a}]", "volumes: [{name: '${NAME}'}]");
    gives(
        "1.34",
        &mounted,
        &["placeholder spec.containers[0].volumeMounts[0].name", "placeholder spec.volumes[0].name"],
    );
    let encrypted = "type: kubernetes.io/dockerconfigjson\ndata: {.dockerconfigjson: 'ENC[AES256_GCM,data:a]'}";
    gives("1.34", &object("v1", "Secret", encrypted), &["ciphertext data[.dockerconfigjson]"]);
    gives("1.34", &object("v1", "Secret", &format!("{encrypted}\nsops: {{mac: a}}")), &["ciphertext sops"]);
}

#[test]
fn a_placeholder_excuses_only_what_it_can_mend() {
    let both = pod("env: [{name: A, value: '${A}', valueFrom: {fieldRef: {fieldPath: metadata.name}}}]", "");
    gives("1.34", &both, &["conflicting-fields spec.containers[0].env[0].valueFrom"]);
}

#[test]
fn what_depends_on_the_cluster_is_a_warning() {
    gives("1.34", &pod("env: [{name: A}, {name: A}]", ""), &["may-be-refused spec.containers[0].env[1].name"]);
    let service = object("v1", "Service", "spec: {type: NodePort, ports: [{port: 80, nodePort: 8080}]}");
    gives("1.34", &service, &["may-be-refused spec.ports[0].nodePort"]);
}

#[test]
fn schedules_and_zones() {
    let job = |rest: &str| {
        let template = "{spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
        object("batch/v1", "CronJob", &format!("spec: {{jobTemplate: {template}, {rest}}}"))
    };
    for schedule in ["0 0 ? * sun", "@every 90m", "1-5/2,7 * * DEC *"] {
        gives("1.34", &job(&format!("schedule: '{schedule}', timeZone: US/Eastern")), &[]);
    }
    for schedule in
        ["60 * * * *", "*/0 * * * *", "5-1 * * * *", "0 0 L * *", "@reboot", "@every 1d", "TZ=UTC 0 0 * * *"]
    {
        gives("1.34", &job(&format!("schedule: '{schedule}'")), &["invalid-value spec.schedule"]);
    }
    hints("1.34", &job("schedule: '@daily', timeZone: Europe/Lisboa"), "`Europe/Lisbon`");
}

#[test]
fn messages_hold_no_value_of_a_secret() {
    let data = "type: kubernetes.io/dockercfg\ndata: {a: swordfish}\nstringData: {b: 736451, .dockercfg: swordfish}";
    let found = findings("1.34", &object("v1", "Secret", data));
    let text = Value::from(found.clone()).to_string();
    assert!(found.len() == 3 && !text.contains("swordfish") && !text.contains("736451"), "{text}");
}

#[test]
fn a_schema_may_be_deep() {
    let depth = 200;
    let schema = format!("{}{{}}{}", "{type: array, items: ".repeat(depth), "}".repeat(depth));
    let version = format!(
        "{{name: v1, storage: true, schema: {{openAPIV3Schema: {{type: object, properties: {{a: {schema}}}}}}}}}"
    );
    let spec = format!("spec: {{group: a.b, scope: Cluster, names: {{kind: A, plural: as}}, versions: [{version}]}}");
    let definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &spec).replace("one", "as.a.b");
    let found = briefly(&findings("1.34", &definition));
    assert!(found.len() == 1 && found[0].ends_with(".items.items.type"), "{found:?}");
}

#[test]
fn a_schema_may_have_unknown_keywords_only_below_items() {
    let definition = |property: &str| {
        let schema = format!("{{openAPIV3Schema: {{type: object, properties: {{a: {property}}}}}}}");
        let rest = "group: a.b, scope: Cluster, names: {kind: A, plural: as}";
        let spec = format!("spec: {{{rest}, versions: [{{name: v1, storage: true, schema: {schema}}}]}}");
        object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &spec).replace("one", "as.a.b")
    };
    gives("1.34", &definition("{type: array, items: {type: string, const: a}}"), &[]);
    let fault = "unexpected-field spec.versions[0].schema.openAPIV3Schema.properties[a].const";
    gives("1.34", &definition("{type: string, const: a}"), &[fault]);
}

#[test]
fn a_profile_s_annotation_and_field_must_agree() {
    for (key, field) in [
        ("container.apparmor.security.beta.kubernetes.io/main", "appArmorProfile"),
        ("container.seccomp.security.alpha.kubernetes.io/main", "seccompProfile"),
    ] {
        let annotated = |value: &str| {
            pod(&format!("securityContext: {{{field}: {{type: RuntimeDefault}}}}"), "")
                .replace("name: one", &format!("name: one, annotations: {{{key}: {value}}}"))
        };
        gives("1.34", &annotated("runtime/default"), &[]);
        gives("1.34", &annotated("unconfined"), &[&format!("conflicting-fields metadata.annotations[{key}]")]);
    }
}

#[test]
fn a_binary_divisor_needs_its_suffix() {
    let divided = |divisor: &str| {
        let reference = format!("{{resource: limits.memory, divisor: {divisor}}}");
        pod(&format!("env: [{{name: A, valueFrom: {{resourceFieldRef: {reference}}}}}]"), "")
    };
    ["1Mi", "1024Ki", "1000"].iter().for_each(|divisor| gives("1.34", &divided(divisor), &[]));
    gives("1.34", &divided("1048576"), &["invalid-value spec.containers[0].env[0].valueFrom.resourceFieldRef.divisor"]);
}
