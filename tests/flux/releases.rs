use serde_json::{Value as Json, json};

use crate::servers::{ChartRepository, Registry};
use crate::workshop::{Workshop, assert_mentions, with_each_helm};
use crate::{Report, SOURCE, config_map, source};

pub const NOTE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }}}\n\
    data: {namespace: {{ .Release.Namespace }}, values: {{ toJson .Values | quote }}}\n";

pub fn release(name: &str, spec: &str) -> String {
    format!(
        "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n\
         metadata: {{name: {name}, namespace: flux-system}}\nspec:\n  {spec}\n"
    )
}

pub fn local(name: &str, more: &str) -> String {
    release(name, &format!("chart: {{spec: {{chart: ./chart, {SOURCE}}}}}\n  {more}"))
}

fn hydrate(workshop: &Workshop, objects: &[String], flags: &str) -> Report {
    workshop.write("chart/Chart.yaml", "{apiVersion: v2, name: note, version: 1.0.0}");
    workshop.write("chart/values.yaml", "own: chart");
    workshop.write("chart/templates/note.yaml", NOTE);
    workshop.write("root.yaml", objects.concat());
    Report::of(workshop.shell(&format!("krmfn hydrate root.yaml --format json {flags}")))
}

fn values(report: &Report, name: &str) -> Json {
    serde_json::from_str(report.manifests(name)[0]["data"]["values"].as_str().unwrap()).unwrap()
}

#[test]
fn names_labels_and_post_renderers() {
    with_each_helm(|workshop| {
        let patch =
            |value| format!("{{kustomize: {{patches: [{{target: {{kind: ConfigMap}}, patch: '[{value}]'}}]}}}}");
        let patches = [r#"{"op": "add", "path": "/data/a", "value": "b"}"#, "{op: move, from: /data/a, path: /data/c}"]
            .map(patch);
        let objects = [
            local(
                "plain",
                &format!("commonMetadata: {{labels: {{team: a}}}}\n  postRenderers: [{}]", patches.join(", ")),
            ),
            local("moved", "targetNamespace: shop"),
            local("long", "releaseName: release-name-with-very-long-name-which-is-longer-than-53-characters"),
        ];
        let report = hydrate(workshop, &objects, "--enable-helm");
        assert_eq!(report.run.stderr.matches("warning[patch-not-json]").count(), 1, "{}", report.run.stderr);
        assert!(!report.run.stderr.contains("also at"));
        let labels = json!({"team": "a", "helm.toolkit.fluxcd.io/name": "plain", "helm.toolkit.fluxcd.io/namespace": "flux-system"});
        assert_eq!(report.manifests("plain")[0]["metadata"], json!({"name": "plain", "labels": labels}));
        assert_eq!(
            report.manifests("plain")[0]["data"],
            json!({"namespace": "flux-system", "values": "{\"own\":\"chart\"}", "c": "b"})
        );
        assert_eq!(
            (report.names("moved"), &report.manifests("moved")[0]["data"]["namespace"]),
            (vec!["shop-moved"], &json!("shop"))
        );
        assert_eq!(report.names("long"), ["release-name-with-very-long-name-which-i-788ca0d0d7b0"]);
        assert_eq!(hydrate(workshop, &objects, "").unit("plain")["remedy"], "pass --enable-helm");
    });
}

#[test]
fn values_are_merged_in_flux_s_order() {
    let workshop = &Workshop::new(4);
    workshop.write("extra.yaml", "extra: file");
    let data =
        r#"{values.yaml: "{a: {x: from, z: from}, b: from}", count: "3", quoted: "'3'", list: "{1,b}", commas: "a,b"}"#;
    let from =
        |key: &str, path: &str| format!("{{kind: ConfigMap, name: data, valuesKey: {key}, targetPath: '{path}'}}");
    let paths = [from("count", "deep.x"), from("count", "top"), from("quoted", "items[1].a\\.b"), from("list", "list")];
    let whole = "{kind: ConfigMap, name: data}, {kind: Secret, name: absent, optional: true}";
    let objects = [
        config_map("data", data),
        local("whole", &format!("values: {{a: {{x: inline}}, own: null}}\n  valuesFrom: [{whole}]")),
        local(
            "paths",
            &format!("values: {{deep: {{x: inline}}, top: inline, items: [a]}}\n  valuesFrom: [{}]", paths.join(", ")),
        ),
        local("single", "valuesFrom: [{kind: Secret, name: absent, valuesKey: key, targetPath: password}]"),
        local("lacking", "valuesFrom: [{kind: Secret, name: absent}]"),
        local("commas", &format!("valuesFrom: [{}]", from("commas", "a"))),
        local("keyless", "valuesFrom: [{kind: ConfigMap, name: data, valuesKey: other}]"),
        release("files", &format!("chart: {{spec: {{chart: chart, valuesFiles: [extra.yaml], {SOURCE}}}}}")),
    ];
    let report = hydrate(workshop, &objects, "--enable-helm");
    assert_eq!(values(&report, "whole"), json!({"a": {"x": "inline", "z": "from"}, "b": "from"}));
    let expected =
        json!({"deep": {"x": 3}, "top": "inline", "items": ["a", {"a.b": "3"}], "list": [1, "b"], "own": "chart"});
    assert_eq!(values(&report, "paths"), expected);
    assert_eq!(values(&report, "single")["password"], "${absent/key}");
    assert_eq!(values(&report, "files"), json!({"extra": "file"}));
    assert_eq!(
        ["lacking", "commas", "keyless"].map(|name| &report.unit(name)["status"]),
        ["skipped", "failed", "failed"]
    );
    assert_mentions(
        &report.run.stderr,
        &["`${absent/key}` stands for a value", "has no key `other`", "write a comma as"],
    );
}

fn version(report: &Report, name: &str) -> String {
    let text = json!(report.manifests(name)).to_string();
    ["1.0.0", "1.2.0", "2.0.0"].into_iter().filter(|version| text.contains(version)).collect()
}

#[test]
fn a_chart_repository_serves_ranges_and_the_cache_exact_versions() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::public(workshop, &["1.0.0", "1.2.0", "2.0.0"]);
        let chart = |version| {
            format!("{{chart: web, version: '{version}', sourceRef: {{kind: HelmRepository, name: charts}}}}")
        };
        let objects = [
            source("HelmRepository", "charts", &format!("{{url: '{}'}}", repository.url)),
            source("HelmChart", "shared", &chart("*")),
            release("exact", &format!("chart: {{spec: {}}}", chart("1.0.0"))),
            release("range", &format!("chart: {{spec: {}}}", chart("1.x"))),
            release("newest", "chartRef: {kind: HelmChart, name: shared}"),
        ];
        let status = |report: Report| ["exact", "range"].map(|name| report.unit(name)["status"].clone());
        assert_eq!(status(hydrate(workshop, &objects, "--enable-helm --offline")), ["skipped", "skipped"]);
        let report = hydrate(workshop, &objects, "--enable-helm");
        assert_eq!(["exact", "range", "newest"].map(|name| version(&report, name)), ["1.0.0", "1.2.0", "2.0.0"]);
        assert_eq!(hydrate(workshop, &objects, "--enable-helm --offline").unit("exact")["status"], "rendered");
    });
}

#[test]
fn a_registry_serves_tags_and_ranges() {
    with_each_helm(|workshop| {
        let registry = Registry::start(workshop);
        let pull = format!("helm pull oci://{}/charts/web --plain-http -d ~ 2>&1 | grep -o 'sha256:.*'", registry.host);
        let by_digest = format!("digest: '{}'", workshop.shell(&pull).success().trim());
        let artifact = |name, revision: &str| {
            let spec = format!("{{url: 'oci://{}/charts/web', ref: {{{revision}}}}}", registry.host);
            source("OCIRepository", name, &spec)
                + &release(name, &format!("chartRef: {{kind: OCIRepository, name: {name}}}"))
        };
        let objects = [
            artifact("tag", "tag: 1.0.0"),
            artifact("digest", &by_digest),
            artifact("latest", ""),
            artifact("range", "semver: '>=1.0.0', tag: absent"),
            source("HelmRepository", "charts", &format!("{{type: oci, url: 'oci://{}/charts'}}", registry.host)),
            release("typed", "chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: charts}}}"),
        ];
        let report = hydrate(workshop, &objects, "--enable-helm");
        assert_eq!(["tag", "digest", "range", "typed"].map(|name| version(&report, name)), ["1.0.0"; 4]);
        assert_eq!(report.unit("latest")["status"], "skipped");
    });
}
