//! `krmfn fn run` and `krmfn fn list`.

use crate::fixtures::{APP, PROBE, WASM_PLUGINS, assert_mentions, krmfn};
use crate::support::{Run, Tree, run, run_with_input, tool};

fn fn_run(tree: &Tree, args: &[&str], input: &str) -> Run {
    run_with_input(krmfn(tree).env("KUSTOMIZE_PLUGIN_HOME", &*WASM_PLUGINS).args(["fn", "run"]).args(args), input)
}

#[test]
fn a_function_is_a_file_a_kind_or_a_program() {
    let tree = Tree::new(&[("sed.yaml", "kind: SedTransformer\nargsOneLiner: s/HOST_HERE/filled/\n")]);
    tree.write_executable("fill.sh", "#!/bin/sh\nexec sed s/HOST_HERE/filled/\n");
    tree.write_executable("plugins/v1/fill/Fill", "#!/bin/sh\ngrep -q 'kind: Fill' \"$1\" && exec sed \"$2\"\n");
    let module = format!("{}/krmfn/v1/sedtransformer/SedTransformer.wasm", *WASM_PLUGINS);
    let ways: [&[&str]; 6] = [
        &["./fill.sh"],
        &["sed", "--", "s/HOST_HERE/filled/"],
        &["Fill", "--plugin-root=plugins", "--", "s/HOST_HERE/filled/"],
        &["SedTransformer", "--config", "sed.yaml"],
        &["krmfn/v1/SedTransformer", "--", "s/HOST_HERE/filled/"],
        &[&module, "--config=sed.yaml"],
    ];
    for args in ways {
        assert_eq!(fn_run(&tree, args, APP).success(), APP.replace("HOST_HERE", "filled"), "{args:?}");
    }
}

#[test]
fn a_generator_needs_no_input() {
    let tree = Tree::new(&[("config.yaml", "items: [a]\ntemplate: {kind: Thing, metadata: {name: $item}}\n")]);
    assert_eq!(
        fn_run(&tree, &["ForEach", "--config=config.yaml"], "").success(),
        "kind: Thing\nmetadata:\n  name: a\n"
    );
}

#[test]
fn a_config_may_come_through_a_pipe() {
    let config = crate::fixtures::declaring("exec: {path: ./fill.sh}");
    let tree = Tree::new(&[("config.yaml", &config)]);
    tree.write_executable("fill.sh", "#!/bin/sh\nexec sed s/HOST_HERE/filled/\n");
    let script = r#""$0" fn run --config <(cat config.yaml)"#;
    let filled = run_with_input(tree.command("bash").args(["-c", script, crate::support::KRMFN]), APP).success();
    assert_eq!(filled, APP.replace("HOST_HERE", "filled"));
}

#[test]
fn it_answers_a_resource_list_and_so_lets_kustomize_run_wasm() {
    let module = format!("{}/krmfn/v1/substitute/Substitute.wasm", *WASM_PLUGINS);
    let declaration = format!("exec: {{path: '{}', args: [fn, run, '{module}']}}", crate::support::KRMFN);
    let tree =
        crate::fixtures::tree("transformers", &(crate::fixtures::declaring(&declaration) + "values: {HOST: filled}\n"));
    tree.write("app.yaml", APP.replace("HOST_HERE", "$HOST"));
    let mut kustomize = tree.command(tool("kustomize"));
    kustomize.env("KRMFN_CACHE_DIR", crate::fixtures::scratch("cache")).arg("build").args(crate::fixtures::ALLOW_EXEC);
    assert_eq!(run(&mut kustomize).success(), APP.replace("HOST_HERE", "filled"));
}

#[test]
fn mistakes_are_named() {
    let tree = Tree::new(&[("list.yaml", "- a\n"), ("plugins/a/v1/x/X.wasm", ""), ("plugins/b/v1/x/X.wasm", "")]);
    assert_mentions(&fn_run(&tree, &["Substitue"], APP).failure(), &["did you mean `Substitute`?"]);
    assert_mentions(&fn_run(&tree, &["none.wasm"], APP).failure(), &["none.wasm"]);
    assert_mentions(&fn_run(&tree, &["cat", "--config=list.yaml"], APP).failure(), &["list.yaml", "one config"]);
    assert_mentions(&fn_run(&tree, &["cat"], "a: b\n").failure(), &["standard input:1", "`kind`"]);
    assert_mentions(&fn_run(&tree, &["X", "--plugin-root=plugins"], APP).failure(), &["`a/v1/X` or `b/v1/X`"]);
}

#[test]
fn list_shows_what_is_installed_and_where_it_looked() {
    let tree = Tree::new(&[
        ("root/v1/old/Old.so", ""),
        ("root/v1/old/README", ""),
        ("../home/kustomize/plugin/v1/x/X.wasm", ""),
    ]);
    tree.write("../home/.config/kustomize/plugin/example.com/v1/probe/Probe.wasm", &*PROBE);
    tree.write_executable("root/example.com/v1/fill/Fill", "");
    let listing = tree.krmfn(&["fn", "list", "--plugin-root=root", "--plugin-root=none"]).success();
    insta::assert_snapshot!(listing.replace(tree.root().parent().unwrap().to_str().unwrap(), ""), @"
    KIND                 APIVERSION           RUNS AS                FROM
    Fill                 example.com/v1       executable             /tree/root/example.com/v1/fill/Fill
    Old                  v1                   nothing (a Go plugin)  /tree/root/v1/old/Old.so
    Probe                example.com/v1       wasm                   /home/.config/kustomize/plugin/example.com/v1/probe/Probe.wasm
    ForEach              krmfn/v1             built in               krmfn
    Require              krmfn/v1             built in               krmfn
    SedTransformer       krmfn/v1             built in               krmfn
    Substitute           krmfn/v1             built in               krmfn
    StarlarkRun          fn.kpt.dev/v1alpha1  built in               krmfn
    ksops                viaduct.ai/v1        built in               krmfn, with --enable-alpha-plugins, unless it is installed
    ksops-exec           viaduct.ai/v1        built in               krmfn, with --enable-alpha-plugins, unless it is installed
    SopsSecretGenerator  goabout.com/v1beta1  built in               krmfn, with --enable-alpha-plugins, unless it is installed
    SopsSecret           goabout.com/v1beta1  built in               krmfn, with --enable-alpha-plugins, unless it is installed

    Built in, for the images in gcr.io/kpt-fn and ghcr.io/kptdev/krm-functions-catalog:
      apply-replacements     v0.1, v0.1.1, v0.1.2, latest, unstable
      ensure-name-substring  v0.2, v0.2.0, latest, unstable
      render-helm-chart      v0.2, v0.2.0, v0.2.1, v0.2.2, v0.3, v0.3.0, latest, unstable
      search-replace         v0.2, v0.2.0, latest, unstable
      set-annotations        v0.1, v0.1.4, latest, unstable
      set-image              v0.1, v0.1.1
      set-labels             v0.1, v0.1.5, v0.2, v0.2.0, v0.2.1, latest, unstable
      set-namespace          v0.4, v0.4.1, unstable
      starlark               v0.4, v0.4.3, v0.5, v0.5.0, v0.5.1, latest, unstable

    Looked in:
      /tree/root (from --plugin-root)
      /tree/none (from --plugin-root; does not exist)
      /home/.config/kustomize/plugin (from HOME)
      /home/kustomize/plugin (from HOME; not searched, since an earlier folder exists)
    ");
}
