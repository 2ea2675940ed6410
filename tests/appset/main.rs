//! `krmfn appset`.

#[path = "../support/mod.rs"]
mod support;

#[path = "../differential/dice.rs"]
#[allow(dead_code)]
mod dice;

mod argocd;
mod cases;
mod diagnostics;
mod errors;
mod example;
mod mock;
mod output;
mod random;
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

/// The arguments for `apps.yaml`. If that names the repository `REPO`, the tree itself stands in for it.
fn arguments(tree: &Tree) -> &'static [&'static str] {
    if tree.read("apps.yaml").contains("REPO") {
        &["appset", "apps.yaml", "--repo", "REPO=."]
    } else {
        &["appset", "apps.yaml"]
    }
}

fn appset(tree: &Tree, args: &[&str]) -> Run {
    tree.krmfn(&[arguments(tree), args].concat())
}

fn names(json: &str) -> Vec<String> {
    let applications: Vec<serde_json::Value> = serde_json::from_str(json).unwrap();
    applications.iter().map(|application| application["metadata"]["name"].as_str().unwrap().to_owned()).collect()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(testdata("appset").join(path)).unwrap()
}
