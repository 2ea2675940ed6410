//! The line that is named for each difference, while other lines are edited too.

use crate::shop::{Shop, causes};
use crate::support::run;

const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  labels:\n    tier: a\n";
const REPLICAS: &str = "spec.replicas: 2 > 3 @ base/web.yaml:6";

/// So that there is always more than one suspect.
fn also_scale(shop: &Shop) {
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    shop.append("prod/kustomization.yaml", "# A comment.\n");
}

#[test]
fn a_literal_causes_a_rename_and_what_follows_it() {
    let shop = Shop::new(&[]);
    shop.replace("base/kustomization.yaml", "info", "debug");
    also_scale(&shop);
    assert_eq!(
        shop.changes(),
        [
            "ConfigMap renamed @ base/kustomization.yaml:6",
            "data.LEVEL: info > debug @ base/kustomization.yaml:6",
            REPLICAS,
            "containers.[name=web].envFrom.0.configMapRef.name: settings-2748f727mg > settings-t84bgbmfg7 @ base/kustomization.yaml:6",
        ]
    );
    assert_eq!(shop.units(&["prod"])[0]["resources"][0]["was"], "settings-2748f727mg");
}

#[test]
fn the_source_of_a_replacement_causes_its_copy() {
    let shop = Shop::with_resources(SERVICE);
    shop.append(
        "prod/kustomization.yaml",
        "replacements:\n- source: {kind: Service, fieldPath: metadata.labels.tier}\n  targets:\n  \
         - {select: {kind: Deployment}, fieldPaths: [metadata.labels.tier], options: {create: true}}\n",
    );
    shop.commit();
    shop.replace("base/more.yaml", "tier: a", "tier: b");
    also_scale(&shop);
    let copied = "metadata.labels.tier: a > b @ base/more.yaml:6";
    assert_eq!(shop.changes(), [copied, copied, REPLICAS]);
}

#[test]
fn the_target_of_a_patch_causes_what_it_no_longer_does() {
    let shop = Shop::with_resources(SERVICE);
    shop.write("prod/patch.yaml", "- {op: add, path: /metadata/labels/x, value: z}\n");
    shop.append("prod/kustomization.yaml", "patches:\n- path: patch.yaml\n  target:\n    kind: Service\n");
    shop.commit();
    shop.replace("prod/kustomization.yaml", "Service", "Ingress");
    also_scale(&shop);
    assert_eq!(shop.changes(), ["metadata.labels.x: z > null @ prod/kustomization.yaml:7", REPLICAS]);
}

#[test]
fn a_deleted_line_is_on_the_side_of_the_base() {
    let shop = Shop::new(&[("prod/service.yaml", SERVICE)]);
    shop.append("prod/kustomization.yaml", "- service.yaml\nreplicas: []\n");
    shop.commit();
    shop.replace("prod/kustomization.yaml", "- service.yaml\n", "");
    also_scale(&shop);
    assert_eq!(shop.changes(), ["Service removed @ prod/kustomization.yaml:4-", REPLICAS]);
}

#[test]
fn an_image_may_have_two_causes() {
    let shop = Shop::new(&[]);
    shop.append("prod/kustomization.yaml", "images:\n- name: registry.example/web\n  newName: mirror/web\n");
    shop.commit();
    shop.replace("prod/kustomization.yaml", "mirror", "other");
    shop.replace("base/web.yaml", "registry.example/web:1.0.0", "registry.example/web:1.1.0");
    let changes = shop.changes();
    assert!(
        changes[0].contains("mirror/web:1.0.0 > other/web:1.1.0 @ ")
            && changes[0].contains("prod/kustomization.yaml:6")
    );
}

#[test]
fn a_line_of_a_generated_file_is_named() {
    let shop = Shop::new(&[("prod/app.conf", "# about\nport 80\nhost a\n"), ("prod/level.env", "A=1\nB=2\n")]);
    shop.append(
        "prod/kustomization.yaml",
        "configMapGenerator:\n- {name: app, files: [app.conf], envs: [level.env]}\n",
    );
    shop.commit();
    shop.replace("prod/app.conf", "host a", "host b");
    shop.replace("prod/level.env", "B=2", "B=3");
    assert_eq!(shop.changes()[0], "ConfigMap renamed @ prod/app.conf:3 prod/level.env:2");
}

#[test]
fn the_edit_that_breaks_a_unit_is_singled_out() {
    let shop = Shop::with_resources(SERVICE);
    shop.append(
        "prod/kustomization.yaml",
        "patches:\n- patch: '{apiVersion: v1, kind: Service, metadata: {name: web}}'\n",
    );
    shop.commit();
    shop.replace("base/more.yaml", "name: web", "name: www");
    also_scale(&shop);
    assert_eq!(causes(&shop.units(&["prod"])[0]), "base/more.yaml:4");
}

#[test]
fn an_edit_that_is_overridden_is_no_cause() {
    let component =
        "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, replicas: [{name: web, count: 7}]}";
    let shop = Shop::new(&[("large/kustomization.yaml", component)]);
    shop.append("prod/kustomization.yaml", "components: [../large]\n");
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    assert_eq!(shop.changes(), ["spec.replicas: 2 > 7 @ prod/kustomization.yaml:4"]);
}

#[test]
fn a_link_that_leads_elsewhere_is_a_cause() {
    let scaled = |count| format!("{{resources: [../base], replicas: [{{name: web, count: {count}}}]}}");
    let shop = Shop::new(&[("v1/kustomization.yaml", &scaled(4)), ("v2/kustomization.yaml", &scaled(5))]);
    let link = |target| run(shop.command("ln").args(["-sfn", target, "current"])).success();
    link("v1");
    shop.replace("prod/kustomization.yaml", "../base", "../current");
    shop.commit();
    link("v2");
    shop.replace("base/web.yaml", "1.0.0", "1.1.0");
    assert_eq!(shop.changes()[0], "spec.replicas: 4 > 5 @ current:1");
}

#[test]
fn a_line_in_a_submodule_is_a_cause() {
    let (shop, library) = (Shop::new(&[]), Shop::new(&[]));
    shop.git(&["-c", "protocol.file.allow=always", "submodule", "add", library.root().to_str().unwrap(), "library"]);
    shop.replace("prod/kustomization.yaml", "../base", "../library/base");
    shop.commit();
    shop.replace("library/base/web.yaml", "replicas: 2", "replicas: 3");
    shop.git(&["-C", "library", "commit", "-qam", "scale"]);
    shop.append("prod/kustomization.yaml", "# A comment.\n");
    assert_eq!(shop.changes(), ["spec.replicas: 2 > 3 @ library/base/web.yaml:6"]);
}
