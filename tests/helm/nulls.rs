//! Nulls that are meant to remove a chart's defaults.

use crate::workshop::{Workshop, with_each_helm};

const TEMPLATE: &str = "{apiVersion: v1, kind: Probe, metadata: {name: shop}, values: {{ toJson .Values }} }";

fn write_chart(workshop: &Workshop) {
    workshop.umbrella("charts/shop", &["{name: cache, version: 0.1.0, alias: hot}", "{name: db, version: 0.1.0}"]);
    workshop.write("charts/shop/values.yaml", "limits: {cpu: default-cpu, memory: 1Gi}\nempty: {}\n");
    workshop.write("charts/shop/templates/probe.yaml", TEMPLATE);
    for (folder, values) in [("charts/shop/charts/cache", "size: default-size"), ("db", "disk: default-disk")] {
        workshop.umbrella(folder, &[]);
        workshop.write(&format!("{folder}/values.yaml"), values);
    }
    workshop.shell("helm package db --destination charts/shop/charts").success();
    workshop.write("null.yaml", "limits: {cpu: null}");
    workshop.write("bare.yaml", "limits:\n  cpu:\n");
    workshop.write("own.yaml", "limits: {cpu: 1}");
}

#[test]
fn a_null_is_warned_of_exactly_if_the_default_stays() {
    // The entry's fields, the key that they remove, and whether its default stays all the same.
    let cases = [
        ("valuesInline: {limits: {cpu: null}}", "limits.cpu", true),
        ("valuesInline: {limits: {cpu: null}}, valuesMerge: merge", "limits.cpu", true),
        ("valuesInline: {limits: {cpu: null}}, valuesFile: own.yaml", "limits.cpu", true),
        ("valuesInline: {a: b}, valuesFile: bare.yaml", "limits.cpu", true),
        ("valuesInline: {a: b}, valuesFile: null.yaml, valuesMerge: merge", "limits.cpu", true),
        ("valuesInline: {hot: {size: null}}", "hot.size", true),
        ("valuesInline: {db: {disk: ~}}", "db.disk", true),
        ("valuesInline: {limits: {cpu: null}}, valuesMerge: replace", "limits.cpu", false),
        ("valuesInline: {limits: {cpu: null}}, valuesFile: own.yaml, valuesMerge: merge", "limits.cpu", false),
        ("valuesInline: {limits: {cpu: null}}, additionalValuesFiles: [null.yaml]", "limits.cpu", false),
        ("valuesInline: {limits: {cpu: 2}}, valuesFile: bare.yaml", "limits.cpu", false),
        ("valuesInline: {a: b}, valuesFile: null.yaml", "limits.cpu", false),
        ("valuesInline: {empty: null, unknown: null}", "empty", false),
    ];
    with_each_helm(|workshop| {
        write_chart(workshop);
        for (fields, key, stays) in cases {
            let run = workshop.build(&format!("- {{name: shop, releaseName: demo, {fields}}}"), &[]);
            assert_eq!(run.stdout, workshop.shell("kustomize build --enable-helm").success(), "{fields}");
            let default = format!("default-{}", key.rsplit('.').next().unwrap());
            assert_eq!(run.stdout.contains(&default), stays, "{fields}: {}", run.stdout);
            let warning = format!("[null-dropped]: the default for `{key}`");
            assert!(if stays { run.stderr.contains(&warning) } else { run.stderr.is_empty() }, "{fields}: {run:?}");
        }
    });
}
