//! Local charts whose dependencies are missing.

use crate::servers::{ChartRepository, PASSWORD};
use crate::workshop::{Workshop, assert_mentions, files_in, with_each_helm};

const SHOP: &str = "- {name: shop, releaseName: demo}";

fn web(version: &str, repository: &str) -> String {
    format!("{{name: web, version: '{version}', repository: '{repository}'}}")
}

#[test]
fn the_result_is_that_of_helm_dependency_build() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::public(workshop, &["1.0.0", "1.1.0"]);
        workshop.copy("inflate/charts/probe", "library/probe");
        workshop.write("library/probe/.helmignore", "hooks.yaml");
        workshop.umbrella("charts/shop/charts/vendored", &[]);
        let dependencies = [
            &format!("&web {}", web("1.0.0", &repository.url)),
            "{<<: *web, alias: admin, version: '^1.1'}",
            "{name: probe, version: 1.x, repository: 'file://../../library/probe'}",
            "{name: vendored, version: 0.1.0}",
        ];
        workshop.umbrella("charts/shop", &dependencies);
        workshop.write("charts/shop/values.yaml", "admin: {replicas: 4}");

        let before = files_in(&workshop.tree.path("charts"));
        let built = workshop.build(SHOP, &[]).success();
        assert_mentions(&built, &["demo-web", "demo-admin", "demo-probe", "replicas: 4"]);
        assert!(files_in(&workshop.tree.path("charts")) == before);
        workshop.shell("helm dependency build charts/shop").success();
        assert_eq!(workshop.shell("kustomize build --enable-helm").success(), built);

        let downloads = repository.downloads();
        assert_eq!((workshop.build(SHOP, &[]).success(), repository.downloads()), (built, downloads));
    });
}

#[test]
fn a_lock_file_chooses_the_version_and_must_be_current() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::public(workshop, &["1.0.0", "1.1.0"]);
        workshop.umbrella("charts/shop", &[&web("1.0.0", &repository.url)]);
        workshop.shell("helm dependency update charts/shop && rm -r charts/shop/charts").success();
        let build = |version: &str, flags: &[&str]| {
            workshop.umbrella("charts/shop", &[&web(version, &repository.url)]);
            workshop.build(SHOP, flags)
        };
        assert_mentions(&build("^1.0", &[]).success(), &["chart-version: 1.0.0"]);
        assert_mentions(&build("^1.0", &["--offline"]).success(), &["chart-version: 1.0.0"]);
        assert_mentions(&build("1.1.0", &[]).failure(), &["Chart.lock is out of date", "kustomization.yaml:2"]);
        assert_mentions(&build("^1.1", &[]).failure(), &["needs `web` at version ^1.1"]);
    });
}

#[test]
fn nested_and_old_style_charts_reach_a_private_repository_by_its_name() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::private(workshop);
        workshop.umbrella("charts/shop", &["{name: inner, version: 0.1.0, repository: 'file://../inner'}"]);
        workshop.write("charts/inner/Chart.yaml", "apiVersion: v1\nname: inner\nversion: 0.1.0\n");
        workshop.write("charts/inner/requirements.yaml", format!("dependencies: [{}]", web("1.0.0", "@mine")));
        assert_mentions(&workshop.build(SHOP, &[]).failure(), &["no repository named `mine`", "`charts/shop`"]);
        workshop.shell(&format!("helm repo add mine {} --username me --password {PASSWORD}", repository.url)).success();
        assert_mentions(&workshop.build(SHOP, &[]).success(), &["demo-web"]);
    });
}

#[test]
fn dependencies_that_cannot_be_had_are_explained() {
    let workshop = Workshop::new(4);
    workshop.copy("web", "web");
    for (dependency, expected) in [
        ("{name: web, version: 1.0.0}", "has no `repository`"),
        (&web("1.0.0", "file://../nowhere"), "does not exist"),
        (&web("1.0.0", "file://."), "forms a cycle"),
        (&web("2.0.0", "file://../../web"), "needs `web` at version 2.0.0"),
    ] {
        workshop.umbrella("charts/shop", &[dependency]);
        assert_mentions(&workshop.build(SHOP, &[]).failure(), &[expected, "kustomization.yaml:2"]);
    }
}

#[test]
fn a_stale_subchart_is_told_of_or_replaced() {
    with_each_helm(|workshop| {
        let repository = ChartRepository::public(workshop, &["1.0.0", "1.1.0"]);
        workshop.umbrella("charts/shop", &[&web("1.x", &repository.url)]);
        workshop.write("charts/shop/values.yaml", "");
        workshop.shell("helm dependency update charts/shop").success();
        assert_mentions(&workshop.build(SHOP, &["--strict"]).success(), &["chart-version: 1.1.0"]);

        workshop.shell("cp ~/served/web-1.0.0.tgz charts/shop/charts/web-1.1.0.tgz").success();
        let built = workshop.build(SHOP, &[]);
        assert_mentions(&built.stderr, &["stale-subchart", "at version 1.1.0, but is rendered with 1.0.0"]);
        assert_eq!(built.success(), workshop.shell("kustomize build --enable-helm").success());
        let rendered = workshop.shell("krmfn render --strict charts/shop").success();
        assert!(rendered.contains("chart-version: 1.1.0") && !rendered.contains("chart-version: 1.0.0"), "{rendered}");

        workshop.shell("cd charts/shop/charts && rm *.tgz && tar -xf ~/served/web-1.0.0.tgz").success();
        assert_mentions(&workshop.shell("krmfn render --strict charts/shop").failure(), &["stale-subchart"]);
    });
}
