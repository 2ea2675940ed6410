//! What is said of units, and not of single objects.

use crate::{NOTHING, URL, shop};

fn application(name: &str, path: &str, destination: &str) -> String {
    format!(
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  project: default\n  \
         destination: {{{destination}}}\n  source: {{repoURL: \"{URL}\", path: {path}}}\n"
    )
}

#[test]
fn two_units_clash_only_in_one_namespace_of_one_cluster() {
    let tree = shop();
    let first = application("one", "base", "name: in-cluster, namespace: shop");
    for (destination, expected) in [
        ("server: \"https://kubernetes.default.svc\", namespace: shop", "deployed-twice base/web.yaml:1"),
        ("name: in-cluster, namespace: other", ""),
        ("name: far, namespace: shop", ""),
    ] {
        tree.add_unit("apps", &(first.clone() + &application("two", "base", destination)));
        assert_eq!(tree.findings("").concat(), expected, "{destination}");
    }
    tree.add_unit("other-cluster", &application("three", "base", "name: in-cluster, namespace: shop"));
    assert_eq!(tree.findings(""), NOTHING);
}

#[test]
fn a_broken_unit_is_a_finding_and_stops_no_other() {
    let tree = shop();
    tree.append("dev/kustomization.yaml", "patches: [{path: gone.yaml}]\n");
    tree.edit("base/web.yaml", "replicas: 2", "replicas: -2");
    assert_eq!(tree.findings(""), ["invalid-value base/web.yaml:6", "file-not-found dev/kustomization.yaml:3"]);
}

#[test]
fn warnings_fail_only_when_strict_and_can_be_allowed() {
    let tree = shop();
    tree.append("base/kustomization.yaml", "images: [{name: absent, newTag: v2}]\n");
    tree.write("chart/kustomization.yaml", "helmCharts: [{name: web}]\n");
    let both = ["image-no-match base/kustomization.yaml:2", "skipped-unit chart/kustomization.yaml:1"];
    assert_eq!(tree.findings(""), both);
    assert_eq!((tree.check("").code, tree.check("--strict").code), (0, 1));
    assert_eq!(tree.findings("--strict --quiet"), both);
    assert_eq!(tree.findings("--quiet"), NOTHING);
    tree.write(".krmfn.yaml", "allow: [{warnings: [skipped-unit], paths: [chart/]}]\n");
    assert_eq!(tree.findings("--strict --allow image-no-match"), NOTHING);
}
