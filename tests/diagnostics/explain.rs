use serde_json::{Value, json};

use crate::support::Tree;

const BASE: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  paused: true
  replicas: 1
  template:
    spec:
      containers:
      - name: server
        image: web:1
        envFrom:
        - secretRef: {name: db}
---
{apiVersion: v1, kind: Service, metadata: {name: debug}}
";

const OVERLAY: &str = "\
resources: [../base]
namePrefix: prod-
replicas:
- {name: web, count: 3}
images:
- {name: web, newTag: '2'}
- {name: web, newName: mirror/web}
secretGenerator:
- name: db
  behavior: merge
  literals:
  - password=hunter2
patches:
- path: sidecar.yaml
- target: {kind: Deployment}
  patch: |-
    - op: remove
      path: /spec/paused
- patch: '{apiVersion: v1, kind: Service, metadata: {name: debug}, $patch: delete}'
replacements:
- sourceValue: 'true'
  targets:
  - select: {kind: Deployment}
    fieldPaths: [spec.paused]
    options: {create: true}
";

const SIDECAR: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: proxy
        image: proxy:1
";

fn tree() -> Tree {
    Tree::new(&[
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\nnameSuffix: -v1\nsecretGenerator:\n- name: db\n  literals: [password=hunter1]\n",
        ),
        ("base/web.yaml", BASE),
        ("prod/kustomization.yaml", OVERLAY),
        ("prod/sidecar.yaml", SIDECAR),
    ])
}

#[test]
fn a_field_lists_each_write() {
    let tree = tree();
    let questions = [
        ["Deployment/web", "metadata.name"],
        ["deployment/prod-web-v1", "spec.replicas"],
        ["Deployment/web", "spec.paused"],
        ["Deployment/web", "spec.template.spec.containers.[name=server].image"],
        ["Deployment/web", "spec.template.spec.containers.*.name"],
        ["Deployment/web", "spec.template.spec.containers.[name=server].envFrom.0.secretRef.name"],
        ["Secret/db", "metadata.name"],
        ["Secret/db", "data.password"],
        ["Service/debug", "metadata.name"],
    ];
    insta::assert_snapshot!(
        questions.map(|[resource, field]| tree.krmfn(&["explain", "prod", resource, field]).success()).concat()
    );
}

#[test]
fn a_resource_shows_the_last_writer_of_each_line() {
    let tree = tree();
    insta::assert_snapshot!(
        ["Deployment/web", "Secret/db"].map(|resource| tree.krmfn(&["explain", "prod", resource]).success()).concat()
    );
}

#[test]
fn json_has_the_same_facts() {
    let tree = tree();
    let ask = |field: &[&str]| -> Value {
        serde_json::from_str(&tree.krmfn(&[&["explain", "--json", "prod", "Deployment/web"], field].concat()).success())
            .unwrap()
    };
    let writes = ask(&["spec.paused"]);
    assert_eq!(writes["resource"]["name"], "prod-web-v1");
    assert_eq!(
        writes["writes"][0],
        json!({"by": "resources", "file": "base/web.yaml", "line": 6, "value": true, "deleted": false})
    );
    assert_eq!(writes["writes"][1]["deleted"], true);
    let text: String = ask(&[])["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| format!("{}\n", line["text"].as_str().unwrap()))
        .collect();
    assert!(tree.krmfn(&["build", "prod"]).success().ends_with(&text));
}

#[test]
fn charts_and_functions_are_writers() {
    let tree = Tree::new(&[
        ("kustomization.yaml", "helmCharts:\n- {name: app, releaseName: demo}\ntransformers: [louder.yaml]\n"),
        ("charts/app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}"),
        ("charts/app/values.yaml", "level: info"),
        (
            "charts/app/templates/map.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  level: {{ .Values.level }}\n  other: same\n",
        ),
        (
            "louder.yaml",
            "apiVersion: x/v1\nkind: Louder\nmetadata:\n  name: l\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./louder}'\n",
        ),
    ]);
    tree.write_executable("louder", "#!/bin/sh\nsed s/info/debug/\n");
    let ask = |field| {
        tree.krmfn(&["explain", ".", "ConfigMap/c", field, "--enable-alpha-plugins", "--enable-exec"]).success()
    };
    insta::assert_snapshot!(ask("data.level") + &ask("data.other"));
}

#[test]
fn no_copy_of_a_secrets_values_is_shown() {
    let secret = "kind: Secret\nstringData: [K=hunter2]\nmetadata:\n  name: db\n  \
                  annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}";
    let tree = Tree::new(&[("kustomization.yaml", "resources: [db.yaml]"), ("db.yaml", secret)]);
    for field in [&[][..], &["metadata.annotations"], &["stringData"]] {
        let shown = tree.krmfn(&[&["explain", ".", "Secret/db"], field].concat()).success();
        assert!(shown.contains("(hidden)") && !shown.contains("hunter2"), "{shown}");
    }
}
