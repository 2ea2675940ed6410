use krmfn::{Options, Workspace, build};

use crate::support::{Tree, run, testdata};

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

#[test]
fn the_disk_a_commit_and_memory_render_alike() {
    let files = [
        ("app/kustomization.yaml", "{bases: [../base], namePrefix: a-, helmCharts: [{name: web, releaseName: r}]}"),
        ("app/charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
        ("app/charts/web/values.yaml", "{}"),
        ("app/charts/web/templates/a.yaml", "{apiVersion: v1, kind: Service, metadata: {name: {{ .Release.Name }} }}"),
        ("base/kustomization.yaml", "{commonLabels: {a: b}, configMapGenerator: [{name: c, files: [data/text]}]}"),
        ("base/data/text", "one\r\ntwo"),
        ("broken/kustomization.yaml", "resources: [../base, ../bsae]"),
    ];
    let folder = Tree::new(&files);
    for words in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"] {
        run(folder.command("git").args(words.split(' '))).success();
    }
    let render = |tree: krmfn::Tree| {
        let render =
            |target| Workspace::new().render(&tree, folder.path(target), &Options::default().enable_helm(true));
        let error = render("broken").unwrap_err();
        (render("app").unwrap(), error.diagnostics().to_vec(), error.files_read().to_vec())
    };
    let from_disk = render(krmfn::Tree::disk());
    let helm = std::env::var("KRMFN_TEST_HELM3").unwrap();
    assert_eq!(
        from_disk.0.yaml,
        folder.kustomize(&["build", "--enable-helm", "--helm-command", &helm, "app"]).success()
    );
    assert_eq!((from_disk.0.warnings.len(), from_disk.0.files_read.len()), (2, 6));
    assert_eq!(from_disk.1[0].code, "file-not-found");

    let in_memory = krmfn::Tree::empty().with_files(files.map(|(path, _)| (folder.path(path), folder.read(path))));
    ["app", "base", "broken"].iter().for_each(|name| std::fs::remove_dir_all(folder.path(name)).unwrap());
    assert_eq!(render(krmfn::Tree::commit(folder.root(), "HEAD").unwrap()), from_disk);
    assert_eq!(render(in_memory), from_disk);
}

#[test]
fn a_workspace_sees_edits_on_disk_and_keeps_its_warnings() {
    let folder = Tree::new(&[
        ("app/kustomization.yaml", "resources: [../base]"),
        ("base/kustomization.yaml", "{commonLabels: {a: b}, configMapGenerator: [{name: c, files: [text]}]}"),
    ]);
    let workspace = Workspace::new();
    for text in ["one", "two", "two", "one"] {
        folder.write("base/text", text);
        let rendering = workspace.render(&krmfn::Tree::disk(), folder.path("app"), &Options::default()).unwrap();
        assert_eq!(rendering.yaml, build(folder.path("app"), &Options::default()).unwrap().yaml);
        assert_eq!(Vec::from_iter(rendering.warnings.iter().map(|warning| warning.code)), ["deprecated"]);
    }
}
