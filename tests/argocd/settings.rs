//! Where settings come from, and what those for kustomizations do.

use crate::fixtures::{ALL, config_map, examples, expect, names, render};
use crate::support::{Tree, tool};

fn simple() -> Tree {
    Tree::new(&[("kustomization.yaml", "resources: [a.yaml]\n"), ("a.yaml", &config_map("a"))])
}

#[test]
fn precedence() {
    let tree = simple();
    let layers = [
        ("ARGOCD_APP_PARAMETERS", r#"[{"name": "kustomize-merge", "string": "namePrefix: native-"}]"#),
        ("PARAM_LOVELY_KUSTOMIZE_MERGE", "namePrefix: parameter-"),
        ("ARGOCD_ENV_LOVELY_KUSTOMIZE_MERGE", "namePrefix: application-"),
        ("LOVELY_KUSTOMIZE_MERGE", "namePrefix: plain-"),
    ];
    let name =
        |variables: &[(&str, &str)], flags: &[&str]| names(&render(&tree, ".", variables, flags).success()).concat();
    assert_eq!(name(&layers, &["--kustomize-merge", "namePrefix: flag-"]), "flag-a");
    for (index, expected) in ["native-a", "parameter-a", "application-a", "plain-a", "a"].into_iter().enumerate() {
        assert_eq!(name(&layers[index..], &[]), expected);
    }
    assert_eq!(name(&[("ARGOCD_ENV_LOVELY_KUSTOMIZE_MERGE", ""), layers[3]], &[]), "a");
}

#[test]
fn generators_merge_by_name_and_the_patch_comes_last() {
    let head = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";
    let generators = "configMapGenerator: [{name: a, literals: [x=1]}, {name: b, literals: [x=2]}]\n";
    let tree = Tree::new(&[("kustomization.yaml", &format!("{head}{generators}"))]);
    let variables = [
        ("LOVELY_KUSTOMIZE_MERGE", "configMapGenerator: [{name: b, literals: [x=3]}]\nnamePrefix: merged-"),
        ("LOVELY_KUSTOMIZE_PATCH", "- {op: replace, path: /namePrefix, value: patched-}"),
    ];
    expect(&render(&tree, ".", &variables, &[]).success(), &["x: \"1\"", "x: \"3\"", "patched-a", "patched-b"]);
}

#[test]
fn one_sub_application_has_settings_of_its_own() {
    let folders = "./backend/: {helm-name: api, images: [web:2]}\njobs: {kustomize-merge: {nameSuffix: -b}}";
    let flags =
        ["--strict", "--helm-name", "all", "--images", "web:3", "--images", "worker=other:4", "--folders", folders];
    let rendered = render(&examples(), "apps/mixed", &[], &flags).success();
    assert_eq!(names(&rendered), ["api-backend", "all-frontend", "jobs-worker-b", "settings"]);
    expect(&rendered, &["image: web:2", "image: web:3", "image: other:4"]);
}

#[test]
fn an_image_override_keeps_the_types_that_argo_cd_reads() {
    let pod = "kind: Pod\nmetadata: {generateName: a-}\nspec: {hostPID: no, containers: [{image: web, args: ['no']}]}";
    let rendered = render(&Tree::new(&[("a.yaml", pod)]), ".", &[], &["--images", "web:1.10", "--images", "wob:2"]);
    expect(&rendered.stderr, &["no container has the image `wob`"]);
    expect(&rendered.success(), &["hostPID: false", "- \"no\"", "image: web:1.10", "generateName: a-"]);
}

#[test]
fn a_bare_key_takes_the_application_s_variable_and_never_the_sidecar_s() {
    let tree = examples();
    let tagged = render(&tree, "apps/tagged", &[("ARGOCD_ENV_IMAGETAG", "1.10"), ("IMAGETAG", "own")], &[]);
    expect(&tagged.success(), &["image: worker:1.10"]);
    let untagged = render(&tree, "apps/tagged", &[("IMAGETAG", "own")], &[]);
    expect(&untagged.stderr, &["`IMAGETAG` has no `=`"]);
    assert!(!untagged.success().contains("own"));
    let strict = ("ARGOCD_APP_PARAMETERS", r#"[{"name": "strict", "string": "true"}]"#);
    expect(&render(&tree, "apps/tagged", &[strict], &[]).failure(), &["`IMAGETAG` has no `=`"]);
}

#[test]
fn arguments_of_kustomize_build() {
    let tree = Tree::new(&[("app/kustomization.yaml", "resources: [../b.yaml, ../a.yaml]\n")]);
    tree.write("a.yaml", config_map("a"));
    tree.write("b.yaml", config_map("b"));
    render(&tree, "app", &[], &[]).failure();
    let arguments = "--load-restrictor LoadRestrictionsNone  --enable-helm --reorder=none";
    for program in ["kustomize", &tool("kustomize").to_string_lossy()] {
        let variables = [ALL, ("LOVELY_KUSTOMIZE_PARAMS", arguments), ("LOVELY_KUSTOMIZE_PATH", program)];
        assert_eq!(names(&render(&tree, "app", &variables, &[]).success()), ["b", "a"]);
    }
}

#[test]
fn mistakes_name_the_setting() {
    let tree = simple();
    let parameters = "ARGOCD_APP_PARAMETERS";
    let mistakes = [
        (parameters, "{"),
        (parameters, r#"[{"name": "helm-crds", "string": "maybe"}]"#),
        (parameters, r#"[{"name": "helm-name", "array": ["a"]}]"#),
        (parameters, r#"[{"name": "folders", "map": {"a": "b"}}]"#),
        (parameters, r#"[{"name": "folders", "string": "web: {helm-name: a}"}]"#),
        (parameters, r#"[{"name": "folders", "string": ".: {helm-nme: a}"}]"#),
        (parameters, r#"[{"name": "folders", "string": ".: {strict: true}"}]"#),
        (parameters, r#"[{"name": "images", "array": ["web"]}]"#),
        (parameters, r#"[{"name": "imges", "array": []}, {"name": "strict", "string": "true"}]"#),
        ("LOVELY_DETECTION_REGEX", "("),
        ("LOVELY_PLUGINS", "echo 'a"),
        ("LOVELY_PLUGINS_YAML", "[a]"),
        ("LOVELY_KUSTOMIZE_PARAMS", "--output x"),
        ("LOVELY_KUSTOMIZE_MERGE", "- {op: add}"),
        ("LOVELY_KUSTOMIZE_MERGE", "resorces: []"),
        ("LOVELY_KUSTOMIZE_PATCH", "- {op: remove, path: /namespace}"),
    ];
    let show = |(name, value): (&str, &str)| {
        format!("{name}={value}\n{}\n", render(&tree, ".", &[(name, value)], &[]).failure())
    };
    insta::assert_snapshot!(mistakes.map(show).concat());
}

#[test]
fn a_variable_that_does_nothing_is_told() {
    let tree = simple();
    let idle = [
        "ARGOCD_ENV_LOVELY_KUSTOMIZE_MERG",
        "ARGOCD_ENV_ARGOCD_ENV_LOVELY_KUSTOMIZE_MERGE",
        "ARGOCD_ENV_lovely_kustomize_patch",
        "ARGOCD_ENV_LOVELY_IMAGES",
        "ARGOCD_ENV_LOVELY_ALLOW_GITCHECKOUT",
        "ARGOCD_ENV_LOVELY_HELM_MERGE",
        "LOVELY_PLUGIN",
    ];
    let mut variables = idle.map(|name| (name, "a: b")).to_vec();
    variables.push(("ARGOCD_APP_PARAMETERS", r#"[{"name": "lovely_functions"}]"#));
    insta::assert_snapshot!(render(&tree, ".", &variables, &["--strict"]).failure());
    let harmless = ["ARGOCD_ENV_STAGE", "LOVELY_SERVICE_HOST", "LOVELY_HELM_MERGE"].map(|name| (name, "a: b"));
    render(&tree, ".", &harmless, &["--strict"]).success();
}

#[test]
fn a_file_at_the_top_is_named_when_it_makes_the_rest_plain_yaml() {
    let kustomization = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";
    let tree = Tree::new(&[
        ("chart/quota.yaml", &config_map("quota")),
        ("chart/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}"),
        ("chart/web/values.yaml", "size: small"),
        ("overlay/quota.yaml", &config_map("quota")),
        ("overlay/web/kustomization.yaml", kustomization),
    ]);
    insta::assert_snapshot!(
        ["chart", "overlay"].map(|path| render(&tree, path, &[], &["--strict"]).failure()).concat()
    );
}
