use krmfn::{Options, build};

use crate::support::{Tree, testdata};

/// One of the two sets `openapi`, which in kustomize is state of the whole process.
#[test]
fn builds_run_at_once_without_affecting_each_other() {
    let with_schema = testdata("build/openapi-in-a-base");
    let read = |file: &str| std::fs::read_to_string(with_schema.join(file)).unwrap();
    let without = Tree::new(&[
        ("kustomization.yaml", &read("kustomization.yaml").replace("base, ", "")),
        ("first.yaml", &read("first.yaml")),
        ("last.yaml", &read("last.yaml")),
    ]);
    let jobs =
        [(without.root(), without.kustomize(&["build"]).success()), (with_schema.clone(), read("expected.yaml"))];
    assert_ne!(jobs[0].1, jobs[1].1);
    std::thread::scope(|scope| {
        for (folder, expected) in &jobs {
            scope.spawn(move || {
                (0..50).for_each(|_| assert_eq!(&build(folder, &Options::default()).unwrap().yaml, expected))
            });
        }
    });
}

#[test]
fn errors_and_warnings_name_their_place() {
    let tree = Tree::new(&[
        ("app/kustomization.yaml", "bases:\n- ../object.yaml"),
        ("object.yaml", "{kind: A, metadata: {name: a}}"),
    ]);
    let error = build(tree.path("app"), &Options::default()).unwrap_err().to_string();
    assert!(error.contains("app/kustomization.yaml:2:3"), "{error}");
    let output = build(tree.path("app"), &Options::default().allow_files_outside_root(true)).unwrap();
    assert!(matches!(&output.warnings[..], [warning] if warning.contains("app/kustomization.yaml:1:1")), "{output:?}");
}

#[test]
fn only_the_first_hundred_warnings_show_their_lines() {
    let patches: String = (0..120).map(|n| format!("- {{target: {{name: b{n}}}, path: a.yaml}}\n")).collect();
    let kustomization = format!("patches:\n{patches}");
    let tree = Tree::new(&[("kustomization.yaml", &kustomization), ("a.yaml", "{kind: A, metadata: {name: a}}")]);
    let warnings = build(tree.root(), &Options::default()).unwrap().warnings;
    let with_lines = warnings.iter().filter(|warning| warning.contains("path: a.yaml}"));
    assert_eq!((warnings.len(), with_lines.count()), (120, 100));
}
