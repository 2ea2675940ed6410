use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use crate::support::{KRMFN, Tree, run};

const OBJECTS: &str = "\
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: Web}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
";

fn app() -> Tree {
    Tree::new(&[("app/kustomization.yaml", "resources: [../objects.yaml]"), ("objects.yaml", OBJECTS)])
}

const UNRESTRICTED: &str = "--load-restrictor=LoadRestrictionsNone";

#[test]
fn flags_are_spelt_and_placed_as_for_kustomize() {
    let tree = app();
    for args in [
        &["build", "app", UNRESTRICTED][..],
        &["build", "--load-restrictor", "LoadRestrictionsNone", "app/"],
        &["build", "--reorder", "none", "app", UNRESTRICTED],
        &["build", "--reorder=none", "--reorder=legacy", "app", UNRESTRICTED, "--stack-trace"],
        &["build", "app", UNRESTRICTED, "--enable-managedby-label=true", "--enable-exec=false"],
        &["build", "app", UNRESTRICTED, "--enable-managedby-label=false", "-o", ""],
    ] {
        assert_eq!(tree.krmfn(args).success(), tree.kustomize(args).success(), "{args:?}");
    }
}

#[test]
fn help_goes_to_standard_output_and_mistakes_do_not() {
    let tree = app();
    let help = tree.krmfn(&["build", "--help"]);
    assert_eq!(help.stderr, "");
    assert!(help.success().contains("--load-restrictor"));
    assert_eq!(tree.krmfn(&["--version"]).success(), format!("krmfn {}\n", env!("CARGO_PKG_VERSION")));
    assert!(tree.krmfn(&["build", "--lod-restrictor"]).failure().contains("--load-restrictor"));
    tree.krmfn(&["build", "app", "app"]).failure();
}

#[test]
fn deprecations_go_to_standard_error() {
    let tree = Tree::new(&[("kustomization.yaml", "bases: [objects.yaml]"), ("objects.yaml", OBJECTS)]);
    let built = tree.krmfn(&["build"]);
    assert!(built.stderr.contains("`bases` is deprecated"), "{}", built.stderr);
    assert_eq!(built.success(), tree.kustomize(&["build"]).success());
}

#[test]
fn output_to_a_folder_has_kustomizes_files() {
    let tree = app();
    let files_in = |folder: &str| -> BTreeMap<_, _> {
        let entries = fs::read_dir(tree.path(folder)).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name(), fs::read_to_string(entry.path()).unwrap())).collect()
    };
    ["ours", "theirs"].iter().for_each(|folder| fs::create_dir(tree.path(folder)).unwrap());
    tree.krmfn(&["build", "app", UNRESTRICTED, "-o", "ours"]).success();
    tree.kustomize(&["build", "app", UNRESTRICTED, "-o", "theirs"]).success();
    assert_eq!(files_in("ours").len(), 3);
    assert_eq!(files_in("ours"), files_in("theirs"));
}

#[test]
fn a_name_cannot_steer_output_out_of_its_folder() {
    let tree =
        Tree::new(&[("kustomization.yaml", "configMapGenerator: [{name: a}, {name: x/../../up}]"), ("out/kept", "")]);
    assert!(tree.krmfn(&["build", "-o", "out"]).failure().contains("not the name of a file"));
    assert_eq!(fs::read_dir(tree.path("out")).unwrap().count(), 1);
}

#[test]
fn output_to_a_file_keeps_its_link_and_mode_and_survives_a_failure() {
    let tree = app();
    fs::set_permissions(tree.write("real.yaml", "old"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real.yaml", tree.path("link.yaml")).unwrap();
    tree.krmfn(&["build", "app", "-o", "link.yaml"]).failure();
    assert_eq!(tree.read("real.yaml"), "old");

    assert_eq!(tree.krmfn(&["build", "app", UNRESTRICTED, "-olink.yaml"]).success(), "");
    assert_eq!(tree.read("real.yaml"), tree.krmfn(&["build", "app", UNRESTRICTED]).success());
    assert_eq!(fs::metadata(tree.path("real.yaml")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let tree = app();
    let done = tree
        .command(KRMFN)
        .args(["build", "app", UNRESTRICTED])
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_bare_key_takes_the_environment_only_when_asked() {
    let tree = Tree::new(&[
        ("kustomization.yaml", "configMapGenerator: [{name: c, envs: [build.env]}]"),
        ("build.env", "TAG\n"),
    ]);
    let build = |flags: &[&str]| run(tree.command(KRMFN).env("TAG", "1.10").arg("build").args(flags));
    assert!(build(&[]).success().contains("TAG: \"\""));
    assert!(build(&["--from-env", "TAG"]).success().contains("TAG: \"1.10\""));
    assert!(build(&["--from-env", "UNSET"]).failure().contains("UNSET"));
}
