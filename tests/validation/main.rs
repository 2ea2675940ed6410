//! Built-in kinds under `krmfn check`. scripts/kube/differential holds the rules themselves to a real server.

mod creation;
#[path = "../support/mod.rs"]
mod support;
mod updates;

use serde_json::Value;

use support::Tree;

fn tree(object: &str) -> Tree {
    Tree::new(&[("kustomization.yaml", "resources: [object.yaml]\n"), ("object.yaml", object)])
}

fn report(tree: &Tree, flags: &[&str]) -> Vec<Value> {
    let run = tree.krmfn(&[&["check", ".", "--format", "json"], flags].concat());
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!(run.code, i32::from(findings.iter().any(|finding| finding["severity"] == "error")), "{run:?}");
    findings
}

/// The name and the field of each, sorted.
fn briefly(findings: &[Value]) -> Vec<String> {
    let brief = |finding: &Value| ["name", "field"].map(|key| finding[key].as_str().unwrap()).join(" ");
    let mut lines: Vec<_> = findings.iter().map(brief).collect();
    lines.sort();
    lines
}

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: one}}\n{rest}\n")
}

/// With one container, which has these fields too.
fn pod(container: &str, spec: &str) -> String {
    object("v1", "Pod", &format!("spec:\n  containers: [{{name: main, image: main, {container}}}]\n  {spec}"))
}
