//! Which line a finding points at.

use crate::support::tool;
use crate::{NOTHING, WEB, list, shop};

const PATCH: &str =
    "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers:\n";

#[test]
fn a_fault_in_a_base_is_one_finding_with_all_its_units() {
    let tree = shop();
    assert_eq!(tree.findings(""), NOTHING);
    tree.edit("base/web.yaml", "replicas: 2", "replicas: -2");
    assert_eq!(tree.findings(""), ["invalid-value base/web.yaml:6"]);
    let finding = &tree.report("")["findings"][0];
    assert_eq!((list(&finding["units"]).len(), list(&finding["objects"]).len()), (2, 2));
}

#[test]
fn a_prefix_is_blamed_only_if_it_spoils_the_name() {
    let tree = shop();
    tree.edit("base/web.yaml", "  name: web", "  name: my_web");
    assert_eq!(tree.findings(""), ["invalid-value base/web.yaml:4"]);
    tree.write("base/web.yaml", WEB);
    tree.edit("prod/kustomization.yaml", "prod-", "Prod-\nnameSuffix: -new");
    assert_eq!(tree.findings(""), ["invalid-value prod/kustomization.yaml:2"]);
}

#[test]
fn of_two_bad_values_the_one_that_is_deployed_is_blamed() {
    let tree = shop();
    tree.edit("base/web.yaml", "replicas: 2", "replicas: -2");
    tree.append("prod/kustomization.yaml", "replicas:\n- {name: web, count: -3}\n");
    assert_eq!(tree.findings("prod"), ["invalid-value prod/kustomization.yaml:4"]);
}

#[test]
fn two_sound_files_that_make_a_bad_object_are_both_shown() {
    let tree = shop();
    tree.append("prod/kustomization.yaml", "patches: [{path: patch.yaml}]\n");
    let from_secret = "      - name: web\n        env:\n        - name: MODE\n          valueFrom: {secretKeyRef: {name: a, key: b}}\n";
    tree.write("prod/patch.yaml", PATCH.to_owned() + from_secret);
    assert_eq!(tree.findings(""), ["conflicting-fields prod/patch.yaml:11 base/web.yaml:18"]);
    tree.write("prod/patch.yaml", PATCH.to_owned() + "      - name: webb\n        args: [-v]\n");
    assert_eq!(tree.findings(""), ["missing-field prod/patch.yaml:8 base/web.yaml:1"]);
}

#[test]
fn a_patch_that_removes_a_field_is_blamed() {
    let tree = shop();
    let patch = "patches:\n- target: {kind: Deployment}\n  patch: '[{\"op\": \"remove\", \"path\": \"/spec/template/spec/containers/0/image\"}]'\n";
    tree.append("prod/kustomization.yaml", patch);
    assert_eq!(tree.findings(""), ["missing-field prod/kustomization.yaml:4 base/web.yaml:14"]);
}

#[test]
fn a_generator_is_blamed_at_its_literal() {
    let tree = shop();
    tree.append(
        "base/kustomization.yaml",
        "configMapGenerator:\n- name: settings\n  literals:\n  - good=1\n  - not good=2\n",
    );
    assert_eq!(tree.findings(""), ["invalid-value base/kustomization.yaml:6"]);
}

#[test]
fn a_chart_is_blamed_at_its_template() {
    let tree = shop();
    tree.write("app/kustomization.yaml", "helmCharts:\n- {name: web, releaseName: web}\n");
    tree.write("app/charts/web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
    tree.write("app/charts/web/values.yaml", "variable: A=B\n");
    let template = WEB.replace("name: MODE", "name: {{ .Values.variable }}");
    tree.write("app/charts/web/templates/web.yaml", format!("{{{{- /* Two\nlines */ -}}}}\n{template}"));
    let words = format!("app --enable-helm --helm-command {}", tool("helm").display());
    assert_eq!(tree.findings(&words), ["invalid-value app/charts/web/templates/web.yaml:19"]);
}

#[test]
fn an_object_that_is_bad_throughout_is_cut_short() {
    let tree = shop();
    tree.append("base/web.yaml", &(0..3000).map(|number| format!("field{number}: 1\n")).collect::<String>());
    let report = tree.report("");
    assert_eq!(list(&report["findings"]).len(), 100);
    assert_eq!(report["findings"][99]["help"][0], "the object has 2900 more findings, which are not shown");
}

#[test]
fn overlays_that_each_remove_a_field_are_each_blamed() {
    let tree = shop();
    for name in ["dev", "prod"] {
        tree.append(&format!("{name}/kustomization.yaml"), "patches: [{path: patch.yaml}]\n");
        tree.write(&format!("{name}/patch.yaml"), PATCH.to_owned() + "      - {name: web, image: null}\n");
    }
    tree.write("canary/kustomization.yaml", "resources: [../prod]\n");
    tree.write("stable/kustomization.yaml", "resources: [../prod]\n");
    let expected = ["dev", "prod"].map(|name| format!("missing-field {name}/patch.yaml:1 base/web.yaml:14"));
    assert_eq!(tree.findings(""), expected);
}

#[test]
fn a_block_that_conflicts_is_shown_at_its_name() {
    let tree = shop();
    tree.append("base/web.yaml", "        livenessProbe:\n          httpGet:\n            port: 80\n");
    tree.append("prod/kustomization.yaml", "patches: [{path: patch.yaml}]\n");
    let probe = "      - name: web\n        livenessProbe:\n          tcpSocket:\n            port: 80\n";
    tree.write("prod/patch.yaml", PATCH.to_owned() + probe);
    assert_eq!(tree.findings(""), ["conflicting-fields prod/patch.yaml:10 base/web.yaml:20"]);
}
