//! The table in testdata/check/custom.yaml, held against krmfn and against a real API server.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::server::Server;
use crate::support::testdata;
use crate::{list, shop, text};

struct Case {
    old: Option<Value>,
    new: Value,
    is_taken: bool,
}

fn definition(number: usize, schema: &Value) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": schema}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("row{number}s.example.com")},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": format!("Row{number}"), "plural": format!("row{number}s")},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

/// The definitions, and their resources.
fn table() -> (Vec<Case>, Vec<Case>) {
    let rows: Value = serde_yaml::from_slice(&std::fs::read(testdata("check/custom.yaml")).unwrap()).unwrap();
    let (mut definitions, mut resources) = (Vec::new(), Vec::new());
    for (number, row) in list(&rows).iter().enumerate() {
        definitions.push(Case {
            old: None,
            new: definition(number, &row["schema"]),
            is_taken: row["isRefused"] != true,
        });
        for (verdict, is_taken) in [("takes", true), ("refuses", false)] {
            let created = list(&row[verdict]).iter().map(|value| (None, value));
            let updated = list(&row[format!("{verdict}Updates")]).iter().map(|pair| (Some(&pair[0]), &pair[1]));
            for (old, new) in created.chain(updated) {
                let (kind, name) = (format!("Row{number}"), format!("case{}", resources.len()));
                let object = |spec| json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
                resources.push(Case { old: old.map(object), new: object(new), is_taken });
            }
        }
    }
    assert!(resources.len() > 250);
    (definitions, resources)
}

fn stream<'a>(objects: impl Iterator<Item = &'a Value>) -> String {
    objects.map(|object| format!("---\n{object}\n")).collect()
}

#[track_caller]
fn assert_verdicts<'a>(cases: impl Iterator<Item = &'a Case>, is_taken: impl Fn(&str) -> bool) {
    let wrong = cases.filter(|case| is_taken(text(&case.new["metadata"]["name"])) != case.is_taken);
    let wrong: Vec<String> = wrong.map(|case| format!("taken is not {}: {}", case.is_taken, case.new)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn krmfn_gives_the_verdicts_of_the_table() {
    let ((definitions, resources), tree) = (table(), shop());
    let taken = definitions.iter().filter(|case| case.is_taken).map(|case| &case.new);
    tree.add_unit("table", &stream(taken.chain(resources.iter().filter_map(|case| case.old.as_ref()))));
    tree.commit();
    tree.add_unit("table", &stream(definitions.iter().chain(&resources).map(|case| &case.new)));
    let report = tree.report("--base HEAD --kube-version 1.34");
    let errors = list(&report["findings"]).iter().filter(|finding| finding["severity"] == "error");
    let refused: BTreeSet<&str> = errors.flat_map(|it| list(&it["objects"])).map(|it| text(&it["name"])).collect();
    assert_verdicts(definitions.iter().chain(&resources), |name| !refused.contains(name));
}

#[test]
#[ignore = "starts etcd and kube-apiserver"]
fn the_server_gives_the_verdicts_of_the_table() {
    let ((definitions, resources), server) = (table(), Server::start());
    let defined = server.send(&["create"], &stream(definitions.iter().map(|case| &case.new)));
    assert_verdicts(definitions.iter(), |name| defined.contains(name));
    server.await_definitions();
    let apply = ["apply", "--server-side"];
    server.send(&apply, &stream(resources.iter().filter_map(|case| case.old.as_ref())));
    for (is_update, verb) in [(false, &["create"][..]), (true, &apply)] {
        let cases = resources.iter().filter(|case| case.old.is_some() == is_update);
        let taken = server.send(verb, &stream(cases.clone().map(|case| &case.new)));
        assert_verdicts(cases, |name| taken.contains(name));
    }
}
