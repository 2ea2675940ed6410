//! Preprocessors, functions and plugins.

use crate::fixtures::{ALL, add_bundled_functions, command, config_map, examples, expect, names, render};
use crate::support::{Tree, run};

#[test]
fn preprocessors_edit_a_copy_of_the_whole_repository() {
    let tree = examples();
    std::os::unix::fs::symlink(tree.path("bases/worker"), tree.path("apps/tagged/linked")).unwrap();
    let edit =
        "cd linked && sed \"s/TIER/$ARGOCD_APP_NAME/\" deployment.yaml >new && mv new deployment.yaml, echo noise";
    let rendered = render(&tree, "apps/tagged", &[ALL, ("LOVELY_PREPROCESSORS", edit)], &[]).success();
    assert!(rendered.contains("tier: shop") && !rendered.contains("noise"), "{rendered}");
}

#[test]
fn a_chart_at_the_root_is_copied_and_git_still_works() {
    let tree = Tree::new(&[("Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")]);
    tree.write("templates/a.yaml", config_map("{{ .Values.branch }}"));
    run(tree.command("git").args(["init", "--initial-branch=trunk"])).success();
    let flags = ["--preprocessors", "echo \"branch: $(git branch --show-current)\" >values.yaml"];
    assert_eq!(names(&render(&tree, ".", &[ALL], &flags).success()), ["trunk"]);
}

#[test]
fn errors_in_the_copy_name_the_user_s_files() {
    let tree = Tree::new(&[("a/kustomization.yaml", "resources: [b.yaml]\n"), ("a/b.yaml", &config_map("b"))]);
    let said = render(&tree, ".", &[ALL], &["--preprocessors", "rm b.yaml"]).failure();
    expect(&said, &["--> a/kustomization.yaml:1"]);
}

#[test]
fn a_cache_inside_the_repository_is_not_copied() {
    let tree = Tree::new(&[("a.yaml", &config_map("a"))]);
    let mut command = command(&tree, ".");
    command.envs([ALL, ("LOVELY_PREPROCESSORS", "true")]).env("KRMFN_CACHE_DIR", tree.path("cache"));
    assert_eq!(names(&run(&mut command).success()), ["a"]);
}

#[test]
fn plugins_filter_text_in_order() {
    let tree = Tree::new(&[("a/a.yaml", &config_map("{{ name }}: x")), ("b/b.yaml", &config_map("b"))]);
    let variables = [
        ALL,
        ("LOVELY_PLUGINS", "sed s/b$/c/"),
        ("LOVELY_PLUGINS_YAML", r#"a: ["sed 's/{{.*/[one/'", "sed 's/\\[one/two/'"]"#),
    ];
    assert_eq!(names(&render(&tree, ".", &variables, &[]).success()), ["two", "c"]);
}

#[test]
fn a_plugin_that_fails_or_chatters_leaves_no_output() {
    let tree = Tree::new(&[("a.yaml", &config_map("a"))]);
    let lines = ["ls-nothing --token=hunter2 2>/dev/null", "cat; echo no vault >&2; exit 3", "echo done", "true"];
    let said = lines.map(|line| render(&tree, ".", &[ALL], &["--strict", "--plugins", line]).failure());
    insta::assert_snapshot!(said.join("\n"));
}

#[test]
fn wasm_functions_chain_without_permission() {
    let tree = examples();
    add_bundled_functions(&tree);
    let config = "apiVersion: krmfn/v1\nkind: Substitute\nmetadata: {name: tier}\nenv: [ARGOCD_APP_NAME]\n";
    tree.write("apps/mixed/fill.yaml", config);
    let inline = "{apiVersion: krmfn/v1, kind: SedTransformer, metadata: {name: a}, argsOneLiner: s/tier:/level:/}";
    let flags = [
        "--functions",
        "krmfn/v1/SedTransformer 's/TIER/$ARGOCD_APP_NAME/'",
        "--functions",
        "fill.yaml",
        "--functions",
        inline,
    ];
    let rendered = render(&tree, "apps/mixed", &[], &flags).success();
    assert_eq!(names(&rendered), ["shop-backend", "shop-frontend", "jobs-worker", "settings"]);
    assert_eq!(rendered.matches("level: shop").count(), 2, "{rendered}");

    tree.write("apps/mixed/plain/.own.yaml", config.replace("ARGOCD_APP_NAME", "SIDECAR_TOKEN"));
    let nosy = render(&tree, "apps/mixed/plain", &[("SIDECAR_TOKEN", "hunter2")], &["--functions", ".own.yaml"]);
    assert!(!nosy.failure().contains("hunter2"));
}

#[test]
fn an_exec_function_that_writes_does_so_in_a_copy() {
    let step = "{apiVersion: a/v1, kind: Step, metadata: {name: a, annotations: \
                {config.kubernetes.io/function: 'exec: {path: ./step}'}}}";
    let tree = Tree::new(&[("app/kustomization.yaml", "{resources: [a.yaml], transformers: [step.yaml]}")]);
    tree.write("app/a.yaml", config_map("before"));
    tree.write("app/step.yaml", step);
    tree.write_executable("app/step", "#!/bin/sh\ntouch litter\nexec sed \"s/before/$WORD/\"\n");
    let variables = [("KRMFN_ALLOW_EXEC", "app/step"), ("ARGOCD_ENV_WORD", "after")];
    assert_eq!(names(&render(&tree, "app", &variables, &["--env-propagation"]).success()), ["after"]);
    let variables = [("KRMFN_ALLOW_EXEC", "app/step"), ("WORD", "own")];
    assert_eq!(names(&render(&tree, "app", &variables, &[]).success()), ["own"]);
}
