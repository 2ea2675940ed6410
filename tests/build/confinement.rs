//! The root restriction and cycles.

use std::os::unix::fs::symlink;

use crate::support::Tree;

const OBJECT: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}";

#[test]
fn links_are_followed_before_the_root_is_checked() {
    let tree = Tree::new(&[
        ("outside/object.yaml", OBJECT),
        ("app/inside/object.yaml", OBJECT),
        ("app-2/object.yaml", OBJECT),
    ]);
    symlink("../outside/object.yaml", tree.path("app/file-link.yaml")).unwrap();
    symlink("../outside", tree.path("app/folder-link")).unwrap();
    symlink("inside", tree.path("app/own-link")).unwrap();
    for (entry, is_allowed) in [
        ("own-link/object.yaml", true),
        ("../app/inside/object.yaml", true),
        ("file-link.yaml", false),
        ("folder-link/object.yaml", false),
        ("../app-2/object.yaml", false),
    ] {
        tree.write("app/kustomization.yaml", format!("resources: [{entry}]"));
        let built = tree.krmfn(&["build", "app"]);
        assert_eq!(built.code, tree.kustomize(&["build", "app"]).code, "{entry}");
        assert_eq!(built.stderr.contains("--load-restrictor"), !is_allowed, "{entry}");
        tree.krmfn(&["build", "app", "--load-restrictor", "LoadRestrictionsNone"]).success();
    }
}

#[test]
fn a_cycle_is_refused() {
    let tree =
        Tree::new(&[("a/kustomization.yaml", "resources: [../b]"), ("b/kustomization.yaml", "resources: [../link]")]);
    symlink("a", tree.path("link")).unwrap();
    let error = tree.krmfn(&["build", "a"]).failure();
    assert!(error.contains("cycle") && error.contains("b/kustomization.yaml:1:13"), "{error}");
}

/// `outer` contains the last overlay, so only by that route does `shared` form a cycle.
#[test]
fn a_remembered_base_is_checked_on_each_route() {
    let overlay = |name: &str, up: &str| format!("{{resources: [{up}/shared], namePrefix: {name}-}}");
    let tree = Tree::new(&[
        ("top/kustomization.yaml", "resources: [../a, ../b, ../c, ../outer/d]"),
        ("a/kustomization.yaml", &overlay("a", "..")),
        ("b/kustomization.yaml", &overlay("b", "..")),
        ("c/kustomization.yaml", &overlay("c", "..")),
        ("outer/d/kustomization.yaml", &overlay("d", "../..")),
        ("shared/kustomization.yaml", "resources: [../outer]"),
        ("outer/kustomization.yaml", "configMapGenerator: [{name: c}]"),
    ]);
    assert!(tree.kustomize(&["build", "top"]).failure().contains("cycle"));
    assert!(tree.krmfn(&["build", "top"]).failure().contains("cycle"));
}
