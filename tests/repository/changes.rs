//! `list --changed` and `list --uses`.

use crate::shop::{NOTHING, OVERLAYS, config_map, shop};

#[test]
fn only_what_a_build_reads_counts() {
    let tree = shop();
    tree.write("base/README.md", "Not read.");
    assert_eq!(tree.list("--changed HEAD"), NOTHING);
    assert_eq!(tree.list("--uses base/README.md"), NOTHING);
    assert_eq!(tree.list_in("base", "--uses web.yaml"), OVERLAYS);
    assert_eq!(tree.list("--uses overlays/prod"), ["overlays/prod"]);
    tree.write("base/web.yaml", config_map("web", "two"));
    assert_eq!(tree.list("--changed HEAD"), OVERLAYS);
    assert_eq!(tree.list("--changed HEAD --uses overlays/dev"), ["overlays/dev"]);
    assert!(tree.ask("list --uses gone.yaml").failure().contains("does not exist"));
}

#[test]
fn a_file_that_appears_where_a_build_looked_counts() {
    let tree = shop();
    tree.write("overlays/dev/kustomization.yml", "resources: []");
    assert_eq!(tree.list("--changed HEAD"), ["overlays/dev (failed)"]);
}

#[test]
fn a_unit_that_the_change_cannot_reach_is_not_built() {
    let tree = shop();
    let mark = tree.home().join("ran");
    let helm = tree.write_executable("../home/helm", format!("#!/bin/sh\ntouch '{}'\n", mark.display()));
    tree.write("charted/kustomization.yaml", "helmCharts: [{name: web}]");
    tree.write("charted/charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    let generator = "{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: web}";
    tree.write("generated/kustomization.yaml", "generators: [chart.yaml]");
    tree.write("generated/chart.yaml", generator);
    tree.write("generated/charts/web/Chart.yaml", tree.read("charted/charts/web/Chart.yaml"));
    tree.commit();
    tree.append("overlays/dev/kustomization.yaml", "namePrefix: a-\n");
    let flags = format!("--changed HEAD --enable-helm --helm-command {}", helm.display());
    assert_eq!(tree.list(&flags), ["overlays/dev"]);
    assert!(!mark.exists());
    tree.write("charted/charts/web/values.yaml", "a: b");
    assert_eq!(tree.list(&flags).len(), 2);
    assert!(mark.exists());
}

#[test]
fn files_outside_the_folder_are_followed_where_that_is_allowed() {
    let tree = shop();
    tree.write("shared/text", "one");
    tree.write("shared/patch.yaml", config_map("web", "patched"));
    tree.append("overlays/dev/kustomization.yaml", "configMapGenerator: [{name: c, files: [key=../../shared/text]}]\n");
    tree.append("overlays/prod/kustomization.yaml", "transformers: [step.yaml]\n");
    tree.write(
        "overlays/prod/step.yaml",
        "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: ../../shared/patch.yaml}",
    );
    tree.commit();
    tree.write("shared/text", "two");
    assert_eq!(tree.list("--changed HEAD --load-restrictor LoadRestrictionsNone"), ["overlays/dev"]);
    tree.commit();
    tree.write("shared/patch.yaml", config_map("web", "again"));
    assert_eq!(tree.list("--changed HEAD --load-restrictor LoadRestrictionsNone"), ["overlays/prod"]);
}

#[test]
fn a_kustomization_that_only_loses_its_users_has_not_changed() {
    let tree = shop();
    tree.remove("overlays");
    assert_eq!(tree.list(""), ["base"]);
    assert_eq!(tree.list("--changed HEAD"), NOTHING);
}

#[test]
fn a_path_need_be_on_one_side_only() {
    let tree = shop();
    tree.remove("overlays/dev");
    tree.write("overlays/new/kustomization.yaml", "resources: [../../base]");
    assert_eq!(tree.list("--changed HEAD overlays/dev overlays/new"), ["overlays/new"]);
}

#[test]
fn a_skipped_unit_is_listed_though_its_build_stopped_before_the_changed_file() {
    let tree = shop();
    let far = "'https://git.example.com/acme/x//base?ref=v1'";
    tree.write("far/kustomization.yaml", format!("{{resources: [{far}], patches: [{{path: patch.yaml}}]}}"));
    tree.write("far/patch.yaml", config_map("web", "one"));
    tree.commit();
    tree.write("base/web.yaml", config_map("web", "two"));
    assert_eq!(tree.list("--changed HEAD"), OVERLAYS);
    tree.commit();
    tree.write("far/patch.yaml", config_map("web", "two"));
    assert_eq!(tree.list("--changed HEAD"), ["far (skipped)"]);
    assert_eq!(tree.list("--uses far/patch.yaml"), ["far (skipped)"]);
}

#[test]
fn a_chart_in_another_folder_is_followed() {
    let tree = shop();
    tree.write("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    tree.write("charts/web/templates/web.yaml", config_map("web", "one"));
    tree.write(
        "field/kustomization.yaml",
        "{helmGlobals: {chartHome: ../charts}, helmCharts: [{name: web, valuesFile: own.yaml}]}",
    );
    tree.write("plugin/kustomization.yaml", "generators: [chart.yaml]");
    let fields = "chartHome: ../charts, name: web, valuesFile: own.yaml";
    tree.write(
        "plugin/chart.yaml",
        format!("{{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {{name: g}}, {fields}}}"),
    );
    tree.write("field/own.yaml", "a: b");
    tree.write("plugin/own.yaml", "a: b");
    tree.commit();
    tree.write("charts/web/templates/web.yaml", config_map("web", "two"));
    assert_eq!(tree.list("--changed HEAD --enable-helm"), ["field", "plugin"]);
}
