//! Warnings about what several units share.

use super::*;

const SUSPEND_JOBS: &str = "\
kind: Component
patches:
- target: {kind: CronJob}
  patch: '- {op: add, path: /spec/suspend, value: true}'
";
const JOB: &str = "{apiVersion: example.com/v1, kind: CronJob, metadata: {name: report}, spec: {}}\n";
const UNMATCHED: [&str; 1] = ["patch-no-match jobs/kustomization.yaml:3"];

fn with_shared_component() -> Tree {
    let tree = shop();
    tree.write("jobs/kustomization.yaml", SUSPEND_JOBS);
    tree.append("dev/kustomization.yaml", "components: [../jobs]\n");
    tree.append("prod/kustomization.yaml", "components: [../jobs]\n");
    tree
}

#[test]
fn a_components_patch_is_unmatched_only_if_it_is_so_in_every_unit() {
    let tree = with_shared_component();
    assert_eq!(tree.findings(""), UNMATCHED);
    assert_eq!(tree.findings("dev"), UNMATCHED);
    tree.write("prod/job.yaml", JOB);
    tree.edit("prod/kustomization.yaml", "[../base]", "[../base, job.yaml]");
    assert_eq!(tree.findings(""), NOTHING);
    assert_eq!(tree.findings("dev"), NOTHING);
    assert_eq!(tree.findings("--base HEAD"), NOTHING);
    assert_eq!(tree.krmfn(&["hydrate", "--strict"]).code, 0);
    std::fs::remove_dir_all(tree.path(".git")).unwrap();
    assert_eq!(tree.findings("dev"), NOTHING);
}

#[test]
fn a_unit_that_is_skipped_might_have_matched() {
    let tree = with_shared_component();
    tree.append("prod/kustomization.yaml", "helmCharts: [{name: jobs}]\n");
    assert_eq!(tree.findings("--allow skipped-unit"), NOTHING);
}

#[test]
fn a_var_is_unused_only_if_it_is_so_in_every_unit() {
    let tree = shop();
    tree.append(
        "base/kustomization.yaml",
        "vars: [{name: WEB, objref: {apiVersion: apps/v1, kind: Deployment, name: web}}]\n",
    );
    assert_eq!(tree.findings("--allow deprecated"), ["var-unused base/kustomization.yaml:2"]);
    tree.append("prod/kustomization.yaml", "commonAnnotations: {app: $(WEB)}\n");
    assert_eq!(tree.findings("--allow deprecated"), NOTHING);
}

#[test]
fn a_reference_dangles_only_in_a_unit() {
    let tree = shop();
    tree.append("base/kustomization.yaml", "secretGenerator: [{name: login, namespace: shop}]\n");
    tree.append("base/web.yaml", "      imagePullSecrets: [{name: login}]\n");
    tree.append("prod/kustomization.yaml", "namespace: shop\n");
    let dangles = |folder| tree.krmfn(&["build", folder]).stderr.contains("[dangling-reference]");
    assert_eq!(["base", "prod", "dev"].map(dangles), [false, false, true]);
    assert_eq!(["base", "prod", "dev"].map(|folder| tree.findings(folder).len()), [0, 0, 1]);
}

#[test]
fn many_placeholders_that_await_an_unknown_step_are_told_once() {
    let (tree, object) =
        (shop(), |name: &str| format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: '{name}'}}}}\n"));
    ["a", "b", "c"].into_iter().for_each(|folder| tree.add_unit(folder, &object("${CLUSTER}")));
    tree.add_unit("var", &object("$(NAME)"));
    assert_eq!(tree.findings("").len(), 4);
    tree.add_unit("d", &object("${TEAM}"));
    assert_eq!(tree.findings(""), ["placeholder a/all.yaml:1", "placeholder var/all.yaml:1"]);
    assert!(tree.check("").stdout.contains("b/all.yaml:1, c/all.yaml:1"));
}
