//! What the operator of a sidecar can set for functions.

use crate::fixtures::{APP, PROBE, assert_mentions, declaring, krmfn, probing, tree};
use crate::support::{Run, Tree, run};

pub fn render(tree: &Tree, variables: &[(&str, &str)]) -> Run {
    run(krmfn(tree).env("ARGOCD_APP_NAME", "shop").envs(variables.iter().copied()).arg("render"))
}

/// The error names the variable and no flag, and with the variable the application renders.
#[track_caller]
fn assert_advises(tree: &Tree, variable: &str, value: &str) {
    let refusal = render(tree, &[(&format!("ARGOCD_ENV_{variable}"), value)]).failure();
    assert!(refusal.contains(variable) && !refusal.contains("`--"), "{refusal}");
    assert_eq!(render(tree, &[(variable, value)]).success(), APP);
}

#[test]
fn an_image_is_overridden() {
    let tree = tree("transformers", &declaring("container: {image: example.com/step:v1}"));
    let module = tree.write("../home/probe.wasm", &*PROBE);
    assert_advises(&tree, "KRMFN_FUNCTION_OVERRIDE", &format!("other=/none, example.com/step={}", module.display()));
    let relative = render(&tree, &[("KRMFN_FUNCTION_OVERRIDE", "example.com/step=probe.wasm")]).failure();
    assert_mentions(&relative, &["KRMFN_FUNCTION_OVERRIDE", "absolute"]);
}

#[test]
fn a_plugin_root_is_added() {
    let tree = tree("transformers", "{apiVersion: v1, kind: Probe, metadata: {name: a}}");
    tree.write("../home/plugins/v1/probe/Probe.wasm", &*PROBE);
    assert_advises(&tree, "KRMFN_PLUGIN_ROOT", tree.home().join("plugins").to_str().unwrap());
}

#[test]
fn limits_are_set() {
    assert_advises(&probing("transformers", "args: [allocate, 600]"), "KRMFN_FUNCTION_MEMORY", "1GiB");
    for (argument, variable, value) in
        [("spin", "KRMFN_FUNCTION_TIMEOUT", "100ms"), ("flood", "KRMFN_FUNCTION_MAX_OUTPUT", "1KiB")]
    {
        let tree = probing("transformers", &format!("args: [{argument}]"));
        assert_mentions(&render(&tree, &[(variable, value)]).failure(), &["exceeded", variable]);
        assert_mentions(&render(&tree, &[(variable, "much")]).failure(), &["is not valid", variable]);
    }
}

#[test]
fn a_lower_case_kind_allows_the_operators_plugin_and_not_the_repositorys() {
    let tree = tree("transformers", "{apiVersion: v1, kind: fill, metadata: {name: a}}");
    tree.write_executable("kustomize/plugin/v1/fill/fill", "#!/bin/sh\nsed s/HOST_HERE/repository/\n");
    let allowed = [("KRMFN_ALLOW_EXEC", "fill"), ("ARGOCD_APP_SOURCE_PATH", ".")];
    assert_mentions(&render(&tree, &allowed).failure(), &["`fill` may not run"]);
    tree.write_executable("../home/kustomize/plugin/v1/fill/fill", "#!/bin/sh\nsed s/HOST_HERE/operator/\n");
    assert_eq!(render(&tree, &allowed).success(), APP.replace("HOST_HERE", "operator"));
    assert_mentions(&render(&tree, &allowed[1..]).failure(), &["`fill` may not run"]);
}

#[test]
fn a_hint_names_the_setting_that_stands_for_a_flag_of_build() {
    let tree = tree("transformers", "{apiVersion: krmfn/v1, kind: Substitute, metadata: {name: a}, env: [ZONE]}");
    assert_mentions(&render(&tree, &[]).failure(), &["`env-propagation` on, give `plugin.env` the entry `ZONE`"]);
    assert_eq!(render(&tree, &[("PARAM_ENV_PROPAGATION", "true"), ("ARGOCD_ENV_ZONE", "a")]).success(), APP);

    tree.write("kustomization.yaml", "resources: [inner]");
    tree.write("inner/kustomization.yaml", "resources: [../app.yaml, ../step.yaml]");
    let refusal = render(&tree, &[]).failure();
    assert!(refusal.matches("`kustomize-params`").count() == 2 && !refusal.contains("`--"), "{refusal}");

    tree.write("kustomization.yaml", "helmCharts: [{name: web}]");
    tree.write("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
    assert_mentions(&render(&tree, &[("PATH", "/nowhere")]).failure(), &["in the setting `helm-path`"]);
}
