//! Mistakes that take one line to make.

use crate::support::Tree;

const POD: &str = "apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  nodeName: one
  affinity: null
  containers: [{name: a}, {name: b}]
";
const PATCHED: &str = "resources: [pod.yaml]\npatches: [{path: given.yaml, target: {kind: Pod}}]\n";

fn transcript(kustomization: &str, texts: &[&str]) -> String {
    let said = |text: &&str| {
        let tree = Tree::new(&[("kustomization.yaml", kustomization), ("pod.yaml", POD), ("given.yaml", text)]);
        format!("## {text}\n{}\n", tree.krmfn(&["build"]).failure())
    };
    texts.iter().map(said).collect()
}

#[test]
fn patches() {
    let texts = [
        "[1]",
        "- {op: add, path: 1}",
        "- {op: add, path: spec, value: 1}",
        "- {op: frobnicate, path: /spec}",
        "- {op: replace, path: '', value: 1}",
        "- {op: test, path: /spec/absent, value: 1}",
        "- {op: add, path: /spec/affinity/a, value: 1}",
        "- {op: add, path: /spec/nodeName/a, value: 1}",
        "- {op: remove, path: /spec/containers/2}",
        "- {op: remove, path: spec/nodeName}",
        "{kind: Pod, metadata: {name: web}, spec: {$patch: frobnicate}}",
        "{kind: Pod, metadata: {name: web}, spec: {nodeName: [a]}}",
    ];
    insta::assert_snapshot!(transcript(PATCHED, &texts));
}

#[test]
fn openapi_documents() {
    let texts = ["- a", "definitions: [a]", "{\"paths\": }"];
    insta::assert_snapshot!(transcript("resources: [pod.yaml]\nopenapi: {path: given.yaml}\n", &texts));
}
