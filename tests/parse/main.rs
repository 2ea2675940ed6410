//! Loose and unusual YAML builds as it does in kustomize.

#[path = "../support/mod.rs"]
mod support;

use support::{Run, Tree, testdata};

const KUSTOMIZATION: &str = "resources: [input.yaml]\nimages: [{name: app, newTag: '2'}]\n";
const HEADER: &str = "apiVersion: example.com/v1\nkind: Form\nmetadata:\n  name: form\n";

/// What krmfn and kustomize make of one file of resources.
fn build(input: impl AsRef<[u8]>) -> (Run, Run) {
    let tree = Tree::new(&[("kustomization.yaml", KUSTOMIZATION)]);
    tree.write("input.yaml", input);
    (tree.krmfn(&["build"]), tree.kustomize(&["build"]))
}

/// Returns krmfn's standard error.
#[track_caller]
fn assert_same(input: impl AsRef<[u8]>) -> String {
    let (ours, theirs) = build(input);
    let stderr = ours.stderr.clone();
    assert_eq!(ours.success(), theirs.success());
    stderr
}

#[test]
fn loose_forms_are_read_alike_with_any_line_ends() {
    for name in ["scalars", "collections", "anchors"] {
        let text = std::fs::read_to_string(testdata(&format!("parse/{name}.yaml"))).unwrap();
        for line_end in ["\n", "\r\n", "\r"] {
            assert!(!assert_same(text.replace('\n', line_end)).contains("unread-text"), "{name}");
        }
    }
}

#[test]
fn tabs_and_unicode_line_breaks_are_read_alike() {
    let spec = "a:\tb\t\nc: [\n\t'd',\te]\nf: |\n  g\n  \th\ni: 'j \u{2028} k\u{85}l'\nm: >\n  n\u{2029}  o\n  p";
    assert_same(format!("\u{feff}{HEADER}{spec}"));
}

#[test]
fn what_kustomize_ignores_is_left_out_with_a_warning() {
    let second = HEADER.replace("form", "second");
    let utf16 = format!("\u{feff}{HEADER}---\n{second}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [format!("{HEADER}...\n{second}").into_bytes(), utf16] {
        let stderr = assert_same(input);
        assert!(stderr.contains("unread-text") && stderr.contains("input.yaml:6:1"), "{stderr}");
    }
}

#[test]
fn both_refuse_broken_text_and_krmfn_gives_its_line_in_the_file() {
    for broken in ["a: b: c", "a: [:80]", "a: [b?c]", "a: *unknown", "\ta: b", "a: \"\\q\"", "----", "a: \u{7f}"] {
        let (ours, theirs) = build(format!("{HEADER}---\n{}{broken}\n", HEADER.replace("form", "second")));
        theirs.failure();
        let stderr = ours.failure();
        assert!(stderr.contains("input.yaml:10:"), "{stderr}");
    }
}
