//! `--base`.

use crate::{NOTHING, WEB, shop};

const RELABELLED: &str = "labels:\n- pairs: {team: shop}\n  includeSelectors: true\n";

#[test]
fn an_old_fault_is_counted_wherever_it_moves() {
    let tree = shop();
    tree.edit("base/web.yaml", "value: fast", "valu: fast");
    tree.append("dev/kustomization.yaml", "patches: [{path: gone.yaml}]\n");
    tree.commit();
    tree.edit("base/web.yaml", "        env:\n", "        env:\n        - name: FIRST\n");
    tree.git("mv prod production");
    assert_eq!(tree.findings("--base HEAD"), NOTHING);
    assert_eq!(tree.report("--base HEAD")["summary"]["olderErrors"], 2);
}

#[test]
fn a_copy_of_an_old_fault_or_another_bad_value_is_new() {
    let tree = shop();
    tree.edit("base/web.yaml", "replicas: 2", "replicas: -2");
    tree.commit();
    tree.write("alpha/kustomization.yaml", "resources: [../base]\n");
    let report = tree.report("--base HEAD");
    assert_eq!(report["findings"][0]["units"], serde_json::json!([{"kind": "kustomization", "path": "alpha"}]));
    tree.commit();
    tree.edit("base/web.yaml", "-2", "-3");
    assert_eq!(tree.findings("--base HEAD"), ["invalid-value base/web.yaml:6"]);
    tree.commit();
    assert_eq!(tree.findings("--base HEAD"), NOTHING);
    assert_eq!(tree.findings("--base HEAD~1...HEAD"), ["invalid-value base/web.yaml:6"]);
}

#[test]
fn an_immutable_field_is_refused_unless_the_object_is_made_anew() {
    let tree = shop();
    tree.append("prod/kustomization.yaml", RELABELLED);
    assert_eq!(tree.findings(""), NOTHING);
    assert_eq!(tree.findings("--base HEAD"), ["immutable-field prod/kustomization.yaml:4"]);
    let relabelled = tree.read("prod/kustomization.yaml");
    for more in [
        "nameSuffix: -new",
        "commonAnnotations: {argocd.argoproj.io/sync-options: 'Force=true,Replace=true'}",
        "commonAnnotations: {kustomize.toolkit.fluxcd.io/force: Enabled}",
        "commonAnnotations: {helm.sh/hook: pre-upgrade}",
    ] {
        tree.write("prod/kustomization.yaml", format!("{relabelled}{more}\n"));
        assert_eq!(tree.findings("--base HEAD"), NOTHING, "{more}");
    }
}

#[test]
fn mending_what_was_never_accepted_is_no_update() {
    let tree = shop();
    tree.edit("base/web.yaml", "matchLabels: {app: web}", "matchLabels: {app: wbe}");
    tree.commit();
    tree.write("base/web.yaml", WEB);
    assert_eq!(tree.findings("--base HEAD"), NOTHING);
}

#[test]
fn a_bad_revision_or_version_prints_no_report() {
    let tree = shop();
    assert!(tree.check("--base nowhere").failure().contains("nowhere"));
    assert!(tree.check("--kube-version 1.2").failure().contains("1.29"));
    tree.write(".krmfn.yaml", "kubeVersion: 1.2\n");
    assert!(tree.check("").failure().contains(".krmfn.yaml:1"));
    assert_eq!(tree.report("--kube-version 1.31")["kubeVersion"], "1.31");
}

#[test]
fn an_immutable_field_that_is_gone_is_shown_where_it_was_set() {
    let tree = shop();
    tree.append("prod/kustomization.yaml", RELABELLED);
    tree.commit();
    tree.edit("prod/kustomization.yaml", RELABELLED, "");
    assert_eq!(tree.findings("--base HEAD"), ["immutable-field prod/kustomization.yaml:4 base/web.yaml:8"]);
}
