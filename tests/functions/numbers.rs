//! Starlark makes serde_json keep each number's spelling. No output may show that.

use crate::support::Tree;

const SPELLINGS: &str =
    "[1.50, 1E2, 1e-7, 0.10, 1.0, 100000000000000000000, 1e21, 9007199254740993, 0.1e1, 1.2345678901234567890]";

#[test]
fn a_json_patch_takes_numbers_by_their_value() {
    let patch = format!(
        r#"[{{"op": "add", "path": "/added", "value": {SPELLINGS}}}, {{"op": "copy", "from": "/spec", "path": "/copy"}}]"#
    );
    let tree = Tree::new(&[
        ("kustomization.yaml", "{resources: [a.json], patches: [{path: patch.json, target: {kind: A}}]}"),
        (
            "a.json",
            &format!(r#"{{"apiVersion": "v1", "kind": "A", "metadata": {{"name": "a"}}, "spec": {SPELLINGS}}}"#),
        ),
        ("patch.json", &patch),
    ]);
    assert_eq!(tree.krmfn(&["build"]).success(), tree.kustomize(&["build"]).success());
}

/// The expected texts are Go's, which reads every number as a float.
#[test]
fn templates_take_numbers_by_their_value() {
    let generate = |json: &str| {
        let set = format!(
            "kind: ApplicationSet\nmetadata: {{name: apps}}\nspec:\n  goTemplate: true\n  \
             generators: [{{list: {{elements: [{{json: '{json}'}}]}}}}]\n  template:\n    spec: {{project: default}}\n    \
             metadata: {{name: a, annotations: {{a: '{{{{ fromJson .json | toJson }}}} {{{{ mustFromJson .json }}}}'}}}}\n"
        );
        Tree::new(&[("set.yaml", &set)]).krmfn(&["appset", "set.yaml"])
    };
    let printed = generate("[1.50, 1E2, 1.0, 0.10]").success();
    assert!(printed.contains("[1.5,100,1,0.1] [1.5 100 1 0.1]"), "{printed}");
    assert!(generate("[1e999]").failure().contains("out of range"));
}
