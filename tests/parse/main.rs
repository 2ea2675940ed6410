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
            let stderr = assert_same(text.replace('\n', line_end));
            assert!(!stderr.contains("unread-text") && !stderr.contains("kustomize-refuses"), "{stderr}");
        }
    }
}

#[test]
fn tabs_and_unicode_line_breaks_are_read_alike() {
    let spec = "a:\tb\t\nc: [\n\t'd',\te]\nf: |\n  g\n  \th\ni: 'j \u{2028} k\u{85}l'\nm: >\n  n\u{2029}  o\n  p";
    assert!(!assert_same(format!("\u{feff}{HEADER}{spec}")).contains("kustomize-refuses"));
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

#[test]
fn valid_yaml_that_kustomize_refuses_builds_with_a_warning() {
    let endings = [
        r#"a: "\/""#,
        r#"a: "\ud83d\ude00""#,
        "a:\n-\tb",
        "a: b\n\t\nc: d",
        "a: 'b'\n  \t# note\nc: d",
        "a: {b\n  : c}",
        "--- {kind: Form, metadata: {name: second}}",
        "---\n...",
    ];
    let mut inputs: Vec<_> = endings.iter().map(|ending| format!("{HEADER}{ending}\n").into_bytes()).collect();
    inputs.push(format!("%YAML 1.1\n---\n{HEADER}").into_bytes());
    inputs.push(HEADER.encode_utf16().flat_map(u16::to_le_bytes).collect());
    for input in inputs {
        let (ours, theirs) = build(&input);
        theirs.failure();
        assert!(ours.stderr.contains("kustomize-refuses"), "{}\n{}", input.escape_ascii(), ours.stderr);
        assert!(ours.success().contains("name: form"));
    }
}

/// The unit tests' snapshots in testdata/parse have the other syntax errors.
#[test]
fn rare_errors_and_limits() {
    let tenfold = |level| format!("- &a{} [{}]\n", level + 1, format!("*a{level}, ").repeat(10));
    let cases: [Vec<u8>; 9] = [
        b"a: caf\xe9\n".into(),
        "a:\u{200b}b\nc: d\n".into(),
        "a: [b, }\n".into(),
        "a: [b,\n- c]\n".into(),
        "a: &x b\nc: *x d\n".into(),
        format!("a: b\n{}: c\n", "k".repeat(1100)).into(),
        format!("a: {}\n", "[".repeat(1000)).into(),
        format!("- &a0 x\n{}", (0..9).map(tenfold).collect::<String>()).into(),
        format!("- &a0 {}\n{}", "x".repeat(10_000), (0..4).map(tenfold).collect::<String>()).into(),
    ];
    let said = |input| {
        let tree = Tree::new(&[("kustomization.yaml", KUSTOMIZATION)]);
        tree.write("input.yaml", input);
        tree.krmfn(&["build"]).failure()
    };
    insta::assert_snapshot!(cases.map(said).join("\n"));
}
