//! `edit`, `create`, `version` and `completion`.

#[path = "../support/mod.rs"]
mod support;

mod argo_cd;
mod commands;
mod create;
mod differential;
mod errors;
mod files;
mod fix;
mod images;
mod layout;

use std::path::Path;

use support::{Run, Tree, testdata};

const FILE: &str = "kustomization.yaml";

/// A copy of the example project.
fn project() -> Tree {
    fn copy(from: &Path, to: &Path) {
        std::fs::create_dir_all(to).unwrap();
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            if entry.path().is_dir() {
                copy(&entry.path(), &to.join(entry.file_name()));
            } else {
                std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
            }
        }
    }
    let tree = Tree::new(&[]);
    copy(&testdata("edit/project"), &tree.root());
    tree
}

fn project_with(kustomization: impl AsRef<[u8]>) -> Tree {
    let tree = project();
    tree.write(FILE, kustomization);
    tree
}

/// Runs a command line that is quoted as for a shell.
fn typed(line: &str, program: impl FnOnce(&[&str]) -> Run) -> Run {
    let words = shlex::split(line).unwrap();
    program(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

fn krmfn(tree: &Tree, line: &str) -> Run {
    typed(line, |args| tree.krmfn(args))
}

fn kustomize(tree: &Tree, line: &str) -> Run {
    typed(line, |args| tree.kustomize(args))
}
