//! `edit fix --vars`. The plain `edit fix` is among the random edits.

use crate::support::Tree;
use crate::{FILE, krmfn, kustomize};

const VARS: &str = "vars:
- name: HOST
  objref: {apiVersion: v1, kind: Service, name: db}
- name: ZONE
  objref: {apiVersion: v1, kind: Service, name: db}
  fieldref: {fieldpath: metadata.labels.zone}
";

fn tree(arguments: &str, more: &str) -> Tree {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: a # ours\n    args:";
    Tree::new(&[
        (FILE, &format!("resources: [base, service.yaml]\nnamePrefix: a-\n{VARS}{more}")),
        (
            "service.yaml",
            "apiVersion: v1\nkind: Service\nmetadata: {name: db, labels: {zone: east}}\nspec: {ports: [{name: sql}]}\n",
        ),
        ("base/kustomization.yaml", "resources: [pod.yaml]\n"),
        ("base/pod.yaml", &format!("{pod} {arguments}\n")),
        (
            "patch.yaml",
            "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n  annotations: {example.com/host: $(HOST)}\n",
        ),
    ])
}

#[test]
fn converts_as_kustomize_does() {
    let make = || {
        tree("[$(HOST), --zone=$(ZONE), $(HOST)/a/$(ZONE)/b]", "patches:\n- {path: patch.yaml, target: {kind: Pod}}\n")
    };
    let (ours, theirs) = (make(), make());
    let before = kustomize(&ours, "build").success();
    assert_eq!(krmfn(&ours, "edit fix --vars").success(), kustomize(&theirs, "edit fix --vars").success());
    assert!(!ours.read(FILE).contains("vars"));
    for file in ["base/pod.yaml", "patch.yaml"] {
        assert_eq!(ours.read(file), theirs.read(file));
    }
    assert_eq!(kustomize(&ours, "build").success(), before);
}

#[test]
fn keeps_the_build_where_kustomizes_conversion_does_not() {
    let more = "- name: PORT
  objref: {apiVersion: v1, kind: Service, name: db}
  fieldref: {fieldpath: 'spec.ports[0].name'}
patchesStrategicMerge: [patch.yaml]
replacements:
- source: {kind: Service}
  targets: [{select: {kind: Pod}, fieldPaths: [spec.containers.0.name]}]
";
    let tree = tree("[$(PORT)]", more);
    let before = kustomize(&tree, "build").success();
    let run = krmfn(&tree, "edit fix --vars");
    assert!(run.stderr.contains("uses `$(ZONE)`"), "{}", run.stderr);
    assert!(!run.success().contains("Warning"));
    assert_eq!(kustomize(&tree, "build").success(), before);
}

#[test]
fn a_var_that_cannot_be_converted_changes_no_file() {
    let tree = tree("[$(HOST), a=$(ZONE)/b]", "");
    let before = [tree.read(FILE), tree.read("base/pod.yaml")];
    assert!(krmfn(&tree, "edit fix --vars").failure().contains("base/pod.yaml:7"));
    assert_eq!([tree.read(FILE), tree.read("base/pod.yaml")], before);
}
