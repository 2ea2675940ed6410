//! The wording of each error.

use std::fs::File;

use crate::fixtures::{ALLOW_EXEC, APP, build, declaring, krmfn, probing, scripted, tree};
use crate::support::{Run, Tree, run, run_with_input};

/// What was said under a heading, with the scratch folder left out of paths.
pub fn entry(heading: &str, tree: &Tree, run: Run) -> String {
    let scratch = tree.root().parent().unwrap().display().to_string();
    format!("# {heading}\n{}\n", run.failure().replace(&scratch, ""))
}

#[test]
fn declarations() {
    let (exec, alpha) = (&ALLOW_EXEC[..], &ALLOW_EXEC[..1]);
    let cases: &[(&str, &[&str])] = &[
        ("exec: {path: ./step.sh}", &[]),
        ("exec: {path: ./step.sh}", alpha),
        ("exec: {}", exec),
        ("exec: {pth: ./step.sh}", exec),
        ("exec: {path: step.sh}", exec),
        ("exec: {path: ./none}", exec),
        ("exec: {path: ./folder}", exec),
        ("exec: {path: ./empty.wasm}", exec),
        ("exec: {path: ./app.yaml}", exec),
        ("exec: {path: ./crlf.sh}", exec),
        ("exec: {path: ./bare.sh}", exec),
        ("container: {image: example.com/step:v1}", exec),
        ("container: {image: example.com/step:v1}", &["--function-override=example.com/step=./none"]),
        ("wasip1: {}", &[]),
        ("wasip1: {file: none.wasm}", &[]),
        ("wasip1: {file: app.yaml}", &[]),
        ("wasip1: {file: pointer.wasm}", &[]),
        ("wasip1: {file: component.wasm}", &[]),
        ("wasip1: {file: cut.wasm}", &[]),
        ("wasip1: {file: empty.wasm}", &[]),
        ("wasip1: {file: imports.wasm}", &[]),
        ("wasip1: {image: 'https://me:s3cret@localhost/step'}", &["--offline"]),
        ("wasip1: {image: localhost/step:v1}", &["--offline"]),
    ];
    let tree = scripted("validators", "cat");
    tree.write_executable("crlf.sh", "#!/bin/sh\r\ncat\r\n");
    tree.write_executable("bare.sh", "cat\n");
    tree.write("folder/file", "");
    tree.write("pointer.wasm", "version https://git-lfs.github.com/spec/v1\n");
    tree.write("component.wasm", b"\0asm\x0d\0\x01\0");
    tree.write("cut.wasm", b"\0asm\x01\0\0\0\x01");
    tree.write("empty.wasm", b"\0asm\x01\0\0\0");
    tree.write("imports.wasm", b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x02\x09\x01\x03env\x01f\0\0");
    let refusal = |(declaration, flags): &(&str, &[&str])| {
        tree.write("step.yaml", declaring(declaration));
        entry(format!("build {}", flags.join(" ")).trim_end(), &tree, build(&tree, flags))
    };
    let mut transcript: String = cases.iter().map(refusal).collect();
    tree.write("step.yaml", declaring("exec: {path: ./step.sh}").replace(": |", ":"));
    transcript += &entry("a map for the annotation", &tree, build(&tree, exec));
    insta::assert_snapshot!(transcript);
}

#[test]
fn plugins() {
    let tree = tree("transformers", "");
    tree.write_executable("plugins/v1/fill/Fill", "#!/bin/sh\necho 'no luck' >&2; exit 2\n");
    tree.write("plugins/v1/old/Old.so", "");
    tree.write("../home/.config/kustomize/plugin/README", "");
    tree.write("../home/kustomize/plugin/v1/hidden/Hidden.wasm", "");
    let refusal = |(fields, is_enabled): (&str, bool)| {
        tree.write("step.yaml", format!("{{{fields}, metadata: {{name: step}}}}\n"));
        let flags = ["--plugin-root=plugins", &format!("--enable-alpha-plugins={is_enabled}")];
        entry(fields, &tree, build(&tree, &flags))
    };
    let cases = [
        ("kind: Fill", true),
        ("apiVersion: v1, kind: Other", false),
        ("apiVersion: v1, kind: Fil", true),
        ("apiVersion: v2, kind: Fill", true),
        ("apiVersion: built-in, kind: PrefixTransformer", true),
        ("apiVersion: v1, kind: Hidden", true),
        ("apiVersion: v1, kind: Old", true),
        ("apiVersion: v1, kind: Fill", false),
        ("apiVersion: v1, kind: Fill, argsOneLiner: a \"b", true),
        ("apiVersion: v1, kind: Fill, argsFromFile: none.txt", true),
        ("apiVersion: v1, kind: Fill", true),
    ];
    let mut transcript = cases.map(refusal).concat();
    let mut command = krmfn(&tree);
    command.env("TMPDIR", "/dev/null/tmp").args(["build", "--plugin-root=plugins", ALLOW_EXEC[0]]);
    transcript += &entry("no TMPDIR", &tree, run(&mut command));
    insta::with_settings!({filters => [(r"config-\w+", "config")]}, { insta::assert_snapshot!(transcript) });
}

#[test]
fn runs() {
    let result = "{message: not a host, resourceRef: {kind: ConfigMap, name: settings}, field: {path: data.host}}";
    let hashed = "{kind: A, metadata: {name: a, annotations: {kustomize.config.k8s.io/needs-hash: maybe}}}";
    let scripts = [
        ("transformers", "exit 3", "--function-timeout=0"),
        ("transformers", "kill -9 $$", "--function-timeout=0"),
        ("transformers", "exec sleep 600", "--function-timeout=100ms"),
        ("transformers", "exec yes", "--function-max-output=1KiB"),
        ("transformers", "true", "--function-timeout=0"),
        ("transformers", "echo 'a: [b'", "--function-timeout=0"),
        ("transformers", "echo words", "--function-timeout=0"),
        ("transformers", "echo '{kind: ResourceList, items: a}'", "--function-timeout=0"),
        ("generators", "cat app.yaml; echo ---; cat app.yaml", "--function-timeout=0"),
        ("generators", &format!("echo '{hashed}'"), "--function-timeout=0"),
        ("validators", &format!("echo '{{kind: ResourceList, results: [{result}]}}'; exit 1"), "--function-timeout=0"),
    ];
    let scripts = scripts.map(|(field, script, limit)| (script, scripted(field, script), limit));
    let modules = [("allocate, 9", "--function-memory=8MiB"), ("recurse", "--strict"), ("exit", "--strict")];
    let modules = modules.map(|(args, limit)| (args, probing("transformers", &format!("args: [{args}]")), limit));
    let refusal = |(heading, tree, limit): (&str, Tree, &str)| {
        entry(heading, &tree, build(&tree, &[ALLOW_EXEC[0], ALLOW_EXEC[1], limit]))
    };
    insta::assert_snapshot!(scripts.into_iter().chain(modules).map(refusal).collect::<String>());
}

#[test]
fn commands() {
    let tree = Tree::new(&[("list.yaml", "- a\n"), ("twice/a/v1/x/X.wasm", ""), ("twice/b/v1/x/X.wasm", "")]);
    tree.write("plugins/v1/empty/Empty.wasm", b"\0asm\x01\0\0\0");
    let refusal = |line: &str| entry(line, &tree, run_with_input(krmfn(&tree).args(line.split(' ')), APP));
    let lines = [
        "fn run Nothing",
        "fn run localhost/step:v1",
        "fn run ./none",
        "fn run X --plugin-root=twice",
        "fn run cat --config=list.yaml",
        "fn run cat --function-timeout=soon",
        "fn run cat --function-memory=64",
        "build --function-override=image",
        "fn precompile compiled",
        "fn precompile compiled --plugin-root=twice",
        "fn precompile list.yaml --plugin-root=plugins",
    ];
    let mut transcript = lines.map(refusal).concat();
    let misshapen = run_with_input(krmfn(&tree).args(["fn", "run", "cat"]), "kind: ResourceList\nitems: {kind: A}\n");
    transcript += &entry("a map for a list", &tree, misshapen);
    for input in ["/dev/zero", "/"] {
        let output = krmfn(&tree).args(["fn", "run", "cat"]).stdin(File::open(input).unwrap()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let run = Run { code: output.status.code().unwrap(), stdout, stderr };
        transcript += &entry(&format!("fn run cat < {input}"), &tree, run);
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn bundled_functions() {
    let tree = Tree::new(&[]);
    let refusal = |(kind, config): (&str, &str)| {
        tree.write("config.yaml", format!("{{{config}}}"));
        let mut command = krmfn(&tree);
        command.args(["fn", "run", kind, "--config=config.yaml"]);
        entry(&format!("{kind} {{{config}}}"), &tree, run_with_input(&mut command, APP))
    };
    let cases = [
        ("Substitute", ""),
        ("Substitute", "value: {}"),
        ("Substitute", "env: [A]"),
        ("Substitute", "values: {A: []}"),
        ("Substitute", "values: {a-b: c}"),
        ("ForEach", "items: [{a: 1}, {}], template: {kind: $a}"),
        ("ForEach", "items: [[]], template: {kind: a$item}"),
        ("ForEach", "items: [a], template: {a: 1, $item: 2}"),
        ("Require", "rules: [{field: a..b}]"),
        ("Require", "rules: [{field: a, pattern: (}]"),
        ("Require", "rules: [{field: data.port}, {field: data.host, pattern: ^web}]"),
        ("SedTransformer", ""),
        ("SedTransformer", "argsOneLiner: y/a/b/"),
        ("SedTransformer", "argsOneLiner: s/a/b"),
        ("SedTransformer", "argsOneLiner: s/a/b/p"),
        ("SedTransformer", "argsOneLiner: s//b/"),
        ("SedTransformer", r"argsOneLiner: s/a/\\1/"),
        ("SedTransformer", r"argsOneLiner: s/\\1/b/"),
        ("SedTransformer", r"argsOneLiner: s/a/\\U/"),
        ("SedTransformer", "argsOneLiner: 's/HOST_HERE/[/'"),
    ];
    insta::assert_snapshot!(cases.map(refusal).concat());
}
