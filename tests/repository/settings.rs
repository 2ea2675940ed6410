//! `.krmfn.yaml`.

use crate::shop::{OVERLAYS, application, shop};
use crate::support::repository;

#[test]
fn the_example_of_the_manual_and_an_empty_file_are_taken() {
    let tree = shop();
    let manual = std::fs::read_to_string(repository().join("docs/repository.md")).unwrap();
    let example = manual.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    for text in [example, &format!("\u{feff}{}", example.replace('\n', "\r\n")), "", "# Nothing yet.\n"] {
        tree.write(".krmfn.yaml", text);
        assert_eq!(tree.list(""), OVERLAYS);
    }
}

#[test]
fn what_is_excluded_is_left_out_unless_it_is_named() {
    let tree = shop();
    tree.write("apps/kustomization.yaml", "resources: [web.yaml]");
    tree.write("apps/web.yaml", application("web", "path: overlays/dev"));
    tree.write(".krmfn.yaml", "exclude: ['overlays/*', '!overlays/prod']");
    assert_eq!(tree.list(""), ["apps", "overlays/prod"]);
    assert_eq!(tree.list("overlays/dev"), ["overlays/dev"]);
    tree.write(".krmfn.yaml", "exclude: [./overlays/]");
    assert_eq!(tree.list("overlays"), OVERLAYS);
    tree.write("top/kustomization.yaml", "resources: [../overlays/dev]");
    assert_eq!(tree.list(""), ["apps", "top"]);
}

#[test]
fn a_warning_is_allowed_by_its_file_or_its_unit() {
    let tree = shop();
    tree.append("base/kustomization.yaml", "commonLabels: {a: b}\n");
    let is_warned = |paths: &str| {
        tree.write(".krmfn.yaml", format!("allow: [{{warnings: [deprecated], paths: [{paths}]}}]"));
        tree.ask("hydrate overlays/dev").stderr.contains("deprecated")
    };
    assert_eq!(["other", "base/", "overlays", ""].map(is_warned), [true, false, false, false]);
}

#[test]
fn a_skipped_unit_can_be_allowed() {
    let tree = shop();
    tree.write("far/kustomization.yaml", "resources: ['https://git.example.com/acme/x//base?ref=v1']");
    assert_eq!(tree.ask("list --strict").code, 1);
    tree.write(".krmfn.yaml", "allow: [{warnings: [skipped-unit], paths: [far]}]");
    assert!(tree.ask("list --strict").success().contains("(skipped)"));
}

#[test]
fn build_options_apply_within_the_repository() {
    let tree = shop();
    tree.write("wide/kustomization.yaml", "resources: [../base/web.yaml]");
    assert_eq!(tree.list("wide"), ["wide (failed)"]);
    tree.write(".krmfn.yaml", "build: {loadRestrictor: LoadRestrictionsNone}");
    assert_eq!(tree.list("wide"), ["wide"]);
    tree.remove(".git");
    tree.write("../home/outside.yaml", tree.read("base/web.yaml"));
    tree.write("wide/kustomization.yaml", "resources: [../../home/outside.yaml]");
    assert_eq!(tree.list("wide"), ["wide (failed)"]);
}

#[test]
fn a_fault_has_its_place() {
    let tree = shop();
    for (line, message) in [
        ("exlude: [a]", "did you mean `exclude`?"),
        ("exclude: a", "expected a list"),
        ("exclude: ['a/{b']", "a/{b"),
        ("version: 2", "install a newer krmfn"),
        ("kubeVersion: latest", "such as 1.33"),
        ("clusters: ../clusters.yaml", "not a path within the repository"),
        ("schemas: [/etc]", "not a path within the repository"),
        ("plugins: {wrapper: sh -c make}", "cannot stand for"),
        ("build: {enableHelm: true}", "pass `--enable-helm`"),
        ("enable-exec: true", "cannot allow a program"),
        ("build: {loadRestrictor: none}", "LoadRestrictionsNone"),
        ("allow: [{warnings: [depracated]}]", "did you mean `deprecated`?"),
        ("deny: [{warnings: [depracated]}]", "did you mean `deprecated`?"),
        ("allow: [{warnings: [file-not-found]}]", "is an error, not a warning"),
        ("deny: [{paths: [a]}]", "`deny` names no `warnings`"),
        ("allow: [{paths: [a]}]", "names no `warnings`"),
    ] {
        tree.write(".krmfn.yaml", format!("# Settings.\n{line}\n"));
        let error = tree.ask("list").failure();
        assert!(error.contains(message) && error.contains("--> .krmfn.yaml:2:"), "{error}");
    }
}
