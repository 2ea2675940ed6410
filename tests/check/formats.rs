//! The four forms of the report.

use serde_json::{Value, json};

use crate::{WEB, list, shop};

#[test]
fn the_text_shows_the_line_and_ends_with_a_summary() {
    let tree = shop();
    tree.edit("base/web.yaml", "replicas", "replica");
    tree.add_unit("news", "{apiVersion: example.com/v1, kind: Topic, metadata: {name: news}}");
    insta::assert_snapshot!(tree.check("--kube-version 1.34").stdout);
}

#[test]
fn sarif_and_annotations_keep_users_text_as_text() {
    let tree = shop();
    tree.add_unit("a b,c", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n\"x\\n::error::100%\": 1\n");
    let annotations = tree.check("--format github").stdout;
    let lines: Vec<&str> = annotations.lines().collect();
    assert_eq!(lines.len(), 2, "{annotations}");
    assert!(lines[0].starts_with("::error file=a b%2Cc/all.yaml,line=4,col=1,endColumn=19,title=unexpected-field::"));
    assert!(lines[0].contains(r"x%0A\::error::100%25") && lines[1].starts_with("::notice "), "{annotations}");

    let log: Value = serde_json::from_str(&tree.check("--format sarif").stdout).unwrap();
    let run = &log["runs"][0];
    assert_eq!((&log["version"], list(&run["results"]).len()), (&json!("2.1.0"), 1));
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], run["results"][0]["ruleId"]);
    let place = &run["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "a%20b%2Cc/all.yaml");
    assert_eq!(place["region"], json!({"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 19}));
}

#[test]
fn no_format_shows_a_secret() {
    let tree = shop();
    let secret =
        |name: &str, fields: &str| format!("---\napiVersion: v1\nkind: Secret\nmetadata: {{name: {name}}}\n{fields}\n");
    let sealed = |value: &str| secret("c", &format!("immutable: true\nstringData: {{key: {value}}}"));
    tree.add_unit("keys", &sealed("hunter2a"));
    tree.commit();
    let faulty = [
        secret("a", "data:\n  key: hunter2!"),
        secret("b", "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: hunter2}"),
        sealed("hunter2b"),
    ];
    tree.add_unit("keys", &faulty.concat());
    tree.append("keys/kustomization.yaml", "secretGenerator:\n- name: d\n  literals: [bad key=hunter2]\n");
    tree.append("keys/all.yaml", &format!("---\n{WEB}"));
    let copy = "- source: {name: a, fieldPath: data.key}\n  targets: [{select: {name: web}, fieldPaths: [spec.template.spec.containers.0.name]}]";
    tree.append("keys/kustomization.yaml", &format!("replacements:\n{copy}\n"));
    assert_eq!(tree.findings("--base HEAD").len(), 5);
    for format in ["text", "json", "sarif", "github"] {
        let run = tree.check(&format!("--base HEAD --format {format}"));
        let all = run.stdout + &run.stderr;
        assert!(!all.contains("hunter2") && !all.contains("aHVudGVyM"), "{all}");
    }
}
