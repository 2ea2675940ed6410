//! A scratch tree whose PATH starts with one Helm and with krmfn.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{KRMFN, Run, Tree, run, run_with_input, testdata};

pub struct Workshop {
    pub tree: Tree,
    pub major: u32,
    path: OsString,
}

pub fn helm_program(major: u32) -> PathBuf {
    let name = format!("KRMFN_TEST_HELM{major}");
    std::env::var_os(&name).unwrap_or_else(|| panic!("{name} is not set; run the tests with scripts/test")).into()
}

pub fn with_each_helm(test: impl Fn(&Workshop)) {
    for major in [3, 4] {
        println!("with Helm {major}");
        test(&Workshop::new(major));
    }
}

/// Every file below a folder, by its path from there.
pub fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path()).into_iter().map(|(path, content)| (name.join(path), content)));
        } else {
            files.push((name, std::fs::read(entry.path()).unwrap()));
        }
    }
    files.sort();
    files
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

impl Workshop {
    pub fn new(major: u32) -> Self {
        let tree = Tree::new(&[]);
        let programs = tree.home().join("bin");
        std::fs::create_dir(&programs).unwrap();
        symlink(helm_program(major), programs.join("helm")).unwrap();
        symlink(KRMFN, programs.join("krmfn")).unwrap();
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(std::iter::once(programs).chain(std::env::split_paths(&inherited))).unwrap();
        Workshop { tree, major, path }
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.tree.write(path, content);
    }

    /// Copies a folder of testdata/helm.
    pub fn copy(&self, name: &str, destination: &str) {
        for (path, content) in files_in(&testdata("helm").join(name)) {
            self.write(Path::new(destination).join(path).to_str().unwrap(), content);
        }
    }

    /// A chart with no templates of its own. `dependencies` are flow maps.
    pub fn umbrella(&self, folder: &str, dependencies: &[&str]) {
        let name = folder.rsplit('/').next().unwrap();
        let metadata =
            format!("apiVersion: v2\nname: {name}\nversion: 0.1.0\ndependencies: [{}]\n", dependencies.join(", "));
        self.write(&format!("{folder}/Chart.yaml"), metadata);
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.tree.command(program);
        command.env("PATH", &self.path);
        command
    }

    /// Runs a command line as a user would type it.
    pub fn shell(&self, line: &str) -> Run {
        self.shell_with_input(line, "")
    }

    pub fn shell_with_input(&self, line: &str, input: &str) -> Run {
        run_with_input(self.command("sh").args(["-c", line]), input)
    }

    /// Builds a kustomization with these entries in `helmCharts`, which start on its second line.
    pub fn build(&self, entries: &str, flags: &[&str]) -> Run {
        self.write("kustomization.yaml", format!("helmCharts:\n{entries}\n"));
        run(self.command(KRMFN).args(["build", "--enable-helm"]).args(flags))
    }

    /// Puts a script in helm's place that logs each command line, runs `prelude`, and then the real helm.
    pub fn watch_helm(&self, prelude: &str) -> impl Fn() -> String + use<> {
        let log = self.tree.home().join("helm.log");
        let real = helm_program(self.major);
        let script =
            format!("#!/bin/sh\necho \"$*\" >>'{}'\n{prelude}\nexec '{}' \"$@\"\n", log.display(), real.display());
        std::fs::remove_file(self.tree.home().join("bin/helm")).unwrap();
        // Written by another process: a file that this one has open for writing cannot be run.
        self.shell_with_input("cat >~/bin/helm && chmod +x ~/bin/helm", &script).success();
        move || std::fs::read_to_string(&log).unwrap_or_default()
    }

    /// The flags by which this Helm runs `krmfn post-render overlay`.
    pub fn post_renderer(&self) -> &'static str {
        if self.major == 3 {
            return "--post-renderer krmfn --post-renderer-args post-render --post-renderer-args overlay";
        }
        self.shell("krmfn install-helm-plugin").success();
        "--post-renderer krmfn --post-renderer-args overlay"
    }
}
