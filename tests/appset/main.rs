//! `krmfn appset`.

#[path = "../support/mod.rs"]
mod support;

mod argocd;
mod cases;
mod diagnostics;
mod errors;
mod example;
mod mock;
mod output;
mod servers;

use support::{Run, Tree, testdata};

/// An ApplicationSet with Go templates. `rest` continues the template's `metadata`.
fn set(generators: &str, name: &str, rest: &str) -> String {
    format!(
        "kind: ApplicationSet\nmetadata: {{name: apps}}\nspec:\n  goTemplate: true\n  generators:\n{}\n  template:\n    \
         spec: {{project: default}}\n    metadata:\n      name: '{name}'\n{rest}",
        generators.trim_matches('\n')
    )
}

/// Runs on `apps.yaml`, with the tree itself standing in for the repository `REPO`.
fn appset(tree: &Tree, args: &[&str]) -> Run {
    tree.krmfn(&[&["appset", "apps.yaml", "--repo", "REPO=."], args].concat())
}

fn names(json: &str) -> Vec<String> {
    let applications: Vec<serde_json::Value> = serde_json::from_str(json).unwrap();
    applications.iter().map(|application| application["metadata"]["name"].as_str().unwrap().to_owned()).collect()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(testdata("appset").join(path)).unwrap()
}
