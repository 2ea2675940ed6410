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

#[test]
fn kinds_and_fields_are_taken_as_kubectl_and_json_patches_write_them() {
    let others = "{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web}}\n---
{apiVersion: v1, kind: Service, metadata: {name: web, labels: {a.io/b: c, '80': d}}, spec: {ports: [{port: 80}]}}\n---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: web}}\n---
{apiVersion: shop.io/v1, kind: Goose, metadata: {name: web}}\n---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: geese.shop.io}
spec: {names: {kind: Goose, plural: geese, shortNames: [gs]}}";
    let tree =
        Tree::new(&[("kustomization.yaml", "resources: [a.yaml, b.yaml]"), ("a.yaml", BASE), ("b.yaml", others)]);
    for (names, version) in [
        ("deploy DEPLOYMENTS Deployment.apps deployments.v1.apps", "apps/v1"),
        ("svc service services.v1.", "v1"),
        ("service.serving services.serving.knative.dev", "serving.knative.dev/v1"),
        ("netpol networkpolicies", "networking.k8s.io/v1"),
        ("gs geese.shop.io", "shop.io/v1"),
    ] {
        for name in names.split(' ') {
            let shown = tree.krmfn(&["explain", ".", &format!("{name}/web"), "apiVersion"]).success();
            assert!(shown.ends_with(&format!("\"{version}\"\n")), "{name}: {shown}");
        }
    }
    assert!(tree.krmfn(&["explain", ".", "deploy.batch/web"]).failure().contains("`Deployment.apps/web`"));
    assert!(tree.krmfn(&["explain", ".", "svc/web", "/metadata/labels/a.io/b"]).failure().contains("`a.io~1b`"));
    for (field, value) in [
        ("/metadata/labels/a.io~1b", "\"c\""),
        ("/metadata/labels/80", "\"d\""),
        ("/spec/ports/0/port", "80"),
        ("/spec/ports/-/port", "80"),
        ("{.spec.ports[0].port}", "80"),
        (".spec.ports[*].port", "80"),
    ] {
        let shown = tree.krmfn(&["explain", ".", "svc/web", field]).success();
        assert!(shown.ends_with(&format!("b.yaml:3  resources  {value}\n")), "{field}: {shown}");
    }
}

#[test]
fn each_match_of_a_pattern_has_its_own_writes() {
    let tree = tree();
    let ask =
        |field, flags: &[&str]| tree.krmfn(&[&["explain", "prod", "deploy/web", field], flags].concat()).success();
    let images = ask("spec.template.spec.containers.*.image", &[]);
    assert_eq!(ask("spec.template.spec.containers.[name=.*r].image", &[]), images);
    insta::assert_snapshot!(images);
    let document: Value = serde_json::from_str(&ask("/spec/template/spec/containers/*/image", &["--json"])).unwrap();
    assert_eq!(document["writes"][0]["field"], "spec.template.spec.containers.[name=proxy].image");
}

#[test]
fn a_shared_patch_names_who_applied_it_and_no_bookkeeping_is_shown() {
    let patch = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {level: debug}}";
    let tree = Tree::new(&[
        ("base/kustomization.yaml", "resources: [c.yaml]\npatchesStrategicMerge: [../shared/patch.yaml]"),
        ("base/c.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n  annotations: {port: 80}\ndata: {level: info}"),
        ("shared/patch.yaml", patch),
        ("shared/quiet.yaml", "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: q}\npath: shared/quiet.json\ntarget: {name: c}"),
        ("shared/quiet.json", r#"[{"op": "replace", "path": "/data/level", "value": "error"}]"#),
        (
            "same.yaml",
            "{apiVersion: x/v1, kind: Same, metadata: {name: s, annotations: {config.kubernetes.io/function: 'exec: {path: ./same}'}}}",
        ),
        (
            "kustomization.yaml",
            "resources: [base]\nbuildMetadata: [originAnnotations]\ntransformers:\n- shared/quiet.yaml\n- same.yaml\npatches:
- {patch: '[{\"op\": \"add\", \"path\": \"/data/level\", \"value\": \"warn\"}]', target: {name: c}}
- {path: shared/patch.yaml, target: {name: c}, options: {allowNameChange: true}}",
        ),
    ]);
    tree.write_executable("same", "#!/bin/sh\ncat\n");
    let flags = ["--load-restrictor=LoadRestrictionsNone", "--enable-alpha-plugins", "--enable-exec"];
    let ask = |field: &[&str]| tree.krmfn(&[&["explain", ".", "cm/c"], field, &flags].concat()).success();
    let document: Value = serde_json::from_str(&ask(&["data.level", "--json"])).unwrap();
    assert_eq!(document["writes"][1]["appliedIn"], json!({"file": "base/kustomization.yaml", "line": 2}));
    insta::assert_snapshot!([&["data.level"][..], &["metadata.annotations"], &[]].map(ask).concat());
}

#[test]
fn a_column_counts_characters_however_long_the_line() {
    let before = format!(r#"{{"kind": "A", "metadata": {{"name": "a"}}, "text": "{}", "version": "#, "é€a".repeat(300));
    let tree = Tree::new(&[("kustomization.yaml", "resources: [a.json]"), ("a.json", &format!("# é\n{before}1.10}}"))]);
    let warning: Value = serde_json::from_str(&tree.krmfn(&["build", "--error-format=json"]).stderr).unwrap();
    let (place, column) = (&warning["locations"][0], before.chars().count() + 1);
    assert_eq!([&place["line"], &place["column"], &place["endColumn"]], [2, column, column + 4]);
}

#[test]
fn in_a_long_row_of_patches_each_key_is_laid_to_its_own() {
    let header = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: ";
    let keys: String = (0..100).map(|number| format!("k{number}: old, ")).collect();
    // The patch on each line changes, adds or removes the key with that number.
    let patch = |line: usize| {
        let entry = [format!("k{line}: new"), format!("added{line}: new"), format!("k{line}: null")];
        format!("- patch: '{header}{{{}}}}}'\n", entry[line % 3])
    };
    let patches: String = (3..80).map(patch).collect();
    let tree = Tree::new(&[
        ("kustomization.yaml", &format!("resources: [c.yaml]\npatches:\n{patches}")),
        ("c.yaml", &format!("{header}{{{keys}}}}}")),
    ]);
    let document: Value = serde_json::from_str(&tree.krmfn(&["explain", ".", "cm/c", "--json"]).success()).unwrap();
    let mut text = String::new();
    for line in document["lines"].as_array().unwrap() {
        let own = line["text"].as_str().unwrap();
        let is_patched = own.ends_with(": new");
        assert_eq!(line["by"], if is_patched { "patches" } else { "resources" }, "{line}");
        assert!(!is_patched || own.trim_start_matches(|it: char| !it.is_numeric()) == format!("{}: new", line["line"]));
        text += &format!("{own}\n");
    }
    assert_eq!(text, tree.krmfn(&["build"]).success());
}
