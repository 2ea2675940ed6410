//! `fn run` as a stand-in for a build, and as a function for another host.

use crate::fixtures::{ALLOW_EXEC, APP, PROBE, assert_mentions, build, declaring, krmfn, scripted, tree};
use crate::support::{Run, Tree, run_with_input};

fn fn_run(tree: &Tree, args: &[&str], input: &str) -> Run {
    run_with_input(krmfn(tree).args(["fn", "run"]).args(args), input)
}

#[test]
fn a_function_gets_the_bytes_that_a_build_gives_it() {
    for (field, input) in [("generators", ""), ("transformers", APP)] {
        let tree = scripted(field, "{ echo \"$@ $WORD\"; cat; } | tee seen | tail -n +2");
        tree.write("step.yaml", declaring("exec: {path: ./step.sh, args: [a], envs: [WORD=b]}"));
        build(&tree, &ALLOW_EXEC).success();
        let in_build = tree.read("seen");
        for args in [&["--config=step.yaml"][..], &["./step.sh", "--config=step.yaml"]] {
            tree.write("seen", "");
            assert_eq!(fn_run(&tree, args, input).success(), input);
            assert_eq!(tree.read("seen"), in_build);
        }
    }
}

#[test]
fn a_config_alone_finds_its_function_from_its_own_folder() {
    let sed = "{apiVersion: krmfn/v1, kind: SedTransformer, argsFromFile: script}";
    let tree = Tree::new(&[("app/sed.yaml", sed), ("app/script", "s/HOST_HERE/filled/\n")]);
    assert_eq!(fn_run(&tree, &["--config=app/sed.yaml"], APP).success(), APP.replace("HOST_HERE", "filled"));
    assert_mentions(&fn_run(&tree, &[], APP).failure(), &["<FUNCTION>"]);
}

#[test]
fn a_resource_list_comes_back_whole() {
    let annotations = "{config.kubernetes.io/index: '7', config.k8s.io/id: '9', config.kubernetes.io/path: a.yaml}";
    let list = format!(
        "kind: ResourceList\nitems: [{{kind: A, metadata: {{name: a, annotations: {annotations}}}}}]\n\
         functionConfig: {{rules: [{{field: spec, severity: warning}}]}}\n"
    );
    insta::assert_snapshot!(fn_run(&Tree::new(&[]), &["Require"], &list).success(), @r#"
    apiVersion: config.kubernetes.io/v1
    functionConfig:
      rules:
      - field: spec
        severity: warning
    items:
    - kind: A
      metadata:
        annotations:
          config.k8s.io/id: "9"
          config.kubernetes.io/index: "7"
          config.kubernetes.io/path: a.yaml
          internal.config.kubernetes.io/path: a.yaml
        name: a
    kind: ResourceList
    results:
    - field:
        path: spec
      message: this field is required
      resourceRef:
        apiVersion: ""
        kind: A
        name: a
      severity: warning
    "#);
}

#[test]
fn a_module_is_shared_as_its_error_says() {
    let tree = tree("transformers", "");
    tree.write("shared/probe.wasm", &*PROBE);
    tree.write("shared/step.yaml", declaring("wasip1: {file: probe.wasm}"));
    tree.write("shared/kustomization.yaml", "resources: [step.yaml]");
    tree.write("staging/app.yaml", APP);
    tree.write("staging/kustomization.yaml", "{resources: [app.yaml], transformers: [../shared]}");
    assert_mentions(&build(&tree, &["staging"]).failure(), &["looked in `staging`", "`kind: Component`"]);

    tree.write("shared/kustomization.yaml", "{kind: Component, transformers: [step.yaml]}");
    tree.write("staging/kustomization.yaml", "{resources: [app.yaml], components: [../shared]}");
    assert_eq!(build(&tree, &["staging"]).success(), APP);
}
