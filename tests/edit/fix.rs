//! `edit fix`. It is among the random edits too.

use crate::support::{KRMFN, Tree, run};
use crate::{FILE, krmfn, kustomize};

const SAME: &str = "The build is the same.\n";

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
    let report = "Fixed fields:\n  vars -> replacements\nRewritten files:\n  base/pod.yaml\n  patch.yaml\n";
    assert_eq!(krmfn(&ours, "edit fix --vars").success(), format!("{report}{SAME}"));
    kustomize(&theirs, "edit fix --vars").success();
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
    assert!(run.success().ends_with(SAME));
    assert!(tree.read(FILE).contains("name: ZONE") && !tree.read(FILE).contains("name: HOST"));
    assert_eq!(kustomize(&tree, "build").success(), before);
}

#[test]
fn a_var_that_cannot_be_converted_changes_no_file() {
    let tree = tree("[$(HOST), a=$(ZONE)/b]", "");
    let before = [tree.read(FILE), tree.read("base/pod.yaml")];
    assert!(krmfn(&tree, "edit fix --vars").failure().contains("base/pod.yaml:7"));
    assert_eq!([tree.read(FILE), tree.read("base/pod.yaml")], before);
}

#[test]
fn a_base_outside_the_folder_is_left_for_the_other_overlays() {
    let tree = tree("[--host=$(HOST)]", "");
    let overlay = format!("resources: [../base, ../db]\n{}", VARS.split("- name: ZONE").next().unwrap());
    tree.write("db/kustomization.yaml", "resources: [service.yaml]");
    tree.write("db/service.yaml", tree.read("service.yaml"));
    tree.write("one/kustomization.yaml", &overlay);
    let (pod, before) = (tree.read("base/pod.yaml"), kustomize(&tree, "build one").success());
    let report = run(tree.command(KRMFN).current_dir(tree.path("one")).args(["edit", "fix", "--vars"])).success();
    assert_eq!(report, format!("Fixed fields:\n  vars -> replacements\n{SAME}"));
    assert_eq!((tree.read("base/pod.yaml"), kustomize(&tree, "build one").success()), (pod, before));
}

const WEB: &str =
    "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  labels: {tier: front}\nspec:\n  replicas: 1\n";

fn json_patch(field: &str, path: &str) -> String {
    let operation = format!("[{{\"op\": \"replace\", \"path\": \"{path}\", \"value\": \"5\"}}]");
    format!("{field}:\n- target: {{kind: Deployment, name: web}}\n  patch: '{operation}'\n")
}

/// Each case is run in `own`, which `user` lists as a Component.
#[test]
fn says_what_it_fixed_or_why_it_may_not() {
    let web = "resources: [web.yaml]\n";
    let late_label =
        format!("commonLabels: {{tier: back}}\n{}", json_patch("patchesJson6902", "/metadata/labels/tier"));
    let outside = "resources: [../user/web.yaml]\n";
    let cases = [
        (format!("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n{web}"), ""),
        (web.to_owned(), ""),
        (
            "bases: [web.yaml]\nvars: [{name: A, objref: {apiVersion: apps/v1, kind: Deployment, name: web}}]"
                .to_owned(),
            "",
        ),
        (format!("{web}{}patchesStrategicMerge: [three.yaml] # first\n", json_patch("patches", "/spec/replicas")), ""),
        (format!("{web}{late_label}"), ""),
        (format!("{web}{late_label}"), "--no-verify"),
        (format!("{web}patchesStrategicMerge: [null.yaml]"), ""),
        (format!("{web}commonLabels: {{a: b}}\n{}", json_patch("patchesJson6902", "/spec/selector/matchLabels/a")), ""),
        (format!("{outside}patchesStrategicMerge: [three.yaml]"), ""),
        (format!("{outside}patchesStrategicMerge: [null.yaml]"), ""),
        (format!("{outside}patchesStrategicMerge: [three.yaml]"), "--load-restrictor LoadRestrictionsNone"),
        ("kind: Component\npatchesStrategicMerge: [three.yaml]".to_owned(), ""),
        ("kind: Component\npatchesStrategicMerge: [three.yaml]".to_owned(), "--verify ../user"),
        (format!("kind: Component\n{late_label}"), ""),
        (format!("kind: Component\n{late_label}"), "--verify ../user"),
    ];
    let said = |(kustomization, flags): (String, &str)| {
        let tree = Tree::new(&[
            ("own/kustomization.yaml", &kustomization),
            ("own/web.yaml", WEB),
            ("own/three.yaml", &WEB.replace('1', "3").replace("v3", "v1")),
            ("own/null.yaml", &WEB.replace("front", "null")),
            ("user/kustomization.yaml", "resources: [web.yaml]\ncomponents: [../own]"),
            ("user/web.yaml", WEB),
        ]);
        let run =
            run(tree.command(KRMFN).current_dir(tree.path("own")).args(["edit", "fix"]).args(flags.split_whitespace()));
        let after = tree.read("own/kustomization.yaml");
        assert!(run.code == 0 || (run.code == 1 && run.stdout.is_empty() && after == kustomization), "{kustomization}");
        let result = if run.code == 0 { after } else { String::new() };
        format!(
            "=== edit fix {flags}\n{}\n---\n{}{}{}\n\n",
            kustomization.trim(),
            run.stderr,
            run.stdout,
            result.trim()
        )
    };
    insta::assert_snapshot!(cases.map(said).concat());
}

#[test]
fn compares_builds_that_need_a_chart_or_a_program() {
    let function = "{apiVersion: x/v1, kind: Same, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: ./same}'}}}";
    let tree = Tree::new(&[
        (FILE, "helmCharts: [{name: web}]\ntransformers: [same.yaml]\ncommonLabels: {a: b}\n"),
        ("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
        ("charts/web/templates/a.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ntype: a{{ randAlpha 9 }}"),
        ("same.yaml", function),
    ]);
    tree.write_executable("same", "#!/bin/sh\ncat\n");
    let report = krmfn(&tree, "edit fix --enable-helm --enable-alpha-plugins --enable-exec").success();
    assert_eq!(report, format!("Fixed fields:\n  commonLabels -> labels\n{SAME}"));
}

#[test]
fn compares_the_overlays_in_its_repository() {
    let with_vars = format!("resources: [all.yaml]\n{}", VARS.split("- name: ZONE").next().unwrap());
    let all = "apiVersion: v1\nkind: Service\nmetadata: {name: db}\n---\n\
        apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: a\n    args: [$(HOST)]\n";
    let plain = "bases: [all.yaml]\n";
    for (base, overlay, flags, code, said) in [
        (&*with_vars, "namePrefix: prod-", "", 1, "would change the build of `../prod`"),
        (&with_vars, "namePrefix: prod-", "--verify ../dev", 0, SAME),
        (&with_vars, "namespace: prod", "", 0, "the same: 2 of 2"),
        (&with_vars, "helmCharts: [{name: web}]", "", 1, "that of `../prod` cannot be compared"),
        (plain, "helmCharts: [{name: web}]", "", 0, "the same: 1 of 2"),
    ] {
        let tree = Tree::new(&[
            ("base/kustomization.yaml", base),
            ("base/all.yaml", all),
            ("dev/kustomization.yaml", "resources: [../base]"),
            ("prod/kustomization.yaml", &format!("resources: [../dev]\n{overlay}")),
        ]);
        run(tree.command("git").args(["init", "--quiet"])).success();
        let arguments = ["edit", "fix", "--vars"].into_iter().chain(flags.split_whitespace());
        let run = run(tree.command(KRMFN).current_dir(tree.path("base")).args(arguments));
        assert!(run.code == code && format!("{}{}", run.stdout, run.stderr).contains(said), "{overlay}: {run:?}");
        assert_eq!(tree.read("base/kustomization.yaml") == base, code == 1);
    }
}
