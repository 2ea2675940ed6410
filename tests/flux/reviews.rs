use serde_json::{Value as Json, json};

use crate::releases::{NOTE, local, release};
use crate::servers::ChartRepository;
use crate::support::Tree;
use crate::workshop::{Workshop, assert_mentions};
use crate::{Report, commit, config_map, kustomization, source};

const WEB: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n  - port: ${PORT}\n";

fn causes(report: &Report, unit: &str) -> Vec<String> {
    let mut all = Vec::new();
    for resource in report.unit(unit)["resources"].as_array().unwrap() {
        let holders = resource["fields"].as_array().into_iter().flatten().chain([resource]);
        let causes = holders.flat_map(|holder| holder["causes"].as_array().into_iter().flatten());
        all.extend(causes.map(|cause| format!("{}:{}", cause["file"].as_str().unwrap(), cause["line"])));
    }
    all.sort();
    all.dedup();
    all
}

fn with_port(port: &str) -> Tree {
    let web = kustomization("web", "web", "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}");
    Tree::new(&[
        ("cluster/all.yaml", &(web + &kustomization("infra", "infra", ""))),
        ("infra/settings.yaml", &config_map("settings", &format!("\n  OTHER: a\n  PORT: '{port}'"))),
        ("web/web.yaml", WEB),
    ])
}

#[test]
fn a_changed_variable_is_the_cause() {
    let tree = with_port("80");
    commit(&tree);
    tree.write("infra/settings.yaml", config_map("settings", "\n  OTHER: b\n  PORT: '81'"));
    assert_eq!(causes(&Report::of(tree.krmfn(&["diff", "HEAD", "--format=json"])), "web"), ["infra/settings.yaml:7"]);
    commit(&tree);
    tree.write("web/web.yaml", WEB.replace("${PORT}", "80${PORT}"));
    assert_eq!(causes(&Report::of(tree.krmfn(&["diff", "HEAD", "--format=json"])), "web"), ["web/web.yaml:7"]);
}

#[test]
fn the_changed_one_of_two_variables_in_a_value_is_the_cause() {
    let tree = with_port("80");
    tree.write("web/web.yaml", config_map("web", "{address: '${OTHER}:${PORT}'}"));
    commit(&tree);
    tree.write("infra/settings.yaml", config_map("settings", "\n  OTHER: a\n  PORT: '81'"));
    tree.write("cluster/all.yaml", tree.read("cluster/all.yaml").replace("path: infra", "path: infra\n  interval: 1h"));
    assert_eq!(causes(&Report::of(tree.krmfn(&["diff", "HEAD", "--format=json"])), "web"), ["infra/settings.yaml:7"]);
}

#[test]
fn a_secret_s_variable_is_masked_wherever_it_goes() {
    let secret = |value| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: keys}}\nstringData: {{A: {value}}}");
    let web = kustomization("web", "web", "postBuild: {substituteFrom: [{kind: Secret, name: keys}]}");
    let tree = Tree::new(&[
        ("cluster/all.yaml", &(web + &kustomization("infra", "infra", ""))),
        ("infra/keys.yaml", &secret("hunter2")),
        ("web/a.yaml", &config_map("a", "{url: 'db://${A^^}@host'}")),
    ]);
    commit(&tree);
    tree.write("infra/keys.yaml", secret("hunter3"));
    for format in ["text", "markdown", "json"] {
        let report = tree.krmfn(&["diff", "HEAD", "--format", format]).success();
        assert!(report.contains("url") && !report.to_lowercase().contains("hunter"), "{report}");
    }
}

#[test]
fn a_changed_value_or_chart_version_is_the_cause() {
    let workshop = &Workshop::new(4);
    let repository = ChartRepository::public(workshop, &["1.0.0", "2.0.0"]);
    let write = |value: &str, version: &str| {
        let chart = format!("{{chart: web, version: {version}, sourceRef: {{kind: HelmRepository, name: charts}}}}");
        workshop.write("apps/local.yaml", local("local", &format!("values: {{a: {value}}}")));
        workshop.write("apps/pulled.yaml", release("pulled", &format!("chart: {{spec: {chart}}}")));
    };
    workshop.write("cluster/all.yaml", kustomization("apps", "apps", ""));
    workshop.write("apps/charts.yaml", source("HelmRepository", "charts", &format!("{{url: '{}'}}", repository.url)));
    workshop.write("chart/Chart.yaml", "{apiVersion: v2, name: note, version: 1.0.0}");
    workshop.write("chart/templates/note.yaml", NOTE);
    write("old", "1.0.0");
    commit(&workshop.tree);
    write("new", "2.0.0");
    let report = Report::of(workshop.shell("krmfn diff HEAD --enable-helm --format json"));
    assert_eq!([causes(&report, "local"), causes(&report, "pulled")], [["apps/local.yaml:7"], ["apps/pulled.yaml:6"]]);
}

#[test]
fn check_judges_what_is_substituted() {
    with_port("80").krmfn(&["check"]).success();
    let run = with_port("80000").krmfn(&["check"]);
    assert_eq!(run.code, 1);
    assert_mentions(&run.stdout, &["spec.ports[0].port", "infra/settings.yaml:7", "web/web.yaml:7"]);
}

#[test]
fn check_warns_of_what_flux_would_wait_for_in_vain() {
    let after = |name, other| kustomization(name, "empty", &format!("dependsOn: [{{name: {other}}}]"));
    let sourceless = kustomization("e", "empty", "").replace("name: flux-system}", "name: absent}");
    let tree = Tree::new(&[
        (
            "prod/all.yaml",
            &[after("a", "b"), after("b", "a"), after("c", "a"), after("d", "other"), sourceless].concat(),
        ),
        ("staging/all.yaml", &kustomization("other", "empty", "")),
        ("empty/keep", ""),
    ]);
    let report: Json = serde_json::from_str(&tree.krmfn(&["check", "--format=json"]).success()).unwrap();
    let findings = report["findings"].as_array().unwrap_or_else(|| panic!("{report}"));
    let found: Vec<_> =
        findings.iter().map(|finding| json!([finding["name"], finding["locations"][0]["line"]])).collect();
    assert_eq!(
        json!(found),
        json!([["dependency-cycle", 16], ["undefined-reference", 32], ["undefined-reference", 39]]),
        "{report}"
    );
}

#[test]
fn a_secret_s_value_is_masked_in_what_a_chart_makes_of_it() {
    let workshop = &Workshop::new(4);
    let write = |number: u8| {
        let secret = |name| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: {name}}}\nstringData: ");
        let data = format!("{{B: hunter{number}b, values.yaml: 'db: {{c: hunter{number}c}}'}}");
        workshop.write("infra/keys.yaml", secret("keys") + &data);
        workshop.write("infra/vars.yaml", secret("vars") + &format!("{{A: hunter{number}a}}"));
        workshop.write("chart/values.yaml", format!("own: plain{number}"));
    };
    let apps = kustomization("apps", "apps", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}");
    let from = "valuesFrom: [{kind: Secret, name: keys}, {kind: Secret, name: keys, valuesKey: B, targetPath: b}]";
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: note}\ndata:\n  a: {{ .Values.a }}\n  \
        url: db://{{ .Values.b }}@host\n  config: {{ toJson .Values.db | quote }}\n  own: {{ .Values.own }}\n";
    workshop.write("cluster/all.yaml", apps + &kustomization("infra", "infra", ""));
    workshop.write("apps/note.yaml", local("note", &format!("{from}\n  values: {{a: '${{A}}'}}")));
    workshop.write("chart/Chart.yaml", "{apiVersion: v2, name: note, version: 1.0.0}");
    workshop.write("chart/templates/note.yaml", template);
    write(1);
    commit(&workshop.tree);
    write(2);
    for format in ["text", "markdown", "json"] {
        let report = workshop.shell(&format!("krmfn diff HEAD --enable-helm --format {format}")).success();
        assert_mentions(&report, &["data.a", "data.url", "data.config", "plain2"]);
        assert!(!report.contains("hunter"), "{report}");
    }
}

#[test]
fn check_blames_a_post_renderer_for_what_it_removes() {
    let workshop = &Workshop::new(4);
    let patch = "{target: {kind: Service}, patch: '- {op: remove, path: /spec/ports}'}";
    workshop.write("root.yaml", local("web", &format!("postRenderers: [{{kustomize: {{patches: [{patch}]}}}}]")));
    workshop.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    workshop.write("chart/templates/web.yaml", WEB.replace("${PORT}", "80"));
    let run = workshop.shell("krmfn check root.yaml --enable-helm --format json");
    let report: Json = serde_json::from_str(&run.stdout).unwrap();
    let place = &report["findings"][0]["locations"][0];
    assert_eq!((&place["file"], &place["line"]), (&json!("root.yaml"), &json!(7)), "{}", run.stdout);
}
