//! No format shows a Secret's value, wherever it is.

use crate::shop::Shop;

/// `hunter2old` and `hunter2new`, also in base64.
const TRACES: [&str; 2] = ["hunter2", "aHVudGVyM"];

#[track_caller]
fn assert_masked(shop: &Shop, sign_of_change: &str) {
    for format in ["text", "markdown", "json"] {
        let run = shop.diff(&["--format", format]);
        assert!(run.stdout.contains(sign_of_change), "{format}: {}{}", run.stdout, run.stderr);
        for trace in TRACES {
            assert!(!run.stdout.contains(trace) && !run.stderr.contains(trace), "{format}: {}", run.stdout);
        }
    }
}

fn assert_edit_is_masked(resources: &str, sign_of_change: &str) {
    let shop = Shop::with_resources(resources);
    shop.write("base/more.yaml", resources.replace("2old", "2new"));
    assert_masked(&shop, sign_of_change);
}

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n";

#[test]
fn changed_values() {
    assert_edit_is_masked(&format!("{SECRET}stringData: {{word: hunter2old}}\n"), "stringData.word");
    assert_edit_is_masked(&format!("{SECRET}stringData:\n  a.yaml: |\n    hunter2: 1\n    b: hunter2old\n"), "a.yaml");
}

#[test]
fn added_and_removed_values() {
    let with_data = format!("{SECRET}stringData: {{word: hunter2old}}\ndata: {{other: aHVudGVyMm9sZA==}}\n");
    for (old, new) in [(SECRET, &*with_data), (&with_data, SECRET), ("", &with_data), (&with_data, "")] {
        let shop = Shop::with_resources(old);
        shop.write("base/more.yaml", new);
        assert_masked(&shop, "Secret");
    }
}

#[test]
fn a_secret_inside_another_object_or_a_text() {
    let holder = "apiVersion: example.com/v1\nkind: Policy\nmetadata: {name: p}\n";
    for inside in [
        "objects:\n- {kind: Secret, stringData: {word: hunter2old}}\n",
        "objects: |\n  kind: Secret\n  stringData:\n    word: hunter2old\n  ---\n  kind: Other\n",
        "objects: '{\"kind\":\"Secret\",\"data\":{\"word\":\"hunter2old\"}}'\n",
    ] {
        assert_edit_is_masked(&format!("{holder}{inside}"), "objects");
    }
}

#[test]
fn a_value_that_a_replacement_copies_out_of_a_secret() {
    let shop = Shop::with_resources(&format!("{SECRET}stringData: {{word: hunter2old}}\n"));
    shop.append(
        "base/kustomization.yaml",
        "replacements:\n- source: {kind: Secret, fieldPath: stringData.word}\n  targets:\n  \
         - {select: {kind: Deployment}, fieldPaths: [metadata.annotations.copy], options: {create: true}}\n",
    );
    assert_masked(&shop, "metadata.annotations");
    shop.commit();
    shop.replace("base/more.yaml", "2old", "2new");
    assert_masked(&shop, "metadata.annotations.copy");
}

#[test]
fn a_word_that_a_secret_happens_to_share_is_shown() {
    let shop = Shop::with_resources(&format!("{SECRET}stringData: {{host: registry.example}}\n"));
    shop.replace("base/web.yaml", "1.0.0", "1.1.0");
    assert!(shop.diff(&[]).success().contains("+ registry.example/web:1.1.0"));
}

#[test]
fn a_copy_of_several_lines_of_json_or_of_a_whole_map() {
    let copy = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: copy}\ndata: {word: x}\n";
    for (value, from, to) in [
        (r#""user hunter2\nword hunter2old\n""#, "stringData.word", "data.word"),
        (r#"'{"hunter2": "hunter2old"}'"#, "stringData.word", "data.word"),
        ("hunter2old", "stringData", "data"),
    ] {
        let shop = Shop::with_resources(&format!("{copy}---\n{SECRET}stringData:\n  word: {value}\n"));
        let target = format!("{{select: {{name: copy}}, fieldPaths: [{to}]}}");
        shop.append(
            "base/kustomization.yaml",
            &format!("replacements: [{{source: {{kind: Secret, fieldPath: {from}}}, targets: [{target}]}}]\n"),
        );
        shop.commit();
        shop.replace("base/more.yaml", "2old", "2new");
        assert_masked(&shop, "data.word");
        let changes = shop.changes();
        assert!(changes.contains(&"data.word: (hidden) > (hidden) @ base/more.yaml:10".to_owned()), "{changes:#?}");
    }
}

#[test]
fn a_copy_of_a_short_value() {
    let shop = Shop::with_resources(&format!("{SECRET}stringData: {{pin: '2'}}\n"));
    shop.append(
        "base/kustomization.yaml",
        "replacements:\n- source: {kind: Secret, fieldPath: stringData.pin}\n  targets:\n  \
         - {select: {kind: Deployment}, fieldPaths: [metadata.annotations.pin], options: {create: true}}\n",
    );
    shop.commit();
    shop.replace("base/more.yaml", "'2'", "'3'");
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    let changes = shop.changes().join("\n");
    assert!(
        changes.contains("annotations.pin: (hidden) > (hidden)") && changes.contains("replicas: 2 > 3"),
        "{changes}"
    );
}

#[test]
fn a_variable_that_is_used_just_above_its_secret() {
    let pod =
        "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n  - name: c\n    args: [$(WORD)]\n";
    let shop = Shop::with_resources(&format!("{pod}---\n{SECRET}stringData: {{word: hunter2old}}\n"));
    shop.append(
        "base/kustomization.yaml",
        "vars: [{name: WORD, objref: {apiVersion: v1, kind: Secret, name: db}, fieldref: {fieldPath: stringData.word}}]\n",
    );
    shop.commit();
    shop.replace("base/more.yaml", "2old", "2new");
    assert_masked(&shop, "args.0");
}

#[test]
fn a_value_that_an_application_hands_to_its_secret() {
    let application = |name: &str, path: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  \
             destination: {{name: in-cluster}}\n  source:\n    repoURL: https://git.example.com/acme/deploy\n    path: {path}\n"
        )
    };
    let shop = Shop::with_resources(&format!("{SECRET}stringData: {{word: x}}\n"));
    shop.write("root.yaml", application("root", "apps"));
    shop.write("apps/dev.yaml", application("dev", "dev"));
    shop.commit();
    let patch = "    kustomize:\n      patches:\n      - target: {kind: Secret}\n        \
                 patch: \"- op: add\\n  path: /stringData/word\\n  value: hunter2old\"\n";
    shop.write("apps/prod.yaml", application("prod", "prod") + patch);
    assert_masked(&shop, "prod");
    shop.commit();
    shop.replace("apps/prod.yaml", "2old", "2new");
    assert_masked(&shop, "spec.source.kustomize.patches");
}
