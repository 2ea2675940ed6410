//! Revisions, and checkouts of every shape.

use crate::shop::{NOTHING, OVERLAYS, config_map, shop};

#[test]
fn three_dots_start_at_the_merge_base() {
    let tree = shop();
    tree.git("checkout -qb topic");
    tree.append("overlays/dev/kustomization.yaml", "namePrefix: a-\n");
    tree.commit();
    tree.git("checkout -q main");
    tree.append("overlays/prod/kustomization.yaml", "namePrefix: b-\n");
    tree.commit();
    tree.git("tag -am release v1");
    tree.remove("base");
    assert_eq!(tree.list("--changed v1..topic"), OVERLAYS[..2]);
    assert_eq!(tree.list("--changed main...topic"), ["overlays/dev"]);
    assert_eq!(tree.list("--changed topic..."), ["overlays/prod"]);
    assert!(tree.ask("list --changed topik").failure().contains("did you mean `topic`?"));
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let tree = shop();
    let file = tree.path("base/web.yaml");
    let time = file.metadata().unwrap().modified().unwrap();
    tree.write("base/web.yaml", config_map("web", "two"));
    std::fs::File::options().write(true).open(file).unwrap().set_modified(time).unwrap();
    assert_eq!(tree.list("--changed HEAD"), OVERLAYS);
    tree.git("add -A");
    assert_eq!(tree.list("--changed HEAD"), OVERLAYS);
}

#[test]
fn staged_and_unstaged_changes_count_alike() {
    let tree = shop();
    tree.append("overlays/dev/kustomization.yaml", "namePrefix: a-\n");
    tree.write("overlays/new/kustomization.yaml", "resources: [../../base]");
    tree.git("add overlays/dev");
    tree.git("add -N overlays/new");
    tree.git("rm -q --cached overlays/prod/kustomization.yaml");
    assert_eq!(tree.list("--changed HEAD"), ["overlays/dev", "overlays/new"]);
    tree.git("write-tree");
    assert_eq!(tree.list("--changed HEAD"), ["overlays/dev", "overlays/new"]);
}

#[test]
fn line_ends_that_git_converts_are_no_change() {
    let tree = shop();
    tree.write(".gitattributes", "* text eol=crlf");
    tree.commit();
    tree.remove("base");
    tree.git("checkout -q .");
    // The index vouches only for files that are older than itself.
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::options().write(true).open(tree.path(".git/index")).unwrap().set_modified(later).unwrap();
    assert!(tree.read("base/web.yaml").contains('\r'));
    tree.write("base/README.md", "Not read.");
    assert_eq!(tree.list("--changed HEAD"), NOTHING);
}

#[test]
fn a_shallow_clone_says_what_to_fetch() {
    let tree = shop();
    tree.git("checkout -qb topic");
    tree.write("base/web.yaml", config_map("web", "two"));
    tree.commit();
    tree.commit();
    tree.git(&format!("clone -q --depth 1 file://{} ../shallow", tree.root().display()));
    let refusal = |range: &str| tree.ask_in("../shallow", &format!("list --changed {range}")).failure();
    assert!(refusal("HEAD~").contains("git fetch --unshallow"));
    let advice = refusal("origin/main");
    let command = advice.split("run `git ").nth(1).unwrap().split('`').next().unwrap();
    tree.git(&format!("-C ../shallow {command}"));
    assert_eq!(tree.list_in("../shallow", "--changed origin/main"), OVERLAYS);
    assert!(refusal("origin/main...HEAD").contains("git fetch --unshallow"));
}

#[test]
fn a_linked_worktree_is_a_checkout_of_its_own() {
    let tree = shop();
    tree.git("worktree add -q inner -b topic");
    tree.append("inner/overlays/dev/kustomization.yaml", "namePrefix: a-\n");
    assert_eq!(tree.list_in("inner/base", "--changed main"), ["overlays/dev"]);
    assert_eq!(tree.list(""), OVERLAYS);
    assert_eq!(tree.list("--changed HEAD"), NOTHING);
}

#[test]
fn each_side_has_the_commit_of_a_submodule_that_it_records() {
    let (tree, library) = (shop(), shop());
    tree.git(&format!("submodule add -q {} library", library.root().display()));
    tree.write("user/kustomization.yaml", "resources: [../library/base]");
    tree.commit();
    assert_eq!(tree.list(""), [&OVERLAYS[..], &["user"]].concat());
    assert_eq!(tree.list("--changed HEAD"), NOTHING);
    tree.write("library/base/web.yaml", config_map("web", "two"));
    assert_eq!(tree.list("--changed HEAD"), ["user"]);
    tree.git("-C library commit -qam step");
    tree.commit();
    tree.write("library/base/web.yaml", "not: [yaml");
    assert_eq!(tree.list("--changed HEAD~..HEAD"), ["user"]);
}

#[test]
fn links_are_followed_on_each_side() {
    let tree = shop();
    for version in ["v1", "v2"] {
        tree.write(
            &format!("{version}/kustomization.yaml"),
            format!("{{resources: [../base], nameSuffix: -{version}}}"),
        );
    }
    tree.link("current", "v1");
    tree.write("user/kustomization.yaml", "resources: [../current]");
    tree.commit();
    tree.remove("current");
    tree.link("current", "v2");
    assert_eq!(tree.list("--changed HEAD"), ["user"]);
    tree.commit();
    assert_eq!(tree.list("--changed HEAD~..HEAD"), ["user"]);
    assert_eq!(tree.list("--uses current/kustomization.yaml"), ["user"]);
}

#[test]
fn what_a_sparse_checkout_lacks_has_not_changed() {
    let tree = shop();
    tree.git("sparse-checkout set base overlays/dev");
    assert_eq!(tree.list(""), ["overlays/dev"]);
    assert_eq!(tree.list("--changed HEAD"), NOTHING);
}

#[test]
fn a_partial_clone_says_how_to_get_what_it_lacks() {
    let tree = shop();
    tree.write("base/web.yaml", config_map("web", "two"));
    tree.commit();
    tree.git("config uploadpack.allowFilter true");
    tree.git(&format!("clone -q --filter=blob:none file://{} ../partial", tree.root().display()));
    let advice = tree.ask_in("../partial", "list --changed HEAD~").failure();
    tree.git(&format!("-C ../partial {}", advice.split("`git ").nth(1).unwrap().split('`').next().unwrap()));
    assert_eq!(tree.list_in("../partial", "--changed HEAD~"), OVERLAYS);
}
