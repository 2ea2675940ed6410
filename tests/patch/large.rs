//! Inputs large enough for the indexes and the limits to matter.

use crate::support::{Run, Tree};

fn build(resource: &str, patch: &str) -> Run {
    let kustomization = "resources: [resource.yaml]\npatches: [{path: patch.yaml, target: {name: big}}]\n";
    Tree::new(&[("kustomization.yaml", kustomization), ("resource.yaml", resource), ("patch.yaml", patch)])
        .krmfn(&["build", "."])
}

/// A Service as it is printed.
fn service(numbers: impl Iterator<Item = u32> + Clone, value: impl Fn(u32) -> &'static str) -> String {
    let mut sorted: Vec<_> = numbers.clone().collect();
    sorted.sort_unstable();
    let ports: String = numbers.map(|port| format!("  - name: {}\n    port: {port}\n", value(port))).collect();
    let selector: String = sorted.into_iter().map(|key| format!("    k{key:05}: {}\n", value(key))).collect();
    format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: big\nspec:\n  ports:\n{ports}  selector:\n{selector}")
}

#[test]
fn long_lists_and_maps_merge() {
    let merged = build(&service(0..20_000, |_| "old"), &service((10_000..30_000).rev(), |_| "new")).success();
    let expected =
        service((10_000..30_000).rev().chain(0..10_000), |number| if number < 10_000 { "old" } else { "new" });
    assert!(merged == expected);
}

#[test]
fn long_lists_merge_when_the_first_key_tells_little() {
    let service =
        |ports: &str| format!("apiVersion: v1\nkind: Service\nmetadata:\n  name: big\nspec:\n  ports:\n{ports}");
    let sharing = |at| format!("  - port: 80\n    protocol: p{at}\n");
    let ports: String = (0..20_000).map(sharing).collect();
    assert!(build(&service(&ports), &service(&ports)).success() == service(&ports));

    let ports: String = (0..20_000).map(|at| format!("  - port: {at}\n    protocol: TCP\n")).collect();
    let merged = build(&service(&(ports.clone() + "  - protocol: UDP\n")), &service(&ports)).success();
    assert!(merged.contains(&ports));
}

#[test]
fn copies_that_double_a_resource_are_refused() {
    let patch: String = (0..60).map(|step| format!("- {{op: copy, from: /spec, path: /spec/c{step}}}\n")).collect();
    let error = build(&service(0..1, |_| "old"), &patch).failure();
    assert!(error.contains("would copy more than 2000000 values"), "{error}");
}

#[test]
fn moves_that_nest_without_end_are_refused() {
    let wrap = "- {op: add, path: /outer, value: {}}\n\
                - {op: move, from: /spec, path: /outer/inner}\n\
                - {op: move, from: /outer, path: /spec}\n";
    let error = build(&service(0..1, |_| "old"), &wrap.repeat(1000)).failure();
    assert!(error.contains("more than 500 levels deep"), "{error}");
}
