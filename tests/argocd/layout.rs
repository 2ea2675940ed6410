//! Finding sub-applications, and joining what they yield.

use crate::fixtures::{config_map, examples, expect, names, render};
use crate::support::{KRMFN, Tree, run};

#[test]
fn sub_applications_come_in_name_order() {
    let tree = examples();
    let found = render(&tree, "apps/mixed", &[], &["--discover"]).success();
    assert_eq!(found, "backend: helm\nfrontend: helm\njobs: kustomize\nplain: yaml\n");
    let rendered = render(&tree, "apps/mixed", &[], &["--strict"]).success();
    assert_eq!(names(&rendered), ["shop-backend", "shop-frontend", "jobs-worker", "settings"]);
}

#[test]
fn a_folder_without_manifests_is_not_discovered() {
    let tree = Tree::new(&[("README.md", ""), (".argocd-source-shop.yaml", "{}"), (".git/refs/x.yaml", "")]);
    assert_eq!(render(&tree, ".", &[], &["--discover"]).success(), "");
    let rendered = render(&tree, ".", &[], &[]);
    expect(&rendered.stderr, &["no-manifests"]);
    assert_eq!(rendered.success(), "");
}

#[test]
fn plain_yaml_keeps_its_spelling() {
    let job = "# a hook\nkind: Job\nmetadata: {generateName: migrate-}\nspec: {suspend: no, mode: 0644}";
    let json = r#"{"kind": "List", "items": [{"kind": "Secret", "metadata": {"name": "s"}}]}"#;
    let files =
        [("a.yaml", json), ("b/c.yml", job), ("b/d.yaml", job), ("empty.yaml", "# nothing\n"), (".e.yaml", "x")];
    assert_eq!(render(&Tree::new(&files), ".", &[], &[]).success(), format!("---\n{json}\n---\n{job}\n---\n{job}\n"));
}

#[test]
fn a_kustomization_prints_what_kustomize_does() {
    let tree = examples();
    assert_eq!(
        render(&tree, "apps/mixed/jobs", &[], &[]).success(),
        tree.kustomize(&["build", "apps/mixed/jobs"]).success()
    );
}

#[test]
fn an_object_defined_twice_is_reported_with_both_sources() {
    let tree = examples();
    tree.write("apps/mixed/more/again.yaml", config_map("settings") + "  namespace: store\n");
    tree.write("apps/mixed/more/elsewhere.yaml", config_map("settings") + "  namespace: other\n");
    tree.write("apps/mixed/more/web.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop-backend}\n");
    insta::assert_snapshot!(render(&tree, "apps/mixed", &[], &[]).failure());
}

#[test]
fn hooks_may_share_a_name_and_a_chart_may_repeat_itself() {
    let hook = config_map("a") + "  annotations: {helm.sh/hook: pre-install}\n";
    let tree =
        Tree::new(&[("Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"), ("templates/hook.yaml", &hook)]);
    tree.write("templates/a.yaml", config_map("a"));
    assert_eq!(names(&render(&tree, ".", &[], &["--strict"]).success()), ["a", "a"]);
    tree.write("templates/b.yaml", config_map("a"));
    let rendered = render(&tree, ".", &[], &[]);
    expect(&rendered.stderr, &["warning[defined-twice]"]);
    assert_eq!(names(&rendered.success()).len(), 3);
}

#[test]
fn every_faulty_sub_application_is_reported() {
    let tree = Tree::new(&[
        ("a/values.yaml", "replicas: 2\n"),
        ("b/kustomization.yaml", "resources: [gone.yaml]\n"),
        ("c/Chart.yaml", ""),
        ("c/helmfile.yaml", ""),
        ("d/good.yaml", &config_map("good")),
    ]);
    insta::assert_snapshot!(render(&tree, ".", &[], &[]).failure());
    expect(&tree.krmfn(&["render", "nowhere"]).failure(), &["cannot open `nowhere`"]);
}

#[test]
fn a_laptop_finds_the_repository_by_git() {
    let tree = examples();
    tree.write(".git/HEAD", "");
    let mut laptop = tree.command(KRMFN);
    laptop.current_dir(tree.path("apps")).args(["render", "script"]).env("KRMFN_ALLOW_EXEC", "SedTransformer");
    expect(&run(&mut laptop).success(), &["tier: gold"]);
}

#[test]
fn the_manual_s_example_runs() {
    let tree = examples();
    let line = "ARGOCD_APP_NAME=shop ARGOCD_APP_NAMESPACE=store krmfn render apps/mixed --images web:1.4";
    expect(include_str!("../../docs/argocd.md"), &[line, include_str!("../../testdata/argocd/application.yaml")]);
    let rendered = run(tree.command("sh").args(["-c", &line.replace("krmfn", "\"$0\""), KRMFN])).success();
    expect(&rendered, &["name: shop-backend", "namespace: store", "image: web:1.4"]);
}
