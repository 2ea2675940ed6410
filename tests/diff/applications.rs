//! Argo CD's Applications, below a root and an ApplicationSet.

use serde_json::Value;

use crate::shop::{Shop, causes, changes_of, items};

const ROOT: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: root, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster}
  source: {repoURL: 'https://git.example.com/acme/deploy', path: apps}
";
const SET: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: web, namespace: argocd}
spec:
  generators:
  - list:
      elements:
      - {folder: dev, team: a}
      - {folder: prod, team: a}
  template:
    metadata: {name: 'web-{{folder}}'}
    spec:
      project: default
      destination: {name: in-cluster}
      source:
        repoURL: https://git.example.com/acme/deploy
        path: '{{folder}}'
        kustomize:
          commonAnnotations: {team: '{{team}}'}
      ignoreDifferences:
      - {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}
      - group: apps
        kind: Deployment
        jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == \"web\") | .image']
";

fn shop() -> Shop {
    Shop::new(&[("root.yaml", ROOT), ("apps/set.yaml", SET)])
}

fn unit(shop: &Shop, name: &str) -> Value {
    shop.units(&[]).into_iter().find(|unit| unit["name"] == name).unwrap()
}

#[test]
fn a_generator_s_element_is_the_cause_of_what_the_template_makes_of_it() {
    let shop = shop();
    shop.replace("apps/set.yaml", "prod, team: a", "prod, team: b");
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    let changes = changes_of(&unit(&shop, "web-prod"));
    assert!(changes.contains(&"metadata.annotations.team: a > b @ apps/set.yaml:9".to_owned()), "{changes:#?}");
    assert!(changes.contains(&"spec.replicas: 2 > 3 @ base/web.yaml:6".to_owned()), "{changes:#?}");
}

#[test]
fn an_application_appears_or_goes_away() {
    let shop = shop();
    shop.replace("apps/set.yaml", "folder: dev", "folder: stage");
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    let report = shop.diff(&[]).success();
    assert!(
        report.contains("Application web-stage appears") && report.contains("Application web-dev goes away"),
        "{report}"
    );
    assert_eq!(causes(&unit(&shop, "web-stage")), "apps/set.yaml:8");
}

#[test]
fn ignored_differences_are_marked() {
    let shop = shop();
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3\n  minReadySeconds: 5");
    shop.replace("base/web.yaml", "1.0.0", "1.1.0");
    let unit = unit(&shop, "web-prod");
    let ignored = items(&unit["resources"][0]["fields"]).iter().filter(|field| field["ignored"] == true);
    let paths: Vec<_> = ignored.map(|field| &field["path"]).collect();
    assert_eq!(paths, ["spec.replicas", "spec.template.spec.containers.[name=web].image"]);
    assert!(shop.diff(&[]).success().contains("spec.replicas (in ignoreDifferences)"));
}

#[test]
fn an_ignored_manifest_is_no_change_and_an_untracked_one_is() {
    let shop = shop();
    shop.write(".gitignore", "mine.yaml\n");
    for name in ["mine", "new"] {
        shop.write(&format!("apps/{name}.yaml"), format!("{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}}}"));
    }
    assert_eq!(changes_of(&unit(&shop, "root")), ["Pod added @ apps/new.yaml:1"]);
}

/// The set makes an Application of each file in envs.
fn shop_with_files() -> Shop {
    let (start, rest) = SET.split_once("  - list:").unwrap();
    let generator = "  - git: {repoURL: 'https://git.example.com/acme/deploy', files: [{path: 'envs/*.yaml'}]}\n";
    let template = rest[rest.find("  template:").unwrap()..].replace("in-cluster", "'{{cluster}}'");
    let set = format!("{start}{generator}{template}");
    Shop::new(&[
        ("root.yaml", ROOT),
        ("apps/set.yaml", &set),
        ("envs/prod.yaml", "folder: prod\nteam: a\ncluster: x\n"),
    ])
}

#[test]
fn a_generator_s_file_is_a_cause_among_other_edits() {
    let shop = shop_with_files();
    shop.replace("envs/prod.yaml", "team: a", "team: b");
    shop.write("envs/dev.yaml", "folder: dev\nteam: a\ncluster: x\n");
    shop.replace("base/web.yaml", "replicas: 2", "replicas: 3");
    let changes = changes_of(&unit(&shop, "web-prod"));
    assert!(changes.contains(&"metadata.annotations.team: a > b @ envs/prod.yaml:2".to_owned()), "{changes:#?}");
    assert_eq!(causes(&unit(&shop, "web-dev")), "envs/dev.yaml:1");
    shop.replace("apps/set.yaml", "project: default", "project: other");
    assert_eq!(causes(&unit(&shop, "web-dev")), "envs/dev.yaml:1");
}

#[test]
fn a_new_destination_or_policy_is_a_change_though_no_manifest_differs() {
    let shop = shop_with_files();
    shop.replace("envs/prod.yaml", "cluster: x", "cluster: z");
    shop.append("root.yaml", "  syncPolicy: {automated: {prune: true}}\n");
    assert_eq!(changes_of(&unit(&shop, "web-prod")), ["spec.destination.name: x > z @ envs/prod.yaml:3"]);
    assert_eq!(
        changes_of(&unit(&shop, "root")),
        [r#"spec.syncPolicy: null > {"automated":{"prune":true}} @ root.yaml:8"#]
    );
    assert_eq!(shop.diff(&["--exit-code"]).code, 2);
}

#[test]
fn spelling_out_the_destination_s_namespace_deletes_nothing() {
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n";
    let root = ROOT.replace("in-cluster", "in-cluster, namespace: shop");
    let shop = Shop::new(&[("root.yaml", &root), ("apps/claim.yaml", claim)]);
    shop.append("apps/claim.yaml", "  namespace: shop\n");
    assert_eq!(changes_of(&unit(&shop, "root")), ["metadata.namespace: null > shop @ apps/claim.yaml:5"]);
    assert!(!shop.diff(&[]).success().contains("Dangers"));
}

#[test]
fn an_application_uses_the_file_that_it_is_made_of() {
    let shop = shop_with_files();
    let users = |file| shop.krmfn(&["list", "--offline", "--uses", file]).success();
    assert_eq!(users("envs/prod.yaml"), "Application root > Application web-prod  prod\n");
    assert_eq!(users("apps/set.yaml"), "Application root  apps\n");
}
