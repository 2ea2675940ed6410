//! Charts and helmfiles, with the real helm and helmfile.

use crate::fixtures::{ALL, Charts, config_map, examples, expect, names, render};
use crate::support::{Tree, tool};

/// A chart that prints its values.
fn chart() -> Tree {
    let template = config_map("{{ .Release.Name }}") + "data:\n  values: {{ toJson .Values | squote }}\n";
    Tree::new(&[
        ("Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"),
        ("values.yaml", "a: default\nmap: {kept: 1, dropped: 2}\n"),
        ("one.yaml", "a: one\nb: one\n"),
        ("two.yaml", "b: two\n"),
        ("templates/values.yaml", &template),
        (
            "crds/crd.yaml",
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: crd}\n",
        ),
    ])
}

#[test]
fn a_chart_with_a_dependency_feeds_its_kustomization() {
    let tree = examples();
    let charts = Charts::serve(&tree);
    for helm in ["KRMFN_TEST_HELM3", "KRMFN_TEST_HELM4"].map(|name| std::env::var(name).expect(name)) {
        let variables = [
            ("KRMFN_ALLOW_EXEC", helm.as_str()),
            ("LOVELY_HELM_PATH", &helm),
            ("LOVELY_HELM_REPO_ADD_PARAMS", "--username me --password=pw"),
            ("KUBE_VERSION", "1.31.2"),
            ("ARGOCD_APP_NAME", "team-a_shop"),
        ];
        let rendered = render(&tree, "apps/umbrella", &variables, &[]).success();
        expect(
            &rendered,
            &["name: shop-web", "namespace: store", "kube: v1.31.2", "replicas: 2", "minReadySeconds: 7"],
        );
    }
    assert!(charts.traffic.logins.lock().unwrap().contains(&"Basic bWU6cHc=".to_owned()));
}

#[test]
fn a_kustomization_may_list_the_chart_s_output_or_say_nothing() {
    let tree = chart();
    let kustomize = tool("kustomize");
    let another = [ALL, ("LOVELY_KUSTOMIZE_PATH", kustomize.to_str().unwrap())];
    for (kustomization, name) in [("", "shop"), ("namePrefix: a-", "a-shop"), ("resources: [./all.yaml]", "shop")] {
        tree.write("kustomization.yaml", kustomization);
        let rendered = render(&tree, ".", &[], &[]).success();
        assert_eq!(names(&rendered), ["crd", name]);
        assert_eq!(render(&tree, ".", &another, &[]).success(), rendered);
    }
}

#[test]
fn values_and_their_edits() {
    let tree = chart();
    let merge = ("LOVELY_HELM_MERGE", "map: {dropped: null}\nc: '1.10'");
    let cases: [(&[(&str, &str)], &str); 5] = [
        (&[merge], r#"{"a":"default","c":"1.10","map":{"kept":1}}"#),
        (&[merge, ("LOVELY_HELM_VALUES", "values.yaml two.yaml")], r#""b":"two","c":"1.10","map":{"kept":1}}"#),
        (
            &[
                ("LOVELY_HELM_VALUES", "one.yaml two.yaml"),
                ("LOVELY_HELM_PATCH", "[{\"op\": \"remove\", \"path\": \"/a\"}]"),
            ],
            r#"{"a":"default","b":"two","#,
        ),
        (
            &[
                ("LOVELY_HELM_VALUES", "two.yaml"),
                ("LOVELY_HELM_TEMPLATE_PARAMS", "-f one.yaml --set-json c=[\"x y\"]"),
            ],
            r#"{"a":"one","b":"two","c":["x y"],"#,
        ),
        (
            &[("LOVELY_HELM_VALUES", ""), ("LOVELY_HELM_TEMPLATE_PARAMS", "--set-file a=two.yaml")],
            r#"{"a":"b: two\n","#,
        ),
    ];
    for (variables, values) in cases {
        expect(&render(&tree, ".", variables, &[]).success(), &[values]);
    }
    expect(&render(&tree, ".", &[], &["--helm-values", "three.yaml"]).failure(), &["`three.yaml` does not exist"]);
}

#[test]
fn names_and_crds() {
    let tree = chart();
    let long = "pull-request-".repeat(6);
    let shortened =
        names(&render(&tree, ".", &[("ARGOCD_APP_NAME", &long), ("LOVELY_HELM_CRDS", "false")], &[]).success());
    assert!(shortened.len() == 1 && shortened[0].starts_with("pull-request-"), "{shortened:?}");
    let named = render(&tree, ".", &[("LOVELY_HELM_NAME", "mine"), ("LOVELY_HELM_CRDS", "perhaps")], &[]);
    expect(&named.stderr, &["ignored-setting"]);
    assert_eq!(names(&named.success()), ["crd", "mine"]);
    expect(
        &render(&examples(), "charts/web", &[("LOVELY_HELM_NAMESPACE", "mine")], &[]).success(),
        &["namespace: mine"],
    );
}

#[test]
fn a_helm_plugin_reads_values_in_their_turn() {
    let tree = chart();
    let manifest = "{name: fixed, version: 1.0.0, downloaders: [{command: get, protocols: [fixed]}]}";
    tree.write(".plugins/fixed/plugin.yaml", manifest);
    tree.write_executable(".plugins/fixed/get", "#!/bin/sh\necho \"{a: $WORD, b: $WORD}\"\n");
    let (plugins, helm) = (tree.path(".plugins"), std::env::var("KRMFN_TEST_HELM3").unwrap());
    let variables = [
        ALL,
        ("HELM_PLUGINS", plugins.to_str().unwrap()),
        ("LOVELY_HELM_PATH", &helm),
        ("LOVELY_HELM_VALUES", "one.yaml fixed://x two.yaml"),
        ("LOVELY_ENV_PROPAGATION", "true"),
        ("ARGOCD_ENV_WORD", "fixed"),
    ];
    expect(&render(&tree, ".", &variables, &[]).success(), &[r#"{"a":"fixed","b":"two","#]);
}

#[test]
fn helmfile_is_an_external_generator() {
    tool("helmfile");
    let tree = examples();
    tree.write("apps/released/kustomization.yaml", "nameSuffix: -b\n");
    let variables = [
        ("KRMFN_ALLOW_EXEC", "helmfile"),
        ("LOVELY_HELMFILE_MERGE", "helmDefaults: {skipDeps: true}"),
        ("LOVELY_HELMFILE_PATCH", "- {op: replace, path: /releases/0/name, value: till}"),
        ("LOVELY_HELMFILE_TEMPLATE_PARAMS", "--set 'tag=2'"),
    ];
    expect(
        &render(&tree, "apps/released", &variables, &[]).success(),
        &["name: till-web-b", "replicas: 3", "image: web:2"],
    );
}

#[test]
fn a_folder_of_helmfiles_gets_propagated_variables() {
    let tree = examples();
    let release = r#"releases: [{name: '{{ requiredEnv "RELEASE" }}', chart: ../../../charts/web}]"#;
    tree.write("apps/many/helmfile.d/a.yaml.gotmpl", release);
    let variables = [("KRMFN_ALLOW_EXEC", "helmfile"), ("ARGOCD_ENV_RELEASE", "till")];
    expect(&render(&tree, "apps/many", &variables, &[]).failure(), &["helmfile in `.` failed", "RELEASE"]);
    assert_eq!(names(&render(&tree, "apps/many", &variables, &["--env-propagation"]).success()), ["till-web"]);
}

#[test]
fn values_files_can_be_optional() {
    let (tree, files) = (chart(), ("LOVELY_HELM_VALUES", "absent.yaml two.yaml"));
    expect(&render(&tree, ".", &[files], &[]).failure(), &["absent.yaml", "helm-ignore-missing-value-files"]);
    let optional = ("ARGOCD_ENV_LOVELY_HELM_IGNORE_MISSING_VALUE_FILES", "true");
    expect(&render(&tree, ".", &[files, optional], &[]).success(), &[r#""a":"default","b":"two""#]);
    let edited = render(&tree, ".", &[files, optional, ("LOVELY_HELM_MERGE", "{a: edit, b: edit}")], &[]);
    expect(&edited.success(), &[r#""a":"edit","b":"two""#]);
    std::fs::create_dir(tree.path(".git")).unwrap();
    let outside = render(&tree, ".", &[("LOVELY_HELM_VALUES", "../absent.yaml"), optional], &[]);
    expect(&outside.failure(), &["outside"]);
}

#[test]
fn a_helmfile_s_charts_know_the_cluster() {
    let facts = r#"{{ .Release.Name }}-{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "a.example/v1" }}"#;
    let release = |name: &str, more: &str| format!("releases: [{{name: {name}, chart: ../c{more}}}]");
    let tree = Tree::new(&[
        ("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"),
        ("c/templates/a.yaml", &config_map(&format!("{facts}{{{{ .Values.end }}}}"))),
        ("one/helmfile.yaml", &release("a", ", values: [{kubeVersion: other}]")),
        ("pinned/helmfile.yaml", &release("a", ", kubeVersion: 1.25.0")),
        ("many/helmfile.d/a.yaml", &release("a", "").replace("..", "../..")),
        ("many/helmfile.d/b.yaml", &release("b", "").replace("..", "../..")),
    ]);
    let cluster = [ALL, ("KUBE_VERSION", "1.29"), ("KUBE_API_VERSIONS", "v1,a.example/v1")];
    let rendered = |path, flags| names(&render(&tree, path, &cluster, flags).success()).join(" ");
    assert_eq!(rendered("one", &[]), "a-29-true");
    assert_eq!(rendered("pinned", &[]), "a-25-true");
    assert_eq!(rendered("many", &[]), "a-29-true b-29-true");
    assert_eq!(
        rendered("one", &["--helmfile-template-params", "--kube-version 1.27 --args --set=end=-x"]),
        "a-27-true-x"
    );
}
