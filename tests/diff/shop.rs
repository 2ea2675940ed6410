//! A repository with testdata/shop in it: a base, and the overlays dev, stage and prod.

use serde_json::Value;

use crate::support::{Run, Tree, run, testdata};

pub struct Shop(pub Tree);

impl std::ops::Deref for Shop {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.0
    }
}

impl Shop {
    /// With `files` added, and all of it committed.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let shop = Shop(Tree::new(&[]));
        run(shop.command("cp").arg("-R").arg(testdata("shop/.")).arg(".")).success();
        files.iter().for_each(|(path, text)| drop(shop.write(path, text)));
        shop.git(&["init", "-qb", "main"]);
        shop.git(&["remote", "add", "origin", "https://git.example.com/acme/deploy.git"]);
        shop.commit();
        shop
    }

    /// With `resources` as one more file of the base, base/more.yaml.
    pub fn with_resources(resources: &str) -> Self {
        let shop = Shop::new(&[("base/more.yaml", resources)]);
        shop.replace("base/kustomization.yaml", "resources:\n- web.yaml", "resources:\n  [web.yaml, more.yaml]");
        shop.commit();
        shop
    }

    pub fn git(&self, words: &[&str]) -> String {
        let user = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        run(self.command("git").args(user).args(words)).success().trim().to_owned()
    }

    pub fn commit(&self) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replacen(old, new, 1));
    }

    pub fn append(&self, path: &str, more: &str) {
        self.write(path, self.read(path) + more);
    }

    pub fn diff(&self, words: &[&str]) -> Run {
        self.krmfn(&[&["diff", "HEAD", "--offline"], words].concat())
    }

    pub fn units(&self, words: &[&str]) -> Vec<Value> {
        let run = self.diff(&[words, &["--format", "json"]].concat());
        let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr));
        items(&report["units"]).to_vec()
    }

    /// A line for each field of prod that differs, and for each resource that is not simply changed.
    pub fn changes(&self) -> Vec<String> {
        self.units(&["prod"]).iter().flat_map(changes_of).collect()
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn causes(holder: &Value) -> String {
    let place = |cause: &Value| {
        format!("{}:{}{}", text(&cause["file"]), cause["line"], if cause["side"] == "base" { "-" } else { "" })
    };
    items(&holder["causes"]).iter().map(place).collect::<Vec<_>>().join(" ")
}

pub fn changes_of(unit: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for resource in items(&unit["resources"]) {
        if resource["status"] != "changed" {
            lines.push(format!("{} {} @ {}", text(&resource["kind"]), text(&resource["status"]), causes(resource)));
        }
        for field in items(&resource["fields"]) {
            let [path, old, new] = ["path", "old", "new"].map(|key| text(&field[key]));
            lines.push(format!(
                "{}: {old} > {new} @ {}",
                path.trim_start_matches("spec.template.spec."),
                causes(field)
            ));
        }
    }
    lines
}
