//! Flux repositories in `list`, `hydrate`, `diff` and `check`.

#[path = "../support/mod.rs"]
mod support;

#[path = "../helm/servers.rs"]
#[allow(dead_code, reason = "shared with the tests of charts")]
mod servers;
#[path = "../helm/workshop.rs"]
#[allow(dead_code, reason = "shared with the tests of charts")]
mod workshop;

mod differential;
mod kustomizations;
mod releases;
mod reviews;
mod variables;

use serde_json::Value as Json;
use support::{Run, Tree, run, tool};

const SOURCE: &str = "sourceRef: {kind: GitRepository, name: flux-system}";

/// `more` continues its `spec`, on the document's eighth line.
fn kustomization(name: &str, path: &str, more: &str) -> String {
    format!(
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n\
         metadata: {{name: {name}, namespace: flux-system}}\nspec:\n  path: {path}\n  {SOURCE}\n  {more}\n"
    )
}

fn config_map(name: &str, data: &str) -> String {
    format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: flux-system}}\ndata: {data}\n")
}

fn source(kind: &str, name: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: {kind}\n\
         metadata: {{name: {name}, namespace: flux-system}}\nspec: {spec}\n"
    )
}

fn git(tree: &Tree, args: &[&str]) {
    run(tree.command(tool("git")).args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(args)).success();
}

fn commit(tree: &Tree) {
    [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "state"]].iter().for_each(|args| git(tree, args));
}

struct Report {
    run: Run,
    units: Vec<Json>,
}

impl Report {
    #[track_caller]
    fn of(run: Run) -> Self {
        let json: Json = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no report: {}", run.stderr));
        Report { units: json["units"].as_array().unwrap().clone(), run }
    }

    #[track_caller]
    fn unit(&self, name: &str) -> &Json {
        let named: Vec<_> = self.units.iter().filter(|unit| unit["name"] == name).collect();
        assert_eq!(named.len(), 1, "{name}: {}{}", self.run.stdout, self.run.stderr);
        named[0]
    }

    #[track_caller]
    fn manifests(&self, name: &str) -> &[Json] {
        assert_eq!(self.unit(name)["status"], "rendered", "{}", self.run.stderr);
        self.unit(name)["manifests"].as_array().unwrap()
    }

    #[track_caller]
    fn names(&self, unit: &str) -> Vec<&str> {
        self.manifests(unit).iter().map(|object| object["metadata"]["name"].as_str().unwrap()).collect()
    }
}

fn hydrate(tree: &Tree, args: &[&str]) -> Report {
    Report::of(tree.krmfn(&[&["hydrate", "--format", "json"], args].concat()))
}
