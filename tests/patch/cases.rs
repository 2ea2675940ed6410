//! Each folder of testdata/patch/builds prints its `expected.yaml`, which is the output of
//! `kustomize build`, and each of testdata/patch/errors is refused. Messages are snapshots.

use std::path::Path;
use std::process::Command;

use crate::support::{KRMFN, Run, run, testdata, tool};

fn build(program: impl AsRef<Path>, folder: &Path) -> Run {
    run(Command::new(program.as_ref()).args(["build", "."]).current_dir(folder))
}

fn for_each_case(group: &str, check: impl Fn(&Path, &str)) {
    let mut folders: Vec<_> = testdata(group).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    assert!(!folders.is_empty());
    for folder in &folders {
        check(folder, folder.file_name().unwrap().to_str().unwrap());
    }
}

fn assert_messages(folder: &Path, messages: &str) {
    insta::with_settings!({snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("stderr", messages);
    });
}

fn expected(folder: &Path) -> String {
    std::fs::read_to_string(folder.join("expected.yaml")).unwrap()
}

#[test]
fn builds_print_what_was_recorded_and_warn_only_where_expected() {
    for_each_case("patch/builds", |folder, name| {
        let run = build(KRMFN, folder);
        if !run.stderr.is_empty() || folder.join("stderr.snap").exists() {
            assert_messages(folder, &run.stderr);
        }
        assert_eq!(run.success(), expected(folder), "{name}");
    });
}

#[test]
fn errors_point_at_the_mistake() {
    for_each_case("patch/errors", |folder, _| assert_messages(folder, &build(KRMFN, folder).failure()));
}

#[test]
fn kustomize_agrees_with_every_case() {
    let kustomize = tool("kustomize");
    for_each_case("patch/builds", |folder, name| {
        assert_eq!(build(&kustomize, folder).success(), expected(folder), "{name}")
    });
    for_each_case("patch/errors", |folder, name| assert_ne!(build(&kustomize, folder).code, 0, "{name}"));
}
