//! Legacy plugins and exec functions, beside kustomize.

use crate::fixtures::{ALLOW_EXEC, APP, PROBE, assert_mentions, build, declaring, krmfn, scripted, tree};
use crate::support::{Tree, run, tool};

const LEGACY: &str = "apiVersion: example.com/v1\nkind: Step\nmetadata:\n  name: step\n";
const PLUGIN: &str = "example.com/v1/step/Step";
const FILL: &str = "#!/bin/sh\nexec sed s/HOST_HERE/filled/\n";
/// Answers with a ConfigMap that holds all that it was given.
const CAPTURE: &str = r#"printf 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: seen\ndata:\n  all: |\n'
[ -z "$KUSTOMIZE_PLUGIN_CONFIG_ROOT" ] || { config=$1; shift; }
{ pwd -P; printf '[%s]\n' "$@"; cat - $config
  printf '%s\n' "$KUSTOMIZE_PLUGIN_CONFIG_ROOT" "$KUSTOMIZE_PLUGIN_CONFIG_STRING" "A=$A B=$B C=$C"; } | tr '\r' R | sed 's/^/    > /'"#;

/// Returns what krmfn said on standard error.
#[track_caller]
fn assert_same_as_kustomize(tree: &Tree, flags: &[&str]) -> String {
    let [theirs, ours] = [tree.command(tool("kustomize")), krmfn(tree)]
        .map(|mut command| run(command.arg("build").args(flags).env("KUSTOMIZE_PLUGIN_HOME", tree.path("plugins"))));
    let stderr = ours.stderr.clone();
    assert_eq!(ours.success(), theirs.success());
    stderr
}

fn legacy(field: &str, more_config: &str, script: &str) -> Tree {
    let tree = tree(field, &format!("{LEGACY}{more_config}"));
    tree.write_executable(&format!("plugins/{PLUGIN}"), format!("#!/bin/sh\n{script}\n"));
    tree
}

/// Gives the resources a history, and values that are awkward to print.
fn enrich(tree: &Tree) {
    let more = "namePrefix: eu-\nnamespace: shop\nbuildMetadata: [originAnnotations, transformerAnnotations]\n\
        configMapGenerator: [{name: made, literals: [a=1]}]\n";
    tree.write("kustomization.yaml", tree.read("kustomization.yaml") + more);
    let long = "word ".repeat(30);
    let odd = format!(
        "---\n# comment\nkind: Odd\nmetadata: {{name: '123', annotations: {{num: 1.50, config.kubernetes.io/path: a.yaml}}}}\n\
        spec: {{long: {long}, 'yes': yes, octal: 0755, none: null, list: [], block: \"a\\n b\\n\", face: 😀, colon: 'a: {long}'}}\n\
        ---\napiVersion: v1\nkind: Namespace\nmetadata: {{name: other}}\n"
    );
    tree.write("app.yaml", format!("{APP}{odd}"));
}

#[test]
fn a_legacy_plugin_gets_what_kustomize_gives() {
    let config = "argsOneLiner: a\\ b \"c\\d\" 'e\\f' '' g#h\nargsFromFile: args.txt\n";
    for field in ["generators", "transformers"] {
        let tree = legacy(field, config, CAPTURE);
        tree.write("args.txt", "  one two \n\n\tthree\r\n");
        enrich(&tree);
        assert_same_as_kustomize(&tree, &["--enable-alpha-plugins", "-e", "A=not-for-legacy"]);
    }
}

#[test]
fn an_exec_function_gets_what_kustomize_gives() {
    for field in ["generators", "transformers"] {
        let tree = scripted(field, CAPTURE);
        tree.write("step.yaml", declaring("exec: {path: ./step.sh, args: ['a b', 2], envs: [A=1, B=2, C=x=y]}"));
        enrich(&tree);
        let stderr = assert_same_as_kustomize(&tree, &[ALLOW_EXEC[0], ALLOW_EXEC[1], "-e", "B=passed"]);
        assert_mentions(&stderr, &["function-env-dropped", "`C`"]);
    }
}

#[test]
fn a_function_sees_what_earlier_ones_left() {
    let tree = scripted("transformers", CAPTURE);
    let echo = declaring("exec: {path: cat}");
    tree.write("echo.yaml", &echo);
    tree.write("generator.yaml", echo.replace("name: step", "name: generator"));
    tree.write("step.yaml", tree.read("step.yaml").replace("name: step", "name: last"));
    tree.write(
        "kustomization.yaml",
        "resources: [app.yaml]\ngenerators: [generator.yaml]\ntransformers: [echo.yaml, step.yaml]\n",
    );
    enrich(&tree);
    assert_same_as_kustomize(&tree, &ALLOW_EXEC);
}

#[test]
fn names_hashes_and_order_survive_a_function() {
    let pod = "---\napiVersion: v1\nkind: Pod\nmetadata: {name: pod}\nspec: {volumes: [{configMap: {name: made}}]}\n";
    for tree in
        [scripted("transformers", "sed s/eu-settings/moved/"), legacy("transformers", "", "sed s/eu-settings/moved/")]
    {
        enrich(&tree);
        tree.write("app.yaml", tree.read("app.yaml") + pod);
        tree.write("kustomization.yaml", tree.read("kustomization.yaml") + "sortOptions: {order: fifo}\n");
        assert_same_as_kustomize(&tree, &ALLOW_EXEC);
    }
}

#[test]
fn a_generator_sets_hash_and_behavior_by_annotations() {
    let script = r#"echo '{apiVersion: v1, kind: ConfigMap, data: {b: c}, metadata: {name: settings, annotations: {kustomize.config.k8s.io/behavior: merge}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s, annotations: {kustomize.config.k8s.io/needs-hash: T, kept: 1}}}'"#;
    assert_same_as_kustomize(&legacy("generators", "", script), &ALLOW_EXEC);
    assert_same_as_kustomize(&scripted("generators", script), &ALLOW_EXEC);
}

#[test]
fn what_kustomize_passes_over_in_silence_is_a_warning() {
    for field in ["generators", "transformers"] {
        let stderr = assert_same_as_kustomize(&scripted(field, "exit 1"), &["--enable-alpha-plugins"]);
        assert_mentions(&stderr, &["function-skipped", "--enable-exec"]);
    }
    let stderr = assert_same_as_kustomize(&scripted("transformers", "cat >/dev/null"), &ALLOW_EXEC);
    assert_mentions(&stderr, &["function-dropped-input", "./step.sh"]);
}

#[test]
fn a_validator_may_be_silent_but_may_not_be_skipped_or_change_anything() {
    assert_eq!(assert_same_as_kustomize(&legacy("validators", "", "true"), &ALLOW_EXEC), "");
    assert_eq!(build(&scripted("validators", "cat"), &ALLOW_EXEC).success(), APP);
    assert_mentions(&build(&scripted("validators", "cat"), &ALLOW_EXEC[..1]).failure(), &["--enable-exec"]);
    assert_mentions(
        &build(&scripted("validators", "sed s/HOST_HERE/x/"), &ALLOW_EXEC).failure(),
        &["./step.sh", "changed"],
    );
}

#[test]
fn plugin_folders_are_searched_in_order() {
    let tree = tree("transformers", LEGACY);
    let places =
        ["../home/kustomize/plugin", "../home/.config/kustomize/plugin", "xdg/kustomize/plugin", "home", "root"];
    for place in places {
        tree.write_executable(&format!("{place}/{PLUGIN}"), format!("#!/bin/sh\nexec sed 's|HOST_HERE|{place}|'\n"));
        let mut command = krmfn(&tree);
        command.env("XDG_CONFIG_HOME", tree.path("xdg")).env("KUSTOMIZE_PLUGIN_HOME", tree.path("home"));
        let output = run(command.args(["build", "--enable_alpha_plugins", "--plugin-root", "root"])).success();
        assert_eq!(output, APP.replace("HOST_HERE", place));
    }
}

#[test]
fn an_executable_comes_first_only_where_it_may_run() {
    let tree = legacy("transformers", "", "sed s/HOST_HERE/script/");
    assert_mentions(&build(&tree, &["--plugin-root=plugins"]).failure(), &["`Step`", "--enable-alpha-plugins"]);
    tree.write(&format!("plugins/{PLUGIN}.wasm"), &*PROBE);
    assert_eq!(build(&tree, &["--plugin-root=plugins"]).success(), APP);
    assert_mentions(&build(&tree, &["--plugin-root=plugins", "--enable-alpha-plugins"]).success(), &["host: script"]);
}

#[test]
fn a_missing_plugin_gets_a_hint() {
    let tree = legacy("transformers", "", "cat");
    let refusal = |config: String| {
        tree.write("step.yaml", config);
        build(&tree, &["--plugin-root=plugins", "--enable-alpha-plugins"]).failure()
    };
    assert_mentions(&refusal(LEGACY.replace("Step", "Setp")), &["step.yaml:2", "did you mean `Step`?", "tree/plugins"]);
    assert_mentions(&refusal(LEGACY.replace("v1", "v2")), &["installed for `apiVersion: example.com/v1`"]);
    assert_mentions(&refusal(LEGACY.replace("apiVersion: example.com/v1\n", "")), &["no `apiVersion`", "`builtin`"]);
    assert_mentions(
        &refusal(LEGACY.replace("example.com/v1", "buildin").replace("Step", "X")),
        &["`apiVersion: builtin`"],
    );
    assert_mentions(&refusal(LEGACY.replace("example.com", "../plugins/example.com")), &["not installed"]);
}

#[test]
fn containers_and_go_plugins_run_only_through_an_override() {
    let container = tree("transformers", &declaring("container: {image: example.com/fill:v1, network: true}"));
    let go = tree("transformers", LEGACY);
    go.write(&format!("plugins/{PLUGIN}.so"), "");
    for (tree, name, key) in [(container, "example.com/fill:v1", "example.com/fill"), (go, "Step", "Step")] {
        let flags =
            ["--plugin-root=plugins", "--network", "--network-name=x", "--mount=type=bind", "--as-current-user"];
        assert_mentions(&build(&tree, &flags).failure(), &[&format!("--function-override {name}=PATH")]);
        tree.write_executable("fill", FILL);
        tree.write("echo.wasm", &*PROBE);
        assert_mentions(&build(&tree, &["--function-override", &format!("{key}=fill")]).success(), &["host: filled"]);
        assert_eq!(build(&tree, &["--function-override", &format!("{name}=echo.wasm")]).success(), APP);
    }
}

#[test]
fn a_program_that_cannot_start_says_why() {
    let tree = tree("transformers", &declaring("exec: {path: ./step.sh}"));
    let assert_refused =
        |why: &str| assert_mentions(&build(&tree, &ALLOW_EXEC).failure(), &["./step.sh", "step.yaml:7", why]);
    assert_refused("no such file");
    tree.write("step.sh", FILL);
    assert_refused("chmod +x");
    tree.write_executable("step.sh", format!("\n{FILL}"));
    assert_refused("first line");
    tree.write_executable("step.sh", FILL.replace('\n', "\r\n"));
    assert_refused("carriage return");
    tree.write_executable("step.sh", &*PROBE);
    assert_refused("wasip1");
}

#[test]
fn results_point_at_the_field_and_show_no_values() {
    let results = "results:
- {severity: info, message: looked at one}
- {severity: warning, message: could be better}
- message: not a host name
  resourceRef: {apiVersion: v1, kind: ConfigMap, name: settings}
  field: {path: data.host, currentValue: s3cret}";
    let stderr = build(&scripted("transformers", &format!("cat; echo '{results}'; exit 3")), &ALLOW_EXEC).failure();
    let error = "error: ConfigMap `settings`: `data.host`: not a host name";
    assert_mentions(
        &stderr,
        &["exit status 3", error, "app.yaml:3", "warning[function-result]: could be better", "looked at one"],
    );
    assert!(!stderr.contains("s3cret"));

    let tree = scripted("transformers", &format!("cat; echo '{results}'"));
    assert_mentions(&assert_same_as_kustomize(&tree, &ALLOW_EXEC), &["not a host name", "status 0"]);
    build(&tree, &[ALLOW_EXEC[0], ALLOW_EXEC[1], "--strict"]).failure();
}

#[test]
fn a_broken_declaration_points_at_its_line() {
    for (declaration, why) in [
        ("exce: {path: a}", "did you mean `exec`?"),
        ("wasip1: {args: [a]}", "either `file` or `image`"),
        ("wasip1: {file: a, image: b}", "either `file` or `image`"),
        ("wasip1: {file: none.wasm}", "none.wasm"),
        ("wasip1: {file: app.yaml}", "not a WASM module"),
    ] {
        assert_mentions(
            &build(&tree("transformers", &declaring(declaration)), &ALLOW_EXEC).failure(),
            &["step.yaml:7", why],
        );
    }
}
