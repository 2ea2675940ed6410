//! Input beyond a limit is refused by name, within a 2 GiB address space.

use std::fs::{self, File};

use crate::support::{KRMFN, Run, Tree, run};

fn build_after(tree: &Tree, limit: &str, flags: &str) -> Run {
    run(tree.command("sh").args(["-c", &format!("{limit}; exec \"$0\" build {flags}"), KRMFN]))
}

#[track_caller]
fn assert_refused(tree: &Tree, mention: &str) {
    let error = build_after(tree, "ulimit -v 2097152", "--load-restrictor LoadRestrictionsNone").failure();
    assert!(error.contains(mention) && error.contains("-->") && error.len() < 8000, "{error}");
}

fn with_resource(text: &str) -> Tree {
    Tree::new(&[
        ("kustomization.yaml", "resources: [a.yaml]"),
        ("a.yaml", &format!("kind: A\nmetadata: {{name: a}}\n{text}")),
    ])
}

#[test]
fn file_size() {
    let tree = with_resource("");
    File::create(tree.path("a.yaml")).unwrap().set_len(3 << 30).unwrap();
    assert_refused(&tree, "over 64 MiB");
}

#[test]
fn nesting() {
    assert_refused(&with_resource(&format!("a: {}", "[".repeat(1_000_000))), "500");
}

#[test]
fn nesting_by_a_path() {
    let tree = with_resource("");
    let path = |separator: &str| vec!["a"; 100_000].join(separator);
    let target = format!("{{select: {{}}, fieldPaths: [{}], options: {{create: true}}}}", path("."));
    tree.write(
        "kustomization.yaml",
        format!("resources: [a.yaml]\nreplacements: [{{sourceValue: x, targets: [{target}]}}]"),
    );
    assert_refused(&tree, "500");
    tree.write(
        "kustomization.yaml",
        format!("resources: [a.yaml]\nlabels: [{{pairs: {{a: b}}, fields: [{{path: {}, create: true}}]}}]", path("/")),
    );
    assert_refused(&tree, "500");
}

#[test]
fn a_long_path_to_a_source() {
    let tree = with_resource("");
    let source = format!("{{fieldPath: {}}}", vec!["a"; 100_000].join("."));
    tree.write(
        "kustomization.yaml",
        format!("resources: [a.yaml]\nreplacements: [{{source: {source}, targets: [{{}}]}}]"),
    );
    assert!(tree.krmfn(&["build"]).failure().contains("this has no `a`"));
}

#[test]
fn marks_that_double() {
    let definition = |level: usize| {
        let property = format!("{{x-kubernetes-annotation: '', $ref: t{}}}", level + 1);
        let identity = if level == 0 { "apiVersion: {}, kind: {}, metadata: {}, " } else { "" };
        format!("t{level}: {{Schema: {{properties: {{{identity}a: {property}, b: {property}}}}}}}\n")
    };
    let definitions: String = (0..16).map(definition).collect();
    assert_refused(
        &Tree::new(&[("kustomization.yaml", "crds: [crds.yaml]"), ("crds.yaml", &definitions)]),
        "5000 marks",
    );
}

#[test]
fn entries_that_match_every_other() {
    for (list, entry, lack) in
        [("env", "{name: '', value: a#}", "`name`"), ("ports", "{protocol: P#}", "`containerPort`")]
    {
        let entries: Vec<String> = (0..5000).map(|number| entry.replace('#', &number.to_string())).collect();
        let container = format!("{{name: a, {list}: [{}]}}", entries.join(",\n"));
        let pod = format!("{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{containers: [{container}]}}}}");
        let tree =
            Tree::new(&[("kustomization.yaml", "resources: [a.yaml]\npatches: [{path: a.yaml}]"), ("a.yaml", &pod)]);
        assert_refused(&tree, &format!("10000 entries have no {lack}"));
    }
}

#[test]
fn alias_expansion() {
    let levels = (1..40).map(|level| format!("l{level}: &l{level} [*l{0}, *l{0}]\n", level - 1));
    assert_refused(&with_resource(&format!("l0: &l0 x\n{}", levels.collect::<String>())), "limit");
}

#[test]
fn replacements_that_double() {
    let doubling = "- {source: {fieldPath: spec}, targets: [{select: {}, fieldPaths: [spec.a, spec.b]}]}\n";
    let tree = with_resource("spec: {a: {}, b: {}}");
    tree.write("kustomization.yaml", format!("resources: [a.yaml]\nreplacements:\n{}", doubling.repeat(60)));
    assert_refused(&tree, "limit");
}

fn chain(length: usize) -> Tree {
    let tree = Tree::new(&[("kustomization.yaml", "resources: [l0]")]);
    (0..length).for_each(|level| {
        drop(tree.write(&format!("l{level}/kustomization.yaml"), format!("resources: [../l{}]", level + 1)))
    });
    tree.write(&format!("l{length}/kustomization.yaml"), "configMapGenerator: [{name: c}]");
    tree
}

#[test]
fn depth_of_bases() {
    assert!(chain(990).krmfn(&["build"]).success().contains("kind: ConfigMap"));
    assert_refused(&chain(1001), "more than 1000 deep");
}

#[test]
fn bases_that_double() {
    let tree = chain(30);
    for level in 0..30 {
        tree.write(&format!("l{level}/kustomization.yaml"), "resources: [a, b]");
        for side in ["a", "b"] {
            tree.write(
                &format!("l{level}/{side}/kustomization.yaml"),
                format!("{{resources: [../../l{}], namePrefix: {side}}}", level + 1),
            );
        }
    }
    assert_refused(&tree, "resources, which is the limit");
}

#[test]
fn components_that_double() {
    let tree = Tree::new(&[
        ("kustomization.yaml", "components: [l0]"),
        ("l30/kustomization.yaml", "{kind: Component, resources: []}"),
    ]);
    for level in 0..30 {
        tree.write(
            &format!("l{level}/kustomization.yaml"),
            format!("{{kind: Component, components: [../l{0}, ../l{0}]}}", level + 1),
        );
    }
    assert_refused(&tree, "kustomizations, which is the limit");
}

#[test]
fn pipes_and_devices_are_not_waited_on() {
    let tree = Tree::new(&[]);
    run(tree.command("mkfifo").arg("pipe")).success();
    for entry in [
        "resources: [pipe]",
        "resources: [/dev/zero]",
        "configMapGenerator: [{name: c, files: [pipe]}]",
        "patches: [{path: pipe}]",
    ] {
        tree.write("kustomization.yaml", entry);
        assert_refused(&tree, "not a regular file");
    }
}

/// A cap on the size of files fails a write midway, as a full disk does.
#[test]
fn a_failed_write_leaves_the_old_output_whole() {
    let tree = with_resource(&format!("---\nkind: B\nmetadata: {{name: b}}\ntext: {}", "x".repeat(100_000)));
    let old_files = ["out.yaml", "out/a_a.yaml", "out/b_b.yaml"].map(|path| tree.write(path, "old"));
    for output in ["-o out.yaml", "-o out"] {
        assert!(build_after(&tree, "trap '' XFSZ; ulimit -f 8", output).failure().contains("cannot write"));
    }
    assert_eq!(old_files.map(|path| fs::read_to_string(path).unwrap()), ["old"; 3]);
    assert_eq!(fs::read_dir(tree.path("out")).unwrap().count(), 2);
    assert!(build_after(&tree, "exec >/dev/full", "").failure().contains("cannot write to standard output"));
}

#[test]
fn only_the_first_hundred_warnings_show_their_lines() {
    let tree = with_resource("");
    let patches: String = (0..120).map(|n| format!("- {{target: {{name: b{n}}}, path: a.yaml}}\n")).collect();
    tree.write("kustomization.yaml", format!("resources: [a.yaml]\npatches:\n{patches}"));
    let warnings = tree.krmfn(&["build"]).stderr;
    assert_eq!(warnings.matches("warning[patch-no-match]").count(), 120);
    assert_eq!(warnings.matches("path: a.yaml}").count(), 100);
    assert!(warnings.contains("kustomization.yaml:122:"), "{warnings}");
}
