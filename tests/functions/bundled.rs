//! The bundled functions, each from the binary, as WASM and as an executable.

use crate::fixtures::{ALLOW_EXEC, APP, NATIVE_PLUGINS, WASM_PLUGINS, assert_mentions, krmfn, tree};
use crate::support::{Run, Tree, run, testdata, tool};

/// Builds with nothing installed, as `Kind.wasm`, as a legacy plugin and as an exec function. All must agree, and kustomize with them.
fn every_way(field: &str, kind: &str, config: &str, app: &str) -> Run {
    let config_with = |annotations: &str| {
        format!(
            "apiVersion: krmfn/v1\nkind: {kind}\nmetadata:\n  name: step\n  annotations: {{{annotations}}}\n{config}\n"
        )
    };
    let tree = tree(field, &config_with(""));
    tree.write("app.yaml", app);
    let build = |mut command: std::process::Command, plugins: &str, flags: &[&str]| {
        command.env("KUSTOMIZE_PLUGIN_HOME", plugins).env("REGION", "north");
        run(command.args(["build", "-e", "REGION"]).args(flags))
    };
    let built_in = build(krmfn(&tree), "none", &[]);
    let wasm = build(krmfn(&tree), &WASM_PLUGINS, &[]);
    assert_eq!((built_in.code, &built_in.stdout), (wasm.code, &wasm.stdout), "{}\n{}", built_in.stderr, wasm.stderr);
    let program = format!("{}/krmfn/v1/{}/{kind}", *NATIVE_PLUGINS, kind.to_lowercase());
    for annotations in [String::new(), format!("config.kubernetes.io/function: 'exec: {{path: {program}}}'")] {
        tree.write("step.yaml", config_with(&annotations));
        // kustomize refuses a validator that so much as reprints its input.
        let kustomize = (field != "validators").then(|| tree.command(tool("kustomize")));
        for host in kustomize.into_iter().chain([krmfn(&tree)]) {
            let native = build(host, &NATIVE_PLUGINS, &ALLOW_EXEC);
            assert_eq!((native.code, &native.stdout), (wasm.code, &wasm.stdout), "{}\n{}", native.stderr, wasm.stderr);
        }
    }
    built_in
}

fn with_host(host: &str) -> String {
    APP.replace("HOST_HERE", host)
}

#[test]
fn an_app_of_apps_is_filled_in_by_a_script_and_by_wasm() {
    let (tree, example) = (Tree::new(&[]), testdata("functions/app-of-apps"));
    for cluster in ["staging", "production"] {
        let (script, wasm) = (example.join("script").join(cluster), example.join("wasm").join(cluster));
        let mut kustomize = tree.command(tool("kustomize"));
        kustomize.env("KUSTOMIZE_PLUGIN_HOME", example.join("plugins")).args(["build", "--enable-alpha-plugins"]);
        let expected = run(kustomize.arg(&script)).success();
        assert_eq!(expected.matches(&format!("server: https://{cluster}.example.com:6443\n")).count(), 3);
        let flags = ["build", "--enable-alpha-plugins", "--plugin-root"];
        assert_eq!(run(krmfn(&tree).args(flags).arg(example.join("plugins")).arg(&script)).success(), expected);
        assert_eq!(run(krmfn(&tree).args(["build", "--plugin-root", &WASM_PLUGINS]).arg(&wasm)).success(), expected);
    }
}

#[test]
fn sed_transformer_edits_the_text() {
    let app = with_host("$HOST\n  script: |\n    a a\n    a a\n  size: $SIZE");
    let config = "argsOneLiner: s/$HOST/example.com/g 's|a a|b b|' -e s/$SIZE/3/";
    let output = every_way("transformers", "SedTransformer", config, &app).success();
    assert_eq!(output, with_host("example.com\n  script: |\n    b b\n    b b\n  size: 3"));
    let refusal = |config| every_way("transformers", "SedTransformer", config, APP).failure();
    assert_mentions(&refusal("argsOneLiner: s/a/b"), &["expression 1"]);
    assert_mentions(&refusal("argsOneLiner: s/HOST_HERE/[/"), &["ConfigMap `settings`", "invalid YAML"]);
}

#[test]
fn substitute_keeps_values_as_text() {
    let values = [
        "true",
        "3",
        "0755",
        "null",
        "",
        "2001-01-01",
        "a: b",
        "x\nkind: Secret\n",
        " #'\"\\",
        "$A",
        "[1]",
        "*a",
        "😀",
    ];
    let declared: String =
        values.iter().enumerate().map(|(index, value)| format!("  V{index}: {}\n", serde_json::json!(value))).collect();
    let uses: String = (0..values.len()).map(|index| format!("\n  v{index}: ${{V{index}}}")).collect();
    let config = format!("env: [REGION]\nvalues:\n  A: 1\n{declared}");
    let output =
        every_way("transformers", "Substitute", &config, &with_host(&format!("$A.$REGION.$HOME{uses}"))).success();
    let data = &yaml_rust2::YamlLoader::load_from_str(&output).unwrap()[0]["data"];
    assert_eq!(data["host"].as_str(), Some("1.north.$HOME"));
    for (index, value) in values.into_iter().enumerate() {
        assert_eq!(data[format!("v{index}").as_str()].as_str(), Some(value));
    }
}

#[test]
fn substitute_fails_on_a_missing_value_or_a_slip() {
    let refusal = |config| every_way("transformers", "Substitute", config, APP).failure();
    assert_mentions(&refusal("values: {SERVER: null}"), &["`SERVER` has no value"]);
    assert_mentions(&refusal("env: [UNSET]"), &["`UNSET` has no value", "-e UNSET"]);
    assert_mentions(&refusal("value: {A: b}"), &["unknown field `value`"]);
}

#[test]
fn what_a_function_does_not_touch_is_unchanged() {
    let app = with_host(&format!(
        "x\n  a: [1.5, 1e21, 0755, 18446744073709551615, -1, true, null, 'yes', '1_000', '12e4567', '<<', '=', {{}}, [], [[1]]]\n  \
        b: [\"a\\n\\n\", \" a\\nb\", \"a \\nb\", \"a\\tb\\r\", \"\\n\", \"a\\Lb\", \"a\\L b\", \"a\\Pb\\nc\", '2001-01-01', '8080:22', é, {}]",
        "long words ".repeat(20)
    ));
    let untouched =
        Tree::new(&[("kustomization.yaml", "resources: [app.yaml]"), ("app.yaml", &app)]).kustomize(&["build"]);
    assert_eq!(every_way("transformers", "Substitute", "values: {A: b}", &app).success(), untouched.success());
}

#[test]
fn a_config_that_multiplies_its_input_is_stopped() {
    let doubling = "s/H.*/&&/;".repeat(50);
    let config =
        format!("{{apiVersion: krmfn/v1, kind: SedTransformer, metadata: {{name: a}}, argsOneLiner: '{doubling}'}}");
    let refusal = tree("transformers", &config).krmfn(&["build", "--function-memory=1MiB"]).failure();
    assert_mentions(&refusal, &["`SedTransformer` exceeded the memory limit of 1 MiB"]);
}

#[test]
fn require_reports_each_fault_where_it_is() {
    let app = "apiVersion: v1\nkind: Pod\nmetadata:\n  labels:\n    tier: web\n  name: web\nspec:\n  containers:\n  \
        - image: example.com/a\n    name: a\n  - image: other/b\n";
    let check = |rule: &str| every_way("validators", "Require", &format!("rules: [{{{rule}}}]"), app);
    let passed = [
        "field: metadata.labels.tier, pattern: ^web$",
        "select: {kind: Po}, field: x",
        "select: {labels: {tier: db}}, field: x",
    ];
    passed.iter().for_each(|rule| assert_eq!(check(rule).success(), app));
    let missing = check("select: {kind: Pod|Job}, field: spec.containers.*.name").failure();
    assert_mentions(&missing, &["Pod `web`: `spec.containers[1].name`: this field is required", "app.yaml:11"]);
    assert_mentions(&check("field: spec.containers.*.image, pattern: ^example").failure(), &["must match `^example`"]);
    let warned = check("field: spec.priority, severity: warning, message: set a priority");
    assert_mentions(&warned.stderr, &["warning[function-result]", "set a priority"]);
    assert_eq!(warned.success(), app);
}

#[test]
fn for_each_makes_one_resource_for_each_item() {
    let template = "template: {apiVersion: v1, kind: Quota, metadata: {name: team-$name}, pods: $pods}";
    let generate = |items: &str| every_way("generators", "ForEach", &format!("{template}\nitems: {items}"), APP);
    let quota =
        |name, pods| format!("---\napiVersion: v1\nkind: Quota\nmetadata:\n  name: team-{name}\npods: {pods}\n");
    assert_eq!(
        generate("[{name: a, pods: 3}, {name: b, pods: '4'}]").success(),
        APP.to_owned() + &quota("a", "3") + &quota("b", "\"4\"")
    );
    assert_eq!(generate("[]").success(), APP);
    assert_mentions(&generate("[{name: a, pods: 3}, {name: b}]").failure(), &["item 2: `pods` has no value"]);
}
