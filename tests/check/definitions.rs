//! Where definitions come from, and what is asked of a custom resource besides its `spec`.

use serde_json::json;

use crate::support::Tree;
use crate::{NOTHING, shop};

const DEFINITION: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, required: [phase], properties: {phase: {type: string}}}
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.least <= self.depth}]
            properties:
              least: {type: integer, default: 1}
              depth: {type: integer, maximum: 10}
";
const QUEUE: &str = "apiVersion: example.com/v1\nkind: Queue\nmetadata: {name: jobs}\nspec:\n  depth: 5\nstatus: {}\n";
const TOO_DEEP: [&str; 1] = ["invalid-value jobs/all.yaml:5"];

fn with_queue() -> Tree {
    let tree = shop();
    tree.add_unit("operator", DEFINITION);
    tree.add_unit("jobs", QUEUE);
    tree.commit();
    tree
}

#[test]
fn another_unit_defines_a_kind_even_if_it_is_not_named() {
    let tree = with_queue();
    assert_eq!(tree.findings(""), NOTHING);
    tree.edit("jobs/all.yaml", "depth: 5", "depth: 50");
    assert_eq!(tree.findings(""), TOO_DEEP);
    assert_eq!(tree.findings("jobs"), TOO_DEEP);
}

#[test]
fn named_files_define_a_kind_that_is_otherwise_only_counted() {
    let tree = shop();
    tree.add_unit("jobs", &QUEUE.replace("depth: 5", "depth: 50"));
    let items = DEFINITION.replace('\n', "\n  ");
    tree.write("crds/more/list.yaml", format!("apiVersion: v1\nkind: List\nitems:\n- {items}\n"));
    tree.write("crds/notes.yaml", "- not an object\n");
    assert_eq!(tree.report("")["unknownKinds"], json!([{"apiVersion": "example.com/v1", "kind": "Queue", "count": 1}]));
    assert_eq!(tree.findings("--schemas crds"), TOO_DEEP);
    assert!(tree.check("--schemas base").failure().contains("`base` holds no CustomResourceDefinition"));
    tree.write(".krmfn.yaml", "schemas: [crds/more/list.yaml]\n");
    assert_eq!(tree.findings(""), TOO_DEEP);
}

#[test]
fn of_several_definitions_one_may_accept_unless_the_unit_has_its_own() {
    let tree = with_queue();
    tree.add_unit("newer", &DEFINITION.replace("maximum: 10", "maximum: 99"));
    tree.edit("jobs/all.yaml", "depth: 5", "depth: 50");
    assert_eq!(tree.findings(""), NOTHING);
    tree.edit("jobs/kustomization.yaml", "all.yaml", "all.yaml, ../operator");
    assert_eq!(tree.findings(""), TOO_DEEP);
}

#[test]
fn the_version_the_kind_and_the_metadata_are_checked() {
    let tree = with_queue();
    for (old, new, expected) in [
        ("com/v1", "com/v2", "api-not-served jobs/all.yaml:1"),
        ("Queue", "queue", "api-not-served jobs/all.yaml:2"),
        ("Queue", "Queues", "may-be-refused jobs/all.yaml:2"),
        ("name: jobs", "name: Jobs", "invalid-value jobs/all.yaml:3"),
        ("depth: 5", "depth: ${DEPTH}", "placeholder jobs/all.yaml:5"),
        ("depth: 5", "depth: 5\n  least:", ""),
    ] {
        tree.write("jobs/all.yaml", QUEUE.replace(old, new));
        assert_eq!(tree.findings("").concat(), expected);
    }
}

#[test]
fn a_rule_is_blamed_on_the_fields_that_it_reads() {
    let tree = with_queue();
    tree.append("jobs/kustomization.yaml", "patches: [{path: patch.yaml}]\n");
    tree.write("jobs/patch.yaml", QUEUE.replace("depth: 5", "least: 6"));
    assert_eq!(tree.findings(""), ["invalid-value jobs/patch.yaml:5 jobs/all.yaml:5"]);
}

#[test]
fn a_rule_that_cannot_be_run_is_counted() {
    let tree = with_queue();
    tree.edit("operator/all.yaml", "self.least <= self.depth", "self.depth.inventedLater()");
    let summary = &tree.report("")["summary"];
    assert_eq!((&summary["errors"], &summary["uncheckedRules"]), (&json!(0), &json!(1)));
}

#[test]
fn a_tighter_definition_spares_stored_values_but_not_dropped_fields() {
    let tree = with_queue();
    tree.edit("operator/all.yaml", "maximum: 10", "maximum: 3");
    tree.edit("jobs/all.yaml", "depth: 5", "depth: 5\n  least: 2");
    assert_eq!(tree.findings("--base HEAD"), NOTHING);
    assert_eq!(tree.findings("--base HEAD --kube-version 1.29"), TOO_DEEP);
    tree.edit("jobs/all.yaml", "depth: 5", "depth: 4");
    assert_eq!(tree.findings("--base HEAD"), TOO_DEEP);
    tree.write("jobs/all.yaml", QUEUE);
    tree.write("operator/all.yaml", DEFINITION.replace("self.depth", "9").replace("depth:", "size:"));
    assert_eq!(tree.findings("--base HEAD"), ["unexpected-field jobs/all.yaml:5"]);
}

#[test]
fn in_an_update_a_rule_on_the_status_depends_on_the_cluster() {
    let tree = with_queue();
    let rule = "x-kubernetes-validations: [{rule: self.spec == oldSelf.spec || self.status.phase == 'Idle'}]";
    tree.edit("operator/all.yaml", "type: object", &format!("type: object\n        {rule}"));
    tree.edit("jobs/all.yaml", "depth: 5", "depth: 6");
    let summary = &tree.report("--base HEAD")["summary"];
    assert_eq!((&summary["errors"], &summary["uncheckedRules"]), (&json!(0), &json!(1)));
}
