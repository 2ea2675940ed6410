//! `..` after a folder that is a link.

use crate::support::{KRMFN, Tree, run, tool};

#[test]
fn dots_take_back_the_name_of_a_link_as_in_kustomize() {
    let tree = Tree::new(&[
        ("app/kustomization.yaml", "configMapGenerator: [{name: beside-the-link}]"),
        ("far/app/kustomization.yaml", "configMapGenerator: [{name: beside-the-target}]"),
        ("far/inner/file", ""),
    ]);
    std::os::unix::fs::symlink("far/inner", tree.path("link")).unwrap();
    let absolute = tree.path("link/../app").display().to_string();
    for (folder, pwd, target, expected) in [
        ("link", "link", "../app", "beside-the-link"),
        ("link", "app", "../app", "beside-the-target"),
        ("", "", "link/../app", "beside-the-link"),
        ("", "", &absolute, "beside-the-link"),
    ] {
        let [ours, theirs] = [KRMFN.into(), tool("kustomize")].map(|program| {
            let mut command = tree.command(program);
            run(command.current_dir(tree.path(folder)).env("PWD", tree.path(pwd)).args(["build", target])).success()
        });
        assert!(ours == theirs && ours.contains(expected), "{target} in {folder}: {ours}");
    }
}
