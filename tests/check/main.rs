//! `krmfn check`.

#[path = "../support/mod.rs"]
mod support;

mod base;
mod blame;
mod custom;
mod definitions;
mod formats;
mod server;
mod sharing;
mod units;

use serde_json::Value;
use support::{Run, Tree, run, tool};

const URL: &str = "https://git.example.com/acme/deploy";
const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: registry.example/web:1
        env:
        - name: MODE
          value: fast
";
const NOTHING: [&str; 0] = [];

/// A base with a Deployment and the overlays `dev` and `prod`, committed.
fn shop() -> Tree {
    let tree = Tree::new(&[("base/kustomization.yaml", "resources: [web.yaml]\n"), ("base/web.yaml", WEB)]);
    for name in ["dev", "prod"] {
        tree.write(&format!("{name}/kustomization.yaml"), format!("resources: [../base]\nnamePrefix: {name}-\n"));
    }
    tree.git("init -qb main");
    tree.git(&format!("remote add origin {URL}"));
    tree.commit();
    tree
}

impl Tree {
    #[track_caller]
    fn git(&self, words: &str) {
        let settings = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        run(self.command(tool("git")).args(settings).args(words.split(' '))).success();
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -qm step --allow-empty");
    }

    fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    #[track_caller]
    fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} lacks {old}");
        self.write(path, self.read(path).replacen(old, new, 1));
    }

    /// A kustomization with one file, `all.yaml`.
    fn add_unit(&self, folder: &str, text: &str) {
        self.write(&format!("{folder}/kustomization.yaml"), "resources: [all.yaml]\n");
        self.write(&format!("{folder}/all.yaml"), text);
    }

    fn check(&self, words: &str) -> Run {
        self.krmfn(&["check", "--offline"].into_iter().chain(words.split_whitespace()).collect::<Vec<_>>())
    }

    /// The exit code is held to the report.
    #[track_caller]
    fn report(&self, words: &str) -> Value {
        let run = self.check(&format!("--format json {words}"));
        let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no report: {}", run.stderr));
        assert_eq!(run.code, i32::from(report["summary"]["errors"] != 0), "{}", run.stderr);
        report
    }

    /// Each as its name and its places.
    #[track_caller]
    fn findings(&self, words: &str) -> Vec<String> {
        let described = |finding: &Value| {
            let places = list(&finding["locations"]).iter().map(|it| format!(" {}:{}", text(&it["file"]), it["line"]));
            text(&finding["name"]).to_owned() + &places.collect::<String>()
        };
        list(&self.report(words)["findings"]).iter().map(described).collect()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
