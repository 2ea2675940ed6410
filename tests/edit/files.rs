//! How the file is replaced.

use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use crate::{FILE, krmfn, project};

#[test]
fn edits_that_run_at_once_all_take_effect_and_builds_see_whole_files() {
    let tree = project();
    let names_before = tree.root().read_dir().unwrap().count();
    std::thread::scope(|scope| {
        for index in 0..16 {
            let tree = &tree;
            scope.spawn(move || krmfn(tree, &format!("edit add label label-{index}:x")).success());
            scope.spawn(move || assert!(krmfn(tree, "build").success().contains("kind: Secret")));
        }
    });
    assert_eq!(tree.read(FILE).matches("label-").count(), 16);
    assert_eq!(tree.root().read_dir().unwrap().count(), names_before);
}

#[test]
fn a_link_and_its_files_permissions_stay() {
    let tree = project();
    std::fs::rename(tree.path(FILE), tree.path("real.yaml")).unwrap();
    std::fs::set_permissions(tree.path("real.yaml"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.yaml", tree.path(FILE)).unwrap();
    krmfn(&tree, "edit set namespace x").success();
    assert!(tree.path(FILE).is_symlink());
    assert!(tree.read("real.yaml").ends_with("namespace: x\n"));
    assert_eq!(tree.path("real.yaml").metadata().unwrap().mode() & 0o777, 0o640);
}

#[test]
fn an_edit_that_changes_nothing_writes_nothing() {
    let tree = project();
    let inode = || tree.path(FILE).metadata().unwrap().ino();
    let before = inode();
    krmfn(&tree, "edit set image nginx:1.9").success();
    assert_eq!(inode(), before);
}

#[test]
fn any_indentation_is_followed() {
    let (tree, indent) = (project(), " ".repeat(70_000));
    for (before, added) in [("resources:\n@- a\n", "resources:\n@- a\n@- b\n"), ("resources: [\n@a\n]\n", "@b")] {
        tree.write(FILE, before.replace('@', &indent));
        krmfn(&tree, "edit add resource --no-verify b").success();
        assert!(tree.read(FILE).replace(&indent, "@").contains(added), "{before}");
    }
}
