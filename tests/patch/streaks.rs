//! Long rows of patches to one resource with long lists and maps, which take short cuts.

use fastrand::Rng;

use crate::random::Generator;
use crate::support::Tree;

const LENGTH: usize = 40;
const VALUES: &[&str] = &["x", "y", "'1'", "\"true\"", "yes", "2", "1.50", "a b", "\"\"", "2001-01-01", "1000000"];

fn generator(seed: u64) -> Generator {
    Generator { rng: Rng::with_seed(seed), oddness: 0 }
}

/// Each `#` becomes the number of the line, and each `?` a value.
fn lines(generator: &mut Generator, template: &str) -> String {
    (0..LENGTH).map(|number| template.replace('#', &number.to_string()).replace('?', generator.pick(VALUES))).collect()
}

fn pod(generator: &mut Generator) -> String {
    let mut lines = |template| lines(generator, template);
    let (labels, selector) = (lines("    l#: old\n"), lines("    k#: ?\n"));
    let (env, mounts) = (lines("    - {name: A#, value: ?}\n"), lines("    - {mountPath: /m#, name: ?}\n"));
    let volumes = lines("  - name: v#\n    emptyDir: {medium: ?}\n");
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\n  labels:\n{labels}spec:\n  nodeSelector:\n{selector}  \
         volumes:\n{volumes}  containers:\n  - name: side\n  - name: main\n    env:\n{env}    volumeMounts:\n{mounts}"
    )
}

/// A second step shows the order of keys and the quotes, which the output itself does not.
fn compare(seed: u64, pod: &str, patches: &[String]) {
    let entries: String =
        patches.iter().map(|patch| format!("- {{target: {{name: p}}, patch: {patch:?}}}\n")).collect();
    let copy = "replacements: [{source: {kind: Pod, fieldPath: spec}, \
                targets: [{select: {kind: ConfigMap}, fieldPaths: [data.copy.spec]}]}]";
    let holder = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {copy: 'spec: {a: b}'}}";
    let kustomization = format!("resources: [pod.yaml, holder.yaml]\n{copy}\npatches:\n{entries}");
    let tree = Tree::new(&[("kustomization.yaml", &kustomization), ("pod.yaml", pod), ("holder.yaml", holder)]);
    assert_eq!(tree.krmfn(&["build"]).success(), tree.kustomize(&["build"]).success(), "seed {seed}");
}

fn merge_patch(spec: &str) -> String {
    format!("{{apiVersion: v1, kind: Pod, metadata: {{name: p}}, spec: {{{spec}}}}}")
}

#[test]
fn many_merge_patches_match_kustomize() {
    let common = [
        "nodeSelector: {k#: ?}",
        "nodeSelector: {k#: null, new#: ?}",
        "volumes: [{name: v#, emptyDir: {medium: ?}}]",
        "volumes: [{name: v#, $patch: delete}]",
        "containers: [{name: main, env: [{name: A#, value: ?}]}]",
        "containers: [{name: main, env: [{name: B#, value: ?}, {name: A#, value: null}]}]",
        "containers: [{name: main, env: [{name: A#, $patch: delete}], volumeMounts: [{mountPath: /m#, name: ?}]}]",
        "containers: [{name: side, image: ?}]",
        "volumes: [{name: v#, emptyDir: {}}, {name: w#}]",
    ];
    let rare = [
        "containers: [{name: main, env: [{name: A#, value: $(A1)}]}]",
        "containers: [{name: main, env: [{name: A#, value: ?}, {name: A#, value: z}]}]",
        "containers: [{name: main, env: []}]",
        "volumes: [{name: v#, $patch: replace}]",
        "nodeSelector: {$patch: merge, k#: ?}",
    ];
    for seed in 0..8 {
        let generator = &mut generator(seed);
        let mut patch = |_| {
            let specs = if generator.chance(10) { &rare[..] } else { &common };
            // Few numbers, so that one patch often meets what the last has left.
            let (bound, spec) = (generator.pick(&[3, LENGTH + 5]), generator.pick(specs));
            merge_patch(
                &spec.replace('#', &generator.rng.usize(..bound).to_string()).replace('?', generator.pick(VALUES)),
            )
        };
        let patches: Vec<String> = (0..60).map(&mut patch).collect();
        compare(seed, &pod(generator), &patches);
    }
}

#[test]
fn many_json_patches_match_kustomize() {
    let operations = [
        "{op: add, path: /spec/nodeSelector/k#, value: ?}",
        "{op: add, path: /spec/nodeSelector/new#, value: ?}",
        "{op: replace, path: /spec/nodeSelector/k#, value: {b: [?], a: {}}}",
        "{op: add, path: /spec/nodeSelector/#x, value: ?}\n- {op: remove, path: /spec/nodeSelector/#x}",
        "{op: add, path: /spec/containers/1/env/-, value: {value: ?, name: B#}}",
        "{op: add, path: /spec/containers/1/env/#, value: {name: C#}}\n- {op: test, path: /spec/containers/1/env/#/name, value: C#}",
        "{op: replace, path: /spec/containers/1/env/#, value: {name: D#, value: ?}}",
        "{op: add, path: /spec/containers/1/volumeMounts/#/name, value: ?}",
        "{op: remove, path: /spec/volumes/1}\n- {op: copy, from: /spec/volumes/0, path: /spec/volumes/-1}",
        "{op: add, path: /spec/volumes/#/emptyDir, value: {}}\n- {op: add, path: /spec/volumes/#/emptyDir/a, value: 'a:b'}",
        "{op: add, path: /metadata/labels/l#, value: new}",
        "{op: add, path: /metadata/annotations/a#, value: ?}",
    ];
    for seed in 0..8 {
        let generator = &mut generator(seed);
        let mut patch = |_| {
            let (operation, number) = (generator.pick(&operations), generator.rng.usize(..LENGTH));
            format!("- {}", operation.replace('#', &number.to_string()).replace('?', generator.pick(VALUES)))
        };
        let patches: Vec<String> = (0..60).map(&mut patch).collect();
        compare(seed, &pod(generator), &patches);
    }
}

#[test]
fn a_late_patch_is_warned_of_as_an_early_one_is() {
    let env =
        |entry: &str| format!("- patch: {:?}\n", merge_patch(&format!("containers: [{{name: main, env: [{entry}]}}]")));
    let patches =
        env("{name: A1, value: x}").repeat(20) + &env("{name: B, value: $(A30)}") + &env("{name: C, $patch: delete}");
    let kustomization = format!("resources: [pod.yaml]\npatches:\n{patches}");
    let run =
        Tree::new(&[("kustomization.yaml", &kustomization), ("pod.yaml", &pod(&mut generator(0)))]).krmfn(&["build"]);
    assert!(run.stderr.contains("puts `B` before `A30`"), "{}", run.stderr);
    assert!(run.stderr.contains("no entry with `name: C` to delete"), "{}", run.stderr);
}

#[test]
fn many_patches_to_the_annotations_of_a_renamed_resource_match_kustomize() {
    let generator = &mut generator(0);
    let header = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\n  annotations:\n";
    let pod = header.to_owned() + &lines(generator, "    a#: ?\n");
    let mut top = String::from("resources: [base]\npatches:\n");
    for _ in 0..60 {
        let template = generator.pick(&["    a#: ?", "    a#: null", "    b#: ?", "    a1: ?\n    b#: null"]);
        let entries =
            template.replace('#', &generator.rng.usize(..10).to_string()).replace('?', generator.pick(VALUES));
        top += &format!("- patch: {:?}\n", header.to_owned() + &entries);
    }
    let base = "{resources: [pod.yaml], namePrefix: a-}";
    let tree = Tree::new(&[("kustomization.yaml", &top), ("base/kustomization.yaml", base), ("base/pod.yaml", &pod)]);
    assert_eq!(tree.krmfn(&["build"]).success(), tree.kustomize(&["build"]).success());
}
