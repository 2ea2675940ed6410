//! Errors, warnings, limits and `explain`, as a person sees them.

mod archive;
mod controls;
mod explain;
mod harm;
mod hints;
mod limits;
mod links;
mod saved_files;
mod secrets;
#[path = "../support/mod.rs"]
mod support;

use archive::Case;

#[test]
fn errors_name_the_cause_and_the_place() {
    insta::glob!("../../testdata/diagnostics", "errors-*.txt", |path| {
        let shown = |case: Case| format!("=== {}\n{}\n", case.name, case.run().failure());
        insta::assert_snapshot!(Case::read_all(path).into_iter().map(shown).collect::<String>());
    });
}

#[test]
fn warnings_are_true_and_leave_the_output_alone() {
    insta::assert_snapshot!(warnings_in("diagnostics/warnings.txt"));
}

#[test]
fn silent_harm_is_told_and_its_look_alikes_are_not() {
    insta::assert_snapshot!(warnings_in("diagnostics/harm.txt"));
}

/// A case's name starts with the kind of warning that it raises, or with `silent`.
fn warnings_in(archive: &str) -> String {
    let shown = |case: Case| {
        let (run, theirs) = (case.run(), case.tree.kustomize(&["build"]));
        let kind = case.name.split(':').next().unwrap();
        assert!(
            if kind == "silent" { run.stderr.is_empty() } else { run.stderr.contains(&format!("[{kind}]")) },
            "{}: {run:?}",
            case.name
        );
        let expected = (theirs.code == 0).then_some(&theirs.stdout);
        assert_eq!(
            (run.code, expected),
            (0, (kind != "kustomize-refuses").then_some(&run.stdout)),
            "{}: {theirs:?}",
            case.name
        );
        format!("=== {}\n{}", case.name, run.stderr)
    };
    Case::read_all(&support::testdata(archive)).into_iter().map(shown).collect()
}

#[test]
fn corners_come_out_as_in_kustomize() {
    for case in Case::read_all(&support::testdata("diagnostics/corners.txt")) {
        let (ours, theirs) = (case.run(), case.tree.kustomize(&["build"]));
        assert_eq!((ours.code, ours.stdout), (theirs.code, theirs.stdout), "{}: {}", case.name, ours.stderr);
    }
}
