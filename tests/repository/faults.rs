//! One fault is told once, with all that it stops; and what is left out is counted.

use crate::allowances::findings;
use crate::shop::config_map;
use crate::support::Tree;

#[test]
fn a_shared_fault_is_told_once_and_alike_on_every_run() {
    for (field, kind) in [("components", "Component"), ("resources", "Kustomization")] {
        let tree = Tree::new(&[
            ("shared/kustomization.yaml", &format!("kind: {kind}\nresources: [broken.yaml]")),
            ("shared/broken.yaml", "spec: ["),
            ("last/kustomization.yaml", "resources: [absent.yaml]"),
        ]);
        let names: Vec<_> = (10..40).map(|number| format!("t{number}")).collect();
        for name in &names {
            tree.write(&format!("{name}/kustomization.yaml"), format!("{field}: [../shared]"));
        }
        tree.write("kustomization.yaml", format!("resources: [{}, last]", names.join(", ")));
        let said = tree.ask("build").failure();
        assert_eq!(said.matches("error: ").count(), 2, "{said}");
        let stopped =
            "it also stops t11/kustomization.yaml, t12/kustomization.yaml, t13/kustomization.yaml and 26 more";
        assert!(said.contains(stopped) && said.contains("absent.yaml"), "{said}");
        (0..10).for_each(|_| assert_eq!(tree.ask("build").failure(), said));
    }
}

#[test]
fn errors_past_the_limit_are_counted_once_each() {
    let entries: String = (0..137).map(|number| format!("- absent-{number}.yaml\n")).collect();
    let tree = Tree::new(&[
        ("base/kustomization.yaml", &format!("resources:\n{entries}")),
        ("a/kustomization.yaml", "resources: [../base]"),
        ("b/kustomization.yaml", "resources: [../base, own.yaml]"),
    ]);
    for (command, count) in [("build a", 117), ("build b", 118), ("hydrate", 118), ("check a", 117)] {
        let run = tree.ask(command);
        let said = run.stdout + &run.stderr;
        assert_eq!(said.matches("does not exist").count(), 20, "{said}");
        assert_eq!(said.matches(&format!("note: {count} more errors are left out")).count(), 1, "{command}: {said}");
    }
}

#[test]
fn a_warning_that_follows_from_another_waits_until_that_is_allowed() {
    let patch = |name: &str| format!("patches:\n- target: {{name: {name}}}\n  path: a.yaml\n");
    let (a, b) = (config_map("a", "one"), config_map("other", "two"));
    for (cause, effect, kustomization, extra) in [
        (
            "repeated-key",
            "patch-no-match",
            format!("resources: [b.yaml]\nresources: [a.yaml]\n{}", patch("other")),
            b.clone(),
        ),
        ("empty-file", "patch-no-match", format!("resources: [a.yaml, b.yaml]\n{}", patch("other")), String::new()),
        ("unread-text", "patch-no-match", format!("resources: [b.yaml]\n{}", patch("other")), format!("{a}...\n{b}")),
        (
            "kustomize-refuses",
            "image-no-match",
            "resources: [d.yaml]\nimages: [{name: 'a(', newTag: b}]".into(),
            b.clone(),
        ),
        (
            "ignored-field",
            "no-effect",
            "transformers: [b.yaml]".into(),
            "apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: t}\nlabels: {a: b}\nfieldSpec: []".into(),
        ),
        (
            "empty-target",
            "wide-target",
            "resources: [a.yaml, d.yaml]\npatches: [{target: {}, path: b.yaml}]".into(),
            b.clone(),
        ),
    ] {
        let pod = "{apiVersion: v1, kind: Pod, metadata: {name: d}, spec: {containers: [{name: c, image: i}]}}";
        let tree =
            Tree::new(&[("kustomization.yaml", &kustomization), ("a.yaml", &a), ("b.yaml", &extra), ("d.yaml", pod)]);
        let kinds = |words: &str| {
            Vec::from_iter(findings(&tree, words).iter().map(|it| it.split(' ').nth(1).unwrap().to_owned()))
        };
        assert_eq!(kinds("build"), [cause]);
        assert!(tree.ask("build").stderr.contains("1 warning that seems to follow from this is left out"));
        assert_eq!(kinds(&format!("build --allow {cause}")), [effect]);
        assert_eq!(kinds(&format!("build --deny {effect}")).len(), 2);
        assert!(!kinds("check").contains(&effect.to_owned()));
    }
}

#[test]
fn a_warning_with_a_cause_of_its_own_stays() {
    let tree = Tree::new(&[
        ("kustomization.yaml", "resources: [a.yaml]\nimages: [{name: absent}]\nnamespace: a\nnamespace: b"),
        ("a.yaml", &format!("{}...\n{}", config_map("a", "one"), config_map("b", "two"))),
    ]);
    assert_eq!(findings(&tree, "build").len(), 3);
}

#[test]
fn a_warning_that_repeats_an_error_is_dropped() {
    let tree = Tree::new(&[
        ("joined/kustomization.yaml", "resources:\n- a.yaml\n  - b.yaml"),
        ("joined/a.yaml", &config_map("a", "one")),
        ("number/kustomization.yaml", "resources: [a.yaml]"),
        ("number/a.yaml", &config_map("a", "1.10")),
    ]);
    assert_eq!(findings(&tree, "build joined"), ["error file-not-found joined/kustomization.yaml:2"]);
    assert_eq!(findings(&tree, "build number"), ["warning text-changed number/a.yaml:6"]);
    assert_eq!(findings(&tree, "check number"), ["error wrong-type number/a.yaml:6"]);
}

#[test]
fn a_required_field_that_is_null_is_one_fault() {
    let schema = "{type: object, required: [spec], properties: {spec: {type: object}, extra: {type: object}}}";
    let definition = format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: as.b.io}}\n\
         spec: {{group: b.io, scope: Cluster, names: {{kind: A, plural: as}}, \
         versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema}}}}}]}}"
    );
    let tree = Tree::new(&[
        ("kustomization.yaml", "resources: [definition.yaml, a.yaml]"),
        ("definition.yaml", &definition),
        ("a.yaml", "apiVersion: b.io/v1\nkind: A\nmetadata: {name: a}\nspec:\nextra:\n"),
    ]);
    assert_eq!(findings(&tree, "check"), ["error missing-field a.yaml:1", "warning may-be-refused a.yaml:5"]);
}
