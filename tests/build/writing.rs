//! `-o`, signals, and the limits that come before memory runs out.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use crate::support::{KRMFN, Tree, run};

const TWO: &str = "{configMapGenerator: [{name: a}, {name: b}], generatorOptions: {disableNameSuffixHash: true}}";

fn names_in(tree: &Tree, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(tree.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn shell(tree: &Tree, script: &str) -> crate::support::Run {
    run(tree.command("bash").args(["-c", script, KRMFN]))
}

#[test]
fn links_of_both_kinds_are_written_through() {
    let tree = Tree::new(&[("kustomization.yaml", TWO), ("hard", &"old".repeat(1000)), ("far/away", "")]);
    let expected = tree.krmfn(&["build"]).success();
    fs::hard_link(tree.path("hard"), tree.path("other-name")).unwrap();
    symlink("far/new", tree.path("dangling")).unwrap();
    for (written, read) in [("hard", "other-name"), ("dangling", "far/new")] {
        tree.krmfn(&["build", "-o", written]).success();
        assert_eq!(tree.read(read), expected);
    }
    assert!(tree.path("dangling").is_symlink() && tree.path("hard").metadata().unwrap().nlink() == 2);
}

#[test]
fn extended_attributes_stay() {
    let tree = Tree::new(&[("kustomization.yaml", TWO), ("out", "old")]);
    rustix::fs::setxattr(tree.path("out"), "user.team", b"shop", rustix::fs::XattrFlags::empty()).unwrap();
    tree.krmfn(&["build", "-o", "out"]).success();
    let mut value = [0; 4];
    rustix::fs::getxattr(tree.path("out"), "user.team", &mut value).unwrap();
    assert_eq!((&value, tree.read("out")), (b"shop", tree.krmfn(&["build"]).success()));
}

#[test]
fn a_descriptor_is_added_to_and_not_replaced() {
    let tree = Tree::new(&[("kustomization.yaml", TWO)]);
    let built = tree.krmfn(&["build"]).success();
    let script =
        r#"ln -s /dev/fd/1 out; { echo a; "$0" build -o out; echo z; } >log; echo a >3; "$0" build -o /dev/fd/3 3>>3"#;
    shell(&tree, script).success();
    assert_eq!((tree.read("log"), tree.read("3")), (format!("a\n{built}z\n"), format!("a\n{built}")));
}

#[test]
fn a_folder_gets_all_files_or_none() {
    let tree = Tree::new(&[
        ("kustomization.yaml", TWO),
        ("out/v1_configmap_a.yaml", "old"),
        ("out/v1_configmap_b.yaml/x", ""),
    ]);
    assert!(tree.krmfn(&["build", "-o", "out"]).failure().contains("v1_configmap_b.yaml"));
    assert_eq!(tree.read("out/v1_configmap_a.yaml"), "old");
    assert_eq!(names_in(&tree, "out"), ["v1_configmap_a.yaml", "v1_configmap_b.yaml"]);

    // A file that has to be written in place fails after the first one has been replaced.
    fs::remove_dir_all(tree.path("out/v1_configmap_b.yaml")).unwrap();
    fs::hard_link(tree.write("out/v1_configmap_b.yaml", "old too"), tree.path("other-name")).unwrap();
    tree.write("kustomization.yaml", TWO.replace("name: b", &format!("name: b, literals: [a={}]", "x".repeat(5000))));
    assert!(shell(&tree, r#"ulimit -f 2; "$0" build -o out"#).failure().contains("too large"));
    assert_eq!([tree.read("out/v1_configmap_a.yaml"), tree.read("other-name")], ["old", "old too"]);
    assert_eq!(names_in(&tree, "out").len(), 2);
}

#[test]
fn what_a_killed_run_has_staged_is_removed_by_the_next() {
    let tree = Tree::new(&[("kustomization.yaml", TWO), ("out/.krmfn-stage-dead/0", "a secret"), ("out/.mine", "")]);
    tree.krmfn(&["build", "-o", "out"]).success();
    assert_eq!(names_in(&tree, "out"), [".mine", "v1_configmap_a.yaml", "v1_configmap_b.yaml"]);
}

/// The plugin leaves a background job behind, and tells its id and the config's path.
fn with_lingering_plugin() -> Tree {
    let tree =
        Tree::new(&[("kustomization.yaml", "generators: ['{apiVersion: v1, kind: Slow, metadata: {name: a}}']")]);
    tree.write_executable("plugins/v1/slow/Slow", "#!/bin/sh\nsleep 600 &\necho \"$! $1\" >telling\nmv telling told\n");
    tree
}

fn await_true(condition: impl Fn() -> bool) {
    assert!((0..6000).any(|_| condition() || {
        std::thread::sleep(Duration::from_millis(10));
        false
    }));
}

fn assert_nothing_is_left(tree: &Tree) {
    let told = tree.read("told");
    let (job, config) = told.trim().split_once(' ').unwrap();
    await_true(|| fs::read_to_string(format!("/proc/{job}/stat")).map_or(true, |state| state.contains(") Z")));
    assert!(!std::path::Path::new(config).exists());
}

#[test]
fn a_signal_or_a_timeout_ends_a_plugin_s_jobs_and_removes_its_config() {
    let words = ["build", "--enable-alpha-plugins", "--plugin-root", "plugins"];
    let tree = with_lingering_plugin();
    let mut build = tree.command(KRMFN).args(words).spawn().unwrap();
    await_true(|| tree.path("told").exists());
    shell(&tree, &format!("kill -TERM {}", build.id())).success();
    assert_eq!(build.wait().unwrap().signal(), Some(15));
    assert_nothing_is_left(&tree);

    let tree = with_lingering_plugin();
    assert!(tree.krmfn(&[&words[..], &["--function-timeout", "3s"]].concat()).failure().contains("time limit"));
    assert_nothing_is_left(&tree);
}

fn refusal_with_little_memory(tree: &Tree) -> String {
    shell(tree, r#"ulimit -v 3000000; RAYON_NUM_THREADS=2 "$0" build"#).failure()
}

#[test]
fn a_large_resource_under_nested_overlays_is_refused() {
    let tree = Tree::new(&[("0/kustomization.yaml", "configMapGenerator: [{name: a, files: [text]}]")]);
    tree.write("0/text", "x".repeat(4 << 20));
    for level in 1..=15 {
        tree.write(&format!("{level}/kustomization.yaml"), "resources: [a, b]");
        for side in ["a", "b"] {
            let overlay = format!("{{namePrefix: {side}, resources: [../../{}]}}", level - 1);
            tree.write(&format!("{level}/{side}/kustomization.yaml"), overlay);
        }
    }
    tree.write("kustomization.yaml", "resources: ['15']");
    let error = refusal_with_little_memory(&tree);
    assert!(error.contains("more than 1 GiB") && error.contains("kustomization.yaml:1"), "{error}");
}

#[test]
fn a_large_var_that_is_used_often_is_refused() {
    let text =
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {{v: {}}}}}", "x".repeat(1 << 20));
    let user =
        format!("{{apiVersion: v1, kind: Pod, metadata: {{name: b, annotations: {{a: '{}'}}}}}}", "$(V)".repeat(5000));
    let vars = "[{name: V, objref: {apiVersion: v1, kind: ConfigMap, name: a}, fieldref: {fieldpath: data.v}}]";
    let kustomization = format!("{{resources: [a.yaml, b.yaml], vars: {vars}}}");
    let tree = Tree::new(&[("kustomization.yaml", &kustomization), ("a.yaml", &text), ("b.yaml", &user)]);
    let error = refusal_with_little_memory(&tree);
    assert!(error.contains("which is the limit") && error.contains("b.yaml:1"), "{}", &error[..500]);
}
