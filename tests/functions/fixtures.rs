//! The functions that tests run, each built once, and the trees that they run in.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{KRMFN, Run, Tree, repository, run, testdata};

pub const ALLOW_EXEC: [&str; 2] = ["--enable-alpha-plugins", "--enable-exec"];
pub const APP: &str = "apiVersion: v1\ndata:\n  host: HOST_HERE\nkind: ConfigMap\nmetadata:\n  name: settings\n";

pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("functions");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

pub static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let module = scratch("probe.wasm");
    let flags = ["--edition=2024", "--target=wasm32-wasip1", "-Copt-level=s", "-Cstrip=symbols", "-o"];
    run(Command::new("rustc").args(flags).arg(&module).arg(testdata("functions/probe.rs"))).success();
    std::fs::read(module).unwrap()
});

pub static WASM_PLUGINS: LazyLock<String> = LazyLock::new(|| install("wasm", &[]));
pub static NATIVE_PLUGINS: LazyLock<String> = LazyLock::new(|| install("native", &["--native"]));

fn install(name: &str, flags: &[&str]) -> String {
    run(Command::new(repository().join("functions/install")).args(flags).arg(scratch(name))).success();
    scratch(name).to_str().unwrap().to_owned()
}

/// A config whose annotation declares a function, in flow style.
pub fn declaring(function: &str) -> String {
    let head = "apiVersion: example.com/v1\nkind: Step\nmetadata:\n  name: step\n  annotations:";
    format!("{head}\n    config.kubernetes.io/function: |\n      {function}\n")
}

/// [`APP`], with `config` listed under `field`.
pub fn tree(field: &str, config: &str) -> Tree {
    let kustomization = format!("resources: [app.yaml]\n{field}: [step.yaml]\n");
    Tree::new(&[("kustomization.yaml", &kustomization), ("app.yaml", APP), ("step.yaml", config)])
}

/// A tree that runs the probe, with these other fields of `wasip1`.
pub fn probing(field: &str, fields: &str) -> Tree {
    let tree = tree(field, &declaring(&format!("wasip1: {{file: probe.wasm, {fields}}}")));
    tree.write("probe.wasm", &*PROBE);
    tree
}

/// A tree that runs a shell script as an exec function.
pub fn scripted(field: &str, script: &str) -> Tree {
    let tree = tree(field, &declaring("exec: {path: ./step.sh}"));
    tree.write_executable("step.sh", format!("#!/bin/sh\n{script}\n"));
    tree
}

/// krmfn with a cache that tests share, since an unoptimised build compiles slowly.
pub fn krmfn(tree: &Tree) -> Command {
    let mut command = tree.command(KRMFN);
    command.env("KRMFN_CACHE_DIR", scratch("cache"));
    command
}

pub fn build(tree: &Tree, flags: &[&str]) -> Run {
    run(krmfn(tree).arg("build").args(flags))
}

#[track_caller]
pub fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

/// Every file below a folder.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}
