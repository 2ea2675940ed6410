//! Trees large enough for the indexes, the memo and the threads to take part.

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
