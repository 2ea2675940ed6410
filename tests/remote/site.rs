//! Repositories to fetch from, and a user who builds from them.

use std::path::PathBuf;
use std::process::Command;

use crate::http::Server;
use crate::support::{KRMFN, Run, Tree, run, tool};

pub const PASSWORD: &str = "s3cr3t";
pub const LOGIN: &str = "me:s3cr3t";

pub fn config_map(name: &str, value: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  value: {value}\n")
}

pub fn listing(entries: &[&str]) -> String {
    format!("resources:\n{}", entries.iter().map(|entry| format!("- {entry}\n")).collect::<String>())
}

/// A git host with the repository `org/app.git`. Its `base` holds a ConfigMap whose value is `first` at the tags
/// `v1` and `annotated` and at the commit [`Site::first`], and `second` on `main`.
pub struct Site {
    pub tree: Tree,
    pub http: Server,
    pub first: String,
}

pub const APP: &str = "org/app.git";

impl Site {
    pub fn new() -> Site {
        let tree = Tree::new(&[]);
        let mut site = Site { http: Server::start(&tree.root(), None), tree, first: String::new() };
        site.first = site.commit(
            APP,
            &[
                ("kustomization.yaml", "resources: [base, top.yaml]\n"),
                ("top.yaml", &config_map("top", "top")),
                ("base/kustomization.yaml", "resources: [map.yaml]\n"),
                ("base/map.yaml", &config_map("app", "first")),
                ("overlay/kustomization.yaml", "resources: [../base]\nnamePrefix: over-\n"),
                ("component/kustomization.yaml", "kind: Component\nnameSuffix: -extra\n"),
            ],
        );
        site.git(APP, &["tag", "v1"]);
        site.git(APP, &["tag", "-am", "A release", "annotated"]);
        site.set_value("second");
        site
    }

    pub fn git(&self, repository: &str, args: &[&str]) -> String {
        let mut command = self.tree.command(tool("git"));
        command.args(["-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        run(command.args(args)).success().trim().to_owned()
    }

    /// Creates the repository if need be, and returns the commit.
    pub fn commit(&self, repository: &str, files: &[(&str, &str)]) -> String {
        if !self.tree.path(repository).join(".git").exists() {
            self.git(".", &["init", "-qb", "main", repository]);
        }
        for (path, content) in files {
            self.tree.write(&format!("{repository}/{path}"), content);
        }
        self.git(repository, &["add", "--all"]);
        self.git(repository, &["commit", "-qm", "A change"]);
        self.git(repository, &["rev-parse", "HEAD"])
    }

    pub fn set_value(&self, value: &str) -> String {
        self.commit(APP, &[("base/map.yaml", &config_map("app", value))])
    }

    pub fn link(&self, path: &str, target: impl AsRef<std::path::Path>) {
        let path = self.tree.path(APP).join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    pub fn add_submodule(&self, repository: &str, path: &str, url: &str, commit: &str) {
        std::fs::create_dir_all(self.tree.path(repository).join(path)).unwrap();
        self.git(repository, &["update-index", "--add", "--cacheinfo", &format!("160000,{commit},{path}")]);
        self.commit(repository, &[(".gitmodules", &format!("[submodule \"it\"]\npath = {path}\nurl = {url}\n"))]);
    }

    /// The HTTP URL of `org/app.git`, followed by `rest`.
    pub fn url(&self, rest: &str) -> String {
        format!("{}/{APP}{rest}", self.http.url)
    }

    pub fn file_url(&self, rest: &str) -> String {
        format!("file://{}{rest}", self.tree.path(APP).display())
    }

    pub fn pinned(&self) -> String {
        self.url(&format!("//base?ref={}", self.first))
    }
}

/// Someone with a home, a cache and a kustomization. On their PATH, `git` only records that it was run.
pub struct User {
    pub tree: Tree,
    variables: Vec<(String, String)>,
}

impl User {
    pub fn listing(entries: &[&str]) -> User {
        let user = User { tree: Tree::new(&[("kustomization.yaml", &listing(entries))]), variables: Vec::new() };
        for program in ["git", "git-upload-pack"] {
            user.tree.write_executable(&format!("bin/{program}"), "#!/bin/sh\n: > \"$HOME/ran-git\"\nexit 1\n");
        }
        user
    }

    pub fn list(&self, entries: &[&str]) -> &Self {
        self.tree.write("kustomization.yaml", listing(entries));
        self
    }

    pub fn configure_git(&self, text: &str) -> &Self {
        self.tree.write("../home/.gitconfig", text);
        self
    }

    /// A credential helper that knows `login`, which is `user:password`.
    pub fn log_in(&self, login: &str) -> &Self {
        let (user, password) = login.split_once(':').unwrap();
        self.configure_git(&format!("[credential]\nhelper = \"!echo username={user}; echo password={password}; :\"\n"))
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) -> &mut Self {
        self.variables.push((name.to_owned(), value.as_ref().to_str().unwrap().to_owned()));
        self
    }

    pub fn cache(&self) -> PathBuf {
        self.tree.home().join(".cache/krmfn")
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.tree.command(program);
        command.env("PATH", format!("{}:{}", self.tree.path("bin").display(), std::env::var("PATH").unwrap()));
        command.env("GIT_CONFIG_NOSYSTEM", "1").envs(self.variables.iter().cloned());
        command
    }

    /// Every build is also checked for running git and for showing the password.
    #[track_caller]
    pub fn build_with(&self, args: &[&str]) -> Run {
        let outcome = run(self.command(KRMFN).arg("build").args(args));
        assert!(!self.tree.home().join("ran-git").exists(), "git was run");
        assert!(!outcome.stderr.contains(PASSWORD), "{}", outcome.stderr);
        outcome
    }

    #[track_caller]
    pub fn build(&self) -> Run {
        self.build_with(&["."])
    }

    pub fn build_offline(&self) -> Run {
        self.build_with(&["--offline", "."])
    }

    /// Builds `target` with both programs, and returns what both printed.
    #[track_caller]
    pub fn compare(&self, target: &str) -> String {
        let mut kustomize = self.tree.command(tool("kustomize"));
        let expected = run(kustomize.envs(self.variables.iter().cloned()).args(["build", target])).success();
        assert_eq!(self.build_with(&[target]).success(), expected, "{}", self.tree.read("kustomization.yaml"));
        expected
    }
}

impl Run {
    /// The build succeeded, and the ConfigMap has this value.
    #[track_caller]
    pub fn has_value(self, value: &str) {
        let output = self.success();
        assert!(output.contains(&format!("value: {value}\n")), "{output}");
    }

    #[track_caller]
    pub fn fails_with(self, text: &str) {
        let message = self.failure();
        assert!(message.contains(text), "{message}");
    }
}
