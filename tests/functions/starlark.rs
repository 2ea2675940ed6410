//! Scripts.

use crate::fixtures::{APP, assert_mentions, tree};
use crate::support::{KRMFN, Tree, run};

/// Its first line is line 7 of the file, and `app` is the one resource.
fn scripted(script: &str) -> Tree {
    let head =
        "apiVersion: fn.kpt.dev/v1alpha1\nkind: StarlarkRun\nmetadata: {name: step}\nparams: {size: 2}\nsource: |\n";
    let script = format!("app = ctx.resource_list['items'][0]\n{script}");
    tree("transformers", &script.lines().fold(head.to_owned(), |config, line| format!("{config}  {line}\n")))
}

#[track_caller]
fn assert_evaluates(loads: &str, expression: &str, printed: &str) {
    let output = scripted(&format!("{loads}\napp['data']['host'] = {expression}")).krmfn(&["build"]).success();
    assert_eq!(output, APP.replace("HOST_HERE", printed));
}

/// Each entry of `.init_array` is a call at every start.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_interpreter_adds_next_to_nothing_to_start_up() {
    let tree = Tree::new(&[]);
    let sections = run(tree.command("readelf").args(["--section-headers", "--wide", KRMFN])).success();
    let size = sections.split_once("INIT_ARRAY").unwrap().1.split_whitespace().nth(2).unwrap();
    assert!(usize::from_str_radix(size, 16).unwrap() / size_of::<usize>() < 40, "{size}");
}

#[test]
fn the_dialect_is_the_images() {
    let script = "def down(n):\n  return 0 if n == 0 else 1 + down(n - 1)\ntotal = down(200)\n\
        for n in set([1, 1, 2]):\n  if n > 0:\n    total += n";
    assert_evaluates(script, "total * ctx.resource_list['functionConfig']['params']['size']", "406");
    assert_evaluates("", "app['metadata']['annotations']['config.kubernetes.io/index']", "\"0\"");
}

#[test]
fn the_library_reads_and_writes_text() {
    assert_evaluates(
        "load('krmfn.star', 'krmfn')",
        "krmfn.match_gvk(app, 'v1', 'ConfigMap') and krmfn.match_name(app, 'settings') and not krmfn.match_namespace(app, 'a')",
        "true",
    );
    let json = "load('encoding/json.star', 'json')";
    assert_evaluates(json, "json.encode(json.decode('{\"b\": 1.50, \"a\": [null]}'))", "'{\"a\":[null],\"b\":1.5}'");
    assert_evaluates(json, "json.indent('[1]', indent = ' ')", "|-\n    [\n     1\n    ]");
    assert_evaluates(
        "load('encoding/yaml.star', 'yaml')",
        "yaml.dumps(yaml.loads('{b: yes, a: x}'))",
        "|\n    a: x\n    b: true",
    );
    assert_evaluates("load('encoding/base64.star', 'base64')", "base64.decode('YQ==') + base64.encode('b')", "aYg==");
}

#[test]
fn what_a_script_leaves_alone_is_unchanged() {
    let tree = scripted("");
    let values = "[1.5, 1e21, 0755, 18446744073709551615, -9007199254740993, true, null, 'yes', '1_000', {}, [], \"a\\n\\n\", é]";
    tree.write("app.yaml", APP.replace("HOST_HERE", values));
    let built = tree.krmfn(&["build"]).success();
    tree.write("kustomization.yaml", "resources: [app.yaml]");
    assert_eq!(built, tree.kustomize(&["build"]).success());
}

#[test]
fn an_error_is_at_its_line_in_the_users_file() {
    for (script, place, why) in [
        ("x = (", "step.yaml:", "Parse error"),
        ("x = 1\nmissing()", "step.yaml:8:3", "`missing`"),
        ("def check():\n  fail('no', 1)\ncheck()", "step.yaml:8:5", "the script failed: no 1"),
        ("app['spec']", "step.yaml:7:3", "\"spec\""),
        ("while True:\n  pass", "step.yaml:7:3", "there is no `while`"),
        ("load('http.star', 'http')", "step.yaml:7:3", "`http.star` cannot be loaded"),
        ("load('app.yaml', 'a')", "step.yaml:7:3", "cannot be loaded"),
        ("app['self'] = app", "step.yaml:5", "holds itself"),
        ("app['a'] = len", "step.yaml:5", "cannot be written"),
        ("app.pop('kind')", "step.yaml:2", "no `kind`"),
    ] {
        assert_mentions(&scripted(script).krmfn(&["build"]).failure(), &[place, why]);
    }
}

#[test]
fn a_script_sees_only_the_variables_that_are_passed() {
    let tree = scripted("print(ctx.environment)");
    let seen = |flags: &[&str]| run(tree.command(KRMFN).env("WORD", "a").arg("build").args(flags)).stderr;
    assert_eq!([seen(&[]), seen(&["-e", "WORD"])], ["{}\n", "{\"WORD\": \"a\"}\n"]);
}

#[test]
fn time_memory_and_depth_are_limited() {
    let (time, memory) = (["--function-timeout=200ms", "time limit"], ["--function-memory=32MiB", "memory limit"]);
    let nested = format!("x = {}1{}", "(".repeat(20_000), ")".repeat(20_000));
    for (script, [flag, why]) in [
        ("for a in range(1 << 30):\n  for b in range(1 << 30):\n    pass", time),
        ("x = all(range(1, 2147483647))", time),
        ("x = 'x' * 2000000000", memory),
        ("x = 'x'\nfor _ in range(60):\n  x += x", memory),
        ("d = {n: n for n in range(500)}\nx = [dict(d) for _ in range(100000)]", memory),
        ("x = []\nfor _ in range(80):\n  x = [x, x]\napp['x'] = x", memory),
        ("def f():\n  f()\nf()", ["--strict", "overflow"]),
        ("x = []\nfor _ in range(200000):\n  x = [x]\nrepr(x)", ["--strict", "too deeply"]),
        (&format!("{nested}\nfail('too deep')"), ["--strict", "too deep"]),
        ("print('x' * 2000)", ["--function-max-output=1KiB", "limit on output"]),
        (&"#".repeat(300_000), ["--strict", "256 KiB"]),
    ] {
        assert_mentions(&scripted(script).krmfn(&["build", flag]).failure(), &[why]);
    }
}
