//! Each folder of testdata/build has the output that `scripts/record` took from kustomize.

use std::fs;
use std::process::Command;

use crate::support::{KRMFN, run, testdata};

#[test]
fn builds_match_the_recorded_output() {
    let cases: Vec<_> = fs::read_dir(testdata("build")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let built = run(Command::new(KRMFN).arg("build").arg(&case)).success();
        assert_eq!(built, fs::read_to_string(case.join("expected.yaml")).unwrap(), "{}", case.display());
    }
}
