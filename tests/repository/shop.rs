//! A small repository, and ways to ask about it.

use serde_json::Value;

use crate::support::{Tree, run, tool};

pub const URL: &str = "https://git.example.com/acme/deploy";
pub const OVERLAYS: [&str; 3] = ["overlays/dev", "overlays/prod", "overlays/stage"];
pub const NOTHING: [&str; 0] = [];

pub fn config_map(name: &str, value: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  key: {value}\n")
}

/// `source` holds the source's fields besides its URL.
pub fn application(name: &str, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}, namespace: argocd}}\nspec:\n  \
         project: default\n  destination: {{name: in-cluster}}\n  source: {{repoURL: \"{URL}\", {source}}}\n"
    )
}

pub fn application_set(generator: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: web, namespace: argocd}}\nspec:\n  \
         generators: [{generator}]\n  template:\n    metadata: {{name: 'web-{{{{path.basename}}}}'}}\n    spec:\n      \
         project: default\n      destination: {{name: in-cluster}}\n      source: {{repoURL: \"{URL}.git\", path: '{{{{path}}}}'}}\n"
    )
}

pub fn folders_generator(pattern: &str) -> String {
    format!("{{git: {{repoURL: \"{URL}\", revision: HEAD, directories: [{{path: '{pattern}'}}]}}}}")
}

/// A base and three overlays, committed.
pub fn shop() -> Tree {
    let tree = Tree::new(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", &config_map("web", "one")),
    ]);
    for overlay in OVERLAYS {
        let name = overlay.trim_start_matches("overlays/");
        tree.write(&format!("{overlay}/kustomization.yaml"), format!("resources: [../../base]\nnamespace: {name}\n"));
    }
    tree.git("init -qb main");
    tree.git("remote add origin git@git.example.com:acme/deploy.git");
    tree.commit();
    tree
}

impl Tree {
    #[track_caller]
    pub fn git(&self, words: &str) -> String {
        let settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];
        run(self.command(tool("git")).args(settings.iter().flat_map(|one| ["-c", one])).args(words.split(' ')))
            .success()
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -qm step --allow-empty");
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub fn remove(&self, path: &str) {
        let path = self.path(path);
        std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path)).unwrap();
    }

    pub fn link(&self, path: &str, target: &str) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    /// Runs krmfn in a folder, offline.
    pub fn ask_in(&self, folder: &str, words: &str) -> crate::support::Run {
        run(self
            .command(crate::support::KRMFN)
            .current_dir(self.path(folder))
            .args(words.split_whitespace())
            .arg("--offline"))
    }

    pub fn ask(&self, words: &str) -> crate::support::Run {
        self.ask_in(".", words)
    }

    /// The routes that `list` gives, each with its status unless it is rendered.
    #[track_caller]
    pub fn list_in(&self, folder: &str, words: &str) -> Vec<String> {
        let run = self.ask_in(folder, &format!("list --format json {words}"));
        let units = units_in(&run.stdout, &run.stderr);
        assert_eq!(run.code, i32::from(units.iter().any(|unit| unit["status"] == "failed")), "{}", run.stderr);
        let described = |unit: &Value| {
            let route = ["route", "name", "path"].iter().find_map(|key| unit[key].as_str()).unwrap();
            let status = unit["status"].as_str().filter(|status| *status != "rendered");
            route.replace("Application ", "") + &status.map_or(String::new(), |status| format!(" ({status})"))
        };
        units.iter().map(described).collect()
    }

    #[track_caller]
    pub fn list(&self, words: &str) -> Vec<String> {
        self.list_in(".", words)
    }
}

#[track_caller]
pub fn units_in(json: &str, errors: &str) -> Vec<Value> {
    let report: Value = serde_json::from_str(json).unwrap_or_else(|_| panic!("no report: {errors}"));
    report["units"].as_array().unwrap().clone()
}
