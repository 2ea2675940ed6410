use super::*;

fn texts_parsed_by(workspace: &Workspace, work: impl FnOnce()) -> Vec<String> {
    let before = workspace.texts_parsed().len();
    work();
    let mut texts = workspace.texts_parsed().split_off(before);
    texts.sort();
    texts
}

#[test]
fn only_what_read_an_edited_file_is_built_again() {
    let map = |name| format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}");
    let tree = Tree::empty().with_files([
        ("/both/kustomization.yaml", "resources: [../a, ../b]"),
        ("/only-b/kustomization.yaml", "resources: [../b]"),
        ("/a/kustomization.yaml", "resources: [map.yaml]"),
        ("/a/map.yaml", &map("a")),
        ("/b/kustomization.yaml", "{resources: [map.yaml], commonLabels: {a: b}}"),
        ("/b/map.yaml", &map("b")),
    ]);
    let workspace = Workspace::new();
    let render = |tree: &Tree| ["/both", "/only-b"].map(|target| workspace.render(tree, target, &Options::default()));
    let [before, _] = render(&tree).map(Result::unwrap);

    let edited = tree.with_files([("/a/map.yaml", map("edited"))]);
    let parsed = texts_parsed_by(&workspace, || {
        let [after, _] = render(&edited).map(Result::unwrap);
        assert_eq!(Vec::from_iter(after.resources.iter().map(|resource| &resource.name)), ["b", "edited"]);
        assert_eq!(
            (after.warnings[0].code, &after.warnings, &after.files_read),
            ("deprecated", &before.warnings, &before.files_read)
        );
    });
    assert_eq!(parsed, ["/a/kustomization.yaml", "/a/map.yaml", "/both/kustomization.yaml"]);

    // A file that was looked for and not found counts too.
    let [both, only_b] = render(&edited.with_files([("/b/kustomization.yml", "")]));
    assert!(
        [both, only_b]
            .iter()
            .all(|outcome| outcome.as_ref().unwrap_err().diagnostics()[0].code == "invalid-kustomization")
    );
}
