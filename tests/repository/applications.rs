//! Argo CD's Applications, through ApplicationSets and apps of apps.

use crate::shop::{
    NOTHING, OVERLAYS, URL, application, application_set, config_map, folders_generator, shop, units_in,
};
use crate::support::{Tree, repository};

const WEB: [&str; 3] = ["root > web-dev", "root > web-prod", "root > web-stage"];

fn with_root() -> Tree {
    let tree = shop();
    tree.write("root.yaml", application("root", "path: apps"));
    tree.write("apps/set.yaml", application_set(&folders_generator("overlays/*")));
    tree.commit();
    tree
}

#[test]
fn the_manual_shows_what_is_printed() {
    let tree = with_root();
    tree.write("apps/set.yaml", application_set(&folders_generator("overlays/[dp]*")));
    tree.write("apps/billing.yaml", application("billing", "path: deploy").replace("acme/deploy", "acme/billing"));
    let manual = std::fs::read_to_string(repository().join("docs/repository.md")).unwrap();
    let shown = manual.split("$ krmfn list\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(tree.ask("list").success(), shown);
}

#[test]
fn what_is_deployed_is_no_root_and_a_change_reaches_it() {
    let tree = with_root();
    assert_eq!(tree.list(""), [&["root"], &WEB[..]].concat());
    assert_eq!(tree.list("--uses base/web.yaml"), WEB);
    assert_eq!(tree.list("--uses root.yaml"), ["root"]);
    tree.append("overlays/prod/kustomization.yaml", "namePrefix: a-\n");
    tree.write("overlays/new/kustomization.yaml", "resources: [../../base]");
    tree.write("overlays/ignored/.gitignore", "*");
    assert_eq!(tree.list("--changed HEAD"), ["root > web-new", "root > web-prod"]);
}

#[test]
fn json_has_the_names_and_the_manifests() {
    let run = with_root().ask("hydrate --format json");
    let unit = &units_in(&run.stdout, &run.stderr)[1];
    let fields = ["kind", "path", "name", "namespace", "parent", "status"].map(|key| unit[key].as_str().unwrap());
    assert_eq!(fields, ["application", "overlays/dev", "web-dev", "argocd", "root", "rendered"]);
    assert_eq!(unit["manifests"][0]["metadata"]["namespace"], "dev");
}

#[test]
fn two_parents_may_deploy_one_name_and_a_patch_is_no_application() {
    let tree = shop();
    tree.write("argo/base/kustomization.yaml", "resources: [web.yaml]");
    tree.write("argo/base/web.yaml", application("web", "path: overlays/stage"));
    for name in ["dev", "prod"] {
        tree.write(&format!("argo/{name}/kustomization.yaml"), "{resources: [../base], patches: [{path: patch.yaml}]}");
        tree.write(&format!("argo/{name}/patch.yaml"), application("web", &format!("path: overlays/{name}")));
    }
    assert_eq!(tree.list(""), ["argo/dev", "argo/dev > web", "argo/prod", "argo/prod > web", "overlays/stage"]);
    tree.commit();
    tree.append("overlays/prod/kustomization.yaml", "namePrefix: a-\n");
    assert_eq!(tree.list("--changed HEAD"), ["argo/prod > web"]);
}

#[test]
fn a_root_that_deploys_itself_is_listed_once() {
    let tree = with_root();
    tree.git("mv root.yaml apps");
    let expected = [&["root"], &WEB[..]].concat();
    assert_eq!(tree.list(""), expected);
    tree.write("apps/kustomization.yaml", "resources: [root.yaml, set.yaml]");
    assert_eq!(tree.list(""), expected);
    assert_eq!(tree.list("--changed HEAD"), ["root"]);
}

#[test]
fn a_crowd_that_deploys_each_other_is_followed_once() {
    let tree = shop();
    for number in 0..12 {
        tree.write(&format!("apps/{number}.yaml"), application(&format!("app{number}"), "path: apps"));
    }
    assert_eq!(tree.list("apps").len(), 12);
}

#[test]
fn a_faulty_application_or_file_hides_no_other() {
    let tree = with_root();
    tree.write("apps/lost.yaml", application("lost", "path: gone"));
    tree.write("torn.yaml", application("torn", "path: [apps"));
    tree.write("skeleton.yaml", application("made", "path: apps") + "{{ end }}: {{\n");
    tree.write("chart/Chart.yaml", "name: chart");
    tree.write("chart/templates/app.yaml", application("templated", "path: apps"));
    let others = ["skeleton.yaml (skipped)", "torn.yaml (failed)"];
    assert_eq!(tree.list(""), [&["root", "root > lost (failed)"], &WEB[..], &others].concat());
    assert!(tree.ask("list").stderr.contains("--> apps/lost.yaml:7"));
}

#[test]
fn a_set_that_needs_clusters_is_skipped_until_it_has_them() {
    let tree = with_root();
    let generator = "{clusters: {selector: {matchLabels: {tier: live}}}}";
    tree.write(
        "apps/set.yaml",
        application_set(generator).replace("path.basename", "name").replace("{{path}}", "overlays/{{name}}"),
    );
    assert_eq!(tree.list(""), [&OVERLAYS[..], &["root", "root > ApplicationSet web (skipped)"]].concat());
    assert!(tree.ask("list").stderr.contains("--clusters FILE"));

    let labels = "{argocd.argoproj.io/secret-type: cluster, tier: live}";
    let cluster = |name| {
        format!("{{kind: Secret, metadata: {{name: c, labels: {labels}}}, stringData: {{name: {name}, server: s}}}}")
    };
    tree.write("clusters.yaml", cluster("dev"));
    assert_eq!(tree.list("root.yaml --clusters clusters.yaml"), ["root", "root > web-dev"]);
    tree.write(".krmfn.yaml", "clusters: clusters.yaml");
    tree.commit();
    tree.write("clusters.yaml", cluster("prod"));
    assert_eq!(tree.list("--changed HEAD"), ["root > web-prod"]);
}

#[test]
fn a_url_means_this_checkout_in_any_spelling() {
    let tree = shop();
    for url in ["ssh://git@git.example.com:2222/acme/deploy.git", "HTTPS://me@Git.example.com/acme/deploy/"] {
        tree.write("app.yaml", application("web", "path: base").replace(URL, url));
        assert_eq!(tree.list("app.yaml"), ["web"]);
    }
    tree.git("remote remove origin");
    assert_eq!(tree.list("app.yaml"), ["web (skipped)"]);
    assert_eq!(tree.list(&format!("app.yaml --repo {URL}=.")), ["web"]);
    tree.write(".krmfn.yaml", format!("repositoryURLs: ['{URL}']"));
    assert_eq!(tree.list("app.yaml"), ["web"]);
}

#[test]
fn a_repository_on_this_machine_is_read_only_if_the_user_names_it() {
    let (tree, other) = (shop(), shop());
    let url = format!("file://{}", other.root().display());
    tree.write("app.yaml", application("web", "path: base").replace(URL, &url));
    assert_eq!(tree.krmfn(&["list", "app.yaml"]).success(), "Application web  base (skipped)\n");
    assert_eq!(tree.list(&format!("app.yaml --repo {url}={}", other.root().display())), ["web"]);
}

#[test]
fn the_settings_say_what_another_plugin_stands_for() {
    let tree = shop();
    tree.write("app.yaml", application("web", "path: overlays/dev, plugin: {name: wrapper}"));
    assert_eq!(tree.list("app.yaml"), ["web (skipped)"]);
    let advice = tree.ask("list").stderr;
    tree.write(".krmfn.yaml", advice.split("put `").nth(1).unwrap().split('`').next().unwrap());
    assert!(tree.ask("hydrate app.yaml").success().contains("namespace: dev"));
    tree.write(".krmfn.yaml", "plugins: {wrapper: krmfn}");
    assert!(tree.ask("hydrate app.yaml --enable-helm").success().contains("namespace: dev"));
}

#[test]
fn a_chart_needs_the_flag_and_follows_its_values_and_dependencies() {
    let tree = shop();
    tree.write("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0, dependencies: [{name: part, version: 1.0.0, repository: 'file://../part'}]}");
    tree.write("charts/web/templates/web.yaml", config_map("web", "{{ .Values.word }}"));
    tree.write("charts/part/Chart.yaml", "{apiVersion: v2, name: part, version: 1.0.0}");
    tree.write("charts/part/templates/part.yaml", config_map("part", "one"));
    tree.write("values/web.yaml", "word: one");
    tree.write("app.yaml", application("web", "path: charts/web, helm: {valueFiles: [/values/web.yaml]}"));
    tree.commit();
    assert_eq!(tree.list("app.yaml"), ["web (skipped)"]);
    tree.write("values/other.yaml", "word: unused");
    assert_eq!(tree.list("--changed HEAD --enable-helm"), NOTHING);
    for (file, text) in
        [("values/web.yaml", "word: two".to_owned()), ("charts/part/templates/part.yaml", config_map("part", "two"))]
    {
        tree.commit();
        tree.write(file, text);
        assert_eq!(tree.list("--changed HEAD --enable-helm"), ["web"]);
    }
}

#[test]
fn a_remedy_names_the_url_though_its_line_is_masked() {
    let tree = shop();
    tree.write("apps/app.yaml", application("web", "path: overlays/dev"));
    tree.write("apps/kustomization.yaml", "resources: [app.yaml]\npatches: [{path: url.yaml, target: {name: web}}]\n");
    for login in ["", "robot:hunter2@"] {
        let url = format!("https://{login}git.example.com/acme/other.git");
        tree.write("apps/url.yaml", format!("- op: replace\n  path: /spec/source/repoURL\n  value: {url}\n"));
        let said = tree.krmfn(&["list", "apps", "--offline"]).stderr;
        assert!(said.contains("git.example.com/acme/other.git=") && !said.contains("hunter2"), "{said}");
    }
}
