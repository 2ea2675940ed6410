//! How values are typed, quoted, folded and ordered in a build's output.

mod random;
#[path = "../support/mod.rs"]
mod support;

use support::{Tree, testdata};

fn with_resources(resources: &str) -> Tree {
    Tree::new(&[("kustomization.yaml", "resources: [input.yaml]\n"), ("input.yaml", resources)])
}

/// To add a case, add a folder and run `kustomize build FOLDER > FOLDER/expected.yaml`.
#[test]
fn prints_what_kustomize_printed() {
    let cases: Vec<_> = std::fs::read_dir(testdata("emit")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let output = Tree::new(&[]).krmfn(&["build", case.to_str().unwrap()]).success();
        assert_eq!(output, std::fs::read_to_string(case.join("expected.yaml")).unwrap(), "{}", case.display());
    }
}

#[test]
fn prints_random_data_as_kustomize_does() {
    let mut rng = fastrand::Rng::with_seed(1);
    let resource = |index| {
        let spec = random::map(&mut rng, 4);
        format!("---\nkind: Sample\nmetadata:\n  name: n{index}\nspec: {spec}\n")
    };
    let tree = with_resources(&(0..150).map(resource).collect::<String>());
    let compare = || {
        let (ours, theirs) = (tree.krmfn(&["build"]).success(), tree.kustomize(&["build"]).success());
        for (ours, theirs) in ours.split("\n---\n").zip(theirs.split("\n---\n")) {
            assert_eq!(ours, theirs);
        }
        assert_eq!(ours.len(), theirs.len());
    };
    compare();
    let patch = r#"{target: {kind: Sample}, patch: '[{"op": "add", "path": "/status", "value": 1}]'}"#;
    tree.write("kustomization.yaml", format!("resources: [input.yaml]\npatches: [{patch}]\n"));
    compare();
}

#[test]
fn what_cannot_be_printed_is_shown_in_its_file() {
    for (name, spec) in [
        ("repeated_key", "b: 1\n  a: 2\n  b: 3"),
        ("repeated_number_key", "16: a\n  0x10: b"),
        ("null_key", "~: a"),
        ("list_key", "[a]: b"),
        ("template", "image: {{ .Values.image }}"),
        ("infinity", "limit: .inf"),
        ("wrong_tag", "port: !!int http"),
        ("control_character", r#"text: "a\x7f""#),
    ] {
        let tree = with_resources(&format!("kind: Sample\nmetadata:\n  name: a\nspec:\n  {spec}\n"));
        insta::assert_snapshot!(name, tree.krmfn(&["build"]).failure());
    }
}
