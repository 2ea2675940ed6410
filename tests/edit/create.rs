//! `create`, beside kustomize's.

use crate::support::Tree;
use crate::{FILE, krmfn, kustomize, project};

fn folder() -> Tree {
    let tree = project();
    std::fs::remove_file(tree.path(FILE)).unwrap();
    tree.write("empty.yaml", "");
    tree.write("values.yaml", "replicas: 3\n");
    tree.write("config/.hidden.yaml", "kind: A\nmetadata: {name: a}\n");
    tree.write("config/object.txt", r#"{"kind": "A", "metadata": {"name": "b"}}"#);
    tree
}

#[test]
fn writes_what_kustomize_writes() {
    for line in [
        "create",
        "init --autodetect",
        "create --autodetect=true --recursive --resources service.yaml",
        "create --resources base,config/*.yaml --namespace 1 --nameprefix a- --namesuffix -z",
        "create --resources '' --labels a:1.10,b --annotations 'c:\"d\",e:f:g'",
    ] {
        let (ours, theirs) = (folder(), folder());
        assert_eq!(krmfn(&ours, line).success(), kustomize(&theirs, line).success());
        assert_eq!(ours.read(FILE), theirs.read(FILE), "{line}");
    }
}

#[test]
fn a_failure_leaves_no_file() {
    for line in ["create --resources missing", "create --labels :x"] {
        let tree = folder();
        krmfn(&tree, line).failure();
        assert!(!tree.path(FILE).exists());
    }
}

#[test]
fn a_broken_manifest_is_left_out_with_a_warning() {
    let tree = Tree::new(&[("broken.yaml", "apiVersion: v1\nkind: [\n"), (".gitkeep", "")]);
    assert!(krmfn(&tree, "create --autodetect").stderr.contains("`broken.yaml` was left out"));
    assert!(!tree.read(FILE).contains("resources"));
}
