//! Trees large enough for the indexes, the memo and the threads to take part.

use fastrand::Rng;

use crate::support::Tree;

const BASE: &str = "\
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: system}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: web}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: web}
subjects: [{kind: ServiceAccount, name: web, namespace: system}]
---
{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: system}, spec: {serviceAccountName: web, imagePullSecrets: [{name: web}]}}
";

#[test]
fn many_overlays_of_one_base_build_as_in_kustomize() {
    let tree = Tree::new(&[
        ("base/kustomization.yaml", "{resources: [objects.yaml], secretGenerator: [{name: web, namespace: system}]}"),
        ("base/objects.yaml", BASE),
    ]);
    let mut top = String::from("namePrefix: all-\nresources:\n");
    for number in 0..54 {
        let renaming = match number % 3 {
            0 => format!("namePrefix: t{number}-"),
            1 => format!("nameSuffix: -t{number}"),
            _ => format!("namePrefix: t{number}-\nnamespace: n{number}"),
        };
        tree.write(&format!("t{number}/kustomization.yaml"), format!("resources: [../base]\n{renaming}"));
        top += &format!("- t{number}\n");
    }
    top += "patches:\n- {target: {name: t3-web}, patch: '- {op: add, path: /marked, value: 1}'}\n";
    top += "- patch: '{apiVersion: v1, kind: Pod, metadata: {name: t5-web, namespace: n5}, $patch: delete}'\n";
    top +=
        "- {target: {name: web, namespace: n8}, patch: '- {op: add, path: /metadata/labels, value: {picked: one}}'}\n";
    top += "- {target: {labelSelector: picked=one, kind: Pod}, patch: '- {op: add, path: /metadata/labels/picked, value: two}'}\n";
    top += "- {target: {labelSelector: picked=two}, patch: '- {op: add, path: /marked, value: 2}'}\n";
    tree.write("kustomization.yaml", top);
    assert_eq!(tree.krmfn(&["build"]).success(), tree.kustomize(&["build"]).success());
}

#[test]
fn many_images_apply_in_their_order() {
    let images = ["r.io/a1", "rxio/a2:1", "r.io/a12@sha256:f", "réio/a3", "r.io/a30", "b7:1", "last"];
    let containers = images.map(|image| format!("{{image: '{image}'}}")).join(", ");
    let mut kustomization = String::from("resources: [pod.yaml]\nimages:\n- {name: 'b[0-9]', newName: r.io/a7}\n");
    for number in 0..20 {
        kustomization +=
            &format!("- {{name: r.io/a{number}, newName: r.io/a{}, tagSuffix: -s{number}}}\n", (number + 7) % 20);
    }
    let pod = format!("{{kind: Pod, metadata: {{name: p}}, spec: {{containers: [{containers}]}}}}");
    let tree = Tree::new(&[("kustomization.yaml", &kustomization), ("pod.yaml", &pod)]);
    assert_eq!(tree.krmfn(&["build"]).success(), tree.kustomize(&["build"]).success());
}

fn assert_builds_as_in_kustomize(tree: &Tree, seed: u64) {
    assert_eq!(tree.krmfn(&["build"]).success(), tree.kustomize(&["build"]).success(), "seed {seed}");
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

#[test]
fn many_subjects_of_one_binding_follow_their_accounts() {
    for seed in 0..4 {
        let (mut random, tree) = (Rng::with_seed(seed), Tree::new(&[]));
        let (mut top, mut subjects) = (String::from("namePrefix: all-\nresources:\n- binding.yaml\n"), String::new());
        for number in 0..60 {
            let name = pick(&mut random, &["robot", "agent"]);
            let account =
                format!("{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: {name}, namespace: n{number}}}}}");
            let renaming =
                pick(&mut random, &["", "namespace: m#", "namePrefix: t#-", "namespace: m#\nnameSuffix: -t#"]);
            let kustomization = format!("resources: [account.yaml]\n{}", renaming.replace('#', &number.to_string()));
            tree.write(&format!("t{number}/account.yaml"), account);
            tree.write(&format!("t{number}/kustomization.yaml"), kustomization);
            top += &format!("- t{number}\n");
            for letter in pick(&mut random, &["n", "n", "m", "nm", ""]).chars() {
                subjects += &format!("- {{kind: ServiceAccount, name: {name}, namespace: {letter}{number}}}\n");
            }
        }
        let header = "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: b, namespace: n0}";
        tree.write("binding.yaml", format!("{header}\nsubjects:\n{subjects}"));
        tree.write("kustomization.yaml", top);
        assert_builds_as_in_kustomize(&tree, seed);
    }
}

/// Each `#` becomes a number below this.
const FIELDS: usize = 24;

fn for_each_field(template: &str) -> String {
    (0..FIELDS).map(|number| template.replace('#', &number.to_string())).collect()
}

#[test]
fn many_replacements_into_long_embedded_files_build_as_in_kustomize() {
    let yaml = |comment: &str| {
        let texts = for_each_field(&format!("  plain#: old{comment}\n  single#: 'old'\n  double#: \"old\"\n"));
        let (counts, flow) = (for_each_field("  n#: 1\n"), for_each_field("f#: old, "));
        let list = for_each_field("- name: item-#-\n  value: old\n");
        format!("texts:\n{texts}counts:\n{counts}flow: {{{flow}last: old}}\nlist:\n{list}tail: |\n  end\n")
    };
    let json = |gap: &str| {
        let map = |name: &str, entries: &str| format!("\"{name}\": {{{}\"last\": 1}},{gap}", for_each_field(entries));
        let texts = map("texts", r##""plain#": "old", "single#": "old", "double#": "old", "##);
        let list = for_each_field(r#"{"name": "item-#-", "value": "old"}, "#);
        let others = map("counts", r#""n#": 1, "#) + &map("flow", r#""f#": "old", "#);
        format!("{{{texts}{others}\"list\": [{list}{{\"name\": \"last\", \"value\": \"old\"}}]}}")
    };
    let texts =
        ["new", "new", "12", "010", "true", "yes", "a: b", "a:b", "it's", "x #y", "2001-01-01", "1e3", "é", " 1"];
    let paths = ["texts.plain#", "texts.single#", "texts.double#", "flow.f#", "list.#.value", "list.[name=-#-].value"];
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let mut kustomization = String::from("configMapGenerator: [{name: c, files: [a, b, copy]}]\nreplacements:\n");
        for _ in 0..80 {
            let (file, number) = (pick(&mut random, &["a", "a", "b"]), random.usize(..FIELDS));
            let (path, value, create) = match random.usize(..40) {
                0 => {
                    kustomization +=
                        "- {source: {fieldPath: data.a}, targets: [{select: {name: c}, fieldPaths: [data.copy]}]}\n";
                    continue;
                }
                1 => ("list.*.value", "all", false),
                2 => ("more#.key", "new", true),
                3..8 => ("counts.n#", pick(&mut random, &["7", "010", "-3"]), false),
                8..14 => {
                    // A field keeps the type of the value that it was created with.
                    (pick(&mut random, &["texts.new#", "flow.new#", "new#"]), texts[number % texts.len()], true)
                }
                _ => (pick(&mut random, &paths), pick(&mut random, &texts), false),
            };
            let path = format!("data.{file}.{}", path.replace('#', &number.to_string()));
            let target = format!("{{select: {{name: c}}, fieldPaths: ['{path}'], options: {{create: {create}}}}}");
            kustomization += &format!("- {{sourceValue: {value:?}, targets: [{target}]}}\n");
        }
        let files = [yaml(""), json(""), yaml(" # why"), json("\n  ")];
        let [a, b] = [0, 1].map(|at| files[(seed as usize + at) % files.len()].as_str());
        let tree = Tree::new(&[("kustomization.yaml", &kustomization), ("a", a), ("b", b), ("copy", "none")]);
        assert_builds_as_in_kustomize(&tree, seed);
    }
}

const APP: &str = "\
apiVersion: g#.example.com/v1
kind: Kind#
metadata: {name: app#.example.com, labels: {tier: web, app: a#, only#: x}, annotations: {owner: o#}}
spec: {marks: [start], containers: [{image: 'r.io/app#:1'}], template: {spec: {initContainers: null}}}
---
";

fn apps() -> String {
    (0..40).map(|number| APP.replace('#', &number.to_string())).collect()
}

#[test]
fn many_patches_find_their_targets_by_every_form_of_selector() {
    let targets = [
        "annotationSelector: owner=o#",
        "annotationSelector: 'owner in (o#,o1),!other'",
        "annotationSelector: extra#",
        "annotationSelector: internal.config.kubernetes.io/previousNames",
        "labelSelector: 'tier=web,app=a#'",
        "labelSelector: only#",
        "labelSelector: 'app notin (a#),only1'",
        "name: app#.example.com",
        "name: app#xexample.*",
        "name: 'app#..*|renamed1'",
        "name: '.*pp#.example.com'",
        "name: '(?i)APP#[.].+'",
        "name: 'renamed#(-canary)?'",
        "kind: 'Kind#|Kind2'",
        "group: g#.example.com",
    ];
    let changes = [
        "/metadata/annotations/owner, value: o#",
        "/metadata/annotations/extra#, value: x",
        "/metadata/labels/app, value: a#",
        "/spec/other, value: x",
    ];
    for seed in 0..3 {
        let (mut random, mut kustomization) =
            (Rng::with_seed(seed), String::from("resources: [apps.yaml]\npatches:\n"));
        for number in 0..240 {
            let [target, change] = [&targets[..], &changes]
                .map(|choices| pick(&mut random, choices).replace('#', &random.usize(..42).to_string()));
            let patch = format!("- {{op: add, path: /spec/marks/-, value: {number}}}\n- {{op: add, path: {change}}}");
            kustomization += &format!("- {{target: {{{target}}}, patch: {patch:?}}}\n");
            if number % 20 == 0 {
                let patch = format!("- {{op: add, path: /metadata/name, value: renamed{}}}", number / 20);
                kustomization += &format!("- {{target: {{kind: Kind{}}}, patch: {patch:?}}}\n", number / 10);
            }
        }
        assert_builds_as_in_kustomize(
            &Tree::new(&[("kustomization.yaml", &kustomization), ("apps.yaml", &apps())]),
            seed,
        );
    }
}

#[test]
fn many_components_each_change_a_few_resources() {
    let fields = [
        "images: [{name: r.io/app#, newTag: t%}]",
        "images: [{name: r.io/app#, newName: r.io/app%}, {name: r.io/app%, tagSuffix: -s}]",
        "images: [{name: 'r.io/(app#|new%)', digest: 'sha256:%'}]",
        "images: [{name: new#, newName: r.io/app%}]",
        "patches: [{target: {kind: Kind#}, patch: '- {op: add, path: /spec/containers/-, value: {image: new%}}'}]",
        "patches: [{target: {kind: Kind#}, patch: '- {op: add, path: /spec/initContainers, value: null}'}]",
        "labels: [{pairs: {l%: x}, fields: [{kind: Kind#, path: metadata/labels, create: true}]}]",
    ];
    for seed in 0..4 {
        let (mut random, tree) = (Rng::with_seed(seed), Tree::new(&[("apps.yaml", &apps())]));
        let mut top = String::from("resources: [apps.yaml]\ncomponents:\n");
        for number in 0..80 {
            let [one, other] = [(); 2].map(|()| random.usize(..12).to_string());
            let field = pick(&mut random, &fields).replace('#', &one).replace('%', &other);
            tree.write(&format!("c{number}/kustomization.yaml"), format!("kind: Component\n{field}"));
            top += &format!("- c{number}\n");
        }
        tree.write("kustomization.yaml", top);
        assert_builds_as_in_kustomize(&tree, seed);
    }
}

#[test]
fn many_tenants_bind_to_their_own_cluster_role() {
    let rbac = "\
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
";
    let tree = Tree::new(&[("base/kustomization.yaml", "resources: [rbac.yaml]"), ("base/rbac.yaml", rbac)]);
    let (mut random, mut top) = (Rng::with_seed(0), String::from("resources:\n"));
    for number in 0..80 {
        let renaming = pick(&mut random, &["namePrefix: t#-", "nameSuffix: -t#"]).to_owned()
            + pick(&mut random, &["", "\nnamespace: n#"]);
        tree.write(
            &format!("t{number}/kustomization.yaml"),
            format!("resources: [../base]\n{renaming}").replace('#', &number.to_string()),
        );
        top += &format!("- t{number}\n");
    }
    tree.write("kustomization.yaml", top);
    assert_builds_as_in_kustomize(&tree, 0);
}

#[test]
fn a_resource_under_many_prefixes_and_suffixes_answers_to_each_name() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {a: b}}}";
    let tree = Tree::new(&[("d0/kustomization.yaml", "resources: [pod.yaml]"), ("d0/pod.yaml", pod)]);
    let (mut random, mut name, mut patches) = (Rng::with_seed(0), String::from("web"), String::new());
    for level in 1..70 {
        let (field, affix) = (pick(&mut random, &["namePrefix", "nameSuffix"]), pick(&mut random, &["a", "ab", "é"]));
        tree.write(
            &format!("d{level}/kustomization.yaml"),
            format!("resources: [../d{}]\n{field}: {affix}", level - 1),
        );
        patches +=
            &format!("- patch: '{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, labels: {{l{level}: x}}}}}}'\n");
        name = if field == "namePrefix" { format!("{affix}{name}") } else { name + affix };
    }
    tree.write("kustomization.yaml", format!("resources: [d69]\npatches:\n{patches}"));
    assert_builds_as_in_kustomize(&tree, 0);
}
